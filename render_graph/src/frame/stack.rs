//! Puts the frames of all layers into one graph, and compiles it.

mod joined;
mod part;

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::LazyLock;

pub(super) use self::joined::Joined;
pub(super) use self::part::Wired;
use super::memory::SMALL_WINDOW;
use super::payload::Payload;
use super::wiring::within;
use super::{Compiled, FrameLayer, programs};
use crate::renderable::Entry;
use crate::{Composite, Error, Result};

/// The layers, from the bottom up.
pub(crate) struct Stack<'s, 'a>(pub &'s mut [FrameLayer<'a>]);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Draw,
    /// Inputs that nothing feeds get stand-ins.
    Check,
}

impl Stack<'_, '_> {
    /// Stays the same for as long as a plan does.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        for layer in self.0.iter() {
            layer.name.hash(&mut hasher);
            layer.frame.hash_structure(&mut hasher);
        }
        hasher.finish()
    }

    /// The renderable or parameter that a node stands for.
    pub(super) fn entry(&self, payload: &Payload) -> Option<&Entry> {
        static OVER: LazyLock<Entry> = LazyLock::new(|| Entry::new(Composite::plain()));
        let Payload::Member(address) = payload else {
            return matches!(payload, Payload::Over).then(|| &*OVER);
        };
        let [layer, outer @ .., index] = address.as_slice() else { return None };
        let mut frame = &*self.0.get(*layer)?.frame;
        for &index in outer {
            frame = frame.members.get(index)?.as_ref()?.entry.0.frame()?;
        }
        Some(&frame.members.get(*index)?.as_ref()?.entry)
    }

    pub(super) fn entry_mut(&mut self, payload: &Payload) -> Option<&mut Entry> {
        let Payload::Member(address) = payload else { return None };
        let [layer, outer @ .., index] = address.as_slice() else { return None };
        let mut frame = &mut *self.0.get_mut(*layer)?.frame;
        for &index in outer {
            frame = frame.members.get_mut(index)?.as_mut()?.entry.0.frame_mut()?;
        }
        Some(&mut frame.members.get_mut(*index)?.as_mut()?.entry)
    }

    pub fn begin(&mut self, time: f32) {
        self.0.iter_mut().for_each(|layer| layer.frame.begin(Some(layer.clock.map_or(time, |own| own.0))));
    }

    /// Empties every canvas, drawn or not, and reports any use of a stale handle.
    pub fn finish(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        for layer in self.0.iter_mut() {
            if layer.frame.finish() {
                let message = "a handle was used whose renderable was removed, or belongs to another frame";
                outcome =
                    Err(layer.name.into_iter().fold(Error::invalid(message), |e, name| within(name, e)));
            }
        }
        outcome
    }

    /// Takes over from `old` the layers that have not changed.
    pub fn compile_to_draw(&mut self, old: Option<&Compiled>) -> Result<Compiled> {
        self.compile_from(old, Purpose::Draw)
    }

    pub(super) fn compile(&mut self, purpose: Purpose) -> Result<Compiled> {
        self.compile_from(None, purpose)
    }

    fn compile_from(&mut self, old: Option<&Compiled>, purpose: Purpose) -> Result<Compiled> {
        let compiled = Compiled::new(Joined::new(self.0, old.map(|old| &*old.joined), purpose)?, old)?;
        programs::validate(self, &compiled.joined.graph)?;
        for step in compiled.plan.steps() {
            let checked = compiled.entry(self, step).map_or(Ok(()), |entry| entry.0.check_step(step));
            checked.map_err(|error| error.or_at(step.node().location()))?;
        }
        if purpose == Purpose::Check {
            compiled.check_memory(self, SMALL_WINDOW)?;
        }
        Ok(compiled)
    }
}
