//! URDF, SDFormat and MJCF, each read into a [`Description`].
//!
//! What cannot be understood is an error. What can be understood but not simulated, and a slip whose
//! meaning is plain, is a warning.

mod mjcf;
mod numbers;
mod sdf;
mod urdf;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::description::Finder;
use crate::description::{Description, Motion};
use crate::xml::Element;
use crate::{ImportError, file};

/// The largest URDF, SDFormat or MJCF file, in mebibytes.
pub const MAX_URDF_MIB: u64 = 16;
/// The most links, bodies or joints that the files of one world describe.
const MAX_PARTS: usize = 4096;
/// The most collision and visual shapes, together.
const MAX_SHAPES: usize = 16_384;
/// The longest name, in bytes.
const MAX_NAME_BYTES: usize = 1024;
/// How deeply elements may nest. MJCF takes a level for each link of a chain.
const MAX_DEPTH: usize = 600;
/// The most files that one file includes, at any depth and counting repeats.
const MAX_INCLUDES: usize = 1024;
/// How deeply includes may nest.
const MAX_INCLUDE_DEPTH: usize = 16;
/// The most mebibytes in all of those files.
const MAX_TOTAL_MIB: u64 = 32;
/// How many warnings about elements are listed.
const MAX_WARNINGS: usize = 1000;

/// How to read a robot or a world.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Folders in which to look for what the file names: `package://` and `model://` addresses up
    /// to three levels down, and relative paths that are not beside the file.
    pub search_path: Vec<PathBuf>,
    /// Narrows each joint to the soft limits of its URDF `<safety_controller>`.
    pub soft_limits: bool,
    /// Welds each part that the file lets float, where the file places it.
    pub fix_floating: bool,
}

/// Reads one file, and those that it includes.
pub(crate) struct Reader<'a> {
    options: &'a ReadOptions,
    finder: &'a Finder,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
    bytes: u64,
    shape_count: usize,
    /// Whether a file had bytes that are not UTF-8, which do no harm in a comment.
    is_garbled: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(options: &'a ReadOptions, finder: &'a Finder) -> Self {
        let (warnings, files) = (Vec::new(), Vec::new());
        Self { options, finder, warnings, files, bytes: 0, shape_count: 0, is_garbled: false }
    }

    pub(crate) fn load(mut self, path: &Path) -> Result<Description, ImportError> {
        let root = self.open(path)?;
        self.describe(root)
    }

    pub(crate) fn parse(self, text: &str) -> Result<Description, ImportError> {
        if text.len() as u64 > MAX_URDF_MIB << 20 {
            let cause = format!("the text is larger than the limit of {MAX_URDF_MIB} MiB");
            return Err(ImportError::new(cause));
        }
        self.describe(Element::parse(text, None, MAX_DEPTH)?)
    }

    fn describe(mut self, root: Element) -> Result<Description, ImportError> {
        let mut description = match root.tag.as_str() {
            "robot" => urdf::read(&mut self, &root)?,
            "sdf" | "gazebo" => sdf::read(&mut self, root)?,
            "mujoco" => mjcf::read(&mut self, root)?,
            tag => {
                let cause = format!("expected <robot>, <sdf> or <mujoco>, but found <{tag:.64}>");
                return Err(root.error(cause));
            }
        };
        for joint in description.parts.iter_mut().flat_map(|part| &mut part.joints) {
            if self.options.fix_floating && joint.motion == Motion::Floating {
                joint.motion = Motion::Fixed;
            }
        }
        // A file that is included many times says the same each time.
        let mut seen = BTreeSet::new();
        self.warnings.retain(|warning| seen.insert(warning.clone()));
        Ok(Description { warnings: self.warnings, files: self.files, ..description })
    }

    fn open(&mut self, path: &Path) -> Result<Element, ImportError> {
        let bytes = file::read(path, MAX_URDF_MIB)?;
        self.bytes += bytes.len() as u64;
        if self.bytes > MAX_TOTAL_MIB << 20 {
            let cause = format!("the included files pass the limit of {MAX_TOTAL_MIB} MiB in all");
            return Err(ImportError::new(cause).in_file(path));
        }
        let (text, is_malformed) = file::decode(&bytes);
        self.is_garbled |= is_malformed;
        self.files.push(path.to_owned());
        Element::parse(&text, Some(path), MAX_DEPTH)
    }

    /// Opens the file that `include` names, from within so many other includes.
    fn include(
        &mut self,
        include: &Element,
        path: &Path,
        depth: usize,
    ) -> Result<Element, ImportError> {
        if depth >= MAX_INCLUDE_DEPTH {
            return Err(include.error(format!(
                "includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}; does a file include itself?"
            )));
        } else if self.files.len() > MAX_INCLUDES {
            return Err(
                include.error(format!("there are more includes than the limit of {MAX_INCLUDES}"))
            );
        }
        self.open(path)
            .map_err(|error| if error.line().is_some() { error } else { include.error(error) })
    }

    /// An element's `name`, if it has one.
    fn optional_name<'e>(&self, element: &'e Element) -> Result<Option<&'e str>, ImportError> {
        match element.attribute("name")? {
            Some(name) if name.len() > MAX_NAME_BYTES => Err(element.error(format!(
                "<{}>: the name is longer than the limit of {MAX_NAME_BYTES} bytes",
                element.tag
            ))),
            Some(name) if self.is_garbled && name.contains(char::REPLACEMENT_CHARACTER) => {
                Err(element.error(format!(
                    "the name {name:?} cannot be read: the file must be saved as UTF-8"
                )))
            }
            name => Ok(name),
        }
    }

    fn name<'e>(&self, element: &'e Element) -> Result<&'e str, ImportError> {
        self.optional_name(element)?.map_or_else(|| element.required("name"), Ok)
    }

    fn count_shape(&mut self, shape: &Element) -> Result<(), ImportError> {
        self.shape_count += 1;
        check_count(shape, self.shape_count, MAX_SHAPES, "shapes")
    }

    fn warn(&mut self, element: &Element, text: impl Display) {
        let included =
            element.path().filter(|path| self.files.first().is_none_or(|main| main != path));
        let file = included.and_then(Path::file_name).map(|name| format!(" of {}", name.display()));
        match self.warnings.len() {
            ..MAX_WARNINGS => self.warnings.push(format!(
                "line {}{}: {text}",
                element.line(),
                file.unwrap_or_default()
            )),
            MAX_WARNINGS => {
                self.warnings.push("there are more warnings, which are not listed".into())
            }
            _ => {}
        }
    }

    /// Warns of something that holds for many elements.
    fn warn_once(&mut self, text: &str) {
        if !self.warnings.iter().any(|said| said == text) {
            self.warnings.push(text.to_owned());
        }
    }

    /// Warns that an element has no part in the simulation.
    fn leave_out(&mut self, element: &Element) {
        let name = element.attribute("name").ok().flatten().map(|name| format!(" {name:?}"));
        let (tag, name) = (&element.tag, name.unwrap_or_default());
        self.warn(
            element,
            format_args!("<{tag:.64}>{name:.200} is not simulated, and is left out"),
        );
    }

    /// The first child with a tag, of which there should be one at most.
    fn only<'e>(&mut self, parent: &'e Element, tag: &str) -> Option<&'e Element> {
        let mut children = parent.children.iter().filter(|child| child.tag == tag);
        let first = children.next();
        if let Some(second) = children.next() {
            self.warn(second, format_args!("<{tag}> is repeated, and only the first counts"));
        }
        first
    }
}

/// Refuses the element that makes `count` of something, if that is too many.
fn check_count(
    element: &Element,
    count: usize,
    limit: usize,
    noun: &str,
) -> Result<(), ImportError> {
    let refusal = || element.error(format!("there are more {noun} than the limit of {limit}"));
    if count <= limit { Ok(()) } else { Err(refusal()) }
}

/// Hands out names that differ from all before them.
#[derive(Default)]
struct Namer(BTreeSet<String>);

impl Namer {
    /// `wanted` if it is free, or else that with a number, which is tried from `hint` up.
    fn unique(&mut self, wanted: &str, hint: usize) -> String {
        let numbered = (hint..).map(|number| format!("{wanted}_{number}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        names.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}
