//! The rows for characters and vehicles.

use instep_import::live::Directory;
use instep_interface::{BodyId, Error, Ground, VehicleState, View, WheelState};
use serde::Serialize;

use super::Exact;

#[derive(Serialize)]
pub(crate) struct CharacterRow<'a> {
    id: u64,
    name: Option<&'a str>,
    ground: Option<GroundRow>,
    hits: Vec<GroundRow>,
    crushed: bool,
}

#[derive(Serialize)]
pub(crate) struct VehicleRow<'a> {
    id: u64,
    name: Option<&'a str>,
    speed: Exact,
    wheels: Vec<WheelRow>,
}

#[derive(Serialize)]
struct WheelRow {
    ground: Option<GroundRow>,
    compression: Exact,
    spin: Exact,
    steering: Exact,
    load: Exact,
    slip_ratio: Exact,
    slip_angle: Exact,
}

#[derive(Serialize)]
struct GroundRow {
    body: u64,
    point: [Exact; 3],
    normal: [Exact; 3],
}

impl<'a> CharacterRow<'a> {
    pub(crate) fn all(names: &'a Directory, world: View<'_>) -> Vec<Self> {
        world.body_ids().into_iter().flat_map(|id| Self::of(names, world, id)).collect()
    }

    pub(crate) fn of(names: &'a Directory, world: View<'_>, id: BodyId) -> Result<Self, Error> {
        let character = world.character(id)?;
        Ok(Self {
            id: id.to_bits(),
            name: names.body_name(id),
            ground: character.ground.map(GroundRow::of),
            hits: world.character_hits(id)?.into_iter().map(GroundRow::of).collect(),
            crushed: character.is_crushed,
        })
    }
}

impl<'a> VehicleRow<'a> {
    pub(crate) fn all(names: &'a Directory, world: View<'_>) -> Vec<Self> {
        world.vehicles().iter().map(|vehicle| Self::of(names, vehicle)).collect()
    }

    pub(crate) fn of(names: &'a Directory, vehicle: &VehicleState) -> Self {
        Self {
            id: vehicle.body.to_bits(),
            name: names.body_name(vehicle.body),
            speed: Exact(vehicle.speed),
            wheels: vehicle.wheels.iter().map(WheelRow::of).collect(),
        }
    }
}

impl WheelRow {
    fn of(wheel: &WheelState) -> Self {
        Self {
            ground: wheel.ground.map(GroundRow::of),
            compression: Exact(wheel.compression),
            spin: Exact(wheel.spin),
            steering: Exact(wheel.steering),
            load: Exact(wheel.load),
            slip_ratio: Exact(wheel.slip_ratio),
            slip_angle: Exact(wheel.slip_angle),
        }
    }
}

impl GroundRow {
    fn of(Ground { collider, point, normal, .. }: Ground) -> Self {
        let [point, normal] = [point, normal].map(|vector| vector.map(Exact));
        Self { body: collider.body().to_bits(), point, normal }
    }
}
