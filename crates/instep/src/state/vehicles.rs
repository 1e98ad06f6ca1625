//! What a world keeps of vehicles and their wheels.

use core::ops::Range;

use instep_math::{Hashed, Real, Vec2, Vec3, hashed_fields};

use crate::base::id::BodyId;
use crate::definitions::{Ground, Vehicle, Wheel};

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct VehicleRecord<R> {
    pub(crate) body: BodyId,
    pub(crate) definition: Vehicle<R>,
}

impl<R: Real> Hashed for VehicleRecord<R> {
    hashed_fields!(body, definition);
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct WheelRecord<R> {
    pub(crate) body: BodyId,
    pub(crate) definition: Wheel<R>,
    /// How far it has risen from its position, with what its tyre has given, in metres.
    pub(crate) compression: R,
    /// Whether a step has found that, since it was last moved by an edit.
    pub(crate) is_settled: bool,
    /// Against its body, in rad/s. Positive rolls it forward.
    pub(crate) spin: R,
    /// How far it has rolled, within half a turn of zero, in radians.
    pub(crate) angle: R,
    /// The way that it is steered: forward, and to the left.
    pub(crate) heading: Vec2<R>,
    pub(crate) ground: Option<Ground<R>>,
    /// The ground's on it, over its body's mass: along the normal, forward, and to the left.
    pub(crate) force: Vec3<R>,
    /// The mean of that over the last step.
    pub(crate) mean_force: Vec3<R>,
    /// Its slip ratio, and the tangent of its slip angle.
    pub(crate) slips: [R; 2],
}

impl<R: Real> Hashed for WheelRecord<R> {
    hashed_fields!(
        body,
        definition,
        compression,
        is_settled,
        spin,
        angle,
        heading,
        ground,
        force,
        mean_force,
        slips
    );
}

impl<R: Real> WheelRecord<R> {
    pub(crate) fn new(body: BodyId, definition: Wheel<R>) -> Self {
        Self {
            body,
            definition,
            compression: R::ZERO,
            is_settled: false,
            spin: R::ZERO,
            angle: R::ZERO,
            heading: Vec2::X,
            ground: None,
            force: Vec3::ZERO,
            mean_force: Vec3::ZERO,
            slips: [R::ZERO; 2],
        }
    }
}

/// The places of a body's wheels among all of them.
pub(crate) fn wheels_of<R>(wheels: &[WheelRecord<R>], body: BodyId) -> Range<usize> {
    wheels.partition_point(|each| each.body < body)
        ..wheels.partition_point(|each| each.body <= body)
}
