//! Copies a shape that a plan still shares, by bringing the one that it was itself copied from up to date.

use std::sync::{Arc, Mutex, PoisonError};

use super::journal::Change;
use crate::shape::Shape;

/// The shape that a graph, or a clone of it, last moved away from, and the number of that move.
///
/// By the next copy its plan is mostly gone. Making the changes since then once more takes time in proportion to the
/// edit, where a clone takes it in proportion to the graph.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spare(Arc<Mutex<Option<(u64, Arc<Shape>)>>>);

/// How a shape differs from the one that it was copied from.
#[derive(Clone, Debug)]
pub(crate) struct Changes {
    /// The number of the move that made the copy.
    since: u64,
    list: Vec<Change<()>>,
}

impl Spare {
    /// The same as [`Arc::make_mut`].
    pub(super) fn make_mut<'a>(&self, shape: &'a mut Arc<Shape>) -> &'a mut Shape {
        if Arc::strong_count(shape) > 1 {
            let mut place = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let since = place.as_ref().map_or(0, |(number, _)| number + 1);
            let spare = place.replace((since, shape.clone()));
            drop(place);
            let copy = spare.and_then(|(number, spare)| catch_up(spare, number, shape));
            let copy = copy.unwrap_or_else(|| Shape::clone(shape));
            *shape = Arc::new(Shape { changes: Some(Changes { since, list: Vec::new() }), ..copy });
        }
        Arc::make_mut(shape)
    }
}

fn catch_up(spare: Arc<Shape>, number: u64, shape: &Shape) -> Option<Shape> {
    let changes = shape.changes.as_ref().filter(|changes| changes.since == number)?;
    let mut spare = Arc::into_inner(spare)?;
    for change in &changes.list {
        change.clone().perform(&mut spare, &mut |_, _| None);
    }
    Some(spare)
}

impl Shape {
    /// Notes a change that is about to be made, until there are so many that a clone would be quicker.
    pub(super) fn note<N>(&mut self, change: &Change<N>) {
        self.changes.take_if(|changes| changes.list.len() > self.store.node_count() / 2);
        if let Some(changes) = &mut self.changes {
            changes.list.push(change.without_payload());
        }
    }
}
