//! The difference between two states of one length: a bit for each byte that has changed, and then those bytes.

use crate::BadMessage;

/// There is none if the lengths differ, or if it would be no shorter than the state.
#[cfg(feature = "server")]
pub(crate) fn patch(old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    let mut patch = vec![0; new.len().div_ceil(8)];
    for (index, (_, &byte)) in old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new) {
        patch[index / 8] |= 1 << (index % 8);
        patch.push(byte);
    }
    (old.len() == new.len() && patch.len() < new.len()).then_some(patch)
}

pub(crate) fn apply(state: &mut [u8], patch: &[u8]) -> Result<(), BadMessage> {
    let misfit = || BadMessage::new("a patch does not fit its state");
    let (mask, bytes) = patch.split_at_checked(state.len().div_ceil(8)).ok_or_else(misfit)?;
    let mut bytes = bytes.iter();
    for (_, byte) in state.iter_mut().enumerate().filter(|(index, _)| mask[index / 8] & 1 << (index % 8) != 0)
    {
        *byte = *bytes.next().ok_or_else(misfit)?;
    }
    bytes.next().map_or(Ok(()), |_| Err(misfit()))
}
