//! A radial impulse.

use instep::Falloff;
use instep::math::Vec3;

use crate::mirror::Erase;
use crate::{Number, Vector};

mirror! {
    /// An impulse away from a point, on every dynamic body near it. See [`instep::Blast`].
    #[derive(Copy)]
    struct Blast of instep::Blast<R>, starting from |_| instep::Blast::new(Vec3::ZERO, R::ZERO, R::ZERO);
    /// In the world.
    centre: Vector,
    /// In metres.
    radius: Number,
    /// On a body at the centre, in newton seconds. A negative one pulls.
    impulse: Number,
    /// How it weakens with distance.
    falloff: Falloff,
    /// It strikes only colliders on one of these layers.
    mask: u32,
}

impl Blast {
    /// One that fades evenly to nothing at its radius.
    pub fn new(centre: Vector, radius: Number, impulse: Number) -> Self {
        Self { centre, radius, impulse, ..instep::Blast::new(Vec3::ZERO, 0.0_f64, 0.0).erase() }
    }
}
