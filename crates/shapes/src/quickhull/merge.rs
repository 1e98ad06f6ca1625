//! From exact triangles to the faces a person would draw.
//!
//! Rounding bends every flat side a little, so its exact hull has stray vertices and slivers. Two
//! passes cure that. The first gathers triangles into loose regions, and rebuilds the hull from the
//! points where three regions meet. The second merges again, only ever into convex polygons, so
//! that whatever the input, the result is a sound polyhedron.

use super::grid::{self, Normal};
use super::polytope::{NONE, Polytope, Role, ScratchFace};
use crate::ShapeError;

/// A convex polygon: a point on its ring, and its area vector.
pub(super) struct Polygon {
    pub(super) start: u32,
    pub(super) normal: Normal,
}

/// What a region may become.
#[derive(Clone, Copy, PartialEq)]
enum Outline {
    Any,
    Convex,
}

impl Polytope<'_> {
    /// Rebuilds the hull without the vertices that stand out by less than about `tolerance`.
    pub(super) fn drop_strays(&mut self, budget: usize, tolerance: u64) -> Result<(), ShapeError> {
        self.merge(tolerance, Outline::Any, &mut |_, _| Ok(()))?;
        for point in self.points.iter_mut() {
            point.role = match point.count {
                0 => Role::Inside,
                1 | 2 => Role::Spare,
                _ => Role::Candidate,
            };
        }
        if self.points.iter().all(|point| point.role != Role::Spare) {
            return Ok(());
        }
        // A vertex on the rim of a thin lens touches two regions only, and is needed all the same.
        let is_built = self.build(budget, 0).is_ok();
        let mut is_complete = is_built;
        for point in 0..self.points.len() as u32 {
            let is_spare = self.point(point).role == Role::Spare;
            if is_spare && (!is_built || self.stands_out(point, 2 * tolerance)) {
                self.point(point).role = Role::Candidate;
                is_complete = false;
            }
        }
        if is_complete { Ok(()) } else { self.build(budget, 0).map(drop) }
    }

    /// Merges the triangles into convex polygons, which `emit` sees in the order of their regions.
    /// A polygon's ring runs through `next`, and is good only during the call.
    pub(super) fn polygons(
        &mut self,
        tolerance: u64,
        emit: &mut dyn FnMut(&mut Self, Polygon) -> Result<(), ShapeError>,
    ) -> Result<(), ShapeError> {
        self.merge(tolerance, Outline::Convex, emit)
    }

    fn stands_out(&self, point: u32, distance: u64) -> bool {
        self.faces().iter().zip(0..).filter(|(face, _)| face.is_live).any(|(face, index)| {
            let lift = self.lift(index, point);
            lift > 0 && lift > i128::from(distance) * grid::length(face.normal)
        })
    }

    /// Gives every triangle a region. Large triangles seed first, since their planes are truest.
    fn merge(
        &mut self,
        tolerance: u64,
        outline: Outline,
        emit: &mut dyn FnMut(&mut Self, Polygon) -> Result<(), ShapeError>,
    ) -> Result<(), ShapeError> {
        let count = self.faces().len() as u32;
        let mut sizes = 0_u64;
        for face in 0..count {
            self.face(face).region = NONE;
            sizes |= 1 << grid::magnitude_bits(self.face(face).normal);
        }
        self.points.iter_mut().for_each(|point| (point.region, point.count) = (NONE, 0));

        let mut region = 0;
        for bits in (0..u64::BITS).rev().filter(|bits| sizes >> bits & 1 == 1) {
            for seed in 0..count {
                let face = self.face(seed);
                if face.is_live && face.region == NONE && grid::magnitude_bits(face.normal) == bits
                {
                    let polygon = self.spread(seed, region, tolerance, outline);
                    emit(self, polygon)?;
                    region += 1;
                }
            }
        }
        Ok(())
    }

    /// Floods outward from `seed` over the triangles that lie in its plane.
    fn spread(&mut self, seed: u32, region: u32, tolerance: u64, outline: Outline) -> Polygon {
        let ScratchFace { corners, normal: up, .. } = *self.face(seed);
        let most_lift = i128::from(tolerance) * grid::length(up);
        for (start, end, _) in self.face(seed).edges() {
            self.join(start, end, region, outline);
        }
        (self.face(seed).region, self.face(seed).next) = (region, NONE);

        let (mut current, mut last, mut normal) = (seed, seed, up);
        while current != NONE {
            for (start, end, index) in self.face(current).edges() {
                let other = *self.face(index);
                // The corner that is neither `start` nor `end`.
                let apex = other.corners.iter().fold(start ^ end, |rest, corner| rest ^ corner);
                if other.region == NONE
                    && self.lift(seed, apex).abs() <= most_lift
                    && grid::dot(up, other.normal) > 0
                    && (outline == Outline::Any
                        || self.stays_convex([start, apex, end], region, up))
                {
                    self.join(start, apex, region, outline);
                    self.join(apex, end, region, outline);
                    (self.face(index).region, self.face(index).next) = (region, NONE);
                    (self.face(last).next, last) = (index, index);
                    normal = [0, 1, 2].map(|axis| normal[axis] + other.normal[axis]);
                }
            }
            current = self.face(current).next;
        }
        Polygon { start: corners[0], normal }
    }

    /// Makes `to` follow `from` on the ring of `region`.
    fn join(&mut self, from: u32, to: u32, region: u32, outline: Outline) {
        self.point(from).next = to;
        let point = self.point(to);
        point.count += u32::from(outline == Outline::Any && point.region != region);
        (point.link, point.region) = (from, region);
    }

    /// Whether the ring is still a convex polygon with `apex` put between `start` and `end`.
    fn stays_convex(&mut self, [start, apex, end]: [u32; 3], region: u32, up: Normal) -> bool {
        let (before, after) = (self.point(start).link, self.point(end).next);
        let is_new = self.point(apex).region != region;
        let turns_left =
            |a, b, c| grid::dot(up, grid::normal(self.at(a), self.at(b), self.at(c))) >= 0;
        is_new && turns_left(before, start, apex) && turns_left(apex, end, after)
    }
}
