//! `onto = "name"`: several nodes add to one value, as a chain whose end is all that readers see.

use foldhash::HashSet;
use patchlight_files::{Entry, Result, Value};

use super::references::Wirer;
use crate::NodeId;

pub(super) const ONTO: &str = "onto";
pub(super) const ORDER: &str = "order";

/// A node that has an `onto` key.
pub(super) struct Sharer<'a> {
    node: NodeId,
    name: &'a str,
    onto: &'a Value,
    order: f64,
}

impl<'a> Sharer<'a> {
    pub fn read(node: NodeId, entry: &'a Entry) -> Result<Option<Self>> {
        let table = entry.value.table()?;
        match (table.get(ONTO), table.get(ORDER)) {
            (Some(onto), order) => {
                Ok(Some(Self { node, name: &entry.key, onto, order: order.map_or(Ok(0.0), Value::number)? }))
            }
            (None, Some(order)) => Err(order.error("`order` has a meaning only beside `onto`")),
            (None, None) => Ok(None),
        }
    }
}

/// Chains the sharers by `order`, and then by name, so that their places in the file do not matter.
pub(super) fn chain<N>(wirer: &mut Wirer<'_, N>, mut sharers: Vec<Sharer<'_>>) -> Result<()> {
    sharers.sort_by(|a, b| a.order.total_cmp(&b.order).then(a.name.cmp(b.name)));
    // A reference to a subgraph finds the member that makes its output.
    let maker = |node: NodeId| wirer.edit.shape.output(node.into()).map_or(node, |(maker, _)| maker.id());
    let sharing: HashSet<NodeId> = sharers.iter().map(|sharer| maker(sharer.node)).collect();
    for Sharer { node, name, onto, .. } in sharers {
        let (start, so_far) = (wirer.find(onto)?, wirer.resolve(onto)?);
        if sharing.contains(&start.0) {
            let message =
                format!("`{}` goes onto a node itself; name that one, and use `order`", onto.text()?);
            return Err(onto.error(message));
        }
        let Wirer { edit, registry, chain_ends } = wirer;
        let end = match (edit.node(node)?.node_type().input_index(ONTO), &registry.joints) {
            (Some(input), _) => edit.connect(so_far, (node, input)).map(|()| node),
            (None, Some(make)) => edit.add(make().at(onto.location())).and_then(|joint| {
                edit.connect(so_far, joint)?;
                edit.connect(node, joint).map(|()| joint)
            }),
            (None, None) => {
                return Err(onto.error(format!("`{name}` is of a type that cannot go onto another node")));
            }
        };
        chain_ends.insert(start, (end.map_err(|error| onto.error(error.message()))?, 0));
    }
    Ok(())
}
