//! Building the shapes that Python describes.

use std::path::PathBuf;

use instep_import::MeshData;
use instep_interface::command::decompose::Decomposition;
use instep_interface::{
    self as interface, Code, Elements, Number, Pose, ScalarKind, Shape, SoftForm, SoftShape,
};
use pyo3::prelude::*;

use super::convert::{Any, Context, Grid, Limit, Points, Read, Rows, Write, array};
use super::failure::{Failure, Result, refuse};

/// A shape that is built and checked in one scalar.
///
/// Every call that takes a shape takes this too. Build a large mesh once, for all the colliders and
/// worlds that use it.
#[pyclass(frozen, eq, module = "instep")]
#[derive(PartialEq)]
pub(super) struct Geometry(interface::Geometry);

#[pymethods]
impl Geometry {
    #[new]
    #[pyo3(signature = (shape, scalar = "fixed"))]
    fn new(shape: &Any<'_>, scalar: &str) -> Result<Self> {
        Context::named(shape.py(), scalar)?.argument("shape", shape).map(Self)
    }

    /// Which kind of shape it is, such as "sphere".
    #[getter]
    fn kind<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        self.0.kind().write(py)
    }

    /// The scalar of the worlds that can use it.
    #[getter]
    fn scalar<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        self.0.scalar().write(py)
    }

    /// How far it is at a pose from another shape, unless that is over `max_distance`.
    #[pyo3(signature = (pose, other, other_pose, max_distance = None))]
    fn separation<'py>(
        &self,
        pose: &Any<'py>,
        other: &Any<'py>,
        other_pose: &Any<'py>,
        max_distance: Option<&Any<'py>>,
    ) -> Result<Any<'py>> {
        let context = Context::of(self.0.scalar());
        let separation = self.0.separation(
            &context.argument("pose", pose)?,
            &context.argument("other", other)?,
            &context.argument("other_pose", other_pose)?,
            Limit::or_none(context.optional("max_distance", max_distance)?),
        );
        Ok(separation?.write(pose.py())?)
    }

    fn __hash__(&self) -> u64 {
        self.0.fingerprint()
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Any<'_>) -> Py<Self> {
        this
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<instep.Geometry: {} in {}>", self.kind(py)?, self.scalar(py)?))
    }
}

impl Write for interface::Geometry {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        Ok(Bound::new(py, Geometry(self.clone()))?.into_any())
    }
}

/// Returns from the function what is built from the first of these dataclasses that a value is.
macro_rules! by_class {
    (
        $value:ident, $context:ident;
        $($class:ident { $($field:ident $(: $type:ty)?),* } => $built:expr,)*
    ) => {
        $(if $value.is_instance(class!($value.py(), $class))? {
            $(let $field $(: $type)? = $context.attribute($value, stringify!($field))?;)*
            return Ok($built?);
        })*
    };
}

type Triangles = Rows<u32, 3>;

impl Read for interface::Geometry {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        by_class! { value, context;
            Compound { children: Vec<(Child, Pose)> } => {
                let children = children.into_iter().map(|(child, pose)| (pose, child.0));
                Shape::Compound(&Vec::from_iter(children)).build(context.scalar)
            },
        }
        Child::read(value, context).map(|child| child.0)
    }
}

/// Any shape but a described compound, so that reading one needs no recursion.
struct Child(interface::Geometry);

impl Read for Child {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        if let Ok(built) = value.cast::<Geometry>() {
            return Ok(Self(built.get().0.clone()));
        }
        let (py, scalar) = (value.py(), context.scalar);
        let build = |shape: Shape<'_>| shape.build(scalar).map(Self);
        by_class! { value, context;
            Sphere { radius } => build(Shape::Sphere { radius }),
            Cuboid { half_extents } => build(Shape::Cuboid { half_extents }),
            Capsule { half_height, radius } => build(Shape::Capsule { half_height, radius }),
            Cylinder { half_height, radius } => build(Shape::Cylinder { half_height, radius }),
            Cone { half_height, radius } => build(Shape::Cone { half_height, radius }),
            Triangle { points } => build(Shape::Triangle(&points)),
            Plane { normal, offset } => build(Shape::Plane { normal, offset }),
            Hull { points: Points } => py.detach(|| build(Shape::Hull(&points.0))),
            Mesh { vertices: Points, triangles: Triangles } => {
                py.detach(|| build(Shape::Mesh { vertices: &vertices.0, triangles: &triangles.0 }))
            },
            HeightField { heights: Grid, spacing } => {
                let Grid { entries, columns } = heights;
                build(Shape::HeightField { heights: &entries, columns, spacing })
            },
            Decomposed { vertices: Points, triangles: Triangles } => {
                py.detach(|| decompose(scalar, vertices, triangles)).map(Self)
            },
            Compound {} => refuse(Code::InvalidShape, "the children of a compound must be convex"),
        }
        Err(Failure::expected("a shape, such as Sphere(0.5)", value))
    }
}

fn decompose(
    scalar: ScalarKind,
    vertices: Points,
    triangles: Triangles,
) -> Result<interface::Geometry> {
    let mut mesh = MeshData::default();
    mesh.vertices = vertices.0.iter().map(|vertex| vertex.map(Number::to_f64)).collect();
    mesh.triangles = triangles.0;
    Ok(Decomposition::new(scalar, &mesh, &Default::default(), &mut |_| {})?.to_geometry()?)
}

impl Read for SoftShape {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        let (py, scalar) = (value.py(), context.scalar);
        let build = |form: SoftForm<'_>| py.detach(|| form.build(scalar));
        by_class! { value, context;
            Rope { start, end, segments, sag } => {
                build(SoftForm::Rope { ends: [start, end], sag, segments })
            },
            Sheet { corner, sides, cells } => build(SoftForm::Sheet { corner, sides, cells }),
            Balloon { radius, splits } => build(SoftForm::Ball { radius, splits }),
            Block { half_extents, cells } => build(SoftForm::Block { half_extents, cells }),
            Filled { vertices: Points, triangles: Triangles, spacing } => {
                build(SoftForm::Filled { vertices: &vertices.0, triangles: &triangles.0, spacing })
            },
            SoftMesh {
                points: Points,
                edges: Option<Rows<u32, 2>>,
                triangles: Option<Triangles>,
                tetrahedra: Option<Rows<u32, 4>>
            } => {
                let elements = match (&edges, &triangles, &tetrahedra) {
                    (Some(edges), None, None) => Elements::Edges(&edges.0),
                    (None, Some(triangles), None) => Elements::Triangles(&triangles.0),
                    (None, None, Some(tetrahedra)) => Elements::Tetrahedra(&tetrahedra.0),
                    _ => return refuse(Code::InvalidShape, "give edges, triangles or tetrahedra"),
                };
                build(SoftForm::Tables { points: &points.0, elements })
            },
        }
        Err(Failure::expected("a soft shape, such as a Rope", value))
    }
}

/// The vertices and the triangles of an OBJ, STL, COLLADA or glTF file.
#[pyfunction]
pub(super) fn read_mesh<'py>(py: Python<'py>, path: &Any<'py>) -> Result<(Any<'py>, Any<'py>)> {
    let path: PathBuf = Context::of(ScalarKind::Fixed).argument("path", path)?;
    let MeshData { vertices, triangles, .. } = py.detach(|| MeshData::load(path))?;
    let shapes = [[vertices.len(), 3], [triangles.len(), 3]];
    let vertices = array(py, vertices.into_flattened(), &shapes[0])?;
    Ok((vertices, array(py, triangles.into_flattened(), &shapes[1])?))
}
