//! The same calls on both worlds, with the state compared after each.

use instep::math::{self, FastF32, Fixed, Real, Vec2, Vec3};
use instep::{Heap, Scalar, shapes};
use instep_interface::*;

use crate::{sphere, vector};

/// A world of the interface, and the generic one that judges it.
struct Twins<R: Scalar> {
    ours: World,
    judge: instep::World<R, Heap>,
}

/// Makes a call on each twin, and checks that they return the same and are left the same. Bytes are
/// compared, since the hash leaves out tags.
macro_rules! both {
    ($twins:ident, $ours:ident($($given:expr),*), $judge:ident($($generic:expr),*)) => {{
        let returned = $twins.ours.$ours($($given),*).unwrap();
        assert_eq!(Ok(returned), $twins.judge.$judge($($generic),*));
        assert!($twins.ours.view().to_bytes() == $twins.judge.to_bytes(), stringify!($judge));
        returned
    }};
}

fn real<R: Real>(value: f64) -> R {
    R::from_f64(value).unwrap()
}

fn vec3<R: Real>(x: f64, y: f64, z: f64) -> Vec3<R> {
    Vec3::from_f64([x, y, z]).unwrap()
}

fn bits(scalar: ScalarKind, numbers: &[Number]) -> Vec<u64> {
    numbers.iter().map(|number| number.to_bits(scalar).unwrap()).collect()
}

#[track_caller]
fn assert_same<R: Real>(ours: &[Number], judge: &[R]) {
    assert_eq!(bits(R::KIND, ours), judge.iter().map(|each| each.to_bits64()).collect::<Vec<_>>());
}

impl<R: Scalar> Twins<R> {
    /// With a static floor, as body 0.
    fn new() -> Self {
        let mut twins = Self { ours: World::new(R::KIND), judge: instep::World::new() };
        let slab = Shape::Cuboid { half_extents: vector(20.0, 0.5, 20.0) }.build(R::KIND).unwrap();
        let generic = instep::Body::stationary(shapes::Shape::cuboid(vec3(20.0, 0.5, 20.0)));
        both!(twins, add_body(&Body::new(BodyKind::Static), &[Collider::new(slab)]), add(generic));
        twins
    }

    fn ball(&mut self, x: f64, y: f64) -> BodyId {
        let mut body = Body::new(BodyKind::Dynamic);
        body.pose.position = vector(x, y, 0.0);
        let generic = instep::Body::dynamic(shapes::Shape::sphere(R::HALF)).at(vec3(x, y, 0.0));
        both!(self, add_body(&body, &[sphere(R::KIND)]), add(generic))
    }

    fn run(&mut self, steps: u32) {
        for _ in 0..steps {
            both!(self, step(), step());
            assert_eq!(self.ours.view().hash(), self.judge.hash());
        }
    }
}

macro_rules! in_every_scalar {
    ($($name:ident),*) => {
        mod in_every_scalar {
            use super::*;
            $(#[test]
            fn $name() {
                super::$name::<Fixed>();
                super::$name::<f32>();
                super::$name::<f64>();
                super::$name::<FastF32>();
            })*
        }
    };
}

// After the macros, which it uses.
mod queries;
mod soft;

in_every_scalar!(
    every_shape_is_built_alike,
    bodies_are_edited_and_pushed_alike,
    colliders_and_settings_change_alike,
    joints_and_characters_change_alike,
    drives_couplings_and_their_readings_are_alike,
    the_same_is_read_back
);

fn every_shape_is_built_alike<R: Scalar>() {
    use shapes::{Geometry as Built, Shape as Generic};
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]];
    let (points, exact) =
        (corners.map(|[x, y, z]| vector(x, y, z)), corners.map(|[x, y, z]| vec3::<R>(x, y, z)));
    let ((half_height, radius), (tall, wide)) = ((0.7.into(), 0.3.into()), (real(0.7), real(0.3)));
    let (triangle, triangles) = ([points[0], points[1], points[2]], [[0, 2, 1], [0, 1, 3]]);
    let (heights, spacing) = ([0.0, 0.1, 0.2, 0.4], [1.into(), 2.into()]);
    let field = Built::height_field(heights.map(real).into(), 2, Vec2::new(R::ONE, R::TWO));
    let children = [(Pose::at(points[1]), sphere(R::KIND).geometry)];
    let compound = Built::compound(vec![(exact[1].into(), Generic::sphere(R::HALF).into())]);
    let plane = Generic::from(shapes::Plane { normal: Vec3::Y, offset: wide });
    let cases: [(Shape<'_>, Built<R>); 9] = [
        (Shape::Capsule { half_height, radius }, Generic::capsule(tall, wide).into()),
        (Shape::Cylinder { half_height, radius }, Generic::cylinder(tall, wide).into()),
        (Shape::Cone { half_height, radius }, Generic::cone(tall, wide).into()),
        (Shape::Triangle(&triangle), Generic::triangle(exact[0], exact[1], exact[2]).into()),
        (Shape::Plane { normal: points[3], offset: radius }, plane.into()),
        (Shape::Hull(&points), Built::hull(&exact).unwrap()),
        (
            Shape::Mesh { vertices: &points, triangles: &triangles },
            Built::mesh(exact.into(), &triangles).unwrap(),
        ),
        (
            Shape::HeightField { heights: &heights.map(Number::from), columns: 2, spacing },
            field.unwrap(),
        ),
        (Shape::Compound(&children), compound.unwrap()),
    ];
    for (shape, judge) in cases {
        let built = shape.build(R::KIND).unwrap();
        assert_eq!((built.kind(), built.fingerprint()), (judge.kind(), judge.fingerprint()));
    }
}

fn bodies_are_edited_and_pushed_alike<R: Scalar>() {
    let mut twins = Twins::<R>::new();
    let id = twins.ball(0.0, 2.0);
    let ((a, b), (x, y)) = (
        (vector(0.3, 1.7, -0.2), vector(0.1, 2.2, 0.4)),
        (vec3(0.3, 1.7, -0.2), vec3(0.1, 2.2, 0.4)),
    );
    both!(twins, push_body(id, &Push::Force(a)), apply_force(id, x));
    both!(twins, push_body(id, &Push::ForceAt(a, b)), apply_force_at(id, x, y));
    both!(twins, push_body(id, &Push::Torque(a)), apply_torque(id, x));
    both!(twins, push_body(id, &Push::Impulse(a)), apply_impulse(id, x));
    both!(twins, push_body(id, &Push::ImpulseAt(a, b)), apply_impulse_at(id, x, y));
    both!(twins, push_body(id, &Push::AngularImpulse(a)), apply_angular_impulse(id, x));
    both!(twins, push_body(id, &Push::Acceleration(a)), apply_acceleration(id, x));
    both!(twins, push_body(id, &Push::AngularAcceleration(a)), apply_angular_acceleration(id, x));
    both!(twins, push_body(id, &Push::Velocity(a)), add_velocity(id, x));
    both!(twins, push_body(id, &Push::AngularVelocity(a)), add_angular_velocity(id, x));
    twins.run(20);

    let axes = Pose::IDENTITY.rotation;
    let explicit = Mass::Explicit(MassProperties { mass: 3.into(), centre: a, axes, radii: b });
    let exact =
        shapes::MassProperties { mass: real(3.0), centre: x, axes: math::Quat::IDENTITY, radii: y };
    let (total, damping) = (Mass::Total(2.into()), BodyEdit::Damping(0.1.into(), 0.2.into()));
    both!(twins, edit_body(id, &BodyEdit::Pose(Pose::at(b))), set_pose(id, y.into()));
    both!(twins, edit_body(id, &BodyEdit::Velocity(a)), set_velocity(id, x));
    both!(twins, edit_body(id, &BodyEdit::AngularVelocity(b)), set_angular_velocity(id, y));
    both!(twins, edit_body(id, &BodyEdit::Mass(total)), set_mass(id, instep::Mass::Total(R::TWO)));
    both!(
        twins,
        edit_body(id, &BodyEdit::Mass(explicit)),
        set_mass(id, instep::Mass::Explicit(exact))
    );
    both!(twins, edit_body(id, &damping), set_damping(id, real(0.1), real(0.2)));
    both!(twins, edit_body(id, &BodyEdit::GravityScale(2.into())), set_gravity_scale(id, R::TWO));
    both!(twins, edit_body(id, &BodyEdit::Locks(Locks::PLANE_XY)), set_locks(id, Locks::PLANE_XY));
    both!(twins, edit_body(id, &BodyEdit::Ccd(true)), set_ccd(id, true));
    both!(twins, edit_body(id, &BodyEdit::DropsThrough(true)), set_drops_through(id, true));
    both!(twins, edit_body(id, &BodyEdit::NeverSleep(true)), set_never_sleep(id, true));
    both!(twins, edit_body(id, &BodyEdit::Tag(7)), set_tag(id, 7));
    both!(twins, edit_body(id, &BodyEdit::Wake), wake(id));
    twins.run(20);
    both!(
        twins,
        edit_body(id, &BodyEdit::Kind(BodyKind::Kinematic)),
        set_kind(id, BodyKind::Kinematic)
    );
    both!(twins, edit_body(id, &BodyEdit::MoveTo(Pose::at(a))), move_to(id, x.into()));
    twins.run(1);
    both!(twins, edit_body(id, &BodyEdit::Enabled(false)), set_enabled(id, false));
    both!(twins, remove_body(id), remove(id));
}

fn colliders_and_settings_change_alike<R: Scalar>() {
    let mut twins = Twins::<R>::new();
    let (id, other) = (twins.ball(0.0, 2.0), twins.ball(0.2, 4.0));
    let generic = instep::Collider::new(shapes::Shape::sphere(R::HALF));
    let second =
        both!(twins, add_collider(id, &sphere(R::KIND)), add_collider(id, generic.clone()));
    let mut collider = twins.ours.view().collider(second).unwrap();
    (collider.pose, collider.material.restitution) = (Pose::at(vector(0.4, 0.0, 0.0)), 0.6.into());
    let moved = generic.clone().at(vec3(0.4, 0.0, 0.0)).with_restitution(real(0.6));
    both!(
        twins,
        set_collider(second, &collider),
        update_collider(second, |old| *old = moved.clone())
    );
    both!(
        twins,
        add_body(&Body::new(BodyKind::Static), &[collider, sphere(R::KIND)]),
        add_with(instep::Body::stationary(moved), &[generic])
    );
    both!(twins, set_excluded([id, other], true), set_excluded([id, other], true));

    let mut settings = Settings::default();
    (settings.rate, settings.max_substeps) = (90, 16);
    both!(
        twins,
        set_settings(&settings),
        update_settings(|old| (old.rate, old.max_substeps) = (90, 16))
    );
    let corners = [vector(-30.0, -9.0, -30.0), vector(30.0, 9.0, 30.0)];
    let bounds = math::Aabb::new(vec3(-30.0, -9.0, -30.0), vec3(30.0, 9.0, 30.0));
    both!(twins, set_bounds(&corners), set_bounds(bounds));
    assert_eq!(twins.ours.view().bounds(), corners);
    twins.run(50);
    both!(twins, remove_collider(second), remove_collider(second));
}

fn joints_and_characters_change_alike<R: Scalar>() {
    let mut twins = Twins::<R>::new();
    let mut freedom = Freedom::default();
    freedom.limits = Some([0.into(), 2.into()]);
    freedom.spring = Some(Spring::new(1.into(), 3.into(), 0.5.into()));
    freedom.motor = Some(Motor::new(Target::Velocity(0.4.into()), Number::MAX));
    let exact = (instep::Freedom::FREE.with_limits(R::ZERO, R::TWO))
        .with_spring(instep::Spring::new(R::ONE, real(3.0), R::HALF))
        .with_motor(instep::Target::Velocity(real(0.4)), R::MAX);
    let kinds = [
        (JointKind::Fixed, instep::JointKind::Fixed),
        (
            JointKind::Ball { swing: Some(1.into()), twist: freedom.limits },
            instep::JointKind::Ball { swing: Some(R::ONE), twist: exact.limits },
        ),
        (JointKind::Hinge(freedom), instep::JointKind::Hinge(exact)),
        (JointKind::Slider(freedom), instep::JointKind::Slider(exact)),
        (JointKind::Distance(freedom), instep::JointKind::Distance(exact)),
        (JointKind::General([freedom; 6]), instep::JointKind::General([exact; 6])),
    ];
    for (place, (kind, generic)) in (0..).zip(kinds) {
        let x = f64::from(2 * place);
        let bodies = [BodyId::from_bits(0), twins.ball(x, 3.0)];
        let mount = Mount::World { anchors: [vector(x, 4.0, 0.0); 2], axis: vector(0.0, 0.0, 1.0) };
        let generic = instep::Joint::at(bodies, generic, vec3(x, 4.0, 0.0), Vec3::Z);
        let id = both!(twins, add_joint(&Joint::new(bodies, kind, mount)), add_joint(generic));
        twins.run(3);
        let mut read = twins.ours.view().joint(id).unwrap().definition;
        read.collide = true;
        both!(twins, set_joint(id, &read), update_joint(id, |joint| joint.collide = true));
    }
    for id in twins.ours.view().joint_ids() {
        let (ours, judge) = (twins.ours.view().joint(id).unwrap(), twins.judge.joint(id).unwrap());
        assert_same(&[ours.position], &[judge.position()]);
        assert_same(&ours.force, &judge.force().to_array());
        assert_same(&ours.torque, &judge.torque().to_array());
        both!(twins, remove_joint(id), remove_joint(id));
    }
    assert_eq!(twins.judge.joints().count(), 0);

    let capsule = Shape::Capsule { half_height: 0.5.into(), radius: 0.5.into() }.build(R::KIND);
    let (mut body, mut controls) = (Body::new(BodyKind::Kinematic), Character::default());
    body.pose.position = vector(-5.0, 1.55, 0.0);
    let generic =
        instep::Body::kinematic(shapes::Shape::capsule(R::HALF, R::HALF)).at(vec3(-5.0, 1.55, 0.0));
    let id = both!(
        twins,
        add_character(&body, &Collider::new(capsule.unwrap()), &controls),
        add_character(generic, instep::Character::default())
    );
    controls.walk = vector(0.0, 0.0, 1.0);
    both!(twins, set_character(id, &controls), walk(id, Vec3::Z));
    twins.run(15);
    let ground = twins.ours.view().character(id).unwrap().ground.unwrap();
    assert_same(
        &ground.point,
        &twins.judge.character(id).unwrap().ground.unwrap().point.to_array(),
    );
    both!(twins, launch(id, &vector(0.0, 1.0, 0.0)), launch(id, Vec3::Y));
    assert_eq!(twins.ours.view().character_hits(id).unwrap()[0].collider, ground.collider);
    both!(twins, set_character_height(id, 1.5.into()), set_character_height(id, real(1.5)));
}

fn drives_couplings_and_their_readings_are_alike<R: Scalar>() {
    let mut twins = Twins::<R>::new();
    let mut controller = Pd::new(1.into(), 900.into(), 40.into());
    (controller.velocity, controller.feed_forward) = (0.5.into(), 2.into());
    let exact = instep::Pd::new(R::ONE, real(900.0), real(40.0));
    let exact = instep::Target::Pd(exact.with_velocity(R::HALF).with_feed_forward(R::TWO));
    let targets = [
        (Target::Pd(controller), exact),
        (Target::Effort(2.into()), instep::Target::Effort(R::TWO)),
    ];
    let mut leader = None;
    for (x, (target, exact)) in [0.0, 3.0].into_iter().zip(targets) {
        let (mut freedom, mut motor) = (Freedom::default(), Motor::new(target, Number::MAX));
        motor.max_speed = 2.into();
        (freedom.motor, freedom.damping) = (Some(motor), 1.into());
        (freedom.friction, freedom.armature) = (0.5.into(), 2.into());
        let mut generic =
            instep::Freedom::FREE.with_damping(R::ONE).with_friction(R::HALF).with_armature(R::TWO);
        generic.motor = Some(instep::Motor::new(exact, R::MAX).with_max_speed(R::TWO));

        let bodies = [BodyId::from_bits(0), twins.ball(x, 3.0)];
        let mount = Mount::World { anchors: [vector(x, 4.0, 0.0); 2], axis: vector(0.0, 0.0, 1.0) };
        let mut ours = Joint::new(bodies, JointKind::Hinge(freedom), mount);
        ours.angle = Some(4.into());
        ours.coupling = leader.map(|leader| Coupling::new(leader, 0.5.into(), 2.into()));
        let mut generic =
            instep::Joint::hinge(bodies, vec3(x, 4.0, 0.0), Vec3::Z, generic).with_angle(real(4.0));
        generic.coupling = leader.map(|leader| instep::Coupling::new(leader, R::HALF, R::TWO));
        leader = Some(both!(twins, add_joint(&ours), add_joint(generic)));
    }

    let ball = twins.ball(-3.0, 1.0);
    both!(
        twins,
        edit_body(ball, &BodyEdit::Velocity(vector(2.0, 0.0, 0.0))),
        set_velocity(ball, vec3(2.0, 0.0, 0.0))
    );
    let mut imu = Imu::new(twins.ours.view(), ball, &Pose::at(vector(0.2, 0.0, 0.0))).unwrap();
    let mut generic = instep::Imu::new(&twins.judge, ball, vec3(0.2, 0.0, 0.0).into()).unwrap();
    twins.run(4);
    let (view, judge) = (twins.ours.view(), &twins.judge);
    for exact in judge.joints() {
        let ours = view.joint(exact.id()).unwrap();
        assert_same(&[ours.speed, ours.effort], &[exact.speed(), exact.effort()]);
        let leaders = ours.definition.coupling.map(|coupling| coupling.leader);
        assert_eq!(leaders, exact.definition().coupling.map(|coupling| coupling.leader));
    }
    for (ours, exact) in view.bodies().zip(judge.bodies()) {
        assert_eq!((ours.substeps, ours.softened), (exact.substeps(), exact.is_softened()));
    }

    let (ours, exact) = (imu.read(view).unwrap(), generic.read(judge).unwrap());
    assert_same(&ours.orientation, &exact.orientation.to_array());
    assert_same(&ours.angular_velocity, &exact.angular_velocity.to_array());
    assert_same(&ours.specific_force, &exact.specific_force.to_array());

    let ours = view.contacts_of(ball).unwrap().remove(0);
    let exact = judge.contacts_of(ball).unwrap().next().unwrap();
    assert_eq!(
        (ours.collider, ours.other, ours.parts),
        (exact.collider(), exact.other(), exact.parts())
    );
    assert_same(&ours.points.concat(), &Vec::from_iter(exact.points().flat_map(Vec3::to_array)));
    assert_same(&ours.normal, &exact.normal().to_array());
    assert_same(&[ours.normal_force], &[exact.normal_force()]);
    assert_same(&ours.friction_force, &exact.friction_force().to_array());
    assert_same(&view.contact_force(ball).unwrap(), &exact.force().to_array());
}

fn the_same_is_read_back<R: Scalar>() {
    let mut twins = Twins::<R>::new();
    let (resting, falling) = (twins.ball(0.0, 1.0), twins.ball(3.0, 9.0));
    let spin = Push::AngularVelocity(vector(1.0, 2.0, 3.0));
    both!(twins, push_body(falling, &spin), add_angular_velocity(falling, vec3(1.0, 2.0, 3.0)));
    twins.run(1);
    let (view, judge) = (twins.ours.view(), &twins.judge);

    let ([Event::ContactBegan(began)], [contact]) = (&view.events()[..], &view.contacts()[..])
    else {
        panic!("{:?}", view.events())
    };
    let exact = judge.contacts().next().unwrap();
    assert_eq!((began.colliders, contact.colliders), (exact.colliders, exact.colliders));
    assert_same(&[contact.impulse, contact.normal[1]], &[exact.impulse, exact.normal.y]);

    let (body, exact) = (view.body(falling).unwrap(), judge.body(falling).unwrap());
    let ours =
        [&body.pose.position[..], &body.pose.rotation, &body.velocity, &body.angular_velocity];
    let [position, velocity, spin] =
        [exact.position(), exact.velocity(), exact.angular_velocity()].map(Vec3::to_array);
    let motion = [&position[..], &exact.rotation().to_array(), &velocity, &spin].concat();
    assert_same(&ours.concat(), &motion);
    let (mut floats, mut words) = ([[0.0; MOTION_LENGTH]; 2], [[0; MOTION_LENGTH]; 2]);
    view.read_motions(&[falling, resting], &mut floats).unwrap();
    view.read_motion_bits(&[resting, falling], &mut words).unwrap();
    assert_eq!(floats[0][..], motion.iter().map(|each| each.to_f64()).collect::<Vec<_>>());
    assert_eq!(words[1][..], bits(R::KIND, &ours.concat()));

    let (origin, direction) = (vector(0.1, 5.0, 0.0), vector(0.0, -1.0, 0.0));
    let ray = Ray { origin, direction, max_time: Number::MAX };
    for filter in [Filter::SOLIDS, Filter::SOLIDS.without_body(resting)] {
        let hit = view.cast_ray(&ray, filter).unwrap().unwrap();
        let down = math::Ray::new(vec3(0.1, 5.0, 0.0), -Vec3::Y);
        let exact = judge.cast_ray(&down, R::MAX, filter).unwrap().unwrap();
        assert_eq!(hit.collider, exact.collider);
        assert_same(&[hit.time, hit.normal[0]], &[exact.time, exact.normal.x]);
    }
}

#[test]
fn terrain_water_and_blasts_cross_alike() {
    let mut twins = Twins::<Fixed>::new();
    let (heights, spacing) = ([Number::ZERO; 4], [9.0.into(); 2]);
    let field = Shape::HeightField { heights: &heights, columns: 2, spacing }
        .build(ScalarKind::Fixed)
        .unwrap();
    let generic =
        shapes::Geometry::height_field(vec![Fixed::ZERO; 4], 2, Vec2::splat(real(9.0))).unwrap();
    let ground = both!(
        twins,
        add_collider(BodyId::from_bits(0), &Collider::new(field.clone())),
        add_collider(BodyId::from_bits(0), generic)
    );
    let (mut ice, ball) = (Material::default(), twins.ball(1.0, 1.5));
    ice.friction = 0.125.into();
    let generic = instep::Material::default().with_friction(real(0.125));
    both!(twins, set_materials(ground, &[ice]), set_materials(ground, &[generic]));
    both!(twins, set_part_materials(ground, 1, &[1]), set_part_materials(ground, 1, &[1]));
    both!(
        twins,
        set_heights(ground, [0, 0], 2, &[1.0.into(); 4]),
        set_heights(ground, [0, 0], 2, &[Fixed::ONE; 4])
    );
    both!(twins, set_collision_events(true), set_collision_events(true));
    let mut water = Water::new([vector(-9.0, 0.0, -9.0), vector(9.0, 1.5, 9.0)]);
    water.current = vector(1.0, 0.0, 0.0);
    let generic = instep::Water::new(math::Aabb::new(vec3(-9.0, 0.0, -9.0), vec3(9.0, 1.5, 9.0)));
    both!(twins, set_water(7, &water), set_water(7, generic.with_current(Vec3::X)));
    let blast = Blast::new(vector(0.0, 2.0, 0.0), 3.0.into(), 90.0.into());
    both!(
        twins,
        apply_blast(&blast),
        apply_blast(instep::Blast::new(vec3(0.0, 2.0, 0.0), real(3.0), real(90.0)))
    );
    twins.run(1);

    let (view, judge) = (twins.ours.view(), &twins.judge);
    assert!(view.events().iter().any(|event| matches!(event, Event::CollisionBegan(_))));
    assert_eq!((view.collisions(), view.moved_body_ids()), (judge.collisions(), vec![ball]));
    assert_eq!((view.material_at(ground, 1), view.material_number_at(ground, 1)), (Ok(ice), Ok(1)));
    assert_eq!((view.materials(ground), view.waters()), (vec![ice], vec![(7, water)]));
    assert_eq!(view.height(ground, [1, 1]), Ok(Some(1.0.into())));
    assert_ne!(view.collider_shape(ground).unwrap().fingerprint(), field.fingerprint());
    assert_same(
        &view.body_bounds(ball).unwrap().unwrap()[1],
        &judge.body_bounds(ball).unwrap().unwrap().max.to_array(),
    );
    assert_same(
        &[view.submerged(ball).unwrap().unwrap().volume],
        &[judge.submerged(ball).unwrap().unwrap().volume()],
    );
    assert_eq!(view.material_at(ground, 2).unwrap_err().code(), Code::NoPart);
    both!(twins, remove_water(7), remove_water(7));
    assert_eq!(twins.ours.remove_water(7).unwrap_err().code(), Code::NoWater);
}

#[test]
fn vehicles_cross_alike() {
    let mut twins = Twins::<Fixed>::new();
    let (car, mut vehicle) = (twins.ball(0.0, 1.6), Vehicle::default());
    let mut wheels =
        Wheel::four(ScalarKind::Fixed, &vector(1.0, -0.75, 1.0), 0.375.into()).unwrap();
    let generic = instep::Wheel::four(vec3(1.0, -0.75, 1.0), real(0.375));
    both!(
        twins,
        add_vehicle(car, &vehicle, &wheels),
        add_vehicle(car, instep::Vehicle::default(), &generic)
    );
    (vehicle.top_speed, wheels[1].tyre.lateral[2][1]) = (9.into(), 0.5.into());
    both!(twins, set_vehicle(car, &vehicle), update_vehicle(car, |it| it.top_speed = real(9.0)));
    both!(
        twins,
        set_wheel(car, 1, &wheels[1]),
        update_wheel(car, 1, |it| it.tyre.lateral[2][1] = Fixed::HALF)
    );
    both!(
        twins,
        drive(car, 1.into(), 0.into(), 0.5.into()),
        drive(car, Fixed::ONE, Fixed::ZERO, Fixed::HALF)
    );
    twins.run(20);

    let (ours, judge) =
        (twins.ours.view().vehicle(car).unwrap(), twins.judge.vehicle(car).unwrap());
    let (wheel, exact) = (ours.wheels[1], judge.wheel(1).unwrap());
    assert!(ours.speed.to_f64() > 0.5 && twins.ours.view().vehicles() == [ours.clone()]);
    assert_same(
        &[ours.speed, wheel.compression, wheel.spin, wheel.angle, wheel.steering],
        &[judge.speed(), exact.compression(), exact.spin(), exact.angle(), exact.steering()],
    );
    assert_same(
        &[wheel.load, wheel.longitudinal_force, wheel.lateral_force],
        &[exact.load(), exact.longitudinal_force(), exact.lateral_force()],
    );
    assert_same(&[wheel.slip_ratio, wheel.slip_angle], &[exact.slip_ratio(), exact.slip_angle()]);

    let code = |outcome: Result<(), Error>| outcome.unwrap_err().code();
    assert_eq!(code(twins.ours.add_vehicle(car, &vehicle, &wheels)), Code::AlreadyVehicle);
    assert_eq!(code(twins.ours.set_wheel(car, 4, &wheels[0])), Code::NoWheel);
    assert_eq!(code(twins.ours.set_wheel(car, 0, &wheels[1])), Code::LoneAntiRollBar);
    both!(twins, remove_vehicle(car), remove_vehicle(car));
    assert_eq!(code(twins.ours.remove_vehicle(car)), Code::NotVehicle);
}
