use petgraph::Direction::{Incoming, Outgoing};
use petgraph::stable_graph::NodeIndex;

use crate::shape::{Ends, Shape, source_of};
use crate::{Error, NodeId, Result};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Never,
    Open,
    Done,
}

/// Looks upstream of each suspect for a cycle with no delay in it.
pub(super) fn refuse_cycles(shape: &Shape, suspects: &[NodeId]) -> Result<()> {
    let edges = |node: u32, direction| {
        let all = shape.store.edges_directed(NodeIndex::from(node), direction);
        all.filter(|edge| !edge.weight().ends.has(Ends::BREAKS_CYCLES))
    };
    // Growing a chain at either end needs no search, so building one edit at a time stays linear.
    let may_close_cycle = |id: &&NodeId| {
        shape.lookup(**id).is_some()
            && edges(id.index, Outgoing).next().is_some()
            && edges(id.index, Incoming).any(|edge| edges(source_of(&edge), Incoming).next().is_some())
    };
    let mut suspects = suspects.to_vec();
    suspects.sort_unstable_by_key(|id| (id.index, id.stamp));
    suspects.dedup();
    let mut visits = Vec::new();
    let mut path = Vec::new();
    for start in suspects.iter().filter(may_close_cycle) {
        if visits.is_empty() {
            visits = vec![Visit::Never; shape.bound()];
        }
        let mut next = Some(start.index);
        while let Some(node) = next {
            match visits[node as usize] {
                Visit::Done => {}
                Visit::Never => {
                    visits[node as usize] = Visit::Open;
                    path.push((node, edges(node, Incoming)));
                }
                Visit::Open => {
                    let cycle = path.iter().map(|entry| entry.0).skip_while(|&on_path| on_path != node);
                    let mut cycle: Vec<_> = cycle.collect();
                    cycle.reverse();
                    return Err(Error::cycle(shape, &cycle));
                }
            }
            next = None;
            while let (None, Some((node, upstream))) = (next, path.last_mut()) {
                next = upstream.next().map(|edge| source_of(&edge));
                if next.is_none() {
                    visits[*node as usize] = Visit::Done;
                    path.pop();
                }
            }
        }
    }
    Ok(())
}
