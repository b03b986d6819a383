use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;

use super::overrides::Choice;
use crate::action::{ActionKey, name_of};
use crate::span::{Log, PerSpan};
use crate::{Action, Axis, Chord, EdgeKind};

/// The state and the edges of every action that was ever named. Ids are never reused, since edges hold them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Actions {
    ids: HashMap<ActionKey, usize>,
    pub(super) records: Vec<Record>,
    pub(super) edges: Log<(Duration, usize, EdgeKind)>,
    /// One more than the number of the last edge that was a press.
    presses_end: u64,
    /// Presses whose edges have a lower number are no longer buffered.
    pub(super) buffer_start: u64,
    /// What a player's file chose for actions that are not known yet, and may be another context's.
    pub(super) early_chords: HashMap<ActionKey, Vec<Chord>>,
    pub(super) early_axes: HashMap<ActionKey, Vec<Axis>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) key: ActionKey,
    pub(crate) name: String,
    /// The action, once in each type that it was given as.
    pub(crate) values: Vec<Arc<dyn Action>>,
    pub(crate) chords: Choice<Chord>,
    pub(crate) axes: Choice<Axis>,
    /// How many of its bindings are held, and since when.
    holds: usize,
    pub(super) since: Option<Duration>,
    /// The number and the time of the edge of its last press or repeat.
    pub(super) last_press: Option<(u64, Duration)>,
    pub(super) last_release: Option<u64>,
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
                values: Vec::new(),
                chords: Choice::default(),
                axes: Choice::default(),
                holds: 0,
                since: None,
                last_press: None,
                last_release: None,
                taken: PerSpan::default(),
            });
        }
        if !self.records[id].is_a::<A>() {
            self.records[id].values.push(Arc::new(action));
        }
        id
    }

    /// Notes that one of an action's bindings was pressed or released. Only the first and the last are edges.
    pub(crate) fn record(&mut self, time: Duration, id: usize, kind: EdgeKind) {
        let record = &mut self.records[id];
        record.holds += usize::from(kind == EdgeKind::Pressed);
        record.holds -= usize::from(kind == EdgeKind::Released);
        match (kind, record.holds) {
            (EdgeKind::Pressed, 1) | (EdgeKind::Repeated, _) => {
                let number = self.edges.push((time, id, kind));
                record.since.get_or_insert(time);
                record.last_press = Some((number, time));
                self.presses_end = number + 1;
            }
            (EdgeKind::Released, 0) => {
                record.since = None;
                record.last_release = Some(self.edges.push((time, id, kind)));
            }
            _ => {}
        }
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
