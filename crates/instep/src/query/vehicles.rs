//! Reading a vehicle and its wheels.

use core::fmt;

use instep_math::{Mat3, Pose, Quat, Vec3};
use instep_solver::Scalar;

use super::view::{BodyRef, readers};
use crate::base::error::Error;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::{Ground, Vehicle, Wheel};
use crate::state::Objects;
use crate::state::vehicles::WheelRecord;

/// A vehicle in a world, from [`World::vehicle`](crate::World::vehicle).
#[derive(Clone, Copy)]
pub struct VehicleRef<'a, R: Scalar> {
    body: BodyRef<'a, R>,
    definition: &'a Vehicle<R>,
    wheels: &'a [WheelRecord<R>],
}

impl<'a, R: Scalar> VehicleRef<'a, R> {
    pub(crate) fn find<S: Storage>(objects: &'a Objects<R, S>, id: BodyId) -> Result<Self, Error> {
        let (_, definition) = objects.vehicle(id)?;
        Ok(Self { body: BodyRef::find(objects, id)?, definition, wheels: objects.wheels_of(id) })
    }

    /// In id order.
    pub(crate) fn all<S: Storage>(objects: &'a Objects<R, S>) -> impl Iterator<Item = Self> {
        objects.vehicles.iter().filter_map(|each| Self::find(objects, each.body).ok())
    }

    readers! { vehicle;
        /// Its chassis.
        fn body() -> BodyRef<'a, R> = vehicle.body;
        /// What it is now, and how it is driven.
        fn definition() -> Vehicle<R> = *vehicle.definition;
        /// The way that it faces, in the world.
        fn forward() -> Vec3<R> = vehicle.body.rotation() * vehicle.axes()[2];
        /// How fast it goes that way, in m/s. Negative in reverse.
        fn speed() -> R = vehicle.body.velocity().dot(vehicle.forward());
    }

    /// In the order that they were given.
    pub fn wheels(&self) -> impl ExactSizeIterator<Item = WheelRef<'a, R>> + use<'a, R> {
        let vehicle = *self;
        self.wheels.iter().map(move |record| WheelRef { vehicle, record })
    }

    /// One of them, from 0, or [`Error::NoWheel`].
    pub fn wheel(&self, number: u32) -> Result<WheelRef<'a, R>, Error> {
        self.wheels().nth(number as usize).ok_or(Error::NoWheel(number))
    }

    fn axes(&self) -> [Vec3<R>; 3] {
        self.definition.axes().unwrap_or([Vec3::X, Vec3::Y, Vec3::Z])
    }
}

impl<R: Scalar> fmt::Debug for VehicleRef<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("VehicleRef").field(&self.body.id).field(self.definition).finish()
    }
}

/// A wheel as the last step left it, from [`VehicleRef::wheels`].
#[derive(Clone, Copy)]
pub struct WheelRef<'a, R: Scalar> {
    vehicle: VehicleRef<'a, R>,
    record: &'a WheelRecord<R>,
}

impl<R: Scalar> WheelRef<'_, R> {
    readers! { wheel;
        /// What it is now.
        fn definition() -> Wheel<R> = wheel.record.definition;
        /// How far it has risen from its position, in metres. That passes its travel while its tyre gives.
        fn compression() -> R = wheel.record.compression;
        /// How fast it rolls forward, in rad/s.
        fn spin() -> R = wheel.record.spin;
        /// How far it has rolled forward, from -π to π.
        fn angle() -> R = wheel.record.angle;
        /// How far it is steered to the left, in radians.
        fn steering() -> R = wheel.record.heading.to_angle();
        /// What it bears on.
        fn ground() -> Option<Ground<R>> = wheel.record.ground;
        /// The ground's mean force on it in the last step, along the normal and in newtons. Saturates.
        fn load() -> R = wheel.in_newtons(wheel.record.mean_force.x);
        /// Likewise forward.
        fn longitudinal_force() -> R = wheel.in_newtons(wheel.record.mean_force.y);
        /// Likewise to the left.
        fn lateral_force() -> R = wheel.in_newtons(wheel.record.mean_force.z);
        /// How much faster its rim goes than it does, as a part of the latter: -1 when it is locked.
        fn slip_ratio() -> R = wheel.record.slips[0];
        /// How far to the left of its heading it goes, in radians.
        fn slip_angle() -> R = wheel.record.slips[1].atan();
        /// Whether it slips past the peak of its tyre's curves, and so would squeal and leave a mark.
        fn is_skidding() -> bool = wheel.record.definition.tyre.combined(wheel.record.slips) > R::ONE;
        /// Its [`local_pose`](Self::local_pose), in the world.
        fn pose() -> Pose<R> = wheel.vehicle.body.pose() * wheel.local_pose();
    }

    /// For drawing, in its body's frame: sprung, steered and rolled. Its own X is its axle, to the left.
    pub fn local_pose(&self) -> Pose<R> {
        let [left, up, forward] = self.vehicle.axes();
        let rotation = Quat::from_mat3(&Mat3::from_cols(left, up, forward))
            * Quat::from_rotation_y(self.steering())
            * Quat::from_rotation_x(self.angle());
        Pose::new(self.record.definition.position + up * self.compression(), rotation)
    }

    fn in_newtons(&self, acceleration: R) -> R {
        acceleration.saturating_mul(self.vehicle.body.solver_body.mass().mass)
    }
}

impl<R: Scalar> fmt::Debug for WheelRef<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("WheelRef");
        fields.field("compression", &self.compression()).field("spin", &self.spin());
        fields.field("load", &self.load()).finish_non_exhaustive()
    }
}
