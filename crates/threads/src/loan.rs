//! Lends the records of one table to several jobs, each of which may write its own.

#[cfg(feature = "threads")]
use std::vec::Vec;

/// The records that a job may write.
pub struct Loan<'a, T>(Lent<'a, T>);

enum Lent<'a, T> {
    All(&'a mut [T]),
    /// With their indices, in the order that they were asked for, and how many have been passed.
    #[cfg(feature = "threads")]
    Some(Vec<(u32, &'a mut T)>, usize),
}

impl<'a, T> Loan<'a, T> {
    #[inline(always)]
    pub(crate) fn of_all(table: &'a mut [T]) -> Self {
        Self(Lent::All(table))
    }

    /// A job must come to its records in the order that it asked for them. It may skip any.
    #[inline(always)]
    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        match &mut self.0 {
            Lent::All(table) => table.get_mut(index as usize),
            #[cfg(feature = "threads")]
            Lent::Some(records, passed) => {
                *passed += records.get(*passed..)?.iter().position(|record| record.0 == index)?;
                records.get_mut(*passed).map(|record| &mut *record.1)
            }
        }
    }
}

/// A table whose records are each lent once.
#[cfg(feature = "threads")]
pub(crate) struct Lender<'a, T>(Vec<Option<&'a mut T>>);

#[cfg(feature = "threads")]
impl<'a, T> Lender<'a, T> {
    #[inline(never)]
    pub(crate) fn new(table: &'a mut [T]) -> Self {
        Self(table.iter_mut().map(Some).collect())
    }

    #[inline(never)]
    pub(crate) fn lend(&mut self, indices: &[u32]) -> Loan<'a, T> {
        let mut records = Vec::with_capacity(indices.len());
        for &index in indices {
            if let Some(record) = self.0.get_mut(index as usize).and_then(Option::take) {
                records.push((index, record));
            }
        }
        Loan(Lent::Some(records, 0))
    }
}
