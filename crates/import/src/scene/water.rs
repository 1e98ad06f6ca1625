//! `[[water]]` tables, and `water` in a change.

use instep::{Heap, Scalar, Water, World};
use instep_math::{Aabb, Real};
use serde::Deserialize;

use super::collider::LayerSet;
use super::location::{Fault, Within};
use crate::value::{Number, Tuple, Vector, Whole, set};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of water")]
pub(super) struct WaterSpec {
    number: Option<Whole>,
    bounds: Option<Tuple<Vector, 2>>,
    density: Option<Number>,
    linear_drag: Option<Number>,
    angular_drag: Option<Number>,
    current: Option<Vector>,
    mask: Option<LayerSet>,
    #[serde(default)]
    remove: bool,
}

impl WaterSpec {
    /// As the table at this place in the file.
    pub(super) fn add_to<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        place: usize,
    ) -> Result<(), Fault> {
        let number = self.number.map_or(place as u32, |number| number.0);
        if self.remove {
            return Err(Fault::new("only a change can remove water")).at("remove");
        }
        if world.water(number).is_ok() {
            return Err(Fault::new(format!("two volumes of water have the number {number}")))
                .at("number");
        }
        Ok(world.set_water(number, self.over(None)?)?)
    }

    /// As a change, which keeps what it does not name.
    pub(super) fn change<R: Scalar>(&self, world: &mut World<R, Heap>) -> Result<(), Fault> {
        let number = self.number.map_or(0, |number| number.0);
        if self.remove {
            return Ok(world.remove_water(number)?);
        }
        let water = self.over(world.water(number).ok().copied())?;
        Ok(world.set_water(number, water)?)
    }

    fn over<R: Real>(&self, old: Option<Water<R>>) -> Result<Water<R>, Fault> {
        let bounds = self.bounds.map(|Tuple([min, max])| Aabb::new(min.get(), max.get()));
        let mut water =
            old.or(bounds.map(Water::new)).ok_or_else(|| Fault::new("new water needs `bounds`"))?;
        water.bounds = bounds.unwrap_or(water.bounds);
        set(&mut water.density, self.density);
        set(&mut water.linear_drag, self.linear_drag);
        set(&mut water.angular_drag, self.angular_drag);
        water.current = self.current.map_or(water.current, Vector::get);
        water.mask = self.mask.map_or(water.mask, |set| set.0);
        Ok(water)
    }
}
