//! A joint as a file describes it. Units are m or rad, and N or N·m to match.

use instep_math::{Pose, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Fixed,
    Revolute,
    Continuous,
    Prismatic,
    /// Any turn about the anchor, perhaps within so much each way about X, Y and Z.
    Ball(Option<[f64; 3]>),
    Floating,
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: String,
    pub motion: Motion,
    /// In the frame of the part that it carries.
    pub anchor: Vec3<f64>,
    /// Likewise, and of unit length.
    pub axis: Vec3<f64>,
    /// Its value where the file places the part.
    pub reference: f64,
    /// The least and the greatest `f64` mean no limit, here and in the next two.
    pub range: [f64; 2],
    pub speed: f64,
    pub effort: f64,
    /// The `lower` and the `upper` of URDF, whether or not they count.
    pub written_range: [Option<f64>; 2],
    pub dynamics: Dynamics,
    pub mimic: Option<Mimic>,
}

/// What acts on a joint, beyond its limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dynamics {
    /// These three are as in [`instep::Freedom`].
    pub damping: f64,
    pub friction: f64,
    pub armature: f64,
    pub spring: Option<Spring>,
    pub actuator: Option<Actuator>,
}

/// Gives an effort of `stiffness (rest - q)`.
#[derive(Clone, Copy, Debug)]
pub struct Spring {
    pub stiffness: f64,
    pub rest: f64,
}

/// A motor. Without gains, it does what it takes to reach a position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Actuator {
    pub stiffness: f64,
    pub damping: f64,
    /// More damping, as a share of the critical damping `2 √(stiffness × inertia)`.
    pub damping_ratio: f64,
}

/// Holds a joint at `multiplier × leader + offset`.
#[derive(Clone, Debug)]
pub struct Mimic {
    pub leader: String,
    pub multiplier: f64,
    pub offset: f64,
}

impl Joint {
    pub const UNLIMITED: [f64; 2] = [f64::MIN, f64::MAX];

    /// A passive joint along Z at its part's origin, with no limits.
    pub fn new(name: impl Into<String>, motion: Motion) -> Self {
        Self {
            name: name.into(),
            motion,
            anchor: Vec3::ZERO,
            axis: Vec3::Z,
            reference: 0.0,
            range: Self::UNLIMITED,
            speed: f64::MAX,
            effort: f64::MAX,
            written_range: [None; 2],
            dynamics: Dynamics::default(),
            mimic: None,
        }
    }

    pub fn has_one_axis(&self) -> bool {
        matches!(self.motion, Motion::Revolute | Motion::Continuous | Motion::Prismatic)
    }

    /// The same joint as seen from a frame in which its own is at `pose`.
    #[must_use]
    pub fn transformed(self, pose: &Pose<f64>) -> Self {
        let (anchor, axis) = (pose.transform_point(self.anchor), pose.transform_vector(self.axis));
        Self { anchor, axis, ..self }
    }

    /// Exporters write zero, and SDFormat writes -1, for a limit that nobody filled in.
    pub fn limit(written: Option<f64>) -> f64 {
        written.filter(|limit| *limit > 0.0).map_or(f64::MAX, |limit| limit.min(f64::MAX))
    }

    /// Sets the range. One that is reversed is Bullet's way to say that there is none.
    pub fn set_range(&mut self, [lower, upper]: [f64; 2], warnings: &mut Vec<String>) {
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
    pub fn new(stiffness: f64, rest: f64) -> Option<Self> {
        (stiffness > 0.0).then_some(Self { stiffness, rest })
    }
}
