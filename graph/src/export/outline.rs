//! A plan's graph, without the payloads that only its domain knows.

use crate::shape::Role;
use crate::{Graph, Plan};

impl Plan {
    /// The graph that it was compiled from, culled nodes included, with the same ids and no payloads.
    ///
    /// Those of several domains can be put together and compiled, to be shown as one.
    pub fn outline(&self) -> Graph<()> {
        let mut graph = Graph::new();
        graph.payloads.resize(self.shape.bound(), None);
        for node in self.shape.nodes().filter(|node| node.vertex.role == Role::Node) {
            graph.payloads[node.index as usize] = Some(());
        }
        graph.next_rank = self.shape.store.edge_weights().map(|link| link.rank + 1).max().unwrap_or(0);
        graph.shape = self.shape.clone();
        // A transition, or a plan that was read, has no index of its names.
        if self.shape.names.is_empty() {
            let names = self.shape.nodes().filter_map(|node| Some((node.name()?.into(), node.id())));
            std::sync::Arc::make_mut(&mut graph.shape).names = names.collect();
        }
        graph
    }
}
