//! Reads the engine's world, and checks that it is what the components say.

use bevy::prelude::*;
use instep_bevy::fixed::{BodyId, Collider, ColliderId};
use instep_bevy::{
    AttachedCollider, BodyJoint, CharacterController, FollowTransform, Physics, RigidBody,
    VehicleController,
};

/// How many objects were found as their components describe them.
#[derive(Debug, Default)]
pub(crate) struct Census {
    pub(crate) bodies: usize,
    pub(crate) attached: usize,
    pub(crate) joints: usize,
    pub(crate) couplings: usize,
    pub(crate) characters: usize,
    pub(crate) vehicles: usize,
    pub(crate) followers: usize,
    pub(crate) refusals: usize,
}

impl Census {
    /// Each component must be in the world or be refused, and the world must hold nothing else.
    pub(crate) fn take(&mut self, world: &World) {
        let physics = world.resource::<Physics>();
        let is_refused = |entity| physics.refusals().iter().any(|it| it.entity == Some(entity));
        self.refusals += physics.refusals().len();

        for entity in world.iter_entities().filter(|entity| !is_refused(entity.id())) {
            if entity.contains::<RigidBody>() {
                self.check_body(physics, entity);
            }
            if let Some(joint) = entity.get::<BodyJoint>() {
                self.check_joint(physics, entity.id(), joint);
            }
            if let Some(AttachedCollider(wanted)) = entity.get() {
                let carrier = carrier(world, entity.id());
                let Ok(body) = physics.body_id(carrier) else {
                    assert!(is_refused(carrier));
                    continue;
                };
                let id = find(physics, body, wanted).expect("an attached collider is missing");
                assert_eq!(physics.owner(id).collider, entity.id());
                self.attached += 1;
            }
        }

        for body in physics.world().bodies() {
            let entity = physics.entity(body.id()).unwrap();
            let own = world.get::<RigidBody>(entity).unwrap().collider.as_ref();
            for (id, held) in physics.world().colliders(body.id()) {
                let owner = physics.owner(id).collider;
                let attached = world.get::<AttachedCollider>(owner).map(|it| &it.0);
                let parent = carrier(world, owner);
                let is_wanted = own == Some(held) || (attached == Some(held) && parent == entity);
                assert!(is_wanted || is_refused(owner), "{id} is left over");
            }
        }
        let joints = world.iter_entities().filter(|entity| entity.contains::<BodyJoint>());
        let present = joints.filter(|entity| physics.joint(entity.id()).is_ok());
        assert_eq!(present.count(), physics.world().joints().count());
    }

    fn check_body(&mut self, physics: &Physics, entity: EntityRef<'_>) {
        let (RigidBody(wanted), body) = (entity.get().unwrap(), physics.body(entity.id()).unwrap());
        assert_eq!((body.kind(), body.pose()), (wanted.kind, wanted.pose));
        assert_eq!(body.linear_damping(), wanted.linear_damping);
        assert!(wanted.collider.iter().all(|own| find(physics, body.id(), own).is_some()));

        let controls = physics.character(entity.id()).ok().map(|state| state.controls);
        assert_eq!(controls, entity.get::<CharacterController>().map(|it| it.0));
        let vehicle = physics.vehicle(entity.id()).ok().map(|vehicle| {
            let wheels: Vec<_> = vehicle.wheels().map(|wheel| wheel.definition()).collect();
            VehicleController::new(vehicle.definition(), wheels)
        });
        assert_eq!(vehicle.as_ref(), entity.get());

        self.bodies += 1;
        self.followers += usize::from(entity.contains::<FollowTransform>());
        self.characters += usize::from(controls.is_some());
        self.vehicles += usize::from(vehicle.is_some());
    }

    fn check_joint(&mut self, physics: &Physics, entity: Entity, wanted: &BodyJoint) {
        let held = physics.joint(entity).unwrap().definition();
        assert_eq!(held.bodies.map(|body| physics.entity(body)), wanted.bodies.map(Some));
        assert_eq!((held.kind, held.break_force), (wanted.kind, wanted.break_force));
        let coupling =
            wanted.coupling.and_then(|it| Some(it.led_by(physics.joint_id(it.leader).ok()?)));
        assert_eq!(held.coupling, coupling);
        self.joints += 1;
        self.couplings += usize::from(coupling.is_some());
    }

    /// A game that never made one of these would prove nothing about it.
    pub(crate) fn assert_varied(&self) {
        let Self { bodies, attached, joints, couplings, characters, vehicles, followers, refusals } =
            *self;
        let counts =
            [bodies, attached, joints, couplings, characters, vehicles, followers, refusals];
        assert!(counts.iter().all(|&count| count > 0), "{self:?}");
    }
}

/// The entity whose body an attached collider is for.
fn carrier(world: &World, collider: Entity) -> Entity {
    let child_of = world.get(collider).filter(|_| world.get::<RigidBody>(collider).is_none());
    child_of.map_or(collider, ChildOf::parent)
}

fn find(physics: &Physics, body: BodyId, wanted: &Collider) -> Option<ColliderId> {
    physics.world().colliders(body).find(|&(_, held)| held == wanted).map(|(id, _)| id)
}
