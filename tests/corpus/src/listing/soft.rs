//! Soft bodies, with their particles, tears and pins.

use instep::math::Real;
use instep::{SoftProperties, SoftRef};

use super::shapes::soft_shape;
use super::{list, maybe, vector, words};

pub(super) fn soft_body<R: Real>(body: SoftRef<'_, R>) -> Vec<String> {
    let (name, layers) = (words!("soft", body.id()), body.layers());
    let mut lines = vec![
        words!(name, "shape", soft_shape(body.shape())),
        words!(name, properties(body.properties()), "layers", layers.member, layers.mask),
        words!(name, "substeps", body.substeps(), "softened", body.is_softened()),
        words!(name, "at", list(body.positions().map(vector))),
        words!(name, "velocities", list(body.velocities().map(vector))),
        words!(name, "torn", list(body.torn())),
    ];
    for pin in body.pins() {
        lines.push(words!(name, "pin", pin.particle, "to", maybe(pin.body), vector(pin.anchor)));
    }
    lines
}

fn properties<R: Real>(properties: &SoftProperties<R>) -> String {
    words!(
        "stiffness",
        properties.stretch_stiffness,
        maybe(properties.shear_stiffness),
        properties.bending_stiffness,
        "warp",
        vector(properties.warp),
        "pressure",
        properties.pressure,
        "solid",
        properties.youngs_modulus,
        properties.poisson_ratio,
        "damping",
        properties.internal_damping,
        "tears",
        maybe(properties.tear_strain),
        "air",
        maybe(properties.wind.map(vector)),
        properties.air_density,
        "radius",
        properties.radius,
        "friction",
        properties.friction,
        "self-contact",
        properties.self_contact,
        "most substeps",
        properties.max_substeps,
    )
}
