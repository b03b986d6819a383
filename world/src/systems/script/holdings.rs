//! The memory outside Lua that scripts are answerable for: their entities, fields, events and sounds.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use hecs::Entity;

use super::ScriptLimits;
use super::limits::{Limit, MOST_EVENTS, MOST_SOUNDS};
use super::meter::AccountId;

#[derive(Default)]
pub(super) struct Holdings {
    /// By the bits of an entity, or 0 for none, and the hash of what is held there.
    kept: BTreeMap<(u64, u64), (AccountId, usize)>,
    shares: Vec<Share>,
    total: usize,
    /// The tick whose events and sounds are counted.
    tick: u64,
}

#[derive(Clone, Default)]
struct Share {
    /// With `posted`.
    bytes: usize,
    /// The bytes of this tick's events and sounds, and how many of each there are.
    posted: usize,
    events: usize,
    sounds: usize,
}

/// Where something is kept. What is put there takes the place of what was there, and ends with the entity.
#[derive(Clone, Copy)]
pub(super) struct Slot(u64, u64);

impl Slot {
    pub fn new(entity: Option<Entity>, name: impl Hash) -> Self {
        Self(
            entity.map_or(0, |it| it.to_bits().get()),
            foldhash::quality::FixedState::default().hash_one(name),
        )
    }
}

impl Holdings {
    fn share(&mut self, account: AccountId) -> &mut Share {
        self.shares.resize(self.shares.len().max(account + 1), Share::default());
        &mut self.shares[account]
    }

    /// Whether a script may have so many more bytes.
    pub fn admit(&self, account: AccountId, bytes: usize, limits: &ScriptLimits) -> Result<(), Limit> {
        let own = self.shares.get(account).map_or(0, |share| share.bytes) + bytes;
        let largest = || self.shares.iter().map(|share| share.bytes).max().unwrap_or(0);
        if limits.is_to_blame(own, self.total + bytes, largest) { Err(Limit::Holdings) } else { Ok(()) }
    }

    pub fn bytes_in(&self, Slot(entity, name): Slot) -> usize {
        self.kept.get(&(entity, name)).map_or(0, |&(_, bytes)| bytes)
    }

    pub fn keep(&mut self, account: AccountId, Slot(entity, name): Slot, bytes: usize) {
        self.share(account).bytes += bytes;
        self.total += bytes;
        if let Some(old) = self.kept.insert((entity, name), (account, bytes)) {
            self.give_back(old);
        }
    }

    pub fn release(&mut self, entity: Entity) {
        let bits = entity.to_bits().get();
        while let Some((&key, &held)) = self.kept.range((bits, 0)..=(bits, u64::MAX)).next() {
            self.kept.remove(&key);
            self.give_back(held);
        }
    }

    fn give_back(&mut self, (account, bytes): (AccountId, usize)) {
        self.shares[account].bytes -= bytes;
        self.total -= bytes;
    }

    /// Counts events and sounds, which last for a tick.
    pub fn post(
        &mut self,
        account: AccountId,
        [events, sounds]: [usize; 2],
        bytes: usize,
        limits: &ScriptLimits,
    ) -> Result<(), Limit> {
        self.admit(account, bytes, limits)?;
        let share = self.share(account);
        if share.events + events > MOST_EVENTS {
            return Err(Limit::Events);
        } else if share.sounds + sounds > MOST_SOUNDS {
            return Err(Limit::Sounds);
        }
        share.events += events;
        share.sounds += sounds;
        share.posted += bytes;
        share.bytes += bytes;
        self.total += bytes;
        Ok(())
    }

    pub fn follow_tick(&mut self, tick: u64) {
        if std::mem::replace(&mut self.tick, tick) != tick {
            for share in &mut self.shares {
                self.total -= share.posted;
                *share = Share { bytes: share.bytes - share.posted, ..Share::default() };
            }
        }
    }
}
