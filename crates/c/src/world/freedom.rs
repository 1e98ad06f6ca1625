//! What governs one axis of a joint.

use std::mem::MaybeUninit;

use instep_interface::{self as rust, Number, Target};

use crate::convert::{Flag, FromRust, ToC, ToRust, check_reserved};
use crate::math::Fixed;
use crate::status::Result;

/// What a motor aims for.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum MotorMode {
    /// There is no motor.
    Off,
    /// Its `velocity`.
    Velocity,
    /// Its `position`.
    Position,
    /// Its `effort`.
    Effort,
    /// `stiffness * (position - now) + damping * (velocity - now) + effort`.
    Pd,
}

choices!(MotorMode: Off, Velocity, Position, Effort, Pd);

/// A motor on one axis, in metres and newtons or in radians and newton metres.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Motor {
    pub mode: MaybeUninit<MotorMode>,
    pub position: Fixed,
    pub velocity: Fixed,
    pub effort: Fixed,
    pub stiffness: Fixed,
    pub damping: Fixed,
    /// `INSTEP_FIXED_MAX` is no limit.
    pub max_force: Fixed,
    /// The fastest that it drives to a position. `INSTEP_FIXED_MAX` is no limit.
    pub max_speed: Fixed,
    pub reserved: [u64; 2],
}

impl ToRust<Option<rust::Motor>> for Motor {
    fn to_rust(&self) -> Result<Option<rust::Motor>> {
        check_reserved(&self.reserved)?;
        let [position, velocity, effort] =
            [self.position, self.velocity, self.effort].map(|value| value.number());
        let target = match MotorMode::checked(&self.mode)? {
            MotorMode::Off => return Ok(None),
            MotorMode::Velocity => Target::Velocity(velocity),
            MotorMode::Position => Target::Position(position),
            MotorMode::Effort => Target::Effort(effort),
            MotorMode::Pd => {
                let mut pd =
                    rust::Pd::new(position, self.stiffness.number(), self.damping.number());
                (pd.velocity, pd.feed_forward) = (velocity, effort);
                Target::Pd(pd)
            }
        };
        let mut motor = rust::Motor::new(target, self.max_force.number());
        motor.max_speed = self.max_speed.number();
        Ok(Some(motor))
    }
}

impl FromRust<Option<rust::Motor>> for Motor {
    fn from_rust(motor: &Option<rust::Motor>) -> Self {
        let mut pd = rust::Pd::new(Number::ZERO, Number::ZERO, Number::ZERO);
        let mut mode = MotorMode::Off;
        match motor.map(|motor| motor.target) {
            Some(Target::Velocity(value)) => (mode, pd.velocity) = (MotorMode::Velocity, value),
            Some(Target::Position(value)) => (mode, pd.position) = (MotorMode::Position, value),
            Some(Target::Effort(value)) => (mode, pd.feed_forward) = (MotorMode::Effort, value),
            Some(Target::Pd(value)) => (mode, pd) = (MotorMode::Pd, value),
            _ => {}
        }
        fields!(Self, pd; position, velocity, stiffness, damping;
            mode: MaybeUninit::new(mode),
            effort: pd.feed_forward.to_c(),
            max_force: motor.map_or(Number::MAX, |motor| motor.max_force).to_c(),
            max_speed: motor.map_or(Number::MAX, |motor| motor.max_speed).to_c())
    }
}

/// A motor with no limits, whose other numbers are zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_motor(mode: MaybeUninit<MotorMode>) -> Motor {
    Motor { mode, ..None.to_c() }
}

/// What governs one axis of a joint, in metres or radians.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Freedom {
    /// Whether it stays from `lower` to `upper`. Equal limits lock the axis.
    pub has_limits: Flag,
    /// Whether a spring pulls it toward `spring_rest`.
    pub has_spring: Flag,
    pub lower: Fixed,
    pub upper: Fixed,
    pub spring_rest: Fixed,
    /// In hertz.
    pub spring_frequency: Fixed,
    /// 1 is critical damping.
    pub spring_damping_ratio: Fixed,
    pub motor: Motor,
    /// Viscous friction, in N·s/m or N·m·s/rad.
    pub damping: Fixed,
    /// Dry friction, in newtons or newton metres.
    pub friction: Fixed,
    /// The inertia of a rotor times the square of its gearing, in kg or kg·m².
    pub armature: Fixed,
    pub reserved: [u64; 2],
}

impl ToRust<rust::Freedom> for Freedom {
    fn to_rust(&self) -> Result<rust::Freedom> {
        check_reserved(&self.reserved)?;
        let mut freedom = rust::Freedom::default();
        assign!(freedom, self; motor, damping, friction, armature);
        freedom.limits =
            self.has_limits.is_set().then(|| [self.lower.number(), self.upper.number()]);
        freedom.spring = self.has_spring.is_set().then(|| {
            let (rest, frequency) = (self.spring_rest.number(), self.spring_frequency.number());
            rust::Spring::new(rest, frequency, self.spring_damping_ratio.number())
        });
        Ok(freedom)
    }
}

impl FromRust<rust::Freedom> for Freedom {
    fn from_rust(freedom: &rust::Freedom) -> Self {
        let [lower, upper] = freedom.limits.unwrap_or([Number::ZERO; 2]);
        let spring =
            freedom.spring.unwrap_or(rust::Spring::new(Number::ZERO, Number::ZERO, Number::ONE));
        fields!(Self, freedom; motor, damping, friction, armature;
            has_limits: freedom.limits.is_some().to_c(),
            has_spring: freedom.spring.is_some().to_c(),
            lower: lower.to_c(),
            upper: upper.to_c(),
            spring_rest: spring.rest.to_c(),
            spring_frequency: spring.frequency.to_c(),
            spring_damping_ratio: spring.damping_ratio.to_c())
    }
}

/// The six axes of a general joint, which are those of its frames.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Freedoms {
    pub x: Freedom,
    pub y: Freedom,
    pub z: Freedom,
    pub about_x: Freedom,
    pub about_y: Freedom,
    pub about_z: Freedom,
}

impl ToRust<[rust::Freedom; 6]> for Freedoms {
    fn to_rust(&self) -> Result<[rust::Freedom; 6]> {
        let [x, y, z, about_x, about_y, about_z] =
            [&self.x, &self.y, &self.z, &self.about_x, &self.about_y, &self.about_z]
                .map(Freedom::to_rust);
        Ok([x?, y?, z?, about_x?, about_y?, about_z?])
    }
}

impl FromRust<[rust::Freedom; 6]> for Freedoms {
    fn from_rust(freedoms: &[rust::Freedom; 6]) -> Self {
        let [x, y, z, about_x, about_y, about_z] = freedoms.each_ref().map(ToC::to_c);
        Self { x, y, z, about_x, about_y, about_z }
    }
}
