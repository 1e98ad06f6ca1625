//! `cargo xtask cross`: the golden suite on ten targets.

use std::thread;

use anyhow::{Result, bail, ensure};

use crate::report::{Fault, Report};
use crate::{shell, sysroot};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The targets to run [default: all].
    #[arg(value_parser = TARGETS.map(|target| target.name()))]
    targets: Vec<String>,
}

pub(crate) const SCALARS: [&str; 4] = ["fixed", "f32", "f64", "fast-f32"];

/// QEMU with no devices but semihosting, for a board and a program to follow.
pub(crate) const QEMU_ARM: &str = "qemu-system-arm -display none -serial none -monitor none \
                                   -semihosting-config enable=on,target=native";

/// Starts from the vector table where `tests/runner/memory.x` puts it.
const VECTORS: &str = "-global armv7m.init-nsvtor=0x21000000";

/// A static program with no C runtime, linked by the linker that comes with Rust.
const BARE_LINUX: &[&str] = &[LLD, STATIC];
const LLD: &str = "-Clinker=rust-lld";
const STATIC: &str = "-Crelocation-model=static";

struct Target {
    triple: &'static str,
    flags: &'static [&'static str],
    /// The words of the command that comes before the program's path.
    launcher: &'static [&'static str],
    scalars: &'static [&'static str],
}

const fn target(
    triple: &'static str,
    flags: &'static [&'static str],
    launcher: &'static [&'static str],
) -> Target {
    Target { triple, flags, launcher, scalars: &SCALARS }
}

const TARGETS: [Target; 10] = [
    // The same bits with overflow trapped show that no case relies on a wrap.
    target("x86_64-unknown-linux-gnu", &["--cfg=instep_trap_overflow"], &[]),
    target("i686-unknown-linux-gnu", BARE_LINUX, &[]),
    // The x87 does not round as IEEE 754 requires.
    Target { scalars: &["fixed"], ..target("i586-unknown-linux-gnu", BARE_LINUX, &[]) },
    // Optimised, because here a compiler could fuse a multiply with an add and lose a rounding.
    target("aarch64-unknown-none", &["-Copt-level=2"], &["qemu-aarch64"]),
    target(
        "wasm32-unknown-unknown",
        &["-Ctarget-feature=+simd128"],
        &["node tests/runner/wasm.mjs"],
    ),
    target("powerpc-unknown-linux-gnu", BARE_LINUX, &["qemu-ppc"]),
    // Optimised code uses MDEBR, which QEMU 7.2 gets wrong.
    target("s390x-unknown-linux-gnu", &[LLD, STATIC, "-Copt-level=0"], &["qemu-s390x"]),
    target("thumbv7em-none-eabihf", &[], &[QEMU_ARM, VECTORS, "-M mps2-an386 -kernel"]),
    // A real Cortex-M0, with more memory than a micro:bit has.
    target(
        "thumbv6m-none-eabi",
        &[],
        &[QEMU_ARM, VECTORS, "-M microbit -global nrf51-soc.sram-size=0x2000000 -kernel"],
    ),
    target("riscv32imac-unknown-none-elf", &[], &["qemu-riscv32"]),
];

impl Target {
    fn name(&self) -> &'static str {
        self.triple.split('-').next().unwrap_or_default()
    }

    fn is_host(&self) -> bool {
        self.name() == "x86_64"
    }

    fn run(&self) -> Result<Report> {
        let extension = if self.name() == "wasm32" { ".wasm" } else { "" };
        let program = shell::root().join(format!("target/{}/cross/runner{extension}", self.triple));
        let words = self.launcher.iter().flat_map(|words| words.split_whitespace());
        let words: Vec<_> = words.map(AsRef::as_ref).chain([program.as_os_str()]).collect();
        let (status, output) = shell::capture(shell::command(words[0]).args(&words[1..]))?;
        let text = String::from_utf8_lossy(&output);
        if !status.success() {
            let lines: Vec<&str> = text.lines().collect();
            bail!("{status}, after:\n{}", lines[lines.len().saturating_sub(3)..].join("\n"));
        }
        Report::parse(&text)
    }

    /// Runs the suite, and gives a verdict for each scalar and a line for each fault.
    fn check(&self, golden: &Report) -> ([String; 4], Vec<String>) {
        let report = match self.run() {
            Ok(report) => report,
            Err(error) => return (SCALARS.map(|_| "NOT RUN".into()), vec![format!("{error:#}")]),
        };
        let unblessed = report.runs.iter().filter(|run| golden.fault(run) == Some(Fault::Missing));
        let mut faults: Vec<_> = unblessed.map(|run| format!("{run} has no golden hash")).collect();
        if report.version != golden.version {
            faults.push(format!("the hashes are of simulation version {}", golden.version));
        }
        let verdicts = SCALARS.map(|scalar| {
            if !self.scalars.contains(&scalar) {
                return "-".into();
            }
            let runs = || golden.runs.iter().filter(|run| run.scalar == scalar);
            let before = faults.len();
            faults.extend(runs().filter_map(|run| Some(format!("{run} {}", report.fault(run)?))));
            match faults.len() - before {
                0 => format!("{} equal", runs().count()),
                count => format!("{count} DIFFER"),
            }
        });
        (verdicts, faults)
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let is_wanted = |name: &str| arguments.targets.iter().any(|wanted| wanted == name);
    let mut targets = Vec::from(TARGETS);
    targets.retain(|target| arguments.targets.is_empty() || is_wanted(target.name()));
    let golden = Report::golden()?;
    // Cargo would give every target in one run the `std` feature that only the host can have.
    for group in targets.chunk_by(|a, b| !a.is_host() && !b.is_host()) {
        build(group)?;
    }

    print_row("target", &SCALARS.map(Into::into));
    let mut faults = Vec::new();
    thread::scope(|scope| {
        let checks: Vec<_> =
            targets.iter().map(|target| scope.spawn(|| target.check(&golden))).collect();
        for (target, check) in targets.iter().zip(checks) {
            let (verdicts, found) = check.join().expect("a check does not panic");
            print_row(target.triple, &verdicts);
            faults.extend(found.iter().map(|fault| format!("{}: {fault}", target.name())));
        }
    });
    ensure!(faults.is_empty(), "not every target gave the golden hashes\n{}", faults.join("\n"));
    Ok(())
}

/// One Cargo run for many targets, which then share their procedural macros and the cores.
fn build(targets: &[Target]) -> Result<()> {
    let mut cargo = shell::cargo();
    cargo.args([
        "build",
        "--quiet",
        "--package=instep-runner",
        "--profile=cross",
        "--target-dir=target",
    ]);
    let flags: Vec<_> = targets.iter().map(|target| (target.triple, target.flags)).collect();
    sysroot::add_targets(&mut cargo, &flags)?;
    shell::run(&mut cargo)
}

fn print_row(name: &str, cells: &[String; 4]) {
    println!("{name:<30}{}", cells.each_ref().map(|cell| format!("{cell:>11}")).concat());
}
