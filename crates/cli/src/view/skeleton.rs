//! Rods and joints that stand in for the shapes of a robot whose meshes are missing.

use instep_ik::{JointKind, Link};
use instep_import::Model;
use instep_interface::command::draw::{Form, Transform, Unit};
use instep_math::{Pose, Quat, Vec3};

use super::mesh_cache::MeshCache;
use super::recording::Part;

/// A rod's radius, as a share of the longest chain of rods.
const SLENDERNESS: f64 = 1.0 / 70.0;
/// For a robot whose joints are all in one place, in metres.
const LONE_RADIUS: f64 = 0.01;
/// A joint's radius and half its length, in radii of a rod.
const JOINT_SIZE: [f64; 2] = [1.8, 2.2];

pub(super) struct Skeleton<'a> {
    links: &'a [Link<f64>],
    /// For each link, where its children are joined to it, in its own frame.
    tips: Vec<Vec<Vec3<f64>>>,
    radius: f64,
}

impl<'a> Skeleton<'a> {
    pub(super) fn new(model: &Model, links: &'a [Link<f64>]) -> Self {
        let (mut tips, mut reaches) = (vec![Vec::new(); links.len()], vec![0.0; links.len()]);
        for (index, link) in links.iter().enumerate() {
            // Nothing holds what floats.
            if let Some(parent) = link.parent.filter(|_| !model.is_floating(index)) {
                tips[parent].push(link.origin.position);
                reaches[index] = reaches[parent] + link.origin.position.length();
            }
        }
        let longest = reaches.into_iter().fold(0.0, f64::max);
        Self {
            links,
            tips,
            radius: if longest > 0.0 { SLENDERNESS * longest } else { LONE_RADIUS },
        }
    }

    /// A drum along the axis of a link's joint, or a ball if that is fixed, and a rod to each child.
    pub(super) fn parts(&self, index: usize, cache: &mut MeshCache) -> Vec<Part> {
        let mut along = |unit, direction, centre, [radius, half_length]: [f64; 2]| {
            let pose = Pose::new(centre, Quat::from_rotation_arc(Vec3::Y, direction));
            let scale = Vec3::new(radius, half_length, radius);
            cache.part(Form::Unit(unit), Transform { pose, scale }, false)
        };
        let (link, joint) = (&self.links[index], JOINT_SIZE.map(|radii| radii * self.radius));
        let mut parts = vec![match link.kind {
            JointKind::Fixed => along(Unit::Ball, Vec3::Y, Vec3::ZERO, [self.radius; 2]),
            JointKind::Prismatic => {
                along(Unit::Cube, link.axis, Vec3::ZERO, [self.radius, joint[1]])
            }
            _ => along(Unit::Cylinder, link.axis, Vec3::ZERO, joint),
        }];
        for &tip in &self.tips[index] {
            if let Some((direction, length)) = tip.try_normalize_and_length() {
                parts.push(along(
                    Unit::Cylinder,
                    direction,
                    tip * 0.5,
                    [self.radius, length / 2.0],
                ));
            }
        }
        parts
    }
}
