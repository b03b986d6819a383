//! What a frame says about its sound: its patches, and where their parameters come from.

use std::collections::{BTreeMap, HashMap, HashSet};

use patchlight_audio::{Outlet, Patch};
use patchlight_graph::{Plan, Read, Step};
use patchlight_render::{Frame, ParamValue, Result};

use crate::patch_node::{SIGNAL, SharedPatch};
use crate::{PatchNode, refused};

/// The patches of a frame that are switched on.
#[derive(Default)]
pub(crate) struct FrameSound {
    /// Sorted by name, so that the order of the sum does not depend on where a reload has put them.
    pub parts: Vec<Part>,
    /// The frame's parameters that they follow, by name.
    pub shared: BTreeMap<String, SharedParam>,
}

#[derive(PartialEq)]
pub(crate) struct Part {
    /// Its name in the frame's plan.
    pub node: String,
    patch: SharedPatch,
    constants: Vec<(String, f32)>,
    /// For each of its outputs that a meter reads, the outlet in the [whole patch](FrameSound::patch).
    pub metered: Vec<Option<Outlet>>,
}

pub(crate) struct SharedParam {
    pub value: f32,
    /// The parameters that follow it, as `node/inner`.
    pub followers: Vec<String>,
}

/// For each shared parameter, the followers that are inside voices. Those have to be set one by one.
pub(crate) type VoiceFollowers = HashMap<String, Vec<String>>;

/// All the sound of a frame as one patch, with the frame's parameters as they are now, unless it holds no patch.
///
/// A [`PatchNode`] named `song` is [embedded](Patch::embed) under that name, so its instrument `lead` is `song/lead`.
/// A parameter of the frame that a patch follows has its own name.
pub fn patch_of(frame: &mut Frame) -> Result<Option<Patch>> {
    let (sound, _) = FrameSound::read(frame)?;
    (!sound.parts.is_empty()).then(|| Ok(sound.patch()?.0)).transpose()
}

/// The one number of a parameter, unless a patch could not take it.
pub(crate) fn number(value: ParamValue) -> Option<f32> {
    value.numbers().as_array().map(|&[number]| number as f32).filter(|number| number.is_finite())
}

impl FrameSound {
    /// Also gives the frame's plan.
    pub fn read(frame: &mut Frame) -> Result<(Self, Plan)> {
        let (plan, values) = frame.plan_with_values()?;
        let is_signal = |read: &Read<'_>| read.value().port().port_type() == SIGNAL;
        // A step with no outputs only keeps a patch in the plan.
        let reads =
            plan.steps().filter(|step| step.outputs().len() > 0).flat_map(Step::reads).filter(is_signal);
        let metered: HashSet<_> =
            reads.map(|read| (read.value().step().node().name(), read.value().output())).collect();
        let steps: HashMap<_, _> = plan.steps().map(|step| (step.node().name(), step)).collect();

        let mut sound = Self::default();
        frame.for_each_mut(|name, node: &mut PatchNode, is_on| {
            let Some(patch) = node.patch.clone().filter(|_| is_on) else { return };
            let mut constants = node.constants.clone();
            for read in steps.get(&Some(name)).into_iter().flat_map(|step| step.reads()) {
                let (param, source) = (&node.followers[read.input()], read.value().step());
                // An input that nothing feeds yet has no value.
                let Some(value) = values[source.index()].map(|value| number(value).unwrap_or(0.0)) else {
                    continue;
                };
                match source.node().name() {
                    Some(shared) => {
                        let new = SharedParam { value, followers: Vec::new() };
                        sound
                            .shared
                            .entry(shared.into())
                            .or_insert(new)
                            .followers
                            .push(format!("{name}/{param}"));
                    }
                    None => constants.push((param.clone(), value)),
                }
            }
            let outlet = |(index, (output, _)): (usize, (String, _))| {
                metered.contains(&(Some(name), index)).then(|| Outlet::from(&format!("{name}.{output}")))
            };
            let metered = patch.get().outputs().into_iter().enumerate().map(outlet).collect();
            sound.parts.push(Part { node: name.into(), patch, constants, metered });
        });
        sound.parts.sort_by(|a, b| a.node.cmp(&b.node));
        Ok((sound, plan))
    }

    /// All its parts, summed.
    pub fn patch(&self) -> Result<(Patch, VoiceFollowers)> {
        let (whole, mut in_voices) = (Patch::new(), VoiceFollowers::new());
        let parts = self.parts.iter().map(|part| Ok(whole.embed(&part.node, &part.with_constants()?)));
        whole.output(whole.sum(parts.collect::<Result<Vec<_>>>()?));
        for (name, SharedParam { value, followers }) in &self.shared {
            let left = whole.merge_params(name, *value, followers);
            left.iter().try_for_each(|follower| whole.set_param(follower, *value)).map_err(refused)?;
            in_voices.insert(name.clone(), left);
        }
        Ok((whole, in_voices))
    }

    /// What has to be tapped in that patch.
    pub fn outlets(&self) -> Vec<Outlet> {
        let metered = self.parts.iter().flat_map(|part| part.metered.iter().flatten().cloned());
        metered.chain(self.shared.keys().map(Outlet::from)).collect()
    }

    /// Whether its patch differs from the other's in nothing but the values of the shared parameters.
    pub fn is_like(&self, other: &Self) -> bool {
        fn wiring(sound: &FrameSound) -> impl Iterator<Item = (&String, &Vec<String>)> {
            sound.shared.iter().map(|(name, param)| (name, &param.followers))
        }
        self.parts == other.parts && wiring(self).eq(wiring(other))
    }
}

impl Part {
    pub fn with_constants(&self) -> Result<Patch> {
        let patch = self.patch.get();
        for (name, value) in &self.constants {
            patch.set_param(name, *value).map_err(refused)?;
        }
        Ok(patch)
    }
}
