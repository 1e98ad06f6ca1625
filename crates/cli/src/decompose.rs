//! `instep decompose`: a concave mesh into convex pieces, as an OBJ file or as Rust constants.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use instep_decompose::{Method, Options, Stage};
use instep_import::MeshData;
use instep_interface::command::bake::shape_constant;
use instep_interface::command::decompose::{Decomposition, Piece};
use serde_json::json;

use crate::console::{Console, Verdict};
use crate::inputs::Inputs;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("output").args(["out", "rust"]).required(true).multiple(true))]
pub(crate) struct Args {
    /// An OBJ, STL, COLLADA or glTF file
    mesh: PathBuf,
    /// Write the pieces as an OBJ file, one object each
    #[arg(long, value_name = "PIECES.obj")]
    out: Option<PathBuf>,
    /// Print the pieces as Rust source: a compound shape with this name, which needs no heap
    #[arg(long, value_name = "NAME")]
    rust: Option<String>,
    #[command(flatten)]
    cutting: Cutting,
}

#[derive(clap::Args)]
pub(crate) struct Cutting {
    /// Cover the surface with thin slabs, and leave the inside empty
    #[arg(long)]
    shell: bool,
    /// The share of the volume that pieces may add, and of the diagonal that they may bury
    #[arg(long, value_name = "SHARE", default_value_t = Options::<f64>::default().concavity)]
    concavity: f64,
    /// The most pieces. This outranks --concavity
    #[arg(long, value_name = "N", default_value_t = Options::<f64>::default().max_pieces)]
    max_pieces: usize,
    /// The most vertices of a piece
    #[arg(long, value_name = "N", default_value_t = Options::<f64>::default().max_vertices)]
    max_vertices: usize,
}

impl Cutting {
    /// `path` is the mesh's file.
    pub(crate) fn cut(
        &self,
        mesh: &MeshData,
        path: &Path,
        console: &mut Console,
    ) -> anyhow::Result<Decomposition> {
        anyhow::ensure!(
            (0.0..=1.0).contains(&self.concavity),
            "--concavity is {}; it must be from 0 to 1",
            self.concavity
        );
        let mut options = Options::default();
        options.method = if self.shell { Method::Shell } else { Method::Solid };
        options.concavity = self.concavity;
        (options.max_pieces, options.max_vertices) = (self.max_pieces, self.max_vertices);

        let bar = console.progress("reading", 0);
        let result = Decomposition::new(console.scalar, mesh, &options, &mut |progress| {
            bar.set_message(if progress.stage == Stage::Cutting { "cutting" } else { "merging" });
            bar.set_length(progress.total as u64);
            bar.set_position(progress.done as u64);
        });
        bar.finish_and_clear();
        result.with_context(|| failure(path))
    }
}

fn failure(path: &Path) -> String {
    format!("cannot decompose {}", path.display())
}

pub(crate) fn run(args: &Args, console: &mut Console) -> anyhow::Result<Verdict> {
    let mesh = MeshData::load(&args.mesh)?;
    let inputs = Inputs::new(MeshData::files(&args.mesh))?;
    let output = args.out.as_deref().map(|path| inputs.output(path)).transpose()?;
    let result = args.cutting.cut(&mesh, &args.mesh, console)?;

    let geometry = args
        .rust
        .is_some()
        .then(|| result.to_geometry())
        .transpose()
        .with_context(|| failure(&args.mesh))?;
    let source =
        geometry.zip(args.rust.as_ref()).map(|(geometry, name)| shape_constant(&geometry, name));
    let pieces = result.pieces();
    if let Some(output) = output {
        let objects = || pieces.iter().map(|piece| (&piece.vertices[..], piece.triangles));
        output.write(&mut |file| write_obj(objects(), file).with_context(|| output.failure()))?;
    }
    report(&pieces, result.volume_ratio(), &args.cutting, source, console)?;
    Ok(Verdict::Done)
}

/// Each object is its vertices and its triangles.
pub(crate) fn write_obj<'a>(
    objects: impl IntoIterator<Item = (&'a [[f64; 3]], &'a [[u32; 3]])>,
    file: &mut dyn Write,
) -> io::Result<()> {
    let mut first = 1;
    for (index, (vertices, triangles)) in objects.into_iter().enumerate() {
        writeln!(file, "o piece_{index}")?;
        for [x, y, z] in vertices {
            writeln!(file, "v {x} {y} {z}")?;
        }
        for [a, b, c] in triangles {
            writeln!(file, "f {} {} {}", first + a, first + b, first + c)?;
        }
        first += vertices.len() as u32;
    }
    Ok(())
}

fn report(
    pieces: &[Piece<'_>],
    ratio: Option<f64>,
    args: &Cutting,
    source: Option<String>,
    console: &mut Console,
) -> io::Result<()> {
    let vertices: usize = pieces.iter().map(|piece| piece.vertices.len()).sum();
    let pieces = pieces.len();
    if console.json {
        return console.json_line(&json!({ "pieces": pieces, "vertices": vertices, "volume_ratio": ratio, "rust": source }));
    }
    let count = format!(
        "{pieces} {} with {vertices} vertices",
        if pieces == 1 { "piece" } else { "pieces" }
    );
    let summary = match ratio {
        Some(ratio) if pieces == args.max_pieces && ratio > 1.0 + args.concavity => {
            format!(
                "{count}, {ratio:.3} times the mesh's volume; raise --max-pieces for a closer fit"
            )
        }
        Some(ratio) => format!("{count}, {ratio:.3} times the mesh's volume"),
        None if args.shell => format!("{count}, covering the surface"),
        None => format!("{count}, covering the surface, since the mesh encloses nothing"),
    };
    match source {
        Some(source) => write!(console, "// {summary}.\n\n{source}"),
        None => console.line(summary),
    }
}
