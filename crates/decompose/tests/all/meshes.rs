//! Meshes to decompose.

use instep_decompose::{DecomposeError, Decomposition, Options, decompose};
use instep_math::{Quat, Real, Vec3};

pub(crate) type Point = Vec3<f64>;

/// Triangles that share no vertices, as in an STL file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Soup(pub(crate) Vec<[Point; 3]>);

impl Soup {
    fn add_quad(&mut self, [a, b, c, d]: [Point; 4]) {
        self.0.extend([[a, b, c], [a, c, d]]);
    }

    /// A profile of radii and heights, turned about Y in `sides` steps.
    pub(crate) fn lathe(profile: &[[f64; 2]], sides: usize) -> Self {
        let point = |side: usize, [radius, height]: [f64; 2]| {
            let (sin, cos) = Real::sin_cos(f64::TAU * (side % sides) as f64 / sides as f64);
            Point::new(radius * cos, height, radius * sin)
        };
        let mut soup = Self::default();
        for (side, pair) in
            (0..sides).flat_map(|side| profile.windows(2).map(move |pair| (side, pair)))
        {
            soup.add_quad(
                [(side, 0), (side, 1), (side + 1, 1), (side + 1, 0)]
                    .map(|(side, end)| point(side, pair[end])),
            );
        }
        soup
    }

    /// A cup of radius 1 and height 2, with a floor and a wall 0.2 thick.
    pub(crate) fn cup(sides: usize) -> Self {
        Self::lathe(
            &[[0.0, 0.0], [1.0, 0.0], [1.0, 2.0], [0.8, 2.0], [0.8, 0.2], [0.0, 0.2]],
            sides,
        )
    }

    pub(crate) fn cup_volume(sides: usize) -> f64 {
        sides as f64 / 2.0 * (f64::TAU / sides as f64).sin() * (2.0 - 0.8 * 0.8 * 1.8)
    }

    /// The outside of a set of unit cubes.
    pub(crate) fn cubes(cells: &[[i32; 3]]) -> Self {
        let mut soup = Self::default();
        for &cell in cells {
            for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
                let shifted =
                    |steps: [i32; 3]| [0, 1, 2].map(|k| cell[k] + steps[(k + 3 - axis) % 3]);
                if !cells.contains(&shifted([2 * side - 1, 0, 0])) {
                    let ring = [[0, 0], [side, 1 - side], [1, 1], [1 - side, side]];
                    soup.add_quad(
                        ring.map(|[u, v]| Point::from_array(shifted([side, u, v]).map(f64::from))),
                    );
                }
            }
        }
        soup
    }

    /// Five cubes in the shape of a U.
    pub(crate) fn channel() -> Self {
        Self::cubes(&[[0, 1, 0], [0, 0, 0], [1, 0, 0], [2, 0, 0], [2, 1, 0]])
    }

    pub(crate) fn map(&self, change: impl Fn(Point) -> Point) -> Self {
        Self(self.0.iter().map(|triangle| triangle.map(&change)).collect())
    }

    pub(crate) fn turned(&self, angle: f64) -> Self {
        let rotation = Quat::from_axis_angle(Point::new(2.0, 3.0, 6.0) / 7.0, angle);
        self.map(|point| rotation * point)
    }

    pub(crate) fn decompose_as<R: Real>(
        &self,
        options: &Options<R>,
    ) -> Result<Decomposition<R>, DecomposeError> {
        let vertices: Vec<_> =
            self.0.as_flattened().iter().map(|point| point.map(R::saturating_from_f64)).collect();
        let triangles: Vec<_> = (0..self.0.len() as u32)
            .map(|index| [0, 1, 2].map(|corner| 3 * index + corner))
            .collect();
        decompose(&vertices, &triangles, options)
    }

    pub(crate) fn decompose(&self, adjust: impl FnOnce(&mut Options<f64>)) -> Decomposition<f64> {
        let mut options = Options::default();
        adjust(&mut options);
        self.decompose_as(&options).unwrap()
    }
}
