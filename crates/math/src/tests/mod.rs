//! Tests of the public interface, judged by `f64`, wider integers and closed forms.

mod accuracy;
mod arithmetic;
mod encoding;
mod euler;
mod geometry;
mod operators;
mod powers;
mod scalars;
mod steering;

use proptest::test_runner::{Config, RngSeed};

use crate::{Fixed, Rng};

/// Runs generic tests once for each scalar.
macro_rules! for_every_scalar {
    ($($test:ident),* $(,)?) => {
        mod every_scalar {$(
            #[test]
            fn $test() {
                super::$test::<crate::Fixed>();
                super::$test::<f32>();
                super::$test::<f64>();
                super::$test::<crate::FastF32>();
            }
        )*}
    };
}
use for_every_scalar;

fn seeded() -> Config {
    Config {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A value of either sign whose raw bits have any length up to `bits`.
fn any_size(rng: &mut Rng, bits: u32) -> Fixed {
    Fixed::from_bits(rng.next_u64() as i64 >> (63 - rng.below(bits + 1)))
}
