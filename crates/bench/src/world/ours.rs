//! A scene in Instep, with its default settings.

use instep::shapes::{Geometry, Shape};
use instep::{
    Body, BodyId, Freedom, Heap, Joint, JointKind, Mount, Pd, Scalar, Target, Vehicle, Wheel, World,
};
use instep_math::{Pose, Real, Vec3};

use super::Engine;
use super::scenes::{Bend, Car, Form, Point, Scene};

pub struct Instep<R: Scalar> {
    pub world: World<R, Heap>,
    ids: Vec<BodyId>,
}

pub fn vector<R: Real>(point: Point) -> Vec3<R> {
    point.map(R::saturating_from_f64)
}

fn pose<R: Real>(pose: Pose<f64>) -> Pose<R> {
    Pose::new(vector(pose.position), pose.rotation.map(R::saturating_from_f64))
}

fn geometry<R: Real>(form: &Form) -> Geometry<R> {
    let real = |value: &f64| R::saturating_from_f64(*value);
    let vectors = |points: &[Point]| points.iter().copied().map(vector).collect::<Vec<_>>();
    match form {
        Form::Sphere(radius) => Shape::sphere(real(radius)).into(),
        Form::Cuboid(half_extents) => Shape::cuboid(vector(Vec3::from_array(*half_extents))).into(),
        Form::Capsule { half_height, radius } => {
            Shape::capsule(real(half_height), real(radius)).into()
        }
        Form::Hull(points) => Geometry::hull(&vectors(points)).expect("a rock has volume"),
        Form::Mesh(points, triangles) => {
            Geometry::mesh(vectors(points), triangles).expect("the mesh is sound")
        }
    }
}

fn kind<R: Real>(bend: Bend) -> JointKind<R> {
    let real = R::saturating_from_f64;
    match bend {
        Bend::Ball => JointKind::Ball { swing: None, twist: None },
        Bend::LimitedBall { twist, swing } => {
            JointKind::Ball { swing: Some(real(swing)), twist: Some([-twist, twist].map(real)) }
        }
        Bend::Hinge([lower, upper]) => {
            JointKind::Hinge(Freedom::FREE.with_limits(real(lower), real(upper)))
        }
        Bend::Motor { velocity, max_force } => JointKind::Hinge(
            Freedom::FREE.with_motor(Target::Velocity(real(velocity)), real(max_force)),
        ),
        Bend::Servo { limit, stiffness, damping, max_force } => {
            let target = Target::Pd(Pd::new(R::ZERO, real(stiffness), real(damping)));
            let limited = Freedom::FREE.with_limits(real(-limit), real(limit));
            JointKind::Hinge(limited.with_motor(target, real(max_force)))
        }
    }
}

impl<R: Scalar> Instep<R> {
    pub fn load(scene: &Scene) -> Self {
        let mut world = World::new();
        world
            .update_settings(|settings| settings.sleep = scene.sleep)
            .expect("the settings are valid");
        let geometries: Vec<_> = scene.forms.iter().map(geometry).collect();
        let mut ids = Vec::new();
        for part in &scene.parts {
            let geometry = geometries[part.form].clone();
            let mut body =
                if part.is_static { Body::stationary(geometry) } else { Body::dynamic(geometry) };
            body.pose = pose(part.pose);
            ids.push(world.add(body).expect("the body is within the envelope"));
        }
        for link in &scene.links {
            let frames = link.parts.map(|part| pose(scene.parts[part].pose.inv_mul(&link.frame)));
            let joint =
                Joint::new(link.parts.map(|part| ids[part]), kind(link.bend), Mount::Local(frames));
            world.add_joint(joint).expect("the joint is valid");
        }
        for car in &scene.cars {
            let (id, real) = (ids[car.part], R::saturating_from_f64);
            let mass =
                world.body(id).ok().and_then(|body| body.mass()).expect("it is dynamic").mass;
            let mut vehicle = Vehicle::default()
                .with_engine_torque(mass * real(Car::PULL * Car::RADIUS))
                .with_top_speed(real(Car::TOP_SPEED))
                .with_max_steer(real(car.steering));
            (vehicle.throttle, vehicle.steer) = (R::ONE, R::ONE);
            let wheels = Wheel::four(vector(Car::WHEEL), real(Car::RADIUS));
            world.add_vehicle(id, vehicle, &wheels).expect("the vehicle is valid");
        }
        Self { world, ids }
    }
}

impl<R: Scalar> Engine for Instep<R> {
    fn step(&mut self) {
        self.world.step().expect("a heap world grows");
    }

    fn state(&self, part: usize) -> (Pose<f64>, Point) {
        let body = self.world.body(self.ids[part]).expect("no body is removed");
        let Pose { position, rotation } = body.pose();
        (
            Pose::new(position.map(R::to_f64), rotation.map(R::to_f64)),
            body.velocity().map(R::to_f64),
        )
    }
}
