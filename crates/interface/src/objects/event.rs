//! What a step reports.

use instep::math::Real;
use instep::{BodyId, ColliderId, ContactRef, JointId, Overlap, Scalar, Tear};

use crate::mirror::{Erase, FromGeneric, unmirrored};
use crate::{Number, Vector};

mirror! {
    /// Where and how hard two convex parts touch. See [`instep::ContactInfo`].
    #[derive(Copy)]
    struct Contact of instep::ContactInfo<R>;
    /// The two colliders, the lower id first.
    colliders: [ColliderId; 2],
    /// Each collider's triangle or child. A convex shape is part 0.
    parts: [u32; 2],
    /// The deepest point, in the world.
    point: Vector,
    /// Of unit length, from the first collider to the second.
    normal: Vector,
    /// Along the normal over the last step, in newton seconds.
    impulse: Number,
}

/// A contact, seen from one body. Forces are on that body, in newtons and world axes. See
/// [`instep::ContactRef`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyContact {
    /// The body's own collider.
    pub collider: ColliderId,
    /// The collider that it touches.
    pub other: ColliderId,
    /// The triangle or child of each of those two.
    pub parts: [u32; 2],
    /// One to four points in the world.
    pub points: Vec<Vector>,
    /// Of unit length, from the other collider toward the body.
    pub normal: Vector,
    /// Along the normal.
    pub normal_force: Number,
    /// Across the normal.
    pub friction_force: Vector,
}

impl<R: Scalar> FromGeneric<ContactRef<'_, R>> for BodyContact {
    #[inline(never)]
    fn from_generic(contact: &ContactRef<'_, R>) -> Self {
        Self {
            collider: contact.collider(),
            other: contact.other(),
            parts: contact.parts(),
            points: contact.points().map(|point| point.erase()).collect(),
            normal: contact.normal().erase(),
            normal_force: contact.normal_force().erase(),
            friction_force: contact.friction_force().erase(),
        }
    }
}

/// Something that happened in a step, or through a change just before it. See [`instep::Event`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two parts began to touch.
    ContactBegan(Contact),
    /// They stopped touching, or one of them went.
    ContactEnded(Contact),
    /// A collider began to overlap a sensor.
    SensorEntered(Overlap),
    /// It stopped overlapping, or one of them went.
    SensorLeft(Overlap),
    /// A joint bore more than its threshold, and was removed.
    JointBroke(JointId),
    /// A dynamic body fell asleep.
    Slept(BodyId),
    /// A dynamic body woke.
    Woke(BodyId),
    /// A body left the world's bounds, and was disabled.
    LeftBounds(BodyId),
    /// Two colliders began to touch, while collision events were on.
    CollisionBegan(Contact),
    /// None of their parts touches any more, or one of them went.
    CollisionEnded([ColliderId; 2]),
    /// A soft body was stretched past its tear strain.
    Tore(Tear),
}

impl<R: Real> FromGeneric<instep::Event<R>> for Event {
    fn from_generic(generic: &instep::Event<R>) -> Self {
        use instep::Event as Generic;
        match generic {
            Generic::ContactBegan(contact) => Self::ContactBegan(contact.erase()),
            Generic::ContactEnded(contact) => Self::ContactEnded(contact.erase()),
            Generic::SensorEntered(overlap) => Self::SensorEntered(*overlap),
            Generic::SensorLeft(overlap) => Self::SensorLeft(*overlap),
            Generic::JointBroke(joint) => Self::JointBroke(*joint),
            Generic::Slept(body) => Self::Slept(*body),
            Generic::Woke(body) => Self::Woke(*body),
            Generic::LeftBounds(body) => Self::LeftBounds(*body),
            Generic::CollisionBegan(contact) => Self::CollisionBegan(contact.erase()),
            Generic::CollisionEnded(colliders) => Self::CollisionEnded(*colliders),
            Generic::Tore(tear) => Self::Tore(*tear),
            _ => unmirrored(),
        }
    }
}
