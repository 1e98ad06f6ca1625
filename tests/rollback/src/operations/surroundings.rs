//! Random operations on what bodies move over and through.

use instep::math::{Aabb, Real, Vec3, lit};
use instep::shapes::ShapeKind;
use instep::{Blast, Body, ColliderId, Error, Falloff, Material, Scalar, Storage, Water, World};

use super::{Dice, MOST_BODIES};

impl Dice {
    pub(super) fn edit_surroundings<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
    ) -> Result<(), Error> {
        if self.one_in(8) {
            return world.set_collision_events(!self.one_in(4));
        }
        if self.one_in(8) {
            let blast = Blast::new(
                self.place(),
                self.0.range(-R::ONE, lit!(6)),
                self.0.range(lit!(-300), lit!(900)),
            );
            let falloff = self.pick([Falloff::Constant, Falloff::Linear, Falloff::Quadratic]);
            return world
                .apply_blast(blast.with_falloff(falloff).on_layers(self.pick([1, u32::MAX])));
        }
        if self.one_in(6) {
            return self.edit_water(world);
        }
        let Some(ground) = self.composite_in(world) else {
            let (ground, has_room) =
                (Body::stationary(self.terrain()), world.body_count() < MOST_BODIES);
            return if has_room { world.add(ground).map(drop) } else { Ok(()) };
        };
        match self.0.below(6) {
            0 | 1 => {
                let materials = Vec::from_iter((0..self.0.below(4)).map(|_| self.material()));
                world.set_materials(ground, &materials)
            }
            2 | 3 => {
                let numbers = [(); 2].map(|()| self.0.below(3) as u8);
                world.set_part_materials(ground, self.pick([0, 0, 3, 7]), &numbers)
            }
            _ => {
                let heights = [(); 2].map(|()| self.0.range(lit!(-0.2), lit!(0.6)));
                let first = [self.0.below(3), self.0.below(3)];
                world.set_heights(ground, first, self.pick([1, 2]), &heights)
            }
        }
    }

    fn edit_water<R: Scalar, S: Storage>(&mut self, world: &mut World<R, S>) -> Result<(), Error> {
        let number = self.0.below(3);
        if self.one_in(2) {
            return world.remove_water(number);
        }
        let corner = self.place() + Vec3::new(R::TWO, R::NEG_ONE, R::TWO);
        let water = Water::new(Aabb::new(Vec3::splat(lit!(-5)), corner))
            .with_density(self.0.range(lit!(300), lit!(3000)))
            .with_drag(self.0.range(lit!(-0.5), lit!(9)), self.0.unit());
        world.set_water(
            number,
            if self.one_in(3) { water.with_current(self.0.in_cube(R::ONE)) } else { water },
        )
    }

    /// A height field twice as often as a mesh or a compound.
    fn composite_in<R: Scalar, S: Storage>(&mut self, world: &World<R, S>) -> Option<ColliderId> {
        let colliders = world.bodies().flat_map(|body| world.colliders(body.id()));
        let chances = colliders.flat_map(|(id, collider)| match collider.geometry.kind() {
            ShapeKind::HeightField => vec![id; 2],
            kind => vec![id; kind.is_composite().into()],
        });
        self.among(&Vec::from_iter(chances)).filter(|_| !self.one_in(10))
    }

    fn material<R: Real>(&mut self) -> Material<R> {
        let material = Material::default().with_friction(self.0.unit());
        match self.0.below(4) {
            0 => material.with_restitution(self.0.unit()),
            1 => material.with_surface_velocity(self.0.in_cube(R::ONE)),
            _ => material,
        }
    }
}
