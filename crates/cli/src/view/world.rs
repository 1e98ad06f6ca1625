//! A world, as the page sees it.

use std::collections::BTreeMap;

use instep_interface::command::draw::{self, Form, Mark, Transform, Unit};
use instep_interface::{BodyId, BodyKind, BodyState, Collider, Number, Vector, View, scalar_name};
use instep_math::{Digest, Pose, Quat, Vec3};

use super::builder::{Motion, PageBuilder};
use super::mesh_cache::MeshCache;
use super::recording::{Part, Sample, Visual, counted};
use super::soft::{self, Soft};

/// The coordinate axis that is most nearly against gravity.
pub(super) fn up(world: View<'_>) -> Vec3<f64> {
    let gravity = wide(world.settings().gravity);
    let axis = if gravity == Vec3::ZERO { 1 } else { gravity.abs().max_position() };
    Vec3::ZERO.with(axis, if gravity.get(axis) > 0.0 { -1.0 } else { 1.0 })
}

/// A line about it.
pub(super) fn summary(world: View<'_>) -> String {
    let (bodies, rate) = (counted(world.body_count(), "body", "bodies"), world.settings().rate);
    format!("{bodies} · {} · {rate} steps a second", scalar_name(world.scalar()))
}

/// A point near the action.
pub(super) fn centre(world: View<'_>) -> Vec3<f64> {
    let first = world.bodies().min_by_key(|body| body.kind == BodyKind::Static);
    first.map_or(Vec3::ZERO, |body| wide(body.pose.position))
}

/// For each body, a digest of its motion and its shapes.
pub(super) fn digests(world: View<'_>) -> BTreeMap<BodyId, u64> {
    let (mut digests, soft_ids) = (BTreeMap::new(), world.soft_body_ids());
    for body in world.bodies() {
        let Motion { pose, velocity, spin, asleep, .. } = motion_of(&body, None);
        let mut digest = Digest::new();
        digest.add(&pose).add(&velocity).add(&spin).add(&asleep).add(&body.enabled);
        digest.add(&visual_key(&body, &enabled_colliders(world, body.id)));
        if soft_ids.binary_search(&body.id).is_ok() {
            // The world has just listed it.
            _ = soft::add_to_digest(world, body.id, &mut digest);
        }
        digests.insert(body.id, digest.finish());
    }
    digests
}

pub(super) fn sample(
    world: View<'_>,
    name_of: &dyn Fn(BodyId) -> String,
    builder: &mut PageBuilder,
) -> Sample {
    let mut sample = Sample::default();
    let (mut chassis, soft_ids) = (Motion::default(), world.soft_body_ids());
    draw::marks(world, &mut |mark| match mark {
        Mark::Body { id, island } => {
            let Ok(body) = world.body(id) else { return };
            chassis = motion_of(&body, island);
            let (name, colliders) = (name_of(id), enabled_colliders(world, id));
            let key = Digest::new()
                .add(&visual_key(&body, &colliders))
                .add_bytes(name.as_bytes())
                .finish();
            if soft_ids.binary_search(&id).is_err() {
                return builder.body(&mut sample, &chassis, key, |cache| {
                    visual_of(&body, parts_of(&colliders, cache), name)
                });
            }
            let Ok(soft) = Soft::of(world, id, builder.skin_room()) else { return };
            let key = Digest::new().add(&key).add(&soft.key()).finish();
            builder.soft_body(&mut sample, &chassis, key, &soft, || {
                visual_of(&body, Vec::new(), name)
            });
        }
        Mark::Wheel { body, number, pose, radius, width } => {
            let name = format!("wheel {number} of {}", name_of(body));
            let id = u64::from(body.index()) | u64::from(number + 1) << 32;
            let key =
                Digest::new().add(&id).add(&radius).add(&width).add_bytes(name.as_bytes()).finish();
            builder.body(&mut sample, &Motion { pose, ..chassis }, key, |cache| {
                let parts = wheel_parts(radius, width, cache).into();
                Visual { id, name, kind: "dynamic", mass: None, parts, soft: None }
            });
        }
        Mark::Bounds(bounds) => builder.mark(&mut sample.bounds, &[bounds.min, bounds.max], &[]),
        Mark::Contact { point, normal } => builder.mark(&mut sample.contacts, &[point], &[normal]),
        Mark::Joint { anchors: [a, b], centres: [first, second] } => {
            builder.mark(&mut sample.joints, &[first, a, b, second], &[]);
        }
    });
    sample
}

fn motion_of(body: &BodyState, island: Option<u32>) -> Motion {
    let (velocity, spin) = (wide(body.velocity), wide(body.angular_velocity));
    Motion { pose: body.pose.to_f64(), velocity, spin, island, asleep: body.asleep }
}

fn enabled_colliders(world: View<'_>, body: BodyId) -> Vec<Collider> {
    let as_edited = |(id, mut collider): (_, Collider)| {
        collider.geometry = world.collider_shape(id).ok()?;
        Some(collider)
    };
    let colliders = world.colliders(body).into_iter();
    colliders.filter(|(_, collider)| collider.enabled).filter_map(as_edited).collect()
}

fn mass_of(body: &BodyState) -> Option<f64> {
    body.mass.map(|properties| properties.mass.to_f64())
}

fn visual_key(body: &BodyState, colliders: &[Collider]) -> u64 {
    let mut digest = Digest::new();
    digest.add(&body.id.index()).add(&body.kind).add(&mass_of(body));
    for Collider { geometry, pose, sensor, .. } in colliders {
        digest.add(&geometry.fingerprint()).add(&pose.to_f64()).add(sensor);
    }
    digest.finish()
}

fn parts_of(colliders: &[Collider], cache: &mut MeshCache) -> Vec<Part> {
    let mut parts = Vec::new();
    for Collider { geometry, pose, sensor, .. } in colliders {
        cache.add_parts(geometry, pose, *sensor, &mut parts);
    }
    parts
}

fn visual_of(body: &BodyState, parts: Vec<Part>, name: String) -> Visual {
    let kind = match body.kind {
        BodyKind::Static => "static",
        BodyKind::Kinematic => "kinematic",
        BodyKind::Dynamic => "dynamic",
    };
    Visual {
        id: body.id.index().into(),
        name,
        kind,
        mass: mass_of(body).map(|mass| mass as f32),
        parts,
        soft: None,
    }
}

/// A drum, and a spoke that stands out of its sides to show it turn.
fn wheel_parts(radius: f64, width: f64, cache: &mut MeshCache) -> [Part; 2] {
    let pose = Pose::new(Vec3::ZERO, Quat::from_rotation_arc(Vec3::Y, Vec3::X));
    let size = Vec3::new(radius, width / 2.0, radius);
    [(Unit::Cylinder, size), (Unit::Cube, size.component_mul(Vec3::new(0.8, 1.1, 0.1)))]
        .map(|(unit, scale)| cache.part(Form::Unit(unit), Transform { pose, scale }, false))
}

pub(super) fn wide(vector: Vector) -> Vec3<f64> {
    vector.map(Number::to_f64).into()
}
