//! A scene in Rapier, with its default settings.

use instep_math as math;
use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::prelude::*;

use super::Engine;
use super::scenes::{Bend, Car, Form, Point, Scene};

/// In 1/s. A velocity motor with this gain keeps its speed, as Instep's does.
const RIGID_GAIN: f32 = 1e6;

pub struct Rapier {
    world: PhysicsWorld,
    handles: Vec<RigidBodyHandle>,
    cars: Vec<DynamicRayCastVehicleController>,
}

/// All that a rollback must bring back. The pipelines hold only scratch.
pub type State = (
    (IslandManager, BroadPhaseBvh, NarrowPhase),
    RigidBodySet,
    ColliderSet,
    (ImpulseJointSet, MultibodyJointSet),
);

pub fn vector(point: Point) -> Vector {
    Vector::from_array(point.to_array().map(|value| value as f32))
}

fn pose(pose: math::Pose<f64>) -> Pose {
    let rotation = Rotation::from_array(pose.rotation.to_array().map(|value| value as f32));
    Pose::from_parts(vector(pose.position), rotation)
}

fn collider(form: &Form) -> ColliderBuilder {
    let vectors = |points: &[Point]| points.iter().copied().map(vector).collect::<Vec<_>>();
    match form {
        Form::Sphere(radius) => ColliderBuilder::ball(*radius as f32),
        Form::Cuboid([x, y, z]) => ColliderBuilder::cuboid(*x as f32, *y as f32, *z as f32),
        Form::Capsule { half_height, radius } => {
            ColliderBuilder::capsule_y(*half_height as f32, *radius as f32)
        }
        Form::Hull(points) => {
            ColliderBuilder::convex_hull(&vectors(points)).expect("a rock has volume")
        }
        Form::Mesh(points, triangles) => {
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES;
            ColliderBuilder::trimesh_with_flags(vectors(points), triangles.clone(), flags)
                .expect("the mesh is sound")
        }
    }
    .density(1000.0)
}

fn joint(bend: Bend) -> GenericJointBuilder {
    let ball = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
    let hinge = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
    let both_ways = |angle: f64| [-angle as f32, angle as f32];
    match bend {
        Bend::Ball => ball,
        Bend::LimitedBall { twist, swing } => ball
            .limits(JointAxis::AngX, both_ways(twist))
            .limits(JointAxis::AngY, both_ways(swing))
            .limits(JointAxis::AngZ, both_ways(swing)),
        Bend::Hinge(limits) => hinge.limits(JointAxis::AngX, limits.map(|angle| angle as f32)),
        Bend::Motor { velocity, max_force } => hinge
            .motor_velocity(JointAxis::AngX, velocity as f32, RIGID_GAIN)
            .motor_max_force(JointAxis::AngX, max_force as f32),
        Bend::Servo { limit, stiffness, damping, max_force } => hinge
            .limits(JointAxis::AngX, both_ways(limit))
            .motor_model(JointAxis::AngX, MotorModel::ForceBased)
            .motor_position(JointAxis::AngX, 0.0, stiffness as f32, damping as f32)
            .motor_max_force(JointAxis::AngX, max_force as f32),
    }
}

/// With the springs of Instep's default wheels. Rapier's default ones would not carry the car.
fn vehicle(chassis: RigidBodyHandle, car: &Car) -> DynamicRayCastVehicleController {
    let (radius, mut vehicle) = (Car::RADIUS as f32, DynamicRayCastVehicleController::new(chassis));
    let (travel, omega) = (0.75 * radius, (9.81 / (0.3 * radius)).sqrt());
    let tuning = WheelTuning {
        suspension_stiffness: omega * omega / 4.0,
        suspension_compression: omega / 4.0,
        suspension_damping: omega / 4.0,
        max_suspension_force: f32::MAX,
        ..WheelTuning::default()
    };
    vehicle.index_forward_axis = 2;
    for [x, z] in [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]] {
        let top = vector(Car::WHEEL) * Vector::new(x, 1.0, z) + Vector::Y * travel;
        let wheel = vehicle.add_wheel(top, -Vector::Y, -Vector::X, travel, radius, &tuning);
        wheel.steering = car.steering as f32 * z.max(0.0);
    }
    vehicle
}

impl Rapier {
    pub fn load(scene: &Scene) -> Self {
        let mut world = PhysicsWorld::new();
        let colliders: Vec<_> = scene.forms.iter().map(collider).collect();
        let mut handles = Vec::new();
        for part in &scene.parts {
            let body = if part.is_static {
                RigidBodyBuilder::fixed()
            } else {
                RigidBodyBuilder::dynamic()
            };
            let body = body.pose(pose(part.pose)).can_sleep(scene.sleep);
            handles.push(world.insert(body, colliders[part.form].clone()).0);
        }
        for link in &scene.links {
            let [first, second] =
                link.parts.map(|part| pose(scene.parts[part].pose.inv_mul(&link.frame)));
            let joint =
                joint(link.bend).local_frame1(first).local_frame2(second).contacts_enabled(false);
            let [parent, child] = link.parts.map(|part| handles[part]);
            if scene.is_multibody {
                let added = world.insert_multibody_joint(parent, child, joint);
                let found = added.and_then(|added| world.multibody_joints.get_mut(added));
                // Rapier gives each hinge some damping, which the scene does not ask for.
                found.expect("the joints form trees").0.damping_mut().fill(0.0);
            } else {
                world.insert_impulse_joint(parent, child, joint);
            }
        }
        let cars = scene.cars.iter().map(|car| vehicle(handles[car.part], car)).collect();
        Self { world, handles, cars }
    }

    pub fn clone_state(&self) -> State {
        let world = &self.world;
        let phases = (world.islands.clone(), world.broad_phase.clone(), world.narrow_phase.clone());
        let joints = (world.impulse_joints.clone(), world.multibody_joints.clone());
        (phases, world.bodies.clone(), world.colliders.clone(), joints)
    }

    pub fn restore(&mut self, (phases, bodies, colliders, joints): State) {
        let world = &mut self.world;
        (world.islands, world.broad_phase, world.narrow_phase) = phases;
        (world.impulse_joints, world.multibody_joints) = joints;
        (world.bodies, world.colliders) = (bodies, colliders);
    }
}

impl Engine for Rapier {
    fn step(&mut self) {
        let PhysicsWorld {
            broad_phase,
            narrow_phase,
            bodies,
            colliders,
            integration_parameters,
            ..
        } = &mut self.world;
        for car in &mut self.cars {
            let is_slow = f64::from(car.current_vehicle_speed) < Car::TOP_SPEED;
            let force = f32::from(is_slow) * Car::PULL as f32 * bodies[car.chassis].mass() / 4.0;
            car.wheels_mut().iter_mut().for_each(|wheel| wheel.engine_force = force);
            let filter = QueryFilter::default().exclude_rigid_body(car.chassis);
            let queries = broad_phase.as_query_pipeline_mut(
                narrow_phase.query_dispatcher(),
                bodies,
                colliders,
                filter,
            );
            car.update_vehicle(integration_parameters.dt, queries);
        }
        self.world.step();
    }

    fn state(&self, part: usize) -> (math::Pose<f64>, Point) {
        let body = &self.world.bodies[self.handles[part]];
        let point = |vector: Vector| Point::from_array(vector.to_array().map(f64::from));
        let rotation = math::Quat::from_array(body.rotation().to_array().map(f64::from));
        (math::Pose::new(point(body.translation()), rotation), point(body.linvel()))
    }
}
