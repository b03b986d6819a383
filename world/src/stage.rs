//! A world as a layer of a game.

#[cfg(feature = "inspector")]
mod tree;

use std::fmt;
use std::path::Path;

use patchlight::audio::{Patch, Sound};
use patchlight::input::{Bindings, Button};
use patchlight::{Context, Layer, Result, Watcher};
use patchlight_files::Files;

use crate::cache::Cache;
use crate::{Cue, Error, FilePath, View, World};

/// The layer that runs a [`World`]: it feeds it input, ticks it, draws it, plays its sounds, and reloads its files.
///
/// ```no_run
/// use patchlight::{App, Assets};
/// use patchlight_world::{Stage, World};
///
/// let mut world = World::new(&Assets::find_folder("assets"));
/// world.load_scene("level.toml")?;
/// App::new("Caves", ()).layer("world", Stage::new(world).bindings("keys.toml")).run()?;
/// # Ok::<(), patchlight::Error>(())
/// ```
///
/// Each [`Event`](crate::Event) that is for all also goes to the game's [bus](patchlight::Events).
/// A left click sends the event `click` to the entity that it [picks](World::pick).
///
/// To add systems or widgets, keep it in a layer of your own, and pass `enter`, `tick`, `update` and `draw` on to it.
pub struct Stage {
    /// The world.
    pub world: World,
    /// Whether the [debug overlay](World::draw_debug) shows.
    pub debug: bool,
    bindings: Option<FilePath>,
    sounds: Cache<Sound>,
    watcher: Option<Watcher>,
    /// How many files are watched, and the frames since that was compared.
    watched: (usize, u32),
    #[cfg(feature = "inspector")]
    tree: tree::Tree,
}

impl Stage {
    /// A layer for a world.
    pub fn new(world: World) -> Self {
        Self {
            world,
            debug: false,
            bindings: None,
            sounds: Cache::new(load_sound),
            watcher: None,
            watched: (0, 0),
            #[cfg(feature = "inspector")]
            tree: tree::Tree::default(),
        }
    }

    /// Binds the actions of a `kind = "input"` file among the world's files, when it enters.
    #[must_use]
    pub fn bindings(self, path: impl AsRef<Path>) -> Self {
        Self { bindings: Some(FilePath::of(path)), ..self }
    }

    /// What its camera shows. With no camera in the world, that is what the layer's shows.
    fn view<Game>(&self, cx: &Context<Game>, fraction: f32) -> View {
        let size = cx.canvas.screen_size(cx.window.size());
        let own = || View {
            zoom: cx.camera.zoom(),
            rotation: cx.camera.rotation(),
            ..View::new(cx.camera.position(), size)
        };
        self.world.view(size, fraction).unwrap_or_else(own)
    }

    fn play<Game>(&mut self, cue: &Cue, cx: &mut Context<Game>) -> crate::Result<()> {
        let mut play = self.sounds.get(self.world.files(), &cue.path)?.once().gain(cue.gain).speed(cue.speed);
        play = cue.params.iter().fold(play, |play, (name, value)| play.with(name.as_str(), *value));
        let refused = |error: patchlight::audio::Error| Error::in_file(cue.path.as_str(), error.to_string());
        if let Some(at) = cue.at {
            let view = self.view(cx, 1.0);
            let width = view.size.x / view.zoom;
            cx.audio.set_listener(view.position, view.rotation).map_err(refused)?;
            play = play.position(at).range(width / 2.0, 2.0 * width);
        }
        cx.audio.play(play).map(drop).map_err(refused)
    }

    fn watch(&mut self) {
        self.watched = (self.world.files().list().len(), 0);
        if let Some(Err(error)) = self.watcher.as_mut().map(|watcher| watcher.watch(self.world.files())) {
            patchlight_files::report!(warn, "{error}");
        }
    }
}

impl<Game: 'static> Layer<Game> for Stage {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        if let Some(path) = &self.bindings {
            cx.input.bind_all(&Bindings::load(self.world.files(), path)?);
        }
        self.watcher = Watcher::new().inspect_err(|error| patchlight_files::report!(warn, "{error}")).ok();
        self.world.set_input(cx.input);
        self.world.settle();
        self.watch();
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Game>) -> Result<()> {
        self.world.set_input(cx.input);
        // By the view of the last tick and not of the last frame, so that a replay picks the same.
        let pointer = cx
            .input
            .pointer()
            .map(|at| cx.canvas.window_to_screen(at, cx.window.size(), cx.window.scale_factor()));
        let pointer = pointer.map(|at| self.view(cx, 1.0).camera().screen_to_world(at));
        self.world.set_pointer(pointer);
        if let Some(picked) =
            pointer.filter(|_| cx.input.went_down(Button::MOUSE_LEFT)).and_then(|at| self.world.pick(at))
        {
            self.world.send(picked, "click", pointer)?;
        }
        self.world.tick(cx.time.delta());
        for cue in self.world.take_cues() {
            self.play(&cue, cx).unwrap_or_else(|error| self.world.fault(error));
        }
        for event in self.world.events().iter().filter(|event| event.target.is_none()) {
            cx.events.send(event.clone());
        }
        Ok(())
    }

    fn update(&mut self, _: &mut Context<Game>) -> Result<()> {
        /// How often it looks for files that the world has newly read, in frames.
        const PERIOD: u32 = 30;
        self.watched.1 += 1;
        if self.watcher.as_mut().is_some_and(Watcher::changed) {
            self.world.reload().err().into_iter().for_each(|error| self.world.fault(error));
            self.sounds.refresh(self.world.files()).into_iter().for_each(|error| self.world.fault(error));
            self.watch();
        } else if self.watched.1.is_multiple_of(PERIOD) && self.world.files().list().len() != self.watched.0 {
            self.watch();
        }
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        #[cfg(feature = "inspector")]
        cx.inspector.panel("World", |ui| self.tree.show(ui, &mut self.world, &mut self.debug));
        let (fraction, view) = (cx.time.fraction(), self.view(cx, cx.time.fraction()));
        if self.world.view(view.size, fraction).is_some() {
            cx.camera.look_at(view.position);
            cx.camera.set_zoom(view.zoom);
            cx.camera.set_rotation(view.rotation);
        }
        self.world.draw(cx.canvas, &view, fraction);
        if self.debug {
            self.world.draw_debug(cx.canvas, &view, fraction);
        }
        Ok(())
    }
}

fn load_sound(files: &Files, path: &FilePath) -> crate::Result<Sound> {
    let sound = if path.has_extension("toml") {
        Patch::load(files, path).and_then(Sound::from_patch)
    } else {
        Sound::load(files, path)
    };
    sound.map_err(|error| Error::new(error.to_string()))
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stage").field("world", &self.world).finish_non_exhaustive()
    }
}
