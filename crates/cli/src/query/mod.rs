//! `instep query`: collision queries, one JSON object a line.

mod sweep;

use std::path::{Path, PathBuf};

use anyhow::Context;
use instep::narrowphase::{QueryError, cast_ray, contact, epa, project_point};
use instep_import::{PlacedShape, ShapeLoader};
use instep_math::{Ray, Real, Vec3};
use instep_shapes::Geometry;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::console::{Console, Verdict};
use crate::files;

/// Vertices of EPA's polytope. Cylinders and cones on one axis use them all, and are then right to
/// about 1e-5 of their radius.
const POLYTOPE_SLOTS: usize = 1024;

const REQUESTS: &str = r#"Requests, where A and B are {"shape": ..., "position": ..., "rotation": ...}:
  {"query": "distance", "a": A, "b": B}
  {"query": "ray", "a": A, "origin": [x, y, z], "direction": [x, y, z], "max_time": t}
  {"query": "sweep", "a": A, "b": B, "velocity": [x, y, z], "max_time": t}
  {"query": "point", "a": A, "point": [x, y, z]}
  {"query": "hull", "points": [[x, y, z], ...]}

Each answer repeats the request's "id". One that cannot be answered has an "error"."#;

#[derive(clap::Args)]
#[command(after_help = REQUESTS)]
pub(crate) struct Args {
    /// The requests, or - for standard input. Meshes are looked for beside it
    file: PathBuf,
}

#[derive(Deserialize)]
#[serde(tag = "query", rename_all = "lowercase", deny_unknown_fields)]
enum Request {
    Distance { a: PlacedShape, b: PlacedShape },
    Ray { a: PlacedShape, origin: [f64; 3], direction: [f64; 3], max_time: Option<f64> },
    Sweep(sweep::Sweep),
    Point { a: PlacedShape, point: [f64; 3] },
    Hull { points: Vec<[f64; 3]> },
}

pub(crate) fn run(args: &Args, console: &mut Console) -> anyhow::Result<Verdict> {
    with_scalar!(console.scalar, answer_all(&args.file, console))
}

fn answer_all<R: Real>(file: &Path, console: &mut Console) -> anyhow::Result<Verdict> {
    let mut queries = Queries::<R>::new(file.parent().unwrap_or(file));
    files::answer_requests(file, console, &mut |request| queries.answer(request))
}

/// What is kept from one request to the next.
struct Queries<R: Real> {
    loader: ShapeLoader<R>,
    polytope: Vec<epa::Slot<R>>,
}

impl<R: Real> Queries<R> {
    fn new(folder: &Path) -> Self {
        Self { loader: ShapeLoader::new(folder), polytope: vec![epa::Slot::EMPTY; POLYTOPE_SLOTS] }
    }

    fn answer(&mut self, request: Value) -> anyhow::Result<Value> {
        match Request::deserialize(request)? {
            Request::Distance { a, b } => self.distance(&a, &b),
            Request::Ray { a, origin, direction, max_time } => {
                let ray = Ray::new(vector("origin", origin)?, vector("direction", direction)?);
                self.ray(&a, &ray, max_time.map_or(R::MAX, R::saturating_from_f64))
            }
            Request::Sweep(sweep) => sweep.answer(&mut self.loader),
            Request::Point { a, point } => self.point(&a, vector("point", point)?),
            Request::Hull { points } => hull::<R>(points),
        }
    }

    fn distance(&mut self, a: &PlacedShape, b: &PlacedShape) -> anyhow::Result<Value> {
        let (pose_a, a) = self.loader.load_placed(a).context("a")?;
        let (pose_b, b) = self.loader.load_placed(b).context("b")?;
        let found = contact(&a.shape(), &pose_a, &b.shape(), &pose_b, R::MAX, &mut self.polytope)?;
        let found = found.ok_or(QueryError::Empty)?;
        Ok(json!({
            "distance": found.distance.to_f64(),
            "normal": found.normal.to_f64(),
            "point_a": found.point_a.to_f64(),
            "point_b": found.point_b.to_f64(),
            "parts": [found.part_a, found.part_b],
            "bounds": [found.lower_bound.to_f64(), found.upper_bound.to_f64()],
            "converged": found.converged,
        }))
    }

    fn ray(&mut self, a: &PlacedShape, ray: &Ray<R>, max_time: R) -> anyhow::Result<Value> {
        let (pose, a) = self.loader.load_placed(a).context("a")?;
        let hit = cast_ray(&a.shape(), &pose, ray, max_time)?;
        Ok(json!({
            "time": hit.map(|hit| hit.time.to_f64()),
            "point": hit.map(|hit| ray.at(hit.time).to_f64()),
            "normal": hit.map(|hit| hit.normal.to_f64()),
            "part": hit.map(|hit| hit.part),
        }))
    }

    fn point(&mut self, a: &PlacedShape, point: Vec3<R>) -> anyhow::Result<Value> {
        let (pose, a) = self.loader.load_placed(a).context("a")?;
        let found = project_point(&a.shape(), &pose, point)?;
        Ok(json!({
            "distance": found.distance.to_f64(),
            "point": found.point.to_f64(),
            "normal": found.normal.to_f64(),
            "part": found.part,
        }))
    }
}

fn hull<R: Real>(points: Vec<[f64; 3]>) -> anyhow::Result<Value> {
    let points: anyhow::Result<Vec<_>> =
        points.into_iter().map(|point| vector("point", point)).collect();
    let hull = Geometry::<R>::hull(&points?)?;
    // The volume itself may be too large or too small for the scalar.
    let (mantissa, exponent) = hull.shape().solid()?.scaled_volume();
    Ok(json!({ "volume": mantissa.to_f64().scale_pow2(exponent) }))
}

fn vector<R: Real>(name: &str, given: [f64; 3]) -> anyhow::Result<Vec3<R>> {
    Vec3::from_f64(given)
        .with_context(|| format!("the {name} {given:?} is outside the range of {}", R::NAME))
}
