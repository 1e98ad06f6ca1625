//! The constant description of a robot.

use core::mem::MaybeUninit;

use instep_ik as ik;
use instep_math::Mat3;

use crate::convert::{FromRust, ToC, ToRust, check_reserved};
use crate::math::{Fixed, Pose, Real, Vec3};
use crate::status::Result;

/// In place of an index: no link, or whichever index is free.
pub const NO_INDEX: u32 = 0xFFFF_FFFF;

/// How a link moves on its parent.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum LinkKind {
    /// Not at all.
    Fixed,
    /// It turns about the axis, between limits.
    Revolute,
    /// It turns about the axis without end.
    Continuous,
    /// It slides along the axis.
    Prismatic,
}

choices!(LinkKind as ik::JointKind: Fixed, Revolute, Continuous, Prismatic);

/// The mass of a link or a payload.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Inertia {
    /// In units of 2^`exponent` kg.
    pub mass: Fixed,
    /// The centre of mass, in metres.
    pub centre: Vec3,
    /// The columns of the inertia tensor about that centre, in units of 2^`exponent` kg m².
    pub tensor_x: Vec3,
    pub tensor_y: Vec3,
    pub tensor_z: Vec3,
    /// From -64 to 64. A fingertip's 1e-9 kg m² would otherwise be four steps of a number.
    pub exponent: i32,
}

impl Inertia {
    pub(super) fn get(&self) -> ik::Inertia<Real> {
        let tensor = Mat3::from_cols(self.tensor_x.get(), self.tensor_y.get(), self.tensor_z.get());
        ik::Inertia::new(self.mass.get(), self.centre.get(), tensor).with_exponent(self.exponent)
    }
}

impl From<ik::Inertia<Real>> for Inertia {
    fn from(inertia: ik::Inertia<Real>) -> Self {
        let [tensor_x, tensor_y, tensor_z] = inertia.tensor.to_cols().map(Into::into);
        let (mass, centre) = (inertia.mass.into(), inertia.centre.into());
        Self { mass, centre, tensor_x, tensor_y, tensor_z, exponent: inertia.exponent }
    }
}

/// What a joint can do. `INSTEP_FIXED_MIN` and `INSTEP_FIXED_MAX` mean no limit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Limits {
    /// The least value, in radians or metres.
    pub lower: Fixed,
    /// The greatest.
    pub upper: Fixed,
    /// The greatest speed either way, per second.
    pub speed: Fixed,
    /// The greatest torque or force either way.
    pub effort: Fixed,
}

impl From<ik::Limits<Real>> for Limits {
    fn from(limits: ik::Limits<Real>) -> Self {
        let [lower, upper, speed, effort] =
            [limits.lower, limits.upper, limits.speed, limits.effort].map(Into::into);
        Self { lower, upper, speed, effort }
    }
}

/// A rigid part of a robot, with the joint that attaches it to its parent. Frames are those of URDF.
/// `instep robot bake --language c` prints a robot's links.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Link {
    /// The index of an earlier link, or `INSTEP_NO_INDEX` for the robot's base.
    pub parent: u32,
    pub kind: MaybeUninit<LinkKind>,
    /// Where the joint is, in the parent's frame.
    pub origin: Pose,
    /// Of unit length, in this link's frame.
    pub axis: Vec3,
    pub limits: Limits,
    /// The link whose joint this one follows as `multiplier * leader + offset`, or `INSTEP_NO_INDEX`.
    pub leader: u32,
    pub multiplier: Fixed,
    pub offset: Fixed,
    /// In this link's frame.
    pub inertia: Inertia,
    pub reserved: [u64; 2],
}

pub(crate) fn index(given: u32) -> Option<u32> {
    (given != NO_INDEX).then_some(given)
}

impl ToRust<ik::Link<Real>> for Link {
    fn to_rust(&self) -> Result<ik::Link<Real>> {
        check_reserved(&self.reserved)?;
        let Limits { lower, upper, speed, effort } = self.limits;
        let mut link = ik::Link::revolute(self.axis.get(), lower.get(), upper.get())
            .at(self.origin.get())
            .with_max_speed(speed.get())
            .with_max_effort(effort.get())
            .with_inertia(self.inertia.get());
        link.kind = self.kind.to_rust()?;
        link.parent = index(self.parent).map(|parent| parent as usize);
        Ok(match index(self.leader) {
            Some(leader) => {
                link.mimicking(leader as usize, self.multiplier.get(), self.offset.get())
            }
            None => link,
        })
    }
}

impl FromRust<ik::Link<Real>> for Link {
    fn from_rust(link: &ik::Link<Real>) -> Self {
        Self {
            parent: link.parent.map_or(NO_INDEX, |parent| parent as u32),
            kind: link.kind.to_c(),
            origin: link.origin.into(),
            axis: link.axis.into(),
            limits: link.limits.into(),
            leader: link.mimic.map_or(NO_INDEX, |mimic| mimic.leader as u32),
            multiplier: link.mimic.map_or(Real::from_int(1), |mimic| mimic.multiplier).into(),
            offset: link.mimic.map_or(Real::from_int(0), |mimic| mimic.offset).into(),
            inertia: link.inertia.into(),
            reserved: [0; _],
        }
    }
}

/// A massless link on the base, which does not move. Its axis is Z, and it has no limits.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_link() -> Link {
    let unlimited = ik::Link::<Real>::continuous(instep_math::Vec3::Z);
    Link { kind: MaybeUninit::new(LinkKind::Fixed), ..unlimited.to_c() }
}

/// Reads the links of a URDF, SDFormat or MJCF file, as a list. Firmware lacks this.
#[cfg(feature = "std")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_links_load(
    path: *const core::ffi::c_char,
    links: *mut Link,
    capacity: usize,
    count: Option<&mut usize>,
) -> crate::status::Status {
    use instep_interface::{Error, Model};

    use crate::pointers::{List, text};

    crate::status::call(|| {
        // SAFETY: the caller's text and list.
        let (path, list) = unsafe { (text(path)?, List::new(links, capacity, count)?) };
        let model = Model::load(path).map_err(Error::from)?;
        list.fill(model.links::<Real>().iter().map(ToC::to_c))
    })
}
