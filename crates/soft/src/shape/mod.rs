//! A soft body's shape at rest, which never changes and so can be shared.

#[cfg(feature = "serde")]
mod encode;
#[cfg(feature = "alloc")]
mod fill;
#[cfg(feature = "alloc")]
mod generate;
mod handle;
mod sides;
pub(crate) mod simplex;
mod skin;

use instep_math::{Aabb, Digest, Real, Vec3, Wide};

pub use self::handle::SoftShape;
pub(crate) use self::sides::Side;
use self::simplex::Simplex;
pub use self::skin::{Binding, Skin};
use crate::error::Error;
use crate::magnitude::Magnitude;
use crate::tuning::{LEAST_MASS_EXPONENT, MAX_COORDINATE, MAX_ELEMENTS, MAX_PARTICLES, MAX_SIZE};

/// What joins a soft body's points, by their indices. It decides the kind of body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Elements<'a> {
    /// A rope, or a net.
    Edges(&'a [[u32; 2]]),
    /// Cloth.
    Triangles(&'a [[u32; 3]]),
    /// A solid. Each may be wound either way.
    Tetrahedra(&'a [[u32; 4]]),
}

impl<'a> Elements<'a> {
    /// How many corners each has: 2, 3 or 4.
    pub const fn corners(self) -> usize {
        match self {
            Self::Edges(_) => 2,
            Self::Triangles(_) => 3,
            Self::Tetrahedra(_) => 4,
        }
    }

    /// The corners of them all, in one list.
    pub const fn indices(self) -> &'a [u32] {
        match self {
            Self::Edges(edges) => edges.as_flattened(),
            Self::Triangles(triangles) => triangles.as_flattened(),
            Self::Tetrahedra(tetrahedra) => tetrahedra.as_flattened(),
        }
    }

    /// How many there are.
    pub const fn count(self) -> usize {
        self.indices().len() / self.corners()
    }

    /// The corners of one, or none if it is out of range.
    #[inline]
    pub fn get(self, element: u32) -> &'a [u32] {
        let first = (element as usize).saturating_mul(self.corners());
        self.indices().get(first..first.saturating_add(self.corners())).unwrap_or_default()
    }

    /// The corners of each.
    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a [u32]> + Clone {
        (0..self.count() as u32).map(move |element| self.get(element))
    }
}

/// A view of the tables of a soft body at rest, which may be in flash.
///
/// [`new`](Self::new) checks nothing, and [`validate`](Self::validate) does. With a heap, [`SoftShape`]
/// makes the tables.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct RestShape<'a, R: Real> {
    points: &'a [Vec3<R>],
    elements: Elements<'a>,
    sides: &'a [u32],
    skin: Option<Skin<'a, R>>,
}

impl<'a, R: Real> RestShape<'a, R> {
    /// A particle at each of the `points`, joined by `elements`. The `sides` come from [`Elements::sides`].
    pub const fn new(points: &'a [Vec3<R>], elements: Elements<'a>, sides: &'a [u32]) -> Self {
        Self { points, elements, sides, skin: None }
    }

    /// The same solid, with a finer surface for drawing.
    #[must_use]
    pub const fn with_skin(self, skin: Skin<'a, R>) -> Self {
        Self { skin: Some(skin), ..self }
    }

    /// Where each particle is at rest.
    pub const fn points(&self) -> &'a [Vec3<R>] {
        self.points
    }

    /// What joins them.
    pub const fn elements(&self) -> Elements<'a> {
        self.elements
    }

    /// The surface that follows a solid for drawing, if it has one.
    pub const fn skin(&self) -> Option<Skin<'a, R>> {
        self.skin
    }

    /// The box around its points.
    pub fn bounds(&self) -> Aabb<R> {
        Aabb::from_points(self.points.iter().copied())
    }

    /// Checks that it is fit for use, in time in proportion to its tables.
    ///
    /// # Errors
    /// Names the first fault: an index out of range, an edge of no length, a flat element, a loose point.
    pub fn validate(&self) -> Result<(), Error> {
        check_counts(self.points.len(), self.elements.count())?;
        let limit = Vec3::splat(R::of(MAX_COORDINATE));
        let is_bad = |point: &Vec3<R>| !(point.is_finite() && point.clamp(-limit, limit) == *point);
        if let Some(point) = self.points.iter().position(is_bad) {
            return Err(Error::BadPoint(point as u32));
        }
        for (corners, element) in self.elements.iter().zip(0..) {
            if let Some(&point) = corners.iter().find(|&&point| point as usize >= self.points.len())
            {
                return Err(Error::IndexOutOfRange { element, point });
            }
        }
        if self.bounds().size().max_element() > R::of(MAX_SIZE) {
            return Err(Error::TooLarge);
        }
        (0..self.elements.count() as u32)
            .try_for_each(|element| self.simplex(element).check(element))?;
        self.loose_point().map_or(Ok(()), |point| Err(Error::LoosePoint(point)))?;
        self.check_sides()?;
        self.skin.map_or(Ok(()), |skin| skin.check(self.elements))
    }

    /// The first point that no element has. Without a heap, it looks for a few thousand at a time.
    fn loose_point(&self) -> Option<u32> {
        const WORDS: usize = 64;
        (0..self.points.len() as u32).step_by(32 * WORDS).find_map(|first| {
            let mut seen = [0_u32; WORDS];
            for place in self.elements.indices().iter().map(|index| index.wrapping_sub(first)) {
                if let Some(word) = seen.get_mut(place as usize / 32) {
                    *word |= 1 << (place % 32);
                }
            }
            let (word, before) = seen.iter().zip(0..).find(|(word, _)| **word != u32::MAX)?;
            Some(first + 32 * before + word.trailing_ones())
                .filter(|&point| (point as usize) < self.points.len())
        })
    }

    /// A hash of what a file stores of it, equal on every machine.
    pub fn fingerprint(&self) -> u64 {
        let mut digest = Digest::new();
        digest
            .add("soft")
            .add(self.points)
            .add(&(self.elements.corners() as u8))
            .add(self.elements.indices());
        digest.add(&self.skin).finish()
    }

    /// Writes the mass of each particle, for a body of this `mass`. It is spread by length, area or volume.
    pub fn masses(&self, mass: R, masses: &mut [R]) {
        let (total, _) = self.lump(masses, |mass| mass);
        masses.iter_mut().for_each(|each| *each = each.mul_div(mass, total));
    }

    /// Gives each particle its mass over the heaviest's. Returns their sum, and the length, area or
    /// volume that the heaviest stands for.
    pub(crate) fn lump<T>(
        &self,
        particles: &mut [T],
        mass_of: fn(&mut T) -> &mut R,
    ) -> (R, Magnitude<R>) {
        let measures = self.simplices().map(|simplex| simplex.measure());
        let largest = measures.clone().fold(Magnitude::ZERO, Magnitude::max);
        particles.iter_mut().for_each(|particle| *mass_of(particle) = R::ZERO);
        let mut heaviest = R::ONE;
        for (corners, measure) in self.elements.iter().zip(measures) {
            let share = (measure / largest).value();
            for &corner in corners {
                if let Some(mass) = particles.get_mut(corner as usize).map(mass_of) {
                    *mass += share;
                    heaviest = heaviest.max(*mass);
                }
            }
        }
        let mut total = R::ZERO;
        for mass in particles.iter_mut().take(self.points.len()).map(mass_of) {
            *mass = (*mass / heaviest).max(R::ONE.scale_pow2(LEAST_MASS_EXPONENT));
            total += *mass;
        }
        (
            total,
            largest * Magnitude::of(heaviest) / Magnitude::whole(self.elements.corners() as u32),
        )
    }

    /// Its centre of mass.
    pub fn centre(&self) -> Vec3<R> {
        let largest =
            self.simplices().map(|simplex| simplex.measure()).fold(Magnitude::ZERO, Magnitude::max);
        let (first, mut total, mut moment) = (self.point(0), R::ZERO, [R::Wide::ZERO; 3]);
        for (corners, simplex) in self.elements.iter().zip(self.simplices()) {
            let share = (simplex.measure() / largest).value();
            for offset in corners.iter().map(|&corner| self.point(corner) - first) {
                moment
                    .iter_mut()
                    .zip(offset.to_array())
                    .for_each(|(sum, part)| *sum += part.wide_mul(share));
                total += share;
            }
        }
        first + Vec3::from_array(moment.map(|sum| sum.ratio(total.widen())))
    }

    #[inline]
    pub(crate) fn point(&self, index: u32) -> Vec3<R> {
        self.points.get(index as usize).copied().unwrap_or(Vec3::ZERO)
    }

    pub(crate) fn simplex(&self, element: u32) -> Simplex<R> {
        Simplex::new(self.elements.get(element), |corner| self.point(corner))
    }

    pub(crate) fn simplices(&self) -> impl Iterator<Item = Simplex<R>> + Clone {
        (0..self.elements.count() as u32).map(|element| self.simplex(element))
    }
}

fn check_counts(points: usize, elements: usize) -> Result<(), Error> {
    match elements {
        _ if points > MAX_PARTICLES => Err(Error::TooManyParticles(points)),
        0 => Err(Error::Empty),
        1..=MAX_ELEMENTS => Ok(()),
        _ => Err(Error::TooManyElements(elements)),
    }
}
