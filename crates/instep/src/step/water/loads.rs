//! What contacts, joints, wheels and feet did to a body in the last step, and so are likely to do in the next.

use core::ops::Range;

use instep_math::{Real, Vec3};
use instep_solver::{BodyKind, Scalar};
use instep_store::{Buffer, sort_by_key};

use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::PARTED_GAP;
use crate::definitions::{CharacterState, Ground, Wheel};
use crate::state::Objects;
use crate::state::contacts::{ContactPair, Contacts};
use crate::state::joints::joints_of;
use crate::state::vehicles::WheelRecord;

pub(super) struct Load<R> {
    /// In newton seconds.
    pub(super) impulse: Vec3<R>,
    /// From the centre of mass.
    pub(super) arm: Vec3<R>,
    pub(super) source: Source<R>,
}

#[derive(Clone, Copy)]
pub(super) enum Source<R> {
    /// A body that is not dynamic.
    Anchor,
    /// A body that moves with it.
    Mass,
    /// A vehicle's suspension, which resists a sudden motion as this many kilograms would.
    Spring(R),
}

impl<R> Source<R> {
    fn of(kind: BodyKind) -> Self {
        if kind == BodyKind::Dynamic { Self::Mass } else { Self::Anchor }
    }
}

pub(super) struct Loads<'a, R: Scalar, S: Storage> {
    contacts: &'a Contacts<R, S>,
    /// The places of the active contacts, in order of their second bodies.
    by_second: &'a [u32],
    /// Outside these places, no wheel or character is on a dynamic body.
    wheels: Range<usize>,
    characters: Range<usize>,
}

impl<'a, R: Scalar, S: Storage> Loads<'a, R, S> {
    pub(super) fn new(
        objects: &Objects<R, S>,
        contacts: &'a Contacts<R, S>,
        spare: &'a mut impl Buffer<u32>,
    ) -> Self {
        let pairs = &*contacts.active;
        spare.clear();
        (0..pairs.len() as u32).for_each(|place| reserved(spare.push(place)));
        sort_by_key(spare, |&place| {
            (pairs.get(place as usize).map(|pair| pair.bodies()[1]), place)
        });
        let wheels = afloat(objects, objects.wheels.iter().map(|each| &each.ground));
        let characters = afloat(objects, objects.characters.iter().map(|each| &each.ground));
        Self { contacts, by_second: spare, wheels, characters }
    }

    /// In an order that follows from the ids.
    pub(super) fn for_each(
        &self,
        objects: &Objects<R, S>,
        body: u32,
        step: R,
        visit: &mut dyn FnMut(Load<R>),
    ) {
        let pairs = &*self.contacts.active;
        let pair_at = |&place: &u32| pairs.get(place as usize);
        let earlier = self
            .by_second
            .partition_point(|place| pair_at(place).is_some_and(|pair| pair.bodies()[1] < body));
        let as_second = self.by_second.iter().skip(earlier).filter_map(pair_at);
        let as_first = pairs.iter().skip(pairs.partition_point(|pair| pair.bodies()[0] < body));
        let own = (as_second.take_while(|pair| pair.bodies()[1] == body))
            .chain(as_first.take_while(|pair| pair.bodies()[0] == body));
        own.filter_map(|pair| self.of_contact(objects, pair, body)).for_each(&mut *visit);

        // A body's joints are linked in no particular order.
        let joints =
            || joints_of::<R, S>(body, &objects.bodies, &objects.joints).map(|(index, _)| index);
        let mut next = joints().take(S::LIMIT.joints).min();
        while let Some(index) = next {
            of_joint(objects, index, body, step).into_iter().for_each(&mut *visit);
            next = joints().filter(|&later| later > index).min();
        }

        let own = objects.bodies.id_at(body).map(|id| objects.wheels_of(id)).unwrap_or_default();
        let wheels = own.iter().chain(
            objects
                .wheels
                .get(self.wheels.clone())
                .unwrap_or_default()
                .iter()
                .filter(|wheel| is_on(wheel.ground, body)),
        );
        wheels.filter_map(|wheel| of_wheel(objects, wheel, body, step)).for_each(&mut *visit);
        let riders = objects.characters.get(self.characters.clone()).unwrap_or_default().iter();
        let riders = riders.filter(|each| is_on(each.ground, body));
        riders.filter_map(|each| of_character(objects, each, step)).for_each(visit);
    }

    /// At the middle of the points that touch.
    fn of_contact(
        &self,
        objects: &Objects<R, S>,
        pair: &ContactPair,
        body: u32,
    ) -> Option<Load<R>> {
        let contact = self
            .contacts
            .pool
            .get(pair.contact)
            .filter(|each| each.has_pushed() && !pair.passing)?;
        let [first, second] = pair.solver_bodies(&objects.solver_bodies)?;
        let touching = contact.points().filter(|point| point.separation <= R::of(PARTED_GAP));
        let (sum, count) =
            touching.fold((Vec3::ZERO, 0), |(sum, count), point| (sum + point.offset, count + 1));
        let middle = (count > 0).then(|| sum / R::from_int(count))?;
        let (pressed, rubbed) =
            (contact.impulse(first, second), contact.friction_impulse(first, second));
        let on_second = contact
            .normal()
            .zip_map(rubbed, |part, rubbed| part.saturating_mul(pressed).saturating_add(rubbed));
        let (impulse, arm, other) = match pair.bodies()[1] == body {
            true => (on_second, middle - contact.span(), first),
            false => (reversed(on_second), middle, second),
        };
        Some(Load { impulse, arm, source: Source::of(other.kind()) })
    }
}

fn of_joint<R: Scalar, S: Storage>(
    objects: &Objects<R, S>,
    index: u32,
    body: u32,
    step: R,
) -> Option<Load<R>> {
    let record = objects.joints.at(index).filter(|joint| joint.is_enabled::<S>(&objects.bodies))?;
    let (joint, end) = (objects.solver_joints.get(index as usize)?, record.end_of(body) & 1);
    let (own, other) =
        (objects.solver_body(record.bodies[end])?, objects.solver_body(record.bodies[1 - end])?);
    let on_second = joint.force() * step;
    Some(Load {
        impulse: if end == 1 { on_second } else { reversed(on_second) },
        arm: own.pose().transform_vector(joint.def().frames[end].position),
        source: Source::of(other.kind()),
    })
}

/// From the first of the `grounds` that is dynamic to the last.
fn afloat<'a, R: Scalar, S: Storage>(
    objects: &Objects<R, S>,
    grounds: impl Iterator<Item = &'a Option<Ground<R>>>,
) -> Range<usize> {
    let kind = |ground: &Ground<R>| Some(objects.bodies.get(ground.collider.body())?.kind);
    let places = grounds
        .enumerate()
        .filter(|(_, ground)| ground.as_ref().and_then(kind) == Some(BodyKind::Dynamic));
    places
        .map(|(place, _)| place..place + 1)
        .reduce(|first, last| first.start..last.end)
        .unwrap_or(0..0)
}

fn is_on<R>(ground: Option<Ground<R>>, body: u32) -> bool {
    ground.is_some_and(|ground| ground.collider.body().index() == body)
}

/// On its vehicle or on its ground, whichever the `body` is.
fn of_wheel<R: Scalar, S: Storage>(
    objects: &Objects<R, S>,
    wheel: &WheelRecord<R>,
    body: u32,
    step: R,
) -> Option<Load<R>> {
    let (ground, mass) = (wheel.ground?, objects.solver_body(wheel.body)?.mass().mass);
    let on_vehicle =
        ground.normal * (wheel.force.x * step).saturating_mul(mass).min(R::MAX.scale_pow2(-1));
    // The force acts under the hub, whichever shoulder of the tyre touches.
    let hub = objects.bodies.get(wheel.body)?.pose.transform_point(wheel.definition.position);
    // Over a step, a damper and a spring weigh `c h + k h² = m z`, in series with their share `m`.
    let Wheel { frequency, damping_ratio, .. } = wheel.definition;
    let phase = frequency * R::TAU * step;
    let z = phase * (R::TWO * damping_ratio + phase);
    let share = mass / R::from_int(objects.wheels_of(wheel.body).len() as i32);
    Some(Load {
        impulse: if wheel.body.index() == body { on_vehicle } else { reversed(on_vehicle) },
        arm: hub - objects.solver_bodies.get(body as usize)?.pose().position,
        source: Source::Spring(share * (z / (R::ONE + z))),
    })
}

/// Its weight, on its ground.
fn of_character<R: Scalar, S: Storage>(
    objects: &Objects<R, S>,
    character: &CharacterState<R>,
    step: R,
) -> Option<Load<R>> {
    let (ground, own) = (character.ground?, objects.solver_body(character.body)?);
    let fall = objects.rules.settings().gravity * own.gravity_scale() * step;
    (own.kind() == BodyKind::Dynamic).then_some(Load {
        impulse: fall.map(|part| part.saturating_mul(own.mass().mass)),
        arm: ground.point - objects.solver_body(ground.collider.body())?.pose().position,
        source: Source::Mass,
    })
}

fn reversed<R: Real>(vector: Vec3<R>) -> Vec3<R> {
    vector.map(|part| R::ZERO.saturating_sub(part))
}
