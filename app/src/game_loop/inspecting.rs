//! Shows the game to the inspector.

use super::GameLoop;
use crate::inspector::{Sight, Subject};

impl<Game> GameLoop<Game> {
    pub(super) fn inspect(&mut self) {
        let shared = &mut self.shared;
        if !shared.inspector.begin(shared.clock.now(), &mut self.renderer) && !shared.inspector.has_traces() {
            return;
        }
        let scenes = self.stage.scenes.iter_mut();
        let layers = scenes.flat_map(|scene| scene.running.iter_mut().zip(&scene.layers.settings));
        let layers = layers.map(|(running, settings)| Subject {
            label: &running.label,
            settings,
            input: &running.input,
            ui: &running.ui.ui,
            frame: &mut running.frame,
            audio: &mut running.sound.audio,
            frame_audio: running.sound.soundtrack.audio(),
        });
        shared.inspector.show(&mut Sight {
            layers: layers.collect(),
            mixer: &mut shared.mixer.audio,
            renderer: &self.renderer,
            window: &shared.window,
            fonts: shared.assets.fonts(),
            files: shared.assets.files(),
        });
        // Each call of a layer has taken its own mistakes. These are the inspector's, and must not be laid to the next.
        for mistake in self.stage.layers_mut().filter_map(|running| running.input.take_unknown()) {
            crate::logs::warn!("in the inspector: {mistake}");
        }
    }
}
