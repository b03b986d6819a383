//! Instruments: a voice is a graph of its own, inside one node of the patch.

use std::ops::Deref;
use std::sync::Arc;

use patchlight_graph::{Graph, Node, NodeId, NodeRef};

use super::draft::{Draft, Source, sheet};
use crate::handles::Key;
use crate::unit::{Instrument, POLY_INLETS, Sheet, Unit, types};
use crate::{Error, Patch, Poly, Result, Signal, ToHandle, Voicing};

/// Starts the name of an instrument's input, and of the node in the voice that stands for it.
pub(crate) const IMPORT_MARK: char = '@';

/// The patch, while one of its instruments is being described. Each node that is added is there once for each
/// voice. Signals made outside are shared: all voices read the same one.
#[derive(Clone, Copy, Debug)]
pub struct Voice<'p>(&'p Patch);

impl<'p> Voice<'p> {
    /// The note's frequency in Hz, with any bend.
    pub fn pitch(self) -> Signal<'p> {
        self.note(0)
    }

    /// 1 while the note is held, and then 0. The voice ends when this is 0, it is silent, and it has no more to play.
    pub fn gate(self) -> Signal<'p> {
        self.note(1)
    }

    /// How hard the note was struck, from 0 to 1.
    pub fn velocity(self) -> Signal<'p> {
        self.note(2)
    }

    fn note(self, output: usize) -> Signal<'p> {
        self.0.signal_from(|draft| {
            let known = draft.voice.as_ref().and_then(|voice| voice.note);
            let note = known.map_or_else(|| draft.add(Node::new(&types::NOTE, Unit::Note)), Ok)?;
            draft.voice.iter_mut().for_each(|voice| voice.note = Some(note));
            Ok((note, output))
        })
    }
}

/// The target is a reference, so that signals borrow from the patch and not from this copy of the voice.
impl<'p> Deref for Voice<'p> {
    type Target = &'p Patch;

    fn deref(&self) -> &&'p Patch {
        &self.0
    }
}

impl Patch {
    /// Adds an instrument. `describe` runs once, and returns the sound of one voice; the instrument's signal is
    /// the sum of its voices.
    ///
    /// Notes come from the game, or from signals at the instrument's inlets `gate`, `pitch` and `velocity`.
    pub fn poly<'p>(
        &'p self,
        name: &str,
        voicing: impl Into<Voicing>,
        describe: impl FnOnce(Voice<'p>) -> Signal<'p>,
    ) -> Poly {
        let instrument = Instrument { voicing: voicing.into(), voice: sheet(Graph::new()) };
        self.attempt(|draft| draft.add_outside(name, instrument_node(instrument, &[])?));
        self.edit_voice(name, |voice| voice.output(describe(voice)));
        Poly(Key::of(name))
    }

    /// Changes the voice of an instrument. Inside, [`Patch::node`] and [`Patch::output`] are about the voice.
    pub fn edit_voice<'p>(&'p self, poly: impl ToHandle<Poly>, change: impl FnOnce(Voice<'p>)) {
        let open = |draft: &mut Draft| {
            let node = match poly.name() {
                Some(name) => draft.outer.graph.find(name)?,
                None => draft.by_key(poly.handle().0)?,
            };
            draft.open_voice(node)
        };
        if self.attempt(open).is_some() {
            change(Voice(self));
            self.attempt(Draft::close_voice);
        }
    }
}

#[derive(Clone)]
pub(super) struct OpenVoice {
    pub sheet: Sheet,
    poly: NodeId,
    voicing: Voicing,
    note: Option<NodeId>,
    /// The instrument's inputs. One that the patch has still to feed has its source.
    imports: Vec<(String, Option<Source>)>,
}

impl OpenVoice {
    /// The node in the voice that gives an output of a node outside.
    pub fn import(&mut self, outside: NodeRef<'_>, output: usize) -> Result<NodeId> {
        let source = Some((outside.id(), output));
        if let Some((name, _)) = self.imports.iter().find(|import| import.1 == source) {
            return Ok(self.sheet.graph.find(name)?);
        }
        // Names that follow the source let a rebuilt patch find the same input again.
        let stem = outside.name().unwrap_or(outside.node_type().name()).replace('/', " ");
        let mut name = format!("{IMPORT_MARK}{stem}");
        while self.sheet.graph.named(&name).is_some() {
            name.push('\'');
        }
        let inside = self.sheet.graph.add(Node::new(&types::import(1), Unit::Import).named(&name))?;
        self.imports.push((name, source));
        Ok(inside)
    }
}

/// The node for an instrument. Its channels and latency are put right when the patch is compiled.
pub(crate) fn instrument_node(instrument: Instrument, imports: &[&str]) -> Result<Node<Unit>> {
    let voicing = instrument.voicing.check()?;
    let node_type = types::poly(voicing, imports.iter().copied(), 1, 0);
    Ok(Node::new(&node_type, Unit::Poly(Arc::new(instrument))).detail(voicing.to_string()))
}

impl Draft {
    fn open_voice(&mut self, poly: NodeId) -> Result<()> {
        let node = self.outer.graph.node(poly)?;
        if self.voice.is_some() {
            return Err(Error::Invalid(format!("the instrument {node} cannot be inside a voice of another")));
        }
        let Some(Unit::Poly(instrument)) = self.outer.graph.payload(poly) else {
            return Err(Error::Invalid(format!("{node} is not an instrument")));
        };
        let imports =
            node.node_type().inputs()[POLY_INLETS.len()..].iter().map(|input| (input.name().into(), None));
        let Instrument { voicing, voice: sheet } = Instrument::clone(instrument);
        self.voice = Some(OpenVoice { sheet, poly, voicing, note: None, imports: imports.collect() });
        Ok(())
    }

    fn close_voice(&mut self) -> Result<()> {
        let Some(OpenVoice { mut sheet, poly, voicing, imports, .. }) = self.voice.take() else {
            return Ok(());
        };
        sheet.graph.remove_unused(&[sheet.output]);
        let mut used = Vec::new();
        for (name, source) in &imports {
            let inside = sheet.graph.find(name)?;
            if !sheet.graph.edges_from(inside)?.is_empty() {
                used.push((name.as_str(), *source));
                continue;
            }
            sheet.graph.remove(inside)?;
            if source.is_none() {
                self.outer.graph.disconnect_all((poly, name.as_str()))?;
            }
        }
        let names: Vec<&str> = used.iter().map(|import| import.0).collect();
        self.outer.graph.replace(poly, instrument_node(Instrument { voicing, voice: sheet }, &names)?)?;
        for (name, source) in used {
            source.map_or(Ok(()), |source| self.outer.graph.connect(source, (poly, name)))?;
        }
        Ok(())
    }
}
