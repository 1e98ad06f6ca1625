//! Actuators, as the motors of joints.
//!
//! An actuator's force is `gain × control - kp × length - kv × velocity`, where its length is
//! `gear × q`. So the joint feels a stiffness of `gear² kp`, and `gear` times the force.

use std::collections::BTreeMap;

use super::Mjcf;
use super::defaults::{MAIN, Styled};
use crate::ImportError;
use crate::description::{Actuator, Motion};
use crate::read::{MAX_NAME_BYTES, MAX_PARTS, check_count};
use crate::xml::Element;

/// The most joints in a tendon that an actuator pulls, or in a train of gears that it turns.
const MAX_GEARED: usize = 64;

/// A joint's part, and its place there.
type JointIndex = (usize, usize);

impl<'e> Mjcf<'_, '_, 'e> {
    pub(super) fn actuators(&mut self) -> Result<(), ImportError> {
        let mut tendons = BTreeMap::new();
        for tendon in self.section("tendon") {
            tendons.extend(tendon.attribute("name")?.map(|name| (name, tendon)));
        }
        let mut efforts = BTreeMap::<JointIndex, f64>::new();
        for (index, element) in self.section("actuator").enumerate() {
            check_count(element, index + 1, MAX_PARTS, "actuators")?;
            let styled = self.defaults.styled_as(element, "general", MAIN)?;
            let Some(((joint, gear), (own, force))) =
                self.transmission(&styled, &tendons)?.zip(self.law(&styled)?)
            else {
                self.reader.leave_out(element);
                continue;
            };
            let sum = self.joint(joint).dynamics.actuator.get_or_insert_default();
            sum.stiffness += own.stiffness * gear * gear;
            sum.damping += own.damping * gear * gear;
            sum.damping_ratio += own.damping_ratio;
            *efforts.entry(joint).or_default() += force * gear.abs();
        }
        for (joint, effort) in efforts {
            let limit = &mut self.joint(joint).effort;
            *limit = limit.min(effort);
        }
        Ok(())
    }

    /// The one joint that an actuator moves, and the gear between them. A fixed tendon will do if
    /// its joints are geared together, as a gripper's fingers are.
    fn transmission(
        &mut self,
        styled: &Styled<'e>,
        tendons: &BTreeMap<&str, &'e Element>,
    ) -> Result<Option<(JointIndex, f64)>, ImportError> {
        let element = styled.element;
        // What names nothing drives nothing, as in a floor that keeps its robot's actuators.
        let joint = |element: &Element, key| {
            Ok::<_, ImportError>(
                element.attribute(key)?.and_then(|name| self.joints.get(name).copied()),
            )
        };
        let direct = joint(element, "joint")?.or(joint(element, "jointinparent")?);
        let mut terms = Vec::from_iter(direct.map(|joint| (joint, 1.0)));
        let tendon = element.attribute("tendon")?.and_then(|name| tendons.get(name));
        if let Some(tendon) = tendon {
            check_count(tendon, tendon.children.len(), MAX_GEARED, "joints in a driven tendon")?;
        }
        for term in tendon.into_iter().flat_map(|tendon| tendon.all("joint")) {
            check_count(term, term.tag_bytes(), 2 * MAX_NAME_BYTES, "bytes in a tendon's joint")?;
            let coefficient = self.reader.number(term, "coef")?.unwrap_or(0.0);
            terms.extend(joint(term, "joint")?.map(|joint| (joint, coefficient)));
        }
        let (mut driven, mut ratio) = (None, 0.0);
        for (joint, coefficient) in terms {
            let (leader, multiplier) = self.leader(joint);
            if *driven.get_or_insert(leader) != leader {
                return Ok(None);
            }
            ratio += coefficient * multiplier;
        }
        let Some(joint) = driven else { return Ok(None) };
        let [x, y, z] = styled.leading(self.reader, "gear", [1.0, 0.0, 0.0])?;
        let gear = match self.joint(joint).motion {
            Motion::Fixed | Motion::Floating => 0.0,
            Motion::Ball(_) => x.abs().max(y.abs()).max(z.abs()),
            _ => x * ratio,
        };
        Ok((gear != 0.0).then_some((joint, gear)))
    }

    /// The joint that one follows, or else itself, and the ratio of their speeds.
    fn leader(&self, mut joint: JointIndex) -> (JointIndex, f64) {
        let mut ratio = 1.0;
        for _ in 0..MAX_GEARED {
            let Some(mimic) = &self.description.parts[joint.0].joints[joint.1].mimic else { break };
            let Some(&leader) = self.joints.get(mimic.leader.as_str()) else { break };
            (joint, ratio) = (leader, ratio * mimic.multiplier);
        }
        (joint, ratio)
    }

    /// An actuator's gains, and its greatest force. `None` for a muscle or the like.
    fn law(&mut self, styled: &Styled<'e>) -> Result<Option<(Actuator, f64)>, ImportError> {
        let (reader, tag) = (&mut *self.reader, styled.element.tag.as_str());
        let mut number =
            |key, default| Ok::<_, ImportError>(styled.number(reader, key)?.unwrap_or(default));
        let (gain, stiffness, damping, damping_ratio) = match tag {
            "motor" => (1.0, 0.0, 0.0, 0.0),
            "position" | "intvelocity" => {
                (0.0, number("kp", 1.0)?, number("kv", 0.0)?, number("dampratio", 0.0)?)
            }
            "velocity" => (0.0, 0.0, number("kv", 1.0)?, 0.0),
            "general" if matches!(styled.text("gaintype")?, None | Some("fixed")) => {
                let [gain] = styled.leading(reader, "gainprm", [1.0])?;
                let is_biased = styled.text("biastype")? == Some("affine");
                // A positive third term is a damping ratio.
                let [_, second, third] =
                    if is_biased { styled.leading(reader, "biasprm", [0.0; 3])? } else { [0.0; 3] };
                (gain, -second, -third, third)
            }
            _ => return Ok(None),
        };
        let [stiffness, damping, damping_ratio] =
            [stiffness, damping, damping_ratio].map(|gain| gain.max(0.0));
        let actuator = Actuator { stiffness, damping, damping_ratio };
        let mut widest = |keys| {
            let range = self.compiler.range(reader, styled, keys)?;
            Ok::<_, ImportError>(
                range.map_or(f64::INFINITY, |[least, most]| most.abs().max(least.abs())),
            )
        };
        let mut force = widest(["forcerange", "forcelimited"])?;
        if actuator == Actuator::default() {
            force = force.min(gain.abs() * widest(["ctrlrange", "ctrllimited"])?);
        }
        Ok((force > 0.0).then_some((actuator, force)))
    }
}
