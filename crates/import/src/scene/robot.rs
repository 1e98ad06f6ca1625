//! `[[robot]]` tables: a robot's file as bodies and motors.

use std::collections::BTreeMap;
use std::path::Path;

use instep::{Heap, Scalar, Target, World};
use instep_math::{Pose, Quat, Vec3};
use serde::Deserialize;

use super::drive::DriveSpec;
use super::location::{Fault, Within};
use super::names::Names;
use super::poses::{PoseSpec, RobotDriver};
use crate::file;
use crate::value::{Number, Rotation, Vector, Whole, set};
use crate::{Model, Placement, ReadOptions, Rig};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a robot's table")]
pub(super) struct RobotSpec {
    pub(super) name: String,
    file: Option<String>,
    /// The same, whatever the format.
    urdf: Option<String>,
    #[serde(default)]
    search_path: Vec<String>,
    #[serde(default)]
    soft_limits: bool,
    #[serde(default)]
    position: Vector,
    rotation: Option<Rotation>,
    fixed: Option<bool>,
    self_collision: Option<bool>,
    friction: Option<Number>,
    #[serde(default)]
    all_joints: DriveSpec,
    #[serde(default)]
    joints: BTreeMap<String, DriveSpec>,
    #[serde(default)]
    pub(super) pose: Vec<PoseSpec>,
    loop_from: Option<Whole>,
}

/// A robot's file, and the ids that the scene has set aside for it.
#[derive(Debug)]
pub(super) struct LoadedRobot {
    pub(super) model: Model,
    pub(super) first_indices: [u32; 2],
}

impl RobotSpec {
    /// Reads the file, and names its bodies `ROBOT/LINK` and its joints `ROBOT/JOINT`.
    pub(super) fn load(
        &self,
        folder: &Path,
        bodies: &mut Names,
        joints: &mut Names,
    ) -> Result<LoadedRobot, Fault> {
        let model = self.read(folder)?;
        let first_indices = [
            bodies.append(model.body_names().map(|link| self.qualify(link))).at("name")?,
            joints.append(model.world_joint_names().map(|joint| self.qualify(joint))).at("name")?,
        ];
        Ok(LoadedRobot { model, first_indices })
    }

    pub(super) fn qualify(&self, part: &str) -> String {
        format!("{}/{part}", self.name)
    }

    pub(super) fn read(&self, folder: &Path) -> Result<Model, Fault> {
        let (key, path) = match (&self.file, &self.urdf) {
            (Some(path), None) => ("file", path),
            (None, Some(path)) => ("urdf", path),
            _ => return Err(Fault::new("a robot needs a `file`, or a `urdf`, and not both")),
        };
        let options = ReadOptions {
            search_path: self.search_path.iter().map(|path| file::named(folder, path)).collect(),
            soft_limits: self.soft_limits,
            fix_floating: self.fixed == Some(true),
        };
        let model = Model::load_with(file::named(folder, path), &options).at(key)?;
        self.check_drives(&model)?;
        Ok(model)
    }

    pub(super) fn warnings(&self, LoadedRobot { model, .. }: &LoadedRobot) -> Vec<String> {
        let of_spawning = model.spawn_warnings(self.fixed.unwrap_or(true));
        let all = model.warnings().iter().chain(&of_spawning);
        all.map(|warning| format!("robot {:?}: {warning}", self.name)).collect()
    }

    fn check_drives(&self, model: &Model) -> Result<(), Fault> {
        self.all_joints.check(true).at("all_joints")?;
        for (name, drive) in &self.joints {
            let link = model.joint(name).in_entry("joints", name)?;
            drive.check(true).in_entry("joints", name)?;
            if model.is_floating(link) {
                let refusal = format!("joint {name:?} floats, so nothing acts on it");
                return Err(Fault::new(refusal)).in_entry("joints", name);
            } else if drive.motor.is_some() && model.joint_names().all(|joint| joint != name) {
                let refusal = format!("joint {name:?} mimics another, so it has no motor");
                return Err(Fault::new(refusal)).at("motor").in_entry("joints", name);
            }
        }
        for (item, pose) in self.pose.iter().enumerate().filter(|(_, pose)| pose.step.0 > 0) {
            let is_passive =
                |name: &&String| self.drive(name).is_passive() || self.is_left_free(model, name);
            if let Some(name) = pose.joints.keys().find(is_passive) {
                let refusal = format!(
                    "joint {name:?} is passive, or has a motor for speed alone, so only step 0 can set it"
                );
                return Err(Fault::new(refusal)).in_entry("joints", name).in_item("pose", item);
            }
        }
        Ok(())
    }

    /// What the tables say of a joint that is not a mimic.
    pub(super) fn drive(&self, joint: &str) -> DriveSpec {
        self.joints.get(joint).map_or(self.all_joints, |own| own.or(self.all_joints))
    }

    /// Whether neither the file nor the tables give a joint a motor.
    pub(super) fn is_left_free(&self, model: &Model, joint: &str) -> bool {
        let DriveSpec { motor, passive, .. } = self.drive(joint);
        let is_given_one = motor.is_some() || passive == Some(false);
        model
            .joint(joint)
            .is_ok_and(|link| model.is_floating(link) || !model.is_driven(link) && !is_given_one)
    }

    /// Gives the joint of a link what the tables say of it. One that is not a mimic has a position.
    fn set_drive<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        rig: &Rig<R>,
        (link, name): (usize, &str),
        position: Option<R>,
    ) -> Result<(), Fault> {
        let own = self.joints.get(name);
        let drive =
            if position.is_some() { self.drive(name) } else { own.copied().unwrap_or_default() };
        let Some(key) = drive.first_key() else { return Ok(()) };
        let written =
            position.and_then(|position| rig.motor(link, Target::Position(position)).ok());
        let mut applied = Ok(());
        let updated = rig.update(world, link, &mut |freedom| {
            if drive.passive == Some(false) {
                freedom.motor = freedom.motor.or(written);
            }
            applied = drive.apply(freedom, written);
        });
        let outcome = applied.and(updated.at(key));
        if own.is_some_and(|own| own.motor.is_some()) {
            outcome.in_entry("joints", name)
        } else {
            outcome.at("all_joints")
        }
    }

    #[inline(never)]
    pub(super) fn add_to<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        loaded: &LoadedRobot,
    ) -> Result<RobotDriver<R>, Fault> {
        let (model, settings) = (&loaded.model, world.settings());
        let poses = self.poses(model, settings.rate)?;
        let loop_from = self.loop_from.map(|step| u64::from(step.0));
        if loop_from.is_some_and(|from| poses.last().is_some_and(|(last, _)| from >= *last)) {
            return Err(Fault::new("`loop_from` must be before the step of the last pose"))
                .at("loop_from");
        }

        let up = (-settings.gravity).normalize_or(Vec3::Y);
        let rotation = self.rotation.map_or(Quat::from_rotation_arc(Vec3::Z, up), Rotation::get);
        let mut placement = Placement {
            pose: Pose::new(self.position.get(), rotation),
            is_fixed: self.fixed.unwrap_or(true),
            self_collision: self.self_collision.unwrap_or(false),
            file_self_collision: self.self_collision.is_none(),
            file_materials: self.friction.is_none(),
            first_indices: Some(loaded.first_indices),
            ..Placement::default()
        };
        set(&mut placement.material.friction, self.friction);
        let rig = model.spawn(world, &placement, &poses[0].1)?;
        let positions: BTreeMap<_, _> =
            rig.driven_links().zip(rig.positions(&poses[0].1)).collect();
        for link in 0..model.link_names().len() {
            if let (Some(_), Some(name)) = (rig.joint(link), model.joint_name(link)) {
                self.set_drive(world, &rig, (link, name), positions.get(&link).copied())?;
            }
        }
        Ok(RobotDriver::new(rig, poses, loop_from))
    }
}
