//! The keys of a change that alter what a body or a joint is made of, and not how it moves.

use instep::{BodyId, Heap, Joint, Locks, Scalar, World};
use instep_math::Real;

use super::{ChangeSpec, given};
use crate::scene::body::mass;
use crate::scene::location::{Fault, Within};
use crate::value::{Number, set};

impl ChangeSpec {
    pub(super) fn remakes_body(&self) -> bool {
        self.mass.or(self.linear_damping).or(self.angular_damping).or(self.gravity_scale).is_some()
            || self.lock_position.or(self.lock_rotation).is_some()
            || self.inertia.is_some()
            || self.ccd.is_some()
            || self.collider.is_some()
    }

    #[inline(never)]
    pub(super) fn remake_body<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        id: BodyId,
    ) -> Result<(), Fault> {
        let body = world.body(id)?;
        let (mut linear, mut angular) = (body.linear_damping(), body.angular_damping());
        set(&mut linear, self.linear_damping);
        set(&mut angular, self.angular_damping);
        let locks = Locks {
            linear: self.lock_position.map_or(body.locks().linear, |axes| axes.0),
            angular: self.lock_rotation.map_or(body.locks().angular, |axes| axes.0),
        };

        self.collider.iter().try_for_each(|change| change.apply(world, id)).at("collider")?;
        if self.mass.is_some() || self.inertia.is_some() {
            world.set_mass(id, mass(self.mass, self.inertia.as_deref().copied())?).at("mass")?;
        }
        if self.linear_damping.or(self.angular_damping).is_some() {
            world.set_damping(id, linear, angular)?;
        }
        if self.lock_position.or(self.lock_rotation).is_some() {
            world.set_locks(id, locks)?;
        }
        given("gravity_scale", self.gravity_scale.map(Number::get), |scale| {
            world.set_gravity_scale(id, scale)
        })?;
        given("ccd", self.ccd, |ccd| world.set_ccd(id, ccd))
    }

    /// The first key given of those that any kind of joint takes.
    pub(super) fn whole_joint_key(&self) -> Option<&'static str> {
        let threshold =
            self.break_force.map(|_| "break_force").or(self.break_torque.map(|_| "break_torque"));
        threshold.or(self.collide.map(|_| "collide"))
    }

    pub(super) fn remake_joint<R: Real>(&self, joint: &mut Joint<R>) {
        set(&mut joint.break_force, self.break_force);
        set(&mut joint.break_torque, self.break_torque);
        joint.collide = self.collide.unwrap_or(joint.collide);
    }
}
