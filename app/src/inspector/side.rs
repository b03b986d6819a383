//! The form beside the node view: the picked node's keys or the picked edge's signal, and a new node.

use super::cards::Pick;
use super::change::{Address, Change};
use super::document::Document;
use super::face;
use super::readings::Readings;
use super::sight::Live;
use crate::graph::{Card, Drawing};
use crate::ui::widgets::{Slider, TextField};
use crate::ui::{Role, Size, Ui};

const WIDTH: f32 = 330.0;

#[derive(Default)]
pub(super) struct Side {
    pub pick: Pick,
    /// Whose keys these are, and whether they come from the file.
    node: Option<(Address, bool)>,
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
        readings: &Readings,
        document: Option<&Document>,
        live: &mut Live<'_>,
    ) -> Option<Change> {
        let mut change = None;
        ui.scroll().size(WIDTH, Size::GROW).min_width(WIDTH).gap(6.0).show(|ui| {
            let picked = drawing.cards.iter().find(|card| self.pick == Pick::Node(Address::of(card)));
            match (picked, &self.pick) {
                (Some(card), _) => change = self.node(ui, card, document, live),
                (_, Pick::Edge(_, title)) => {
                    ui.heading(title);
                    let view = ui.element(Role::Custom("edge"), title).value(&readings.edge.note);
                    face::view(view, &readings.edge, [WIDTH - 20.0, 120.0].into(), 1.0);
                    ui.note(&readings.edge.note);
                }
                _ => _ = ui.note("Click a node to edit it, or a cable to watch it. Drag from an output to an input to rewire."),
            }
            ui.separator();
            let hints = [("New node", ""), ("Of type", "as in a file"), ("With keys", "input = \"name\", ..")];
            for ((label, hint), text) in hints.into_iter().zip(&mut self.new) {
                ui.add(TextField::new(label, text).placeholder(hint));
            }
            if ui.button("Add").enabled(!self.new[0].is_empty()).clicked() {
                let [node, kind, keys] = self.new.clone();
                change = Some(Change::Add { node: node.trim().into(), kind, keys });
            }
        });
        change
    }

    fn node(
        &mut self,
        ui: &mut Ui,
        card: &Card,
        document: Option<&Document>,
        live: &mut Live<'_>,
    ) -> Option<Change> {
        let node = Address::of(card);
        if self.node.as_ref().is_none_or(|known| known.0 != node) {
            let written = document.filter(|it| it.has(&node)).zip(node.name().ok());
            let keys = written.map_or_else(|| live.keys(card), |(document, name)| document.keys(name));
            self.keys = keys
                .into_iter()
                .map(|(name, value)| Key {
                    origin: value.parse().ok().filter(|it: &f32| it.is_finite()),
                    name,
                    value,
                })
                .collect();
            self.node = Some((node.clone(), written.is_some()));
        }
        let set = |key: &str, value: &str| {
            Some(Change::Set { node: node.clone(), key: key.into(), value: value.into() })
        };
        let mut change = None;
        ui.heading(node.name().unwrap_or(&card.title));
        for Key { name, value, origin } in &mut self.keys {
            let label = if name.is_empty() { "value" } else { name.as_str() };
            let mut is_set = ui.text_field(label, value).submitted();
            if let Some((origin, mut number)) = origin.zip(value.parse::<f32>().ok()) {
                let reach = if origin == 0.0 { 1.0 } else { 2.0 * origin };
                if ui.key(label).add(Slider::new("", &mut number, reach.min(0.0)..=reach.max(0.0))).changed()
                {
                    (*value, is_set) = (((1e4 * number).round() / 1e4).to_string(), true);
                }
            }
            change = if is_set { set(name, value) } else { change };
        }
        if self.node.as_ref().is_some_and(|known| known.1) {
            let [key, value] = &mut self.more;
            ui.text_field("Further key", key);
            if ui.add(TextField::new("Its value", value).placeholder("TOML, then Enter")).submitted()
                && !key.is_empty()
            {
                change = set(key, value);
            }
        }
        if let (Live::Frame(frame), Ok(name)) = (live, node.name())
            && !card.subtitle.starts_with("param")
        {
            let mut is_on = frame.is_enabled(name);
            if ui.checkbox("Switched on", &mut is_on).changed() {
                change = Some(Change::Switch(node.clone(), is_on));
            }
        }
        ui.row().show(|ui| {
            if ui.button("Make output").clicked() {
                change = Some(Change::Output(node.clone()));
            }
            if ui.button("Remove").clicked() {
                change = Some(Change::Remove(node.clone()));
            }
        });
        change
    }
}
