//! The form beside the node view: the keys of the picked node, and a new node.

use super::change::Change;
use super::document::{Document, outer};
use super::sight::Live;
use crate::graph::{Card, Drawing};
use crate::ui::widgets::{Slider, TextField};
use crate::ui::{Size, Ui};

#[derive(Default)]
pub(super) struct Side {
    /// The title of a card.
    pub selected: Option<String>,
    /// Whose keys these are.
    node: Option<String>,
    keys: Vec<Key>,
    /// The name and the value of a further key.
    more: [String; 2],
    /// The name, the type and the keys of a further node.
    new: [String; 3],
}

struct Key {
    name: String,
    value: String,
    /// The number that it was at first, which its slider is laid around.
    origin: Option<f32>,
}

impl Side {
    /// After a change, the keys are read again, unless it came from one of them.
    pub fn forget(&mut self, was_typed: bool) {
        if !was_typed || !self.more[0].is_empty() {
            (self.node, self.more) = Default::default();
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        drawing: &Drawing,
        document: Option<&Document>,
        live: &Live<'_>,
    ) -> Option<Change> {
        let mut change = None;
        ui.scroll().size(330.0, Size::GROW).min_width(330.0).gap(6.0).show(|ui| {
            match drawing
                .cards
                .iter()
                .find(|card| card.is_named && Some(&card.title) == self.selected.as_ref())
            {
                Some(card) => change = self.node(ui, card, document, live),
                None => {
                    _ = ui.note("Click a named node to edit it. Drag from an output to an input to rewire.")
                }
            }
            if document.is_some() {
                ui.separator();
                for (label, text) in ["New node", "Of type", "With keys"].into_iter().zip(&mut self.new) {
                    ui.text_field(label, text);
                }
                if ui.button("Add").enabled(!self.new[0].is_empty()).clicked() {
                    let [node, kind, keys] = self.new.clone();
                    change = Some(Change::Add { node, kind, keys });
                }
            }
        });
        change
    }

    fn node(
        &mut self,
        ui: &mut Ui,
        card: &Card,
        document: Option<&Document>,
        live: &Live<'_>,
    ) -> Option<Change> {
        let node = if document.is_some() { outer(&card.title) } else { &card.title };
        if self.node.as_deref() != Some(node) {
            let keys = document.map_or_else(|| numbers(card, live), |document| document.keys(node));
            self.keys = keys
                .into_iter()
                .map(|(name, value)| Key {
                    origin: value.parse().ok().filter(|it: &f32| it.is_finite()),
                    name,
                    value,
                })
                .collect();
            self.node = Some(node.into());
        }
        let set = |key: &str, value: &str| {
            Some(Change::Set { node: node.into(), key: key.into(), value: value.into() })
        };
        let mut change = None;
        ui.heading(node);
        for Key { name, value, origin } in &mut self.keys {
            let label = if name.is_empty() { "value" } else { name.as_str() };
            let mut is_set = ui.text_field(label, value).submitted();
            if let Some((origin, mut number)) = origin.zip(value.parse::<f32>().ok()) {
                let reach = if origin == 0.0 { 1.0 } else { 2.0 * origin };
                if ui.add(Slider::new(label, &mut number, reach.min(0.0)..=reach.max(0.0))).changed() {
                    (*value, is_set) = (((1e4 * number).round() / 1e4).to_string(), true);
                }
            }
            change = if is_set { set(name, value) } else { change };
        }
        if document.is_some() {
            let [key, value] = &mut self.more;
            ui.text_field("Further key", key);
            if ui.add(TextField::new("Its value", value).placeholder("TOML, then Enter")).submitted()
                && !key.is_empty()
            {
                change = set(key, value);
            }
        }
        if let Live::Frame(frame) = live {
            let mut is_on = frame.is_on(node);
            if ui.checkbox("Switched on", &mut is_on).changed() {
                change = Some(Change::Switch(node.into(), is_on));
            }
        }
        ui.row().enabled(document.is_some() || matches!(live, Live::Audio(_))).show(|ui| {
            if ui.button("Make output").clicked() {
                change = Some(Change::Output(node.into()));
            }
            if ui.button("Remove").clicked() {
                change = Some(Change::Remove(node.into()));
            }
        });
        change
    }
}

/// The numbers that a card of a patch shows: its own if it is a parameter, or those at its inputs.
fn numbers(card: &Card, live: &Live<'_>) -> Vec<(String, String)> {
    let own = card.subtitle.strip_prefix("param ").map(|value| (String::new(), value.to_owned()));
    let inputs = card
        .inputs
        .iter()
        .map(|input| (input.name.clone(), input.text[input.name.len()..].trim().to_owned()));
    own.into_iter().chain(inputs).filter(|_| matches!(live, Live::Audio(_))).collect()
}
