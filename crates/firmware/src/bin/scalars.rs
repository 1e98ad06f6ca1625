//! Logs what each scalar operation costs, in instructions.

#![no_std]
#![no_main]

use core::hint::black_box;

use instep_firmware::{Meter, Number, finish};
use instep_math::{Mat3, Quat, Real, Rng, Vec3, lit};

/// The mean cost of an operation on random values below 4, with its loads and stores.
fn cost<T>(operation: impl Fn(Vec3<Number>, Vec3<Number>, Quat<Number>) -> T) -> u32 {
    let (mut meter, mut rng) = (Meter::start(), Rng::new(0));
    for _ in 0..100 {
        let inputs = (rng.in_cube(lit!(Number, 4)).abs(), rng.in_cube(lit!(4)), rng.rotation());
        let (a, b, rotation) = black_box(&inputs);
        meter.measure(|| operation(*a, *b, *rotation));
    }
    meter.mean()
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let idle = cost(|_, _, _| ());
    for (name, instructions) in [
        ("multiply", cost(|a, b, _| a.x * b.x)),
        ("divide", cost(|a, b, _| a.x / b.x)),
        ("sqrt", cost(|a, _, _| a.x.sqrt())),
        ("inv_sqrt", cost(|a, _, _| a.x.inv_sqrt())),
        ("sin_cos", cost(|_, b, _| b.x.sin_cos())),
        ("atan2", cost(|_, b, _| b.x.atan2(b.y))),
        ("dot", cost(|a, b, _| a.dot(b))),
        ("cross", cost(|a, b, _| a.cross(b))),
        ("length", cost(|_, b, _| b.length())),
        ("try_normalize", cost(|_, b, _| b.try_normalize())),
        ("rotate", cost(|_, b, rotation| rotation * b)),
        ("from_quat", cost(|_, _, rotation| Mat3::from_quat(rotation))),
    ] {
        defmt::info!("{=str}: {}", name, instructions - idle);
    }
    finish()
}
