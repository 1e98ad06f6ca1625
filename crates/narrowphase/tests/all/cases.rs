//! Seeded pairs of shapes, from easy to degenerate, and measurements of them in `f64`.

use std::f64::consts::FRAC_PI_2;

use instep_math::{Pose, Quat, Real, Rng, ScalarKind, Vec3};
use instep_shapes::{Geometry, Shape};
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub(crate) type V = Vec3<f64>;

/// Runs `check` on `cases` seeds, which are the same every time. `PROPTEST_CASES` overrides it.
pub(crate) fn for_seeds(cases: u32, check: &dyn Fn(&mut Rng)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    let rng_seed = RngSeed::Fixed(1);
    let config = Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let run = |seed| {
        check(&mut Rng::new(seed));
        Ok(())
    };
    TestRunner::new(config).run(&proptest::num::u64::ANY, run).unwrap();
}

pub(crate) fn real<R: Real>(value: f64) -> R {
    R::from_f64(value).unwrap()
}

pub(crate) fn narrow<R: Real>(vector: V) -> Vec3<R> {
    vector.map(real)
}

pub(crate) fn widen<R: Real>(vector: Vec3<R>) -> V {
    vector.map(R::to_f64)
}

pub(crate) fn pose<R: Real>(pose: &Pose<f64>) -> Pose<R> {
    Pose::new(narrow(pose.position), pose.rotation.map(real))
}

pub(crate) fn at<R: Real>(x: f64, y: f64, z: f64) -> Pose<R> {
    Pose::from_position(narrow(V::new(x, y, z)))
}

/// A convex shape that can be built in any scalar.
#[derive(Clone, Debug)]
pub(crate) enum Model {
    Sphere(f64),
    Capsule(f64, f64),
    Cylinder(f64, f64),
    Cone(f64, f64),
    Cuboid(V),
    Triangle([V; 3]),
    Hull(Vec<V>),
}

impl Model {
    /// With `is_round`, lengths are simple multiples of `size`, so that features line up exactly.
    pub(crate) fn random(rng: &mut Rng, size: f64, is_round: bool) -> Self {
        let kind = rng.below(7);
        let mut length = || {
            size * if is_round { f64::from(1 << rng.below(3)) / 4.0 } else { rng.range(0.1, 1.0) }
        };
        let (x, y, z) = (length(), length(), length());
        match kind {
            0 => Self::Sphere(x),
            1 => Self::Capsule(x, y),
            2 => Self::Cylinder(x, y),
            3 => Self::Cone(x, y),
            4 => Self::Cuboid(V::new(x, y, z)),
            5 if is_round => {
                Self::Triangle([[-x, 0.0, -z], [-x, 0.0, z], [x, 0.0, -z]].map(V::from))
            }
            5 => Self::Triangle([(); 3].map(|()| rng.direction() * size)),
            _ if is_round => {
                let sides = 3 + rng.below(22);
                let corner = |index: u32| {
                    let (sine, cosine) =
                        (f64::from(index / 2) * std::f64::consts::TAU / f64::from(sides)).sin_cos();
                    V::new(x * cosine, [y, -y][index as usize % 2], x * sine)
                };
                Self::Hull((0..2 * sides).map(corner).collect())
            }
            _ => {
                let count = 5 + rng.below(40);
                Self::Hull(
                    (0..count).map(|_| rng.direction().component_mul(V::new(x, y, z))).collect(),
                )
            }
        }
    }

    pub(crate) fn build<R: Real>(&self) -> Geometry<R> {
        Geometry::new(match *self {
            Self::Sphere(radius) => Shape::sphere(real(radius)),
            Self::Capsule(half, radius) => Shape::capsule(real(half), real(radius)),
            Self::Cylinder(half, radius) => Shape::cylinder(real(half), real(radius)),
            Self::Cone(half, radius) => Shape::cone(real(half), real(radius)),
            Self::Cuboid(half) => Shape::cuboid(narrow(half)),
            Self::Triangle([a, b, c]) => Shape::triangle(narrow(a), narrow(b), narrow(c)),
            Self::Hull(ref points) => {
                return Geometry::hull(&points.iter().copied().map(narrow).collect::<Vec<_>>())
                    .unwrap();
            }
        })
    }

    /// How far the shape extends along a unit direction.
    pub(crate) fn extent(&self, direction: V) -> f64 {
        let (radial, y) = (direction.x.hypot(direction.z), direction.y);
        let furthest =
            |points: &[V]| points.iter().map(|point| point.dot(direction)).fold(f64::MIN, f64::max);
        match self {
            Self::Sphere(radius) => *radius,
            Self::Capsule(half, radius) => half * y.abs() + radius,
            Self::Cylinder(half, radius) => half * y.abs() + radius * radial,
            Self::Cone(half, radius) => (half * y).max(radius * radial - half * y),
            Self::Cuboid(half) => half.dot(direction.abs()),
            Self::Triangle(points) => furthest(points),
            Self::Hull(points) => furthest(points),
        }
    }

    pub(crate) fn size(&self) -> f64 {
        V::AXES.map(|axis| self.extent(axis) + self.extent(-axis)).into_iter().fold(0.0, f64::max)
    }

    pub(crate) fn is_curved(&self) -> bool {
        matches!(self, Self::Cylinder(..) | Self::Cone(..))
    }
}

/// Two shapes, in the frame of the first.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) a: Model,
    pub(crate) b: Model,
    pub(crate) b_in_a: Pose<f64>,
}

impl Case {
    /// At any scale from centimetres to tens of metres: loose, concentric, square to each other,
    /// flush, a hair off flush, or tiny on a wide ground.
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let size = 2.0_f64.powi(rng.below(12) as i32 - 6);
        let style = rng.below(6);
        let is_square = style >= 3 || (style == 1 && rng.below(2) == 0);
        let ratio = f64::from(1 << rng.below(3));
        let (a, b) =
            (Model::random(rng, size * ratio, is_square), Model::random(rng, size, is_square));
        let quarter_turns =
            V::AXES.map(|axis| Quat::from_axis_angle(axis, f64::from(rng.below(4)) * FRAC_PI_2));
        let rotation = if is_square {
            quarter_turns[0] * quarter_turns[1] * quarter_turns[2]
        } else {
            rng.rotation()
        };
        let grid = V::ONE.map(|_| (f64::from(rng.below(9)) - 4.0) / 4.0 * size);
        let mut case = Self { a, b, b_in_a: Pose::from_rotation(rotation) };
        match style {
            0 => case.b_in_a.position = rng.in_cube(size * (1.0 + ratio) * 0.6),
            1 => {}
            2 => {
                case.a = Model::Cuboid(V::new(80.0, 0.5, 60.0));
                case.b = Model::random(rng, size.min(0.25), false);
                case.b_in_a.position = rng.in_cube(50.0);
                case.rest(V::Y, rng.range(-0.2, 0.2) * case.b.size());
            }
            3 => case.b_in_a.position = grid,
            _ => {
                let tilt = if style == 4 { 0.0 } else { 10.0_f64.powf(rng.range(-8.0, -2.0)) };
                case.b_in_a = Pose::new(
                    grid * 0.5,
                    Quat::from_scaled_axis(rng.direction() * tilt) * rotation,
                );
                case.rest(
                    V::AXES[rng.below(3) as usize],
                    -size * [0.0, 1e-6, 1e-3, 0.03][rng.below(4) as usize],
                );
            }
        }
        if rng.below(2) == 0 {
            case
        } else {
            Self { a: case.b, b: case.a, b_in_a: case.b_in_a.inverse() }
        }
    }

    /// Moves B along `axis` until the shapes are `gap` apart that way.
    pub(crate) fn rest(&mut self, axis: V, gap: f64) {
        self.b_in_a.position += axis * (gap - self.gap(axis));
    }

    /// How far apart the shapes are along a direction. The greatest of these is their distance.
    pub(crate) fn gap(&self, direction: V) -> f64 {
        let unit = direction.normalize_or_zero();
        let back = self.b.extent(self.b_in_a.inverse_transform_vector(-unit));
        self.b_in_a.position.dot(unit) - back - self.a.extent(unit)
    }

    pub(crate) fn smaller(&self) -> f64 {
        self.a.size().min(self.b.size())
    }

    /// Metres within which a distance must be right.
    pub(crate) fn tolerance<R: Real>(&self) -> f64 {
        let span = self.a.size().max(self.b.size()) / 2.0 + self.b_in_a.position.length();
        match (R::KIND, self.a.is_curved() || self.b.is_curved()) {
            (ScalarKind::F32 | ScalarKind::FastF32, _) => 1e-3 * self.smaller() + 3e-6 * span,
            (_, true) => 3e-4 * self.smaller() + 1e-8 * span,
            (_, false) => 4e-6 * self.smaller() + 1e-7 + 1e-8 * span,
        }
    }
}

/// How far `point` lies outside a shape; negative inside.
pub(crate) fn height(model: &Geometry<f64>, pose: &Pose<f64>, point: V) -> f64 {
    instep_narrowphase::project_point(&model.shape(), pose, point).unwrap().distance
}
