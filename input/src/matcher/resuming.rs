//! Buttons that are found down.

use std::time::Duration;

use super::Matcher;
use super::down::Hearing;
use crate::action::ActionKey;
use crate::chord::Trigger;
use crate::controls::Actions;
use crate::press::Press;

impl Matcher {
    /// Holds the plain one-step chords that `press`, which is already in `down`, would have pressed, for the actions
    /// that it `may_hold`. No edge comes of it.
    pub(crate) fn resume(
        &mut self,
        press: &Press,
        may_hold: impl Fn(ActionKey) -> bool,
        time: Duration,
        actions: &mut Actions,
    ) {
        let Some(place) = self.down.0.iter().position(|held| held.press == *press) else { return };
        let found = self.down.0[place];
        self.gather(press);
        self.concerned.retain(|&index| {
            let binding = &self.bindings[index];
            let completed = || self.down.completed(binding.chord.last_step(), Hearing::Unclaimed, &found);
            binding.progress.is_none() && binding.since.is_none() && completed()
        });
        for &index in &self.concerned {
            let binding = &self.bindings[index];
            if binding.chord.trigger == Trigger::AtOnce
                && may_hold(actions.key(binding.action))
                && !self.is_outdone(index, usize::MAX)
            {
                actions.resume(time, binding.action);
                (self.bindings[index].since, self.bindings[index].holding) = (Some(time), true);
                self.down.0[place].claims = true;
            }
        }
    }

    /// The actions of the one-step chords that `press` has a part in, and that are down.
    pub(crate) fn served_by(&self, press: &Press) -> impl Iterator<Item = usize> {
        let users = press.names().filter_map(|name| self.by_name.get(&name)).flatten();
        let bindings = users.map(|&index| &self.bindings[index]);
        bindings.filter(|binding| binding.progress.is_none() && binding.since.is_some()).map(|b| b.action)
    }
}
