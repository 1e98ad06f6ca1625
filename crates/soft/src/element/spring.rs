//! Springs on one vector that is linear in the particles: `Ψ = k (|F| - rest)² / 2`.
//!
//! For an edge of a rope, `F` is the edge over its length at rest `L`, and `k` is `E A L`. Those that resist
//! [bending](super::bending) keep the size of a curvature at rest, and not its side.

use instep_math::{Real, Vec3};
use instep_solver::lanes::{Column, LANES, Lanes, Word};

use super::stencil::{Element, Stencil, extended, padded};
use super::{Viscosity, constant, dot, length_and_inverse};
use crate::magnitude::Magnitude;
use crate::properties::Properties;
use crate::shape::RestShape;

pub(super) fn edge<R: Real>(
    shape: &RestShape<'_, R>,
    index: u32,
    properties: &Properties<R>,
) -> Element<R> {
    let simplex = shape.simplex(index);
    let (length, [along, ..]) = (simplex.measure(), simplex.edges);
    Element {
        corners: padded(shape.elements().get(index)),
        owners: [index; 4],
        gradients: extended([Vec3::X / along.length(), Vec3::ZERO, Vec3::ZERO]),
        scale: simplex.scale,
        rest: R::ONE,
        stiffness: [Magnitude::of(properties.stretch_stiffness) * length, Magnitude::ZERO],
        mobility: [Magnitude::whole(4) / (length * length.squared()), Magnitude::ZERO],
        share: length.doubled(-1),
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Springs<W, const N: usize, const E: usize> {
    pub(super) stencil: Stencil<W, N, E, 1>,
    /// `|F| / 4` in the substep before.
    length: Column<W>,
}

pub(super) type Edges<W> = Springs<W, 2, 1>;
pub(super) type Bends<W> = Springs<W, 6, 5>;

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
        // A bend that is nearly flat has a short vector, whose direction still counts.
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
