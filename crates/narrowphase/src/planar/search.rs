//! GJK and EPA in the plane.
//!
//! GJK is the spatial one, on shapes laid flat: its simplex never leaves their plane. EPA needs a
//! form of its own, because a flat overlap has no depth in space.

use instep_math::{Mat3, Real, Vec2, Vec3};

use super::shapes::ring;
use super::{Contact, Pose, SupportMap};
use crate::Pair;
use crate::epa::Search;
use crate::frame::Frame;
use crate::gjk::{self, Outcome, WarmStart};
use crate::simplex::Simplex;

/// The closest points, or `None` if the cores touch or overlap: then ask [`epa`].
///
/// The distance is negative if only the rounding overlaps.
pub fn gjk<R: Real>(
    a: &dyn SupportMap<R>,
    b: &dyn SupportMap<R>,
    b_in_a: &Pose<R>,
) -> Option<Contact<R>> {
    let (a, b) = (Flat(a), Flat(b));
    gjk::closest(&Pair::in_frame(&a, &b, frame(b_in_a)), &mut { WarmStart::EMPTY }).map(flatten)
}

/// The shortest move that parts the shapes or, if they are apart, their closest points.
///
/// `memory` holds the corners of the expanding polygon. Two polygons never need more than they
/// have corners together. If it runs out, the answer is the best found, with `converged` false.
pub fn epa<R: Real>(
    a: &dyn SupportMap<R>,
    b: &dyn SupportMap<R>,
    b_in_a: &Pose<R>,
    memory: &mut [Vec2<R>],
) -> Contact<R> {
    let (a, b) = (Flat(a), Flat(b));
    let pair = Pair::in_frame(&a, &b, frame(b_in_a));
    let mut simplex = Simplex::EMPTY;
    if let Outcome::Apart(gap) = gjk::search(&pair, &mut simplex, R::MAX) {
        return flatten(gap.contact(&pair, &simplex));
    }
    let mut search = Search::new(&pair);
    if expand(&mut search, memory).is_none() {
        for &axis in &[Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
            search.probe(axis);
        }
    }
    flatten(search.contact())
}

/// Grows a polygon from two opposite points, whose two edges run there and back. While the origin
/// is outside, the nearest edge has a negative distance and so leads to it.
///
/// `None` if there was no room to finish, or no edge to start from.
fn expand<R: Real>(search: &mut Search<'_, '_, R>, memory: &mut [Vec2<R>]) -> Option<()> {
    let start = [search.probe(Vec3::X).truncate(), search.probe(Vec3::NEG_X).truncate()];
    *memory.first_chunk_mut()? = start;
    for count in 2..=memory.len() {
        let (index, outward, distance) = nearest_edge(memory.get(..count)?)?;
        let Some(point) = search.beyond(outward.extend(R::ZERO), distance) else { return Some(()) };
        // Each corner moves up one place. `rotate_right` would link a panic.
        let tail = memory.get_mut(index + 1..count + 1)?;
        tail.iter_mut().fold(point.truncate(), |moved, corner| core::mem::replace(corner, moved));
    }
    None
}

/// The index of the corner at which it starts, its outward normal, and its distance from the origin.
#[inline(never)]
fn nearest_edge<R: Real>(corners: &[Vec2<R>]) -> Option<(usize, Vec2<R>, R)> {
    let mut nearest = None;
    for (index, (start, end)) in ring(corners).enumerate() {
        let Some(along) = (end - start).try_normalize() else { continue };
        let outward = -along.perp();
        let distance = outward.dot(start);
        if nearest.is_none_or(|(_, _, least)| distance < least) {
            nearest = Some((index, outward, distance));
        }
    }
    nearest
}

/// A shape of the plane, as a sheet in space.
struct Flat<'a, R>(&'a dyn SupportMap<R>);

impl<R: Real> instep_shapes::SupportMap<R> for Flat<'_, R> {
    fn support(&self, direction: Vec3<R>) -> Vec3<R> {
        self.0.support(direction.truncate()).extend(R::ZERO)
    }

    fn rounding(&self) -> R {
        self.0.rounding()
    }
}

fn frame<R: Real>(pose: &Pose<R>) -> Frame<R> {
    let lift = |flat: Vec2<R>| flat.extend(R::ZERO);
    let axes = Mat3::from_cols(lift(pose.rotation), lift(pose.rotation.perp()), Vec3::Z);
    Frame { axes, origin: lift(pose.position) }
}

fn flatten<R: Real>(contact: crate::Contact<R>) -> Contact<R> {
    let crate::Contact { distance, lower_bound, upper_bound, converged, .. } = contact;
    let (normal, point_a, point_b) =
        (contact.normal.truncate(), contact.point_a.truncate(), contact.point_b.truncate());
    Contact { distance, lower_bound, upper_bound, normal, point_a, point_b, converged }
}
