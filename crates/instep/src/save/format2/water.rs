//! The records of volumes of water.

use instep_math::Vec3;
use instep_solver::Scalar;

use super::macros::records;
use crate::definitions as world;
use crate::save::container::Writer;
use crate::save::error::Unreadable;
use crate::save::layout::*;
use crate::state::waters;

records! {
    Water: world::Water<R> => {
        0 => bounds: Bounds,
        1 => density: Number = R::from_int(1000),
        2 => linear_drag: Number,
        3 => angular_drag: Number,
        4 => current: Vector = Vec3::ZERO,
        5 => mask: u32 = u32::MAX,
    }
    NumberedWater: waters::NumberedWater<R> => {
        0 => number: u32,
        1 => water: Water,
    }
}
