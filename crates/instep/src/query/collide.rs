//! The one place where a world asks the narrow phase how two colliders touch.

use instep_math::{Pose, Real, Vec3};
use instep_narrowphase::inner_edges::{Flat, flat_manifold};
use instep_narrowphase::{Manifold, Proximity, TriangleCuller, manifold, manifold_across};
use instep_shapes::{Part, Shape, ShapeKind, ShapeKinds};
use instep_solver::Scalar;

use crate::base::storage::Storage;
use crate::base::tolerance::CONTACT_MARGIN;
use crate::index::placement::Placement;
use crate::index::scene::{Placed, Scene};

/// The outcome of colliding two parts.
pub(crate) enum Collision<R: Real> {
    /// A manifold, and the pose in the world of the frame that it is given in.
    Touching(Manifold<R>, Pose<R>),
    /// They are at least this far apart, in metres.
    Apart(R),
}

/// Two colliders, and their poses in the world.
#[derive(Clone, Copy)]
pub(crate) struct Couple<'a, R: Real> {
    pub(crate) placed: [Placed<'a, R>; 2],
    pub(crate) poses: [&'a Pose<R>; 2],
}

impl<'a, R: Scalar> Couple<'a, R> {
    /// Where they stand.
    #[inline]
    pub(crate) fn new(placed: [Placed<'a, R>; 2]) -> Self {
        Self { placed, poses: placed.map(|placed| &placed.placement.pose) }
    }

    /// The collision of two parts alone.
    #[inline(never)]
    pub(crate) fn collide<S: Storage>(
        &self,
        scene: Scene<'a, R, S>,
        parts: [u32; 2],
    ) -> Collision<R> {
        // Not through `with_parts`, whose copies of the result would lie on the stack under all of it.
        let (shape_a, shape_b) = (scene.shape(self.placed[0]), scene.shape(self.placed[1]));
        let (Some(a), Some(b)) =
            (&shape_a.among(S::SHAPES).part(parts[0]), &shape_b.among(S::SHAPES).part(parts[1]))
        else {
            return Collision::Apart(R::ZERO);
        };
        let frame = a.placed(self.poses[0]);
        let b_in_a = &frame.inv_mul(&b.placed(self.poses[1]));
        match manifold(const { S::SHAPES.with_parts() }, a, b, b_in_a, R::of(CONTACT_MARGIN)) {
            Proximity::Touching(manifold) => Collision::Touching(manifold, frame),
            Proximity::Apart(distance) => Collision::Apart(distance),
        }
    }

    /// That with the whole level stretch of a mesh that one part is in, if the other lies on it.
    /// One contact has one material, so a stretch ends where that changes.
    #[inline(never)]
    pub(crate) fn collide_flat<S: Storage>(
        &self,
        scene: Scene<'a, R, S>,
        parts: [u32; 2],
    ) -> Option<Collision<R>> {
        if !scene.colliders.overlays.blocks.is_empty()
            && self.spans_materials(scene, parts) == Some(true)
        {
            return None;
        }
        self.with_parts(scene, parts, |shapes, parts, frame, b_in_a| {
            let manifold = flat_manifold(S::SHAPES, shapes, parts, b_in_a, R::of(CONTACT_MARGIN))?;
            Some(Collision::Touching(manifold, *frame))
        })?
    }

    /// Whether a triangle's level stretch has another material within reach of the other part.
    #[inline(never)]
    fn spans_materials<S: Storage>(&self, scene: Scene<'a, R, S>, parts: [u32; 2]) -> Option<bool> {
        let ground = self.surface::<S>()? & 1;
        let (rider, overlays) = (1 - ground, &scene.colliders.overlays);
        let id =
            Some(self.placed[ground].placement.id).filter(|&id| overlays.has_part_materials(id))?;
        let (surface, own) =
            (scene.shape(self.placed[ground]), overlays.material_number(id, parts[ground]));
        let flat = Flat::of(&surface.among(S::SHAPES).part(parts[ground])?)?;
        let piece = scene.shape(self.placed[rider]).among(S::SHAPES).part(parts[rider])?;
        let pose = piece.placed(&self.poses[ground].inv_mul(self.poses[rider]));
        let bounds = piece.shape.among(S::SHAPES.with_parts()).bounds(&pose);
        let (surface, mut spans) = (surface.among(S::SHAPES), false);
        surface.parts_in(&bounds.expanded(R::of(CONTACT_MARGIN)), &mut |part| {
            spans = spans
                || overlays.material_number(id, part) != own
                    && surface.triangle(part).is_some_and(|triangle| flat.holds(&triangle));
        });
        Some(spans)
    }

    /// That of parts which overlap, and cannot move along a world `axis`.
    #[inline(never)]
    pub(crate) fn collide_across<S: Storage>(
        &self,
        scene: Scene<'a, R, S>,
        parts: [u32; 2],
        axis: Vec3<R>,
    ) -> Option<Collision<R>> {
        self.with_parts(scene, parts, |_, [a, b], frame, b_in_a| {
            let (kinds, axis) =
                (const { S::SHAPES.with_parts() }, frame.inverse_transform_vector(axis));
            let manifold =
                manifold_across(kinds, [&a.shape, &b.shape], b_in_a, axis, R::of(CONTACT_MARGIN))?;
            Some(Collision::Touching(manifold, *frame))
        })?
    }

    /// Which of the two is a mesh or a height field, if either is.
    #[inline]
    pub(crate) fn surface<S: Storage>(&self) -> Option<usize> {
        const SURFACES: ShapeKinds = ShapeKinds::of(&[ShapeKind::Mesh, ShapeKind::HeightField]);
        let is_surface = |placed: &Placed<'_, R>| SURFACES.contains(placed.placement.kind);
        S::SHAPES.intersects(SURFACES).then(|| self.placed.iter().position(is_surface))?
    }

    /// Lends the shapes, two of their parts, the first's pose, and that of the second in its frame.
    #[inline(always)]
    fn with_parts<S: Storage, T>(
        &self,
        scene: Scene<'a, R, S>,
        [first, second]: [u32; 2],
        action: impl FnOnce([&Shape<'_, R>; 2], [&Part<'_, R>; 2], &Pose<R>, &Pose<R>) -> T,
    ) -> Option<T> {
        let (shape_a, shape_b) = (scene.shape(self.placed[0]), scene.shape(self.placed[1]));
        let (Some(a), Some(b)) =
            (&shape_a.among(S::SHAPES).part(first), &shape_b.among(S::SHAPES).part(second))
        else {
            return None;
        };
        let frame = a.placed(self.poses[0]);
        Some(action([&shape_a, &shape_b], [a, b], &frame, &frame.inv_mul(&b.placed(self.poses[1]))))
    }
}

/// Whether a pair has any parts to choose from.
#[inline]
pub(crate) fn is_composite<R: Real, S: Storage>(a: &Placement<R>, b: &Placement<R>) -> bool {
    S::SHAPES.intersects(ShapeKinds::COMPOSITE) && (a.kind.is_composite() || b.kind.is_composite())
}

/// Visits each pair of parts that may be within the contact margin.
pub(crate) fn near_parts<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    Couple { placed: [a, b], poses: [pose_a, pose_b] }: Couple<'_, R>,
    visit: &mut dyn FnMut([u32; 2]),
) {
    if !is_composite::<R, S>(a.placement, b.placement) {
        return visit([0, 0]);
    }
    let (shape_a, shape_b) = (scene.shape(a), scene.shape(b));
    if !b.placement.kind.is_composite() {
        return parts_near::<R, S>(&shape_a, &shape_b, &pose_a.inv_mul(pose_b), &mut |first| {
            visit([first, 0])
        });
    }
    let a_in_b = pose_b.inv_mul(pose_a);
    let mut visit_near = |first| {
        if let Some(part) = shape_a.among(S::SHAPES).part(first) {
            parts_near::<R, S>(&shape_b, &part.shape, &part.placed(&a_in_b), &mut |second| {
                visit([first, second])
            });
        }
    };
    if a.placement.kind.is_composite() {
        parts_near::<R, S>(&shape_a, &shape_b, &pose_a.inv_mul(pose_b), &mut visit_near);
    } else {
        visit_near(0);
    }
}

/// Visits the parts of `composite` that may be within the contact margin of a shape at `pose`
/// in its frame.
fn parts_near<R: Real, S: Storage>(
    composite: &Shape<'_, R>,
    shape: &Shape<'_, R>,
    pose: &Pose<R>,
    visit: &mut dyn FnMut(u32),
) {
    let (among, margin) = (shape.among(S::SHAPES.with_parts()), R::of(CONTACT_MARGIN));
    let (composite, region) = (composite.among(S::SHAPES), among.bounds(pose).expanded(margin));
    let Some(culler) = among.as_convex().map(|convex| TriangleCuller::new(convex, pose, margin))
    else {
        return composite.parts_in(&region, visit);
    };
    composite.parts_in(&region, &mut |index| {
        if composite.triangle(index).is_none_or(|triangle| culler.passes(&triangle)) {
            visit(index);
        }
    });
}
