use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Shape;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BodyKind {
    /// Nothing.
    Static,
    /// Its transform and its velocity. It pushes and carries other bodies, and nothing stops it.
    Kinematic,
    /// Gravity, forces and collisions.
    #[default]
    Dynamic,
}

/// What gives an entity a place in the physics: the component `body`.
///
/// ```
/// # use patchlight_world::{*, glam::vec2};
/// let mut world = World::new(&Files::new());
/// let floor = Body::new(BodyKind::Static).with("floor", Shape::Box(vec2(400.0, 20.0)));
/// let ball = Body::new(BodyKind::Dynamic).with("ball", Collider::new(Shape::Circle(8.0)).bounce(0.3));
/// world.spawn((floor, Transform::at([0.0, 110.0])));
/// let ball = world.spawn((ball,));
///
/// (0..180).for_each(|_| world.tick(1.0 / 60.0));
/// assert!((world.global(ball).unwrap().position.y - 92.0).abs() < 0.2);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Body {
    /// What moves it. With a [`Character`](crate::Character), that does.
    pub kind: BodyKind,
    /// In pixels a second, in the world's directions.
    pub velocity: Vec2,
    /// In radians a second, clockwise.
    pub spin: f32,
    /// Multiplies the gravity that it feels.
    pub gravity_scale: f32,
    /// The rate at which it loses velocity: after `t` seconds, `exp(-damping * t)` of it is left.
    pub damping: f32,
    /// The same for its spin.
    pub spin_damping: f32,
    /// Keeps collisions from turning it.
    pub fixed_rotation: bool,
    /// No dynamic body passes through a static one. A bullet passes through no moving one either, but other bullets.
    pub bullet: bool,
    /// In place of the mass that follows from its colliders.
    pub mass: Option<f32>,
    colliders: Watched<Collider>,
    forces: Watched<Vec2>,
}

/// A map that knows whether the physics has seen it as it is, which saves comparing it in each tick.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Watched<T> {
    entries: BTreeMap<String, T>,
    #[serde(skip)]
    seen_by: Seen,
}

impl<T: PartialEq> PartialEq for Watched<T> {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

/// A copy of a body is new to the physics.
#[derive(Debug, Default)]
struct Seen(Option<hecs::Entity>);

impl Clone for Seen {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Body {
    /// One with no colliders yet.
    pub fn new(kind: BodyKind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// Adds a collider or a plain shape, in place of any with that name.
    #[must_use]
    pub fn with(mut self, name: &str, collider: impl Into<Collider>) -> Self {
        self.colliders_mut().insert(name.into(), collider.into());
        self
    }

    /// With this velocity.
    #[must_use]
    pub fn moving(self, velocity: impl Into<Vec2>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Its colliders, by name.
    pub fn colliders(&self) -> &BTreeMap<String, Collider> {
        &self.colliders.entries
    }

    /// Its colliders, to change. The contacts of those that change end, and start anew.
    pub fn colliders_mut(&mut self) -> &mut BTreeMap<String, Collider> {
        self.colliders.seen_by.0 = None;
        &mut self.colliders.entries
    }

    /// The forces that act on its centre of mass, by name.
    pub fn forces(&self) -> &BTreeMap<String, Vec2> {
        &self.forces.entries
    }

    /// Its forces, to change. Each acts until it is removed.
    pub fn forces_mut(&mut self) -> &mut BTreeMap<String, Vec2> {
        self.forces.seen_by.0 = None;
        &mut self.forces.entries
    }

    pub(super) fn is_seen_by(&self, entity: hecs::Entity) -> bool {
        [self.colliders.seen_by.0, self.forces.seen_by.0] == [Some(entity); 2]
    }

    pub(super) fn set_seen_by(&mut self, entity: hecs::Entity) {
        self.colliders.seen_by.0 = Some(entity);
        self.forces.seen_by.0 = Some(entity);
    }
}

impl Default for Body {
    fn default() -> Self {
        Self {
            kind: BodyKind::default(),
            velocity: Vec2::ZERO,
            spin: 0.0,
            gravity_scale: 1.0,
            damping: 0.0,
            spin_damping: 0.0,
            fixed_rotation: false,
            bullet: false,
            mass: None,
            colliders: Watched::default(),
            forces: Watched::default(),
        }
    }
}

/// One shape of a body, and what it is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Collider {
    /// It follows the entity's scale.
    pub shape: Shape,
    /// From the entity's origin.
    pub offset: Vec2,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// Between two colliders, the root of their product counts.
    pub friction: f32,
    /// The share of its speed that an impact leaves. Between two colliders, the greater counts.
    pub bounce: f32,
    /// The mass of a square [unit](crate::Physics::unit) of it.
    pub density: f32,
    /// Makes it report contacts, and neither stop nor weigh anything.
    pub trigger: bool,
    /// An [event](crate::Event) that is sent to all whenever one of its contacts starts.
    pub event: Option<String>,
    /// Makes it solid only for what comes from above.
    pub one_way: bool,
    /// The groups that it is in. With none, it is in `default`. A world has 32 at most.
    pub groups: Vec<String>,
    /// If any are given, it meets only those groups.
    pub meets: Vec<String>,
    /// It meets nothing that is only in these groups.
    pub ignores: Vec<String>,
}

impl Collider {
    /// A solid one, with a friction of 0.5 and no bounce.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            offset: Vec2::ZERO,
            rotation: 0.0,
            friction: 0.5,
            bounce: 0.0,
            density: 1.0,
            trigger: false,
            event: None,
            one_way: false,
            groups: Vec::new(),
            meets: Vec::new(),
            ignores: Vec::new(),
        }
    }

    /// At this offset.
    #[must_use]
    pub fn at(self, offset: impl Into<Vec2>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// With this friction.
    #[must_use]
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// With this bounce.
    #[must_use]
    pub fn bounce(self, bounce: f32) -> Self {
        Self { bounce, ..self }
    }

    /// As a trigger.
    #[must_use]
    pub fn trigger(self) -> Self {
        Self { trigger: true, ..self }
    }

    /// With an event to send.
    #[must_use]
    pub fn event(self, name: &str) -> Self {
        Self { event: Some(name.into()), ..self }
    }

    /// As a one-way platform.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { one_way: true, ..self }
    }

    /// In one more group.
    #[must_use]
    pub fn group(mut self, group: &str) -> Self {
        self.groups.push(group.into());
        self
    }

    /// With one more group that it [meets](Self#structfield.meets).
    #[must_use]
    pub fn meets(mut self, group: &str) -> Self {
        self.meets.push(group.into());
        self
    }

    /// With one more group that it ignores.
    #[must_use]
    pub fn ignores(mut self, group: &str) -> Self {
        self.ignores.push(group.into());
        self
    }
}

/// A square of 16 pixels.
impl Default for Collider {
    fn default() -> Self {
        Self::new(Shape::Box(Vec2::splat(16.0)))
    }
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}
