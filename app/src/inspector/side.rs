//! The form beside the node view: the picked node's keys or the picked edge's signal, and a new node.

use super::cards::{Pick, address};
use super::edits::Request;
use super::face;
use super::field::{self, Input, Row};
use super::readings::Readings;
use crate::files::{Files, Result, Value};
use crate::graph::editor::{Address, Change, RunningGraph, Session};
use crate::graph::{Card, Catalog, Drawing};
use crate::ui::widgets::TextField;
use crate::ui::{Role, Size, Ui};

const WIDTH: f32 = 330.0;

#[derive(Default)]
pub(super) struct Side {
    pub pick: Pick,
    /// Whose rows these are, and whether they come from the file.
    node: Option<(Address, bool)>,
    rows: Vec<Row>,
    /// The name and the value of a further key.
    more: [String; 2],
    /// The name, the type and the keys of a further node.
    new: [String; 3],
    /// Fetched when a type is first typed.
    catalog: Option<Catalog>,
}

/// The graph that the form is about.
pub(super) struct Shown<'a> {
    pub drawing: &'a Drawing,
    pub readings: &'a Readings,
    pub session: &'a Session,
    pub graph: &'a mut dyn RunningGraph,
    pub files: &'a Files,
}

impl Side {
    /// Has the rows read again.
    pub fn forget(&mut self) {
        (self.node, self.more) = Default::default();
    }

    /// Takes note of a key that has been set. To read it again would show a parameter in the middle of its glide.
    pub fn accept(&mut self, key: &str, value: Option<Value>) {
        match self.rows.iter_mut().find(|row| row.field.key == key) {
            Some(row) if self.more[0].is_empty() => row.accept(value),
            _ => self.forget(),
        }
    }

    /// An error is about something that was typed.
    pub fn show(&mut self, ui: &mut Ui, shown: &mut Shown<'_>) -> Option<Result<Request>> {
        let mut request = None;
        ui.scroll().size(WIDTH, Size::GROW).min_width(WIDTH).gap(6.0).show(|ui| {
            let picked = shown.drawing.cards.iter().find(|card| self.pick == Pick::Node(address(card, 0)));
            match (picked, &self.pick) {
                (Some(card), _) => request = self.node(ui, card, shown),
                (_, Pick::Edge(_, title)) => {
                    let edge = &shown.readings.edge;
                    ui.heading(title);
                    let view = ui.element(Role::Custom("edge"), title).value(&edge.note);
                    face::view(view, edge, [WIDTH - 20.0, 120.0].into(), 1.0);
                    ui.note(&edge.note);
                }
                _ => _ = ui.note("Click a node to edit it, or a cable to watch it. Drag from an output to an input to rewire."),
            }
            ui.separator();
            request = self.new_node(ui, shown).or(request.take());
        });
        request
    }

    fn new_node(&mut self, ui: &mut Ui, shown: &Shown<'_>) -> Option<Result<Request>> {
        let hints = [("New node", ""), ("Of type", "as in a file"), ("With keys", "input = \"name\", ..")];
        for ((label, hint), text) in hints.into_iter().zip(&mut self.new) {
            ui.add(TextField::new(label, text).placeholder(hint));
        }
        let [name, node_type, keys] = self.new.each_ref().map(|text| text.trim());
        let is_asked = ui.button("Add").enabled(!name.is_empty()).clicked();
        if !node_type.is_empty() {
            ui.note(about_type(self.catalog.get_or_insert_with(|| shown.graph.catalog()), node_type));
        }
        is_asked.then(|| {
            let comma = if keys.is_empty() { "" } else { "," };
            let keys = Value::parse(&format!("{{ type = {}{comma} {keys} }}", Value::from(node_type)))?;
            Ok(Request::Change(Change::Add { name: name.into(), keys, files: shown.files.clone() }))
        })
    }

    fn node(&mut self, ui: &mut Ui, card: &Card, shown: &mut Shown<'_>) -> Option<Result<Request>> {
        let node = address(card, 0);
        if self.node.as_ref().is_none_or(|known| known.0 != node) {
            self.rows = shown.session.fields(shown.graph, &node).into_iter().map(Row::new).collect();
            self.node = Some((node.clone(), shown.session.document().is_some_and(|it| it.has(&node))));
        }
        let mut change = None;
        ui.heading(node.name().unwrap_or(&card.title));
        ui.row().show(|ui| {
            if ui.button("Make output").clicked() {
                change = Some(Change::Output(node.clone()));
            }
            if ui.button("Remove").clicked() {
                change = Some(Change::Remove(node.clone()));
            }
        });
        if let Some(mut is_on) = shown.graph.is_switched_on(&node)
            && ui.checkbox("Switched on", &mut is_on).changed()
        {
            change = Some(Change::Switch(node.clone(), is_on));
        }
        let mut request = change.map(|change| Ok(Request::Change(change)));
        let set = |key: &str, value| Change::Set { node: node.clone(), key: key.into(), value };
        for row in &mut self.rows {
            request = match row.show(ui) {
                Some(Input::Set(value)) => {
                    Some(value.map(|value| Request::Change(set(&row.field.key, value))))
                }
                Some(Input::Slid(value)) => Some(Ok(Request::Slide(set(&row.field.key, Some(value))))),
                None => request,
            };
        }
        if self.node.as_ref().is_some_and(|known| known.1) {
            let [key, value] = &mut self.more;
            ui.add(TextField::new("Further key", key).placeholder("such as params.fade"));
            if ui.add(TextField::new("Its value", value).placeholder("TOML, then Enter")).submitted()
                && !key.is_empty()
            {
                request = Some(field::read(value, None).map(|value| Request::Change(set(key.trim(), value))));
            }
        }
        request
    }
}

/// What a type does and needs, or else the types that start so.
fn about_type(catalog: &Catalog, typed: &str) -> String {
    let Some(description) = catalog.get(typed) else {
        let names = catalog.types.iter().map(|it| it.name.as_str());
        return Vec::from_iter(names.filter(|name| name.starts_with(&typed.to_lowercase()))).join(", ");
    };
    match Vec::from_iter(description.keys.iter().filter(|key| key.is_required).map(|key| key.name)).join(", ")
    {
        required if required.is_empty() => description.summary.into(),
        required => format!("{}; needs {required}", description.summary),
    }
}
