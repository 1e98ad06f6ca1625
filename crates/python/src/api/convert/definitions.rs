//! What a world is described with, but for shapes and joints.

use instep_interface::{
    Blast, Body, BodyKind, Character, Collider, Filter, Mass, MassProperties, Material, Number,
    Pose, Settings, SoftBody, SoftProperties, Tyre, Vector, Vehicle, Water, Wheel,
};
use pyo3::prelude::*;

use super::fields::{Listed, apply, given};
use super::limits::{Corners, Force, Grip, Speed, Threshold};
use super::{Any, Context, Expected, Read, Write};
use crate::api::failure::Result;

records! {
    set: Body {
        index, kind, position = pose.position, rotation = pose.rotation, velocity, angular_velocity,
        mass, linear_damping, angular_damping, gravity_scale, lock_position = locks.linear,
        lock_rotation = locks.angular, ccd, drops_through, never_sleep, enabled, tag
    }
    set write: MassProperties { mass, radii, centre, axes }
    set write: Material {
        friction, restitution, rolling_friction, spinning_friction, surface_velocity, friction_rule,
        restitution_rule
    }
    set write: Collider {
        shape = geometry, position = pose.position, rotation = pose.rotation, density, mass,
        layers = layers.member, mask = layers.mask, sensor, one_way, enabled, tag, ..material
    }
    set write: Settings {
        gravity, rate, substeps, max_substeps, bounce_speed, sleep, sleep_speed, sleep_time
    }
    set write: Character {
        walk, max_slope, step_height, snap_distance, push_force as Force, grip as Grip,
        crush_force as Force, turns_with_ground
    }
    set write: Vehicle {
        throttle, brake, handbrake, steer, forward, up, max_steer, engine_torque, brake_torque,
        top_speed as Speed, differential_lock
    }
    set list: Tyre { friction, rolling_resistance, longitudinal, lateral }
    set write: Wheel {
        position, radius, width, inertia, travel, frequency, damping_ratio, anti_roll, steering,
        drive, brake, handbrake, ..tyre
    }
    set write: SoftProperties {
        stretch_stiffness, shear_stiffness, bending_stiffness, warp, pressure, youngs_modulus,
        poisson_ratio, internal_damping, tear_strain as Threshold, wind, air_density, radius,
        friction, self_contact, max_substeps
    }
    set: SoftBody {
        index, position = pose.position, rotation = pose.rotation, velocity, damping,
        layers = layers.member, mask = layers.mask, ..properties
    }
    set write: Water { bounds as Corners, density, linear_drag, angular_drag, current, mask }
    set: Blast { falloff, mask }
    set: Criteria { mask, sensors, without_body, without_kinds }
}

read_over! {
    Material = Material::default();
    MassProperties = MassProperties {
        mass: Number::ZERO,
        centre: Pose::IDENTITY.position,
        axes: Pose::IDENTITY.rotation,
        radii: [Number::ZERO; 3],
    };
}

/// A shape alone is a collider with the defaults.
impl Read for Collider {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        let class = class!(value.py(), Collider);
        if !value.is_instance(class)? {
            return Read::read(value, context).map(Self::new);
        }
        let (shape, fields) = (context.attribute(value, "shape")?, given(value, class)?);
        fields.del_item("shape")?;
        apply(Self::new(shape), Some(&fields), context)
    }
}

impl Read for Wheel {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        let fields = given(value, class!(value.py(), Wheel))?;
        let position = context.attribute(value, "position")?;
        let wheel = Self::new(context.scalar, &position, context.attribute(value, "radius")?)?;
        apply(wheel, Some(&fields), context)
    }
}

/// The wheels of a car, from the front left one.
#[pyfunction]
pub(in crate::api) fn four_wheels<'py>(
    front_left: &Any<'py>,
    radius: &Any<'py>,
    scalar: &str,
) -> Result<Any<'py>> {
    let context = Context::named(radius.py(), scalar)?;
    let position: Vector = context.argument("front_left", front_left)?;
    let wheels = Wheel::four(context.scalar, &position, context.argument("radius", radius)?)?;
    Ok(wheels.to_vec().write(radius.py())?)
}

impl Read for Mass {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        if value.is_instance(class!(value.py(), MassProperties))? {
            return Read::read(value, context).map(Self::Explicit);
        }
        Ok(Option::read(value, context)?.map_or(Self::FromColliders, Self::Total))
    }
}

/// The keywords that every query takes.
#[derive(Default)]
pub(in crate::api) struct Criteria {
    mask: Option<u32>,
    sensors: bool,
    without_body: Option<Expected>,
    without_kinds: Vec<BodyKind>,
}

impl Criteria {
    pub(in crate::api) fn filter(self) -> Filter<'static> {
        let filter = if self.sensors { Filter::SOLIDS.with_sensors() } else { Filter::SOLIDS };
        let filter = self.mask.into_iter().fold(filter, Filter::on_layers);
        let filter = self.without_body.iter().fold(filter, |all, body| all.without_body(body.0));
        self.without_kinds.into_iter().fold(filter, Filter::without_kind)
    }
}
