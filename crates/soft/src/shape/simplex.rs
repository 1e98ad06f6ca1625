//! The geometry of one element at rest.

use instep_math::{Real, Vec3};

use crate::error::Error;
use crate::magnitude::Magnitude;
use crate::tuning::{FLAT_EXPONENT, MIN_EDGE, MIN_HEIGHT};

/// An edge, a triangle or a tetrahedron, scaled to about unit size so that `Fixed` keeps its bits.
#[derive(Clone, Copy)]
pub(crate) struct Simplex<R> {
    /// How many edges leave its first corner: 1, 2 or 3.
    pub(crate) order: usize,
    /// Those edges, and then zeros.
    pub(crate) edges: [Vec3<R>; 3],
    /// Their unit is two to this power, in m.
    pub(crate) scale: i32,
}

impl<R: Real> Simplex<R> {
    #[inline]
    pub(crate) fn new(corners: &[u32], point: impl Fn(u32) -> Vec3<R>) -> Self {
        let (mut points, mut edges) =
            (corners.iter().map(|&corner| point(corner)), [Vec3::ZERO; 3]);
        let first = points.next().unwrap_or(Vec3::ZERO);
        edges.iter_mut().zip(points).for_each(|(edge, point)| *edge = point - first);
        let scale = edges.iter().fold(-32, |scale, edge| edge.exponent().max(scale));
        Self {
            order: corners.len().saturating_sub(1),
            edges: edges.map(|edge| edge.scale_pow2(-scale)),
            scale,
        }
    }

    /// A length of its own, in m.
    pub(crate) fn metres(&self, length: R) -> Magnitude<R> {
        Magnitude::of(length).doubled(self.scale)
    }

    /// Of every edge.
    pub(crate) fn lengths(&self) -> impl Iterator<Item = R> {
        let [a, b, c] = self.edges;
        [a, b, b - a, c, c - a, c - b]
            .into_iter()
            .take(self.order * (self.order + 1) / 2)
            .map(Vec3::length)
    }

    /// For each corner but the first: the direction to it from the opposite side, and its height over that.
    pub(crate) fn altitudes(&self) -> [(Vec3<R>, R); 3] {
        let [a, b, c] = self.edges;
        let across = |first: Vec3<R>, second| first.try_unit_cross(second).unwrap_or(Vec3::ZERO);
        let [p, q, r] = match self.order {
            1 => [a.normalize_or_zero(), Vec3::ZERO, Vec3::ZERO],
            2 => [across(b, across(a, b)), across(a, across(a, b)), Vec3::ZERO],
            _ => [across(b, c), across(c, a), across(a, b)],
        };
        [(p, a), (q, b), (r, c)]
            .map(|(unit, edge)| (unit * unit.dot(edge).signum(), unit.dot(edge).abs()))
    }

    /// For the same corners, the gradient of the linear shape function that is 1 there.
    pub(crate) fn gradients(&self) -> [Vec3<R>; 3] {
        self.altitudes()
            .map(|(unit, height)| if height > R::ZERO { unit / height } else { Vec3::ZERO })
    }

    /// Its length, area or volume, in metres.
    pub(crate) fn measure(&self) -> Magnitude<R> {
        let [a, b, c] = self.edges;
        let measure = match self.order {
            1 => Magnitude::of(a.length()),
            2 => Magnitude::of(a.cross(b).length()).doubled(-1),
            _ => {
                Magnitude::of(a.cross(b).length())
                    * Magnitude::of(a.try_unit_cross(b).map_or(R::ZERO, |unit| unit.dot(c).abs()))
                    / Magnitude::whole(6)
            }
        };
        measure.doubled(self.scale * self.order as i32)
    }

    /// Its least height over any side.
    pub(crate) fn thickness(&self) -> R {
        let heights = self.altitudes().map(|(_, height)| height);
        let least = heights.into_iter().take(self.order).fold(R::MAX, R::min);
        if least.exponent() < 2 * FLAT_EXPONENT {
            return R::ZERO;
        }
        let [p, q, r] = self.gradients();
        least.min(R::ONE.saturating_div((p + q + r).length()))
    }

    pub(super) fn check(&self, element: u32) -> Result<(), Error> {
        if self.lengths().any(|length| self.metres(length) < Magnitude::of(R::of(MIN_EDGE))) {
            return Err(Error::ShortEdge(element));
        }
        let (thickness, longest) = (self.thickness(), self.lengths().fold(R::ZERO, R::max));
        let is_flat = thickness < longest.scale_pow2(FLAT_EXPONENT)
            || self.metres(thickness) < Magnitude::of(R::of(MIN_HEIGHT));
        match self.order {
            2 if is_flat => Err(Error::FlatTriangle(element)),
            3 if is_flat => Err(Error::FlatTetrahedron(element)),
            _ => Ok(()),
        }
    }
}
