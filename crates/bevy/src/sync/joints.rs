//! Removing, adding and changing joints, once their bodies are in place.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use instep::fixed::{BodyId, JointId};

use super::order::{self, NewJoint};
use crate::components::Serial;
use crate::joint::BodyJoint;
use crate::ledger::JointRecord;
use crate::physics::{Bridge, Physics};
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

    remove_unwanted(&mut physics, &joints, &severed);
    add_new(&mut physics, &mut joints, &severed);

    let records = physics.bridge.ledger.joints.iter();
    for (id, entity) in records.map(|(&id, record)| (id, record.entity)).collect::<Vec<_>>() {
        if let Ok((_, _, joint)) = joints.get_mut(entity) {
            let outcome = update(&mut physics, id, joint);
            physics.bridge.refusals.check(entity, outcome);
        }
    }
}

/// Removes the joints whose components or bodies have gone.
fn remove_unwanted(physics: &mut Physics, joints: &Joints<'_, '_>, severed: &EntityHashSet) {
    let Physics { world, bridge } = physics;
    let stays = |id, record: &JointRecord| {
        joints.contains(record.entity)
            && !severed.contains(&record.entity)
            && world.joint(id).is_ok()
    };
    let unwanted = bridge.ledger.joints.iter().filter(|&(&id, record)| !stays(id, record));
    for id in unwanted.map(|(&id, _)| id).collect::<Vec<_>>() {
        // This fails for a joint that has gone with one of its bodies.
        world.remove_joint(id).ok();
        bridge.ledger.remove_joint(id);
    }
}

/// Adds joints without their couplings, whose leaders may be yet to come. A joint that names other bodies
/// than it did is new too, and takes the old one's place once it is accepted.
fn add_new(physics: &mut Physics, joints: &mut Joints<'_, '_>, severed: &EntityHashSet) {
    let mut new = Vec::new();
    for (entity, &serial, joint) in &*joints {
        let held =
            physics.joint_id(entity).ok().and_then(|id| physics.bridge.ledger.joints.get(&id));
        if held.is_none_or(|held| held.joint.bodies != joint.bodies) && !severed.contains(&entity) {
            let bodies = body_ids(physics, joint);
            if let Some(bodies) = physics.bridge.refusals.check(entity, bodies) {
                let (definition, coupling) = (joint.between(bodies), joint.coupling);
                new.push(NewJoint { entity, serial, definition, coupling });
            }
        }
    }
    let Physics { world, bridge: Bridge { ledger, refusals, .. } } = physics;
    order::sort_joints(&mut new, &ledger.joint_ids);

    for NewJoint { entity, definition, .. } in new {
        let Ok((_, _, mut joint)) = joints.get_mut(entity) else { continue };
        let added = world.add_joint(definition).and_then(|id| world.joint(id));
        let Some(added) = refusals.check(entity, added) else { continue };
        let id = added.id();
        joint.mount = added.definition().mount;
        if let Some(&old) = ledger.joint_ids.get(&entity) {
            refusals.check(entity, world.remove_joint(old));
            ledger.remove_joint(old);
        }
        ledger.insert_joint(
            id,
            JointRecord { entity, joint: BodyJoint { coupling: None, ..*joint } },
        );
    }
}

fn update(physics: &mut Physics, id: JointId, mut joint: Mut<'_, BodyJoint>) -> Result<(), Cause> {
    let Some(&JointRecord { entity, joint: old }) = physics.bridge.ledger.joints.get(&id) else {
        return Ok(());
    };
    if joint.bodies != old.bodies {
        // Its replacement was refused.
        return Ok(());
    }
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
