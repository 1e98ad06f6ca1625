//! Format 1, which is read and no longer written: sections in a set order, and fields by position.

#[cfg(feature = "alloc")]
mod adjacency;
mod caches;
#[cfg(feature = "alloc")]
pub(super) mod changes;
pub(super) mod fingerprint;
pub(super) mod records;

use instep_solver::Scalar;

use self::caches::{BodyHistory, read_twist, skip_contact, skip_solver_body};
use super::container::Reader;
use super::error::{DecodeError, Flaw, Section};
use super::layout::{BodyId, Pose, Read, Vector, take};
use super::objects::Sink;
use super::objects::bodies::SavedBody;
use super::objects::joints::SavedJoint;
use crate::state::slots::Slot;

const NO_CACHE: Flaw = Flaw::Impossible("it does not match its cache");

pub(super) fn read_snapshot<R: Scalar>(
    mut reader: Reader<'_>,
    sink: &mut impl Sink<R>,
) -> Result<(), DecodeError> {
    let (settings, bodies) = (reader.next(Section::Settings)?, reader.next(Section::Bodies)?);
    let (colliders, joints) = (reader.next(Section::Colliders)?, reader.next(Section::Joints)?);
    let characters = reader.next(Section::Characters)?;
    let exclusions = reader.next(Section::Exclusions)?;
    let (overlaps, events) = (reader.next(Section::Overlaps)?, reader.next(Section::Events)?);
    let body_caches = reader.next(Section::BodyCaches)?;
    let joint_caches = reader.next(Section::JointCaches)?;
    let contacts = reader.next(Section::Contacts)?;
    reader.finish(Section::Contacts)?;

    sink.accept_all::<records::SavedWorld>(settings)?;
    let mut caches = body_caches.bytes;
    sink.accept_each(bodies, |bytes| read_body(bytes, &mut caches))?;
    sink.accept_all::<records::SavedCollider>(colliders)?;
    let mut caches = joint_caches.bytes;
    sink.accept_each(joints, |bytes| read_joint(bytes, &mut caches))?;
    sink.accept_all::<records::CharacterState>(characters)?;
    sink.accept_all::<[BodyId; 2]>(exclusions)?;
    sink.accept_all::<records::Overlap>(overlaps)?;
    sink.accept_all::<records::Event>(events)?;
    sink.accept_each(contacts, |bytes| {
        let pair = <records::SavedContactPair as Read<R>>::read(bytes)?;
        Ok(skip_contact::<R>(bytes).map(|()| pair)?)
    })
}

/// Takes the record of one index from the bodies, and that of the same index from their caches.
fn read_body<R: Scalar>(bytes: &mut &[u8], caches: &mut &[u8]) -> Result<Slot<SavedBody<R>>, Flaw> {
    let (generation, is_used) = take(bytes)?;
    let history = skip_solver_body::<R>(caches).and_then(|()| BodyHistory::read(caches));
    let item = match (is_used, history) {
        (false, Ok(None)) => None,
        (true, Ok(Some(BodyHistory { previous, next_asleep }))) => Some(SavedBody {
            definition: records::Body::read(bytes)?,
            target: Option::<Pose>::read(bytes)?,
            acceleration: Vector::read(bytes)?,
            angular_acceleration: Vector::read(bytes)?,
            reported_asleep: take(bytes)?,
            next_ordinal: take(bytes)?,
            previous,
            is_led: false,
            next_asleep,
        }),
        _ => return Err(NO_CACHE),
    };
    Ok(Slot { generation, item })
}

/// Likewise of a joint.
fn read_joint<R: Scalar>(
    bytes: &mut &[u8],
    caches: &mut &[u8],
) -> Result<Slot<SavedJoint<R>>, Flaw> {
    let (generation, definition) = <(u32, Option<records::Joint>)>::read(bytes)?;
    let item = match (definition, read_twist(caches)) {
        (None, Ok(None)) => None,
        (Some(definition), Ok(Some(twist))) => Some(SavedJoint { definition, twist }),
        _ => return Err(NO_CACHE),
    };
    Ok(Slot { generation, item })
}
