//! Springs on one vector that is linear in the particles: `Ψ = k (|F| - rest)² / 2`.
//!
//! | Spring | `F` | `k` |
//! |---|---|---|
//! | An edge of a rope | The edge over its length at rest, `L` | `E A L` |
//! | A bend in a rope | The sum of both edges from it, each over its `L` | `E I` over the mean of the two |
//! | A hinge of cloth | The sum of both triangles' altitudes from it, each over its `h` | `D L` over the mean of the two |
//!
//! For the last two `|F|` is `2 sin(θ / 2)` at the angle `θ`, as in the quadratic bending of Bergou and
//! others (2006). So they keep the size of their angle at rest, and not its side.

use instep_math::{Real, Vec3};
use instep_solver::lanes::{Column, LANES, Lanes, Word};

use super::stencil::{Element, Stencil, padded};
use super::{Viscosity, constant, dot, length_and_inverse};
use crate::magnitude::Magnitude;
use crate::properties::Properties;
use crate::shape::simplex::Simplex;
use crate::shape::{Elements, RestShape, Side};

pub(super) fn edge<R: Real>(
    shape: &RestShape<'_, R>,
    index: u32,
    properties: &Properties<R>,
) -> Element<R> {
    let simplex = shape.simplex(index);
    let (length, [along, ..]) = (simplex.measure(), simplex.edges);
    Element {
        corners: padded(shape.elements().get(index)),
        owners: [index; 2],
        gradients: [Vec3::X / along.length(), Vec3::ZERO, Vec3::ZERO],
        scale: simplex.scale,
        rest: R::ONE,
        stiffness: [Magnitude::of(properties.stretch_stiffness) * length, Magnitude::ZERO],
        mobility: [Magnitude::whole(4) / (length * length.squared()), Magnitude::ZERO],
        share: length.doubled(-1),
    }
}

/// The spring at a side that two edges or two triangles share.
pub(super) fn hinge<R: Real>(
    shape: &RestShape<'_, R>,
    sides: [Side; 2],
    properties: &Properties<R>,
) -> Element<R> {
    let [[left, first, second, _], [right, ..]] = sides.map(|side| side.corners(shape.elements()));
    let is_rope = matches!(shape.elements(), Elements::Edges(_));
    let corners = [first, left, right, if is_rope { first } else { second }];
    let simplex = Simplex::new(&corners, |corner| shape.point(corner));
    let [to_left, to_right, axis] = simplex.edges;
    // How far along the axis each wing's foot is, and the way from there to the wing.
    let [(left_foot, left_wing), (right_foot, right_wing)] = [to_left, to_right].map(|wing| {
        let foot = instep_math::Wide::ratio(wing.dot_wide(axis), axis.length_squared_wide());
        (foot, (wing - axis * foot).try_normalize_and_length().unwrap_or((Vec3::ZERO, R::ONE)))
    });
    let least = left_wing.1.min(right_wing.1);
    // In a unit that keeps the larger near 1, however thin its triangle is.
    let [a, b] =
        [left_wing.1, right_wing.1].map(|height| R::ONE.scale_pow2(least.exponent()) / height);
    let (c, scale) = (-(left_foot * a + right_foot * b), simplex.scale + least.exponent());

    // Each edge lends half its mass at a corner to each bend, and each triangle a third to each hinge.
    let parts = Magnitude::whole(if is_rope { 4 } else { 9 });
    let [p, q] = sides.map(|side| shape.simplex(side.element()).measure() / parts);
    let term = |weight: R, share: Magnitude<R>| Magnitude::of(weight.abs()).squared() / share;
    let mobility = term(a, p) + term(b, q) + term(c, p + q) + term(a + b + c, p + q);
    let width = if is_rope { Magnitude::ONE } else { simplex.metres(axis.length()) };
    let span = simplex.metres(left_wing.1 + right_wing.1).doubled(-1);
    Element {
        corners,
        owners: sides.map(Side::element),
        gradients: [a, b, c].map(|weight| Vec3::X * weight),
        scale,
        rest: (left_wing.0 + right_wing.0).length(),
        stiffness: [Magnitude::of(properties.bending_stiffness) * width / span, Magnitude::ZERO],
        mobility: [mobility.doubled(-2 * scale), Magnitude::ZERO],
        share: p.min(q),
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Springs<W, const N: usize, const E: usize> {
    pub(super) stencil: Stencil<W, N, E, 1>,
    /// `|F| / 4` in the substep before.
    length: Column<W>,
}

pub(super) type Edges<W> = Springs<W, 2, 1>;
pub(super) type Hinges<W> = Springs<W, 4, 3>;

impl<W: Word, const N: usize, const E: usize> Springs<W, N, E> {
    pub(super) const EMPTY: Self = Self { stencil: Stencil::EMPTY, length: [W::ZERO; LANES] };

    /// `P = k (|F| - rest + β Δ|F|) F / |F|`.
    #[inline(always)]
    pub(super) fn stress<L: Lanes<Word = W>>(
        &mut self,
        access: L::Access,
        [vector]: [[L; 3]; 1],
        viscosity: &Viscosity<W>,
    ) -> [[L; 3]; 1] {
        let whole = |value| L::splat(access, W::from_whole(value));
        // A hinge that is nearly flat has a short vector, whose direction still counts.
        let [mut x, mut y, mut z] = vector;
        for _ in 0..if E > 1 { 3 } else { 0 } {
            let factor = x.abs().max(y.abs()).max(z.abs()).if_less(
                constant!(access, 1.0 / 15.0),
                whole(32),
                whole(1),
            );
            [x, y, z] = [x.times_whole(factor), y.times_whole(factor), z.times_whole(factor)];
        }
        let (_, inverse) = length_and_inverse(access, dot([x, y, z], [x, y, z]));
        let [x, y, z] = [x * inverse, y * inverse, z * inverse];
        let length = dot(vector, [x, y, z]);
        let Stencil { stiffness: [stiffness, _], rest, .. } = &self.stencil;
        let strain =
            length - L::load(access, rest) + viscosity.of(access, length, &mut self.length);
        let tension = strain.times_whole(whole(4)) * L::load(access, stiffness);
        [[x * tension, y * tension, z * tension]]
    }
}
