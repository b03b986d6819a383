//! What ends with a scene, and what lasts.

use std::path::Path;

use hecs::Entity;

use super::{Meta, World, gone};
use crate::prefab::Instance;
use crate::{Error, FilePath, Result, Transform};

pub(super) type Deferred = Box<dyn FnOnce(&mut World) -> Result<()> + Send>;

impl World {
    /// Runs `work` when the tick is over, or at once outside a tick and a callback. An error is a [fault](Self::take_faults).
    ///
    /// This is how a callback saves, restores or changes the scene.
    pub fn defer(&mut self, work: impl FnOnce(&mut World) -> Result<()> + Send + 'static) {
        self.deferred.push(Box::new(work));
        self.run_deferred();
    }

    pub(super) fn run_deferred(&mut self) {
        if self.depth == 0 && !self.is_ticking {
            for work in std::mem::take(&mut self.deferred) {
                work(self).unwrap_or_else(|error| self.fault(error));
            }
        }
    }

    pub(crate) fn refuse_in_callback(&self, what: &str) -> Result<()> {
        match self.depth {
            0 => Ok(()),
            _ => Err(Error::new(format!("a callback cannot {what}; give that to `World::defer`"))),
        }
    }

    /// Ends the scene and spawns another, or a prefab or a map. If the file is wrong, nothing changes.
    ///
    /// Entities and registered singletons end unless they are kept, and the scripts' `scene` scope is emptied.
    pub fn load_scene(&mut self, path: impl AsRef<Path>) -> Result<Entity> {
        self.refuse_in_callback("change the scene")?;
        self.template(&FilePath::of(&path))?;
        self.empty(true);
        let root = self.prefab(path).spawn()?;
        if let Some(instance) = self.get_mut::<Instance>(root) {
            instance.is_scene = true;
        }
        Ok(root)
    }

    /// Ends every entity and registered singleton, kept or not, and empties the scripts' `scene` scope.
    pub fn clear(&mut self) {
        self.defer(|world| {
            world.empty(false);
            Ok(())
        });
    }

    /// Whether entities are being despawned because their scene ends, or a save takes their place.
    pub fn is_clearing(&self) -> bool {
        self.is_clearing
    }

    /// Lets an entity, with all that is under it, outlast a change of scene. It then leaves a parent that does not.
    pub fn set_kept(&mut self, entity: Entity, is_kept: bool) -> Result<()> {
        self.meta_mut(entity).map(|meta| meta.is_kept = is_kept).ok_or_else(|| gone(entity))
    }

    /// Lets a registered singleton outlast a change of scene. One that is not registered always does.
    pub fn set_singleton_kept(&mut self, name: &str, is_kept: bool) -> Result<()> {
        let id = self.registry.require(name)?.1.type_id;
        self.kept_singletons.retain(|&kept| kept != id);
        self.kept_singletons.extend(is_kept.then_some(id));
        Ok(())
    }

    pub(crate) fn empty(&mut self, spares_kept: bool) {
        let is_spared = |world: &Self, entity: Entity| {
            let mut line = [entity].into_iter().chain(world.ancestors(entity));
            spares_kept && line.any(|entity| world.get::<Meta>(entity).is_some_and(|meta| meta.is_kept))
        };
        self.is_clearing = true;
        // What the last callbacks spawn has none of its own yet, so the rounds end.
        loop {
            let (spared, ending): (Vec<_>, Vec<_>) =
                self.entities().into_iter().partition(|&it| is_spared(self, it));
            for entity in spared {
                if self.parent(entity).is_some_and(|parent| !is_spared(self, parent)) {
                    let global = self.global(entity).unwrap_or_default();
                    self.get_mut::<Transform>(entity).into_iter().for_each(|local| *local = global);
                    self.set_parent(entity, None).ok();
                }
            }
            if ending.is_empty() {
                break;
            }
            ending.into_iter().rev().for_each(|entity| _ = self.despawn(entity));
        }
        self.is_clearing = false;
        for (_, registered) in self.registry.iter() {
            if !(spares_kept && self.kept_singletons.contains(&registered.type_id)) {
                (registered.remove)(&mut self.singletons.0, self.singletons.1);
            }
        }
        self.events.clear();
        self.clear_scene_scope();
    }
}
