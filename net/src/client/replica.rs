//! The entities that the server has told of, and their recent past. Times are seconds.

use std::collections::{BTreeMap, VecDeque};

use crate::wire::Snapshot;
use crate::{BadMessage, EntityId, State, delta};

/// How many arrivals the delay is judged by.
const ARRIVALS: usize = 40;
/// A snapshot that is later than the others by more than this is not waited for next time.
const LONGEST_JITTER: f64 = 0.25;
/// How much slower or faster than life the world runs while the delay adapts.
const SLEW: f64 = 0.1;
const KEY_LIMIT: usize = 1024;

pub(super) struct Replica<S> {
    period: f64,
    tracks: BTreeMap<EntityId, Track<S>>,
    avatar: EntityId,
    /// For recent snapshots, the client's time of arrival less the server's time.
    lateness: VecDeque<f64>,
    /// How far the playhead should be behind the client's clock.
    goal: f64,
    /// The client's time at the last poll, and the server's time that is shown.
    playhead: Option<(f64, f64)>,
}

struct Track<S> {
    bytes: Vec<u8>,
    /// States at the server's times, of which there is always one.
    keys: VecDeque<(f64, S)>,
    gone: Option<f64>,
}

impl<S: State> Replica<S> {
    pub fn new(period: f64) -> Self {
        Self {
            period,
            tracks: BTreeMap::new(),
            avatar: EntityId(0),
            lateness: VecDeque::new(),
            goal: 0.0,
            playhead: None,
        }
    }

    pub fn apply(&mut self, snapshot: &Snapshot, now: f64) -> Result<(), BadMessage> {
        let time = snapshot.server_micros as f64 / 1e6;
        self.time_arrival(now - time);
        self.avatar = EntityId(snapshot.avatar);
        for track in self.tracks.values_mut().filter(|_| snapshot.is_whole) {
            track.gone.get_or_insert(time);
        }
        for &entity in &snapshot.removed {
            self.tracks.entry(EntityId(entity)).and_modify(|track| track.gone = Some(time));
        }
        let mut data = &snapshot.data[..];
        for change in &snapshot.changes {
            let (id, misfit) =
                (EntityId(change.entity), || BadMessage::new("a snapshot's change does not fit"));
            let own = data.split_off(..usize::from(change.length)).ok_or_else(misfit)?;
            let (mut bytes, mut keys) =
                self.tracks.remove(&id).map(|old| (old.bytes, old.keys)).unwrap_or_default();
            match change.is_patch {
                true if keys.is_empty() => return Err(misfit()),
                true => delta::apply(&mut bytes, own)?,
                false => own.clone_into(&mut bytes),
            }
            // What stood still was left out of the snapshots, and began to move only a tick ago.
            let rest = keys.back().filter(|key| key.0 < time - 1.5 * self.period);
            keys.extend(rest.map(|key| (time - self.period, key.1.clone())));
            keys.push_back((time, S::decode(&bytes)?));
            keys.drain(..keys.len().saturating_sub(KEY_LIMIT));
            self.tracks.insert(id, Track { bytes, keys, gone: None });
        }
        Ok(())
    }

    /// Moves the playhead, and forgets what lies behind it.
    pub fn advance(&mut self, now: f64) {
        if self.lateness.is_empty() {
            return;
        }
        let wanted = now - self.goal;
        let time = self.playhead.map_or(wanted, |(then, time)| {
            let (natural, leeway) = (time + now - then, SLEW * (now - then));
            if (wanted - natural).abs() > 1.0 {
                wanted
            } else {
                wanted.clamp(natural - leeway, natural + leeway)
            }
        });
        self.playhead = Some((now, time));
        self.tracks.retain(|_, track| {
            let passed = track.keys.iter().skip(1).take_while(|key| key.0 <= time).count();
            track.keys.drain(..passed);
            track.gone.is_none_or(|gone| gone > time)
        });
    }

    pub fn shown(&self) -> impl Iterator<Item = (EntityId, S)> {
        let time = self.playhead.map_or(f64::MIN, |playhead| playhead.1);
        self.tracks.iter().filter(|track| *track.0 != self.avatar).filter_map(move |(&id, track)| {
            let (start, from) = track.keys.front().filter(|key| key.0 <= time)?;
            Some(match track.keys.get(1) {
                Some((end, to)) => (id, from.blend(to, ((time - start) / (end - start)) as f32)),
                None => (id, from.clone()),
            })
        })
    }

    pub fn latest(&self, entity: EntityId) -> Option<&S> {
        self.tracks.get(&entity).filter(|track| track.gone.is_none())?.keys.back().map(|key| &key.1)
    }

    pub fn avatar(&self) -> Option<(EntityId, &S)> {
        self.latest(self.avatar).map(|state| (self.avatar, state))
    }

    /// The playhead has to stay a tick behind the latest that a snapshot is likely to come.
    fn time_arrival(&mut self, lateness: f64) {
        self.lateness.push_front(lateness);
        self.lateness.truncate(ARRIVALS);
        let least = self.lateness.iter().copied().fold(f64::MAX, f64::min);
        let usual = self.lateness.iter().copied().filter(|&own| own <= least + LONGEST_JITTER);
        self.goal = usual.fold(least, f64::max) + self.period;
    }
}
