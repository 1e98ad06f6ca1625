//! `cargo xtask firmware`: runs the Cortex-M programs under QEMU and holds them to their budgets.

mod budgets;
mod image;
pub(crate) mod in_c;
mod log;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::budgets::BUILDS;
use self::image::Image;
use crate::cross::QEMU_ARM;
use crate::report::Report;
use crate::{shell, sysroot};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run only the builds that match every word: a program, a scalar, `shot`, `m4` or `m0`. The word
    /// `proof` runs only the proofs by the linker.
    words: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Board {
    CortexM4,
    CortexM0,
}

impl Board {
    fn name(self) -> &'static str {
        match self {
            Self::CortexM4 => "m4",
            Self::CortexM0 => "m0",
        }
    }

    fn triple(self) -> &'static str {
        match self {
            Self::CortexM4 => "thumbv7em-none-eabihf",
            Self::CortexM0 => "thumbv6m-none-eabi",
        }
    }

    fn machine(self) -> &'static str {
        match self {
            Self::CortexM4 => "mps2-an386",
            Self::CortexM0 => "microbit",
        }
    }

    /// Cargo in the firmware's workspace, building for this board.
    fn cargo(self, subcommand: &str, profile: &str) -> Result<Command> {
        let mut cargo = shell::cargo();
        cargo.current_dir(shell::root().join("crates/firmware"));
        cargo.args([
            subcommand,
            "--quiet",
            "--profile",
            profile,
            "--target-dir=../../target/firmware",
        ]);
        sysroot::add_targets(&mut cargo, &[(self.triple(), &[])])?;
        Ok(cargo)
    }

    /// QEMU, with a clock that counts instructions.
    fn emulator(self, elf: &Path) -> Command {
        let words: Vec<&str> = QEMU_ARM.split_whitespace().collect();
        let mut qemu = shell::command(words[0]);
        qemu.args(&words[1..])
            .args(["-M", self.machine(), "-icount", "shift=7", "-kernel"])
            .arg(elf);
        qemu
    }

    fn output(self, profile: &str, name: &str) -> PathBuf {
        shell::root().join("target/firmware").join(self.triple()).join(profile).join(name)
    }
}

/// One program on one board in one scalar, and the most it may cost.
struct Build {
    program: &'static str,
    board: Board,
    scalar: &'static str,
    /// One more feature of the firmware's crate, or nothing.
    feature: &'static str,
    /// Cargo's.
    profile: &'static str,
    /// Bytes.
    flash: u64,
    /// Bytes of statics and stack together.
    ram: u64,
    /// In one pass of the program's loop.
    mean_instructions: u64,
    most_instructions: u64,
    /// The case of the golden suite whose hash the program must log, as `hash: 0123456789abcdef`.
    golden_case: Option<&'static str>,
}

impl Build {
    fn words(&self) -> [&'static str; 4] {
        [self.program, self.board.name(), self.scalar, self.feature]
    }

    fn name(&self) -> String {
        self.words().join(" ").trim_end().into()
    }

    /// Builds and runs the program, and gives its contents and its log.
    fn run(&self) -> Result<(Image, String)> {
        let scalar = if self.scalar == "fixed" { "" } else { self.scalar };
        shell::run(self.board.cargo("build", self.profile)?.args([
            "--bin",
            self.program,
            "--features",
            &format!("{scalar} {}", self.feature),
        ]))?;
        let elf = self.board.output(self.profile, self.program);
        let (status, encoded) = shell::capture(&mut self.board.emulator(&elf))?;
        let log = log::decode(&fs::read(&elf)?, &encoded)?;
        print!("{log}");
        ensure!(status.success(), "the program ended with {status}");
        Ok((Image::read(&elf)?, log))
    }

    /// Gives this build's row of the table, and adds to `faults` each promise that it breaks.
    fn judge(&self, image: &Image, log: &str, faults: &mut Vec<String>) -> Result<String> {
        let logged = |label| logged(log, label);
        let stack: u64 = logged("peak stack")?.parse()?;
        let mean = logged("mean instructions")?.parse()?;
        let most = logged("most instructions")?.parse()?;
        let ram = image.static_ram + stack;
        for (what, used, budget) in [
            ("bytes of flash", image.flash, self.flash),
            // A stack that overflows into the statics reads as exactly full.
            ("bytes of RAM", ram, self.ram - 1),
            ("instructions on average", mean, self.mean_instructions),
            ("instructions at most", most, self.most_instructions),
        ] {
            faults.extend((used > budget).then(|| format!("{used} {what}, against {budget}")));
        }
        if self.scalar == "fixed" && !image.floats_and_allocators.is_empty() {
            faults.push(format!("it holds {}", image.floats_and_allocators.join(", ")));
        }
        if let Some(case) = self.golden_case
            && Some(logged("hash")?) != Report::golden()?.hash(case, self.scalar)
        {
            faults.push(format!("its hash is not that of the golden case {case}"));
        }
        let figures = [image.flash, image.static_ram, stack, ram, mean, most];
        Ok(row(&self.name(), figures.map(|figure| figure.to_string())))
    }
}

/// What follows `label: ` in a program's log.
fn logged<'a>(log: &'a str, label: &str) -> Result<&'a str> {
    let value = log.lines().find_map(|line| line.split_once(label)?.1.strip_prefix(": "));
    value.with_context(|| format!("the log has no `{label}`"))
}

/// Clippy, which a workspace-wide run does not reach.
pub(crate) fn lint() -> Result<()> {
    let mut cargo = Board::CortexM0.cargo("clippy", "release")?;
    shell::run(cargo.args(["--lib", "--bins", "--examples", "--", "--deny=warnings"]))
}

/// The examples that must link without a panic, and what each holds.
const PROOFS: [(&str, &str); 2] =
    [("no_panic", "World::step"), ("no_panic_robots", "The code of robot controllers")];

/// Links an example for the chip on which any float would need a routine.
fn prove((example, subject): (&str, &str)) -> Result<()> {
    let board = Board::CortexM0;
    let link = |feature| {
        let arguments = ["--example", example, "--features", feature];
        shell::run(board.cargo("build", "release")?.args(arguments)).with_context(|| {
            format!("{subject} does not link once a panic is an undefined symbol")
        })?;
        let program = board.output("release", &format!("examples/{example}"));
        anyhow::Ok(Image::read(&program)?.floats_and_allocators)
    };
    ensure!(!link("f32")?.is_empty(), "the search for float routines misses those of f32");
    let found = link("")?;
    ensure!(found.is_empty(), "{subject} in Fixed holds {}", found.join(", "));
    println!("{subject} cannot panic in Fixed or f32, and in Fixed holds no float routine.");
    Ok(())
}

fn row(name: &str, cells: [String; 6]) -> String {
    format!("{name:<20}{}", cells.map(|cell| format!("{cell:>12}")).concat())
}

fn print_table(rows: &[String]) {
    let headings = ["flash", "static RAM", "peak stack", "all RAM", "mean", "most"];
    println!("\n{}\n{}", row("", headings.map(Into::into)), rows.join("\n"));
    println!("Sizes are in bytes. The last two columns are instructions a step, not cycles.");
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let is_named = |name: &str| arguments.words.iter().any(|word| word == name);
    let matches = |words: &[&str]| arguments.words.iter().all(|word| words.contains(&&**word));
    let is_wanted = |build: &&Build| {
        matches(&build.words()) && (build.program != "scalars" || is_named("scalars"))
    };
    let builds: Vec<&Build> = BUILDS.iter().filter(is_wanted).collect();
    let is_proof_wanted = matches(&["proof"]);
    ensure!(
        is_proof_wanted || !builds.is_empty(),
        "no build matches all of: {}",
        arguments.words.join(" ")
    );

    let (mut rows, mut faults) = (Vec::new(), Vec::new());
    for build in builds {
        let (name, mut broken) = (build.name(), Vec::new());
        println!("{name}");
        let outcome = build.run().and_then(|(image, log)| {
            if build.program != "scalars" {
                rows.push(build.judge(&image, &log, &mut broken)?);
            }
            Ok(())
        });
        broken.extend(outcome.err().map(|error| format!("{error:#}")));
        faults.extend(broken.iter().map(|fault| format!("{name}: {fault}")));
    }
    if !rows.is_empty() {
        print_table(&rows);
    }
    if is_proof_wanted {
        let errors = PROOFS.into_iter().filter_map(|proof| prove(proof).err());
        faults.extend(errors.map(|error| format!("{error:#}")));
    }
    ensure!(faults.is_empty(), "the firmware breaks its promises\n{}", faults.join("\n"));
    Ok(())
}
