//! Cloth and soft solids.

use std::path::Path;

use instep_import::MeshData;
use instep_import::description::Form;
use instep_interface::{BodyEdit, Elements, Number, SoftBody, SoftForm, SoftProperties};
use instep_math::{Pose, Real, Vec3};
use pyo3::prelude::*;
use vtkio::model::{CellType, DataSet, Piece};

use super::constraints;
use crate::pybullet::arguments::{Amount, FileName, Flag, Ignored, Rotation, Vector, pose};
use crate::pybullet::client::with;
use crate::pybullet::constraint::{Constraint, Kind};
use crate::pybullet::refusal::Outcome;
use crate::pybullet::shape::WHITE;
use crate::pybullet::simulation::{Soft, vacancy};
use crate::pybullet::value::{Value, floats, numbers};

/// In bytes: room for the most tetrahedra that a soft body may have.
const MAX_VTK: u64 = 128 << 20;

exports!(loadSoftBody, createSoftBodyAnchor, getMeshData);

/// Adds cloth from a mesh file, or a solid from the tetrahedra of a VTK file, and returns its id.
///
/// Springs become the sheet that a fine net of them would be, and the Lamé parameters become Young's modulus and
/// Poisson's ratio. With neither, it hardly stretches.
#[pyfunction]
#[pyo3(signature = (fileName, basePosition=None, baseOrientation=None, scale=Amount(1.0),
    mass=Amount(0.1), collisionMargin=Amount(0.02), useMassSpring=Flag(false),
    useBendingSprings=Flag(false), useNeoHookean=Flag(false), springElasticStiffness=Amount(1.0),
    springDampingStiffness=Amount(0.1), springDampingAllDirections=None,
    springBendingStiffness=Amount(0.1), NeoHookeanMu=Amount(1.0), NeoHookeanLambda=Amount(1.0),
    NeoHookeanDamping=Amount(0.1), frictionCoeff=Amount(0.0), useFaceContact=None,
    useSelfCollision=Flag(false), repulsionStiffness=None, simFileName=None, physicsClientId=0))]
fn loadSoftBody(
    fileName: FileName,
    basePosition: Option<Vector>,
    baseOrientation: Option<Rotation>,
    scale: Amount,
    mass: Amount,
    collisionMargin: Amount,
    useMassSpring: Flag,
    useBendingSprings: Flag,
    useNeoHookean: Flag,
    springElasticStiffness: Amount,
    springDampingStiffness: Amount,
    springDampingAllDirections: Ignored<'_>,
    springBendingStiffness: Amount,
    NeoHookeanMu: Amount,
    NeoHookeanLambda: Amount,
    NeoHookeanDamping: Amount,
    frictionCoeff: Amount,
    useFaceContact: Ignored<'_>,
    useSelfCollision: Flag,
    repulsionStiffness: Ignored<'_>,
    simFileName: Option<FileName>,
    physicsClientId: i32,
) -> Outcome<i32> {
    let _ = (springDampingAllDirections, useFaceContact, repulsionStiffness);
    with(physicsClientId, |it| {
        let path = it.shelf.find(&simFileName.as_ref().unwrap_or(&fileName).0);
        let mesh = Mesh::read(&path, scale.0).map_err(|it| it.about(path.display()))?;
        let mut body = SoftBody::new(mass.0.into());
        body.pose = pose(basePosition, baseOrientation).into();
        let properties = &mut body.properties;
        (properties.radius, properties.friction) =
            (collisionMargin.0.into(), frictionCoeff.0.into());
        properties.self_contact = useSelfCollision.0;
        if useNeoHookean.0 {
            require!(
                !mesh.tetrahedra.is_empty(),
                "`useNeoHookean` needs the tetrahedra of a VTK file"
            );
            set_lame(properties, NeoHookeanMu.0, NeoHookeanLambda.0, NeoHookeanDamping.0)?;
        } else if useMassSpring.0 {
            require!(
                mesh.tetrahedra.is_empty(),
                "Instep does not support `useMassSpring` on tetrahedra"
            );
            let bending = if useBendingSprings.0 { springBendingStiffness.0 } else { 0.0 };
            mesh.set_springs(
                properties,
                springElasticStiffness.0,
                springDampingStiffness.0,
                bending,
            )?;
        }
        let points = &Vec::from_iter(mesh.points.iter().map(|&point| numbers(point)));
        let elements = match mesh.tetrahedra.is_empty() {
            true => Elements::Triangles(&mesh.triangles),
            false => Elements::Tetrahedra(&mesh.tetrahedra),
        };
        let shape = SoftForm::Tables { points, elements }.build(it.world.scalar())?;
        let (own, id) = (it.world.add_soft(&shape, &body)?, vacancy(|&id| it.books.has(id)));
        it.world.edit_body(own, &BodyEdit::Tag(id as u64))?;
        let name = fileName.0.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        it.books.softs.insert(id, Soft { id: own, name, colour: WHITE });
        Ok(id)
    })
}

/// `E = μ (3λ + 2μ) / (λ + μ)` and `ν = λ / 2 (λ + μ)`.
fn set_lame(properties: &mut SoftProperties, mu: f64, lambda: f64, damping: f64) -> Outcome {
    require!(mu > 0.0, "`NeoHookeanMu` must be above 0");
    properties.youngs_modulus = (mu * (3.0 * lambda + 2.0 * mu) / (lambda + mu)).into();
    properties.poisson_ratio = (lambda / (2.0 * (lambda + mu))).into();
    properties.internal_damping = damping.into();
    Ok(())
}

#[derive(Default)]
struct Mesh {
    points: Vec<Vec3<f64>>,
    triangles: Vec<[u32; 3]>,
    tetrahedra: Vec<[u32; 4]>,
}

impl Mesh {
    fn read(path: &Path, scale: f64) -> Outcome<Self> {
        let mut mesh = if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("vtk")) {
            Self::read_vtk(path)?
        } else {
            require!(
                MeshData::is_mesh_file(path),
                "Instep supports only a mesh or a VTK file here"
            );
            let MeshData { vertices, triangles, .. } = MeshData::load(path)?;
            Self {
                points: vertices.into_iter().map(Vec3::from).collect(),
                triangles,
                ..Self::default()
            }
        };
        mesh.points.iter_mut().for_each(|point| *point *= scale);
        Ok(mesh)
    }

    fn read_vtk(path: &Path) -> Outcome<Self> {
        require!(path.metadata()?.len() <= MAX_VTK, "a VTK file may have {} MiB", MAX_VTK >> 20);
        let bytes = std::fs::read(path)?;
        let file = vtkio::Vtk::parse_legacy_be(
            bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes),
        );
        let file = file.map_err(|_| refusal!("it is not a legacy VTK file"))?;
        let grid = match file.data {
            DataSet::UnstructuredGrid { pieces, .. } => pieces.into_iter().next(),
            _ => None,
        };
        let Some(Piece::Inline(grid)) = grid else {
            return Err(refusal!("it has no unstructured grid"));
        };
        let coordinates: Vec<f64> = grid.points.cast_into().unwrap_or_default();
        let mut mesh = Self::default();
        mesh.points
            .extend(coordinates.as_chunks().0.iter().map(|&point: &[f64; 3]| Vec3::from(point)));
        // Each cell is its count of corners, and then those.
        let mut cells = grid.cells.cell_verts.into_legacy().1.into_iter();
        for kind in grid.cells.types {
            let count = cells.next().unwrap_or(0) as usize;
            let corners = <[u32; 4]>::try_from(Vec::from_iter(cells.by_ref().take(count)));
            mesh.tetrahedra.extend(corners.ok().filter(|_| kind == CellType::Tetra));
        }
        require!(cells.next().is_none(), "it has more cells than types of cell");
        require!(!mesh.tetrahedra.is_empty(), "it has no tetrahedra");
        Ok(mesh)
    }

    /// Springs `k` on the edges of even triangles make a sheet with `E t = 2 k / √3` (Seung and Nelson, 1988). Springs on
    /// the second difference along edges of length `l` make `D = k l²`.
    fn set_springs(
        &self,
        properties: &mut SoftProperties,
        stiffness: f64,
        damping: f64,
        bending: f64,
    ) -> Outcome {
        require!(stiffness > 0.0, "`springElasticStiffness` must be above 0");
        let square = |&[a, b, _]: &[u32; 3]| {
            (self.points[a as usize] - self.points[b as usize]).length_squared()
        };
        let mean =
            self.triangles.iter().map(square).sum::<f64>() / self.triangles.len().max(1) as f64;
        properties.stretch_stiffness = (2.0 * stiffness / Real::sqrt(3.0)).into();
        properties.internal_damping = (damping / stiffness).into();
        properties.bending_stiffness = Number::from(bending * mean);
        Ok(())
    }
}

/// Pins a vertex of a soft body where it is, to a link or to the world, and returns an id for `removeConstraint`.
#[pyfunction]
#[pyo3(signature = (softBodyBodyUniqueId, nodeIndex, bodyUniqueId=-1, linkIndex=-1, bodyFramePosition=None, physicsClientId=0))]
fn createSoftBodyAnchor(
    softBodyBodyUniqueId: i32,
    nodeIndex: usize,
    bodyUniqueId: i32,
    linkIndex: i32,
    bodyFramePosition: Ignored<'_>,
    physicsClientId: i32,
) -> Outcome<i32> {
    // PyBullet does not use it either.
    let _ = bodyFramePosition;
    with(physicsClientId, |it| {
        let world = it.world.view();
        let points = world.particle_positions(it.books.soft(softBodyBodyUniqueId)?.id)?;
        let mut point = floats(
            *points.get(nodeIndex).ok_or_else(|| refusal!("there is no vertex {nodeIndex}"))?,
        );
        let holder =
            (bodyUniqueId >= 0).then(|| it.books.link(bodyUniqueId, linkIndex)).transpose()?;
        if let Some((body, link)) = holder {
            point =
                it.books.multibody(body)?.centre(world, link)?.pose.inverse_transform_point(point);
        }
        let frames = [Pose::IDENTITY, Pose::from_position(point)];
        constraints::add(
            it,
            Constraint::new(Kind::Anchor, (softBodyBodyUniqueId, nodeIndex), holder, frames),
        )
    })
}

/// The count of vertices, and the vertices: of a soft body in the world, or of a link's meshes in its inertial frame.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, linkIndex=-1, collisionShapeIndex=-1, flags=None, physicsClientId=0))]
fn getMeshData(
    bodyUniqueId: i32,
    linkIndex: i32,
    collisionShapeIndex: i32,
    flags: Ignored<'_>,
    physicsClientId: i32,
) -> Outcome<Value> {
    let _ = flags;
    with(physicsClientId, |it| {
        let mut points = Vec::new();
        if let Ok(soft) = it.books.soft(bodyUniqueId) {
            points.extend(it.world.view().particle_positions(soft.id)?.into_iter().map(floats));
        } else {
            let tree = &it.books.multibody(bodyUniqueId)?.tree;
            let link = &tree.links[tree.link(linkIndex)?];
            for (shape, _) in
                link.solids.iter().zip(0..).filter(|it| [-1, it.1].contains(&collisionShapeIndex))
            {
                let (Form::Points(mesh), pose) =
                    (&shape.geom.form, link.inertial.inv_mul(&shape.geom.pose))
                else {
                    continue;
                };
                points.extend(
                    mesh.vertices.iter().map(|&vertex| pose.transform_point(vertex.into())),
                );
            }
        }
        Ok(row![points.len(), Value::from_iter(points)])
    })
}
