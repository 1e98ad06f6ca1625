//! Giving a body wheels, changing them and taking them away.

use instep::fixed::{Body, BodyId, BodyKind, Error, Shape, World, real};

use super::bodies::Edit;
use crate::components::VehicleController;

pub(super) fn sync_vehicle(edit: &mut Edit<'_>, wanted: Option<&VehicleController>) {
    let Edit { world, id, record, refusals } = edit;
    let (id, entity) = (*id, record.entity);
    match (&mut record.vehicle, wanted) {
        (None, None) => {}
        (Some(_), None) => {
            refusals.check(entity, world.remove_vehicle(id));
            record.vehicle = None;
        }
        (Some(old), Some(new)) if old.wheels.len() == new.wheels.len() => {
            if old.vehicle != new.vehicle {
                let outcome = world.update_vehicle(id, |vehicle| *vehicle = new.vehicle);
                old.vehicle = refusals.check(entity, outcome).map_or(old.vehicle, |()| new.vehicle);
            }
            let wheels = old.wheels.iter_mut().zip(&new.wheels).zip(0..);
            for ((old, &new), number) in wheels.filter(|((old, new), _)| **old != **new) {
                let outcome = world.update_wheel(id, number, |wheel| *wheel = new);
                *old = refusals.check(entity, outcome).map_or(*old, |()| new);
            }
        }
        (_, Some(new)) => {
            if refusals.check(entity, fit(world, id, new)).is_some() {
                record.vehicle = Some(new.clone());
            }
        }
    }
}

/// Gives a body wheels, in place of any that it has. Those stay unless the new ones are accepted.
fn fit(world: &mut World, body: BodyId, new: &VehicleController) -> Result<(), Error> {
    if world.vehicle(body).is_ok() {
        if world.body(body)?.kind() != BodyKind::Dynamic {
            return Err(Error::NotDynamic(body));
        }
        let mut trial = World::new();
        let chassis = trial.add(Body::dynamic(Shape::sphere(real!(1))))?;
        trial.add_vehicle(chassis, new.vehicle, &new.wheels)?;
        world.remove_vehicle(body)?;
    }
    world.add_vehicle(body, new.vehicle, &new.wheels)
}
