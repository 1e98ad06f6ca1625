//! What is read of a world or a replay.

use instep_interface::{
    BodyContact, BodyState, CharacterState, Closest, Comparison, Contact, ContactPoint, Difference,
    Event, Ground, Hit, ImuReading, Overlap, Parting, Pin, Separation, SoftHit, SoftState,
    Submerged, Tear, VehicleState, Verdict, WheelState,
};
use pyo3::prelude::*;

use super::fields::Listed;
use super::{Any, Write, dataclass};

records! {
    write: BodyState {
        id, kind, position = pose.position, rotation = pose.rotation, centre_of_mass, velocity,
        angular_velocity, mass_properties = mass, linear_damping, angular_damping, gravity_scale,
        lock_position = locks.linear, lock_rotation = locks.angular, ccd, drops_through,
        never_sleep, enabled, asleep, substeps, softened, tag
    }
    write: CharacterState { body, controls, ground, velocity, drift, is_crushed }
    write: Ground { collider, part, point, normal }
    write: VehicleState { body, definition, forward, speed, wheels }
    write: WheelState {
        definition, pose, compression, spin, angle, steering, ground, load, longitudinal_force,
        lateral_force, slip_ratio, slip_angle, is_skidding
    }
    write: SoftState {
        id, mass, properties, layers = layers.member, mask = layers.mask, bounds, substeps, softened
    }
    write: Pin { particle, body, anchor }
    write: Submerged { volume, centroid }
    write: ImuReading { orientation, angular_velocity, specific_force }

    write: Hit { collider, part, time, point, normal }
    write: SoftHit { body, time, point, normal, element, particle }
    write: Closest { collider, part, distance, point, normal }
    write: ContactPoint { colliders, parts, point, normal, separation }
    write: Separation { distance, normal, point_a, point_b }
    write: Contact { colliders, parts, point, normal, impulse }
    write: BodyContact { collider, other, parts, points, normal, normal_force, friction_force }
    write: Overlap { sensor, other }
    list: Tear { body, element, count }

    write: Comparison { common, first_other_input, parting }
    write: Parting { step, cause, changes, reproduces, fields_step, fields }
    write: Difference { object, field, values }
}

impl Write for Event {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        match self {
            Self::ContactBegan(contact) => contact.instance_of(class!(py, ContactBegan)),
            Self::ContactEnded(contact) => contact.instance_of(class!(py, ContactEnded)),
            Self::CollisionBegan(contact) => contact.instance_of(class!(py, CollisionBegan)),
            Self::CollisionEnded(pair) => {
                dataclass(class!(py, CollisionEnded), &[("colliders", pair)])
            }
            Self::SensorEntered(overlap) => overlap.instance_of(class!(py, SensorEntered)),
            Self::SensorLeft(overlap) => overlap.instance_of(class!(py, SensorLeft)),
            Self::JointBroke(joint) => dataclass(class!(py, JointBroke), &[("joint", joint)]),
            Self::Slept(body) => dataclass(class!(py, Slept), &[("body", body)]),
            Self::Woke(body) => dataclass(class!(py, Woke), &[("body", body)]),
            Self::LeftBounds(body) => dataclass(class!(py, LeftBounds), &[("body", body)]),
            Self::Tore(tear) => tear.instance_of(class!(py, Tore)),
            _ => class!(py, Event).call0(),
        }
    }
}

impl Write for Verdict {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let (outcome, steps, step) = match *self {
            Self::Verified { steps } => ("verified", Some(steps), None),
            Self::CutShort { steps } => ("cut_short", Some(steps), None),
            Self::Desync { step, .. } => ("desync", None, Some(step)),
            Self::OtherLibm { step } => ("other_libm", None, Some(step)),
            Self::OtherVersion { .. } => ("other_version", None, None),
            _ => ("other", None, None),
        };
        let message = self.to_string();
        dataclass(
            class!(py, Verdict),
            &[("outcome", &outcome), ("steps", &steps), ("step", &step), ("message", &message)],
        )
    }
}
