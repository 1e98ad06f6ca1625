//! Fills a world from a scene, and then does what the scene asks for before each step.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use instep::{BodyId, Capacity, Heap, JointId, Scalar, World};

use super::body::Assembly;
use super::coupling::Tie;
use super::limits::{MAX_EXCLUSIONS, SCENE_CEILING};
use super::location::{Fault, Within};
use super::names::Directory;
use super::poses::RobotDriver;
use super::soft::{SoftAssembly, Totals};
use super::{ExclusionSpec, Scene};
use crate::{ImportError, ShapeLoader};

/// What a scene has yet to do. It borrows nothing, so that an owner can keep it beside its scene,
/// and copy it with a snapshot.
#[doc(hidden)]
#[derive(Clone)]
pub struct Script<R: Scalar> {
    schedule: Schedule,
    /// The bodies with a `spawn_step`, each with its place in the file.
    late_bodies: Arc<Vec<(usize, Assembly<R>)>>,
    late_soft: Arc<Vec<(usize, SoftAssembly<R>)>>,
    robots: Vec<RobotDriver<R>>,
}

impl<R: Scalar> Script<R> {
    /// Makes an empty world into the scene as it stands before the first step.
    #[inline(never)]
    pub fn start(scene: &Scene, world: &mut World<R, Heap>) -> Result<Self, ImportError> {
        Self::fill(scene, world).map_err(|fault| scene.locate(fault))
    }

    /// Adds the bodies that are due and then makes the changes, in the order of the file. After a
    /// refusal, the next call takes up at what was refused.
    #[inline(never)]
    pub fn apply_changes(
        &mut self,
        scene: &Scene,
        world: &mut World<R, Heap>,
    ) -> Result<(), ImportError> {
        let now = world.step_count();
        self.play(scene, world, now).map_err(|fault| scene.locate(fault.after(now)))
    }

    /// Whether it will never change its world again.
    pub fn is_finished(&self, scene: &Scene, now: u64) -> bool {
        let Schedule { pending, running, .. } = &self.schedule;
        pending.is_empty()
            && running.iter().all(|&item| scene.spec.change[item].steps().end <= now)
            && self.robots.iter().all(|robot| robot.is_finished(now))
    }

    /// Whether a rigid or a soft body is still to spawn.
    pub fn has_late_bodies(&self) -> bool {
        self.schedule.pending.values().any(|due| due.bodies.len() + due.soft.len() > 0)
    }

    /// What a refusal may have left of the step that is due: the rigid and the soft bodies still to
    /// add, and the place in the file of the refused change, counted from 1.
    pub fn remainder(&self, now: u64) -> [usize; 3] {
        let [bodies, soft] = self
            .schedule
            .pending
            .get(&now)
            .map_or([0; 2], |due| [due.bodies.len(), due.soft.len()]);
        let refused = self.schedule.refused.filter(|&(step, _)| step == now);
        [bodies, soft, refused.map_or(0, |(_, item)| item + 1)]
    }

    /// Takes a new script to where one was at a step count, with its [`remainder`](Self::remainder).
    #[inline(never)]
    pub fn skip_to(&mut self, scene: &Scene, now: u64, [bodies, soft, refused]: [usize; 3]) {
        let schedule = &mut self.schedule;
        let to_come = schedule.pending.split_off(&now);
        for due in std::mem::replace(&mut schedule.pending, to_come).into_values() {
            schedule.running.extend(due.changes);
        }
        schedule.update_running(scene, &[], now);
        if let Some(due) = schedule.pending.get_mut(&now) {
            due.bodies.drain(..due.bodies.len().saturating_sub(bodies));
            due.soft.drain(..due.soft.len().saturating_sub(soft));
        }
        schedule.refused = refused.checked_sub(1).map(|item| (now, item));
        // Robots are driven before the changes are made.
        let aimed_at = now.saturating_add(u64::from(refused > 0));
        self.robots.iter_mut().for_each(|robot| robot.skip_to(aimed_at));
    }

    fn fill(scene: &Scene, world: &mut World<R, Heap>) -> Result<Self, Fault> {
        let spec = &scene.spec;
        world.set_ceiling(SCENE_CEILING);
        reserve(scene, world);
        spec.world.apply(world).at("world")?;
        let (mut schedule, mut late_bodies, mut robots) =
            (Schedule::default(), Vec::new(), Vec::new());

        let mut shapes = ShapeLoader::new(scene.folder());
        for (id, item) in scene.names.bodies.in_order() {
            let body = &spec.body[item];
            let assembly = body.build(id, spec.world.plane, &mut shapes).in_item("body", item)?;
            match body.spawn_step.filter(|step| step.0 > 0) {
                Some(step) => {
                    schedule.at(step.0.into()).bodies.push_back(late_bodies.len());
                    late_bodies.push((item, assembly));
                }
                None => _ = assembly.add_to(world).in_item("body", item)?,
            }
        }
        for (item, loaded) in &scene.robots {
            robots.push(spec.robot[*item].add_to(world, loaded).in_item("robot", *item)?);
        }
        let late_soft = Arc::new(add_soft(scene, world, &mut schedule)?);
        add_joints(scene, world)?;
        exclude(&spec.exclude, &scene.names, world)?;
        for (item, water) in spec.water.iter().enumerate() {
            water.add_to(world, item).in_item("water", item)?;
        }
        schedule.add_changes(scene)?;
        Ok(Self { schedule, late_bodies: Arc::new(late_bodies), late_soft, robots })
    }

    fn play(&mut self, scene: &Scene, world: &mut World<R, Heap>, now: u64) -> Result<(), Fault> {
        let due = self.schedule.at(now);
        while let Some(&index) = due.bodies.front() {
            let (item, assembly) = &self.late_bodies[index];
            assembly.add_to(world).in_item("body", *item)?;
            due.bodies.pop_front();
        }
        while let Some(&index) = due.soft.front() {
            let (item, assembly) = &self.late_soft[index];
            scene.spec.soft[*item].add_to(&scene.names, world, assembly).in_item("soft", *item)?;
            due.soft.pop_front();
        }
        let starting = self.schedule.pending.remove(&now).unwrap_or_default().changes;
        self.schedule.update_running(scene, &starting, now);
        // The owner may have stepped the world by hand since, and then nothing is taken up.
        let refused = self.schedule.refused.take().filter(|&(step, _)| step == now);
        if refused.is_none() {
            self.robots.iter_mut().try_for_each(|robot| robot.drive(world))?;
        }
        for &item in self.schedule.running.range(refused.map_or(0, |(_, item)| item)..) {
            let outcome =
                scene.spec.change[item].apply(&scene.names, world).in_item("change", item);
            outcome.inspect_err(|_| self.schedule.refused = Some((now, item)))?;
        }
        Ok(())
    }
}

/// Makes room for the scene's tables at once. Lists that grow leave their old room behind them.
fn reserve<R: Scalar>(scene: &Scene, world: &mut World<R, Heap>) {
    let mut sizes = Capacity::default();
    sizes.bodies = scene.spec.body.len();
    sizes.joints = scene.spec.joint.len();
    sizes.colliders = scene.spec.body.iter().map(|body| body.shapes().count()).sum();
    // If that is too much, the table that does not fit is refused later, with its line.
    _ = world.reserve(sizes);
}

/// Returns those with a `spawn_step`, each with its place in the file.
fn add_soft<R: Scalar>(
    scene: &Scene,
    world: &mut World<R, Heap>,
    schedule: &mut Schedule,
) -> Result<Vec<(usize, SoftAssembly<R>)>, Fault> {
    let (mut late, mut totals) = (Vec::new(), Totals::default());
    for ((item, soft), id) in scene.spec.soft.iter().enumerate().zip(scene.first_soft..) {
        let assembly = soft.build(scene.folder(), &scene.names, id, &mut totals);
        let assembly = assembly.in_item("soft", item)?;
        match soft.spawn_step.filter(|step| step.0 > 0) {
            Some(step) => {
                schedule.at(step.0.into()).soft.push_back(late.len());
                late.push((item, assembly));
            }
            None => _ = soft.add_to(&scene.names, world, &assembly).in_item("soft", item)?,
        }
    }
    Ok(late)
}

fn add_joints<R: Scalar>(scene: &Scene, world: &mut World<R, Heap>) -> Result<(), Fault> {
    let (joints, order) = (&scene.spec.joint, scene.names.joints.in_order());
    let (ties, leaders) = ties(scene)?;
    for &(id, item) in &order {
        let is_coupled = ties[item].is_some() || leaders.contains(&JointId::from_bits(id.into()));
        let bodies = scene.names.pair(&joints[item].bodies);
        let added = bodies.and_then(|bodies| joints[item].add_to(world, id, bodies, is_coupled));
        added.in_item("joint", item)?;
    }
    // A leader may have a higher id than its follower.
    for &(id, item) in &order {
        if let Some(tie) = &ties[item] {
            tie.apply(world, JointId::from_bits(id.into())).in_item("joint", item)?;
        }
    }
    Ok(())
}

/// Each joint's coupling, in the order of the file, and the joints that lead one.
fn ties(scene: &Scene) -> Result<(Vec<Option<Tie>>, BTreeSet<JointId>), Fault> {
    let (mut ties, mut leaders) = (Vec::new(), BTreeSet::new());
    for (item, joint) in scene.spec.joint.iter().enumerate() {
        let tie = joint.tie(&scene.names.joints).in_item("joint", item)?;
        leaders.extend(tie.map(|tie| tie.leader));
        ties.push(tie);
    }
    Ok((ties, leaders))
}

pub(super) fn exclude<R: Scalar>(
    tables: &[ExclusionSpec],
    names: &Directory,
    world: &mut World<R, Heap>,
) -> Result<(), Fault> {
    let mut pairs = exclusions(tables, names)?.into_iter();
    pairs.try_for_each(|(bodies, item)| world.set_excluded(bodies, true).in_item("exclude", item))
}

/// The pairs to exclude, each with its first place in the file. The world keeps them sorted, so in
/// any other order each would move all that follow it.
fn exclusions(
    tables: &[ExclusionSpec],
    directory: &Directory,
) -> Result<BTreeMap<[BodyId; 2], usize>, Fault> {
    let (mut exclusions, mut count) = (BTreeMap::new(), 0);
    for (item, exclusion) in tables.iter().enumerate() {
        let names = &exclusion.bodies;
        count += names.len().saturating_mul(names.len().saturating_sub(1)) / 2;
        let bodies = match names.len() {
            ..2 => Err(Fault::new("an exclusion needs two bodies or more")),
            _ if count > MAX_EXCLUSIONS => {
                Err(Fault::new(format!("a scene's limit is {MAX_EXCLUSIONS} excluded pairs")))
            }
            _ => names.iter().map(|name| directory.body_id(name)).collect(),
        };
        let bodies: Vec<_> = bodies.at("bodies").in_item("exclude", item)?;
        for (index, &a) in bodies.iter().enumerate() {
            for &b in &bodies[..index] {
                exclusions.entry([a.min(b), a.max(b)]).or_insert(item);
            }
        }
    }
    Ok(exclusions)
}

/// The timing of a script, which is the same in every scalar.
#[derive(Clone, Default)]
struct Schedule {
    /// What is yet to start, by step count.
    pending: BTreeMap<u64, Due>,
    /// The changes that have started and not ended, by their place in the file.
    running: BTreeSet<usize>,
    /// The step count and the change at which the world stopped the last attempt.
    refused: Option<(u64, usize)>,
}

#[derive(Clone, Default)]
struct Due {
    /// Indices into the script's late bodies.
    bodies: VecDeque<usize>,
    /// Likewise into its late soft bodies.
    soft: VecDeque<usize>,
    /// Places in the file.
    changes: Vec<usize>,
}

impl Schedule {
    fn at(&mut self, step: u64) -> &mut Due {
        self.pending.entry(step).or_default()
    }

    fn add_changes(&mut self, scene: &Scene) -> Result<(), Fault> {
        for (item, change) in scene.spec.change.iter().enumerate() {
            change
                .check(&scene.names, &|body| body.index() >= scene.first_soft)
                .in_item("change", item)?;
            self.at(change.steps().start).changes.push(item);
        }
        Ok(())
    }

    fn update_running(&mut self, scene: &Scene, starting: &[usize], now: u64) {
        self.running.extend(starting);
        self.running.retain(|&item| scene.spec.change[item].steps().contains(&now));
    }
}
