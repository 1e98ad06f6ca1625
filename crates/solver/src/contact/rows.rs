//! A contact's Jacobians and effective masses, which last for as long as it is recycled.
//!
//! For a direction `d`, arms `r`, mass ratios `w`, and each body's axes `Q`, radii of gyration `ρ`
//! and spin `s`:
//!
//! ```text
//! a₁ = Q₁ᵀ (d × r₁) / ρ₁,  a₂ = Q₂ᵀ (r₂ × d) / ρ₂    the angular Jacobian
//! J v = d · (v₂ - v₁) + a₁ · s₁ + a₂ · s₂            the row's speed
//! J M⁻¹ Jᵀ = w₁ (1 + |a₁|²) + w₂ (1 + |a₂|²)         its inverse effective mass
//! ```
//!
//! All but the speed are pure numbers, whatever the size and mass of the bodies.

use instep_math::{Digest, Hashed, Real, Vec3, Wide, hashed_fields, lit};

use super::effective_mass::{effective_mass, point_masses};
use super::{Contact, MAX_POINTS};
use crate::body::{Basis, Body, MassRatios};
use crate::lanes::AngularJacobian;
use crate::lanes::Column;
use crate::scalar::{Scalar, Word, coefficient, from_coefficient};
use crate::tuning::MAX_FRICTION;

/// A row along the normal, at one point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NormalRow<T> {
    pub(crate) angular: AngularJacobian<T>,
    /// In reduced masses, and under-relaxed so that all the points can be solved at once.
    pub(crate) effective_mass: T,
    /// The part that it adds of the sum of all the points' changes of impulse.
    pub(crate) blend: T,
}

/// Rows of friction that are limited together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrictionRows<T, const N: usize> {
    pub(crate) angular: [AngularJacobian<T>; N],
    /// One for all the rows, so that a slipping impulse comes to point against the slip.
    pub(crate) effective_mass: T,
    /// The most impulse per unit of the points' impulses.
    pub(crate) limit: T,
}

/// The coefficients of a contact: words for one, or columns for a batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rows<T> {
    /// The normal and two tangents.
    pub(crate) directions: [[T; 3]; 3],
    /// Each body's mass ratio along each world axis, which is zero on a locked one.
    pub(crate) linear_ratios: [[T; 3]; 2],
    pub(crate) spin_ratios: [T; 2],
    pub(crate) points: [NormalRow<T>; MAX_POINTS],
    pub(crate) slide: FrictionRows<T, 2>,
    pub(crate) twist: FrictionRows<T, 1>,
}

impl<T: Copy, const N: usize> FrictionRows<T, N> {
    pub(crate) const fn filled(value: T) -> Self {
        Self { angular: [[[value; 3]; 2]; N], effective_mass: value, limit: value }
    }
}

impl<T: Copy> Rows<T> {
    pub(crate) const fn filled(value: T) -> Self {
        Self {
            directions: [[value; 3]; 3],
            linear_ratios: [[value; 3]; 2],
            spin_ratios: [value; 2],
            points: [NormalRow { angular: [[value; 3]; 2], effective_mass: value, blend: value };
                MAX_POINTS],
            slide: FrictionRows::filled(value),
            twist: FrictionRows::filled(value),
        }
    }
}

impl<T: Hashed> Hashed for NormalRow<T> {
    hashed_fields!(angular, effective_mass, blend);
}

impl<T: Hashed, const N: usize> Hashed for FrictionRows<T, N> {
    hashed_fields!(angular, effective_mass, limit);
}

impl<T: Hashed> Hashed for Rows<T> {
    hashed_fields!(directions, linear_ratios, spin_ratios, points, slide, twist);
}

/// A microcontroller has no memory for a second copy of the rows. There a contact keeps their
/// digest, which tells whether the scratch that it is given still holds them.
const KEPT_ROWS: usize = if cfg!(lanes) { 1 } else { 0 };

/// What a contact keeps from step to step for speed alone.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Prepared<W> {
    /// Which of the bodies were moving when the rows were made, if they have been.
    made_for: Option<[bool; 2]>,
    /// Which of the step's groups it is in.
    pub(super) group: u8,
    /// Whether its totals are already of the step under way. Between steps they never are.
    pub(super) is_carried: bool,
    rows: [Rows<W>; KEPT_ROWS],
    digest: [u64; 1 - KEPT_ROWS],
}

impl<W: Word> Default for Prepared<W> {
    fn default() -> Self {
        let (rows, digest) = ([const { Rows::filled(W::ZERO) }; _], [0; _]);
        Self { made_for: None, group: 0, is_carried: false, rows, digest }
    }
}

impl<W> Prepared<W> {
    pub(super) fn forget(&mut self) {
        self.made_for = None;
    }
}

/// Whether [`tangents`] builds from the lower pole. The seam avoids floors, walls and diagonals.
pub(super) fn has_low_seam<R: Real>(normal: Vec3<R>) -> bool {
    normal.y < lit!(-0.4)
}

/// Two tangents that turn smoothly with the normal, so that friction keeps its warm start.
pub(super) fn tangents<R: Real>(normal: Vec3<R>) -> [Vec3<R>; 2] {
    let Vec3 { x, y, z } = if has_low_seam(normal) { -normal } else { normal };
    let scale = (R::ONE + y).recip();
    let (scaled_x, scaled_z) = (x * scale, z * scale);
    let shear = -(scaled_x * z);
    [Vec3::new(R::ONE - scaled_x * x, -x, shear), Vec3::new(shear, -z, R::ONE - scaled_z * z)]
}

/// The two bodies as the rows see them.
pub(super) struct Pair<'a, R> {
    bases: [Option<&'a Basis<R>>; 2],
    /// Zero where the impulse is deferred.
    mass_ratios: [R; 2],
    linear_ratios: [Vec3<R>; 2],
}

impl<'a, R: Scalar> Pair<'a, R> {
    pub(super) fn new(bodies: [&'a Body<R>; 2]) -> Self {
        let [a, b] = bodies;
        let mass_ratios = MassRatios::in_step(bodies);
        Self {
            bases: [a.basis_in_step(), b.basis_in_step()],
            mass_ratios: mass_ratios.in_lanes(),
            linear_ratios: mass_ratios.along_axes(bodies),
        }
    }

    #[inline]
    fn angular_at(&self, offsets: [Vec3<R>; 2], direction: Vec3<R>) -> [Vec3<R>; 2] {
        let [a, b] = self.bases;
        [
            a.map_or(Vec3::ZERO, |a| a.angular_jacobian(direction.cross(offsets[0]))),
            b.map_or(Vec3::ZERO, |b| b.angular_jacobian(offsets[1].cross(direction))),
        ]
    }

    #[inline]
    fn angular_about(&self, axis: Vec3<R>) -> [Vec3<R>; 2] {
        let [a, b] = self.bases;
        [
            a.map_or(Vec3::ZERO, |a| -a.angular_jacobian(axis)),
            b.map_or(Vec3::ZERO, |b| b.angular_jacobian(axis)),
        ]
    }

    /// How much an impulse along one direction changes the centres' speed along another.
    #[inline]
    fn linear_inverse_mass(&self, one: Vec3<R>, other: Vec3<R>) -> R {
        one.component_mul(self.linear_ratios[0] + self.linear_ratios[1]).dot(other)
    }

    /// The same through the spins: the angular part of `J M⁻¹ Jᵀ`.
    #[inline]
    fn angular_inverse_mass(&self, one: &[Vec3<R>; 2], other: &[Vec3<R>; 2]) -> R {
        let [a, b] = self.mass_ratios;
        (one[0].dot(other[0]).wide_mul(a) + one[1].dot(other[1]).wide_mul(b)).narrow()
    }

    /// `J M⁻¹ Jᵀ`: how much an impulse at each point changes the speed at each.
    fn inverse_mass_matrix(
        &self,
        normal: Vec3<R>,
        angular: &[[Vec3<R>; 2]],
    ) -> [[R; MAX_POINTS]; MAX_POINTS] {
        let linear = self.linear_inverse_mass(normal, normal);
        let mut inverse_mass = [[R::ZERO; MAX_POINTS]; MAX_POINTS];
        for (row, one) in (0..MAX_POINTS).zip(angular) {
            for (column, other) in (0..MAX_POINTS).zip(angular).take(row + 1) {
                inverse_mass[row][column] = linear + self.angular_inverse_mass(one, other);
                inverse_mass[column][row] = inverse_mass[row][column];
            }
        }
        inverse_mass
    }

    /// Gershgorin's bound on the inverse effective mass of two rows in any combination:
    /// `max(K₁₁, K₂₂) + |K₁₂|`.
    fn inverse_mass_bound(&self, directions: [Vec3<R>; 2], angular: &[[Vec3<R>; 2]; 2]) -> R {
        let ([s, t], [p, q]) = (directions, angular);
        let first = self.linear_inverse_mass(s, s) + self.angular_inverse_mass(p, p);
        let second = self.linear_inverse_mass(t, t) + self.angular_inverse_mass(q, q);
        first.max(second) + (self.linear_inverse_mass(s, t) + self.angular_inverse_mass(p, q)).abs()
    }

    /// Rows that resist turning about `axes` with a torque of up to `length` times the normal
    /// force. The rows of the points have been multiplied by `scale`.
    pub(super) fn turning_rows<const N: usize>(
        &self,
        axes: [Vec3<R>; N],
        length: R,
        scale: R,
    ) -> FrictionRows<R::Word, N> {
        let mut angular = [[Vec3::ZERO; 2]; 2];
        for (angular, axis) in angular.iter_mut().zip(axes) {
            *angular = self.angular_about(axis);
        }
        // Multiply by a length that brings the largest coefficient to between 1 and 2.
        let exponent = largest(angular.as_flattened()).max(lit!(1e-4)).exponent();
        let unit = R::ONE.scale_pow2(-exponent);
        angular
            .as_flattened_mut()
            .iter_mut()
            .for_each(|angular_jacobian| *angular_jacobian *= unit);
        let mut rows = const { FrictionRows::filled(R::Word::ZERO) };
        rows.angular.iter_mut().zip(&angular).for_each(|(row, angular)| *row = words(angular));
        rows.effective_mass = coefficient(effective_mass(match N {
            1 => self.angular_inverse_mass(&angular[0], &angular[0]),
            _ => self.inverse_mass_bound([Vec3::ZERO; 2], &angular),
        }));
        rows.limit = coefficient((length * scale).scale_pow2(exponent).min(R::of(MAX_FRICTION)));
        rows
    }
}

#[inline]
fn largest<R: Real>(vectors: &[Vec3<R>]) -> R {
    vectors.iter().fold(Vec3::ZERO, |most, vector| most.max(vector.abs())).max_element()
}

#[inline]
fn words<R: Scalar>([a, b]: &[Vec3<R>; 2]) -> AngularJacobian<R::Word> {
    [a.map(coefficient).to_array(), b.map(coefficient).to_array()]
}

impl<R: Scalar> Contact<R> {
    /// Writes its rows to a lane. It makes them unless those of an earlier step still hold.
    #[cfg_attr(lanes, inline(always))]
    pub(super) fn write_rows(
        &mut self,
        bodies: [&Body<R>; 2],
        (columns, lane): (&mut Rows<Column<R::Word>>, usize),
        points: usize,
    ) {
        let moving = [bodies[0].slot.0 != 0, bodies[1].slot.0 != 0];
        let is_unchanged = self.revisions == [bodies[0].revision(), bodies[1].revision()];
        if is_unchanged && self.prepared.0.made_for == Some(moving) {
            if let Some(rows) = self.prepared.0.rows.first() {
                return columns.write(lane, rows, points);
            }
            if self.prepared.0.digest.iter().any(|&digest| digest == Digest::checksum(columns)) {
                return;
            }
        }
        let rows = self.make_rows(bodies);
        columns.write(lane, &rows, points);
        self.prepared.0.rows = [rows; _];
        self.prepared.0.digest = core::array::from_fn(|_| Digest::checksum(columns));
        self.prepared.0.made_for = is_unchanged.then_some(moving);
    }

    /// What the rows are multiplied by, so that no coefficient reaches 8.
    #[inline]
    pub(super) fn row_scale(&self) -> R {
        if self.flags.halvings == 0 {
            R::ONE
        } else {
            R::ONE.scale_pow2(-i32::from(self.flags.halvings))
        }
    }

    #[inline(never)]
    fn make_rows(&mut self, bodies: [&Body<R>; 2]) -> Rows<R::Word> {
        let (pair, count) = (Pair::new(bodies), self.point_count());
        let normal = self.normal();
        let [along, across] = tangents(normal);
        let mut offsets = [[Vec3::ZERO; 2]; MAX_POINTS];
        let mut angular = [[Vec3::ZERO; 2]; MAX_POINTS];
        for ((offsets, angular), &arm) in
            offsets.iter_mut().zip(&mut angular).zip(&self.arms).take(count)
        {
            *offsets = self.offsets(arm);
            *angular = pair.angular_at(*offsets, normal);
        }
        let (centre, spread) = self.patch(&offsets);
        let mut slide = [pair.angular_at(centre, along), pair.angular_at(centre, across)];
        let mut directions = [normal, along, across];

        let used = angular.get_mut(..count).unwrap_or_default();
        let most = largest(used.as_flattened()).max(largest(slide.as_flattened()));
        self.set_halvings((most.exponent() - 2).max(0) as u8);
        let scale = self.row_scale();
        if self.flags.halvings > 0 {
            let vectors = used.iter_mut().chain(&mut slide).flatten().chain(&mut directions);
            vectors.for_each(|vector| *vector *= scale);
        }

        let [scaled_normal, scaled_tangents @ ..] = directions;
        let masses = point_masses(&pair.inverse_mass_matrix(scaled_normal, used), count);
        let friction = from_coefficient::<R>(self.material[0]);
        let twist_length =
            friction * spread + self.extras.map_or(R::ZERO, |extras| extras.spinning);
        let mut rows = const { Rows::filled(R::Word::ZERO) };
        rows.directions = directions.map(|direction| direction.map(coefficient).to_array());
        rows.linear_ratios = words(&pair.linear_ratios);
        rows.spin_ratios = pair.mass_ratios.map(coefficient);
        for ((row, angular), masses) in rows.points.iter_mut().zip(&*used).zip(masses) {
            let [effective_mass, blend] = masses.map(coefficient);
            *row = NormalRow { angular: words(angular), effective_mass, blend };
        }
        rows.slide = FrictionRows {
            angular: [words(&slide[0]), words(&slide[1])],
            effective_mass: coefficient(effective_mass(
                pair.inverse_mass_bound(scaled_tangents, &slide),
            )),
            limit: self.material[0],
        };
        if twist_length > R::ZERO {
            rows.twist = pair.turning_rows([normal], twist_length, scale);
        }
        rows
    }

    /// Where friction acts, from each body, and the points' mean distance from there, in m.
    pub(super) fn patch(&self, offsets: &[[Vec3<R>; 2]; MAX_POINTS]) -> ([Vec3<R>; 2], R) {
        let [first, ..] = *offsets;
        if self.flags.count < 2 {
            return (first, R::ZERO);
        }
        let side = usize::from(self.flags.arms_from_second);
        let weighted = || {
            let weights = self.weights.iter().map(|&weight| R::from_int(weight.into()));
            offsets
                .iter()
                .map(|offsets| offsets[side] - first[side])
                .zip(weights)
                .take(self.point_count())
        };
        let per_weight = weighted().map(|(_, weight)| weight).sum::<R>().recip();
        let shift = weighted().map(|(place, weight)| place * weight).sum::<Vec3<R>>() * per_weight;
        let distances =
            weighted().map(|(place, weight)| (place - shift).length_squared_wide().sqrt() * weight);
        ([first[0] + shift, first[1] + shift], distances.sum::<R>() * per_weight)
    }

    fn set_halvings(&mut self, halvings: u8) {
        if core::mem::replace(&mut self.flags.halvings, halvings) != halvings {
            (self.normal_impulses, self.friction_impulses) =
                ([R::Word::ZERO; MAX_POINTS], [R::Word::ZERO; 5]);
            self.forget_totals();
        }
    }
}
