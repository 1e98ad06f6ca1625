//! A tree in a world, with all that a program has set on it.

use std::collections::BTreeMap;
use std::sync::Arc;

use instep_interface::{
    BodyEdit, BodyKind, JointKind as WorldJoint, MOTION_LENGTH, Motor, Push, View, World,
};
use instep_math::Vec3;

use super::arguments::LARGEST;
use super::clock::Clock;
use super::drive::Drive;
use super::filters::Filters;
use super::refusal::Outcome;
use super::rig::{FURTHEST_TRAVEL, Rig, limits};
use super::tree::{Coordinate, Frame, JointKind, State, Tree};
use super::value::{floats, numbers};

/// Per second. The most that a world accepts.
const MAX_DAMPING: f64 = 1000.0;

#[derive(Clone)]
pub(super) struct Multibody {
    pub(super) tree: Arc<Tree>,
    pub(super) rig: Rig,
    /// By link.
    pub(super) drives: Vec<Drive>,
    /// By link, for the next step.
    loads: BTreeMap<usize, Load>,
    /// The state as it was set, until the next step. To measure it again would round it.
    set: Option<State>,
    /// Whether its rig must be made anew before the world is stepped.
    ///
    /// That is how changes to its tree take effect. It also makes a body that was put somewhere forget the impulses
    /// of its past, so that an episode follows from its start alone.
    pub(super) is_stale: bool,
    /// Whether its state was reset since the last step, whose forces are then no longer its own.
    pub(super) was_reset: bool,
    /// By link: the motor that its joint has in the world.
    motors: Vec<Option<Motor>>,
    /// The links whose joints may be beyond their limits, which are then widened to them.
    strays: Vec<usize>,
}

/// On a link, in world axes. The force is at its centre of mass.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub(super) force: Vec3<f64>,
    pub(super) torque: Vec3<f64>,
}

impl Multibody {
    pub(super) fn new(tree: Tree, rig: Rig, state: State) -> Self {
        Self {
            drives: tree.links.iter().map(|link| Drive::new(link.joint.kind)).collect(),
            motors: vec![None; tree.links.len()],
            strays: strays(&tree, &state),
            tree: Arc::new(tree),
            rig,
            loads: BTreeMap::new(),
            set: Some(state),
            is_stale: false,
            was_reset: false,
        }
    }

    /// The inertial frame of a link.
    pub(super) fn centre(&self, world: View<'_>, link: usize) -> Outcome<Frame> {
        match &self.set {
            Some(state) if link == 0 => Ok(state.base),
            _ => Ok(self.rig.frame(world, link)?.carrying(&self.tree.links[link].inertial)),
        }
    }

    pub(super) fn coordinate(&self, world: View<'_>, link: usize) -> Outcome<Coordinate> {
        match &self.set {
            Some(state) => Ok(state.joints[link]),
            None => self.rig.coordinate(world, &self.tree, link),
        }
    }

    pub(super) fn state(&self, world: View<'_>) -> Outcome<State> {
        let joints = (0..self.tree.links.len()).map(|link| self.coordinate(world, link));
        Ok(State { base: self.centre(world, 0)?, joints: joints.collect::<Outcome<_>>()? })
    }

    /// Changes its state at once.
    pub(super) fn reset(&mut self, world: &mut World, change: impl FnOnce(&mut State)) -> Outcome {
        let mut state = self.state(world.view())?;
        change(&mut state);
        let is_far = state.joints.iter().any(|joint| joint.position.abs() > FURTHEST_TRAVEL);
        if is_far || self.rig.bodies[0].kind == BodyKind::Static && !state.base.is_still() {
            try_out(world, &self.tree, &state)?;
        }
        self.rig.place(world, &self.tree.frames(&state))?;
        (self.set, self.is_stale, self.was_reset) = (Some(state), true, true);
        Ok(())
    }

    /// Changes its tree.
    pub(super) fn edit(
        &mut self,
        world: &World,
        change: impl FnOnce(&mut Tree) -> Outcome,
    ) -> Outcome {
        let (mut tree, mut state) = (Tree::clone(&self.tree), self.state(world.view())?);
        change(&mut tree)?;
        if tree.is_fixed() && !self.tree.is_fixed() {
            state.base = Frame::at(state.base.pose);
        }
        try_out(world, &tree, &state)?;
        (self.tree, self.set, self.is_stale) = (Arc::new(tree), Some(state), true);
        Ok(())
    }

    /// Adds to what acts on a link through the next step.
    pub(super) fn load(&mut self, link: usize, more: Load) -> Outcome {
        let old = self.loads.get(&link).copied().unwrap_or_default();
        let sum = Load { force: old.force + more.force, torque: old.torque + more.torque };
        let greatest = sum.force.abs().max(sum.torque.abs()).max_element();
        require!(
            greatest <= LARGEST,
            "the force and the torque on a link must be within ±{LARGEST:e}"
        );
        self.loads.insert(link, sum);
        Ok(())
    }

    /// Replaces its rig. Whatever was attached to the old one is gone.
    pub(super) fn renew(&mut self, world: &mut World, id: i32, filters: &Filters) -> Outcome {
        let state = self.state(world.view())?;
        try_out(world, &self.tree, &state)?;
        self.rig.remove(world);
        self.strays = strays(&self.tree, &state);
        let state = self.set.insert(state);
        self.rig = Rig::spawn(world, (id, &self.tree), state, filters)?;
        self.motors.fill(None);
        self.is_stale = false;
        Ok(())
    }

    /// Sets the motors, the damping and the forces of the world's next step.
    pub(super) fn prepare(&mut self, world: &mut World, clock: &Clock) -> Outcome {
        for link in 1..self.tree.links.len() {
            self.drive(world, link, clock)?;
        }
        self.loads.iter().try_for_each(|(&link, load)| self.push(world, link, load))?;
        self.narrow_limits(world)?;
        self.damp(world)?;
        (self.set, self.was_reset) = (None, false);
        Ok(())
    }

    fn drive(&mut self, world: &mut World, link: usize, clock: &Clock) -> Outcome {
        let (drive, joint) = (&self.drives[link], &self.tree.links[link].joint);
        let Some(id) = self.rig.joint(link).filter(|_| joint.kind != JointKind::Fixed) else {
            return Ok(());
        };
        if joint.kind == JointKind::Spherical {
            let now = self.coordinate(world.view(), link)?;
            let mut definition = world.view().joint(id)?.definition;
            if let WorldJoint::General(axes) = &mut definition.kind {
                (axes[3..].iter_mut().zip(drive.motors(&now, clock)))
                    .for_each(|(it, new)| it.motor = new);
            }
            world.set_joint(id, &definition)?;
            return self.exert(world, link, drive.effort);
        }
        let motor = drive.motor(world.view(), id, clock)?;
        if motor != self.motors[link] {
            world.set_motor(id, motor)?;
            self.motors[link] = motor;
        }
        if drive.is_off() { Ok(()) } else { self.exert(world, link, joint.axis * drive.effort.x) }
    }

    /// Has widened limits follow their joints back.
    fn narrow_limits(&mut self, world: &mut World) -> Outcome {
        for link in std::mem::take(&mut self.strays) {
            let (Some(id), joint) = (self.rig.joint(link), &self.tree.links[link].joint) else {
                continue;
            };
            let mut state = world.view().joint(id)?;
            let range = joint.range_at(state.position.to_f64());
            if let WorldJoint::Hinge(axis) | WorldJoint::Slider(axis) = &mut state.definition.kind {
                axis.limits = limits(joint.kind, range);
            }
            world.set_joint(id, &state.definition)?;
            self.strays.extend((range != joint.ranges[0]).then_some(link));
        }
        Ok(())
    }

    /// Puts an effort on a link, in its own axes, and the reaction on its parent.
    fn exert(&self, world: &mut World, link: usize, effort: Vec3<f64>) -> Outcome {
        if effort == Vec3::ZERO {
            return Ok(());
        }
        let (own, pose) = (&self.tree.links[link], self.rig.frame(world.view(), link)?.pose);
        for (link, sign) in [(link, 1.0), (own.parent, -1.0)] {
            let effort = numbers(pose.transform_vector(effort) * sign);
            let push = match own.joint.kind {
                JointKind::Prismatic => Push::ForceAt(effort, numbers(pose.position)),
                _ => Push::Torque(effort),
            };
            world.push_body(self.rig.body(link), &push)?;
        }
        Ok(())
    }

    fn push(&self, world: &mut World, link: usize, &Load { force, torque }: &Load) -> Outcome {
        let (body, centre) = (self.rig.body(link), self.centre(world.view(), link)?.pose.position);
        world.push_body(body, &Push::ForceAt(numbers(force), numbers(centre)))?;
        Ok(world.push_body(body, &Push::Torque(numbers(torque)))?)
    }

    /// Bullet's damping has a quadratic part: `dv/dt = -k (1 + |v|) v`, and the same for spin.
    fn damp(&self, world: &mut World) -> Outcome {
        let [linear, angular] = self.tree.damping;
        let rate =
            |k: f64, speed: [f64; 3]| (k * (1.0 + Vec3::from(speed).length())).min(MAX_DAMPING);
        let is_damped = linear > 0.0 || angular > 0.0;
        for body in self.rig.bodies.iter().filter(|it| is_damped && it.kind == BodyKind::Dynamic) {
            let mut rows = [[0.0; MOTION_LENGTH]];
            world.view().read_motions(&[body.id], &mut rows)?;
            let [[.., u, v, w, p, q, r]] = rows;
            let rates = [rate(linear, [u, v, w]), rate(angular, [p, q, r])];
            world.edit_body(body.id, &BodyEdit::Damping(rates[0].into(), rates[1].into()))?;
        }
        Ok(())
    }

    /// Ends what lasts for one of PyBullet's steps, and holds its joints to their greatest speed.
    pub(super) fn conclude(&mut self, world: &mut World) -> Outcome {
        self.loads.clear();
        self.drives.iter_mut().for_each(|drive| drive.effort = Vec3::ZERO);
        let Some(most) = self.tree.max_speed else { return Ok(()) };
        let mut state = self.state(world.view())?;
        if state.joints.iter().all(|joint| joint.speed.abs().max_element() <= most) {
            return Ok(());
        }
        for joint in &mut state.joints {
            joint.speed = joint.speed.map(|part| part.clamp(-most, most));
        }
        self.rig.place(world, &self.tree.frames(&state))
    }

    /// The force and the torque of the parent on a link, in its inertial frame, and its motor's mean effort.
    pub(super) fn reaction(
        &self,
        world: View<'_>,
        link: usize,
    ) -> Outcome<([Vec3<f64>; 2], Vec3<f64>)> {
        let Some(id) = self.rig.joint(link) else { return Ok(Default::default()) };
        let (own, joint) = (&self.tree.links[link], world.joint(id)?);
        let [force, torque] = [joint.force, joint.torque].map(floats);
        let effort = match own.joint.kind {
            // A spherical joint bears no torque but its motor's.
            JointKind::Spherical => {
                self.rig.frame(world, link)?.pose.inverse_transform_vector(torque)
            }
            _ if self.drives[link].is_off() => Vec3::ZERO,
            _ => Vec3::X * joint.effort.to_f64(),
        };
        if !own.joint.has_sensor {
            return Ok(([Vec3::ZERO; 2], effort));
        }
        let (anchor, centre) = (self.rig.frame(world, link)?.pose, self.centre(world, link)?.pose);
        // PyBullet leaves out what the motor gives along the joint's axis.
        let given = anchor.transform_vector(own.joint.axis * joint.effort.to_f64());
        let (force, torque) = match own.joint.kind {
            JointKind::Revolute => (force, torque - given),
            JointKind::Prismatic => (force - given, torque),
            _ => (force, torque),
        };
        let torque = torque + (anchor.position - centre.position).cross(force);
        Ok(([force, torque].map(|vector| centre.inverse_transform_vector(vector)), effort))
    }
}

fn strays(tree: &Tree, state: &State) -> Vec<usize> {
    let is_stray = |&link: &usize| {
        let joint = &tree.links[link].joint;
        joint.range_at(state.joints[link].position) != joint.ranges[0]
    };
    (1..tree.links.len()).filter(is_stray).collect()
}

/// Makes sure, in an empty world, that [`Multibody::renew`] will not be refused.
fn try_out(like: &World, tree: &Tree, state: &State) -> Outcome {
    Rig::spawn(&mut World::new(like.scalar()), (0, tree), state, &Filters::default()).map(drop)
}
