//! The short form of `cargo xtask soak`.

use instep::Heap;
use instep::math::Fixed;
use instep_rollback_tests::simulation::{Tally, run};

instep::inline_storage! {
    struct Roomy { bodies: 24, colliders: 48, contacts: 200, overlaps: 100, joints: 8, characters: 16, exclusions: 100,
        materials: 144, material_blocks: 48, height_tiles: 48, collisions: 400, waters: 3,
        vehicles: 3, wheels: 15,
        soft_bodies: 2, particles: 24, soft_elements: 160, pins: 12, soft_contacts: 2000, soft_facets: 40 }
}

fn assert_thorough(tally: Tally) {
    assert!(
        tally.rollbacks > 20 && tally.trips_through_bytes > 40 && tally.refusals > 20,
        "{tally:?}"
    );
    assert!(tally.kinds_of_event >= 7 && tally.wheels_on_the_ground > 100, "{tally:?}");
    assert!(tally.soft_bodies > 100, "{tally:?}");
}

#[test]
fn rollbacks_and_bytes_leave_no_trace() {
    assert_thorough(run::<Fixed, Heap>(1, 1500));
}

#[test]
fn rollbacks_and_bytes_leave_no_trace_in_floats() {
    assert_thorough(run::<f32, Heap>(2, 1000));
}

#[test]
fn an_inline_world_that_rolls_back_matches_a_heap_world_that_does_not() {
    // The ring of inline worlds passes over the stack on its way into a box.
    let thread = std::thread::Builder::new().stack_size(256 << 20);
    assert_thorough(thread.spawn(|| run::<Fixed, Roomy>(3, 1000)).unwrap().join().unwrap());
}
