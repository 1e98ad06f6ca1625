//! One step of a character: ride the ground, walk, climb a step, then keep to the ground or fall.
//!
//! Each move alternates between sliding along the planes of what is near and sweeping for what is
//! not yet near, as in Erin Catto's character mover for Box2D.

use instep_math::{Real, Vec3};
use instep_shapes::Shape;
use instep_solver::{self as solver, BodyKind, Scalar, Settings};
use instep_store::{Buffer, Inline};

use super::planes::{Limit, nearest_allowed};
use super::probe::{MAX_OBSTACLES, Obstacle, Obstacles, Probe};
use crate::base::envelope::Quantity;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::{CORE_GAP, GRAZING_COSINE, PLANE_SLOP, SEAM_HEIGHT, SKIN};
use crate::definitions::{Character, CharacterState, Ground};
use crate::index::filter::PairFilter;
use crate::index::scene::Scene;

/// Each round of a slide meets at least one new obstacle.
const SLIDE_ROUNDS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum SlideMode {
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

pub(super) struct Controller<'a, R: Scalar, S: Storage> {
    probe: Probe<'a, R, S>,
    controls: Character<R>,
    pub(super) up: Vec3<R>,
    /// The lowest point of the capsule as the step starts.
    foot: Vec3<R>,
    /// Ground whose normal has less than this along `up` is too steep.
    least_cosine: R,
    /// One on each world axis that it may move along, and zero on the others.
    freedom: Vec3<R>,
    /// In m/s².
    gravity: Vec3<R>,
    /// Steps a second.
    rate: R,
}

impl<'a, R: Scalar, S: Storage> Controller<'a, R, S> {
    /// `None` while the controller rests.
    pub(super) fn new(
        scene: Scene<'a, R, S>,
        filter: &'a PairFilter<'a, R, S>,
        settings: &Settings<R>,
        body: &solver::Body<R>,
        character: &CharacterState<R>,
    ) -> Option<Self> {
        let record =
            scene.bodies.get(character.body).filter(|body| body.kind == BodyKind::Kinematic)?;
        let own = scene.placed(record.colliders[0])?;
        let Shape::Capsule(capsule) = scene.shape(own) else { return None };
        let up = own.placement.pose.transform_vector(Vec3::Y);
        let freedom = Vec3::from_array(body.locks().linear)
            .map(|locked| if locked { R::ZERO } else { R::ONE });
        Some(Self {
            probe: Probe { scene, filter, own, ignored: None },
            controls: character.controls,
            up,
            foot: own.placement.pose.position - up * (capsule.half_height + capsule.radius),
            least_cosine: character.controls.max_slope.cos(),
            freedom,
            gravity: (settings.gravity * body.gravity_scale()).component_mul(freedom),
            rate: R::from_int(settings.rate as i32),
        })
    }

    pub(super) fn step(&self, character: &mut CharacterState<R>) -> Stance<R> {
        let flies = self.gravity == Vec3::ZERO;
        let mut stance = self.ride(character);
        let footing = character.ground.and_then(|_| self.ground(&stance));
        let wanted = self.controls.walk / self.rate;
        stance = match footing {
            _ if flies => self.slide(stance, wanted, SlideMode::Free),
            Some(ground) => self.walk_on(stance, wanted, &ground),
            None => self.slide(stance, wanted.reject_from_normalized(self.up), SlideMode::Walking),
        };

        let snapped = character
            .ground
            .filter(|_| !flies)
            .and_then(|_| self.settle(&stance, self.controls.snap_distance));
        (stance, character.ground) = match snapped {
            Some((stance, ground)) => (stance, Some(ground)),
            None => self.fall(stance, &mut character.drift),
        };
        character.velocity = stance.shift * self.rate;
        stance
    }

    /// Goes where the ground has gone, and out of any overlap.
    fn ride(&self, character: &mut CharacterState<R>) -> Stance<R> {
        let mut shift = Vec3::ZERO;
        if let Some(ground) = character.ground {
            let carry = self
                .carry(&ground)
                .unwrap_or(Vec3::ZERO)
                .clamp_length_max(Self::top_speed() / self.rate);
            character.drift = carry * self.rate;
            if carry != Vec3::ZERO {
                // The ground is there already, and may be through the character's feet.
                let probe = Probe { ignored: Some(ground.collider.body()), ..self.probe };
                let rider = Self { probe, ..*self };
                shift = rider.slide(rider.stance(shift), carry, SlideMode::Free).shift;
            }
        }
        self.slide(self.stance(shift), Vec3::ZERO, SlideMode::Free)
    }

    /// How far the ground moved under the foot in this step.
    fn carry(&self, ground: &Ground<R>) -> Option<Vec3<R>> {
        let (scene, id) = (self.probe.scene, ground.collider);
        let body = scene.bodies.get(id.body())?;
        let collider = &scene.colliders.of(body).find(|(_, record)| record.id == id)?.1.collider;
        let material = scene.colliders.overlays.material(id, collider, ground.part);
        let belt =
            collider.placed(&body.pose).transform_vector(material.surface_velocity) / self.rate;
        let is_still = body.pose == body.previous;
        let foot = if is_still {
            self.foot
        } else {
            body.pose.transform_point(body.previous.inverse_transform_point(self.foot))
        };
        Some(foot - self.foot + belt.reject_from_normalized(ground.normal))
    }

    /// Walks along the ground at full pace, and over a step if that gets it further.
    fn walk_on(&self, start: Stance<R>, wanted: Vec3<R>, ground: &Ground<R>) -> Stance<R> {
        let level = wanted.reject_from_normalized(self.up).component_mul(self.freedom);
        let Some((heading, length)) = level.try_normalize_and_length() else { return start };
        let slope = heading - self.up * (heading.dot(ground.normal) / self.up.dot(ground.normal));
        let wanted = slope.normalize_or(heading) * length;
        let plain = self.slide(start.clone(), wanted, SlideMode::Walking);

        let progress = |end: &Stance<R>| (end.shift - start.shift).dot(heading);
        let is_better = |length: R| length > progress(&plain) + R::of(PLANE_SLOP) * R::TWO;
        if self.controls.step_height == R::ZERO || !is_better(wanted.dot(heading)) {
            return plain;
        }
        let raised =
            self.slide(start.clone(), self.up * self.controls.step_height, SlideMode::Free);
        let lift = (raised.shift - start.shift).dot(self.up);
        let across = self.slide(raised, level, SlideMode::Walking);
        let is_low = |top: &Ground<R>| {
            (top.point - ground.point).dot(self.up)
                <= self.controls.step_height + R::of(SEAM_HEIGHT)
        };
        match is_better(progress(&across))
            .then(|| self.settle(&across, lift + R::of(SKIN)))
            .flatten()
        {
            Some((stepped, top)) if is_low(&top) => stepped,
            _ => plain,
        }
    }

    /// Lowers the character onto ground within `depth`, if there is any.
    fn settle(&self, stance: &Stance<R>, depth: R) -> Option<(Stance<R>, Ground<R>)> {
        let touching = stance.obstacles.iter().filter(|obstacle| is_touching(obstacle));
        if let Some(ground) = self.best_ground(stance.shift, touching) {
            return Some((stance.clone(), ground));
        }
        let drop = (self.up * -(depth + R::of(SKIN))).component_mul(self.freedom);
        let (_, fraction) = self.probe.sweep(stance.shift, drop)?;
        let lowered = self.stance(stance.shift + drop * fraction);
        self.ground(&lowered).map(|ground| (lowered, ground))
    }

    fn fall(&self, start: Stance<R>, drift: &mut Vec3<R>) -> (Stance<R>, Option<Ground<R>>) {
        // At the mean of the velocities before and after, which makes the arc an exact parabola.
        let change = self.gravity / self.rate;
        let (from, motion) = (
            start.shift,
            (*drift + change * R::HALF).clamp_length_max(Self::top_speed()) / self.rate,
        );
        *drift = (*drift + change).clamp_length_max(Self::top_speed()).component_mul(self.freedom);
        let end = self.slide(start, motion, SlideMode::Falling);

        let is_met = |obstacle: &&Obstacle<R>| {
            is_touching(obstacle) && obstacle.normal.dot(*drift) <= R::ZERO
        };
        let ground = self.best_ground(end.shift, end.obstacles.iter().filter(is_met));
        if ground.is_some() {
            *drift = Vec3::ZERO;
        } else if end.shift != from + motion {
            let touching = end.obstacles.iter().filter(|obstacle| is_touching(obstacle));
            let limits = self.limits(touching, SlideMode::Free, |_| R::ZERO);
            *drift = nearest_allowed(*drift, &limits).unwrap_or(Vec3::ZERO);
        }
        (end, ground)
    }

    /// Gets as near to the end of `motion` as the obstacles allow.
    fn slide(&self, mut stance: Stance<R>, motion: Vec3<R>, mode: SlideMode) -> Stance<R> {
        let mut goal = stance.shift + motion.component_mul(self.freedom);
        for _ in 0..SLIDE_ROUNDS {
            if mode == SlideMode::Falling {
                goal = self.landing(&stance, goal);
            }
            let allowed = self.allowed(&stance, goal - stance.shift, mode);
            if allowed.abs().max_element() <= R::of(PLANE_SLOP) {
                break;
            }
            let blocked = self.probe.sweep(stance.shift, allowed);
            stance = self
                .stance(stance.shift + blocked.map_or(allowed, |(fraction, _)| allowed * fraction));
            if blocked.is_none() {
                // What is left to do is only to back out of a skin that the move has ended in.
                goal = stance.shift;
            }
        }
        stance
    }

    /// Cuts a fall short where it meets ground, so that the character does not skid down a slope.
    fn landing(&self, stance: &Stance<R>, goal: Vec3<R>) -> Vec3<R> {
        let floors = stance
            .obstacles
            .iter()
            .filter(|obstacle| obstacle.normal.dot(self.up) >= self.least_cosine);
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
                let overlap =
                    if obstacle.is_dynamic { overlap.max(R::of(CORE_GAP)) } else { overlap };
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

    fn limits<'o>(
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

    fn ground(&self, stance: &Stance<R>) -> Option<Ground<R>> {
        self.best_ground(stance.shift, stance.obstacles.iter())
    }

    /// The most level of the obstacles that can be stood on: gentle slopes, and the rims of steps.
    fn best_ground<'o>(
        &self,
        shift: Vec3<R>,
        obstacles: impl Iterator<Item = &'o Obstacle<R>>,
    ) -> Option<Ground<R>> {
        let is_gentle = |normal: &Vec3<R>| normal.dot(self.up) >= self.least_cosine;
        let grounds = obstacles.filter_map(|obstacle| {
            let Obstacle { collider, part, point, normal, .. } = *obstacle;
            let rise = normal.dot(self.up);
            let is_step = (point - self.foot - shift).dot(self.up) <= self.controls.step_height
                && rise > R::of(GRAZING_COSINE);
            let top = is_step.then(|| self.probe.top_of(obstacle, self.up)).flatten();
            let normal = top.filter(is_gentle).or(Some(normal).filter(is_gentle))?;
            Some((rise, Ground { collider, part, point, normal }))
        });
        grounds.max_by_key(|(rise, _)| rise.order_key()).map(|(_, ground)| ground)
    }

    fn stance(&self, shift: Vec3<R>) -> Stance<R> {
        Stance { shift, obstacles: self.probe.obstacles(shift) }
    }

    fn top_speed() -> R {
        Quantity::Speed.range().1
    }
}

fn is_touching<R: Real>(obstacle: &Obstacle<R>) -> bool {
    obstacle.distance <= R::of(SKIN) + R::of(SEAM_HEIGHT)
}
