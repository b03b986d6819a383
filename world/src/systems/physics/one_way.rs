//! Platforms that are solid only from above.

use rapier2d::prelude::{
    ActiveHooks, Collider, ColliderHandle, ColliderSet, ContactModificationContext, PairFilterContext,
    PhysicsHooks, RigidBodySet, SolverFlags, Vector,
};

use super::seams;

pub(super) struct OneWay {
    pub unit: f32,
    pub delta: f32,
}

pub(super) fn is_one_way(collider: &Collider) -> bool {
    collider.active_hooks().contains(ActiveHooks::FILTER_CONTACT_PAIRS)
}

/// The platform's up and the other's speed that way, both with a sign such that the first collider is the platform.
fn rising(bodies: &RigidBodySet, colliders: &ColliderSet, pair: [ColliderHandle; 2]) -> (Vector, f32) {
    let [one, other] = pair.map(|handle| &colliders[handle]);
    let velocity = |collider: &Collider| collider.parent().map_or(Vector::ZERO, |body| bodies[body].linvel());
    let up = if is_one_way(one) { one.rotation() * -Vector::Y } else { other.rotation() * Vector::Y };
    (up, (velocity(other) - velocity(one)).dot(up))
}

impl PhysicsHooks for OneWay {
    /// The sweep against tunnelling asks only this.
    fn filter_contact_pair(&self, cx: &PairFilterContext) -> Option<SolverFlags> {
        let (_, speed) = rising(cx.bodies, cx.colliders, [cx.collider1, cx.collider2]);
        (speed < 4.0 * self.unit).then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }

    fn modify_solver_contacts(&self, cx: &mut ContactModificationContext) {
        seams::smooth(cx, self.unit);
        if !(is_one_way(&cx.colliders[cx.collider1]) || is_one_way(&cx.colliders[cx.collider2])) {
            return;
        }
        let (up, speed) = rising(cx.bodies, cx.colliders, [cx.collider1, cx.collider2]);
        let Some(manifold) = cx.rigid_mut() else { return };
        // It has landed if it is no deeper than its last step took it, and stays so while it is pushed out.
        let deepest = 0.05 * self.unit + (-speed).max(0.0) * self.delta;
        let has_landed =
            *manifold.user_data == 1 || manifold.solver_contacts.iter().all(|it| it.dist > -deepest);
        let is_solid = has_landed && manifold.normal.dot(up) > 0.5 && !manifold.solver_contacts.is_empty();
        *manifold.user_data = is_solid.into();
        if !is_solid {
            manifold.solver_contacts.clear();
        }
    }
}
