//! Turns a contact's points into rows of pure numbers, which last for as long as it is recycled.

use instep_math::{Digest, Hashed, Real, Vec3, Wide, hashed_fields, lit};

use super::gains::{gain, point_gains};
use super::{Contact, MAX_POINTS};
use crate::body::{Basis, Body, Shares};
use crate::lanes::Column;
use crate::lanes::Levers;
use crate::scalar::{Scalar, Word, coefficient, from_coefficient};
use crate::tuning::MAX_FRICTION;

/// A row along the normal, at one point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PointRow<T> {
    pub(crate) levers: Levers<T>,
    /// The impulse with which it answers a speed of one.
    pub(crate) gain: T,
    /// The part that it adds of the sum of all the points' answers.
    pub(crate) blend: T,
}

/// Rows of friction that are limited together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GripRows<T, const N: usize> {
    pub(crate) levers: [Levers<T>; N],
    /// One gain for all, so that a slipping impulse comes to point against the slip.
    pub(crate) gain: T,
    /// The most impulse per unit of the points' impulses.
    pub(crate) limit: T,
}

/// The coefficients of a contact: words for one, or columns for a batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rows<T> {
    /// The normal and two tangents.
    pub(crate) directions: [[T; 3]; 3],
    /// Each body's share of an impulse along each world axis, which is zero on a locked one.
    pub(crate) linear_shares: [[T; 3]; 2],
    pub(crate) spin_shares: [T; 2],
    pub(crate) points: [PointRow<T>; MAX_POINTS],
    pub(crate) slide: GripRows<T, 2>,
    pub(crate) twist: GripRows<T, 1>,
}

impl<T: Copy, const N: usize> GripRows<T, N> {
    pub(crate) const fn filled(value: T) -> Self {
        Self { levers: [[[value; 3]; 2]; N], gain: value, limit: value }
    }
}

impl<T: Copy> Rows<T> {
    pub(crate) const fn filled(value: T) -> Self {
        Self {
            directions: [[value; 3]; 3],
            linear_shares: [[value; 3]; 2],
            spin_shares: [value; 2],
            points: [PointRow { levers: [[value; 3]; 2], gain: value, blend: value }; MAX_POINTS],
            slide: GripRows::filled(value),
            twist: GripRows::filled(value),
        }
    }
}

impl<T: Hashed> Hashed for PointRow<T> {
    hashed_fields!(levers, gain, blend);
}

impl<T: Hashed, const N: usize> Hashed for GripRows<T, N> {
    hashed_fields!(levers, gain, limit);
}

impl<T: Hashed> Hashed for Rows<T> {
    hashed_fields!(directions, linear_shares, spin_shares, points, slide, twist);
}

/// A microcontroller has no memory for a second copy of the rows. There a contact keeps their
/// digest, which tells whether the scratch that it is given still holds them.
const KEPT_ROWS: usize = if cfg!(lanes) { 1 } else { 0 };

/// What a contact keeps from step to step for speed alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prepared<W> {
    /// Which of the bodies were moving when the rows were made, if they have been.
    made_for: Option<[bool; 2]>,
    /// Which of the step's groups it is in.
    pub(super) group: u8,
    rows: [Rows<W>; KEPT_ROWS],
    digest: [u64; 1 - KEPT_ROWS],
}

impl<W: Word> Default for Prepared<W> {
    fn default() -> Self {
        Self { made_for: None, group: 0, rows: [Rows::filled(W::ZERO); _], digest: [0; _] }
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
    /// Zero where the true share is faint.
    shares: [R; 2],
    linear_shares: [Vec3<R>; 2],
}

impl<'a, R: Scalar> Pair<'a, R> {
    pub(super) fn new(bodies: [&'a Body<R>; 2]) -> Self {
        let [a, b] = bodies;
        let shares = Shares::in_step(bodies);
        Self {
            bases: [a.basis_in_step(), b.basis_in_step()],
            shares: shares.felt(),
            linear_shares: shares.along_axes(bodies),
        }
    }

    #[inline]
    fn levers_at(&self, offsets: [Vec3<R>; 2], direction: Vec3<R>) -> [Vec3<R>; 2] {
        let [a, b] = self.bases;
        [
            a.map_or(Vec3::ZERO, |a| a.lever(direction.cross(offsets[0]))),
            b.map_or(Vec3::ZERO, |b| b.lever(offsets[1].cross(direction))),
        ]
    }

    #[inline]
    fn levers_about(&self, axis: Vec3<R>) -> [Vec3<R>; 2] {
        let [a, b] = self.bases;
        [a.map_or(Vec3::ZERO, |a| -a.lever(axis)), b.map_or(Vec3::ZERO, |b| b.lever(axis))]
    }

    /// How much an impulse along one direction changes the centres' speed along another.
    #[inline]
    fn linear_yield(&self, one: Vec3<R>, other: Vec3<R>) -> R {
        one.component_mul(self.linear_shares[0] + self.linear_shares[1]).dot(other)
    }

    /// The same through the spins.
    #[inline]
    fn spin_yield(&self, one: &[Vec3<R>; 2], other: &[Vec3<R>; 2]) -> R {
        let [a, b] = self.shares;
        (one[0].dot(other[0]).wide_mul(a) + one[1].dot(other[1]).wide_mul(b)).narrow()
    }

    /// How much an impulse at each point changes the speed at each.
    fn point_yields(
        &self,
        normal: Vec3<R>,
        levers: &[[Vec3<R>; 2]],
    ) -> [[R; MAX_POINTS]; MAX_POINTS] {
        let linear = self.linear_yield(normal, normal);
        let mut yields = [[R::ZERO; MAX_POINTS]; MAX_POINTS];
        for (row, one) in (0..MAX_POINTS).zip(levers) {
            for (column, other) in (0..MAX_POINTS).zip(levers).take(row + 1) {
                yields[row][column] = linear + self.spin_yield(one, other);
                yields[column][row] = yields[row][column];
            }
        }
        yields
    }

    /// A bound on the yield of two rows in any combination: Gershgorin's.
    fn joint_yield(&self, directions: [Vec3<R>; 2], levers: &[[Vec3<R>; 2]; 2]) -> R {
        let ([s, t], [p, q]) = (directions, levers);
        let first = self.linear_yield(s, s) + self.spin_yield(p, p);
        let second = self.linear_yield(t, t) + self.spin_yield(q, q);
        first.max(second) + (self.linear_yield(s, t) + self.spin_yield(p, q)).abs()
    }

    /// Rows that resist turning about `axes` with a torque of up to `length` times the normal
    /// force. The rows of the points have been multiplied by `scale`.
    pub(super) fn turning_rows<const N: usize>(
        &self,
        axes: [Vec3<R>; N],
        length: R,
        scale: R,
    ) -> GripRows<R::Word, N> {
        let mut levers = [[Vec3::ZERO; 2]; 2];
        for (levers, axis) in levers.iter_mut().zip(axes) {
            *levers = self.levers_about(axis);
        }
        // Multiply by a length that brings the largest coefficient to between 1 and 2.
        let exponent = largest(levers.as_flattened()).max(lit!(1e-4)).exponent();
        let unit = R::ONE.scale_pow2(-exponent);
        levers.as_flattened_mut().iter_mut().for_each(|lever| *lever *= unit);
        let mut rows = GripRows::filled(R::Word::ZERO);
        rows.levers.iter_mut().zip(&levers).for_each(|(row, levers)| *row = words(levers));
        rows.gain = coefficient(gain(match N {
            1 => self.spin_yield(&levers[0], &levers[0]),
            _ => self.joint_yield([Vec3::ZERO; 2], &levers),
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
fn words<R: Scalar>([a, b]: &[Vec3<R>; 2]) -> Levers<R::Word> {
    [a.map(coefficient).to_array(), b.map(coefficient).to_array()]
}

impl<R: Scalar> Contact<R> {
    /// Writes its rows to a lane. It makes them unless those of an earlier step still hold.
    #[inline]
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
        let mut levers = [[Vec3::ZERO; 2]; MAX_POINTS];
        for ((offsets, levers), &arm) in
            offsets.iter_mut().zip(&mut levers).zip(&self.arms).take(count)
        {
            *offsets = self.offsets(arm);
            *levers = pair.levers_at(*offsets, normal);
        }
        let (centre, spread) = self.patch(&offsets);
        let mut slide = [pair.levers_at(centre, along), pair.levers_at(centre, across)];
        let mut directions = [normal, along, across];

        let used = levers.get_mut(..count).unwrap_or_default();
        let most = largest(used.as_flattened()).max(largest(slide.as_flattened()));
        self.set_halvings((most.exponent() - 2).max(0) as u8);
        let scale = self.row_scale();
        if self.flags.halvings > 0 {
            let vectors = used.iter_mut().chain(&mut slide).flatten().chain(&mut directions);
            vectors.for_each(|vector| *vector *= scale);
        }

        let [scaled_normal, scaled_tangents @ ..] = directions;
        let gains = point_gains(&pair.point_yields(scaled_normal, used), count);
        let friction = from_coefficient::<R>(self.material[0]);
        let twist_length =
            friction * spread + self.extras.map_or(R::ZERO, |extras| extras.spinning);
        let mut rows = Rows::filled(R::Word::ZERO);
        rows.directions = directions.map(|direction| direction.map(coefficient).to_array());
        rows.linear_shares = words(&pair.linear_shares);
        rows.spin_shares = pair.shares.map(coefficient);
        for ((row, levers), gains) in rows.points.iter_mut().zip(&*used).zip(gains) {
            let [gain, blend] = gains.map(coefficient);
            *row = PointRow { levers: words(levers), gain, blend };
        }
        rows.slide = GripRows {
            levers: [words(&slide[0]), words(&slide[1])],
            gain: coefficient(gain(pair.joint_yield(scaled_tangents, &slide))),
            limit: self.material[0],
        };
        if twist_length > R::ZERO {
            rows.twist = pair.turning_rows([normal], twist_length, scale);
        }
        rows
    }

    /// Where friction acts, from each body, and the points' mean distance from there, in m.
    fn patch(&self, offsets: &[[Vec3<R>; 2]; MAX_POINTS]) -> ([Vec3<R>; 2], R) {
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
            (self.pushes, self.grips) = ([R::Word::ZERO; MAX_POINTS], [R::Word::ZERO; 5]);
        }
    }
}
