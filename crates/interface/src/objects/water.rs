//! A volume of water.

use instep::math::{Aabb, Real};

use crate::mirror::{Erase, FromGeneric};
use crate::{Number, Vector};

mirror! {
    /// A box of water, in which dynamic bodies float or sink. See [`instep::Water`].
    #[derive(Copy)]
    struct Water of instep::Water<R>, starting from |_| instep::Water::new(Aabb::ZERO);
    /// Its lowest and its highest corner.
    bounds: [Vector; 2],
    /// In kilograms a cubic metre.
    density: Number,
    /// The rate at which a floating body loses its speed through the water, per second.
    linear_drag: Number,
    /// Likewise its spin.
    angular_drag: Number,
    /// The water's own velocity, in m/s.
    current: Vector,
    /// It acts only on colliders on one of these layers.
    mask: u32,
}

impl Water {
    /// Still, fresh water.
    pub fn new(bounds: [Vector; 2]) -> Self {
        Self { bounds, ..instep::Water::<f64>::new(Aabb::ZERO).erase() }
    }
}

/// What a body has under water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Submerged {
    /// In cubic metres.
    pub volume: Number,
    /// The centre of buoyancy, in the world.
    pub centroid: Vector,
}

impl<R: Real> FromGeneric<instep::shapes::Submerged<R>> for Submerged {
    fn from_generic(generic: &instep::shapes::Submerged<R>) -> Self {
        Self { volume: generic.volume().erase(), centroid: generic.centroid().erase() }
    }
}
