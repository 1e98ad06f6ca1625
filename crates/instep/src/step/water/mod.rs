//! Buoyancy and drag, as a force and a torque on each body in water for the coming step.

mod floater;
mod loads;
mod search;

use instep_math::Vec3;
use instep_solver::{BodyKind, Scalar};
use instep_store::Buffer;

use self::floater::Floater;
use self::loads::Loads;
use crate::base::storage::Storage;
use crate::index::Index;
use crate::index::scene::scene;
use crate::query::immersion::{Immersion, surface_normal};
use crate::state::Objects;
use crate::state::contacts::Contacts;

/// The `step` is in seconds. `spare` is scratch, with room for every contact.
#[inline]
pub(super) fn push_bodies<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    index: &Index<R, S>,
    contacts: &Contacts<R, S>,
    spare: &mut impl Buffer<u32>,
    step: R,
) {
    if objects.waters.is_empty() {
        return;
    }
    let (settings, rate) = (objects.rules.settings(), objects.rules.rate());
    let (up, loads) = (surface_normal(settings.gravity), Loads::new(objects, contacts, spare));
    for &place in index.awake.bodies.iter() {
        let (Some(record), Some(body)) =
            (objects.bodies.at(place), objects.solver_bodies.get(place as usize))
        else {
            continue;
        };
        let (scene, waters) = (scene!(objects, index), &*objects.waters);
        let margin = floater::travel(body, &settings, step);
        let immersion = Immersion { scene, waters, body: record, up, margin };
        if record.kind != BodyKind::Dynamic || immersion.colliders().next().is_none() {
            continue;
        }
        let mut floater = Floater::new(immersion, body, &settings, step);
        loads.for_each(objects, place, step, &mut |load| floater.bear(&load));
        let (changes, is_carried) = (floater.changes(), floater.is_carried());
        let Some(body) = objects.solver_bodies.get_mut(place as usize) else { continue };
        let [linear, angular] =
            changes.map(|change: Vec3<R>| change.map(|part| part.saturating_mul(rate)));
        body.apply_acceleration(linear);
        body.apply_angular_acceleration(angular);
        if is_carried {
            body.wake();
        }
    }
}
