//! Quickhull proper (Barber, Dobkin and Huhdanpaa): a surface of triangles, grown point by point.
//!
//! Every test is exact, so the surface is convex at each step and no case needs repair. All lists
//! are linked through the lent items, whose indices this module alone hands out.

use super::grid::{self, Normal, Point};
use crate::ShapeError;

/// The end of a list.
pub(super) const NONE: u32 = u32::MAX;

/// Working memory for one input point of [`quickhull`](crate::quickhull).
#[derive(Clone, Copy, Debug)]
pub struct ScratchPoint {
    pub(super) at: Point,
    pub(super) role: Role,
    /// The next point outside the same triangle; later, the next round a ring.
    pub(super) next: u32,
    /// The new triangle whose horizon edge starts here; later, the previous point round a ring.
    pub(super) link: u32,
    /// The last region to touch the point.
    pub(super) region: u32,
    /// How many regions touch the point; later, one more than its index in the finished hull.
    pub(super) count: u32,
}

impl ScratchPoint {
    /// A filler for memory that is yet to be lent.
    pub const EMPTY: Self =
        Self { at: [0; 3], role: Role::Candidate, next: 0, link: 0, region: 0, count: 0 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Takes part in the next build.
    Candidate,
    /// Was a vertex, but only by a hair.
    Spare,
    /// Was not a vertex.
    Inside,
}

/// Working memory for one triangle of [`quickhull`](crate::quickhull).
#[derive(Clone, Copy, Debug)]
pub struct ScratchFace {
    pub(super) corners: [u32; 3],
    /// The triangle across the edge that starts at each corner.
    pub(super) beyond: [u32; 3],
    pub(super) normal: Normal,
    pub(super) is_live: bool,
    /// The next triangle in whichever list holds this one: free, visible, new, or being merged.
    pub(super) next: u32,
    /// The merged face that holds this triangle.
    pub(super) region: u32,
    /// The first of the points outside this triangle; after ranking, `eye` is the furthest.
    outside: u32,
    eye: u32,
    /// How many steps `eye` lies outside, rounded up; 0 if no point does.
    height: u32,
}

impl ScratchFace {
    /// A filler for memory that is yet to be lent.
    pub const EMPTY: Self = Self {
        corners: [0; 3],
        beyond: [0; 3],
        normal: [0; 3],
        is_live: false,
        next: 0,
        region: 0,
        outside: 0,
        eye: 0,
        height: 0,
    };

    /// Each edge's start, its end, and the triangle across it.
    pub(super) fn edges(&self) -> [(u32, u32, u32); 3] {
        let ([a, b, c], [ab, bc, ca]) = (self.corners, self.beyond);
        [(a, b, ab), (b, c, bc), (c, a, ca)]
    }
}

pub(super) struct Polytope<'s> {
    pub(super) points: &'s mut [ScratchPoint],
    /// Three for each vertex allowed: two on the surface, and one for a new cone beside them.
    faces: &'s mut [ScratchFace],
    used: u32,
    free: u32,
    live: usize,
}

impl<'s> Polytope<'s> {
    pub(super) fn new(points: &'s mut [ScratchPoint], faces: &'s mut [ScratchFace]) -> Self {
        Self { points, faces, used: 0, free: NONE, live: 0 }
    }

    pub(super) fn point(&mut self, index: u32) -> &mut ScratchPoint {
        &mut self.points[index as usize]
    }

    pub(super) fn at(&self, index: u32) -> Point {
        self.points[index as usize].at
    }

    pub(super) fn face(&mut self, index: u32) -> &mut ScratchFace {
        &mut self.faces[index as usize]
    }

    /// Every triangle handed out so far, live or not.
    pub(super) fn faces(&self) -> &[ScratchFace] {
        &self.faces[..self.used as usize]
    }

    /// The height of a point above a triangle, times the length of the triangle's normal.
    pub(super) fn lift(&self, face: u32, point: u32) -> i128 {
        let face = &self.faces[face as usize];
        grid::dot(face.normal, grid::between(self.at(face.corners[0]), self.at(point)))
    }

    /// Builds the hull of the candidates, furthest point first, until it has `budget` vertices.
    /// Returns a measure of its thickness in steps, which exceeds `noise`.
    pub(super) fn build(&mut self, budget: usize, noise: u64) -> Result<u64, ShapeError> {
        let (corners, thickness) = self.widest_tetrahedron(noise)?;
        self.start_from(corners);
        // By Euler's formula, a closed surface of triangles has 2V - 4 of them.
        while self.live + 4 < 2 * budget {
            let ranked = self.faces().iter().zip(0..).filter(|(face, _)| face.height > 0);
            let Some((_, face)) = ranked.max_by_key(|(face, _)| face.height) else { break };
            self.grow_over(face);
        }
        Ok(thickness)
    }

    /// Four far-flung candidates, the last behind the triangle of the others, and how far behind.
    fn widest_tetrahedron(&self, noise: u64) -> Result<([u32; 4], u64), ShapeError> {
        let best = |score: &dyn Fn(Point) -> i128| {
            let candidates = self.points.iter().zip(0..).filter(|(p, _)| p.role == Role::Candidate);
            candidates
                .map(|(point, index)| (score(point.at), index, point.at))
                .max()
                .unwrap_or_default()
        };
        let square = |vector| grid::dot(vector, vector);
        let (_, first, a) = best(&|p| i128::from(p[0]) << 64 | i128::from(p[1] as u32));
        let (_, second, b) = best(&|p| square(grid::between(a, p)));
        let (_, third, c) = best(&|p| square(grid::normal(a, b, p)));
        let normal = grid::normal(a, b, c);
        let (volume, fourth, d) = best(&|p| grid::dot(normal, grid::between(a, p)).abs());

        let width = grid::length(normal) / grid::length(grid::between(a, b));
        let thickness = volume / grid::length(normal);
        if width <= 2 * i128::from(noise) {
            Err(ShapeError::Collinear)
        } else if thickness <= 2 * i128::from(noise) {
            Err(ShapeError::Coplanar)
        } else if grid::dot(normal, grid::between(a, d)) < 0 {
            Ok(([first, second, third, fourth], thickness as u64))
        } else {
            Ok(([second, first, third, fourth], thickness as u64))
        }
    }

    fn start_from(&mut self, [a, b, c, d]: [u32; 4]) {
        (self.used, self.free, self.live) = (0, NONE, 0);
        let mut fresh = NONE;
        let sides = [
            ([a, b, c], [1, 2, 3]),
            ([b, a, d], [0, 3, 2]),
            ([c, b, d], [0, 1, 3]),
            ([a, c, d], [0, 2, 1]),
        ];
        for (corners, beyond) in sides {
            fresh = self.add_face(corners, beyond, fresh);
        }
        for point in 0..self.points.len() as u32 {
            if self.point(point).role == Role::Candidate {
                self.assign(point, fresh);
            }
        }
        self.rank(fresh);
    }

    /// Replaces all that the eye of `seed` can see by a cone from the horizon to the eye.
    fn grow_over(&mut self, seed: u32) {
        let eye = self.face(seed).eye;
        let fresh = self.raise_cone(seed, eye);
        self.stitch(fresh);

        let mut visible = seed;
        while visible != NONE {
            let ScratchFace { outside: mut point, next, .. } = *self.face(visible);
            while point != NONE {
                let following = self.point(point).next;
                self.assign(point, fresh);
                point = following;
            }
            *self.face(visible) = ScratchFace { next: self.free, ..ScratchFace::EMPTY };
            (self.free, visible) = (visible, next);
            self.live -= 1;
        }
        self.rank(fresh);
    }

    /// Lists the visible triangles behind `seed`, and returns a list of new ones on their horizon.
    fn raise_cone(&mut self, seed: u32, eye: u32) -> u32 {
        let (mut visible, mut last, mut fresh) = (seed, seed, NONE);
        (self.face(seed).is_live, self.face(seed).next) = (false, NONE);
        while visible != NONE {
            for (start, end, other) in self.face(visible).edges() {
                if !self.face(other).is_live {
                    continue;
                }
                if self.lift(other, eye) > 0 {
                    (self.face(other).is_live, self.face(other).next) = (false, NONE);
                    (self.face(last).next, last) = (other, other);
                } else {
                    fresh = self.add_face([start, end, eye], [other, NONE, NONE], fresh);
                    self.point(start).link = fresh;
                    let ScratchFace { corners, beyond, .. } = self.face(other);
                    let across = corners.iter().zip(beyond).filter(|(corner, _)| **corner == end);
                    across.for_each(|(_, neighbour)| *neighbour = fresh);
                }
            }
            visible = self.face(visible).next;
        }
        fresh
    }

    /// Joins the triangles of a cone to one another.
    fn stitch(&mut self, mut face: u32) {
        while face != NONE {
            let end = self.face(face).corners[1];
            let following = self.point(end).link;
            self.face(face).beyond[1] = following;
            self.face(following).beyond[2] = face;
            face = self.face(face).next;
        }
    }

    fn add_face(&mut self, corners: [u32; 3], beyond: [u32; 3], next: u32) -> u32 {
        let index = if self.free == NONE { self.used } else { self.free };
        if self.free == NONE {
            self.used += 1;
        } else {
            self.free = self.face(index).next;
        }
        let [a, b, c] = corners.map(|corner| self.at(corner));
        let normal = grid::normal(a, b, c);
        let blank = ScratchFace { is_live: true, outside: NONE, ..ScratchFace::EMPTY };
        *self.face(index) = ScratchFace { corners, beyond, normal, next, ..blank };
        self.live += 1;
        index
    }

    /// Hands `point` to the first triangle in the list that it lies outside, if any.
    fn assign(&mut self, point: u32, mut face: u32) {
        while face != NONE && self.lift(face, point) <= 0 {
            face = self.face(face).next;
        }
        if face != NONE {
            self.point(point).next = core::mem::replace(&mut self.face(face).outside, point);
        }
    }

    /// Finds the eye of each triangle in the list.
    fn rank(&mut self, mut face: u32) {
        while face != NONE {
            let (mut point, mut furthest) = (self.face(face).outside, (0, NONE));
            while point != NONE {
                furthest = furthest.max((self.lift(face, point), point));
                point = self.point(point).next;
            }
            let ranked = self.face(face);
            if let (lift @ 1.., eye) = furthest {
                (ranked.eye, ranked.height) =
                    (eye, (lift / grid::length(ranked.normal)) as u32 + 1);
            }
            face = ranked.next;
        }
    }
}
