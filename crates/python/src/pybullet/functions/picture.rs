//! `getCameraImage`, and its matrices, which are OpenGL's: 16 numbers, column by column.

use instep_interface::{
    Body, BodyId, BodyKind, Collider, ColliderId, Filter, Geometry, ShapeKind, View, World,
};
use instep_math::{Mat3, Pose, Quat, Real, Vec3};
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::transforms::{from_euler, without_client};
use crate::camera::{Camera, Sample};
use crate::pybullet::arguments::{Finite, Ignored, Numbers, Vector};
use crate::pybullet::client::with;
use crate::pybullet::filters::LinkId;
use crate::pybullet::refusal::Outcome;
use crate::pybullet::shape::WHITE;
use crate::pybullet::simulation::Simulation;
use crate::pybullet::value::{Value, numbers};

const OBJECT_AND_LINK_INDEX: i32 = 1;
const NO_SEGMENTATION_MASK: i32 = 4;
/// Toward the light, unless a call says otherwise.
const LIGHT: Vec3<f64> = Vec3::new(-5.0, -40.0, 200.0);

type Matrix = [f64; 16];

exports!(
    getCameraImage,
    computeViewMatrix,
    computeViewMatrixFromYawPitchRoll,
    computeProjectionMatrix,
    computeProjectionMatrixFOV,
);

without_client! {
    /// For an eye that looks at a target.
    fn computeViewMatrix(cameraEyePosition: Vector, cameraTargetPosition: Vector, cameraUpVector: Vector) -> Outcome<Value> {
        look_at(cameraEyePosition.0, cameraTargetPosition.0, cameraUpVector.0).map(Value::from_iter)
    }

    /// For an eye that orbits a target. Angles are in degrees, and up is 1 for Y or 2 for Z.
    fn computeViewMatrixFromYawPitchRoll(cameraTargetPosition: Vector, distance: Finite, yaw: Finite, pitch: Finite,
        roll: Finite, upAxisIndex: i32) -> Outcome<Value>
    {
        orbit(cameraTargetPosition.0, distance.0, [yaw.0, pitch.0, roll.0], upAxisIndex).map(Value::from_iter)
    }

    /// A perspective, from the edges of its near plane.
    fn computeProjectionMatrix(left: Finite, right: Finite, bottom: Finite, top: Finite, nearVal: Finite,
        farVal: Finite) -> Value
    {
        let window = [[left, right], [bottom, top]].map(|ends| ends.map(|end| end.0 / nearVal.0));
        Value::from_iter(frustum(window, [nearVal.0, farVal.0]))
    }

    /// A perspective, from its vertical field of view in degrees.
    fn computeProjectionMatrixFOV(fov: Finite, aspect: Finite, nearVal: Finite, farVal: Finite) -> Value {
        Value::from_iter(perspective(fov.0, aspect.0, [nearVal.0, farVal.0]))
    }
}

fn look_at(eye: Vec3<f64>, target: Vec3<f64>, up: Vec3<f64>) -> Outcome<Matrix> {
    let back = (eye - target).normalize_or_zero();
    let right = up.cross(back).try_normalize();
    let right =
        right.ok_or_else(|| refusal!("a camera must not look along its up, or at itself"))?;
    let turn = Mat3::from_cols(right, back.cross(right), back).transpose();
    let columns = [turn.col(0), turn.col(1), turn.col(2), -(turn * eye)];
    Ok(std::array::from_fn(|at| {
        if at % 4 < 3 { columns[at / 4].get(at % 4) } else { f64::from(at == 15) }
    }))
}

fn orbit(target: Vec3<f64>, distance: f64, degrees: [f64; 3], up: i32) -> Outcome<Matrix> {
    let [yaw, pitch, roll] = degrees.map(f64::to_radians);
    let (turn, forward, up) = match up {
        1 => (from_euler(Vec3::new(-pitch, yaw, roll)), Vec3::Z, Vec3::Y),
        2 => (from_euler(Vec3::new(pitch, roll, yaw)), Vec3::Y, Vec3::Z),
        other => return Err(refusal!("`upAxisIndex` must be 1 or 2, not {other}")),
    };
    let (eye, forward) = (target - turn.mul_vec3(forward) * distance, turn.mul_vec3(forward));
    look_at(eye, eye + forward * distance.signum(), turn.mul_vec3(up))
}

fn perspective(degrees: f64, aspect: f64, depths: [f64; 2]) -> Matrix {
    let top = Real::tan(degrees.to_radians() / 2.0);
    frustum([[-top * aspect, top * aspect], [-top, top]], depths)
}

/// `window` is as in a [`Camera`].
fn frustum([[left, right], [bottom, top]]: [[f64; 2]; 2], [near, far]: [f64; 2]) -> Matrix {
    let mut m = [0.0; 16];
    (m[0], m[8]) = (2.0 / (right - left), (right + left) / (right - left));
    (m[5], m[9]) = (2.0 / (top - bottom), (top + bottom) / (top - bottom));
    (m[10], m[11], m[14]) = ((near + far) / (near - far), -1.0, 2.0 * near * far / (near - far));
    m
}

/// The reverse of all that, for an orthographic projection too.
fn camera(size: [usize; 2], view: &Matrix, m: &Matrix) -> Outcome<Camera> {
    let column = |at: usize| Vec3::new(view[at], view[at + 1], view[at + 2]);
    let turn = Mat3::from_cols(column(0), column(4), column(8));
    let rotation = Quat::from_mat3(&turn).try_normalize().filter(|_| turn.determinant() > 0.0);
    let rotation = rotation.ok_or_else(|| refusal!("`viewMatrix` is not a rigid motion"))?;
    let is_perspective = m[11] != 0.0;
    let ends = |end: &dyn Fn(f64) -> f64| [end(-1.0), end(1.0)];
    let window = [0, 1].map(|axis| {
        ends(&|side| {
            (side + if is_perspective { m[8 + axis] } else { -m[12 + axis] }) / m[5 * axis]
        })
    });
    let depths =
        ends(&|side| if is_perspective { m[14] / (m[10] + side) } else { (m[14] - side) / m[10] });
    let is_valid = window.as_flattened().iter().chain(&depths).all(|it| it.is_finite());
    require!(is_valid && depths[0] < depths[1], "`projectionMatrix` is not a projection");
    Ok(Camera {
        pose: Pose::new(column(12), rotation).inverse(),
        size,
        window,
        is_perspective,
        depths,
    })
}

/// Returns the width, the height, and NumPy arrays of colour, of OpenGL's depth from 0 to 1, and of the body at each
/// pixel, or -1.
///
/// It casts rays at the visual shapes. It has one light, and no textures, shadows or transparency.
#[pyfunction]
#[pyo3(signature = (width, height, viewMatrix=None, projectionMatrix=None, lightDirection=None,
    lightColor=None, lightDistance=None, shadow=None, lightAmbientCoeff=None, lightDiffuseCoeff=None,
    lightSpecularCoeff=None, renderer=None, flags=0, projectiveTextureView=None,
    projectiveTextureProj=None, physicsClientId=0))]
fn getCameraImage<'py>(
    py: Python<'py>,
    width: u16,
    height: u16,
    viewMatrix: Option<Numbers<16>>,
    projectionMatrix: Option<Numbers<16>>,
    lightDirection: Option<Vector>,
    lightColor: Ignored<'_>,
    lightDistance: Ignored<'_>,
    shadow: Ignored<'_>,
    lightAmbientCoeff: Ignored<'_>,
    lightDiffuseCoeff: Ignored<'_>,
    lightSpecularCoeff: Ignored<'_>,
    renderer: Ignored<'_>,
    flags: i32,
    projectiveTextureView: Ignored<'_>,
    projectiveTextureProj: Ignored<'_>,
    physicsClientId: i32,
) -> PyResult<Bound<'py, PyTuple>> {
    let _ = (
        lightColor,
        lightDistance,
        shadow,
        lightAmbientCoeff,
        lightDiffuseCoeff,
        lightSpecularCoeff,
    );
    let _ = (renderer, projectiveTextureView, projectiveTextureProj);
    let [width, height] = [width, height].map(usize::from);
    let most = Camera::MAX_PIXELS;
    require!(
        (1..=most).contains(&(width * height)),
        "`width` by `height` must be 1 to {most} pixels"
    );
    // The defaults are where PyBullet's window first looks from. Without a window, its camera's matrices are zero.
    let [viewMatrix, projectionMatrix] =
        [viewMatrix, projectionMatrix].map(|it| it.filter(|it| it.0 != [0.0; 16]));
    let view =
        viewMatrix.map_or_else(|| orbit(Vec3::ZERO, 5.0, [50.0, -35.0, 0.0], 2), |it| Ok(it.0))?;
    let aspect = width as f64 / height as f64;
    let projection =
        projectionMatrix.map_or_else(|| perspective(90.0, aspect, [0.01, 1000.0]), |it| it.0);
    let camera = camera([width, height], &view, &projection)?;
    let light = lightDirection.map_or(LIGHT, |it| it.0).normalize_or(Vec3::Z);

    let pixels = py.detach(|| with(physicsClientId, |it| photograph(it, &camera)))?;
    let ([near, far], mut colours) = (camera.depths, Vec::with_capacity(4 * pixels.len()));
    let (mut depths, mut mask) = (vec![1.0_f32; pixels.len()], vec![-1_i32; pixels.len()]);
    for (at, pixel) in pixels.iter().enumerate() {
        let shade =
            |(sample, it): &(Sample, Seen)| sample.shade([0, 1, 2].map(|c| it.colour[c]), light);
        colours.extend(pixel.as_ref().map_or([u8::MAX; 3], shade).into_iter().chain([u8::MAX]));
        let Some((Sample { depth, .. }, Seen { link: (body, link), .. })) = *pixel else {
            continue;
        };
        let warp = if camera.is_perspective { far / depth } else { 1.0 };
        depths[at] = ((depth - near) / (far - near) * warp) as f32;
        if flags & NO_SEGMENTATION_MASK == 0 {
            mask[at] =
                body + if flags & OBJECT_AND_LINK_INDEX == 0 { 0 } else { (link as i32) << 24 };
        }
    }
    let colours = colours.into_pyarray(py).reshape([height, width, 4])?;
    let depths = depths.into_pyarray(py).reshape([height, width])?;
    (width, height, colours, depths, mask.into_pyarray(py).reshape([height, width])?)
        .into_pyobject(py)
}

#[derive(Clone, Copy)]
struct Seen {
    link: LinkId,
    colour: [f64; 4],
}

/// Visual shapes are no part of the world, so they are put in one of their own.
fn photograph(it: &Simulation<'_>, camera: &Camera) -> Outcome<Vec<Option<(Sample, Seen)>>> {
    let (world, mut studio) = (it.world.view(), World::new(it.world.scalar()));
    let mut seen = Vec::new();
    for (&id, body) in &it.books.multibodies {
        for (link, own) in body.tree.links.iter().enumerate() {
            let frame = body.rig.frame(world, link)?.pose;
            for shape in own.drawn() {
                let colour = shape.geom.colour.unwrap_or(WHITE);
                let geometries = shape.geometries(world.scalar(), false);
                let geometries =
                    geometries.map_err(|it| it.about(format_args!("link {:?}", own.name)))?;
                for geometry in geometries.iter().filter(|_| colour[3] > 0.0) {
                    // One that is too small or too large for a world is not drawn.
                    let added = stand(&mut studio, geometry, frame * shape.geom.shape_pose());
                    seen.extend(added.map(|_| Seen { link: (id, link), colour }));
                }
            }
        }
    }
    let hiding = around(studio.view(), camera)?;
    let rigid =
        camera.look(studio.view(), Filter::SOLIDS.such_that(&|it| !hiding.contains(&it)))?;
    let mut pixels = Vec::from_iter(
        rigid.into_iter().map(|it| it.map(|it| (it, seen[it.body.index() as usize]))),
    );
    if !it.books.softs.is_empty() {
        let soft = camera.look(world, Filter::SOLIDS.such_that(&|_| false))?;
        for (pixel, sample) in pixels.iter_mut().zip(soft).filter_map(|(a, b)| Some((a, b?))) {
            let id = world.body(sample.body)?.tag as i32;
            if pixel.is_none_or(|(other, _)| sample.depth < other.depth) {
                *pixel = Some((sample, Seen { link: (id, 0), colour: it.books.soft(id)?.colour }));
            }
        }
    }
    Ok(pixels)
}

fn stand(world: &mut World, geometry: &Geometry, pose: Pose<f64>) -> Option<BodyId> {
    let mut body = Body::new(BodyKind::Static);
    body.pose = pose.into();
    world.add_body(&body, &[Collider::new(geometry.clone())]).ok()
}

/// The solids that the middle of a camera's near plane is in. A renderer sees out through their backs.
fn around(world: View<'_>, camera: &Camera) -> Outcome<Vec<ColliderId>> {
    let (point, mut found) =
        (numbers(camera.pose.transform_point(Vec3::NEG_Z * camera.depths[0])), Vec::new());
    let is_solid = |id| {
        world
            .collider(id)
            .is_ok_and(|it| !matches!(it.geometry.kind(), ShapeKind::Mesh | ShapeKind::HeightField))
    };
    while let Some(nearest) = world.closest_point(
        &point,
        0.into(),
        Filter::SOLIDS.such_that(&|it| !found.contains(&it)),
    )? {
        found.push(nearest.collider);
    }
    Ok(found.into_iter().filter(|&id| is_solid(id)).collect())
}
