//! SDFormat's frame semantics. Each model, link, joint and `<frame>` is a frame, which has a pose
//! relative to one other and is attached to one other.

use std::collections::BTreeMap;

use instep_math::Pose;

use super::{frame_name, truth};
use crate::ImportError;
use crate::read::{MAX_NAME_BYTES, MAX_PARTS, check_count};
use crate::xml::Element;

/// The frame of the world, and its node.
pub(super) const WORLD: usize = 0;
const MAX_FRAMES: usize = 4 * MAX_PARTS;
/// The most frames that lie between one and the world.
const MAX_CHAIN: usize = 1024;

/// Where names are looked up.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// Such as `arm::gripper::`.
    pub(super) prefix: String,
    /// The frame of the model, or of the world.
    pub(super) frame: usize,
}

/// A `<pose>`.
#[derive(Clone, Copy, Default)]
pub(super) struct Place<'e> {
    pub(super) pose: Pose<f64>,
    /// By default, the frame of the scope.
    pub(super) relative_to: Option<&'e str>,
}

enum Holder<'e> {
    /// The frame is that of a link, or of the world.
    Node(usize),
    /// A name in a scope.
    Named(&'e str, Scope),
}

struct Frame<'e> {
    element: &'e Element,
    name: String,
    scope: Scope,
    place: Place<'e>,
    /// A model has none until its first link is added.
    holder: Option<Holder<'e>>,
}

pub(super) struct Frames<'e> {
    frames: Vec<Frame<'e>>,
    by_name: BTreeMap<String, usize>,
    /// Each model that is placed by one of its frames, which is named in a scope.
    placements: Vec<(&'e str, Scope)>,
    /// By frame, in the world.
    poses: Vec<Pose<f64>>,
}

impl<'e> Frames<'e> {
    pub(super) fn new(element: &'e Element) -> Self {
        let (name, holder) = ("world".to_owned(), Some(Holder::Node(WORLD)));
        let world =
            Frame { element, name, scope: Scope::default(), place: Place::default(), holder };
        Self {
            frames: vec![world],
            by_name: BTreeMap::new(),
            placements: Vec::new(),
            poses: Vec::new(),
        }
    }

    /// Adds a frame that is attached to the one named `holder`.
    pub(super) fn add(
        &mut self,
        element: &'e Element,
        name: &str,
        scope: &Scope,
        place: Place<'e>,
        holder: Option<&'e str>,
    ) -> Result<usize, ImportError> {
        let (index, name) = (self.frames.len(), format!("{}{name}", scope.prefix));
        check_count(element, index, MAX_FRAMES, "frames")?;
        check_count(
            element,
            name.len(),
            MAX_NAME_BYTES,
            "bytes in this name and those of its models",
        )?;
        self.by_name.entry(name.clone()).or_insert(index);
        let holder = holder.map(|holder| Holder::Named(holder, scope.clone()));
        self.frames.push(Frame { element, name, scope: scope.clone(), place, holder });
        Ok(index)
    }

    /// Before version 1.7, a joint may have the name of a link. The link then keeps it.
    pub(super) fn add_link(
        &mut self,
        element: &'e Element,
        name: &str,
        scope: &Scope,
        place: Place<'e>,
        node: usize,
    ) -> Result<usize, ImportError> {
        let index = self.add(element, name, scope, place, None)?;
        let other = self.by_name.insert(self.frames[index].name.clone(), index);
        if other.is_some_and(|other| other != index && self.frames[other].element.tag == "link") {
            return Err(element.error(format!("link {name:?}: the name is used twice")));
        }
        // The first link is the canonical one of each model around it that names none.
        let mut frame = index;
        while frame != WORLD {
            self.frames[frame].holder.get_or_insert(Holder::Node(node));
            frame = self.frames[frame].scope.frame;
        }
        Ok(index)
    }

    /// Returns the scope within it. The names of a merged model are those of the one around it.
    pub(super) fn add_model(
        &mut self,
        element: &'e Element,
        name: &str,
        outer: &Scope,
        place: Place<'e>,
    ) -> Result<Scope, ImportError> {
        let frame = self.add(element, name, outer, place, None)?;
        let is_merged = element.attribute("merge")?.and_then(truth) == Some(true);
        let prefix =
            if is_merged { outer.prefix.clone() } else { format!("{}{name}::", outer.prefix) };
        let scope = Scope { prefix, frame };
        self.frames[frame].holder =
            frame_name(element, "canonical_link")?.map(|link| Holder::Named(link, scope.clone()));
        self.placements
            .extend(frame_name(element, "placement_frame")?.map(|name| (name, scope.clone())));
        Ok(scope)
    }

    /// Finds the pose of every frame.
    pub(super) fn resolve(&mut self) -> Result<(), ImportError> {
        let parent = |frame: &Frame<'_>| match frame.place.relative_to {
            Some(name) => self.find(name, &frame.scope, frame.element),
            None => Ok(frame.scope.frame),
        };
        let parents = self.frames.iter().map(parent).collect::<Result<Vec<_>, _>>()?;
        // X_model = X_written X_placed⁻¹, for inner models first.
        for (name, scope) in std::mem::take(&mut self.placements).into_iter().rev() {
            let placed = self.find(name, &scope, self.frames[scope.frame].element)?;
            let within = self.relative(placed, scope.frame, &parents)?;
            let pose = &mut self.frames[scope.frame].place.pose;
            *pose = *pose * within.inverse();
        }
        let poses = (0..self.frames.len()).map(|frame| self.relative(frame, WORLD, &parents));
        self.poses = poses.collect::<Result<_, _>>()?;
        Ok(())
    }

    fn relative(
        &self,
        start: usize,
        ancestor: usize,
        parents: &[usize],
    ) -> Result<Pose<f64>, ImportError> {
        let (mut frame, mut pose) = (start, Pose::IDENTITY);
        for _ in 0..MAX_CHAIN {
            if frame == ancestor {
                return Ok(pose);
            }
            (frame, pose) = (parents[frame], self.frames[frame].place.pose * pose);
        }
        Err(self.endless(start, "poses"))
    }

    /// The node that a frame moves with.
    pub(super) fn node(&self, start: usize) -> Result<usize, ImportError> {
        let mut frame = &self.frames[start];
        for _ in 0..MAX_CHAIN {
            match &frame.holder {
                Some(Holder::Node(node)) => return Ok(*node),
                Some(Holder::Named(name, scope)) => {
                    frame = &self.frames[self.find(name, scope, frame.element)?]
                }
                None => return Ok(WORLD),
            }
        }
        Err(self.endless(start, "attachments"))
    }

    /// The frame that `element` names from a scope. Gazebo Classic also takes a name from the world down.
    pub(super) fn find(
        &self,
        name: &str,
        scope: &Scope,
        element: &Element,
    ) -> Result<usize, ImportError> {
        match name {
            "world" => Ok(WORLD),
            "__model__" => Ok(scope.frame),
            _ => {
                let short = name.strip_suffix("::__model__").unwrap_or(name);
                let found = self
                    .by_name
                    .get(&format!("{}{short}", scope.prefix))
                    .or(self.by_name.get(short));
                found.copied().ok_or_else(|| {
                    element.error(format!("there is no link or frame {:?}", format!("{name:.200}")))
                })
            }
        }
    }

    pub(super) fn pose(&self, frame: usize) -> Pose<f64> {
        self.poses[frame]
    }

    /// With the names of the models around it.
    pub(super) fn name(&self, frame: usize) -> &str {
        &self.frames[frame].name
    }

    fn endless(&self, frame: usize, noun: &str) -> ImportError {
        let Frame { element, name, .. } = &self.frames[frame];
        element.error(format!(
            "from {name:?}, the {noun} go round in a loop, or past the limit of {MAX_CHAIN} frames"
        ))
    }
}
