//! What a step reports, and the contacts that it leaves.

use std::mem::MaybeUninit;

use instep_interface as rust;

use super::handles::WorldId;
use super::ids::{BodyId, ColliderId, JointId};
use crate::convert::{Flag, FromRust, ToC, ToRust};
use crate::math::{Fixed, Vec3};
use crate::pointers::List;
use crate::status::Status;

/// Where and how hard two convex parts touch.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Contact {
    pub collider_a: ColliderId,
    pub collider_b: ColliderId,
    /// Each collider's triangle or child. A convex shape is part 0.
    pub part_a: u32,
    pub part_b: u32,
    /// The deepest point, in the world.
    pub point: Vec3,
    /// Of unit length, from the first collider to the second.
    pub normal: Vec3,
    /// Along the normal over the last step, in newton seconds.
    pub impulse: Fixed,
    pub reserved: [u64; 2],
}

impl FromRust<rust::Contact> for Contact {
    fn from_rust(contact: &rust::Contact) -> Self {
        let ([a, b], [part_a, part_b]) = (contact.colliders, contact.parts);
        fields!(Self, contact; point, normal, impulse;
            collider_a: a.to_c(), collider_b: b.to_c(), part_a: part_a, part_b: part_b)
    }
}

/// What happened. A later release may add kinds, so pass over those that you do not know.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EventKind {
    /// Two parts began to touch, as `contact` says.
    ContactBegan,
    /// They stopped touching, or one of them went.
    ContactEnded,
    /// The second collider of `contact` began to overlap the first, which is a sensor.
    SensorEntered,
    /// It stopped overlapping, or one of them went.
    SensorLeft,
    /// `joint` bore more than its threshold, and was removed.
    JointBroke,
    /// `body` fell asleep.
    Slept,
    /// `body` woke.
    Woke,
    /// `body` left the world's bounds, and was disabled.
    LeftBounds,
    /// Two colliders began to touch, as `contact` says, while collision events were on.
    CollisionBegan,
    /// None of their parts touches any more, or one of them went.
    CollisionEnded,
    /// `count` elements of the soft `body` tore, of which `element` was stretched furthest.
    Tore,
}

/// Something that happened in a step. The fields that its kind does not name are zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Event {
    pub kind: MaybeUninit<EventKind>,
    pub contact: Contact,
    pub body: BodyId,
    pub joint: JointId,
    pub element: u32,
    pub count: u32,
    pub reserved: [u64; 4],
}

impl Event {
    fn blank(kind: EventKind) -> Self {
        let (contact, body, joint) = Default::default();
        Self {
            kind: MaybeUninit::new(kind),
            contact,
            body,
            joint,
            element: 0,
            count: 0,
            reserved: [0; _],
        }
    }
}

impl FromRust<rust::Event> for Event {
    fn from_rust(event: &rust::Event) -> Self {
        use EventKind as Kind;
        use rust::Event as Rust;
        let touch =
            |kind, contact: rust::Contact| Self { contact: contact.to_c(), ..Self::blank(kind) };
        let of_body = |kind, body: rust::BodyId| Self { body: body.to_c(), ..Self::blank(kind) };
        let of_pair = |kind, [a, b]: [rust::ColliderId; 2]| {
            let contact =
                Contact { collider_a: a.to_c(), collider_b: b.to_c(), ..Contact::default() };
            Self { contact, ..Self::blank(kind) }
        };
        match *event {
            Rust::ContactBegan(contact) => touch(Kind::ContactBegan, contact),
            Rust::ContactEnded(contact) => touch(Kind::ContactEnded, contact),
            Rust::SensorEntered(pair) => of_pair(Kind::SensorEntered, [pair.sensor, pair.other]),
            Rust::SensorLeft(pair) => of_pair(Kind::SensorLeft, [pair.sensor, pair.other]),
            Rust::JointBroke(joint) => {
                Self { joint: joint.to_c(), ..Self::blank(Kind::JointBroke) }
            }
            Rust::Slept(body) => of_body(Kind::Slept, body),
            Rust::Woke(body) => of_body(Kind::Woke, body),
            Rust::LeftBounds(body) => of_body(Kind::LeftBounds, body),
            Rust::CollisionBegan(contact) => touch(Kind::CollisionBegan, contact),
            Rust::CollisionEnded(colliders) => of_pair(Kind::CollisionEnded, colliders),
            Rust::Tore(tear) => {
                Self { element: tear.element, count: tear.count, ..of_body(Kind::Tore, tear.body) }
            }
            _ => unreachable!("the engine has an event that the header lacks"),
        }
    }
}

/// Lists what the last step reported, in the order that it did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_events(
    world: WorldId,
    events: *mut Event,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    world.list(unsafe { List::new(events, capacity, count) }, |view| Ok(view.events()))
}

/// Has steps also report when each pair of colliders begins and ceases to touch, whatever their parts do.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_set_collision_events(world: WorldId, on: Flag) -> Status {
    world.change(|world| Ok(world.set_collision_events(on.is_set())?))
}

/// Lists the contacts that have begun and not ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_contacts(
    world: WorldId,
    contacts: *mut Contact,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    world.list(unsafe { List::new(contacts, capacity, count) }, |view| Ok(view.contacts()))
}

/// The sum of the forces of a body's contacts on it, in newtons.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_contact_force(
    world: WorldId,
    body: BodyId,
    force: Option<&mut Vec3>,
) -> Status {
    world.get(given!(force), |view| Ok(view.contact_force(body.to_rust()?)?))
}
