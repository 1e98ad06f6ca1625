//! What contacts and joints did to a body in the last step, and so are likely to do in the next.

use instep_math::{Real, Vec3};
use instep_solver::{BodyKind, Scalar};
use instep_store::{Buffer, sort_by_key};

use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::PARTED_GAP;
use crate::state::Objects;
use crate::state::contacts::{ContactPair, Contacts};
use crate::state::joints::joints_of;

pub(super) struct Load<R> {
    /// In newton seconds.
    pub(super) impulse: Vec3<R>,
    /// From the centre of mass.
    pub(super) arm: Vec3<R>,
    /// Whether it comes from a body that is not dynamic.
    pub(super) is_anchored: bool,
}

pub(super) struct Loads<'a, R: Scalar, S: Storage> {
    contacts: &'a Contacts<R, S>,
    /// The places of the active contacts, in order of their second bodies.
    by_second: &'a [u32],
}

impl<'a, R: Scalar, S: Storage> Loads<'a, R, S> {
    pub(super) fn new(contacts: &'a Contacts<R, S>, spare: &'a mut impl Buffer<u32>) -> Self {
        let pairs = &*contacts.active;
        spare.clear();
        (0..pairs.len() as u32).for_each(|place| reserved(spare.push(place)));
        sort_by_key(spare, |&place| {
            (pairs.get(place as usize).map(|pair| pair.bodies()[1]), place)
        });
        Self { contacts, by_second: spare }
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
        Some(Load { impulse, arm, is_anchored: other.kind() != BodyKind::Dynamic })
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
        is_anchored: other.kind() != BodyKind::Dynamic,
    })
}

fn reversed<R: Real>(vector: Vec3<R>) -> Vec3<R> {
    vector.map(|part| R::ZERO.saturating_sub(part))
}
