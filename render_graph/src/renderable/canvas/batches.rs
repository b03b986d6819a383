//! Divides the quads into as few draw calls as can be. Clips and the values of materials divide nothing.

use std::ops::Range;

use super::quad::Lookup;
use super::sheet::{Audience, Content};
use super::unpacked::Unpacked;
use crate::Blend;

/// Quads that one call draws.
#[derive(Clone)]
pub(super) struct Batch {
    pub quads: Range<usize>,
    pub audience: Audience,
    pub blend: Blend,
    pub material: Option<usize>,
    /// The pair of pictures to bind. Quads that use only the atlases are content with any.
    pub bound: Option<usize>,
}

/// `alike` has, for each material, the first one that needs the same pipeline and textures.
pub(super) fn batches(content: &Content, unpacked: &Unpacked, alike: &[usize]) -> Vec<Batch> {
    let (mut batches, first_bound) = (Vec::<Batch>::new(), unpacked.bound().next());
    for (quads, state) in content.runs() {
        let (audience, blend) = (state.audience, state.blend);
        let material = state.material.map(|index| alike[index as usize]);
        match batches.last_mut() {
            Some(last) if (last.audience, last.blend, last.material) == (audience, blend, material) => {
                last.quads.end = quads.end;
            }
            _ => batches.push(Batch { quads, audience, blend, material, bound: first_bound }),
        }
    }
    // Most canvases have no choice of what to bind, and then no quad is looked at.
    if unpacked.bound().count() > 1 { split_by_pictures(batches, content, unpacked) } else { batches }
}

fn split_by_pictures(batches: Vec<Batch>, content: &Content, unpacked: &Unpacked) -> Vec<Batch> {
    let mut parts = Vec::new();
    for batch in batches {
        let mut rest = Batch { bound: None, ..batch };
        for (index, quad) in rest.quads.clone().zip(&content.quads[rest.quads.clone()]) {
            let Some(pair) = unpacked.bound_for(quad) else { continue };
            if rest.bound.is_some_and(|bound| bound != pair) {
                parts.push(Batch { quads: rest.quads.start..index, ..rest });
                rest.quads.start = index;
            }
            rest.bound = Some(pair);
        }
        parts.push(rest);
    }
    parts
}

/// One for each quad.
pub(super) fn lookups(content: &Content) -> Vec<Lookup> {
    let mut lookups = Vec::with_capacity(content.quads.len());
    for (quads, state) in content.runs() {
        // A canvas can be emptied inside a clip, whose scope then outlasts its rectangle.
        let clip = state.clip.filter(|&clip| (clip as usize) < content.clips.len());
        lookups.resize(quads.end, Lookup { clip: clip.map_or(0, |clip| clip + 1), values: state.values });
    }
    lookups
}
