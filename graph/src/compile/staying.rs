//! Shares out slots so that values stay where an old plan had them, and only those near an edit move.

use foldhash::HashMap;

use crate::plan::NONE;
use crate::{Class, Place, Plan, Value};

/// For each value, so many slots may be looked at in search of a free one. After that the old plan is no help.
const SEARCHES_PER_VALUE: usize = 8;

/// What is to be shared out.
pub(super) struct Shared<'a> {
    /// By value: the moment of its last use.
    pub last: &'a [u32],
    /// By value: it takes no part.
    pub settled: &'a [bool],
    /// The plan's first slots are not to be shared.
    pub reserved: usize,
}

/// One of the old plan's slots, or one that had to be added.
struct Slot {
    class: Class,
    /// The first step that may write to it.
    free_from: u32,
    /// The next value that had it in the old plan.
    claimant: u32,
    /// Its index in the new plan, once it is used.
    number: Option<usize>,
}

/// `plan` has its tightest packing, and keeps that if this one takes too many slots more.
pub(super) fn share_like(plan: &mut Plan, old: &Plan, shared: &Shared<'_>, spare_slots: usize) {
    let Some((places, classes)) = assign(plan, old, shared) else { return };
    let mut excess: HashMap<Class, isize> = HashMap::default();
    for &class in &classes {
        *excess.entry(class).or_default() += 1;
    }
    for &class in &plan.slots[shared.reserved..] {
        *excess.entry(class).or_default() -= 1;
    }
    if excess.values().map(|&count| count.max(0) as usize).sum::<usize>() > spare_slots {
        return;
    }
    plan.slots.truncate(shared.reserved);
    plan.slots.extend(classes);
    for (value, slot) in places {
        plan.values[value].place = Place::Slot(shared.reserved + slot).pack();
    }
}

/// Each value with its slot.
type Places = Vec<(usize, usize)>;

/// Also gives the class of each slot.
fn assign(plan: &Plan, old: &Plan, shared: &Shared<'_>) -> Option<(Places, Vec<Class>)> {
    let vacant = |class| Slot { class, free_from: 0, claimant: NONE, number: None };
    let mut slots: Vec<Slot> = old.slots.iter().copied().map(vacant).collect();
    // By value: the slot that it had, and the next value that had the same.
    let mut claims = vec![None; plan.values.len()];
    let diff = plan.diff(old);
    let values = || (0..plan.values.len()).filter(|&index| !shared.settled[index]);
    for index in values().rev() {
        let value = Value { plan, index: index as u32 };
        if let Some(Place::Slot(slot)) = diff.old_value(value).map(|before| before.place())
            && slots[slot].class == value.class()
        {
            claims[index] = Some((slot, std::mem::replace(&mut slots[slot].claimant, index as u32)));
        }
    }

    let (mut places, mut classes) = (Vec::with_capacity(plan.values.len()), Vec::new());
    let mut searches_left = SEARCHES_PER_VALUE * plan.values.len();
    for index in values() {
        let (value, free_from) = (plan.values[index], shared.last[index] / 2 + 1);
        let own = claims[index].map(|(slot, next_claimant)| {
            slots[slot].claimant = next_claimant;
            slot
        });
        let chosen = match own.filter(|&slot| slots[slot].free_from <= value.step) {
            Some(own) => own,
            // Taking a slot that another value is about to want would only pass the move on.
            None => {
                let is_unwanted = |slot: &Slot| {
                    plan.values.get(slot.claimant as usize).is_none_or(|next| next.step >= free_from)
                };
                let fits = |slot: &Slot| {
                    slot.class == value.class && slot.free_from <= value.step && is_unwanted(slot)
                };
                let found = slots.iter().position(fits).unwrap_or(slots.len());
                searches_left = searches_left.checked_sub(found)?;
                if found == slots.len() {
                    slots.push(vacant(value.class));
                }
                found
            }
        };
        let slot = &mut slots[chosen];
        slot.free_from = free_from;
        let number = *slot.number.get_or_insert_with(|| {
            classes.push(value.class);
            classes.len() - 1
        });
        places.push((index, number));
    }
    Some((places, classes))
}
