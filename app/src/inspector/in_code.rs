//! Reading and changing a graph that was built in code.

use super::change::{Address, Change, Undo, whole, wrong};
use super::document;
use super::sight::Live;
use crate::Result;
use crate::audio::{Audio, Outlet};
use crate::files::Files;
use crate::graph::Card;
use crate::render::{Frame, ParamValue, Source, Subframe};

/// The file that an added node seems to come from, in its errors.
const ADDED: &str = "<new node>";

impl Live<'_> {
    /// The numbers of a node, as keys and their values. A parameter has one with no name.
    pub fn keys(&mut self, card: &Card) -> Vec<(String, String)> {
        match self {
            Self::Frame(frame) => Vec::from_iter(frame.params().iter().filter_map(|(name, value)| {
                let owner = name.rsplit_once('/').map_or(name.as_str(), |(owner, _)| owner);
                let is_own = owner == card.title || owner == whole(&card.title);
                let key = name.split_once('/').map_or("", |(_, key)| key);
                (is_own && !value.numbers().is_empty()).then(|| (key.to_owned(), written(value)))
            })),
            Self::Audio(audio) => {
                let own =
                    card.subtitle.starts_with("param ").then(|| (String::new(), present(audio, &card.title)));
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
            let (node, old, new) = (node.name()?.to_owned(), source(old.name()?), source(from.name()?));
            // The card may be a part of the node, whose own input has another name.
            let fed =
                frame.sources(&node).into_iter().filter(|fed| fed.1 == old).max_by_key(|fed| fed.0 == input);
            let (input, _) =
                fed.ok_or_else(|| wrong(format!("only code can change that cable of `{node}`")))?;
            frame.edit(|frame| frame.feed(&node, &input, new))?;
            return Ok(Undo::Feed { node, input, source: old });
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
            let (name, was_on) = (node.name()?, frame.is_enabled(node.name()?));
            frame.edit(|frame| frame.set_enabled(name, is_on))?;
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
            let value_before = present(audio, &name);
            audio.set(name.as_str(), number(value)?)?;
            return Ok(Undo::Change(Change::Set {
                node: node.clone(),
                key: String::new(),
                value: value_before,
            }));
        }
        Change::Set { node, key, value } => {
            let numbers = if value.trim().is_empty() { Vec::new() } else { vec![number(value)?] };
            let (_, cables) = feeds(audio, node, key);
            feed(audio, node, key, &numbers, &cables)
        }
        Change::Connect { from, node, input, is_delayed, .. } => {
            // The cable takes the place of the last one, or else of the numbers.
            let (mut numbers, mut cables) = feeds(audio, node, input);
            if cables.pop().is_none() {
                numbers.clear();
            }
            cables.push((outlet(from), *is_delayed));
            feed(audio, node, input, &numbers, &cables)
        }
        Change::Add { node, kind, keys } => {
            let plan = audio.plan();
            let is_outside = |name: &str| {
                plan.steps().map(|step| step.node()).chain(plan.culled()).any(|it| it.name() == Some(name))
            };
            let (text, inputs) = document::of_one_node("audio", kind, keys, is_outside)?;
            audio.edit(|patch| {
                let part = patch.include(node, &files.fork().with_draft(ADDED, &text), ADDED);
                inputs.iter().for_each(|name| _ = part.with(name, patch.node(name)));
                Ok(())
            })
        }
        Change::Remove(node) => audio.edit(|patch| {
            patch.node(outlet(node)).bypass();
            Ok(())
        }),
        Change::Output(node) => audio.edit(|patch| {
            patch.output(patch.node(outlet(node)));
            Ok(())
        }),
        Change::Switch(..) => return Err(wrong("only a pass can be switched")),
    }?;
    Ok(Undo::Patch(Box::new(before)))
}

/// The numbers at an input, and the sources of its cables, each with whether it is delayed.
fn feeds(audio: &Audio, node: &Address, input: &str) -> (Vec<f32>, Vec<(Outlet, bool)>) {
    let drawing = audio.plan().drawing([0.0; 2]);
    let found = drawing.cards.iter().enumerate().find(|(_, card)| Address::of(card) == *node);
    let port = found.and_then(|(at, card)| Some((at, card.inputs.iter().position(|it| it.name == input)?)));
    let Some(port) = port else { return Default::default() };
    let numbers =
        drawing.cards[port.0].inputs[port.1].text[input.len()..].split(' ').filter_map(|it| it.parse().ok());
    let cables = drawing.cables.iter().filter(|cable| cable.to == port);
    let cables = cables.map(|cable| (Address::of_source(&drawing, cable.from).outlet, cable.is_delayed));
    (numbers.collect(), cables.collect())
}

fn feed(
    audio: &mut Audio,
    node: &Address,
    input: &str,
    numbers: &[f32],
    cables: &[(Outlet, bool)],
) -> crate::audio::Result<()> {
    audio.edit(|patch| {
        let node = patch.node(node.outlet.clone()).without(input);
        numbers.iter().for_each(|&number| _ = node.also(input, number));
        for (outlet, is_delayed) in cables {
            let mut source = patch.node(outlet.clone());
            if *is_delayed {
                let back = patch.feedback();
                back.close(source);
                source = *back;
            }
            node.also(input, source);
        }
        Ok(())
    })
}

/// A parameter's value as its scope has it, since the game may have set it, or else as it was declared.
fn present(audio: &mut Audio, name: &str) -> String {
    let tap = audio.is_tapped(name).then(|| audio.tap(name).ok()).flatten();
    let declared = || audio.plan().steps().map(|step| step.node()).find(|it| it.name() == Some(name));
    match tap.and_then(|tap| tap.scope(1).pop()) {
        Some(value) => value.to_string(),
        None => declared().map(|node| node.detail().into()).unwrap_or_default(),
    }
}

pub(super) fn written(value: &ParamValue) -> String {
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
    text.trim().parse().map_err(|_| wrong(format!("`{text}` is no number")))
}
