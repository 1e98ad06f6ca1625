//! Peers agree, however their entities are numbered, stored or spawned.

use bevy::prelude::*;
use instep_bevy::fixed::{Rng, real, vec3};
use instep_bevy::{InstepPlugin, RigidBody};

use crate::audit::Census;
use crate::game::{Label, Quirks, Seed, play, roster};
use crate::harness::{Harness, ball};

/// An app without rollback that plays the random game.
pub(crate) fn peer(seed: u64) -> Harness {
    Harness::with(|app| {
        app.add_plugins(InstepPlugin::default())
            .insert_resource(Seed(seed))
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
