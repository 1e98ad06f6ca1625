//! Loading, making, listing and removing bodies.

use instep_math::{Pose, Vec3};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::pybullet::arguments::{
    Amount, FileName, Finite, Flag, List, Rotation, Vector, column, pose,
};
use crate::pybullet::client::with;
use crate::pybullet::files::{self, Format};
use crate::pybullet::refusal::Outcome;
use crate::pybullet::simulation::{Shelf, Simulation};
use crate::pybullet::tree::{Joint, JointKind, Link, MAX_LINKS, Tree, reordered};
use crate::pybullet::value::Value;

exports!(
    loadURDF,
    loadSDF,
    loadMJCF,
    createMultiBody,
    removeBody,
    getNumBodies,
    getBodyUniqueId,
    getBodyInfo,
);

/// Adds a robot with the frame of its base's link at a pose, and returns its id.
///
/// The pose may also be given as three or seven numbers after the file.
#[pyfunction]
#[pyo3(signature = (*arguments, **keywords), text_signature = "(fileName, basePosition=None, \
    baseOrientation=None, useMaximalCoordinates=0, useFixedBase=0, flags=0, globalScaling=1, physicsClientId=0)")]
fn loadURDF<'py>(
    mut arguments: Bound<'py, PyTuple>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = arguments.py();
    if [4, 8].contains(&arguments.len()) && arguments.get_item(1)?.extract::<f64>().is_ok() {
        let rotation = Some(arguments.get_slice(4, 8)).filter(|it| !it.is_empty());
        arguments =
            (arguments.get_item(0)?, arguments.get_slice(1, 4), rotation).into_pyobject(py)?;
    }
    wrap_pyfunction!(load_urdf, py)?.call(arguments, keywords)
}

#[pyfunction]
#[pyo3(name = "loadURDF", signature = (fileName, basePosition=None, baseOrientation=None,
    useMaximalCoordinates=-1, useFixedBase=Flag(false), flags=0, globalScaling=Finite(1.0), physicsClientId=0))]
fn load_urdf(
    fileName: FileName,
    basePosition: Option<Vector>,
    baseOrientation: Option<Rotation>,
    useMaximalCoordinates: i32,
    useFixedBase: Flag,
    flags: i32,
    globalScaling: Finite,
    physicsClientId: i32,
) -> Outcome<i32> {
    with(physicsClientId, |it| {
        let (path, options) = (it.shelf.find(&fileName.0), it.shelf.read_options());
        let format = Format::Urdf { is_fixed: useFixedBase.0 };
        let mut trees = files::read(&path, &options, format, flags, globalScaling.0)?;
        require!(trees.len() == 1, "{} has {} bodies, not one", path.display(), trees.len());
        trees[0].1 = pose(basePosition, baseOrientation);
        set_coordinates(&mut trees[0].0, useMaximalCoordinates);
        Ok(it.add(trees).map_err(|refusal| refusal.about(path.display()))?[0])
    })
}

/// Adds each model of an SDFormat file, and returns their ids.
#[pyfunction]
#[pyo3(signature = (sdfFileName, useMaximalCoordinates=-1, globalScaling=Finite(1.0), physicsClientId=0))]
fn loadSDF(
    sdfFileName: FileName,
    useMaximalCoordinates: i32,
    globalScaling: Finite,
    physicsClientId: i32,
) -> Outcome<Value> {
    with(physicsClientId, |it| {
        load(it, sdfFileName, Format::Sdf, [0, useMaximalCoordinates], globalScaling.0)
    })
}

/// Adds each geom and each body of an MJCF file's world, and returns their ids.
#[pyfunction]
#[pyo3(signature = (mjcfFileName, flags=0, useMultiBody=1, physicsClientId=0))]
fn loadMJCF(
    mjcfFileName: FileName,
    flags: i32,
    useMultiBody: i32,
    physicsClientId: i32,
) -> Outcome<Value> {
    let maximal = i32::from(useMultiBody == 0);
    with(physicsClientId, |it| load(it, mjcfFileName, Format::Mjcf, [flags, maximal], 1.0))
}

fn load(
    it: &mut Simulation<'_>,
    name: FileName,
    format: Format,
    [flags, maximal]: [i32; 2],
    scale: f64,
) -> Outcome<Value> {
    let path = it.shelf.find(&name.0);
    let mut trees = files::read(&path, &it.shelf.read_options(), format, flags, scale)?;
    trees.iter_mut().for_each(|(tree, _)| set_coordinates(tree, maximal));
    Ok(it.add(trees).map_err(|refusal| refusal.about(path.display()))?.into_iter().collect())
}

/// A body in maximal coordinates starts without damping.
fn set_coordinates(tree: &mut Tree, maximal: i32) {
    if maximal > 0 {
        (tree.is_maximal, tree.damping) = (true, [0.0; 2]);
    }
}

/// Makes a body of shapes, and returns its id; or with `batchPositions`, a tuple of ids.
///
/// In `linkParentIndices`, 0 is the base and 1 the first link given. Links are then numbered depth first.
#[pyfunction]
#[pyo3(signature = (baseMass=Amount(0.0), baseCollisionShapeIndex=-1, baseVisualShapeIndex=-1,
    basePosition=None, baseOrientation=None, baseInertialFramePosition=None,
    baseInertialFrameOrientation=None, linkMasses=None, linkCollisionShapeIndices=None,
    linkVisualShapeIndices=None, linkPositions=None, linkOrientations=None,
    linkInertialFramePositions=None, linkInertialFrameOrientations=None, linkParentIndices=None,
    linkJointTypes=None, linkJointAxis=None, useMaximalCoordinates=-1, flags=0,
    batchPositions=None, physicsClientId=0))]
fn createMultiBody(
    baseMass: Amount,
    baseCollisionShapeIndex: i32,
    baseVisualShapeIndex: i32,
    basePosition: Option<Vector>,
    baseOrientation: Option<Rotation>,
    baseInertialFramePosition: Option<Vector>,
    baseInertialFrameOrientation: Option<Rotation>,
    linkMasses: Option<List<Amount>>,
    linkCollisionShapeIndices: Option<List<i32>>,
    linkVisualShapeIndices: Option<List<i32>>,
    linkPositions: Option<List<Vector>>,
    linkOrientations: Option<List<Rotation>>,
    linkInertialFramePositions: Option<List<Vector>>,
    linkInertialFrameOrientations: Option<List<Rotation>>,
    linkParentIndices: Option<List<usize>>,
    linkJointTypes: Option<List<i32>>,
    linkJointAxis: Option<List<Vector>>,
    useMaximalCoordinates: i32,
    flags: i32,
    batchPositions: Option<List<Vector>>,
    physicsClientId: i32,
) -> Outcome<Value> {
    let masses = linkMasses.map(|masses| masses.0).unwrap_or_default();
    let count = masses.len();
    require!(count < MAX_LINKS, "a body may have {MAX_LINKS} links, not {}", count + 1);
    let solids = column("linkCollisionShapeIndices", linkCollisionShapeIndices, count)?;
    let visuals = column("linkVisualShapeIndices", linkVisualShapeIndices, count)?;
    let positions = column("linkPositions", linkPositions, count)?;
    let rotations = column("linkOrientations", linkOrientations, count)?;
    let centres = column("linkInertialFramePositions", linkInertialFramePositions, count)?;
    let axes = column("linkInertialFrameOrientations", linkInertialFrameOrientations, count)?;
    let parents = column("linkParentIndices", linkParentIndices, count)?;
    let kinds = column("linkJointTypes", linkJointTypes, count)?;
    let directions = column("linkJointAxis", linkJointAxis, count)?;

    with(physicsClientId, |it| {
        let mut base = Link::new("link0".into(), 0, Joint::fixed(String::new(), Pose::IDENTITY));
        base.inertial = pose(baseInertialFramePosition, baseInertialFrameOrientation);
        let shapes = [baseCollisionShapeIndex, baseVisualShapeIndex];
        let mut links = vec![furnished(base, baseMass, shapes, it.shelf)?];
        for item in 0..count {
            let missing = || refusal!("links need `linkParentIndices` and `linkJointTypes`");
            let (parent, kind) = parents[item].zip(kinds[item]).ok_or_else(missing)?;
            let origin = pose(positions[item], rotations[item]);
            let joint = joint(item + 1, kind, origin, directions[item])?;
            let mut link = Link::new(format!("link{}", item + 1), parent, joint);
            link.inertial = pose(centres[item], axes[item]);
            let shapes = [solids[item], visuals[item]].map(|index| index.unwrap_or(-1));
            links.push(furnished(link, masses[item], shapes, it.shelf)?);
        }
        let mut tree = Tree::new(String::new(), depth_first(&links)?)?;
        tree.self_collision = files::self_collision(flags);
        set_coordinates(&mut tree, useMaximalCoordinates);
        let copy = |position| (tree.clone(), pose(position, baseOrientation));
        Ok(match &batchPositions {
            Some(batch) => {
                it.add(batch.iter().copied().map(Some).map(copy).collect())?.into_iter().collect()
            }
            None => it.add(vec![copy(basePosition)])?[0].into(),
        })
    })
}

fn furnished(
    mut link: Link,
    mass: Amount,
    [solid, visual]: [i32; 2],
    shelf: &Shelf,
) -> Outcome<Link> {
    (link.solids, link.visuals) = (shelf.solid(solid)?.to_vec(), shelf.visual(visual)?.to_vec());
    link.weigh(mass.0);
    Ok(link)
}

fn joint(number: usize, kind: i32, origin: Pose<f64>, axis: Option<Vector>) -> Outcome<Joint> {
    use JointKind::{Fixed, Prismatic, Revolute, Spherical};
    let known = [Revolute, Prismatic, Spherical, Fixed].into_iter().find(|&it| it as i32 == kind);
    let kind =
        known.ok_or_else(|| refusal!("Instep does not support {kind} in `linkJointTypes`"))?;
    let axis = axis.and_then(|axis| axis.0.try_normalize());
    require!(axis.is_some() || !kind.has_one_axis(), "joint {number} has no `linkJointAxis`");
    let mut joint = Joint::new(format!("joint{number}"), kind, origin, axis.unwrap_or(Vec3::X));
    joint.reported[2] = 1.0;
    Ok(joint)
}

fn depth_first(links: &[Link]) -> Outcome<Vec<Link>> {
    let (mut order, mut pending) = (Vec::new(), vec![0]);
    while let Some(link) = pending.pop() {
        order.push(link);
        pending.extend((1..links.len()).rev().filter(|&child| links[child].parent == link));
    }
    let whole = reordered(links, &order).filter(|_| order.len() == links.len());
    whole.ok_or_else(|| refusal!("`linkParentIndices` must join every link to the base"))
}

/// Removes a body, with its constraints.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, physicsClientId=0))]
fn removeBody(bodyUniqueId: i32, physicsClientId: i32) -> Outcome {
    with(physicsClientId, |it| it.remove(bodyUniqueId))
}

/// Rigid and soft.
#[pyfunction]
#[pyo3(signature = (physicsClientId=0))]
fn getNumBodies(physicsClientId: i32) -> Outcome<usize> {
    with(physicsClientId, |it| Ok(it.books.multibodies.len() + it.books.softs.len()))
}

/// The id of the body at a place from 0 to `getNumBodies() - 1`.
#[pyfunction]
#[pyo3(signature = (serialIndex, physicsClientId=0))]
fn getBodyUniqueId(serialIndex: usize, physicsClientId: i32) -> Outcome<i32> {
    with(physicsClientId, |it| {
        let mut ids = Vec::from_iter(it.books.multibodies.keys().chain(it.books.softs.keys()));
        ids.sort_unstable();
        ids.get(serialIndex).map(|id| **id).ok_or_else(|| refusal!("no body is at {serialIndex}"))
    })
}

/// The name of a body's base, and its own.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, physicsClientId=0))]
fn getBodyInfo(bodyUniqueId: i32, physicsClientId: i32) -> Outcome<Value> {
    with(physicsClientId, |it| {
        if let Ok(soft) = it.books.soft(bodyUniqueId) {
            return Ok(row![&*soft.name, &*soft.name]);
        }
        let tree = &it.books.multibody(bodyUniqueId)?.tree;
        Ok(row![&*tree.links[0].name, &*tree.name])
    })
}
