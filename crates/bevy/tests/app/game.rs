//! A game that spawns, edits, pushes and despawns at random, as a function of a seed and the step.
//!
//! A peer with [`Quirks`] makes the same moves as any other, but in another order, on entities with
//! other numbers and in other archetypes.

use bevy::prelude::{
    ChildOf, Commands, Component, DetectChangesMut, Entity, EntityWorldMut, Resource, Transform,
    With, World,
};
use bevy_ggrs::{Rollback, RollbackDespawnCommandExtension};
use instep_bevy::convert::to_bevy;
use instep_bevy::fixed::{
    Blast, Body, BodyKind, Collider, Freedom, Number, Rng, Shape, Target, Vec3, Vehicle, real, vec3,
};
use instep_bevy::instep::Coupling;
use instep_bevy::{
    AttachedCollider, BodyJoint, CharacterController, FollowTransform, Physics, RigidBody,
    VehicleController,
};

use crate::harness::{capsule, chassis, deck, floor, wheels};

/// How the game knows an entity. It is the same on every peer.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Label(pub(crate) u64);

#[derive(Resource)]
pub(crate) struct Seed(pub(crate) u64);

/// Is not rolled back, so a step that is played again has other quirks.
#[derive(Resource)]
pub(crate) struct Quirks(pub(crate) Rng);

/// Puts an entity in another archetype.
#[derive(Component)]
struct Badge;

/// A parent that is not rolled back.
#[derive(Component)]
struct Level;

type Move = Box<dyn FnOnce(&mut World)>;

/// Above this many entities, the game despawns more than it spawns.
const CROWD: usize = 18;

pub(crate) fn spawn_level(mut commands: Commands) {
    commands.spawn((Level, Transform::from_xyz(1.0, 0.5, 0.0)));
}

pub(crate) fn play(world: &mut World) {
    let step = world.resource::<Physics>().world().step_count();
    if step == 0 {
        world.spawn(floor());
    }
    let rng = &mut Rng::new(Rng::new(world.resource::<Seed>().0 << 32 | step).next_u64());
    let all = roster::<Label>(world);
    let (bodies, joints) = (roster::<RigidBody>(world), roster::<BodyJoint>(world));

    let mut moves = Vec::new();
    for number in 0..rng.below(4) {
        moves.extend(spawn(rng, Label(step * 4 + u64::from(number)), &bodies));
    }
    let parents: Vec<_> = all.iter().filter_map(|&each| parent(world, each)).collect();
    for &entity in &all {
        if rng.below(6) == 0 {
            // A parent that was moved here could become its own ancestor.
            let other = pick(&mut rng.clone(), &bodies).filter(|_| !parents.contains(&entity));
            moves.push(edit(rng, entity, other, &joints));
        }
    }
    // Several land on one body, and hard enough that its speed is clamped between them.
    if let Some(body) = pick(rng, &bodies) {
        let reach = if rng.below(8) == 0 { real!(1e6) } else { real!(100) };
        moves.extend((0..3).map(|_| push(rng, body, reach)));
    }
    perform(world, moves);
    arrange(world, rng, Label(step * 4 + 3));
    animate(world, rng);

    let count = if all.len() > CROWD { 3 } else { rng.below(3) / 2 };
    let doomed: Vec<_> = (0..count).filter_map(|_| pick(rng, &all)).collect();
    perform(world, doomed.into_iter().map(|entity| despawn(rng, entity)).collect());
    disturb(world);
}

/// The labelled entities with a component, in order of label.
pub(crate) fn roster<C: Component>(world: &mut World) -> Vec<Entity> {
    let mut query = world.query::<(&Label, Entity, &C)>();
    let mut found: Vec<_> = query.iter(world).map(|(&label, entity, _)| (label, entity)).collect();
    found.sort();
    found.into_iter().map(|(_, entity)| entity).collect()
}

fn pick(rng: &mut Rng, entities: &[Entity]) -> Option<Entity> {
    entities.get(rng.below(entities.len().max(1) as u32) as usize).copied()
}

fn spawn(rng: &mut Rng, label: Label, bodies: &[Entity]) -> Option<Move> {
    fn spawning(bundle: impl bevy::prelude::Bundle) -> Option<Move> {
        Some(Box::new(|world| _ = world.spawn(bundle)))
    }
    // There are few places, so that new bodies often share one. Their damping tells them apart.
    let place = vec3!(Number::from_int(rng.below(2) as i32 * 3), 1, 0);
    let damping = rng.unit();
    let damped = |RigidBody(body)| RigidBody(body.with_damping(damping, damping));
    match rng.below(11) {
        0 | 1 => spawning((label, damped(RigidBody(Body::dynamic(collider(rng)).at(place))))),
        2 => spawning((label, damped(capsule(place)), CharacterController::default())),
        3 => {
            let vehicle = VehicleController::new(Vehicle::default(), wheels());
            spawning((label, damped(chassis(place)), vehicle))
        }
        4 | 5 => spawning((label, AttachedCollider(collider(rng)), ChildOf(pick(rng, bodies)?))),
        _ => {
            let ends = [pick(rng, bodies)?, pick(rng, bodies)?];
            let hinge =
                BodyJoint::hinge(ends, place + rng.in_cube(real!(1)), Vec3::Z, Freedom::FREE);
            let is_weak = rng.below(4) == 0;
            spawning((label, if is_weak { hinge.with_break_force(real!(1000)) } else { hinge }))
        }
    }
}

fn parent(world: &World, entity: Entity) -> Option<Entity> {
    world.get(entity).map(ChildOf::parent)
}

/// An entity and its ancestors.
fn lineage(world: &World, entity: Entity) -> Vec<Entity> {
    std::iter::successors(Some(entity), |&each| parent(world, each)).collect()
}

/// Spawns followers and plain parents, has bodies start and stop following, and moves entities between
/// parents.
fn arrange(world: &mut World, rng: &mut Rng, label: Label) {
    let place = Transform::from_translation(to_bevy(rng.in_cube(real!(2))));
    match (rng.below(8), pick(rng, &roster::<RigidBody>(world))) {
        (0, _) => _ = world.spawn((label, place, Rollback)),
        (1, _) => _ = world.spawn((label, place, deck(), FollowTransform)),
        (2 | 3, Some(body)) => toggle(world.entity_mut(body), FollowTransform),
        _ => {}
    }

    let all = roster::<Label>(world);
    let Some(child) = pick(rng, &all) else { return };
    let parent = match rng.below(6) {
        0 => None,
        1 => world.query_filtered::<Entity, With<Level>>().single(world).ok(),
        2 => all.last().copied(),
        _ => pick(rng, &all),
    };
    match parent.filter(|&parent| !lineage(world, parent).contains(&child)) {
        Some(parent) => world.entity_mut(child).insert(ChildOf(parent)),
        None => world.entity_mut(child).remove::<ChildOf>(),
    };
}

/// Nudges each follower or one of its ancestors, and at times too far for one step to carry it.
fn animate(world: &mut World, rng: &mut Rng) {
    for follower in roster::<FollowTransform>(world) {
        let mut lineage = lineage(world, follower);
        lineage.retain(|&each| world.get::<Label>(each).is_some());
        let reach = if rng.below(20) == 0 { real!(30) } else { real!(0.05) };
        let (moved, shift) = (pick(rng, &lineage).unwrap(), to_bevy(rng.in_cube(reach)));
        if let Some(mut transform) = world.get_mut::<Transform>(moved) {
            transform.translation += shift;
        }
    }
}

/// One in ten is invalid.
fn collider(rng: &mut Rng) -> Collider {
    let size = if rng.below(10) == 0 { real!(-1) } else { rng.range(real!(0.2), real!(0.5)) };
    let shape =
        if rng.below(2) == 0 { Shape::sphere(size) } else { Shape::cuboid(Vec3::splat(size)) };
    Collider::new(shape).at(rng.in_cube(real!(0.3)))
}

fn edit(rng: &mut Rng, entity: Entity, other: Option<Entity>, joints: &[Entity]) -> Move {
    let (choice, amount, leader) = (rng.below(8), rng.unit::<Number>(), pick(rng, joints));
    let (vector, collider) = (rng.in_cube(real!(2)), collider(rng));
    Box::new(move |world| {
        let mut entity = world.entity_mut(entity);
        if let Some(mut character) = entity.get_mut::<CharacterController>() {
            character.walk = vector;
        }
        if let Some(mut vehicle) = entity.get_mut::<VehicleController>() {
            (vehicle.throttle, vehicle.wheels[0].damping_ratio) = (amount, amount);
            vehicle.wheels.truncate(if choice == 0 { 2 } else { 4 });
        }
        if let Some(mut joint) = entity.get_mut::<BodyJoint>() {
            let motor = Freedom::FREE.with_motor(Target::Velocity(amount), real!(100));
            match (choice, other, leader) {
                (0, Some(other), _) => joint.bodies[1] = other,
                (1..4, _, Some(leader)) => {
                    joint.coupling = Some(Coupling::new(leader, amount, amount))
                }
                _ => joint.kind = instep_bevy::fixed::JointKind::Hinge(motor),
            }
        } else if entity.contains::<RigidBody>() {
            edit_body(entity, choice, vector, collider);
        } else if let (0..4, Some(other)) = (choice, other) {
            entity.insert(ChildOf(other));
        } else {
            entity.insert(AttachedCollider(collider));
        }
    })
}

fn edit_body(mut entity: EntityWorldMut<'_>, choice: u32, vector: Vec3, collider: Collider) {
    let mut body = entity.get_mut::<RigidBody>().unwrap();
    match choice {
        0 => body.pose.position = vector + vec3!(0, 3, 0),
        1 => body.velocity = vector,
        2 if body.kind == BodyKind::Dynamic => body.kind = BodyKind::Kinematic,
        2 => body.kind = BodyKind::Dynamic,
        3 => body.collider = Some(collider),
        4 => body.enabled = !body.enabled,
        5 => toggle(entity, CharacterController::default()),
        6 => toggle(entity, VehicleController::new(Vehicle::default(), wheels())),
        _ => toggle(entity, AttachedCollider(collider)),
    }
}

fn toggle<C: Component>(mut entity: EntityWorldMut<'_>, component: C) {
    if entity.take::<C>().is_none() {
        entity.insert(component);
    }
}

fn push(rng: &mut Rng, body: Entity, reach: Number) -> Move {
    let (choice, vector) = (rng.below(8), rng.in_cube(reach));
    let blast = Blast::new(rng.in_cube(real!(2)), real!(3), real!(50));
    Box::new(move |world| {
        let mut physics = world.resource_mut::<Physics>();
        match choice {
            0 => physics.apply_force(body, vector),
            1 => physics.apply_blast(blast),
            2 => physics.launch(body, vector / real!(50)),
            _ => physics.apply_impulse(body, vector),
        }
    })
}

/// Without rollback, both ways of despawning are the same.
fn despawn(rng: &mut Rng, entity: Entity) -> Move {
    let choice = rng.below(5);
    Box::new(move |world| {
        let mut commands = world.commands();
        let Ok(mut entity) = commands.get_entity(entity) else { return };
        match choice {
            0 => _ = entity.try_remove::<(RigidBody, BodyJoint, AttachedCollider)>(),
            1 => entity.despawn_rollback(),
            _ => entity.try_despawn(),
        }
        world.flush();
    })
}

fn perform(world: &mut World, mut moves: Vec<Move>) {
    if let Some(mut quirks) = world.get_resource_mut::<Quirks>() {
        moves.sort_by_cached_key(|_| quirks.0.next_u64());
    }
    moves.into_iter().for_each(|each| each(world));
}

/// Uses up entity numbers, moves entities between archetypes, and marks bodies as changed.
fn disturb(world: &mut World) {
    let Some(Quirks(mut rng)) = world.remove_resource() else { return };
    let fillers: Vec<_> = (0..rng.below(6)).map(|_| world.spawn(Badge).id()).collect();
    fillers.into_iter().step_by(2).for_each(|filler| _ = world.despawn(filler));
    for entity in roster::<Label>(world) {
        let mut entity = world.entity_mut(entity);
        match rng.below(4) {
            0 => toggle(entity, Badge),
            1 => entity.get_mut::<RigidBody>().iter_mut().for_each(|body| body.set_changed()),
            _ => {}
        }
    }
    world.insert_resource(Quirks(rng));
}
