//! Kinematic bodies that moved in the step, which a character is swept against in relative motion.
//!
//! The step has left them where they end. One that is fast may have passed right through where the
//! character stands.

use instep_ccd::{Motion, Moving, Options, Outcome, time_of_impact};
use instep_math::Vec3;
use instep_solver::{BodyKind, Scalar};
use instep_store::{Buffer, Inline};

use super::planes::{Limit, nearest_allowed};
use super::probe::{Piece, Probe};
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::base::tolerance::{CORE_GAP, SKIN};
use crate::definitions::CharacterState;
use crate::state::Objects;
use crate::state::bodies::BodyRecord;
use crate::step::displacement::Displacement;

/// The most that push a character in one step. Each is met on the way that those before have left it.
const MOST_PUSHERS: usize = 3;

/// Where the movers that have met a character let it end the step.
pub(super) type Pushes<R> = Inline<Limit<R>, MOST_PUSHERS>;

/// Tells which bodies are movers.
#[derive(Clone, Copy)]
pub(super) struct Movers<'a, R: Scalar> {
    characters: &'a [CharacterState<R>],
    solver_bodies: &'a [instep_solver::Body<R>],
    /// No point of any went further than this, in metres.
    pub(super) furthest: R,
}

impl<'a, R: Scalar> Movers<'a, R> {
    pub(super) const NONE: Self = Self { characters: &[], solver_bodies: &[], furthest: R::ZERO };

    pub(super) fn new<S: Storage>(objects: &'a Objects<R, S>, furthest: R) -> Self {
        Self { characters: &objects.characters, solver_bodies: &objects.solver_bodies, furthest }
    }

    /// How far the furthest of the `awake` bodies that are movers went.
    pub(super) fn survey<S: Storage>(objects: &Objects<R, S>, awake: &[u32]) -> R {
        let all = Movers::new(objects, R::MAX);
        let bodies = awake
            .iter()
            .filter_map(|&index| objects.bodies.id_at(index).zip(objects.bodies.at(index)));
        bodies.filter_map(|(id, body)| all.travel(id, body)).fold(R::ZERO, R::max)
    }

    /// How far a mover went. One that stayed within a character's skin is none, and nor is a character.
    #[inline]
    pub(super) fn travel(&self, id: BodyId, body: &BodyRecord<R>) -> Option<R> {
        if self.furthest == R::ZERO || body.kind != BodyKind::Kinematic {
            return None;
        }
        let reach = self.solver_bodies.get(id.index() as usize)?.mass().reach
            + body.frame.position.abs().element_sum();
        let travel = Displacement::between(&body.previous, &body.pose, reach).travel();
        let is_character = || self.characters.binary_search_by_key(&id, |each| each.body).is_ok();
        (travel > R::of(CORE_GAP) && !is_character()).then_some(travel)
    }
}

impl<R: Scalar, S: Storage> Probe<'_, R, S> {
    /// The nearest move to `wanted` that keeps the capsule ahead of every mover that meets it, but for
    /// the one that it `rides`.
    pub(super) fn dodge(&self, wanted: Vec3<R>, rides: Option<BodyId>) -> (Vec3<R>, Pushes<R>) {
        let (mut motion, mut pushes) = (wanted, Pushes::EMPTY);
        while self.movers.furthest > R::ZERO
            && let Some(limit) = self.first_push(motion, rides)
            && pushes.push(limit).is_ok()
            && let Some(allowed) = nearest_allowed(wanted, &pushes)
        {
            motion = allowed.clamp_length_max(wanted.length() + self.movers.furthest.scale_pow2(2));
        }
        (motion, pushes)
    }

    /// The plane at which a mover first meets the capsule, once that has gone on with it to the step's end.
    fn first_push(&self, motion: Vec3<R>, rides: Option<BodyId>) -> Option<Limit<R>> {
        let capsule = self.capsule.shape();
        let own = Moving::new(&capsule, Motion::linear(self.pose(Vec3::ZERO), motion));
        let (region, mut first) = (self.bounds(Vec3::ZERO).swept(motion), None::<(R, Limit<R>)>);
        let reach =
            |id, body: &BodyRecord<R>| self.movers.travel(id, body).filter(|_| Some(id) != rides);
        self.for_each_piece_within(region, (self.movers.furthest, &reach), &mut |piece: &Piece<
            '_,
            R,
        >| {
            let body = piece.body;
            let path = Motion::between(&body.previous, &body.pose, Vec3::ZERO);
            let other = Moving::new(&piece.shape, path.carrying(&body.pose.inv_mul(&piece.pose)));
            let options = Options::until(R::ONE).with_gap(R::of(CORE_GAP));
            let hit = match time_of_impact(&other, &own, &options) {
                Ok(Outcome::Hit(hit) | Outcome::Unfinished(hit)) => hit,
                Ok(Outcome::Overlap(hit)) if !piece.owner.collider.one_way => hit,
                _ => return,
            };
            let rest = body.pose.rotation * path.at(hit.time).rotation.inverse();
            let point =
                body.pose.transform_point(path.at(hit.time).inverse_transform_point(hit.point));
            let (normal, met) =
                (rest * hit.normal, hit.point + hit.normal * R::of(CORE_GAP) - motion * hit.time);
            let limit = Limit { normal, least: normal.dot(point - met) + R::of(SKIN) };
            if first.is_none_or(|(time, _)| hit.time < time)
                && limit.shortfall(motion) > R::of(CORE_GAP)
                && (!piece.owner.collider.one_way || self.is_held(piece, normal))
            {
                first = Some((hit.time, limit));
            }
        });
        first.map(|(_, limit)| limit)
    }
}
