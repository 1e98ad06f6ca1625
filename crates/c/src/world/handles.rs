//! What the library owns for its caller: worlds, snapshots and shapes.
//!
//! The caller holds only a number, which is never reused and is of one kind. So a stale one is
//! refused, even while another thread destroys its object.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError, RwLock};

use instep_interface as rust;

use crate::convert::{FromRust, ToC};
use crate::pointers::List;
use crate::status::{Code, Refusal, Result, Status, call};

/// Names a world within this process. Zero names none.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WorldId {
    pub bits: u64,
}

/// A world, and the bytes of its recording that the caller has yet to take.
pub(super) struct Held {
    pub(super) world: rust::World,
    pub(super) recorded: Vec<u8>,
}

pub(super) static WORLDS: Table<Held> = Table::new("world");

static NEXT: AtomicU64 = AtomicU64::new(1);

pub(super) struct Table<T> {
    noun: &'static str,
    /// Its lock is held only to look up, and no panic can leave the map half changed.
    objects: RwLock<BTreeMap<u64, Arc<RwLock<T>>>>,
}

impl<T> Table<T> {
    pub(super) const fn new(noun: &'static str) -> Self {
        Self { noun, objects: RwLock::new(BTreeMap::new()) }
    }

    pub(super) fn insert(&self, object: T) -> u64 {
        let (id, object) = (NEXT.fetch_add(1, Relaxed), Arc::new(RwLock::new(object)));
        self.objects.write().unwrap_or_else(PoisonError::into_inner).insert(id, object);
        id
    }

    pub(super) fn remove(&self, id: u64) -> Result {
        let removed = self.objects.write().unwrap_or_else(PoisonError::into_inner).remove(&id);
        removed.map(drop).ok_or_else(|| self.missing())
    }

    pub(super) fn read<U>(&self, id: u64, read: impl FnOnce(&T) -> Result<U>) -> Result<U> {
        read(&*self.find(id)?.read().map_err(|_| self.broken())?)
    }

    pub(super) fn write<U>(&self, id: u64, write: impl FnOnce(&mut T) -> Result<U>) -> Result<U> {
        write(&mut *self.find(id)?.write().map_err(|_| self.broken())?)
    }

    fn find(&self, id: u64) -> Result<Arc<RwLock<T>>> {
        let objects = self.objects.read().unwrap_or_else(PoisonError::into_inner);
        objects.get(&id).cloned().ok_or_else(|| self.missing())
    }

    fn missing(&self) -> Refusal {
        Refusal::new(Code::NoObject, format!("the {} was destroyed, or never made", self.noun))
    }

    fn broken(&self) -> Refusal {
        Refusal::new(
            Code::Internal,
            format!("an earlier fault left the {} half changed", self.noun),
        )
    }
}

/// The forms that an exported function on a world takes. None changes it before its output is checked.
impl WorldId {
    pub(super) fn change(self, change: impl FnOnce(&mut rust::World) -> Result) -> Status {
        call(|| WORLDS.write(self.bits, |held| change(&mut held.world)))
    }

    pub(super) fn add<T, C: FromRust<T>>(
        self,
        id: Result<&mut C>,
        add: impl FnOnce(&mut rust::World) -> Result<T>,
    ) -> Status {
        self.change(|world| {
            let id = id?;
            *id = add(world)?.to_c();
            Ok(())
        })
    }

    pub(super) fn get<T, C: FromRust<T>>(
        self,
        output: Result<&mut C>,
        get: impl FnOnce(rust::View<'_>) -> Result<T>,
    ) -> Status {
        self.read(|view| {
            *output? = get(view)?.to_c();
            Ok(())
        })
    }

    pub(super) fn list<T, C: FromRust<T>>(
        self,
        list: Result<List<'_, C>>,
        items: impl FnOnce(rust::View<'_>) -> Result<Vec<T>>,
    ) -> Status {
        self.read(|view| list?.fill(items(view)?.iter().map(ToC::to_c)))
    }

    pub(super) fn read(self, read: impl FnOnce(rust::View<'_>) -> Result) -> Status {
        call(|| WORLDS.read(self.bits, |held| read(held.world.view())))
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::status::instep_error_message;

    #[test]
    fn a_panic_becomes_a_status_and_the_world_that_it_was_changing_can_only_be_destroyed() {
        let [broken, other] = [(); 2].map(|()| {
            let world = rust::World::new(rust::ScalarKind::Fixed);
            WorldId { bits: WORLDS.insert(Held { world, recorded: Vec::new() }) }
        });
        let internal = Status::of(Code::Internal);
        assert_eq!(broken.change(|_| panic!("planted")), internal);
        // SAFETY: the message ends with a zero, and lasts until the next refusal.
        let message = unsafe { CStr::from_ptr(instep_error_message()) };
        assert_eq!(message, c"a fault in Instep: planted");

        assert_eq!(broken.read(|_| Ok(())), internal);
        assert_eq!(other.change(|world| Ok(world.step()?)), Status::OK);
        assert!(WORLDS.remove(broken.bits).is_ok());
    }
}
