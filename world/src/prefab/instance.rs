//! From a template to entities.

use std::collections::BTreeMap;

use hecs::Entity;
use patchlight_files::suggestion;
use serde::{Deserialize, Serialize};

use super::template::{Template, parent_of};
use crate::{Error, FilePath, Link, Result, Singletons, Value, World};

/// On the root of an instance, so that edits of its prefab can reach it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Instance {
    pub path: FilePath,
    /// By their paths in the template. Those that are gone stay listed, or an edit would bring them back.
    pub(super) members: BTreeMap<String, Link>,
    /// The fields that it was spawned with.
    pub(super) pinned: Vec<String>,
    /// Whether it was loaded as the scene, and not spawned into one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_scene: bool,
}

impl Instance {
    pub(super) fn member(&self, path: &str) -> Option<Entity> {
        self.members.get(path)?.get()
    }

    /// A value of the template, with links to this instance.
    pub(super) fn own(&self, template: &Template, value: &Value) -> Value {
        value.relinked(|link| self.member(template.links.get(link.id() as usize)?))
    }
}

impl World {
    /// No prefab or save makes a world larger than this.
    pub(crate) const MOST_ENTITIES: usize = 1_000_000;

    pub(crate) fn instantiate(
        &mut self,
        path: &FilePath,
        template: &Template,
        parent: Option<Entity>,
        overrides: Vec<(String, Value)>,
    ) -> Result<Entity> {
        if self.len() + template.parts.len() > Self::MOST_ENTITIES {
            return Err(Error::in_file(
                path.as_str(),
                format!("a world has {} entities at most", Self::MOST_ENTITIES),
            ));
        }
        let mut instance = Instance { path: path.clone(), ..Instance::default() };
        let new = self.add_members(&mut instance, template, |_| true)?;
        let root = new[0].1;
        let filled = self
            .set_parent(root, parent)
            .and_then(|()| self.fill(&instance, template, &new))
            .and_then(|()| {
                for (field, value) in overrides {
                    let (part, rest) = field.rsplit_once('/').unwrap_or(("", &field));
                    let unknown = || {
                        Error::new(format!(
                            "no entity is named `{part}`{}",
                            suggestion(part, template.parts.keys().skip(1))
                        ))
                    };
                    self.set_value(instance.member(part).ok_or_else(unknown)?.into(), rest, value)?;
                    instance.pinned.push(field);
                }
                template.singletons.iter().try_for_each(|(name, value)| {
                    self.write(Singletons.into(), name, &instance.own(template, value))
                })
            });
        if let Err(error) = filled {
            self.despawn(root);
            return Err(if error.path().is_some() {
                error
            } else {
                Error::in_file(path.as_str(), error.message())
            });
        }
        self.ecs.insert_one(root, instance).ok();
        new.into_iter().for_each(|(_, entity)| self.changed(entity));
        Ok(root)
    }

    /// Makes an empty entity for each part that the instance has never had, unless the one above it is gone.
    pub(super) fn add_members<'t>(
        &mut self,
        instance: &mut Instance,
        template: &'t Template,
        is_new: impl Fn(&str) -> bool,
    ) -> Result<Vec<(&'t str, Entity)>> {
        let mut new = Vec::new();
        for (path, part) in &template.parts {
            let parent =
                parent_of(path).map(|above| instance.member(above).filter(|&above| self.contains(above)));
            if !is_new(path) || instance.members.contains_key(path) || parent == Some(None) {
                continue;
            }
            let entity = self.spawn(());
            self.set_name(entity, &part.name)?;
            self.set_parent(entity, parent.flatten())?;
            self.set_state(entity, part.state)?;
            instance.members.insert(path.clone(), entity.into());
            new.push((path.as_str(), entity));
        }
        Ok(new)
    }

    pub(super) fn fill(
        &mut self,
        instance: &Instance,
        template: &Template,
        new: &[(&str, Entity)],
    ) -> Result<()> {
        for &(path, entity) in new {
            for (name, value) in template.parts[path].components.iter() {
                self.write(entity.into(), name, &instance.own(template, value))?;
            }
        }
        Ok(())
    }
}
