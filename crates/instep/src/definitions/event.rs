//! What a step reports.

use instep_math::{Hashed, Vec3, hashed_fields};

use crate::base::id::{BodyId, ColliderId, JointId};

/// Something that happened in a step, or through a change just before it.
///
/// Events come in an order that follows from the state alone: contacts that were lost, sensors
/// left, sensors entered, what fast bodies crossed and hit, other contacts that began or ended,
/// collisions that began, collisions that ended, joints, tears, then bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format), defmt(bound(ContactInfo<R>: defmt::Format)))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Event<R> {
    /// Two parts came within 1 mm, or pushed on each other.
    ContactBegan(ContactInfo<R>),
    /// Two parts stopped pushing and are over 5 mm apart, or one of them went.
    ContactEnded(ContactInfo<R>),
    /// A collider began to overlap a sensor.
    SensorEntered(Overlap),
    /// A collider stopped overlapping a sensor, or one of them went.
    SensorLeft(Overlap),
    /// A joint bore more than its threshold, and was removed.
    JointBroke(JointId),
    /// A dynamic body fell asleep.
    Slept(BodyId),
    /// A dynamic body woke.
    Woke(BodyId),
    /// A body left the world's bounds, and was disabled where it last was within them.
    LeftBounds(BodyId),
    /// Two colliders that did not touch began a contact. It has the parts, point and normal of the
    /// hardest that they began, and the impulse of them all. Only after
    /// [`set_collision_events`](crate::World::set_collision_events).
    CollisionBegan(ContactInfo<R>),
    /// No part of either pushes on the other or is within 5 mm of it any more, or one of them went.
    CollisionEnded([ColliderId; 2]),
    /// A soft body was stretched past its [tear strain](crate::SoftProperties::tear_strain).
    Tore(Tear),
}

/// The elements that one soft body lost in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Tear {
    /// Which body.
    pub body: BodyId,
    /// The index of the edge, triangle or tetrahedron that was stretched furthest.
    pub element: u32,
    /// How many tore, with that one.
    pub count: u32,
}

/// Where and how hard two convex parts touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ContactInfo<R> {
    /// The two colliders, the lower id first.
    pub colliders: [ColliderId; 2],
    /// Each collider's triangle or child. A convex shape is part 0.
    pub parts: [u32; 2],
    /// The deepest point, in the world. For a contact that ended, it has moved on with the first body.
    pub point: Vec3<R>,
    /// Of unit length, from the first collider to the second.
    pub normal: Vec3<R>,
    /// Along the normal over the last step, in newton seconds. Saturates.
    pub impulse: R,
}

/// A sensor and a collider that overlaps it. Two sensors that overlap make two of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Overlap {
    /// The sensor.
    pub sensor: ColliderId,
    /// What it sees.
    pub other: ColliderId,
}

impl Hashed for Overlap {
    hashed_fields!(sensor, other);
}
