//! Where a world keeps its buffers: on the heap, or in place.

use instep_shapes::ShapeKinds;
use instep_store::Buffer;

use crate::capacity::Capacity;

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

    #[doc(hidden)]
    type Bodies<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type Colliders<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type Pairs<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type Contacts<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type Overlaps<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type Joints<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type Characters<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type Exclusions<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type Events<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type SolverBodies<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type SolverContacts<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type SolverJoints<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type SolverPivots<T: Clone>: Buffer<T> + Clone;
    #[doc(hidden)]
    type Grouping<T: Clone>: Buffer<T> + Clone;
}

/// Buffers on the heap, which grow only when a change or a step does not fit.
#[cfg(feature = "alloc")]
#[derive(Clone, Copy, Debug)]
pub enum Heap {}

#[cfg(feature = "alloc")]
impl Storage for Heap {
    const LIMIT: Capacity = Capacity::UNLIMITED;
    const SHAPES: ShapeKinds = ShapeKinds::ALL;

    type Bodies<T: Clone> = instep_store::Heap<T>;
    type Colliders<T: Clone> = instep_store::Heap<T>;
    type Pairs<T: Clone> = instep_store::Heap<T>;
    type Contacts<T: Clone> = instep_store::Heap<T>;
    type Overlaps<T: Clone> = instep_store::Heap<T>;
    type Joints<T: Clone> = instep_store::Heap<T>;
    type Characters<T: Clone> = instep_store::Heap<T>;
    type Exclusions<T: Clone> = instep_store::Heap<T>;
    type Events<T: Clone> = instep_store::Heap<T>;
    type SolverBodies<T: Clone> = instep_store::Heap<T>;
    type SolverContacts<T: Clone> = instep_store::Heap<T>;
    type SolverJoints<T: Clone> = instep_store::Heap<T>;
    type SolverPivots<T: Clone> = instep_store::Heap<T>;
    type Grouping<T: Clone> = instep_store::Heap<T>;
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
            use $crate::solver::{BodyScratch, ContactScratch, JointScratch, PivotScratch};
            use $crate::store::Inline;

            const SIZES: $crate::Capacity = {
                let mut sizes = $crate::Capacity::UNLIMITED;
                $(sizes.$field = $size;)*
                sizes.or_defaults()
            };

            impl $crate::Storage for $name {
                const LIMIT: $crate::Capacity = SIZES;
                const SHAPES: ShapeKinds = {
                    let [.., kinds] = [ShapeKinds::ALL $(, ShapeKinds::of(&[$($crate::shapes::ShapeKind::$kind),*]))?];
                    kinds
                };

                type Bodies<T: Clone> = Inline<T, { SIZES.bodies }>;
                type Colliders<T: Clone> = Inline<T, { SIZES.colliders }>;
                type Pairs<T: Clone> = Inline<T, { SIZES.pairs }>;
                type Contacts<T: Clone> = Inline<T, { SIZES.contacts }>;
                type Overlaps<T: Clone> = Inline<T, { SIZES.overlaps }>;
                type Joints<T: Clone> = Inline<T, { SIZES.joints }>;
                type Characters<T: Clone> = Inline<T, { SIZES.characters }>;
                type Exclusions<T: Clone> = Inline<T, { SIZES.exclusions }>;
                type Events<T: Clone> = Inline<T, { SIZES.events }>;
                type Grouping<T: Clone> = Inline<T, { $crate::grouping_room(SIZES.bodies, SIZES.joints) }>;
                // The counts are the same for every scalar.
                type SolverBodies<T: Clone> = Inline<T, { BodyScratch::<f32>::needed(SIZES.bodies) }>;
                type SolverContacts<T: Clone> = Inline<T, { ContactScratch::<f32>::needed(SIZES.contacts) }>;
                type SolverJoints<T: Clone> = Inline<T, { JointScratch::<f32>::needed(SIZES.joints) }>;
                type SolverPivots<T: Clone> = Inline<T, { PivotScratch::<f32>::needed(SIZES.joints) }>;
            }
        };
    };
}
