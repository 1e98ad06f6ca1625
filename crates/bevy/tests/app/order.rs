//! Peers agree, however their entities are numbered, stored or spawned.

use bevy::prelude::*;
use instep_bevy::fixed::{self, Freedom, Rng, real, vec3};
use instep_bevy::instep::Coupling;
use instep_bevy::{BodyJoint, InstepPlugin, RigidBody};

use crate::audit::Census;
use crate::game::{Label, Quirks, Seed, play, roster, spawn_level};
use crate::harness::{Harness, ball, floor};

/// An app without rollback that plays the random game.
pub(crate) fn peer(seed: u64) -> Harness {
    Harness::with(|app| {
        app.add_plugins(InstepPlugin::default())
            .insert_resource(Seed(seed))
            .init_resource::<bevy_ggrs::RollbackOrdered>()
            .add_systems(Startup, spawn_level)
            .add_systems(FixedUpdate, play)
    })
}

fn labels_in_query_order(peer: &mut Harness) -> Vec<Label> {
    peer.world().query::<&Label>().iter(peer.0.world()).copied().collect()
}

#[test]
fn peers_with_other_entity_numbers_archetypes_and_orders_of_spawning_reach_equal_hashes() {
    for seed in 0..3 {
        let (mut tidy, mut quirky) = (peer(seed), peer(seed));
        quirky.0.insert_resource(Quirks(Rng::new(seed)));
        for step in 0..80 {
            tidy.step(1);
            quirky.step(1);
            assert_eq!(tidy.hash(), quirky.hash(), "seed {seed}, step {step}");
        }
        assert_ne!(roster::<Label>(tidy.world()), roster::<Label>(quirky.world()));
        assert_ne!(labels_in_query_order(&mut tidy), labels_in_query_order(&mut quirky));
    }
}

#[test]
fn after_any_spawns_edits_and_despawns_the_world_is_what_the_components_say() {
    let mut census = Census::default();
    for seed in 10..14 {
        let mut peer = peer(seed);
        for _ in 0..100 {
            peer.step(1);
            census.take(peer.0.world());
        }
    }
    census.assert_varied();
}

#[test]
fn new_bodies_take_ids_by_index_then_tag_then_position_then_order_of_spawning() {
    let at = |x| ball(vec3!(x, 0, 0)).0;
    let bodies = [
        (at(real!(0)).with_tag(1), 4),
        (at(real!(5)), 2),
        (at(real!(9)).with_index(1).with_tag(2), 1),
        (at(real!(5)), 3),
        (at(real!(3)), 0),
    ];
    let mut app = Harness::new();
    let spawned = bodies.map(|(body, index)| (app.spawn(RigidBody(body)), index));
    app.step(1);
    for (entity, index) in spawned {
        assert_eq!(app.physics().body_id(entity).unwrap().index(), index);
    }
}

#[test]
fn joints_that_differ_only_in_their_leaders_take_the_same_ids_in_either_order() {
    for leaders_are_new in [false, true] {
        let [first, second] = [[0, 1], [1, 0]].map(|order| {
            let mut app = Harness::new();
            let ground = app.spawn(floor());
            let [left, right, led] = [vec3!(1, 3, 0), vec3!(3, 3, 0), vec3!(5, 3, 0)].map(|at| {
                BodyJoint::hinge([ground, app.spawn(ball(at))], at, fixed::Vec3::Z, Freedom::FREE)
            });
            let leaders = [app.spawn(left), app.spawn(right)];
            app.step(u32::from(!leaders_are_new));
            for each in order {
                app.spawn(led.with_coupling(Coupling::new(leaders[each], real!(1), real!(0))));
            }
            app.step(2);
            app.hash()
        });
        assert_eq!(first, second);
    }
}
