//! What a world does with all of its buffers alike: empty, copy, measure and resize them.
//!
//! A structure that [`table!`] declares gets each of these field by field, so a new buffer cannot
//! be left out of a snapshot, of `World::memory` or of a ceiling.

use instep_store::absent::Absent;
use instep_store::{Buffer, Inline};

use crate::base::capacity::{Capacity, Resource};
use crate::base::error::Error;

/// A copy goes over the buffers twice, so that a refusal comes before anything is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Makes room for what the source holds.
    Reserve,
    /// Makes room for all that the source could hold without allocating.
    ReserveAsMuch,
    /// Cannot fail, after either of the others.
    Copy,
}

/// What buffers have taken.
#[derive(Default)]
pub struct Usage {
    pub(crate) high_water: Capacity,
    pub(crate) bytes: usize,
}

/// A change to the room of buffers on the heap.
#[derive(Clone, Copy)]
pub enum Resize<'a> {
    /// Allocates this much ahead of need.
    Preallocate(&'a Capacity),
    /// Forbids growth past this.
    Ceiling(&'a Capacity),
}

/// Sizes scratch whose length follows from other buffers', and so has no ceiling or high-water mark.
pub struct Derived;

/// A buffer, which `By` sizes: a [`Resource`], or [`Derived`]. With `By` = `()`, a plain value or a
/// structure whose fields say so for themselves.
pub trait Table<By> {
    /// With nothing in it. All zero bytes, if the storage is inline.
    const NEW: Self;

    /// Takes one pass of a copy, in the room that it has.
    fn copy_from(&mut self, source: &Self, pass: Pass, by: By) -> Result<(), Error>;

    /// Adds its buffers to `usage`.
    fn measure(&self, _usage: &mut Usage, _by: By) {}

    /// Inline buffers keep their size.
    fn resize_room(&mut self, _resize: Resize<'_>, _by: By) -> Result<(), Error> {
        Ok(())
    }
}

macro_rules! buffer_items {
    () => {
        const NEW: Self = Self::EMPTY;

        fn copy_from(&mut self, source: &Self, pass: Pass, by: Resource) -> Result<(), Error> {
            by.fits(match pass {
                Pass::Reserve => self.reserve(source.len()),
                Pass::ReserveAsMuch => self.reserve(capacity(source)),
                Pass::Copy => self.assign(source),
            })
        }

        fn measure(&self, usage: &mut Usage, by: Resource) {
            let mark = usage.high_water.get_mut(by);
            *mark = self.high_water().max(*mark);
            usage.bytes += self.bytes();
        }
    };
}

impl<T: Clone, const N: usize> Table<Resource> for Inline<T, N> {
    buffer_items!();
}

impl<T: Clone> Table<Resource> for Absent<T> {
    buffer_items!();
}

#[cfg(feature = "alloc")]
impl<T: Clone> Table<Resource> for instep_store::Heap<T> {
    buffer_items!();

    fn resize_room(&mut self, resize: Resize<'_>, by: Resource) -> Result<(), Error> {
        match resize {
            Resize::Preallocate(sizes) => by.fits(self.preallocate(sizes.get(by)))?,
            Resize::Ceiling(ceiling) => self.set_ceiling(ceiling.get(by)),
        }
        Ok(())
    }
}

macro_rules! derived_buffer {
    ([$($generics:tt)*] $buffer:ty) => {
        impl<$($generics)*> Table<Derived> for $buffer {
            const NEW: Self = Self::EMPTY;

            /// Scratch holds nothing that a copy needs.
            fn copy_from(&mut self, _: &Self, _: Pass, _: Derived) -> Result<(), Error> {
                Ok(())
            }

            fn measure(&self, usage: &mut Usage, _: Derived) {
                usage.bytes += self.bytes();
            }
        }
    };
}

derived_buffer!([T, const N: usize] Inline<T, N>);
derived_buffer!([T] Absent<T>);
#[cfg(feature = "alloc")]
derived_buffer!([T] instep_store::Heap<T>);

/// How many items a buffer can hold without allocating.
#[inline]
pub(crate) fn capacity<T>(buffer: &impl Buffer<T>) -> usize {
    buffer.bytes().checked_div(size_of::<T>()).unwrap_or(usize::MAX)
}

macro_rules! plain_values {
    ($([$($generics:tt)*] $type:ty = $new:expr;)*) => {$(
        impl<$($generics)*> Table<()> for $type {
            const NEW: Self = $new;

            fn copy_from(&mut self, source: &Self, pass: Pass, (): ()) -> Result<(), Error> {
                if pass == Pass::Copy {
                    self.clone_from(source);
                }
                Ok(())
            }
        }
    )*};
}

plain_values! {
    [] bool = false;
    [] u32 = 0;
    [] u64 = 0;
    // An `Option` whose `None` is all zero bytes.
    [T: Clone] Inline<T, 1> = Buffer::EMPTY;
}

/// Declares a structure and makes it a [`Table`]. `field: Type => Resource` is a buffer of that
/// resource.
macro_rules! table {
    (
        $(#[$attribute:meta])*
        struct $name:ident<$($parameter:ident: $bound:path),*> {
            $($(#[doc = $doc:literal])* $(#[cfg($condition:meta)])? $visibility:vis $field:ident: $type:ty $(=> $resource:ident)?,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone)]
        pub(crate) struct $name<$($parameter: $bound),*> {
            $($(#[doc = $doc])* $(#[cfg($condition)])? $visibility $field: $type,)*
        }

        const _: () = {
            use $crate::base::error::Error;
            use $crate::base::table::{Pass, Resize, Table, Usage, table};

            impl<$($parameter: $bound),*> Table<()> for $name<$($parameter),*> {
                const NEW: Self = Self { $($(#[cfg($condition)])? $field: <$type as Table<table!(@by $($resource)?)>>::NEW,)* };

                fn copy_from(&mut self, source: &Self, pass: Pass, (): ()) -> Result<(), Error> {
                    $($(#[cfg($condition)])? self.$field.copy_from(&source.$field, pass, table!(@value $($resource)?))?;)*
                    Ok(())
                }

                fn measure(&self, usage: &mut Usage, (): ()) {
                    $($(#[cfg($condition)])? self.$field.measure(usage, table!(@value $($resource)?));)*
                }

                fn resize_room(&mut self, resize: Resize<'_>, (): ()) -> Result<(), Error> {
                    $($(#[cfg($condition)])? self.$field.resize_room(resize, table!(@value $($resource)?))?;)*
                    Ok(())
                }
            }
        };
    };
    (@by) => { () };
    (@by Derived) => { $crate::base::table::Derived };
    (@by $resource:ident) => { $crate::base::capacity::Resource };
    (@value) => { () };
    (@value Derived) => { $crate::base::table::Derived };
    (@value $resource:ident) => { $crate::base::capacity::Resource::$resource };
}
pub(crate) use table;
