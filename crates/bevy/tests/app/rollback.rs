//! An app that rolls back ends where one that does not would.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{AdvanceWorld, LoadWorld, LocalInputs, RollbackFrameCount, SaveWorld};
use instep_bevy::convert::to_pose;
use instep_bevy::fixed::{Real as _, Rng, vec3};
use instep_bevy::{
    FollowTransform, InstepPlugin, InstepRollbackPlugin, Physics, PhysicsEvent, RigidBody,
};

use crate::game::{Label, Quirks, Seed, play, roster, spawn_level};
use crate::harness::{Harness, PERIOD, ball, balloon, deck, floor};
use crate::order::peer;

type Config = GgrsConfig<u8>;

/// How many frames a sync test goes back in each frame.
const DISTANCE: usize = 4;

#[derive(Resource, Default)]
struct Mismatches(usize);

fn rollback_app(set_up: impl FnOnce(&mut App) -> &mut App) -> Harness {
    Harness::with(|app| {
        app.add_plugins((GgrsPlugin::<Config>::default(), InstepRollbackPlugin::default()))
            .rollback_component_with_copy::<Label>()
            .init_resource::<Mismatches>()
            .add_observer(|_: On<SyncTestMismatch>, mut seen: ResMut<Mismatches>| seen.0 += 1)
            .add_systems(ReadInputs, |mut commands: Commands| {
                commands.insert_resource(LocalInputs::<Config>([(0, 0)].into()));
            });
        set_up(app)
    })
}

fn rollback_peer(seed: u64) -> Harness {
    rollback_app(|app| {
        app.insert_resource(Seed(seed))
            .insert_resource(Quirks(Rng::new(seed)))
            .add_systems(Startup, spawn_level)
            .add_systems(GgrsSchedule, play)
    })
}

impl Harness {
    fn start_sync_test(&mut self) {
        let builder = SessionBuilder::<Config>::new().with_num_players(1).unwrap();
        let session = builder.with_check_distance(DISTANCE).start_synctest_session().unwrap();
        self.0.insert_resource(Session::SyncTest(session));
    }

    fn mismatches(&self) -> usize {
        self.0.world().resource::<Mismatches>().0
    }

    /// Lets the test ask for saves, loads and frames, as a session would.
    fn start_by_hand(&mut self) {
        // A frame without a session gives the snapshots a depth of eight.
        self.pass(PERIOD);
        self.world().run_schedule(SaveWorld);
    }

    fn advance(&mut self) {
        self.world().resource_mut::<RollbackFrameCount>().0 += 1;
        self.world().run_schedule(AdvanceWorld);
        self.world().run_schedule(SaveWorld);
    }

    fn load(&mut self, frame: i32) {
        self.0.insert_resource(RollbackFrameCount(frame)).world_mut().run_schedule(LoadWorld);
    }

    fn entities_by_label(&mut self) -> BTreeMap<Label, Entity> {
        roster::<Label>(self.world()).into_iter().map(|it| (*self.get::<Label>(it), it)).collect()
    }
}

#[test]
fn a_sync_test_passes_while_objects_of_every_kind_come_and_go() {
    let (mut tested, mut straight) = (rollback_peer(1), peer(1));
    tested.start_sync_test();
    let mut renumbered = 0;
    for step in 0..60 {
        let before = tested.entities_by_label();
        tested.step(1);
        straight.step(1);
        assert_eq!(tested.mismatches(), 0, "step {step}");
        assert_eq!(tested.hash(), straight.hash(), "step {step}");
        let after = tested.entities_by_label();
        renumbered += before
            .iter()
            .filter(|(it, then)| after.get(it).is_some_and(|now| now != *then))
            .count();
    }
    assert!(renumbered > 0);
}

#[test]
fn a_sync_test_notices_a_push_that_depends_on_state_which_is_not_rolled_back() {
    for is_faulty in [false, true] {
        let push = move |mut physics: ResMut<Physics>,
                         body: Single<Entity, With<RigidBody>>,
                         mut calls: Local<u32>| {
            *calls += 1;
            if is_faulty && calls.is_multiple_of(7) {
                physics.apply_impulse(*body, vec3!(0.000001, 0, 0));
            }
        };
        let mut app = rollback_app(|app| app.add_systems(GgrsSchedule, push));
        app.spawn(ball(vec3!(0, 0, 0)));
        app.start_sync_test();
        app.step(15);
        assert_eq!(app.mismatches() > 0, is_faulty);
    }
}

/// A sync test plays the same inputs again, and loads each snapshot once. A real session does neither.
#[test]
fn wrong_predictions_leave_no_trace_even_when_one_frame_is_loaded_again_and_again() {
    for seed in 20..22 {
        let (mut guessing, mut straight) = (rollback_peer(seed), peer(seed));
        let mut rng = Rng::new(seed);
        guessing.start_by_hand();
        for frame in 0..50 {
            for _ in 0..rng.below(3) {
                guessing.0.insert_resource(Seed(rng.next_u32().into()));
                (0..=rng.below(3)).for_each(|_| guessing.advance());
                guessing.load(frame);
            }
            guessing.0.insert_resource(Seed(seed));
            guessing.advance();
            straight.step(1);
            assert_eq!(guessing.hash(), straight.hash(), "seed {seed}, frame {frame}");
        }
    }
}

#[test]
fn events_and_waiting_pushes_name_a_respawned_entity_by_its_new_number() {
    let mut app = rollback_app(|app| app);
    app.start_by_hand();
    app.spawn(floor());
    let old = app.spawn((Label(0), ball(vec3!(0, 0.5, 0))));
    app.advance();
    app.physics_mut().apply_impulse(old, vec3!(0, 10, 0));
    app.world().run_schedule(SaveWorld);
    app.entity(old).despawn();
    app.advance();

    app.load(1);
    let new = app.entities_by_label()[&Label(0)];
    assert_ne!(new, old);
    let [PhysicsEvent::ContactBegan([_, owner], _)] = app.physics().events() else { panic!() };
    assert_eq!(owner.body, new);
    app.advance();
    assert!((app.get::<RigidBody>(new).velocity.y.to_f64() - (5.0 - 9.81 / 60.0)).abs() < 1e-3);
}

#[test]
fn a_child_goes_back_to_its_parent_from_one_that_the_rollback_despawns() {
    let mut app = rollback_app(|app| app);
    app.start_by_hand();
    let parent = app.spawn((Label(0), ball(vec3!(0, 0, 0))));
    let child = app.spawn((ball(vec3!(3, 0, 0)), ChildOf(parent)));
    app.advance();
    for _ in 0..2 {
        let newcomer = app.spawn(ball(vec3!(6, 0, 0)));
        app.entity(child).insert(ChildOf(newcomer));
        let parent = app.entities_by_label()[&Label(0)];
        app.entity(parent).despawn();
        app.advance();

        app.load(1);
        let parent = app.entities_by_label()[&Label(0)];
        assert_eq!(app.get::<ChildOf>(child).parent(), parent);
    }
}

/// Plays a scene with and without a sync test. Its script is given the step and the entity labelled 0.
fn assert_rollback_changes_nothing(set_up: fn(&mut Harness), script: fn(u64, EntityWorldMut<'_>)) {
    let run = move |world: &mut World| {
        let step = world.resource::<Physics>().world().step_count();
        if let Some(&entity) = roster::<Label>(world).first() {
            script(step, world.entity_mut(entity));
        }
    };
    let (mut tested, mut straight) = (rollback_app(|app| app), Harness::new());
    tested.0.add_systems(GgrsSchedule, run);
    straight.0.add_systems(FixedUpdate, run).init_resource::<bevy_ggrs::RollbackOrdered>();
    tested.start_sync_test();
    for app in [&mut tested, &mut straight] {
        set_up(app);
        app.step(16);
    }
    assert_eq!((tested.mismatches(), tested.hash()), (0, straight.hash()));
}

#[test]
fn a_prop_that_becomes_a_body_where_it_stands_outlives_a_rollback() {
    assert_rollback_changes_nothing(
        |app| _ = app.spawn((Label(0), Transform::from_xyz(0.0, 3.0, 0.0))),
        |step, mut prop| {
            if step == 8 {
                let pose = to_pose(prop.get().unwrap()).unwrap();
                let holder = prop.world_scope(|world| world.spawn(deck()).id());
                prop.insert((ball(pose.position), ChildOf(holder)));
            }
        },
    );
}

#[test]
fn a_prop_that_is_moved_as_it_gains_physics_goes_back_to_its_place_and_its_parent() {
    assert_rollback_changes_nothing(
        |app| {
            let root = app.spawn(Transform::from_xyz(100.0, 0.0, 0.0));
            app.spawn((Label(0), Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(root)));
        },
        |step, mut prop| match step {
            8 => {
                prop.get_mut::<Transform>().unwrap().translation.y += 1.0;
                let root = prop.take::<ChildOf>().expect("it is still on its root").parent();
                let placed = *prop.world().get::<Transform>(root).unwrap()
                    * *prop.get::<Transform>().unwrap();
                prop.insert((deck(), FollowTransform, placed));
            }
            10 => _ = prop.remove_with_requires::<(RigidBody, FollowTransform)>(),
            _ => {}
        },
    );
}

#[test]
fn a_transform_that_is_removed_comes_back() {
    assert_rollback_changes_nothing(
        |app| {
            let parent = app.spawn((Label(0), deck(), Transform::from_scale(Vec3::splat(2.0))));
            app.spawn((
                deck(),
                FollowTransform,
                Transform::from_xyz(3.0, 0.0, 0.0),
                ChildOf(parent),
            ));
        },
        |step, mut parent| {
            if step == 8 {
                parent.remove_with_requires::<RigidBody>();
            }
        },
    );
}

#[test]
fn the_transform_of_a_follower_is_rolled_back_through_nudges_and_a_despawn() {
    assert_rollback_changes_nothing(
        |app| {
            _ = app.spawn((Label(0), deck(), FollowTransform, Transform::from_xyz(8.0, 0.0, 0.0)))
        },
        |step, mut lift| match step {
            8 => lift.despawn(),
            _ => lift.get_mut::<Transform>().unwrap().translation.y += 0.125,
        },
    );
}

#[test]
fn a_follower_goes_back_to_a_parent_that_is_not_rolled_back() {
    assert_rollback_changes_nothing(
        |app| {
            let level = app.spawn(Transform::from_xyz(5.0, 0.0, 0.0));
            app.spawn((Label(0), deck(), FollowTransform, ChildOf(level)));
        },
        |step, mut lift| match step {
            6 => _ = lift.remove::<ChildOf>(),
            12 => lift.despawn(),
            _ => {}
        },
    );
}

#[test]
fn a_plain_parent_keeps_its_children_when_it_is_given_to_a_newcomer() {
    assert_rollback_changes_nothing(
        |app| {
            let group = app.spawn((Label(0), Rollback, Transform::default()));
            app.spawn((ball(vec3!(0, 9, 0)), ChildOf(group)));
        },
        |step, mut group| {
            if step == 8 {
                let newcomer = group.world_scope(|world| world.spawn(deck()).id());
                group.insert(ChildOf(newcomer));
            }
        },
    );
}

#[test]
fn a_rollback_undoes_a_move_before_despawn_rollback_and_leaves_an_earlier_despawn_done() {
    let mut app = rollback_app(|app| app);
    let group = app.spawn((Label(0), Rollback, Transform::default()));
    let child = app.spawn((Label(1), deck(), ChildOf(group)));
    app.0.add_systems(
        GgrsSchedule,
        move |count: Res<RollbackFrameCount>, mut commands: Commands| {
            let mut doomed = commands.entity(if count.0 == 1 { child } else { group });
            doomed.insert(Transform::from_xyz(1.0, 0.0, 0.0)).despawn_rollback();
        },
    );
    app.start_by_hand();
    app.advance();
    app.advance();
    app.load(1);
    assert_eq!(roster::<Label>(app.world()), [group]);
    assert_eq!(*app.get::<Transform>(group), Transform::default());
}

#[test]
fn a_rollback_leaves_alone_the_scale_of_a_body_that_nothing_follows() {
    let mut app = rollback_app(|app| app);
    let body = app.spawn(ball(vec3!(0, 0, 0)));
    app.start_sync_test();
    app.step(8);
    app.edit::<Transform>(body).scale = Vec3::splat(2.0);
    app.step(2);
    assert_eq!(app.get::<Transform>(body).scale, Vec3::splat(2.0));
}

#[test]
fn a_second_match_with_a_new_physics_resource_goes_as_the_first_did() {
    let mut app = rollback_app(|app| app);
    let [first, second] = [(); 2].map(|()| {
        app.0.insert_resource(Physics::default());
        let body = app.spawn(ball(vec3!(0, 3, 0)));
        app.start_sync_test();
        app.step(10);
        app.world().remove_resource::<Session<Config>>();
        app.entity(body).despawn();
        app.step(1);
        app.hash()
    });
    assert_eq!((app.mismatches(), first), (0, second));
}

#[test]
#[should_panic = "needs a `GgrsPlugin`"]
fn an_app_without_ggrs_is_told_so() {
    Harness::with(|app| app.add_plugins(InstepRollbackPlugin::default()));
}

#[test]
fn equal_bodies_that_a_rollback_respawns_before_their_first_step_keep_their_order() {
    let mut app = rollback_app(|app| app);
    let twins = [0, 1, 2, 3, 4, 5].map(|label| app.spawn((Label(label), ball(vec3!(0, 0, 0)))));
    app.start_by_hand();
    twins.into_iter().for_each(|twin| app.entity(twin).despawn());
    app.load(0);
    app.advance();
    for (Label(label), entity) in app.entities_by_label() {
        assert_eq!(app.physics().body_id(entity).unwrap().to_bits(), label);
    }
}

#[test]
#[should_panic = "not both"]
fn an_app_that_would_step_twice_is_stopped_as_it_is_built() {
    rollback_app(|app| app.add_plugins(InstepPlugin::default()));
}

#[test]
fn with_rollback_a_steady_body_is_drawn_moving_steadily_at_the_worlds_rate() {
    let mut app = rollback_app(|app| app);
    app.physics_mut().world_mut().update_settings(|settings| settings.rate = 20).unwrap();
    let body = app.spawn(RigidBody(balloon(vec3!(0, 0, 0)).0.with_velocity(vec3!(2, 0, 0))));
    app.start_sync_test();
    crate::drawing::assert_drawn_one_step_behind(&mut app, body);
}
