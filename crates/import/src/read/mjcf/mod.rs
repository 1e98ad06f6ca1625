//! MJCF, the format of MuJoCo.
//!
//! An element is read through its `defaults`, and as the `compiler` is set. `body` walks
//! the tree, with each `geom`. Then `constraints` and `actuators` tie its joints and drive them.

mod actuators;
mod body;
mod compiler;
mod constraints;
mod defaults;
mod geom;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use instep_math::{Pose, Vec3};

use self::compiler::Compiler;
use self::defaults::Defaults;
use super::{MAX_DEPTH, Namer, Reader};
use crate::confinement::exists;
use crate::description::{Description, Joint, Moments, Part};
use crate::xml::Element;
use crate::{ImportError, file};

/// The sections that would change the physics.
const UNSIMULATED: [&str; 2] = ["deformable", "extension"];

struct Mjcf<'a, 'b, 'e> {
    reader: &'a mut Reader<'b>,
    root: &'e Element,
    compiler: Compiler<'e>,
    defaults: Defaults<'e>,
    /// The `<mesh>` assets, by name.
    meshes: BTreeMap<String, geom::Asset<'e>>,
    description: Description,
    /// By part: its pose in the world, and its mass.
    poses: Vec<Pose<f64>>,
    masses: Vec<Moments>,
    /// By the file's names: a body's part; a joint's part and its place there; a site's part and pose.
    bodies: BTreeMap<&'e str, usize>,
    joints: BTreeMap<&'e str, (usize, usize)>,
    sites: BTreeMap<&'e str, (usize, Pose<f64>)>,
    joint_count: usize,
    link_names: Namer,
    joint_names: Namer,
}

pub(super) fn read(reader: &mut Reader<'_>, mut root: Element) -> Result<Description, ImportError> {
    splice(reader, &mut root)?;
    let name = root.attribute("model")?.unwrap_or("MuJoCo Model");
    let name = format!("{name:.256}");
    let mut mjcf = Mjcf {
        compiler: Compiler::read(reader, &root)?,
        defaults: Defaults::read(&root)?,
        meshes: geom::mesh_assets(&root)?,
        reader,
        root: &root,
        description: Description {
            name,
            parts: vec![Part::new("world")],
            is_world: true,
            ..Description::default()
        },
        poses: vec![Pose::IDENTITY],
        masses: vec![Moments::ZERO],
        bodies: BTreeMap::from([("world", 0)]),
        joints: BTreeMap::new(),
        sites: BTreeMap::new(),
        joint_count: 0,
        link_names: Namer::default(),
        joint_names: Namer::default(),
    };
    mjcf.options()?;
    mjcf.walk()?;
    mjcf.constraints()?;
    mjcf.actuators()?;
    mjcf.finish()
}

/// Replaces each `<include>` by what is within the root of its file.
fn splice(reader: &mut Reader<'_>, root: &mut Element) -> Result<(), ImportError> {
    let main = root.path().map(Path::to_owned).unwrap_or_default();
    // Each with how many includes and how many elements are around it.
    let mut parents = vec![(root, 0, 0)];
    while let Some((parent, includes, level)) = parents.pop() {
        if level == MAX_DEPTH {
            return Err(parent.error(format!("elements nest deeper than the limit of {MAX_DEPTH}")));
        }
        let mut pending: Vec<_> =
            parent.children.drain(..).rev().map(|child| (child, includes)).collect();
        let mut depths = Vec::new();
        while let Some((child, depth)) = pending.pop() {
            if child.tag == "include" {
                let path = beside(&main, &child, child.required("file")?);
                let children = reader.include(&child, &path, depth)?.children;
                pending.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
            } else {
                parent.children.push(child);
                depths.push(depth);
            }
        }
        parents.extend(
            parent.children.iter_mut().zip(depths).map(|(child, depth)| (child, depth, level + 1)),
        );
    }
    Ok(())
}

/// MuJoCo looks for a file from the main one, and then from the one that names it.
fn beside(main: &Path, element: &Element, path: &str) -> PathBuf {
    let from = |file: &Path| file::named(file.parent().unwrap_or(file), path);
    let first = from(main);
    element.path().map(from).filter(|second| !exists(&first) && exists(second)).unwrap_or(first)
}

impl<'e> Mjcf<'_, '_, 'e> {
    /// What is in all the sections with a tag.
    fn section(&self, tag: &'static str) -> impl Iterator<Item = &'e Element> + use<'e> {
        self.root.all(tag).flat_map(|section| &section.children)
    }

    fn options(&mut self) -> Result<(), ImportError> {
        for option in self.root.all("option") {
            let gravity = self.reader.numbers(option, "gravity")?.map(Vec3::from);
            self.description.gravity = gravity.or(self.description.gravity);
            for key in ["density", "viscosity"] {
                if self.reader.number(option, key)?.is_some_and(|value| value > 0.0) {
                    self.reader
                        .warn(option, format_args!("the {key} of the medium is not simulated"));
                }
            }
        }
        for flag in self.section("option") {
            if flag.attribute("gravity")? == Some("disable") {
                self.description.gravity = Some(Vec3::ZERO);
            }
            for key in [
                "constraint",
                "equality",
                "frictionloss",
                "limit",
                "contact",
                "actuation",
                "filterparent",
                "spring",
                "damper",
                "passive",
            ] {
                if flag.attribute(key)? == Some("disable") {
                    self.reader
                        .warn(flag, format_args!("the flag {key}=\"disable\" is passed over"));
                }
            }
        }
        UNSIMULATED
            .into_iter()
            .flat_map(|tag| self.root.all(tag))
            .for_each(|section| self.reader.leave_out(section));
        Ok(())
    }

    /// Gives the parts their masses, and adds a marker for each site.
    fn finish(mut self) -> Result<Description, ImportError> {
        let total: f64 = self.masses.iter().map(|moments| moments.mass).sum();
        let factor =
            self.compiler.total_mass.filter(|_| total > 0.0).map_or(1.0, |wanted| wanted / total);
        for (part, moments) in self.description.parts.iter_mut().zip(&self.masses) {
            part.inertia = moments.times(factor).to_inertia();
        }
        for (index, (name, (parent, origin))) in self.sites.into_iter().enumerate() {
            // A site may have the name of a body.
            let name = if self.bodies.contains_key(name) {
                format!("{name}:site")
            } else {
                name.to_owned()
            };
            self.description.parts.push(Part::marker(
                self.link_names.unique(&name, index),
                parent,
                origin,
            ));
        }
        Ok(self.description)
    }

    /// What an attribute names, from among the bodies, the joints or the sites.
    fn named<T: Copy>(
        known: &BTreeMap<&str, T>,
        element: &Element,
        key: &str,
    ) -> Result<Option<T>, ImportError> {
        let missing = |name: &str| {
            element.error(format!(
                "<{}>: its `{key}` is {name:?}, which the file does not have",
                element.tag
            ))
        };
        element
            .attribute(key)?
            .map(|name| known.get(name).copied().ok_or_else(|| missing(name)))
            .transpose()
    }

    fn joint(&mut self, (part, place): (usize, usize)) -> &mut Joint {
        &mut self.description.parts[part].joints[place]
    }
}
