//! Renderables by name, and the way from them to a plan.

mod changes;
mod compiled;
mod edit;
mod file;
mod handle;
mod layer;
mod memory;
mod node_types;
mod params;
mod payload;
mod programs;
mod recipes;
mod repeats;
mod stack;
mod survey;
mod switches;
mod wiring;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use patchlight_files::Files;
use patchlight_graph::Plan;

pub(crate) use self::compiled::Compiled;
pub use self::handle::Handle;
pub use self::layer::FrameLayer;
pub use self::node_types::NodeTypes;
use self::payload::Payload;
use self::stack::Purpose;
pub(crate) use self::stack::Stack;
use crate::renderable::{Entry, Param, fresh_stamp};
use crate::{ParamValue, Renderable, Result};

/// The name by which a layer reads all that lies under it.
const BELOW: &str = "below";

/// Renderables, wired by the names of their targets. It needs no GPU until a [`Renderer`](crate::Renderer)
/// draws it.
///
/// Names are looked up when the frame is next checked or drawn, so renderables may be added in any order, and
/// mistakes show up then. To change a running frame with no such risk, use [`Frame::edit`].
///
/// Every frame can read `below`: all that lies under it in a [stack](crate::Renderer::draw_layers).
#[derive(Clone, Debug)]
pub struct Frame {
    files: Files,
    /// Changes with anything that needs a new plan, beyond what the members record themselves.
    edition: u64,
    members: Vec<Option<Member>>,
    vacant: Vec<usize>,
    /// Each with the index of the member that is its default.
    inputs: Vec<(String, Option<usize>)>,
    /// Each with the name of its target.
    outputs: Vec<(String, String)>,
    /// The names of the targets that go over the first output, from the bottom up.
    overlays: Vec<String>,
    /// The names of the targets that last from one frame to the next.
    exports: Vec<String>,
    /// The names of the renderables that are switched off.
    off: Vec<String>,
    loaded: Option<Arc<file::Loaded>>,
    /// What the last check wired, for the draw that follows it.
    wired: Option<Arc<stack::Wired>>,
    /// What a stale handle led to. While it is here, there is a mistake to report.
    stray: Option<Entry>,
}

#[derive(Clone, Debug)]
struct Member {
    stamp: u64,
    entry: Entry,
    origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    Code,
    /// Its node and edges are in the loaded graph.
    File,
    /// The nameless value of an input that nothing feeds.
    Default,
}

impl Frame {
    /// An empty frame that reads files from the working directory.
    pub fn new() -> Self {
        Self::with_files(&Files::new())
    }

    /// An empty frame that reads its shaders and images from `files`.
    pub fn with_files(files: &Files) -> Self {
        Self {
            files: files.clone(),
            edition: fresh_stamp(),
            members: Vec::new(),
            vacant: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            overlays: Vec::new(),
            exports: Vec::new(),
            off: Vec::new(),
            loaded: None,
            wired: None,
            stray: None,
        }
    }

    /// Where its shaders and images come from.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// Adds a renderable, whose name must be new to this frame.
    pub fn add<R: Renderable>(&mut self, renderable: R) -> Handle<R> {
        let (index, stamp) = self.insert(renderable.into_entry(), Origin::Code);
        Handle::new(index, stamp)
    }

    /// Says which target is shown, in place of any before. What it does not depend on is not drawn.
    pub fn output(&mut self, target: &str) {
        match self.outputs.first_mut() {
            Some((_, shown)) if shown == target => return,
            Some((_, shown)) => *shown = target.into(),
            None => self.outputs.push(("out".into(), target.into())),
        }
        self.edition = fresh_stamp();
    }

    /// Undoes [`Frame::output`], and gives the target that it had named.
    pub fn remove_output(&mut self) -> Option<String> {
        self.edition = fresh_stamp();
        (!self.outputs.is_empty()).then(|| self.outputs.remove(0).1)
    }

    /// Shows a target over the [output](Self::output), whichever that is or becomes, or alone if there is none.
    ///
    /// It goes over the overlays before it, and one that is there already keeps its place. While another renderable
    /// reads the target, it goes only there.
    pub fn overlay(&mut self, target: &str) {
        if !self.overlays.iter().any(|overlay| overlay == target) {
            self.overlays.push(target.into());
            self.edition = fresh_stamp();
        }
    }

    /// Undoes [`Frame::overlay`].
    pub fn remove_overlay(&mut self, target: &str) {
        if let Some(index) = self.overlays.iter().position(|overlay| overlay == target) {
            self.overlays.remove(index);
            self.edition = fresh_stamp();
        }
    }

    /// Offers a target by name, for when this frame is a [`Subframe`](crate::Subframe). The first is shown.
    pub fn named_output(&mut self, name: &str, target: &str) {
        match self.outputs.iter_mut().find(|output| output.0 == name) {
            Some((_, offered)) if offered == target => return,
            Some((_, offered)) => *offered = target.into(),
            None => self.outputs.push((name.into(), target.into())),
        }
        self.edition = fresh_stamp();
    }

    /// Draws a target even if nothing reads it, and gives it a texture or buffer of its own, for
    /// [`raw::texture`](crate::raw::texture) to hand out.
    pub fn export(&mut self, target: &str) {
        if !self.exports.iter().any(|export| export == target) {
            self.exports.push(target.into());
            self.edition = fresh_stamp();
        }
    }

    /// Undoes [`Frame::export`].
    pub fn remove_export(&mut self, target: &str) {
        if let Some(index) = self.exports.iter().position(|export| export == target) {
            self.exports.remove(index);
            self.edition = fresh_stamp();
        }
    }

    /// Declares a name that must be fed from outside, by [`Subframe::input`](crate::Subframe::input).
    pub fn input(&mut self, name: &str) {
        self.inputs.push((name.into(), None));
        self.edition = fresh_stamp();
    }

    /// Declares an input for numbers, with the value that it has when nothing feeds it.
    pub fn input_or(&mut self, name: &str, default: impl Into<ParamValue>) {
        let (index, _) = self.insert(Entry::new(Param::new("", default.into())), Origin::Default);
        self.inputs.push((name.into(), Some(index)));
    }

    /// Validates the names, the wiring, the files and the WGSL of every renderable, and the formats that reach
    /// those that would be drawn.
    ///
    /// Inputs that nothing feeds yet are taken on trust.
    pub fn check(&mut self) -> Result<()> {
        self.plan().map(drop)
    }

    /// [Checks](Self::check) the frame, and gives the plan by which it would be drawn on its own.
    pub fn plan(&mut self) -> Result<Plan> {
        Ok(Stack(&mut [FrameLayer::alone(self)]).compile(Purpose::Check)?.plan)
    }

    /// The plan by which [`Renderer::draw_layers`](crate::Renderer::draw_layers) would draw these frames.
    pub fn plan_layers<'a>(layers: impl IntoIterator<Item: Into<FrameLayer<'a>>>) -> Result<Plan> {
        Ok(Stack(&mut Vec::from_iter(layers.into_iter().map(Into::into))).compile(Purpose::Check)?.plan)
    }

    /// Empties its canvases and scenes as a draw would, for a frame that is left out this time.
    pub fn skip(&mut self) {
        self.begin(None);
        self.finish();
    }

    fn insert(&mut self, entry: Entry, origin: Origin) -> (usize, u64) {
        let index = self.vacant.pop().unwrap_or(self.members.len());
        self.members.resize_with(self.members.len().max(index + 1), || None);
        self.edition = fresh_stamp();
        self.members[index] = Some(Member { stamp: self.edition, entry, origin });
        (index, self.edition)
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.members.iter().flatten().map(|member| &member.entry)
    }

    fn entries_mut(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.members.iter_mut().flatten().map(|member| &mut member.entry)
    }

    /// Members are asked one by one, because `frame[handle] = ..` goes past the frame.
    fn hash_structure(&self, hasher: &mut impl Hasher) {
        self.edition.hash(hasher);
        for entry in self.entries() {
            entry.declaration().edition.hash(hasher);
            if let Some(inner) = entry.0.frame() {
                inner.hash_structure(hasher);
            }
        }
    }

    fn begin(&mut self, time: Option<f32>) {
        for entry in self.entries_mut() {
            entry.0.begin(time);
            entry.0.frame_mut().into_iter().for_each(|inner| inner.begin(time));
        }
    }

    /// Empties the canvases, and says whether a stale handle was used since the last time.
    fn finish(&mut self) -> bool {
        let mut strayed = self.stray.take().is_some();
        for entry in self.entries_mut() {
            entry.0.end();
            strayed |= entry.0.frame_mut().is_some_and(Frame::finish);
        }
        strayed
    }
}

impl Default for Frame {
    fn default() -> Self {
        Self::new()
    }
}
