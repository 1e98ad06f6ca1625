//! One step, and what it leaves in the components and the messages.

use bevy_ecs::prelude::*;
use instep::fixed::Event;

use crate::components::RigidBody;
use crate::events::PhysicsEvent;
use crate::joint::BodyJoint;
use crate::physics::{Bridge, Physics};
use crate::refusal::Refusal;

pub(crate) fn step(
    mut physics: ResMut<Physics>,
    mut commands: Commands,
    #[cfg(feature = "threads")] threads: Option<Res<crate::PhysicsThreads>>,
) {
    let Physics { world, bridge: Bridge { ledger, events, refusals, .. } } = &mut *physics;
    events.clear();
    let outcome = cfg_select! {
        feature = "threads" => match threads {
            Some(threads) => world.step_on(&*threads.0),
            None => world.step(),
        },
        _ => world.step(),
    };
    if refusals.check(None, outcome).is_none() {
        return;
    }
    events.extend(world.events().iter().filter_map(|event| PhysicsEvent::of(event, ledger)));
    ledger.retired.clear();
    for event in world.events() {
        if let Event::JointBroke(id) = *event
            && let Some(record) = ledger.remove_joint(id)
        {
            commands.entity(record.entity).try_remove::<BodyJoint>();
        }
    }
}

/// Copies what the world itself changes to each component and to its record alike, so that the two
/// next differ only by what the game changes. A body at rest does not set off change detection.
pub(crate) fn write_back(mut physics: ResMut<Physics>, mut components: Query<&mut RigidBody>) {
    let Physics { world, bridge } = &mut *physics;
    for (&id, record) in &mut bridge.ledger.bodies {
        let (Ok(body), Ok(mut component)) = (world.body(id), components.get_mut(record.entity))
        else {
            continue;
        };
        macro_rules! copy {
            ($($field:ident = $value:expr;)*) => {$(
                record.body.$field = $value;
                if component.$field != record.body.$field {
                    component.$field = record.body.$field;
                }
            )*};
        }
        copy! {
            pose = body.pose();
            velocity = body.velocity();
            angular_velocity = body.angular_velocity();
            enabled = body.is_enabled();
        }

        // A character that crouches has another capsule.
        if record.character.is_some()
            && let Some((&first, own)) = record.colliders.iter_mut().next()
            && let Ok(held) = world.collider(first)
            && own.attached.is_none()
            && own.collider.geometry != held.geometry
            && let Some(collider) = &mut component.collider
        {
            own.collider.geometry.clone_from(&held.geometry);
            collider.geometry.clone_from(&held.geometry);
        }
    }
}

pub(crate) fn report(
    mut physics: ResMut<Physics>,
    mut events: MessageWriter<PhysicsEvent>,
    mut refusals: MessageWriter<Refusal>,
) {
    events.write_batch(physics.events().iter().copied());
    for refusal in physics.bridge.refusals.settle() {
        log::warn!("{refusal}");
        refusals.write(refusal);
    }
}
