//! The scenes that are open, and their layers.

use std::time::Duration;

use super::Shared;
use super::running::Running;
use crate::assets::AnyAsset;
use crate::clock::Clock;
use crate::events::Owner;
use crate::input::Input;
use crate::layers::Place;
use crate::render::FrameLayer;
use crate::scene::ReadyScene;
use crate::{Error, Layer, LayerSettings, LayerState, Layers, Result};

pub(super) struct Stage<Game: 'static> {
    /// From the bottom up, as their names are in `Scenes`. One more, the last, holds the overlays.
    pub scenes: Vec<OpenScene<Game>>,
    entered: u64,
    /// Those of layers that have exited since the last picture. A newcomer with one would get their previous frames.
    spent_labels: Vec<String>,
}

pub(crate) struct OpenScene<Game: 'static> {
    pub layers: Layers<Game>,
    /// In step with the settings in `layers`.
    pub(super) running: Vec<Running>,
    is_see_through: bool,
    _assets: Vec<AnyAsset>,
}

impl<Game> OpenScene<Game> {
    fn new(is_see_through: bool, assets: Vec<AnyAsset>) -> Self {
        Self { layers: Layers::new(), running: Vec::new(), is_see_through, _assets: assets }
    }
}

impl<Game> Stage<Game> {
    pub fn new() -> Self {
        Self { scenes: vec![OpenScene::new(true, Vec::new())], entered: 0, spent_labels: Vec::new() }
    }

    /// From the bottom up.
    pub fn layers(&self) -> impl Iterator<Item = &Running> {
        self.scenes.iter().flat_map(|scene| &scene.running)
    }

    pub fn layers_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Running> {
        self.scenes.iter_mut().flat_map(|scene| &mut scene.running)
    }

    /// From the top down.
    pub fn inputs(&mut self) -> impl Iterator<Item = &mut Input> {
        self.layers_mut().rev().flat_map(Running::inputs)
    }

    pub fn find(&mut self, id: Owner) -> Option<(&mut OpenScene<Game>, usize)> {
        self.scenes.iter_mut().find_map(|scene| {
            scene.running.iter().position(|running| running.id == id).map(|index| (scene, index))
        })
    }

    /// The frames to draw: those of the scenes, and those of the overlays.
    pub fn show<'a>(
        &'a mut self,
        clock: &'a Clock,
    ) -> (impl Iterator<Item = FrameLayer<'a>>, impl Iterator<Item = FrameLayer<'a>>) {
        self.spent_labels.clear();
        let count = self.scenes.len() - 1;
        let frames = |scenes: &'a mut [OpenScene<Game>]| {
            scenes.iter_mut().flat_map(|scene| &mut scene.running).filter_map(|running| running.show(clock))
        };
        let (scenes, overlays) = self.scenes.split_at_mut(count);
        (frames(scenes), frames(overlays))
    }

    /// Works out who is paused and who is seen. `is_waiting` pauses the top scene too.
    pub fn refresh(&mut self, clock: &Clock, is_waiting: bool) -> Result<()> {
        let (mut is_held, mut is_covered) = (false, false);
        for (depth, scene) in self.scenes.iter_mut().rev().enumerate() {
            is_held |= depth > 1 || depth == 1 && is_waiting;
            for (running, settings) in scene.running.iter_mut().zip(&mut scene.layers.settings).rev() {
                settings.is_paused = is_held || settings.state() != LayerState::Active;
                is_held |= !settings.is_paused && settings.pauses_below();
                running.is_shown = !is_covered && settings.state() != LayerState::Hidden;
                running.clock.set_speed(clock, if settings.is_paused { 0.0 } else { settings.time_scale() });
                running.sound.follow(settings)?;
            }
            is_covered |= !scene.is_see_through;
        }
        Ok(())
    }

    pub fn open_overlays(&mut self, overlays: ReadyScene<Game>, shared: &mut Shared<Game>) -> Result<()> {
        self.enter_all(self.scenes.len() - 1, overlays.layers, shared)
    }

    pub fn open(&mut self, scene: ReadyScene<Game>, shared: &mut Shared<Game>) -> Result<()> {
        if scene.layers.is_empty() {
            return Err(Error::Invalid(format!("the scene `{}` has no layer", scene.name)));
        }
        let at = self.scenes.len() - 1;
        self.scenes.insert(at, OpenScene::new(scene.is_see_through, scene.assets));
        shared.scenes.names.push(scene.name);
        self.enter_all(at, scene.layers, shared)
    }

    /// Closes the top scene, whose sound takes `fade` to end.
    pub fn close(&mut self, fade: Duration, shared: &mut Shared<Game>) -> Result<()> {
        let Some(at) = self.scenes.len().checked_sub(2) else { return Ok(()) };
        let outcome = self.exit_all(at, fade, shared);
        self.scenes.remove(at);
        shared.scenes.names.pop();
        outcome
    }

    pub fn close_all(&mut self, shared: &mut Shared<Game>) -> Result<()> {
        let exits = (0..self.scenes.len()).rev().map(|at| self.exit_all(at, Duration::ZERO, shared));
        exits.fold(Ok(()), Result::and)
    }

    /// Returns whether there was one.
    pub fn drop_an_empty_scene(&mut self, shared: &mut Shared<Game>) -> bool {
        let mut scenes = self.scenes[..self.scenes.len() - 1].iter();
        let Some(at) = scenes.position(|scene| scene.running.is_empty()) else { return false };
        self.scenes.remove(at);
        shared.scenes.names.remove(at);
        true
    }

    pub fn enter(
        &mut self,
        (at, index): (usize, usize),
        name: String,
        layer: Box<dyn Layer<Game>>,
        shared: &mut Shared<Game>,
    ) -> Result<()> {
        self.entered += 1;
        let is_taken =
            self.layers().any(|running| running.label == name) || self.spent_labels.contains(&name);
        let label =
            if is_taken || name.contains('#') { format!("{name}#{}", self.entered) } else { name.clone() };
        let scene = &mut self.scenes[at];
        scene.running.insert(index, Running::new(Owner(self.entered), label, shared)?);
        shared.scenes.layers.push((Owner(self.entered), Some(layer)));
        scene.layers.settings.insert(index, LayerSettings::new(name));
        shared
            .call(scene, index, |layer, cx| layer.enter(cx))
            .and_then(|()| {
                let running = &mut self.scenes[at].running[index];
                running.sound.follow_frame(&mut running.frame)
            })
            .inspect_err(|_| _ = self.take((at, index), shared))
    }

    pub fn exit(
        &mut self,
        (at, index): (usize, usize),
        fade: Duration,
        shared: &mut Shared<Game>,
    ) -> Result<()> {
        let outcome = shared.call(&mut self.scenes[at], index, |layer, cx| layer.exit(cx));
        outcome.and(self.take((at, index), shared).sound.fade_out(fade))
    }

    fn enter_all(
        &mut self,
        at: usize,
        layers: Vec<(String, Box<dyn Layer<Game>>)>,
        shared: &mut Shared<Game>,
    ) -> Result<()> {
        layers.into_iter().try_for_each(|(name, layer)| {
            let index = self.scenes[at].layers.make_room(&name, &Place::Top)?;
            self.enter((at, index), name, layer, shared)
        })
    }

    /// From the top down, even if one fails.
    fn exit_all(&mut self, at: usize, fade: Duration, shared: &mut Shared<Game>) -> Result<()> {
        let exits =
            (0..self.scenes[at].running.len()).rev().map(|index| self.exit((at, index), fade, shared));
        exits.fold(Ok(()), Result::and)
    }

    fn take(&mut self, (at, index): (usize, usize), shared: &mut Shared<Game>) -> Running {
        self.scenes[at].layers.settings.remove(index);
        let running = self.scenes[at].running.remove(index);
        shared.events.forget(running.id);
        shared.scenes.layers.retain(|(id, _)| *id != running.id);
        self.spent_labels.push(running.label.clone());
        running
    }
}
