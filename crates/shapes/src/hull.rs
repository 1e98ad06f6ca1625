//! A convex polyhedron, as tables that separating-axis tests and clipping can walk.

use instep_math::{Aabb, Digest, Hashed, Pose, Real, Vec3, hashed_fields};

use crate::dispatch::Form;
use crate::error::at_most;
use crate::inertia::enclosed;
use crate::limits::{CONVEX_SLACK, MAX_HULL_VERTICES, in_range, points_in_range};
use crate::support::{bounds_of_points, furthest, reach_of_points};
use crate::{Element, Plane, Quantity, ShapeError, ShapeKind, Solid, SupportMap};

/// A convex polygon on a [`Hull`]. Triangles in one plane are merged into a single face.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Face<R> {
    /// Faces outward.
    pub plane: Plane<R>,
    /// Where the face's ring starts in [`Hull::rings`].
    pub first: u16,
    /// How many vertices the ring has.
    pub count: u16,
}

impl<R: Real> Face<R> {
    /// A filler for memory that is yet to be lent.
    pub const EMPTY: Self = Self::new(Vec3::ZERO, R::ZERO, 0, 0);

    /// A face from its fields, for printed tables.
    pub const fn new(normal: Vec3<R>, offset: R, first: u16, count: u16) -> Self {
        Self { plane: Plane { normal, offset }, first, count }
    }
}

/// Where two faces of a [`Hull`] meet. Each edge is listed once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Edge {
    /// The start and the end.
    pub vertices: [u16; 2],
    /// The face whose ring runs from start to end, then the one whose ring runs back. So the cross
    /// product of their normals points along the edge.
    pub faces: [u16; 2],
}

impl Edge {
    /// A filler for memory that is yet to be lent.
    pub const EMPTY: Self = Self::new([0; 2], [0; 2]);

    /// An edge from its fields, for printed tables.
    pub const fn new(vertices: [u16; 2], faces: [u16; 2]) -> Self {
        Self { vertices, faces }
    }
}

impl<R: Real> Hashed for Face<R> {
    hashed_fields!(plane, first, count);
}

impl Hashed for Edge {
    hashed_fields!(vertices, faces);
}

/// A convex polyhedron with volume: a view of tables that [`quickhull`](crate::quickhull) made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Hull<'a, R> {
    vertices: &'a [Vec3<R>],
    faces: &'a [Face<R>],
    rings: &'a [u16],
    edges: &'a [Edge],
    centre: Vec3<R>,
    reach: R,
}

impl<'a, R: Real> Hull<'a, R> {
    /// A hull from tables, its centroid and its [reach](SupportMap::reach), all unchecked.
    pub const fn from_tables(
        vertices: &'a [Vec3<R>],
        faces: &'a [Face<R>],
        rings: &'a [u16],
        edges: &'a [Edge],
        centre: Vec3<R>,
        reach: R,
    ) -> Self {
        Self { vertices, faces, rings, edges, centre, reach }
    }

    /// A hull from tables, with its centroid and reach worked out.
    pub(crate) fn measured(
        vertices: &'a [Vec3<R>],
        faces: &'a [Face<R>],
        rings: &'a [u16],
        edges: &'a [Edge],
    ) -> Result<Self, ShapeError> {
        let corner = vertices.first().copied().unwrap_or(Vec3::ZERO);
        let hull =
            Self::from_tables(vertices, faces, rings, edges, corner, reach_of_points(vertices));
        Ok(Self { centre: hull.solid().ok_or(ShapeError::Coplanar)?.centre, ..hull })
    }

    /// The corners.
    #[inline]
    pub const fn vertices(&self) -> &'a [Vec3<R>] {
        self.vertices
    }

    /// The faces.
    #[inline]
    pub const fn faces(&self) -> &'a [Face<R>] {
        self.faces
    }

    /// The edges.
    #[inline]
    pub const fn edges(&self) -> &'a [Edge] {
        self.edges
    }

    /// The rings of all faces, end to end.
    #[inline]
    pub const fn rings(&self) -> &'a [u16] {
        self.rings
    }

    /// The vertex indices round `face`, anticlockwise when seen from outside.
    #[inline]
    pub fn ring(&self, face: &Face<R>) -> &'a [u16] {
        let first = usize::from(face.first);
        self.rings.get(first..first + usize::from(face.count)).unwrap_or(&[])
    }

    /// The vertex of this index; the origin if there is none.
    #[inline]
    pub fn vertex(&self, index: u16) -> Vec3<R> {
        self.vertices.get(usize::from(index)).copied().unwrap_or(Vec3::ZERO)
    }

    /// The plane of the face of this index; all zero if there is none.
    #[inline]
    pub fn plane(&self, index: u16) -> Plane<R> {
        self.faces.get(usize::from(index)).unwrap_or(&Face::EMPTY).plane
    }

    /// The lowest index among the vertices furthest along `direction`.
    #[inline]
    pub fn support_index(&self, direction: Vec3<R>) -> u16 {
        furthest(self.vertices, direction) as u16
    }

    /// Whether `point` is inside or on the surface.
    pub fn contains(&self, point: Vec3<R>) -> bool {
        self.faces.iter().all(|face| face.plane.height_of(point) <= R::ZERO)
    }

    /// The faces cut into fans of triangles, wound outward: for drawing and for export.
    pub fn triangles(&self) -> impl Iterator<Item = [u16; 3]> + use<'a, R> {
        let hull = *self;
        self.faces.iter().filter_map(move |face| hull.ring(face).split_first()).flat_map(
            |(&hub, rim)| rim.iter().zip(rim.iter().skip(1)).map(move |(&b, &c)| [hub, b, c]),
        )
    }

    /// How far a vertex may stray from a plane before the tables count as wrong.
    fn slack(&self) -> R {
        self.reach * R::of(CONVEX_SLACK) + R::EPSILON * R::from_int(16)
    }

    /// Whether the rings tile their table, and each is a polygon in its face's plane.
    fn faces_hold(&self) -> bool {
        let (mut next, slack) = (0, self.slack());
        let all_hold = self.faces.iter().all(|face| {
            let (ring, first) = (self.ring(face), next);
            next += ring.len();
            let in_plane = |index: &u16| {
                let vertex = self.vertices.get(usize::from(*index));
                vertex.is_some_and(|vertex| face.plane.height_of(*vertex).abs() <= slack)
            };
            usize::from(face.first) == first
                && ring.len() >= 3
                && ring.iter().all(in_plane)
                && face.plane.height_of(self.centre) <= slack
        });
        all_hold && next == self.rings.len()
    }

    /// Whether both rings hold the edge, and each face bends away behind the other.
    fn edge_holds(&self, edge: &Edge) -> bool {
        let Edge { vertices: [start, end], faces: [left, right] } = *edge;
        [(left, start, end, right), (right, end, start, left)].iter().all(
            |&(own, from, to, other)| {
                let ring = self.faces.get(usize::from(own)).map_or(&[][..], |face| self.ring(face));
                let mut onward =
                    ring.iter().chain(ring).skip_while(|index| **index != from).skip(1);
                let is_behind =
                    |index: &u16| self.plane(other).height_of(self.vertex(*index)) <= self.slack();
                onward.next() == Some(&to) && onward.next().is_some_and(is_behind)
            },
        )
    }
}

impl<R: Real> SupportMap<R> for Hull<'_, R> {
    #[inline]
    fn support(&self, direction: Vec3<R>) -> Vec3<R> {
        self.vertex(self.support_index(direction))
    }

    /// The centroid.
    #[inline]
    fn centre(&self) -> Vec3<R> {
        self.centre
    }

    #[inline]
    fn reach(&self) -> R {
        self.reach
    }

    fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        bounds_of_points(self.vertices, pose)
    }
}

impl<R: Real> Form<R> for Hull<'_, R> {
    fn validate(&self) -> Result<(), ShapeError> {
        at_most(Element::Vertices, self.vertices.len(), MAX_HULL_VERTICES)?;
        points_in_range(self.vertices)?;
        points_in_range(&[self.centre])?;
        in_range(self.reach * R::HALF, Quantity::Radius)?;
        self.faces.iter().try_for_each(|face| face.plane.validate())?;
        let holds = self.vertices.len() >= 4
            && self.vertices.len() + self.faces.len() == self.edges.len() + 2
            && self.rings.len() == 2 * self.edges.len()
            && (reach_of_points(self.vertices) - self.reach).abs() <= self.slack()
            && self.faces_hold()
            && self.edges.iter().all(|edge| self.edge_holds(edge));
        if holds { Ok(()) } else { Err(ShapeError::Inconsistent(ShapeKind::Hull)) }
    }

    fn inner_radius(&self) -> R {
        let depths = self.faces.iter().map(|face| -face.plane.height_of(self.centre));
        depths.fold(self.reach, R::min).max(R::ZERO)
    }

    fn solid(&self) -> Option<Solid<R>> {
        let offsets =
            self.vertices.iter().map(|vertex| (*vertex - self.centre).abs().max_element());
        let surface = |visit: &mut dyn FnMut([Vec3<R>; 3])| {
            self.triangles().for_each(|triangle| visit(triangle.map(|index| self.vertex(index))));
        };
        enclosed(&surface, self.centre, offsets.fold(R::ZERO, R::max))
    }
}

impl<R: Real> Hashed for Hull<'_, R> {
    fn hash_into(&self, digest: &mut Digest) {
        self.vertices.hash_into(digest);
        self.faces.hash_into(digest);
        self.rings.hash_into(digest);
        self.edges.hash_into(digest);
        self.centre.hash_into(digest);
        self.reach.hash_into(digest);
    }
}
