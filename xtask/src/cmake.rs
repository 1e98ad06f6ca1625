//! Building projects in C and C++.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::shell;

const WARNINGS: &str = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror";

/// A project that is configured, with warnings as errors.
pub(crate) struct Project {
    folder: PathBuf,
}

impl Project {
    /// Configures it afresh in `target/cmake/NAME`. Cargo builds in `cargo`, under `target`.
    pub(crate) fn configure(
        name: &str,
        source: &Path,
        cargo: &str,
        options: &[String],
    ) -> Result<Self> {
        let target = shell::root().join("target");
        let folder = target.join("cmake").join(name);
        let mut cmake = shell::command("cmake");
        cmake.args(["--fresh", "--no-warn-unused-cli", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]);
        cmake.arg("-S").arg(source).arg("-B").arg(&folder).args(options);
        cmake.arg(format!("-DINSTEP_CARGO_DIR={}", target.join(cargo).display()));
        shell::run(cmake.env("CFLAGS", WARNINGS).env("CXXFLAGS", WARNINGS).stdout(Stdio::null()))?;
        Ok(Self { folder })
    }

    pub(crate) fn builder(&self) -> Command {
        let mut cmake = shell::command("cmake");
        cmake.arg("--build").arg(&self.folder).args(["--parallel", "2"]);
        cmake
    }

    pub(crate) fn program(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }
}
