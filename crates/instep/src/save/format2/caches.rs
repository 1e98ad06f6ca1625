//! The sections of the solver's caches, each coded against what the file has said before it.
//!
//! A prediction must have the same bits for the writer and for every reader, and a reader that
//! builds no world has checked nothing. So it copies values, and at most subtracts two of them.

use instep_math::{Pose, Real};
use instep_solver::{self as solver, Contact, Scalar};

use super::residual::Prediction;
use super::{FIRST_CACHE, objects};
use crate::base::storage::Storage;
use crate::save::container::{Reader, Writer};
use crate::save::error::{DecodeError, Flaw, Section};
use crate::save::layout::Read;
use crate::save::objects::bodies::SavedBody;
use crate::save::objects::caches::{BodyCache, ContactCache, UNMATCHED};
use crate::save::objects::contacts::ContactKey;
use crate::save::objects::{Object, Sink};
use crate::state::State;
use crate::state::slots::Slot;

const BODY_CACHES: u32 = FIRST_CACHE;
const JOINT_CACHES: u32 = FIRST_CACHE + 1;
const CONTACTS: u32 = FIRST_CACHE + 2;

const NO_OBJECT: Flaw = Flaw::Impossible(UNMATCHED);

/// The records of the objects that the caches belong to, which are read again beside them.
#[derive(Default)]
pub(super) struct Owners<'a> {
    pub(super) bodies: &'a [u8],
    pub(super) pairs: &'a [u8],
}

pub(super) fn write<R: Scalar, S: Storage>(state: &State<R, S>, writer: &mut Writer<'_>) {
    writer.section(BODY_CACHES, &mut |writer| {
        let mut mass = solver::Mass::ZERO;
        for (slot, cache) in Slot::<SavedBody<R>>::all(state).zip(BodyCache::all(state)) {
            predict_body(&slot, mass).write(&cache, writer);
            mass = cache.solver_body.mass();
        }
    });
    writer.section(JOINT_CACHES, &mut |writer| {
        Option::<solver::Joint<R>>::all(state)
            .for_each(|joint| Prediction::ZEROS.write(&joint, writer));
    });
    writer.section(CONTACTS, &mut |writer| {
        let mut before = Contact::new(0, 1);
        for ContactCache { key, contact } in ContactCache::all(state) {
            predict_contact(&key, &state.objects.solver_bodies, &before).write(&contact, writer);
            before = contact;
        }
    });
}

pub(super) fn read<R: Scalar>(
    mut reader: Reader<'_>,
    Owners { mut bodies, mut pairs }: Owners<'_>,
    sink: &mut impl Sink<R>,
) -> Result<(), DecodeError> {
    let mut mass = solver::Mass::ZERO;
    sink.accept_each(reader.known(BODY_CACHES, Section::BodyCaches)?, |bytes| {
        let slot = objects::BodySlot::read(&mut bodies).map_err(|_| NO_OBJECT)?;
        let cache: BodyCache<R> = predict_body(&slot, mass).read(bytes)?;
        mass = cache.solver_body.mass();
        Ok(cache)
    })?;
    sink.accept_each(reader.known(JOINT_CACHES, Section::JointCaches)?, |bytes| {
        Ok(Prediction::ZEROS.read::<Option<solver::Joint<R>>>(bytes)?)
    })?;
    let mut before = Contact::new(0, 1);
    let count = reader.known(CONTACTS, Section::Contacts)?.for_each(&mut |place, bytes| {
        let pair = <objects::SavedContactPair as Read<R>>::read(&mut pairs);
        let key = pair.map_err(|_| NO_OBJECT)?.key;
        let solver_bodies = sink.solver_bodies().unwrap_or_default();
        before = predict_contact(&key, solver_bodies, &before).read(bytes)?;
        sink.accept(place, ContactCache { key, contact: before })
    })?;
    sink.end_section::<ContactCache<R>>(count)?;
    reader.finish(Section::Contacts)
}

/// That of a body whose origin is its centre of mass, and whose `mass` is that of the one before.
/// The colliders that it follows from may have geometry that the reader lacks.
fn predict_body<R: Real>(slot: &Slot<SavedBody<R>>, mass: solver::Mass<R>) -> Prediction {
    let Some(saved @ SavedBody { definition: body, .. }) = &slot.item else {
        return Prediction::ZEROS;
    };
    // In the order of the fields of a `solver::Body`, whose setters would compute.
    let solver_body = (
        (body.kind, body.locks, body.pose, [body.velocity, body.angular_velocity]),
        (mass, [body.linear_damping, body.angular_damping, body.gravity_scale]),
        ([saved.acceleration, saved.angular_acceleration], 0_u32, body.pose.rotation),
    );
    Prediction::of(&(false, Some(Pose::<R>::IDENTITY), solver_body))
}

fn predict_contact<R: Scalar>(
    key: &ContactKey,
    solver_bodies: &[solver::Body<R>],
    before: &Contact<R>,
) -> Prediction {
    let indices = key.colliders.map(|(body, _)| body.index());
    match indices.map(|index| solver_bodies.get(index as usize)) {
        [Some(first), Some(second)] => Prediction::of(&before.predict(indices, [first, second])),
        _ => Prediction::ZEROS,
    }
}
