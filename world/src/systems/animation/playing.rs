//! Moving tracks on, and writing their fields.

use std::sync::Arc;

use hecs::Entity;

use super::{Ease, Keyframe, Repeat, Track, Tracks, starts};
use crate::prefab::Prefab;
use crate::registry::Field;
use crate::system::{SystemSet, Systems};
use crate::value::Kind;
use crate::world::gone;
use crate::{Error, Meta, Phase, Result, System, Value, World};

/// What a track has worked out at its start.
#[derive(Default)]
pub(super) struct Ready {
    field: Option<Arc<Field>>,
    /// In order, and in the field's own form.
    keys: Box<[Keyframe]>,
    length: f32,
    /// If the field is a decimal that can be written by itself, the way between the two keys that it last lay between.
    span: Option<Span>,
}

#[derive(Clone, Copy)]
struct Span {
    times: [f32; 2],
    numbers: [f64; 2],
    ease: Ease,
}

/// A copy may go to another entity, or another world.
impl Clone for Ready {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// It follows from the rest of its track.
impl PartialEq for Ready {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Ready {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.keys.fmt(f)
    }
}

impl Ready {
    /// The key before a time, and the one after it.
    fn around(&self, time: f32) -> (&Keyframe, Option<&Keyframe>) {
        let next = self.keys.partition_point(|key| key.time <= time).max(1);
        (&self.keys[next - 1], self.keys.get(next))
    }

    fn value_at(&self, time: f32) -> Value {
        let (from, to) = self.around(time);
        let blended = to.and_then(|to| {
            let share = f64::from(to.ease.apply((time - from.time) / (to.time - from.time)));
            combine(&from.value, &to.value, &|from, to| from + (to - from) * share)
        });
        blended.unwrap_or_else(|| from.value.clone())
    }

    #[cold]
    fn span_at(&self, time: f32) -> Span {
        let (from, to) = self.around(time);
        let numbers = [from, to.unwrap_or(from)].map(|key| key.value.as_number().unwrap_or_default());
        Span {
            times: [from.time, to.map_or(f32::INFINITY, |to| to.time)],
            numbers,
            ease: to.unwrap_or(from).ease,
        }
    }

    /// The same number as [`value_at`](Self::value_at) gives.
    #[inline]
    fn number_at(&mut self, time: f32) -> f64 {
        let Span { times: [start, end], numbers: [from, to], ease } = match self.span {
            Some(span) if span.times[0] <= time && time < span.times[1] => span,
            _ => *self.span.insert(self.span_at(time)),
        };
        from + (to - from) * f64::from(ease.apply((time - start) / (end - start)))
    }
}

impl Track {
    /// Takes its field's value for its start, and gives what the field is at its time.
    pub(super) fn start_from_field(&mut self, world: &World, target: Entity) -> Result<Value> {
        self.start = None;
        self.prepare(world, target)?;
        Ok(self.ready.value_at(self.time_after(0.0).map_or(self.ready.length, |(_, place)| place)))
    }

    fn prepare(&mut self, world: &World, target: Entity) -> Result<()> {
        let field = world.registry.field(&self.field)?;
        let normal = |value: &Value| match field
            .is_plain()
            .then(|| (field.component.try_out)(&field, value))
            .flatten()
        {
            Some(normal) => Ok(normal),
            None => {
                let whole = world.value(target.into(), &field.component.name)?;
                field.component.with_field(&whole, &field, value)?.require(field.rest())
            }
        };
        let start = normal(self.start.get_or_insert(world.read_field(target.into(), &field)?.into()))?;
        let mut keys = Vec::new();
        for key in &self.keys {
            // A script may have written it.
            let value = normal(&key.value.clone().confined())?;
            let sum = self.relative.then(|| combine(&start, &value, &|start, value| start + value)).flatten();
            keys.push(Keyframe { time: key.time.max(0.0), value: sum.unwrap_or(value), ease: key.ease });
        }
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        if keys.first().ok_or_else(|| Error::new("it has no keys"))?.time > 0.0 {
            keys.insert(0, Keyframe { time: 0.0, value: start, ease: Ease::Linear });
        }
        let is_decimal = field.is_plain()
            && keys.iter().all(|key| matches!(key.value.kind, Kind::Single(_) | Kind::Number(_)));
        self.ready =
            Ready { field: Some(field), length: keys[keys.len() - 1].time, keys: keys.into(), span: None };
        self.ready.span = is_decimal.then(|| self.ready.span_at(0.0));
        Ok(())
    }

    /// Its time after `delta`, and the time among its keys that this stands for. None if it ends then.
    #[inline]
    fn time_after(&self, delta: f32) -> Option<(f32, f32)> {
        let (time, length) = (self.time + delta, self.ready.length);
        match self.repeat {
            Repeat::Loop | Repeat::PingPong if length > 0.0 => {
                let cycle = if self.repeat == Repeat::Loop { length } else { 2.0 * length };
                let time = if (0.0..cycle).contains(&time) { time } else { time.rem_euclid(cycle) };
                Some((time, length - (length - time).abs()))
            }
            // Ticks that add up to its length fall short of it by a rounding error.
            _ => (time < length - 1e-3 * delta).then_some((time, time)),
        }
    }
}

/// Number by number, if they have one form. Whole numbers stay whole.
fn combine(one: &Value, other: &Value, mix: &impl Fn(f64, f64) -> f64) -> Option<Value> {
    let part = |one: &Value, other: &Value| combine(one, other, mix).unwrap_or_else(|| one.clone());
    let kind = match (&one.kind, &other.kind) {
        (Kind::Whole(one), Kind::Whole(other)) => Kind::Whole(mix(*one as f64, *other as f64).round() as i64),
        (Kind::Vector(one), Kind::Vector(other)) if one.len() == other.len() => {
            let mut mixed = *one;
            for (part, other) in mixed.iter_mut().zip(other.iter()) {
                *part = mix(*part, *other);
            }
            Kind::Vector(mixed)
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
            .insert(track.field.replace('.', "_"), track);
        Ok(())
    }
}

/// Most tracks move a plain field of their own entity. Those are gathered by field, and written together.
#[derive(Default)]
pub(crate) struct Tracking {
    /// In the order of their paths, so that a part of a vector is written after the whole.
    batches: Vec<Batch>,
}

struct Batch {
    field: Arc<Field>,
    /// The systems that have to be told when the field is set.
    observers: SystemSet,
    numbers: Vec<(Entity, f64)>,
    values: Vec<(Entity, Value)>,
}

impl System for Tracking {
    const NAME: &str = "tracks";
    const PHASES: &[Phase] = &[Phase::Animation];

    fn install(world: &mut World) -> Result<()> {
        world.registry.checks.parts.push(check);
        world.registry.add_built_in::<Tracks>("tracks", None)
    }

    fn tick(world: &mut World, _: Phase, delta: f32) -> Result<()> {
        let mut batches = std::mem::take(&mut world.systems.get_mut::<Self>().batches);
        let others = gather(world, &mut batches, delta);
        batches.retain(|batch| !(batch.numbers.is_empty() && batch.values.is_empty()));
        for Batch { field, numbers, values, .. } in &mut batches {
            for (entity, error) in (field.component.set_each)(&mut world.ecs, field, numbers, values) {
                stop_on(world, entity, field, &error);
            }
            numbers.clear();
            values.clear();
        }
        world.systems.get_mut::<Self>().batches = batches;
        others.into_iter().for_each(|(_, entity, first)| play(world, entity, first, delta));
        Ok(())
    }

    fn save(world: &World) -> Result<Value> {
        starts::save(world)
    }

    fn check_save(_: &mut World, saved: &Value) -> Result<()> {
        saved.to::<starts::Saved>().map(drop)
    }

    fn restore(world: &mut World, saved: &Value) -> Result<()> {
        saved.to().map(|saved| starts::restore(world, saved))
    }
}

/// Gives the entities that have other tracks, oldest first, each with the index of its first such track.
fn gather(world: &mut World, batches: &mut Vec<Batch>, delta: f32) -> Vec<(u64, Entity, usize)> {
    let mut others = Vec::new();
    for (entity, meta, tracks) in world.ecs.query_mut::<(Entity, &Meta, &mut Tracks)>() {
        let mut take = |track: &mut Track| {
            let field = track.ready.field.as_ref().filter(|_| track.target.get().is_none())?;
            let known = batches.iter().position(|batch| Arc::ptr_eq(&batch.field, field));
            let index = known.or_else(|| add_batch(batches, field, &world.systems))?;
            let batch = Some(&mut batches[index]).filter(|batch| batch.observers & meta.systems == 0)?;
            let (time, place) = track.time_after(delta)?;
            track.time = time;
            match track.ready.span {
                Some(_) => batch.numbers.push((entity, track.ready.number_at(place))),
                None => batch.values.push((entity, track.ready.value_at(place))),
            }
            Some(())
        };
        if meta.is_active()
            && let Some(first) = tracks.values_mut().position(|track| track.playing && take(track).is_none())
        {
            others.push((meta.serial, entity, first));
        }
    }
    others.sort_unstable();
    others
}

#[cold]
fn add_batch(batches: &mut Vec<Batch>, field: &Arc<Field>, systems: &Systems) -> Option<usize> {
    /// Searching more would cost what it saves.
    const MOST: usize = 32;
    let index = batches.partition_point(|batch| batch.field.path < field.path);
    let observers = systems.interest(field.component.type_id).observers;
    (field.is_plain() && batches.len() < MOST).then(|| {
        batches.insert(
            index,
            Batch { field: Arc::clone(field), observers, numbers: Vec::new(), values: Vec::new() },
        );
        index
    })
}

fn play(world: &mut World, entity: Entity, first: usize, delta: f32) {
    let Some(mut tracks) = world.get_mut::<Tracks>(entity).map(std::mem::take) else { return };
    for (name, track) in tracks.iter_mut().skip(first).filter(|(_, track)| track.playing) {
        let target = track.target.get().unwrap_or(entity);
        track.playing = track.target.get().is_none_or(|target| world.contains(target));
        match track.playing.then(|| advance(world, track, target, delta)) {
            Some(Ok(())) if !track.playing => world.tell(entity, &format!("end:{name}")),
            Some(Err(error)) => {
                track.playing = false;
                world.fault_of(entity, Err(stopped(name, &error)));
            }
            _ => {}
        }
    }
    if let Some(place) = world.get_mut::<Tracks>(entity) {
        *place = tracks;
    }
}

fn advance(world: &mut World, track: &mut Track, target: Entity, delta: f32) -> Result<()> {
    if track.ready.field.is_none() {
        track.prepare(world, target)?;
    }
    let times = track.time_after(delta);
    let (time, place) = times.unwrap_or((0.0, track.ready.length));
    track.time = time;
    if let Some(field) = &track.ready.field {
        world.write_field(target.into(), field, &track.ready.value_at(place))?;
    }
    if times.is_none() {
        track.playing = false;
        track.start = None;
        track.ready = Ready::default();
    }
    Ok(())
}

fn stopped(name: &str, error: &Error) -> Error {
    Error::new(format!("the track `{name}` has stopped: {error}"))
}

fn stop_on(world: &mut World, entity: Entity, field: &Field, error: &Error) {
    let is_it = |track: &Track| track.playing && *track.field == *field.path;
    let found =
        world.get_mut::<Tracks>(entity).and_then(|tracks| tracks.iter_mut().find(|(_, track)| is_it(track)));
    if let Some((name, track)) = found {
        track.playing = false;
        let error = stopped(name, error);
        world.fault_of(entity, Err(error));
    }
}

fn check(world: &mut World, prefab: &Prefab, part: usize) -> Result<()> {
    for (name, track) in prefab.component::<Tracks>(part, "tracks")?.unwrap_or_default().iter() {
        let target = track.target.get().and_then(|link| *prefab.targets.get(link.id() as usize)?);
        let outcome = check_track(world, track, prefab, target.map_or(part, |target| target as usize));
        outcome.map_err(|error| Error::new(format!("the track `{name}`: {error}")))?;
    }
    Ok(())
}

fn check_track(world: &World, track: &Track, prefab: &Prefab, part: usize) -> Result<()> {
    let field = match world.registry.field(&track.field) {
        Err(_) if world.may_be_the_games(track.field.split('.').next().unwrap_or_default()) => return Ok(()),
        Err(error) if world.is_lenient() => {
            world
                .warn(Error::in_file(prefab.path.as_str(), format!("unless the game registers it, {error}")));
            return Ok(());
        }
        other => other?,
    };
    let whole =
        prefab.template.parts[part].components.get(&field.component.name).unwrap_or(&field.component.default);
    whole.require(field.rest())?;
    track.keys.first().ok_or_else(|| Error::new("it has no keys"))?;
    let mut keys = track.keys.iter().filter(|_| !track.relative);
    keys.try_for_each(|key| field.component.with_field(whole, &field, &key.value).map(drop))
}
