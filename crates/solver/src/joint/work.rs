//! What a step keeps for each joint, however it is solved.

use instep_math::{Quat, Real, Vec3, lit};

use super::Joint;
use super::geometry::Anchors;
use super::pivot::Pivots;
use super::row::{fraction, held};
use super::rows::Rows;
use crate::body::{Body, Shares};
use crate::scalar::Scalar;
use crate::settings::Clock;
use crate::tuning::{JOINT_PUSH_SPEED, JOINT_SOFTNESS};

/// Room for one joint during a step.
#[derive(Clone, Copy, Debug)]
pub struct JointScratch<R: Scalar> {
    pub(super) link: Link<R>,
    pub(super) room: Room<R>,
}

/// A joint and its bodies in the step under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link<R> {
    /// Its index in the pool.
    pub(super) joint: u32,
    pub(super) slots: [u32; 2],
    /// If it is solved in lanes: first its group, and then its batch and lane.
    pub(super) place: (usize, usize),
    pub(super) shares: Shares<R>,
    /// The fastest that an error is corrected, in m/s.
    pub(super) push: R,
    /// Each body's turn in the last substep, as an axis times an angle.
    pub(super) turns: [Vec3<R>; 2],
    /// The rotation that a body began the step with, if this is the joint that turns it.
    pub(super) turned_from: [Option<Quat<R>>; 2],
}

/// Joints in lanes have no rows of their own, so the first few of them lend the room to batches.
#[derive(Clone, Copy, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is no heap")]
pub(super) enum Room<R: Scalar> {
    Rows(Rows<R>),
    Pivots(Pivots<R::Word>),
}

impl<R: Scalar> JointScratch<R> {
    /// A step does not care what its scratch holds.
    pub const EMPTY: Self = Self {
        link: Link {
            joint: 0,
            slots: [0; 2],
            place: (0, 0),
            shares: Shares { each: [R::ZERO; 2], mass: R::ZERO },
            push: R::ZERO,
            turns: [Vec3::ZERO; 2],
            turned_from: [None; 2],
        },
        room: Room::Rows(Rows::EMPTY),
    };

    /// How many elements a step needs for this many active joints.
    pub const fn needed(joints: usize) -> usize {
        joints
    }

    #[inline]
    pub(super) fn with_rows(&mut self) -> Option<(&mut Link<R>, &mut Rows<R>)> {
        match &mut self.room {
            Room::Rows(rows) => Some((&mut self.link, rows)),
            Room::Pivots(_) => None,
        }
    }

    #[inline]
    pub(super) fn pivots(&mut self) -> Option<&mut Pivots<R::Word>> {
        match &mut self.room {
            Room::Rows(_) => None,
            Room::Pivots(pivots) => Some(pivots),
        }
    }
}

impl<R: Scalar> Default for JointScratch<R> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<R: Scalar> Link<R> {
    pub(super) fn new(joint: u32, bodies @ [a, b]: [&Body<R>; 2], clock: &Clock<R>) -> Self {
        // Until there is a last turn, the one that they would make alone stands in.
        let turn = |body: &Body<R>| {
            if body.slot.0 == 0 {
                Vec3::ZERO
            } else {
                body.angular_velocity() * (clock.share * clock.step)
            }
        };
        Self {
            joint,
            slots: [a.slot.0, b.slot.0],
            place: (0, 0),
            shares: Shares::in_step(bodies),
            // Fast turning opens a joint by itself, so the correction must keep pace with it.
            push: R::of(JOINT_PUSH_SPEED) + a.surface_speed().max(b.surface_speed()),
            turns: [turn(a), turn(b)],
            turned_from: [None; 2],
        }
    }

    /// For a joint in lanes: the speed at which to close its gap.
    #[inline]
    pub(super) fn pivot_bias(&self, anchors: &Anchors<R>, clock: &Clock<R>) -> Vec3<R> {
        let gap = anchors.foreseen_gap(self.turns, fraction(JOINT_SOFTNESS.foresight));
        let rate = clock.substep_rate * fraction(JOINT_SOFTNESS.correction);
        gap.map(|length| held(held(length, lit!(4096)) * rate, self.push))
    }
}

impl<R: Real> Joint<R> {
    /// The last substep's impulse along the world's axes, for a joint that allows no travel.
    pub(super) fn pivot_impulse(&self) -> Vec3<R> {
        let [[x, ..], [y, ..], [z, ..], ..] = self.impulses;
        Vec3::new(x, y, z)
    }

    pub(super) fn set_pivot_impulse(&mut self, Vec3 { x, y, z }: Vec3<R>) {
        self.impulses = [x, y, z, R::ZERO, R::ZERO, R::ZERO].map(|lock| [lock, R::ZERO, R::ZERO]);
    }

    /// Records a step's reaction, given as impulses over `mass`, and breaks if that is too much.
    pub(super) fn bear(&mut self, [push, twist]: [Vec3<R>; 2], mass: R, rate: R) {
        let force = |speed: R| speed.saturating_mul(mass).saturating_mul(rate);
        (self.force, self.torque) = (push.map(force), twist.map(force));
        let exceeds = |load: Vec3<R>, strength| strength < R::MAX && load.length() > strength;
        self.is_broken = exceeds(self.force, self.def.break_force)
            || exceeds(self.torque, self.def.break_torque);
    }
}
