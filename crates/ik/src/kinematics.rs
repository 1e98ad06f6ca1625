//! Forward kinematics and its derivative.

use instep_math::spatial::Spatial;
use instep_math::{Pose, Real, Vec3};

use crate::error::require_length;
use crate::linear::{Pivots, dot, factor};
use crate::sparse::{place, rotate};
use crate::{Error, JointKind, Robot, Tip};

/// The velocity of a frame, in the axes of the base.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Twist<R> {
    /// Of the frame's origin, in metres a second.
    pub linear: Vec3<R>,
    /// In radians a second.
    pub angular: Vec3<R>,
}

impl<R: Real> Twist<R> {
    /// At rest.
    pub const ZERO: Self = Self { linear: Vec3::ZERO, angular: Vec3::ZERO };

    /// The linear components, then the angular.
    pub fn to_array(self) -> [R; 6] {
        let Self { linear, angular } = self;
        [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
    }

    pub(crate) fn from_spatial(Spatial { linear, angular }: Spatial<R>) -> Self {
        Self { linear, angular }
    }

    pub(crate) fn to_spatial(self) -> Spatial<R> {
        Spatial { linear: self.linear, angular: self.angular }
    }
}

impl<R: Real, const N: usize> Robot<'_, R, N> {
    /// Where a tip is at these joint values.
    #[doc(alias("forward_kinematics"))]
    pub fn pose(&self, tip: Tip<R>, values: &[R]) -> Result<Pose<R>, Error> {
        self.posture(values)?.pose(tip)
    }

    /// Writes the pose of every link, one for each.
    pub fn link_poses(&self, values: &[R], poses: &mut [Pose<R>]) -> Result<(), Error> {
        self.check_values(values)?;
        require_length(poses.len(), self.links.len())?;
        self.place_links(values, &[true; N], poses);
        Ok(())
    }

    /// Writes the Jacobian: for each joint, the tip's velocity when it alone moves at unit speed.
    pub fn jacobian(
        &self,
        tip: Tip<R>,
        values: &[R],
        columns: &mut [Twist<R>],
    ) -> Result<(), Error> {
        self.posture(values)?.jacobian(tip, columns)
    }

    /// Yoshikawa's measure of how freely a tip moves: the product of the Jacobian's singular
    /// values. It is zero where the tip loses a direction of motion.
    pub fn manipulability(&self, tip: Tip<R>, values: &[R]) -> Result<R, Error> {
        let mut columns = [Twist::ZERO; N];
        let columns = &mut columns[..self.joint_count()];
        self.jacobian(tip, values, columns)?;
        let moving = || columns.iter().filter(|&&twist| twist != Twist::ZERO).map(|t| t.to_array());

        // The smaller of `J Jt` and `Jt J` has the squares of the singular values as eigenvalues.
        let size = moving().count().min(6);
        let mut gram = [R::ZERO; 36];
        for (index, entry) in gram[..size * size].iter_mut().enumerate() {
            let (row, column) = (index / size, index % size);
            *entry = match (moving().nth(row), moving().nth(column)) {
                (Some(first), Some(second)) if size < 6 => dot(&first, &second),
                _ => moving().map(|twist| twist[row] * twist[column]).sum(),
            };
        }
        if size == 0 || factor(&mut gram, size, Pivots::Reciprocal).is_err() {
            return Ok(R::ZERO);
        }
        let roots = (0..size).map(|row| gram[row * size + row].inv_sqrt());
        Ok(roots.fold(R::ONE, R::saturating_mul))
    }

    pub(crate) fn all_poses(&self, values: &[R]) -> Result<[Pose<R>; N], Error> {
        self.check_values(values)?;
        let mut poses = [Pose::IDENTITY; N];
        self.place_links(values, &[true; N], &mut poses);
        Ok(poses)
    }

    /// Poses the wanted links, which must include their own ancestors.
    pub(crate) fn place_links(&self, values: &[R], wanted: &[bool; N], poses: &mut [Pose<R>]) {
        for (index, (link, is_wanted)) in self.links.iter().zip(wanted).enumerate() {
            if !is_wanted {
                continue;
            }
            let local = link.local_pose(self.link_value(index, values));
            let parent = link.parent.and_then(|parent| poses.get(parent));
            let placed = parent.map_or(local, |parent| place(parent, &local));
            if let Some(pose) = poses.get_mut(index) {
                *pose = placed;
            }
        }
    }

    /// The velocity of a link's origin when only its own joint moves, at unit speed of its driver.
    pub(crate) fn joint_twist(&self, link: usize, pose: &Pose<R>) -> Option<(usize, Twist<R>)> {
        let (drive, link) = (self.drive(link)?, self.links.get(link)?);
        let axis = rotate(pose.rotation, link.axis);
        let axis = if drive.scale == R::ONE { axis } else { axis * drive.scale };
        let twist = match link.kind {
            JointKind::Prismatic => Twist { linear: axis, angular: Vec3::ZERO },
            _ => Twist { linear: Vec3::ZERO, angular: axis },
        };
        Some((drive.joint, twist))
    }

    /// What each joint between the base and a link adds to the Jacobian of a point on that link.
    pub(crate) fn columns(
        &self,
        poses: &[Pose<R>],
        link: usize,
        point: Vec3<R>,
    ) -> impl Iterator<Item = (usize, Twist<R>)> {
        self.chain(link).filter_map(move |link| {
            let pose = poses.get(link)?;
            let (joint, mut twist) = self.joint_twist(link, pose)?;
            twist.linear += twist.angular.cross(point - pose.position);
            Some((joint, twist))
        })
    }
}
