//! The options of every command that reads a robot or a world.

use std::ffi::OsString;
use std::path::Path;

use instep_import::{Model, ReadOptions};

use crate::console::Console;

/// The extensions of URDF, SDFormat and MJCF.
pub(crate) const EXTENSIONS: [&str; 5] = ["urdf", "sdf", "world", "xml", "mjcf"];

#[derive(clap::Args)]
#[command(next_help_heading = "Robot and world files")]
pub(crate) struct Reading {
    /// Where to look for packages and models: a folder, or a list such as "$ROS_PACKAGE_PATH"
    #[arg(long, value_name = "FOLDERS")]
    search_path: Vec<OsString>,
    /// Narrow each joint to the soft limits of its <safety_controller>
    #[arg(long)]
    soft_limits: bool,
    /// Weld whatever the file lets float, such as the trunk of a robot that walks
    #[arg(long)]
    fix_floating: bool,
}

impl Reading {
    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.search_path = self.search_path.iter().flat_map(std::env::split_paths).collect();
        (options.soft_limits, options.fix_floating) = (self.soft_limits, self.fix_floating);
        options
    }

    pub(crate) fn load(&self, path: &Path) -> anyhow::Result<Model> {
        Ok(Model::load_with(path, &self.options())?)
    }
}

pub(crate) fn warn(console: &mut Console, path: &Path, warnings: &[String]) {
    warnings.iter().for_each(|warning| console.warn(format_args!("{}: {warning}", path.display())));
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
