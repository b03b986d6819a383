//! Which entities were made from which prefab, so that edits can reach them and saves can leave out what they share.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use hecs::Entity;
use smallvec::{SmallVec, smallvec};

use super::Prefab;
use crate::Value;
use crate::registry::Field;

/// It lasts as long as any of its members, so one that is kept outlives its scene as a part of it.
#[derive(Clone)]
pub(crate) struct Instance {
    pub prefab: Arc<Prefab>,
    /// For each part. Those that are gone stay listed, or an edit would bring them back.
    pub members: SmallVec<[Option<Entity>; 1]>,
    /// The fields that it was spawned with, each with its part, in the order of those.
    pub pinned: SmallVec<[(u32, Arc<Field>); 1]>,
    /// Whether it was loaded as the scene, and not spawned into one.
    pub is_scene: bool,
    living: u32,
}

impl Instance {
    pub fn member(&self, part: usize) -> Option<Entity> {
        *self.members.get(part)?
    }

    /// A value of the template, with links to this instance.
    pub fn own(&self, value: &Value) -> Value {
        value.relinked(|link| self.member((*self.prefab.targets.get(link.id() as usize)?)? as usize))
    }

    /// Whether a field of a part was given at the spawn, is inside one that was, or with `or_holds` has one inside it.
    pub fn is_pinned(&self, part: usize, path: &str, or_holds: bool) -> bool {
        let is_within = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let first = self.pinned.partition_point(|pin| (pin.0 as usize) < part);
        let mut pins =
            self.pinned[first..].iter().take_while(|pin| pin.0 as usize == part).map(|pin| &*pin.1.path);
        pins.any(|pin| is_within(path, pin) || or_holds && is_within(pin, path))
    }
}

/// An entity's place in an instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Membership {
    pub instance: u32,
    pub part: u32,
}

#[derive(Default)]
pub(crate) struct Instances {
    slots: Vec<Option<Instance>>,
    vacant: Vec<u32>,
}

impl Instances {
    /// Gives the place of its root, which is held until it is [left](Self::leave) once more than it is joined.
    #[inline]
    pub fn add(&mut self, prefab: Arc<Prefab>) -> Membership {
        let members =
            if prefab.len() == 1 { SmallVec::from_buf([None]) } else { smallvec![None; prefab.len()] };
        let new = Some(Instance { prefab, members, pinned: SmallVec::new(), is_scene: false, living: 1 });
        let instance = self.vacant.pop().unwrap_or(self.slots.len() as u32);
        match self.slots.get_mut(instance as usize) {
            Some(slot) => *slot = new,
            None => self.slots.push(new),
        }
        Membership { instance, part: 0 }
    }

    pub fn join(&mut self, membership: Membership, entity: Entity) {
        self[membership].members[membership.part as usize] = Some(entity);
        self[membership].living += 1;
    }

    /// Keeps an instance until it is left.
    pub fn hold(&mut self, membership: Membership) {
        self[membership].living += 1;
    }

    pub fn leave(&mut self, membership: Membership) {
        self[membership].living -= 1;
        if self[membership].living == 0 {
            self.slots[membership.instance as usize] = None;
            self.vacant.push(membership.instance);
        }
    }

    /// No instance has a higher number.
    pub fn bound(&self) -> usize {
        self.slots.len()
    }
}

impl Index<Membership> for Instances {
    type Output = Instance;

    fn index(&self, membership: Membership) -> &Instance {
        self.slots[membership.instance as usize].as_ref().expect("an instance outlasts its members")
    }
}

impl IndexMut<Membership> for Instances {
    fn index_mut(&mut self, membership: Membership) -> &mut Instance {
        self.slots[membership.instance as usize].as_mut().expect("an instance outlasts its members")
    }
}
