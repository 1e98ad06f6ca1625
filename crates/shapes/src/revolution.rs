//! Cuts a solid of revolution about Y by a plane, as a stack of discs that are each cut by a line.
//!
//! A disc of radius `r` that is cut at `c` from its centre, where the chord is `2 s` long, keeps
//!
//! ```text
//! the area  r² atan2(s, -c) + c s    and the moment  -2 s³ / 3
//! ```
//!
//! Those are smooth in the height but where the line enters or leaves the disc. So the stack is split
//! there, and each stretch is summed by Gauss-Legendre quadrature, to about a millionth of the solid.

use instep_math::{Literal, Real, Vec2, Vec3, lit};

use crate::Plane;
use crate::submerged::Moments;

/// Half of the eight nodes on -1 to 1, each with its weight. The rest mirror them.
const GAUSS_LEGENDRE: [[Literal; 2]; 4] = [
    [Literal::new(0.183_434_642_495_649_8), Literal::new(0.362_683_783_378_362)],
    [Literal::new(0.525_532_409_916_329), Literal::new(0.313_706_645_877_887_3)],
    [Literal::new(0.796_666_477_413_626_7), Literal::new(0.222_381_034_453_374_5)],
    [Literal::new(0.960_289_856_497_536_3), Literal::new(0.101_228_536_290_376_3)],
];

/// A solid of radius 1, between the heights -1 and 1.
#[derive(Clone, Copy)]
pub(crate) enum Profile {
    Cylinder,
    /// With its apex at the top.
    Cone,
    LowerHemisphere,
    UpperHemisphere,
}

/// A plane as `across x + along y = offset`, where `x` is the way from the axis that it faces.
struct Slope<R> {
    across: R,
    along: R,
    offset: R,
}

impl Profile {
    pub(crate) fn behind<R: Real>(self, plane: &Plane<R>) -> Moments<R> {
        let level = Vec3::new(plane.normal.x, R::ZERO, plane.normal.z);
        let (outward, across) = level.try_normalize_and_length().unwrap_or((Vec3::X, R::ZERO));
        let slope = Slope { across, along: plane.normal.y, offset: plane.offset };
        let [bottom, top] = self.ends();
        let [a, b] = self.tangencies(&slope).map(|height| height.clamp(bottom, top));
        let (mut volume, mut moment) = (R::ZERO, Vec2::ZERO);
        for [low, high] in [[bottom, a.min(b)], [a.min(b), a.max(b)], [a.max(b), top]] {
            let (middle, half) = ((low + high) * R::HALF, (high - low) * R::HALF);
            for [node, weight] in
                GAUSS_LEGENDRE.into_iter().filter(|_| low < high).map(|pair| pair.map(R::of))
            {
                // Through `t (3 - t²) / 2`, which smooths the square root at either end.
                let from_middle = half * node * (lit!(R, 3) - node * node) * R::HALF;
                let thickness = half * weight * (R::ONE - node * node) * lit!(1.5);
                for height in [middle - from_middle, middle + from_middle] {
                    let (area, outward) = segment(self.radius(height), &slope, height);
                    volume += area * thickness;
                    moment += Vec2::new(outward, area * height) * thickness;
                }
            }
        }
        (volume, outward * moment.x + Vec3::Y * moment.y)
    }

    fn ends<R: Real>(self) -> [R; 2] {
        match self {
            Self::Cylinder | Self::Cone => [R::NEG_ONE, R::ONE],
            Self::LowerHemisphere => [R::NEG_ONE, R::ZERO],
            Self::UpperHemisphere => [R::ZERO, R::ONE],
        }
    }

    fn radius<R: Real>(self, height: R) -> R {
        match self {
            Self::Cylinder => R::ONE,
            Self::Cone => (R::ONE - height) * R::HALF,
            Self::LowerHemisphere | Self::UpperHemisphere => other_leg(R::ONE, height),
        }
    }

    /// The heights at which the plane touches the rim of a disc: `offset - along y = ± across r(y)`.
    /// Where there is none, any height will do.
    fn tangencies<R: Real>(self, &Slope { across, along, offset }: &Slope<R>) -> [R; 2] {
        [across, -across].map(|across| match self {
            Self::Cylinder | Self::Cone => {
                let [low, high] =
                    [R::NEG_ONE, R::ONE].map(|y| offset - along * y - across * self.radius(y));
                let crosses = (low < R::ZERO) != (high < R::ZERO);
                if crosses { (low + high) / (low - high) } else { R::ONE }
            }
            Self::LowerHemisphere | Self::UpperHemisphere => {
                along * offset + across * other_leg(R::ONE, offset)
            }
        })
    }
}

/// The area of a disc at a height that is behind the plane, and its moment away from the axis.
fn segment<R: Real>(radius: R, slope: &Slope<R>, height: R) -> (R, R) {
    let depth = slope.offset - slope.along * height;
    if depth.abs() >= slope.across * radius {
        return (if depth > R::ZERO { R::PI * radius * radius } else { R::ZERO }, R::ZERO);
    }
    let cut = depth / slope.across;
    let chord = other_leg(radius, cut);
    (radius * radius * chord.atan2(-cut) + cut * chord, chord * chord * chord * lit!(-2.0 / 3.0))
}

/// Of a right triangle. Zero if the `leg` is the longer.
fn other_leg<R: Real>(hypotenuse: R, leg: R) -> R {
    ((hypotenuse - leg) * (hypotenuse + leg)).max(R::ZERO).sqrt()
}
