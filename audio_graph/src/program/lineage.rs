//! Which step of a running blueprint each step of the next one carries on, voices included.

use std::sync::Arc;

use foldhash::HashMap;
use patchlight_graph::{Diff, Step};

use super::Blueprint;
use crate::unit::Unit;

pub(crate) struct Lineage {
    /// By new step.
    pub old_step: Vec<Option<usize>>,
    /// By the new step of each instrument that is kept.
    pub voices: HashMap<usize, Lineage>,
    /// Whether the two differ in nothing but their numbers.
    pub same_shape: bool,
}

/// A blueprint that does the work of an old and a new one, and how it follows the one and leads to the other.
pub(crate) struct Blend {
    pub blueprint: Arc<Blueprint>,
    pub from_old: Lineage,
    pub to_new: Lineage,
}

impl Lineage {
    pub fn between(new: &Blueprint, old: &Blueprint) -> Self {
        Self::of(&new.plan.diff(&old.plan), new, old)
    }

    /// `diff` is that of the two blueprints' plans.
    pub fn of(diff: &Diff<'_>, new: &Blueprint, old: &Blueprint) -> Self {
        let old_step: Vec<_> = new.plan.steps().map(|step| diff.old_step(step).map(Step::index)).collect();
        let kept = new
            .voices
            .iter()
            .filter_map(|(&step, voice)| Some((step, voice, old.voices.get(&old_step[step]?)?)));
        let voices: HashMap<_, _> = kept.map(|(step, new, old)| (step, Self::between(new, old))).collect();
        let same_shape = old_step.iter().enumerate().all(|(step, old)| *old == Some(step))
            && diff.is_empty()
            && !new.units.iter().zip(&old.units).any(|(new, old)| new.revises(old))
            && voices.values().all(|voice| voice.same_shape);
        Self { old_step, voices, same_shape }
    }

    /// There is no blend if old and new together form a cycle, or if old voices need an input that is gone.
    pub fn blend(new: &Blueprint, old: &Blueprint) -> Option<Blend> {
        let diff = new.plan.diff(&old.plan);
        let transition = diff.transition()?;
        let plan = transition.plan();
        let (mut from_old, mut to_new) = (Self::blank(plan.len()), Self::blank(new.plan.len()));
        let (mut units, mut voices) = (Vec::with_capacity(plan.len()), HashMap::default());
        for step in plan.steps() {
            let (before, after) =
                (transition.old_step(step).map(Step::index), transition.new_step(step).map(Step::index));
            from_old.old_step[step.index()] = before;
            if let Some(after) = after {
                to_new.old_step[after] = Some(step.index());
            }
            let unit = after.map(|after| &new.units[after]).or(before.map(|before| &old.units[before]))?;
            units.push(unit.clone());
            if !matches!(unit, Unit::Poly(_)) {
                continue;
            }
            let (old_voice, new_voice) =
                (before.map(|at| &old.voices[&at]), after.map(|at| &new.voices[&at]));
            let voice = Self::blend(new_voice.or(old_voice)?, old_voice.or(new_voice)?)?;
            let mut imports = voice
                .blueprint
                .plan
                .steps()
                .filter(|s| matches!(voice.blueprint.units[s.index()], Unit::Import));
            imports.try_for_each(|import| {
                step.node().node_type().input_index(import.node().name()?).map(drop)
            })?;
            voices.insert(step.index(), voice.blueprint.clone());
            from_old.voices.extend(before.map(|_| (step.index(), voice.from_old)));
            to_new.voices.extend(after.map(|after| (after, voice.to_new)));
        }
        let blueprint = Arc::new(Blueprint::new(transition.into_plan(), units, voices));
        Some(Blend { blueprint, from_old, to_new })
    }

    fn blank(steps: usize) -> Self {
        Self { old_step: vec![None; steps], voices: HashMap::default(), same_shape: false }
    }
}
