//! An app whose clock the test turns, and a few things to put in it.

use std::time::Duration;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use instep_bevy::fixed::{self, Body, Shape, real, vec3};
use instep_bevy::{InstepPlugin, Physics, PhysicsEvent, RigidBody};

/// One step at the default rate.
pub(crate) const PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub(crate) struct Harness(pub(crate) App);

impl Harness {
    pub(crate) fn new() -> Self {
        Self::with(|app| app.add_plugins(InstepPlugin::default()))
    }

    pub(crate) fn with(set_up: impl FnOnce(&mut App) -> &mut App) -> Self {
        let mut app = App::new();
        set_up(app.add_plugins(TimePlugin));
        let mut harness = Self(app);
        // The first frame only starts the clock.
        harness.pass(Duration::ZERO);
        harness
    }

    /// Runs one frame that lasts so long.
    pub(crate) fn pass(&mut self, time: Duration) {
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(time)).update();
    }

    /// Runs frames of one step each, and gives the events of them all.
    pub(crate) fn step(&mut self, count: u32) -> Vec<PhysicsEvent> {
        let mut events = Vec::new();
        for _ in 0..count {
            self.pass(PERIOD);
            events.extend(self.physics().events());
        }
        events
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub(crate) fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world().entity_mut(entity)
    }

    pub(crate) fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    pub(crate) fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> &mut C {
        self.world().get_mut::<C>(entity).unwrap().into_inner()
    }

    pub(crate) fn physics(&self) -> &Physics {
        self.0.world().resource()
    }

    pub(crate) fn physics_mut(&mut self) -> &mut Physics {
        self.world().resource_mut::<Physics>().into_inner()
    }

    pub(crate) fn position(&self, entity: Entity) -> fixed::Vec3 {
        self.physics().body(entity).unwrap().position()
    }

    pub(crate) fn hash(&self) -> u64 {
        self.physics().world().hash()
    }
}

/// Its top is at a height of zero.
pub(crate) fn floor() -> RigidBody {
    RigidBody(Body::stationary(Shape::cuboid(vec3!(50, 0.5, 50))).at(vec3!(0, -0.5, 0)))
}

/// One metre across, and of two kilograms.
pub(crate) fn ball(position: fixed::Vec3) -> RigidBody {
    RigidBody(Body::dynamic(Shape::sphere(real!(0.5))).with_mass(real!(2)).at(position))
}

/// A ball that does not fall.
pub(crate) fn balloon(position: fixed::Vec3) -> RigidBody {
    RigidBody(ball(position).0.with_gravity_scale(real!(0)))
}

/// A body for a character, 1.8 m tall.
pub(crate) fn capsule(position: fixed::Vec3) -> RigidBody {
    RigidBody(Body::kinematic(Shape::capsule(real!(0.6), real!(0.3))).at(position))
}

pub(crate) fn chassis(position: fixed::Vec3) -> RigidBody {
    RigidBody(
        Body::dynamic(Shape::cuboid(vec3!(0.7, 0.2, 1.8))).with_mass(real!(1200)).at(position),
    )
}

pub(crate) fn wheels() -> [fixed::Wheel; 4] {
    fixed::Wheel::four(vec3!(0.8, -0.3, 1.3), real!(0.35))
}

/// A kinematic platform at the origin, one metre thick.
pub(crate) fn deck() -> RigidBody {
    RigidBody(Body::kinematic(Shape::cuboid(vec3!(1, 0.5, 1))))
}
