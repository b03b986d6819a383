//! Gives every value a place: a history, a slot of its own, or a slot that others use before and after it.

use foldhash::HashMap;

use super::steps::{Uses, during};
use crate::plan::NONE;
use crate::{Class, Place, Plan};

/// The last use of a value that outlives the run.
const NEVER: u32 = u32::MAX;

pub(super) fn pack(plan: &mut Plan, mut uses: Uses) {
    for &root in &plan.roots {
        uses.last[plan.value_range(root)].fill(NEVER);
    }
    // `settled` values have their place, and take no part in the sharing.
    let mut settled = vec![false; plan.values.len()];
    reserve(plan, &mut uses, &mut settled);
    let heirs = if uses.continuing { chain(plan, &mut uses, &mut settled) } else { Vec::new() };
    share(plan, &uses.last, &settled);
    for (earlier, later) in heirs {
        plan.values[later as usize].place = plan.values[earlier as usize].place;
    }
}

/// Places the values that must last from one run to the next.
fn reserve(plan: &mut Plan, uses: &mut Uses, settled: &mut [bool]) {
    let mut settle = |value: u32| {
        uses.last[value as usize] = NEVER;
        !std::mem::replace(&mut settled[value as usize], true)
    };
    uses.remembered.sort_unstable();
    for &value in uses.remembered.iter().filter(|&&value| settle(value)) {
        plan.values[value as usize].place = Place::History(plan.histories.len()).pack();
        plan.histories.push(value);
    }
    for &value in &uses.external {
        settle(value);
    }
    for &value in plan.pins.iter().filter(|&&value| settle(value)) {
        plan.values[value as usize].place = Place::Slot(plan.slots.len()).pack();
        plan.slots.push(plan.values[value as usize].class);
    }
}

/// Joins values that continue each other. The first of a chain stands for all of it in the sharing.
///
/// Returns the pairs whose later value has to copy the earlier one's place, in order.
fn chain(plan: &mut Plan, uses: &mut Uses, settled: &mut [bool]) -> Vec<(u32, u32)> {
    let mut pairs: Vec<(u32, u32)> = Vec::with_capacity(plan.len());
    for step in plan.steps().filter(|step| step.reads().len() > 0) {
        let first_pair = pairs.len();
        for later in step.outputs() {
            let Some(read) = later.continues() else { continue };
            let earlier = read.value();
            let free_to_take = uses.last[earlier.index()] == during(step.index() as u32)
                && step.reads().filter(|other| other.value().index() == earlier.index()).count() == 1
                && pairs[first_pair..].iter().all(|pair| pair.0 as usize != earlier.index());
            let is_external = !uses.external.is_empty() && later.port().external;
            if free_to_take && earlier.class() == later.class() && !is_external {
                pairs.push((earlier.index() as u32, later.index() as u32));
            }
        }
    }
    let reads =
        if plan.pins.is_empty() && plan.histories.is_empty() { Vec::new() } else { count_reads(plan) };
    pairs.reverse();
    pairs.retain(|&(earlier, later)| {
        let (earlier, later) = (earlier as usize, later as usize);
        // A step that others need runs while `later` is skipped, and must then leave a lasting value alone.
        if settled[later] && reads[plan.values[earlier].step as usize] > 1 {
            return false;
        }
        uses.last[earlier] = uses.last[later];
        settled[earlier] = std::mem::replace(&mut settled[later], true);
        plan.values[earlier].place = plan.values[later].place;
        true
    });
    pairs.reverse();
    pairs
}

/// How many reads each step serves. Being a root counts as one.
fn count_reads(plan: &Plan) -> Vec<u32> {
    let mut counts = vec![0; plan.len()];
    let sources = plan.reads.iter().map(|read| plan.values[read.value as usize].step);
    for step in sources.chain(plan.roots.iter().copied()) {
        counts[step as usize] += 1;
    }
    counts
}

/// Hands out slots in step order, the most recently freed first, since that one is still in cache.
fn share(plan: &mut Plan, last: &[u32], settled: &[bool]) {
    let steps = plan.len();
    // The slots that come free after each step, as linked lists. The extra list is of those that never do.
    let mut freed_after = vec![NONE; steps + 1];
    let mut pools = Pools::default();
    let mut slots = vec![Slot { next: NONE, pool: 0 }; plan.slots.len()];
    let mut swept = 0;
    for (index, value) in plan.values.iter_mut().enumerate() {
        if settled[index] {
            continue;
        }
        while swept < value.step as usize {
            let mut freed = freed_after[swept];
            while let Some(slot) = slots.get_mut(freed as usize) {
                let head = std::mem::replace(&mut pools.heads[slot.pool as usize], freed);
                freed = std::mem::replace(&mut slot.next, head);
            }
            swept += 1;
        }
        let pool = pools.of(value.class);
        let mut slot = pools.heads[pool as usize];
        if slot == NONE {
            slot = slots.len() as u32;
            slots.push(Slot { next: NONE, pool });
            plan.slots.push(value.class);
        }
        let list = &mut freed_after[(last[index] as usize / 2).min(steps)];
        pools.heads[pool as usize] =
            std::mem::replace(&mut slots[slot as usize].next, std::mem::replace(list, slot));
        value.place = Place::Slot(slot as usize).pack();
    }
}

/// A slot is always on one linked list: its pool's, or that of the step after which it comes free.
#[derive(Clone)]
struct Slot {
    next: u32,
    pool: u32,
}

/// The free slots of each class.
#[derive(Default)]
struct Pools {
    heads: Vec<u32>,
    by_class: HashMap<Class, u32>,
    latest: Option<(Class, u32)>,
}

impl Pools {
    fn of(&mut self, class: Class) -> u32 {
        match self.latest {
            Some((latest, pool)) if latest == class => pool,
            _ => {
                let pool = *self.by_class.entry(class).or_insert(self.heads.len() as u32);
                self.heads.resize(self.by_class.len(), NONE);
                self.latest = Some((class, pool));
                pool
            }
        }
    }
}
