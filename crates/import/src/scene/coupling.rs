//! `gear`, `rack` and `pulley`: keys that tie one joint to another.

use instep::{Coupling, Freedom, Heap, JointId, JointKind, Scalar, World};
use serde::Deserialize;

use super::location::{Fault, Within};
use super::names::{Label, Names};
use crate::value::{Amount, Number};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a joint and a ratio")]
pub(super) struct GearSpec {
    joint: Label,
    ratio: Number,
    offset: Option<Number>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a joint and a radius")]
pub(super) struct RackSpec {
    joint: Label,
    radius: Number,
    offset: Option<Number>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a joint")]
pub(super) struct PulleySpec {
    joint: Label,
    ratio: Option<Amount>,
    length: Option<Amount>,
}

/// The joint that a table's coupling follows, if it has one.
pub(super) fn leader<'a>(
    gear: &'a Option<Box<GearSpec>>,
    rack: &'a Option<Box<RackSpec>>,
    pulley: &'a Option<Box<PulleySpec>>,
) -> Option<&'a Label> {
    let leader = gear.as_ref().map(|gear| &gear.joint).or(rack.as_ref().map(|rack| &rack.joint));
    leader.or(pulley.as_ref().map(|pulley| &pulley.joint))
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Gear,
    Rack,
    Pulley,
}

/// Any of the three, as `position = ratio × the leader's + offset`.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    kind: Kind,
    pub(super) leader: JointId,
    ratio: f64,
    /// By default, the one that the two joints have as they stand.
    offset: Option<f64>,
}

impl Tie {
    /// The one that a table gives, if any.
    pub(super) fn find(
        joints: &Names,
        gear: &Option<Box<GearSpec>>,
        rack: &Option<Box<RackSpec>>,
        pulley: &Option<Box<PulleySpec>>,
    ) -> Result<Option<Self>, Fault> {
        let (kind, leader, ratio, offset) =
            match (gear.as_deref(), rack.as_deref(), pulley.as_deref()) {
                (None, None, None) => return Ok(None),
                (Some(GearSpec { joint, ratio, offset }), None, None) => {
                    (Kind::Gear, joint, ratio.get(), offset.map(Number::get))
                }
                (None, Some(RackSpec { joint, radius, offset }), None) => {
                    (Kind::Rack, joint, radius.get(), offset.map(Number::get))
                }
                (None, None, Some(PulleySpec { joint, ratio, length })) => {
                    (Kind::Pulley, joint, -ratio.map_or(1.0, Amount::get), length.map(Amount::get))
                }
                _ => {
                    return Err(Fault::new(
                        "a joint takes just one of `gear`, `rack` and `pulley`",
                    ))
                    .at(if pulley.is_some() { "pulley" } else { "rack" });
                }
            };
        let leader = JointId::from_bits(joints.find(leader).at("joint").at(kind.key())?);
        Ok(Some(Self { kind, leader, ratio, offset }))
    }

    pub(super) fn key(&self) -> &'static str {
        self.kind.key()
    }

    #[inline(never)]
    pub(super) fn coupling<R: Scalar>(
        &self,
        world: &World<R, Heap>,
        follower: JointId,
    ) -> Result<Coupling<R, JointId>, Fault> {
        use JointKind::{Distance, Hinge, Slider};
        let (own, leader) = (world.joint(follower)?, world.joint(self.leader).at(self.key())?);
        let is_rod = |length: Freedom<R>| length.limits.is_some_and(|[least, most]| least == most);
        let refusal = match (self.kind, own.definition().kind, leader.definition().kind) {
            _ if follower == self.leader => "a joint cannot be coupled to itself",
            (Kind::Pulley, Distance(own), Distance(other)) if is_rod(own) || is_rod(other) => {
                "a `pulley` cannot tie a rod: give each distance joint `limits` that let it move"
            }
            (Kind::Gear, Hinge(_), Hinge(_))
            | (Kind::Gear, Slider(_), Slider(_))
            | (Kind::Rack, Slider(_), Hinge(_))
            | (Kind::Pulley, Distance(_), Distance(_)) => {
                let standing = own.position().to_f64() - self.ratio * leader.position().to_f64();
                let [ratio, offset] =
                    [self.ratio, self.offset.unwrap_or(standing)].map(R::saturating_from_f64);
                let mut coupling = Coupling::new(self.leader, ratio, offset);
                coupling.slack = self.kind == Kind::Pulley;
                return Ok(coupling);
            }
            // The same relation, `travel = radius × angle + offset`, led by the slider.
            (Kind::Rack, Hinge(_), Slider(_)) if self.ratio != 0.0 => {
                let standing = leader.position().to_f64() - self.ratio * own.position().to_f64();
                let terms = [1.0, -self.offset.unwrap_or(standing)];
                let [ratio, offset] = terms.map(|term| R::saturating_from_f64(term / self.ratio));
                return Ok(Coupling::new(self.leader, ratio, offset));
            }
            (Kind::Rack, Hinge(_), Slider(_)) => {
                "a hinge cannot follow a `rack` whose radius is zero"
            }
            (Kind::Gear, ..) => "a `gear` ties two hinges, or two sliders",
            (Kind::Rack, ..) => "a `rack` ties a slider and a hinge",
            (Kind::Pulley, ..) => "a `pulley` ties two distance joints",
        };
        Err(Fault::new(refusal)).at(self.key())
    }

    pub(super) fn apply<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        follower: JointId,
    ) -> Result<(), Fault> {
        let coupling = self.coupling(world, follower)?;
        world.update_joint(follower, |joint| joint.coupling = Some(coupling)).at(self.key())
    }
}

impl Kind {
    fn key(self) -> &'static str {
        match self {
            Self::Gear => "gear",
            Self::Rack => "rack",
            Self::Pulley => "pulley",
        }
    }
}
