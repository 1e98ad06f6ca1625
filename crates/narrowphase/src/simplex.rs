//! GJK's distance subalgorithm: the point of a segment, triangle or tetrahedron that is nearest the
//! origin.
//!
//! Regions are told apart by signs of wide products, and the direction to the nearest point comes
//! from cross products of edges. The usual weighted sum of the corners would cancel to noise just
//! where it matters, when a large simplex passes close to the origin. Nothing is squared and then
//! rounded, so fixed point needs no scaling.

use instep_math::{Real, Vec3, Wide};

/// A point of a Minkowski difference, and the two points that it is the difference of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Vertex<R> {
    /// B's point minus A's, in the frame of A.
    pub point: Vec3<R>,
    /// In the frame of A.
    pub on_a: Vec3<R>,
    /// In the frame of B.
    pub on_b: Vec3<R>,
}

impl<R: Real> Vertex<R> {
    const ZERO: Self = Self { point: Vec3::ZERO, on_a: Vec3::ZERO, on_b: Vec3::ZERO };
}

/// Up to four vertices.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Simplex<R> {
    vertices: [Vertex<R>; 4],
    count: u8,
}

impl<R: Real> Simplex<R> {
    /// No vertices.
    pub const EMPTY: Self = Self { vertices: [Vertex::ZERO; 4], count: 0 };

    /// The vertices, oldest first.
    #[inline]
    pub fn vertices(&self) -> &[Vertex<R>] {
        self.vertices.get(..usize::from(self.count)).unwrap_or(&[])
    }

    pub(crate) fn vertices_mut(&mut self) -> &mut [Vertex<R>] {
        self.vertices.get_mut(..usize::from(self.count)).unwrap_or(&mut [])
    }

    /// Adds a vertex, unless there are four.
    #[inline]
    pub fn push(&mut self, vertex: Vertex<R>) {
        if let Some(free) = self.vertices.get_mut(usize::from(self.count)) {
            *free = vertex;
            self.count += 1;
        }
    }

    /// Moves every point of the difference, as if B had moved.
    pub fn translate(&mut self, offset: Vec3<R>) {
        self.vertices_mut().iter_mut().for_each(|vertex| vertex.point += offset);
    }

    /// Keeps only the feature nearest the origin, and gives the unit direction and the distance
    /// to it. `None` if the simplex is empty or holds the origin.
    pub fn solve(&mut self) -> Option<(Vec3<R>, R)> {
        let nearest = match self.vertices() {
            [a] => Nearest::corner((&a.point, 1)),
            [a, b] => Nearest::on_segment((&a.point, 1), (&b.point, 2)),
            [a, b, c] => Nearest::on_triangle([&a.point, &b.point, &c.point]),
            [a, b, c, d] => Nearest::on_tetrahedron([&a.point, &b.point, &c.point, &d.point])?,
            _ => return None,
        };
        self.retain(nearest.corners);
        (nearest.distance > R::ZERO).then_some((nearest.direction, nearest.distance))
    }

    #[inline]
    fn retain(&mut self, corners: u8) {
        let mut kept = 0;
        for index in 0..4 {
            if corners >> index & 1 != 0 {
                if kept != index {
                    self.vertices[kept & 3] = self.vertices[index];
                }
                kept += 1;
            }
        }
        self.count = kept as u8;
    }

    /// After [`solve`](Self::solve), the nearest points of the two cores, in the frame of A.
    pub fn witnesses(&self) -> (Vec3<R>, Vec3<R>) {
        let [a, b, c, d] = &self.vertices;
        let [to_b, to_c, to_d] = self.weights();
        let blend = |of: fn(&Vertex<R>) -> &Vec3<R>| {
            let others = [(b, &to_b), (c, &to_c), (d, &to_d)];
            others
                .iter()
                .fold(*of(a), |sum, &(other, &weight)| sum + (*of(other) - *of(a)) * weight)
        };
        let on_a = blend(|vertex| &vertex.on_a);
        (on_a, on_a + blend(|vertex| &vertex.point))
    }

    /// The barycentric weight of each vertex but the first in the point nearest the origin.
    fn weights(&self) -> [R; 3] {
        let weight = |part: R::Wide, whole: R::Wide| part.ratio(whole).clamp(R::ZERO, R::ONE);
        // Of a corner: how far the origin lies from the opposite side, along `across`.
        let lift = |corner: Vec3<R>, base: Vec3<R>, across: Vec3<R>| {
            weight(-base.dot_wide(across), (corner - base).dot_wide(across))
        };
        let [a, b, c, d] = &self.vertices;
        let (a, b, c, d) = (a.point, b.point, c.point, d.point);
        match self.count {
            2 => [lift(b, a, b - a), R::ZERO, R::ZERO],
            3 => {
                let normal = triangle_normal(a, b, c);
                // Taking the last weight along an edge keeps a sliver's error across it.
                let to_c = lift(c, a, direction_of_cross(normal, b - a));
                let rest = a + (c - a) * to_c;
                [lift(rest + (b - a), rest, b - a).min(R::ONE - to_c), to_c, R::ZERO]
            }
            4 => [(&b, &c, &d), (&c, &d, &b), (&d, &b, &c)]
                .map(|(corner, p, q)| lift(*corner, a, triangle_normal(a, *p, *q))),
            _ => [R::ZERO; 3],
        }
    }
}

/// A point, and the bit that stands for it in [`Nearest::corners`].
type Corner<'a, R> = (&'a Vec3<R>, u8);

/// The feature of a simplex that is nearest the origin.
#[derive(Clone, Copy)]
pub(crate) struct Nearest<R> {
    /// One bit for each corner of the feature.
    pub(crate) corners: u8,
    /// From the origin to the feature: of unit length, or zero if the distance is.
    pub(crate) direction: Vec3<R>,
    pub(crate) distance: R,
}

impl<R: Real> Nearest<R> {
    #[inline]
    fn along(direction: Vec3<R>, point: Vec3<R>, corners: u8) -> Self {
        let direction = direction.normalize_or_zero();
        let distance = direction.dot(point);
        let direction = if distance < R::ZERO { -direction } else { direction };
        Self { corners, direction, distance: distance.abs() }
    }

    fn corner((point, bit): Corner<R>) -> Self {
        Self::along(*point, *point, bit)
    }

    fn on_segment(start: Corner<R>, end: Corner<R>) -> Self {
        let edge = *end.0 - *start.0;
        if start.0.dot_wide(edge) >= R::Wide::ZERO {
            Self::corner(start)
        } else if end.0.dot_wide(edge) <= R::Wide::ZERO {
            Self::corner(end)
        } else {
            let across = direction_of_cross(edge, direction_of_cross(*start.0, edge));
            Self::along(across, *start.0, start.1 | end.1)
        }
    }

    pub(crate) fn on_triangle([a, b, c]: [&Vec3<R>; 3]) -> Self {
        Self::on_face([(a, 1), (b, 2), (c, 4)], triangle_normal(*a, *b, *c))
    }

    fn on_face<'a>([a, b, c]: [Corner<'a, R>; 3], normal: Vec3<R>) -> Self {
        let is_beyond = |start: Corner<R>, end: Corner<R>| {
            normal.cross(*end.0 - *start.0).dot_wide(*start.0) >= R::Wide::ZERO
        };
        // Beyond two edges, the one that leads from their corner toward the origin is nearer.
        let either = |corner: Corner<'a, R>, first: Corner<'a, R>, second: Corner<'a, R>| {
            let leads = corner.0.dot_wide(*first.0 - *corner.0) < R::Wide::ZERO;
            (corner, if leads { first } else { second })
        };
        let (start, end) = match [is_beyond(a, b), is_beyond(b, c), is_beyond(c, a)] {
            [false, false, false] => return Self::along(normal, *a.0, a.1 | b.1 | c.1),
            [true, false, false] => (a, b),
            [false, true, false] => (b, c),
            [false, false, true] => (c, a),
            [true, true, false] => either(b, a, c),
            [false, true, true] => either(c, b, a),
            [true, false, true] => either(a, c, b),
            // No area, so the longest edge is the whole triangle.
            [true, true, true] => match longest_edge(*a.0, *b.0, *c.0) {
                0 => (a, b),
                1 => (b, c),
                _ => (c, a),
            },
        };
        Self::on_segment(start, end)
    }

    /// `None` if the origin is inside.
    fn on_tetrahedron([a, b, c, d]: [&Vec3<R>; 4]) -> Option<Self> {
        // One sign orients all four faces, so that a flat tetrahedron cannot seem to hold anything.
        let is_inverted = triangle_normal(*a, *b, *c).dot_wide(*d - *a) < R::Wide::ZERO;
        let (a, b) = if is_inverted { ((b, 2), (a, 1)) } else { ((a, 1), (b, 2)) };
        let (c, d) = ((c, 4), (d, 8));
        let mut best: Option<Self> = None;
        for face @ [(p, _), (q, _), (r, _)] in [[a, b, d], [b, c, d], [c, a, d], [b, a, c]] {
            let outward = triangle_normal(*p, *q, *r);
            if outward.dot_wide(*p) > R::Wide::ZERO {
                continue;
            }
            let nearest = Self::on_face(face, outward);
            if nearest.corners.count_ones() == 3 {
                return Some(nearest);
            }
            if best.is_none_or(|best| nearest.distance < best.distance) {
                best = Some(nearest);
            }
        }
        best
    }
}

/// Along the cross product, at a length that neither overflows nor vanishes.
#[inline]
pub(crate) fn direction_of_cross<R: Real>(a: Vec3<R>, b: Vec3<R>) -> Vec3<R> {
    if R::IS_FIXED { Vec3::from_wide_direction(a.cross_wide(b)) } else { a.cross(b) }
}

/// Along the normal from which the corners run anticlockwise; zero if there is no area.
#[inline]
pub(crate) fn triangle_normal<R: Real>(a: Vec3<R>, b: Vec3<R>, c: Vec3<R>) -> Vec3<R> {
    // Fixed point multiplies exactly. Floats lose least by leaving out the longest edge.
    match if R::IS_FIXED { 0 } else { longest_edge(a, b, c) } {
        0 => direction_of_cross(c - b, a - c),
        1 => direction_of_cross(a - c, b - a),
        _ => direction_of_cross(b - a, c - b),
    }
}

/// 0 for `ab`, 1 for `bc` and 2 for `ca`.
#[inline]
fn longest_edge<R: Real>(a: Vec3<R>, b: Vec3<R>, c: Vec3<R>) -> usize {
    let [ab, bc, ca] = [b - a, c - b, a - c].map(Vec3::length_squared_wide);
    if ca > ab.max(bc) { 2 } else { usize::from(bc > ab) }
}
