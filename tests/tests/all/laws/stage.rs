//! A world in any scalar, set up and read in `f64`.

use instep::math::{Quat, Real, Vec2, Vec3};
use instep::shapes::{Geometry, Shape};
use instep::{Body, BodyId, BodyKind, BodyRef, Collider, Heap, Scalar, World};

use super::dice::Dice;
pub(super) use crate::generic::{block, real, vector};

pub(super) const G: f64 = 9.81;
pub(super) const RATE: f64 = 60.0;

pub(super) fn ball<R: Real>(radius: f64) -> Collider<R> {
    Shape::sphere(real(radius)).into()
}

pub(super) fn drum<R: Real>(half_height: f64, radius: f64) -> Collider<R> {
    Shape::cylinder(real(half_height), real(radius)).into()
}

pub(super) fn wide<R: Real>(vector: Vec3<R>) -> Vec3<f64> {
    vector.map(R::to_f64)
}

impl Dice {
    pub(super) fn rotation<R: Real>(&mut self) -> Quat<R> {
        self.0.rotation::<f64>().map(real)
    }

    /// A mesh or a height field at a height of zero.
    pub(super) fn thin_floor<R: Real>(&mut self) -> Collider<R> {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let corners = corners.map(|(x, z)| vector(400.0 * x, 0.0, 400.0 * z));
        let geometry = match self.choose([false, true]) {
            true => Geometry::mesh(corners.into(), &[[0, 2, 1], [0, 3, 2]]),
            false => Geometry::height_field(vec![R::ZERO; 81], 9, Vec2::splat(real(100.0))),
        };
        Collider::new(geometry.unwrap()).at(vector(
            self.range(-2.0, 2.0),
            0.0,
            self.range(-2.0, 2.0),
        ))
    }

    /// That, a plane or a slab.
    pub(super) fn floor<R: Real>(&mut self) -> Collider<R> {
        match self.count(0, 3) {
            0 => Shape::plane(Vec3::Y).into(),
            1 => block(400.0, 1.0, 400.0).at(Vec3::NEG_Y),
            _ => self.thin_floor(),
        }
    }

    /// A cube, a ball or a cylinder that reaches this far along each axis.
    pub(super) fn lump<R: Real>(&mut self, size: f64) -> Collider<R> {
        match self.count(0, 2) {
            0 => block(size, size, size),
            1 => ball(size),
            _ => drum(size, size),
        }
    }
}

/// How a body lies and moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    pub(super) position: Vec3<f64>,
    /// Its own Y axis.
    pub(super) up: Vec3<f64>,
    pub(super) velocity: Vec3<f64>,
    pub(super) spin: Vec3<f64>,
    pub(super) is_asleep: bool,
}

pub(super) struct Stage<R: Scalar>(pub(super) World<R, Heap>);

impl<R: Scalar> Stage<R> {
    /// Without sleep, which would hide a slow fault.
    pub(super) fn new(gravity: f64) -> Self {
        let mut world = World::new();
        let gravity = vector(0.0, -gravity, 0.0);
        world
            .update_settings(|settings| (settings.gravity, settings.sleep) = (gravity, false))
            .unwrap();
        Self(world)
    }

    pub(super) fn on(floor: Collider<R>) -> Self {
        let mut stage = Self::new(G);
        stage.add(Body::stationary(floor));
        stage
    }

    pub(super) fn with_sleep(mut self) -> Self {
        self.0.update_settings(|settings| settings.sleep = true).unwrap();
        self
    }

    pub(super) fn at_rate(mut self, rate: u32) -> Self {
        self.0.update_settings(|settings| settings.rate = rate).unwrap();
        self
    }

    pub(super) fn rate(&self) -> f64 {
        self.0.settings().rate.into()
    }

    pub(super) fn add(&mut self, body: Body<R>) -> BodyId {
        self.0.add(body).unwrap()
    }

    pub(super) fn state(&self, id: BodyId) -> State {
        let body = self.0.body(id).unwrap();
        State {
            position: wide(body.position()),
            up: wide(body.rotation() * Vec3::Y),
            velocity: wide(body.velocity()),
            spin: wide(body.angular_velocity()),
            is_asleep: body.is_asleep(),
        }
    }

    /// Steps for some seconds, and reads something after each step.
    pub(super) fn watch<T>(&mut self, seconds: f64, read: impl Fn(&Self) -> T) -> Vec<T> {
        let steps = (seconds * self.rate()).ceil() as u32;
        let step = |_| {
            self.0.step().unwrap();
            read(self)
        };
        (0..steps).map(step).collect()
    }

    pub(super) fn track(&mut self, id: BodyId, seconds: f64) -> Vec<State> {
        self.watch(seconds, |stage| stage.state(id))
    }

    pub(super) fn after(&mut self, id: BodyId, seconds: f64) -> State {
        self.watch(seconds, |_| ());
        self.state(id)
    }

    fn total<T: core::iter::Sum>(&self, of: impl Fn(f64, &BodyRef<'_, R>) -> T) -> T {
        let movers = self.0.bodies().filter(|body| body.kind() == BodyKind::Dynamic);
        movers.map(|body| of(body.mass().unwrap().mass.to_f64(), &body)).sum()
    }

    /// Kinetic and potential, in joules.
    pub(super) fn energy(&self) -> f64 {
        let gravity = wide(self.0.settings().gravity);
        self.total(|mass, body| {
            let inertia = body.mass().unwrap();
            let spin = (body.rotation() * inertia.axes).inverse_mul_vec3(body.angular_velocity());
            let squares = wide(body.velocity()).length_squared()
                + wide(spin).component_mul(wide(inertia.radii)).length_squared();
            mass * (squares / 2.0 - gravity.dot(wide(body.centre_of_mass())))
        })
    }

    pub(super) fn momentum(&self) -> Vec3<f64> {
        self.total(|mass, body| wide(body.velocity()) * mass)
    }

    /// The sum of the sizes of the bodies' momenta.
    pub(super) fn gross_momentum(&self) -> f64 {
        self.total(|mass, body| wide(body.velocity()).length() * mass)
    }
}

/// The ground that a body covers, over what its speeds say that it does.
pub(super) fn pace(track: &[State]) -> f64 {
    let steps = || track.iter().zip(&track[1..]);
    let path: f64 = steps().map(|(a, b)| a.position.distance(b.position)).sum();
    let owed: f64 = steps().map(|(a, b)| a.velocity.length().min(b.velocity.length()) / RATE).sum();
    (path + 0.005) / owed
}

pub(super) fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::MIN, f64::max)
}

#[track_caller]
pub(super) fn assert_within(value: f64, expected: f64, fraction: f64) {
    assert!((value - expected).abs() <= fraction * expected.abs(), "{value}, expected {expected}");
}
