use std::collections::BTreeMap;

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{Ease, Repeat};
use crate::value::Kind;
use crate::world::gone;
use crate::{Error, Link, Meta, Result, Value, World};

/// An entity's tracks, by name: the component `tracks`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tracks(pub(crate) BTreeMap<String, Track>);

impl std::ops::Deref for Tracks {
    type Target = BTreeMap<String, Track>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl std::ops::DerefMut for Tracks {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Takes one field of a registered component through keyframes. Numbers, and vectors, colours and tables of them, are
/// eased, and anything else jumps.
///
/// ```
/// # use patchlight_world::*;
/// let mut world = World::new(&Files::new());
/// let ghost = world.spawn((Sprite::default(),));
/// world.animate(ghost, Track::new("sprite.opacity").key(2.0, 0.0, Ease::Linear)?)?;
/// world.tick(0.5);
/// assert_eq!(world.field::<f32>(ghost, "sprite.opacity")?, 0.75);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Track {
    /// Its path, such as `transform.position.x`.
    pub field: String,
    /// Whose field it is, if not its own entity's. The track stops when that one is gone.
    pub target: Link,
    /// Unless one is at time 0, it starts from the value that the field has.
    pub keys: Vec<Keyframe>,
    /// What it does at its last key.
    pub repeat: Repeat,
    /// Adds its keys to the value that the field had at its start.
    pub relative: bool,
    /// Whether it runs. One that has ended starts again when this is set.
    pub playing: bool,
    /// Its seconds so far.
    pub time: f32,
    start: Option<Value>,
    /// The keys in order, in the field's own form.
    #[serde(skip)]
    ready: Vec<Keyframe>,
}

/// One keyframe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Keyframe {
    /// In seconds.
    pub time: f32,
    /// What the field is then.
    pub value: Value,
    /// How it gets there from the key before.
    #[serde(default)]
    pub ease: Ease,
}

impl Default for Track {
    fn default() -> Self {
        Self::new("")
    }
}

impl Track {
    /// One that plays once.
    pub fn new(field: &str) -> Self {
        Self {
            field: field.into(),
            target: Link::NONE,
            keys: Vec::new(),
            repeat: Repeat::Once,
            relative: false,
            playing: true,
            time: 0.0,
            start: None,
            ready: Vec::new(),
        }
    }

    /// With one more key.
    pub fn key(mut self, time: f32, value: impl Serialize, ease: Ease) -> Result<Self> {
        self.keys.push(Keyframe { time, value: Value::new(value)?, ease });
        Ok(self)
    }

    /// With this end.
    #[must_use]
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// With keys that count from the field's first value.
    #[must_use]
    pub fn relative(self) -> Self {
        Self { relative: true, ..self }
    }

    fn prepare(&mut self, world: &World, target: Entity) -> Result<()> {
        let (name, rest) = self.field.split_once('.').unwrap_or((&self.field, ""));
        let (whole, registered) = (world.value(target.into(), name)?, world.registry.require(name)?.1);
        let normal = |value: &Value| {
            let mut whole = whole.clone();
            whole.set(rest, value.clone())?;
            registered.normal(name, &whole)?.require(rest)
        };
        let start = normal(self.start.get_or_insert(world.value(target.into(), &self.field)?))?;
        let mut ready = Vec::new();
        for key in &self.keys {
            // A script may have written it.
            let value = normal(&key.value.clone().confined())?;
            let value =
                if self.relative { combine(&start, &value, &|start, value| start + value) } else { None }
                    .unwrap_or(value);
            ready.push(Keyframe { time: key.time.max(0.0), value, ease: key.ease });
        }
        ready.sort_by(|a, b| a.time.total_cmp(&b.time));
        if ready.first().ok_or_else(|| Error::new("it has no keys"))?.time > 0.0 {
            ready.insert(0, Keyframe { time: 0.0, value: start, ease: Ease::Linear });
        }
        self.ready = ready;
        Ok(())
    }

    fn advance(&mut self, delta: f32) -> Value {
        let length = self.ready.last().map_or(0.0, |key| key.time);
        self.time += delta;
        let time = match self.repeat {
            Repeat::Loop | Repeat::PingPong if length > 0.0 => {
                self.time =
                    self.time.rem_euclid(if self.repeat == Repeat::Loop { length } else { 2.0 * length });
                length - (length - self.time).abs()
            }
            // Ticks that add up to its length fall short of it by a rounding error.
            _ if self.time < length - 1e-3 * delta => self.time,
            _ => {
                (self.playing, self.time) = (false, 0.0);
                length
            }
        };
        let next = self.ready.partition_point(|key| key.time <= time).max(1);
        let from = &self.ready[next - 1];
        let blended = self.ready.get(next).and_then(|to| {
            let share = f64::from(to.ease.apply((time - from.time) / (to.time - from.time)));
            combine(&from.value, &to.value, &|from, to| from + (to - from) * share)
        });
        blended.unwrap_or_else(|| from.value.clone())
    }
}

/// Number by number, if they have one form. Whole numbers stay whole.
fn combine(one: &Value, other: &Value, mix: &impl Fn(f64, f64) -> f64) -> Option<Value> {
    let part = |one: &Value, other: &Value| combine(one, other, mix).unwrap_or_else(|| one.clone());
    let kind = match (&one.kind, &other.kind) {
        (Kind::Whole(one), Kind::Whole(other)) => Kind::Whole(mix(*one as f64, *other as f64).round() as i64),
        (Kind::Vector(one), Kind::Vector(other)) => {
            Kind::Vector([0, 1].map(|axis| mix(one[axis], other[axis])))
        }
        (Kind::List(one), Kind::List(other)) if one.len() == other.len() => {
            Kind::List(one.iter().zip(other).map(|(one, other)| part(one, other)).collect())
        }
        (Kind::Table(one), Kind::Table(other)) | (Kind::Choice(one), Kind::Choice(other))
            if one.keys().eq(other.keys()) =>
        {
            Kind::Table(
                one.iter()
                    .zip(other.values())
                    .map(|((key, one), other)| (key.clone(), part(one, other)))
                    .collect(),
            )
        }
        _ => Kind::Number(mix(one.as_number()?, other.as_number()?)),
    };
    Some(kind.into())
}

impl World {
    /// Starts a track on an entity. It is named by its field, as `sprite_opacity`, and so takes over from the last one there.
    pub fn animate(&mut self, entity: Entity, mut track: Track) -> Result<()> {
        track.prepare(self, track.target.get().unwrap_or(entity))?;
        if !self.ecs.satisfies::<&Tracks>(entity) {
            self.insert(entity, Tracks::default())?;
        }
        self.get_mut::<Tracks>(entity)
            .ok_or_else(|| gone(entity))?
            .0
            .insert(track.field.replace('.', "_"), track);
        Ok(())
    }

    pub(crate) fn tick_tracks(&mut self, delta: f32) {
        for entity in self.oldest_first::<&Tracks>(Meta::is_active) {
            let Some(mut tracks) = self.get_mut::<Tracks>(entity).map(std::mem::take) else { continue };
            for (name, track) in tracks.0.iter_mut().filter(|(_, track)| track.playing) {
                let target = track.target.get().unwrap_or(entity);
                track.playing = self.contains(target);
                if track.playing
                    && let Err(error) = self.play_track(entity, name, track, target, delta)
                {
                    track.playing = false;
                    self.fault_of(
                        entity,
                        Err(Error::new(format!("the track `{name}` has stopped: {error}"))),
                    );
                }
            }
            self.get_mut::<Tracks>(entity).into_iter().for_each(|place| *place = std::mem::take(&mut tracks));
        }
    }

    fn play_track(
        &mut self,
        entity: Entity,
        name: &str,
        track: &mut Track,
        target: Entity,
        delta: f32,
    ) -> Result<()> {
        if track.ready.is_empty() {
            track.prepare(self, target)?;
        }
        let value = track.advance(delta);
        self.set_value(target.into(), &track.field, value)?;
        if !track.playing {
            (track.start, track.ready) = (None, Vec::new());
            self.tell(entity, &format!("end:{name}"));
        }
        Ok(())
    }
}
