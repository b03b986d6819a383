//! A world as a layer of a game.

mod store;
#[cfg(feature = "inspector")]
mod tree;

use std::fmt;
use std::path::Path;

use foldhash::HashMap;
use patchlight::assets::{AssetState, FileWatch};
use patchlight::audio::Sound;
use patchlight::input::{Bindings, Button};
use patchlight::{Asset, Assets, Context, Layer, Result};

pub(crate) use self::store::loaded;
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
/// Any other layer, such as a menu, reaches it by [`cx.scenes.layer_mut::<Stage>()`](patchlight::Scenes::layer_mut).
pub struct Stage {
    /// The world.
    pub world: World,
    /// Whether the [debug overlay](World::draw_debug) shows.
    pub debug: bool,
    bindings: Option<FilePath>,
    /// From when it has entered: the game's assets as they read the world's files, and the watch on those files.
    store: Option<(Assets, FileWatch)>,
    sounds: HashMap<FilePath, Asset<Sound>>,
    /// Those whose sounds are still being read.
    waiting: Vec<Cue>,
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
            store: None,
            sounds: HashMap::default(),
            waiting: Vec::new(),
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

    /// A sound that has to be read first starts when it is there, and the game does not wait for it.
    fn play_cues<Game>(&mut self, cx: &mut Context<Game>) {
        let store = self.store(cx).0.clone();
        for cue in [std::mem::take(&mut self.waiting), self.world.take_cues()].into_iter().flatten() {
            let sound = self.sounds.entry(cue.path.clone()).or_insert_with(|| store.load(&cue.path));
            if sound.state() == AssetState::Loading {
                self.waiting.push(cue);
            } else if let Err(error) = loaded(sound).and_then(|sound| self.play(&sound, &cue, cx)) {
                self.world.fault(error);
            }
        }
    }

    fn play<Game>(&self, sound: &Sound, cue: &Cue, cx: &mut Context<Game>) -> crate::Result<()> {
        let mut play = sound.once().gain(cue.gain).speed(cue.speed);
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

    fn store<Game>(&mut self, cx: &Context<Game>) -> &(Assets, FileWatch) {
        // The game may have put another world in its place.
        self.store.take_if(|(_, watch)| !watch.is_of(self.world.files()));
        self.store.get_or_insert_with(|| {
            self.sounds.clear();
            let store = cx.assets.reading(self.world.files());
            self.world.use_store(&store);
            (store, cx.assets.watch(self.world.files()))
        })
    }
}

impl<Game: 'static> Layer<Game> for Stage {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        if let Some(path) = &self.bindings {
            cx.input.bind_all(&Bindings::load(self.world.files(), path)?);
        }
        self.store(cx);
        self.world.set_input(cx.input);
        self.world.settle();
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
        self.play_cues(cx);
        for event in self.world.events().iter().filter(|event| event.target.is_none()) {
            cx.events.send(event.clone());
        }
        Ok(())
    }

    fn update(&mut self, cx: &mut Context<Game>) -> Result<()> {
        if self.store(cx).1.changed()
            && let Err(error) = self.world.reload()
        {
            self.world.fault(error);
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

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stage").field("world", &self.world).finish_non_exhaustive()
    }
}
