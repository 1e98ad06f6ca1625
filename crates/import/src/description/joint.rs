//! A joint as a file describes it. Units are m or rad, and N or N·m to match.

use instep_math::{Pose, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Motion {
    Fixed,
    Revolute,
    Continuous,
    Prismatic,
    /// Any turn about the anchor, perhaps within so much each way about X, Y and Z.
    Ball(Option<[f64; 3]>),
    Floating,
}

#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub(crate) name: String,
    pub(crate) motion: Motion,
    /// In the frame of the part that it carries.
    pub(crate) anchor: Vec3<f64>,
    /// Likewise, and of unit length.
    pub(crate) axis: Vec3<f64>,
    /// Its value where the file places the part.
    pub(crate) reference: f64,
    /// The least and the greatest `f64` mean no limit, here and in the next two.
    pub(crate) range: [f64; 2],
    pub(crate) speed: f64,
    pub(crate) effort: f64,
    pub(crate) dynamics: Dynamics,
    pub(crate) mimic: Option<Mimic>,
}

/// What acts on a joint, beyond its limits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dynamics {
    /// These three are as in [`instep::Freedom`].
    pub(crate) damping: f64,
    pub(crate) friction: f64,
    pub(crate) armature: f64,
    pub(crate) spring: Option<Spring>,
    pub(crate) actuator: Option<Actuator>,
}

/// Gives an effort of `stiffness (rest - q)`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spring {
    pub(crate) stiffness: f64,
    pub(crate) rest: f64,
}

/// A motor. Without gains, it does what it takes to reach a position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Actuator {
    pub(crate) stiffness: f64,
    pub(crate) damping: f64,
    /// More damping, as a share of the critical damping `2 √(stiffness × inertia)`.
    pub(crate) damping_ratio: f64,
}

/// Holds a joint at `multiplier × leader + offset`.
#[derive(Clone, Debug)]
pub(crate) struct Mimic {
    pub(crate) leader: String,
    pub(crate) multiplier: f64,
    pub(crate) offset: f64,
}

impl Joint {
    pub(crate) const UNLIMITED: [f64; 2] = [f64::MIN, f64::MAX];

    /// A passive joint along Z at its part's origin, with no limits.
    pub(crate) fn new(name: impl Into<String>, motion: Motion) -> Self {
        Self {
            name: name.into(),
            motion,
            anchor: Vec3::ZERO,
            axis: Vec3::Z,
            reference: 0.0,
            range: Self::UNLIMITED,
            speed: f64::MAX,
            effort: f64::MAX,
            dynamics: Dynamics::default(),
            mimic: None,
        }
    }

    pub(crate) fn has_one_axis(&self) -> bool {
        matches!(self.motion, Motion::Revolute | Motion::Continuous | Motion::Prismatic)
    }

    /// The same joint as seen from a frame in which its own is at `pose`.
    #[must_use]
    pub(crate) fn transformed(self, pose: &Pose<f64>) -> Self {
        let (anchor, axis) = (pose.transform_point(self.anchor), pose.transform_vector(self.axis));
        Self { anchor, axis, ..self }
    }

    /// Exporters write zero, and SDFormat writes -1, for a limit that nobody filled in.
    pub(crate) fn limit(written: Option<f64>) -> f64 {
        written.filter(|limit| *limit > 0.0).map_or(f64::MAX, |limit| limit.min(f64::MAX))
    }

    /// Sets the range. One that is reversed is Bullet's way to say that there is none.
    pub(crate) fn set_range(&mut self, [lower, upper]: [f64; 2], warnings: &mut Vec<String>) {
        let name = &self.name;
        if lower > upper {
            warnings.push(format!(
                "joint {name:?} has its limits reversed, so it is taken to have none"
            ));
            return;
        } else if lower == upper {
            warnings.push(format!("joint {name:?} cannot move: both of its limits are {lower}"));
        }
        self.range = [lower.max(f64::MIN), upper.min(f64::MAX)];
    }
}

impl Spring {
    pub(crate) fn new(stiffness: f64, rest: f64) -> Option<Self> {
        (stiffness > 0.0).then_some(Self { stiffness, rest })
    }
}
