//! What touches what.

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;
use hecs::Entity;
use indexmap::IndexMap;
use rapier2d::prelude::{
    ColliderHandle, ColliderSet, CollisionEvent, ContactPair, EventHandler, RigidBodyHandle, RigidBodySet,
    SoftBodySet, SoftBodyTearEvent,
};

use super::resumed::Resumed;
use super::simulation::{Simulation, Tag};
use crate::shape::solid::ours;
use crate::{Event, World};

/// How old a contact is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ContactPhase {
    /// It began in this tick.
    Start,
    /// It began earlier.
    Continue,
    /// They have parted, or one of them is gone.
    End,
}

/// Two colliders that touch, seen from the first.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// How old it is.
    pub phase: ContactPhase,
    /// The first one's entity.
    pub entity: Entity,
    /// The second one's. At the end of a contact, either may have been despawned.
    pub other: Entity,
    /// The unit vector out of the other, which points up for one who stands on it. It is zero for a trigger, and at the end.
    pub normal: Vec2,
    /// Where they touch, if there is a normal.
    pub point: Vec2,
    tags: [Arc<Tag>; 2],
}

impl Contact {
    fn new(phase: ContactPhase, tags: [Arc<Tag>; 2], (normal, point): Geometry) -> Self {
        Self { phase, entity: tags[0].entity, other: tags[1].entity, normal, point, tags }
    }

    /// The name of the first collider.
    pub fn collider(&self) -> &str {
        &self.tags[0].name
    }

    /// The name of the second.
    pub fn other_collider(&self) -> &str {
        &self.tags[1].name
    }

    /// Whether one of them is a trigger.
    pub fn is_trigger(&self) -> bool {
        self.tags.iter().any(|tag| tag.is_trigger)
    }

    fn flipped(self) -> Self {
        let [one, other] = self.tags;
        Self::new(self.phase, [other, one], (Vec2::ZERO - self.normal, self.point))
    }
}

/// A normal out of the second collider, and a point.
pub(super) type Geometry = (Vec2, Vec2);
/// The one with the lower handle comes first.
type Pair = [ColliderHandle; 2];
type Ordered<K, V> = IndexMap<K, V, foldhash::fast::FixedState>;

#[derive(Default)]
pub(super) struct Contacts {
    pub heard: Heard,
    /// What each character touched at the end of its last step. The engine does not see all of that, as they keep a gap.
    pub felt: Ordered<RigidBodyHandle, Vec<(Pair, Geometry)>>,
    /// All of that, as of the last tick.
    walked: Ordered<Pair, Geometry>,
    touching: Ordered<Pair, Touch>,
    /// The starts and ends of the last tick.
    edges: Vec<Contact>,
    pub resumed: Resumed,
}

/// A system that hears the contacts of its entities.
#[derive(Clone, Copy)]
pub(crate) struct Listener {
    /// Whether it has any entity at all.
    pub is_there: fn(&World) -> bool,
    pub wants: fn(&World, Entity) -> bool,
    pub hear: fn(&mut World, &Contact),
}

struct Touch {
    tags: [Arc<Tag>; 2],
    /// The tick in which it started.
    since: u64,
    /// Whether the engine sees it.
    is_heard: bool,
}

fn sorted([one, other]: Pair, (normal, point): Geometry) -> (Pair, Geometry) {
    match one.into_raw_parts() < other.into_raw_parts() {
        true => ([one, other], (normal, point)),
        false => ([other, one], (Vec2::ZERO - normal, point)),
    }
}

impl Contacts {
    /// The colliders of each contact that lasts.
    pub fn tags(&self) -> impl Iterator<Item = &[Arc<Tag>; 2]> {
        self.touching.values().map(|touch| &touch.tags).chain(self.resumed.tags())
    }

    fn end(&mut self, pair: Pair) {
        if !self.walked.contains_key(&pair) && self.touching.get(&pair).is_some_and(|touch| !touch.is_heard) {
            let ended = self.touching.swap_remove(&pair);
            self.edges
                .extend(ended.map(|touch| Contact::new(ContactPhase::End, touch.tags, Geometry::default())));
        }
    }
}

#[derive(Default)]
pub(super) struct Heard(Mutex<Vec<(CollisionEvent, Geometry)>>);

impl EventHandler for Heard {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        pair: Option<&ContactPair>,
    ) {
        let geometry =
            pair.filter(|_| event.started()).and_then(|pair| geometry(colliders, pair, event.collider1()));
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((event, geometry.unwrap_or_default()));
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

fn geometry(colliders: &ColliderSet, pair: &ContactPair, first: ColliderHandle) -> Option<Geometry> {
    let active = pair.manifolds().iter().filter(|manifold| !manifold.data.solver_contacts.is_empty());
    let deepest = active.filter_map(|manifold| Some((manifold, manifold.find_deepest_contact()?)));
    let (manifold, contact) = deepest.min_by(|a, b| a.1.dist.total_cmp(&b.1.dist))?;
    let point = manifold.subshape_pos1().map_or(contact.local_p1, |part| *part * contact.local_p1);
    let normal = if pair.collider1 == first { -manifold.data.normal } else { manifold.data.normal };
    Some((ours(normal), ours(*colliders.get(pair.collider1)?.position() * point)))
}

impl World {
    /// The contacts of the last tick, each pair once: those that started or ended, and then those that continue.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        contacts_where(self, |_| true)
    }

    /// Those of one entity, seen from it.
    pub fn contacts_of(&self, entity: Entity) -> impl Iterator<Item = Contact> {
        let own = contacts_where(self, move |one| one == entity);
        own.map(move |contact| if contact.entity == entity { contact } else { contact.flipped() })
    }
}

pub(super) fn collect_contacts(world: &mut World) {
    let Simulation { contacts, engine, .. } = world.systems.get_mut();
    let mut heard = std::mem::take(contacts.heard.0.get_mut().unwrap_or_else(PoisonError::into_inner));
    contacts.edges.clear();
    contacts.felt.retain(|body, _| engine.bodies.contains(*body));
    let felt = contacts
        .felt
        .values()
        .flatten()
        .filter(|(pair, _)| pair.iter().all(|&it| engine.colliders.contains(it)));
    let felt = Vec::from_iter(felt.map(|&(pair, geometry)| sorted(pair, geometry)));
    let before = std::mem::replace(&mut contacts.walked, felt.iter().copied().collect());
    for (event, geometry) in heard.drain(..) {
        let (pair, geometry) = sorted([event.collider1(), event.collider2()], geometry);
        if event.started() {
            start_contact(world, pair, geometry);
        }
        if let Some(touch) = world.systems.get_mut::<Simulation>().contacts.touching.get_mut(&pair) {
            touch.is_heard = event.started();
            world.systems.get_mut::<Simulation>().contacts.end(pair);
        }
    }
    before.into_keys().for_each(|pair| world.systems.get_mut::<Simulation>().contacts.end(pair));
    felt.into_iter().for_each(|(pair, geometry)| start_contact(world, pair, geometry));
    let mut resumed = std::mem::take(&mut world.systems.get_mut::<Simulation>().contacts.resumed);
    let parted = resumed.take_parted(world);
    let contacts = &mut world.systems.get_mut::<Simulation>().contacts;
    contacts
        .edges
        .extend(parted.into_iter().map(|tags| Contact::new(ContactPhase::End, tags, Geometry::default())));
    contacts.resumed = resumed;
    contacts.heard.0 = Mutex::new(heard);
}

fn start_contact(world: &mut World, pair: Pair, geometry: Geometry) {
    let [Some(one), Some(other)] = pair.map(|handle| world.systems.get::<Simulation>().tag(handle).cloned())
    else {
        return;
    };
    let contacts = &mut world.systems.get_mut::<Simulation>().contacts;
    if (one.is_trigger && other.is_trigger) || contacts.touching.contains_key(&pair) {
        return;
    } else if contacts.resumed.take([&one, &other]) {
        contacts.touching.insert(pair, Touch { tags: [one, other], since: 0, is_heard: false });
        return;
    }
    for (sender, other) in [(&one, &other), (&other, &one)] {
        if let Some(name) = &sender.event {
            let event = Event { source: Some(sender.entity), other: Some(other.entity), ..Event::new(name) };
            world.events.post(event).unwrap_or_else(|error| patchlight_files::report!(error, "{error}"));
        }
    }
    let tags = [one, other];
    contacts.touching.insert(pair, Touch { tags: tags.clone(), since: world.clock.ticks, is_heard: false });
    contacts.edges.push(Contact::new(ContactPhase::Start, tags, geometry));
}

fn contacts_where(world: &World, wanted: impl Fn(Entity) -> bool + Copy) -> impl Iterator<Item = Contact> {
    let (contacts, engine) =
        (&world.systems.get::<Simulation>().contacts, &world.systems.get::<Simulation>().engine);
    let is_wanted = move |tags: &[Arc<Tag>; 2]| tags.iter().any(|tag| wanted(tag.entity));
    let older =
        contacts.touching.iter().filter(move |(_, it)| it.since < world.clock.ticks && is_wanted(&it.tags));
    let continuing = older.map(|(pair, touch)| {
        let heard =
            || geometry(&engine.colliders, engine.narrow_phase.contact_pair(pair[0], pair[1])?, pair[0]);
        let geometry = contacts.walked.get(pair).copied().or_else(heard);
        Contact::new(ContactPhase::Continue, touch.tags.clone(), geometry.unwrap_or_default())
    });
    contacts.edges.iter().filter(move |edge| is_wanted(&edge.tags)).cloned().chain(continuing)
}

pub(super) fn deliver_contacts(world: &mut World) {
    let mut listeners = world.systems.get::<Simulation>().hooks.listeners.clone();
    listeners.retain(|listener| (listener.is_there)(world));
    if listeners.is_empty() {
        return;
    }
    let listens = |entity| listeners.iter().any(|listener| (listener.wants)(world, entity));
    for contact in Vec::from_iter(contacts_where(world, listens)) {
        for side in [contact.clone(), contact.flipped()] {
            listeners.iter().for_each(|listener| (listener.hear)(world, &side));
        }
    }
}
