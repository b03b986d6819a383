//! Gives every value a place: a history, a slot of its own, or a slot that others use before and after it.

use foldhash::HashMap;

use super::staying::{self, Shared};
use super::steps::{Uses, during};
use crate::plan::{NONE, ValueData};
use crate::{Class, Place, Plan};

/// The last use of a value that outlives the run.
const NEVER: u32 = u32::MAX;

pub(super) fn pack(plan: &mut Plan, mut uses: Uses, model: Option<(&Plan, usize)>) {
    for &root in &plan.roots {
        uses.last[plan.value_range(root)].fill(NEVER);
    }
    // `settled` values have their place, and take no part in the sharing.
    let mut settled = vec![false; plan.values.len()];
    reserve(plan, &mut uses, &mut settled);
    let heirs = chain(plan, &mut uses, &mut settled);
    let reserved = plan.slots.len();
    share(plan, &uses.last, &settled);
    if let Some((old, spare_slots)) = model {
        staying::share_like(
            plan,
            old,
            &Shared { last: &uses.last, settled: &settled, reserved },
            spare_slots,
        );
    }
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
/// Returns the pairs whose later value has to copy the earlier one's place, in order. A value that is paired with
/// itself stays where it is.
fn chain(plan: &mut Plan, uses: &mut Uses, settled: &mut [bool]) -> Vec<(u32, u32)> {
    let mut pairs = std::mem::take(&mut uses.continuing);
    let mut found = 0;
    for candidate in 0..pairs.len() {
        let (later, input) = pairs[candidate];
        let ValueData { step, class, .. } = plan.values[later as usize];
        let reads = plan.reads_of(step);
        let Some(read) = reads.iter().find(|read| read.ends.input() == input as usize) else { continue };
        let earlier = read.value;
        let mut siblings =
            pairs[..found].iter().rev().take_while(|pair| plan.values[pair.1 as usize].step == step);
        let is_free_to_take = uses.last[earlier as usize] == during(step)
            && reads.iter().filter(|other| other.value == earlier).count() == 1
            && siblings.all(|pair| pair.0 != earlier);
        if is_free_to_take && plan.values[earlier as usize].class == class {
            pairs[found] = (earlier, later);
            found += 1;
        }
    }
    pairs.truncate(found);
    let reads = if pairs.is_empty() || (plan.pins.is_empty() && plan.histories.is_empty()) {
        Vec::new()
    } else {
        count_reads(plan)
    };
    for pair in pairs.iter_mut().rev() {
        let (earlier, later) = (pair.0 as usize, pair.1 as usize);
        // A step that others need runs while `later` is skipped, and must then leave a lasting value alone.
        if settled[later] && reads[plan.values[earlier].step as usize] > 1 {
            pair.0 = pair.1;
            continue;
        }
        uses.last[earlier] = uses.last[later];
        settled[earlier] = std::mem::replace(&mut settled[later], true);
        plan.values[earlier].place = plan.values[later].place;
    }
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
