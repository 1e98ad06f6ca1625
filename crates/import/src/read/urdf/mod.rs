//! URDF, as urdfdom reads it, with Bullet's spherical joints, planes and concave meshes.
//!
//! Materials, transmissions and vendors' tags are never judged, so they cannot get a robot refused.

mod joint;
mod link;
mod tree;

use std::collections::BTreeMap;

use instep_math::{Pose, Quat};

use super::numbers::{Field, XACRO, from_roll_pitch_yaw, unit_quaternion};
use super::{MAX_PARTS, Reader, check_count};
use crate::ImportError;
use crate::description::Description;
use crate::xml::Element;

/// The tags of xacro that only define things.
const DEFINITIONS: [&str; 3] = ["xacro:property", "xacro:arg", "xacro:macro"];
/// The elements that are read for their children.
const CONTAINERS: [&str; 6] = ["link", "joint", "inertial", "collision", "visual", "geometry"];

struct Urdf<'a, 'b> {
    reader: &'a mut Reader<'b>,
    /// Major and minor. 1.1 adds quaternions, and from 1.2 a limit that is left out is none.
    version: (u32, u32),
    /// By the name of their material.
    colours: BTreeMap<String, [f64; 4]>,
}

pub(super) fn read(reader: &mut Reader<'_>, robot: &Element) -> Result<Description, ImportError> {
    let name = reader.optional_name(robot)?.unwrap_or_default().to_owned();
    let version = robot.attribute("version")?.and_then(|version| version.trim().split_once('.'));
    let version = version.and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
    let mut urdf =
        Urdf { reader, version: version.unwrap_or((1, 0)), colours: link::colours(robot) };
    let call = urdf.pass_over_xacro(robot)?;
    let blame_xacro = |call: &Element| call.error(format!("<{:.64}>: {XACRO}", call.tag));

    let (mut links, mut edges) = (Vec::new(), Vec::new());
    for element in &robot.children {
        let about =
            |name: &str, error: ImportError| error.about(format!("{} {name:?}", element.tag));
        match element.tag.as_str() {
            "link" => {
                check_count(element, links.len() + 1, MAX_PARTS, "links")?;
                let name = urdf.reader.name(element)?;
                links
                    .push((element, urdf.link(element, name).map_err(|error| about(name, error))?));
            }
            "joint" => {
                check_count(element, edges.len() + 1, MAX_PARTS, "joints")?;
                let name = urdf.reader.name(element)?;
                edges.push(
                    urdf.edge(element, name, edges.len()).map_err(|error| about(name, error))?,
                );
            }
            "deformable" => urdf.reader.leave_out(element),
            _ => {}
        }
    }
    // What is left of a robot whose macros make the rest is in pieces, or a bare base.
    let parts = match (tree::join(links, edges), call) {
        (Ok(parts), Some(call)) if parts.len() == 1 => Err(blame_xacro(call)),
        (Err(_), Some(call)) => Err(blame_xacro(call)),
        (parts, _) => parts,
    }?;
    Ok(Description { name, parts, ..Description::default() })
}

impl Urdf<'_, '_> {
    /// Warns of each tag of xacro, and refuses one that is known to make part of the robot. Returns
    /// the first that might.
    fn pass_over_xacro<'e>(
        &mut self,
        robot: &'e Element,
    ) -> Result<Option<&'e Element>, ImportError> {
        let builds = |element: &Element| {
            element.descendants().any(|inner| inner.tag == "link" || inner.child("child").is_some())
        };
        let builders = robot.all("xacro:macro").filter(|definition| builds(definition));
        let builders: std::collections::BTreeSet<_> =
            builders.filter_map(|definition| definition.attribute("name").ok().flatten()).collect();

        let (mut pending, mut first) = (vec![robot], None);
        while let Some(parent) = pending.pop() {
            for child in &parent.children {
                let Some(name) = child.tag.strip_prefix("xacro:") else {
                    pending.extend(CONTAINERS.contains(&child.tag.as_str()).then_some(child));
                    continue;
                };
                if !DEFINITIONS.contains(&child.tag.as_str()) {
                    if parent.tag != "robot" || builders.contains(name) || builds(child) {
                        return Err(child.error(format!("<{:.64}>: {XACRO}", child.tag)));
                    }
                    first.get_or_insert(child);
                }
                self.reader
                    .warn(child, format_args!("<{:.64}> is xacro, and is passed over", child.tag));
            }
        }
        Ok(first)
    }

    /// The `<origin>` of an element.
    fn origin(&mut self, parent: &Element) -> Result<Pose<f64>, ImportError> {
        let Some(origin) = self.reader.only(parent, "origin") else { return Ok(Pose::IDENTITY) };
        let position = self.reader.numbers(origin, "xyz")?.unwrap_or_default().into();
        let rotation =
            match (self.reader.numbers(origin, "rpy")?, Field::attribute(origin, "quat_xyzw")?) {
                (angles, Some(_)) if self.version < (1, 1) => {
                    self.reader.warn(
                        origin,
                        "`quat_xyzw` is passed over: it needs <robot version=\"1.1\">",
                    );
                    angles.map_or(Quat::IDENTITY, from_roll_pitch_yaw)
                }
                (Some(_), Some(field)) => {
                    return Err(field.error("give this or `rpy`, and not both"));
                }
                (None, Some(field)) => unit_quaternion(field, self.reader.array(field)?)?,
                (angles, None) => angles.map_or(Quat::IDENTITY, from_roll_pitch_yaw),
            };
        Ok(Pose::new(position, rotation))
    }
}
