//! A volume of water.

use instep_math::{Aabb, Hashed, Real, Vec3, hashed_fields, lit};

use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::macros::builders;

/// A box of water, or of any liquid, in which dynamic bodies float or sink.
///
/// Its surface is the face that gravity points most away from. A collider is in it while the middle
/// of its bounds is within the sides and above the bottom, so those belong at or behind walls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias("Buoyancy", "Fluid"))]
pub struct Water<R> {
    /// In the world.
    pub bounds: Aabb<R>,
    /// In kilograms a cubic metre. Default 1,000.
    pub density: R,
    /// Per second: the force is this, times the mass of water displaced, times the speed through it.
    /// So a body that floats loses its speed at this rate. Default 2.
    pub linear_drag: R,
    /// Likewise against spin. Default 2.
    pub angular_drag: R,
    /// The water's own velocity, in m/s.
    pub current: Vec3<R>,
    /// It acts only on colliders on one of these layers. Default all.
    pub mask: u32,
}

impl<R: Real> Water<R> {
    /// Still, fresh water.
    pub fn new(bounds: Aabb<R>) -> Self {
        let (density, drag) = (lit!(1000), R::TWO);
        Self {
            bounds,
            density,
            linear_drag: drag,
            angular_drag: drag,
            current: Vec3::ZERO,
            mask: u32::MAX,
        }
    }

    builders! {
        /// Sets the [`density`](Self::density).
        fn with_density(density: R) => density;
        /// Sets the [`current`](Self::current).
        fn with_current(current: Vec3<R>) => current;
        /// Sets the [`mask`](Self::mask).
        fn on_layers(mask: u32) => mask;
    }

    /// Sets the [`linear_drag`](Self::linear_drag) and the [`angular_drag`](Self::angular_drag).
    #[must_use]
    pub fn with_drag(self, linear_drag: R, angular_drag: R) -> Self {
        Self { linear_drag, angular_drag, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        Quantity::Position.check_each(self.bounds.min)?;
        Quantity::Position.check_each(self.bounds.max)?;
        if !self.bounds.is_valid() {
            return Err(Error::ReversedBounds);
        }
        Quantity::Density.check(self.density)?;
        Quantity::Drag.check(self.linear_drag)?;
        Quantity::Drag.check(self.angular_drag)?;
        Quantity::Speed.check_length(self.current, R::ONE)
    }
}

impl<R: Real> Hashed for Water<R> {
    hashed_fields!(bounds, density, linear_drag, angular_drag, current, mask);
}
