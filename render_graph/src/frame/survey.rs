//! What another crate needs in order to act on the nodes of its own that a frame holds.

use std::hash::{BuildHasher, Hasher};

use patchlight_graph::Plan;

use super::stack::Purpose;
use super::{Frame, FrameLayer, Stack};
use crate::renderable::Param;
use crate::{ParamValue, Renderable, Result};

impl Frame {
    /// Calls `visit` with each renderable of one type, also those in subframes. It gets the name that the renderable has
    /// in the frame's plan, and whether it and all that it is in are [switched on](Self::set_enabled).
    pub fn for_each_mut<R: Renderable>(&mut self, mut visit: impl FnMut(&str, &mut R, bool)) {
        self.visit_within(&mut visit);
    }

    /// A number that changes with every edit or reload that takes a new plan.
    pub fn revision(&self) -> u64 {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        self.hash_structure(&mut hasher);
        hasher.finish()
    }

    /// Its [plan](Self::plan), and by the index of each step, the value of the parameter or constant that it is.
    pub fn plan_with_values(&mut self) -> Result<(Plan, Vec<Option<ParamValue>>)> {
        let stack = &mut Stack(&mut [FrameLayer::alone(self)]);
        let compiled = stack.compile(Purpose::Check)?;
        let value = |step| Some(compiled.entry(stack, step)?.get::<Param>()?.value);
        Ok((Plan::clone(&compiled.plan), compiled.plan.steps().map(value).collect()))
    }

    /// Whether neither a member nor the subgraph of a file that it is in has been switched off.
    pub(super) fn runs(&self, name: &str) -> bool {
        !is_among(name, &self.off)
    }

    fn visit_within<R: Renderable>(&mut self, visit: &mut dyn FnMut(&str, &mut R, bool)) {
        for entry in self.members.iter_mut().flatten().map(|member| &mut member.entry) {
            if entry.get::<R>().is_none() && entry.0.frame().is_none() {
                continue;
            }
            let name = entry.name().to_owned();
            let is_on = !is_among(&name, &self.off);
            if let Some(found) = entry.get_mut() {
                visit(&name, found, is_on);
            } else if let Some(inner) = entry.0.frame_mut() {
                inner.visit_within(&mut |own, found, runs| {
                    visit(&format!("{name}/{own}"), found, is_on && runs)
                });
            }
        }
    }
}

fn is_among(name: &str, parts: &[String]) -> bool {
    let mut rests = parts.iter().filter_map(|part| name.strip_prefix(part.as_str()));
    rests.any(|rest| rest.is_empty() || rest.starts_with('/'))
}
