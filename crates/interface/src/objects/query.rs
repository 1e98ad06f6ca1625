//! What the spatial queries other than rays find.

use instep::ColliderId;

use crate::{Number, Vector};

mirror! {
    /// The point of a collider's surface that is nearest to another point.
    #[derive(Copy)]
    struct Closest of instep::Closest<R>;
    /// The nearest collider.
    collider: ColliderId,
    /// Its triangle or child. A convex shape is part 0.
    part: u32,
    /// In metres, and negative inside a solid.
    distance: Number,
    /// In the world.
    point: Vector,
    /// Of unit length, out of the collider.
    normal: Vector,
}

mirror! {
    /// A point at which two colliders touch, or all but touch.
    #[derive(Copy)]
    struct ContactPoint of instep::ContactPoint<R>;
    /// The two colliders, the lower id first.
    colliders: [ColliderId; 2],
    /// Each collider's triangle or child.
    parts: [u32; 2],
    /// On the first collider, in the world.
    point: Vector,
    /// Of unit length, from the first collider to the second.
    normal: Vector,
    /// In metres: negative where they overlap, and at most 20 mm.
    separation: Number,
}

mirror! {
    /// Where two shapes are closest or, if they overlap, the shortest move that parts them.
    #[derive(Copy)]
    struct Separation of instep::narrowphase::Contact<R>;
    /// In metres, and negative for an overlap.
    distance: Number,
    /// Of unit length, from the first shape to the second.
    normal: Vector,
    /// On the first shape.
    point_a: Vector,
    /// On the second.
    point_b: Vector,
}
