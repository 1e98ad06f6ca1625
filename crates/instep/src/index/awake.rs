//! The awake set: who a step has work for, so that it spends nothing on the rest.

use instep_math::Real;
use instep_store::{Buffer, Full};

use crate::base::error::reserved;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::base::table::table;
use crate::state::bodies::Bodies;
use crate::state::joints::Joints;

table! {
    struct AwakeSet<S: Storage> {
        /// For each body index, whether the next step moves it.
        flags: S::Bodies<bool> => Bodies,
        /// The indices of the awake bodies, sorted. Stale while `dirty`.
        pub(crate) bodies: S::Bodies<u32> => Bodies,
        /// The indices of the joints with an awake body and no disabled one, sorted. Stale while `dirty`.
        pub(crate) joints: S::Joints<u32> => Joints,
        /// Whether anything has woken, slept, come or gone since the lists were made.
        pub(crate) dirty: bool,
    }
}

impl<S: Storage> AwakeSet<S> {
    pub(crate) fn reserve_bodies(&mut self, total: usize) -> Result<(), Full> {
        self.bodies.reserve(total)?;
        self.flags.resize(total.max(self.flags.len()), false)
    }

    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn contains(&self, body: u32) -> bool {
        self.flags.get(body as usize) == Some(&true)
    }

    pub(crate) fn set(&mut self, body: u32, awake: bool) {
        if let Some(flag) = self.flags.get_mut(body as usize) {
            *flag = awake;
        }
        self.dirty = true;
    }

    /// Makes the lists afresh from the flags.
    pub(crate) fn rebuild<R: Real>(&mut self, bodies: &Bodies<R, S>, joints: &Joints<R, S>) {
        self.dirty = false;
        self.bodies.clear();
        for (_, body) in self.flags.iter().zip(0..u32::MAX).filter(|&(&awake, _)| awake) {
            reserved(self.bodies.push(body));
        }
        self.joints.clear();
        for (id, joint) in joints.iter().take(S::LIMIT.joints) {
            let is_awake = |body: &BodyId| self.contains(body.index());
            if joint.bodies.iter().any(is_awake) && joint.is_enabled::<S>(bodies) {
                reserved(self.joints.push(id.index()));
            }
        }
    }
}
