//! A shape as a file describes it. Lengths are in metres.

use std::f64::consts::PI;
use std::path::PathBuf;
use std::sync::Arc;

use instep::Combine;
use instep_math::{Pose, Quat, Real, Vec3};
use instep_shapes::Shape;

use crate::description::Finder;
use crate::{ImportError, MeshData};

/// The low end of [`instep::Quantity::Thickness`].
pub const LEAST_THICKNESS: f64 = 1e-3;

#[derive(Clone, Debug)]
pub struct Geom {
    /// In its part's frame.
    pub pose: Pose<f64>,
    pub form: Form,
    pub surface: Surface,
    pub filter: Filter,
    /// Red, green, blue and opacity.
    pub colour: Option<[f64; 4]>,
}

/// Round forms lie along Z, and are centred on the origin.
#[derive(Clone, Debug)]
#[rustfmt::skip]
pub enum Form {
    Sphere { radius: f64 },
    Box { size: Vec3<f64> },
    Cylinder { radius: f64, length: f64 },
    /// The length leaves out the caps.
    Capsule { radius: f64, length: f64 },
    Cone { radius: f64, length: f64 },
    Ellipsoid { radii: Vec3<f64> },
    Plane { normal: Vec3<f64> },
    Mesh(MeshFile),
    /// Their hull.
    Points(Arc<MeshData>),
}

#[derive(Clone, Debug)]
pub struct MeshFile {
    /// As it is written, in the file `named_in`.
    pub address: String,
    pub named_in: Option<PathBuf>,
    /// The frame, within the file's own, that the vertices are taken into before they are scaled.
    pub frame: Option<Pose<f64>>,
    pub scale: [f64; 3],
    /// Whether it keeps its triangles on a body that never moves.
    pub is_concave: bool,
}

/// What a file says of a material.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surface {
    pub friction: Option<(f64, Combine)>,
    pub restitution: Option<f64>,
}

/// MuJoCo's `contype` and `conaffinity`: two shapes meet if either one's kind has a bit of the
/// other's affinity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Filter {
    pub kind: u32,
    pub affinity: u32,
}

impl Filter {
    pub const NONE: Self = Self { kind: 0, affinity: 0 };
    const ALL: Self = Self { kind: u32::MAX, affinity: u32::MAX };

    pub fn meets(self, other: Self) -> bool {
        self.kind & other.affinity != 0 || other.kind & self.affinity != 0
    }

    /// Meets whatever either does.
    pub fn union(self, other: Self) -> Self {
        Self { kind: self.kind | other.kind, affinity: self.affinity | other.affinity }
    }
}

impl Geom {
    pub fn new(pose: Pose<f64>, form: Form) -> Self {
        Self { pose, form, surface: Surface::default(), filter: Filter::ALL, colour: None }
    }

    /// Where the shape that Instep makes of it is: Instep lays round ones along Y.
    pub fn shape_pose(&self) -> Pose<f64> {
        let mut pose = self.pose;
        if matches!(self.form, Form::Cylinder { .. } | Form::Capsule { .. } | Form::Cone { .. }) {
            pose.rotation *= Quat::from_rotation_x(f64::FRAC_PI_2);
        }
        pose
    }
}

impl Form {
    /// The shape, unless it needs tables. `real` converts each length.
    pub fn primitive<R: Real>(
        &self,
        real: fn(f64) -> Result<R, ImportError>,
    ) -> Result<Option<Shape<'static, R>>, ImportError> {
        let vector =
            |v: Vec3<f64>| Ok::<_, ImportError>(Vec3::new(real(v.x)?, real(v.y)?, real(v.z)?));
        let shape = match *self {
            Self::Sphere { radius } => Shape::sphere(real(radius)?),
            Self::Box { size } => Shape::cuboid(vector(size / 2.0)?),
            Self::Cylinder { radius, length } => {
                Shape::cylinder(real(length / 2.0)?, real(radius)?)
            }
            Self::Capsule { radius, length } => Shape::capsule(real(length / 2.0)?, real(radius)?),
            Self::Cone { radius, length } => Shape::cone(real(length / 2.0)?, real(radius)?),
            Self::Plane { normal } => Shape::plane(vector(normal)?),
            Self::Ellipsoid { .. } | Self::Mesh(_) | Self::Points(_) => return Ok(None),
        };
        shape.validate()?;
        Ok(Some(shape))
    }

    /// The vertices, and any triangles, of a form that is not a [`primitive`](Self::primitive).
    pub fn mesh(&self, finder: &Finder) -> Result<MeshData, ImportError> {
        Ok(match self {
            Self::Mesh(file) => file.load(finder)?,
            Self::Points(points) => MeshData::clone(points),
            Self::Ellipsoid { radii } => globe().scaled(radii.to_array()),
            _ => MeshData::default(),
        })
    }

    /// Its width along each axis, if that is known without a mesh.
    pub fn size(&self) -> Option<Vec3<f64>> {
        let round = |radius: f64, length| Vec3::new(2.0 * radius, 2.0 * radius, length);
        Some(match *self {
            Self::Sphere { radius } => Vec3::splat(2.0 * radius),
            Self::Box { size } => size,
            Self::Cylinder { radius, length } | Self::Cone { radius, length } => {
                round(radius, length)
            }
            Self::Capsule { radius, length } => round(radius, length + 2.0 * radius),
            Self::Ellipsoid { radii } => radii * 2.0,
            Self::Plane { .. } | Self::Mesh(_) | Self::Points(_) => return None,
        })
    }

    /// The same, with each width that is zero or under `least` made [`LEAST_THICKNESS`].
    #[must_use]
    pub fn thickened(&self, least: f64) -> Self {
        let is_thin = |width: f64| width == 0.0 || (0.0..least).contains(&width);
        let width = |width| if is_thin(width) { LEAST_THICKNESS } else { width };
        let half = |radius: f64| width(2.0 * radius) / 2.0;
        match *self {
            Self::Sphere { radius } => Self::Sphere { radius: half(radius) },
            Self::Box { size } => Self::Box { size: size.map(width) },
            Self::Cylinder { radius, length } => {
                Self::Cylinder { radius: half(radius), length: width(length) }
            }
            Self::Capsule { radius, length } => Self::Capsule { radius: half(radius), length },
            Self::Cone { radius, length } => {
                Self::Cone { radius: half(radius), length: width(length) }
            }
            Self::Ellipsoid { radii } => Self::Ellipsoid { radii: radii.map(half) },
            ref other => other.clone(),
        }
    }
}

impl MeshFile {
    pub fn locate(&self, finder: &Finder) -> Result<PathBuf, ImportError> {
        finder.locate(&self.address, self.named_in.as_deref())
    }

    fn load(&self, finder: &Finder) -> Result<MeshData, ImportError> {
        let mut mesh = MeshData::load(self.locate(finder)?)?;
        if let Some(frame) = self.frame {
            for vertex in &mut mesh.vertices {
                *vertex = frame.inverse_transform_point((*vertex).into()).to_array();
            }
        }
        Ok(mesh.scaled(self.scale))
    }
}

/// The 62 points of a unit sphere at every 30° of latitude and longitude.
fn globe() -> MeshData {
    let turn = |twelfths: i32| Real::sin_cos(f64::from(twelfths) * PI / 6.0);
    let ring = |(height, radius): (f64, f64)| {
        (0..12).map(turn).map(move |(sine, cosine)| [radius * cosine, radius * sine, height])
    };
    let poles = [[0.0, 0.0, -1.0], [0.0, 0.0, 1.0]];
    MeshData::from_parts((-2..=2).map(turn).flat_map(ring).chain(poles).collect(), Vec::new())
}
