//! A `<joint>`.

use instep_math::Vec3;

use super::Urdf;
use super::tree::Edge;
use crate::ImportError;
use crate::description::{Actuator, Dynamics, Joint, Mimic, Motion};
use crate::read::numbers::Field;
use crate::xml::Element;

impl Urdf<'_, '_> {
    pub(super) fn edge<'e>(
        &mut self,
        element: &'e Element,
        name: &str,
        rank: usize,
    ) -> Result<Edge<'e>, ImportError> {
        let mut end = |tag: &str| {
            let end = self.reader.only(element, tag);
            end.ok_or_else(|| element.error(format!("it needs a <{tag}>")))?.required("link")
        };
        let ends = [end("parent")?, end("child")?];
        let joints = match element.required("type")? {
            "fixed" => vec![self.fixed(element, name)],
            "revolute" => vec![self.driven(element, name, Motion::Revolute)?],
            "continuous" => vec![self.driven(element, name, Motion::Continuous)?],
            "prismatic" => vec![self.driven(element, name, Motion::Prismatic)?],
            "spherical" => vec![self.driven(element, name, Motion::Ball(None))?],
            "floating" => {
                self.pass_over(element, name, &["limit", "dynamics"]);
                vec![Joint::new(name, Motion::Floating)]
            }
            "planar" => {
                self.pass_over(element, name, &["limit"]);
                planar(name, self.axis(element)?, self.dynamics(element, name))
            }
            other => {
                return Err(element.error(format!(
                    "its type is {other:?}, but must be revolute, continuous, prismatic, fixed, \
                     floating, planar or spherical"
                )));
            }
        };
        Ok(Edge {
            element,
            name: name.to_owned(),
            rank,
            ends,
            origin: self.origin(element)?,
            joints,
        })
    }

    fn fixed(&mut self, element: &Element, name: &str) -> Joint {
        let axis =
            element.child("axis").and_then(|axis| Field::attribute(axis, "xyz").ok().flatten());
        if let Some(field) = axis.filter(|field| self.reader.array::<3>(*field).is_err()) {
            self.reader.warn(element, format_args!("{field} is passed over, as {name:?} is fixed"));
        }
        Joint::new(name, Motion::Fixed)
    }

    fn axis(&mut self, element: &Element) -> Result<Vec3<f64>, ImportError> {
        let axis = self.reader.only(element, "axis").map(|axis| Field::attribute(axis, "xyz"));
        axis.transpose()?.flatten().map_or(Ok(Vec3::X), |field| self.reader.direction(field))
    }

    fn driven(
        &mut self,
        element: &Element,
        name: &str,
        motion: Motion,
    ) -> Result<Joint, ImportError> {
        let mut joint = Joint::new(name, motion);
        self.limits(element, &mut joint)?;
        joint.dynamics =
            Dynamics { actuator: Some(Actuator::default()), ..self.dynamics(element, name) };
        if joint.has_one_axis() {
            joint.axis = self.axis(element)?;
            joint.mimic =
                self.reader.only(element, "mimic").map(|mimic| self.mimic(mimic)).transpose()?;
        }
        Ok(joint)
    }

    fn dynamics(&mut self, element: &Element, name: &str) -> Dynamics {
        let dynamics = self.reader.only(element, "dynamics");
        let field =
            |key| dynamics.and_then(|dynamics| Field::attribute(dynamics, key).ok().flatten());
        let [damping, friction] =
            ["damping", "friction"].map(|key| self.reader.loss(name, key, field(key)));
        Dynamics { damping, friction, ..Dynamics::default() }
    }

    fn pass_over(&mut self, joint: &Element, name: &str, tags: &[&str]) {
        for child in tags.iter().filter_map(|tag| joint.child(tag)) {
            self.reader
                .warn(child, format_args!("the <{}> of joint {name:?} is passed over", child.tag));
        }
    }

    fn limits(&mut self, element: &Element, joint: &mut Joint) -> Result<(), ImportError> {
        let limit = self.reader.only(element, "limit");
        let mut number = |key| limit.map_or(Ok(None), |limit| self.reader.number(limit, key));
        (joint.speed, joint.effort) =
            (Joint::limit(number("velocity")?), Joint::limit(number("effort")?));
        let (lower, upper) = (number("lower")?, number("upper")?);
        joint.written_range = [lower, upper];
        match joint.motion {
            // Bullet reads these three as how far it turns each way about X, Y and Z.
            Motion::Ball(_) => {
                let widths = lower.zip(upper).zip(number("twist")?).map(|((x, y), z)| [x, y, z]);
                joint.motion = Motion::Ball(widths.map(|widths| widths.map(f64::abs)));
            }
            Motion::Revolute | Motion::Prismatic => {
                let is_open = self.version >= (1, 2) && limit.is_some();
                let [least, most] = if is_open { Joint::UNLIMITED } else { [0.0; 2] };
                joint.set_range(
                    [lower.unwrap_or(least), upper.unwrap_or(most)],
                    &mut self.reader.warnings,
                );
                if let Some(soft) =
                    element.child("safety_controller").filter(|_| self.reader.options.soft_limits)
                {
                    self.narrow(soft, joint)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn narrow(&mut self, soft: &Element, joint: &mut Joint) -> Result<(), ImportError> {
        let [lower, upper] = joint.range;
        let lower =
            self.reader.number(soft, "soft_lower_limit")?.map_or(lower, |end| end.max(lower));
        let upper =
            self.reader.number(soft, "soft_upper_limit")?.map_or(upper, |end| end.min(upper));
        if lower < upper {
            joint.range = [lower, upper];
        } else {
            let name = &joint.name;
            self.reader.warn(
                soft,
                format_args!("the soft limits of {name:?} leave no range, and are passed over"),
            );
        }
        Ok(())
    }

    fn mimic(&mut self, mimic: &Element) -> Result<Mimic, ImportError> {
        Ok(Mimic {
            leader: mimic.required("joint")?.to_owned(),
            multiplier: self.reader.number(mimic, "multiplier")?.unwrap_or(1.0),
            offset: self.reader.number(mimic, "offset")?.unwrap_or(0.0),
        })
    }
}

/// Two slides across the normal and a turn about it. For Z, they are along X and Y.
fn planar(name: &str, normal: Vec3<f64>, dynamics: Dynamics) -> Vec<Joint> {
    let next = Vec3::from_array(std::array::from_fn(|axis| {
        f64::from(axis == (normal.abs().max_position() + 1) % 3)
    }));
    let first = (next - normal * next.dot(normal)).normalize();
    let axes = [
        ("x", Motion::Prismatic, first),
        ("y", Motion::Prismatic, normal.cross(first)),
        ("rz", Motion::Continuous, normal),
    ];
    axes.map(|(suffix, motion, axis)| Joint {
        axis,
        dynamics,
        ..Joint::new(format!("{name}:{suffix}"), motion)
    })
    .into()
}
