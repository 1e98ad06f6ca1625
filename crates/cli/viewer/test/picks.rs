//! What the library's rays pick in a scene, for the browser test to compare its clicks with.
//!
//! Usage: `picks SCENE STEP EYE TARGET SIZE`, with commas inside the last three. It prints pixels and names as JSON.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use instep::Filter;
use instep::fixed::{Camera, Mat3, Number, Pose, Quat, Vec2, Vec3, real};
use instep::math::Real;
use instep_import::Scene;

/// The page's, in radians.
const FIELD_OF_VIEW: Number = real!(0.6);
/// Pixels between the points tried.
const SPACING: usize = 4;
/// The page draws curves as facets, so a point this near to an outline, in pixels, could go either way.
const MARGIN: i32 = 2;
/// Points for each body and for the sky: those nearest to an outline, which a wrong camera would miss.
const POINTS_A_BODY: usize = 4;

fn numbers<const N: usize>(text: &str) -> Result<[Number; N]> {
    let values = text.split(',').map(Number::parse).collect::<Result<Vec<_>, _>>()?;
    values.try_into().ok().with_context(|| format!("{text} is not {N} numbers"))
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [path, step, eye, target, size] = &words[..] else {
        anyhow::bail!("expected SCENE STEP EYE TARGET SIZE")
    };
    let scene = Scene::load(path)?;
    let mut simulation = scene.build::<Number>()?;
    (0..step.parse::<u32>()?).try_for_each(|_| simulation.step())?;

    let (eye, size) = (Vec3::from_array(numbers(eye)?), Vec2::from_array(numbers(size)?));
    let back = (eye - Vec3::from_array(numbers(target)?)).normalize_or_zero();
    let right = Vec3::Y.cross(back).normalize_or_zero();
    let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
    let camera = Camera::perspective(Pose::new(eye, rotation), FIELD_OF_VIEW, size);
    let pick = |x: i32, y: i32| {
        let pixel = Vec2::from_array([x, y].map(Number::from_int)) + Vec2::splat(Number::HALF);
        let (world, filter) = (&simulation.world, Filter::default());
        let soft = world.pick_soft(&camera, pixel, filter).expect("the camera is valid");
        let rigid = world.pick(&camera, pixel, filter).expect("the camera is valid");
        let body = soft.map(|hit| hit.body).or(rigid.map(|hit| hit.collider.body()));
        body.and_then(|body| scene.body_name(body))
    };

    let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let along = |side: Number| (0..side.to_int()).step_by(SPACING);
    for (x, y) in along(size.x).flat_map(|x| along(size.y).map(move |y| (x, y))) {
        let name = pick(x, y);
        let is_clear = |reach: i32| {
            [(-1, -1), (-1, 1), (1, -1), (1, 1)]
                .iter()
                .all(|(i, j)| pick(x + i * reach, y + j * reach) == name)
        };
        if !is_clear(2 * MARGIN) && is_clear(MARGIN) {
            found.entry(name).or_default().push((x, y, name));
        }
    }
    let spread =
        found.values().flat_map(|all| all.iter().step_by(all.len().div_ceil(POINTS_A_BODY)));
    println!("{}", serde_json::to_string(&spread.collect::<Vec<_>>())?);
    Ok(())
}
