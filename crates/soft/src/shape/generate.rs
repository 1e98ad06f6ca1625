//! The rest shapes that most soft bodies have.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use instep_math::{Aabb, Real, Vec3, lit};

use super::{Elements, SoftShape, check_counts};
use crate::error::{Error, within};
use crate::tuning::MAX_COORDINATE;

/// Refuses what the arithmetic of a generator could not take.
fn check_points<R: Real>(points: &[Vec3<R>]) -> Result<(), Error> {
    let limit = R::of(MAX_COORDINATE);
    let text = "the points and sizes of a soft body must be finite, and within 1000000 m";
    points
        .iter()
        .flat_map(|point| point.to_array())
        .try_for_each(|part| within(part, -limit, limit, text))
}

/// Refuses a grid of so many cells along each axis, each of so many elements, if it is empty or too large.
pub(super) fn check_grid(cells: &[u32], elements: usize) -> Result<(), Error> {
    let product = |extra| {
        cells
            .iter()
            .fold(1, |all: usize, &each| all.saturating_mul((each as usize).saturating_add(extra)))
    };
    check_counts(product(1), product(0).saturating_mul(elements))
}

fn part<R: Real>(whole: Vec3<R>, count: u32, of: u32) -> Vec3<R> {
    whole.map(|each| each.mul_div(R::from_int(count as i32), R::from_int(of as i32)))
}

/// # Generators
///
/// Each fails if the shape would be empty, too fine or too large, as [`Error`] says.
impl<R: Real> SoftShape<R> {
    /// A straight rope. Its particles are numbered from 0 at `from` to `segments` at `to`.
    pub fn rope(from: Vec3<R>, to: Vec3<R>, segments: u32) -> Result<Self, Error> {
        Self::slack_rope(from, to, Vec3::ZERO, segments)
    }

    /// A rope laid along a parabola, whose middle is `sag` from that of the straight one.
    pub fn slack_rope(
        from: Vec3<R>,
        to: Vec3<R>,
        sag: Vec3<R>,
        segments: u32,
    ) -> Result<Self, Error> {
        check_points(&[from, to, sag])?;
        check_grid(&[segments], 1)?;
        // x = from + t (to - from + 4 (1 - t) sag)
        let point = |place| {
            from + part(
                to - from + part(sag.scale_pow2(2), segments - place, segments),
                place,
                segments,
            )
        };
        let edges: Vec<_> = (0..segments).map(|place| [place, place + 1]).collect();
        Self::new(&(0..=segments).map(point).collect::<Vec<_>>(), Elements::Edges(&edges))
    }

    /// A parallelogram of cloth, with two `sides` that leave one `corner`, each divided into its `cells`.
    ///
    /// The particle that is `i` cells along the first side and `j` along the second has the index
    /// `i (cells[1] + 1) + j`.
    pub fn sheet(corner: Vec3<R>, sides: [Vec3<R>; 2], cells: [u32; 2]) -> Result<Self, Error> {
        check_points(&[corner, sides[0], sides[1]])?;
        check_grid(&cells, 2)?;
        let ([rows, columns], mut points, mut triangles) = (cells, Vec::new(), Vec::new());
        for (i, j) in (0..=rows).flat_map(|i| (0..=columns).map(move |j| (i, j))) {
            let (a, b) = (points.len() as u32, points.len() as u32 + columns + 1);
            points.push(corner + part(sides[0], i, rows) + part(sides[1], j, columns));
            // The diagonals alternate, so that it folds as easily along either.
            match (i + j) % 2 {
                _ if i == rows || j == columns => {}
                0 => triangles.extend([[a, b, b + 1], [a, b + 1, a + 1]]),
                _ => triangles.extend([[a, b, a + 1], [b, b + 1, a + 1]]),
            }
        }
        Self::new(&points, Elements::Triangles(&triangles))
    }

    /// Cloth in the shape of a mesh. Points that no triangle has are left out, and the rest keep their order.
    pub fn cloth(points: &[Vec3<R>], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        let (mut points, mut triangles) = (points.to_vec(), triangles.to_vec());
        drop_loose_points(&mut points, &mut triangles)?;
        Self::new(&points, Elements::Triangles(&triangles))
    }

    /// A closed sphere of cloth about the origin: an icosahedron, each of whose triangles is split into
    /// four `splits` times over.
    pub fn ball(radius: R, splits: u32) -> Result<Self, Error> {
        check_points(&[Vec3::splat(radius)])?;
        let quadrupled = 4_usize.saturating_pow(splits);
        check_counts(
            quadrupled.saturating_mul(10).saturating_add(2),
            quadrupled.saturating_mul(20),
        )?;
        // Two poles, and between them ten points that are by turns high and low.
        let mut points = vec![Vec3::Y, Vec3::NEG_Y];
        let mut triangles = Vec::new();
        for place in 0..10 {
            let (sin, cos) = R::TAU.mul_div(R::from_int(place as i32), lit!(10)).sin_cos();
            let [a, b, c] = [0, 1, 2].map(|ahead| 2 + (place + ahead) % 10);
            let is_high = place % 2 == 0;
            points.push(
                Vec3::new(sin, if is_high { R::HALF } else { -R::HALF }, cos).normalize_or_zero(),
            );
            triangles.extend(if is_high { [[0, a, c], [a, b, c]] } else { [[1, c, a], [a, c, b]] });
        }
        for _ in 0..splits {
            let mut middles = BTreeMap::new();
            let mut middle = |a: u32, b: u32| {
                *middles.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                    points.push((points[a as usize] + points[b as usize]).normalize_or_zero());
                    points.len() as u32 - 1
                })
            };
            let split = |&[a, b, c]: &[u32; 3]| {
                let [p, q, r] = [middle(a, b), middle(b, c), middle(c, a)];
                [[a, p, r], [b, q, p], [c, r, q], [p, q, r]]
            };
            triangles = triangles.iter().flat_map(split).collect();
        }
        points.iter_mut().for_each(|point| *point *= radius);
        Self::new(&points, Elements::Triangles(&triangles))
    }

    /// A solid box about the origin, divided into so many `cells` along each axis, each of five tetrahedra.
    ///
    /// The particle at `[i, j, k]` from its lowest corner has the index
    /// `(i (cells[1] + 1) + j) (cells[2] + 1) + k`.
    pub fn block(half_extents: Vec3<R>, cells: [u32; 3]) -> Result<Self, Error> {
        check_points(&[half_extents])?;
        check_grid(&cells, 5)?;
        let (points, tetrahedra) = lattice(&Aabb::new(-half_extents, half_extents), cells);
        Self::new(&points, Elements::Tetrahedra(&tetrahedra))
    }
}

/// The points and tetrahedra of a box.
pub(super) fn lattice<R: Real>(bounds: &Aabb<R>, cells: [u32; 3]) -> (Vec<Vec3<R>>, Vec<[u32; 4]>) {
    let ([nx, ny, nz], size) = (cells, bounds.max - bounds.min);
    let (mut points, mut tetrahedra) = (Vec::new(), Vec::new());
    for (i, j, k) in
        (0..=nx).flat_map(|i| (0..=ny).flat_map(move |j| (0..=nz).map(move |k| (i, j, k))))
    {
        points.push(
            bounds.min + Vec3::new(part(size, i, nx).x, part(size, j, ny).y, part(size, k, nz).z),
        );
        if i < nx && j < ny && k < nz {
            // Every other cell is a mirror image, so that neighbours cut their common face alike.
            let corner = |bits: u32| {
                let bits = bits ^ ((i + j + k) % 2);
                ((i + (bits & 1)) * (ny + 1) + j + (bits >> 1 & 1)) * (nz + 1) + k + (bits >> 2)
            };
            let five = [[0, 3, 5, 6], [1, 0, 3, 5], [2, 0, 3, 6], [4, 0, 5, 6], [7, 3, 5, 6]];
            tetrahedra.extend(five.map(|corners| corners.map(corner)));
        }
    }
    (points, tetrahedra)
}

/// Keeps the points that some element has, and numbers them afresh.
pub(super) fn drop_loose_points<R: Real, const N: usize>(
    points: &mut Vec<Vec3<R>>,
    elements: &mut [[u32; N]],
) -> Result<(), Error> {
    let mut numbers = vec![None; points.len()];
    for (corners, element) in elements.iter().zip(0..) {
        for &point in corners {
            *numbers.get_mut(point as usize).ok_or(Error::IndexOutOfRange { element, point })? =
                Some(0);
        }
    }
    numbers.iter_mut().flatten().zip(0..).for_each(|(number, next)| *number = next);
    for index in elements.as_flattened_mut() {
        *index = numbers[*index as usize].unwrap_or(0);
    }
    *points =
        points.iter().zip(numbers).filter_map(|(&point, number)| number.and(Some(point))).collect();
    Ok(())
}
