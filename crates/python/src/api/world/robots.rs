//! Robots in a world, which are added as a scene's `[[robot]]` tables are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use instep_import::live::{Additions, Allowance};
use instep_interface::Code;
use instep_interface::command::serve;
use pyo3::prelude::*;
use serde_json::json;

use super::{Call, World};
use crate::api::convert::{Any, Map, Write};
use crate::api::failure::{Failure, Result, refuse};

impl<'py> Call<'_, 'py> {
    fn add_tables(&mut self, tables: serde_json::Value) -> Result<()> {
        let additions: Additions = serde_json::from_value(tables)
            .or_else(|error| refuse(Code::OutOfRange, error.to_string()))?;
        let before = self.snapshot()?;
        let source = (Path::new(""), Allowance { parts: i64::MAX, deadline: None });
        let (world, names) = (&mut *self.world, Arc::make_mut(self.names));
        let added = self.py.detach(|| serve::add(world, names, &additions, source));
        // A filter may turn a warning into an exception.
        let warned = added.map_err(Failure::from).and_then(|added| {
            let warn = self.py.import("warnings")?.getattr("warn")?;
            added.warnings.iter().try_for_each(|warning| Ok(warn.call1((warning,)).map(drop)?))
        });
        warned.or_else(|failure| self.restore(&before).and(Err(failure)))
    }

    fn rig(&self, name: &str) -> Result<Any<'py>> {
        let prefix = format!("{name}/");
        let own = |name: &str| name.strip_prefix(&prefix).map(str::to_owned);
        let bodies =
            Vec::from_iter(self.names.body_names().filter_map(|(id, name)| Some((own(name)?, id))));
        let joints = self.names.joint_names().filter(|(id, _)| self.view().joint(*id).is_ok());
        let joints = joints.filter_map(|(id, name)| Some((own(name)?, id))).collect();
        if bodies.is_empty() {
            return refuse(Code::NoBody, format!("no robot is named {name:?}"));
        }
        Ok(class!(self.py, Rig).call1((
            name,
            Map(bodies).write(self.py)?,
            Map(joints).write(self.py)?,
        ))?)
    }
}

methods! { |call|
    /// Adds the robot of a URDF, SDFormat or MJCF file, with motors that hold its starting pose.
    ///
    /// Its bodies are named "NAME/LINK" and its joints "NAME/JOINT", where the `name` is by default
    /// the file's stem. `joints` gives starting values by the joints' own names. The `rotation` by
    /// default puts the robot's Z against gravity, and it is `fixed` unless that is False.
    /// `friction` replaces the file's. What is odd in the file is a `UserWarning`.
    fn add_robot(
        path: PathBuf;
        * name: String, position: [f64; 3], rotation: [f64; 4], joints: Map<String, f64>,
        fixed: bool, self_collision: bool, friction: f64, soft_limits: bool, search_path: Vec<PathBuf>
    ) => {
        let stem = path.file_stem().unwrap_or_default();
        let name = name.unwrap_or_else(|| stem.to_string_lossy().into());
        let joints: BTreeMap<_, _> = joints.into_iter().flat_map(|joints| joints.0).collect();
        let search_path = search_path.iter().flatten().map(|path| path.to_string_lossy());
        call.add_tables(json!({ "robot": [{
            "name": name,
            "file": path.to_string_lossy(),
            "position": position.unwrap_or_default(),
            "rotation": rotation,
            "pose": [{ "step": 0, "joints": joints }],
            "fixed": fixed,
            "self_collision": self_collision,
            "friction": friction,
            "soft_limits": soft_limits.unwrap_or_default(),
            "search_path": Vec::from_iter(search_path),
        }] }))?;
        call.rig(&name)?
    };

    /// The bodies and joints of the robot with this name, from `add_robot` or from a scene.
    fn rig(name: String) => call.rig(&name)?;
}
