//! What every kind of element has: corners, and the linear maps between them and its deformation.

use instep_math::bounded::clamp_abs;
use instep_math::{Real, Vec3};
use instep_solver::Scalar;
use instep_solver::lanes::{COEFFICIENT_BITS, Column, LANES, Lanes, Triple, Word};

use super::{bits, constant};
use crate::magnitude::Magnitude;
use crate::member::Node;

/// An element at rest, at full precision.
pub(crate) struct Element<R> {
    pub(super) corners: [u32; 6],
    /// The elements of the shape, if any of which tears it is gone.
    pub(super) owners: [u32; 4],
    /// `bⱼ` for each corner but the first, in a unit of `2^-scale` per metre.
    pub(super) gradients: [Vec3<R>; 5],
    pub(super) scale: i32,
    /// Of a spring, `|F|` at rest. Of cloth, the strain at which a thread buckles.
    pub(super) rest: R,
    /// Of each of the two terms of its energy, in joules for a unit of strain squared.
    pub(crate) stiffness: [Magnitude<R>; 2],
    /// For each term, no mode has `ω²` above its stiffness times this, over the body's density.
    pub(crate) mobility: [Magnitude<R>; 2],
    /// The least length, area or volume whose mass it can count on at a corner.
    pub(crate) share: Magnitude<R>,
}

impl<R: Real> Element<R> {
    /// The exponent of its leverage, per metre.
    pub(crate) fn leverage(&self) -> i32 {
        self.gradients.iter().fold(-32, |most, each| each.exponent().max(most)) + 2 - self.scale
    }
}

/// The indices of an element's corners, and then the first of them again.
pub(super) fn padded(indices: &[u32]) -> [u32; 6] {
    let mut corners = [indices.first().copied().unwrap_or(0); 6];
    corners.iter_mut().zip(indices).for_each(|(corner, &index)| *corner = index);
    corners
}

/// A simplex's gradients, and then zeros.
pub(super) fn extended<R: Real>([a, b, c]: [Vec3<R>; 3]) -> [Vec3<R>; 5] {
    [a, b, c, Vec3::ZERO, Vec3::ZERO]
}

/// Bounds on `|δF|²` and on `(tr δF)²` for a unit of `Σ |δxⱼ|²`, in 1/m². They are the Frobenius norm and
/// the trace of `Σ bⱼ bⱼᵀ`, over every corner.
pub(super) fn strain_bounds<R: Real>([a, b, c]: [Vec3<R>; 3], scale: i32) -> [Magnitude<R>; 2] {
    let power = a.exponent().max(b.exponent()).max(c.exponent());
    let all = [a, b, c, a + b + c].map(|gradient| gradient.scale_pow2(-power));
    let trace = all.iter().map(|each| each.length_squared()).sum();
    let square: R = all.iter().flat_map(|p| all.iter().map(|q| p.dot(*q) * p.dot(*q))).sum();
    [square.sqrt(), trace].map(|bound| Magnitude::of(bound).doubled(2 * (power - scale)))
}

/// A batch of elements with `N` corners, `E = N - 1` edges from the first, and `K` columns to `F`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stencil<W, const N: usize, const E: usize, const K: usize> {
    pub(super) corners: [Column<u32>; N],
    edges: [[Column<W>; 3]; E],
    gradients: [[Column<W>; K]; E],
    /// The whole number that makes up for the scales of the edges and the gradients. It is zero for an
    /// element that is torn, and at `F = 0` no kind has any stress.
    gain: Column<W>,
    /// The most that a part of `F` may be before the gain.
    limit: Column<W>,
    /// Of each term.
    pub(super) stiffness: [Column<W>; 2],
    /// A quarter of [`Element::rest`].
    pub(super) rest: Column<W>,
    owners: [Column<u32>; 4],
    /// The exponent of the gain.
    power: Column<u8>,
}

impl<W: Word, const N: usize, const E: usize, const K: usize> Stencil<W, N, E, K> {
    pub(super) const EMPTY: Self = Self {
        corners: [[0; LANES]; N],
        edges: [[[W::ZERO; LANES]; 3]; E],
        gradients: [[[W::ZERO; LANES]; K]; E],
        gain: [W::ZERO; LANES],
        limit: [W::ZERO; LANES],
        stiffness: [[W::ZERO; LANES]; 2],
        rest: [W::ZERO; LANES],
        owners: [[0; LANES]; 4],
        power: [0; LANES],
    };

    pub(super) fn set<R: Scalar<Word = W>>(
        &mut self,
        lane: usize,
        element: &Element<R>,
        stiffness: [R; 2],
        unit: i32,
    ) {
        let (lane, word) = (lane % LANES, |value: R| value.to_word(COEFFICIENT_BITS));
        self.corners
            .iter_mut()
            .zip(element.corners)
            .for_each(|(column, corner)| column[lane] = corner);
        self.owners.iter_mut().zip(element.owners).for_each(|(column, owner)| column[lane] = owner);
        for (columns, gradient) in self.gradients.iter_mut().zip(element.gradients) {
            let parts = gradient.scale_pow2(-element.scale - element.leverage()).to_array();
            columns.iter_mut().zip(parts).for_each(|(column, part)| column[lane] = word(part));
        }
        let power = (element.leverage() + unit - 2).clamp(0, 28);
        (self.power[lane], self.limit[lane]) = (power as u8, W::from_fraction(bits(1.25) >> power));
        [self.stiffness[0][lane], self.stiffness[1][lane]] = stiffness.map(word);
        self.rest[lane] = word(element.rest.scale_pow2(-2));
    }

    pub(super) fn load<R: Scalar<Word = W>>(
        &mut self,
        nodes: &[Node<R>],
        torn: &[bool],
        unit: i32,
    ) {
        let position =
            |corner: u32| nodes.get(corner as usize).map_or(Vec3::ZERO, |node| node.position);
        let (Some((first, others)), per_unit) =
            (self.corners.split_first(), R::ONE.scale_pow2(-unit))
        else {
            return;
        };
        for lane in 0..LANES {
            let start = position(first[lane]);
            for (columns, corners) in self.edges.iter_mut().zip(others) {
                for (column, part) in
                    columns.iter_mut().zip((position(corners[lane]) - start).to_array())
                {
                    column[lane] = clamp_abs(part * per_unit, R::TWO).to_word(COEFFICIENT_BITS);
                }
            }
            let is_torn =
                self.owners.iter().any(|owners| torn.get(owners[lane] as usize) == Some(&true));
            self.gain[lane] = W::from_whole(i32::from(!is_torn) << (self.power[lane] % 32));
        }
    }

    /// Moves the edges, and returns the columns of `F / 4`.
    #[inline(always)]
    pub(super) fn deform<L: Lanes<Word = W>>(
        &mut self,
        access: L::Access,
        motion: &[Triple<W>],
    ) -> [[L; 3]; K] {
        let (first, two) =
            (L::gather_triples(access, motion, &self.corners[0]), constant!(access, 2.0));
        let mut edges = [first; E];
        for (j, edge) in edges.iter_mut().enumerate() {
            let moved = L::gather_triples(access, motion, &self.corners[j + 1]);
            for axis in 0..3 {
                edge[axis] = (L::load(access, &self.edges[j][axis]) + (moved[axis] - first[axis]))
                    .clamp_abs(two);
                edge[axis].store(access, &mut self.edges[j][axis]);
            }
        }
        let (limit, gain) = (L::load(access, &self.limit), L::load(access, &self.gain));
        let mut columns = [first; K];
        for (k, column) in columns.iter_mut().enumerate() {
            for (axis, part) in column.iter_mut().enumerate() {
                let mut sum = edges[0][axis].product(L::load(access, &self.gradients[0][k]));
                for (edge, gradient) in edges.iter().zip(&self.gradients).skip(1) {
                    sum = edge[axis].add_product(L::load(access, &gradient[k]), sum);
                }
                *part = L::round(sum).clamp_abs(limit).times_whole(gain);
            }
        }
        columns
    }

    /// Adds the forces of a stress, given as the columns of `V P`.
    #[inline(always)]
    pub(super) fn exert<L: Lanes<Word = W>>(
        &self,
        access: L::Access,
        stress: [[L; 3]; K],
        forces: &mut [Triple<W>],
    ) {
        let mut on_corners = [[L::splat(access, W::ZERO); 3]; N];
        for (j, gradient) in self.gradients.iter().enumerate() {
            for axis in 0..3 {
                let mut sum = stress[0][axis].product(L::load(access, &gradient[0]));
                for (column, part) in stress.iter().zip(gradient).skip(1) {
                    sum = column[axis].add_product(L::load(access, part), sum);
                }
                let force = L::round(sum);
                (on_corners[0][axis], on_corners[j + 1][axis]) =
                    (on_corners[0][axis] + force, -force);
            }
        }
        L::add_to_triples(access, forces, &self.corners, &on_corners);
    }
}
