//! Events, and the contacts in them.

use instep::math::Real;
use instep::{ContactInfo, Event};

use super::{list, vector, words};

pub(super) fn contact<R: Real>(contact: &ContactInfo<R>) -> String {
    words!(vector(contact.point), vector(contact.normal), contact.impulse)
}

pub(super) fn event<R: Real>(event: &Event<R>) -> String {
    let whole =
        |info: &ContactInfo<R>| words!(list(info.colliders), list(info.parts), contact(info));
    match event {
        Event::ContactBegan(info) => words!("event began", whole(info)),
        Event::ContactEnded(info) => words!("event ended", whole(info)),
        Event::SensorEntered(overlap) => words!("event entered", overlap.sensor, overlap.other),
        Event::SensorLeft(overlap) => words!("event left", overlap.sensor, overlap.other),
        Event::JointBroke(joint) => words!("event broke", joint),
        Event::Slept(body) => words!("event slept", body),
        Event::Woke(body) => words!("event woke", body),
        Event::LeftBounds(body) => words!("event out", body),
        Event::CollisionBegan(info) => words!("event collided", whole(info)),
        Event::CollisionEnded(colliders) => words!("event parted", list(colliders)),
        Event::Tore(tear) => words!("event tore", tear.body, tear.element, tear.count),
        other => panic!("list {other:?}"),
    }
}
