//! A playground: a wrecking ball, a wall of crates, a car that circles, and a character.
//!
//! The arrow keys walk, and the space bar jumps.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use instep_bevy::convert::to_transform;
use instep_bevy::fixed::{self, Body, Collider, Number, Shape, Vehicle, Wheel, real, vec3};
use instep_bevy::{
    AttachedCollider, BodyJoint, CharacterController, DebugLinesPlugin, InstepPlugin, Physics,
    RigidBody, VehicleController,
};

/// Draws the wheel of this number on its parent.
#[derive(Component)]
struct WheelNumber(u32);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, InstepPlugin::default(), DebugLinesPlugin::default()))
        .add_systems(Startup, (spawn_view, spawn_wall, spawn_car, spawn_character))
        .add_systems(FixedUpdate, walk)
        .add_systems(Update, (dress, place_wheels))
        .run()
}

fn spawn_view(mut commands: Commands) {
    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, from(4.0, 8.0, 17.0)));
    commands.spawn((DirectionalLight { illuminance: 3000.0, ..default() }, from(-3.0, 9.0, 5.0)));
}

fn spawn_wall(mut commands: Commands) {
    let ground = Body::stationary(Shape::cuboid(vec3!(14, 0.5, 14))).at(vec3!(0, -0.5, 0));
    let ground = commands.spawn(RigidBody(ground)).id();

    for row in 0..5 {
        for column in 0..5 - row {
            let [y, z] = [2 * row + 1, 2 * column + row - 4].map(Number::from_int);
            let body = Body::dynamic(Shape::cuboid(vec3!(0.4, 0.4, 0.4))).with_mass(real!(20));
            commands.spawn(RigidBody(body.at(vec3!(0, y * real!(0.4), z * real!(0.42)))));
        }
    }

    let ball = Body::dynamic(Shape::sphere(real!(0.8))).with_mass(real!(300)).at(vec3!(-4, 4, 0));
    let ball = commands.spawn(RigidBody(ball)).id();
    commands.spawn(BodyJoint::ball([ground, ball], vec3!(0, 7, 0)));
}

fn spawn_car(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let chassis = Body::dynamic(Shape::cuboid(vec3!(0.7, 0.2, 1.8))).with_mass(real!(1200));
    let cabin = Collider::new(Shape::cuboid(vec3!(0.6, 0.25, 0.7))).at(vec3!(0, 0.45, -0.3));
    let wheels = Wheel::four(vec3!(0.8, -0.3, 1.3), real!(0.35));
    let mut controller = VehicleController::new(Vehicle::default(), wheels);
    (controller.throttle, controller.steer) = (real!(0.5), real!(0.55));
    controller.top_speed = real!(4);

    // A wheel's axle is its X axis.
    let tyre =
        Mesh::from(Cylinder::new(0.35, 0.21)).rotated_by(Quat::from_rotation_arc(Vec3::Y, Vec3::X));
    let look = (Mesh3d(meshes.add(tyre)), MeshMaterial3d(materials.add(Color::BLACK)));
    commands.spawn((RigidBody(chassis.at(vec3!(-8, 0.7, 0))), controller)).with_children(|car| {
        car.spawn(AttachedCollider(cabin));
        for number in 0..4 {
            car.spawn((WheelNumber(number), look.clone()));
        }
    });
}

fn spawn_character(mut commands: Commands) {
    let body = Body::kinematic(Shape::capsule(real!(0.6), real!(0.3))).at(vec3!(-3, 2, 4));
    commands.spawn((RigidBody(body), CharacterController::default()));
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<(Entity, &mut CharacterController)>,
    mut physics: ResMut<Physics>,
) {
    let (entity, mut controller) = hero.into_inner();
    let axis = |less, more| {
        Number::from_int(i32::from(keys.pressed(more)) - i32::from(keys.pressed(less)))
    };
    let [x, z] =
        [axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(KeyCode::ArrowUp, KeyCode::ArrowDown)];
    controller.walk = vec3!(x, 0, z).normalize_or_zero() * real!(4);
    if keys.pressed(KeyCode::Space) && physics.character(entity).is_ok_and(|it| it.ground.is_some())
    {
        physics.launch(entity, vec3!(0, 5, 0));
    }
}

type Solid = AnyOf<(&'static RigidBody, &'static AttachedCollider)>;

/// Gives each new collider a mesh of its shape.
fn dress(
    bare: Query<(Entity, Solid), Without<Mesh3d>>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (entity, (body, attached)) in &bare {
        let collider = body.and_then(|body| body.collider.as_ref()).or(attached.map(|it| &it.0));
        let Some(mesh) = collider.and_then(mesh_of) else { continue };
        let colour = match body.map(|body| body.kind) {
            Some(fixed::BodyKind::Static) => Color::srgb(0.25, 0.3, 0.25),
            Some(fixed::BodyKind::Kinematic) => Color::srgb(0.2, 0.4, 0.7),
            _ => Color::srgb(0.6, 0.4, 0.25),
        };
        commands
            .entity(entity)
            .insert((Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(colour))));
    }
}

fn mesh_of(collider: &Collider) -> Option<Mesh> {
    use instep_bevy::instep::shapes::Shape;
    Some(match collider.geometry.shape() {
        Shape::Sphere(it) => Sphere::new(it.radius.to_f32()).into(),
        Shape::Cuboid(it) => Cuboid { half_size: it.half_extents.to_f32().into() }.into(),
        Shape::Capsule(it) => {
            Capsule3d::new(it.radius.to_f32(), 2.0 * it.half_height.to_f32()).into()
        }
        _ => return None,
    })
}

fn place_wheels(
    physics: Res<Physics>,
    mut wheels: Query<(&WheelNumber, &ChildOf, &mut Transform)>,
) {
    for (&WheelNumber(number), car, mut transform) in &mut wheels {
        if let Ok(vehicle) = physics.vehicle(car.parent())
            && let Ok(wheel) = vehicle.wheel(number)
        {
            *transform = to_transform(wheel.local_pose());
        }
    }
}
