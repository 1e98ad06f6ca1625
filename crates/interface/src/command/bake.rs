//! Values as Rust expressions that give the same bits.

use instep::ik::{Inertia, JointKind, Link, Losses};
use instep::math::{Real, ScalarKind};
use instep_import::Model;

use super::robot::Links;
use crate::mirror::Erase;
use crate::{Geometry, Number, Pose, Vector};

/// The name of a scalar's type.
pub fn type_name(scalar: ScalarKind) -> &'static str {
    let path = with_scalar!(scalar, |R| std::any::type_name::<R>());
    path.rsplit("::").next().unwrap_or(path)
}

/// A `static` with this name that holds a shape.
pub fn shape_constant(geometry: &Geometry, name: &str) -> String {
    dispatch!(&geometry.0, |geometry| geometry.shape().rust_constant(name).to_string())
}

/// A pose whose numbers came from this scalar.
pub fn pose(scalar: ScalarKind, pose: &Pose) -> String {
    let (position, rotation) = (vector(scalar, pose.position), reals(scalar, &pose.rotation));
    format!("Pose::new({position}, Quat::new({rotation}))")
}

/// For each link, the constructor and the builder methods that make it.
pub fn link_calls(links: &Links) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    dispatch!(&links.0, |generic| for link in generic {
        all.push(LinkValues::of(link).calls(links.0.scalar()));
    });
    all
}

/// For each link, the call that makes its losses, unless no link has any.
pub fn losses(model: &Model, scalar: ScalarKind) -> Option<Vec<String>> {
    let rounded = |value| with_scalar!(scalar, |R| Number::of(R::saturating_from_f64(value)));
    let call = |own: &Losses<f64>| {
        format!(
            "Losses::new({})",
            reals(scalar, &[own.damping, own.friction, own.armature].map(rounded))
        )
    };
    let all = model.losses::<f64>();
    all.iter().any(|own| *own != Losses::NONE).then(|| all.iter().map(call).collect())
}

/// A link's numbers. Those that equal their defaults are `None`.
struct LinkValues {
    kind: JointKind,
    axis: Vector,
    range: [Number; 2],
    parent: Option<usize>,
    origin: Option<Pose>,
    speed: Option<Number>,
    effort: Option<Number>,
    /// The leader, the multiplier and the offset.
    mimic: Option<(usize, [Number; 2])>,
    /// The mass, the centre, the tensor's columns and the exponent.
    inertia: Option<(Number, Vector, [Vector; 3], i32)>,
}

impl LinkValues {
    #[inline(never)]
    fn of<R: Real>(link: &Link<R>) -> Self {
        let (limits, Inertia { mass, centre, tensor, exponent, .. }) = (link.limits, link.inertia);
        let limit = |value: R| (value != R::MAX).then(|| value.erase());
        Self {
            kind: link.kind,
            axis: link.axis.erase(),
            range: [limits.lower, limits.upper].erase(),
            parent: link.parent,
            origin: (link.origin != instep::math::Pose::IDENTITY).then(|| link.origin.erase()),
            speed: limit(limits.speed),
            effort: limit(limits.effort),
            mimic: link.mimic.map(|mimic| (mimic.leader, [mimic.multiplier, mimic.offset].erase())),
            inertia: (link.inertia != Inertia::ZERO)
                .then(|| (mass.erase(), centre.erase(), tensor.to_cols().erase(), exponent)),
        }
    }

    fn calls(&self, scalar: ScalarKind) -> Vec<String> {
        let (axis, range) = (vector(scalar, self.axis), reals(scalar, &self.range));
        let constructor = match self.kind {
            JointKind::Revolute => format!("Link::revolute({axis}, {range})"),
            JointKind::Continuous => format!("Link::continuous({axis})"),
            JointKind::Prismatic => format!("Link::prismatic({axis}, {range})"),
            _ => "Link::fixed()".to_owned(),
        };
        let inertia = self.inertia.map(|(mass, centre, columns, exponent)| {
            let (mass, centre) = (real(scalar, mass), vector(scalar, centre));
            let columns =
                columns.map(|column| format!("\n            {},", vector(scalar, column))).concat();
            let tensor = format!("Mat3::from_cols({columns}\n        )");
            format!(
                "with_inertia(Inertia::new({mass}, {centre}, {tensor}).with_exponent({exponent}))"
            )
        });
        let calls = [
            Some(constructor),
            self.parent.map(|parent| format!("child_of({parent})")),
            self.origin.map(|origin| format!("at({})", pose(scalar, &origin))),
            self.speed.map(|speed| format!("with_max_speed({})", real(scalar, speed))),
            self.effort.map(|effort| format!("with_max_effort({})", real(scalar, effort))),
            self.mimic
                .map(|(leader, gear)| format!("mimicking({leader}, {})", reals(scalar, &gear))),
            inertia,
        ];
        calls.into_iter().flatten().collect()
    }
}

fn vector(scalar: ScalarKind, vector: Vector) -> String {
    format!("Vec3::new({})", reals(scalar, &vector))
}

fn reals(scalar: ScalarKind, values: &[Number]) -> String {
    values.iter().map(|&value| real(scalar, value)).collect::<Vec<_>>().join(", ")
}

/// The shortest decimal that reads back as the same bits.
fn real(scalar: ScalarKind, value: Number) -> String {
    let [min, max] = with_scalar!(scalar, |R| [R::MIN, R::MAX].map(Number::of));
    match scalar {
        _ if value == min => format!("<{} as Real>::MIN", type_name(scalar)),
        _ if value == max => format!("<{} as Real>::MAX", type_name(scalar)),
        ScalarKind::Fixed => format!("fixed!({value})"),
        ScalarKind::F32 => format!("{:?}", value.to_f64() as f32),
        ScalarKind::FastF32 => format!("FastF32({:?})", value.to_f64() as f32),
        _ => format!("{value:?}"),
    }
}
