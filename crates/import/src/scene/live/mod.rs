//! A scene's tables, applied to a world that is already running.
//!
//! One table may be many calls on the world. After a refusal some of them stay made, so a caller
//! that needs all or nothing restores a snapshot, and its copy of the [`Directory`].

mod additions;

use std::sync::Arc;

use instep::{BodyId, Heap, JointId, Scalar, World};
use serde::Deserialize;

pub use self::additions::{Added, Additions};
use super::Scene;
use super::change::ChangeSpec;
use super::names::Names;
pub use super::names::{Directory, Label};
pub use crate::shape::Allowance;
pub use crate::value::{LEAST_QUOTED, Whole};

/// Why a table was refused.
#[derive(Debug)]
#[non_exhaustive]
pub struct Refusal {
    /// The keys that lead to the fault, and its cause.
    pub message: String,
    /// The world's refusal behind it, or one of the same kind.
    pub reason: Option<instep::Error>,
}

impl Directory {
    /// That of a world which has just been built from a scene, or of an empty one.
    pub fn of(scene: Option<&Scene>) -> Self {
        let Some(scene) = scene else { return Self::reserving([0; 2]) };
        let mut names = scene.names.clone();
        // A scene's bodies may spawn late, so its indices are never given to others.
        names.bodies.reserved = Some(scene.body_index_end());
        names.joints.reserved = Some(names.joints.end());
        names
    }

    /// One without names, that sets aside this many indices of bodies and of joints.
    pub fn reserving([bodies, joints]: [u32; 2]) -> Self {
        let mut names = Self { bodies: Names::empty("body"), joints: Names::empty("joint") };
        (names.bodies.reserved, names.joints.reserved) = (Some(bodies), Some(joints));
        names
    }

    /// How many indices of bodies and of joints it sets aside.
    pub fn reserved(&self) -> [u32; 2] {
        [self.bodies.reserved, self.joints.reserved].map(Option::unwrap_or_default)
    }

    /// Every body that has a name, whether or not it is there.
    pub fn body_names(&self) -> impl Iterator<Item = (BodyId, &str)> {
        self.bodies.entries().map(|(id, name)| (BodyId::from_bits(id), name))
    }

    /// Likewise every joint.
    pub fn joint_names(&self) -> impl Iterator<Item = (JointId, &str)> {
        self.joints.entries().map(|(id, name)| (JointId::from_bits(id), name))
    }

    /// Names a body. Any other that had the name loses it.
    pub fn name_body(&mut self, id: BodyId, name: String) {
        self.bodies.rename(id.to_bits(), name);
    }

    /// Likewise a joint.
    pub fn name_joint(&mut self, id: JointId, name: String) {
        self.joints.rename(id.to_bits(), name);
    }

    /// Frees a body's name.
    pub fn forget_body(&mut self, id: BodyId) {
        self.bodies.forget(id.to_bits());
    }

    /// The id that a label stands for, whether or not that body is there.
    ///
    /// # Errors
    /// If no body has the name.
    pub fn body(&self, label: &Label) -> Result<BodyId, Refusal> {
        Ok(self.body_id(label)?)
    }

    /// Likewise of a joint.
    ///
    /// # Errors
    /// If no joint has the name.
    pub fn joint(&self, label: &Label) -> Result<JointId, Refusal> {
        Ok(JointId::from_bits(self.joints.find(label)?))
    }

    /// Joints also go when they break, and with either of their bodies.
    fn forget_lost_joints<R: Scalar>(&mut self, world: &World<R, Heap>) {
        let is_lost = |id: &u64| world.joint(JointId::from_bits(*id)).is_err();
        let lost: Vec<_> = self.joints.named_ids().filter(is_lost).collect();
        lost.into_iter().for_each(|id| self.joints.forget(id));
    }
}

/// A `[[change]]` table without a `step`.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct Change(ChangeSpec);

impl Change {
    /// Makes the change. `names` is copied only if it is shared, and loses a name.
    ///
    /// # Errors
    /// If its keys do not go together, or the world refuses it.
    #[inline(never)]
    pub fn apply<R: Scalar>(
        &self,
        names: &mut Arc<Directory>,
        world: &mut World<R, Heap>,
    ) -> Result<(), Refusal> {
        let Self(change) = self;
        change.check_has_no_step()?;
        // The world itself knows which bodies are soft, and says so.
        change.check(names, &|_| true)?;
        change.apply(names, world)?;
        if let (true, (Some(body), _)) = (change.removes(), change.subjects(names)?) {
            Arc::make_mut(names).forget_body(body);
        }
        Ok(())
    }
}
