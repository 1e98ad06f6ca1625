//! Where a world keeps its buffers: on the heap, or in place.

use instep_shapes::ShapeKinds;
use instep_store::Buffer;
use instep_threads::Shared;

use crate::base::capacity::{Capacity, Resource};
use crate::base::table::{Derived, Table};

/// What a buffer may hold.
#[doc(hidden)]
pub trait Item: Clone + Shared {}

impl<T: Clone + Shared> Item for T {}

macro_rules! declare_buffers {
    ($($(#[$doc:meta])* $field:ident $buffer:ident,)*) => {$(
        #[doc(hidden)]
        type $buffer<T: Item>: Buffer<T> + Item + Table<Resource>;
    )*};
}

/// Where a [`World`](crate::World) keeps its buffers. No result depends on it.
///
/// Use `Heap`, or declare a type with [`inline_storage!`](crate::inline_storage). Do not implement
/// this by hand: its items are not public API, and later releases add to them.
pub trait Storage: Clone + 'static {
    /// The most that each buffer could ever hold. Code for a buffer of size zero folds away.
    #[doc(hidden)]
    const LIMIT: Capacity;
    /// The kinds of shape that the world accepts, and has code for.
    #[doc(hidden)]
    const SHAPES: ShapeKinds;

    crate::__for_each_resource!(declare_buffers);

    #[doc(hidden)]
    type SolverBodies<T: Item>: Buffer<T> + Item + Table<Derived>;
    #[doc(hidden)]
    type SolverContacts<T: Item>: Buffer<T> + Item + Table<Derived>;
    #[doc(hidden)]
    type SolverJoints<T: Item>: Buffer<T> + Item + Table<Derived>;
    #[doc(hidden)]
    type Grouping<T: Item>: Buffer<T> + Item + Table<Derived>;
    #[doc(hidden)]
    type Assemblies<T: Item>: Buffer<T> + Item + Table<Derived>;
    #[doc(hidden)]
    type Holds<T: Item>: Buffer<T> + Item + Table<Derived>;
    #[doc(hidden)]
    type SoftBatches<T: Item>: Buffer<T> + Item + Table<Derived>;
    #[doc(hidden)]
    type Ports<T: Item>: Buffer<T> + Item + Table<Derived>;
}

/// Whether a storage is [`Heap`], the only one that has code for threads.
#[cfg(feature = "threads")]
pub(crate) const fn is_heap<S: Storage>() -> bool {
    S::LIMIT.bodies == usize::MAX
}

/// Buffers on the heap, which grow only when a change or a step does not fit.
#[cfg(feature = "alloc")]
#[derive(Clone, Copy, Debug)]
pub enum Heap {}

#[cfg(feature = "alloc")]
macro_rules! heap_buffers {
    ($($(#[$doc:meta])* $field:ident $buffer:ident,)*) => {$(
        type $buffer<T: Item> = instep_store::Heap<T>;
    )*};
}

#[cfg(feature = "alloc")]
impl Storage for Heap {
    const LIMIT: Capacity = Capacity::UNLIMITED;
    const SHAPES: ShapeKinds = ShapeKinds::ALL;

    crate::__for_each_resource!(heap_buffers);

    type SolverBodies<T: Item> = instep_store::Heap<T>;
    type SolverContacts<T: Item> = instep_store::Heap<T>;
    type SolverJoints<T: Item> = instep_store::Heap<T>;
    type Grouping<T: Item> = instep_store::Heap<T>;
    type Assemblies<T: Item> = instep_store::Heap<T>;
    type Holds<T: Item> = instep_store::Heap<T>;
    type SoftBatches<T: Item> = instep_store::Heap<T>;
    type Ports<T: Item> = instep_store::Heap<T>;
}

/// The buffers of an [`inline_storage!`], which has defined `SIZES`.
#[doc(hidden)]
#[macro_export]
macro_rules! __inline_buffers {
    ($($(#[$doc:meta])* $field:ident $buffer:ident,)*) => {$(
        type $buffer<T: $crate::Item> =
            <$crate::store::absent::HasRoom<{ SIZES.$field > 0 }> as $crate::store::absent::InPlace>::Buffer<T, { SIZES.$field }>;
    )*};
}

/// Declares a [`Storage`] that needs no allocator. Name any fields of [`Capacity`]; the rest take
/// their defaults. With `shapes`, the program holds code for those kinds of shape only.
///
/// ```
/// use instep::fixed::InlineWorld;
///
/// instep::inline_storage! {
///     /// Room for a small stack.
///     struct Stack { bodies: 11, contacts: 12 }
///     shapes: [Cuboid, Sphere]
/// }
///
/// // All zero bytes, so it costs no flash.
/// static WORLD: std::sync::Mutex<InlineWorld<Stack>> = std::sync::Mutex::new(InlineWorld::new());
/// WORLD.lock().unwrap().step()?;
/// # Ok::<(), instep::Error>(())
/// ```
#[macro_export]
macro_rules! inline_storage {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident { $($field:ident: $size:expr),* $(,)? }
        $(shapes: [$($kind:ident),* $(,)?])?
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name;

        const _: () = {
            use $crate::shapes::ShapeKinds;
            use $crate::solver::{BodyScratch, ContactScratch, JointScratch};
            use $crate::store::Inline;
            use $crate::store::absent::{HasRoom, InPlace};

            const SIZES: $crate::Capacity = {
                let mut sizes = $crate::Capacity::UNLIMITED;
                $(sizes.$field = $size;)*
                sizes.or_defaults()
            };
            const HOLDS: usize = $crate::hold_room(SIZES.wheels, SIZES.characters);
            const BATCHES: usize = $crate::soft::batches_needed(SIZES.soft_elements, SIZES.soft_bodies);
            const PORTS: usize = if SIZES.soft_bodies > 0 { SIZES.bodies } else { 0 };

            impl $crate::Storage for $name {
                const LIMIT: $crate::Capacity = SIZES;
                const SHAPES: ShapeKinds = {
                    let [.., kinds] = [ShapeKinds::ALL $(, ShapeKinds::of(&[$($crate::shapes::ShapeKind::$kind),*]))?];
                    kinds
                };

                $crate::__for_each_resource!($crate::__inline_buffers);

                type Assemblies<T: $crate::Item> = Inline<T, { $crate::assembly_room(SIZES.bodies, SIZES.joints) }>;
                type Holds<T: $crate::Item> = <HasRoom<{ HOLDS > 0 }> as InPlace>::Buffer<T, HOLDS>;
                type SoftBatches<T: $crate::Item> = <HasRoom<{ BATCHES > 0 }> as InPlace>::Buffer<T, BATCHES>;
                type Ports<T: $crate::Item> = <HasRoom<{ PORTS > 0 }> as InPlace>::Buffer<T, PORTS>;
                type Grouping<T: $crate::Item> = Inline<T, { $crate::grouping_room(SIZES.bodies, SIZES.joints) }>;
                // The counts are the same for every scalar.
                type SolverBodies<T: $crate::Item> = Inline<T, { BodyScratch::<f32>::needed(SIZES.bodies) }>;
                type SolverContacts<T: $crate::Item> = Inline<T, { ContactScratch::<f32>::needed(SIZES.contacts) }>;
                type SolverJoints<T: $crate::Item> = Inline<T, { JointScratch::<f32>::needed(SIZES.joints) }>;
            }
        };
    };
}
