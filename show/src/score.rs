//! What a frame says about its sound: its patches, and where their parameters come from.

use std::collections::HashSet;

use patchlight_audio::{Outlet, Patch};
use patchlight_graph::{Read, Step};
use patchlight_render::{Error, Frame, ParamValue, Result};

use crate::patch_node::{SIGNAL, SharedPatch};
use crate::{PatchNode, refused};

/// The patches of a frame that are switched on.
#[derive(Default)]
pub(crate) struct Score {
    pub parts: Vec<Part>,
    pub links: Vec<Link>,
}

#[derive(PartialEq)]
pub(crate) struct Part {
    /// Its name in the frame's plan.
    pub node: String,
    pub patch: SharedPatch,
    pub constants: Vec<(String, f32)>,
    /// For each of its outputs that a meter reads, the outlet in the [whole patch](Score::patch).
    pub metered: Vec<Option<Outlet>>,
}

/// A parameter that both sides follow.
pub(crate) struct Link {
    pub in_frame: String,
    /// Its name in the [whole patch](Score::patch).
    pub in_patch: String,
    /// What the sound was last told.
    pub value: f32,
}

/// All the sound of a frame as one patch, with the frame's parameters as they are now, unless it holds no patch.
///
/// A [`PatchNode`] named `song` is [embedded](Patch::embed) under that name, so its instrument `lead` is `song/lead`.
pub fn patch_of(frame: &mut Frame) -> Result<Option<Patch>> {
    let score = Score::read(frame)?;
    (!score.parts.is_empty()).then(|| score.patch()).transpose()
}

/// A patch in a subgraph has a `/` in its name, which no single name may hold.
pub(crate) fn name_in_patch(node: &str) -> String {
    node.replace('/', ":")
}

/// The one number of a parameter.
pub(crate) fn number(value: ParamValue) -> Option<f32> {
    value.numbers().as_array().map(|&[number]| number as f32)
}

impl Score {
    pub fn read(frame: &mut Frame) -> Result<Self> {
        let plan = frame.plan()?;
        let meters = plan.steps().filter(|step| step.outputs().len() > 0);
        let values =
            meters.flat_map(Step::reads).map(Read::value).filter(|value| value.port().port_type() == SIGNAL);
        let metered: HashSet<_> = values.map(|value| (value.step().node().name(), value.output())).collect();

        let mut found = Vec::new();
        frame.for_each_mut(|name, node: &mut PatchNode, is_on| {
            let Some(patch) = node.patch.clone().filter(|_| is_on) else { return };
            let outlet = |(index, (output, _)): (usize, (String, _))| {
                let outlet = Outlet::from(&format!("{}.{output}", name_in_patch(name)));
                metered.contains(&(Some(name), index)).then_some(outlet)
            };
            let metered = patch.get().outputs().into_iter().enumerate().map(outlet).collect();
            found.push((
                Part { node: name.into(), patch, constants: node.constants.clone(), metered },
                node.followers.clone(),
            ));
        });
        // By name, so that the order of the sum does not depend on where a reload has put them.
        found.sort_by(|a, b| a.0.node.cmp(&b.0.node));

        let mut score = Self::default();
        for (mut part, followers) in found {
            let sources = if followers.is_empty() { Vec::new() } else { frame.numbers_into(&part.node)? };
            for (param, (source, value)) in followers.into_iter().zip(sources) {
                let Some(value) = value.and_then(number) else {
                    let message = format!(
                        "`{}`: its `{param}` follows `{source}`, which is not a parameter of one number",
                        part.node
                    );
                    let step = plan.steps().find(|step| step.node().name() == Some(&part.node));
                    let location = step.and_then(|step| step.node().location());
                    return Err(
                        location.map_or_else(|| Error::invalid(&*message), |at| at.error(&*message).into())
                    );
                };
                if source.is_empty() {
                    part.constants.push((param, value));
                } else {
                    let in_patch = format!("{}/{param}", name_in_patch(&part.node));
                    score.links.push(Link { in_frame: source, in_patch, value });
                }
            }
            score.parts.push(part);
        }
        Ok(score)
    }

    /// All its parts, summed.
    pub fn patch(&self) -> Result<Patch> {
        let whole = Patch::new();
        let parts = self.parts.iter().map(|part| Ok(whole.embed(&name_in_patch(&part.node), &part.tuned()?)));
        whole.output(whole.sum(parts.collect::<Result<Vec<_>>>()?));
        for link in self.links.iter().filter(|link| link.value.is_finite()) {
            whole.set_param(&link.in_patch, link.value).map_err(refused)?;
        }
        Ok(whole)
    }
}

impl Part {
    /// Its patch, with its constants.
    pub fn tuned(&self) -> Result<Patch> {
        let patch = self.patch.get();
        for (name, value) in &self.constants {
            patch.set_param(name, *value).map_err(refused)?;
        }
        Ok(patch)
    }
}
