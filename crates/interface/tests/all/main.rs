//! The interface, judged by the generic engine that it mirrors.

mod errors;
mod numbers;
mod parity;
mod robot;
mod saving;

use std::path::Path;
use std::sync::Arc;

use instep_interface::{
    Body, BodyId, BodyKind, Collider, Number, Pose, ScalarKind, Scene, Shape, Vector, World,
};

const SCALARS: [ScalarKind; 4] =
    [ScalarKind::Fixed, ScalarKind::F32, ScalarKind::F64, ScalarKind::FastF32];

fn vector(x: f64, y: f64, z: f64) -> Vector {
    [x, y, z].map(Number::from)
}

fn sphere(scalar: ScalarKind) -> Collider {
    Collider::new(Shape::Sphere { radius: 0.5.into() }.build(scalar).unwrap())
}

fn add_ball(world: &mut World, kind: BodyKind, position: Vector) -> BodyId {
    let mut body = Body::new(kind);
    body.pose = Pose::at(position);
    world.add_body(&body, &[sphere(world.scalar())]).unwrap()
}

fn scene(text: &str) -> Arc<Scene> {
    Arc::new(Scene::parse(text, Path::new("scene.toml")).unwrap())
}
