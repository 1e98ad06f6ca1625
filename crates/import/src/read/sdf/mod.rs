//! SDFormat models and worlds, from version 1.4 to 1.12.
//!
//! `include` splices in other files. The models are then walked for their `frames`, `link`s and
//! `joint`s, which make a graph. `tree` finds a spanning tree of that, and the joints left over.

mod frames;
mod include;
mod joint;
mod link;
mod tree;
mod values;

use std::collections::BTreeSet;

use instep_math::{Pose, Vec3};

use self::frames::{Frames, Place, Scope, WORLD};
use self::tree::{Edge, Node};
use self::values::{field, flag, frame_name, text, truth};
use super::numbers::Field;
use super::{MAX_PARTS, Namer, Reader, check_count, urdf};
use crate::ImportError;
use crate::description::{Description, Part};
use crate::xml::Element;

/// How deeply models may nest.
const MAX_NESTING: usize = 32;
/// What a world or a model may have that would change its physics.
const UNSIMULATED: [&str; 8] =
    ["plugin", "actor", "population", "road", "state", "gripper", "wind", "experimental:params"];

/// What a model hands down to all that is within it.
#[derive(Clone)]
struct Context {
    scope: Scope,
    robot: usize,
    is_static: bool,
    self_collides: bool,
    /// Before version 1.5, axes are in the model's frame.
    has_model_axes: bool,
    nesting: usize,
}

struct Sdf<'a, 'b, 'e> {
    reader: &'a mut Reader<'b>,
    frames: Frames<'e>,
    /// The first is the world.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// These wait for all frames to be known. Each has its node or its frame.
    links: Vec<(&'e Element, Context, usize)>,
    joints: Vec<(&'e Element, Context, usize)>,
    markers: Vec<usize>,
}

pub(super) fn read(reader: &mut Reader<'_>, mut root: Element) -> Result<Description, ImportError> {
    include::splice(reader, &mut root, 0, 0)?;
    let top = reader.only(&root, "world").unwrap_or(&root);
    let models: Vec<_> = top.children.iter().filter(|child| is_model(child)).collect();
    if models.is_empty() {
        return Err(top.error("the file has no <model>"));
    }
    let is_world = top.tag == "world";
    let named = if is_world { top } else { models[0] };
    let name = reader.optional_name(named)?.unwrap_or_default().to_owned();
    let gravity = [Some(top), top.child("physics")].into_iter().flatten();
    let gravity = gravity.filter_map(|owner| Field::content(owner.child("gravity")?)).next();
    let gravity = gravity.map(|field| reader.array(field).map(Vec3::from)).transpose()?;

    let mut sdf = Sdf {
        reader,
        frames: Frames::new(top),
        nodes: vec![Node {
            part: Part::new("world"),
            frame: WORLD,
            pose: Pose::IDENTITY,
            is_static: true,
            is_massless: false,
        }],
        edges: Vec::new(),
        links: Vec::new(),
        joints: Vec::new(),
        markers: Vec::new(),
    };
    let context = Context {
        scope: Scope::default(),
        robot: 0,
        is_static: false,
        self_collides: false,
        has_model_axes: has_model_axes(&root)?.unwrap_or(false),
        nesting: 0,
    };
    sdf.walk(top, &context)?;
    let mut description = sdf.connect(is_world)?;

    // A lone tree is a robot to be driven. In a world or a linkage, most joints only follow.
    if is_world || !description.loops.is_empty() {
        let joints = description.parts.iter_mut().flat_map(|part| &mut part.joints);
        joints
            .filter(|joint| joint.effort == f64::MAX)
            .for_each(|joint| joint.dynamics.actuator = None);
    }

    // One model needs no name before those of its parts.
    if let [model] = models[..] {
        shorten_names(
            &mut description,
            &format!("{}::", model.attribute("name")?.unwrap_or_default()),
        );
    }
    Ok(Description { name, gravity, ..description })
}

/// An included URDF file stands where a model would.
fn is_model(element: &Element) -> bool {
    element.tag == "model" || element.tag == "robot"
}

fn has_model_axes(element: &Element) -> Result<Option<bool>, ImportError> {
    let is_old = |version: &str| ["1.0", "1.2", "1.3", "1.4"].contains(&version.trim());
    Ok(element.attribute("version")?.map(is_old))
}

impl<'e> Sdf<'_, '_, 'e> {
    /// Notes all that is in a world or a model.
    fn walk(&mut self, owner: &'e Element, context: &Context) -> Result<(), ImportError> {
        let mut model_names = Namer::default();
        for (index, child) in owner.children.iter().enumerate() {
            match child.tag.as_str() {
                "model" | "robot" => {
                    let written = self.reader.optional_name(child)?.unwrap_or_default();
                    let name = model_names.unique(written, index);
                    if name != written {
                        self.reader.warn(
                            child,
                            format_args!("another model is named {written:?}, so this is {name:?}"),
                        );
                    }
                    self.model(child, &name, context)?;
                }
                "link" => {
                    let name = self.reader.name(child)?;
                    let place = self.place(child)?;
                    let node = self.add_node(child, Part::new(name), place, context)?;
                    self.links.push((child, context.clone(), node));
                }
                "joint" => {
                    check_count(child, self.joints.len() + 1, MAX_PARTS, "joints")?;
                    let (name, mut place) = (self.reader.name(child)?, self.place(child)?);
                    let carried = text(child, "child").unwrap_or_default();
                    place.relative_to = place.relative_to.or(Some(carried));
                    let frame =
                        self.frames.add(child, name, &context.scope, place, Some(carried))?;
                    self.joints.push((child, context.clone(), frame));
                }
                "frame" => {
                    let (name, mut place) = (self.reader.name(child)?, self.place(child)?);
                    let holder = frame_name(child, "attached_to")?;
                    place.relative_to = place.relative_to.or(holder);
                    let holder = Some(holder.unwrap_or("__model__"));
                    self.markers.push(self.frames.add(
                        child,
                        name,
                        &context.scope,
                        place,
                        holder,
                    )?);
                }
                tag if UNSIMULATED.contains(&tag) => self.reader.leave_out(child),
                _ => {}
            }
        }
        Ok(())
    }

    fn model(
        &mut self,
        model: &'e Element,
        name: &str,
        outer: &Context,
    ) -> Result<(), ImportError> {
        check_count(model, outer.nesting + 1, MAX_NESTING, "levels of nested models")?;
        let place = self.place(model)?;
        let context = Context {
            scope: self.frames.add_model(model, name, &outer.scope, place)?,
            robot: if outer.nesting == 0 { self.nodes.len() } else { outer.robot },
            is_static: outer.is_static || flag(model, "static")?.unwrap_or(false),
            self_collides: flag(model, "self_collide")?.unwrap_or(outer.self_collides),
            has_model_axes: has_model_axes(model)?
                .filter(|_| model.tag == "model")
                .unwrap_or(outer.has_model_axes),
            nesting: outer.nesting + 1,
        };
        if model.tag == "robot" { self.graft(model, &context) } else { self.walk(model, &context) }
    }

    /// Adds the links and joints of a URDF robot.
    fn graft(&mut self, robot: &'e Element, context: &Context) -> Result<(), ImportError> {
        let (first, mut poses) = (self.nodes.len(), Vec::<Pose<f64>>::new());
        for mut part in urdf::read(self.reader, robot)?.parts {
            let pose = part.parent.map_or(part.origin, |parent| poses[parent] * part.origin);
            poses.push(pose);
            let mut joints = std::mem::take(&mut part.joints);
            for joint in &mut joints {
                joint.name.insert_str(0, &context.scope.prefix);
                joint
                    .mimic
                    .iter_mut()
                    .for_each(|mimic| mimic.leader.insert_str(0, &context.scope.prefix));
            }
            let parent = part.parent;
            let child = self.add_node(robot, part, Place { pose, relative_to: None }, context)?;
            self.edges.extend(parent.map(|parent| Edge { ends: [first + parent, child], joints }));
        }
        Ok(())
    }

    fn add_node(
        &mut self,
        element: &'e Element,
        mut part: Part,
        place: Place<'e>,
        context: &Context,
    ) -> Result<usize, ImportError> {
        let (node, pose) = (self.nodes.len(), place.pose);
        check_count(element, node, MAX_PARTS, "links")?;
        let frame = self.frames.add_link(element, &part.name, &context.scope, place, node)?;
        // ROS and Bullet anchor a robot with a link of this name.
        let is_static = context.is_static || part.name == "world";
        part.name.insert_str(0, &context.scope.prefix);
        part.remarks.model = context.scope.prefix.strip_suffix("::").map(|it| (it.into(), pose));
        part.remarks.is_static = context.is_static;
        (part.robot, part.self_collides) = (context.robot, context.self_collides);
        self.nodes.push(Node { part, frame, pose: Pose::IDENTITY, is_static, is_massless: false });
        Ok(node)
    }

    /// Reads what needs the poses of frames, and makes the tree.
    fn connect(mut self, is_world: bool) -> Result<Description, ImportError> {
        self.frames.resolve()?;
        for node in &mut self.nodes {
            node.pose = self.frames.pose(node.frame);
        }
        for (link, context, node) in std::mem::take(&mut self.links) {
            let about = format!("link {:?}", self.nodes[node].part.name);
            self.link(link, &context, node).map_err(|error| error.about(about))?;
        }
        for (joint, context, frame) in std::mem::take(&mut self.joints) {
            let about = format!("joint {:?}", self.frames.name(frame));
            let edge = self.edge(joint, &context, frame).map_err(|error| error.about(about))?;
            self.edges.extend(edge);
        }
        let mut markers = Vec::new();
        for &frame in &self.markers {
            let node = self.frames.node(frame)?;
            let origin = self.nodes[node].pose.inv_mul(&self.frames.pose(frame));
            markers.push(Part::marker(self.frames.name(frame).to_owned(), node, origin));
        }
        Ok(tree::span(self.nodes, self.edges, markers, is_world, &mut self.reader.warnings))
    }
}

/// Takes a prefix off each name, unless another link or joint has the short one.
fn shorten_names(description: &mut Description, prefix: &str) {
    let Description { parts, loops, .. } = description;
    let links: BTreeSet<_> = parts.iter().map(|part| part.name.clone()).collect();
    let joints = parts
        .iter()
        .flat_map(|part| &part.joints)
        .chain(loops.iter().map(|closing| &closing.joint));
    let joints: BTreeSet<_> = joints.map(|joint| joint.name.clone()).collect();
    let shorten = |name: &mut String, taken: &BTreeSet<String>| {
        if let Some(short) = name.strip_prefix(prefix).filter(|short| !taken.contains(*short)) {
            *name = short.to_owned();
        }
    };
    parts.iter_mut().for_each(|part| shorten(&mut part.name, &links));
    let all = parts
        .iter_mut()
        .flat_map(|part| &mut part.joints)
        .chain(loops.iter_mut().map(|closing| &mut closing.joint));
    for joint in all {
        shorten(&mut joint.name, &joints);
        joint.mimic.iter_mut().for_each(|mimic| shorten(&mut mimic.leader, &joints));
    }
}
