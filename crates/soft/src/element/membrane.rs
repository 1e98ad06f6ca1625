//! Cloth in its own plane: two families of threads, the warp and the weft, and the shear between them.
//!
//! ```text
//! Ψ = A (E (λ₁ - 1)² + E (λ₂ - 1)² + G (λ₃ - λ₄)²) / 2       λᵢ = |F aᵢ|
//! ```
//!
//! `a₁` and `a₂` are the threads' directions at rest, and `a₃` and `a₄` the two biases between them. They
//! belong to the material and not to the mesh, so any triangles give the same stiffness. A linear spring is no
//! stiffer when it is stretched, so the stable time step at rest holds at any strain.
//!
//! A thread bears no more compression than Euler's load for an element's length, `π² D / L²`, until it has
//! taken up its [`SLACK`] (after Choi and Ko, 2002). Flat triangles that could not shorten would lock, and
//! stand up like paper where cloth drapes.

use instep_math::{Real, Vec3};
use instep_solver::lanes::{Column, LANES, Lanes, Word};

use super::stencil::{Element, Stencil, extended, padded, strain_bounds};
use super::{Viscosity, constant, dot, length_and_inverse};
use crate::magnitude::Magnitude;
use crate::properties::Properties;
use crate::shape::RestShape;
use crate::tuning::SLACK;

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

    let stretch = Magnitude::of(properties.stretch_stiffness);
    let shear = properties.shear_stiffness.map_or(stretch.doubled(-1), Magnitude::of);
    let length = simplex.metres(simplex.lengths().fold(R::ZERO, R::max));
    let buckling = Magnitude::of(R::PI * R::PI) * Magnitude::of(properties.bending_stiffness)
        / length.squared();
    let (share, [bound, _]) = (area / Magnitude::whole(3), strain_bounds(gradients, simplex.scale));
    Element {
        corners: padded(shape.elements().get(index)),
        owners: [index; 4],
        gradients: extended(gradients),
        scale: simplex.scale,
        rest: (buckling / stretch).value().min(R::ONE),
        stiffness: [stretch * area, shear.doubled(1) * area],
        mobility: [bound / share; 2],
        share,
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Membranes<W> {
    pub(super) stencil: Stencil<W, 3, 2, 2>,
    /// A quarter of `λ₁`, of `λ₂` and of `(λ₃ - λ₄) / 2`, in the substep before.
    before: [Column<W>; 3],
}

impl<W: Word> Membranes<W> {
    pub(super) const EMPTY: Self = Self { stencil: Stencil::EMPTY, before: [[W::ZERO; LANES]; 3] };

    /// `P = F Σ tᵢ aᵢ aᵢᵀ`, where `tᵢ` is `∂Ψ/∂λᵢ` over `λᵢ`, with its damping.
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
        // The four is what `F / 4` lacks.
        let [along, across] = &self.stencil.stiffness;
        let (stretch, shear) =
            (L::load(access, along).times_whole(four), L::load(access, across).times_whole(four));
        let (mut threads, buckling) = ([uu, vv], -L::load(access, &self.stencil.rest));
        for (tension, before) in threads.iter_mut().zip(&mut self.before) {
            let (length, inverse) = length_and_inverse(access, *tension);
            let strain = length - constant!(access, 0.25);
            let borne = strain.max(buckling).min(strain + constant!(access, SLACK / 4.0));
            *tension = (borne + viscosity.of(access, length, before)) * inverse * stretch;
        }
        let (first, second) =
            (length_and_inverse(access, mean + uv), length_and_inverse(access, mean - uv));
        let skew = ((first.0 - second.0) * half).clamp_abs(constant!(access, 0.25));
        let skew = skew + viscosity.of(access, skew, &mut self.before[2]);
        let ([warp, weft], [first, second]) =
            (threads, [skew * first.1 * shear, -skew * second.1 * shear]);
        let (biases, shear) = (dot([first, second], [half, half]), (first - second) * half);
        let (along, across) = ([warp + biases, shear], [shear, weft + biases]);
        let [x, y, z] = [[u[0], v[0]], [u[1], v[1]], [u[2], v[2]]];
        [
            [dot(x, along), dot(y, along), dot(z, along)],
            [dot(x, across), dot(y, across), dot(z, across)],
        ]
    }
}
