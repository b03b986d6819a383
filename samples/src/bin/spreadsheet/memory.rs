//! The numbers, in the places that the plan gives them.

use patchlight_graph::{NodeId, Place, Plan, Read, Value};

pub struct Memory {
    slots: Vec<f64>,
    histories: Vec<History>,
    /// For each value, whether it is pinned, and so lasts from one run to the next.
    pinned: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct History {
    previous: f64,
    current: f64,
}

impl Memory {
    pub fn new(plan: &Plan, pins: &[NodeId]) -> Self {
        let mut pinned = vec![false; plan.values().len()];
        for value in pins.iter().filter_map(|&pin| plan.value(pin)) {
            pinned[value.index()] = true;
        }
        Self {
            slots: vec![0.0; plan.slots().len()],
            histories: vec![History::default(); plan.histories().len()],
            pinned,
        }
    }

    pub fn read(&self, read: Read<'_>) -> f64 {
        match read.value().place() {
            Place::History(history) if read.is_delayed() => self.histories[history].previous,
            place => self.current(place),
        }
    }

    pub fn write(&mut self, value: Value<'_>, number: f64) {
        match value.place() {
            Place::Slot(slot) => self.slots[slot] = number,
            Place::History(history) => self.histories[history].current = number,
            Place::External => {}
        }
    }

    /// A value between runs. Only a pinned one is still there.
    pub fn kept(&self, value: Value<'_>) -> Option<f64> {
        self.pinned[value.index()].then(|| self.current(value.place()))
    }

    /// Takes over what the last plan's memory holds of a value. Tells whether it is pinned and still unknown.
    pub fn inherit(&mut self, value: Value<'_>, old: Option<Value<'_>>, from: &Self) -> bool {
        if let (Place::History(new), Some(Place::History(old))) = (value.place(), old.map(Value::place)) {
            self.histories[new] = from.histories[old];
        }
        let number = old.and_then(|old| from.kept(old));
        if let (true, Some(number)) = (self.pinned[value.index()], number) {
            self.write(value, number);
        }
        self.pinned[value.index()] && number.is_none()
    }

    /// Whether [`Memory::advance`] would change what a delayed read of the value gives.
    pub fn has_changed(&self, value: Value<'_>) -> bool {
        matches!(value.place(), Place::History(at) if self.histories[at].previous != self.histories[at].current)
    }

    pub fn advance(&mut self) {
        for history in &mut self.histories {
            history.previous = history.current;
        }
    }

    fn current(&self, place: Place) -> f64 {
        match place {
            Place::Slot(slot) => self.slots[slot],
            Place::History(history) => self.histories[history].current,
            Place::External => 0.0,
        }
    }
}
