//! The [springs](super::spring) that resist bending.
//!
//! At a *hinge*, which two edges or two triangles share, let `H` be the sum of both of their unit altitudes.
//! It is linear in the particles, and `|H|` is `2 sin(θ / 2)` at the angle `θ` (Bergou and others, 2006).
//! Over the mean of those altitudes it is a curvature, `κ`. A rope has a spring on each:
//!
//! ```text
//! Ψ = E I L |κ|² / 2
//! ```
//!
//! In cloth that would be too soft or too stiff by half, as the mesh has it. So each triangle averages its
//! hinges into a tensor, as in the rotation-free plate of Oñate and Zárate (2000):
//!
//! ```text
//! Ψ = D A |Σ κᵢ nᵢ nᵢᵀ|² / 2       nᵢ is normal to edge i, in the triangle's plane
//! ```
//!
//! Cholesky's factor of that form makes it a sum of three squares, and each is a spring. A free edge bears no
//! moment, so it is eliminated first, and has no spring.

use instep_math::{Real, Vec3, Wide};

use super::stencil::{Element, padded};
use crate::magnitude::Magnitude;
use crate::shape::simplex::Simplex;
use crate::shape::{Elements, RestShape, Side};

/// How many springs a rope or cloth has.
pub(super) fn count<R: Real>(shape: &RestShape<'_, R>) -> usize {
    shape.shared_sides().count() * (shape.elements().corners() - 1)
}

/// Visits them, for this `rigidity`.
pub(super) fn for_each<R: Real>(
    shape: &RestShape<'_, R>,
    rigidity: R,
    visit: &mut dyn FnMut(&Element<R>),
) {
    let rigidity = Magnitude::of(rigidity);
    match shape.elements() {
        Elements::Edges(_) => shape.shared_sides().for_each(|sides| {
            let hinge = Hinge::new(shape, sides);
            visit(&spring(shape, &[(R::ONE, hinge)], rigidity * hinge.span));
        }),
        elements => {
            (0..elements.count() as u32).for_each(|index| plate(shape, index, rigidity, visit))
        }
    }
}

#[derive(Clone, Copy)]
struct Hinge<R> {
    sides: [Side; 2],
    /// One end of its axis, the two wings, and the other end.
    corners: [u32; 4],
    /// Of those in `H`, in a unit of `2^-scale` per metre.
    weights: [R; 4],
    scale: i32,
    /// `H` at rest.
    rest: Vec3<R>,
    /// The mean of the altitudes.
    span: Magnitude<R>,
}

impl<R: Real> Hinge<R> {
    fn new(shape: &RestShape<'_, R>, sides: [Side; 2]) -> Self {
        let [[left, first, second, _], [right, ..]] =
            sides.map(|side| side.corners(shape.elements()));
        let is_rope = matches!(shape.elements(), Elements::Edges(_));
        let corners = [first, left, right, if is_rope { first } else { second }];
        let simplex = Simplex::new(&corners, |corner| shape.point(corner));
        let [to_left, to_right, axis] = simplex.edges;
        // How far along the axis each wing's foot is, and the way from there to the wing.
        let [(left_foot, left_wing), (right_foot, right_wing)] = [to_left, to_right].map(|wing| {
            let foot = wing.dot_wide(axis).ratio(axis.length_squared_wide());
            (foot, (wing - axis * foot).try_normalize_and_length().unwrap_or((Vec3::ZERO, R::ONE)))
        });
        // In a unit that keeps the larger near 1, however thin its triangle is.
        let power = left_wing.1.min(right_wing.1).exponent();
        let [a, b] = [left_wing.1, right_wing.1].map(|height| R::ONE.scale_pow2(power) / height);
        let c = -(left_foot * a + right_foot * b);
        Self {
            sides,
            corners,
            weights: [-(a + b + c), a, b, c],
            scale: simplex.scale + power,
            rest: left_wing.0 + right_wing.0,
            span: simplex.metres(left_wing.1 + right_wing.1).doubled(-1),
        }
    }
}

/// Visits the springs of one triangle.
fn plate<R: Real>(
    shape: &RestShape<'_, R>,
    index: u32,
    rigidity: Magnitude<R>,
    visit: &mut dyn FnMut(&Element<R>),
) {
    let simplex = shape.simplex(index);
    let [a, b, _] = simplex.edges;
    let mut edges = [(0, b - a), (1, b), (2, a)].map(|(corner, edge)| {
        let side = Side(4 * index + corner);
        (edge.normalize_or_zero(), shape.twin(side).map(|twin| Hinge::new(shape, [side, twin])))
    });
    instep_store::sort_by_key(&mut edges, |(_, hinge)| hinge.map(|hinge| hinge.sides[0].0));

    // The form has `(nᵢ · nⱼ)²` for its entries.
    let [(p, first), (q, second), (r, third)] = edges;
    let [pq, pr, qr] = [p.dot(q), p.dot(r), q.dot(r)].map(|cosine| (cosine * cosine).min(R::ONE));
    let rest_of_one = |square: R| (R::ONE - square).max(R::ZERO).sqrt();
    let (middle, room) = (rest_of_one(pq * pq), rest_of_one(pr * pr));
    let across = (qr - pq * pr).saturating_div(middle).clamp(-room, room);
    let last = rest_of_one(pr * pr + across * across);

    let mut emit =
        |terms: &[(R, Hinge<R>)]| visit(&spring(shape, terms, rigidity * simplex.measure()));
    if let Some(third) = third {
        emit(&[(last, third)]);
        if let Some(second) = second {
            emit(&[(middle, second), (across, third)]);
            first.into_iter().for_each(|first| emit(&[(R::ONE, first), (pq, second), (pr, third)]));
        }
    }
}

/// The spring whose energy is `stiffness |Σ cᵢ κᵢ|² / 2`, for up to three hinges of one element.
#[inline(never)]
fn spring<R: Real>(
    shape: &RestShape<'_, R>,
    terms: &[(R, Hinge<R>)],
    stiffness: Magnitude<R>,
) -> Element<R> {
    let hinges = || terms.iter().map(|(_, hinge)| hinge);
    // `F` is the sum of curvatures times this, which keeps it under 3.
    let length = hinges()
        .map(|hinge| hinge.span)
        .reduce(Magnitude::min)
        .unwrap_or(Magnitude::ONE)
        .doubled(-1);
    let scale = hinges().map(|hinge| hinge.scale).min().unwrap_or(0);
    let own = hinges().next().map_or(0, |hinge| hinge.sides[0].element());
    // An edge has two corners, and is in two springs. A triangle has three, and is in up to twelve.
    let parts = Magnitude::whole(if shape.elements().corners() == 2 { 4 } else { 36 });
    let share_of = |element| shape.simplex(element).measure() / parts;

    // Each particle, with its weight and the measure whose mass it counts on.
    let (mut particles, mut count) = ([(0, R::ZERO, Magnitude::ZERO); 6], 0);
    let mut add = |corner, weight, share| {
        let place = particles.iter().take(count).position(|each| each.0 == corner).unwrap_or(count);
        if let Some(each) = particles.get_mut(place) {
            (*each, count) = ((corner, each.1 + weight, each.2 + share), count.max(place + 1));
        }
    };
    let (mut owners, mut rest) = ([own; 4], Vec3::ZERO);
    shape.elements().get(own).iter().for_each(|&corner| add(corner, R::ZERO, share_of(own)));
    for ((factor, hinge), owner) in terms.iter().zip(&mut owners) {
        let factor = *factor * (length / hinge.span).value();
        (*owner, rest) = (hinge.sides[1].element(), rest + hinge.rest * factor);
        shape
            .elements()
            .get(*owner)
            .iter()
            .for_each(|&corner| add(corner, R::ZERO, share_of(*owner)));
        for (corner, weight) in hinge.corners.into_iter().zip(hinge.weights) {
            add(corner, (weight * factor).scale_pow2(scale - hinge.scale), Magnitude::ZERO);
        }
    }

    let used = || particles.iter().take(count);
    let mobility = used().map(|&(_, weight, share)| Magnitude::of(weight.abs()).squared() / share);
    let [_, others @ ..] = particles.map(|(_, weight, _)| Vec3::X * weight);
    Element {
        corners: padded(particles.map(|(corner, ..)| corner).get(..count).unwrap_or_default()),
        owners,
        gradients: others,
        scale,
        rest: rest.length(),
        stiffness: [stiffness / length.squared(), Magnitude::ZERO],
        mobility: [
            mobility.fold(Magnitude::ZERO, |sum, each| sum + each).doubled(-2 * scale),
            Magnitude::ZERO,
        ],
        share: used().map(|each| each.2).reduce(Magnitude::min).unwrap_or(Magnitude::ONE),
    }
}
