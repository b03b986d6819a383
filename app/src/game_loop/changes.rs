//! What layers have asked for, carried out when all have had their turn.

use std::time::Duration;

use super::{Cast, GameLoop};
use crate::layers::Change;
use crate::{Context, Error, Layer, Result, SceneChange};

/// More changes than this in one go are taken for layers that keep opening each other.
const CHANGE_LIMIT: usize = 1000;

impl<Game> GameLoop<Game> {
    /// There is nothing to show yet, so this waits for what the scenes load.
    pub(super) fn open_first(&mut self, Cast { scenes, overlays }: Cast<Game>) -> Result<()> {
        self.shared.mixer.follow(&self.shared.config)?;
        let scenes: Vec<_> =
            scenes.into_iter().map(|scene| scene.start_loading(&self.shared.tasks)).collect();
        self.stage.open_overlays(overlays.finish()?, &mut self.shared)?;
        for scene in scenes {
            self.stage.open(scene.finish()?, &mut self.shared)?;
        }
        self.settle()
    }

    /// Delivers events and makes changes, also those that come of it, and then lets the layers' settings take effect.
    pub(super) fn settle(&mut self) -> Result<()> {
        for _ in 0..CHANGE_LIMIT {
            self.deliver_events()?;
            if self.shared.scenes.is_quitting || !(self.change_a_layer()? || self.change_a_scene()?) {
                self.shared.scenes.is_in_transition = self.passage.is_some();
                self.shared.scenes.is_held_up = !self.shared.scenes.changes.is_empty();
                let is_waiting = self.passage.as_ref().is_some_and(|passage| passage.wake.is_some());
                return self.stage.refresh(&self.shared.clock, is_waiting);
            }
        }
        Err(Error::Invalid(format!(
            "layers or scenes changed {CHANGE_LIMIT} times in a row; does one open itself?"
        )))
    }

    /// Opens the scene that was loading, if its time has come. That is always at a tick, which a recording can name.
    pub(super) fn open_loaded(&mut self) -> Result<()> {
        let next = self.shared.scenes.changes.front().and_then(|change| change.scene.as_ref());
        let Some(scene) = next.filter(|_| !self.shared.scenes.is_quitting) else { return Ok(()) };
        if self.feed.has_loaded(scene.is_loaded(), self.shared.clock.now())?
            && let Some(change) = self.shared.scenes.changes.pop_front()
        {
            self.change_scene(change)?;
            self.stage.refresh(&self.shared.clock, false)?;
            let stage = &mut self.stage;
            let mut is_running = |asker| {
                stage.find(asker).is_some_and(|(scene, index)| !scene.layers.settings[index].is_paused)
            };
            self.shared.scenes.changes.retain(|change| change.asker.is_none_or(&mut is_running));
            self.settle()?;
        }
        Ok(())
    }

    /// Hands an error to each layer from the top down, until one has dealt with it.
    pub(super) fn offer(
        &mut self,
        error: Error,
        handler: fn(&mut dyn Layer<Game>, Error, &mut Context<Game>) -> Result<()>,
    ) -> Result<()> {
        let mut outcome = Err(error);
        for scene in self.stage.scenes.iter_mut().rev() {
            for index in (0..scene.running.len()).rev() {
                outcome = outcome
                    .or_else(|error| self.shared.call(scene, index, |layer, cx| handler(layer, error, cx)));
            }
        }
        outcome
    }

    fn change_a_layer(&mut self) -> Result<bool> {
        let mut scenes = self.stage.scenes.iter_mut().enumerate();
        let Some((at, change)) = scenes.find_map(|(at, scene)| Some((at, scene.layers.changes.pop_front()?)))
        else {
            return Ok(self.stage.drop_an_empty_scene(&mut self.shared));
        };
        let layers = &self.stage.scenes[at].layers;
        let leaving = match change {
            Change::Insert(name, ..) if layers.has(&name) => None,
            Change::Insert(name, layer, place) => {
                let index = layers.make_room(&name, &place)?;
                return self.stage.enter((at, index), name, layer, &mut self.shared).map(|()| true);
            }
            Change::Remove(name) => layers.position(&name).ok(),
            Change::Pop => layers.settings.len().checked_sub(1),
        };
        let exit = |index| self.stage.exit((at, index), Duration::ZERO, &mut self.shared);
        leaving.map(exit).transpose().map(|_| true)
    }

    fn change_a_scene(&mut self) -> Result<bool> {
        let change = self.shared.scenes.changes.pop_front_if(|change| change.progress().is_none());
        change.map(|change| self.change_scene(change)).transpose().map(|done| done.is_some())
    }

    fn change_scene(
        &mut self,
        SceneChange { leaving, scene, transition, .. }: SceneChange<Game>,
    ) -> Result<()> {
        let scene = match scene.map(|scene| scene.finish()).transpose() {
            Ok(scene) => scene,
            Err(error) => return self.offer(error, |layer, error, cx| layer.load_failed(error, cx)),
        };
        let (now, files) = (self.shared.clock.now(), self.shared.assets.files());
        self.passage =
            transition.map(|transition| transition.begin(now, &self.renderer, &files)).transpose()?;
        let fade = self.passage.as_ref().map_or(Duration::ZERO, |passage| passage.length);
        let leaving = leaving.min(self.shared.scenes.names.len());
        for _ in 0..leaving {
            self.stage.close(fade, &mut self.shared)?;
        }
        if leaving > 0 && scene.is_some() {
            self.reloader.unload_soon();
        }
        scene.map_or(Ok(()), |scene| self.stage.open(scene, &mut self.shared))
    }
}
