//! Builders that find their own memory, and the tables that they leave on the heap.

use alloc::boxed::Box;
#[cfg(not(target_has_atomic = "ptr"))]
pub(crate) use alloc::rc::Rc as Shared;
#[cfg(target_has_atomic = "ptr")]
pub(crate) use alloc::sync::Arc as Shared;
use alloc::vec;
use alloc::vec::Vec;

use instep_broadphase::Node;
use instep_math::{Pose, Real, Vec2, Vec3};

use crate::error::at_most;
use crate::geometry::Source;
use crate::mesh::check_counts;
use crate::quickhull::vertex_limit;
use crate::{
    Compound, Edge, Element, Face, Facet, Geometry, HeightField, Hull, HullScratch, HullTables,
    MAX_CHILDREN, MAX_HULL_VERTICES, Mesh, MeshScratch, MeshTables, ScratchFace, ScratchPoint,
    Shape, ShapeError, ShapeKinds, SupportMap, quickhull,
};

#[derive(Debug)]
pub(crate) struct Owned<R: Real> {
    tables: Tables<R>,
    pub(crate) fingerprint: u64,
    pub(crate) digest: u64,
}

#[derive(Debug)]
enum Tables<R: Real> {
    Hull {
        vertices: Box<[Vec3<R>]>,
        faces: Box<[Face<R>]>,
        rings: Box<[u16]>,
        edges: Box<[Edge]>,
        centre: Vec3<R>,
        reach: R,
    },
    Mesh {
        vertices: Box<[Vec3<R>]>,
        facets: Box<[Facet]>,
        nodes: Box<[Node<R>]>,
        is_closed: bool,
    },
    HeightField {
        heights: Box<[R]>,
        columns: u32,
        spacing: Vec2<R>,
        range: [R; 2],
    },
    Compound {
        children: Box<[(Pose<R>, Geometry<R>)]>,
        nodes: Box<[Node<R>]>,
    },
}

impl<R: Real> Owned<R> {
    #[inline]
    pub(crate) fn shape(&self) -> Shape<'_, R> {
        match &self.tables {
            Tables::Hull { vertices, faces, rings, edges, centre, reach } => {
                Hull::from_tables(vertices, faces, rings, edges, *centre, *reach).into()
            }
            Tables::Mesh { vertices, facets, nodes, is_closed } => {
                Mesh::from_tables(vertices, facets, nodes, *is_closed).into()
            }
            Tables::HeightField { heights, columns, spacing, range } => {
                HeightField::from_tables(heights, *columns, *spacing, *range).into()
            }
            Tables::Compound { children, nodes } => {
                Compound::of_geometries(children).with_nodes(nodes).into()
            }
        }
    }
}

impl<R: Real> Geometry<R> {
    /// The convex hull of `points`.
    ///
    /// # Errors
    /// As [`quickhull`].
    pub fn hull(points: &[Vec3<R>]) -> Result<Self, ShapeError> {
        Self::hull_within(points, MAX_HULL_VERTICES)
    }

    /// The convex hull of `points`, cut down to at most `budget` vertices.
    ///
    /// # Errors
    /// As [`quickhull`].
    pub fn hull_within(points: &[Vec3<R>], budget: usize) -> Result<Self, ShapeError> {
        let most = vertex_limit(points.len(), budget)?;
        let scratch = HullScratch {
            points: &mut vec![ScratchPoint::EMPTY; points.len()],
            faces: &mut vec![ScratchFace::EMPTY; 3 * most],
        };
        let tables = HullTables {
            vertices: &mut vec![Vec3::ZERO; most],
            faces: &mut vec![Face::EMPTY; 2 * most],
            rings: &mut vec![0; 6 * most],
            edges: &mut vec![Edge::EMPTY; 3 * most],
        };
        Ok(Self::from_hull(&quickhull(points, budget, scratch, tables)?))
    }

    /// A mesh of `triangles`, which index `vertices`.
    ///
    /// # Errors
    /// As [`Mesh::build`].
    pub fn mesh(vertices: Vec<Vec3<R>>, triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        check_counts(vertices.len(), triangles.len())?;
        let mut scratch = vec![MeshScratch::EMPTY; vertices.len().max(3 * triangles.len())];
        let mut facets = vec![Facet::EMPTY; triangles.len()];
        let mut nodes = vec![Node::EMPTY; 2 * triangles.len()];
        let tables = MeshTables { facets: &mut facets, nodes: &mut nodes };
        let mesh = Mesh::build(&vertices, triangles, &mut scratch, tables)?;
        let (used, is_closed) = (mesh.tree().nodes().len(), mesh.is_closed());
        nodes.truncate(used);
        let (vertices, facets, nodes) = (vertices.into(), facets.into(), nodes.into());
        Ok(Self::share(Tables::Mesh { vertices, facets, nodes, is_closed }))
    }

    /// A height field with `columns` heights in each row, `spacing` apart along X and Z.
    ///
    /// # Errors
    /// As [`HeightField::new`].
    pub fn height_field(
        heights: Vec<R>,
        columns: usize,
        spacing: Vec2<R>,
    ) -> Result<Self, ShapeError> {
        let field = HeightField::new(&heights, columns, spacing)?;
        let (columns, range) = (field.columns(), field.range());
        Ok(Self::share(Tables::HeightField { heights: heights.into(), columns, spacing, range }))
    }

    /// A compound of convex `children`.
    ///
    /// # Errors
    /// If there are none or too many, or one is not convex or not valid.
    pub fn compound(children: Vec<(Pose<R>, Self)>) -> Result<Self, ShapeError> {
        at_most(Element::Children, children.len(), MAX_CHILDREN)?;
        let mut lent = vec![Node::EMPTY; 2 * children.len()];
        let nodes = Compound::of_geometries(&children).with_tree(&mut lent)?.nodes().into();
        Ok(Self::share(Tables::Compound { children: children.into(), nodes }))
    }

    /// A checked copy of a shape whose tables live elsewhere.
    ///
    /// # Errors
    /// As [`Shape::validate`].
    pub fn copied(shape: &Shape<'_, R>) -> Result<Self, ShapeError> {
        shape.validate()?;
        match shape {
            Shape::Mesh(mesh) => {
                let triangles: Vec<_> = mesh.facets().iter().map(|facet| facet.vertices).collect();
                Self::mesh(mesh.vertices().into(), &triangles)
            }
            Shape::HeightField(field) => {
                let (columns, spacing, range) = (field.columns(), field.spacing(), field.range());
                let heights = field.each_height().collect();
                Ok(Self::share(Tables::HeightField { heights, columns, spacing, range }))
            }
            Shape::Compound(compound) => {
                let children =
                    compound.children().map(|(pose, child)| Ok((pose, Self::from_part(&child)?)));
                Self::compound(children.collect::<Result<_, _>>()?)
            }
            part => Self::from_part(part),
        }
    }

    fn from_part(part: &Shape<'_, R>) -> Result<Self, ShapeError> {
        Ok(Self::new(match *part {
            Shape::Sphere(sphere) => sphere.into(),
            Shape::Capsule(capsule) => capsule.into(),
            Shape::Cuboid(cuboid) => cuboid.into(),
            Shape::Cylinder(cylinder) => cylinder.into(),
            Shape::Cone(cone) => cone.into(),
            Shape::Triangle(triangle) => triangle.into(),
            Shape::Plane(plane) => plane.into(),
            Shape::Hull(hull) => return Ok(Self::from_hull(&hull)),
            composite => return Err(ShapeError::Inconsistent(composite.kind())),
        }))
    }

    fn from_hull(hull: &Hull<'_, R>) -> Self {
        Self::share(Tables::Hull {
            vertices: hull.vertices().into(),
            faces: hull.faces().into(),
            rings: hull.rings().into(),
            edges: hull.edges().into(),
            centre: hull.centre(),
            reach: hull.reach(),
        })
    }

    fn share(tables: Tables<R>) -> Self {
        let mut owned = Owned { tables, fingerprint: 0, digest: 0 };
        owned.fingerprint = owned.shape().fingerprint();
        owned.digest = owned.shape().among(ShapeKinds::ALL).digest();
        Self(Source::Shared(Shared::new(owned)))
    }
}
