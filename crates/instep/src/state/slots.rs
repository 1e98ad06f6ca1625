//! A table of objects by id, in which a new object takes the lowest free index.

use core::marker::PhantomData;

use instep_math::{Hashed, hashed_fields};
use instep_store::{Buffer, Full};

use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::id::{MAX_GENERATION, MAX_INDEX, SlotId};
use crate::base::table::{Pass, Resize, Table, Usage};

/// Ends a linked list of indices.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct Slot<T> {
    /// That of the object here, or of the next one to come.
    pub(crate) generation: u32,
    pub(crate) item: Option<T>,
}

#[derive(Clone)]
pub(crate) struct Slots<I, T, B> {
    pub(crate) slots: B,
    /// No index below this is free. Only a hint for where to start looking.
    first_free: u32,
    count: u32,
    types: PhantomData<(I, T)>,
}

impl<I: SlotId, T: Clone, B: Buffer<Slot<T>>> Slots<I, T, B> {
    pub(crate) fn count(&self) -> usize {
        self.count as usize
    }

    /// Completes a copy of another table's slots.
    pub(crate) fn copy_counts(&mut self, source: &Self) {
        let Self { slots: _, first_free, count, types: _ } = *source;
        (self.first_free, self.count) = (first_free, count);
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn get(&self, id: I) -> Option<&T> {
        let (index, generation) = id.parts();
        self.slots.get(index as usize).filter(|slot| slot.generation == generation)?.item.as_ref()
    }

    pub(crate) fn get_mut(&mut self, id: I) -> Option<&mut T> {
        let (index, generation) = id.parts();
        let slot = self.slots.get_mut(index as usize)?;
        slot.item.as_mut().filter(|_| slot.generation == generation)
    }

    /// The object at an index, whichever generation it is.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn at(&self, index: u32) -> Option<&T> {
        self.slots.get(index as usize)?.item.as_ref()
    }

    pub(crate) fn at_mut(&mut self, index: u32) -> Option<&mut T> {
        self.slots.get_mut(index as usize)?.item.as_mut()
    }

    pub(crate) fn id_at(&self, index: u32) -> Option<I> {
        let slot = self.slots.get(index as usize)?;
        slot.item.as_ref().map(|_| I::new(index, slot.generation))
    }

    pub(crate) fn iter<'a>(&'a self) -> impl Iterator<Item = (I, &'a T)>
    where
        T: 'a,
    {
        let slots = self.slots.iter().zip(0..=MAX_INDEX);
        slots
            .filter_map(|(slot, index)| Some((I::new(index, slot.generation), slot.item.as_ref()?)))
    }

    /// The id that an object would get: at the `chosen` index, or else at the lowest free one.
    pub(crate) fn vacancy(&self, chosen: Option<u32>) -> Result<I, Error> {
        let index = chosen.unwrap_or_else(|| {
            let later = self.slots.iter().skip(self.first_free as usize);
            self.first_free + later.take_while(|slot| slot.item.is_some()).count() as u32
        });
        match self.slots.get(index as usize) {
            _ if index > MAX_INDEX => Err(Error::IndexTooLarge(index)),
            Some(Slot { item: Some(_), .. }) => Err(Error::IndexTaken(index)),
            slot => Ok(I::new(index, slot.map_or(0, |slot| slot.generation))),
        }
    }

    /// The length of a table that holds `id`.
    pub(crate) fn len_with(&self, id: I) -> usize {
        self.slots.len().max(id.parts().0 as usize + 1)
    }

    /// Puts an object at a [`vacancy`](Self::vacancy).
    pub(crate) fn insert(&mut self, id: I, item: T) -> Result<(), Full> {
        self.slots.resize(self.len_with(id), Slot { generation: 0, item: None })?;
        if let Some(slot) = self.slots.get_mut(id.parts().0 as usize) {
            slot.item = Some(item);
            self.count += 1;
        }
        while self.at(self.first_free).is_some() {
            self.first_free += 1;
        }
        Ok(())
    }

    pub(crate) fn remove(&mut self, id: I) -> Option<T> {
        let (index, generation) = id.parts();
        let slot =
            self.slots.get_mut(index as usize).filter(|slot| slot.generation == generation)?;
        let item = slot.item.take()?;
        slot.generation = (generation + 1) & MAX_GENERATION;
        self.count -= 1;
        self.first_free = self.first_free.min(index);
        Some(item)
    }
}

impl<I: SlotId, T: Clone, B: Buffer<Slot<T>> + Table<Resource>> Table<Resource> for Slots<I, T, B> {
    const NEW: Self = Self { slots: B::EMPTY, first_free: 0, count: 0, types: PhantomData };

    fn copy_from(&mut self, source: &Self, pass: Pass, by: Resource) -> Result<(), Error> {
        if pass == Pass::Copy {
            self.copy_counts(source);
        }
        self.slots.copy_from(&source.slots, pass, by)
    }

    fn measure(&self, usage: &mut Usage, by: Resource) {
        self.slots.measure(usage, by);
    }

    fn resize_room(&mut self, resize: Resize<'_>, by: Resource) -> Result<(), Error> {
        self.slots.resize_room(resize, by)
    }
}

impl<T: Hashed> Hashed for Slot<T> {
    hashed_fields!(generation, item);
}
