//! The side that is heard.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Heading, Portable, Unpacker};
use crate::Engine;
use crate::command::{Action, Command};
use crate::engine::{Change, GameEnds};
use crate::program::Program;

#[derive(Default)]
pub(crate) struct Follower {
    /// From the first batch on.
    pub engine: Option<Engine>,
    /// By the number of their engine, each with its count of edits.
    ends: BTreeMap<u64, (GameEnds, u64)>,
    engines: u64,
    unpacker: Unpacker,
}

impl Follower {
    /// Gives the engines what is in a batch, and frees what they are done with.
    ///
    /// # Safety
    ///
    /// The batches are those of one [`Leader`](super::Leader) in the same program, each once and in their order.
    #[expect(unsafe_code, reason = "a batch names functions by their addresses")]
    pub unsafe fn receive(&mut self, batch: Vec<u8>) -> Option<()> {
        for (ends, _) in self.ends.values_mut() {
            while ends.litter.pop().is_ok() || ends.spent_changes.pop().is_ok() || ends.faults.pop().is_ok() {
            }
        }
        self.unpacker.start(batch);
        while !self.unpacker.is_done() {
            match self.unpacker.take()? {
                Heading::Start => {
                    let (program, channels): (Arc<Program>, _) = Portable::unpack(&mut self.unpacker)?;
                    let (mut engine, ends) = Engine::new(&program);
                    engine.set_channels(channels);
                    self.engine = Some(engine);
                    self.adopt(ends);
                }
                Heading::Command(to) => {
                    let mut command = Command::unpack(&mut self.unpacker)?;
                    if let Action::Play(instance) = &mut command.action
                        && let Some(nested) = instance.source.engine_mut()
                    {
                        self.adopt(nested.connect());
                    }
                    self.ends.get_mut(&to)?.0.commands.push(command).ok()?;
                }
                Heading::Change(to) => {
                    let (change, (ends, edition)) =
                        (Box::<Change>::unpack(&mut self.unpacker)?, self.ends.get_mut(&to)?);
                    *edition += 1;
                    if change.brings_instrument() {
                        ends.status.newest_instrument.store(*edition, Ordering::Release);
                    }
                    ends.changes.push(change).ok()?;
                }
                Heading::End(engine) => drop(self.ends.remove(&engine)),
                Heading::Forget(addresses) => {
                    addresses.iter().for_each(|it| drop(self.unpacker.known.remove(it)))
                }
            }
        }
        self.unpacker.start(Vec::new());
        Some(())
    }

    fn adopt(&mut self, ends: GameEnds) {
        self.ends.insert(self.engines, (ends, 0));
        self.engines += 1;
    }
}
