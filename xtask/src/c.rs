//! `cargo xtask c`: programs in C, C++ and C# must reach the hash that Rust reaches.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cmake::Project;
use crate::{firmware, shell};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run only these [default: all]
    #[arg(value_enum)]
    parts: Vec<Part>,
    /// Use the optimised library that users get, and not the one that the workspace's tests build.
    #[arg(long)]
    release: bool,
    /// Compile the C and C++ programs of a release with its own header, and run them on this library.
    #[arg(long, value_name = "COMMIT", conflicts_with = "parts")]
    callers_of: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// The programs in C and C++, under AddressSanitizer and LeakSanitizer, and the CMake example.
    C,
    Csharp,
    Firmware,
}

/// What `crates/c/tests/programs` builds. The first two play the scene.
const PROGRAMS: [&str; 7] =
    ["scene_c", "scene_cpp", "numbers_c", "world_c", "refusals_c", "robots_c", "misuse_cpp"];

/// So that `dotnet` stays off the network, and needs no ICU.
const DOTNET_SWITCHES: [&str; 4] = [
    "DOTNET_CLI_TELEMETRY_OPTOUT",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE",
    "DOTNET_NOLOGO",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT",
];

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let wants = |part| arguments.parts.is_empty() || arguments.parts.contains(&part);
    if wants(Part::C) || wants(Part::Csharp) {
        let (libraries, hash) = build(arguments.release)?;
        print!("Rust reaches {hash}");
        if let Some(commit) = &arguments.callers_of {
            return run_programs(shell::check_out(commit)?.path(), &libraries, &hash);
        }
        if wants(Part::C) {
            run_programs(shell::root(), &libraries, &hash)?;
            run_example(arguments.release, &libraries)?;
        }
        if wants(Part::Csharp) {
            run_csharp(&libraries, &hash)?;
        }
    }
    if wants(Part::Firmware) {
        firmware::in_c::run()?;
    }
    Ok(())
}

/// Gives the folder of the libraries, and the line that the scene prints in Rust.
fn build(is_release: bool) -> Result<(PathBuf, String)> {
    // With the whole workspace's features, this is part of what its tests build.
    shell::run(shell::cargo().args([
        "build",
        "--target-dir=target",
        "--workspace",
        "--example=scene",
    ]))?;
    let target = shell::root().join("target");
    let hash = shell::read(&mut shell::command(target.join("debug/examples/scene")))?;
    if is_release {
        shell::run(&mut shared_library())?;
    }
    Ok((target.join(if is_release { "c" } else { "debug/deps" }), hash))
}

/// Builds it as users do. Cargo optimises across crates only when it builds no Rust library beside it.
pub(crate) fn shared_library() -> Command {
    let mut cargo = shell::cargo();
    cargo.args(["rustc", "--package=instep-c", "--lib", "--crate-type=cdylib", "--profile=c"]);
    cargo.arg("--target-dir=target");
    cargo
}

fn prebuilt(libraries: &Path) -> String {
    format!("-DINSTEP_PREBUILT={}", libraries.display())
}

fn check_hash(name: &str, program: &mut Command, expected: &str) -> Result<()> {
    let hash = shell::read(program)?;
    print!("{name} reaches {hash}");
    ensure!(hash == expected, "{name} does not reach the hash that Rust does");
    Ok(())
}

/// They link the shared library, which is quicker to do seven times.
fn run_programs(checkout: &Path, libraries: &Path, hash: &str) -> Result<()> {
    let source = checkout.join("crates/c/tests/programs");
    let options = [prebuilt(libraries), "-DINSTEP_SHARED=ON".into()];
    let project = Project::configure("programs", &source, "", &options)?;
    shell::run(&mut project.builder())?;
    for name in PROGRAMS {
        let mut program = shell::command(project.program(name));
        program.current_dir(checkout).env("ASAN_OPTIONS", "detect_leaks=1");
        if name.starts_with("scene") {
            check_hash(name, &mut program, hash)?;
        } else {
            shell::run(&mut program)?;
            println!("{name} passes");
        }
    }
    Ok(())
}

/// It links the static library, which for a release CMake builds as it would for a user.
fn run_example(is_release: bool, libraries: &Path) -> Result<()> {
    let options = Vec::from_iter((!is_release).then(|| prebuilt(libraries)));
    let project = Project::configure("example", &shell::root().join("examples/c"), "", &options)?;
    shell::run(&mut project.builder())?;
    shell::run(&mut shell::command(project.program("bounce"))).context("the example failed")
}

/// The build runs the analyzers, with warnings as errors.
fn run_csharp(libraries: &Path, hash: &str) -> Result<()> {
    let dotnet = || {
        let mut dotnet = shell::command("dotnet");
        dotnet
            .envs(DOTNET_SWITCHES.map(|name| (name, "1")))
            .env("DOTNET_GENERATE_ASPNET_CERTIFICATE", "0");
        dotnet
    };
    let options = [
        "--configuration=Release",
        "--disable-build-servers",
        "-maxcpucount:1",
        "--verbosity=quiet",
    ];
    shell::run(dotnet().args(["build", "crates/c/csharp/Tests"]).args(options))?;
    let mut tests = dotnet();
    tests.arg("target/csharp/bin/Instep.Tests/release/Instep.Tests.dll");
    check_hash("C#", tests.env("LD_LIBRARY_PATH", libraries), hash)
}
