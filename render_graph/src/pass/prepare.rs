use std::any::Any;

use bytemuck::Pod;
use glam::Vec2;
use patchlight_graph::{Read, Step};

use crate::gpu::{Block, Gpu, Uniforms, Uploads};

/// What is the same for every pass of one frame.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub time: f32,
    pub index: u32,
    pub logical_size: Vec2,
    pub delta: f32,
    pub pointer: Pointer,
}

/// The pointer, as shaders see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pointer {
    /// From 0 at the top left to 1.
    pub place: Vec2,
    pub is_pressed: bool,
}

impl Pointer {
    pub const AT_REST: Self = Self { place: Vec2::splat(0.5), is_pressed: false };

    /// A place that is no number leaves it in the middle.
    pub fn new(place: Vec2, is_pressed: bool) -> Self {
        Self { place: if place.is_finite() { place } else { Self::AT_REST.place }, is_pressed }
    }
}

/// A renderable and its pass.
pub(crate) type Peer<'a> = (&'a dyn Any, &'a dyn Any);

/// What a pass gets before each frame, to hand the GPU what has changed.
pub struct Prepare<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) uploads: &'a mut Uploads,
    pub(crate) uniforms: &'a mut Uniforms,
    pub(crate) step: Step<'a>,
    pub(crate) moment: Moment,
    /// Nothing that the pass has sent to the GPU before can be relied on, since another plan may have shared it.
    pub(crate) afresh: bool,
    pub(crate) changed: bool,
    pub(crate) peers: &'a dyn Fn(usize) -> Option<Peer<'a>>,
}

impl<'a> Prepare<'a> {
    /// The device.
    pub fn device(&self) -> &'a wgpu::Device {
        &self.gpu.device
    }

    /// Its queue.
    pub fn queue(&self) -> &'a wgpu::Queue {
        &self.gpu.queue
    }

    /// The time that was given to `draw`.
    pub fn time(&self) -> f32 {
        self.moment.time
    }

    /// The seconds since the frame before.
    pub fn delta(&self) -> f32 {
        self.moment.delta
    }

    /// The renderer's count of frames, from 0.
    pub fn index(&self) -> u32 {
        self.moment.index
    }

    /// Says that the pass would draw something else than last time, even from the same inputs.
    pub fn mark_changed(&mut self) {
        self.changed = true;
    }

    /// Its turn from 0, and the number of turns.
    pub(crate) fn turn(&self) -> (u32, u32) {
        self.step.node().turn().unwrap_or((0, 1))
    }

    /// For a pass that [rounds](super::Setup::rounds) its results itself.
    pub(crate) fn threshold(&self) -> u32 {
        // Turns that are in no loop come out the same in every frame, and so can be skipped.
        let frames = if self.step.is_in_loop() { self.index() } else { 0 };
        let (turn, turns) = self.turn();
        crate::wgsl::threshold(frames.wrapping_mul(turns).wrapping_add(turn))
    }

    /// Marks the pass as changed if the block held something else.
    pub(crate) fn write<T: Pod>(&mut self, block: Block, offset: usize, values: &[T]) {
        self.changed |= self.uniforms.write(block, offset, values);
    }

    /// The renderable that a read leads to, and its pass, which has been prepared. If that was marked as changed,
    /// this one runs too.
    pub(crate) fn peer<K: 'static, P: 'static>(&self, read: Read<'_>) -> Option<(&'a K, &'a P)> {
        let (kind, pass) = (self.peers)(read.value().step().index())?;
        kind.downcast_ref().zip(pass.downcast_ref())
    }
}
