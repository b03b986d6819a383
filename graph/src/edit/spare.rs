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
    let mut parts = vec![None; spare.bound()];
    spare.store.into_nodes_edges_iters().0.for_each(|node| {
        let Vertex { node_type, label, .. } = node.weight;
        parts[node.index.index()] = Some((node_type, label));
    });
    let store = shape.store.map(
        |index, vertex| match parts.get_mut(index.index()).and_then(Option::take) {
            Some((node_type, label))
                if Arc::ptr_eq(&node_type.0, &vertex.node_type.0) && Arc::ptr_eq(&label, &vertex.label) =>
            {
                Vertex { node_type, label, ..*vertex }
            }
            _ => vertex.clone(),
        },
        |_, &link| link,
    );
    Shape { store }
}
