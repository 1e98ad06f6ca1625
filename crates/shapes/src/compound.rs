//! Convex shapes joined into one.

use instep_broadphase::{BroadPhase, Bvh, Node};
use instep_math::{Aabb, Digest, Hashed, Pose, Real};

use crate::dispatch::Form;
use crate::error::at_most;
use crate::limits::{MAX_CHILDREN, TIGHT_CHILDREN, rigid};
use crate::mesh::build_tree;
use crate::search::{Search, Visitor};
use crate::{Among, Element, Geometry, Part, Shape, ShapeError, ShapeKind, ShapeKinds, Solid};

/// Convex shapes, each with a pose, that act as one. Part `i` is child `i`.
///
/// ```
/// use instep_math::{Pose, Vec3};
/// use instep_shapes::{Compound, Shape};
///
/// static DUMBBELL: Shape<f32> = Shape::Compound(Compound::new(&[
///     (Pose::IDENTITY, Shape::cylinder(0.2, 0.02)),
///     (Pose::from_position(Vec3::new(0.0, 0.3, 0.0)), Shape::sphere(0.1)),
///     (Pose::from_position(Vec3::new(0.0, -0.3, 0.0)), Shape::sphere(0.1)),
/// ]));
/// assert_eq!(DUMBBELL.reach(), 0.4);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Compound<'a, R: Real> {
    children: Children<'a, R>,
    /// Empty if every search tests every child.
    tree: Bvh<'a, R>,
}

#[derive(Clone, Copy, Debug)]
enum Children<'a, R: Real> {
    Borrowed(&'a [(Pose<R>, Shape<'a, R>)]),
    /// A compound that owns its children cannot also hold views of them.
    Held(&'a [(Pose<R>, Geometry<R>)]),
}

impl<'a, R: Real> Compound<'a, R> {
    /// A compound of these children, unchecked. Each must be convex and bounded.
    pub const fn new(children: &'a [(Pose<R>, Shape<'a, R>)]) -> Self {
        Self { children: Children::Borrowed(children), tree: Bvh::from_nodes(&[]) }
    }

    /// As [`new`](Self::new), for children that are held by handle.
    pub const fn of_geometries(children: &'a [(Pose<R>, Geometry<R>)]) -> Self {
        Self { children: Children::Held(children), tree: Bvh::from_nodes(&[]) }
    }

    /// The same compound under a tree, which speeds up searches among dozens of children and
    /// changes no answer. Lend two `nodes` for each child.
    ///
    /// # Errors
    /// If a child is not valid, or `nodes` is too short.
    pub fn with_tree(self, nodes: &'a mut [Node<R>]) -> Result<Self, ShapeError> {
        self.validate()?;
        let boxes = self.children().map(|(pose, shape)| convex(&shape).bounds(&pose));
        Ok(Self { tree: build_tree(boxes, nodes)?, ..self })
    }

    /// The pose and the shape of one child.
    #[inline]
    pub fn child(&self, index: u32) -> Option<(Pose<R>, Shape<'a, R>)> {
        match self.children {
            Children::Borrowed(children) => children.get(index as usize).copied(),
            Children::Held(children) => {
                children.get(index as usize).map(|(pose, held)| (*pose, held.shape()))
            }
        }
    }

    /// The pose and the shape of each child.
    pub fn children(&self) -> impl ExactSizeIterator<Item = (Pose<R>, Shape<'a, R>)> + use<'a, R> {
        let (compound, point) = (*self, (Pose::IDENTITY, Shape::sphere(R::ZERO)));
        (0..self.part_count()).map(move |index| compound.child(index).unwrap_or(point))
    }

    #[cfg(feature = "alloc")]
    pub(crate) const fn nodes(&self) -> &'a [Node<R>] {
        self.tree.nodes()
    }

    #[cfg(feature = "alloc")]
    pub(crate) const fn with_nodes(self, nodes: &'a [Node<R>]) -> Self {
        Self { tree: Bvh::from_nodes(nodes), ..self }
    }

    pub(crate) fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        if self.part_count() as usize <= TIGHT_CHILDREN {
            self.union(&Pose::from_rotation(pose.rotation)).translated(pose.position)
        } else {
            self.tree.bounds().unwrap_or_else(|| self.union_in_place()).transformed(pose)
        }
    }

    pub(crate) fn reach(&self) -> R {
        let reaches =
            self.children().map(|(pose, shape)| pose.position.length() + convex(&shape).reach());
        reaches.fold(R::ZERO, R::max)
    }

    pub(crate) fn part_count(&self) -> u32 {
        match self.children {
            Children::Borrowed(children) => children.len() as u32,
            Children::Held(children) => children.len() as u32,
        }
    }

    pub(crate) fn part(&self, index: u32) -> Option<Part<'a, R>> {
        let (pose, shape) = self.child(index).filter(|(_, shape)| shape.kind().is_convex())?;
        Some(Part { shape, pose: Some(pose), border: None })
    }

    pub(crate) fn parts_in(&self, region: &Aabb<R>, visit: &mut dyn FnMut(u32)) {
        if self.tree.nodes().is_empty() {
            self.boxes()
                .filter(|(_, bounds)| bounds.overlaps(region))
                .for_each(|(index, _)| visit(index));
        } else {
            self.tree.overlapping(region).for_each(visit);
        }
    }

    pub(crate) fn search(&self, mut search: Search<R>, visit: Visitor<'_, R>) {
        if self.tree.nodes().is_empty() {
            self.boxes().for_each(|(index, bounds)| search.offer(index, &bounds, visit));
        } else {
            search.walk(self.tree, visit);
        }
    }

    fn boxes(&self) -> impl Iterator<Item = (u32, Aabb<R>)> {
        (0..).zip(self.children().map(|(pose, shape)| convex(&shape).bounds(&pose)))
    }

    fn union(&self, outer: &Pose<R>) -> Aabb<R> {
        let boxes = self.children().map(|(pose, shape)| convex(&shape).bounds(&(*outer * pose)));
        boxes.reduce(|all, next| all.union(&next)).unwrap_or(Aabb::ZERO)
    }

    /// The box that the root of a tree would have.
    fn union_in_place(&self) -> Aabb<R> {
        self.boxes().fold(Aabb::EMPTY, |all, (_, next)| all.union(&next))
    }
}

/// Dispatch that leaves compounds out, so that nothing recurses however children are nested.
#[inline(always)]
fn convex<'s, 'a, R: Real>(child: &'s Shape<'a, R>) -> Among<'s, 'a, R> {
    child.among(ShapeKinds::CONVEX)
}

impl<R: Real> Form<R> for Compound<'_, R> {
    fn validate(&self) -> Result<(), ShapeError> {
        at_most(Element::Children, self.part_count() as usize, MAX_CHILDREN)?;
        for (index, (pose, shape)) in self.children().enumerate() {
            if !shape.kind().is_convex() {
                return Err(ShapeError::BadChild { index, kind: shape.kind() });
            }
            rigid(&pose)?;
            convex(&shape).validate()?;
        }
        if self.part_count() == 0 { Err(ShapeError::Empty(ShapeKind::Compound)) } else { Ok(()) }
    }

    fn inner_radius(&self) -> R {
        self.children()
            .map(|(_, shape)| convex(&shape).inner_radius())
            .reduce(R::min)
            .unwrap_or(R::ZERO)
    }

    fn solid(&self) -> Option<Solid<R>> {
        let placed = |(pose, shape)| Some(convex(&shape).solid().ok()?.transformed(&pose));
        self.children().filter_map(placed).reduce(|all, next| all.joined(&next))
    }
}

impl<R: Real> Hashed for Compound<'_, R> {
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&self.part_count());
        for (pose, shape) in self.children() {
            digest.add(&pose).add(&convex(&shape).fingerprint());
        }
    }
}

/// Equal children make equal compounds, however they are held.
impl<R: Real> PartialEq for Compound<'_, R> {
    fn eq(&self, other: &Self) -> bool {
        self.children().eq(other.children())
    }
}

#[cfg(feature = "defmt")]
impl<R: Real> defmt::Format for Compound<'_, R> {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        defmt::write!(formatter, "Compound of {=u32} children", self.part_count());
    }
}
