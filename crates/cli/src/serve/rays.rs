//! Rays in batches, against rigid and soft bodies alike.

use instep_import::live::{Label, Whole};
use instep_interface::{BodyId, Filter, Number, Ray, Vector};
use serde::{Deserialize, Serialize};

use super::failure::{Failure, Kind, within};
use super::limits;
use super::session::Session;
use crate::rows::Exact;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RaySpec {
    origin: [Exact; 3],
    direction: [Exact; 3],
    max_time: Option<Exact>,
    /// The layers that it meets.
    mask: Option<Vec<Whole>>,
    #[serde(default)]
    sensors: bool,
    /// A body that it passes through, such as the one that casts it.
    ignore: Option<Label>,
}

#[derive(Serialize)]
pub(super) struct HitRow<'a> {
    body: u64,
    name: Option<&'a str>,
    time: Exact,
    point: [Exact; 3],
    normal: [Exact; 3],
    #[serde(flatten)]
    feature: Feature,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Feature {
    Rigid { collider: u32, part: u32 },
    Soft { element: u32, particle: u32 },
}

pub(super) fn cast<'a>(
    session: &'a Session,
    rays: &[RaySpec],
) -> Result<Vec<Option<HitRow<'a>>>, Failure> {
    within(rays.len(), limits::RAYS, "rays in a request")?;
    let hits = rays.iter().enumerate().map(|(item, ray)| {
        session.check_time()?;
        ray.cast(session).map_err(|failure| failure.at(format_args!("rays[{item}]")))
    });
    hits.collect()
}

impl RaySpec {
    fn cast<'a>(&self, session: &'a Session) -> Result<Option<HitRow<'a>>, Failure> {
        let (world, filter) = (session.view(), self.filter(session)?);
        let row = |body: BodyId, time, [point, normal]: [Vector; 2], feature| HitRow {
            body: body.to_bits(),
            name: session.names().body_name(body),
            time: Exact(time),
            point: point.map(Exact),
            normal: normal.map(Exact),
            feature,
        };
        let mut ray = Ray {
            origin: self.origin.map(|number| number.0),
            direction: self.direction.map(|number| number.0),
            max_time: self.max_time.map_or(Number::MAX, |number| number.0),
        };
        let rigid = world.cast_ray(&ray, filter)?.map(|hit| {
            ray.max_time = hit.time;
            let feature = Feature::Rigid { collider: hit.collider.ordinal(), part: hit.part };
            row(hit.collider.body(), hit.time, [hit.point, hit.normal], feature)
        });
        let soft = world.cast_ray_soft(&ray, filter)?.map(|hit| {
            let feature = Feature::Soft { element: hit.element, particle: hit.particle };
            row(hit.body, hit.time, [hit.point, hit.normal], feature)
        });
        Ok(soft.or(rigid))
    }

    fn filter(&self, session: &Session) -> Result<Filter<'static>, Failure> {
        let mut filter = if self.sensors { Filter::SOLIDS.with_sensors() } else { Filter::SOLIDS };
        if let Some(layers) = &self.mask {
            let bits =
                layers.iter().try_fold(0, |bits, layer| Some(bits | 1_u32.checked_shl(layer.0)?));
            let refusal = || Kind::InvalidParams.because("layers run from 0 to 31");
            filter = filter.on_layers(bits.ok_or_else(refusal)?);
        }
        if let Some(label) = &self.ignore {
            filter = filter.without_body(session.body(label)?);
        }
        Ok(filter)
    }
}
