//! A soft scene in Instep.

use instep::shapes::Shape;
use instep::{Body, Collider, Heap, Scalar, SoftBody, SoftShape, World};
use instep_math::Vec3;

use super::{Cloth, DAMPING, Engine, Point, Scene, Solid};

/// In N/m. Time goes as its square root, and this is enough to stretch less than Rapier's cloth does.
const STRETCH_STIFFNESS: f64 = 100.0;

pub fn load<R: Scalar>(scene: Scene) -> World<R, Heap> {
    let (mut world, real) = (World::new(), R::saturating_from_f64);
    world.update_settings(|settings| settings.sleep = false).expect("the settings are valid");
    let (shape, body) = match scene {
        Scene::Cloth => {
            let ball = Collider::new(Shape::sphere(real(Cloth::BALL))).with_friction(R::ONE);
            world.add(Body::stationary(ball)).expect("the ball is valid");
            let corner =
                Point::new(-Cloth::SIDE / 2.0, Cloth::HEIGHT, -Cloth::SIDE / 2.0).map(real);
            let sides = [Vec3::X, Vec3::Z].map(|axis| axis * real(Cloth::SIDE));
            let body = SoftBody::new(real(Cloth::MASS)).with_radius(real(Cloth::RADIUS));
            (
                SoftShape::sheet(corner, sides, [Cloth::PARTICLES as u32 - 1; 2]),
                body.with_stretch_stiffness(real(STRETCH_STIFFNESS)),
            )
        }
        Scene::Solid(modulus) => (
            SoftShape::block(Vec3::splat(R::HALF), [Solid::CELLS as u32; 3]),
            SoftBody::new(real(Solid::MASS))
                .with_youngs_modulus(real(modulus))
                .with_poisson_ratio(R::ZERO),
        ),
    };
    let id = world.add_soft(&shape.expect("the shape is sound"), body.with_damping(real(DAMPING)));
    let id = id.expect("the body is valid");
    for (point, particle) in world.points().into_iter().zip(0..) {
        if matches!(scene, Scene::Solid(_)) && point.y > 0.499 {
            world.pin(id, particle, None).expect("it has the particle");
        }
    }
    world
}

impl<R: Scalar> Engine for World<R, Heap> {
    fn step(&mut self) {
        World::step(self).expect("a heap world grows");
    }

    fn points(&self) -> Vec<Point> {
        self.soft_bodies()
            .flat_map(|soft| soft.positions())
            .map(|point| point.map(R::to_f64))
            .collect()
    }

    fn bytes(&self) -> Option<usize> {
        Some(self.memory())
    }
}
