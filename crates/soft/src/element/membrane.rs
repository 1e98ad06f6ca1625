//! Cloth in its own plane, as four families of fibres: the warp, the weft, and the two biases between them.
//!
//! ```text
//! Ψ = A Σ kᵢ (|F aᵢ| - 1)² / 2       aᵢ is a fibre's direction at rest
//! ```
//!
//! The fibres belong to the material and not to the mesh, so any triangles give the same stiffness. With
//! `k₁` along the threads and `k₂` along the biases, the moduli at small strain are
//!
//! ```text
//! C₁₁ = k₁ + k₂ / 2      C₁₂ = G = k₂ / 2      E = C₁₁ - C₁₂² / C₁₁
//! ```
//!
//! A linear spring is no stiffer when it is stretched, so the stable time step at rest holds at any strain.

use instep_math::{Real, Vec3, lit};
use instep_solver::lanes::{Column, LANES, Lanes, Word};

use super::stencil::{Element, Stencil, padded, strain_bounds};
use super::{Viscosity, constant, dot, length_and_inverse};
use crate::magnitude::Magnitude;
use crate::properties::Properties;
use crate::shape::RestShape;

pub(super) fn triangle<R: Real>(
    shape: &RestShape<'_, R>,
    index: u32,
    properties: &Properties<R>,
) -> Element<R> {
    let simplex = shape.simplex(index);
    let ([first, second, _], area) = (simplex.edges, simplex.measure());
    let normal = first.try_unit_cross(second).unwrap_or(Vec3::Y);
    let weft = normal.try_unit_cross(properties.warp.normalize_or(Vec3::X));
    let weft = weft
        .unwrap_or(normal.any_orthonormal_vector())
        .reject_from_normalized(normal)
        .normalize_or_zero();
    let warp = weft.cross(normal);
    let gradients =
        simplex.gradients().map(|each| Vec3::new(each.dot(warp), each.dot(weft), R::ZERO));

    // k₁ = C₁₁ - G = (E + sqrt(E² + 4 G²)) / 2 - G, in a form that takes no difference.
    let stretch = Magnitude::of(properties.stretch_stiffness);
    let biases = properties
        .shear_stiffness
        .map_or(stretch * Magnitude::of(lit!(0.375)), Magnitude::of)
        .doubled(1);
    let excess = stretch.squared() / ((stretch.squared() + biases.squared()).sqrt() + biases);
    let (share, [bound, _]) = (area / Magnitude::whole(3), strain_bounds(gradients, simplex.scale));
    Element {
        corners: padded(shape.elements().get(index)),
        owners: [index; 2],
        gradients,
        scale: simplex.scale,
        rest: R::ONE,
        stiffness: [(stretch + excess).doubled(-1) * area, biases * area],
        mobility: [bound / share; 2],
        share,
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Membranes<W> {
    pub(super) stencil: Stencil<W, 3, 2, 2>,
    /// A quarter of each fibre's stretch in the substep before.
    lengths: [Column<W>; 4],
}

impl<W: Word> Membranes<W> {
    pub(super) const EMPTY: Self = Self { stencil: Stencil::EMPTY, lengths: [[W::ZERO; LANES]; 4] };

    /// `P = F Σ tᵢ aᵢ aᵢᵀ`, where `tᵢ = kᵢ (λᵢ - 1 + β Δλᵢ) / λᵢ` at the stretch `λᵢ = |F aᵢ|`.
    #[inline(always)]
    pub(super) fn stress<L: Lanes<Word = W>>(
        &mut self,
        access: L::Access,
        [u, v]: [[L; 3]; 2],
        viscosity: &Viscosity<W>,
    ) -> [[L; 3]; 2] {
        let (half, four) = (constant!(access, 0.5), L::splat(access, W::from_whole(4)));
        let (uu, vv, uv) = (dot(u, u), dot(v, v), dot(u, v));
        let mean = (uu + vv) * half;
        let mut tensions = [uu, vv, mean + uv, mean - uv];
        for (fibre, (tension, before)) in tensions.iter_mut().zip(&mut self.lengths).enumerate() {
            let (length, inverse) = length_and_inverse(access, *tension);
            let strain = length - constant!(access, 0.25) + viscosity.of(access, length, before);
            // The four is what `F / 4` lacks.
            *tension = (strain * inverse)
                * L::load(access, &self.stencil.stiffness[fibre / 2]).times_whole(four);
        }
        let [warp, weft, first, second] = tensions;
        let (biases, shear) = (dot([first, second], [half, half]), (first - second) * half);
        let (along, across) = ([warp + biases, shear], [shear, weft + biases]);
        let [x, y, z] = [[u[0], v[0]], [u[1], v[1]], [u[2], v[2]]];
        [
            [dot(x, along), dot(y, along), dot(z, along)],
            [dot(x, across), dot(y, across), dot(z, across)],
        ]
    }
}
