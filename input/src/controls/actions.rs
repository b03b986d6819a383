use std::any::Any;
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use glam::Vec2;

use super::choice::Choice;
use crate::action::{ActionKey, name_of, type_of};
use crate::bindings::Entry;
use crate::edge::Moment;
use crate::span::{Log, PerSpan};
use crate::{Action, Axis, Chord, EdgeKind};

/// The state and the edges of every action that was ever named. Ids are never reused, since edges hold them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Actions {
    ids: HashMap<ActionKey, usize>,
    pub(super) records: Vec<Record>,
    pub(super) edges: Log<(Moment, usize, EdgeKind)>,
    /// Where the pointer is, for the next edges.
    pub(super) pointer: Option<Vec2>,
    /// One more than the number of the last edge that was a press.
    presses_end: u64,
    /// Presses whose edges have a lower number are no longer buffered.
    pub(super) buffer_start: u64,
    /// What a player's file chose for actions that are not known yet, and may be another context's.
    pub(super) early: HashMap<ActionKey, Vec<Entry>>,
    /// The actions that have become known, or got their type, since the host last asked.
    pub(super) new: Vec<usize>,
    /// Whether the game is taking bindings away just now.
    pub(super) is_rebinding: bool,
    /// The releases that came of that. The game has already read this tick or frame, so they wait for the next pass.
    postponed: Vec<(Moment, usize)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) key: ActionKey,
    pub(crate) name: String,
    /// The type that it was given as, unless that was always a string.
    pub(crate) type_name: Option<&'static str>,
    /// The action, once in each type that it was given as.
    pub(crate) values: Vec<Arc<dyn Action>>,
    pub(crate) chords: Choice<Chord>,
    pub(crate) axes: Choice<Axis>,
    /// How many of its bindings are held, and since when.
    holds: usize,
    pub(super) since: Option<Duration>,
    /// The number and the time of the edge of its last press or repeat.
    pub(super) last_press: Option<(u64, Duration)>,
    /// Whether it has had a press and not yet the release. A hold that was resumed has neither.
    pub(super) announced: bool,
    /// The spans that forgot that press before anyone saw it.
    pub(super) unseen: PerSpan<bool>,
    /// The number of the last press that was taken from the buffer.
    pub(super) taken: PerSpan<Option<u64>>,
}

impl Actions {
    pub(super) fn find(&self, key: ActionKey) -> Option<usize> {
        self.ids.get(&key).copied()
    }

    /// The id of an action, which is known from now on.
    pub(super) fn add<A: Action>(&mut self, action: A) -> usize {
        let key = ActionKey::of(&action);
        let id = *self.ids.entry(key).or_insert(self.records.len());
        if id == self.records.len() {
            self.records.push(Record {
                key,
                name: name_of(&action),
                type_name: None,
                values: Vec::new(),
                chords: Choice::default(),
                axes: Choice::default(),
                holds: 0,
                since: None,
                last_press: None,
                announced: false,
                unseen: PerSpan::default(),
                taken: PerSpan::default(),
            });
            self.new.push(id);
        }
        if let (None, Some(type_name)) = (self.records[id].type_name, type_of(&action)) {
            self.records[id].type_name = Some(type_name);
            self.new.extend((self.new.last() != Some(&id)).then_some(id));
        }
        if !self.records[id].is_a::<A>() {
            self.records[id].values.push(Arc::new(action));
        }
        id
    }

    /// Notes that one of an action's bindings was pressed or released. Only the first and the last are edges.
    pub(crate) fn record(&mut self, time: Duration, id: usize, kind: EdgeKind) {
        let moment = Moment { time, pointer: self.pointer };
        let record = &mut self.records[id];
        record.holds += usize::from(kind == EdgeKind::Pressed);
        record.holds -= usize::from(kind == EdgeKind::Released);
        match (kind, record.announced) {
            (EdgeKind::Pressed, false) | (EdgeKind::Repeated, _) => {
                let number = self.edges.push((moment, id, kind));
                record.announced = true;
                record.since.get_or_insert(time);
                record.last_press = Some((number, time));
                self.presses_end = number + 1;
            }
            (EdgeKind::Released, _) if record.holds == 0 => {
                record.since = None;
                if self.is_rebinding {
                    self.postponed.push((moment, id));
                } else {
                    self.announce_release(moment, id);
                }
            }
            _ => {}
        }
    }

    pub(super) fn announce_postponed(&mut self) {
        for (moment, id) in take(&mut self.postponed) {
            self.announce_release(moment, id);
        }
    }

    fn announce_release(&mut self, moment: Moment, id: usize) {
        let record = &mut self.records[id];
        if take(&mut record.announced) {
            self.edges.push_unless((moment, id, EdgeKind::Released), take(&mut record.unseen));
        }
    }

    /// Notes that one of an action's bindings is held, with no press.
    pub(crate) fn resume(&mut self, time: Duration, id: usize) {
        self.records[id].holds += 1;
        self.records[id].since.get_or_insert(time);
    }

    pub(crate) fn key(&self, id: usize) -> ActionKey {
        self.records[id].key
    }

    pub(super) fn drop_buffered(&mut self) {
        self.buffer_start = self.presses_end;
    }
}

impl Record {
    pub(super) fn is_a<A: Action>(&self) -> bool {
        self.values.iter().any(|value| (&**value as &dyn Any).is::<A>())
    }
}
