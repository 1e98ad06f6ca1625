//! Joints, whose kinds and motors are flat keywords in Python, as they are in a scene.

use instep_interface::{
    Coupling, Freedom, Joint, JointId, JointKind, JointState, Motor, Mount, Number, Pd, Spring,
    Target,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::fields::{Fields, Listed, apply, given};
use super::limits::{Span, Threshold};
use super::{Any, Context, Limit, Read, Write, none_of};
use crate::api::failure::{Failure, Result};

records! {
    set: Joint {
        index, frames = mount, break_force as Limit, break_torque as Limit, collide, tag, coupling,
        angle, ..kind
    }
    list: Joint {
        bodies, frames = mount, break_force as Limit, break_torque as Limit, collide, tag, coupling,
        ..kind
    }
    write: JointState { id, position, speed, effort, force, torque, ..definition }
    set write: Coupling { leader, ratio, offset, slack }
    set write: Freedom { limits as Span, spring, motor, damping, friction, armature }
    set write: Spring { frequency, damping_ratio, rest }
    set list: Aim { position, velocity, effort, stiffness, damping }
    set list: FlatMotor { max_force as Limit, max_speed as Limit, ..aim }
}

read_over! {
    Coupling = Coupling::new(JointId::from_bits(u64::MAX), Number::ONE, Number::ZERO);
    Freedom = Freedom::default();
    Spring = Spring::new(Number::ZERO, Number::ZERO, Number::ZERO);
}

impl Read for JointKind {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        let free = Freedom::default();
        let kinds = [
            Self::Fixed,
            Self::Ball { swing: None, twist: None },
            Self::Hinge(free),
            Self::Slider(free),
            Self::Distance(free),
            Self::General([free; 6]),
        ];
        let word = String::read(value, context)?;
        let found = kinds.iter().find(|kind| parts(kind).0 == word).copied();
        found.map_or_else(|| none_of(&word, &kinds.each_ref().map(|kind| parts(kind).0)), Ok)
    }
}

/// Its name and its axes.
fn parts(kind: &JointKind) -> (&'static str, &[Freedom]) {
    match kind {
        JointKind::Fixed => ("fixed", &[]),
        JointKind::Ball { .. } => ("ball", &[]),
        JointKind::Hinge(freedom) => ("hinge", std::slice::from_ref(freedom)),
        JointKind::Slider(freedom) => ("slider", std::slice::from_ref(freedom)),
        JointKind::Distance(freedom) => ("distance", std::slice::from_ref(freedom)),
        JointKind::General(freedoms) => ("general", freedoms),
        _ => ("other", &[]),
    }
}

impl Fields for JointKind {
    fn set(&mut self, name: &str, value: &Any<'_>, context: Context<'_>) -> Result<bool> {
        match (self, name) {
            (Self::Ball { swing, .. }, "swing") => *swing = Threshold::read(value, context)?.0,
            (Self::Ball { twist, .. }, "twist") => *twist = Span::read(value, context)?.0,
            (Self::General(freedoms), "freedoms") => *freedoms = Read::read(value, context)?,
            (kind, _) => {
                return kind.freedom_mut().map_or(Ok(false), |it| it.set(name, value, context));
            }
        }
        Ok(true)
    }
}

impl Listed for JointKind {
    fn list(&self, fields: &Bound<'_, PyDict>) -> PyResult<()> {
        let (py, (word, freedoms)) = (fields.py(), parts(self));
        let (swing, twist) = match *self {
            Self::Ball { swing, twist } => (swing, twist),
            _ => (None, None),
        };
        fields.set_item("kind", word)?;
        fields.set_item("freedoms", freedoms.to_vec().write(py)?)?;
        fields.set_item("swing", swing.write(py)?)?;
        fields.set_item("twist", twist.write(py)?)
    }
}

impl Read for Mount {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        Read::read(value, context).map(Self::Local)
    }
}

impl Write for Mount {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        match self {
            Self::Local(frames) => frames.write(py),
            // A world keeps only frames.
            _ => ().write(py),
        }
    }
}

/// What a motor aims for. With gains it is a PD controller, whose feed-forward is the effort.
#[derive(Default)]
pub(in crate::api) struct Aim {
    pub(in crate::api) position: Option<Number>,
    pub(in crate::api) velocity: Option<Number>,
    pub(in crate::api) effort: Option<Number>,
    pub(in crate::api) stiffness: Option<Number>,
    pub(in crate::api) damping: Option<Number>,
}

impl Aim {
    pub(in crate::api) fn target(&self) -> Result<Target> {
        let or_zero = |number: Option<Number>| number.unwrap_or(Number::ZERO);
        match (self.position, self.velocity, self.effort, self.stiffness.or(self.damping)) {
            (Some(position), None, None, None) => Ok(Target::Position(position)),
            (None, Some(velocity), None, None) => Ok(Target::Velocity(velocity)),
            (None, None, Some(effort), None) => Ok(Target::Effort(effort)),
            (position, velocity, effort, Some(_)) => {
                let mut pd =
                    Pd::new(or_zero(position), or_zero(self.stiffness), or_zero(self.damping));
                (pd.velocity, pd.feed_forward) = (or_zero(velocity), or_zero(effort));
                Ok(Target::Pd(pd))
            }
            _ => Err(Failure::WrongType(
                "give one of position, velocity and effort, or else a stiffness or a damping"
                    .into(),
            )),
        }
    }

    /// Takes what it leaves out from a motor's present target. A PD controller gives all of that.
    /// A motor that becomes one gives its position, or else its aim if there is no other.
    pub(in crate::api) fn or(self, present: Target) -> Self {
        let has_gains = self.stiffness.or(self.damping).is_some();
        let has_aim = self.position.or(self.velocity).or(self.effort).is_some();
        let kept = match present {
            Target::Pd(_) => Self::of(present),
            Target::Position(_) if has_gains => Self::of(present),
            _ if has_gains && !has_aim => Self::of(present),
            _ => return self,
        };
        Self {
            position: self.position.or(kept.position),
            velocity: self.velocity.or(kept.velocity),
            effort: self.effort.or(kept.effort),
            stiffness: self.stiffness.or(kept.stiffness),
            damping: self.damping.or(kept.damping),
        }
    }

    fn of(target: Target) -> Self {
        match target {
            Target::Position(position) => Self { position: Some(position), ..Self::default() },
            Target::Velocity(velocity) => Self { velocity: Some(velocity), ..Self::default() },
            Target::Effort(effort) => Self { effort: Some(effort), ..Self::default() },
            Target::Pd(pd) => Self {
                position: Some(pd.position),
                velocity: Some(pd.velocity),
                effort: Some(pd.feed_forward),
                stiffness: Some(pd.stiffness),
                damping: Some(pd.damping),
            },
            _ => Self::default(),
        }
    }
}

struct FlatMotor {
    aim: Aim,
    max_force: Number,
    max_speed: Number,
}

impl Read for Motor {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        let start =
            FlatMotor { aim: Aim::default(), max_force: Number::MAX, max_speed: Number::MAX };
        let flat = apply(start, Some(&given(value, class!(value.py(), Motor))?), context)?;
        let mut motor = Self::new(flat.aim.target()?, flat.max_force);
        motor.max_speed = flat.max_speed;
        Ok(motor)
    }
}

impl Write for Motor {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let Self { target, max_force, max_speed, .. } = *self;
        FlatMotor { aim: Aim::of(target), max_force, max_speed }.instance_of(class!(py, Motor))
    }
}
