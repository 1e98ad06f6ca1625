//! `instep robot info`.

use std::io;

use instep_ik::{JointKind, Link};
use instep_import::Model;
use instep_math::Real;
use serde::Serialize;
use serde_json::json;

use crate::console::Console;

/// A link and the joint above it. A limit that is absent is `None`.
#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    parent: Option<&'a str>,
    mass: f64,
    joint: Option<&'a str>,
    kind: String,
    lower: Option<f64>,
    upper: Option<f64>,
    speed: Option<f64>,
    effort: Option<f64>,
    mimics: Option<&'a str>,
}

pub(super) fn print(model: &Model, tip: Option<usize>, console: &mut Console) -> io::Result<()> {
    let names: Vec<_> = model.link_names().collect();
    let row = |(index, link): (usize, &Link<f64>)| {
        let limit =
            |value: f64| (link.kind != JointKind::Fixed && value.abs() < f64::MAX).then_some(value);
        Row {
            name: names[index],
            parent: link.parent.map(|parent| names[parent]),
            mass: link.inertia.mass.scale_pow2(link.inertia.exponent),
            joint: model.joint_name(index),
            kind: format!("{:?}", link.kind).to_lowercase(),
            lower: limit(link.limits.lower),
            upper: limit(link.limits.upper),
            speed: limit(link.limits.speed),
            effort: limit(link.limits.effort),
            mimics: link.mimic.and_then(|mimic| model.joint_name(mimic.leader)),
        }
    };
    let rows: Vec<_> = model.links().iter().enumerate().map(row).collect();
    let (joints, tip): (Vec<_>, _) = (model.joint_names().collect(), tip.map(|link| names[link]));
    let mass: f64 = rows.iter().map(|row| row.mass).sum();
    if console.json {
        let name = model.name();
        return console.json_line(
            &json!({ "name": name, "tip": tip, "mass": mass, "joints": joints, "links": rows }),
        );
    }

    let tip = tip.map_or("no single tip".to_owned(), |tip| format!("tip {}", tip.escape_debug()));
    let (name, links, joints) = (model.name().escape_debug(), rows.len(), joints.len());
    console.line(format_args!(
        "{name}: {links} links, {joints} independent joints, {mass:.3} kg, {tip}\n"
    ))?;
    let heading = ["link", "parent", "kg", "joint", "kind", "lower", "upper", "speed", "effort"];
    let table: Vec<_> =
        [heading.map(str::to_owned)].into_iter().chain(rows.iter().map(Row::cells)).collect();
    print_table(&table, console)
}

impl Row<'_> {
    fn cells(&self) -> [String; 9] {
        let text = |name: Option<&str>| name.unwrap_or_default().to_owned();
        let [mass, lower, upper, speed, effort] =
            [Some(self.mass), self.lower, self.upper, self.speed, self.effort]
                .map(|value| value.map_or(String::new(), |value| format!("{value:.3}")));
        let kind = match self.mimics {
            Some(leader) => format!("{}, mimics {leader}", self.kind),
            None => self.kind.clone(),
        };
        [
            self.name.to_owned(),
            text(self.parent),
            mass,
            text(self.joint),
            kind,
            lower,
            upper,
            speed,
            effort,
        ]
    }
}

/// Prints aligned columns, with control characters escaped.
pub(super) fn print_table<const COLUMNS: usize>(
    rows: &[[String; COLUMNS]],
    console: &mut Console,
) -> io::Result<()> {
    let rows: Vec<_> =
        rows.iter().map(|row| row.each_ref().map(|cell| cell.escape_debug().to_string())).collect();
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    rows.iter().try_for_each(|row| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell}{}  ", " ".repeat(width - cell.chars().count())));
        console.line(cells.collect::<String>().trim_end())
    })
}
