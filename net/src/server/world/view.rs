//! What one client knows of the world. A connection loses nothing, so that is all that was sent to it.

use super::{Found, Survey};
use crate::EntityId;
use crate::wire::{Change, Snapshot};

/// What would make a snapshot larger waits for the next.
const SNAPSHOT_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(in crate::server) struct View {
    pub point: Option<[f32; 2]>,
    /// Entities and their versions, in the order of their ids.
    known: Vec<(EntityId, u64)>,
    /// The list before that, for its room.
    spare: Vec<(EntityId, u64)>,
    /// The avatar and the input that the last snapshot named, if this connection has had one.
    told: Option<(u32, u64)>,
}

impl View {
    pub fn knows(&self, entity: EntityId) -> bool {
        self.known.binary_search_by_key(&entity, |known| known.0).is_ok()
    }

    /// For a new connection: there is no telling how much the last one delivered.
    pub fn forget(&mut self) {
        (self.known, self.told) = (Vec::new(), None);
    }

    /// Fills in a snapshot that has its time and its input, and returns whether it has anything new.
    pub fn update(
        &mut self,
        survey: &Survey<'_>,
        avatar: Option<EntityId>,
        found: &mut Found,
        snapshot: &mut Snapshot,
    ) -> bool {
        let own = avatar.and_then(|avatar| survey.index(avatar));
        survey.look(self.point.or(own.and_then(|index| survey.sights[index].position)), own, found);
        let Snapshot { input, avatar, is_whole, changes, data, removed, .. } = snapshot;
        (*avatar, *is_whole) = (own.map_or(0, |index| survey.sights[index].id.0), self.told.is_none());
        changes.clear();
        data.clear();
        removed.clear();

        std::mem::swap(&mut self.known, &mut self.spare);
        let mut before = self.spare.drain(..).peekable();
        found.drain(|index, is_at_edge| {
            let sight = &survey.sights[index];
            while let Some((gone, _)) = before.next_if(|old| old.0 < sight.id) {
                removed.push(gone.0);
            }
            let version = before.next_if(|old| old.0 == sight.id).map(|old| old.1);
            let has_to_wait = data.len() + 8 * changes.len() > SNAPSHOT_BYTES && own != Some(index);
            if version == Some(sight.version) || has_to_wait || is_at_edge && version.is_none() {
                return self.known.extend(version.map(|version| (sight.id, version)));
            }
            let patch = sight.patch.filter(|_| version == Some(sight.version - 1));
            let bytes = patch.unwrap_or(sight.bytes);
            changes.push(Change {
                entity: sight.id.0,
                length: bytes.len() as u16,
                is_patch: patch.is_some(),
            });
            data.extend_from_slice(bytes);
            self.known.push((sight.id, sight.version));
        });
        removed.extend(before.map(|old| old.0.0));
        self.told.replace((*avatar, *input)) != Some((*avatar, *input))
            || !changes.is_empty()
            || !removed.is_empty()
    }
}
