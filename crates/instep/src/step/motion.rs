//! Between the solver's centres of mass and the bodies' own origins.

use instep_math::{Pose, Real, Vec3};
use instep_solver::{BodyKind, Scalar};

use crate::event::Event;
use crate::storage::Storage;
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
    /// Gives each kinematic body that has a target the velocities that take it there.
    #[inline(never)]
    pub(super) fn aim_at_targets(&mut self) {
        let state = &mut self.state;
        let rate = R::from_int(state.settings().rate as i32);
        for &index in self.index.roster.awake.iter() {
            if let Some(body) = state.bodies.at(index)
                && let Some(target) = body.target
                && let Some(motion) = state.motions.get_mut(index as usize)
            {
                let [velocity, spin] =
                    velocities_between(&body.centre(), &body.centre_at(&target), rate);
                motion.set_velocity(velocity);
                motion.set_angular_velocity(spin);
            }
        }
    }

    /// Takes over the poses that the solver reached, and reports who woke or left the bounds.
    #[inline(never)]
    pub(super) fn move_bodies(&mut self) {
        let bounds = self.state.bounds();
        for place in 0..self.index.roster.awake.len() {
            let Self { state, index, .. } = self;
            let Some(id) = index.roster.awake.get(place).and_then(|&body| state.bodies.id_at(body))
            else {
                continue;
            };
            let (Some(body), Some(motion)) =
                (state.bodies.get_mut(id), state.motions.get_mut(id.index() as usize))
            else {
                continue;
            };
            let target = body.target.take();
            let pose = target.unwrap_or_else(|| body.origin_at(&motion.pose()));
            let has_left = !bounds.contains_point(pose.position);
            body.previous = body.pose;
            if !has_left {
                body.pose = pose;
            }
            if has_left || target.is_some() {
                motion.set_pose(body.centre());
                motion.stop();
            }
            // One that leaves as it wakes reports its waking when it is enabled again.
            if !has_left
                && core::mem::take(&mut body.reported_asleep)
                && body.kind == BodyKind::Dynamic
            {
                state.report(Event::Woke(id));
            }
            if has_left {
                state.report(Event::LeftBounds(id));
                self.switch(id, false);
            } else if let Some(body) = state.bodies.get(id) {
                state
                    .colliders_of(body)
                    .for_each(|(slot, record)| index.follow(slot, record, &pose));
            }
        }
    }
}

/// The velocity and spin that go from one pose to another in a step, at `rate` steps a second.
pub(crate) fn velocities_between<R: Real>(from: &Pose<R>, to: &Pose<R>, rate: R) -> [Vec3<R>; 2] {
    let turn = if from.rotation == to.rotation {
        Vec3::ZERO
    } else {
        (to.rotation * from.rotation.inverse()).to_scaled_axis()
    };
    [(to.position - from.position).map(|way| way.saturating_mul(rate)), turn * rate]
}
