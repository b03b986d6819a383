use std::sync::Arc;

use crate::renderable::fresh_stamp;

/// A place on a shelf, with the stamp of what was put there. No two things in a process share a stamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Ticket {
    index: usize,
    stamp: u64,
}

/// Things that are kept, and things that pass with the frame. Clones share the kept ones until either changes.
#[derive(Clone)]
pub(super) struct Shelf<T> {
    kept: Arc<Vec<Option<(u64, T)>>>,
    free: Arc<Vec<usize>>,
    passing: Vec<T>,
    /// Changes whenever the content may have.
    pub stamp: u64,
}

impl<T: Clone> Shelf<T> {
    pub fn new() -> Self {
        Self { kept: Arc::default(), free: Arc::default(), passing: Vec::new(), stamp: fresh_stamp() }
    }

    pub fn add(&mut self, thing: T) -> Ticket {
        self.stamp = fresh_stamp();
        let kept = Arc::make_mut(&mut self.kept);
        let index = Arc::make_mut(&mut self.free).pop().unwrap_or_else(|| {
            kept.push(None);
            kept.len() - 1
        });
        kept[index] = Some((self.stamp, thing));
        Ticket { index, stamp: self.stamp }
    }

    pub fn get(&self, ticket: Ticket) -> Option<&T> {
        let (stamp, thing) = self.kept.get(ticket.index)?.as_ref()?;
        (*stamp == ticket.stamp).then_some(thing)
    }

    pub fn get_mut(&mut self, ticket: Ticket) -> Option<&mut T> {
        Some(&mut self.place(ticket)?.as_mut()?.1)
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<T> {
        let (_, thing) = self.place(ticket)?.take()?;
        Arc::make_mut(&mut self.free).push(ticket.index);
        Some(thing)
    }

    fn place(&mut self, ticket: Ticket) -> Option<&mut Option<(u64, T)>> {
        self.get(ticket)?;
        self.stamp = fresh_stamp();
        Some(&mut Arc::make_mut(&mut self.kept)[ticket.index])
    }

    pub fn pass(&mut self, thing: T) {
        self.stamp = fresh_stamp();
        self.passing.push(thing);
    }

    pub fn end_frame(&mut self) {
        if !self.passing.is_empty() {
            self.stamp = fresh_stamp();
            self.passing.clear();
        }
    }

    pub fn kept(&self) -> impl Iterator<Item = (Ticket, &T)> {
        self.kept.iter().enumerate().filter_map(|(index, place)| {
            place.as_ref().map(|(stamp, thing)| (Ticket { index, stamp: *stamp }, thing))
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &T> {
        self.kept().map(|(_, thing)| thing).chain(&self.passing)
    }
}
