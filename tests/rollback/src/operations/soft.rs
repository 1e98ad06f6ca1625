//! Random operations on soft bodies, besides those that any body has.

use instep::math::{Real, Vec3, lit};
use instep::{BodyId, Error, Layers, Scalar, SoftBody, SoftShape, Storage, World};

use super::{Dice, MOST_BODIES};

const MOST_SOFT_BODIES: usize = 2;

impl Dice {
    pub(super) fn edit_soft<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
        other: BodyId,
    ) -> Result<(), Error> {
        let present: Vec<_> = world.soft_bodies().map(|soft| soft.id()).collect();
        if present.len() < MOST_SOFT_BODIES && world.body_count() < MOST_BODIES && self.one_in(3) {
            return world.add_soft(&self.soft_shape(), self.soft_body()).map(drop);
        }
        let (id, particle) = (self.among(&present).unwrap_or(other), self.0.below(6));
        let (to, new) = (self.one_in(2).then_some(other), self.soft_body());
        match self.0.below(8) {
            0 => world.pin(id, particle, to),
            1 => world.pin_at(id, particle, to, self.0.in_cube(R::ONE)),
            2..=4 => world.release(id, particle),
            5 => world.set_particle(id, particle, self.place(), self.velocity()),
            6 => world.update_soft(id, |properties| *properties = new.properties),
            _ => world.set_soft_layers(id, self.pick([Layers::default(), Layers::new(2, 1)])),
        }
    }

    fn soft_shape<R: Real>(&mut self) -> SoftShape<R> {
        let sides = [Vec3::X, Vec3::Z].map(|axis| axis * self.0.range(lit!(0.4), R::ONE));
        match self.0.below(4) {
            0 => SoftShape::rope(-sides[0], sides[0], 4),
            1 => SoftShape::sheet(Vec3::ZERO, sides, [1, 2]),
            2 => SoftShape::ball(lit!(0.3), 0),
            _ => SoftShape::block(Vec3::splat(lit!(0.25)), [1; 3]),
        }
        .unwrap()
    }

    /// Pressure is refused for most shapes.
    fn soft_body<R: Real>(&mut self) -> SoftBody<R> {
        let mut body = SoftBody::new(self.0.range(R::ONE, lit!(100)))
            .at(self.place())
            .rotated(self.0.rotation());
        (body.velocity, body.damping) = (self.velocity(), self.0.range(R::ZERO, lit!(8)));
        let own = &mut body.properties;
        (own.bending_stiffness, own.max_substeps) =
            (self.pick([R::ZERO, R::HALF]), self.pick([4, 8]));
        (own.tear_strain, own.self_contact) = (self.one_in(2).then_some(lit!(0.1)), self.one_in(4));
        own.wind = self.one_in(4).then(|| self.0.in_cube(lit!(10)));
        own.pressure = if self.one_in(6) { lit!(200) } else { R::ZERO };
        body
    }
}
