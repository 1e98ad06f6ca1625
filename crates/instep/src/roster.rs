//! Who a step has work for, so that it spends nothing on the rest.

use instep_store::{Buffer, Full};

use crate::capacity::reserved;
use crate::storage::Storage;

#[derive(Clone)]
pub(crate) struct Roster<S: Storage> {
    /// For each body index, whether the next step moves it.
    pub(crate) awake_flags: S::Bodies<bool>,
    /// The indices of the awake bodies, sorted. Stale while `stirred`.
    pub(crate) awake: S::Bodies<u32>,
    /// The indices of the joints with an awake body and no disabled one, sorted. Stale while `stirred`.
    pub(crate) joints: S::Joints<u32>,
    /// Whether anything has woken, slept, come or gone since the lists were made.
    pub(crate) stirred: bool,
    pub(crate) moved_flags: S::Colliders<bool>,
    /// The pool slots of the colliders whose pairs must be found again.
    pub(crate) moved: S::Colliders<u32>,
}

impl<S: Storage> Roster<S> {
    pub(crate) const EMPTY: Self = Self {
        awake_flags: Buffer::EMPTY,
        awake: Buffer::EMPTY,
        joints: Buffer::EMPTY,
        stirred: false,
        moved_flags: Buffer::EMPTY,
        moved: Buffer::EMPTY,
    };

    pub(crate) fn reserve_bodies(&mut self, total: usize) -> Result<(), Full> {
        self.awake.reserve(total)?;
        self.awake_flags.resize(total.max(self.awake_flags.len()), false)
    }

    pub(crate) fn reserve_colliders(&mut self, total: usize) -> Result<(), Full> {
        self.moved.reserve(total)?;
        self.moved_flags.resize(total.max(self.moved_flags.len()), false)
    }

    #[inline]
    pub(crate) fn is_awake(&self, body: usize) -> bool {
        self.awake_flags.get(body) == Some(&true)
    }

    pub(crate) fn set_awake(&mut self, body: u32, awake: bool) {
        if let Some(flag) = self.awake_flags.get_mut(body as usize) {
            *flag = awake;
        }
        self.stirred = true;
    }

    pub(crate) fn list_awake(&mut self) {
        self.awake.clear();
        for (_, body) in self.awake_flags.iter().zip(0..u32::MAX).filter(|&(&awake, _)| awake) {
            reserved(self.awake.push(body));
        }
    }

    #[inline]
    pub(crate) fn has_moved(&self, slot: u32) -> bool {
        self.moved_flags.get(slot as usize) == Some(&true)
    }

    pub(crate) fn mark_moved(&mut self, slot: u32) {
        if let Some(flag @ false) = self.moved_flags.get_mut(slot as usize) {
            *flag = true;
            reserved(self.moved.push(slot));
        }
    }

    pub(crate) fn clear_moved(&mut self) {
        while let Some(slot) = self.moved.pop() {
            if let Some(flag) = self.moved_flags.get_mut(slot as usize) {
                *flag = false;
            }
        }
    }
}
