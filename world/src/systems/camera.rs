//! A camera that follows.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::transform::surroundings;
use crate::{Link, Meta, Phase, Result, System, Tint, Transform, World};

/// Says what part of the world is shown: the component `camera`. It looks at its entity, and moves that after a target.
///
/// Of several, the newest that is not hidden counts. [`follow`](Self::follow) and [`frame`](Self::frame) also work with no world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Camera {
    /// What it follows. It starts there.
    pub target: Link,
    /// From the target to the point that it aims for.
    pub offset: Vec2,
    /// The width and height of the box around its middle in which that point moves freely.
    pub dead_zone: Vec2,
    /// The seconds in which it covers half of the remaining way. With 0 it does not lag.
    pub half_life: f32,
    /// How many logical pixels one of the world takes.
    pub zoom: f32,
    /// A part of the world of this size fills the window, whatever the window's size, before the zoom.
    pub view: Option<Vec2>,
    /// The top left and bottom right of what it may show.
    pub bounds: Option<[Vec2; 2]>,
    /// An entity with a map, whose bounds it takes if it has none.
    pub within: Link,
    /// How far it shakes, in pixels. Add to this at a blow, and it fades.
    pub shake: f32,
    /// The seconds in which the shaking halves.
    pub shake_half_life: f32,
    /// What shows behind all else.
    pub background: Option<Tint>,
    has_started: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: Link::NONE,
            offset: Vec2::ZERO,
            dead_zone: Vec2::ZERO,
            half_life: 0.1,
            zoom: 1.0,
            view: None,
            bounds: None,
            within: Link::NONE,
            shake: 0.0,
            shake_half_life: 0.08,
            background: None,
            has_started: false,
        }
    }
}

impl Camera {
    /// One that follows an entity.
    pub fn following(target: hecs::Entity) -> Self {
        Self { target: target.into(), ..Self::default() }
    }

    /// Where it is `delta` seconds after it was at `position`. Two short steps give what one long one does.
    pub fn follow(&mut self, position: Vec2, target: Vec2, delta: f32) -> Vec2 {
        let left = |half_life: f32| if half_life > 0.0 { (-delta / half_life).exp2() } else { 0.0 };
        self.shake =
            Some(self.shake * left(self.shake_half_life)).filter(|shake| *shake > 0.05).unwrap_or(0.0);
        let (aim, slack) = (target + self.offset, self.dead_zone.abs() / 2.0);
        if !std::mem::replace(&mut self.has_started, true) {
            return aim;
        }
        let goal = position.max(aim - slack).min(aim + slack);
        goal + (position - goal) * left(self.half_life)
    }

    /// The point to show in the middle of a screen of `size`: `position` kept within the bounds, and shaken as of `time`.
    pub fn frame(&self, position: Vec2, size: Vec2, time: f64) -> Vec2 {
        let held = self.bounds.map_or(position, |[from, to]| {
            let half = (size / self.zoom).min(to - from) / 2.0;
            position.max(from + half).min(to - half)
        });
        // Rates with no common beat never settle into a pattern.
        let wave =
            |fast: f64, slow: f64| (0.6 * (fast * time).sin() + 0.4 * (slow * time + 1.0).sin()) as f32;
        held + self.shake * vec2(wave(97.0, 59.3), wave(83.7, 47.9))
    }
}

/// What a world's camera shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The point in the middle of the screen.
    pub position: Vec2,
    /// How many logical pixels one of the world takes.
    pub zoom: f32,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// That of the screen, in logical pixels.
    pub size: Vec2,
    /// What shows behind all else.
    pub background: Option<Tint>,
}

impl View {
    /// Shows `position` in the middle of a screen of `size`.
    pub fn new(position: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        Self { position: position.into(), zoom: 1.0, rotation: 0.0, size: size.into(), background: None }
    }

    /// The top left and bottom right of the upright box around the part of the world that shows.
    pub fn area(&self) -> [Vec2; 2] {
        let (turn, half) = (Vec2::from_angle(self.rotation).abs(), self.size / (2.0 * self.zoom));
        let reach = vec2(turn.dot(half), turn.dot(vec2(half.y, half.x)));
        [self.position - reach, self.position + reach]
    }
}

#[derive(Default)]
pub(crate) struct Cameras;

impl System for Cameras {
    const NAME: &str = "cameras";
    const PHASES: &[Phase] = &[Phase::Late];

    fn install(world: &mut World) -> Result<()> {
        world.registry.add_built_in::<Camera>("camera", None)
    }

    fn tick(world: &mut World, _: Phase, delta: f32) -> Result<()> {
        for entity in world.oldest_first::<&Camera>(Meta::is_active) {
            let Some((own, mut camera)) = world.global(entity).zip(world.get::<Camera>(entity).map(|it| *it))
            else {
                continue;
            };
            let target = camera.target.get().and_then(|target| world.global(target));
            let is_first = !camera.has_started;
            let position = camera.follow(
                own.position,
                target.map_or(own.position - camera.offset, |it| it.position),
                delta,
            );
            if let Some(place) = world.get_mut::<Camera>(entity) {
                *place = camera;
            }
            let local = surroundings(world, entity).undo(position);
            match world.get_mut::<Transform>(entity).filter(|_| target.is_some()) {
                Some(_) if is_first => drop(world.teleport(entity, position)),
                Some(transform) => transform.position = local,
                None => {}
            }
        }
        Ok(())
    }
}

impl World {
    /// What its camera shows on a screen of `size`, at a [fraction](Self::interpolated) of a tick.
    pub fn view(&self, size: impl Into<Vec2>, fraction: f32) -> Option<View> {
        let entity = self.oldest_first::<&Camera>(Meta::is_shown).pop()?;
        let (mut camera, mut own, size) =
            (*self.get::<Camera>(entity)?, self.interpolated(entity, fraction)?, size.into());
        if let Some(target) =
            camera.target.get().filter(|_| !camera.has_started).and_then(|target| self.global(target))
        {
            own.position = target.position + camera.offset;
        }
        camera.zoom *= camera.view.map_or(1.0, |view| (size / view).min_element());
        #[cfg(feature = "maps")]
        {
            camera.bounds = camera.bounds.or_else(|| super::map::bounds(self, camera.within.get()?));
        }
        Some(View {
            position: camera.frame(own.position, size, self.time_at(fraction)),
            zoom: camera.zoom,
            rotation: own.rotation,
            size,
            background: camera.background,
        })
    }
}
