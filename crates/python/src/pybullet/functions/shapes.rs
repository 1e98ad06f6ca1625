//! Making shapes, and reading those of a body.

use std::sync::Arc;

use instep_import::MeshData;
use instep_import::description::{Finder, Form, Geom, MeshFile};
use instep_interface::Number;
use instep_math::{Pose, Quat, Vec3};
use pyo3::prelude::*;

use super::number;
use crate::pybullet::arguments::{
    Amount, FileName, Finite, Ignored, List, Numbers, Rotation, Vector, column, pose,
};
use crate::pybullet::client::with;
use crate::pybullet::refusal::Outcome;
use crate::pybullet::shape::{
    BOX, CAPSULE, CYLINDER, HEIGHTFIELD, MESH, PLANE, SPHERE, Shape, WHITE,
};
use crate::pybullet::simulation::Simulation;
use crate::pybullet::value::Value;

const FORCE_CONCAVE_TRIMESH: i32 = 1;

exports!(
    createCollisionShape,
    createCollisionShapeArray,
    removeCollisionShape,
    createVisualShape,
    createVisualShapeArray,
    getCollisionShapeData,
    getVisualShapeData,
    changeVisualShape,
);

/// The arguments that describe a shape.
#[derive(Default)]
struct Recipe {
    kind: i32,
    radius: Option<Amount>,
    half_extents: Option<Vector>,
    length: Option<Amount>,
    file: Option<FileName>,
    scale: Option<Vector>,
    normal: Option<Vector>,
    flags: i32,
    pose: Pose<f64>,
    colour: Option<Numbers<4>>,
    vertices: Option<List<Vector>>,
    indices: Option<List<u32>>,
    /// With how many there are along X.
    heights: Option<(Vec<f64>, usize)>,
}

impl Recipe {
    fn scale(&self) -> Vec3<f64> {
        self.scale.map_or(Vec3::ONE, |scale| scale.0)
    }

    fn shape(&self, it: &Simulation<'_>) -> Outcome<Shape> {
        let (radius, length) =
            (self.radius.map_or(0.5, |it| it.0), self.length.map_or(1.0, |it| it.0));
        let form = match self.kind {
            SPHERE => Form::Sphere { radius },
            BOX => Form::Box { size: self.half_extents.map_or(Vec3::ONE, |half| half.0) * 2.0 },
            CYLINDER => Form::Cylinder { radius, length },
            CAPSULE => Form::Capsule { radius, length },
            PLANE => {
                let normal = self.normal.map_or(Vec3::Z, |normal| normal.0).try_normalize();
                Form::Plane { normal: normal.ok_or_else(|| refusal!("`planeNormal` is zero"))? }
            }
            MESH => self.mesh(it)?,
            HEIGHTFIELD => return self.height_field(it),
            other => return Err(refusal!("Instep does not support the `shapeType` {other}")),
        };
        let geom = Geom { colour: self.colour.map(|it| it.0), ..Geom::new(self.pose, form) };
        let mut shape = Shape::new(geom, &Finder::default()).loaded()?;
        shape.is_concave = self.flags & FORCE_CONCAVE_TRIMESH != 0 || self.indices.is_some();
        Ok(shape)
    }

    fn mesh(&self, it: &Simulation<'_>) -> Outcome<Form> {
        let scale = self.scale().to_array();
        if let Some(FileName(file)) = &self.file {
            let address = std::path::absolute(it.shelf.find(file))?.display().to_string();
            let file = MeshFile { address, named_in: None, frame: None, scale, is_concave: false };
            return Ok(Form::Mesh(file));
        }
        let vertices = self.vertices.as_ref();
        let vertices =
            vertices.ok_or_else(|| refusal!("a mesh needs a `fileName` or `vertices`"))?;
        let (triangles, rest) = self.indices.as_deref().unwrap_or_default().as_chunks::<3>();
        require!(rest.is_empty(), "`indices` needs three for each triangle");
        let stray =
            triangles.as_flattened().iter().find(|&&index| index as usize >= vertices.len());
        require!(stray.is_none(), "`indices` has {stray:?}, of {} vertices", vertices.len());
        let mut mesh = MeshData::default();
        mesh.vertices = vertices.iter().map(|vertex| vertex.0.to_array()).collect();
        mesh.triangles = triangles.to_vec();
        Ok(Form::Points(Arc::new(mesh.scaled(scale))))
    }

    /// It is centred on its origin, in height too. A world's has Y up, so its columns are turned to Y and its rows to X.
    fn height_field(&self, it: &Simulation<'_>) -> Outcome<Shape> {
        let missing = || refusal!("Instep supports a height field only from `heightfieldData`");
        let ((given, along_x), scale) = (self.heights.as_ref().ok_or_else(missing)?, self.scale());
        let [low, high] =
            [f64::min, f64::max].map(|end| given.iter().copied().reduce(end).unwrap_or(0.0));
        let rows = (0..*along_x).flat_map(|x| given.iter().skip(x).step_by(*along_x));
        let heights = rows.map(|height| (height - (low + high) / 2.0) * scale.z);
        let field = instep_interface::Shape::HeightField {
            heights: &Vec::from_iter(heights.map(Number::from)),
            columns: given.len() / along_x,
            spacing: [scale.y, scale.x].map(Number::from),
        };
        let upright = self.pose * Pose::from_rotation(Quat::new(0.5, 0.5, 0.5, 0.5));
        let geom = Geom::new(upright, Form::Points(Arc::default()));
        let shape = Shape::new(geom, &Finder::default());
        Ok(shape.built_as(HEIGHTFIELD, field.build(it.world.scalar())?))
    }
}

/// Builds shapes, so that a fault shows at once, and gives them one index.
fn shelve(client: i32, recipes: &[Recipe], is_solid: bool) -> Outcome<usize> {
    with(client, |it| {
        let shapes = recipes.iter().map(|recipe| recipe.shape(it)).collect::<Outcome<Vec<_>>>()?;
        for shape in shapes.iter().filter(|_| is_solid) {
            shape.geometries(it.world.scalar(), !shape.is_concave)?;
        }
        let list = if is_solid { &mut it.shelf.solids } else { &mut it.shelf.visuals };
        list.push(Some(shapes));
        Ok(list.len() - 1)
    })
}

/// Returns an index for `createMultiBody`. A mesh is its hulls, unless it is concave and its body is fixed.
#[pyfunction]
#[pyo3(signature = (shapeType, radius=None, halfExtents=None, height=None, fileName=None,
    meshScale=None, planeNormal=None, flags=0, collisionFramePosition=None,
    collisionFrameOrientation=None, vertices=None, indices=None, heightfieldTextureScaling=None,
    heightfieldData=None, numHeightfieldRows=0, numHeightfieldColumns=0, replaceHeightfieldIndex=-1,
    physicsClientId=0))]
fn createCollisionShape(
    shapeType: i32,
    radius: Option<Amount>,
    halfExtents: Option<Vector>,
    height: Option<Amount>,
    fileName: Option<FileName>,
    meshScale: Option<Vector>,
    planeNormal: Option<Vector>,
    flags: i32,
    collisionFramePosition: Option<Vector>,
    collisionFrameOrientation: Option<Rotation>,
    vertices: Option<List<Vector>>,
    indices: Option<List<u32>>,
    heightfieldTextureScaling: Ignored<'_>,
    heightfieldData: Option<List<Finite>>,
    numHeightfieldRows: u16,
    numHeightfieldColumns: u16,
    replaceHeightfieldIndex: i32,
    physicsClientId: i32,
) -> Outcome<usize> {
    let _ = heightfieldTextureScaling;
    require!(replaceHeightfieldIndex < 0, "Instep does not support `replaceHeightfieldIndex`");
    let (along_x, along_y) = (usize::from(numHeightfieldRows), usize::from(numHeightfieldColumns));
    let heights = heightfieldData.map(|it| it.counted("heightfieldData", along_x * along_y));
    let recipe = Recipe {
        kind: shapeType,
        radius,
        half_extents: halfExtents,
        length: height,
        file: fileName,
        scale: meshScale,
        normal: planeNormal,
        flags,
        pose: pose(collisionFramePosition, collisionFrameOrientation),
        colour: None,
        vertices,
        indices,
        heights: heights.transpose()?.map(|heights| (heights, along_x.max(1))),
    };
    shelve(physicsClientId, &[recipe], true)
}

/// Returns an index for `createMultiBody`. Only `getCameraImage` shows it.
#[pyfunction]
#[pyo3(signature = (shapeType, radius=None, halfExtents=None, length=None, fileName=None,
    meshScale=None, planeNormal=None, flags=0, rgbaColor=None, specularColor=None,
    visualFramePosition=None, visualFrameOrientation=None, vertices=None, indices=None,
    normals=None, uvs=None, physicsClientId=0))]
fn createVisualShape(
    shapeType: i32,
    radius: Option<Amount>,
    halfExtents: Option<Vector>,
    length: Option<Amount>,
    fileName: Option<FileName>,
    meshScale: Option<Vector>,
    planeNormal: Option<Vector>,
    flags: i32,
    rgbaColor: Option<Numbers<4>>,
    specularColor: Ignored<'_>,
    visualFramePosition: Option<Vector>,
    visualFrameOrientation: Option<Rotation>,
    vertices: Option<List<Vector>>,
    indices: Option<List<u32>>,
    normals: Ignored<'_>,
    uvs: Ignored<'_>,
    physicsClientId: i32,
) -> Outcome<usize> {
    let _ = (specularColor, normals, uvs);
    let recipe = Recipe {
        kind: shapeType,
        radius,
        half_extents: halfExtents,
        length,
        file: fileName,
        scale: meshScale,
        normal: planeNormal,
        flags,
        pose: pose(visualFramePosition, visualFrameOrientation),
        colour: rgbaColor,
        vertices,
        indices,
        heights: None,
    };
    shelve(physicsClientId, &[recipe], false)
}

/// As `createCollisionShape`, for several shapes that make one.
#[pyfunction]
#[pyo3(signature = (shapeTypes, radii=None, halfExtents=None, lengths=None, fileNames=None,
    meshScales=None, planeNormals=None, flags=None, collisionFramePositions=None,
    collisionFrameOrientations=None, physicsClientId=0))]
fn createCollisionShapeArray(
    shapeTypes: List<i32>,
    radii: Option<List<Amount>>,
    halfExtents: Option<List<Vector>>,
    lengths: Option<List<Amount>>,
    fileNames: Option<List<FileName>>,
    meshScales: Option<List<Vector>>,
    planeNormals: Option<List<Vector>>,
    flags: Option<List<i32>>,
    collisionFramePositions: Option<List<Vector>>,
    collisionFrameOrientations: Option<List<Rotation>>,
    physicsClientId: i32,
) -> Outcome<usize> {
    let (sizes, meshes) = ((radii, halfExtents, lengths), (fileNames, meshScales, flags));
    let frames = (collisionFramePositions, collisionFrameOrientations);
    shelve(physicsClientId, &recipes(&shapeTypes, sizes, meshes, planeNormals, frames)?, true)
}

/// As `createVisualShape`, for several shapes that make one.
#[pyfunction]
#[pyo3(signature = (shapeTypes, radii=None, halfExtents=None, lengths=None, fileNames=None,
    meshScales=None, planeNormals=None, flags=None, rgbaColors=None, visualFramePositions=None,
    visualFrameOrientations=None, physicsClientId=0))]
fn createVisualShapeArray(
    shapeTypes: List<i32>,
    radii: Option<List<Amount>>,
    halfExtents: Option<List<Vector>>,
    lengths: Option<List<Amount>>,
    fileNames: Option<List<FileName>>,
    meshScales: Option<List<Vector>>,
    planeNormals: Option<List<Vector>>,
    flags: Option<List<i32>>,
    rgbaColors: Option<List<Numbers<4>>>,
    visualFramePositions: Option<List<Vector>>,
    visualFrameOrientations: Option<List<Rotation>>,
    physicsClientId: i32,
) -> Outcome<usize> {
    let (sizes, meshes) = ((radii, halfExtents, lengths), (fileNames, meshScales, flags));
    let frames = (visualFramePositions, visualFrameOrientations);
    let mut recipes = recipes(&shapeTypes, sizes, meshes, planeNormals, frames)?;
    let colours = column("rgbaColors", rgbaColors, recipes.len())?;
    recipes.iter_mut().zip(colours).for_each(|(recipe, colour)| recipe.colour = colour);
    shelve(physicsClientId, &recipes, false)
}

type Column<T> = Option<List<T>>;

fn recipes(
    kinds: &[i32],
    (radii, half_extents, lengths): (Column<Amount>, Column<Vector>, Column<Amount>),
    (files, scales, flags): (Column<FileName>, Column<Vector>, Column<i32>),
    normals: Column<Vector>,
    (positions, rotations): (Column<Vector>, Column<Rotation>),
) -> Outcome<Vec<Recipe>> {
    let count = kinds.len();
    let (radii, lengths) = (column("radii", radii, count)?, column("lengths", lengths, count)?);
    let half_extents = column("halfExtents", half_extents, count)?;
    let (files, scales) =
        (column("fileNames", files, count)?, column("meshScales", scales, count)?);
    let (flags, normals) =
        (column("flags", flags, count)?, column("planeNormals", normals, count)?);
    let positions = column("FramePositions", positions, count)?;
    let rotations = column("FrameOrientations", rotations, count)?;
    let recipe = |(item, file): (usize, _)| Recipe {
        kind: kinds[item],
        radius: radii[item],
        half_extents: half_extents[item],
        length: lengths[item],
        file,
        scale: scales[item],
        normal: normals[item],
        flags: flags[item].unwrap_or(0),
        pose: pose(positions[item], rotations[item]),
        ..Recipe::default()
    };
    Ok((0..count).zip(files).map(recipe).collect())
}

/// Frees a collision shape's index. The bodies that have it keep it.
#[pyfunction]
#[pyo3(signature = (collisionShapeId, physicsClientId=0))]
fn removeCollisionShape(collisionShapeId: usize, physicsClientId: i32) -> Outcome {
    with(physicsClientId, |it| {
        let removed = it.shelf.solids.get_mut(collisionShapeId).and_then(Option::take);
        removed.map(drop).ok_or_else(|| refusal!("there is no collision shape {collisionShapeId}"))
    })
}

/// For each shape of a link: its body, link, type, dimensions, file, and pose in the inertial frame.
#[pyfunction]
#[pyo3(signature = (objectUniqueId, linkIndex, physicsClientId=0))]
fn getCollisionShapeData(
    objectUniqueId: i32,
    linkIndex: i32,
    physicsClientId: i32,
) -> Outcome<Value> {
    with(physicsClientId, |it| {
        let tree = &it.books.multibody(objectUniqueId)?.tree;
        let link = &tree.links[tree.link(linkIndex)?];
        let rows = link.solids.iter().map(|Shape { geom, kind, dimensions, file, .. }| {
            let Pose { position, rotation } = link.inertial.inv_mul(&geom.pose);
            row![objectUniqueId, linkIndex, *kind, *dimensions, &**file, position, rotation]
        });
        Ok(rows.collect())
    })
}

/// For each shape that is drawn: its body, link, type, dimensions, file, pose in the link's frame, and colour.
#[pyfunction]
#[pyo3(signature = (objectUniqueId, flags=0, physicsClientId=0))]
fn getVisualShapeData(objectUniqueId: i32, flags: i32, physicsClientId: i32) -> Outcome<Value> {
    with(physicsClientId, |it| {
        let mut rows = Vec::new();
        for (link, own) in it.books.multibody(objectUniqueId)?.tree.links.iter().enumerate() {
            for Shape { geom, kind, dimensions, file, .. } in own.drawn() {
                let dimensions = if *kind == SPHERE { Vec3::X * dimensions.x } else { *dimensions };
                let (Pose { position, rotation }, colour) =
                    (geom.pose, geom.colour.unwrap_or(WHITE));
                let colour = Value::from_iter(colour);
                let mut row = row![
                    objectUniqueId,
                    number(link),
                    *kind,
                    dimensions,
                    &**file,
                    position,
                    rotation,
                    colour
                ];
                // The id of its texture.
                if let (Value::Tuple(items), 1) = (&mut row, flags & 1) {
                    items.push((-1).into());
                }
                rows.push(row);
            }
        }
        Ok(Value::Tuple(rows))
    })
}

/// Sets the colour of a link's shapes, or of one. Textures and highlights are not drawn.
#[pyfunction]
#[pyo3(signature = (objectUniqueId, linkIndex, shapeIndex=-1, textureUniqueId=None, rgbaColor=None,
    specularColor=None, flags=None, physicsClientId=0))]
fn changeVisualShape(
    objectUniqueId: i32,
    linkIndex: i32,
    shapeIndex: i32,
    textureUniqueId: Ignored<'_>,
    rgbaColor: Option<Numbers<4>>,
    specularColor: Ignored<'_>,
    flags: Ignored<'_>,
    physicsClientId: i32,
) -> Outcome {
    let _ = (textureUniqueId, specularColor, flags);
    let colour = rgbaColor.map(|colour| colour.0);
    with(physicsClientId, |it| {
        if let Some(soft) = it.books.softs.get_mut(&objectUniqueId) {
            soft.colour = colour.unwrap_or(soft.colour);
            return Ok(());
        }
        let tree = Arc::make_mut(&mut it.books.multibody_mut(objectUniqueId)?.tree);
        let link = tree.link(linkIndex)?;
        let link = &mut tree.links[link];
        link.visuals = link.drawn().to_vec();
        for (shape, _) in
            (link.visuals.iter_mut().zip(0..)).filter(|it| [-1, it.1].contains(&shapeIndex))
        {
            shape.geom.colour = colour.or(shape.geom.colour);
        }
        Ok(())
    })
}
