//! One step of a character: go where its ground, its fall and what pushes it take it, then walk, and keep
//! to the ground.

use instep_math::{Quat, Vec3, lit};
use instep_solver::{self as solver, BodyKind, Scalar, Settings, unlocked};

use super::movers::Pushes;
use super::planes::nearest_allowed;
use super::probe::{Obstacle, Probe, Unseen};
use super::proxy::{Shove, is_thrown};
use super::slide::{SlideMode, Stance};
use crate::base::envelope::Quantity;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::base::tolerance::{GRAZING_COSINE, SKIN};
use crate::definitions::{Character, CharacterState, Ground};
use crate::state::place_of;

pub(super) struct Controller<'a, R: Scalar, S: Storage> {
    pub(super) probe: Probe<'a, R, S>,
    pub(super) controls: Character<R>,
    /// All of the world's.
    characters: &'a [CharacterState<R>],
    pub(super) up: Vec3<R>,
    /// Ground whose normal has less than this along `up` is too steep.
    pub(super) least_cosine: R,
    /// One on each world axis that it may move along, and zero on the others.
    pub(super) freedom: Vec3<R>,
    /// In m/s².
    gravity: Vec3<R>,
    /// Steps a second.
    rate: R,
    /// In seconds.
    step: R,
}

/// A character's move in one step.
pub(super) struct Move<R> {
    pub(super) end: Stance<R>,
    /// The part of its shift that was dynamic ground's doing.
    pub(super) ridden: Vec3<R>,
    /// About its up axis, in radians.
    pub(super) turn: R,
}

/// How the ground moved under the foot in a step.
struct Carry<R> {
    body: BodyId,
    shift: Vec3<R>,
    /// The part of that which was a conveyor's.
    belt: Vec3<R>,
    turn: Quat<R>,
    is_dynamic: bool,
}

impl<'a, R: Scalar, S: Storage> Controller<'a, R, S> {
    pub(super) fn new(
        probe: Probe<'a, R, S>,
        (settings, step): (&Settings<R>, R),
        body: &solver::Body<R>,
        controls: Character<R>,
        characters: &'a [CharacterState<R>],
    ) -> Self {
        let freedom = unlocked(Vec3::ONE, body.locks().linear);
        Self {
            up: probe.capsule.up,
            probe,
            controls,
            characters,
            least_cosine: controls.max_slope.cos(),
            freedom,
            gravity: (settings.gravity * body.gravity_scale()).component_mul(freedom),
            rate: R::from_int(settings.rate as i32),
            step,
        }
    }

    pub(super) fn step(&self, character: &mut CharacterState<R>, shove: Shove<R>) -> Move<R> {
        let carry = character.ground.and_then(|ground| self.carry(&ground));
        // One that has only now landed has had its skid as a part of its fall.
        let is_coasting = carry.is_some() && matches!(shove, Shove::Blow { .. });
        let (mut stance, pushes) = match &carry {
            // A dynamic body may have come to where it starts, which its skid has yet to take it from.
            Some(carry) if is_coasting && character.skid != Vec3::ZERO => {
                let blind = self.blind_to(Unseen { dynamic: true, ..self.probe.unseen });
                let (end, pushes) = blind.ride(carry, shove);
                (self.stance(end.shift), pushes)
            }
            Some(carry) => self.ride(carry, shove),
            None => self.fall(character, shove),
        };
        let first_hits = stance.clone();

        let skid = if is_coasting { self.brake(&mut character.skid) } else { Vec3::ZERO };
        let wanted = (self.controls.walk + skid) * self.step;
        let flies = self.gravity == Vec3::ZERO;
        stance = match character.ground.and_then(|_| self.ground(&stance)) {
            _ if flies => self.slide(stance, wanted, SlideMode::Free),
            Some(ground) => self.walk_on(stance, wanted, &ground),
            None => self.slide(stance, wanted.reject_from_normalized(self.up), SlideMode::Walking),
        };
        if character.ground.is_some() {
            let depth = if flies { -R::of(SKIN) } else { self.controls.snap_distance };
            let settled = self.settle(&stance, depth);
            character.ground = settled.as_ref().map(|(_, ground)| *ground);
            stance = settled.map_or(stance, |(stance, _)| stance);
        }

        if character.skid != Vec3::ZERO {
            let skid = self.deflected(character.skid, &stance, SlideMode::Walking, |_| R::ZERO);
            character.skid =
                skid.reject_from_normalized(self.up).clamp_length_max(Self::top_speed());
        }
        if let Some(Carry { shift, is_dynamic: false, .. }) = carry {
            character.drift =
                (shift * self.rate + character.skid).clamp_length_max(Self::top_speed());
        }
        if let Shove::Blow { change, .. } = shove {
            let stays = character.ground.is_some() && !is_thrown(change, self.gravity, self.up);
            character.knock(
                if stays { change.reject_from_normalized(self.up) } else { change },
                !stays,
                self.up,
            );
        }
        character.velocity = stance.shift * self.rate;
        character.set_hits(stance.touching().chain(first_hits.touching()).map(Obstacle::hit));
        character.is_crushed = self.is_pinched(&stance, &pushes, first_hits.shift);

        let turn = carry
            .as_ref()
            .filter(|each| self.controls.turns_with_ground && each.turn != Quat::IDENTITY);
        Move {
            end: stance,
            turn: turn.map_or(R::ZERO, |carry| carry.turn.to_scaled_axis().dot(self.up)),
            ridden: carry.filter(|carry| carry.is_dynamic).map_or(Vec3::ZERO, |carry| carry.shift),
        }
    }

    /// `None` if the ground is gone.
    fn carry(&self, ground: &Ground<R>) -> Option<Carry<R>> {
        let (scene, id, foot) = (self.probe.scene, ground.collider, self.probe.capsule.foot);
        let body = scene.bodies.get(id.body())?;
        let belt = scene.colliders.belt(body, ground)? * self.step;
        let (mut shift, mut turn) = (belt, Quat::IDENTITY);
        if body.pose != body.previous {
            shift += body.pose.transform_point(body.previous.inverse_transform_point(foot)) - foot;
        }
        if body.pose.rotation != body.previous.rotation {
            turn = body.pose.rotation * body.previous.rotation.inverse();
        }
        let shift = shift.clamp_length_max(Self::top_speed() * self.step);
        Some(Carry {
            body: id.body(),
            shift,
            belt,
            turn,
            is_dynamic: body.kind == BodyKind::Dynamic,
        })
    }

    /// Goes where the ground has gone, and as far over it as the character was shoved.
    fn ride(&self, carry: &Carry<R>, shove: Shove<R>) -> (Stance<R>, Pushes<R>) {
        let slip = match shove {
            Shove::Blow { shift, .. } => shift,
            Shove::Withstood => Vec3::ZERO,
            Shove::Carried(travel) => travel - carry.shift,
        };
        let motion = carry.shift + slip.reject_from_normalized(self.up);
        self.follow(motion, Some(carry), shove, SlideMode::Free)
    }

    /// Flies on, and lands on any ground that it comes down on.
    fn fall(&self, character: &mut CharacterState<R>, shove: Shove<R>) -> (Stance<R>, Pushes<R>) {
        let (drift, change) = (&mut character.drift, self.gravity * self.step);
        let motion = match shove {
            Shove::Carried(travel) => travel,
            Shove::Withstood => Vec3::ZERO,
            Shove::Blow { shift, .. } => {
                // At the mean of the velocities before and after, which makes the arc an exact parabola.
                let mean = (*drift + change * R::HALF).clamp_length_max(Self::top_speed());
                *drift += change;
                mean * self.step + shift
            }
        };
        *drift = drift.clamp_length_max(Self::top_speed()).component_mul(self.freedom);
        let (end, pushes) = self.follow(motion, None, shove, SlideMode::Falling);

        let approach = |obstacle: &Obstacle<R>| obstacle.normal.dot(obstacle.travel) * self.rate;
        let is_met = |obstacle: &&Obstacle<R>| obstacle.normal.dot(*drift) <= approach(obstacle);
        character.ground = self.best_ground(end.shift, end.touching().filter(is_met));
        match character
            .ground
            .and_then(|ground| self.probe.scene.bodies.get(ground.collider.body()))
        {
            // Its foot hands the fall over in the next step.
            Some(ground) if ground.kind == BodyKind::Dynamic => {}
            Some(_) => *drift = character.skid,
            None if end.shift != motion => {
                // A dynamic body gives way, so it can stop the character but not throw it.
                let least = |each: &Obstacle<R>| match each.is_dynamic {
                    true => approach(each).min(each.normal.dot(*drift).max(R::ZERO)),
                    false => approach(each),
                };
                *drift = self
                    .deflected(*drift, &end, SlideMode::Free, least)
                    .clamp_length_max(Self::top_speed());
            }
            None => {}
        }
        (end, pushes)
    }

    /// Makes a move that took the whole step, and then gets out of any overlap.
    ///
    /// What else moved in the step is at its end already, and may be right where the character starts.
    /// So the move sees through the movers, and what the solver has had it meet. It sees through its
    /// ground only for as far as that has gone.
    fn follow(
        &self,
        motion: Vec3<R>,
        carry: Option<&Carry<R>>,
        shove: Shove<R>,
        mode: SlideMode,
    ) -> (Stance<R>, Pushes<R>) {
        let ground = carry.map(|carry| carry.body);
        let (motion, pushes) = self.probe.dodge(motion, ground);
        let movers = self.probe.movers.furthest > R::ZERO;
        let dynamic = self.probe.unseen.dynamic
            || !matches!(shove, Shove::Blow { change, .. } if change == Vec3::ZERO);
        let ridden = carry.map_or(Vec3::ZERO, |carry| carry.shift - carry.belt);

        let mut shift = Vec3::ZERO;
        for (leg, is_riding) in [(ridden, true), (motion - ridden, false)] {
            if leg == Vec3::ZERO {
                continue;
            }
            let ground = ground.map(|body| (body, is_riding));
            let blind = self.blind_to(Unseen { ground, movers, dynamic, ..self.probe.unseen });
            let end = blind.slide(blind.stance(shift), leg, mode);
            if !(is_riding || movers || dynamic) {
                return (end, pushes);
            }
            shift = end.shift;
        }
        (self.slide(self.stance(shift), Vec3::ZERO, SlideMode::Free), pushes)
    }

    fn blind_to(&self, unseen: Unseen) -> Self {
        Self { probe: Probe { unseen, ..self.probe }, ..*self }
    }

    /// Slows a skid by the character's grip, and returns its mean over the step. One that the grip can
    /// stop within the step moves it nowhere, so a steady push that is weaker makes no creep.
    fn brake(&self, skid: &mut Vec3<R>) -> Vec3<R> {
        let (before, loss) = (*skid, self.controls.grip * self.step);
        let left = before.try_normalize_and_length().filter(|&(_, speed)| speed > loss);
        *skid = left.map_or(Vec3::ZERO, |(direction, speed)| direction * (speed - loss));
        left.map_or(Vec3::ZERO, |_| before.midpoint(*skid))
    }

    /// What is left of a velocity that has at `least` some speed away from each thing that is touched.
    fn deflected(
        &self,
        velocity: Vec3<R>,
        stance: &Stance<R>,
        mode: SlideMode,
        least: impl Fn(&Obstacle<R>) -> R,
    ) -> Vec3<R> {
        // What gives way takes its share of a skid in the solver.
        let gives_way = |each: &Obstacle<R>| {
            each.is_dynamic || place_of(self.characters, each.collider.body()).is_some()
        };
        let is_wall = |each: &&Obstacle<R>| {
            mode != SlideMode::Walking
                || !gives_way(each) && each.normal.dot(self.up) < R::of(GRAZING_COSINE)
        };
        nearest_allowed(velocity, &self.limits(stance.touching().filter(is_wall), mode, least))
            .unwrap_or(Vec3::ZERO)
    }

    /// Whether something that cannot give way is deeper in the capsule than its skin is thick, or has
    /// gone through it. It was `pushed` so far.
    fn is_pinched(&self, end: &Stance<R>, pushes: &Pushes<R>, pushed: Vec3<R>) -> bool {
        end.obstacles.iter().any(|each| !each.is_dynamic && each.distance < -R::of(SKIN))
            || pushes.iter().any(|push| push.shortfall(pushed) > R::of(SKIN) * lit!(3))
    }

    fn top_speed() -> R {
        Quantity::Speed.range().1
    }
}
