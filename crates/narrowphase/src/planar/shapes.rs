//! Convex shapes in the plane.

use instep_math::{Real, Vec2, Wide};

use crate::QueryError;

/// A convex shape in the plane: a core, grown by a rounding radius.
pub trait SupportMap<R: Real> {
    /// A point of the core that lies furthest along `direction`, which may have any length.
    fn support(&self, direction: Vec2<R>) -> Vec2<R>;

    /// How far the outline lies outside the core.
    fn rounding(&self) -> R {
        R::ZERO
    }
}

/// A disc about the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Circle<R> {
    /// Zero makes it a point.
    pub radius: R,
}

/// A rounded segment along Y, centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Capsule<R> {
    /// Without the caps.
    pub half_height: R,
    /// Zero makes it a segment.
    pub radius: R,
}

/// A convex polygon with area.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Polygon<'a, R> {
    corners: &'a [Vec2<R>],
    is_clockwise: bool,
}

impl<'a, R: Real> Polygon<'a, R> {
    /// The polygon with these corners, in either order round it. Corners may repeat or lie in a row.
    ///
    /// # Errors
    /// If a corner is not finite, or the outline has a dent, crosses itself or has no area.
    pub fn new(corners: &'a [Vec2<R>]) -> Result<Self, QueryError> {
        if !corners.iter().all(|corner| corner.is_finite()) {
            return Err(QueryError::NotFinite);
        }
        let steps =
            ring(corners).map(|(start, end)| end - start).filter(|step| *step != Vec2::ZERO);
        let is_rising = |step: Vec2<R>| (step.y, step.x) > (R::ZERO, R::ZERO);
        let (mut lefts, mut rights, mut reversals) = (false, false, 0_usize);
        for (step, next) in steps.clone().zip(steps.cycle().skip(1)) {
            let turn = step.perp_dot_wide(next);
            lefts |= turn > R::Wide::ZERO;
            rights |= turn < R::Wide::ZERO;
            reversals += usize::from(is_rising(step) != is_rising(next));
        }
        // A star also turns one way only, but goes up and down more than once.
        let is_convex = lefts != rights && reversals == 2;
        is_convex.then_some(Self { corners, is_clockwise: rights }).ok_or(QueryError::NotConvex)
    }

    /// The corners, as they were given.
    pub fn corners(&self) -> &'a [Vec2<R>] {
        self.corners
    }

    /// A point on each edge, and its outward unit normal.
    pub(super) fn edges(&self) -> impl Iterator<Item = (Vec2<R>, Vec2<R>)> {
        ring(self.corners).filter_map(|(start, end)| {
            let left = (end - start).try_normalize()?.perp();
            Some((start, if self.is_clockwise { left } else { -left }))
        })
    }
}

/// Each corner with the one after it, and the last with the first.
pub(super) fn ring<R: Real>(
    corners: &[Vec2<R>],
) -> impl Iterator<Item = (Vec2<R>, Vec2<R>)> + Clone {
    let after = |index: usize| corners.get(index + 1).or(corners.first());
    corners.iter().enumerate().filter_map(move |(index, &corner)| Some((corner, *after(index)?)))
}

impl<R: Real> SupportMap<R> for Circle<R> {
    fn support(&self, _: Vec2<R>) -> Vec2<R> {
        Vec2::ZERO
    }

    fn rounding(&self) -> R {
        self.radius
    }
}

impl<R: Real> SupportMap<R> for Capsule<R> {
    fn support(&self, direction: Vec2<R>) -> Vec2<R> {
        Vec2::new(R::ZERO, self.half_height.copysign(direction.y))
    }

    fn rounding(&self) -> R {
        self.radius
    }
}

impl<R: Real> SupportMap<R> for Polygon<'_, R> {
    fn support(&self, direction: Vec2<R>) -> Vec2<R> {
        let heights = self.corners.iter().map(|corner| (*corner, corner.dot_wide(direction)));
        let highest = heights.reduce(|best, next| if next.1 > best.1 { next } else { best });
        highest.map_or(Vec2::ZERO, |(corner, _)| corner)
    }
}
