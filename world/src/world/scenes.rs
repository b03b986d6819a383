//! What ends with a scene, and what lasts.

use std::path::Path;

use foldhash::HashSet;
use hecs::Entity;

use super::{World, gone};
use crate::{FilePath, Result};

impl World {
    /// Ends the scene and spawns another, or a prefab or a map. If the file is wrong, nothing changes.
    ///
    /// Entities and registered singletons end unless they are kept, and the scripts' `scene` scope is emptied.
    pub fn load_scene(&mut self, path: impl AsRef<Path>) -> Result<Entity> {
        self.refuse_in_callback("change the scene")?;
        self.read_scene(&FilePath::of(&path))?;
        self.end_scene(true);
        let root = self.prefab(path).spawn()?;
        if let Some(membership) = self.meta_mut(root).and_then(|meta| meta.membership) {
            self.instances[membership].is_scene = true;
        }
        Ok(root)
    }

    /// Reads the file of the scene that comes next.
    pub(crate) fn read_scene(&mut self, path: &FilePath) -> Result<()> {
        let outer = std::mem::replace(&mut self.entities.is_reading_scene, true);
        let outcome = self.template(path);
        self.entities.is_reading_scene = outer;
        outcome.map(drop)
    }

    /// Ends every entity and registered singleton, kept or not, and empties the scripts' `scene` scope.
    pub fn clear(&mut self) {
        self.defer(|world| {
            world.end_scene(false);
            Ok(())
        });
    }

    /// Whether entities are being despawned because their scene ends, or a save takes their place.
    pub fn is_clearing(&self) -> bool {
        self.entities.is_clearing
    }

    /// Lets an entity, with all that is under it, outlast a change of scene. It then leaves a parent that does not.
    pub fn set_kept(&mut self, entity: Entity, is_kept: bool) -> Result<()> {
        self.meta_mut(entity).map(|meta| meta.is_kept = is_kept).ok_or_else(|| gone(entity))
    }

    /// Lets a registered singleton outlast a change of scene. One that is not registered always does.
    pub fn set_singleton_kept(&mut self, name: &str, is_kept: bool) -> Result<()> {
        let id = self.registry.require(name)?.type_id;
        self.kept_singletons.retain(|&kept| kept != id);
        self.kept_singletons.extend(is_kept.then_some(id));
        Ok(())
    }

    pub(crate) fn end_scene(&mut self, spares_kept: bool) {
        self.entities.is_clearing = true;
        // What the last callbacks spawn has none of its own yet, so the rounds end.
        loop {
            let kept = self.oldest_first::<()>(|meta| spares_kept && meta.is_kept && !meta.is_doomed);
            let mut spared = HashSet::default();
            for &entity in &kept {
                if !spared.contains(&entity) {
                    spared.extend(self.family(entity));
                }
            }
            for entity in kept {
                if self.parent(entity).is_some_and(|parent| !spared.contains(&parent)) {
                    for detach in self.entities.before_orphaned.clone() {
                        detach(self, entity);
                    }
                    self.set_parent(entity, None).ok();
                }
            }
            let ending = Vec::from_iter(self.entities().into_iter().filter(|it| !spared.contains(it)));
            if ending.is_empty() {
                break;
            }
            for entity in ending.into_iter().rev() {
                self.despawn(entity);
            }
        }
        self.entities.is_clearing = false;
        for registered in self.registry.iter() {
            if !(spares_kept && self.kept_singletons.contains(&registered.type_id)) {
                (registered.remove)(&mut self.singletons.0, self.singletons.1);
            }
        }
        self.events.clear();
        self.each_system(|world, hooks| {
            (hooks.clear)(world);
            Ok(())
        });
    }
}
