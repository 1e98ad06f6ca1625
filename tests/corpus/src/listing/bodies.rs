//! Bodies, colliders and materials.

use instep::math::{Pose, Real};
use instep::{BodyKind, BodyRef, Collider, Material, Scalar};

use super::shapes::shape;
use super::{DERIVED, list, maybe, pose, vector, words};

pub(super) fn body<R: Scalar>(body: BodyRef<'_, R>) -> Vec<String> {
    let kind = match body.kind() {
        BodyKind::Static => "static",
        BodyKind::Kinematic => "kinematic",
        BodyKind::Dynamic => "dynamic",
    };
    let locks = [body.locks().linear, body.locks().angular].concat().into_iter().map(u8::from);
    let stated = words!(
        body.id(),
        kind,
        "at",
        pose(body.pose()),
        "velocity",
        vector(body.velocity()),
        vector(body.angular_velocity()),
        "damping",
        body.linear_damping(),
        body.angular_damping(),
        "gravity",
        body.gravity_scale(),
        "locks",
        list(locks),
        "ccd",
        body.ccd(),
        "drops",
        body.drops_through(),
        "enabled",
        body.is_enabled(),
        "asleep",
        body.is_asleep(),
        "tag",
        body.tag(),
        "from",
        vector(body.interpolated_pose(R::ZERO).position),
        "kg",
        maybe(body.mass().map(|mass| format!("{:.2}", mass.mass.to_f64()))),
    );
    let mass = body
        .mass()
        .map(|mass| words!(mass.mass, pose(Pose::new(mass.centre, mass.axes)), vector(mass.radii)));
    let mut lines = vec![stated, format!("{DERIVED}mass {}", maybe(mass))];
    lines.extend(body.never_sleep().then(|| words!(body.id(), "never sleeps")));
    lines
}

pub(super) fn collider<R: Real>(collider: &Collider<R>) -> String {
    words!(
        shape(&collider.geometry.shape()),
        "at",
        pose(collider.pose),
        "material",
        material(&collider.material),
        "density",
        collider.density,
        "mass",
        maybe(collider.mass),
        "layers",
        collider.layers.member,
        collider.layers.mask,
        "sensor",
        collider.sensor,
        "one-way",
        collider.one_way,
        "enabled",
        collider.enabled,
        "tag",
        collider.tag,
    )
}

pub(super) fn material<R: Real>(material: &Material<R>) -> String {
    let rules = [material.friction_rule, material.restitution_rule];
    words!(
        material.friction,
        material.restitution,
        material.rolling_friction,
        material.spinning_friction,
        vector(material.surface_velocity),
        list(rules.map(|rule| maybe(rule.map(|rule| format!("{rule:?}"))))),
    )
}
