//! Robots in a world, which are added as a scene's `[[robot]]` tables are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use instep_import::live::{Additions, Allowance, Directory};
use instep_interface::command::serve;
use instep_interface::{BodyId, Code, JointId, Scene};
use pyo3::prelude::*;
use serde_json::json;

use super::{Call, World};
use crate::api::convert::{Any, Map, Write, dataclass};
use crate::api::failure::{Failure, Result, refuse};

/// The bits of the ids of each robot's bodies and joints, by its name.
pub(in crate::api) type Rigs = BTreeMap<String, [Vec<u64>; 2]>;

/// A scene does not list its robots, so each "NAME/" that starts a name in it is taken for one.
pub(super) fn rigs_of(scene: &Scene) -> Rigs {
    let (names, mut rigs) = (Directory::of(Some(scene)), Rigs::new());
    let bodies = names.body_names().map(|(id, name)| (0, id.to_bits(), name));
    let joints = names.joint_names().map(|(id, name)| (1, id.to_bits(), name));
    for (kind, id, name) in bodies.chain(joints) {
        for (end, _) in name.match_indices('/') {
            rigs.entry(name[..end].into()).or_default()[kind].push(id);
        }
    }
    rigs
}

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

    /// The bits of the id of every body, and of every joint.
    fn parts(&self) -> [BTreeSet<u64>; 2] {
        [
            self.view().body_ids().into_iter().map(BodyId::to_bits).collect(),
            self.view().joint_ids().into_iter().map(JointId::to_bits).collect(),
        ]
    }

    /// Adds a robot's table, and notes what came of it.
    fn add_robot(&mut self, name: &str, table: serde_json::Value) -> Result<()> {
        let before = self.parts();
        self.add_tables(json!({ "robot": [table] }))?;
        let after = self.parts();
        let rig = Arc::make_mut(self.rigs).entry(name.into()).or_default();
        for ((own, before), after) in rig.iter_mut().zip(before).zip(after) {
            own.retain(|id| after.contains(id));
            own.extend(after.difference(&before));
        }
        Ok(())
    }

    fn rig(&self, name: &str) -> Result<Any<'py>> {
        let [bodies, joints] = self.rigs.get(name).cloned().unwrap_or_default();
        let own = |whole: Option<&str>| Some(whole?.strip_prefix(name)?.strip_prefix('/')?.into());
        let bodies = bodies.into_iter().map(BodyId::from_bits);
        let bodies: Vec<(String, _)> =
            bodies.filter_map(|id| Some((own(self.names.body_name(id))?, id))).collect();
        let joints = joints.into_iter().map(JointId::from_bits);
        let joints = joints.filter(|id| self.view().joint(*id).is_ok());
        let joints = joints.filter_map(|id| Some((own(self.names.joint_name(id))?, id))).collect();
        if bodies.is_empty() {
            return refuse(Code::NoBody, format!("no robot is named {name:?}"));
        }
        Ok(dataclass(
            class!(self.py, Rig),
            &[("name", &name), ("bodies", &Map(bodies)), ("joints", &Map(joints))],
        )?)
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
        call.add_robot(&name, json!({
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
        }))?;
        call.rig(&name)?
    };

    /// The bodies and joints of the robot with this name, from `add_robot` or from a scene.
    fn rig(name: String) => call.rig(&name)?;
}
