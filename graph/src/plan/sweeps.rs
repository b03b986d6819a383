use crate::{Plan, Read, Step};

/// Finds the steps that a run can skip. Made once for a plan, it then allocates nothing.
///
/// The forward sweep finds the *active* steps, whose outputs may be news. The backward sweep finds the *needed*
/// ones, whose outputs someone wants. What to do with a step that is only one of the two is up to the domain.
#[derive(Debug, Default)]
pub struct Sweeps {
    active: Vec<bool>,
    was_active: Vec<bool>,
    needed: Vec<bool>,
    pending: Vec<u32>,
}

impl Sweeps {
    /// Sweeps for `plan`, with every step active and needed until a sweep says otherwise.
    pub fn new(plan: &Plan) -> Self {
        let all = vec![true; plan.len()];
        Self {
            active: all.clone(),
            was_active: all.clone(),
            needed: all,
            pending: Vec::with_capacity(plan.len()),
        }
    }

    /// Asks, in order, whether each step is active, telling it whether any step that it reads is.
    ///
    /// A source behind a delay also counts if it was active in the sweep before, since that news arrives now.
    /// Steps that are [always active](crate::NodeType::always_active) are so whatever the answer.
    pub fn forward(&mut self, plan: &Plan, mut is_active: impl FnMut(Step<'_>, bool) -> bool) {
        self.fit(plan);
        std::mem::swap(&mut self.active, &mut self.was_active);
        for step in plan.steps() {
            let fed = step.reads().any(|read| {
                let source = read.value().step().index();
                (!read.is_cut() && self.active[source])
                    || (!read.carries_latency() && self.was_active[source])
            });
            self.active[step.index()] = is_active(step, fed) || step.node().node_type().0.always_active;
        }
    }

    /// Marks the roots as needed, and then the source of every read that a needed step `wants`.
    pub fn backward(&mut self, plan: &Plan, wants: impl FnMut(Step<'_>, Read<'_>) -> bool) {
        self.backward_with(plan, |_| false, wants);
    }

    /// The same as [`Sweeps::backward`], where some steps run whether or not they are needed.
    ///
    /// All that a step which `insists` reads is needed. That alone does not make the step itself needed.
    pub fn backward_with(
        &mut self,
        plan: &Plan,
        mut insists: impl FnMut(Step<'_>) -> bool,
        wants: impl FnMut(Step<'_>, Read<'_>) -> bool,
    ) {
        self.fit(plan);
        self.needed.fill(false);
        for read in plan.steps().filter(|&step| insists(step)).flat_map(Step::reads) {
            self.need(read.value().step());
        }
        for root in plan.roots() {
            self.need(root);
        }
        self.spread(plan, wants);
    }

    /// The same as [`Sweeps::backward`], from the steps that `starts` picks in place of the roots.
    ///
    /// It is told whether the last forward sweep found each one active.
    pub fn backward_from(
        &mut self,
        plan: &Plan,
        mut starts: impl FnMut(Step<'_>, bool) -> bool,
        wants: impl FnMut(Step<'_>, Read<'_>) -> bool,
    ) {
        self.fit(plan);
        self.needed.fill(false);
        for step in plan.steps() {
            if starts(step, self.active[step.index()]) {
                self.need(step);
            }
        }
        self.spread(plan, wants);
    }

    /// What the last forward sweep found.
    pub fn is_active(&self, step: Step<'_>) -> bool {
        self.active.get(step.index()).is_none_or(|&active| active)
    }

    /// What the last backward sweep found.
    pub fn is_needed(&self, step: Step<'_>) -> bool {
        self.needed.get(step.index()).is_none_or(|&needed| needed)
    }

    fn spread(&mut self, plan: &Plan, mut wants: impl FnMut(Step<'_>, Read<'_>) -> bool) {
        while let Some(index) = self.pending.pop() {
            let step = Step { plan, index };
            for read in step.reads().filter(|&read| wants(step, read)) {
                self.need(read.value().step());
            }
        }
    }

    fn need(&mut self, step: Step<'_>) {
        if !std::mem::replace(&mut self.needed[step.index()], true) {
            self.pending.push(step.index);
        }
    }

    fn fit(&mut self, plan: &Plan) {
        if self.active.len() != plan.len() {
            *self = Self::new(plan);
        }
    }
}

/// A derived clone would lose the spare capacity, and so allocate in its first backward sweep.
impl Clone for Sweeps {
    fn clone(&self) -> Self {
        Self {
            active: self.active.clone(),
            was_active: self.was_active.clone(),
            needed: self.needed.clone(),
            pending: Vec::with_capacity(self.needed.len()),
        }
    }
}
