//! Removing, adding and changing joints, once their bodies are in place.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use instep::fixed::{BodyId, JointId};

use super::order;
use crate::components::Serial;
use crate::joint::BodyJoint;
use crate::ledger::JointRecord;
use crate::physics::Physics;
use crate::refusal::Cause;

type Joints<'w, 's> = Query<'w, 's, (Entity, &'static Serial, &'static mut BodyJoint)>;

/// An entity that bevy_ggrs has despawned may linger, hidden, until its frame is confirmed. That is
/// at another time on each peer, so `living` is a query, to which such an entity is gone at once.
pub(crate) fn sync_joints(
    mut physics: ResMut<Physics>,
    mut joints: Joints<'_, '_>,
    living: Query<'_, '_, (), Allow<Disabled>>,
    mut commands: Commands<'_, '_>,
) {
    let mut severed = EntityHashSet::new();
    for (entity, _, joint) in &joints {
        if let Some(&gone) = joint.bodies.iter().find(|&&body| !living.contains(body)) {
            commands.entity(entity).try_remove::<BodyJoint>();
            severed.insert(entity);
            if physics.joint_id(entity).is_err() {
                physics.bridge.refusals.refuse(entity, Cause::NoBody(gone));
            }
        }
    }

    remove_unwanted(&mut physics, &joints);
    add_new(&mut physics, &mut joints, &severed);

    let records = physics.bridge.ledger.joints.iter();
    for (id, entity) in records.map(|(&id, record)| (id, record.entity)).collect::<Vec<_>>() {
        if let Ok((_, _, joint)) = joints.get_mut(entity) {
            let outcome = update(&mut physics, id, joint);
            physics.bridge.refusals.check(entity, outcome);
        }
    }
}

/// Removes the joints whose components or bodies have gone or been replaced.
fn remove_unwanted(physics: &mut Physics, joints: &Joints<'_, '_>) {
    let Physics { world, bridge } = physics;
    let stays = |id, record: &JointRecord| {
        let bodies = joints.get(record.entity).map(|(_, _, joint)| joint.bodies);
        bodies == Ok(record.joint.bodies) && world.joint(id).is_ok()
    };
    let unwanted = bridge.ledger.joints.iter().filter(|&(&id, record)| !stays(id, record));
    for id in unwanted.map(|(&id, _)| id).collect::<Vec<_>>() {
        // This fails for a joint that has gone with one of its bodies.
        world.remove_joint(id).ok();
        bridge.ledger.remove_joint(id);
    }
}

/// Adds joints without their couplings, whose leaders may be yet to come.
fn add_new(physics: &mut Physics, joints: &mut Joints<'_, '_>, severed: &EntityHashSet) {
    let mut new = Vec::new();
    for (entity, &serial, joint) in joints {
        if physics.joint_id(entity).is_err() && !severed.contains(&entity) {
            let bodies = body_ids(physics, &joint);
            if let Some(bodies) = physics.bridge.refusals.check(entity, bodies) {
                new.push((joint.between(bodies), serial, entity, joint));
            }
        }
    }
    new.sort_by_cached_key(|(definition, serial, _, joint)| {
        let coupling = joint.coupling.map(|coupling| coupling.led_by(0));
        order::of_joint(definition, coupling, *serial)
    });

    let Physics { world, bridge } = physics;
    for (definition, _, entity, mut joint) in new {
        let added = world.add_joint(definition).and_then(|id| world.joint(id));
        if let Some(added) = bridge.refusals.check(entity, added) {
            joint.mount = added.definition().mount;
            let joint = BodyJoint { coupling: None, ..*joint };
            bridge.ledger.insert_joint(added.id(), JointRecord { entity, joint });
        }
    }
}

fn update(physics: &mut Physics, id: JointId, mut joint: Mut<'_, BodyJoint>) -> Result<(), Cause> {
    let Some(&JointRecord { entity, joint: old }) = physics.bridge.ledger.joints.get(&id) else {
        return Ok(());
    };
    let coupling = match joint.coupling.map(|each| (each, physics.joint_id(each.leader))) {
        None => None,
        Some((coupling, Ok(leader))) => Some(coupling.led_by(leader)),
        // The leader was there and has gone.
        Some((coupling, Err(_))) if old.coupling.is_some_and(|it| it.leader == coupling.leader) => {
            joint.coupling = None;
            None
        }
        Some((_, Err(cause))) => return Err(cause),
    };
    // A leader that was added again has a new id, though no component has changed.
    let held = physics.world.joint(id)?.definition();
    if *joint != old || held.coupling != coupling {
        let mut definition = joint.between(held.bodies);
        (definition.index, definition.coupling) = (held.index, coupling);
        physics.world.update_joint(id, |joint| *joint = definition)?;
        joint.mount = physics.world.joint(id)?.definition().mount;
        physics.bridge.ledger.insert_joint(id, JointRecord { entity, joint: *joint });
    }
    Ok(())
}

fn body_ids(physics: &Physics, joint: &BodyJoint) -> Result<[BodyId; 2], Cause> {
    let [first, second] = joint.bodies.map(|body| physics.body_id(body));
    Ok([first?, second?])
}
