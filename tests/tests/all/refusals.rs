//! Bad input gets an error that names the cause, and changes nothing.

use instep::float32::{
    Body, Character, Collider, Freedom, Joint, Pose, Quat, Shape, Tyre, Vec3, Vehicle, Wheel, World,
};
use instep::{BodyId, BodyKind, Error, MAX_INDEX};

const BALL: Shape = Shape::sphere(0.5);
const NAN: Vec3 = Vec3::splat(f32::NAN);

fn ball() -> Body {
    Body::dynamic(BALL)
}

fn slab(x: f32, y: f32) -> Shape {
    Shape::cuboid(Vec3::new(x, y, y))
}

#[test]
fn each_bad_call_is_refused_by_name_and_changes_nothing() {
    let mut world = World::new();
    let [floor, gone, live] =
        [Body::stationary(slab(9.0, 9.0)), ball(), ball()].map(|body| world.add(body).unwrap());
    world.remove(gone).unwrap();
    world.step().unwrap();
    let hash = world.hash();
    let mut refuses = |cause: &str, call: &dyn Fn(&mut World) -> Result<(), Error>| {
        let message = call(&mut world).expect_err(cause).to_string();
        assert!(message.contains(cause), "`{message}` does not say `{cause}`");
        assert_eq!(world.hash(), hash, "{cause}");
    };

    let bodies = [
        ("position", ball().at(NAN)),
        ("position", ball().at(Vec3::X * 2e6)),
        ("rotation", ball().rotated(Quat::new(0.0, 0.0, 0.0, 0.0))),
        ("rotation", ball().rotated(Quat::new(f32::NAN, 0.0, 0.0, 1.0))),
        ("speed", ball().with_velocity(Vec3::splat(600.0))),
        ("speed", ball().with_velocity(NAN)),
        ("surface speed", ball().with_angular_velocity(Vec3::Y * 2100.0)),
        ("radius", Body::dynamic(Shape::sphere(0.0))),
        ("radius", Body::dynamic(Shape::sphere(-1.0))),
        ("moving body", Body::dynamic(Shape::sphere(0.004)).with_mass(1.0)),
        ("moving body", Body::kinematic(slab(126.0, 1.0))),
        ("longest side of a shape", Body::stationary(slab(1001.0, 1.0))),
        ("shortest side", Body::stationary(slab(1.0, 0.0004))),
        ("mass", ball().with_mass(0.0)),
        ("mass", ball().with_mass(2e9)),
        ("mass", Body::dynamic(slab(125.0, 125.0))),
        ("density", Body::dynamic(Collider::new(BALL).with_density(-1.0))),
        ("friction", Body::dynamic(Collider::new(BALL).with_friction(f32::NAN))),
        ("restitution", Body::dynamic(Collider::new(BALL).with_restitution(1.5))),
        ("damping", ball().with_damping(-1.0, 0.0)),
        ("gravity_scale", ball().with_gravity_scale(f32::INFINITY)),
        ("encloses a volume", Body::new(BodyKind::Dynamic)),
        ("plane", Body::kinematic(Shape::plane(Vec3::Y))),
        ("static body", Body::stationary(BALL).with_velocity(Vec3::X)),
        ("taken", ball().with_index(live.index())),
        ("largest", ball().with_index(MAX_INDEX + 1)),
    ];
    for (cause, body) in bodies {
        refuses(cause, &|world| world.add(body.clone()).map(drop));
    }

    let hinge = |bodies, axis, freedom| Joint::hinge(bodies, Vec3::ZERO, axis, freedom);
    let joints = [
        ("axis is zero", hinge([floor, live], Vec3::ZERO, Freedom::FREE)),
        ("reversed", hinge([floor, live], Vec3::X, Freedom::FREE.with_limits(1.0, -1.0))),
        ("same body", hinge([live, live], Vec3::X, Freedom::FREE)),
        ("no body 1", hinge([floor, gone], Vec3::X, Freedom::FREE)),
        ("anchor", Joint::ball([floor, live], NAN)),
    ];
    for (cause, joint) in joints {
        refuses(cause, &|world| world.add_joint(joint).map(drop));
    }

    refuses("no body 1", &|world| world.remove(gone));
    refuses("no body", &|world| world.wake(BodyId::from_bits(u64::MAX)));
    refuses("no collider 1 of body 2", &|world| world.remove_collider(live.collider(1)));
    refuses("encloses a volume", &|world| world.remove_collider(live.collider(0)));
    refuses("offset", &|world| world.add_collider(live, Collider::new(BALL).at(NAN)).map(drop));
    refuses("radius", &|world| {
        world.add_with(ball(), &[BALL.into(), Shape::sphere(0.0).into()]).map(drop)
    });
    refuses("finite", &|world| world.apply_force(live, NAN));
    refuses("position", &|world| world.apply_impulse_at(live, Vec3::X, NAN));
    refuses("kinematic", &|world| world.move_to(live, Pose::IDENTITY));
    refuses("rate", &|world| world.update_settings(|settings| settings.rate = 5));
    refuses("gravity", &|world| world.update_settings(|settings| settings.gravity = NAN));
    refuses("capsule", &|world| {
        world.add_character(Body::kinematic(BALL), Character::default()).map(drop)
    });
    refuses("not a character", &|world| world.walk(live, Vec3::X));

    let (wheel, car) = (Wheel::new(Vec3::ZERO, 0.3), Vehicle::default());
    let curved = |curve| wheel.with_tyre(Tyre::default().with_lateral(curve));
    let wheels = [
        ("radius of a wheel", Wheel::new(Vec3::ZERO, 0.0)),
        ("radius of a wheel", Wheel::new(Vec3::ZERO, f32::NAN)),
        ("position of a wheel", Wheel::new(NAN, 0.3)),
        ("width", wheel.with_width(0.0)),
        ("inertia", wheel.with_inertia(0.0)),
        ("travel", wheel.with_travel(-1.0)),
        ("frequency", wheel.with_frequency(0.0)),
        ("damping", wheel.with_damping_ratio(-1.0)),
        ("anti-roll", wheel.with_anti_roll(1.0)),
        ("share", wheel.with_drive(-1.0)),
        ("friction", wheel.with_friction(-1.0)),
        ("order", curved([[0.2, 0.7], [0.1, 1.0], [0.6, 0.8]])),
        ("slip", curved([[0.0, 0.7], [0.1, 1.0], [0.6, 0.8]])),
        ("grip", curved([[0.05, 0.0], [0.1, 1.0], [0.6, 0.8]])),
    ];
    for (cause, wheel) in wheels {
        refuses(cause, &|world| world.add_vehicle(live, car, &[wheel]));
    }
    let cars = [
        ("parallel", car.facing(Vec3::Y)),
        ("parallel", car.with_up(NAN)),
        ("brake", car.with_handbrake(2.0)),
        ("torque", car.with_engine_torque(-1.0)),
        ("differential", car.with_differential_lock(2.0)),
    ];
    for (cause, car) in cars {
        refuses(cause, &|world| world.add_vehicle(live, car, &[wheel]));
    }
    refuses("wheels", &|world| world.add_vehicle(live, car, &[]));
    refuses("wheels", &|world| world.add_vehicle(live, car, &[wheel; 257]));
    refuses("dynamic", &|world| world.add_vehicle(floor, car, &[wheel]));
    refuses("not a vehicle", &|world| world.drive(live, 1.0, 0.0, 0.0));
}

#[test]
fn a_new_body_takes_the_lowest_free_index_and_old_ids_go_stale() {
    let mut world = World::new();
    let ids = [ball(), ball().with_index(3), ball(), ball()].map(|body| world.add(body).unwrap());
    assert_eq!(ids.map(BodyId::index), [0, 3, 1, 2]);
    world.remove(ids[2]).unwrap();
    let [again, next] = [ball(), ball()].map(|body| world.add(body).unwrap());
    assert_eq!([again, next].map(|id| (id.index(), id.generation())), [(1, 1), (4, 0)]);
    assert_eq!(world.body(ids[2]).err(), Some(Error::NoBody(ids[2])));
    assert_eq!(BodyId::from_bits(again.to_bits()), again);
    assert!(world.bodies().map(|body| body.id().index()).eq(0..5));
}

#[test]
fn tags_are_kept_but_not_hashed() {
    let tagged = |tag| {
        let mut world = World::new();
        let id =
            world.add(Body::dynamic(Collider::new(BALL).with_tag(tag + 1)).with_tag(tag)).unwrap();
        assert_eq!(
            [world.body(id).unwrap().tag(), world.collider(id.collider(0)).unwrap().tag],
            [tag, tag + 1]
        );
        world.hash()
    };
    assert_eq!(tagged(5), tagged(900));
}
