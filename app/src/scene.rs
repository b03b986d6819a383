use std::fmt;

use crate::assets::{AnyAsset, Progress};
use crate::{Asset, Job, Layer, Result, Task, Tasks};

/// Named layers that enter and leave together, such as a title screen or a level. [`Scenes`](crate::Scenes) opens it.
///
/// ```
/// # use patchlight::prelude::*;
/// struct World(Vec<u8>);
/// struct Score;
/// # impl Layer for World {}
/// # impl Layer for Score {}
/// # fn generate_row() -> u8 { 0 }
///
/// fn level() -> Scene {
///     Scene::new("level")
///         .load_layer("world", |job| {
///             let rows = (0..100).inspect(|&row| job.report(row as f32 / 100.0)).map(|_| generate_row());
///             Ok(World(rows.collect()))
///         })
///         .layer("score", Score)
/// }
/// ```
#[must_use = "a scene does nothing until it is opened"]
pub struct Scene<Game: 'static = ()> {
    name: String,
    is_see_through: bool,
    layers: Vec<(String, Coming<Game>)>,
    needs: Vec<AnyAsset>,
}

/// A scene that has nothing more to load.
pub(crate) struct ReadyScene<Game: 'static> {
    pub name: String,
    pub is_see_through: bool,
    pub layers: Vec<(String, Box<dyn Layer<Game>>)>,
    /// To be kept for as long as it is open.
    pub assets: Vec<AnyAsset>,
}

type Loaded<Game> = Result<Box<dyn Layer<Game> + Send>>;
type Work<Game> = Box<dyn FnOnce(&Job) -> Loaded<Game> + Send>;

enum Coming<Game: 'static> {
    Ready(Box<dyn Layer<Game>>),
    Waiting(Work<Game>),
    Loading(Task<Loaded<Game>>),
}

impl<Game> Scene<Game> {
    /// A scene with no layers yet.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), is_see_through: false, layers: Vec::new(), needs: Vec::new() }
    }

    /// Puts a layer on top of those so far.
    pub fn layer(mut self, name: &str, layer: impl Layer<Game>) -> Self {
        self.layers.push((name.into(), Coming::Ready(layer.into_box())));
        self
    }

    /// The same for a layer that another thread makes. The scene opens when that is done, and the game runs on meanwhile.
    pub fn load_layer<L: Layer<Game> + Send>(
        mut self,
        name: &str,
        load: impl FnOnce(&Job) -> Result<L> + Send + 'static,
    ) -> Self {
        let work: Work<Game> = Box::new(|job| Ok(Box::new(load(job)?)));
        self.layers.push((name.into(), Coming::Waiting(work)));
        self
    }

    /// Makes the scene wait until this asset has loaded, or has failed and has its placeholder.
    pub fn needs<T: Send + Sync + 'static>(mut self, asset: &Asset<T>) -> Self {
        self.needs.push(asset.untyped());
        self
    }

    /// Leaves the scene under it in sight, paused, as a pause menu does. Its layers can read that as `below`.
    pub fn see_through(self) -> Self {
        Self { is_see_through: true, ..self }
    }

    /// Asking for a scene of this name while it loads does nothing.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn start_loading(mut self, tasks: &Tasks) -> Self {
        let start = |(name, layer)| match layer {
            Coming::Waiting(work) => (name, Coming::Loading(tasks.spawn_with(work))),
            other => (name, other),
        };
        self.layers = self.layers.into_iter().map(start).collect();
        self
    }

    /// `None` if it has nothing to load. Each asset and each layer counts alike.
    pub(crate) fn progress(&self) -> Option<f32> {
        let assets = self.needs.len() as f32;
        let (done, count) =
            self.tasks().fold((Progress::of(&self.needs).fraction() * assets, assets), |sum, task| {
                (sum.0 + if task.is_done() { 1.0 } else { task.progress() }, sum.1 + 1.0)
            });
        (count > 0.0).then(|| done / count)
    }

    pub(crate) fn is_loaded(&self) -> bool {
        Progress::of(&self.needs).is_done() && self.tasks().all(Task::is_done)
    }

    /// Waits for all that is loading.
    pub(crate) fn finish(self) -> Result<ReadyScene<Game>> {
        self.needs.iter().for_each(AnyAsset::settle);
        let finish = |(name, layer)| match layer {
            Coming::Ready(layer) => Ok((name, layer)),
            Coming::Loading(task) => Ok((name, task.wait()?? as Box<dyn Layer<Game>>)),
            Coming::Waiting(work) => {
                Ok((name, Tasks::inline().spawn_with(work).wait()?? as Box<dyn Layer<Game>>))
            }
        };
        let layers = self.layers.into_iter().map(finish).collect::<Result<_>>()?;
        Ok(ReadyScene { name: self.name, is_see_through: self.is_see_through, layers, assets: self.needs })
    }

    fn tasks(&self) -> impl Iterator<Item = &Task<Loaded<Game>>> {
        self.layers
            .iter()
            .filter_map(|(_, layer)| if let Coming::Loading(task) = layer { Some(task) } else { None })
    }
}

impl<Game> fmt::Debug for Scene<Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layers: Vec<_> = self.layers.iter().map(|layer| &layer.0).collect();
        f.debug_struct("Scene").field("name", &self.name).field("layers", &layers).finish()
    }
}
