//! The arm's controller in C, beside the same one in Rust.

use anyhow::{Result, ensure};

use super::budgets::{ARM, KB};
use super::image::Image;
use super::{Build, logged, print_table};
use crate::cmake::Project;
use crate::{shell, sysroot};

/// It must log the same hash, in at most a tenth more flash and instructions.
pub(crate) fn run() -> Result<()> {
    let (rust_image, rust_log) = ARM.run()?;
    let allowed = |used: u64| used + used / 10;
    let in_c = Build {
        program: "arm in C",
        flash: allowed(rust_image.flash),
        // Its links are copied from flash.
        ram: 12 * KB,
        mean_instructions: allowed(logged(&rust_log, "mean instructions")?.parse()?),
        most_instructions: allowed(logged(&rust_log, "most instructions")?.parse()?),
        ..ARM
    };

    let source = shell::root().join("examples/c-firmware");
    let toolchain = format!("--toolchain={}", source.join("cortex-m4f.cmake").display());
    let project = Project::configure("firmware", &source, "firmware", &[toolchain])?;
    let mut builder = project.builder();
    sysroot::add_to_environment(&mut builder, in_c.board.triple())?;
    shell::run(&mut builder)?;

    let elf = project.program("arm");
    let mut qemu = in_c.board.emulator(&elf);
    qemu.args(["-chardev", "stdio,id=console", "-semihosting-config", "chardev=console"]);
    let (status, log) = shell::capture(&mut qemu)?;
    let log = String::from_utf8(log)?;
    print!("{log}");
    ensure!(status.success(), "the program ended with {status}");

    let mut faults = Vec::new();
    print_table(&[
        ARM.judge(&rust_image, &rust_log, &mut faults)?,
        in_c.judge(&Image::read(&elf)?, &log, &mut faults)?,
    ]);
    ensure!(faults.is_empty(), "the firmware breaks its promises\n{}", faults.join("\n"));
    Ok(())
}
