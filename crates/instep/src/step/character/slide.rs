//! Takes a character as far along a move as it can go.
//!
//! A slide alternates between the planes of what is near and a sweep for what is not yet near, as in
//! Erin Catto's character mover for Box2D.

use instep_math::Vec3;
use instep_solver::Scalar;
use instep_store::{Buffer, Inline};

use super::controller::Controller;
use super::planes::{Limit, nearest_allowed};
use super::probe::{MAX_OBSTACLES, Obstacle, Obstacles};
use crate::base::envelope::Quantity;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::{CORE_GAP, GRAZING_COSINE, PLANE_SLOP, SKIN};

/// Each round of a slide meets at least one new obstacle.
const SLIDE_ROUNDS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SlideMode {
    /// Slides along everything.
    Free,
    /// Takes what is too steep for an upright wall, and so cannot be lifted by it.
    Walking,
    /// Stops on what can be stood on.
    Falling,
}

/// A place that the character could be in, and what is around it there.
#[derive(Clone)]
pub(super) struct Stance<R> {
    /// From where it started the step.
    pub(super) shift: Vec3<R>,
    pub(super) obstacles: Obstacles<R>,
}

impl<R: Scalar> Stance<R> {
    pub(super) fn touching(&self) -> impl Iterator<Item = &Obstacle<R>> + Clone {
        self.obstacles.iter().filter(|obstacle| obstacle.is_touching())
    }
}

impl<R: Scalar, S: Storage> Controller<'_, R, S> {
    pub(super) fn stance(&self, shift: Vec3<R>) -> Stance<R> {
        Stance { shift, obstacles: self.probe.obstacles(shift) }
    }

    /// Gets as near to the end of `motion` as the obstacles allow.
    pub(super) fn slide(
        &self,
        mut stance: Stance<R>,
        motion: Vec3<R>,
        mode: SlideMode,
    ) -> Stance<R> {
        let mut goal = stance.shift + motion.component_mul(self.freedom);
        for _ in 0..SLIDE_ROUNDS {
            if mode == SlideMode::Falling {
                goal = self.landing(&stance, goal);
            }
            let allowed = self.allowed(&stance, goal - stance.shift, mode);
            if allowed.abs().max_element() <= R::of(PLANE_SLOP) {
                break;
            }
            let blocked = self.probe.sweep(stance.shift, allowed, R::of(CORE_GAP));
            stance =
                self.stance(stance.shift + blocked.map_or(allowed, |stop| allowed * stop.fraction));
            if blocked.is_none() {
                // What is left to do is only to back out of a skin that the move has ended in.
                goal = stance.shift;
            }
        }
        stance
    }

    /// Cuts a fall short where it meets ground, so that the character does not skid down a slope.
    fn landing(&self, stance: &Stance<R>, goal: Vec3<R>) -> Vec3<R> {
        let floors = stance.obstacles.iter().filter(|obstacle| self.is_gentle(obstacle.normal));
        stance.shift
            + floors.fold(goal - stance.shift, |motion, floor| {
                let (room, closing) =
                    ((floor.distance - R::of(SKIN)).max(R::ZERO), -motion.dot(floor.normal));
                if closing > room { motion * (room / closing) } else { motion }
            })
    }

    /// In a gap too tight for its skin the character gives that up, and in one too tight for its
    /// capsule it only keeps from going deeper.
    fn allowed(&self, stance: &Stance<R>, wanted: Vec3<R>, mode: SlideMode) -> Vec3<R> {
        let attempt = |overlap: R| {
            let least = |obstacle: &Obstacle<R>| {
                // The solver lets a dynamic body rest right on the capsule, and that is no push.
                let rests = obstacle.is_dynamic && !self.is_gentle(obstacle.normal);
                let overlap = if rests { overlap.max(R::of(CORE_GAP)) } else { overlap };
                (R::of(SKIN) - obstacle.distance).min((-obstacle.distance - overlap).max(R::ZERO))
            };
            nearest_allowed(wanted, &self.limits(stance.obstacles.iter(), mode, least))
        };
        let (_, any_depth) = Quantity::Offset.range();
        let allowed = [-R::of(SKIN), R::ZERO, any_depth].into_iter().find_map(attempt);
        // Two planes that all but face each other meet far away, and that is no way out.
        let deepest = stance
            .obstacles
            .iter()
            .fold(R::ZERO, |deepest, obstacle| deepest.max(R::of(SKIN) - obstacle.distance));
        allowed
            .unwrap_or(Vec3::ZERO)
            .component_mul(self.freedom)
            .clamp_length_max(wanted.length() + deepest.scale_pow2(2))
    }

    pub(super) fn limits<'o>(
        &self,
        obstacles: impl Iterator<Item = &'o Obstacle<R>>,
        mode: SlideMode,
        least: impl Fn(&Obstacle<R>) -> R,
    ) -> Inline<Limit<R>, MAX_OBSTACLES> {
        let mut limits = Inline::EMPTY;
        for obstacle in obstacles {
            let rise = obstacle.normal.dot(self.up);
            let is_wall = mode == SlideMode::Walking && R::ZERO < rise && rise < self.least_cosine;
            let normal = if is_wall { obstacle.normal - self.up * rise } else { obstacle.normal };
            if let Some((normal, length)) =
                normal.component_mul(self.freedom).try_normalize_and_length()
                && length > R::of(GRAZING_COSINE)
            {
                reserved(limits.push(Limit { normal, least: least(obstacle) / length }));
            }
        }
        limits
    }
}
