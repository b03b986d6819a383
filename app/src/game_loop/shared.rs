use super::stage::OpenScene;
use crate::clock::Clock;
use crate::files::SaveSlots;
use crate::input::{Devices, Span};
use crate::inspector::Inspector;
use crate::player_bindings::PlayerBindings;
use crate::sound::Mixer;
use crate::{Assets, Config, Context, Error, Events, Layer, Result, Scenes, Services, Tasks, Window};

/// The parts of a context that all layers share.
pub(crate) struct Shared<Game: 'static> {
    pub game: Game,
    pub events: Events<Game>,
    pub scenes: Scenes<Game>,
    pub services: Services,
    pub devices: Devices,
    pub bindings: PlayerBindings,
    pub assets: Assets,
    pub tasks: Tasks,
    pub config: Config,
    pub saves: SaveSlots,
    pub mixer: Mixer,
    pub window: Window,
    pub inspector: Inspector,
    pub clock: Clock,
    /// Whether ticks are running, or the frame's update and draw.
    pub span: Span,
    /// Whether widgets can be declared: from the start of the update to the end of the drawing.
    pub is_drawing_up: bool,
}

impl<Game> Shared<Game> {
    /// Calls one of a layer's regular callbacks or handlers. If that fails after an edit in the inspector, the edit gives way.
    pub(super) fn run(
        &mut self,
        scene: &mut OpenScene<Game>,
        index: usize,
        callback: impl FnOnce(&mut dyn Layer<Game>, &mut Context<Game>) -> Result<()>,
    ) -> Result<()> {
        self.call(scene, index, callback).or_else(|error| self.inspector.take_blame(error))
    }

    /// Calls one layer of a scene, with its context.
    pub(super) fn call<T>(
        &mut self,
        scene: &mut OpenScene<Game>,
        index: usize,
        callback: impl FnOnce(&mut dyn Layer<Game>, &mut Context<Game>) -> Result<T>,
    ) -> Result<T> {
        let running = &mut scene.running[index];
        (scene.layers.current, self.events.caller, self.scenes.caller) = (index, running.id, running.id);
        running.input.show(self.span);
        running.camera.screen = running.canvas.screen_size(self.window.size());
        if self.is_drawing_up {
            running.ui.open(&self.window, running.clock.frame_time(&self.clock).real_delta());
        }
        let place = self.scenes.layers.iter().position(|(id, _)| *id == running.id);
        let taken = place.and_then(|place| Some((place, self.scenes.layers[place].1.take()?)));
        let (place, mut layer) =
            taken.ok_or_else(|| Error::Invalid("a layer was called after its panic".into()))?;
        let mut cx = Context {
            game: &mut self.game,
            time: match self.span {
                Span::Tick => running.clock.tick_time(&self.clock),
                _ => running.clock.frame_time(&self.clock),
            },
            input: &mut running.input,
            canvas: &mut running.canvas,
            camera: &mut running.camera,
            #[cfg(feature = "ui")]
            ui: &mut running.ui.ui,
            frame: &mut running.frame,
            #[cfg(feature = "audio")]
            audio: &mut running.sound.audio,
            #[cfg(feature = "audio")]
            mixer: &mut self.mixer.audio,
            layers: &mut scene.layers,
            scenes: &mut self.scenes,
            events: &mut self.events,
            services: &mut self.services,
            devices: &mut self.devices,
            assets: &self.assets,
            tasks: &self.tasks,
            config: &mut self.config,
            saves: &self.saves,
            window: &mut self.window,
            inspector: &mut self.inspector,
            bindings: &mut self.bindings,
            #[cfg(feature = "audio")]
            soundtrack: &mut running.sound.soundtrack,
            readbacks: &mut running.readbacks,
        };
        let outcome = callback(layer.as_mut(), &mut cx);
        self.scenes.layers[place].1 = Some(layer);
        let outcome = outcome?;
        running.camera.screen = running.canvas.screen_size(self.window.size());
        self.bindings.review(&mut running.input);
        match running.input.take_unknown() {
            Some(slip) => {
                Err(Error::Invalid(format!("in the layer `{}`: {slip}", scene.layers.this().name())))
            }
            None => Ok(outcome),
        }
    }
}
