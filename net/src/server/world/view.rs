//! What one client knows of the world. A connection loses nothing, so that is all that was sent to it.

use super::Survey;
use crate::EntityId;
use crate::wire::{Change, Snapshot};

/// What would make a snapshot larger waits for the next.
const SNAPSHOT_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(in crate::server) struct View {
    pub point: Option<[f32; 2]>,
    /// Entities and their versions, in the order of their ids.
    known: Vec<(EntityId, u64)>,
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

    /// What the client lacks, if anything. `found` is room to work in.
    pub fn update(
        &mut self,
        survey: &Survey<'_>,
        avatar: Option<EntityId>,
        input: u64,
        found: &mut Vec<(usize, bool)>,
    ) -> Option<Snapshot> {
        let own = avatar.and_then(|avatar| survey.index(avatar));
        found.clear();
        found.extend(own.map(|index| (index, false)));
        survey.look(self.point.or(own.and_then(|index| survey.sights[index].position)), found);
        found.sort_unstable();
        found.dedup_by_key(|entry| entry.0);

        let avatar = own.map_or(0, |index| survey.sights[index].id.0);
        let mut snapshot = Snapshot { avatar, input, is_whole: self.told.is_none(), ..Snapshot::default() };
        let mut before =
            std::mem::replace(&mut self.known, Vec::with_capacity(found.len())).into_iter().peekable();
        for &(index, is_at_edge) in &*found {
            let sight = &survey.sights[index];
            snapshot
                .removed
                .extend(std::iter::from_fn(|| before.next_if(|old| old.0 < sight.id)).map(|old| old.0.0));
            let version = before.next_if(|old| old.0 == sight.id).map(|old| old.1);
            let has_to_wait =
                snapshot.data.len() + 8 * snapshot.changes.len() > SNAPSHOT_BYTES && own != Some(index);
            if version == Some(sight.version) || has_to_wait || is_at_edge && version.is_none() {
                self.known.extend(version.map(|version| (sight.id, version)));
                continue;
            }
            let patch = sight.patch.filter(|_| version == Some(sight.version - 1));
            let bytes = patch.unwrap_or(sight.bytes);
            snapshot.changes.push(Change {
                entity: sight.id.0,
                length: bytes.len() as u16,
                is_patch: patch.is_some(),
            });
            snapshot.data.extend_from_slice(bytes);
            self.known.push((sight.id, sight.version));
        }
        snapshot.removed.extend(before.map(|old| old.0.0));
        let is_same = self.told.replace((avatar, input)) == Some((avatar, input));
        (!is_same || !snapshot.changes.is_empty() || !snapshot.removed.is_empty()).then_some(snapshot)
    }
}
