use std::fmt;
use std::ops::{Deref, DerefMut};

use patchlight_files::Files;
use patchlight_graph::{Input, NodeType, PortType};

use crate::pass::{self, Prepare, Recording, Setup, Work};
use crate::renderable::declaration::{Declaration, More, more_settings, sharing_settings, target_settings};
use crate::renderable::{Declared, Entry, Kind, Sealed};
use crate::{Renderable, Result, Source, TargetFormat};

/// A pass in wgpu's own terms. `Self` is the game's side of it, and `State` the GPU's.
///
/// `draw` and `record` must make the same targets from the same state and inputs, however often they are called.
/// To carry something from frame to frame, [read the previous one](Custom::reads_previous).
pub trait Pass: Clone + Send + Sync + 'static {
    /// Pipelines, buffers and bind groups.
    type State: 'static;

    /// Called for each new plan or size, which may have moved the inputs and targets.
    ///
    /// Clone from `old` what is costly to make again. There is none at first, or after the device was lost.
    fn setup(&self, cx: &mut Setup<'_>, old: Option<&Self::State>) -> Result<Self::State>;

    /// Called before each frame. The pass can be skipped unless this calls [`Prepare::mark_changed`], as the default does.
    fn prepare(&self, _state: &mut Self::State, cx: &mut Prepare<'_>) -> Result<()> {
        cx.mark_changed();
        Ok(())
    }

    /// Draws in a render pass whose attachments are the targets, cleared or loaded.
    fn draw(_state: &Self::State, _pass: &mut wgpu::RenderPass<'_>, _cx: &Recording<'_>) {}

    /// Called in place of `draw` for a pass that was made by [`Custom::recording`].
    fn record(_state: &Self::State, _encoder: &mut wgpu::CommandEncoder, _cx: &Recording<'_>) {}
}

/// A [`Pass`] of your own as a renderable. Reach it again by [`Frame::get_mut`](crate::Frame::get_mut).
#[derive(Clone)]
pub struct Custom<P> {
    declaration: Declaration,
    pass: P,
}

impl<P: Pass> Custom<P> {
    /// A pass that [draws](Pass::draw).
    pub fn new(name: &str, pass: P) -> Self {
        Self { declaration: Declaration::new(name), pass }
    }

    /// A pass that [records](Pass::record) compute work or copies. Its pictures are storage textures, and all its
    /// targets start cleared, or as what it goes onto.
    pub fn recording(name: &str, pass: P) -> Self {
        Self { declaration: Declaration { work: Work::Records, ..Declaration::new(name) }, pass }
    }

    /// Reads a picture or a buffer, as the [input](super::Binding::Input) of the same name.
    #[must_use]
    pub fn reads(self, source: impl Into<Source>) -> Self {
        let source = source.into();
        self.input(&source.input_name(), source)
    }

    /// Reads a target as it was one frame ago, as the input `previous_NAME`.
    #[must_use]
    pub fn reads_previous(self, target: &str) -> Self {
        self.reads(Source::previous(target))
    }

    /// Reads a target, as the input `name`.
    #[must_use]
    pub fn input(mut self, name: &str, source: impl Into<Source>) -> Self {
        self.declaration.revise().reads.push((name.into(), source.into()));
        self
    }

    target_settings!();
    sharing_settings!();
    more_settings!();

    /// Adds a depth target, named `depth`.
    #[must_use]
    pub fn depth(self) -> Self {
        self.target("depth", TargetFormat::Depth32Float)
    }

    /// Makes its first target a buffer of this many bytes.
    #[must_use]
    pub fn buffer(mut self, bytes: u64) -> Self {
        self.declaration.revise().bytes = Some(bytes);
        self
    }

    /// Adds a buffer of this many bytes, which others read as `"node.name"`.
    #[must_use]
    pub fn target_buffer(mut self, name: &str, bytes: u64) -> Self {
        self.declaration.revise().more.push((name.into(), More::Buffer(bytes)));
        self
    }

    /// Draws with four samples a pixel, which are resolved at the end of the pass. Its depth cannot then be read.
    #[must_use]
    pub fn multisampled(mut self) -> Self {
        self.declaration.revise().multisampled = true;
        self
    }
}

pub(crate) struct State<P: Pass>(P::State);

impl<P: Pass> Kind for Custom<P> {
    type Pass = State<P>;

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        let inputs = self.declaration.reads.iter().map(|(name, _)| Input::new(name, PortType::ANY));
        self.declaration.node_type("custom", inputs)
    }

    fn setup(&self, cx: &mut Setup<'_>, old: Option<&State<P>>) -> Result<State<P>> {
        self.pass.setup(cx, old.map(|old| &old.0)).map(State)
    }

    fn prepare(&self, state: &mut State<P>, cx: &mut Prepare<'_>) -> Result<()> {
        cx.gpu.guard(cx.step.node(), || self.pass.prepare(&mut state.0, cx))
    }
}

impl<P: Pass> pass::Pass for State<P> {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        P::draw(&self.0, pass, cx);
    }

    fn record(&self, encoder: &mut wgpu::CommandEncoder, cx: &Recording<'_>) {
        P::record(&self.0, encoder, cx);
    }

    /// Its setup may depend on fields that the game has changed since.
    fn outlives_plan(&self) -> bool {
        false
    }
}

impl<P> Declared for Custom<P> {
    fn declaration(&self) -> &Declaration {
        &self.declaration
    }

    fn declaration_mut(&mut self) -> &mut Declaration {
        &mut self.declaration
    }
}

impl<P: Pass> Renderable for Custom<P> {}

impl<P: Pass> Sealed for Custom<P> {
    fn into_entry(self) -> Entry {
        Entry::new(self)
    }
}

impl<P> Deref for Custom<P> {
    type Target = P;

    fn deref(&self) -> &P {
        &self.pass
    }
}

impl<P> DerefMut for Custom<P> {
    fn deref_mut(&mut self) -> &mut P {
        &mut self.pass
    }
}

impl<P> fmt::Debug for Custom<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Custom").field(&self.declaration.name).field(&std::any::type_name::<P>()).finish()
    }
}
