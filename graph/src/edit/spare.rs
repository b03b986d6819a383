//! Copies a shape that a plan still shares, out of the parts of the one that it was itself copied from.

use std::sync::{Arc, Mutex, PoisonError};

use crate::shape::{Shape, Vertex};

/// The shape that a graph, or a clone of it, last moved away from.
///
/// By the next copy its plan is mostly gone, and nearly all of its vertices are still right. Moving those saves four
/// atomic counts each, which are most of the cost of a copy.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spare(Arc<Mutex<Option<Arc<Shape>>>>);

impl Spare {
    /// The same as [`Arc::make_mut`].
    pub(super) fn make_mut<'a>(&self, shape: &'a mut Arc<Shape>) -> &'a mut Shape {
        if Arc::strong_count(shape) > 1 {
            let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).replace(shape.clone());
            if let Some(spare) = spare.and_then(Arc::into_inner) {
                *shape = Arc::new(copy(shape, spare));
            }
        }
        Arc::make_mut(shape)
    }
}

fn copy(shape: &Shape, spare: Shape) -> Shape {
    let (mut parts, mut passed) = (spare.store.into_nodes_edges_iters().0, 0);
    let store = shape.store.map(
        |index, vertex| {
            // A gap in the spare puts it ahead, and it then waits.
            if index.index() >= passed
                && let Some(part) = parts.find(|part| part.index >= index)
            {
                passed = part.index.index() + 1;
                if shares_all(&part.weight, vertex) {
                    return Vertex { stamp: vertex.stamp, role: vertex.role, ..part.weight };
                }
            }
            vertex.clone()
        },
        |_, &link| link,
    );
    Shape { store }
}

fn shares_all(one: &Vertex, other: &Vertex) -> bool {
    Arc::ptr_eq(&one.label, &other.label) && Arc::ptr_eq(&one.node_type.0, &other.node_type.0)
}
