//! Actuators, as the motors of joints.
//!
//! An actuator's force is `gain × control - kp × length - kv × velocity`, where its length is
//! `gear × q`. So the joint feels a stiffness of `gear² kp`, and `gear` times the force.

use std::collections::BTreeMap;

use super::Mjcf;
use super::defaults::{MAIN, Styled};
use crate::ImportError;
use crate::description::{Actuator, Motion};
use crate::read::{MAX_NAME_BYTES, MAX_PARTS, Reader, check_count};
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
                match element.attribute("joint")?.filter(|name| !self.joints.contains_key(name)) {
                    Some(name) => self.reader.warn(
                        element,
                        format_args!("there is no joint {name:?}, so its actuator is left out"),
                    ),
                    None => self.reader.leave_out(element),
                }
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
        let mut law = Law { gain: 1.0, bias: [0.0; 3], is_biased: false, is_linear: true };
        for layer in styled.layers.iter().rev() {
            law.amend(self.reader, layer)?;
        }
        let [_, second, third] = if law.is_biased { law.bias } else { [0.0; 3] };
        let [stiffness, damping, damping_ratio] =
            [-second, -third, third].map(|term| term.max(0.0));
        let actuator = Actuator { stiffness, damping, damping_ratio };

        let mut range = |keys| {
            Ok::<_, ImportError>(
                self.compiler
                    .range(self.reader, styled, keys)?
                    .unwrap_or([f64::NEG_INFINITY, f64::INFINITY]),
            )
        };
        let [mut least, mut most] = range(["forcerange", "forcelimited"])?;
        if actuator == Actuator::default() {
            let [first, second] =
                range(["ctrlrange", "ctrllimited"])?.map(|control| control * law.gain);
            (least, most) = (least.max(first.min(second)), most.min(first.max(second)));
        }
        let force = most.max(-least);
        if !law.is_linear || force <= 0.0 || law.gain == 0.0 && !law.is_biased {
            return Ok(None);
        } else if least != -most {
            self.reader.warn(
                styled.element,
                "the actuator is stronger one way, and is made as strong both ways",
            );
        }
        Ok(Some((actuator, force)))
    }
}

/// MuJoCo's `gainprm` and `biasprm`, for which each kind of actuator is a shorthand.
struct Law {
    gain: f64,
    /// `[0, -kp, -kv]`. A third term that is positive is a damping ratio.
    bias: [f64; 3],
    is_biased: bool,
    is_linear: bool,
}

impl Law {
    /// Takes what one actuator or default says.
    fn amend(&mut self, reader: &mut Reader<'_>, layer: &Element) -> Result<(), ImportError> {
        let Self { gain, bias, is_biased, is_linear } = self;
        match layer.tag.as_str() {
            "motor" => (*gain, *is_biased, *is_linear) = (1.0, false, true),
            "position" | "intvelocity" => {
                *gain = reader.number(layer, "kp")?.unwrap_or(*gain);
                let third = reader
                    .number(layer, "kv")?
                    .map(|kv| -kv)
                    .or(reader.number(layer, "dampratio")?);
                (*bias, *is_biased, *is_linear) =
                    ([0.0, -*gain, third.unwrap_or(bias[2])], true, true);
            }
            "velocity" => {
                *gain = reader.number(layer, "kv")?.unwrap_or(*gain);
                (*bias, *is_biased, *is_linear) = ([0.0, 0.0, -*gain], true, true);
            }
            "general" => {
                let own = Styled::plain(layer);
                ([*gain], *bias) = (
                    own.leading(reader, "gainprm", [*gain])?,
                    own.leading(reader, "biasprm", *bias)?,
                );
                *is_biased = own.text("biastype")?.map_or(*is_biased, |kind| kind == "affine");
                *is_linear = own.text("gaintype")?.map_or(*is_linear, |kind| kind == "fixed");
            }
            _ => *is_linear = false,
        }
        Ok(())
    }
}
