use std::any::{Any, type_name};
use std::collections::VecDeque;
use std::fmt;

use crate::events::Owner;
use crate::{Error, Layer, Result, Scene, Tasks, Transition};

type AnyLayer<Game> = Box<dyn Layer<Game>>;

/// The stack of scenes. The top one runs, and those under it are paused.
///
/// Changes take effect when every layer has had this tick, update or draw, in the order that they were asked for.
/// One whose scene has something to load waits for that, and so do those after it. What is asked for meanwhile is
/// dropped if the layer that asked has exited or been paused by then. The game ends with its last scene.
///
/// ```
/// # use patchlight::prelude::*;
/// # fn level() -> Scene { Scene::new("level") }
/// # fn start(cx: &mut Context) {
/// cx.scenes.replace(level()).with(Transition::fade(0.5));
/// # }
/// ```
pub struct Scenes<Game: 'static = ()> {
    /// From the bottom up.
    pub(crate) names: Vec<String>,
    pub(crate) changes: VecDeque<SceneChange<Game>>,
    pub(crate) is_in_transition: bool,
    pub(crate) is_quitting: bool,
    /// Whether changes from an earlier tick or frame are waiting for a load.
    pub(crate) is_held_up: bool,
    /// The layer that is being called.
    pub(crate) caller: Owner,
    /// The layers of all scenes and the overlays, in the order in which they entered. The one that is being called is out.
    pub(crate) layers: Vec<(Owner, Option<AnyLayer<Game>>)>,
    tasks: Tasks,
}

/// A change to the [`Scenes`] that has been asked for.
pub struct SceneChange<Game: 'static = ()> {
    /// How many scenes leave first.
    pub(crate) leaving: usize,
    pub(crate) scene: Option<Scene<Game>>,
    pub(crate) transition: Option<Transition>,
    /// If it was asked for during a load: by whom.
    pub(crate) asker: Option<Owner>,
}

impl<Game> Scenes<Game> {
    pub(crate) fn new(tasks: &Tasks) -> Self {
        Self {
            names: Vec::new(),
            changes: VecDeque::new(),
            is_in_transition: false,
            is_quitting: false,
            is_held_up: false,
            caller: Owner(0),
            layers: Vec::new(),
            tasks: tasks.clone(),
        }
    }

    /// Another layer by its type, in any open scene, paused or not. Of several, it is the one that entered last.
    pub fn layer<T: Layer<Game>>(&self) -> Result<&T> {
        let mut layers = self.layers.iter().rev().filter_map(|(_, layer)| layer.as_deref());
        layers.find_map(|layer| (layer as &dyn Any).downcast_ref()).ok_or_else(no_layer::<T>)
    }

    /// The same, to change it. This is how a menu reaches the game under it.
    pub fn layer_mut<T: Layer<Game>>(&mut self) -> Result<&mut T> {
        let mut layers = self.layers.iter_mut().rev().filter_map(|(_, layer)| layer.as_deref_mut());
        layers.find_map(|layer| (layer as &mut dyn Any).downcast_mut()).ok_or_else(no_layer::<T>)
    }

    /// Opens a scene over the others, which are paused, and hidden unless it is [see-through](Scene::see_through).
    pub fn push(&mut self, scene: Scene<Game>) -> &mut SceneChange<Game> {
        self.ask(0, Some(scene))
    }

    /// Closes the top scene. The one under it goes on from where it was.
    pub fn pop(&mut self) -> &mut SceneChange<Game> {
        self.ask(1, None)
    }

    /// Closes the top scene, and opens another.
    pub fn replace(&mut self, scene: Scene<Game>) -> &mut SceneChange<Game> {
        self.ask(1, Some(scene))
    }

    /// Closes all scenes, and opens another.
    pub fn replace_all(&mut self, scene: Scene<Game>) -> &mut SceneChange<Game> {
        self.ask(usize::MAX, Some(scene))
    }

    /// How far the scene that is loading has come, from 0 to 1, or `None` if none is.
    pub fn progress(&self) -> Option<f32> {
        self.changes.iter().find_map(SceneChange::progress)
    }

    /// Ends the game when every layer has had this tick, update or draw. No layer is asked whether it may.
    pub fn quit(&mut self) {
        self.is_quitting = true;
    }

    /// Withdraws the changes that have not taken effect, and cancels their loading.
    pub fn cancel(&mut self) {
        self.changes.clear();
    }

    /// Whether a change is waiting, or a transition is showing.
    pub fn is_changing(&self) -> bool {
        self.is_in_transition || !self.changes.is_empty()
    }

    /// The names of the open scenes, from the bottom up.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.names.iter().map(String::as_str)
    }

    /// The name of the scene that is running.
    pub fn top(&self) -> Option<&str> {
        self.names().next_back()
    }

    fn ask(&mut self, leaving: usize, scene: Option<Scene<Game>>) -> &mut SceneChange<Game> {
        let name = scene.as_ref().map(Scene::name).filter(|_| self.is_held_up);
        let is_same =
            |change: &SceneChange<Game>| name.is_some() && change.scene.as_ref().map(Scene::name) == name;
        if let Some(index) = self.changes.iter().position(is_same) {
            return &mut self.changes[index];
        }
        let (scene, asker) =
            (scene.map(|scene| scene.start_loading(&self.tasks)), self.is_held_up.then_some(self.caller));
        self.changes.push_back_mut(SceneChange { leaving, scene, transition: None, asker })
    }
}

impl<Game> SceneChange<Game> {
    /// Goes from the old picture to the new by a transition, and not at a stroke.
    pub fn with(&mut self, transition: Transition) {
        self.transition = Some(transition);
    }

    pub(crate) fn progress(&self) -> Option<f32> {
        self.scene.as_ref()?.progress()
    }
}

impl<Game> fmt::Debug for Scenes<Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.names).finish()
    }
}

impl<Game> fmt::Debug for SceneChange<Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SceneChange").field("scene", &self.scene).finish_non_exhaustive()
    }
}

fn no_layer<T>() -> Error {
    Error::Invalid(format!("no other layer that is open is a `{}`", type_name::<T>()))
}
