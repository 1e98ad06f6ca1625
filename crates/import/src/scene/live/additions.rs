//! Adding bodies, joints, robots and the rest to a running world.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use instep::{BodyId, ColliderId, Heap, JointId, Scalar, World};
use serde::Deserialize;

use super::{Allowance, Directory, Label, Refusal};
use crate::ShapeLoader;
use crate::scene::body::BodySpec;
use crate::scene::collider::ColliderSpec;
use crate::scene::joint::JointSpec;
use crate::scene::location::{Fault, Within, check_rules};
use crate::scene::names::Names;
use crate::scene::robot::{LoadedRobot, RobotSpec};
use crate::scene::script::exclude;
use crate::scene::soft::{SoftSpec, Totals};
use crate::scene::{ExclusionSpec, list_meshes};
use crate::value::Whole;

/// The longest name, in bytes. Every reading repeats the names.
const MAX_NAME: usize = 256;

/// A scene's tables of objects. They are added in the order of these fields, and each may name
/// what is there by then.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Additions {
    body: Vec<BodySpec>,
    robot: Vec<RobotSpec>,
    collider: Vec<ColliderSpec>,
    soft: Vec<SoftSpec>,
    joint: Vec<JointSpec>,
    exclude: Vec<ExclusionSpec>,
}

/// What was added, in order.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Added {
    /// Rigid and soft, with those of robots.
    pub bodies: Vec<BodyId>,
    /// Those that had a table of their own.
    pub colliders: Vec<ColliderId>,
    /// With those of robots.
    pub joints: Vec<JointId>,
    /// What is odd in the robots' files.
    pub warnings: Vec<String>,
    /// The meshes and robots that were read.
    pub files: Vec<PathBuf>,
}

impl Additions {
    /// Adds them all. Paths are relative to `folder`.
    ///
    /// # Errors
    /// If a table is wrong, a file cannot be read, or the world refuses an object.
    #[inline(never)]
    pub fn apply<R: Scalar>(
        &self,
        (folder, allowance): (&Path, Allowance),
        names: &mut Directory,
        world: &mut World<R, Heap>,
    ) -> Result<Added, Refusal> {
        names.forget_lost_joints(world);
        let mut adder = Adder {
            folder,
            bodies: Vacancies::of(&names.bodies),
            joints: Vacancies::of(&names.joints),
            shapes: ShapeLoader::new(folder),
            added: Added::default(),
            names,
            world,
        };
        adder.shapes.allowance = allowance;
        adder.add(self)?;
        list_meshes(&self.body, &self.soft, folder, &mut adder.added.files);
        self.collider.iter().for_each(|it| it.shape.list_files(folder, &mut adder.added.files));
        Ok(adder.added)
    }
}

struct Adder<'a, R: Scalar> {
    folder: &'a Path,
    names: &'a mut Directory,
    world: &'a mut World<R, Heap>,
    bodies: Vacancies,
    joints: Vacancies,
    shapes: ShapeLoader<R>,
    added: Added,
}

impl<R: Scalar> Adder<'_, R> {
    fn add(&mut self, tables: &Additions) -> Result<(), Fault> {
        for (item, body) in tables.body.iter().enumerate() {
            self.body(body).in_item("body", item)?;
        }
        for (item, robot) in tables.robot.iter().enumerate() {
            self.robot(robot).in_item("robot", item)?;
        }
        for (item, collider) in tables.collider.iter().enumerate() {
            let id = collider.attach(self.names, self.world, &mut self.shapes);
            self.added.colliders.push(id.in_item("collider", item)?);
        }
        for (item, soft) in tables.soft.iter().enumerate() {
            self.soft(soft).in_item("soft", item)?;
        }
        self.joints(&tables.joint)?;
        exclude(&tables.exclude, self.names, self.world)
    }

    fn body(&mut self, spec: &BodySpec) -> Result<(), Fault> {
        check_at_once(spec.id, spec.spawn_step)?;
        let index = self.bodies.take(1, &|index| self.world.body_at(index).is_some());
        let id = spec.build(index, None, &mut self.shapes)?.add_to(self.world)?;
        self.note_body(id, spec.name.clone())
    }

    fn soft(&mut self, spec: &SoftSpec) -> Result<(), Fault> {
        check_at_once(None, spec.spawn_step)?;
        self.shapes.allowance.check()?;
        let index = self.bodies.take(1, &|index| self.world.body_at(index).is_some());
        let assembly = spec.build(self.folder, self.names, index, &mut Totals::default())?;
        let id = spec.add_to(self.names, self.world, &assembly)?;
        self.note_body(id, spec.name.clone())
    }

    fn robot(&mut self, spec: &RobotSpec) -> Result<(), Fault> {
        let is_scripted = spec.pose.iter().any(|pose| pose.step.0 > 0);
        check_rules(&[("pose", is_scripted, "in a running world, only step 0 may have a pose")])?;
        self.shapes.allowance.check()?;
        let model = spec.read(self.folder)?;
        let counts = [model.body_names().count(), model.world_joint_names().count()];
        let first_indices = [
            self.bodies.take(counts[0], &|index| self.world.body_at(index).is_some()),
            self.joints.take(counts[1], &|index| self.world.joint_at(index).is_some()),
        ];
        let loaded = LoadedRobot { model, first_indices };
        spec.add_to(self.world, &loaded)?;
        for (link, index) in loaded.model.body_names().zip(first_indices[0]..) {
            let id = self.world.body_at(index);
            id.map_or(Ok(()), |id| self.note_body(id, Some(spec.qualify(link))))?;
        }
        for (joint, index) in loaded.model.world_joint_names().zip(first_indices[1]..) {
            let id = self.world.joint_at(index);
            id.map_or(Ok(()), |id| self.note_joint(id, Some(spec.qualify(joint))))?;
        }
        self.added.warnings.extend(spec.warnings(&loaded));
        self.added.files.extend(loaded.model.files());
        Ok(())
    }

    /// Couplings come last, as a leader may be listed after its follower.
    fn joints(&mut self, specs: &[JointSpec]) -> Result<(), Fault> {
        let leaders: BTreeSet<_> = specs.iter().filter_map(JointSpec::leader).collect();
        let first = self.added.joints.len();
        for (item, spec) in specs.iter().enumerate() {
            let leads = spec.name.clone().is_some_and(|name| leaders.contains(&Label::Name(name)));
            self.joint(spec, leads || spec.leader().is_some()).in_item("joint", item)?;
        }
        for (item, (spec, &id)) in specs.iter().zip(&self.added.joints[first..]).enumerate() {
            if let Some(tie) = spec.tie(&self.names.joints).in_item("joint", item)? {
                tie.apply(self.world, id).in_item("joint", item)?;
            }
        }
        Ok(())
    }

    fn joint(&mut self, spec: &JointSpec, is_coupled: bool) -> Result<(), Fault> {
        check_at_once(spec.id, None)?;
        let index = self.joints.take(1, &|index| self.world.joint_at(index).is_some());
        let id = spec.add_to(self.world, index, self.names.pair(&spec.bodies)?, is_coupled)?;
        self.note_joint(id, spec.name.clone())
    }

    fn note_body(&mut self, id: BodyId, name: Option<String>) -> Result<(), Fault> {
        self.added.bodies.push(id);
        give(&mut self.names.bodies, id.to_bits(), name)
    }

    fn note_joint(&mut self, id: JointId, name: Option<String>) -> Result<(), Fault> {
        self.added.joints.push(id);
        give(&mut self.names.joints, id.to_bits(), name)
    }
}

fn give(names: &mut Names, id: u64, name: Option<String>) -> Result<(), Fault> {
    let Some(name) = name else { return Ok(()) };
    if name.len() > MAX_NAME {
        return Err(Fault::new(format!("a name may have up to {MAX_NAME} bytes"))).at("name");
    }
    names.give(id, name).at("name")
}

fn check_at_once(id: Option<Whole>, spawn_step: Option<Whole>) -> Result<(), Fault> {
    check_rules(&[
        ("id", id.is_some(), "a running world chooses the ids"),
        ("spawn_step", spawn_step.is_some(), "a body is added to a running world at once"),
    ])
}

/// A search for free indices, which only ever goes up.
struct Vacancies(u32);

impl Vacancies {
    fn of(names: &Names) -> Self {
        Self(names.reserved.unwrap_or(0))
    }

    /// The first of `count` free indices in a row.
    fn take(&mut self, count: usize, is_taken: &dyn Fn(u32) -> bool) -> u32 {
        let count = count as u32;
        while let Some(taken) = (self.0..self.0 + count).rfind(|&index| is_taken(index)) {
            self.0 = taken + 1;
        }
        self.0 += count;
        self.0 - count
    }
}
