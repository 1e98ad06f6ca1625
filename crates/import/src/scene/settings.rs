//! The `[world]` table.

use instep::{Capacity, Heap, Locks, Scalar, World};
use instep_math::Aabb;
use serde::Deserialize;

use super::blame::{Fault, Within};
use crate::value::{Number, Tuple, Vector, Whole, set};

/// The largest id of a body or a joint. Every id below one in use takes room.
pub(super) const MAX_ID: u32 = (1 << 18) - 1;

/// The ceiling of a scene's world. It turns thousands of bodies at one point, or one enormous id,
/// into an error before memory runs out.
pub const SCENE_CEILING: Capacity = {
    let mut ceiling = Capacity::UNLIMITED;
    (ceiling.bodies, ceiling.joints) = (MAX_ID as usize + 1, MAX_ID as usize + 1);
    (ceiling.pairs, ceiling.contacts, ceiling.overlaps) = (1 << 23, 1 << 21, 1 << 23);
    ceiling
};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of settings")]
pub(super) struct WorldSpec {
    gravity: Option<Vector>,
    rate: Option<Whole>,
    substeps: Option<Whole>,
    bounce_speed: Option<Number>,
    sleep: Option<bool>,
    sleep_speed: Option<Number>,
    sleep_time: Option<Number>,
    bounds: Option<Tuple<Vector, 2>>,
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
    pub(super) fn build<R: Scalar>(&self) -> Result<World<R, Heap>, Fault> {
        let mut world = World::new();
        world.set_ceiling(SCENE_CEILING);
        world.update_settings(|settings| {
            settings.gravity = self.gravity.map_or(settings.gravity, Vector::get);
            settings.rate = self.rate.map_or(settings.rate, |rate| rate.0);
            settings.substeps = self.substeps.map_or(settings.substeps, |substeps| substeps.0);
            settings.sleep = self.sleep.unwrap_or(settings.sleep);
            set(&mut settings.bounce_speed, self.bounce_speed);
            set(&mut settings.sleep_speed, self.sleep_speed);
            set(&mut settings.sleep_time, self.sleep_time);
        })?;
        if let Some(Tuple([min, max])) = self.bounds {
            world.set_bounds(Aabb::new(min.get(), max.get())).at("bounds")?;
        }
        Ok(world)
    }
}
