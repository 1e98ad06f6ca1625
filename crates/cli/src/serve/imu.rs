//! `mount_imu` and `unmount_imu`: inertial sensors, which are sampled after every step.

use std::collections::BTreeMap;

use instep_import::live::Label;
use instep_interface::{Imu, ImuReading, Pose, View};
use serde::{Deserialize, Serialize};

use super::failure::{Failure, Kind, within};
use super::limits;
use super::rpc::{Json, Outcome};
use super::session::Session;
use super::values::{Name, Named};
use crate::rows::Exact;

/// By name, each with its last reading.
#[derive(Clone, Default)]
pub(super) struct Imus(BTreeMap<String, (Imu, ImuReading)>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Mount {
    name: Name,
    body: Label,
    position: Option<[Exact; 3]>,
    rotation: Option<[Exact; 4]>,
}

#[derive(Serialize)]
pub(super) struct ImuRow<'a> {
    name: &'a str,
    orientation: [Exact; 4],
    angular_velocity: [Exact; 3],
    specific_force: [Exact; 3],
}

/// It replaces any of the same name.
pub(super) fn mount(session: &mut Session, mount: Mount) -> Outcome {
    let Mount { name: Name(name), body, position, rotation } = mount;
    let pose = Pose {
        position: position.map_or(Pose::IDENTITY.position, |given| given.map(|it| it.0)),
        rotation: rotation.map_or(Pose::IDENTITY.rotation, |given| given.map(|it| it.0)),
    };
    let mut imu = Imu::new(session.view(), session.body(&body)?, &pose)?;
    let (reading, Imus(imus)) = (imu.read(session.view())?, &mut session.annex.imus);
    within(imus.len() + usize::from(!imus.contains_key(&name)), limits::IMUS, "IMUs")?;
    imus.insert(name, (imu, reading));
    Json::empty()
}

pub(super) fn unmount(session: &mut Session, Named { name: Name(name) }: Named) -> Outcome {
    session.annex.imus.0.remove(&name).ok_or_else(|| unknown(&name))?;
    Json::empty()
}

impl Imus {
    /// One whose body has gone goes too.
    pub(super) fn sample(&mut self, world: View<'_>) {
        self.0.retain(|_, (imu, reading)| imu.read(world).map(|new| *reading = new).is_ok());
    }

    pub(super) fn rows(&self) -> Vec<ImuRow<'_>> {
        self.0.keys().flat_map(|name| self.row(name)).collect()
    }

    pub(super) fn row(&self, name: &str) -> Result<ImuRow<'_>, Failure> {
        let (name, (_, reading)) = self.0.get_key_value(name).ok_or_else(|| unknown(name))?;
        Ok(ImuRow {
            name,
            orientation: reading.orientation.map(Exact),
            angular_velocity: reading.angular_velocity.map(Exact),
            specific_force: reading.specific_force.map(Exact),
        })
    }
}

fn unknown(name: &str) -> Failure {
    Kind::NotFound.because(format_args!("no IMU is named {name:?}"))
}
