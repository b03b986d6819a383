//! The keys `onto` and `order`, by which several nodes add to one value.

use patchlight_files::{Entry, Result, Value};

use super::references::Wirer;
use crate::{Addition, Chains, NodeId};

pub(super) const ONTO: &str = Chains::ONTO;
pub(super) const ORDER: &str = "order";

/// A node that has an `onto` key.
pub(super) struct Sharer<'a> {
    node: NodeId,
    onto: &'a Value,
    order: f64,
}

impl<'a> Sharer<'a> {
    pub fn read(node: NodeId, entry: &'a Entry) -> Result<Option<Self>> {
        let table = entry.value.table()?;
        match (table.get(ONTO), table.get(ORDER)) {
            (Some(onto), order) => {
                Ok(Some(Self { node, onto, order: order.map_or(Ok(0.0), Value::number)? }))
            }
            (None, Some(order)) => Err(order.error("`order` has a meaning only beside `onto`")),
            (None, None) => Ok(None),
        }
    }
}

pub(super) fn chain<N>(wirer: &mut Wirer<'_, N>, sharers: Vec<Sharer<'_>>) -> Result<()> {
    let additions = sharers.into_iter().map(|Sharer { node, onto, order }| {
        Ok(Addition::new(node, wirer.find(onto)?).order(order).at(onto.location()))
    });
    let additions = additions.collect::<Result<Vec<_>>>()?;
    let Wirer { edit, registry, chains } = wirer;
    Ok(chains.link(edit, additions, || registry.joints.as_ref().map(|make| make()))?)
}
