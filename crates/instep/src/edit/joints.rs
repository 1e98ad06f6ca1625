//! Adding, changing and removing joints.

use instep_math::Pose;
use instep_solver::{self as solver, JointDef, Scalar};
use instep_store::Buffer;

use crate::capacity::{Resource, reserved};
use crate::envelope::Quantity;
use crate::error::Error;
use crate::id::{BodyId, JointId};
use crate::joint::{Joint, Mount};
use crate::state::{JointRecord, NONE};
use crate::storage::Storage;
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
    pub(super) fn insert_joint(&mut self, joint: &Joint<R>) -> Result<(), Error> {
        let id = self.state.joints.vacancy(joint.index)?;
        let (record, def) = self.plan_joint(joint)?;
        let [a, b] = joint.bodies.map(BodyId::index);
        let constraint = solver::Joint::new(a, b, def)?;
        let len = self.state.joints.len_with(id);
        Resource::Joints.fits(self.state.joints.slots.reserve(len))?;
        Resource::Joints.fits(self.index.roster.joints.reserve(len))?;
        Resource::Joints.fits(self.state.constraints.resize(len, constraint))?;

        if let Some(place) = self.state.constraints.get_mut(id.index() as usize) {
            *place = constraint;
        }
        self.link_joint(id, record);
        self.rejoin(joint.bodies);
        Ok(())
    }

    pub(super) fn replace_joint(&mut self, id: JointId, joint: &Joint<R>) -> Result<(), Error> {
        let old = *self.state.joints.get(id).ok_or(Error::NoJoint(id))?;
        let (record, def) = self.plan_joint(&Joint { bodies: old.bodies, ..*joint })?;
        let (Some(place), Some(constraint)) =
            (self.state.joints.get_mut(id), self.state.constraints.get_mut(id.index() as usize))
        else {
            return Err(Error::NoJoint(id));
        };
        // A controller that sets the same target in every step must not keep its robot awake.
        let is_same = *constraint.def() == def;
        constraint.set_def(def)?;
        *place = JointRecord { next: old.next, ..record };
        if record.collide != old.collide {
            self.rejoin(old.bodies);
        } else if !is_same {
            old.bodies.into_iter().for_each(|body| self.wake_body(body));
        }
        Ok(())
    }

    pub(super) fn delete_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.joint(id)?;
        self.unlink_joint(id);
        Ok(())
    }

    fn plan_joint(&self, joint: &Joint<R>) -> Result<(JointRecord<R>, JointDef<R>), Error> {
        let Joint { bodies: [a, b], kind, collide, tag, .. } = *joint;
        let poses = [self.body(a)?.pose(), self.body(b)?.pose()];
        if a == b {
            return Err(Error::SameBody);
        }
        let frames = match joint.mount {
            Mount::World { anchors, axis } => {
                JointDef::in_world(kind, poses, anchors, axis)?.frames
            }
            Mount::Local(frames) => frames,
        };
        let frames =
            [Quantity::Offset.check_pose(frames[0])?, Quantity::Offset.check_pose(frames[1])?];
        let record = JointRecord { bodies: [a, b], frames, collide, tag, next: [NONE; 2] };
        let mut def = JointDef::new(kind, self.about_centres(&record));
        (def.break_force, def.break_torque) = (joint.break_force, joint.break_torque);
        Ok((record, def))
    }

    /// A joint's frames as the solver wants them.
    fn about_centres(&self, joint: &JointRecord<R>) -> [Pose<R>; 2] {
        [0, 1].map(|end| {
            self.state
                .bodies
                .get(joint.bodies[end])
                .map_or(Pose::IDENTITY, |body| body.frame.inv_mul(&joint.frames[end]))
        })
    }

    /// Keeps a body's joints where they are on it, after its centre of mass has moved.
    pub(super) fn remount_joints(&mut self, body: BodyId) {
        let mut index = self.state.bodies.get(body).map_or(NONE, |body| body.first_joint);
        while S::LIMIT.joints > 0
            && let Some(joint) = self.state.joints.at(index)
        {
            let (frames, next) =
                (self.about_centres(joint), joint.next[joint.end_of(body.index())]);
            if let Some(constraint) = self.state.constraints.get_mut(index as usize) {
                let mut def = *constraint.def();
                def.frames = frames;
                let outcome = constraint.set_def(def);
                debug_assert!(outcome.is_ok(), "anchors and centres are both within the envelope");
            }
            index = next;
        }
    }

    /// Stores a joint in room that is reserved, at the head of both its bodies' lists.
    pub(crate) fn link_joint(&mut self, id: JointId, mut record: JointRecord<R>) {
        for (body, next) in record.bodies.into_iter().zip(&mut record.next) {
            if let Some(body) = self.state.bodies.get_mut(body) {
                *next = core::mem::replace(&mut body.first_joint, id.index());
            }
        }
        reserved(self.state.joints.insert(id, record));
    }

    pub(crate) fn unlink_joint(&mut self, id: JointId) {
        let state = &mut self.state;
        let Some(joint) = state.joints.get(id).copied() else { return };
        for (body, after) in joint.bodies.map(BodyId::index).into_iter().zip(joint.next) {
            let before =
                state.joints_of(body).find(|(_, each)| each.next[each.end_of(body)] == id.index());
            match before.map(|(index, _)| index).and_then(|index| state.joints.at_mut(index)) {
                Some(before) => before.next[before.end_of(body)] = after,
                None => {
                    state.bodies.at_mut(body).into_iter().for_each(|body| body.first_joint = after)
                }
            }
        }
        state.joints.remove(id);
        self.rejoin(joint.bodies);
    }

    /// Wakes two bodies and finds their pairs again, after a change in what holds or parts them.
    pub(super) fn rejoin(&mut self, bodies: [BodyId; 2]) {
        bodies.into_iter().for_each(|body| self.wake_body(body));
        // Either body's colliders find all the pairs, and a static body may have a great many.
        let is_static =
            |&body: &BodyId| self.state.bodies.get(body).is_none_or(|body| !body.is_awake());
        let body = if is_static(&bodies[0]) { bodies[1] } else { bodies[0] };
        self.state.enrol(body.index(), &mut self.index.roster);
    }
}
