//! One connection, once it speaks WebSocket.

use std::task::Waker;
use std::time::Instant;

use crate::Message;
use crate::bucket::Bucket;
use crate::frames::Frames;
use crate::server::PlayerId;
use crate::server::addresses::Sender;
use crate::wire::{Body, Envelope};

pub(in crate::server) type LinkId = u64;

pub(in crate::server) struct Link {
    pub frames: Frames,
    /// Of its socket's task, if that sleeps.
    pub waker: Option<Waker>,
    pub(super) sender: Sender,
    pub(super) stage: Stage,
    /// An account call is under way.
    pub(super) is_asking: bool,
    pub(super) allowance: Bucket,
    pub(super) heard: Instant,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// Each of these with its deadline.
    Greeting(Instant),
    Lobby(Instant),
    Playing(PlayerId),
    /// It has been told why, and its socket is sending the rest.
    Closed,
}

impl Link {
    pub fn is_closed(&self) -> bool {
        self.stage == Stage::Closed
    }

    pub(super) fn send(&mut self, ack: u64, body: Option<Body>) {
        if !self.is_closed() {
            self.frames.send(&Envelope { ack, body }.encode());
            self.waker.take().into_iter().for_each(Waker::wake);
        }
    }

    pub(super) fn backlog(&self) -> usize {
        self.frames.outgoing.front().len()
    }
}
