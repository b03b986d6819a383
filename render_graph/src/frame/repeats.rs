//! Unrolls what repeats. All turns point at one renderable, so its handle and its parameters serve them all.

use patchlight_graph::{Edit, NodeId};

use super::Frame;
use super::payload::Payload;
use crate::renderable::{Declaration, Entry};
use crate::{Error, ErrorKind, Result};

/// The most bytes of WGSL in the turns that a frame adds. Every plan goes through each turn's text to find its pipeline.
const WGSL_LIMIT: usize = 256 << 20;

/// Tells the graph how a renderable from code repeats.
pub(super) fn declare(edit: &mut Edit<Payload>, node: NodeId, declaration: &Declaration) -> Result<()> {
    let carries = declaration.carries.iter().map(|(input, output)| (input.as_str(), output.as_deref()));
    match (declaration.turns, carries.collect::<Vec<_>>()) {
        (Some(turns), carries) => Ok(edit.repeat(node, turns, &carries)?),
        (None, carries) if carries.is_empty() => Ok(()),
        (None, _) => Err(declaration.error("`carry` has a meaning only beside `repeat`")),
    }
}

impl Frame {
    /// Gives each node that was added, after the one that it is a turn of. `address` leads to the frame.
    pub(super) fn unroll(
        &self,
        edit: &mut Edit<Payload>,
        address: &[usize],
    ) -> Result<Vec<(NodeId, NodeId)>> {
        let (turns, mut bytes) = (edit.unroll()?, 0);
        for &(original, _) in &turns {
            let Some(Payload::Member(member)) = edit.payload(original) else { continue };
            let entry = member.strip_prefix(address).and_then(|inner| self.entry_at(inner));
            bytes +=
                entry.and_then(|entry| entry.0.wgsl()?.text.as_ref()).map_or(0, |text| text.as_str().len());
            if bytes > WGSL_LIMIT {
                let (node, limit) = (edit.node(original)?, WGSL_LIMIT >> 20);
                let message =
                    format!("the turns of {node} grow the frame's WGSL past the limit of {limit} MiB");
                return Err(Error::new(ErrorKind::Limit, message).or_at(node.location()));
            }
        }
        Ok(turns)
    }

    /// `address` has the index of a member in each frame on the way down.
    fn entry_at(&self, address: &[usize]) -> Option<&Entry> {
        let (&index, rest) = address.split_first()?;
        let entry = &self.members.get(index)?.as_ref()?.entry;
        if rest.is_empty() { Some(entry) } else { entry.0.frame()?.entry_at(rest) }
    }
}
