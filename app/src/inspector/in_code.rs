//! Reading and changing a graph that was built in code.

use super::change::{Address, Change, Undo, whole, wrong};
use super::document;
use super::sight::Live;
use crate::Result;
use crate::audio::{Audio, Library};
use crate::files::Files;
use crate::graph::Card;
use crate::render::{Frame, ParamValue, Source, Subframe};

/// The file that an added node seems to come from, in its errors.
const ADDED: &str = "<new node>";

impl Live<'_> {
    /// The numbers of a node, as keys and their values. A parameter has one with no name.
    pub fn keys(&self, card: &Card) -> Vec<(String, String)> {
        match self {
            Self::Frame(frame) => Vec::from_iter(frame.params().iter().filter_map(|(name, value)| {
                let owner = name.rsplit_once('/').map_or(name.as_str(), |(owner, _)| owner);
                let is_own = owner == card.title || owner == whole(&card.title);
                let key = name.split_once('/').map_or("", |(_, key)| key);
                (is_own && !value.numbers().is_empty()).then(|| (key.to_owned(), written(value)))
            })),
            Self::Audio(_) => {
                let own = card.subtitle.strip_prefix("param ").map(|value| (String::new(), value.to_owned()));
                let inputs = card.inputs.iter();
                let inputs = inputs
                    .map(|input| (input.name.clone(), input.text[input.name.len()..].trim().to_owned()));
                own.into_iter().chain(inputs).collect()
            }
        }
    }

    pub fn apply(&mut self, change: &Change, files: &Files) -> Result<Undo> {
        match self {
            Self::Frame(frame) => to_frame(frame, change),
            Self::Audio(audio) => to_patch(audio, change, files),
        }
    }
}

/// The way back is another change, since the game goes on changing its frame meanwhile.
fn to_frame(frame: &mut Frame, change: &Change) -> Result<Undo> {
    let back = match change.clone() {
        Change::Set { node, key, value } => {
            let name = if key.is_empty() { node.name()?.into() } else { format!("{}/{key}", node.name()?) };
            let old = frame.params().into_iter().find(|param| param.0 == name);
            let (_, old) = old.ok_or_else(|| wrong(format!("the frame has no parameter `{name}`")))?;
            frame.set(&name, old.with_numbers(&numbers(&value)?)?)?;
            Change::Set { node, key, value: written(&old) }
        }
        Change::Connect { from, node, input, old, is_delayed } => {
            let old = old.ok_or_else(|| wrong(format!("only code can start to feed `{input}`")))?;
            let source = |name: &str| if is_delayed { Source::previous(name) } else { name.into() };
            let (reader, before, after) = (node.name()?, source(old.name()?), source(from.name()?));
            frame.edit(|frame| frame.rewire(reader, before, after))?;
            Change::Connect { from: old, node, input, old: Some(from), is_delayed }
        }
        Change::Add { node, kind, keys } => {
            let is_outside = |name: &str| frame.contains(name) || name == "below";
            let (text, inputs) = document::of_one_node("render", &kind, &keys, is_outside)?;
            let part = Subframe::new(&node, Frame::load(&frame.files().with_draft(ADDED, &text), ADDED)?);
            let part = inputs.iter().fold(part, |part, name| part.input(name, name));
            frame.edit(|frame| Ok(frame.add(part)))?;
            return Ok(Undo::Delete(node));
        }
        Change::Output(node) => {
            let name = node.name()?;
            let before = frame.edit(|frame| {
                let before = frame.remove_output();
                frame.output(name);
                Ok(before)
            })?;
            return Ok(Undo::Show(before));
        }
        // The game may hold its handle.
        Change::Remove(node) => return to_frame(frame, &Change::Switch(node, false)),
        Change::Switch(node, is_on) => {
            let (name, was_on) = (node.name()?, frame.is_on(node.name()?));
            frame.edit(|frame| frame.switch(name, is_on))?;
            Change::Switch(node, was_on)
        }
    };
    Ok(Undo::Change(back))
}

fn to_patch(audio: &mut Audio, change: &Change, files: &Files) -> Result<Undo> {
    let before = audio.patch();
    let outlet = |address: &Address| address.outlet.clone();
    match change {
        Change::Set { node, key, value } if key.is_empty() => {
            let name = node.outlet.to_string();
            let stated = audio.plan().steps().map(|step| step.node()).find(|it| it.name() == Some(&name));
            let stated = stated.map(|it| it.detail().into()).unwrap_or_default();
            audio.set(name.as_str(), number(value)?)?;
            return Ok(Undo::Change(Change::Set { node: node.clone(), key: String::new(), value: stated }));
        }
        Change::Set { node, key, value } if value.trim().is_empty() => {
            audio.edit(|patch| _ = patch.node(outlet(node)).without(key))
        }
        Change::Set { node, key, value } => {
            let number = number(value)?;
            audio.edit(|patch| _ = patch.node(outlet(node)).with(key, number))
        }
        Change::Connect { from, node, input, is_delayed, .. } => audio.edit(|patch| {
            let mut source = patch.node(outlet(from));
            if *is_delayed {
                let back = patch.feedback();
                back.close(source);
                source = *back;
            }
            patch.node(outlet(node)).with(input, source);
        }),
        Change::Add { node, kind, keys } => {
            let plan = audio.plan();
            let is_outside = |name: &str| {
                plan.steps().map(|step| step.node()).chain(plan.culled()).any(|it| it.name() == Some(name))
            };
            let (text, inputs) = document::of_one_node("audio", kind, keys, is_outside)?;
            audio.edit(|patch| {
                let part = Library::new().include(patch, node, &files.fork().with_draft(ADDED, &text), ADDED);
                inputs.iter().for_each(|name| _ = part.with(name, patch.node(name)));
            })
        }
        Change::Remove(node) => audio.edit(|patch| patch.node(outlet(node)).bypass()),
        Change::Output(node) => audio.edit(|patch| patch.output(patch.node(outlet(node)))),
        Change::Switch(..) => return Err(wrong("only a pass can be switched")),
    }?;
    Ok(Undo::Patch(Box::new(before)))
}

fn written(value: &ParamValue) -> String {
    let all = Vec::from_iter(value.numbers().into_iter().map(|it| match it.fract() == 0.0 {
        true => it.to_string(),
        false => (it as f32).to_string(),
    }));
    if all.len() == 1 { all.concat() } else { format!("[{}]", all.join(", ")) }
}

fn numbers(text: &str) -> Result<Vec<f64>> {
    let number = |word: &str| word.trim().parse().ok().filter(|it: &f64| it.is_finite());
    let all = text.trim().trim_matches(['[', ']']).split(',').map(number).collect::<Option<_>>();
    all.ok_or_else(|| wrong(format!("`{text}` is no number, and no list of them")))
}

fn number(text: &str) -> Result<f32> {
    Ok(numbers(text)?.iter().sum::<f64>() as f32)
}
