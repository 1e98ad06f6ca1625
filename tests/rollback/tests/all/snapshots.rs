//! Saving and restoring, in memory and through bytes.

use instep::fixed::{Body, GeometrySet, History, Number, Ray, Shape, Snapshot, World, real, vec3};
use instep::math::{Pose, Quat, Real, Vec3};
use instep::solver::LaneWidth;
use instep::{
    Capacity, DecodeError, Error, Filter, Header, Heap, Locks, Resource, SIMULATION_VERSION,
};
use instep_rollback_tests::hostile::seal_snapshot;
use instep_rollback_tests::operations::{arena, operate};

use crate::support::*;

#[test]
fn worlds_and_snapshots_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync + Clone + 'static>() {}
    is_shareable::<(World, Snapshot, History<2>)>();
}

#[test]
fn a_restore_undoes_spawns_and_removals_and_hands_out_the_same_ids() {
    let mut world = stepped(yard(), 70);
    assert!(world.body(CRATE).unwrap().is_asleep());
    let (saved, bytes) = (world.snapshot(), world.to_bytes());
    let next = world.add(ball()).unwrap();
    assert_eq!((next.index(), next.generation()), (6, 1));
    for body in [ROCK, DOOR, WALKER, next] {
        world.remove(body).unwrap();
    }
    world.wake(CRATE).unwrap();
    world.step().unwrap();

    world.restore(&saved).unwrap();
    assert!(world.to_bytes() == bytes);
    assert!(world.body(CRATE).unwrap().is_asleep() && world.character(WALKER).is_ok());
    assert_eq!(world.collider(ROCK.collider(0)).unwrap().geometry, rock());
    assert_eq!(world.add(ball()), Ok(next));
}

#[test]
fn saving_and_restoring_allocate_nothing_while_the_world_has_room() {
    let (mut world, mut sizes) = (yard(), Capacity::default());
    (sizes.bodies, sizes.colliders, sizes.pairs, sizes.contacts, sizes.events) =
        (40, 40, 400, 200, 600);
    sizes.overlaps = 40;
    world.reserve(sizes).unwrap();
    let mut snapshot = world.snapshot();
    for place in 0..30 {
        world.add(ball().at(vec3!(0.4, 0, 0) * Number::from_int(place))).unwrap();
        world.step().unwrap();
        let allocations = allocation_counter::measure(|| {
            world.save(&mut snapshot).unwrap();
            world.restore(&snapshot).unwrap();
        });
        assert_eq!((allocations.count_total, snapshot.world().hash()), (0, world.hash()));
    }
}

#[test]
fn a_snapshot_past_the_ceiling_is_refused_and_changes_nothing() {
    let (mut small, mut ceiling) = (World::new(), Capacity::UNLIMITED);
    small.add(ball()).unwrap();
    ceiling.contacts = 1;
    small.set_ceiling(ceiling);
    let before = small.to_bytes();
    let outcome = small.restore(&stepped(yard(), 5).snapshot());
    assert!(matches!(outcome, Err(Error::Full { resource: Resource::Contacts, limit: 1, .. })));
    assert!(small.to_bytes() == before);
}

#[test]
fn a_restore_keeps_the_lane_width() {
    let mut world = World::new();
    world.update_settings(|settings| settings.lane_width = LaneWidth::One).unwrap();
    world.restore(&yard().snapshot()).unwrap();
    assert_eq!(world.settings().lane_width, LaneWidth::One);
}

#[test]
fn a_ring_keeps_the_last_frames_and_forgets_those_rolled_back() {
    let (mut world, mut history) = (yard(), History::<4>::new());
    let steps = |history: &History<4>| history.frames().map(World::step_count).collect::<Vec<_>>();
    assert_eq!(history.at(0).err(), Some(Error::NoFrame(0)));
    for _ in 0..10 {
        world.step().unwrap();
        history.save(&world).unwrap();
    }
    assert_eq!(steps(&history), [7, 8, 9, 10]);
    assert_eq!(history.roll_back(&mut world, 6), Err(Error::NoFrame(6)));
    history.roll_back(&mut world, 8).unwrap();
    assert_eq!((steps(&history), world.step_count()), (vec![7, 8], 8));
    assert_eq!(history.at(9).err(), Some(Error::NoFrame(9)));
}

#[test]
fn queries_see_a_past_frame_as_it_was() {
    let (mut world, mut history) = (World::new(), History::<16>::new());
    let target = world
        .add(Body::kinematic(Shape::sphere(real!(0.5))).with_velocity(vec3!(60, 0, 0)))
        .unwrap();
    for _ in 0..10 {
        history.save(&world).unwrap();
        world.step().unwrap();
    }
    world.remove(target).unwrap();
    // It moves a metre in each step.
    for (step, is_there) in [(3, false), (4, true), (5, false)] {
        let past = history.at(step).unwrap();
        let hit = past
            .cast_ray(&Ray::new(vec3!(4, 0, 9), vec3!(0, 0, -1)), real!(20), Filter::SOLIDS)
            .unwrap();
        assert_eq!(hit.map(|hit| hit.collider.body()), is_there.then_some(target));
        assert!(hit.is_none_or(|hit| (hit.time.to_f64() - 8.5).abs() < 1e-4));
        let near = past.overlapping(
            &Shape::sphere(real!(0.1)),
            Pose::from_position(vec3!(4, 0, 0)),
            Filter::SOLIDS,
        );
        assert_eq!(near.unwrap().count(), usize::from(is_there));
    }
}

#[test]
fn a_short_buffer_is_told_the_length_it_needs() {
    let world = stepped(yard(), 5);
    let needed = world.encode(&mut [0; 100]).unwrap_err().needed;
    assert!(world.encode(&mut vec![0; needed - 1]).is_err());
    assert_eq!(world.encode(&mut vec![0xff; needed]).unwrap(), world.to_bytes());
}

#[test]
fn a_cache_does_not_repeat_its_body() {
    let (mut world, mut lengths) = (World::new(), Vec::new());
    let mut body = ball().with_velocity(vec3!(1, 2, 0)).with_damping(real!(0.1), real!(0.2));
    (body.angular_velocity, body.gravity_scale) = (vec3!(0, 0, 3), real!(0.3));
    (body.locks, body.pose.rotation) = (Locks::PLANE_XY, Quat::from_rotation_z(real!(1)));
    for _ in 0..2 {
        let id = world.add(body.clone()).unwrap();
        world.apply_force(id, vec3!(4, 5, 0)).unwrap();
        with_section(&world.to_bytes(), FIRST_CACHE, |records| lengths.push(records.len()));
    }
    assert_eq!(lengths[1] - lengths[0], PLAIN_BODY_CACHE);
}

#[test]
fn random_worlds_in_doubles_come_back_from_bytes_and_step_alike() {
    for seed in 0..4 {
        let mut world = arena::<f64, Heap>();
        for step in 0..100 {
            operate(&mut world, seed * 1000 + step);
            let mut copy = through_bytes(&world);
            assert_eq!(copy.hash(), world.hash(), "seed {seed}, step {step}");
            copy.step().unwrap();
            world.step().unwrap();
            assert!(copy.to_bytes() == world.to_bytes(), "seed {seed}, step {step}");
        }
        assert!(world.contacts().count() > 0);
    }
}

#[test]
fn a_previous_pose_keeps_the_sign_of_a_zero() {
    let mut world = instep::World::<f64, Heap>::new();
    let body = instep::Body::kinematic(instep::shapes::Shape::sphere(1.0));
    let id = world.add(body.at(Vec3::new(-0.0, 0.0, 0.0)).with_velocity(Vec3::Y)).unwrap();
    world.step().unwrap();
    let mut found = Vec::new();
    with_section(&through_bytes(&world).to_bytes(), BODIES, |records| found = records.clone());
    assert!(world.body(id).unwrap().position().x.is_sign_positive());
    // Flags for x and y, and then their bits.
    assert!(found.ends_with(&[&[0b11][..], &(-0.0_f64).to_le_bytes(), &[0; 8]].concat()));
}

fn through_bytes(world: &instep::World<f64, Heap>) -> instep::World<f64, Heap> {
    let geometry = instep::GeometrySet::of(world);
    instep::Snapshot::decode(&world.to_bytes(), &geometry).unwrap().into_world()
}

#[test]
fn a_late_joiner_asks_for_just_the_geometry_it_lacks() {
    let mut host = stepped(yard(), 5);
    let corners = vec![vec3!(0, 9, 0), vec3!(0, 9, 1), vec3!(1, 9, 0)];
    let roof = instep::fixed::Geometry::mesh(corners, &[[0, 1, 2]]).unwrap();
    host.add(Body::stationary(roof.clone())).unwrap();
    host.add(Body::stationary(roof.clone())).unwrap();
    let (bytes, mut known) = (host.to_bytes(), GeometrySet::new());
    known.insert(&rock());

    let wanted = known.missing(&bytes).unwrap();
    assert_eq!(wanted, [roof.fingerprint()]);
    assert_eq!(
        Snapshot::decode(&bytes, &known).err(),
        Some(DecodeError::MissingGeometry(wanted[0]))
    );
    known.import(&GeometrySet::of(&host).export(&wanted).unwrap()).unwrap();
    let joiner = Snapshot::decode(&bytes, &known).unwrap().into_world();
    assert_eq!(stepped(joiner, 30).hash(), stepped(host, 30).hash());
}

#[test]
fn another_simulation_versions_snapshot_opens_without_its_caches() {
    let old = stepped(yard(), 70);
    let bytes = edited(&of_another_version(&old.to_bytes()), |sections| {
        sections.retain(|&tag, _| tag < FIRST_CACHE);
        sections.insert(FIRST_CACHE + 7, b"caches of a layout not yet thought of".into());
    });
    assert_eq!(Header::of(&bytes).unwrap().simulation, SIMULATION_VERSION + 1);
    let new = Snapshot::decode(&bytes, &[rock()]).unwrap().into_world();

    let describe = |world: &World| {
        let bodies: Vec<_> =
            world.bodies().map(|body| (format!("{body:?}"), body.mass(), body.tag())).collect();
        (
            world.step_count(),
            bodies,
            world.joints().map(|joint| joint.definition()).collect::<Vec<_>>(),
        )
    };
    assert_eq!(describe(&new), describe(&old));
    assert_eq!(new.characters(), old.characters());
    let [old, new] = [old, new].map(|world| stepped(world, 20));
    for (old, new) in old.bodies().zip(new.bodies()) {
        assert!(old.position().abs_diff_eq(new.position(), real!(0.01)), "{old:?} and {new:?}");
    }
}

/// Over random edits, at every step: what a user can see needs no cache.
#[test]
fn sleep_turns_and_begun_contacts_are_kept_without_the_caches() {
    let seen = |world: &World| {
        let bodies = world
            .bodies()
            .map(|body| (body.id(), body.is_asleep(), body.interpolated_pose(real!(0))));
        let twists = world.joints().map(|joint| (joint.positions()[3] * real!(100)).round());
        let contacts = world.contacts().map(|contact| (contact.colliders, contact.parts));
        (Vec::from_iter(bodies), Vec::from_iter(twists), Vec::from_iter(contacts))
    };
    for seed in 0..3 {
        let mut world = arena::<Number, Heap>();
        for step in 0..150 {
            if step < 60 {
                operate(&mut world, seed * 1000 + step);
            }
            let bytes = seal_snapshot(&of_another_version(&world.to_bytes()));
            let mut opened =
                Snapshot::decode(&bytes, &GeometrySet::of(&world)).unwrap().into_world();
            assert_eq!(seen(&opened), seen(&world), "seed {seed}, step {step}");
            opened.step().unwrap();
            world.step().unwrap();
        }
    }
}
