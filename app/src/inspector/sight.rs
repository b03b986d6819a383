//! What the inspector can reach in one frame.

use std::path::PathBuf;

use super::graphs::Domain;
use crate::audio::Audio;
use crate::files::Files;
use crate::graph::Plan;
use crate::input::Input;
use crate::render::{Fonts, Frame, Renderer};
use crate::ui::Ui;
use crate::{LayerSettings, Result, Window};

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
}

/// One running graph.
pub(super) enum Live<'a> {
    Frame(&'a mut Frame),
    Audio(&'a mut Audio),
}

impl Sight<'_> {
    /// The labels of those who have a graph in a domain.
    pub(super) fn owners(&self, domain: Domain) -> Vec<String> {
        let layers = self.layers.iter().map(|layer| layer.label);
        (domain == Domain::Audio).then_some(MIXER).into_iter().chain(layers).map(String::from).collect()
    }

    pub(super) fn graph(&mut self, domain: Domain, owner: &str) -> Option<Live<'_>> {
        let layer = self.layers.iter_mut().find(|layer| layer.label == owner);
        match domain {
            Domain::Frame => layer.map(|layer| Live::Frame(layer.frame)),
            Domain::Audio if owner == MIXER => Some(Live::Audio(self.mixer)),
            Domain::Audio => layer.map(|layer| Live::Audio(layer.audio)),
        }
    }
}

impl Live<'_> {
    pub fn plan(&mut self) -> Result<Plan> {
        Ok(match self {
            Self::Frame(frame) => frame.plan()?,
            Self::Audio(audio) => audio.plan().clone(),
        })
    }

    pub fn file(&self) -> Option<(Files, PathBuf)> {
        let file = match self {
            Self::Frame(frame) => frame.file(),
            Self::Audio(audio) => audio.file(),
        };
        // Reading through the graph's own list would hide a save from whoever watches it.
        file.map(|(files, path)| (files.fork(), path.into()))
    }

    pub fn reload_as(&mut self, text: &str) -> Result<()> {
        match self {
            Self::Frame(frame) => Ok(frame.reload_as(text)?),
            Self::Audio(audio) => Ok(audio.reload_as(text)?),
        }
    }
}
