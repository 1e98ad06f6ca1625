//! `instep robot bake`: a robot as Rust constants, bit for bit.
//!
//! Names from the file appear only as escaped string literals, never as identifiers or bare text.

use std::io::{self, Write};

use instep_ik::{Inertia, JointKind, Link, Tip};
use instep_import::{LinkShape, Urdf};
use instep_math::{Pose, Real, ScalarKind, Vec3};

const ATTRIBUTES: &str =
    "#[allow(dead_code, clippy::approx_constant, clippy::excessive_precision)]\n#[rustfmt::skip]";

pub(super) fn write<R: Real>(
    out: &mut dyn Write,
    urdf: &Urdf,
    tip: Option<Tip<R>>,
    shapes: Option<&[LinkShape<R>]>,
) -> io::Result<()> {
    let (scalar, links) = (type_name::<R>(), urdf.links::<R>());
    let (link_names, joint_names): (Vec<_>, Vec<_>) =
        (urdf.link_names().collect(), urdf.joint_names().collect());
    writeln!(
        out,
        "// The robot {:?}, from `instep robot bake --scalar {}`.\n",
        urdf.name(),
        R::NAME
    )?;
    let crates = ["ik", "math", "shapes"].into_iter().take(if shapes.is_some() { 3 } else { 2 });
    for name in crates {
        writeln!(out, "#[allow(unused_imports)]\nuse instep_{name}::*;")?;
    }
    writeln!(
        out,
        "\n/// The `N` of a `Robot` that fits.\n#[allow(dead_code)]\npub const LINK_COUNT: usize = {};",
        links.len()
    )?;
    writeln!(
        out,
        "/// The length of a slice of joint values.\n#[allow(dead_code)]\npub const JOINT_COUNT: usize = {};",
        joint_names.len()
    )?;
    writeln!(
        out,
        "/// By link.\n#[allow(dead_code)]\n#[rustfmt::skip]\npub static LINK_NAMES: [&str; LINK_COUNT] = {link_names:?};"
    )?;
    writeln!(
        out,
        "/// By joint.\n#[allow(dead_code)]\n#[rustfmt::skip]\npub static JOINT_NAMES: [&str; JOINT_COUNT] = {joint_names:?};"
    )?;
    if let Some(Tip { link, .. }) = tip {
        writeln!(
            out,
            "/// For `Robot::set_tool`.\n#[allow(dead_code)]\npub const TOOL: Tip<{scalar}> = Tip::new({link});"
        )?;
    }

    writeln!(
        out,
        "\n/// For `Robot::new`.\n{ATTRIBUTES}\npub static LINKS: [Link<{scalar}>; LINK_COUNT] = ["
    )?;
    for (index, (link, name)) in links.iter().zip(link_names).enumerate() {
        writeln!(out, "    // {index}: {name:?}\n    {},", calls(link).join("\n        ."))?;
    }
    writeln!(out, "];")?;

    let Some(shapes) = shapes else { return Ok(()) };
    writeln!(
        out,
        "\n/// Each collision shape, with its link and its pose on that link.\n{ATTRIBUTES}"
    )?;
    writeln!(
        out,
        "pub static SHAPES: [(usize, Pose<{scalar}>, Shape<'static, {scalar}>); {}] = [",
        shapes.len()
    )?;
    for (index, shape) in shapes.iter().enumerate() {
        writeln!(out, "    ({}, {}, SHAPE_{index}),", shape.link, pose(&shape.pose))?;
    }
    writeln!(out, "];")?;
    shapes.iter().enumerate().try_for_each(|(index, shape)| {
        write!(out, "\n{}", shape.geometry.shape().rust_constant(&format!("SHAPE_{index}")))
    })
}

/// The constructor and the builder methods that make a link.
fn calls<R: Real>(link: &Link<R>) -> Vec<String> {
    let (axis, limits) = (vector(link.axis), link.limits);
    let range = reals(&[limits.lower, limits.upper]);
    let constructor = match link.kind {
        JointKind::Revolute => format!("Link::revolute({axis}, {range})"),
        JointKind::Continuous => format!("Link::continuous({axis})"),
        JointKind::Prismatic => format!("Link::prismatic({axis}, {range})"),
        _ => "Link::fixed()".to_owned(),
    };
    let calls = [
        Some(constructor),
        link.parent.map(|parent| format!("child_of({parent})")),
        (link.origin != Pose::IDENTITY).then(|| format!("at({})", pose(&link.origin))),
        (limits.speed != R::MAX).then(|| format!("with_max_speed({})", real(limits.speed))),
        (limits.effort != R::MAX).then(|| format!("with_max_effort({})", real(limits.effort))),
        link.mimic.map(|mimic| {
            format!("mimicking({}, {})", mimic.leader, reals(&[mimic.multiplier, mimic.offset]))
        }),
        (link.inertia != Inertia::ZERO)
            .then(|| format!("with_inertia({})", inertia(&link.inertia))),
    ];
    calls.into_iter().flatten().collect()
}

fn inertia<R: Real>(&Inertia { mass, centre, tensor, exponent, .. }: &Inertia<R>) -> String {
    let columns =
        tensor.to_cols().map(|column| format!("\n            {},", vector(column))).concat();
    let (mass, centre) = (real(mass), vector(centre));
    format!(
        "Inertia::new({mass}, {centre}, Mat3::from_cols({columns}\n        )).with_exponent({exponent})"
    )
}

fn pose<R: Real>(pose: &Pose<R>) -> String {
    format!("Pose::new({}, Quat::new({}))", vector(pose.position), reals(&pose.rotation.to_array()))
}

fn vector<R: Real>(vector: Vec3<R>) -> String {
    format!("Vec3::new({})", reals(&vector.to_array()))
}

fn reals<R: Real>(values: &[R]) -> String {
    values.iter().map(|&value| real(value)).collect::<Vec<_>>().join(", ")
}

/// The shortest decimal that reads back as the same bits.
fn real<R: Real>(value: R) -> String {
    match R::KIND {
        _ if value == R::MIN => format!("<{} as Real>::MIN", type_name::<R>()),
        _ if value == R::MAX => format!("<{} as Real>::MAX", type_name::<R>()),
        ScalarKind::Fixed => format!("fixed!({value})"),
        ScalarKind::FastF32 => format!("FastF32({value:?})"),
        _ => format!("{value:?}"),
    }
}

fn type_name<R: Real>() -> &'static str {
    std::any::type_name::<R>().rsplit("::").next().unwrap_or(R::NAME)
}
