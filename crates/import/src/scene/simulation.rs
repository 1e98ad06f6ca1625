//! A world that was built from a scene, and the part of the scene's script that is still to come.

use std::collections::{BTreeMap, BTreeSet};

use instep::{Heap, Scalar, World};

use super::Scene;
use super::blame::{Fault, Within};
use super::body::Assembly;
use super::robot::Performer;
use crate::{ImportError, ShapeLoader};

/// A running scene. Made by [`Scene::build`].
pub struct Simulation<'a, R: Scalar> {
    /// The world, which the caller is free to read and change between steps.
    pub world: World<R, Heap>,
    scene: &'a Scene,
    /// What is yet to start, by step count.
    cues: BTreeMap<u64, Cue<R>>,
    /// The changes that have started and not ended, by their place in the file.
    running: BTreeSet<usize>,
    robots: Vec<Performer<R>>,
}

impl<R: Scalar> std::fmt::Debug for Simulation<'_, R> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Simulation").field("world", &self.world).finish_non_exhaustive()
    }
}

/// Bodies to add and changes to start, each with its place in the file.
struct Cue<R: Scalar> {
    bodies: Vec<(usize, Assembly<R>)>,
    changes: Vec<usize>,
}

impl Scene {
    /// Builds the world as it stands before the first step.
    ///
    /// # Errors
    /// If a value is outside what a world accepts, a name is unknown, or a mesh cannot be read.
    pub fn build<R: Scalar>(&self) -> Result<Simulation<'_, R>, ImportError> {
        Simulation::new(self).map_err(|fault| self.locate(fault))
    }
}

impl<'a, R: Scalar> Simulation<'a, R> {
    /// Makes the changes that are due, and steps the world.
    ///
    /// # Errors
    /// If the world refuses a change or the step.
    pub fn step(&mut self) -> Result<(), ImportError> {
        self.apply_changes()?;
        let number = self.world.step_count() + 1;
        self.world.step().map_err(|error| {
            ImportError::new(format!("step {number}: {error}")).in_file(&self.scene.path)
        })
    }

    /// The first half of [`step`](Self::step), for a caller that steps the world itself: adds the
    /// bodies that are due and then makes the changes, in the order of the file. Call it once a step.
    ///
    /// # Errors
    /// If the world refuses a change, such as one to a body that is gone.
    pub fn apply_changes(&mut self) -> Result<(), ImportError> {
        let now = self.world.step_count();
        self.play(now).map_err(|fault| self.scene.locate(fault.after(now)))
    }

    fn new(scene: &'a Scene) -> Result<Self, Fault> {
        let (spec, folder) = (&scene.spec, scene.path.parent().unwrap_or(&scene.path));
        let world = spec.world.build().at("world")?;
        let mut this = Self {
            world,
            scene,
            cues: BTreeMap::new(),
            running: BTreeSet::new(),
            robots: Vec::new(),
        };

        let mut shapes = ShapeLoader::new(folder);
        for (id, item) in scene.bodies.in_order() {
            let body = &spec.body[item];
            let assembly = body.build(id, spec.world.plane, &mut shapes).in_item("body", item)?;
            match body.spawn_step.filter(|step| step.0 > 0) {
                Some(step) => this.cue(step.0.into()).bodies.push((item, assembly)),
                None => assembly.add_to(&mut this.world).in_item("body", item)?,
            }
        }
        for (item, loaded) in &scene.robots {
            this.robots
                .push(spec.robot[*item].add_to(&mut this.world, loaded).in_item("robot", *item)?);
        }
        for (id, item) in scene.joints.in_order() {
            let joint = &spec.joint[item];
            let added = scene
                .pair(&joint.bodies)
                .and_then(|bodies| joint.add_to(&mut this.world, id, bodies));
            added.in_item("joint", item)?;
        }
        // The world keeps these sorted, so in any other order each would move all that follow it.
        let mut exclusions = BTreeMap::new();
        for (item, exclusion) in spec.exclude.iter().enumerate() {
            let [a, b] = scene.pair(&exclusion.bodies).in_item("exclude", item)?;
            exclusions.entry([a.min(b), a.max(b)]).or_insert(item);
        }
        for (bodies, item) in exclusions {
            this.world.set_excluded(bodies, true).in_item("exclude", item)?;
        }
        for (item, change) in spec.change.iter().enumerate() {
            change.check(scene).in_item("change", item)?;
            this.cue(change.steps().start).changes.push(item);
        }
        Ok(this)
    }

    fn cue(&mut self, step: u64) -> &mut Cue<R> {
        self.cues.entry(step).or_insert(Cue { bodies: Vec::new(), changes: Vec::new() })
    }

    fn play(&mut self, now: u64) -> Result<(), Fault> {
        if let Some(Cue { bodies, changes }) = self.cues.remove(&now) {
            for (item, assembly) in bodies {
                assembly.add_to(&mut self.world).in_item("body", item)?;
            }
            self.running.extend(changes);
        }
        self.robots.iter_mut().try_for_each(|robot| robot.drive(&mut self.world))?;
        let script = &self.scene.spec.change;
        self.running.retain(|item| script[*item].steps().contains(&now));
        let mut due = self.running.iter();
        due.try_for_each(|&item| {
            script[item].apply(self.scene, &mut self.world).in_item("change", item)
        })
    }
}
