//! A robot as a module of Rust.

use std::io::{self, Write};

use instep_import::Model;
use instep_interface::command::bake::{link_calls, losses, pose, shape_constant, type_name};
use instep_interface::command::robot::{LinkShape, Links};
use instep_interface::scalar_name;

const ATTRIBUTES: &str =
    "#[allow(dead_code, clippy::approx_constant, clippy::excessive_precision)]\n#[rustfmt::skip]";

pub(super) fn write(
    out: &mut dyn Write,
    model: &Model,
    links: &Links,
    tip: Option<usize>,
    shapes: Option<&[LinkShape]>,
) -> io::Result<()> {
    let (kind, links) = (links.scalar(), link_calls(links));
    let scalar = type_name(kind);
    let (link_names, joint_names): (Vec<_>, Vec<_>) =
        (model.link_names().collect(), model.joint_names().collect());
    writeln!(
        out,
        "// The robot {:?}, from `instep robot bake --scalar {}`.\n",
        model.name(),
        scalar_name(kind)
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
    if let Some(link) = tip {
        writeln!(
            out,
            "/// For `Robot::set_tool`.\n#[allow(dead_code)]\npub const TOOL: Tip<{scalar}> = Tip::new({link});"
        )?;
    }

    writeln!(
        out,
        "\n/// For `Robot::new`.\n{ATTRIBUTES}\npub static LINKS: [Link<{scalar}>; LINK_COUNT] = ["
    )?;
    for (index, (calls, name)) in links.iter().zip(link_names).enumerate() {
        writeln!(out, "    // {index}: {name:?}\n    {},", calls.join("\n        ."))?;
    }
    writeln!(out, "];")?;

    if let Some(losses) = losses(model, kind) {
        writeln!(
            out,
            "\n/// By link: each joint's damping, dry friction and rotor inertia.\n{ATTRIBUTES}"
        )?;
        writeln!(out, "pub static LOSSES: [Losses<{scalar}>; LINK_COUNT] = [")?;
        losses.iter().try_for_each(|call| writeln!(out, "    {call},"))?;
        writeln!(out, "];")?;
    }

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
        writeln!(out, "    ({}, {}, SHAPE_{index}),", shape.link, pose(kind, &shape.pose))?;
    }
    writeln!(out, "];")?;
    shapes.iter().enumerate().try_for_each(|(index, shape)| {
        write!(out, "\n{}", shape_constant(&shape.geometry, &format!("SHAPE_{index}")))
    })
}
