//! `instep robot`: inspect a robot, pose it, solve for a pose, bake it, or answer requests.

mod bake;
mod info;
mod responder;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use instep_import::Model;
use instep_interface::command::robot::Links;
use instep_math::Real;

use self::responder::{Inverse, Named, Responder};
use crate::console::{Console, Verdict, despite_closed_pipe};
use crate::inputs::Inputs;
use crate::reading::{self, Reading};
use crate::requests::answer_requests;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Args)]
struct Source {
    /// A URDF, SDFormat or MJCF file
    file: PathBuf,
    /// The link to pose [default: the end of the longest chain, if there is just one]
    #[arg(long, value_name = "LINK")]
    tip: Option<String>,
    /// Treat mimic joints as independent
    #[arg(long)]
    free_mimic: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the links and joints, with their limits and masses
    Info(Source),
    /// Print the tip's pose at some joint values
    Fk {
        /// Radians or metres: all in the order of `info`, or some as NAME=VALUE. The rest are 0
        #[arg(long, short = 'q', value_name = "VALUES", allow_hyphen_values = true)]
        joints: Option<String>,
        #[command(flatten)]
        source: Source,
    },
    /// Find joint values that put the tip at a pose. Exits with 1 if there are none
    Ik {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        source: Source,
    },
    /// Print the robot as constants in Rust or C
    Bake {
        #[command(flatten)]
        options: bake::Options,
        #[command(flatten)]
        source: Source,
    },
    /// Answer requests from standard input, one JSON object a line
    Batch(Source),
}

#[derive(clap::Args)]
struct Target {
    /// In metres, in the frame of the model
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    position: [f64; 3],
    /// The tip's rotation, as a quaternion [default: any]
    #[arg(long, value_name = "X,Y,Z,W", value_parser = numbers::<4>, allow_hyphen_values = true)]
    rotation: Option<[f64; 4]>,
    /// Where the tip's Z axis should point, leaving it free to spin
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    #[arg(conflicts_with = "rotation")]
    direction: Option<[f64; 3]>,
    /// Joint values to start from and stay near, given as for `fk`. The rest are mid-range
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    seed: Option<String>,
    /// In metres and radians [default: 1e-5]
    #[arg(long)]
    tolerance: Option<f64>,
    /// When to give up [default: 2000]
    #[arg(long, value_name = "COUNT")]
    max_iterations: Option<f64>,
}

pub(crate) fn run(args: &Args, console: &mut Console) -> anyhow::Result<Verdict> {
    let (Action::Info(source)
    | Action::Batch(source)
    | Action::Fk { source, .. }
    | Action::Ik { source, .. }
    | Action::Bake { source, .. }) = &args.action;
    let mut model = source.reading.load(&source.file)?;
    Inputs::new(model.files())?;
    if source.free_mimic {
        model.free_mimics();
    }
    let mut warnings = model.warnings().to_vec();
    warnings.extend(
        model
            .loop_names()
            .map(|name| format!("joint {name:?} closes a loop, which only a world holds")),
    );
    if matches!(args.action, Action::Ik { .. })
        && (0..model.link_names().len()).any(|link| model.is_floating(link))
    {
        warnings.push("the search may move what floats; --fix-floating holds it".to_owned());
    }
    reading::warn(console, &source.file, &warnings);
    let tip = source.tip.as_deref().map(|name| model.link(name)).transpose()?;
    act(&args.action, &model, tip, console)
}

fn act(
    action: &Action,
    model: &Model,
    tip: Option<usize>,
    console: &mut Console,
) -> anyhow::Result<Verdict> {
    let links = Links::new(model, console.scalar);
    let responder = Responder::new(model, &links, tip)?;
    match action {
        Action::Info(_) => info::print(model, responder.tip().ok(), console)?,
        Action::Fk { joints, .. } => forward(&responder, joints.as_deref().unwrap_or(""), console)?,
        Action::Ik { target, .. } => return inverse(&responder, target, console),
        Action::Bake { options, .. } => {
            bake::print(options, model, &links, responder.tip().ok(), console)?
        }
        Action::Batch(_) => {
            return answer_requests(Path::new("-"), console, &mut |request| {
                responder.answer(serde_json::from_value(request)?)
            });
        }
    }
    Ok(Verdict::Done)
}

fn forward(responder: &Responder<'_>, joints: &str, console: &mut Console) -> anyhow::Result<()> {
    let answer = responder.forward(&joint_values(responder.model, joints)?)?;
    if console.json {
        return Ok(console.json_line(&answer)?);
    }
    let fixed = |values: &[f64]| {
        values.iter().map(|value| format!("{value:.6}")).collect::<Vec<_>>().join(",")
    };
    console.line(format_args!("tip             {}", answer.tip.escape_debug()))?;
    console.line(format_args!("position        {}", fixed(&answer.position)))?;
    console.line(format_args!("rotation        {}", fixed(&answer.rotation)))?;
    Ok(console.line(format_args!("manipulability  {:.6}", answer.manipulability))?)
}

fn inverse(
    responder: &Responder<'_>,
    target: &Target,
    console: &mut Console,
) -> anyhow::Result<Verdict> {
    let &Target { position, rotation, direction, tolerance, max_iterations, .. } = target;
    let seed =
        target.seed.as_deref().map(|seed| joint_values(responder.model, seed)).transpose()?;
    let answer = responder.inverse(&Inverse {
        position,
        rotation,
        direction,
        seed,
        tolerance,
        max_iterations,
    })?;
    if console.json {
        despite_closed_pipe(console.json_line(&answer))?;
    } else {
        let verdict =
            if answer.solved { "reaches the goal" } else { "cannot reach the goal; at best it is" };
        despite_closed_pipe(console.line(format_args!(
            "{} {verdict} within {:.2e} m and {:.2e} rad ({} iterations)",
            answer.tip.escape_debug(),
            answer.position_error,
            answer.rotation_error,
            answer.iterations
        )))?;
        let rows = responder
            .model
            .joint_names()
            .map(|name| [name.to_owned(), format!("{:9.6}", answer.q[name])]);
        despite_closed_pipe(info::print_table(&rows.collect::<Vec<_>>(), console))?;
    }
    Ok(if answer.solved { Verdict::Done } else { Verdict::No })
}

fn number(text: &str) -> anyhow::Result<f64> {
    f64::parse(text.trim()).with_context(|| format!("{text:?}"))
}

fn numbers<const COUNT: usize>(text: &str) -> Result<[f64; COUNT], String> {
    let values: anyhow::Result<Vec<_>> = text.split(',').map(number).collect();
    let values = values.map_err(|error| format!("{error:#}"))?;
    values.try_into().map_err(|_| format!("expected {COUNT} numbers with commas between them"))
}

/// Reads `0.1,0.2,0.3` or `elbow=0.2,wrist=0.3`.
fn joint_values(model: &Model, text: &str) -> anyhow::Result<Named<f64>> {
    let items: Vec<_> = text.split(',').filter(|_| !text.is_empty()).collect();
    if let Some(pairs) = items.iter().map(|item| item.rsplit_once('=')).collect::<Option<Vec<_>>>()
    {
        return pairs
            .into_iter()
            .map(|(name, value)| Ok((name.trim().to_owned(), number(value)?)))
            .collect();
    }
    let (expected, given) = (model.joint_names().count(), items.len());
    ensure!(
        expected == given,
        "expected {expected} joint values or NAME=VALUE pairs, but got {given} values"
    );
    model
        .joint_names()
        .zip(items)
        .map(|(name, value)| Ok((name.to_owned(), number(value)?)))
        .collect()
}
