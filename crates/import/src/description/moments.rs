//! Sums of mass: from what a file writes, and from its shapes.

use std::f64::consts::PI;

use instep_ik::Inertia;
use instep_math::{Mat3, Pose, Real, Vec3};
use instep_shapes::{Geometry, Solid};

use super::{Form, Geom};
use crate::description::Finder;
use crate::{ImportError, MeshData, value};

/// In kg/m³. It is the default of every format, and of a collider.
pub const WATER_DENSITY: f64 = 1000.0;

/// A link's mass is stored as about two to this power, which leaves `Fixed` 42 bits below it.
const MASS_BITS: i32 = 10;

/// A mass in kg, with a tensor in kg·m² about the origin and axes of `frame`.
pub fn inertia(mass: f64, tensor: Mat3<f64>, frame: &Pose<f64>) -> Inertia<f64> {
    if mass == 0.0 && tensor == Mat3::ZERO {
        return Inertia::ZERO;
    }
    let exponent = (mass.exponent().max(tensor.exponent()) - MASS_BITS).max(-64);
    let mut inertia =
        Inertia::new(mass.scale_pow2(-exponent), Vec3::ZERO, tensor.scale_pow2(-exponent))
            .transformed(frame);
    // Turning a tensor with a zero moment can round that moment to just below zero.
    inertia.tensor += Mat3::from_diagonal((-inertia.tensor.diagonal()).max(Vec3::ZERO));
    inertia.with_exponent(exponent)
}

/// The zeroth, first and second moments of mass about an origin, in SI units.
#[derive(Clone, Copy)]
pub struct Moments {
    pub mass: f64,
    first: Vec3<f64>,
    pub tensor: Mat3<f64>,
}

impl Moments {
    pub const ZERO: Self = Self { mass: 0.0, first: Vec3::ZERO, tensor: Mat3::ZERO };

    /// `tensor` is about the centre.
    pub fn new(mass: f64, centre: Vec3<f64>, tensor: Mat3<f64>) -> Self {
        Self { mass, first: centre * mass, tensor: tensor + point_tensor(mass, centre) }
    }

    pub fn written(inertia: &Inertia<f64>) -> Self {
        let Inertia { mass, centre, tensor, exponent, .. } = *inertia;
        Self::new(mass.scale_pow2(exponent), centre, tensor.scale_pow2(exponent))
    }

    pub fn filling<R: Real>(solid: &Solid<R>, density: f64) -> Self {
        let (volume, exponent) = solid.scaled_volume();
        let mass = volume.to_f64().scale_pow2(exponent) * density;
        let moments = solid.radii.map(R::to_f64).map(|radius| mass * radius * radius);
        let frame = Pose::new(solid.centre.map(R::to_f64), solid.axes.map(R::to_f64));
        Self::new(mass, Vec3::ZERO, Mat3::from_diagonal(moments)).transformed(&frame)
    }

    /// A shape at 1 kg/m³, in its part's frame. One without a volume has no mass.
    pub fn of_geom(geom: &Geom, finder: &Finder) -> Result<Self, ImportError> {
        let own = match (&geom.form, geom.form.thickened(0.0).primitive(value::real::<f64>)?) {
            (_, Some(shape)) => {
                shape.solid().map_or(Self::ZERO, |solid| Self::filling(&solid, 1.0))
            }
            // m = 4π abc / 3, and Ixx = m (b² + c²) / 5.
            (Form::Ellipsoid { radii }, None) => {
                let mass = 4.0 / 3.0 * PI * radii.x * radii.y * radii.z;
                let moments = radii.map(|own| mass * (radii.length_squared() - own * own) / 5.0);
                Self::new(mass, Vec3::ZERO, Mat3::from_diagonal(moments))
            }
            (form, None) => Self::of_mesh(&form.mesh(finder)?)?,
        };
        Ok(own.transformed(&geom.shape_pose()))
    }

    /// What a mesh encloses at 1 kg/m³, or its hull if it is open.
    pub fn of_mesh(mesh: &MeshData) -> Result<Self, ImportError> {
        let points = mesh.points::<f64>()?;
        let solid = |geometry: Geometry<f64>| geometry.shape().solid();
        let found =
            (Geometry::mesh(points.clone(), &mesh.triangles).and_then(solid)).or_else(|_| {
                Geometry::hull_within(&points, instep_shapes::MAX_HULL_VERTICES).and_then(solid)
            });
        Ok(found.map_or(Self::ZERO, |solid| Self::filling(&solid, 1.0)))
    }

    pub fn add(&mut self, other: &Self) {
        self.mass += other.mass;
        self.first += other.first;
        self.tensor += other.tensor;
    }

    #[must_use]
    pub fn times(&self, factor: f64) -> Self {
        let Self { mass, first, tensor } = *self;
        Self { mass: mass * factor, first: first * factor, tensor: tensor.mul_scalar(factor) }
    }

    #[must_use]
    pub fn transformed(&self, frame: &Pose<f64>) -> Self {
        let back = Mat3::from_quat(frame.rotation.conjugate());
        let tensor = back.transpose_mul(&(self.central_tensor() * back));
        Self::new(self.mass, frame.transform_point(self.centre()), tensor)
    }

    pub fn centre(&self) -> Vec3<f64> {
        if self.mass > 0.0 { self.first / self.mass } else { Vec3::ZERO }
    }

    pub fn central_tensor(&self) -> Mat3<f64> {
        self.tensor - point_tensor(self.mass, self.centre())
    }

    pub fn to_inertia(self) -> Inertia<f64> {
        inertia(self.mass, self.central_tensor(), &Pose::from_position(self.centre()))
    }
}

/// The parallel-axis term.
fn point_tensor(mass: f64, at: Vec3<f64>) -> Mat3<f64> {
    Mat3::from_cross(at).transpose_mul(&Mat3::from_cross(at * mass))
}
