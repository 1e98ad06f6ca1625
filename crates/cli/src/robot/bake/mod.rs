//! `instep robot bake`: a robot as constants in source code, bit for bit.
//!
//! Names from the file appear only as escaped string literals, never as identifiers or bare text.

mod c;
mod rust;

use anyhow::ensure;
use instep_import::Model;
use instep_interface::ScalarKind;
use instep_interface::command::robot::{Links, collision_shapes};

use crate::console::Console;

#[derive(clap::Args)]
pub(super) struct Options {
    /// What to print
    #[arg(long, value_enum, default_value_t = Language::Rust, ignore_case = true)]
    language: Language,
    /// What the names of constants in C begin with [default: ROBOT]
    #[arg(long, value_name = "NAME", value_parser = identifier)]
    prefix: Option<String>,
    /// Include the collision shapes
    #[arg(long)]
    shapes: bool,
    /// Cut the hull of each mesh down to this many vertices
    #[arg(long, value_name = "COUNT", default_value_t = 64, requires = "shapes")]
    max_vertices: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// A module, for the crate `instep-ik`
    Rust,
    /// A header, for the C library
    C,
}

fn identifier(text: &str) -> Result<String, &'static str> {
    let is_valid = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|each| each.is_ascii_alphanumeric() || each == '_');
    is_valid.then(|| text.to_owned()).ok_or("expected a letter, and then letters, digits or `_`")
}

pub(super) fn print(
    options: &Options,
    model: &Model,
    links: &Links,
    tip: Option<usize>,
    console: &mut Console,
) -> anyhow::Result<()> {
    ensure!(!console.json, "`bake` prints source code, so it takes no --json");
    match options.language {
        Language::Rust => {
            ensure!(options.prefix.is_none(), "--prefix needs --language c");
            let shapes = || collision_shapes(model, links.scalar(), options.max_vertices);
            let shapes: Option<Vec<_>> =
                options.shapes.then(shapes).map(Result::from_iter).transpose()?;
            Ok(rust::write(console, model, links, tip, shapes.as_deref())?)
        }
        Language::C => {
            ensure!(links.scalar() == ScalarKind::Fixed, "the C library computes only in fixed");
            ensure!(
                !options.shapes,
                "a robot in C has no collision shapes, so it takes no --shapes"
            );
            Ok(c::write(console, model, tip, options.prefix.as_deref().unwrap_or("ROBOT"))?)
        }
    }
}
