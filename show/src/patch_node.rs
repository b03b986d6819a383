//! A patch as a node of a frame.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use patchlight_audio::{Patch, Tap};
use patchlight_files::Files;
use patchlight_graph::{Input, PortType, Step};
use patchlight_render::{Frame, Gives, Live, LiveContext, LiveNode, Result};

use crate::{Soundtrack, refused};

/// The type of a patch's outputs in a frame, which is the one that they have inside the patch.
pub(crate) const SIGNAL: PortType = PortType::new("a signal");

/// A patch that plays for as long as its frame has it. Meters read it as `"name"`, or as `"name.output"`.
///
/// A layer of an app plays it as a part of the layer's sound. Elsewhere, a [`Soundtrack`] does.
#[derive(Clone, Debug)]
pub struct PatchNode {
    node: LiveNode,
    /// None for a patch from code.
    path: Option<PathBuf>,
    /// Empty until its file is read.
    pub(crate) patch: Option<SharedPatch>,
    is_checked: bool,
    pub(crate) constants: Vec<(String, f32)>,
    /// The patch's parameters that follow the frame's, in the order of the node's inputs.
    pub(crate) followers: Vec<String>,
    /// While it plays: by output, for those that meters read.
    pub(crate) taps: Vec<Option<Tap>>,
    /// Reached only from here, so that a game with no patch in a frame links none of it.
    pub(crate) follow: fn(&mut Soundtrack, &mut Frame) -> Result<()>,
}

/// A patch that nothing changes any more. Two are equal if one is a clone of the other.
#[derive(Clone, Debug)]
pub(crate) struct SharedPatch(Arc<Mutex<Patch>>);

impl SharedPatch {
    pub fn get(&self) -> Patch {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl From<Patch> for SharedPatch {
    fn from(patch: Patch) -> Self {
        Self(Arc::new(Mutex::new(patch)))
    }
}

impl PartialEq for SharedPatch {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl PatchNode {
    /// A patch file, which is read through the frame's files when the frame is next checked, and again when it reloads.
    pub fn new(name: &str, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..Self::empty(name) }
    }

    /// A patch that is already in memory.
    pub fn from_patch(name: &str, patch: Patch) -> Self {
        Self { patch: Some(patch.into()), ..Self::empty(name) }
    }

    /// Gives one of the patch's parameters another value than its own.
    #[must_use]
    pub fn param(mut self, name: &str, value: f32) -> Self {
        self.constants.push((name.into(), value));
        self.revised()
    }

    /// Has one of the patch's parameters follow one of the frame's, which shaders can follow too.
    #[must_use]
    pub fn param_from(mut self, name: &str, source: &str) -> Self {
        self.node.feed(&param_input(name), source);
        self.with_follower(name)
    }

    /// The same as [`param`](Self::param), later, which is an edit of the patch. One that changes often should
    /// [follow](Self::param_from) a parameter of the frame.
    pub fn set_param(&mut self, name: &str, value: f32) -> Result<()> {
        if self.followers.iter().any(|follower| follower == name) {
            return Err(self
                .node
                .error(format!("its `{name}` follows a parameter of the frame; set that one")));
        }
        if let Some(patch) = &self.patch {
            patch.get().set_param(name, value).map_err(|why| self.node.error(why))?;
        }
        self.constants.retain(|constant| constant.0 != name);
        *self = self.clone().param(name, value);
        Ok(())
    }

    /// The same as [`param_from`](Self::param_from), with the input left for a file's loader to wire.
    pub(crate) fn with_follower(mut self, name: &str) -> Self {
        self.followers.push(name.into());
        self.revised()
    }

    fn revised(mut self) -> Self {
        self.node.revise();
        Self { is_checked: false, ..self }
    }

    fn empty(name: &str) -> Self {
        Self {
            node: LiveNode::new(name),
            path: None,
            patch: None,
            is_checked: false,
            constants: Vec::new(),
            followers: Vec::new(),
            taps: Vec::new(),
            follow: Soundtrack::follow_patches,
        }
    }
}

/// What stands before a parameter's name in that of the input that feeds it.
pub(crate) const PARAM_PREFIX: &str = "params.";

pub(crate) fn param_input(name: &str) -> String {
    format!("{PARAM_PREFIX}{name}")
}

impl Live for PatchNode {
    type State = ();
    const TYPE: &str = "patch";

    fn node(&self) -> &LiveNode {
        &self.node
    }

    fn node_mut(&mut self) -> &mut LiveNode {
        &mut self.node
    }

    fn gives(&mut self, files: &Files) -> Result<Gives> {
        if let (None, Some(path)) = (&self.patch, &self.path) {
            self.patch = Some(Patch::load(files, path).map_err(refused)?.into());
        }
        let patch = self.patch.as_ref().map(SharedPatch::get).unwrap_or_default();
        if !self.is_checked {
            let named = |error| match refused(error) {
                error if error.location().is_some() => error,
                error => self.node.error(error),
            };
            let followers = self.followers.iter().map(|name| (name, 0.0));
            for (name, value) in self.constants.iter().map(|(name, value)| (name, *value)).chain(followers) {
                patch.set_param(name, value).map_err(named)?;
            }
            let plan = patch.plan().map_err(named)?;
            if let Some(key) = plan.steps().map(Step::node).find(|node| node.node_type().name() == "note") {
                let why = format!("its patch is a voice, since it has {key}; name that file in a `poly`");
                return Err(self.node.error(why));
            }
            self.is_checked = true;
        }
        Ok(Gives::Ports(SIGNAL, patch.outputs().into_iter().map(|output| output.0).collect()))
    }

    fn inputs(&self) -> Vec<Input> {
        self.followers.iter().map(|name| Input::new(&param_input(name), LiveNode::NUMBERS)).collect()
    }

    fn update(&self, (): &mut (), _: &mut LiveContext<'_>) {}

    fn forget_files(&mut self) {
        if self.path.is_some() {
            (self.patch, self.is_checked) = (None, false);
        }
    }
}
