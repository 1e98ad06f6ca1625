//! Error locations: from a fault in a parsed scene back to its line.
//!
//! Parsed values carry no positions. A fault gathers the keys that lead to it on its way up, and
//! the text is parsed once more to follow them.

use instep::{Error, Quantity, solver};
use toml_spanner::Item;

use super::document;
use super::limits::explain;
use super::live::Refusal;
use crate::ImportError;

#[derive(Debug)]
pub(super) struct Fault {
    cause: String,
    /// The way to the fault, innermost first.
    path: Vec<Segment>,
    /// Keys that may be at fault in the table that the path ends at, likeliest first. `a|b` are as likely.
    likely_keys: &'static str,
    /// The world's refusal behind it, or one of the same kind.
    reason: Option<Error>,
}

#[derive(Clone, Debug)]
enum Segment {
    Key(&'static str),
    Name(String),
    Item(usize),
}

impl Fault {
    pub(super) fn new(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), path: Vec::new(), likely_keys: "", reason: None }
    }

    pub(super) fn like(self, reason: Error) -> Self {
        Self { reason: Some(reason), ..self }
    }

    /// Says at which step the fault showed.
    pub(super) fn after(self, steps: u64) -> Self {
        if steps == 0 {
            self
        } else {
            Self { cause: format!("after {steps} steps, {}", self.cause), ..self }
        }
    }

    pub(super) fn locate(self, text: &str) -> ImportError {
        document::with_root(text, |root| self.locate_in(root, text))
            .unwrap_or_else(|_| ImportError::new(&self.cause))
    }

    /// The same, given what `text` was parsed into.
    pub(super) fn locate_in(&self, root: &Item<'_>, text: &str) -> ImportError {
        let reached = self.path.iter().rev().fold(root, |value, segment| {
            let inner = match segment {
                Segment::Key(key) => &value[*key],
                Segment::Name(name) => &value[name.as_str()],
                Segment::Item(index) => &value[*index],
            };
            inner.item().unwrap_or(value)
        });
        let candidates = reached.as_table().into_iter().flatten().filter_map(|(key, value)| {
            Some((self.rank_of(key.name)?, out_of_range_rank(value), key.name, value.span()))
        });
        let likeliest =
            candidates.min_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(b.2)));
        document::error_at(&self.cause, text, likeliest.map_or(reached.span(), |(.., span)| span))
    }

    /// Which of the likely keys is `key`, plural or possessive as either may be.
    fn rank_of(&self, key: &str) -> Option<usize> {
        let stem = |word| str::trim_end_matches(word, ['s', '\'']);
        self.likely_keys
            .split(' ')
            .position(|group| group.split('|').any(|word| stem(word) == stem(key)))
    }
}

/// Of two keys that share a range from zero up, the one outside it is negative, or else the larger.
fn out_of_range_rank(number: &Item<'_>) -> f64 {
    let value = number.as_f64().unwrap_or(0.0);
    if value < 0.0 { f64::INFINITY } else { value }
}

/// Adds a segment to the path of a fault.
pub(super) trait Within<T> {
    /// Under this key.
    fn at(self, key: &'static str) -> Result<T, Fault>;
    /// Under this name, in the table under this key.
    fn in_entry(self, key: &'static str, name: &str) -> Result<T, Fault>;
    /// In this item of the array under this key.
    fn in_item(self, key: &'static str, index: usize) -> Result<T, Fault>;
}

impl<T, E: Into<Fault>> Within<T> for Result<T, E> {
    fn at(self, key: &'static str) -> Result<T, Fault> {
        self.map_err(|error| nested(error.into(), &[Segment::Key(key)]))
    }

    fn in_entry(self, key: &'static str, name: &str) -> Result<T, Fault> {
        self.map_err(|error| nested(error.into(), &[Segment::Name(name.into()), Segment::Key(key)]))
    }

    fn in_item(self, key: &'static str, index: usize) -> Result<T, Fault> {
        self.map_err(|error| nested(error.into(), &[Segment::Item(index), Segment::Key(key)]))
    }
}

/// Refuses the first rule that is broken. Each is its key, whether it is broken, and its message.
pub(super) fn check_rules(rules: &[(&'static str, bool, &str)]) -> Result<(), Fault> {
    let broken = rules.iter().find(|(_, is_broken, _)| *is_broken);
    broken.map_or(Ok(()), |&(key, _, rule)| Err(Fault::new(rule)).at(key))
}

fn nested(mut fault: Fault, segments: &[Segment]) -> Fault {
    fault.path.extend_from_slice(segments);
    fault
}

/// Tables that come from no file have no lines, so the way is spelled out: `body[2].shape`.
impl From<Fault> for Refusal {
    fn from(Fault { cause, path, reason, .. }: Fault) -> Self {
        let way = path.iter().rev().map(|segment| match segment {
            Segment::Key(key) => format!(".{key}"),
            Segment::Name(name) => format!(".{name}"),
            Segment::Item(index) => format!("[{index}]"),
        });
        let message = match way.collect::<String>().strip_prefix('.') {
            Some(way) => format!("{way}: {cause}"),
            None => cause,
        };
        Self { message, reason }
    }
}

impl From<ImportError> for Fault {
    fn from(error: ImportError) -> Self {
        Self::new(error)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let likely_keys = match error {
            Error::OutOfRange(Quantity::Position | Quantity::Offset) => "position anchor inertia",
            Error::OutOfRange(Quantity::Speed) | Error::StaticVelocity => {
                "velocity angular_velocity surface_velocity character top_speed"
            }
            Error::OutOfRange(Quantity::SurfaceSpeed) => "angular_velocity",
            Error::OutOfRange(Quantity::Mass) => "mass density shape",
            Error::OutOfRange(Quantity::Density) => "density",
            Error::OutOfRange(Quantity::Gyration) => "inertia shape",
            Error::OutOfRange(Quantity::Friction) => "friction",
            Error::OutOfRange(Quantity::Restitution) => "restitution",
            Error::OutOfRange(Quantity::RollingFriction) => "rolling_friction|spinning_friction",
            Error::OutOfRange(
                Quantity::Slope
                | Quantity::Stride
                | Quantity::PushForce
                | Quantity::Grip
                | Quantity::CrushForce,
            )
            | Error::NotKinematicCapsule => "character",
            Error::OutOfRange(Quantity::Throttle) => "throttle",
            Error::OutOfRange(Quantity::Brake) => "brake|handbrake",
            Error::OutOfRange(Quantity::Steer) => "steer steering",
            Error::OutOfRange(Quantity::MaxSteer) => "max_steer",
            Error::OutOfRange(Quantity::Torque) => "engine_torque|brake_torque",
            Error::OutOfRange(Quantity::DifferentialLock) => "differential_lock",
            Error::OutOfRange(Quantity::WheelPosition) => "position",
            Error::OutOfRange(Quantity::WheelRadius) => "radius",
            Error::OutOfRange(Quantity::WheelWidth) => "width",
            Error::OutOfRange(Quantity::WheelInertia) => "inertia",
            Error::OutOfRange(Quantity::SuspensionTravel) => "travel",
            Error::OutOfRange(Quantity::SuspensionFrequency) => "frequency",
            Error::OutOfRange(Quantity::SuspensionDamping) => "damping_ratio",
            Error::OutOfRange(Quantity::AntiRoll) | Error::LoneAntiRollBar => "anti_roll",
            Error::OutOfRange(Quantity::TorqueShare) => "drive|brake|handbrake",
            Error::OutOfRange(Quantity::RollingResistance) => "rolling_resistance",
            Error::OutOfRange(_) | Error::Shape(_) | Error::NoMass | Error::MovingPlane => "shape",
            Error::SameBody | Error::NoBody(_) => "bodies body",
            Error::NotRigid(_) => "to bodies",
            Error::Solver(solver::Error::ReversedLimits) => "limits twist linear angular",
            Error::Solver(solver::Error::OutOfRange { quantity: "damping", .. }) => {
                "linear_damping|angular_damping damping"
            }
            Error::Solver(solver::Error::OutOfRange { quantity, .. }) => quantity,
            _ => "",
        };
        Self { likely_keys, ..Self::new(explain(error)).like(error) }
    }
}
