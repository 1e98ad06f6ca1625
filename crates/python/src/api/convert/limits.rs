//! Limits, for which infinity means that there is none, or else the most that a world allows.

use std::f64::consts::PI;

use instep_interface::{Code, JointKind, Number, Vector};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::{Any, Context, Read, Write, finite};
use crate::api::failure::{Result, refuse};

/// A world's reach on each axis, in metres.
const REACH: f64 = 1e6;

/// A finite number, or `None` for the one infinity that is no limit.
fn unless(infinity: f64, value: &Any<'_>) -> Result<Option<Number>> {
    let value: f64 = value.extract()?;
    (value != infinity).then(|| finite(value).map(Number::from)).transpose()
}

/// An upper limit that may be the scalar's greatest value.
pub(in crate::api) struct Limit(pub(in crate::api) Number);

impl Limit {
    pub(in crate::api) fn or_none(limit: Option<Self>) -> Number {
        limit.map_or(Number::MAX, |limit| limit.0)
    }
}

impl Read for Limit {
    fn read(value: &Any<'_>, _: Context<'_>) -> Result<Self> {
        Ok(Self(unless(f64::INFINITY, value)?.unwrap_or(Number::MAX)))
    }
}

impl Write for Limit {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let is_none = self.0.as_fixed() == Some(instep_math::Real::MAX)
            || self.0.to_f64() >= f64::from(f32::MAX);
        if is_none { f64::INFINITY } else { self.0.to_f64() }.into_bound_py_any(py)
    }
}

/// How far a cast goes.
pub(in crate::api) struct MaxTime(Number);

impl MaxTime {
    pub(in crate::api) fn or_none(limit: Option<Self>) -> Number {
        limit.map_or(Number::MAX, |limit| limit.0)
    }
}

impl Read for MaxTime {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        match Limit::read(value, context)?.0 {
            time if time.to_f64() < 0.0 => refuse(Code::OutOfRange, format!("{time} is negative")),
            time => Ok(Self(time)),
        }
    }
}

/// Declares wrappers that are read by an expression, and written as what they hold.
macro_rules! wrappers {
    (|$value:ident, $context:ident| $($(#[$doc:meta])* $name:ident($type:ty) = $read:expr;)*) => {$(
        $(#[$doc])*
        pub(in crate::api) struct $name(pub(in crate::api) $type);

        impl Read for $name {
            #[allow(unused_variables, reason = "only some need the context")]
            fn read($value: &Any<'_>, $context: Context<'_>) -> Result<Self> {
                Ok(Self($read))
            }
        }

        impl Write for $name {
            fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
                self.0.write(py)
            }
        }
    )*};
}

wrappers! { |value, context|
    /// One of a character's forces, in newtons.
    Force(Number) = unless(f64::INFINITY, value)?.unwrap_or(1e9.into());
    /// A character's grip, in m/s².
    Grip(Number) = unless(f64::INFINITY, value)?.unwrap_or(1e4.into());
    /// A vehicle's top speed, in m/s.
    Speed(Number) = unless(f64::INFINITY, value)?.unwrap_or(1e3.into());
    /// The upper end of a range.
    Ceiling(Option<Number>) = unless(f64::INFINITY, value)?;
    /// The lower end.
    Floor(Option<Number>) = unless(f64::NEG_INFINITY, value)?;
    /// An upper limit for which `None` too is no limit.
    Threshold(Option<Number>) = Option::<Ceiling>::read(value, context)?.and_then(|it| it.0);
    /// The limits of a joint's axis. One that is infinite stays so until [`close_spans`].
    Span(Option<[Number; 2]>) = match Option::<(Floor, Ceiling)>::read(value, context)? {
        None | Some((Floor(None), Ceiling(None))) => None,
        Some((Floor(lower), Ceiling(upper))) => Some([
            lower.unwrap_or(f64::NEG_INFINITY.into()),
            upper.unwrap_or(f64::INFINITY.into()),
        ]),
    };
    /// The lowest and the highest corner of a box.
    Corners([Vector; 2]) = {
        let (low, high) = <([Floor; 3], [Ceiling; 3])>::read(value, context)?;
        [low.map(|it| it.0.unwrap_or((-REACH).into())), high.map(|it| it.0.unwrap_or(REACH.into()))]
    };
}

/// Puts the furthest that each axis may go in place of an infinite limit.
pub(in crate::api) fn close_spans(kind: &mut JointKind) {
    const TRAVEL: [f64; 2] = [-4096.0, 4096.0];
    const TURNS: [f64; 2] = [-1e6, 1e6];
    const SWING: [f64; 2] = [-PI, PI];
    let close = |limits: &mut Option<[Number; 2]>, furthest: [f64; 2]| {
        for (limit, furthest) in limits.iter_mut().flatten().zip(furthest) {
            if limit.to_f64().is_infinite() {
                *limit = furthest.into();
            }
        }
    };
    match kind {
        JointKind::Ball { twist, .. } => close(twist, TURNS),
        JointKind::Hinge(axis) => close(&mut axis.limits, TURNS),
        JointKind::Slider(axis) => close(&mut axis.limits, TRAVEL),
        JointKind::Distance(axis) => close(&mut axis.limits, [0.0, TRAVEL[1]]),
        JointKind::General(axes) => {
            let ranges = [TRAVEL, TRAVEL, TRAVEL, TURNS, SWING, SWING];
            axes.iter_mut().zip(ranges).for_each(|(axis, range)| close(&mut axis.limits, range));
        }
        _ => {}
    }
}
