//! From `f64` to any scalar.

use instep_ik::{Inertia, Link};
use instep_math::{Mat3, Pose, Real};
use instep_shapes::MassProperties;

pub(super) fn pose_to_scalar<R: Real>(pose: Pose<f64>) -> Pose<R> {
    Pose::new(pose.position.map(R::saturating_from_f64), pose.rotation.map(R::saturating_from_f64))
}

/// A checked link in another scalar. Only an absent limit is out of range, and stays absent.
#[inline(never)]
pub(super) fn to_scalar<R: Real>(exact: &Link<f64>) -> Link<R> {
    let real = R::saturating_from_f64;
    let Inertia { mass, centre, tensor, exponent, .. } = exact.inertia;
    let [x, y, z] = tensor.to_cols().map(|column| column.map(real));
    let inertia = Inertia::new(real(mass), centre.map(real), Mat3::from_cols(x, y, z));
    let mut link =
        Link::revolute(exact.axis.map(real), real(exact.limits.lower), real(exact.limits.upper))
            .at(pose_to_scalar(exact.origin))
            .with_max_speed(real(exact.limits.speed).max(R::EPSILON))
            .with_max_effort(real(exact.limits.effort).max(R::EPSILON))
            .with_inertia(inertia.with_exponent(exponent));
    (link.kind, link.parent) = (exact.kind, exact.parent);
    match exact.mimic {
        Some(mimic) => link.mimicking(mimic.leader, real(mimic.multiplier), real(mimic.offset)),
        None => link,
    }
}

pub(super) fn mass_to_scalar<R: Real>(exact: &MassProperties<f64>) -> MassProperties<R> {
    let real = R::saturating_from_f64;
    let MassProperties { mass, centre, axes, radii } = *exact;
    MassProperties {
        mass: real(mass),
        centre: centre.map(real),
        axes: axes.map(real),
        radii: radii.map(real),
    }
}
