//! The side that the game talks to.

use std::collections::{BTreeMap, VecDeque};

use rtrb::{Consumer, Producer, RingBuffer};

use super::{Heading, Packer, Portable, QUANTUM};
use crate::Engine;
use crate::command::{Action, Command};
use crate::engine::Change;

pub(crate) struct Leader {
    pub engine: Engine,
    /// By the number of their engine.
    relays: BTreeMap<u64, Relay>,
    engines: u64,
    /// None once something could not be packed.
    packer: Option<Packer>,
    /// The batches that the follower has not taken yet.
    unconfirmed: VecDeque<Vec<Order>>,
    /// The type of the node that could not be packed.
    pub obstacle: Option<&'static str>,
    scratch: Vec<f32>,
}

/// It stands in an engine's two queues.
struct Relay {
    commands: Splice<Command>,
    changes: Splice<Box<Change>>,
}

struct Splice<T> {
    from_game: Consumer<T>,
    to_engine: Producer<T>,
}

/// With the number of its engine.
enum Order {
    Command(u64, Command),
    Change(u64, Box<Change>),
}

impl<T> Splice<T> {
    fn into(queue: &mut Consumer<T>) -> Self {
        let (to_engine, new_end) = RingBuffer::new(queue.buffer().capacity());
        Self { from_game: std::mem::replace(queue, new_end), to_engine }
    }
}

impl Relay {
    fn into(engine: &mut Engine) -> Self {
        Self {
            commands: Splice::into(&mut engine.link.commands),
            changes: Splice::into(&mut engine.link.changes),
        }
    }
}

impl Leader {
    /// The engine must not have run yet.
    pub fn new(mut engine: Engine) -> Self {
        let relays = [(0, Relay::into(&mut engine))].into();
        let scratch = vec![0.0; QUANTUM * engine.channels()];
        let (packer, unconfirmed) = (Some(Packer::default()), VecDeque::new());
        let mut leader = Self { engine, relays, engines: 1, packer, unconfirmed, obstacle: None, scratch };
        let start = (leader.engine.program().clone(), leader.engine.channels());
        leader.write(&Heading::Start, &start);
        leader
    }

    /// What the game has sent since the last call, for the follower. There is nothing once there is an obstacle.
    pub fn take_batch(&mut self) -> Option<Vec<u8>> {
        let (mut orders, mut next) = (Vec::new(), 0);
        // A nested engine gets a higher number than any before, so it is reached in the same pass.
        while let Some((&number, relay)) = self.relays.range_mut(next..).next() {
            next = number + 1;
            let first = orders.len();
            orders.extend(
                std::iter::from_fn(|| relay.changes.from_game.pop().ok()).map(|it| Order::Change(number, it)),
            );
            orders.extend(
                std::iter::from_fn(|| relay.commands.from_game.pop().ok())
                    .map(|it| Order::Command(number, it)),
            );
            if relay.commands.to_engine.is_abandoned() {
                self.relays.remove(&number);
                orders.truncate(first);
                self.packer.as_mut().map(|packer| packer.put(&Heading::End(number)));
            }
            for order in &mut orders[first..] {
                match order {
                    Order::Change(_, change) => self.write(&Heading::Change(number), change),
                    Order::Command(_, command) => self.write_command(number, command),
                }
            }
        }
        if let Some(packer) = &mut self.packer {
            let freed = packer.take_freed();
            if !freed.is_empty() {
                packer.put(&Heading::Forget(freed));
            }
        }
        let batch =
            self.packer.as_mut().map(|packer| std::mem::take(&mut packer.bytes)).filter(|it| !it.is_empty());
        if batch.is_some() || !orders.is_empty() {
            self.unconfirmed.push_back(orders);
        }
        batch
    }

    /// Runs the engine up to a frame that the follower has reached, and throws the sound away.
    pub fn catch_up(&mut self, frame: u64) {
        while self.engine.frame() < frame {
            self.engine.fill(&mut self.scratch);
        }
    }

    /// The follower has taken the oldest batch at the frame that the engine is now at.
    pub fn confirm(&mut self) {
        for order in self.unconfirmed.pop_front().into_iter().flatten() {
            // The game counts what is on its way, so there is room. An engine that has ended takes nothing.
            match order {
                Order::Command(to, command) => {
                    drop(self.relays.get_mut(&to).map(|it| it.commands.to_engine.push(command)))
                }
                Order::Change(to, change) => {
                    drop(self.relays.get_mut(&to).map(|it| it.changes.to_engine.push(change)))
                }
            }
        }
    }

    /// With no follower any more, gives the engine all that the game has sent.
    pub fn pass_on(&mut self) {
        self.packer = None;
        self.take_batch();
        while !self.unconfirmed.is_empty() {
            self.confirm();
        }
    }

    fn write_command(&mut self, to: u64, command: &mut Command) {
        self.write(&Heading::Command(to), command);
        if let Action::Play(instance) = &mut command.action
            && let Some(nested) = instance.source.engine_mut()
        {
            self.relays.insert(self.engines, Relay::into(nested));
            self.engines += 1;
        }
    }

    fn write(&mut self, heading: &Heading, body: &impl Portable) {
        if let Some(packer) = &mut self.packer
            && packer.put(heading).and_then(|()| body.pack(packer)).is_none()
        {
            self.obstacle = Some(packer.obstacle);
            self.packer = None;
        }
    }
}
