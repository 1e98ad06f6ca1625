//! The straight ways that bodies take between their impacts.

use instep_ccd::{Impact, Motion};
use instep_math::{Pose, Real, Vec3};
use instep_solver::{self as solver, BodyKind, Locks, Scalar};

use super::Sweeper;
use super::obstacles::Obstacles;
use super::stops::Stop;
use crate::base::storage::Storage;
use crate::base::tolerance::CONTACT_MARGIN;
use crate::step::bounces::lead;
use crate::step::displacement::Displacement;

/// What a sweep knows of a body. Between steps, it is [`Leg::FIRST`].
#[derive(Clone, Copy)]
pub(crate) struct Leg<R> {
    /// The fraction of the step at which it starts.
    pub(crate) since: R,
    /// Whether it starts at an impact. The body's `previous` pose is then that of its centre of mass
    /// at that time, until the step sets it anew.
    pub(crate) is_struck: bool,
    /// Whether it has yet to be swept.
    pub(super) is_due: bool,
    /// Whether another body has come its way, which may be the faster.
    pub(super) is_met: bool,
    /// Whether a contact keeps the body from falling.
    pub(super) is_supported: bool,
    /// Whether it has been cut short, so that a kinematic body may catch up with it.
    pub(super) is_clamped: bool,
    /// Whether the step had no room for a sensor that the body crossed.
    pub(super) is_untraced: bool,
    /// Whether its [bounces](crate::step::bounces) are left to the solver in this step.
    pub(crate) is_pinched: bool,
}

impl<R: Real> Leg<R> {
    pub(crate) const FIRST: Self = Self {
        since: R::ZERO,
        is_struck: false,
        is_due: false,
        is_met: false,
        is_supported: false,
        is_clamped: false,
        is_untraced: false,
        is_pinched: false,
    };

    /// Whether the sweep has dealt with the sensors on the body's way, which is then no straight line.
    pub(crate) fn is_traced(&self) -> bool {
        self.is_struck && !self.is_untraced
    }
}

impl<R: Scalar, S: Storage> Sweeper<'_, R, S> {
    pub(super) fn is_falling(&self, index: u32) -> bool {
        self.legs.get(index as usize).is_some_and(|leg| !leg.is_supported)
    }

    /// Whether a body flies at the velocities that an impact gave it.
    pub(super) fn is_flung(&self, index: u32) -> bool {
        self.legs.get(index as usize).is_some_and(|leg| leg.is_struck && !leg.is_clamped)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn since(&self, index: u32) -> R {
        self.legs.get(index as usize).map_or(R::ZERO, |leg| leg.since)
    }

    /// The poses of a body's centre of mass at the start of its leg, and after the step.
    #[inline(never)]
    pub(super) fn ends(&self, index: u32) -> Option<[Pose<R>; 2]> {
        let start = self.lookout().moves.start(index, self.bodies.at(index)?);
        let moves = self.awake.contains(index);
        Some([start, if moves { self.solver_bodies.get(index as usize)?.pose() } else { start }])
    }

    /// The rest of a body's leg from a fraction of the step, in one unit of time.
    #[inline(never)]
    pub(super) fn path(&self, index: u32, from: R) -> Option<Motion<R>> {
        let Some([start, end]) = &self.ends(index) else { return None };
        let left = R::ONE - self.since(index);
        let body = self.solver_bodies.get(index as usize)?;
        let whole = match self.whirls(index) {
            true => Motion::linear(*start, end.position - start.position)
                .spinning(tumble(body) * (self.step * left), Vec3::ZERO),
            false => Motion::between(start, end, Vec3::ZERO),
        };
        let gone = from - self.since(index);
        Some(if gone > R::ZERO { whole.after(gone / left) } else { whole })
    }

    /// Whether a body turns too far on its leg for the poses at the two ends to tell how.
    pub(super) fn whirls(&self, index: u32) -> bool {
        let time = self.step * (R::ONE - self.since(index));
        self.awake.contains(index)
            && self.legs.get(index as usize).is_some_and(|leg| !leg.is_clamped)
            && (self.solver_bodies.get(index as usize))
                .is_some_and(|body| body.angular_velocity().abs().element_sum() * time > R::TWO)
    }

    /// The pose of a body's centre of mass at a fraction of the step.
    #[inline(never)]
    pub(super) fn pose_at(&self, index: u32, time: R) -> Option<Pose<R>> {
        self.path(index, time).map(|path| path.start())
    }

    /// Gives a copy of a body the pose and the spin that it has at a fraction of the step.
    #[inline(never)]
    pub(super) fn take_back(&self, index: u32, body: &mut solver::Body<R>, time: R) -> Option<()> {
        let (mut pose, (then, spin)) =
            (self.pose_at(index, time)?, body.after((time - R::ONE) * self.step));
        if self.whirls(index) && needle(body).is_some() {
            pose.rotation = then.rotation;
        }
        body.set_pose(pose);
        // The spin goes with the body's own axes, or its energy would change.
        if body.kind() == BodyKind::Dynamic && body.locks().angular == [false; 3] {
            body.set_angular_velocity(pose.rotation * then.rotation.inverse_mul_vec3(spin));
        }
        Some(())
    }

    /// Sends a dynamic body on from an impact, at its new velocities, for the rest of the step.
    #[inline(never)]
    pub(super) fn start_leg(
        &mut self,
        index: u32,
        body: &solver::Body<R>,
        time: R,
        bounces: bool,
    ) -> Option<()> {
        let (left, falls) = ((R::ONE - time) * self.step, bounces && self.is_falling(index));
        let (mut pose, spin) = body.after(left);
        if falls {
            // Its mean velocity is the one that it has half way.
            let mean = lead(self.settings, body, left * R::HALF);
            pose.position += within_locks(body.locks(), mean * left, Vec3::ZERO);
        }
        let end = self.solver_bodies.get_mut(index as usize)?;
        end.set_pose(pose);
        end.set_velocity(body.velocity());
        end.set_angular_velocity(spin);
        end.wake();
        self.edit_leg(index, |leg| (leg.is_supported, leg.is_clamped) = (!falls, false));
        self.resume(index, body.pose(), time)
    }

    /// Has a body swept again, from a pose at a fraction of the step to its end pose.
    #[inline(never)]
    pub(super) fn resume(&mut self, index: u32, start: Pose<R>, since: R) -> Option<()> {
        let leg = self.legs.get_mut(index as usize)?;
        *leg = Leg { since, is_struck: true, is_due: true, is_met: true, ..*leg };
        self.bodies.at_mut(index)?.previous = start;
        self.note_travel(index)
    }

    /// Leaves a body at its stop, so that it touches its obstacle when the step is over.
    #[inline(never)]
    pub(super) fn clamp(&mut self, index: u32, stop: &Stop<R>) -> Option<()> {
        let (time, other) = (stop.impact.time, stop.other());
        let moves = self.awake.contains(other);
        if moves && self.is_lone(other) {
            self.rewind(other, time);
        }
        self.rewind(index, time)?;
        if moves && !self.is_lone(other) {
            let start @ Pose { position, rotation } =
                self.solver_bodies.get(index as usize)?.pose();
            let carried = self.carried(position, other, &stop.impact)?;
            let body = self.solver_bodies.get_mut(index as usize)?;
            body.set_pose(Pose::new(within_locks(body.locks(), carried, position), rotation));
            self.resume(index, start, time);
            self.edit_leg(index, |leg| leg.is_due = false);
            self.rewind(index, self.first_stop(index, Obstacles::Walls)?.impact.time);
        }
        Some(())
    }

    /// Has a body end the step as it was at a fraction of it.
    #[inline(never)]
    pub(super) fn rewind(&mut self, index: u32, time: R) -> Option<()> {
        let mut body = *self.solver_bodies.get(index as usize)?;
        self.take_back(index, &mut body, time)?;
        if self.is_falling(index) && !self.leg(index).is_clamped {
            body.add_velocity(
                self.settings.gravity * (body.gravity_scale() * (time - R::ONE) * self.step),
            );
        }
        self.edit_leg(index, |leg| leg.is_clamped = true);
        self.solver_bodies.get_mut(index as usize).map(|end| *end = body)
    }

    /// Where an obstacle takes a body that was at `position` at their impact.
    #[inline(always)]
    pub(super) fn carried(
        &self,
        position: Vec3<R>,
        other: u32,
        impact: &Impact<R>,
    ) -> Option<Vec3<R>> {
        let (time, ride) = (impact.time, self.path(other, R::ZERO)?);
        let (then, end) = (ride.at(time), ride.at(R::ONE));
        // A paddle takes the body round with it. A ball or a wheel only turns beneath it.
        let spin = self.solver_bodies.get(other as usize)?.angular_velocity();
        let closing = spin.cross(impact.point - then.position).dot(impact.normal);
        Some(if closing * (R::ONE - time) * self.step > R::of(CONTACT_MARGIN) {
            end.transform_point(then.inverse_transform_point(position))
        } else {
            position + (end.position - then.position)
        })
    }

    /// Makes searches look as far as a body now goes from where it started.
    #[inline(never)]
    pub(super) fn note_travel(&mut self, index: u32) -> Option<()> {
        let (moves, reach) =
            (self.lookout().moves, self.solver_bodies.get(index as usize)?.mass().reach);
        let (body, moved) = moves.of(index)?;
        let so_far = Displacement::between(&body.centre(), &moves.start(index, body), reach);
        self.progress.furthest = self.progress.furthest.max(so_far.travel() + moved.travel());
        Some(())
    }
}

/// `free`, but for the axes that are locked, on which it is `held`.
#[inline]
pub(super) fn within_locks<R: Real>(locks: Locks, free: Vec3<R>, held: Vec3<R>) -> Vec3<R> {
    let [x, y, z] = locks.linear.map(|is_locked| if is_locked { &held } else { &free });
    Vec3::new(x.x, y.y, z.z)
}

/// The principal axis that a body is a needle along, if it is one.
fn needle<R: Real>(body: &solver::Body<R>) -> Option<Vec3<R>> {
    let radii = body.mass().radii;
    let axis = radii.min_position();
    let is_needle = radii.get(axis).scale_pow2(2) < radii.with(axis, R::MAX).min_element();
    (is_needle && body.kind() == BodyKind::Dynamic)
        .then(|| body.pose().rotation * Vec3::ZERO.with(axis, R::ONE))
}

/// The steady spin that best follows a body's surface. A needle tumbles end over end whatever its
/// spin about its length, which moves its surface next to nothing.
fn tumble<R: Real>(body: &solver::Body<R>) -> Vec3<R> {
    let spin = body.angular_velocity();
    needle(body).map_or(spin, |axis| spin.reject_from_normalized(axis))
}
