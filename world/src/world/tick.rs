//! The order of a tick, and the places between two.

use glam::Vec2;
use hecs::Entity;

use super::World;
use super::entities::gone;
use crate::{Error, Result, Transform};

/// An entity's transform after each of the last two ticks.
#[derive(Default)]
pub(super) struct Trail(Option<[Transform; 2]>);

impl World {
    /// Moves the world on by `delta` seconds. The same world, input and deltas give the same result.
    ///
    /// Behaviours and scripts tick, then state machines and animation, then physics. Contacts and events are
    /// delivered after that, and cameras move last.
    pub fn tick(&mut self, delta: f32) {
        if self.depth > 0 || !(delta > 0.0 && delta.is_finite()) {
            return self
                .fault(Error::new("a tick must be longer than 0, and cannot start inside a callback"));
        }
        let _span = tracing::debug_span!("world").entered();
        self.actions.forget_seen();
        self.drop_old_cues();
        self.settle();
        self.is_ticking = true;
        self.ticks += 1;
        (self.time, self.last_delta) = (self.time + f64::from(delta), delta);
        self.calling(|world| {
            world.tick_behaviours(delta);
            world.tick_scripts(delta);
        });
        self.settle();
        self.tick_machines(delta);
        self.tick_tracks(delta);
        self.tick_clips(delta);
        self.tick_physics(delta);
        self.calling(|world| {
            world.deliver_contacts();
            world.deliver_events();
        });
        self.settle();
        self.tick_cameras(delta);
        self.actions.end_tick();
        for (now, trail) in self.ecs.query_mut::<(&Transform, &mut Trail)>() {
            let [before, last] = trail.0.get_or_insert([*now; 2]);
            *before = std::mem::replace(last, *now);
        }
        self.is_ticking = false;
        if !self.deferred.is_empty() {
            self.run_deferred();
            self.settle();
        }
    }

    /// Starts new behaviours and scripts, tells behaviours of changed states, and frees what callbacks despawned.
    ///
    /// A tick does this before and after each round of callbacks. Inside a callback it does nothing.
    pub fn settle(&mut self) {
        // What goes on spawning as it starts is left for later, so that a tick ends.
        const ROUNDS: usize = 8;
        if self.depth > 0 {
            return;
        } else if !self.is_ticking {
            self.renew_script_limits();
        }
        for _ in 0..ROUNDS {
            self.run_deferred();
            self.reap();
            if !self.calling(|world| world.settle_behaviours() | world.settle_scripts()) {
                break;
            }
        }
        self.reap();
    }

    /// Puts it at a point of the world, with no blur of motion: it is not drawn on the way, and pushes nothing aside.
    pub fn teleport(&mut self, entity: Entity, position: impl Into<Vec2>) -> Result<()> {
        let position = self.surroundings(entity).undo(position);
        self.get_mut::<Transform>(entity).ok_or_else(|| gone(entity))?.position = position;
        self.jumped(entity);
        Ok(())
    }

    pub(super) fn jumped(&mut self, top: Entity) {
        self.get_mut::<Trail>(top).into_iter().for_each(|trail| trail.0 = None);
        for entity in self.family(top) {
            self.place_body(entity);
            self.sync_ground(entity);
        }
    }

    pub(crate) fn time_at(&self, fraction: f32) -> f64 {
        self.time - f64::from((1.0 - fraction) * self.last_delta)
    }

    /// Where it is in the world at `fraction` of the way from the tick before the last to the last.
    ///
    /// One that was moved since the last tick is where it was put.
    pub fn interpolated(&self, entity: Entity, fraction: f32) -> Option<Transform> {
        self.compose(entity, |entity| {
            let mut query = self.ecs.query_one::<(&Transform, &Trail)>(entity);
            Some(match query.get().ok()? {
                (now, Trail(Some([before, last]))) if now == last && before != last => {
                    before.towards(last, fraction)
                }
                (now, _) => *now,
            })
        })
    }
}
