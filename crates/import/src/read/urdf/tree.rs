//! Joins links into a tree, or says why they are not one.

use std::collections::BTreeMap;

use instep_math::Pose;

use crate::ImportError;
use crate::description::{Joint, Part, quoted};
use crate::xml::Element;

/// A `<joint>`, which may stand for several.
pub(super) struct Edge<'a> {
    pub(super) element: &'a Element,
    pub(super) name: String,
    /// Its place among the file's joints.
    pub(super) rank: usize,
    /// The names of its parent and its child.
    pub(super) ends: [&'a str; 2],
    pub(super) origin: Pose<f64>,
    pub(super) joints: Vec<Joint>,
}

impl Edge<'_> {
    fn error(&self, cause: impl std::fmt::Display) -> ImportError {
        self.element.error(format!("joint {:?}: {cause}", self.name))
    }
}

/// The parts, depth first, with siblings by the names of their joints: the file's order is of no account.
pub(super) fn join(
    links: Vec<(&Element, Part)>,
    edges: Vec<Edge<'_>>,
) -> Result<Vec<Part>, ImportError> {
    let above = edges_above(&links, &edges)?;
    let mut children = vec![Vec::new(); links.len()];
    for (child, (edge, parent)) in
        above.iter().enumerate().filter_map(|(link, up)| Some((link, (*up)?)))
    {
        children[parent].push((&edge.name, child));
    }
    let roots: Vec<_> = (0..links.len()).filter(|&link| above[link].is_none()).collect();
    if links.is_empty() {
        return Err(ImportError::new("the robot has no <link>"));
    } else if roots.len() > 1 {
        let roots = quoted(roots.iter().map(|&link| links[link].1.name.as_str()));
        return Err(ImportError::new(format!(
            "a robot has one root, but no joint holds links {roots}"
        )));
    }

    let mut waiting: Vec<_> = links.into_iter().map(|(_, part)| Some(part)).collect();
    let (mut parts, mut pending) =
        (Vec::<Part>::new(), Vec::from_iter(roots.first().map(|&root| (root, None))));
    while let Some((link, parent)) = pending.pop() {
        let Some(mut part) = waiting[link].take() else { continue };
        if let Some(((edge, _), parent)) = above[link].zip(parent) {
            (part.parent, part.origin, part.joints) =
                (Some(parent), edge.origin, edge.joints.clone());
            part.remarks.rank = edge.rank;
            part.robot = if part.is_floating() { parts.len() } else { parts[parent].robot };
        }
        part.remarks.place = link;
        children[link].sort();
        pending.extend(children[link].iter().rev().map(|&(_, child)| (child, Some(parts.len()))));
        parts.push(part);
    }

    // A link that the root does not reach hangs from a loop, which its ancestors soon enter.
    let stray = waiting.iter().position(Option::is_some).and_then(|link| above[link]);
    match std::iter::successors(stray, |&(_, parent)| above[parent]).nth(above.len()) {
        Some((edge, _)) => Err(edge.error("it is part of a loop, and a robot must be a tree")),
        None => Ok(parts),
    }
}

/// For each link of the file, the joint whose child it is, and that joint's parent.
fn edges_above<'a, 'e>(
    links: &[(&Element, Part)],
    edges: &'a [Edge<'e>],
) -> Result<Vec<Option<(&'a Edge<'e>, usize)>>, ImportError> {
    let indices =
        index_by_name(links.iter().map(|(element, part)| (*element, part.name.as_str())))?;
    index_by_name(edges.iter().map(|edge| (edge.element, edge.name.as_str())))?;
    let mut above = vec![None; links.len()];
    for edge in edges {
        let find = |role: &str, name: &str| {
            let missing = || edge.error(format!("its {role} link {name:?} is missing"));
            indices.get(name).copied().ok_or_else(missing)
        };
        let (parent, child) = (find("parent", edge.ends[0])?, find("child", edge.ends[1])?);
        if let Some((Edge { name: other, .. }, _)) = above[child].replace((edge, parent)) {
            let link = edge.ends[1];
            return Err(edge.error(format!(
                "it closes a loop: link {link:?} already hangs from joint {other:?}"
            )));
        }
    }
    Ok(above)
}

fn index_by_name<'a>(
    named: impl Iterator<Item = (&'a Element, &'a str)>,
) -> Result<BTreeMap<&'a str, usize>, ImportError> {
    let mut indices = BTreeMap::new();
    for (index, (element, name)) in named.enumerate() {
        if indices.insert(name, index).is_some() {
            return Err(element.error(format!("{} {name:?}: the name is used twice", element.tag)));
        }
    }
    Ok(indices)
}
