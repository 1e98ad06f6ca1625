//! Rope, cloth and soft solids.

mod conservation;
mod contacts;
mod elasticity;
mod handling;

use instep::math::{Real, Vec3};
use instep::{BodyId, BodyKind, Scalar, SoftBody, SoftRef, SoftShape};

use super::dice::Dice;
use super::stage::*;

/// A level square of cloth about the Y axis.
fn square<R: Real>(side: f64, cells: u32) -> SoftShape<R> {
    let sides = [vector(side, 0.0, 0.0), vector(0.0, 0.0, side)];
    SoftShape::sheet(vector(-side / 2.0, 0.0, -side / 2.0), sides, [cells; 2]).unwrap()
}

fn cube<R: Real>(half: f64, cells: u32) -> SoftShape<R> {
    SoftShape::block(vector(half, half, half), [cells; 3]).unwrap()
}

fn weighing<R: Real>(mass: f64) -> SoftBody<R> {
    SoftBody::new(real(mass))
}

impl Dice {
    /// A rope, cloth, a balloon or a jelly that reaches this far from its origin. Waves cross it at 10 to 60 m/s.
    fn soft<R: Real>(&mut self, reach: f64, mass: f64) -> (SoftShape<R>, SoftBody<R>) {
        let (body, square_speed) = (weighing(mass), self.size(10.0, 60.0).powi(2));
        let (stiffness, side) = (mass * square_speed / (2.0 * reach), 2.0 * reach);
        let bending = self.choose([0.0, 1e-5]) * side * side;
        let thin = |stiffness: f64| {
            body.with_stretch_stiffness(real(stiffness))
                .with_bending_stiffness(real(stiffness * bending))
        };
        match self.count(0, 3) {
            0 => {
                let ends = [-reach, reach].map(|x| vector(x, 0.0, 0.0));
                (
                    SoftShape::rope(ends[0], ends[1], self.count(4, 12) as u32).unwrap(),
                    thin(stiffness),
                )
            }
            1 => (square(1.4 * reach, self.count(3, 6) as u32), thin(stiffness / side)),
            2 => (SoftShape::ball(real(reach), 1).unwrap(), thin(stiffness / side)),
            _ => {
                let solid =
                    body.with_youngs_modulus(real((stiffness / (reach * reach)).clamp(1.0, 1e9)));
                (
                    cube(0.55 * reach, self.count(1, 3) as u32),
                    solid.with_poisson_ratio(real(self.range(0.0, 0.45))),
                )
            }
        }
    }
}

/// A particle's mass, position and velocity.
type Mote = (f64, Vec3<f64>, Vec3<f64>);

fn motes<R: Real>(soft: SoftRef<'_, R>) -> Vec<Mote> {
    let mut masses = vec![R::ZERO; soft.positions().len()];
    soft.shape().shape().masses(real(1000.0), &mut masses);
    let masses = masses.into_iter().map(|share| share.to_f64() / 1000.0 * soft.mass().to_f64());
    masses
        .zip(soft.positions().zip(soft.velocities()))
        .map(|(mass, (at, velocity))| (mass, wide(at), wide(velocity)))
        .collect()
}

impl<R: Scalar> Stage<R> {
    fn add_soft(&mut self, shape: &SoftShape<R>, body: SoftBody<R>) -> BodyId {
        self.0.add_soft(shape, body).unwrap()
    }

    fn soft(&self, id: BodyId) -> SoftRef<'_, R> {
        self.0.soft_body(id).unwrap()
    }

    fn points(&self, id: BodyId) -> Vec<Vec3<f64>> {
        self.soft(id).positions().map(wide).collect()
    }

    fn lowest(&self, id: BodyId) -> f64 {
        -greatest(self.points(id).iter().map(|point| -point.y))
    }

    /// Pins to the world the particles that pass a test.
    fn pin_where(&mut self, id: BodyId, test: impl Fn(Vec3<f64>) -> bool) {
        for (point, particle) in self.points(id).into_iter().zip(0..) {
            if test(point) {
                self.0.pin(id, particle, None).unwrap();
            }
        }
    }

    /// How far, on average, the particles that pass a test move in some seconds.
    fn shift_where(
        &mut self,
        id: BodyId,
        seconds: f64,
        test: impl Fn(Vec3<f64>) -> bool,
    ) -> Vec3<f64> {
        let before = self.points(id);
        self.watch(seconds, |_| ());
        assert!(!self.soft(id).is_softened());
        let shifts = before.into_iter().zip(self.points(id)).filter(|(start, _)| test(*start));
        let shifts: Vec<_> = shifts.map(|(start, end)| end - start).collect();
        shifts.iter().copied().sum::<Vec3<f64>>() / shifts.len() as f64
    }

    /// What a soft body's facets enclose.
    fn volume(&self, id: BodyId) -> f64 {
        let points = self.points(id);
        let cone = |corners: [u32; 3]| {
            let [a, b, c] = corners.map(|corner| points[corner as usize] - points[0]);
            a.dot(b.cross(c)) / 6.0
        };
        self.soft(id).facets().map(cone).sum()
    }

    /// Kinetic and of gravity, in joules. A host has its particles' mean motion, and they add what is left.
    fn energy_with_soft(&self) -> f64 {
        let stirring = |soft: SoftRef<'_, R>| {
            let mean = self.state(soft.id()).velocity;
            motes(soft)
                .iter()
                .map(|(mass, _, velocity)| mass * velocity.distance_squared(mean) / 2.0)
                .sum::<f64>()
        };
        self.energy() + self.0.soft_bodies().map(stirring).sum::<f64>()
    }

    /// Linear, and angular about the origin, from every particle and every rigid body.
    fn momenta(&self) -> [Vec3<f64>; 2] {
        let rigid = self.0.bodies().filter(|body| {
            body.kind() == BodyKind::Dynamic && self.0.soft_body(body.id()).is_err()
        });
        let (mut motes, mut spin): (Vec<_>, _) =
            (self.0.soft_bodies().flat_map(motes).collect(), Vec3::ZERO);
        for body in rigid {
            let (inertia, mass) = (body.mass().unwrap(), body.mass().unwrap().mass.to_f64());
            let (axes, radii) =
                ((body.rotation() * inertia.axes).map(R::to_f64), wide(inertia.radii));
            spin += axes
                * axes
                    .inverse_mul_vec3(wide(body.angular_velocity()))
                    .component_mul(radii)
                    .component_mul(radii)
                * mass;
            motes.push((mass, wide(body.centre_of_mass()), wide(body.velocity())));
        }
        let orbit: Vec3<f64> =
            motes.iter().map(|&(mass, at, velocity)| at.cross(velocity) * mass).sum();
        [motes.iter().map(|&(mass, _, velocity)| velocity * mass).sum(), spin + orbit]
    }
}
