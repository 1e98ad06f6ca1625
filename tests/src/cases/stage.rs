//! What the cases that step a world share.

use instep::shapes::Shape;
use instep::solver::LaneWidth;
use instep::{Body, Heap, Scalar};
use instep_math::{Real, Vec3, lit};

use crate::Trace;

/// The one kind of world in the suite: each further storage would compile the engine again.
pub(super) type World<R> = instep::World<R, Heap>;

const HAS_LANES: bool =
    cfg!(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"));

/// A vector from thousandths: millimetres, or millimetres a second.
pub(super) fn milli<R: Real>(x: i32, y: i32, z: i32) -> Vec3<R> {
    Vec3::new(x, y, z).map(R::from_int) / lit!(1000)
}

/// A world with a ground box whose top is at height 0.
pub(super) fn grounded<R: Scalar>() -> World<R> {
    let mut world = World::new();
    let slab = Shape::cuboid(milli(50_000, 500, 50_000));
    world.add(Body::stationary(slab).at(milli(0, -500, 0))).unwrap();
    world
}

/// Takes steps and records the hash after each.
pub(super) fn advance<R: Scalar>(world: &mut World<R>, trace: &mut Trace, steps: u32) {
    for _ in 0..steps {
        // A target with SIMD takes each step without it as well.
        let narrow = (HAS_LANES && trace.pool.is_none()).then(|| {
            let mut narrow = world.clone();
            narrow.update_settings(|settings| settings.lane_width = LaneWidth::One).unwrap();
            narrow.step().unwrap();
            narrow.hash()
        });
        match trace.pool {
            #[cfg(feature = "threads")]
            Some(pool) => world.step_on(pool).unwrap(),
            _ => world.step().unwrap(),
        }
        let hash = world.hash();
        trace.step(&hash);
        assert!(narrow.is_none_or(|narrow| narrow == hash), "lanes changed the result");
    }
}
