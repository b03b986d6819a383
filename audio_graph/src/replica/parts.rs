//! How programs, edits and commands are packed. None of them has run yet, so what it was made from is all there is to send.

use std::sync::Arc;

use patchlight_graph::{Graph, Plan};

use super::{Packer, Portable, Unpacker, by_serde, portable};
use crate::command::{Action, Command, Cue, Score};
use crate::dsp::{Kernel, Operand, Prototype};
use crate::engine::{Change, Stage};
use crate::handles::Key;
use crate::machine::Machine;
use crate::player::{Content, Parcel, Terms};
use crate::program::{
    Blueprint, Carry, DialPlan, ObjectPlan, Op, PolyPlan, Ports, Program, Retarget, Sleeper, StepLayout, Task,
};
use crate::sound::{Deck, Reel};
use crate::tap::Ring;
use crate::unit::{Code, Instrument, Unit};
use crate::{Ticket, Voicing, When};

by_serde!(Plan, Task, Op, Ports, Operand, StepLayout, Key, Voicing, Carry, Cue, When, Terms);

portable!(Program {
    blueprint,
    rate,
    scope,
    tasks,
    overlay,
    detours,
    ops,
    ports,
    kernels,
    operands,
    steps,
    wires,
    arena,
    words,
    constants,
    dials,
    dial_keys,
    mutes,
    objects,
    polys,
    buses,
    sleepers,
    histories,
    output,
    taps,
    notes,
    tail,
    length
});
portable!(DialPlan { value, operand, jumps_within });
portable!(ObjectPlan { prototype, channels, wait });
portable!(PolyPlan { key, step, voicing, voice });
portable!(Sleeper { inputs, outputs, tail });
portable!(Retarget { poly, dial, value });
portable!(Ticket { 0 });
portable!(Command { ticket, when, edition, action });
portable!(Score { cues, started, next, silencers });
portable!(Parcel { id, content });

impl Portable for Arc<dyn Kernel> {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        out.put_shared(self, |out| self.pack_node(out))
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        input.take_shared(Unpacker::take_by_reader)
    }
}

impl Portable for Arc<dyn Prototype> {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        out.put_shared(self, |out| self.pack_prototype(out))
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        input.take_shared(Unpacker::take_by_reader)
    }
}

/// A follower only runs programs, so it gets none of what building one takes.
impl Portable for Blueprint {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        out.put(&*self.plan)?;
        self.units.pack(out)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Some(Self::new(input.take()?, Vec::unpack(input)?, Default::default()))
    }
}

/// Packs the number of an enum's variant, and then its fields.
fn variant(out: &mut Packer, number: u8, fields: &impl Portable) -> Option<()> {
    out.put(&number)?;
    fields.pack(out)
}

impl Portable for Unit {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        match self {
            Self::Dsp(dsp) => variant(out, 0, dsp),
            Self::Number(value) => variant(out, 1, value),
            Self::Param(value) => variant(out, 2, value),
            Self::Poly(instrument) => variant(out, 3, &instrument.voicing),
            Self::BeatLength => out.put(&4_u8),
            Self::Bus => out.put(&5_u8),
            Self::Note => out.put(&6_u8),
            Self::Import => out.put(&7_u8),
        }
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Some(match input.take::<u8>()? {
            0 => Self::Dsp(Arc::unpack(input)?),
            1 => Self::Number(input.take()?),
            2 => Self::Param(input.take()?),
            3 => Self::Poly(Arc::new(Instrument {
                voicing: input.take()?,
                voice: crate::patch::sheet(Graph::new()),
            })),
            4 => Self::BeatLength,
            5 => Self::Bus,
            6 => Self::Note,
            _ => Self::Import,
        })
    }
}

impl Portable for Code {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        match self {
            Self::Lanes { kernel, .. } => variant(out, 0, kernel),
            Self::Slices(prototype) => variant(out, 1, prototype),
        }
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        match input.take::<u8>()? {
            0 => Arc::<dyn Kernel>::unpack(input).map(|kernel| Self::Lanes { words: kernel.words(), kernel }),
            _ => Portable::unpack(input).map(Self::Slices),
        }
    }
}

impl Portable for Stage {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.machine.program().pack(out)?;
        self.carry.pack(out)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        let (program, carry) = Portable::unpack(input)?;
        Some(Self { machine: Machine::new(&program, &carry), carry })
    }
}

portable!(Change { stages, arrival, retargets, fade, taps });

/// The follower's is written and never read.
impl Portable for Ring {
    fn pack(&self, _: &mut Packer) -> Option<()> {
        Some(())
    }

    fn unpack(_: &mut Unpacker) -> Option<Self> {
        Some(Self::new())
    }
}

impl Portable for Action {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        match self {
            Self::Cue(cue) => variant(out, 0, cue),
            Self::Score(score) => variant(out, 1, score),
            Self::Play(instance) => variant(out, 2, instance),
            Self::Parcel(parcel) => variant(out, 3, parcel),
            Self::Cancel(ticket) => variant(out, 4, ticket),
        }
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        match input.take::<u8>()? {
            0 => input.take().map(Self::Cue),
            1 => Portable::unpack(input).map(Self::Score),
            2 => Portable::unpack(input).map(Self::Play),
            3 => Portable::unpack(input).map(Self::Parcel),
            _ => Portable::unpack(input).map(Self::Cancel),
        }
    }
}

impl Portable for Content {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        match self {
            Self::Seek(deck) => variant(out, 0, deck),
            Self::Queue(reel) => variant(out, 1, reel),
            Self::ClearQueue(reels) => variant(out, 2, reels),
        }
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        match input.take::<u8>()? {
            0 => Deck::unpack(input).map(Self::Seek),
            1 => Portable::unpack(input).map(Self::Queue),
            _ => Portable::unpack(input).map(Self::ClearQueue),
        }
    }
}

impl Portable for Reel {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.clip.pack(out)?;
        out.put(&(self.looping, self.cursor))
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Some(*Self::new(&Arc::unpack(input)?, input.take()?, input.take()?))
    }
}
