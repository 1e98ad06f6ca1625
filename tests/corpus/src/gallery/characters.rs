//! A character that weighs on what carries it, and one that is crushed.

use instep::math::lit;
use instep::shapes::Shape;
use instep::{Body, Character, Error, Heap, Scalar, World};

use super::{MINER, SAILOR, tenths};

pub(super) fn add<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let capsule = Body::kinematic(Shape::capsule(lit!(0.5), lit!(0.3)));
    let sailor = capsule.clone().with_index(SAILOR.index()).with_mass(lit!(65));
    let controls = Character::default()
        .with_grip(lit!(7))
        .with_crush_force(lit!(6000))
        .with_turns_with_ground(true);
    world.add_character(sailor.at(tenths(-500, 31, -300)), controls)?;

    let miner = capsule.with_index(MINER.index()).at(tenths(-300, 8, -300));
    world.add_character(miner, Character::default())?;
    let ceiling = Body::stationary(Shape::cuboid(tenths(30, 10, 30))).with_index(MINER.index() + 1);
    world.add(ceiling.at(tenths(-300, 24, -300))).map(drop)
}
