//! Rays, sweeps, overlaps and nearest points.

use instep_interface::{self as rust, BodyKind};

use super::handles::WorldId;
use super::ids::{BodyId, ColliderId};
use super::shape::ShapeId;
use crate::convert::{Flag, FromRust, ToC, ToRust, check_reserved};
use crate::math::{Fixed, Pose, Vec3};
use crate::pointers::List;
use crate::status::{Result, Status};

/// Which colliders a query may find.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Filter {
    /// Only those on one of these layers.
    pub mask: u32,
    /// Whether it finds sensors too.
    pub sensors: Flag,
    /// Whether it leaves out bodies of each kind.
    pub skip_static: Flag,
    pub skip_kinematic: Flag,
    pub skip_dynamic: Flag,
    /// A body to leave out, such as the one that asks; or zero.
    pub skip_body: BodyId,
    pub reserved: [u64; 4],
}

impl ToRust<rust::Filter<'static>> for Filter {
    fn to_rust(&self) -> Result<rust::Filter<'static>> {
        check_reserved(&self.reserved)?;
        let mut filter = rust::Filter::SOLIDS.on_layers(self.mask);
        if self.sensors.is_set() {
            filter = filter.with_sensors();
        }
        for (skip, kind) in [
            (self.skip_static, BodyKind::Static),
            (self.skip_kinematic, BodyKind::Kinematic),
            (self.skip_dynamic, BodyKind::Dynamic),
        ] {
            if skip.is_set() {
                filter = filter.without_kind(kind);
            }
        }
        Ok(self.skip_body.optional().map_or(filter, |body| filter.without_body(body)))
    }
}

/// Every collider but sensors.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_filter() -> Filter {
    Filter { mask: u32::MAX, ..Filter::default() }
}

/// The first collider that a ray or a shape meets.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Hit {
    /// If this is false, all else is zero.
    pub found: Flag,
    /// The collider's triangle or child. A convex shape is part 0.
    pub part: u32,
    pub collider: ColliderId,
    /// In lengths of the direction.
    pub time: Fixed,
    /// In the world.
    pub point: Vec3,
    /// Of unit length, out of the collider.
    pub normal: Vec3,
    pub reserved: [u64; 2],
}

/// The point of a collider's surface that is nearest to another point.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Closest {
    /// If this is false, all else is zero.
    pub found: Flag,
    /// The collider's triangle or child.
    pub part: u32,
    pub collider: ColliderId,
    /// In metres, and negative inside a solid.
    pub distance: Fixed,
    /// In the world.
    pub point: Vec3,
    /// Of unit length, out of the collider.
    pub normal: Vec3,
    pub reserved: [u64; 2],
}

/// Where a ray first meets a soft body.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SoftHit {
    /// If this is false, all else is zero.
    pub found: Flag,
    /// The index of the edge, triangle or tetrahedron.
    pub element: u32,
    /// That of its particle which is nearest the point.
    pub particle: u32,
    pub body: BodyId,
    /// In lengths of the direction.
    pub time: Fixed,
    /// In the world.
    pub point: Vec3,
    /// Of unit length, and against the ray.
    pub normal: Vec3,
    pub reserved: [u64; 2],
}

macro_rules! found_or_zero {
    ($($name:ident: $($field:ident),*;)*) => {$(
        impl FromRust<Option<rust::$name>> for $name {
            fn from_rust(found: &Option<rust::$name>) -> Self {
                found.map_or_else(Self::default, |found| fields!(Self, found; $($field),*; found: true.to_c()))
            }
        }
    )*};
}

found_or_zero! {
    Hit: part, collider, time, point, normal;
    Closest: part, collider, distance, point, normal;
    SoftHit: element, particle, body, time, point, normal;
}

fn ray(origin: Vec3, direction: Vec3, max_time: Fixed) -> rust::Ray {
    rust::Ray {
        origin: origin.vector(),
        direction: direction.vector(),
        max_time: max_time.number(),
    }
}

/// The first collider on the points `origin + direction * time`, for times up to `max_time`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_cast_ray(
    world: WorldId,
    origin: Vec3,
    direction: Vec3,
    max_time: Fixed,
    filter: Option<&Filter>,
    hit: Option<&mut Hit>,
) -> Status {
    let ray = ray(origin, direction, max_time);
    world.get(given!(hit), |view| Ok(view.cast_ray(&ray, given!(filter)?.to_rust()?)?))
}

/// The first soft body that a ray meets. No other query meets them.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_cast_ray_soft(
    world: WorldId,
    origin: Vec3,
    direction: Vec3,
    max_time: Fixed,
    filter: Option<&Filter>,
    hit: Option<&mut SoftHit>,
) -> Status {
    let ray = ray(origin, direction, max_time);
    world.get(given!(hit), |view| Ok(view.cast_ray_soft(&ray, given!(filter)?.to_rust()?)?))
}

/// The first collider that a shape meets as it goes from `pose`, up to `max_time` lengths of `direction`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_cast_shape(
    world: WorldId,
    shape: ShapeId,
    pose: Pose,
    direction: Vec3,
    max_time: Fixed,
    filter: Option<&Filter>,
    hit: Option<&mut Hit>,
) -> Status {
    world.get(given!(hit), |view| {
        let (shape, filter) = (shape.to_rust()?, given!(filter)?.to_rust()?);
        Ok(view.cast_shape(&shape, &pose.pose(), &direction.vector(), max_time.number(), filter)?)
    })
}

/// Lists the colliders that overlap a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_overlapping(
    world: WorldId,
    shape: ShapeId,
    pose: Pose,
    filter: Option<&Filter>,
    colliders: *mut ColliderId,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    world.list(unsafe { List::new(colliders, capacity, count) }, |view| {
        Ok(view.overlapping(&shape.to_rust()?, &pose.pose(), given!(filter)?.to_rust()?)?)
    })
}

/// The nearest point on any collider within `max_distance`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_closest_point(
    world: WorldId,
    point: Vec3,
    max_distance: Fixed,
    filter: Option<&Filter>,
    closest: Option<&mut Closest>,
) -> Status {
    world.get(given!(closest), |view| {
        Ok(view.closest_point(
            &point.vector(),
            max_distance.number(),
            given!(filter)?.to_rust()?,
        )?)
    })
}
