//! Gives each character its mass while the solver runs.
//!
//! A kinematic body would stop whatever met it. So from the contacts to the sweeps, a character's body
//! is a dynamic one that cannot turn, and moves at its drift. One that touches nothing dynamic only coasts,
//! and can be struck. Any other is *engaged*: it has its weight, its foot holds it on its ground, and
//! walls hold it too. What the solver did to it then goes to its controller, as a [`Shove`].

use instep_math::{Pose, Vec3};
use instep_solver::support::Hold;
use instep_solver::{self as solver, BodyKind, Locks, Scalar};
use instep_store::Buffer;

use super::probe::{Capsule, Probe, Unseen};
use crate::base::error::reserved;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::base::tolerance::{MAX_SUPPORT_ACCELERATION, SKIN};
use crate::definitions::{CharacterState, Ground};
use crate::index::Index;
use crate::index::filter::pair_filter;
use crate::index::scene::scene;
use crate::state::contacts::ContactPair;
use crate::state::{Objects, place_of};
use crate::step::scratch::SupportScratch;
use crate::step::supports::{WALLS_OF_A_CHARACTER, patch};
use crate::step::sweep::{Leg, is_jointed};

/// What the solver and the sweeps did to a character.
#[derive(Clone, Copy)]
pub(super) enum Shove<R> {
    /// It coasted, and a blow took it so much further and changed its velocity. Mostly both are zero.
    Blow { shift: Vec3<R>, change: Vec3<R> },
    /// It was engaged, and its foot held.
    Withstood,
    /// It was engaged, and went so far in all.
    Carried(Vec3<R>),
}

impl<R: Scalar> Shove<R> {
    pub(super) const NONE: Self = Self::Blow { shift: Vec3::ZERO, change: Vec3::ZERO };
}

/// A character's body during a step.
#[derive(Clone, Copy)]
pub(crate) struct Proxy<R: Scalar> {
    /// Its place among the characters.
    pub(super) place: u32,
    index: u32,
    /// As it is between steps.
    kinematic: solver::Body<R>,
    up: Vec3<R>,
    /// As the step starts.
    velocity: Vec3<R>,
    /// Its walk, on top of that. The solver knows of it only if it tows something on a joint.
    pace: Vec3<R>,
    is_engaged: bool,
    /// The places of its holds. If it has ground, the first is its foot.
    holds: [u32; 2],
    /// The indices of the characters among those, whose controllers run after its own.
    ahead: [Option<u32>; WALLS_OF_A_CHARACTER],
    pub(super) shove: Shove<R>,
    /// The force with which it was pressed against its holds, in newtons.
    pub(super) squeeze: R,
}

/// Makes each character's body dynamic, unless its controller rests or `move_to` is moving it.
#[inline(never)]
pub(crate) fn give_mass<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    index: &Index<R, S>,
    proxies: &mut impl Buffer<Proxy<R>>,
) {
    for (character, place) in objects.characters.iter().zip(0..) {
        let (scene, id) = (scene!(objects, index), character.body);
        let (Some(record), Some(capsule)) =
            (objects.bodies.get(id).filter(|body| body.target.is_none()), Capsule::of(scene, id))
        else {
            continue;
        };
        let footing = character.ground.and_then(|ground| objects.footing(&ground));
        let Some(body) = objects.solver_bodies.get_mut(id.index() as usize) else { continue };
        let velocity = character.solver_velocity(footing);
        let kinematic = *body;
        body.set_locks(Locks { angular: [true; 3], ..body.locks() });
        let (mass, radii) = (record.character_mass(body), Vec3::splat(capsule.radius));
        body.set_mass(solver::Mass { mass, radii, ..body.mass() });
        body.set_kind(BodyKind::Dynamic);
        body.set_damping(R::ZERO, R::ZERO);
        body.set_velocity(velocity);
        reserved(proxies.push(Proxy {
            place,
            index: id.index(),
            kinematic,
            up: capsule.up,
            velocity: body.velocity(),
            pace: Vec3::ZERO,
            is_engaged: false,
            holds: [0; 2],
            ahead: [None; WALLS_OF_A_CHARACTER],
            shove: Shove::NONE,
            squeeze: R::ZERO,
        }));
    }
}

/// Finds the awake characters that touch, stand on or are joined to a dynamic body, or that skid into another
/// character, and lists their holds.
#[inline(never)]
pub(crate) fn engage<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    index: &Index<R, S>,
    contacts: &[ContactPair],
    SupportScratch { proxies, holds, .. }: &mut SupportScratch<R, S>,
) {
    let kind = |body: u32| objects.bodies.at(body).map(|record| record.kind);
    let touching = contacts.iter().filter(|pair| !pair.passing).flat_map(ContactPair::bodies);
    for body in touching.filter(|&body| kind(body) == Some(BodyKind::Kinematic)) {
        let place = proxies.binary_search_by_key(&body, |proxy| proxy.index).ok();
        place
            .and_then(|place| proxies.get_mut(place))
            .into_iter()
            .for_each(|proxy| proxy.is_engaged = true);
    }
    let (scene, filter) = (scene!(objects, index), pair_filter!(objects));
    let (gravity, step) = (objects.rules.settings().gravity, objects.rules.settings().time_step());
    for proxy in proxies.iter_mut() {
        let Some(character) = objects.characters.get(proxy.place as usize) else { continue };
        let ground = character.ground.filter(|ground| objects.footing(ground).is_some());
        let is_afloat =
            |ground: Ground<R>| kind(ground.collider.body().index()) == Some(BodyKind::Dynamic);
        let tows = objects.bodies.at(proxy.index).is_some_and(is_jointed::<R, S>);
        let is_bound = proxy.is_engaged || ground.is_some_and(is_afloat) || tows;
        let is_character = |body: BodyId| place_of(&objects.characters, body).is_some();
        let is_active =
            index.awake.contains(proxy.index) && (is_bound || character.skid != Vec3::ZERO);
        let near = is_active.then(|| Probe::new(scene, &filter, character.body)).flatten();
        // Another that sleeps would be as firm as a wall.
        let can_yield = |body: BodyId| is_character(body) && index.awake.contains(body.index());
        let near = near
            .map(|probe| {
                (probe.obstacles_of(&can_yield, Vec3::ZERO, character.skid.length() * step), probe)
            })
            .filter(|(others, _)| is_bound || !others.is_empty());
        proxy.is_engaged = near.is_some();
        let Some((others, probe)) = near else {
            let body = objects.solver_bodies.get_mut(proxy.index as usize);
            body.into_iter().for_each(|body| body.set_gravity_scale(R::ZERO));
            continue;
        };

        // A joint must feel the walk as a velocity, or its load would stop and start in every step.
        if let Some(body) =
            objects.solver_bodies.get_mut(proxy.index as usize).filter(|_| tows && ground.is_some())
        {
            body.set_velocity(
                proxy.velocity + character.controls.walk.reject_from_normalized(proxy.up),
            );
            proxy.pace = body.velocity() - proxy.velocity;
        }

        let start = holds.len();
        let at = |other: u32, point, normal: Vec3<R>, belt| {
            let (along, across) = normal.any_orthonormal_pair();
            patch(
                &objects.solver_bodies,
                [other, proxy.index],
                point,
                [normal, along, across],
                belt,
            )
        };
        if let Some(ground) = ground {
            let body = objects.bodies.get(ground.collider.body());
            let belt =
                body.and_then(|body| objects.colliders.belt(body, &ground)).unwrap_or(Vec3::ZERO);
            // Legs push straight up, on any slope.
            let patch =
                at(ground.collider.body().index(), ground.point, proxy.up, belt + proxy.pace);
            let weight = (-gravity.dot(proxy.up) * proxy.kinematic.gravity_scale()).max(R::ZERO);
            let load = character.load.unwrap_or(proxy.up * weight);
            reserved(holds.push(Hold::foot(patch, load, character.controls.grip)));
        }
        let is_underfoot =
            |collider, part| ground.is_some_and(|own| (own.collider, own.part) == (collider, part));
        let obstacles = probe.obstacles_of(&|body| !is_character(body), Vec3::ZERO, R::ZERO);
        let walls = (obstacles.iter().chain(others.iter()))
            .filter(|each| !(each.is_dynamic || is_underfoot(each.collider, each.part)));
        for (wall, ahead) in walls.zip(&mut proxy.ahead) {
            let other = wall.collider.body();
            *ahead = (other > character.body && is_character(other)).then_some(other.index());
            let patch = at(other.index(), wall.point, wall.normal, Vec3::ZERO);
            // Whether it can walk there is for its controller to say.
            let stride = (-wall.normal.dot(proxy.pace) * step).max(R::ZERO);
            let gap = (wall.distance - R::of(SKIN)).max(R::ZERO) + stride;
            reserved(holds.push(Hold::wall(patch, gap)));
        }
        proxy.holds = [start as u32, holds.len() as u32];
    }
}

/// Makes the bodies kinematic again, where they were, and notes what was done to each.
#[inline(never)]
pub(crate) fn take_mass<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    index: &Index<R, S>,
    legs: &[Leg<R>],
    SupportScratch { proxies, holds, .. }: &mut SupportScratch<R, S>,
) {
    let settings = objects.rules.settings();
    let step = settings.time_step();
    for proxy in proxies.iter_mut() {
        let (Some(character), Some(&body)) = (
            objects.characters.get(proxy.place as usize),
            objects.solver_bodies.get(proxy.index as usize),
        ) else {
            continue;
        };
        let travel = body.pose().position - proxy.kinematic.pose().position - proxy.pace * step;
        let velocity = body.velocity() - proxy.pace;
        let (mut character, change) = (*character, velocity - proxy.velocity);
        character.load = None;
        if proxy.is_engaged {
            let own =
                holds.get(proxy.holds[0] as usize..proxy.holds[1] as usize).unwrap_or_default();
            let fall = settings.gravity * body.gravity_scale();
            proxy.squeeze = squeeze(change - fall * step, own)
                .saturating_mul(body.mass().mass)
                .saturating_mul(objects.rules.rate());
            let moved = |ground: Ground<R>| Ground { point: ground.point + travel, ..ground };
            let footing = character.ground.and_then(|ground| objects.footing(&moved(ground)));
            let is_struck = legs.get(proxy.index as usize).is_some_and(|leg| leg.is_struck);
            let has_slipped = is_struck || own.first().is_some_and(Hold::has_slipped);
            let most = Vec3::splat(R::of(MAX_SUPPORT_ACCELERATION));
            character.load = footing.and(own.first()).map(|foot| foot.load().max(-most).min(most));
            let footing = footing.map(|(_, underfoot)| (underfoot, has_slipped));
            proxy.shove = proxy.follow(&mut character, (velocity, travel), footing, fall, step);
        } else if change != Vec3::ZERO {
            proxy.shove = Shove::Blow { shift: travel - proxy.velocity * step, change };
        }
        if let Some(stored) = objects.characters.get_mut(proxy.place as usize) {
            *stored = character;
        }
        if let Some(body) = objects.solver_bodies.get_mut(proxy.index as usize) {
            proxy.restore(body, if index.awake.contains(proxy.index) { step } else { R::ZERO });
        }
    }
}

impl<R: Scalar> Proxy<R> {
    /// The solver has moved it no further than the characters that it pushes, which are not there yet.
    pub(super) fn unseen(&self) -> Unseen {
        match self.shove {
            Shove::Carried(_) => Unseen { ahead: self.ahead, ..Unseen::NOTHING },
            _ => Unseen::NOTHING,
        }
    }

    /// Takes over the velocity that an engaged character ended with. If it had ground, `footing` is that
    /// ground's velocity now, and whether its foot slipped. `fall` is its gravity.
    fn follow(
        &self,
        character: &mut CharacterState<R>,
        (velocity, travel): (Vec3<R>, Vec3<R>),
        footing: Option<(Vec3<R>, bool)>,
        fall: Vec3<R>,
        step: R,
    ) -> Shove<R> {
        character.drift = velocity;
        let Some((underfoot, has_slipped)) = footing else {
            character.skid +=
                (velocity - self.velocity - fall * step).reject_from_normalized(self.up);
            return Shove::Carried(travel);
        };
        let is_thrown = is_thrown(velocity - underfoot, fall, self.up);
        // Even if its foot held: a blow may have come after the foot's last turn.
        character.skid = (velocity - underfoot).reject_from_normalized(self.up);
        if is_thrown {
            (character.ground, character.load) = (None, None);
        }
        if has_slipped || is_thrown { Shove::Carried(travel) } else { Shove::Withstood }
    }

    /// The body keeps its count of rest, and moves by any velocities of its own for a `time`.
    fn restore(&self, body: &mut solver::Body<R>, time: R) {
        let own = &self.kinematic;
        let is_still = [own.velocity(), own.angular_velocity()] == [Vec3::ZERO; 2];
        let pose: Pose<R> = if is_still { own.pose() } else { own.after(time).0 };
        body.set_kind(BodyKind::Kinematic);
        body.set_mass(own.mass());
        body.set_locks(own.locks());
        body.set_damping(own.linear_damping(), own.angular_damping());
        body.set_gravity_scale(own.gravity_scale());
        body.set_pose(pose);
        body.set_velocity(own.velocity());
        body.set_angular_velocity(own.angular_velocity());
        if !is_still {
            body.wake();
        }
    }
}

/// Whether a velocity over the ground would lift a character by more than its skin: `v² > 2 g s`.
pub(super) fn is_thrown<R: Scalar>(velocity: Vec3<R>, gravity: Vec3<R>, up: Vec3<R>) -> bool {
    let rise = velocity.dot(up);
    rise > R::ZERO && rise * rise > R::TWO * R::of(SKIN) * gravity.dot(up).abs()
}

/// How much of what contacts gave a character its holds gave back, in m/s. `change` is the sum of the two.
fn squeeze<R: Scalar>(change: Vec3<R>, holds: &[Hold<R>]) -> R {
    let held = holds
        .iter()
        .fold(Vec3::ZERO, |sum, hold| sum + hold.total().clamp_length_max(R::MAX.scale_pow2(-4)));
    (change - held)
        .try_normalize_and_length()
        .map_or(R::ZERO, |(direction, pressed)| pressed.min(-held.dot(direction)).max(R::ZERO))
}
