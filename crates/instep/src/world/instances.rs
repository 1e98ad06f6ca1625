//! Compiles the engine here, once for each scalar, for the workspace's own tests.
//!
//! Below `opt-level = 2`, a crate links to the generic functions that its dependencies have already
//! compiled. Without this module, every test program, example and binary compiles its own engine.

use core::hint::black_box;

use instep_math::{FastF32, Fixed};

use crate::{GeometrySet, Heap, Scalar, Snapshot, World};

#[used]
static INSTANCES: [fn(); 4] = [name::<Fixed>, name::<f32>, name::<f64>, name::<FastF32>];

/// Takes the address of each function behind which much code stands.
fn name<R: Scalar>() {
    black_box([
        World::<R, Heap>::step as *const (),
        #[cfg(feature = "threads")]
        (World::<R, Heap>::step_on as *const ()),
        World::<R, Heap>::apply as *const (),
        World::<R, Heap>::hash as *const (),
        World::<R, Heap>::snapshot as *const (),
        World::<R, Heap>::restore as *const (),
        World::<R, Heap>::to_bytes as *const (),
        Snapshot::<R, Heap>::decode as fn(_, &GeometrySet<R>) -> _ as *const (),
    ]);
}
