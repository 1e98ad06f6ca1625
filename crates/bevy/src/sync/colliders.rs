//! Changing, adding and removing the colliders of a body.

use std::collections::{BTreeMap, BTreeSet};

use instep::fixed::{Collider, ColliderId, Number, Real, Shape};

use super::bodies::Edit;
use super::order;
use super::wanted::WantedBody;
use crate::ledger::{ColliderRecord, Owner};

/// Removal comes last, so that a dynamic body which swaps its only collider is never without mass.
pub(super) fn sync_colliders(
    edit: &mut Edit<'_>,
    wanted: &WantedBody<'_>,
    retired: &mut BTreeMap<ColliderId, Owner>,
) {
    let Edit { world, id: body, record, refusals } = edit;
    let (entity, colliders) = (record.entity, &mut record.colliders);

    let mut unwanted = Vec::new();
    for (&id, record) in colliders.iter_mut() {
        let owner = record.owner(entity);
        match wanted.collider(record.attached) {
            None => unwanted.push((id, owner)),
            Some(new) if is_same(new, &record.collider) => {}
            Some(new) => {
                let outcome = world.update_collider(id, |collider| collider.clone_from(new));
                if refusals.check(owner.collider, outcome).is_some() {
                    record.collider.clone_from(new);
                }
            }
        }
    }

    if colliders.len() - unwanted.len() < wanted.collider_count() {
        let present: BTreeSet<_> = colliders.values().map(|record| record.attached).collect();
        let new = order::colliders(wanted).into_iter().filter(|(each, _)| !present.contains(each));
        for (attached, collider) in new {
            let outcome = world.add_collider(*body, collider.clone());
            if let Some(id) = refusals.check(attached.unwrap_or(entity), outcome) {
                colliders.insert(id, ColliderRecord { attached, collider: collider.clone() });
            }
        }
    }

    for (id, owner) in unwanted {
        if refusals.check(owner.collider, world.remove_collider(id)).is_some() {
            colliders.remove(&id);
            retired.insert(id, owner);
        }
    }
}

/// As `==`, which would read the whole of a mesh in every step. Tables on the heap are compared by
/// their fingerprints instead.
fn is_same(a: &Collider, b: &Collider) -> bool {
    let without_geometry = |collider: &Collider| {
        let mut collider = collider.clone();
        collider.geometry = Shape::sphere(<Number as Real>::ONE).into();
        collider
    };
    if a.geometry.is_shared() && b.geometry.is_shared() {
        a.geometry.fingerprint() == b.geometry.fingerprint()
            && without_geometry(a) == without_geometry(b)
    } else {
        a == b
    }
}
