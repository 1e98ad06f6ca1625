//! What wheels and feet share: their patches, and waking across them.

use instep_math::Vec3;
use instep_solver::support::Patch;
use instep_solver::{self as solver, Scalar};

use super::scratch::SupportScratch;
use super::sleep::wake_if_moved;
use super::vehicle;
use crate::base::storage::Storage;
use crate::definitions::Ground;
use crate::index::Index;
use crate::index::wake::waker;
use crate::state::Objects;

/// The most walls that hold a character. Its foot is one more hold.
pub(super) const WALLS_OF_A_CHARACTER: usize = 3;

/// The holds that a step may need. Each wheel may run into a wall.
pub const fn hold_room(wheels: usize, characters: usize) -> usize {
    characters.saturating_mul(1 + WALLS_OF_A_CHARACTER).saturating_add(wheels)
}

/// The patch at a `point` in the world, of the ground and the body at these indices.
#[inline]
pub(super) fn patch<R: Scalar>(
    solver_bodies: &[solver::Body<R>],
    bodies: [u32; 2],
    point: Vec3<R>,
    axes: [Vec3<R>; 3],
    belt: Vec3<R>,
) -> Patch<R> {
    let arm =
        |index: u32| solver_bodies.get(index as usize).map(|body| point - body.pose().position);
    Patch::new(bodies, bodies.map(|index| arm(index).unwrap_or(Vec3::ZERO)), axes, belt)
}

/// Wakes what an awake vehicle or character bears on, and each sleeping one whose ground moves or
/// whose wheel is run into.
#[inline(never)]
pub(super) fn wake_across<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    index: &mut Index<R, S>,
    supports: &SupportScratch<R, S>,
) {
    for place in 0..objects.vehicles.len() {
        if let Some(bodies) = vehicle::disturbance(objects, index, place) {
            wake_if_moved(bodies, &mut waker!(objects, index));
        }
    }
    let mut waker = waker!(objects, index);
    let wheels = objects.wheels.iter().map(|each| (each.body, &each.ground));
    for (body, ground) in
        wheels.chain(objects.characters.iter().map(|each| (each.body, &each.ground)))
    {
        if let Some(Ground { collider, .. }) = ground {
            wake_if_moved([body.index(), collider.body().index()], &mut waker);
        }
    }
    supports.holds.iter().for_each(|hold| wake_if_moved(hold.patch().bodies(), &mut waker));
}
