//! A checked model, and what is set at run time.

use instep_math::{Pose, Real, Vec3, lit};

use crate::error::{is_pose_within, require, require_length, within};
use crate::tolerance::{LEAST_SIZE, MAX_LENGTH, MAX_MULTIPLIER, MAX_VALUE};
use crate::{Error, Inertia, JointKind, Limits, Link};

pub(crate) const VALUE_RULE: &str = "joint values and their rates must be within 1e6";

/// A frame that moves with a link: a tool, a foot, a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias("EndEffector"))]
pub struct Tip<R> {
    /// Index of the link.
    pub link: usize,
    /// The frame, within the link's own.
    pub offset: Pose<R>,
}

impl<R: Real> Tip<R> {
    /// A link's own frame.
    pub const fn new(link: usize) -> Self {
        Self { link, offset: Pose::IDENTITY }
    }

    /// Another frame on the same link.
    #[must_use]
    pub const fn offset_by(self, offset: Pose<R>) -> Self {
        Self { link: self.link, offset }
    }
}

/// How a motor's readings relate to the model: `model = ±reading + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Calibration<R> {
    /// The model's joint value where the motor reads zero.
    pub offset: R,
    /// Whether the motor counts against the joint's axis.
    pub reversed: bool,
}

impl<R: Real> Calibration<R> {
    /// A motor that counts with its joint's axis, and reads zero at this value of the model.
    pub const fn forward(offset: R) -> Self {
        Self { offset, reversed: false }
    }

    /// The same for a motor that counts against the axis.
    pub const fn reversed(offset: R) -> Self {
        Self { offset, reversed: true }
    }
}

/// What moves a link: its joint is at `scale * values[joint] + offset`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Drive<R> {
    pub(crate) joint: usize,
    pub(crate) scale: R,
    pub(crate) offset: R,
}

/// A joint that moves on its own, as the caller's values see it.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Joint<R> {
    /// Calibrated, narrowed by the joint's followers, and all within `MAX_VALUE` but the effort.
    pub(crate) limits: Limits<R>,
    /// Whether a full turn leaves the whole robot as it was.
    pub(crate) is_periodic: bool,
}

/// A robot of at most `N` links. Its base is fixed, unless a [`Posture`](crate::Posture) frees it.
///
/// Poses, twists and gravity are in the frame of the base. Methods return an [`Error`] for a slice
/// of the wrong length, an unknown index, or a number that is NaN or out of range.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Robot<'a, R, const N: usize> {
    pub(crate) links: &'a [Link<R>],
    /// By link. `None` for a fixed joint.
    pub(crate) drives: [Option<Drive<R>>; N],
    joints: [Joint<R>; N],
    joint_count: usize,
    /// The longest chain is from one to two times two to this power, in metres.
    pub(crate) size_exponent: i32,
    tool: Tip<R>,
    payload: Inertia<R>,
    gravity: Vec3<R>,
}

impl<'a, R: Real, const N: usize> Robot<'a, R, N> {
    /// A robot whose tool is its last link, under a gravity of 9.81 m/s² along -Z.
    ///
    /// # Errors
    /// If there are no links or more than `N`, or one is invalid.
    pub fn new(links: &'a [Link<R>]) -> Result<Self, Error> {
        if links.len() > N {
            return Err(Error::TooManyLinks { links: links.len(), capacity: N });
        }
        let mut robot = Self {
            links,
            drives: [None; N],
            joints: [Joint { limits: Limits::NONE, is_periodic: false }; N],
            joint_count: 0,
            size_exponent: 0,
            tool: Tip::new(links.len().checked_sub(1).ok_or(Error::NoSuchLink(0))?),
            payload: Inertia::ZERO,
            gravity: Vec3::Z * lit!(R, -9.81),
        };
        for (index, link) in links.iter().enumerate() {
            if let Some(rule) = link.broken_rule(index) {
                return Err(Error::InvalidLink { link: index, rule });
            }
            if link.is_independent() {
                let drive = Drive { joint: robot.joint_count, scale: R::ONE, offset: R::ZERO };
                robot.drives[index] = Some(drive);
                robot.joint_count += 1;
            }
        }
        robot.couple()?;
        robot.size_exponent = robot.longest_chain().exponent();
        Ok(robot)
    }

    /// The description that the robot was made from.
    pub fn links(&self) -> &'a [Link<R>] {
        self.links
    }

    /// How many joints move on their own: the length of every slice of joint values.
    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// Each joint's limits in the caller's terms: calibrated, and narrowed so that the joints that
    /// mimic it stay within theirs.
    pub fn limits(&self) -> impl ExactSizeIterator<Item = Limits<R>> {
        self.joints().iter().map(|joint| joint.limits)
    }

    /// The joint whose value moves a link on its parent, and the link's speed per unit of that
    /// joint's. `None` for a fixed joint.
    pub fn driver(&self, link: usize) -> Option<(usize, R)> {
        self.drive(link).map(|drive| (drive.joint, drive.scale))
    }

    /// The value of each link's own joint in the model's terms, mimic joints included.
    pub fn link_values(&self, values: &[R]) -> Result<impl Iterator<Item = R>, Error> {
        self.check_values(values)?;
        Ok((0..self.links.len()).map(move |link| self.link_value(link, values)))
    }

    /// The frame that goals aim unless they name another.
    pub fn tool(&self) -> Tip<R> {
        self.tool
    }

    /// Chooses the tool's link, and its pose on that link.
    pub fn set_tool(&mut self, tool: Tip<R>) -> Result<(), Error> {
        self.check_tip(&tool)?;
        self.tool = tool;
        Ok(())
    }

    /// The mass that the tool carries, in the tool's frame.
    pub fn payload(&self) -> Inertia<R> {
        self.payload
    }

    /// Sets the mass that the tool carries, in the tool's frame.
    pub fn set_payload(&mut self, payload: Inertia<R>) -> Result<(), Error> {
        require(payload.is_valid(), Inertia::<R>::RULE)?;
        self.payload = payload;
        Ok(())
    }

    /// The acceleration of free fall.
    pub fn gravity(&self) -> Vec3<R> {
        self.gravity
    }

    /// Sets the acceleration of free fall, as for an arm on a wall or on a tilting vehicle.
    pub fn set_gravity(&mut self, gravity: Vec3<R>) -> Result<(), Error> {
        require(within(&gravity.to_array(), MAX_LENGTH), "gravity must be within 250 m/s²")?;
        self.gravity = gravity;
        Ok(())
    }

    /// Sets a joint's zero and direction. Its values, speeds, efforts and limits are then all as
    /// its motor counts them.
    pub fn calibrate(&mut self, joint: usize, calibration: Calibration<R>) -> Result<(), Error> {
        require(within(&[calibration.offset], MAX_LENGTH), "a zero offset must be within 250")?;
        let (_, drive) = (self.links.iter().zip(&mut self.drives))
            .filter(|(link, _)| link.is_independent())
            .nth(joint)
            .ok_or(Error::NoSuchJoint(joint))?;
        let scale = if calibration.reversed { R::NEG_ONE } else { R::ONE };
        *drive = Some(Drive { joint, scale, offset: calibration.offset });
        self.couple()
    }

    /// Holds each effort to its joint's limit, and says whether any was over.
    pub fn limit_efforts(&self, efforts: &mut [R]) -> Result<bool, Error> {
        require_length(efforts.len(), self.joint_count)?;
        require(efforts.iter().all(|effort| effort.is_finite()), "efforts must be finite")?;
        let mut was_over = false;
        for (effort, limits) in efforts.iter_mut().zip(self.limits()) {
            let held = effort.clamp(-limits.effort, limits.effort);
            was_over |= held != *effort;
            *effort = held;
        }
        Ok(was_over)
    }

    pub(crate) fn joints(&self) -> &[Joint<R>] {
        self.joints.get(..self.joint_count).unwrap_or_default()
    }

    pub(crate) fn drive(&self, link: usize) -> Option<&Drive<R>> {
        self.drives.get(link)?.as_ref()
    }

    /// The exponent of the most that mimic joints multiply an effort by. Zero without any.
    pub(crate) fn gearing_exponent(&self) -> i32 {
        let drives = self.links.iter().zip(&self.drives);
        let ratios = drives.filter_map(|(link, drive)| link.mimic.and(drive.as_ref()));
        ratios.fold(R::ONE, |sum, drive| sum + drive.scale.abs()).exponent()
    }

    pub(crate) fn link_value(&self, link: usize, values: &[R]) -> R {
        self.drive(link).map_or(R::ZERO, |&Drive { joint, scale, offset }| {
            let value = values.get(joint).copied().unwrap_or_default();
            offset + if scale == R::ONE { value } else { scale * value }
        })
    }

    /// A link and its ancestors, in that order.
    pub(crate) fn chain(&self, link: usize) -> impl Iterator<Item = usize> {
        core::iter::successors(Some(link), |&link| self.links.get(link)?.parent)
    }

    pub(crate) fn check_values(&self, values: &[R]) -> Result<(), Error> {
        require_length(values.len(), self.joint_count)?;
        require(within(values, MAX_VALUE), VALUE_RULE)
    }

    /// The nearest values within the limits, padded with zeros.
    pub(crate) fn clamped(&self, values: &[R]) -> Result<[R; N], Error> {
        self.check_values(values)?;
        let mut clamped = [R::ZERO; N];
        for ((slot, &value), limits) in clamped.iter_mut().zip(values).zip(self.limits()) {
            *slot = limits.clamp(value);
        }
        Ok(clamped)
    }

    pub(crate) fn check_tip(&self, tip: &Tip<R>) -> Result<(), Error> {
        self.links.get(tip.link).ok_or(Error::NoSuchLink(tip.link))?;
        require(
            is_pose_within(&tip.offset, MAX_LENGTH),
            "a tip's offset must be within 250 m, with a unit rotation",
        )
    }

    /// Derives every joint's limits, and the drives of mimic joints, from the independent drives.
    fn couple(&mut self) -> Result<(), Error> {
        for (link, drive) in self.links.iter().zip(self.drives) {
            if let Some(drive) = drive.filter(|_| link.is_independent()) {
                let limits = drive.limits_of(link);
                self.joints[drive.joint] =
                    Joint { limits, is_periodic: link.kind != JointKind::Prismatic };
            }
        }
        for (index, link) in self.links.iter().enumerate() {
            if link.kind != JointKind::Fixed && link.mimic.is_some() {
                let rule =
                    "it must mimic a joint that moves, with no loop and a ratio within 1,000";
                let drive = self.follow(index).ok_or(Error::InvalidLink { link: index, rule })?;
                self.drives[index] = Some(drive);
                self.joints[drive.joint].add_follower(link, &drive);
            }
        }
        Ok(())
    }

    /// Follows mimic joints to the independent one that leads them.
    fn follow(&self, mut link: usize) -> Option<Drive<R>> {
        let (mut scale, mut offset) = (R::ONE, R::ZERO);
        for _ in self.links {
            let Some(mimic) = self.links.get(link)?.mimic else {
                let leader = self.drives[link]?;
                let (scale, offset) = (scale * leader.scale, scale * leader.offset + offset);
                return Some(Drive { joint: leader.joint, scale, offset });
            };
            (scale, offset) = (scale * mimic.multiplier, scale * mimic.offset + offset);
            link = within(&[scale], MAX_MULTIPLIER).then_some(mimic.leader)?;
        }
        None
    }

    /// The greatest sum of link lengths from a moving joint outward.
    fn longest_chain(&self) -> R {
        let mut beyond = [R::ZERO; N];
        let mut longest = R::of(LEAST_SIZE);
        for (index, link) in self.links.iter().enumerate().rev() {
            if link.kind != JointKind::Fixed {
                longest = longest.max(beyond[index]);
            }
            if let Some(parent) = link.parent {
                beyond[parent] = beyond[parent].max(beyond[index] + link.origin.position.length());
            }
        }
        longest
    }
}

impl<R: Real> Drive<R> {
    /// A link's limits, as limits on the value that drives it.
    fn limits_of(&self, link: &Link<R>) -> Limits<R> {
        let most = R::of(MAX_VALUE);
        let travel = if link.kind == JointKind::Prismatic { R::of(MAX_LENGTH) } else { most };
        let [first, second] = [link.limits.lower, link.limits.upper].map(|end| {
            let value = end.clamp(-travel, travel) - self.offset;
            value.saturating_div(self.scale).clamp(-most, most)
        });
        Limits {
            lower: first.min(second),
            upper: first.max(second),
            speed: link.limits.speed.saturating_div(self.scale.abs()).clamp(R::EPSILON, most),
            effort: link.limits.effort,
        }
    }
}

impl<R: Real> Joint<R> {
    fn add_follower(&mut self, link: &Link<R>, drive: &Drive<R>) {
        // At a ratio of zero the follower stands still, whatever its leader does.
        if drive.scale == R::ZERO {
            return;
        }
        let (own, other) = (&mut self.limits, drive.limits_of(link));
        let (lower, upper) = (own.lower.max(other.lower), own.upper.min(other.upper));
        // Grippers often give a mirrored finger its leader's limits, which would lock the pair.
        if lower < upper {
            (own.lower, own.upper) = (lower, upper);
        }
        own.speed = own.speed.min(other.speed);
        self.is_periodic &= link.kind != JointKind::Prismatic && drive.scale == drive.scale.round();
    }
}
