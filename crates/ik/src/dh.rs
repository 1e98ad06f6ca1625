//! Chains from Denavit-Hartenberg tables.

use instep_math::{Pose, Quat, Real, Vec3};

use crate::{Link, Tip};

/// Which convention a Denavit-Hartenberg table follows.
///
/// ```
/// use instep_ik::{Dh, DhRow, Link, Robot};
/// use instep_math::Vec3;
///
/// let joint = Link::continuous(Vec3::Z);
/// let row = |a: f64| DhRow { a, alpha: 0.0, d: 0.0, theta: 0.0, link: joint };
/// let (links, flange) = Dh::Standard.chain(&[row(0.5), row(0.25)]);
/// let mut robot = Robot::<f64, 2>::new(&links)?;
/// robot.set_tool(flange)?;
/// assert_eq!(robot.pose(robot.tool(), &[0.0, 0.0])?.position.x, 0.75);
/// # Ok::<(), instep_ik::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Dh {
    /// A row is `Rz(theta) Tz(d) Tx(a) Rx(alpha)`, as Universal Robots publishes.
    Standard,
    /// A row is `Rx(alpha) Tx(a) Rz(theta) Tz(d)`, after Craig, as Franka publishes.
    Modified,
}

/// One row of a Denavit-Hartenberg table. The joint's value adds to `theta` or to `d`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DhRow<R> {
    /// The length along X, in metres.
    pub a: R,
    /// The twist about X, in radians.
    pub alpha: R,
    /// The offset along Z, in metres.
    pub d: R,
    /// The angle about Z, in radians.
    pub theta: R,
    /// The joint, about or along Z, and the inertia in the row's own frame. The table sets its
    /// parent and origin.
    pub link: Link<R>,
}

impl Dh {
    /// A link for each row, and the last row's frame, to pass to
    /// [`Robot::set_tool`](crate::Robot::set_tool).
    pub fn chain<R: Real, const ROWS: usize>(
        self,
        rows: &[DhRow<R>; ROWS],
    ) -> ([Link<R>; ROWS], Tip<R>) {
        let mut links = rows.map(|row| row.link);
        // A link's frame is at its joint, but a standard row's frame is at the far end.
        let mut frame_in_link = Pose::IDENTITY;
        for (index, (link, row)) in links.iter_mut().zip(rows).enumerate() {
            let along_x = Pose::new(Vec3::X * row.a, Quat::from_rotation_x(row.alpha));
            let along_z = Pose::new(Vec3::Z * row.d, Quat::from_rotation_z(row.theta));
            link.parent = index.checked_sub(1);
            (link.origin, frame_in_link) = match self {
                Self::Standard => (frame_in_link * along_z, along_x),
                Self::Modified => (along_x * along_z, Pose::IDENTITY),
            };
            link.inertia = link.inertia.transformed(&frame_in_link);
        }
        (links, Tip::new(ROWS.saturating_sub(1)).offset_by(frame_in_link))
    }
}
