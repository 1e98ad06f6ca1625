//! Contact manifolds: what a solver needs to keep two convex parts from passing through each other.

mod cuboids;
pub(crate) mod deepest;
mod directed;
mod extra_support;
mod feature;
pub mod inner_edges;
mod patch;
mod points;
mod polygon;

use instep_math::{Pose, Real, Vec3};
use instep_shapes::{Part, Shape, ShapeKind, ShapeKinds};

use crate::frame::Frame;
use crate::tolerance::{noise, slack};
use crate::{Contact, Pair, project};
use deepest::Deepest;
pub use directed::{manifold_across, manifold_along};
use patch::ShapePair;
pub use points::{Manifold, ManifoldPoint, Proximity};

/// The kinds whose manifolds take a search and general clipping.
const GENERAL: ShapeKinds = ShapeKinds::of(&[
    ShapeKind::Capsule,
    ShapeKind::Hull,
    ShapeKind::Cylinder,
    ShapeKind::Cone,
    ShapeKind::Triangle,
]);

/// The points at which two parts are within `margin` metres of each other, in the frame of `a`.
///
/// `b_in_a` relates the parts' own frames: for a compound's child, include [`Part::pose`]. The
/// result depends on the arguments alone. Two planes never touch.
///
/// `kinds` lists the shapes that may occur. Where it is a constant, no code for the others reaches
/// the program; pass [`ShapeKinds::ALL`] if that does not matter.
///
/// ```
/// use instep_math::{Pose, Vec3};
/// use instep_narrowphase::{Proximity, manifold};
/// use instep_shapes::{Part, Shape, ShapeKinds};
///
/// let floor = Part::whole(Shape::plane(Vec3::Y));
/// let drum = Part::whole(Shape::cylinder(0.5, 0.25));
/// let upright = Pose::from_position(Vec3::Y * 0.5);
/// let Proximity::Touching(found) = manifold(ShapeKinds::ALL, &floor, &drum, &upright, 0.02) else {
///     panic!("it stands on the floor");
/// };
/// assert_eq!((found.normal, found.points().len()), (Vec3::Y, 4));
/// ```
#[inline(always)]
pub fn manifold<R: Real>(
    kinds: ShapeKinds,
    a: &Part<'_, R>,
    b: &Part<'_, R>,
    b_in_a: &Pose<R>,
    margin: R,
) -> Proximity<R> {
    let kinds = kinds.with_parts();
    if let (Shape::Cuboid(a), Shape::Cuboid(b)) = (&a.shape, &b.shape)
        && kinds.contains(ShapeKind::Cuboid)
    {
        return cuboids::manifold(a.half_extents, b.half_extents, b_in_a, margin);
    }
    if !kinds.intersects(GENERAL.with(ShapeKind::Sphere).with(ShapeKind::Plane)) {
        return Proximity::Apart(R::ZERO);
    }
    let frame = Frame::new(b_in_a);
    let is_flipped = rank(b) > rank(a);
    let (first, second) = if is_flipped { (b, a) } else { (a, b) };
    let mut proximity =
        ordered(kinds, first, second, &if is_flipped { frame.inverse() } else { frame }, margin);
    if let (Proximity::Touching(manifold), true) = (&mut proximity, is_flipped) {
        manifold.flip(&frame);
    }
    proximity
}

/// The flatter shape goes first, which halves the cases.
fn rank<R: Real>(part: &Part<'_, R>) -> u8 {
    match part.shape {
        Shape::Plane(_) => 6,
        Shape::Triangle(_) => 4 + u8::from(part.border.is_some()),
        Shape::Cuboid(_) => 3,
        Shape::Sphere(_) => 0,
        Shape::Capsule(_) => 1,
        _ => 2,
    }
}

#[inline(always)]
fn ordered<R: Real>(
    kinds: ShapeKinds,
    a: &Part<'_, R>,
    b: &Part<'_, R>,
    frame: &Frame<R>,
    margin: R,
) -> Proximity<R> {
    let Some(convex_b) = b.shape.among(kinds).as_convex() else { return Proximity::Apart(R::ZERO) };
    let convex_a = a.shape.among(kinds).as_convex();
    let reach_b = convex_b.reach();
    let reach_a = convex_a.map_or(reach_b, |a| a.reach());
    let limits = Limits::new(reach_a, reach_b, frame.origin, margin);

    let found: Deepest<R> = match (&a.shape, &b.shape, convex_a) {
        (_, Shape::Sphere(ball), _) if kinds.contains(ShapeKind::Sphere) => {
            let nearest = project::on_convex(kinds, &a.shape, frame.origin).ok_or(R::ZERO);
            nearest.and_then(|nearest| deepest::within(nearest.contact(ball.radius), margin))
        }
        (Shape::Plane(plane), ..) if kinds.contains(ShapeKind::Plane) => {
            deepest::within(deepest::over_plane(plane, convex_b, frame), margin)
        }
        (.., Some(convex_a)) if kinds.intersects(GENERAL) => {
            let pair = Pair::of_reaches([convex_a, convex_b], [reach_a, reach_b], *frame);
            deepest::find(&a.shape, &b.shape, &pair, margin)
        }
        _ => Err(R::ZERO),
    };
    match found {
        Err(bound) => limits.apart(bound),
        Ok(contact) if kinds.intersects(GENERAL.with(ShapeKind::Plane)) => {
            let shapes = ShapePair { a: &a.shape, b: &b.shape, frame, limits: &limits };
            let mut manifold = spread(&shapes, a, convex_b.centre(), &contact);
            if kinds.contains(ShapeKind::Hull) && can_rock(&a.shape, &b.shape) {
                manifold = extra_support::add(&shapes, manifold);
            }
            limits.conclude(manifold, contact.lower_bound)
        }
        Ok(contact) => Proximity::Touching(patch::single(&contact)),
    }
}

/// Whether a hull meets something that it could rock on.
fn can_rock<R: Real>(a: &Shape<'_, R>, b: &Shape<'_, R>) -> bool {
    matches!((a, b), (_, Shape::Hull(_)) | (Shape::Hull(_), Shape::Cylinder(_) | Shape::Cone(_)))
}

/// Spreads the deepest contact over the patch that the shapes share.
fn spread<R: Real>(
    shapes: &ShapePair<'_, R>,
    a: &Part<'_, R>,
    centre_b: Vec3<R>,
    contact: &Contact<R>,
) -> Manifold<R> {
    if let (Shape::Triangle(triangle), Some(border)) = (&a.shape, &a.border)
        && let Some(corrected) = inner_edges::border::correct(
            shapes,
            (triangle, border),
            shapes.frame.point_out(centre_b),
            contact,
        )
    {
        return corrected;
    }
    match shapes.b {
        Shape::Sphere(_) => patch::single(contact),
        _ => shapes.around(contact),
    }
}

/// The lengths that govern one manifold, in metres.
struct Limits<R> {
    margin: R,

    /// See [`slack`]; never less than rounding.
    slack: R,
}

impl<R: Real> Limits<R> {
    #[inline]
    fn new(reach_a: R, reach_b: R, offset: Vec3<R>, margin: R) -> Self {
        let noise = noise(reach_a + reach_b + offset.abs().max_element());
        Self { margin, slack: slack(reach_a.min(reach_b)).max(noise) }
    }

    /// A point may overhang its face by the slack along two axes, and both this bound and a later
    /// separation are rounded. Taking all that off lets a caller trust the bound to the last bit.
    #[inline]
    fn apart(&self, bound: R) -> Proximity<R> {
        Proximity::Apart(R::ZERO.max(bound - self.slack.scale_pow2(2)))
    }

    #[inline]
    fn conclude(&self, manifold: Manifold<R>, bound: R) -> Proximity<R> {
        if manifold.points().is_empty() { self.apart(bound) } else { Proximity::Touching(manifold) }
    }
}
