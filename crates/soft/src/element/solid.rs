//! Tetrahedra, by the fixed corotated energy of Stomakhin and others (2012).
//!
//! ```text
//! Ψ = V (μ |F - R|² + λ θ² / 2)       θ = (J - 1) min(1, 3 / |F|²)       J = det F
//! ```
//!
//! `R` is the rotation nearest to `F`, never a reflection, so an element that is flat or inside out pushes
//! back. The second factor of `θ` is ours: without it the volume term stiffens without bound.
//!
//! `R` comes from invariants, with no decomposition and nothing to keep between steps (Lin, Chitalu and
//! Komura, 2022). For `|F| = 1` and `C = FᵀF`, the trace `f` of `RᵀF` is the largest root of
//!
//! ```text
//! (f² - 1)² - 8 J f - 4 |cof F|² = 0        R = ((f² + 1) F - 2 F C + 2 f cof F) / (f³ - f - 2 J)
//! ```
//!
//! A stress of that form has no moment, however rough `f` is.

use instep_math::Real;
use instep_solver::lanes::{Column, LANES, Lanes, Word};

use super::stencil::{Element, Stencil, extended, padded, strain_bounds};
use super::{Viscosity, constant, dot, length_and_inverse};
use crate::magnitude::Magnitude;
use crate::properties::Properties;
use crate::shape::RestShape;

const ROOT_3: f64 = 1.732_050_807_568_877_2;

pub(super) fn tetrahedron<R: Real>(
    shape: &RestShape<'_, R>,
    index: u32,
    properties: &Properties<R>,
) -> Element<R> {
    let simplex = shape.simplex(index);
    let (gradients, volume, ratio) =
        (simplex.gradients(), simplex.measure(), properties.poisson_ratio);
    // Lamé's parameters: 2μ = E / (1 + ν), and λ = 2μ ν / (1 - 2ν).
    let shear = Magnitude::of(properties.youngs_modulus) / Magnitude::of(R::ONE + ratio) * volume;
    let share = volume.doubled(-2);
    Element {
        corners: padded(shape.elements().get(index)),
        owners: [index; 4],
        gradients: extended(gradients),
        scale: simplex.scale,
        rest: R::ONE,
        stiffness: [shear, shear * Magnitude::of(ratio) / Magnitude::of(R::ONE - ratio - ratio)],
        mobility: strain_bounds(gradients, simplex.scale).map(|bound| bound / share),
        share,
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Solids<W> {
    pub(super) stencil: Stencil<W, 4, 3, 3>,
    /// `C / 16` in the substep before, as a [`Symmetric`].
    metric: [Column<W>; 6],
    /// `θ` in the substep before.
    swelling: Column<W>,
}

/// The entries 00, 11, 22, 01, 02 and 12 of a symmetric matrix.
type Symmetric<L> = [L; 6];

#[inline(always)]
fn gram<L: Lanes>([a, b, c]: [[L; 3]; 3]) -> Symmetric<L> {
    [dot(a, a), dot(b, b), dot(c, c), dot(a, b), dot(a, c), dot(b, c)]
}

#[inline(always)]
fn cross<L: Lanes>([x, y, z]: [L; 3], [p, q, r]: [L; 3]) -> [L; 3] {
    [dot([y, -z], [r, q]), dot([z, -x], [p, r]), dot([x, -y], [q, p])]
}

#[inline(always)]
fn scaled<L: Lanes>([x, y, z]: [L; 3], factor: L) -> [L; 3] {
    [x * factor, y * factor, z * factor]
}

/// `f`, and one over `f³ - f - 2 J`, by two steps of Newton's method from `√3`, which is above the root.
/// That is exact to rounding at a tenth of strain, and within 1% for an element that is squashed flat.
#[inline(always)]
fn trace_of_stretch<L: Lanes>(access: L::Access, volume: L, areas: L) -> (L, L) {
    let (one, twice) = (constant!(access, 1.0), volume + volume);
    // At the start the quartic is 4 (1 - 2√3 J - |cof F|²), and the inverse of its slope nearly linear in J.
    let quarter = one - twice * constant!(access, ROOT_3) - areas;
    let mut root = constant!(access, ROOT_3)
        - quarter * (constant!(access, 0.5 / ROOT_3) + volume * constant!(access, 0.17));
    let mut inverse = one;
    for is_last in [false, true] {
        let excess = root * root - one;
        // The slope vanishes where two rotations are as near as each other, and there `R` fades.
        let half = (root * excess - twice).max(constant!(access, 1.0 / 8.0)).inverse_sqrt(access);
        inverse = half * half;
        if !is_last {
            let quarter = excess * constant!(access, 0.25) * excess - twice * root - areas;
            root = (root - quarter * inverse)
                .max(one * constant!(access, 0.5))
                .min(constant!(access, ROOT_3));
        }
    }
    (root, inverse)
}

impl<W: Word> Solids<W> {
    pub(super) const EMPTY: Self =
        Self { stencil: Stencil::EMPTY, metric: [[W::ZERO; LANES]; 6], swelling: [W::ZERO; LANES] };

    /// `P = 2μ (F - R) + λ θ ∂θ/∂F`, with the damping of each term.
    #[inline(always)]
    pub(super) fn stress<L: Lanes<Word = W>>(
        &mut self,
        access: L::Access,
        columns: [[L; 3]; 3],
        viscosity: &Viscosity<W>,
    ) -> [[L; 3]; 3] {
        let whole = |value| L::splat(access, W::from_whole(value));
        let [shear, bulk] = [
            L::load(access, &self.stencil.stiffness[0]),
            L::load(access, &self.stencil.stiffness[1]),
        ];
        let metric = gram(columns);
        let square = metric[0] + metric[1] + metric[2];
        let (length, inverse) = length_and_inverse(access, square);
        let norm = length.times_whole(whole(4));

        // From here on, `F` is of unit length.
        let unit @ [a, b, c] =
            [scaled(columns[0], inverse), scaled(columns[1], inverse), scaled(columns[2], inverse)];
        let cofactors @ [p, q, r] = [cross(b, c), cross(c, a), cross(a, b)];
        let volume = dot(a, p);
        let areas = dot(
            [p[0], p[1], p[2], q[0], q[1], q[2], r[0], r[1], r[2]],
            [p[0], p[1], p[2], q[0], q[1], q[2], r[0], r[1], r[2]],
        );
        let (root, per_slope) = trace_of_stretch(access, volume, areas);

        let near = inverse.min(constant!(access, 4.0 / ROOT_3));
        let (easing, weight) = (
            near * constant!(access, 3.0 / 16.0) * near,
            square.min(constant!(access, 3.0 / 16.0)).times_whole(whole(16)),
        );
        let swelling = weight * volume * norm - easing;
        let held = swelling.clamp_abs(constant!(access, 2.0));
        let pressure = (held + viscosity.of(access, held, &mut self.swelling)) * bulk;
        let zero = L::splat(access, W::ZERO);
        let relief = square.if_less(
            constant!(access, 3.0 / 16.0),
            zero,
            swelling * constant!(access, 0.5) * near,
        );

        // P = F Σ + σ cof F, for a symmetric Σ.
        let turning = shear * per_slope;
        let diagonal =
            dot([shear, -turning, -pressure], [norm, root * root + constant!(access, 1.0), relief]);
        let sigma = dot([pressure, -turning], [weight, root + root]);
        // The viscous stress is 2μ β F ΔC / 2 at rest. It eases as `θ` does, for the same reason.
        let viscous = (shear * easing * inverse.min(constant!(access, 4.0))).times_whole(whole(6));
        let mut sum = gram(unit);
        for (entry, ((sum, metric), before)) in
            sum.iter_mut().zip(metric).zip(&mut self.metric).enumerate()
        {
            let rate = viscosity.of(access, metric, before).clamp_abs(constant!(access, 0.125));
            *sum = dot([*sum, rate], [turning + turning, viscous])
                + if entry < 3 { diagonal } else { zero };
        }
        let [xx, yy, zz, xy, xz, yz] = sum;
        let mut stress = cofactors;
        for (column, [s, t, u]) in stress.iter_mut().zip([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]])
        {
            for (axis, part) in column.iter_mut().enumerate() {
                *part = dot([a[axis], b[axis], c[axis], *part], [s, t, u, sigma]);
            }
        }
        stress
    }
}
