//! A frame as something that an editor changes.

use std::path::Path;

use patchlight_files::{Error, Files, Result, Value};
use patchlight_graph::editor::{Address, Change, Editable, Field, LoneNode, RunningGraph};
use patchlight_graph::{Catalog, Plan};

use super::{BELOW, Frame, NodeTypes};
use crate::{ParamValue, Source, Subframe};

/// The inverses that no [`Change`] can say. None is a copy of the frame, since the game goes on changing that.
enum Inverse {
    Feed {
        node: String,
        /// Among its [sources](Frame::sources).
        index: usize,
        source: Source,
    },
    /// Takes a node away for good, which this change has added.
    Delete {
        node: String,
        added_by: Box<Change>,
    },
    Show(Option<String>),
}

/// A node that is removed is only switched off, since the game may hold its handle.
impl Editable for Frame {
    fn apply(&mut self, change: &Change) -> Result<Change> {
        match change {
            Change::Set { node, key, value } => {
                let name =
                    if key.is_empty() { node.name()?.into() } else { format!("{}/{key}", node.name()?) };
                let old = self.value(&name);
                let old = old.ok_or_else(|| Error::new(format!("the frame has no parameter `{name}`")))?;
                let value = value.as_ref().ok_or_else(|| Error::new(format!("`{name}` needs a value")))?;
                let numbers = value.items().iter().map(Value::number).collect::<Result<Vec<_>>>();
                self.set(&name, old.with_numbers(&numbers.map_err(|why| Error::new(why.message()))?)?)?;
                Ok(Change::set(node.clone(), key, old))
            }
            Change::Connect { from, node, input, old, is_delayed } => {
                let old = old
                    .as_ref()
                    .ok_or_else(|| Error::new(format!("only code can start to feed `{input}`")))?;
                let source = |name: &str| if *is_delayed { Source::previous(name) } else { name.into() };
                let (node, old) = (node.name()?, source(old.name()?));
                // The cable may end at a part of the node, whose own input has another name.
                let fed = self
                    .sources(node)
                    .into_iter()
                    .enumerate()
                    .filter(|(_, fed)| fed.1 == old)
                    .max_by_key(|(_, fed)| fed.0 == *input);
                let (index, _) =
                    fed.ok_or_else(|| Error::new(format!("only code can change that cable of `{node}`")))?;
                self.restore(&Inverse::Feed { node: node.into(), index, source: source(from.name()?) })
            }
            Change::Add { name, keys, .. } => {
                let (types, exists) = (self.node_types(), |name: &str| self.contains(name) || name == BELOW);
                let lone = LoneNode::new(&types.catalog(), self.files(), keys, exists);
                let part = Subframe::new(name, Self::load_with(&lone.files, &lone.path, &types)?);
                let part = lone.inputs.iter().fold(part, |part, name| part.input(name, name));
                self.edit(|frame| Ok(frame.add(part)))?;
                Ok(Change::restore(Inverse::Delete { node: name.clone(), added_by: change.clone().into() }))
            }
            Change::Output(node) => self.restore(&Inverse::Show(Some(node.name()?.into()))),
            Change::Remove(node) => self.apply(&Change::Switch(node.clone(), false)),
            Change::Switch(node, is_on) => {
                let (name, was_on) = (node.name()?, self.is_enabled(node.name()?));
                self.edit(|frame| frame.set_enabled(name, *is_on))?;
                Ok(Change::Switch(node.clone(), was_on))
            }
            Change::Restore(snapshot) => self.restore(snapshot.state()?),
            _ => Err(Error::new("a frame cannot be changed in that way")),
        }
    }
}

impl Frame {
    fn restore(&mut self, inverse: &Inverse) -> Result<Change> {
        Ok(self.edit(|frame| match inverse {
            Inverse::Feed { node, index, source } => {
                let declaration = frame.editable(node)?.1.entry.declaration_mut().revise();
                let gone = || crate::Error::invalid(format!("`{node}` no longer has that cable"));
                let source = std::mem::replace(
                    &mut declaration.reads.get_mut(*index).ok_or_else(gone)?.1,
                    source.clone(),
                );
                Ok(Change::restore(Inverse::Feed { node: node.clone(), index: *index, source }))
            }
            Inverse::Delete { node, added_by } => frame.remove(node).map(|()| Change::clone(added_by)),
            Inverse::Show(target) => {
                let before = frame.outputs.first().map(|(_, shown)| shown.clone());
                match target {
                    Some(target) => frame.output(target),
                    None => _ = frame.remove_output(),
                }
                Ok(Change::restore(Inverse::Show(before)))
            }
        })?)
    }

    fn node_types(&self) -> NodeTypes {
        self.loaded.as_ref().map(|loaded| loaded.types.clone()).unwrap_or_default()
    }
}

impl RunningGraph for Frame {
    fn current_plan(&mut self) -> Result<Plan> {
        Ok(self.plan()?)
    }

    fn catalog(&self) -> Catalog {
        self.node_types().catalog()
    }

    fn fields(&mut self, node: &Address) -> Vec<Field> {
        let Some((path, name)) = node.path().zip(node.name().ok()) else { return Vec::new() };
        let (catalog, plan) = (self.catalog(), self.plan().ok());
        let mut nodes =
            plan.iter().flat_map(|plan| plan.steps().map(|step| step.node()).chain(plan.culled()));
        let description =
            nodes.find(|it| it.name() == Some(path)).and_then(|it| catalog.get(it.node_type().name()));
        let field = |(full, value): &(String, ParamValue)| {
            let (owner, setting) = full.rsplit_once('/').unwrap_or((full, ""));
            let key = full.split_once('/').map_or("", |(_, key)| key);
            // A shader's parameter may be named like one of its type's keys, and has nothing to do with that.
            let declared = description.filter(|it| it.get("params").is_none()).and_then(|it| it.get(setting));
            let is_own = (owner == path || owner == name) && !value.numbers().is_empty();
            is_own.then(|| Field::new(key, Some((*value).into()), declared))
        };
        self.params().iter().filter_map(field).collect()
    }

    fn is_switched_on(&mut self, node: &Address) -> Option<bool> {
        let name = node.name().ok()?;
        self.value(name).is_none().then(|| self.is_enabled(name))
    }

    fn source_file(&self) -> Option<(&Files, &Path)> {
        self.file()
    }

    fn reload_text(&mut self, text: &str) -> Result<()> {
        Ok(self.reload_as(text)?)
    }

    fn keeps_its_file(&self) -> bool {
        true
    }
}

/// Its [numbers](ParamValue::numbers), as a file would have them.
impl From<ParamValue> for Value {
    fn from(param: ParamValue) -> Self {
        // A whole number may have more digits than an `f32` keeps.
        let number = |it: f64| if it.fract() == 0.0 { Self::from(it) } else { Self::from(it as f32) };
        match param.numbers()[..] {
            [one] => number(one),
            ref all => all.iter().copied().map(number).collect(),
        }
    }
}
