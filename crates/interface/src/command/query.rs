//! Collision queries on shapes that are in no world.
//!
//! Limits saturate, and any other number that the scalar cannot hold is refused by name.

use std::path::Path;

use instep::ccd::{self, Motion, Moving, Options, Outcome};
use instep::math::{Pose, Ray, Real, ScalarKind, Vec3};
use instep::narrowphase::{QueryError, cast_ray, contact, epa, project_point};
use instep::shapes::Geometry;
use instep_import::{PlacedShape, ShapeLoader};

use crate::queries::POLYTOPE_SLOTS;
use crate::{Code, Error};

/// Answers queries in one scalar, and keeps the meshes that it has built.
pub struct Queries(per_scalar!(Workspace));

/// How far apart two shapes are, or how deep in each other.
pub struct Separation {
    pub distance: f64,
    pub normal: [f64; 3],
    pub points: [[f64; 3]; 2],
    pub parts: [u32; 2],
    /// The least and the most that the distance can be.
    pub bounds: [f64; 2],
    pub converged: bool,
}

/// The place on a shape that a ray meets first, or that is nearest to a point.
#[derive(Clone, Copy)]
pub struct SurfacePoint {
    /// The ray's time, or the distance from the point.
    pub measure: f64,
    pub point: [f64; 3],
    pub normal: [f64; 3],
    pub part: u32,
}

/// How the second shape of a sweep moves.
pub struct Sweep {
    pub velocity: [f64; 3],
    pub angular_velocity: [f64; 3],
    pub max_time: Option<f64>,
    pub gap: f64,
    /// By default, the best for the two shapes.
    pub method: Option<Method>,
}

/// A way to find a time of impact.
#[derive(Clone, Copy)]
pub enum Method {
    Closed,
    Linear,
    Conservative,
    Bilateral,
    Spheres,
}

/// What came of a sweep.
pub struct Swept {
    /// `miss`, `hit`, `overlap` or `unfinished`.
    pub status: &'static str,
    pub impact: Option<Impact>,
}

/// When and where two shapes first touch.
#[derive(Clone, Copy)]
pub struct Impact {
    pub time: f64,
    pub point: [f64; 3],
    pub normal: [f64; 3],
    pub parts: [u32; 2],
}

impl Queries {
    /// Meshes are looked for in `folder`.
    pub fn new(scalar: ScalarKind, folder: &Path) -> Self {
        Self(in_scalar!(scalar, |R| Workspace::<R> {
            loader: ShapeLoader::new(folder),
            polytope: vec![epa::Slot::EMPTY; POLYTOPE_SLOTS],
        }))
    }

    pub fn distance(&mut self, a: &PlacedShape, b: &PlacedShape) -> Result<Separation, Error> {
        dispatch!(&mut self.0, |workspace| workspace.distance(a, b))
    }

    pub fn ray(
        &mut self,
        a: &PlacedShape,
        ray: [[f64; 3]; 2],
        max_time: Option<f64>,
    ) -> Result<Option<SurfacePoint>, Error> {
        dispatch!(&mut self.0, |workspace| workspace.ray(a, ray, max_time))
    }

    pub fn point(&mut self, a: &PlacedShape, point: [f64; 3]) -> Result<SurfacePoint, Error> {
        dispatch!(&mut self.0, |workspace| workspace.point(a, point))
    }

    pub fn sweep(&mut self, shapes: [&PlacedShape; 2], sweep: &Sweep) -> Result<Swept, Error> {
        dispatch!(&mut self.0, |workspace| workspace.sweep(shapes, sweep))
    }

    pub fn hull_volume(&self, points: &[[f64; 3]]) -> Result<f64, Error> {
        with_scalar!(self.0.scalar(), |R| hull_volume::<R>(points))
    }
}

struct Workspace<R: Real> {
    loader: ShapeLoader<R>,
    polytope: Vec<epa::Slot<R>>,
}

impl<R: Real> Workspace<R> {
    #[inline(never)]
    fn load(&mut self, name: &str, shape: &PlacedShape) -> Result<(Pose<R>, Geometry<R>), Error> {
        let named = |error| Error::new(Code::Import, &format_args!("{name}: {error}"));
        self.loader.load_placed(shape).map_err(named)
    }

    #[inline(never)]
    fn distance(&mut self, a: &PlacedShape, b: &PlacedShape) -> Result<Separation, Error> {
        let ((pose_a, a), (pose_b, b)) = (self.load("a", a)?, self.load("b", b)?);
        let found = contact(&a.shape(), &pose_a, &b.shape(), &pose_b, R::MAX, &mut self.polytope)?;
        let found = found.ok_or(QueryError::Empty)?;
        Ok(Separation {
            distance: found.distance.to_f64(),
            normal: found.normal.to_f64(),
            points: [found.point_a.to_f64(), found.point_b.to_f64()],
            parts: [found.part_a, found.part_b],
            bounds: [found.lower_bound.to_f64(), found.upper_bound.to_f64()],
            converged: found.converged,
        })
    }

    #[inline(never)]
    fn ray(
        &mut self,
        a: &PlacedShape,
        [origin, direction]: [[f64; 3]; 2],
        max_time: Option<f64>,
    ) -> Result<Option<SurfacePoint>, Error> {
        let ray = Ray::new(vector("origin", origin)?, vector("direction", direction)?);
        let (pose, a) = self.load("a", a)?;
        let hit = cast_ray(&a.shape(), &pose, &ray, limit(max_time))?;
        Ok(hit.map(|hit| SurfacePoint {
            measure: hit.time.to_f64(),
            point: ray.at(hit.time).to_f64(),
            normal: hit.normal.to_f64(),
            part: hit.part,
        }))
    }

    #[inline(never)]
    fn point(&mut self, a: &PlacedShape, point: [f64; 3]) -> Result<SurfacePoint, Error> {
        let (point, (pose, a)) = (vector("point", point)?, self.load("a", a)?);
        let found = project_point(&a.shape(), &pose, point)?;
        Ok(SurfacePoint {
            measure: found.distance.to_f64(),
            point: found.point.to_f64(),
            normal: found.normal.to_f64(),
            part: found.part,
        })
    }

    #[inline(never)]
    fn sweep(&mut self, [a, b]: [&PlacedShape; 2], sweep: &Sweep) -> Result<Swept, Error> {
        let ((pose_a, a), (pose_b, b)) = (self.load("a", a)?, self.load("b", b)?);
        let flight = Motion::linear(pose_b, vector("velocity", sweep.velocity)?)
            .spinning(vector("angular_velocity", sweep.angular_velocity)?, Vec3::ZERO);
        let options =
            Options::until(limit(sweep.max_time)).with_gap(R::saturating_from_f64(sweep.gap));
        let method = match sweep.method {
            None => ccd::time_of_impact,
            Some(Method::Closed) => ccd::closed_form,
            Some(Method::Linear) => ccd::linear_sweep,
            Some(Method::Conservative) => ccd::conservative_advancement,
            Some(Method::Bilateral) => ccd::bilateral_advancement,
            Some(Method::Spheres) => ccd::swept_spheres,
        };
        let (a, b) = (a.shape(), b.shape());
        let outcome =
            method(&Moving::new(&a, Motion::still(pose_a)), &Moving::new(&b, flight), &options)?;
        let status = match outcome {
            Outcome::Miss => "miss",
            Outcome::Hit(_) => "hit",
            Outcome::Overlap(_) => "overlap",
            Outcome::Unfinished(_) => "unfinished",
        };
        let impact = outcome.impact().map(|impact| Impact {
            time: impact.time.to_f64(),
            point: impact.point.to_f64(),
            normal: impact.normal.to_f64(),
            parts: [impact.part_a, impact.part_b],
        });
        Ok(Swept { status, impact })
    }
}

#[inline(never)]
fn hull_volume<R: Real>(given: &[[f64; 3]]) -> Result<f64, Error> {
    let mut points = Vec::with_capacity(given.len());
    for &point in given {
        points.push(vector("point", point)?);
    }
    let hull = Geometry::<R>::hull(&points)?;
    // The volume itself may be too large or too small for the scalar.
    let (mantissa, exponent) = hull.shape().solid()?.scaled_volume();
    Ok(mantissa.to_f64().scale_pow2(exponent))
}

fn limit<R: Real>(given: Option<f64>) -> R {
    given.map_or(R::MAX, R::saturating_from_f64)
}

#[inline(never)]
fn vector<R: Real>(name: &str, given: [f64; 3]) -> Result<Vec3<R>, Error> {
    Vec3::from_f64(given).ok_or_else(|| {
        let message = format_args!("the {name} {given:?} is outside the range of {}", R::NAME);
        Error::new(Code::OutOfRange, &message)
    })
}
