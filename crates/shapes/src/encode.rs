//! Shapes as serde data. Whatever is read back is checked, because it may come from a network.
//!
//! A hull travels as its tables, so that it keeps its bits even if the builder changes. Trees and
//! the neighbours of triangles are built afresh. Every file format stores shapes in these records, so
//! they may gain a variant at the end, and must not change otherwise.

use instep_math::{Real, Vec3};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    Capsule, Cone, Cylinder, Edge, Face, Geometry, Plane, Shape, ShapeError, SupportMap, Triangle,
};

/// The layout, with a parameter for the contents of each kind that has tables.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", rename_all = "snake_case")]
enum Stored<R, H, M, F, C> {
    Sphere { radius: R },
    Capsule { half_height: R, radius: R },
    Cuboid { half_extents: Vec3<R> },
    Hull(H),
    Cylinder { half_height: R, radius: R },
    Cone { half_height: R, radius: R },
    Triangle { points: [Vec3<R>; 3] },
    Plane { normal: Vec3<R>, offset: R },
    Mesh(M),
    HeightField(F),
    Compound(C),
}

/// A [`Face`], which may itself gain fields.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Face")]
struct StoredFace<R> {
    plane: Plane<R>,
    first: u16,
    count: u16,
}

/// Likewise an [`Edge`].
#[derive(Serialize, Deserialize)]
#[serde(rename = "Edge")]
struct StoredEdge {
    vertices: [u16; 2],
    faces: [u16; 2],
}

/// Writes the items of an iterator that a function makes.
struct Listed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Listed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl<R: Real> Serialize for Shape<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Sphere(sphere) => Stored::Sphere { radius: sphere.radius },
            Self::Capsule(Capsule { half_height, radius }) => {
                Stored::Capsule { half_height, radius }
            }
            Self::Cuboid(cuboid) => Stored::Cuboid { half_extents: cuboid.half_extents },
            Self::Cylinder(Cylinder { half_height, radius }) => {
                Stored::Cylinder { half_height, radius }
            }
            Self::Cone(Cone { half_height, radius }) => Stored::Cone { half_height, radius },
            Self::Triangle(Triangle { points }) => Stored::Triangle { points },
            Self::Plane(Plane { normal, offset }) => Stored::Plane { normal, offset },
            Self::Hull(hull) => {
                let (centre, reach) = (hull.centre(), hull.reach());
                let face = |&Face { plane, first, count }| StoredFace { plane, first, count };
                let edge = |&Edge { vertices, faces }| StoredEdge { vertices, faces };
                Stored::Hull((
                    hull.vertices(),
                    Listed(move || hull.faces().iter().map(face)),
                    hull.rings(),
                    Listed(move || hull.edges().iter().map(edge)),
                    centre,
                    reach,
                ))
            }
            Self::Mesh(mesh) => {
                let triangles = Listed(move || mesh.facets().iter().map(|facet| facet.vertices));
                Stored::Mesh((mesh.vertices(), triangles))
            }
            Self::HeightField(field) => Stored::HeightField((
                Listed(move || field.each_height()),
                field.columns(),
                field.spacing(),
                field.range(),
            )),
            Self::Compound(compound) => Stored::Compound(Listed(move || compound.children())),
        }
        .serialize(serializer)
    }
}

impl<R: Real> Serialize for Geometry<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.shape().serialize(serializer)
    }
}

/// Without `alloc`, only shapes that have no tables can be read.
impl<'de, R: Real> Deserialize<'de> for Geometry<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[cfg(not(feature = "alloc"))]
        type Any<R> = Stored<R, Refused, Refused, Refused, Refused>;
        #[cfg(feature = "alloc")]
        use tables::Any;
        Any::<R>::deserialize(deserializer)?.build().map_err(D::Error::custom)
    }
}

/// Data that has been read, but not yet checked.
trait Build<R: Real> {
    fn build(self) -> Result<Geometry<R>, ShapeError>;
}

impl<R: Real, H: Build<R>, M: Build<R>, F: Build<R>, C: Build<R>> Build<R>
    for Stored<R, H, M, F, C>
{
    fn build(self) -> Result<Geometry<R>, ShapeError> {
        let shape = match self {
            Self::Sphere { radius } => Shape::sphere(radius),
            Self::Capsule { half_height, radius } => Shape::capsule(half_height, radius),
            Self::Cuboid { half_extents } => Shape::cuboid(half_extents),
            Self::Cylinder { half_height, radius } => Shape::cylinder(half_height, radius),
            Self::Cone { half_height, radius } => Shape::cone(half_height, radius),
            Self::Triangle { points } => Triangle { points }.into(),
            Self::Plane { normal, offset } => Plane { normal, offset }.into(),
            Self::Hull(hull) => return hull.build(),
            Self::Mesh(mesh) => return mesh.build(),
            Self::HeightField(field) => return field.build(),
            Self::Compound(compound) => return compound.build(),
        };
        shape.validate().map(|()| shape.into())
    }
}

/// Stands where a kind is not allowed. It stops the reader at once, so no input can make it recurse.
enum Refused {}

impl<'de> Deserialize<'de> for Refused {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(D::Error::custom(if cfg!(feature = "alloc") {
            "the children of a compound must be convex"
        } else {
            "reading a shape that has tables needs the alloc feature"
        }))
    }
}

impl<R: Real> Build<R> for Refused {
    fn build(self) -> Result<Geometry<R>, ShapeError> {
        match self {}
    }
}

#[cfg(feature = "alloc")]
mod tables {
    use alloc::vec::Vec;

    use instep_math::{Pose, Real, Vec2, Vec3};

    use super::{Build, Refused, Stored, StoredEdge, StoredFace};
    use crate::{Edge, Face, Geometry, HeightField, Hull, ShapeError};

    pub(super) type Any<R> = Stored<R, HullData<R>, MeshData<R>, FieldData<R>, Children<R>>;

    type HullData<R> = (Vec<Vec3<R>>, Vec<StoredFace<R>>, Vec<u16>, Vec<StoredEdge>, Vec3<R>, R);
    type MeshData<R> = (Vec<Vec3<R>>, Vec<[u32; 3]>);
    type FieldData<R> = (Vec<R>, u32, Vec2<R>, [R; 2]);
    type Children<R> = Vec<(Pose<R>, Stored<R, HullData<R>, Refused, Refused, Refused>)>;

    impl<R: Real> Build<R> for HullData<R> {
        fn build(self) -> Result<Geometry<R>, ShapeError> {
            let (vertices, faces, rings, edges, centre, reach) = self;
            let face = |StoredFace { plane, first, count }| Face { plane, first, count };
            let faces: Vec<_> = faces.into_iter().map(face).collect();
            let edge = |StoredEdge { vertices, faces }| Edge { vertices, faces };
            let edges: Vec<_> = edges.into_iter().map(edge).collect();
            Geometry::copied(
                &Hull::from_tables(&vertices, &faces, &rings, &edges, centre, reach).into(),
            )
        }
    }

    impl<R: Real> Build<R> for MeshData<R> {
        fn build(self) -> Result<Geometry<R>, ShapeError> {
            Geometry::mesh(self.0, &self.1)
        }
    }

    impl<R: Real> Build<R> for FieldData<R> {
        fn build(self) -> Result<Geometry<R>, ShapeError> {
            let (heights, columns, spacing, range) = self;
            Geometry::copied(&HeightField::from_tables(&heights, columns, spacing, range).into())
        }
    }

    impl<R: Real> Build<R> for Children<R> {
        fn build(self) -> Result<Geometry<R>, ShapeError> {
            let children = self.into_iter().map(|(pose, child)| Ok((pose, child.build()?)));
            Geometry::compound(children.collect::<Result<_, _>>()?)
        }
    }
}
