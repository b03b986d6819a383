//! The names that commands can use, so that a mistake is an error to the caller and not silence.

use std::cell::OnceCell;
use std::sync::Arc;

use foldhash::HashMap;
use patchlight_files::suggestion;
use patchlight_graph::Graph;

use crate::handles::Key;
use crate::patch::Draft;
use crate::unit::Unit;
use crate::{Bus, Error, Param, Poly, Result, ToHandle};

const NO_BUSES: &str =
    ", nor any other; a layer or a nest goes to an outer bus only as a whole, by `set_bus`";

/// It lists culled nodes too: a command for an unplugged instrument is no mistake.
pub(crate) struct Directory {
    draft: Arc<Draft>,
    /// Made when first needed, which keeps it out of the cost of an edit.
    entries: OnceCell<HashMap<Key, (Kind, String)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Param,
    Poly,
    Bus,
}

impl Directory {
    pub fn new(draft: Arc<Draft>) -> Self {
        Self { draft, entries: OnceCell::new() }
    }

    pub fn param(&self, param: impl ToHandle<Param>) -> Result<Key> {
        self.find(Kind::Param, "parameter", param.handle().0, param.name())
    }

    pub fn poly(&self, poly: impl ToHandle<Poly>) -> Result<Key> {
        self.find(Kind::Poly, "instrument", poly.handle().0, poly.name())
    }

    pub fn bus(&self, bus: impl ToHandle<Bus>) -> Result<Key> {
        self.find(Kind::Bus, "bus", bus.handle().0, bus.name())
    }

    fn find(&self, kind: Kind, noun: &str, key: Key, name: Option<&str>) -> Result<Key> {
        let entries = self.entries.get_or_init(|| {
            let mut entries = HashMap::default();
            list(&self.draft.outer.graph, "", &mut entries);
            entries
        });
        if entries.get(&key).is_some_and(|entry| entry.0 == kind) {
            return Ok(key);
        }
        let names = entries.values().filter(|entry| entry.0 == kind).map(|entry| &entry.1);
        let hint = match suggestion(name.unwrap_or_default(), names.clone()) {
            _ if kind == Kind::Bus && names.count() == 0 => NO_BUSES.into(),
            hint => hint,
        };
        Err(Error::Invalid(match name {
            Some(name) => format!("the patch has no {noun} named `{name}`{hint}"),
            None => format!("the patch has no {noun} for this handle{hint}"),
        }))
    }
}

/// Recurses once: a voice has no instruments.
fn list(graph: &Graph<Unit>, scope: &str, entries: &mut HashMap<Key, (Kind, String)>) {
    for node in graph.nodes() {
        let Some((name, unit)) = node.name().zip(graph.payload(node.id())) else { continue };
        let kind = match unit {
            Unit::Param(_) => Kind::Param,
            Unit::Bus if scope.is_empty() => Kind::Bus,
            Unit::Poly(instrument) if scope.is_empty() => {
                list(&instrument.voice.graph, &format!("{name}/"), entries);
                Kind::Poly
            }
            _ => continue,
        };
        entries.insert(Key::of(scope).then(name), (kind, format!("{scope}{name}")));
    }
}
