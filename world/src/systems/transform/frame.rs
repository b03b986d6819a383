//! The places of many entities in one frame, each parent's worked out once.

use glam::Vec2;
use hecs::{Entity, ViewBorrow};

use super::{Transform, Transforms};
use crate::{Meta, World};

/// The places of parents, by their entities' indices. It is kept from frame to frame for its memory.
#[derive(Default)]
pub(crate) struct Ancestry {
    parents: Vec<Parent>,
    frame: u64,
    /// Those on the way up to one whose place is known.
    line: Vec<Entity>,
}

#[derive(Clone, Copy, Default)]
struct Parent {
    /// The one in which it was worked out.
    frame: u64,
    place: Transform,
    /// The cosine and sine of its rotation.
    turn: Vec2,
}

impl Parent {
    /// As [`Transform::then`].
    #[inline]
    fn then(&self, child: &Transform) -> Transform {
        let own = &self.place;
        Transform {
            position: own.position + self.turn.rotate(child.position * own.scale),
            rotation: own.rotation + own.handedness() * child.rotation,
            scale: own.scale * child.scale,
        }
    }
}

pub(crate) struct FramePlaces<'a> {
    ancestry: &'a mut Ancestry,
    transforms: &'a Transforms,
    all: ViewBorrow<'a, (&'static Meta, &'static Transform)>,
    fraction: f32,
}

impl<'a> FramePlaces<'a> {
    pub fn new(world: &'a World, ancestry: &'a mut Ancestry, fraction: f32) -> Self {
        ancestry.frame += 1;
        Self { ancestry, transforms: world.systems.get(), all: world.ecs.view(), fraction }
    }

    /// As [`World::interpolated`].
    #[inline(always)]
    pub fn of(&mut self, entity: Entity, meta: &Meta, now: &Transform) -> Transform {
        let local = self.transforms.local_at(entity, now, self.fraction);
        let place = match meta.parent {
            Some(parent) => self.parent(parent).then(&local),
            None => local,
        };
        if meta.has_children() {
            self.remember(entity, place);
        }
        place
    }

    #[inline]
    fn known(&self, entity: Entity) -> Option<Parent> {
        self.ancestry.parents.get(entity.id() as usize).filter(|it| it.frame == self.ancestry.frame).copied()
    }

    #[inline]
    fn parent(&mut self, entity: Entity) -> Parent {
        self.known(entity).unwrap_or_else(|| self.work_out(entity))
    }

    fn work_out(&mut self, entity: Entity) -> Parent {
        let mut above = Parent { turn: Vec2::X, ..Parent::default() };
        for entity in std::iter::successors(Some(entity), |&it| self.all.get(it)?.0.parent) {
            match self.known(entity) {
                Some(known) => {
                    above = known;
                    break;
                }
                None => self.ancestry.line.push(entity),
            }
        }
        while let Some(entity) = self.ancestry.line.pop() {
            let now = self.all.get(entity).map_or(Transform::IDENTITY, |(_, now)| *now);
            above = self.remember(entity, above.then(&self.transforms.local_at(entity, &now, self.fraction)));
        }
        above
    }

    #[inline]
    fn remember(&mut self, entity: Entity, place: Transform) -> Parent {
        let (parents, index) = (&mut self.ancestry.parents, entity.id() as usize);
        if index >= parents.len() {
            parents.resize(index + 1, Parent::default());
        }
        let turn = if place.rotation == 0.0 { Vec2::X } else { Vec2::from_angle(place.rotation) };
        parents[index] = Parent { frame: self.ancestry.frame, place, turn };
        parents[index]
    }
}
