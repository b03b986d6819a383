//! The inspector's tab of entities and their fields.

use std::collections::HashSet;

use hecs::Entity;
use patchlight::graph::editor::{Change, Editable, History};
use patchlight::ui::{Size, Ui};
use patchlight_files as files;

use crate::prefab::Override;
use crate::value::{Kind, Reading};
use crate::{Error, Meta, Result, Value, World};

#[derive(Default)]
pub(super) struct Tree {
    /// Roots start open, and the others closed.
    toggled: HashSet<Entity>,
    selected: Option<Entity>,
    /// The field that is being typed in, and its text.
    typing: Option<(String, String)>,
    unsaved: History<Edited>,
    trouble: String,
}

/// The subject of a change.
struct Edited {
    entity: Entity,
    /// It is worked out at the edit, since the game may despawn the entity before that is saved.
    place: Result<Override>,
}

/// An entity as something that an editor changes. Its keys are the paths of its fields.
struct Fields<'a>(&'a mut World, Entity);

impl Editable for Fields<'_> {
    fn apply(&mut self, change: &Change) -> Result<Change> {
        let Self(world, entity) = self;
        let (field, value) = match change {
            Change::Set { key, value: Some(value), .. } => {
                let link = &mut |_: &str, _: &_| Err(Error::new("a link cannot be typed here"));
                (key, Reading::new(link).value(value)?)
            }
            Change::Restore(snapshot) => {
                snapshot.state().map(|(field, value): &(String, Value)| (field, value.clone()))?
            }
            _ => return Err(Error::new("only the fields of an entity can be set")),
        };
        // One that the game has despawned has nothing left to undo.
        if !world.contains(*entity) {
            return Ok(change.clone());
        }
        let before = world.value((*entity).into(), field)?;
        match change {
            Change::Restore(_) => world.set_value((*entity).into(), field, &value),
            _ => world.set_field(*entity, field, value),
        }?;
        Ok(Change::restore((field.clone(), before)))
    }
}

impl Tree {
    pub fn show(&mut self, ui: &mut Ui, world: &mut World, debug: &mut bool) {
        ui.row().show(|ui| {
            let last = self.unsaved.next_undo().map(|edited| edited.entity);
            if ui.button("Save to the scene").enabled(last.is_some()).clicked() {
                self.save(world);
            }
            if ui.button("Undo").enabled(last.is_some()).clicked()
                && let Some(entity) = last
            {
                let refusal = self.unsaved.undo(&mut Fields(world, entity)).err();
                self.trouble = refusal.map(|error| error.to_string()).unwrap_or_default();
                self.typing = None;
            }
            ui.checkbox("Show the colliders", debug);
            let warning = ui.theme().warning;
            ui.note(&self.trouble).color(warning);
        });
        let edits = self.unsaved.changes().rev().filter_map(|(_, change)| match change {
            Change::Set { node, key, value: Some(value) } => {
                Some(format!("{}: {key} = {value}", node.path()?))
            }
            _ => None,
        });
        ui.key("unsaved").note(format!("To save: {}", Vec::from_iter(edits).join("; "))).max_lines(1);
        ui.row().height(Size::GROW).min_height(0.0).show(|ui| {
            let rows = self.rows(world);
            let height = ui.theme().control_height;
            let list = ui.list("Entities", rows.len(), height, |ui, index| {
                let (entity, depth, mark) = rows[index];
                if ui
                    .key(entity)
                    .option(format!("{mark}{}", world.name(entity)), self.selected == Some(entity))
                    .margin([16.0 * depth, 0.0, 0.0, 0.0])
                    .clicked()
                {
                    (self.selected, self.typing) = (Some(entity), None);
                    _ = self.toggled.remove(&entity) || self.toggled.insert(entity);
                }
            });
            list.size(300.0, Size::GROW);
            ui.scroll().size(Size::GROW, Size::GROW).gap(4.0).show(|ui| self.fields(ui, world));
        });
    }

    /// An edit that cannot be written stays in the list, to be tried again or undone.
    fn save(&mut self, world: &World) {
        let mut refusals = Vec::new();
        self.unsaved.retain(|edited, change| {
            let Change::Set { key, value: Some(value), .. } = change else { return false };
            let place = edited.place.as_ref().map_err(Error::clone);
            let refusal = place.and_then(|place| place.write(world.files(), key, value)).err();
            refusal.map(|error| refusals.push(error.to_string())).is_some()
        });
        refusals.dedup();
        self.trouble = refusals.join("\n");
    }

    /// Each with its depth, and a mark if it hides children.
    fn rows(&self, world: &World) -> Vec<(Entity, f32, &'static str)> {
        let roots = world.entities().into_iter().filter(|&entity| world.parent(entity).is_none());
        let (mut rows, mut waiting) = (Vec::new(), Vec::from_iter(roots.rev().map(|entity| (entity, 0.0))));
        while let Some((entity, depth)) = waiting.pop() {
            let children = world.get::<Meta>(entity).map(|meta| meta.children().to_vec()).unwrap_or_default();
            let is_open = (depth == 0.0) != self.toggled.contains(&entity);
            rows.push((entity, depth, if is_open || children.is_empty() { "" } else { "+ " }));
            waiting.extend(children.into_iter().rev().filter(|_| is_open).map(|child| (child, depth + 1.0)));
        }
        rows
    }

    fn fields(&mut self, ui: &mut Ui, world: &mut World) {
        let Some(entity) = self.selected.filter(|&entity| world.contains(entity)) else { return };
        let whole = world
            .components(entity)
            .into_iter()
            .rev()
            .filter_map(|name| Some((name.to_owned(), world.value(entity.into(), name).ok()?)));
        let mut waiting: Vec<(String, Value)> = whole.collect();
        while let Some((field, value)) = waiting.pop() {
            if let Kind::Table(entries) = value.kind {
                waiting
                    .extend(entries.into_iter().rev().map(|(key, value)| (format!("{field}.{key}"), value)));
                continue;
            }
            let typed = self.typing.take_if(|typing| typing.0 == field);
            let mut text = typed.map_or_else(|| value.to_string(), |typing| typing.1);
            // These are written from the place of a file, which a field has not.
            let is_fixed = matches!(value.kind, Kind::Link(_) | Kind::Path(_));
            let mut theme = *ui.theme();
            theme.label_width = 320.0;
            let (is_submitted, has_focus) = ui.themed(theme, |ui| {
                let line = ui.text_field(&field, &mut text).enabled(!is_fixed);
                (line.submitted(), line.has_focus())
            });
            if is_submitted {
                let edited = Edited { entity, place: world.override_of(entity) };
                let change =
                    files::Value::parse(&text).map(|value| Change::set(&*world.name(entity), &field, value));
                let outcome =
                    change.and_then(|change| self.unsaved.apply(edited, &mut Fields(world, entity), change));
                self.trouble = outcome.as_ref().err().map(|error| error.message().into()).unwrap_or_default();
                if outcome.is_err() {
                    self.typing = Some((field, text));
                }
            } else if has_focus {
                self.typing = Some((field, text));
            }
        }
    }
}
