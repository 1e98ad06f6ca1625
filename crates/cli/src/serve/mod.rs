//! `instep serve`: a world that other programs change, step and read, by JSON-RPC 2.0.
//!
//! # Invariants
//!
//! - Requests take turns at the world, in one order. None waits for a client during its turn.
//! - A refused request changes nothing, in the world or in its recording.
//! - All that a client can make the server hold is bounded by [`limits`].
//!
//! # A request's way
//!
//! | Module | Job |
//! |---|---|
//! | [`stream`], [`port`] | Frame lines, on a thread for each client |
//! | [`view`] | Does as much for the pages of the live view |
//! | [`rpc`], [`screen`] | Open the envelope, and bound what is inside |
//! | [`queue`] | Gives it its turn |
//! | [`methods`] | Finds the method, which works on the [`session`] |

mod clock;
mod drag;
mod edit;
pub(crate) mod embedded;
mod events;
mod failure;
mod folder;
mod imu;
mod limits;
mod load;
mod methods;
mod port;
mod queue;
mod rays;
mod read;
mod recording;
mod rpc;
mod saves;
mod screen;
mod session;
mod status;
mod step;
mod stream;
mod token;
mod values;
mod view;

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::json;

use self::folder::Folder;
use self::load::{Loaded, Options};
use self::port::Port;
use self::session::{Rules, Session};
use crate::console::{Console, Verdict};
use crate::inputs::Inputs;

const REQUESTS: &str = r#"Requests are JSON-RPC 2.0, one a line:
  {"jsonrpc": "2.0", "id": 1, "method": "load", "params": {"path": "scene.toml"}}
  {"jsonrpc": "2.0", "id": 2, "method": "step", "params": {"steps": 60, "read": {"bodies": true}}}

On a port, the first must be:
  {"jsonrpc": "2.0", "id": 0, "method": "authenticate", "params": {"token": "..."}}"#;

#[derive(clap::Args)]
#[command(after_help = REQUESTS)]
pub(crate) struct Args {
    /// A scene, a robot or a world to load, or a folder of them
    #[arg(value_name = "FILE_OR_FOLDER")]
    path: Option<PathBuf>,
    /// Serve one client on standard input and output, in place of a port
    #[arg(long, conflicts_with_all = ["port", "host"])]
    stdio: bool,
    /// The port to listen on. 0 is any that is free
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// The address to listen on. Nothing is encrypted, the token included
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// Also show the world in a page, and print the link to it
    #[arg(long)]
    view: bool,
    /// The port of that page. 0 is any that is free
    #[arg(long, value_name = "PORT", default_value_t = 0, requires = "view")]
    view_port: u16,
    /// Keep clients to the files under this folder [default: the folder given, the file's, or else
    /// the current one; with --stdio alone, no limit]
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// Refuse a request or a batch that steps, adds or casts rays for longer [default: 10; with --stdio alone, no limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// End a recording when it has grown to this size
    #[arg(long, value_name = "MIB", default_value_t = 256, value_parser = clap::value_parser!(u16).range(1..=512))]
    max_recording: u16,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

pub(crate) fn run(args: &Args, console: &mut Console) -> anyhow::Result<Verdict> {
    let (server, main_loop) = queue::new(open(args, console)?);
    let show = || view::Listener::bind((args.host, args.view_port).into())?.show(server.clone());
    let link = args.view.then(show).transpose()?;
    if args.stdio {
        Inputs::standard()?;
        // Standard output is for replies alone.
        link.inspect(|link| _ = writeln!(io::stderr(), "view {link}"));
        stream::serve_standard(server)?;
    } else {
        let port = Port::bind((args.host, args.port).into())?;
        announce(&port, link, console)?;
        port.serve(server)?;
    }
    main_loop.run(console)?;
    Ok(Verdict::Done)
}

fn open(args: &Args, console: &Console) -> anyhow::Result<Session> {
    let (file, folder) = match args.path.as_deref() {
        Some(folder) if folder.is_dir() => (None, folder),
        file => (file, file.and_then(Path::parent).unwrap_or(Path::new(""))),
    };
    // The user chose this file, so it may name others anywhere.
    let loaded = Loaded::new(file, console.scalar, &Options::default())?;
    Inputs::new(loaded.source.files.iter().cloned().collect())?;
    loaded.source.warnings.iter().for_each(|warning| console.warn(warning));

    // The one client on standard input started the server, and could open any file itself.
    let is_shared = !args.stdio || args.view;
    let folder = Folder::open(args.root.as_deref(), folder, is_shared || args.root.is_some())?;
    let time_limit = args.time_limit.or(is_shared.then_some(limits::TIME));
    ensure!(time_limit != Some(Duration::ZERO), "--time-limit must be above 0");
    let max_recording = usize::from(args.max_recording) << 20;
    let (scalar, is_embedded) = (console.scalar, false);
    Ok(Session::new(loaded, Rules { folder, scalar, time_limit, max_recording, is_embedded }))
}

fn announce(port: &Port, link: Option<String>, console: &mut Console) -> anyhow::Result<()> {
    let (address, token) = (port.address().context("cannot tell the port")?, port.token());
    if !address.ip().is_loopback() {
        console.warn("other machines can reach this port, and nothing on it is encrypted");
    }
    if console.json {
        return Ok(console.json_line(&json!({ "address": address, "token": token, "view": link }))?);
    }
    let link = link.map(|link| format!("\nview {link}")).unwrap_or_default();
    Ok(console.line(format_args!("listening on {address}\ntoken {token}{link}"))?)
}
