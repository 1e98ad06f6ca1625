//! `instep convert`: a mesh to URDF or SDFormat, and a robot or a world to a scene.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use instep_import::MeshData;
use instep_import::export::{Prop, Weight, address, to_scene};
use instep_interface::{Scene, World};
use serde_json::json;

use crate::console::{Console, Verdict};
use crate::decompose::{Cutting, write_obj};
use crate::inputs::Inputs;
use crate::reading::{self, Reading, has_extension};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A mesh (.obj, .stl, .dae, .gltf, .glb), or a robot or a world (URDF, SDFormat, MJCF)
    file: PathBuf,
    /// For a mesh, a .urdf or .sdf file. For a robot or a world, a scene: .toml
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Leave a robot's root free to fall, where its file does not say
    #[arg(long)]
    free: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    body: Body,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Meshes")]
struct Body {
    /// In kg [default: from the density]
    #[arg(long, value_name = "KG", conflicts_with = "density")]
    mass: Option<f64>,
    /// In kg/m³ [default: 1000]
    #[arg(long, value_name = "KG/M3")]
    density: Option<f64>,
    /// Metres to a unit of the mesh, such as 0.001 [default: 1]
    #[arg(long, value_name = "FACTOR")]
    scale: Option<f64>,
    /// Of the model and its link [default: that of the mesh's file]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    cutting: Cutting,
}

pub(crate) fn run(args: &Args, console: &mut Console) -> anyhow::Result<Verdict> {
    let is_prop = has_extension(&args.out, "urdf") || has_extension(&args.out, "sdf");
    match (MeshData::is_mesh_file(&args.file), has_extension(&args.out, "toml")) {
        (true, _) if is_prop => mesh_to_prop(args, console)?,
        (true, _) => bail!("a mesh becomes a .urdf or .sdf file, unlike {}", args.out.display()),
        (false, true) => model_to_scene(args, console)?,
        (false, false) => bail!(
            "{} is not a mesh, so it is read as a robot or a world, and becomes a .toml file",
            args.file.display()
        ),
    }
    Ok(Verdict::Done)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn model_to_scene(args: &Args, console: &mut Console) -> anyhow::Result<()> {
    let Body { mass, density, scale, name, .. } = &args.body;
    ensure!(
        mass.or(*density).or(*scale).is_none() && name.is_none(),
        "--mass, --density, --scale and --name are only for a mesh"
    );
    let scene = to_scene(&args.file, &args.reading.options(), !args.free, folder_of(&args.out))?;
    let output = Inputs::new(scene.files)?.output(&args.out)?;
    reading::warn(console, &args.file, &scene.warnings);
    // A scene that a world would refuse is not written.
    let refused = || format!("{} makes a scene that cannot run", args.file.display());
    let parsed = Scene::parse(&scene.text, &args.out).with_context(refused)?;
    World::from_scene(Arc::new(parsed), console.scalar).with_context(refused)?;
    output.write_all(scene.text.as_bytes())?;

    let (bodies, joints) = (scene.bodies, scene.joints);
    if console.json {
        return Ok(console.json_line(&json!({ "bodies": bodies, "joints": joints }))?);
    }
    Ok(console.line(format_args!("{}: {bodies} bodies, {joints} joints", args.out.display()))?)
}

/// The pieces go beside the output as OBJ, which every engine reads. So does a copy to draw, unless
/// the mesh is one already.
fn mesh_to_prop(args: &Args, console: &mut Console) -> anyhow::Result<()> {
    let Body { mass, density, scale, name, cutting } = &args.body;
    let (density, scale) = (density.unwrap_or(1000.0), scale.unwrap_or(1.0));
    for (flag, value) in
        [("--mass", mass.unwrap_or(1.0)), ("--density", density), ("--scale", scale)]
    {
        ensure!(value > 0.0 && value.is_finite(), "{flag} is {value}; it must be above 0");
    }
    let original = MeshData::load(&args.file)?;
    let (inputs, folder) = (Inputs::new(MeshData::files(&args.file))?, folder_of(&args.out));
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let [pieces_name, copy_name] =
        ["collision", "visual"].map(|role| format!("{}_{role}.obj", stem(&args.out)));
    let [pieces_path, copy_path] = [&pieces_name, &copy_name].map(|name| folder.join(name));
    let (output, pieces_output) = (inputs.output(&args.out)?, inputs.output(&pieces_path)?);
    let copy_output =
        (!has_extension(&args.file, "obj")).then(|| inputs.output(&copy_path)).transpose()?;
    let visual = if copy_output.is_some() { copy_name } else { address(&args.file, folder)? };

    let mesh = original.clone().scaled([scale; 3]);
    let result = cutting.cut(&mesh, &args.file, console)?;
    let (pieces, mut text) = (result.pieces(), Vec::new());
    write_obj(pieces.iter().map(|piece| (&piece.vertices[..], piece.triangles)), &mut text)?;
    // The pieces of a solid overfill it. Those of a shell are all that there is to weigh.
    let solids = if result.volume_ratio().is_some() {
        vec![mesh]
    } else {
        MeshData::from_obj(&text)?.objects()
    };
    let (name, weight) = (
        name.clone().unwrap_or_else(|| stem(&args.file)),
        mass.map_or(Weight::Density(density), Weight::Mass),
    );
    let prop = Prop::new(&name, &solids, weight, [&visual, &pieces_name], scale)?;

    pieces_output.write_all(&text)?;
    if let Some(copy) = copy_output {
        let whole = (&original.vertices[..], &original.triangles[..]);
        copy.write(&mut |file: &mut dyn Write| {
            write_obj([whole], file).with_context(|| copy.failure())
        })?;
    }
    output.write_all(
        if has_extension(&args.out, "sdf") { prop.sdf() } else { prop.urdf() }.as_bytes(),
    )?;

    let (count, mass) = (pieces.len(), prop.mass());
    if console.json {
        return Ok(console.json_line(&json!({ "pieces": count, "mass": mass }))?);
    }
    let noun = if count == 1 { "piece" } else { "pieces" };
    Ok(console.line(format_args!(
        "{}: {mass:.4} kg, with {count} {noun} in {pieces_name}",
        args.out.display()
    ))?)
}
