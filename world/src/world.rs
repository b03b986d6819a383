//! The world itself. Each feature adds its own methods beside its data.

mod entities;
mod fields;
mod hierarchy;
mod scenes;
mod tick;

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use hecs::Entity;
use patchlight_files::Files;

pub(crate) use self::entities::gone;
pub use self::fields::{Holder, Singletons};
pub use self::hierarchy::{EntityState, Meta};
use crate::actions::Actions;
use crate::animation::Sheet;
use crate::behaviour::Behaviours;
use crate::cache::Cache;
use crate::event::Events;
use crate::physics::Simulation;
use crate::prefab::Templates;
use crate::registry::Registry;
use crate::script::Scripts;
use crate::table::Tables;
use crate::{
    Animation, Body, Camera, Character, Component, Cue, Error, Machine, Map, MapObject, Physics, Result,
    Sprite, Text, TileMap, Tracks, Transform, Watch,
};

/// Entities, and all that moves them. See the [crate's page](crate) for a tour.
pub struct World {
    pub(crate) files: Files,
    pub(crate) ecs: hecs::World,
    /// Its one entity has the singletons as components.
    pub(crate) singletons: (hecs::World, Entity),
    pub(crate) registry: Registry,
    /// The entities of each name, oldest first.
    names: HashMap<String, BTreeMap<u64, Entity>>,
    spawned: u64,
    doomed: Vec<Entity>,
    /// How many callbacks are running inside each other. While any is, entities are only doomed.
    pub(crate) depth: u32,
    is_ticking: bool,
    is_clearing: bool,
    deferred: Vec<scenes::Deferred>,
    pub(crate) kept_singletons: Vec<std::any::TypeId>,

    pub(crate) time: f64,
    last_delta: f32,
    pub(crate) ticks: u64,
    pub(crate) random: fastrand::Rng,
    pub(crate) actions: Actions,
    pub(crate) pointer: Option<glam::Vec2>,
    pub(crate) events: Events,
    pub(crate) cues: Vec<Cue>,
    faults: VecDeque<Error>,

    pub(crate) behaviours: Behaviours,
    pub(crate) simulation: Simulation,
    pub(crate) scripts: Scripts,
    pub(crate) templates: Templates,
    pub(crate) tables: Tables,
    pub(crate) maps: Cache<Arc<TileMap>>,
    pub(crate) sheets: Cache<Arc<Sheet>>,
    #[cfg(feature = "draw")]
    pub(crate) art: crate::draw::Art,
}

impl World {
    /// An empty world that reads its prefabs, maps, scripts and pictures from `files`.
    pub fn new(files: &Files) -> Self {
        let mut singletons = hecs::World::new();
        let holder = singletons.spawn(());
        let mut world = Self {
            files: files.fork(),
            ecs: hecs::World::new(),
            singletons: (singletons, holder),
            registry: Registry::default(),
            names: HashMap::default(),
            spawned: 0,
            doomed: Vec::new(),
            depth: 0,
            is_ticking: false,
            is_clearing: false,
            deferred: Vec::new(),
            kept_singletons: Vec::new(),
            time: 0.0,
            last_delta: 0.0,
            ticks: 0,
            random: fastrand::Rng::with_seed(0),
            actions: Actions::default(),
            pointer: None,
            events: Events::default(),
            cues: Vec::new(),
            faults: VecDeque::new(),
            behaviours: Behaviours::default(),
            simulation: Simulation::default(),
            scripts: Scripts::default(),
            templates: Templates::default(),
            tables: Tables::default(),
            maps: Cache::new(|files, path| TileMap::load(files, path).map(Arc::new)),
            sheets: Cache::new(|files, path| Sheet::load(files, path).map(Arc::new)),
            #[cfg(feature = "draw")]
            art: crate::draw::Art::default(),
        };
        world.register_built_in().expect("the built-in components have good names");
        world
    }

    fn register_built_in(&mut self) -> Result<()> {
        self.register::<Transform>("transform")?;
        self.register::<Sprite>("sprite")?;
        self.register::<Text>("text")?;
        self.register::<Watch>("watch")?;
        self.register::<Body>("body")?;
        self.register::<Character>("character")?;
        self.register::<Physics>("physics")?;
        self.register::<Map>("map")?;
        self.register::<MapObject>("object")?;
        self.register::<Animation>("animation")?;
        self.register::<Tracks>("tracks")?;
        self.register::<Machine>("machine")?;
        #[cfg(feature = "lua")]
        self.register::<crate::Script>("script")?;
        self.register::<Camera>("camera")
    }

    /// Gives a component its name. Prefabs, saves, fields, tracks and scripts then know it, also as a singleton.
    ///
    /// What a file leaves out comes from its `Default`.
    pub fn register<T: Component>(&mut self, name: &str) -> Result<()> {
        self.registry.add::<T>(name)
    }

    /// Its files, which list all that it has read, for a watcher.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// The seconds that its ticks have covered.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// How many ticks have begun.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// A number from 0 up to 1. Scripts draw from the same series, which starts from the seed 0 and is saved.
    pub fn random(&mut self) -> f64 {
        self.random.f64()
    }

    /// Starts the random numbers anew.
    pub fn set_seed(&mut self, seed: u64) {
        self.random.seed(seed);
    }

    /// What went wrong without stopping the game, such as a script's error or a bad reload. Each was logged too.
    ///
    /// It keeps the last 100, and one of each.
    pub fn take_faults(&mut self) -> Vec<Error> {
        self.faults.drain(..).collect()
    }

    pub(crate) fn fault(&mut self, error: Error) {
        const KEPT: usize = 100;
        if !self.faults.contains(&error) {
            patchlight_files::report!(error, "{error}");
            self.faults.drain(..(self.faults.len() + 1).saturating_sub(KEPT));
            self.faults.push_back(error);
        }
    }

    /// An error with no place is put down to the entity.
    pub(crate) fn fault_of(&mut self, entity: Entity, outcome: Result<()>) {
        match outcome {
            Err(error) if error.path().is_some() => self.fault(error),
            Err(error) => self.fault(Error::new(format!("{}: {error}", self.describe(entity)))),
            Ok(()) => {}
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("entities", &self.len())
            .field("time", &self.time)
            .finish_non_exhaustive()
    }
}
