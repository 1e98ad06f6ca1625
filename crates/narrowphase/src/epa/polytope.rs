//! A convex polytope of triangles that grows a vertex at a time, in lent memory.

use instep_math::{Real, Vec3, Wide};

use crate::simplex::triangle_normal;

/// Ends a list, or stands for no face.
const NONE: u16 = u16::MAX;
/// Face indices stay below [`NONE`].
const MAX_SLOTS: usize = NONE as usize / 2;

/// Working memory for one vertex of EPA's polytope and the two faces that come with it.
///
/// What a slot holds between calls does not matter.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Slot<R> {
    point: Vec3<R>,
    /// While a hole is open and this vertex is on its rim: the next vertex round the rim, and the
    /// face outside the edge to it.
    rim: [u16; 2],
    faces: [Face<R>; 2],
}

impl<R: Real> Slot<R> {
    /// A filler for memory that is yet to be lent.
    pub const EMPTY: Self = Self { point: Vec3::ZERO, rim: [0; 2], faces: [Face::EMPTY; 2] };
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Face<R> {
    /// Outward, of unit length.
    normal: Vec3<R>,
    /// Of its plane from the origin; `MAX` once the face is removed.
    distance: R,
    /// Anticlockwise from outside.
    corners: [u16; 3],
    /// Across the edge that starts at each corner.
    neighbours: [u16; 3],
    /// The next on the list of removed faces.
    next: u16,
}

impl<R: Real> Face<R> {
    const EMPTY: Self = Self {
        normal: Vec3::ZERO,
        distance: R::ZERO,
        corners: [0; 3],
        neighbours: [0; 3],
        next: 0,
    };

    fn is_removed(&self) -> bool {
        self.distance == R::MAX
    }

    /// Each edge's start and end, and the face across it.
    fn edges(&self) -> [(u16, u16, u16); 3] {
        let ([a, b, c], [ab, bc, ca]) = (self.corners, self.neighbours);
        [(a, b, ab), (b, c, bc), (c, a, ca)]
    }
}

/// Any method that gives `None` leaves the polytope unfit for further use.
pub(super) struct Polytope<'m, R> {
    slots: &'m mut [Slot<R>],
    vertex_count: u16,
    /// Of faces ever used, removed ones included.
    face_count: u16,
    /// Heads the list of removed faces.
    free: u16,
    /// Metres within which a point counts as lying in a face's plane.
    thickness: R,
}

impl<'m, R: Real> Polytope<'m, R> {
    /// `None` if the tetrahedron is flat or does not fit.
    pub(super) fn new(
        [a, b, c, d]: [Vec3<R>; 4],
        slots: &'m mut [Slot<R>],
        noise: R,
    ) -> Option<Self> {
        let is_inverted = triangle_normal(a, b, c).dot_wide(d - a) < R::Wide::ZERO;
        let corners = if is_inverted { [b, a, c, d] } else { [a, b, c, d] };
        for (slot, corner) in slots.get_mut(..4)?.iter_mut().zip(corners) {
            (slot.point, slot.rim) = (corner, [NONE; 2]);
        }
        let thickness = noise * R::HALF;
        let mut polytope = Self { slots, vertex_count: 4, face_count: 0, free: NONE, thickness };
        polytope.add_face([0, 1, 3], [3, 1, 2])?;
        polytope.add_face([1, 2, 3], [3, 2, 0])?;
        polytope.add_face([2, 0, 3], [3, 0, 1])?;
        polytope.add_face([1, 0, 2], [0, 2, 1])?;
        Some(polytope)
    }

    /// The index, normal and distance of the face nearest the origin.
    pub(super) fn nearest_face(&self) -> Option<(u16, Vec3<R>, R)> {
        let (mut nearest, mut least) = (NONE, R::MAX);
        // A closed surface of triangles has an even number of them, so they fill whole slots.
        for (pair, slot) in (0..self.face_count / 2).zip(self.slots.iter()) {
            for (index, face) in (2 * pair..).zip(&slot.faces) {
                if face.distance < least {
                    (nearest, least) = (index, face.distance);
                }
            }
        }
        Some((nearest, self.face(nearest)?.normal, least))
    }

    /// Adds a point that lies outside the face `seen`. `None` if there is no room for it, or if
    /// rounding has made a hole that a fan of triangles cannot close.
    pub(super) fn add(&mut self, point: Vec3<R>, seen: u16) -> Option<()> {
        let apex = self.vertex_count;
        let slot =
            self.slots.get_mut(usize::from(apex)).filter(|_| usize::from(apex) < MAX_SLOTS)?;
        (slot.point, slot.rim) = (point, [NONE; 2]);
        self.vertex_count += 1;

        let last = self.open_hole(point, seen)?;
        let (start, length) = self.trace_rim(seen)?;
        self.face_mut(last)?.next = self.free;
        self.free = seen;
        self.close_hole(apex, start, length)
    }

    /// Removes the faces that `point` sees, as a list from `first`, and gives the last of them.
    fn open_hole(&mut self, point: Vec3<R>, first: u16) -> Option<u16> {
        self.remove(first)?;
        let (mut current, mut last) = (first, first);
        while let Some(face) = self.face(current) {
            for (start, end, neighbour) in face.edges() {
                if self.gives_way(neighbour, [end, start], point)? {
                    self.remove(neighbour)?;
                    self.face_mut(last)?.next = neighbour;
                    last = neighbour;
                }
            }
            current = self.face(current)?.next;
        }
        Some(last)
    }

    /// Whether a face beside the hole must go. One whose plane holds the point stays, unless a new
    /// face on their shared `edge` would fold back over it.
    fn gives_way(&self, index: u16, edge: [u16; 2], point: Vec3<R>) -> Option<bool> {
        let face = self.face(index)?;
        if face.is_removed() {
            return Some(false);
        }
        let height = face.normal.dot(point) - face.distance;
        if height.abs() > self.thickness {
            return Some(height > R::ZERO);
        }
        let (start, end) = (self.point(edge[0])?, self.point(edge[1])?);
        let inward = face.normal.cross(end - start);
        Some(inward.dot_wide(point - start) >= -self.thickness.wide_mul(inward.abs().max_element()))
    }

    /// Links the vertices round the hole. Gives one of them, and how many edges the rim has.
    fn trace_rim(&mut self, first: u16) -> Option<(u16, u16)> {
        let (mut current, mut entry, mut length) = (first, NONE, 0);
        while let Some(face) = self.face(current) {
            current = face.next;
            for (start, end, neighbour) in face.edges() {
                if !self.face(neighbour)?.is_removed() {
                    self.slots.get_mut(usize::from(start))?.rim = [end, neighbour];
                    (entry, length) = (start, length + 1);
                }
            }
        }
        (length >= 3).then_some((entry, length))
    }

    /// Joins each edge of the rim to `apex`. The rim must be one loop that visits no vertex twice.
    fn close_hole(&mut self, apex: u16, entry: u16, length: u16) -> Option<()> {
        let (mut start, mut first, mut previous) = (entry, NONE, NONE);
        for _ in 0..length {
            let rim = &mut self.slots.get_mut(usize::from(start))?.rim;
            let [end, outside] = core::mem::replace(rim, [NONE; 2]);
            let index = self.add_face([start, end, apex], [outside, NONE, previous])?;
            let Face { corners, neighbours, .. } = self.face_mut(outside)?;
            *corners.iter().zip(neighbours).find(|(corner, _)| **corner == end)?.1 = index;
            match self.face_mut(previous) {
                Some(face) => face.neighbours[1] = index,
                None => first = index,
            }
            (start, previous) = (end, index);
        }
        self.face_mut(previous)?.neighbours[1] = first;
        self.face_mut(first)?.neighbours[2] = previous;
        (start == entry).then_some(())
    }

    fn add_face(&mut self, corners: [u16; 3], neighbours: [u16; 3]) -> Option<u16> {
        let [a, b, c] = corners;
        let (a, b, c) = (self.point(a)?, self.point(b)?, self.point(c)?);
        let normal = triangle_normal(a, b, c).try_normalize()?;
        let index = match self.face(self.free) {
            Some(removed) => {
                let next = removed.next;
                core::mem::replace(&mut self.free, next)
            }
            None => {
                self.face_count += 1;
                self.face_count - 1
            }
        };
        let distance = normal.dot(c);
        *self.face_mut(index)? = Face { normal, distance, corners, neighbours, next: NONE };
        Some(index)
    }

    fn remove(&mut self, index: u16) -> Option<()> {
        let face = self.face_mut(index)?;
        (face.distance, face.next) = (R::MAX, NONE);
        Some(())
    }

    #[inline]
    fn point(&self, index: u16) -> Option<Vec3<R>> {
        Some(self.slots.get(usize::from(index))?.point)
    }

    #[inline]
    fn face(&self, index: u16) -> Option<&Face<R>> {
        let slot = self.slots.get(usize::from(index / 2)).filter(|_| index != NONE)?;
        slot.faces.get(usize::from(index % 2))
    }

    #[inline]
    fn face_mut(&mut self, index: u16) -> Option<&mut Face<R>> {
        let slot = self.slots.get_mut(usize::from(index / 2)).filter(|_| index != NONE)?;
        slot.faces.get_mut(usize::from(index % 2))
    }
}
