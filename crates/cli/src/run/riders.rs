//! The rows of a report for characters and vehicles.

use instep_interface::{Ground, Number, Scene, View, WheelState};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct CharacterRow<'a> {
    id: u32,
    name: Option<&'a str>,
    ground: Option<GroundRow>,
    hits: Vec<GroundRow>,
    crushed: bool,
}

#[derive(Serialize)]
pub(super) struct VehicleRow<'a> {
    id: u32,
    name: Option<&'a str>,
    speed: f64,
    wheels: Vec<WheelRow>,
}

#[derive(Serialize)]
struct WheelRow {
    ground: Option<GroundRow>,
    compression: f64,
    spin: f64,
    steering: f64,
    load: f64,
    slip_ratio: f64,
    slip_angle: f64,
}

#[derive(Serialize)]
struct GroundRow {
    body: u32,
    point: [f64; 3],
    normal: [f64; 3],
}

impl<'a> CharacterRow<'a> {
    pub(super) fn all(scene: &'a Scene, world: View<'_>) -> Vec<Self> {
        let characters = world.body_ids().into_iter().flat_map(|id| world.character(id));
        let rows = characters.map(|each| Self {
            id: each.body.index(),
            name: scene.body_name(each.body),
            ground: each.ground.map(GroundRow::of),
            hits: world
                .character_hits(each.body)
                .into_iter()
                .flatten()
                .map(GroundRow::of)
                .collect(),
            crushed: each.is_crushed,
        });
        rows.collect()
    }
}

impl<'a> VehicleRow<'a> {
    pub(super) fn all(scene: &'a Scene, world: View<'_>) -> Vec<Self> {
        let rows = world.vehicles().into_iter().map(|each| Self {
            id: each.body.index(),
            name: scene.body_name(each.body),
            speed: each.speed.to_f64(),
            wheels: each.wheels.iter().map(WheelRow::of).collect(),
        });
        rows.collect()
    }
}

impl WheelRow {
    fn of(wheel: &WheelState) -> Self {
        Self {
            ground: wheel.ground.map(GroundRow::of),
            compression: wheel.compression.to_f64(),
            spin: wheel.spin.to_f64(),
            steering: wheel.steering.to_f64(),
            load: wheel.load.to_f64(),
            slip_ratio: wheel.slip_ratio.to_f64(),
            slip_angle: wheel.slip_angle.to_f64(),
        }
    }
}

impl GroundRow {
    fn of(Ground { collider, point, normal, .. }: Ground) -> Self {
        let [point, normal] = [point, normal].map(|vector| vector.map(Number::to_f64));
        Self { body: collider.body().index(), point, normal }
    }
}
