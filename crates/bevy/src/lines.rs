//! Lines that show what is in the world.

use std::f32::consts::{PI, TAU};

use bevy_math::Vec3;
use instep::fixed::{BodyKind, Mark, Number, World, real};
use instep::shapes::Shape;

use crate::convert::{to_bevy, to_transform};
use crate::physics::Physics;

/// The length of a contact's normal, and of the cross on a centre of mass, in metres.
const MARK_SIZE: Number = real!(0.2);
/// How many lines make a circle. A multiple of four puts a corner on each axis.
const SEGMENTS: u16 = 24;
/// How many lines, a metre apart, show a plane on each side of its origin.
const PLANE_REACH: i16 = 10;

/// What a debug line belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineKind {
    /// A static body.
    Static,
    /// A kinematic body, or a character.
    Kinematic,
    /// A dynamic body that is awake.
    Awake,
    /// A dynamic body that is asleep.
    Asleep,
    /// A sensor, on any body.
    Sensor,
    /// A contact's normal.
    Contact,
    /// A joint.
    Joint,
    /// A wheel.
    Wheel,
}

type Line<'a> = &'a mut dyn FnMut(Vec3, Vec3);

impl Physics {
    /// Gives the ends of lines that show each collider, centre of mass, contact, joint and wheel as the
    /// last step left it. `DebugLinesPlugin` draws them as gizmos.
    pub fn debug_lines(&self, mut line: impl FnMut(Vec3, Vec3, LineKind)) {
        self.world.draw(&mut [], &mut |mark| {
            let kind = kind_of(&self.world, &mark);
            draw(&mark, &mut |from, to| line(from, to, kind));
        });
    }
}

fn kind_of(world: &World, mark: &Mark<'_>) -> LineKind {
    let body = match *mark {
        Mark::Collider { collider, .. } if world.collider(collider).is_ok_and(|it| it.sensor) => {
            return LineKind::Sensor;
        }
        Mark::Collider { collider, .. } => collider.body(),
        Mark::Body { body, .. } => body,
        Mark::Contact { .. } => return LineKind::Contact,
        Mark::Joint { .. } => return LineKind::Joint,
        Mark::Wheel { .. } => return LineKind::Wheel,
        _ => return LineKind::Awake,
    };
    match world.body(body).map(|body| (body.kind(), body.is_asleep())) {
        Ok((BodyKind::Dynamic, false)) => LineKind::Awake,
        Ok((BodyKind::Dynamic, true)) => LineKind::Asleep,
        Ok((BodyKind::Kinematic, _)) => LineKind::Kinematic,
        _ => LineKind::Static,
    }
}

fn draw(mark: &Mark<'_>, line: Line<'_>) {
    match *mark {
        // The engine would give only the box round it.
        Mark::Collider { shape, pose, .. } => {
            for part in (0..shape.part_count()).filter_map(|part| shape.part(part)) {
                let place = to_transform(part.placed(&pose));
                outline(&part.shape, &mut |from, to| line(place * from, place * to));
            }
            return;
        }
        Mark::Wheel { pose, radius, .. } => {
            let (place, radius) = (to_transform(pose), radius.to_f32());
            arc(place.translation, [place.up(), place.back()].map(|it| it * radius), TAU, line);
        }
        _ => {}
    }
    mark.lines(MARK_SIZE, |from, to| line(to_bevy(from), to_bevy(to)));
}

/// The lines of one part of a shape, in its own frame.
fn outline(shape: &Shape<'_, Number>, line: Line<'_>) {
    match *shape {
        Shape::Sphere(sphere) => capsule(0.0, sphere.radius.to_f32(), line),
        Shape::Capsule(it) => capsule(it.half_height.to_f32(), it.radius.to_f32(), line),
        Shape::Cylinder(it) => frustum(it.half_height.to_f32(), [it.radius.to_f32(); 2], line),
        Shape::Cone(it) => frustum(it.half_height.to_f32(), [it.radius.to_f32(), 0.0], line),
        Shape::Cuboid(cuboid) => {
            let [x, y, z] = Vec3::AXES.map(|axis| axis * to_bevy(cuboid.half_extents));
            for [along, u, v] in [[x, y, z], [y, z, x], [z, x, y]] {
                [u + v, u - v, v - u, -u - v]
                    .into_iter()
                    .for_each(|at| line(at - along, at + along));
            }
        }
        Shape::Hull(hull) => {
            for ring in hull.faces().iter().map(|face| hull.ring(face)) {
                // Two faces run along each edge, in opposite directions.
                for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(a, b)| a < b)
                {
                    line(to_bevy(hull.vertex(a)), to_bevy(hull.vertex(b)));
                }
            }
        }
        Shape::Plane(plane) => {
            let (normal, reach) = (to_bevy(plane.normal), f32::from(PLANE_REACH));
            let (origin, (u, v)) = (normal * plane.offset.to_f32(), normal.any_orthonormal_pair());
            for (along, across) in [(u, v), (v, u)] {
                for at in (-PLANE_REACH..=PLANE_REACH).map(|it| origin + across * f32::from(it)) {
                    line(at - along * reach, at + along * reach);
                }
            }
        }
        Shape::Triangle(triangle) => {
            let [a, b, c] = triangle.points.map(to_bevy);
            [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| line(from, to));
        }
        _ => {}
    }
}

fn capsule(half_height: f32, radius: f32, line: Line<'_>) {
    frustum(half_height, [radius; 2], line);
    for up in [Vec3::Y, Vec3::NEG_Y] {
        for across in [Vec3::X, Vec3::Z] {
            arc(up * half_height, [across * radius, up * radius], PI, line);
        }
    }
}

/// A circle at each end of the Y axis, and four lines between them.
fn frustum(half_height: f32, [bottom, top]: [f32; 2], line: Line<'_>) {
    let end = Vec3::Y * half_height;
    for (centre, radius) in [(-end, bottom), (end, top)] {
        arc(centre, [Vec3::X * radius, Vec3::Z * radius], TAU, line);
    }
    for out in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        line(out * bottom - end, out * top + end);
    }
}

/// Turns by `angle` about a centre, from the first radius toward the second.
fn arc(centre: Vec3, [first, second]: [Vec3; 2], angle: f32, line: Line<'_>) {
    let point = |segment: u16| {
        let (sin, cos) = (angle * f32::from(segment) / f32::from(SEGMENTS)).sin_cos();
        centre + first * cos + second * sin
    };
    (0..SEGMENTS).for_each(|segment| line(point(segment), point(segment + 1)));
}
