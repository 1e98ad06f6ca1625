//! From a description to the links of kinematics, and to the bodies and joints of a world.
//!
//! A link of kinematics has one axis, through its own origin. So a part with several axes, or with
//! an anchor away from its origin, becomes a chain of links, of which the last is the part itself.
//! The others are *helpers*, without mass or shape.

use std::collections::BTreeMap;

use instep_ik::Link;
use instep_math::{Pose, Vec3};

use super::layout::{BodyLayout, JointLayout, Span};
use super::{Details, MAX_LINKS, Model};
use crate::ImportError;
use crate::description::Finder;
use crate::description::{Description, Dynamics, Joint, Loop, Mimic, Motion, Part};

const AXES: [Vec3<f64>; 3] = [Vec3::X, Vec3::Y, Vec3::Z];
/// In metres. An anchor this near to its part's origin was taken from one frame to another and back.
const ROUNDING: f64 = 1e-12;

impl Model {
    /// The links are not checked, and may be more than [`MAX_LINKS`].
    pub(super) fn assemble(description: Description, finder: Finder) -> Result<Self, ImportError> {
        let Description { name, parts, is_world, gravity, loops, exclusions, warnings, files } =
            description;
        let (links, details, bodies, joints) = Default::default();
        let mut model = Self {
            name,
            links,
            details,
            bodies,
            joints,
            exclusions: Vec::new(),
            is_world,
            gravity,
            warnings,
            files,
            finder,
        };
        let mut children = vec![Vec::new(); parts.len()];
        for (index, part) in parts.iter().enumerate() {
            part.parent.into_iter().for_each(|parent| children[parent].push(index));
        }
        let has_markers = model.has_room_for_markers(&parts);

        let (mut links, mut mimics, mut pending) = (vec![0; parts.len()], Vec::new(), vec![0]);
        while let Some(index) = pending.pop() {
            let part = &parts[index];
            if has_markers || !part.is_marker {
                links[index] =
                    model.add_part(part, part.parent.map(|parent| links[parent]), &mut mimics);
                pending.extend(children[index].iter().rev());
            }
        }
        model.add_mimics(mimics)?;
        for closing in loops {
            model.add_loop(Loop { parts: closing.parts.map(|part| links[part]), ..closing });
        }
        let body = |part: usize| model.details[links[part]].body;
        model.exclusions = exclusions.iter().map(|pair| pair.map(body)).collect();
        model.resolve_damping_ratios();
        Ok(model)
    }

    fn has_room_for_markers(&mut self, parts: &[Part]) -> bool {
        // At most: a link for each axis, and one to come back from an anchor.
        let of_joint =
            |joint: &Joint| axes_of(joint).len() + usize::from(joint.anchor != Vec3::ZERO);
        let count = parts.iter().map(|part| part.joints.iter().map(of_joint).sum::<usize>().max(1));
        let has_room = count.sum::<usize>() <= MAX_LINKS;
        if !has_room && parts.iter().any(|part| part.is_marker) {
            self.warnings.push(format!(
                "sites and frames are left out, as there are over {MAX_LINKS} links"
            ));
        }
        has_room
    }

    /// Returns the part's own link. Each mimic waits with its link, since a leader may come later.
    fn add_part(
        &mut self,
        part: &Part,
        mut parent: Option<usize>,
        mimics: &mut Vec<(usize, Mimic)>,
    ) -> usize {
        let moving: Vec<_> =
            part.joints.iter().filter(|joint| joint.motion != Motion::Fixed).collect();
        let (mut origin, first) = (Some(part.origin), self.links.len());
        for joint in &moving {
            let anchor = Some(joint.anchor).filter(|anchor| anchor.length() > ROUNDING);
            // The file places the part with the joint at its reference, and a link is placed at zero.
            let axes = axes_of(joint);
            let moved = axes.first().filter(|_| joint.reference != 0.0);
            let back = moved.map(|(_, link)| link.local_pose(-joint.reference));
            origin = then(then(origin, anchor.map(Pose::from_position)), back);
            let start = self.links.len();
            for (suffix, mut link) in axes {
                (link.parent, link.origin) =
                    (parent.replace(self.links.len()), origin.take().unwrap_or(Pose::IDENTITY));
                self.add_axis(part, joint, link, format!("{}{suffix}", joint.name));
            }
            mimics.extend(joint.mimic.clone().map(|mimic| (start, mimic)));
            self.add_jointed_body(part, joint, start);
            origin = anchor.map(|anchor| Pose::from_position(-anchor));
        }
        if let Some(origin) = origin {
            let mut link = Link::fixed().at(origin);
            link.parent = parent;
            let joint =
                part.joints.first().filter(|_| moving.is_empty()).map(|joint| joint.name.clone());
            self.links.push(link);
            self.details.push(Details { joint, ..Details::default() });
            self.weld(part, first);
        }

        self.details[first..].iter_mut().for_each(|link| link.gravity_scale = part.gravity_scale);
        let own = self.links.len() - 1;
        self.links[own].inertia = part.inertia;
        let details = &mut self.details[own];
        (details.link, details.is_helper) = (part.name.clone(), false);
        (details.collisions, details.visuals) = (part.collisions.clone(), part.visuals.clone());
        own
    }

    fn add_axis(&mut self, part: &Part, joint: &Joint, link: Link<f64>, name: String) {
        let is_floating = joint.motion == Motion::Floating;
        self.links.push(link);
        self.details.push(Details {
            link: format!(
                "{}:{}",
                part.name,
                name.strip_prefix(&format!("{}:", part.name)).unwrap_or(&name)
            ),
            joint: Some(name),
            dynamics: if is_floating { Dynamics::default() } else { joint.dynamics },
            reference: joint.reference,
            is_helper: true,
            is_floating,
            body: self.bodies.len(),
            ..Details::default()
        });
    }

    /// The body that a joint carries, whose axes are the links from `first` on.
    fn add_jointed_body(&mut self, part: &Part, joint: &Joint, first: usize) {
        let (body, link) = (self.bodies.len(), self.links.len() - 1);
        let parent = self.links[first].parent.map_or(0, |parent| self.details[parent].body);
        let span = match joint.motion {
            Motion::Floating => None,
            // Twist is about the axis that is nearest to lying along the limb, since it has no
            // meaning once that axis has swung half a turn.
            Motion::Ball(_) => Some(Span::Ball {
                first,
                twist: (part.inertia.centre - joint.anchor).abs().max_position(),
            }),
            _ => Some(Span::Axis(first)),
        };
        self.bodies.push(BodyLayout::new(part, link, span.is_some().then_some(parent)));
        self.joints.extend(span.map(|span| JointLayout {
            name: joint.name.clone(),
            bodies: [parent, body],
            span,
        }));
    }

    /// Gives a body to the last link, which is fixed. Its part's links start at `first`.
    fn weld(&mut self, part: &Part, first: usize) {
        let link = self.links.len() - 1;
        let Link { parent, origin, .. } = self.links[link];
        let (body, frame) = match parent {
            // The body of a helper moves to the part's own frame.
            Some(parent) if parent >= first => {
                let body = self.details[parent].body;
                self.bodies[body].link = link;
                let helpers =
                    self.details[first..link].iter_mut().filter(|helper| helper.body == body);
                helpers.for_each(|helper| helper.frame = origin.inverse());
                (body, Pose::IDENTITY)
            }
            // Each thing that stands in a world is a body of its own.
            Some(parent) if parent > 0 || !self.is_world || part.is_marker => {
                (self.details[parent].body, self.details[parent].frame * origin)
            }
            _ => {
                let mut body = BodyLayout::new(part, link, None);
                body.is_anchored = self.is_world;
                self.bodies.push(body);
                (self.bodies.len() - 1, Pose::IDENTITY)
            }
        };
        (self.details[link].body, self.details[link].frame) = (body, frame);
    }

    fn add_mimics(&mut self, mimics: Vec<(usize, Mimic)>) -> Result<(), ImportError> {
        let mut by_name = BTreeMap::new();
        for (link, details) in
            self.details.iter().enumerate().filter(|(link, _)| self.links[*link].is_independent())
        {
            let name = details.joint.as_deref().unwrap_or_default();
            if by_name.insert(name, link).is_some() {
                return Err(ImportError::new(format!("joint {name:?}: the name is used twice")));
            }
        }
        for (link, Mimic { leader, multiplier, offset }) in mimics {
            match by_name.get(leader.as_str()) {
                Some(&leader) => self.links[link] = self.links[link].mimicking(leader, multiplier, offset),
                None => self.warnings.push(format!(
                    "joint {:?} moves on its own: it mimics {leader:?}, which is no hinge or slider",
                    self.details[link].joint.as_deref().unwrap_or_default()
                )),
            }
        }
        Ok(())
    }

    /// `closing` is between links. One whose ends cannot move apart is dropped.
    fn add_loop(&mut self, mut closing: Loop) {
        let ends = closing.parts.map(|link| &self.details[link]);
        let bodies = ends.map(|end| end.body);
        closing.frames = [0, 1].map(|side| ends[side].frame * closing.frames[side]);
        if bodies[0] != bodies[1] && !bodies.iter().all(|&body| self.bodies[body].is_anchored) {
            self.joints.push(JointLayout {
                name: closing.joint.name.clone(),
                bodies,
                span: Span::Loop(Box::new(closing)),
            });
        }
    }
}

/// One move and then another. `None` is no move at all, which rounds nothing.
fn then(first: Option<Pose<f64>>, second: Option<Pose<f64>>) -> Option<Pose<f64>> {
    first.zip(second).map(|(first, second)| first * second).or(first).or(second)
}

/// A link for each axis of a joint, with what that adds to the joint's name. A ball turns about X,
/// then the new Y and then the new Z, and a floating joint slides along those three first.
fn axes_of(joint: &Joint) -> Vec<(&'static str, Link<f64>)> {
    let [lower, upper] = joint.range;
    let turns = |widths: Option<[f64; 3]>| {
        [":rx", ":ry", ":rz"].into_iter().zip(0..).map(move |(suffix, axis)| match widths {
            Some(widths) => (suffix, Link::revolute(AXES[axis], -widths[axis], widths[axis])),
            None => (suffix, Link::continuous(AXES[axis])),
        })
    };
    let slides = [":x", ":y", ":z"]
        .into_iter()
        .zip(AXES.map(|axis| Link::prismatic(axis, f64::MIN, f64::MAX)));
    let axes = match joint.motion {
        Motion::Fixed => Vec::new(),
        Motion::Revolute => vec![("", Link::revolute(joint.axis, lower, upper))],
        Motion::Continuous => vec![("", Link::continuous(joint.axis))],
        Motion::Prismatic => vec![("", Link::prismatic(joint.axis, lower, upper))],
        Motion::Ball(widths) => turns(widths).collect(),
        Motion::Floating => slides.chain(turns(None)).collect(),
    };
    let limited = |(suffix, link): (_, Link<f64>)| {
        (suffix, link.with_max_speed(joint.speed).with_max_effort(joint.effort))
    };
    axes.into_iter().map(limited).collect()
}
