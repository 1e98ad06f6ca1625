//! A robot as a header for C or C++.
//!
//! Numbers are given as their bits, which no compiler's treatment of floats can change.

use std::io::{self, Write};

use instep_ik::{JointKind, Link, Losses};
use instep_import::Model;
use instep_math::{Fixed, Real};

pub(super) fn write(
    out: &mut dyn Write,
    model: &Model,
    tip: Option<usize>,
    prefix: &str,
) -> io::Result<()> {
    let (links, losses) = (model.links::<Fixed>(), model.losses::<Fixed>());
    let link_names: Vec<_> = model.link_names().map(literal).collect();
    let joint_names: Vec<_> = model.joint_names().map(literal).collect();
    writeln!(
        out,
        "// The robot {}, from `instep robot bake --language c`.",
        literal(model.name())
    )?;
    writeln!(out, "#ifndef {prefix}_BAKED\n#define {prefix}_BAKED\n\n#include \"instep.h\"\n")?;
    writeln!(
        out,
        "// INSTEP_MAX_LINKS must be at least this.\n#define {prefix}_LINK_COUNT {}",
        links.len()
    )?;
    writeln!(
        out,
        "// The length of an array of joint values.\n#define {prefix}_JOINT_COUNT {}",
        joint_names.len()
    )?;
    if let Some(link) = tip {
        writeln!(out, "// For instep_robot_set_tool.\n#define {prefix}_TOOL {link}")?;
    }
    writeln!(out)?;
    for (noun, names) in [("LINK", &link_names), ("JOINT", &joint_names)] {
        // C has no empty arrays.
        if !names.is_empty() {
            writeln!(
                out,
                "static const char *const {prefix}_{noun}_NAMES[] = {{{}}};",
                names.join(", ")
            )?;
        }
    }

    writeln!(out, "\n// For instep_robot_init.\nstatic const InstepLink {prefix}_LINKS[] = {{")?;
    for (index, (link, name)) in links.iter().zip(&link_names).enumerate() {
        writeln!(out, "    // {index}: {name}")?;
        write_link(out, link)?;
    }
    writeln!(out, "}};")?;

    if losses.iter().any(|own| *own != Losses::NONE) {
        writeln!(out, "\n// By link: each joint's damping, dry friction and rotor inertia.")?;
        writeln!(out, "static const InstepLosses {prefix}_LOSSES[] = {{")?;
        for own in losses {
            writeln!(out, "    {}", numbers(&[own.damping, own.friction, own.armature]))?;
        }
        writeln!(out, "}};")?;
    }
    writeln!(out, "\n#endif")
}

fn write_link(out: &mut dyn Write, link: &Link<Fixed>) -> io::Result<()> {
    let Link { origin, limits, mimic, inertia, .. } = link;
    let kind = match link.kind {
        JointKind::Revolute => "REVOLUTE",
        JointKind::Continuous => "CONTINUOUS",
        JointKind::Prismatic => "PRISMATIC",
        _ => "FIXED",
    };
    let index =
        |link: Option<usize>| link.map_or("INSTEP_NO_INDEX".to_owned(), |link| link.to_string());
    let [tensor_x, tensor_y, tensor_z] =
        inertia.tensor.to_cols().map(|column| numbers(&column.to_array()));
    let lines = [
        format!(".parent = {},", index(link.parent)),
        format!(".kind = INSTEP_LINK_KIND_{kind},"),
        ".origin = {".to_owned(),
        format!("    .position = {}", numbers(&origin.position.to_array())),
        format!("    .rotation = {}", numbers(&origin.rotation.to_array())),
        "},".to_owned(),
        format!(".axis = {}", numbers(&link.axis.to_array())),
        format!(
            ".limits = {}",
            numbers(&[limits.lower, limits.upper, limits.speed, limits.effort])
        ),
        format!(".leader = {},", index(mimic.map(|mimic| mimic.leader))),
        format!(".multiplier = {}", numbers(&[mimic.map_or(Fixed::ONE, |mimic| mimic.multiplier)])),
        format!(".offset = {}", numbers(&[mimic.map_or(Fixed::ZERO, |mimic| mimic.offset)])),
        ".inertia = {".to_owned(),
        format!("    .mass = {}", numbers(&[inertia.mass])),
        format!("    .centre = {}", numbers(&inertia.centre.to_array())),
        format!("    .tensor_x = {tensor_x}"),
        format!("    .tensor_y = {tensor_y}"),
        format!("    .tensor_z = {tensor_z}"),
        format!("    .exponent = {},", inertia.exponent),
        "},".to_owned(),
        ".reserved = {0},".to_owned(),
    ];
    writeln!(out, "    {{\n        {}\n    }},", lines.join("\n        "))
}

/// The initialiser of one number or of a struct of several, with its comma and their decimals.
fn numbers(values: &[Fixed]) -> String {
    let (bits, decimals): (Vec<_>, Vec<_>) = (values.iter())
        .map(|&value| match value.to_bits() {
            i64::MIN => ("{INT64_MIN}".to_owned(), "none".to_owned()),
            i64::MAX => ("{INT64_MAX}".to_owned(), "none".to_owned()),
            bits => (format!("{{{bits}}}"), value.to_string()),
        })
        .unzip();
    match &bits[..] {
        [only] => format!("{only}, // {}", decimals[0]),
        _ => format!("{{{}}}, // {}", bits.join(", "), decimals.join(", ")),
    }
}

/// A string literal. Octal escapes end after three digits, and `?` could begin a trigraph.
fn literal(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
