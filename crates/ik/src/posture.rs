//! A robot at one instant, on a fixed base or a floating one.

use instep_math::spatial::Spatial;
use instep_math::{Pose, Real, Vec3};

use crate::error::{is_pose_within, require, require_length, within};
use crate::generalised::Generalised;
use crate::sparse::{place, rotate};
use crate::tolerance::{MAX_DISTANCE, MAX_VALUE};
use crate::{Error, Inertia, Robot, Tip, Twist, Wrench};

/// A robot at some joint values. Its links are posed once, for any number of questions.
///
/// On a [floating](Self::floating) base, each slice of speeds, accelerations, efforts or columns
/// has six entries for the base before those of the joints, as for Pinocchio's free flyer:
///
/// | Slice | Its first six entries, in the base's own axes |
/// |---|---|
/// | Speeds | The velocity of the base's origin, and then the angular velocity |
/// | Accelerations | The rates of change of those six numbers |
/// | Efforts | A force on the base, and then a torque about its origin. Zero, if nothing holds it |
///
/// All else is in the frame of the world: poses, gravity, external forces and the velocities that
/// Jacobians give. For a fixed base, that is the base's frame.
///
/// ```
/// use instep_ik::{Inertia, Link, Robot, Tip, Wrench};
/// use instep_math::{Mat3, Pose, Vec3};
///
/// let mass = Inertia::new(1.0, Vec3::ZERO, Mat3::IDENTITY);
/// let trunk = Link::fixed().with_inertia(mass);
/// let leg = Link::prismatic(Vec3::NEG_Z, 0.0, 0.3).child_of(0).with_inertia(mass);
/// let links = [trunk, leg];
/// let hopper = Robot::<f64, 2>::new(&links)?;
///
/// // The ground bears the weight of both links, and the leg that of the trunk.
/// let ground = [(Tip::new(1), Wrench::from_force(Vec3::Z * 19.62))];
/// let standing = hopper.posture(&[0.2])?.floating(Pose::IDENTITY)?.with_forces(&ground)?;
/// let mut efforts = [0.0; 7];
/// standing.gravity_efforts(&mut efforts)?;
/// assert!(efforts[2].abs() < 1e-12 && (efforts[6] - 9.81).abs() < 1e-12);
/// # Ok::<(), instep_ik::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[doc(alias("FloatingBase", "FreeFlyer"))]
pub struct Posture<'a, R, const N: usize> {
    pub(crate) robot: &'a Robot<'a, R, N>,
    /// By link, in the frame of the base.
    pub(crate) poses: [Pose<R>; N],
    /// Where the base is, if it floats.
    base: Option<Pose<R>>,
    forces: &'a [(Tip<R>, Wrench<R>)],
}

/// A link as a pass over the tree sees it, in the axes of the base.
#[derive(Clone, Copy)]
pub(crate) struct Node<R> {
    pub(crate) link: usize,
    /// `None` for the base.
    pub(crate) parent: Option<usize>,
    /// From the parent's origin to this link's.
    pub(crate) lever: Vec3<R>,
    /// The joint that drives the link, and the link's velocity at that joint's unit speed.
    pub(crate) joint: Option<(usize, Twist<R>)>,
}

/// Something for the base and for each link.
pub(crate) struct ByBody<T, const N: usize> {
    pub(crate) base: T,
    links: [T; N],
}

impl<T: Copy, const N: usize> ByBody<T, N> {
    pub(crate) fn filled(value: T) -> Self {
        Self { base: value, links: [value; N] }
    }

    /// That of a link, or of the base for `None`.
    pub(crate) fn of(&mut self, link: impl Into<Option<usize>>) -> &mut T {
        link.into().and_then(|link| self.links.get_mut(link)).unwrap_or(&mut self.base)
    }
}

impl<R: Real, const N: usize> Robot<'_, R, N> {
    /// The robot at these joint values, on a fixed base and with no external forces.
    pub fn posture(&self, values: &[R]) -> Result<Posture<'_, R, N>, Error> {
        Ok(Posture { robot: self, poses: self.all_poses(values)?, base: None, forces: &[] })
    }
}

impl<'a, R: Real, const N: usize> Posture<'a, R, N> {
    /// Frees the base, which is now at this pose in the world. The links that are fixed to it are
    /// its mass.
    pub fn floating(mut self, base: Pose<R>) -> Result<Self, Error> {
        let rule = "a base must be within 10 km, with a unit rotation";
        require(is_pose_within(&base, MAX_DISTANCE), rule)?;
        // An estimator's quaternion drifts, and its length would scale gravity.
        self.base = Some(Pose { rotation: base.rotation.normalize(), ..base });
        Ok(self)
    }

    /// Sets what the surroundings exert on the robot: for any tips, a force at the tip's origin
    /// and a torque, both in the axes of the world.
    #[doc(alias("external_forces"))]
    pub fn with_forces(mut self, forces: &'a [(Tip<R>, Wrench<R>)]) -> Result<Self, Error> {
        for (tip, Wrench { force, torque }) in forces {
            self.robot.check_tip(tip)?;
            let is_in_range =
                within([force.to_array(), torque.to_array()].as_flattened(), MAX_VALUE);
            require(is_in_range, "an external force or torque must be within 1e6")?;
        }
        self.forces = forces;
        Ok(self)
    }

    /// The length of a slice of speeds or efforts: the joints, and six more if the base floats.
    pub fn freedom_count(&self) -> usize {
        self.base_freedoms() + self.robot.joint_count()
    }

    /// Where a tip is.
    pub fn pose(&self, tip: Tip<R>) -> Result<Pose<R>, Error> {
        self.robot.check_tip(&tip)?;
        Ok(self.in_world(place(&self.link_pose(tip.link), &tip.offset)))
    }

    /// Writes the Jacobian: for each freedom, the tip's velocity when it alone has unit speed.
    pub fn jacobian(&self, tip: Tip<R>, columns: &mut [Twist<R>]) -> Result<(), Error> {
        self.robot.check_tip(&tip)?;
        require_length(columns.len(), self.freedom_count())?;
        let point = self.link_pose(tip.link).transform_point(tip.offset.position);
        columns.fill(Twist::ZERO);
        for (freedom, twist) in self.columns(tip.link, point) {
            if let Some(column) = columns.get_mut(freedom) {
                column.linear += self.to_world_axes(twist.linear);
                column.angular += self.to_world_axes(twist.angular);
            }
        }
        Ok(())
    }

    pub(crate) fn is_floating(&self) -> bool {
        self.base.is_some()
    }

    pub(crate) fn base_freedoms(&self) -> usize {
        if self.is_floating() { 6 } else { 0 }
    }

    pub(crate) fn in_world(&self, pose: Pose<R>) -> Pose<R> {
        self.base.map_or(pose, |base| base * pose)
    }

    pub(crate) fn to_world_axes(&self, vector: Vec3<R>) -> Vec3<R> {
        self.base.map_or(vector, |base| base.rotation * vector)
    }

    pub(crate) fn to_base_axes(&self, vector: Vec3<R>) -> Vec3<R> {
        self.base.map_or(vector, |base| base.rotation.inverse() * vector)
    }

    pub(crate) fn link_pose(&self, link: usize) -> Pose<R> {
        self.poses.get(link).copied().unwrap_or_default()
    }

    /// The base's columns of the Jacobian of a point, in the axes of the base.
    pub(crate) fn base_columns(&self, point: Vec3<R>) -> impl Iterator<Item = Twist<R>> {
        (0..self.base_freedoms())
            .map(move |axis| Twist::from_spatial(Spatial::unit(axis).velocity_at(point)))
    }

    /// What each freedom adds to the Jacobian of a point on a link, in the axes of the base.
    fn columns(&self, link: usize, point: Vec3<R>) -> impl Iterator<Item = (usize, Twist<R>)> {
        let joints = self.robot.columns(&self.poses, link, point);
        let joints = joints.map(|(joint, twist)| (self.base_freedoms() + joint, twist));
        self.base_columns(point).enumerate().chain(joints)
    }

    /// The efforts that the external forces amount to, `Σ Jᵀ f`, in SI units and saturating.
    pub(crate) fn external_efforts(&self) -> Generalised<R, N> {
        let mut efforts = Generalised::<R, N>::ZERO;
        for (tip, Wrench { force, torque }) in self.forces {
            let wrench =
                Wrench { force: self.to_base_axes(*force), torque: self.to_base_axes(*torque) };
            let pose = self.link_pose(tip.link);
            let point = pose.position + rotate(pose.rotation, tip.offset.position);
            for (freedom, twist) in self.columns(tip.link, point) {
                if let Some(effort) = efforts.entries_mut(self).nth(freedom) {
                    *effort = effort.saturating_add(wrench.dot(&twist));
                }
            }
        }
        efforts
    }

    /// The links, each after its parent.
    pub(crate) fn tree(&self) -> impl DoubleEndedIterator<Item = Node<R>> {
        self.robot.links.iter().zip(&self.poses).enumerate().map(|(index, (link, pose))| {
            let anchor = link.parent.map_or(Vec3::ZERO, |parent| self.link_pose(parent).position);
            let joint = self.robot.joint_twist(index, pose);
            Node { link: index, parent: link.parent, lever: pose.position - anchor, joint }
        })
    }

    /// Visits the masses that can move, each with its link and its frame as seen from that link's
    /// origin. A fixed base of a nominal thousand tonnes must not set the unit of mass.
    pub(crate) fn for_each_mass(&self, mut visit: impl FnMut(usize, &Pose<R>, &Inertia<R>)) {
        let robot = self.robot;
        let frame = |link: usize| Pose::from_rotation(self.link_pose(link).rotation);
        let moves = |link: usize| {
            self.is_floating() || robot.chain(link).any(|link| robot.drive(link).is_some())
        };
        for (index, link) in robot.links.iter().enumerate() {
            if link.inertia.magnitude().is_some() && moves(index) {
                visit(index, &frame(index), &link.inertia);
            }
        }
        let (tool, payload) = (robot.tool(), robot.payload());
        if payload.magnitude().is_some() && moves(tool.link) {
            visit(tool.link, &place(&frame(tool.link), &tool.offset), &payload);
        }
    }
}
