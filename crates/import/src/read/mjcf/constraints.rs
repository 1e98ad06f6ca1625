//! Equality constraints, tendons, and pairs that do not collide.

use instep_math::{Pose, Vec3};

use super::Mjcf;
use super::compiler::quaternion;
use super::defaults::{MAIN, Styled};
use crate::ImportError;
use crate::description::{Joint, Loop, Mimic, Motion};
use crate::read::{MAX_PARTS, check_count};
use crate::xml::Element;

impl<'e> Mjcf<'_, '_, 'e> {
    pub(super) fn constraints(&mut self) -> Result<(), ImportError> {
        for (index, element) in self.section("equality").enumerate() {
            check_count(element, index + 1, MAX_PARTS, "equality constraints")?;
            let styled = self.defaults.styled_as(element, "equality", MAIN)?;
            match element.tag.as_str() {
                _ if styled.text("active")? == Some("false") => {}
                "connect" => self.close_loop(element, Motion::Ball(None), index)?,
                "weld" => self.close_loop(element, Motion::Fixed, index)?,
                "joint" => self.gear(element)?,
                _ => self.reader.leave_out(element),
            }
        }
        for element in self.section("contact") {
            match [
                Self::named(&self.bodies, element, "body1")?,
                Self::named(&self.bodies, element, "body2")?,
            ] {
                [Some(first), Some(second)] if element.tag == "exclude" => {
                    self.description.exclusions.push([first, second])
                }
                _ => self.reader.leave_out(element),
            }
        }
        // A tendon that only measures a length, or carries an actuator's force, needs nothing here.
        for element in self.section("tendon") {
            let styled = self.defaults.styled_as(element, "tendon", MAIN)?;
            let mut acts =
                self.compiler.range(self.reader, &styled, ["range", "limited"])?.is_some();
            for key in ["stiffness", "damping", "frictionloss", "armature"] {
                acts |= styled.leading(self.reader, key, [0.0])? != [0.0];
            }
            if acts {
                self.reader.leave_out(element);
            }
        }
        Ok(())
    }

    /// A `<connect>` or a `<weld>`, between two sites or two bodies.
    fn close_loop(
        &mut self,
        element: &'e Element,
        motion: Motion,
        index: usize,
    ) -> Result<(), ImportError> {
        let sites = Self::named(&self.sites, element, "site1")?.zip(Self::named(
            &self.sites,
            element,
            "site2",
        )?);
        let (parts, frames) = match (sites, Self::named(&self.bodies, element, "body1")?) {
            (Some((first, second)), _) => ([first.0, second.0], [first.1, second.1]),
            (None, Some(first)) => {
                let parts = [first, Self::named(&self.bodies, element, "body2")?.unwrap_or(0)];
                (parts, self.frames_between(element, parts)?)
            }
            (None, None) => {
                return Err(element.error(format!("<{}> needs `body1`, or two sites", element.tag)));
            }
        };
        let name = self
            .reader
            .optional_name(element)?
            .map_or_else(|| format!("{}{index}", element.tag), Into::into);
        let joint = Joint::new(self.joint_names.unique(&name, index), motion);
        self.description.loops.push(Loop { parts, frames, joint });
        Ok(())
    }

    /// A connection's anchor is on the first body. A weld's is on the second, and its `relpose` is
    /// where that anchor belongs on the first; all zeros mean where it is now.
    fn frames_between(
        &mut self,
        element: &Element,
        [first, second]: [usize; 2],
    ) -> Result<[Pose<f64>; 2], ImportError> {
        let anchor =
            Pose::from_position(self.reader.numbers(element, "anchor")?.unwrap_or_default().into());
        let second_in_first = self.poses[first].inv_mul(&self.poses[second]);
        if element.tag == "connect" {
            return Ok([anchor, second_in_first.inv_mul(&anchor)]);
        }
        if let Some(field) = Styled::plain(element).field("relpose")? {
            let [x, y, z, rotation @ ..] = self.reader.array::<7>(field)?;
            if rotation != [0.0; 4] {
                return Ok([Pose::new(Vec3::new(x, y, z), quaternion(field, rotation)?), anchor]);
            }
        }
        Ok([second_in_first * anchor, anchor])
    }

    /// `y - y₀ = a₀ + a₁ (x - x₀) + …` for the first joint `y`, the second `x`, and their references.
    fn gear(&mut self, element: &'e Element) -> Result<(), ImportError> {
        element.required("joint1")?;
        let [Some(follower), leader] = [
            Self::named(&self.joints, element, "joint1")?,
            Self::named(&self.joints, element, "joint2")?,
        ] else {
            return Ok(());
        };
        let [constant, multiplier, higher @ ..] =
            Styled::plain(element).leading(self.reader, "polycoef", [0.0, 1.0, 0.0, 0.0, 0.0])?;
        let leader = leader.map(|leader| self.joint(leader).clone());
        let joint = self.joint(follower);
        let start = joint.reference + constant;
        match leader {
            _ if joint.mimic.is_some() || !joint.has_one_axis() => self.reader.leave_out(element),
            Some(Joint { name, reference, .. }) if higher == [0.0; 3] => {
                joint.mimic = Some(Mimic {
                    leader: name,
                    multiplier,
                    offset: start - multiplier * reference,
                });
            }
            Some(_) => {
                self.reader.warn(element, "a <joint> equality that is not linear is left out")
            }
            None => {
                joint.range = [start; 2];
                joint.motion = if joint.motion == Motion::Continuous {
                    Motion::Revolute
                } else {
                    joint.motion
                };
            }
        }
        Ok(())
    }
}
