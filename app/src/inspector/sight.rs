//! What the inspector can reach in one frame.

use std::fmt;

use crate::audio::Audio;
use crate::files::Files;
use crate::graph::editor::RunningGraph;
use crate::input::Input;
use crate::render::{Fonts, Frame, Renderer};
use crate::ui::Ui;
use crate::{LayerSettings, Window};

/// No layer's label starts so.
const MIXER: &str = "#mixer";

pub(crate) struct Sight<'a> {
    /// From the bottom up.
    pub layers: Vec<Subject<'a>>,
    pub mixer: &'a mut Audio,
    pub renderer: &'a Renderer,
    pub window: &'a Window,
    pub fonts: &'a Fonts,
    pub files: Files,
}

pub(crate) struct Subject<'a> {
    pub label: &'a str,
    pub settings: &'a LayerSettings,
    pub input: &'a Input,
    pub ui: &'a Ui,
    pub frame: &'a mut Frame,
    pub audio: &'a mut Audio,
    /// That of the patches in its frame.
    pub frame_audio: Option<&'a mut Audio>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Domain {
    Frame,
    Audio,
}

/// Names one running graph from frame to frame.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct GraphId {
    pub domain: Domain,
    /// A layer's label, or the mixer's.
    pub owner: String,
}

/// One running graph.
pub(super) enum Live<'a> {
    Frame(&'a mut Frame),
    Audio(&'a mut Audio),
}

impl Sight<'_> {
    /// All that there are in a domain.
    pub(super) fn graphs(&self, domain: Domain) -> Vec<GraphId> {
        let owners = (domain == Domain::Audio)
            .then_some(MIXER)
            .into_iter()
            .chain(self.layers.iter().map(|layer| layer.label));
        owners.map(|owner| GraphId { domain, owner: owner.into() }).collect()
    }

    pub(super) fn graph(&mut self, id: &GraphId) -> Option<Live<'_>> {
        let layer = self.layers.iter_mut().find(|layer| layer.label == id.owner);
        match id.domain {
            Domain::Frame => layer.map(|layer| Live::Frame(layer.frame)),
            Domain::Audio if id.owner == MIXER => Some(Live::Audio(self.mixer)),
            Domain::Audio => layer.map(|layer| Live::Audio(layer.audio)),
        }
    }

    /// The sound whose nodes are among a graph's cards.
    pub(super) fn sound(&mut self, id: &GraphId) -> Option<&mut Audio> {
        let layer = self.layers.iter_mut().find(|layer| layer.label == id.owner);
        match id.domain {
            Domain::Frame => layer?.frame_audio.as_deref_mut(),
            Domain::Audio if id.owner == MIXER => Some(self.mixer),
            Domain::Audio => Some(layer?.audio),
        }
    }
}

impl GraphId {
    pub fn label(&self) -> &str {
        self.owner.trim_start_matches('#')
    }
}

impl fmt::Display for GraphId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the {} of `{}`",
            if self.domain == Domain::Frame { "frame" } else { "patch" },
            self.label()
        )
    }
}

impl Live<'_> {
    pub fn graph(&mut self) -> &mut dyn RunningGraph {
        match self {
            Self::Frame(frame) => *frame,
            Self::Audio(audio) => *audio,
        }
    }
}
