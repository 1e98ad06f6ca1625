//! Events for whole pairs of colliders.

use std::collections::BTreeSet;

use instep::math::Vec2;
use instep::shapes::Geometry;
use instep::{Body, Collider, ContactInfo, Event, Scalar};

use super::dice::Dice;
use super::stage::*;
use super::terrain::decoded;

laws! {
    a_ball_that_rolls_over_many_triangles_has_one_collision,
    collisions_follow_the_contacts_and_change_nothing_else,
}

/// A shallow bowl, `y = r² / 80`, which nothing that rolls can leave.
fn bowl<R: Scalar>(spacing: f64) -> Collider<R> {
    let square = |site: usize| ((site as f64 - 20.0) * spacing).powi(2);
    let heights = (0..41 * 41).map(|index| real((square(index % 41) + square(index / 41)) / 80.0));
    Geometry::height_field(heights.collect(), 41, Vec2::splat(real(spacing))).unwrap().into()
}

fn is_collision<R>(event: &Event<R>) -> bool {
    matches!(event, Event::CollisionBegan(_) | Event::CollisionEnded(_))
}

fn a_ball_that_rolls_over_many_triangles_has_one_collision<R: Scalar>(dice: &mut Dice) {
    let (mut stage, radius) = (Stage::<R>::on(bowl(dice.range(0.3, 0.6))), dice.size(0.1, 0.5));
    stage.0.set_collision_events(true).unwrap();
    let speed = vector(dice.signed(1.0, 2.0), 0.0, dice.signed(0.5, 1.0));
    let id =
        stage.add(Body::dynamic(ball(radius)).at(vector(0.0, radius, 0.0)).with_velocity(speed));
    let events = stage.watch(3.0, |stage| stage.0.events().to_vec()).concat();
    let (of_pairs, of_parts): (Vec<_>, Vec<_>) = events.into_iter().partition(is_collision);
    assert!(
        matches!(of_pairs[..], [Event::CollisionBegan(_)]) && of_parts.len() > 10,
        "{of_pairs:?}"
    );
    let pair = stage.0.collisions()[0];
    stage.0.remove(id).unwrap();
    let events = decoded(&stage).watch(0.1, |stage| stage.0.events().to_vec()).concat();
    assert!(events.into_iter().filter(is_collision).eq([Event::CollisionEnded(pair)]));
}

/// Each begins and ends in turn, and lasts at least while any contact does.
fn collisions_follow_the_contacts_and_change_nothing_else<R: Scalar>(dice: &mut Dice) {
    let mut plain = Stage::<R>::on(bowl(0.5)).with_sleep();
    for level in 0..4 {
        let lump = Body::dynamic(dice.lump(0.3).with_restitution(real(dice.choose([0.0, 0.6]))));
        let place =
            vector(dice.range(-0.5, 0.5), 0.3 + 1.1 * f64::from(level), dice.range(-0.5, 0.5));
        plain.add(lump.at(place).with_velocity(vector(0.0, -dice.size(0.1, 50.0), 0.0)));
    }
    plain.watch(dice.choose([0.0, 0.5]), |_| ());
    let (mut reporting, mut open) = (decoded(&plain), BTreeSet::new());
    reporting.0.set_collision_events(true).unwrap();
    for step in 0..60 {
        plain.0.step().unwrap();
        reporting.0.step().unwrap();
        let events = reporting.0.events();
        assert!(events.iter().filter(|event| !is_collision(event)).eq(plain.0.events()));
        for event in events {
            match *event {
                Event::CollisionBegan(ContactInfo { colliders, impulse, .. }) => {
                    assert!(open.insert(colliders));
                    let of_part = |event: &Event<R>| match event {
                        Event::ContactBegan(part) if part.colliders == colliders => {
                            part.impulse.to_f64()
                        }
                        _ => 0.0,
                    };
                    if step > 0 {
                        assert_within(impulse.to_f64(), events.iter().map(of_part).sum(), 1e-5);
                    }
                }
                Event::CollisionEnded(colliders) => assert!(open.remove(&colliders)),
                _ => {}
            }
        }
        assert!(open.iter().eq(reporting.0.collisions()));
        assert!(plain.0.contacts().all(|contact| open.contains(&contact.colliders)));
    }
    assert_eq!(decoded(&reporting).0.collisions(), reporting.0.collisions());
    for (body, height) in
        Vec::from_iter(reporting.0.bodies().skip(1).map(|body| body.id())).into_iter().zip(5..)
    {
        reporting
            .0
            .set_pose(
                body,
                instep::math::Pose::from_position(vector(0.0, 3.0 * f64::from(height), 0.0)),
            )
            .unwrap();
    }
    reporting.0.step().unwrap();
    assert!(reporting.0.collisions().is_empty());
}
