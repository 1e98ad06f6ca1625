//! Adding, driving and reading joints.

use std::sync::Arc;

use instep_import::live::Label;
use instep_interface::{
    BodyId, Code, Event, Joint, JointId, JointKind, JointState, Mount, Number, Target, Vector,
};
use pyo3::prelude::*;

use super::{Call, World};
use crate::api::convert::{Aim, Any, Floats, Keywords, Map, Write, close_spans, floats};
use crate::api::failure::{Failure, Result, refuse};

impl<'py> Call<'_, 'py> {
    /// One number of each of some joints, or of all.
    fn readings(
        &self,
        joints: Option<Vec<JointId>>,
        field: fn(JointState) -> Number,
    ) -> Result<Any<'py>> {
        let joints = joints.unwrap_or_else(|| self.view().joint_ids());
        let readings = joints.iter().map(|&joint| Ok(field(self.view().joint(joint)?)));
        floats(self.py, &readings.collect::<Result<Vec<_>>>()?, &[joints.len()])
    }

    /// The arrays are the fields of an [`Aim`].
    fn drive_joints(&mut self, joints: &[JointId], arrays: [Option<Floats>; 5]) -> Result<()> {
        let names = ["position", "velocity", "effort", "stiffness", "damping"];
        let mut rows = vec![[None; 5]; joints.len()];
        for (field, array) in arrays.into_iter().enumerate().filter_map(|(at, it)| Some((at, it?)))
        {
            let numbers = array.of_length(joints.len()).map_err(|it| it.at(names[field]))?;
            rows.iter_mut().zip(numbers).for_each(|(row, number)| row[field] = Some(number));
        }
        let mut targets = Vec::new();
        for (&joint, [position, velocity, effort, stiffness, damping]) in joints.iter().zip(rows) {
            let aim = Aim { position, velocity, effort, stiffness, damping };
            targets.push((joint, self.target(joint, aim)?));
        }
        Ok(self.world.drive_joints(&targets)?)
    }

    /// An aim, with what it keeps of the joint's motor.
    fn target(&self, joint: JointId, aim: Aim) -> Result<Target> {
        let motor = self.view().joint(joint)?.definition.kind.freedom_mut().and_then(|it| it.motor);
        motor.iter().fold(aim, |aim, motor| aim.or(motor.target)).target()
    }

    fn describe_joint(&self, start: Joint, fields: Keywords<'_, '_>) -> Result<Joint> {
        let mut joint = self.apply(start, fields)?;
        close_spans(&mut joint.kind);
        Ok(joint)
    }
}

methods! { |call|
    /// Joins two bodies. The kind is "fixed", "ball", "hinge", "slider", "distance" or "general".
    ///
    /// The `anchor` is in the world, by default at the second body's origin, and the `axis` is by
    /// default Y. `second_anchor` is where the second body's differs. Or give `frames`, a pose on
    /// each body, whose X is the axis. A hinge, a slider or a distance joint takes the fields of
    /// `Freedom`, a ball `swing` and `twist`, and a general joint six `freedoms`. The other
    /// keywords are `index`, `angle`, `break_force`, `break_torque`, `collide`, `coupling` and
    /// `tag`.
    fn add_joint(
        kind: JointKind, bodies: [BodyId; 2];
        * anchor: Vector, second_anchor: Vector, axis: Vector, name: String;
        **fields
    ) => {
        let is_placed = anchor.or(second_anchor).or(axis).is_some();
        let anchor = anchor.unwrap_or(call.view().body(bodies[1])?.pose.position);
        let axis = axis.unwrap_or([0, 1, 0].map(Number::from));
        let mount = Mount::World { anchors: [anchor, second_anchor.unwrap_or(anchor)], axis };
        let joint = call.describe_joint(Joint::new(bodies, kind, mount), fields)?;
        if is_placed && joint.mount != mount {
            return Err(Failure::WrongType("frames replace the anchors and the axis".into()));
        }
        if let Some(name) = &name
            && let Ok(holder) = call.names.joint(&Label::Name(name.clone()))
            && call.view().joint(holder).is_ok()
        {
            return refuse(Code::IndexTaken, format!("name: another joint is named {name:?}"));
        }
        let id = call.world.add_joint(&joint)?;
        name.into_iter().for_each(|name| Arc::make_mut(call.names).name_joint(id, name));
        id
    };

    /// Changes what the keywords of `add_joint` set, but for the index, the name, the anchors and
    /// the axis. `motor=None` makes a joint passive.
    fn update_joint(joint: JointId; **changes) => {
        if changes.map(|changes| changes.contains("index")).transpose()? == Some(true) {
            return Err(Failure::WrongType("index: that of a joint cannot change".into()));
        }
        let changed = call.describe_joint(call.view().joint(joint)?.definition, changes)?;
        call.world.set_joint(joint, &changed)?
    };

    /// Removes a joint.
    fn remove_joint(joint: JointId) => call.world.remove_joint(joint)?;

    /// Aims the motors of hinges, sliders and distance joints. Each keyword is an array, or one
    /// number for all.
    ///
    /// Give a `position`, a `velocity` or an `effort`. With a `stiffness` or a `damping`, the motor
    /// is a PD controller, and takes all three: the effort is its feed-forward. A controller stays
    /// one, and keeps whatever is left out: `update_joint` gives a joint another kind of motor. A
    /// motor keeps its limits of force and speed, and a passive joint gets one that has none.
    fn drive_joints(
        joints: Vec<JointId>;
        * position: Floats, velocity: Floats, effort: Floats, stiffness: Floats, damping: Floats
    ) => call.drive_joints(&joints, [position, velocity, effort, stiffness, damping])?;

    /// A joint as it is now.
    fn joint(joint: JointId) => call.view().joint(joint)?;
    /// The id of every joint, in order.
    fn joint_ids() => call.view().joint_ids();
    /// The id of each name of a joint that is there.
    fn joint_names() => {
        let present = call.names.joint_names().filter(|(id, _)| call.view().joint(*id).is_ok());
        Map(present.map(|(id, name)| (name.to_owned(), id)).collect())
    };
    /// The name of a joint that is there or that broke in the last step, if it has one.
    fn joint_name(joint: JointId) => {
        if !call.view().events().contains(&Event::JointBroke(joint)) {
            call.view().joint(joint)?;
        }
        call.names.joint_name(joint).map(str::to_owned)
    };
    /// The travel, length or twist of each of some joints, or of `joint_ids`.
    fn joint_positions(; joints: Vec<JointId>) => call.readings(joints, |joint| joint.position)?;
    /// The rates of `joint_positions`.
    fn joint_speeds(; joints: Vec<JointId>) => call.readings(joints, |joint| joint.speed)?;
    /// The mean force or torque of each joint's motor in the last step.
    fn joint_efforts(; joints: Vec<JointId>) => call.readings(joints, |joint| joint.effort)?;
}
