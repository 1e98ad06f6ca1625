//! The trees that PyBullet makes of a URDF, SDFormat or MJCF file.

use std::f64::consts::PI;
use std::path::Path;
use std::sync::Arc;

use instep_import::ReadOptions;
use instep_import::description::{
    self as file, Description, Finder, Form, Geom, MjcfGeom, Moments, Motion, Part, WATER_DENSITY,
};
use instep_math::{Mat3, Pose, Vec3};

use super::refusal::{Outcome, Refusal};
use super::shape::{CAPSULE, CYLINDER, MARGIN, MESH, Shape};
use super::tree::{Joint, JointKind, Link, MAX_LINKS, SelfCollision, Tree, reordered};

const INERTIA_FROM_FILE: i32 = 2;
const SELF_COLLISION: i32 = 8;
const EXCLUDE_ALL_PARENTS: i32 = 32;
const IMPLICIT_CYLINDER: i32 = 128;
const INCLUDE_PARENT: i32 = 8192;
const MAINTAIN_LINK_ORDER: i32 = 131_072;
const MERGE_FIXED_LINKS: i32 = 524_288;
const IGNORE_VISUAL_SHAPES: i32 = 1_048_576;
const IGNORE_COLLISION_SHAPES: i32 = 2_097_152;

/// In metres: Bullet's margin on a capsule that runs between two points.
const SPAN_MARGIN: f64 = 0.04;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Urdf { is_fixed: bool },
    Sdf,
    Mjcf,
}

struct Reader {
    description: Description,
    finder: Finder,
    format: Format,
    flags: i32,
    scale: f64,
}

/// Each body of a file, with the pose of its base's link.
pub(super) fn read(
    path: &Path,
    options: &ReadOptions,
    format: Format,
    flags: i32,
    scale: f64,
) -> Outcome<Vec<(Tree, Pose<f64>)>> {
    let flags = flags.max(0) | if format == Format::Mjcf { IMPLICIT_CYLINDER } else { 0 };
    require!(scale > 0.0, "`globalScaling` must be above 0");
    require!(flags & MERGE_FIXED_LINKS == 0, "Instep does not support `URDF_MERGE_FIXED_LINKS`");
    let (description, finder) = Description::load(path, options)?;
    let reader = Reader { description, finder, format, flags, scale };
    reader.trees().map_err(|refusal| refusal.about(path.display()))
}

/// As the flags of `loadURDF` ask.
pub(super) fn self_collision(flags: i32) -> SelfCollision {
    match [SELF_COLLISION, EXCLUDE_ALL_PARENTS, INCLUDE_PARENT].map(|flag| flags.max(0) & flag != 0)
    {
        [false, ..] => SelfCollision::None,
        [_, true, _] => SelfCollision::ExceptAncestors,
        [_, _, true] => SelfCollision::All,
        _ => SelfCollision::ExceptParents,
    }
}

impl Reader {
    fn trees(&self) -> Outcome<Vec<(Tree, Pose<f64>)>> {
        let Description { parts, is_world, loops, .. } = &self.description;
        if let Some(closing) = loops.first() {
            let name = &closing.joint.name;
            return Err(refusal!("joint {name:?} closes a loop: use `createConstraint` for it"));
        }
        if !is_world {
            return Ok(vec![self.tree(0)?]);
        }
        let mut trees = Vec::new();
        for written in &parts[0].remarks.geoms {
            let mut part = Part::new(written.name.as_deref().unwrap_or("anonymous"));
            part.remarks.geoms.push(written.clone());
            let mut link =
                self.link(&part, 0, Joint::fixed(String::new(), Pose::IDENTITY), true)?;
            link.inertial = Pose::IDENTITY;
            trees.push((Tree::new(self.description.name.clone(), vec![link])?, Pose::IDENTITY));
        }
        let mut tops = Vec::from_iter((0..parts.len()).filter(|&it| self.is_child(it, 0)));
        while let Some(&top) = tops.first() {
            let (mut tree, pose) = self.tree(top)?;
            // The links of a static model each hang from the world, and so do those joined to a link of its name.
            let stands_for_world = tree.is_fixed() || is_named_world(&parts[top]);
            let is_sibling = |part: &mut usize| parts[*part].robot == parts[top].robot;
            let siblings: Vec<_> = tops.extract_if(.., is_sibling).skip(1).collect();
            for sibling in siblings {
                if parts[sibling].is_floating() || !stands_for_world {
                    trees.push(self.tree(sibling)?);
                } else {
                    let from_base = self.scaled(parts[top].origin).inverse();
                    self.add(&mut tree.links, sibling, 0, from_base)?;
                }
            }
            trees.push((tree, pose));
        }
        Ok(trees)
    }

    fn is_child(&self, part: usize, parent: usize) -> bool {
        let part = &self.description.parts[part];
        part.parent == Some(parent) && !part.is_marker
    }

    fn tree(&self, root: usize) -> Outcome<(Tree, Pose<f64>)> {
        let (part, no_joint) =
            (&self.description.parts[root], Joint::fixed(String::new(), Pose::IDENTITY));
        let (mut links, mut pose) = (Vec::new(), self.scaled(part.origin));
        let is_mjcf = self.format == Format::Mjcf;
        let is_held = |joint: &file::Joint| is_mjcf || joint.motion != Motion::Fixed;
        if !part.is_floating() && part.joints.iter().any(is_held) {
            links.push(Link::new(format!("link{}_1", root - 1), 0, no_joint));
            self.add(&mut links, root, 0, Pose::IDENTITY)?;
            pose = Pose::IDENTITY;
        } else {
            // To Bullet, a body of MJCF that has no joint is free, and has its centre of mass at its `pos`.
            let is_free = is_mjcf || is_named_world(part) && !part.remarks.is_static;
            let is_welded = root > 0 && !part.is_floating() && !is_free;
            let is_fixed = is_welded || self.format == Format::Urdf { is_fixed: true };
            links.push(self.link(part, 0, no_joint, is_fixed)?);
            pose = if is_mjcf { pose * links[0].inertial.inverse() } else { pose };
            self.add_children(&mut links, root)?;
        }
        let mut name = &self.description.name;
        // In SDFormat, it puts the base at the pose of its model.
        if let Some((model, within)) = &part.remarks.model {
            (name, pose) = (model, pose * self.scaled(*within).inverse());
        }
        if self.flags & MAINTAIN_LINK_ORDER != 0 {
            let place = |link: &Link| self.description.parts.iter().find(|it| it.name == link.name);
            let mut order = Vec::from_iter(0..links.len());
            order[1..].sort_by_key(|&link| place(&links[link]).map(|part| part.remarks.place));
            let late =
                || refusal!("`URDF_MAINTAIN_LINK_ORDER` needs each link to follow its parent");
            links = reordered(&links, &order).ok_or_else(late)?;
        }
        let mut tree = Tree::new(name.clone(), links)?;
        tree.self_collision = self_collision(self.flags);
        Ok((tree, pose))
    }

    /// The part's own link is the last so far.
    fn add_children(&self, links: &mut Vec<Link>, part: usize) -> Outcome {
        let (parts, parent) = (&self.description.parts, links.len() - 1);
        let mut children = Vec::from_iter((0..parts.len()).filter(|&it| self.is_child(it, part)));
        children.sort_by_key(|&child| parts[child].remarks.rank);
        children.into_iter().try_for_each(|child| self.add(links, child, parent, Pose::IDENTITY))
    }

    /// Adds a part and all that hangs from it. `before` is what its origin is from, on the link `parent`.
    ///
    /// A link has one joint, at its origin. So in MJCF, and wherever a part has several, each joint
    /// carries a link without mass, and the part is fixed to the last.
    fn add(
        &self,
        links: &mut Vec<Link>,
        index: usize,
        mut parent: usize,
        before: Pose<f64>,
    ) -> Outcome {
        require!(links.len() < MAX_LINKS, "a body may have {MAX_LINKS} links");
        let part = &self.description.parts[index];
        let mut origin = before * self.scaled(part.origin);
        let joint = match &part.joints[..] {
            [joint] if self.format != Format::Mjcf => self.joint(joint, origin)?,
            joints => {
                for joint in joints {
                    let anchor = Pose::from_position(joint.anchor * self.scale);
                    let name = format!("link{}_{}", part.robot.saturating_sub(1), links.len() + 1);
                    links.push(Link::new(name, parent, self.joint(joint, origin * anchor)?));
                    (parent, origin) = (links.len() - 1, anchor.inverse());
                }
                Joint::fixed(format!("jointfix_{index}_{}", links.len()), origin)
            }
        };
        links.push(self.link(part, parent, joint, false)?);
        self.add_children(links, index)
    }

    fn joint(&self, given: &file::Joint, origin: Pose<f64>) -> Outcome<Joint> {
        let name = short(&given.name);
        let (kind, unit) = match given.motion {
            Motion::Fixed => (JointKind::Fixed, 1.0),
            Motion::Revolute | Motion::Continuous => (JointKind::Revolute, 1.0),
            Motion::Prismatic => (JointKind::Prismatic, self.scale),
            Motion::Ball(_) => (JointKind::Spherical, 1.0),
            Motion::Floating => return Err(refusal!("joint {name:?} floats, and only a base can")),
        };
        let mut joint = Joint::new(name, kind, origin, given.axis);
        if kind == JointKind::Fixed {
            return Ok(joint);
        }
        // Limits that are the wrong way round are none.
        let [lower, upper] = match (self.format, given.written_range) {
            (Format::Urdf { .. }, [lower, upper]) => [lower.unwrap_or(0.0), upper.unwrap_or(-1.0)],
            _ if given.range != file::Joint::UNLIMITED => given.range,
            (Format::Mjcf, _) => [1.0, 0.0],
            _ => [0.0, -1.0],
        };
        let (lower, upper) = (lower * unit, upper * unit);
        match given.motion {
            Motion::Revolute | Motion::Prismatic if lower <= upper => {
                joint.ranges[0] = Some([lower, upper])
            }
            // No swing is wider than half a turn.
            Motion::Ball(Some(widths)) => {
                joint.ranges = widths.map(|it| (it < PI).then_some([-it, it]))
            }
            _ => {}
        }
        joint.reported[2..4].copy_from_slice(&[lower, upper]);
        if self.format != Format::Mjcf {
            let [effort, speed] =
                [given.effort, given.speed].map(|limit| if limit < f64::MAX { limit } else { 0.0 });
            joint.damping = given.dynamics.damping;
            joint.reported = [joint.damping, given.dynamics.friction, lower, upper, effort, speed];
        }
        Ok(joint)
    }

    fn link(&self, part: &Part, parent: usize, joint: Joint, is_fixed: bool) -> Outcome<Link> {
        let mut link = Link::new(short(&part.name), parent, joint);
        let about = |refusal: Refusal| refusal.about(format_args!("link {:?}", part.name));
        match self.format {
            Format::Mjcf => self.add_geoms(part, &mut link),
            _ => self.add_shapes(part, &mut link),
        }
        .map_err(about)?;
        if let Some((frame, ..)) = part.remarks.inertial {
            link.inertial = self.scaled(frame);
        }
        if !is_fixed {
            self.weigh(part, &mut link).map_err(about)?;
        }
        Ok(link)
    }

    fn add_shapes(&self, part: &Part, link: &mut Link) -> Outcome {
        for geom in part.collisions.iter().filter(|_| self.flags & IGNORE_COLLISION_SHAPES == 0) {
            link.solids.push(self.solid(geom.clone()?)?);
        }
        let visuals = part.visuals.iter().filter(|_| self.flags & IGNORE_VISUAL_SHAPES == 0);
        link.visuals.extend(visuals.flatten().map(|geom| self.shape(geom.clone())));
        link.margin = MARGIN;

        let (contact, surface) = (part.remarks.contact, &mut link.surface);
        surface.friction = contact.lateral_friction.unwrap_or(surface.friction);
        surface.restitution = contact.restitution.unwrap_or(0.0);
        surface.rolling_friction = contact.rolling_friction.unwrap_or(0.0);
        surface.spinning_friction = contact.spinning_friction.unwrap_or(0.0);
        surface.softness = [contact.damping, contact.stiffness].map(|it| it.unwrap_or(-1.0));
        Ok(())
    }

    /// In MJCF the last geom speaks for the link: for its filter, its friction and its centre of mass.
    fn add_geoms(&self, part: &Part, link: &mut Link) -> Outcome {
        for MjcfGeom { geom, friction, is_span, .. } in &part.remarks.geoms {
            let mut shape = self.solid(geom.clone())?;
            link.inertial.position = if *is_span { geom.pose.position } else { Vec3::ZERO };
            shape.is_span = *is_span && shape.kind == CAPSULE;
            let is_bare = part.remarks.geoms.len() == 1 && geom.pose.position == Vec3::ZERO;
            if shape.is_span && !is_bare {
                shape.margin = SPAN_MARGIN;
            }
            link.solids.push(shape);
            link.surface.friction = friction.unwrap_or(link.surface.friction);
            link.filter = Some([geom.filter.kind, geom.filter.affinity]);
        }
        Ok(())
    }

    fn weigh(&self, part: &Part, link: &mut Link) -> Outcome {
        let (mass, tensor) = match part.remarks.inertial {
            Some((_, mass, tensor)) => (mass, Some(tensor)),
            None if self.format == Format::Mjcf => {
                let volumes =
                    part.remarks.geoms.iter().map(|it| Moments::of_geom(&it.geom, &self.finder));
                let volume = volumes.map(|it| Ok(it?.mass)).sum::<Outcome<f64>>()?;
                (WATER_DENSITY * volume, None)
            }
            None if is_named_world(part) => (0.0, None),
            None => (1.0, Some(Mat3::IDENTITY)),
        };
        link.weigh(mass);
        if let Some(tensor) = tensor.filter(|_| self.flags & INERTIA_FROM_FILE != 0) {
            let (moments, axes) = tensor.symmetric_eigen();
            (link.moments, link.inertial.rotation) = (moments, link.inertial.rotation * axes);
        }
        link.moments *= part.remarks.contact.inertia_scaling.unwrap_or(1.0);
        Ok(())
    }

    fn solid(&self, geom: Geom) -> Outcome<Shape> {
        let mut shape = self.shape(geom);
        // Bullet makes a prism of such a cylinder, and puts the hulls of an OBJ file in a shape of their own.
        if shape.kind == CYLINDER && self.flags & IMPLICIT_CYLINDER == 0 {
            (shape.kind, shape.dimensions, shape.margin) = (MESH, Vec3::ONE, 2.0 * MARGIN);
        } else if shape.file.to_ascii_lowercase().ends_with(".obj") {
            shape.margin += MARGIN;
        }
        shape.loaded()
    }

    fn shape(&self, mut geom: Geom) -> Shape {
        let scale = self.scale;
        geom.pose = self.scaled(geom.pose);
        match &mut geom.form {
            Form::Sphere { radius } => *radius *= scale,
            Form::Box { size } | Form::Ellipsoid { radii: size } => *size *= scale,
            Form::Cylinder { radius, length }
            | Form::Capsule { radius, length }
            | Form::Cone { radius, length } => {
                (*radius, *length) = (*radius * scale, *length * scale)
            }
            Form::Mesh(file) => file.scale = file.scale.map(|factor| factor * scale),
            Form::Points(mesh) => *mesh = Arc::new((**mesh).clone().scaled([scale; 3])),
            Form::Plane { .. } => {}
        }
        Shape::new(geom, &self.finder)
    }

    fn scaled(&self, pose: Pose<f64>) -> Pose<f64> {
        Pose::new(pose.position * self.scale, pose.rotation)
    }
}

/// A name of SDFormat, without those of the models that it is in.
fn short(name: &str) -> String {
    name.rsplit("::").next().unwrap_or(name).to_owned()
}

/// To Bullet that is a link like any other, except that by default it has no mass.
fn is_named_world(part: &Part) -> bool {
    short(&part.name) == "world"
}
