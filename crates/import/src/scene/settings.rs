//! The `[world]` table, and `world` in a change.

use instep::{Heap, Locks, Scalar, World};
use instep_math::Aabb;
use serde::Deserialize;

use super::location::{Fault, Within};
use crate::value::{Number, Tuple, Vector, Whole, set};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of settings")]
pub(super) struct WorldSpec {
    gravity: Option<Vector>,
    rate: Option<Whole>,
    substeps: Option<Whole>,
    max_substeps: Option<Whole>,
    bounce_speed: Option<Number>,
    sleep: Option<bool>,
    sleep_speed: Option<Number>,
    sleep_time: Option<Number>,
    bounds: Option<Tuple<Vector, 2>>,
    collision_events: Option<bool>,
    /// The default for every body.
    pub(super) plane: Option<PlaneMode>,
}

/// The plane that a body keeps to.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum PlaneMode {
    None,
    Xy,
    Xz,
    Yz,
}

impl PlaneMode {
    pub(super) fn locks(self) -> Locks {
        match self {
            Self::None => Locks::NONE,
            Self::Xy => Locks::PLANE_XY,
            Self::Xz => Locks::PLANE_XZ,
            Self::Yz => Locks::PLANE_YZ,
        }
    }
}

impl WorldSpec {
    pub(super) fn apply<R: Scalar>(&self, world: &mut World<R, Heap>) -> Result<(), Fault> {
        world.update_settings(|settings| {
            settings.gravity = self.gravity.map_or(settings.gravity, Vector::get);
            settings.rate = self.rate.map_or(settings.rate, |rate| rate.0);
            settings.substeps = self.substeps.map_or(settings.substeps, |substeps| substeps.0);
            settings.max_substeps = self.max_substeps.map_or(settings.max_substeps, |most| most.0);
            settings.sleep = self.sleep.unwrap_or(settings.sleep);
            set(&mut settings.bounce_speed, self.bounce_speed);
            set(&mut settings.sleep_speed, self.sleep_speed);
            set(&mut settings.sleep_time, self.sleep_time);
        })?;
        if let Some(Tuple([min, max])) = self.bounds {
            world.set_bounds(Aabb::new(min.get(), max.get())).at("bounds")?;
        }
        if let Some(on) = self.collision_events.filter(|&on| on != world.has_collision_events()) {
            world.set_collision_events(on).at("collision_events")?;
        }
        Ok(())
    }
}
