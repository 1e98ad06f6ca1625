//! A `<joint>`.

use std::f64::consts::TAU;

use instep_math::{Pose, Vec3};

use super::tree::Edge;
use super::{Context, Sdf, field, flag, frame_name, text};
use crate::ImportError;
use crate::description::{Actuator, Joint, Mimic, Motion, Spring};
use crate::xml::Element;

/// What SDFormat writes for the end of a range that has none.
const FAR: f64 = 1e16;

impl<'e> Sdf<'_, '_, 'e> {
    /// `None` for a joint that is left out.
    pub(super) fn edge(
        &mut self,
        element: &'e Element,
        context: &Context,
        frame: usize,
    ) -> Result<Option<Edge>, ImportError> {
        let end = |tag: &str| {
            let name =
                text(element, tag).ok_or_else(|| element.error(format!("it needs a <{tag}>")))?;
            self.frames.node(self.frames.find(name, &context.scope, element)?)
        };
        let ends = [end("parent")?, end("child")?];
        if ends[0] == ends[1] {
            return Err(element.error("its parent and its child are one link"));
        }
        let (name, pose) = (self.frames.name(frame).to_owned(), self.frames.pose(frame));
        let mut along = |tag: &str, suffix: &str, motion| {
            let joint = Joint::new(format!("{name}{suffix}"), motion).transformed(&pose);
            self.along(element.child(tag), joint, &pose, context)
        };
        let joints = match element.required("type")? {
            "fixed" => vec![Joint::new(&name, Motion::Fixed).transformed(&pose)],
            "revolute" => vec![along("axis", "", Motion::Revolute)?],
            "continuous" => vec![along("axis", "", Motion::Continuous)?],
            "prismatic" => vec![along("axis", "", Motion::Prismatic)?],
            "ball" => vec![along("axis", "", Motion::Ball(None))?],
            "universal" | "revolute2" => {
                vec![
                    along("axis", ":1", Motion::Revolute)?,
                    along("axis2", ":2", Motion::Revolute)?,
                ]
            }
            "screw" => {
                let turn = along("axis", "", Motion::Revolute)?;
                vec![self.travel(element, &turn)?, turn]
            }
            "gearbox" => {
                self.reader.warn(
                    element,
                    format_args!("the gearbox joint {name:?} is not simulated, and is left out"),
                );
                return Ok(None);
            }
            other => {
                return Err(element.error(format!("its type {other:?} is not one of SDFormat's")));
            }
        };
        let into_child = self.nodes[ends[1]].pose.inverse();
        let joints = joints.into_iter().map(|joint| joint.transformed(&into_child)).collect();
        Ok(Some(Edge { ends, joints }))
    }

    /// Gives a joint, which is at `pose` in the world, what an `<axis>` says.
    fn along(
        &mut self,
        axis: Option<&Element>,
        mut joint: Joint,
        pose: &Pose<f64>,
        context: &Context,
    ) -> Result<Joint, ImportError> {
        if let Some(axis) = axis {
            self.pass_over(axis, &["initial_position"])?;
            if joint.has_one_axis() {
                joint.axis = self.direction(axis, pose, context)?;
                self.limits(axis, &mut joint)?;
                joint.mimic =
                    axis.child("mimic").map(|mimic| self.mimic(mimic, context)).transpose()?;
            }
            let mut loss = |noun: &str| {
                self.reader.loss(&joint.name, noun, field(axis, &format!("dynamics/{noun}")))
            };
            let [damping, friction, stiffness] =
                ["damping", "friction", "spring_stiffness"].map(&mut loss);
            let rest = self.number(axis, "dynamics/spring_reference")?.unwrap_or(0.0);
            let dynamics = &mut joint.dynamics;
            (dynamics.damping, dynamics.friction, dynamics.spring) =
                (damping, friction, Spring::new(stiffness, rest));
        }
        joint.dynamics.actuator = joint.dynamics.spring.is_none().then(Actuator::default);
        Ok(joint)
    }

    /// In the world.
    fn direction(
        &mut self,
        axis: &Element,
        joint: &Pose<f64>,
        context: &Context,
    ) -> Result<Vec3<f64>, ImportError> {
        let named =
            axis.child("xyz").map(|xyz| frame_name(xyz, "expressed_in")).transpose()?.flatten();
        let frame = match named {
            Some(name) => self.frames.pose(self.frames.find(name, &context.scope, axis)?),
            None if flag(axis, "use_parent_model_frame")?.unwrap_or(context.has_model_axes) => {
                self.frames.pose(context.scope.frame)
            }
            None => *joint,
        };
        let direction =
            field(axis, "xyz").map_or(Ok(Vec3::Z), |field| self.reader.direction(field))?;
        Ok(frame.transform_vector(direction))
    }

    fn limits(&mut self, axis: &Element, joint: &mut Joint) -> Result<(), ImportError> {
        joint.speed = Joint::limit(self.number(axis, "limit/velocity")?);
        joint.effort = Joint::limit(self.number(axis, "limit/effort")?);
        let mut end = |path, open| {
            Ok::<_, ImportError>(
                self.number(axis, path)?.filter(|end| end.abs() < FAR).unwrap_or(open),
            )
        };
        let range = [end("limit/lower", f64::MIN)?, end("limit/upper", f64::MAX)?];
        match joint.motion {
            Motion::Continuous => {}
            Motion::Revolute if range == Joint::UNLIMITED => joint.motion = Motion::Continuous,
            _ => joint.set_range(range, &mut self.reader.warnings),
        }
        Ok(())
    }

    /// `follower = multiplier (leader - reference) + offset`.
    fn mimic(&mut self, mimic: &Element, context: &Context) -> Result<Mimic, ImportError> {
        let multiplier = self.number(mimic, "multiplier")?.unwrap_or(1.0);
        let reference = self.number(mimic, "reference")?.unwrap_or(0.0);
        let offset = self.number(mimic, "offset")?.unwrap_or(0.0) - multiplier * reference;
        Ok(Mimic {
            leader: format!("{}{}", context.scope.prefix, mimic.required("joint")?),
            multiplier,
            offset,
        })
    }

    /// The slide that follows a screw's turn. `screw_thread_pitch` is in metres a turn, and the older
    /// `thread_pitch` in radians a metre, for a left-handed thread.
    fn travel(&mut self, screw: &Element, turn: &Joint) -> Result<Joint, ImportError> {
        let multiplier = match (
            self.number(screw, "screw_thread_pitch")?,
            self.number(screw, "thread_pitch")?,
        ) {
            (None, Some(pitch)) => -1.0 / pitch,
            (pitch, _) => pitch.unwrap_or(1.0) / TAU,
        };
        let mimic = Some(Mimic { leader: turn.name.clone(), multiplier, offset: 0.0 });
        let slide = Joint::new(format!("{}:travel", turn.name), Motion::Prismatic);
        Ok(Joint { anchor: turn.anchor, axis: turn.axis, mimic, ..slide })
    }
}
