//! The records of soft bodies.

use instep_math::Vec3;
use instep_solver::Scalar;

use super::definitions::Layers;
use super::macros::records;
use crate::definitions as world;
use crate::save::container::Writer;
use crate::save::error::Unreadable;
use crate::save::layout::*;
use crate::save::objects::soft as saved;
use crate::state::soft;

records! {
    SoftProperties: instep_soft::Properties<R> = instep_soft::Properties::new() => {
        0 => stretch_stiffness: Number,
        1 => shear_stiffness: Option<Number> = None,
        2 => bending_stiffness: Number = R::ZERO,
        3 => warp: Vector = Vec3::X,
        4 => pressure: Number = R::ZERO,
        5 => youngs_modulus: Number,
        6 => poisson_ratio: Number,
        7 => internal_damping: Number = R::ZERO,
        8 => tear_strain: Option<Number> = None,
        9 => wind: Option<Vector> = None,
        10 => air_density: Number,
        11 => radius: Number,
        12 => friction: Number = R::HALF,
        13 => self_contact: bool = false,
        14 => max_substeps: u32,
    }
    SavedSoft: saved::SavedSoft<R> => {
        0 => body: BodyId,
        1 => fingerprint: u64,
        2 => properties: SoftProperties,
        3 => layers: Layers,
        4 => origin: Vector,
        5 => substeps: u32 = 0,
        6 => is_softened: bool = false,
    }
    SavedParticle: saved::SavedParticle<R> => {
        0 => id: [u32; 2],
        1 => offset: Vector,
        2 => velocity: Vector = Vec3::ZERO,
    }
    SavedTear: saved::SavedTear => {
        0 => body: BodyId,
        1 => element: u32,
    }
    Pin: world::Pin<R> => {
        0 => particle: u32,
        1 => body: Option<BodyId> = None,
        2 => anchor: Vector,
    }
    SavedPin: soft::PinRecord<R> => {
        0 => soft: BodyId,
        1 => pin: Pin,
    }
    Tear: world::Tear => {
        0 => body: BodyId,
        1 => element: u32,
        2 => count: u32 = 1,
    }
}
