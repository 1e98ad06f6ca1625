//! The bodies that joints and couplings hold together, and their poses part way through a step.
//!
//! A limb moves on an arc, so if each took the straight way between its two poses, every joint
//! would be open in between. Instead each limb hangs from a parent in a spanning tree, and it is
//! the joint between them that is interpolated. That also keeps limits and gears, which are linear
//! in joint coordinates. A joint that closes a loop opens by the square of the step's turns.

use core::ops::Range;

use instep_math::{Pose, Real, Vec3};
use instep_solver::{BodyKind, JointKind, Scalar};

use super::Sweeper;
use super::legs::within_locks;
use crate::base::storage::Storage;
use crate::state::joints::{JointRecord, joints_of, partners_of};
use crate::state::slots::NONE;

/// Stands for the place of a limb that is not yet in the tree.
const FOUND: u32 = NONE - 1;

/// The slots that it takes to sweep any assembly of a world: one for each joint, and for each limb.
pub const fn assembly_room(bodies: usize, joints: usize) -> usize {
    let ends = joints.saturating_mul(2);
    let limbs = if bodies < ends { bodies } else { ends };
    if limbs < joints { joints } else { limbs }
}

/// An element of two lists, which share a buffer.
#[derive(Clone, Copy)]
pub(crate) struct AssemblySlot<R> {
    /// By the index of a joint: the places of its two bodies among their assembly's limbs, or
    /// [`NONE`]. They outlast the assembly, and so tell which bodies have been swept.
    places: [u32; 2],
    /// By place, with parents before their children.
    pub(super) limb: Limb<R>,
}

impl<R: Real> AssemblySlot<R> {
    pub(super) const EMPTY: Self = Self {
        places: [NONE; 2],
        limb: Limb { body: NONE, joint: NONE, leg: [Pose::IDENTITY; 2] },
    };
}

/// An awake dynamic body with a joint.
#[derive(Clone, Copy)]
pub(super) struct Limb<R> {
    pub(super) body: u32,
    /// The index of the joint that it hangs from, or [`NONE`] at a floating root.
    joint: u32,
    /// Of its centre of mass, before and after the part of the step that is being swept.
    pub(super) leg: [Pose<R>; 2],
}

pub(super) struct Assembly<'a, R: Scalar, S: Storage> {
    pub(super) sweeper: &'a Sweeper<'a, R, S>,
    slots: &'a mut [AssemblySlot<R>],
    /// How many limbs it has.
    pub(super) len: u32,
    /// Whether it hangs from a body that is not dynamic.
    pub(super) is_anchored: bool,
}

impl<'a, R: Scalar, S: Storage> Assembly<'a, R, S> {
    /// That of a limb, unless it was gathered before in these slots. The tree follows from the ids
    /// and masses alone, whichever limb it is found from.
    pub(super) fn gather(
        sweeper: &'a Sweeper<'a, R, S>,
        slots: &'a mut [AssemblySlot<R>],
        limb: u32,
    ) -> Option<Self> {
        let mut assembly = Self { sweeper, slots, len: 0, is_anchored: false };
        if assembly.place_of(limb) != NONE {
            return None;
        }
        let span = assembly.flood(limb);
        assembly.len = 0;

        span.clone().for_each(|joint| assembly.hang_from_anchor(joint, false));
        let mut cursors = [0; 2];
        assembly.grow(&mut cursors);
        for joint in span.clone() {
            assembly.hang_from_anchor(joint, true);
            assembly.grow(&mut cursors);
        }
        while let Some(root) = assembly.heaviest_left(span.clone()) {
            assembly.push(root, NONE, assembly.len);
            assembly.grow(&mut cursors);
        }
        Some(assembly)
    }

    pub(super) fn limb(&self, place: u32) -> Option<Limb<R>> {
        self.slots.get(place as usize).filter(|_| place < self.len).map(|slot| slot.limb)
    }

    /// The limb with this body index, if it is one of this assembly's.
    pub(super) fn limb_of(&self, body: u32) -> Option<Limb<R>> {
        self.limb(self.place_of(body)).filter(|limb| limb.body == body)
    }

    /// Starts each limb's next leg where its last one ended, and ends it where the limb is at `time`,
    /// if the bodies that are not dynamic are where they are at `anchor_time`.
    pub(super) fn advance(&mut self, time: R, anchor_time: R) {
        for place in 0..self.len {
            let pose = self.limb(place).and_then(|limb| self.pose_at(&limb, time, anchor_time));
            if let Some((slot, pose)) = self.slots.get_mut(place as usize).zip(pose) {
                slot.limb.leg = [slot.limb.leg[1], pose];
            }
        }
    }

    /// Starts each limb's next leg where its last one ended, and has it go straight on by `shift`.
    pub(super) fn translate(&mut self, shift: Vec3<R>) {
        for slot in self.slots.iter_mut().take(self.len as usize) {
            let [_, pose] = slot.limb.leg;
            slot.limb.leg = [pose, Pose::new(pose.position + shift, pose.rotation)];
        }
    }

    /// Takes each limb back to the start of its leg.
    pub(super) fn retreat(&mut self) {
        let slots = self.slots.iter_mut().take(self.len as usize);
        slots.for_each(|slot| slot.limb.leg[1] = slot.limb.leg[0]);
    }

    /// Its parent must have been posed.
    fn pose_at(&self, limb: &Limb<R>, time: R, anchor_time: R) -> Option<Pose<R>> {
        let sweeper = self.sweeper;
        let own = sweeper.ends(limb.body)?;
        if time == R::ZERO && anchor_time == R::ZERO {
            return Some(own[0]);
        }
        let free = sweeper.path(limb.body, R::ZERO)?.at(time);
        let Some(joint) = sweeper.joints.at(limb.joint) else {
            return Some(Pose::new(free.position, free.rotation.renormalize()));
        };
        let (end, def) =
            (joint.end_of(limb.body), sweeper.solver_joints.get(limb.joint as usize)?.def());
        let (parent, frame) = (joint.bodies[1 - end].index(), def.frames[end]);
        let parents_frame = def.frames[1 - end];
        let mount = match self.limb_of(parent) {
            Some(parent) => parent.leg[1],
            None => sweeper.path(parent, R::ZERO)?.at(anchor_time),
        } * parents_frame;

        // The parent's frame and the limb's, before the step and after it.
        let parents = sweeper.ends(parent)?.map(|pose| pose * parents_frame);
        let frames = [[parents[0], own[0] * frame], [parents[1], own[1] * frame]];
        let (anchor, rotation) = match def.kind {
            // These pass on no turn, so a parent that spins must not whirl the limb about.
            JointKind::Ball { .. } | JointKind::Distance(_) => {
                let [before, after] = frames.map(|[parent, own]| own.position - parent.position);
                let direction = before.lerp(after, time).try_normalize().unwrap_or(Vec3::ZERO);
                let length = before.length().lerp(after.length(), time);
                (mount.position + direction * length, free.rotation)
            }
            _ => {
                let relative = frames.map(|[parent, own]| match end {
                    1 => parent.inv_mul(&own),
                    _ => own.inv_mul(&parent),
                });
                let between = relative[0].lerp(&relative[1], time);
                let own = mount * if end == 1 { between } else { between.inverse() };
                (own.position, own.rotation * frame.rotation.inverse())
            }
        };

        // The straight way holds a lock exactly, and rounding through a joint would not.
        let locks = sweeper.solver_bodies.get(limb.body as usize)?.locks();
        let rotation = if locks.angular == [false; 3] { rotation } else { free.rotation };
        let rotation = rotation.renormalize();
        let position = within_locks(locks, anchor - rotation * frame.position, free.position);
        Some(Pose::new(position, rotation))
    }

    /// Marks every limb of the assembly as [`FOUND`], and returns a range that has all their joints.
    fn flood(&mut self, first: u32) -> Range<u32> {
        let (bodies, joints) = (&*self.sweeper.bodies, self.sweeper.joints);
        let (mut lowest, mut highest, mut place) = (NONE, 0, 0);
        self.push(first, NONE, FOUND);
        while let Some(limb) = self.limb(place) {
            place += 1;
            for (index, joint) in joints_of::<R, S>(limb.body, bodies, joints) {
                (lowest, highest) = (lowest.min(index), highest.max(index));
                if !self.sweeper.holds(index, joint) {
                    continue;
                }
                let partners = partners_of::<R, S>(index, joints);
                let sweeper = self.sweeper;
                let linked = partners
                    .filter(|&(index, each)| sweeper.holds(index, each))
                    .chain([(index, joint)]);
                for body in linked.flat_map(|(_, each)| each.bodies) {
                    if self.is_limb(body.index()) && self.place_of(body.index()) == NONE {
                        self.push(body.index(), NONE, FOUND);
                    }
                }
            }
        }
        lowest..highest + 1
    }

    /// Adds the limb of a joint whose other body is not dynamic.
    fn hang_from_anchor(&mut self, index: u32, by_distance: bool) {
        if let Some(joint) = self.sweeper.joints.at(index)
            && self.sweeper.holds(index, joint)
            && self.is_distance(index) == by_distance
        {
            let [a, b] = joint.bodies.map(|body| body.index());
            for (limb, anchor) in [(a, b), (b, a)] {
                if self.place_of(limb) == FOUND && !self.is_limb(anchor) {
                    self.is_anchored = true;
                    self.push(limb, index, self.len);
                }
            }
        }
    }

    /// Adds all that hangs from the limbs so far, breadth first. Distance joints are taken last, as
    /// they are often springs beside a stiffer joint. Each cursor is the next limb to look at, for
    /// the other joints and for those.
    fn grow(&mut self, cursors: &mut [u32; 2]) {
        loop {
            let by_distance = cursors[0] >= self.len;
            let cursor = &mut cursors[usize::from(by_distance)];
            let Some(parent) = self.limb(*cursor).map(|limb| limb.body) else { return };
            // The order of a body's own list of joints depends on history, and that of indices does not.
            let children = self.active_joints(parent).filter_map(|(index, joint)| {
                let child = joint.bodies[1 - joint.end_of(parent)].index();
                let is_next =
                    self.is_distance(index) == by_distance && self.place_of(child) == FOUND;
                is_next.then_some((index, child))
            });
            match children.min() {
                Some((joint, child)) => self.push(child, joint, self.len),
                None => *cursor += 1,
            }
        }
    }

    /// The limb that is least thrown about, of those not yet in the tree, and so the best root.
    fn heaviest_left(&self, span: Range<u32>) -> Option<u32> {
        let ends = span.filter_map(|joint| self.sweeper.joints.at(joint));
        let bodies = ends.flat_map(|joint| joint.bodies).map(|body| body.index());
        let weighed = bodies.filter(|&body| self.place_of(body) == FOUND).filter_map(|body| {
            Some((body, self.sweeper.solver_bodies.get(body as usize)?.mass().mass))
        });
        weighed.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|best| best.0)
    }

    /// Lists a limb, and notes `place` at its end of each of its joints.
    fn push(&mut self, body: u32, joint: u32, place: u32) {
        let (bodies, joints) = (&*self.sweeper.bodies, self.sweeper.joints);
        for (index, record) in joints_of::<R, S>(body, bodies, joints) {
            if let Some(slot) = self.slots.get_mut(index as usize) {
                slot.places[record.end_of(body)] = place;
            }
        }
        if let Some(slot) = self.slots.get_mut(self.len as usize) {
            (slot.limb.body, slot.limb.joint) = (body, joint);
            self.len += 1;
        }
    }

    fn place_of(&self, body: u32) -> u32 {
        let (bodies, joints) = (&*self.sweeper.bodies, self.sweeper.joints);
        let place = joints_of::<R, S>(body, bodies, joints).next().and_then(|(index, joint)| {
            Some(self.slots.get(index as usize)?.places[joint.end_of(body)])
        });
        place.unwrap_or(NONE)
    }

    fn active_joints(
        &self,
        body: u32,
    ) -> impl Iterator<Item = (u32, &'a JointRecord<R>)> + use<'a, R, S> {
        let sweeper = self.sweeper;
        let joints = joints_of::<R, S>(body, sweeper.bodies, sweeper.joints);
        joints.filter(move |&(index, joint)| sweeper.holds(index, joint))
    }

    fn is_limb(&self, body: u32) -> bool {
        let is_dynamic =
            self.sweeper.bodies.at(body).is_some_and(|body| body.kind == BodyKind::Dynamic);
        is_dynamic && self.sweeper.awake.contains(body)
    }

    fn is_distance(&self, joint: u32) -> bool {
        let kind = self.sweeper.solver_joints.get(joint as usize).map(|joint| &joint.def().kind);
        matches!(kind, Some(JointKind::Distance(_)))
    }
}

impl<R: Scalar, S: Storage> Sweeper<'_, R, S> {
    /// Whether a joint is enabled, and the solver has not just broken it.
    fn holds(&self, index: u32, joint: &JointRecord<R>) -> bool {
        joint.is_enabled::<S>(self.bodies)
            && self.solver_joints.get(index as usize).is_some_and(|joint| !joint.is_broken())
    }
}
