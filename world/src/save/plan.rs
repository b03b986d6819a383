//! A save that has been read and checked against the game as it is today, so that restoring it cannot fail.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use hecs::Entity;
use patchlight_files::{self as files, Location};
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::prefab::Prefab;
use crate::registry::{Field, Registered};
use crate::value::{Entries, Origin, Reading};
use crate::{EntityState, Error, Link, Result, Value, World};

/// The number by which a save knows an entity. A link in a plan is the [stand-in](Link::stand_in) for one.
pub(super) type Id = u32;

#[derive(Default)]
pub(super) struct Plan {
    pub head: Value,
    /// Oldest first.
    pub entities: Vec<NewEntity>,
    /// Indices of those that have a parent, each after its parent.
    pub parents_first: Vec<usize>,
    pub instances: Vec<NewInstance>,
    pub singletons: Steps,
    pub systems: Entries,
    pub ids: Ids,
    /// What is dropped, one of each kind.
    pub losses: Vec<Error>,
    pub told: HashSet<String>,
    /// The bytes that the defaults of left-out fields have taken so far.
    pub filled_in: usize,
    /// By their paths in the save.
    pub pins: HashMap<String, Option<Arc<Field>>>,
}

pub(super) struct NewInstance {
    pub prefab: Arc<Prefab>,
    /// For each part.
    pub members: SmallVec<[Id; 1]>,
    pub pinned: SmallVec<[(u32, Arc<Field>); 1]>,
    pub is_scene: bool,
}

#[derive(Default)]
pub(super) struct NewEntity {
    pub id: Id,
    /// An index into the instances, and a part of that.
    pub member: Option<(usize, u32)>,
    /// Whether the steps give all its components, so that it takes none from its part.
    pub is_whole: bool,
    /// Whether an update of the game has added it.
    pub is_new: bool,
    pub parent: Option<Id>,
    pub steps: Steps,
    pub own: Option<Box<Own>>,
}

/// What few entities have. `None` is as the prefab says.
#[derive(Default)]
pub(super) struct Own {
    pub name: Option<SmolStr>,
    pub state: Option<EntityState>,
    pub is_kept: bool,
    /// Its children's order, if that is not their age.
    pub children: Vec<Id>,
    /// Where its parent is named.
    pub parent: Option<Location>,
}

pub(super) type Steps = SmallVec<[Step; 1]>;

pub(super) enum Step {
    Set(Arc<Field>, Value),
    Put(Arc<Registered>, Value),
    Remove(Arc<Registered>),
}

#[derive(Default)]
pub(super) struct Ids {
    /// How many the save itself gives out.
    pub saved: usize,
    /// With those of new parts, and of entities that are only linked to.
    pub count: usize,
    gone: HashMap<String, Id>,
}

impl Ids {
    pub fn new(saved: usize) -> Self {
        Self { saved, count: saved, gone: HashMap::default() }
    }

    pub fn fresh(&mut self) -> Id {
        self.count += 1;
        self.count as Id - 1
    }

    fn link(&mut self, text: &str, location: &Location) -> Result<Entity> {
        let id = match (text.parse::<usize>(), self.gone.get(text)) {
            (Ok(id), _) if id < self.saved => id as Id,
            (_, Some(&id)) => id,
            _ if text.starts_with("gone") => {
                let id = self.fresh();
                self.gone.insert(text.into(), id);
                id
            }
            _ => {
                let count = self.saved;
                return Err(location
                    .error(format!("there is no entity {text}: the save has {count}, counted from 0")));
            }
        };
        Ok(Link::stand_in(id as usize))
    }

    pub fn read(&mut self, value: &files::Value, is_exact: bool) -> Result<Value> {
        let link = &mut |text: &str, location: &Location| self.link(text, location);
        Reading { origin: Origin::Save, link, is_exact }.value(value)
    }

    pub fn read_link(&mut self, value: &files::Value) -> Result<Option<Id>> {
        Ok(self.read(value, false)?.to::<Link>()?.get().map(Entity::id))
    }
}

impl Plan {
    /// Ten thousand entities may have lost the same field.
    pub fn lose(&mut self, loss: Error) {
        if self.told.insert(loss.message().into()) {
            self.losses.push(loss);
        }
    }

    /// The field by the name that it has today, if the game still has its component.
    pub fn pinned_field(&mut self, world: &World, path: &str) -> Option<Arc<Field>> {
        if let Some(known) = self.pins.get(path) {
            return known.clone();
        }
        let renamed = world.registry.field(path).ok().and_then(|field| {
            let (component, rest) = (&field.component, field.rest());
            match component.unaliased(&component.default, rest) {
                today if today == rest => Some(Arc::clone(&field)),
                today => world.registry.field(&format!("{}.{today}", component.name)).ok(),
            }
        });
        self.pins.entry(path.into()).or_insert(renamed).clone()
    }

    /// Orders the entities that have a parent. One whose parent the game has lost is left with none.
    pub fn sort_parents(&mut self) -> Result<()> {
        if self.entities.iter().all(|entity| entity.parent.is_none()) {
            return Ok(());
        }
        let mut index_of = vec![None; self.ids.count];
        for (index, entity) in self.entities.iter().enumerate() {
            index_of[entity.id as usize] = Some(index);
        }
        let (mut order, mut children) = (Vec::new(), vec![Vec::new(); self.entities.len()]);
        for index in 0..self.entities.len() {
            match self.entities[index].parent.map(|parent| index_of[parent as usize]) {
                Some(Some(parent)) => children[parent].push(index),
                Some(None) => {
                    self.entities[index].parent = None;
                    self.lose(self.at_parent(
                        index,
                        "the game has no such parent any more, so its child is left with none",
                    ));
                    order.push(index);
                }
                None => order.push(index),
            }
        }
        let (roots, mut next) = (order.len(), 0);
        while let Some(&parent) = order.get(next) {
            order.append(&mut children[parent]);
            next += 1;
        }
        // What no root leads to hangs from a ring.
        let named =
            |index: &&usize| self.entities[**index].own.as_ref().is_some_and(|own| own.parent.is_some());
        match children.iter().flatten().filter(named).min() {
            Some(&index) => Err(self.at_parent(index, "this entity is under itself")),
            None => {
                self.parents_first = order.split_off(roots);
                Ok(())
            }
        }
    }

    fn at_parent(&self, index: usize, message: &str) -> Error {
        self.entities[index].own.iter().flat_map(|own| &own.parent).fold(Error::new(message), Error::or_at)
    }
}
