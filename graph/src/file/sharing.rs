//! The keys `onto` and `order`, by which several nodes add to one value.

use patchlight_files::{Entry, Result, Value};

use super::references::Wirer;
use super::{Key, KeyKind};
use crate::{Addition, Chains, NodeId};

pub(super) const ONTO: &str = Chains::ONTO;
pub(super) const ORDER: &str = "order";

const USUAL_ORDER: f64 = 0.0;

pub(super) fn keys() -> [Key; 2] {
    let onto = Key::new(ONTO, KeyKind::Reference, "the node whose value this one adds its work to");
    let order = Key::new(ORDER, KeyKind::NUMBER, "its turn among those that go onto one node, lowest first");
    [onto, order.default(USUAL_ORDER).needs(ONTO)]
}

/// A node that has an `onto` key.
pub(super) struct Sharer<'a> {
    node: NodeId,
    onto: &'a Value,
    order: f64,
}

impl<'a> Sharer<'a> {
    pub fn read(node: NodeId, entry: &'a Entry) -> Result<Option<Self>> {
        let table = entry.value.table()?;
        let Some(onto) = table.get(ONTO) else { return Ok(None) };
        Ok(Some(Self { node, onto, order: table.get(ORDER).map_or(Ok(USUAL_ORDER), Value::number)? }))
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
