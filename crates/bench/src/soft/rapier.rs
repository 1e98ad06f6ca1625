//! A soft scene in Rapier, with its default solver.

use rapier3d::prelude::*;

use super::{Cloth, DAMPING, Engine, Point, Scene, Solid};

/// Of its cloth's edges. They stretch more at the default of 30 Hz, in the same time, and no less above this.
const HERTZ: f32 = 3000.0;

pub fn load(scene: Scene) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    let builder = match scene {
        Scene::Cloth => {
            world.insert(
                RigidBodyBuilder::fixed(),
                ColliderBuilder::ball(Cloth::BALL as f32).friction(1.0),
            );
            let (side, count) = (Cloth::SIDE as f32, Cloth::PARTICLES);
            let corner = Vector::new(-side / 2.0, Cloth::HEIGHT as f32, -side / 2.0);
            let [along, across] =
                [Vector::X, Vector::Z].map(|axis| axis * side / (count - 1) as f32);
            SoftBodyBuilder::cloth(corner, along, across, count, count)
                .bend_edges(Vec::new())
                .mass(Cloth::MASS as f32)
                .particle_radius(Cloth::RADIUS as f32)
                .softness(SpringCoefficients::new(HERTZ, 1.0))
        }
        Scene::Solid(modulus) => {
            let count = Solid::CELLS + 1;
            let cube =
                SoftBodyBuilder::cuboid(Vector::ZERO, Vector::splat(0.5), count, count, count);
            let top =
                cube.particle_positions().iter().zip(0..).filter(|(point, _)| point.y > 0.499);
            let top: Vec<u32> = top.map(|(_, particle)| particle).collect();
            let material = SoftBodyMaterial {
                young_modulus: modulus as f32,
                poisson_ratio: 0.0,
                ..Default::default()
            };
            cube.cell_model(SoftBodyCellModel::Corotational)
                .material(material)
                .mass(Solid::MASS as f32)
                .pinned_particles(top)
        }
    };
    world.insert_soft_body(builder.linear_damping(DAMPING as f32).can_sleep(false));
    world
}

impl Engine for PhysicsWorld {
    fn step(&mut self) {
        PhysicsWorld::step(self);
    }

    fn points(&self) -> Vec<Point> {
        let particles = self.soft_bodies.iter().flat_map(|(_, body)| body.particles());
        particles
            .map(|particle| Point::from_array(particle.position().to_array().map(f64::from)))
            .collect()
    }
}
