//! The project's automation. Each subcommand is a module with `Arguments` and `run`.

mod api;
mod bench;
mod bless;
mod c;
mod cmake;
mod commands;
mod cross;
mod features;
mod firmware;
mod frozen;
mod package;
mod picture;
mod report;
mod shell;
mod soak;
mod sysroot;
mod workspace;

use clap::Parser;

/// Automation for Instep.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check that the public API is still compatible with that of a commit.
    Api(api::Arguments),
    /// Time Instep beside its peers.
    Bench(bench::Arguments),
    /// Rewrite the sample files and the golden hashes. Changing one needs a higher simulation version.
    Bless,
    /// Run programs in C, C++ and C# on the C library, and firmware in C.
    C(c::Arguments),
    /// Check that a release's scene files and command lines still work.
    Commands(commands::Arguments),
    /// Run the golden suite on ten targets and compare its hashes.
    Cross(cross::Arguments),
    /// Check each `no_std` crate alone on a Cortex-M0, with each feature alone, and lint the firmware.
    Features,
    /// Check that no file which stands for a release was ever modified or deleted.
    Frozen,
    /// Package the published crates, and use them and the git repository from outside the checkout.
    Package,
    /// Make the README's picture. Needs Chromium.
    Picture(picture::Arguments),
    /// Run the Cortex-M programs under QEMU, and hold them to their budgets and proofs.
    Firmware(firmware::Arguments),
    /// Compare a run that rolls back with one that does not, over a million random steps.
    Soak(soak::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Api(arguments) => api::run(&arguments),
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Bless => bless::run(),
        Task::C(arguments) => c::run(&arguments),
        Task::Commands(arguments) => commands::run(&arguments),
        Task::Cross(arguments) => cross::run(&arguments),
        Task::Features => features::run(),
        Task::Frozen => frozen::run(),
        Task::Package => package::run(),
        Task::Soak(arguments) => soak::run(&arguments),
        Task::Picture(arguments) => picture::run(&arguments),
        Task::Firmware(arguments) => firmware::run(&arguments),
    }
}
