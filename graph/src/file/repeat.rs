//! The keys `repeat` and `carry`, by which a node runs several times.

use patchlight_files::{Result, Table};

use super::{Description, Key, KeyKind, Registry};
use crate::{Edit, NodeId};

pub(super) const REPEAT: &str = "repeat";
pub(super) const CARRY: &str = "carry";

impl Description {
    /// Gives the type the keys `repeat` and `carry`. The domain has to [unroll](Edit::unroll) what it loads.
    #[must_use]
    pub fn repeating(self) -> Self {
        let turns = KeyKind::Whole(1..=Edit::<()>::TURN_LIMIT.into());
        let carried = KeyKind::list(KeyKind::Text, 1..=usize::MAX).or(KeyKind::map(KeyKind::Text));
        let carry = "the inputs that read the turn before, or `{ input = \"output\" }`";
        Self { repeats: true, ..self }
            .key(
                Key::new(REPEAT, turns, "how many turns it runs; each reads the one before").otherwise("one"),
            )
            .key(Key::new(CARRY, carried, carry).otherwise("the only input").needs(REPEAT))
    }
}

impl<N> Registry<N> {
    /// Lets subgraphs [repeat](Description::repeating).
    pub fn repeat_subgraphs(&mut self) {
        self.subgraph = self.subgraph.clone().repeating();
    }
}

/// Marks the node, if its table says that it repeats.
pub(super) fn read<N>(edit: &mut Edit<N>, node: NodeId, table: &Table) -> Result<()> {
    let (Some(repeat), carry) = (table.get(REPEAT), table.get(CARRY)) else { return Ok(()) };
    let carries: Result<Vec<_>> = match carry {
        Some(carry) if carry.is_table() => {
            let entries = carry.table()?.entries().iter();
            entries.map(|entry| Ok((entry.key.as_str(), Some(entry.value.text()?)))).collect()
        }
        Some(carry) => carry.items().iter().map(|input| Ok((input.text()?, None))).collect(),
        None => Ok(Vec::new()),
    };
    let marked = edit.repeat(node, repeat.number()? as u32, &carries?);
    marked.map_err(|error| carry.unwrap_or(repeat).error(error.message()))
}
