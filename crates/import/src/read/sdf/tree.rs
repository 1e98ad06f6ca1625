//! A spanning tree of links and joints, which SDFormat allows to be any graph.

use instep_math::{Pose, Quat, Vec3};

use super::frames::WORLD;
use crate::description::{Description, Joint, Loop, Motion, Part};

/// A link.
pub(super) struct Node {
    pub(super) part: Part,
    pub(super) frame: usize,
    /// In the world.
    pub(super) pose: Pose<f64>,
    pub(super) is_static: bool,
    /// Bullet's worlds give a mass of zero to the root of a model that is bolted down.
    pub(super) is_massless: bool,
}

/// A `<joint>`, which may stand for several.
pub(super) struct Edge {
    /// The nodes of its parent and its child.
    pub(super) ends: [usize; 2],
    /// In the child's frame.
    pub(super) joints: Vec<Joint>,
}

/// Hangs each link from the world: by joints if it can, and otherwise floating. A lone model whose
/// links all hang from one that floats is a robot, with that link as its root. Each marker's parent
/// is a node.
pub(super) fn span(
    mut nodes: Vec<Node>,
    mut edges: Vec<Edge>,
    markers: Vec<Part>,
    is_world: bool,
    warnings: &mut Vec<String>,
) -> Description {
    edges.retain(|edge| edge.ends.iter().any(|&end| !nodes[end].is_static));
    let mut is_placed: Vec<_> = nodes.iter().map(|node| node.is_static).collect();
    for node in (1..nodes.len()).filter(|&node| is_placed[node]) {
        hang(&mut nodes, [WORLD, node], Vec::new());
    }
    for rank in 0.. {
        if let Some(index) = best_edge(&edges, &is_placed) {
            let Edge { ends, joints } = edges.remove(index).starting_from(&is_placed, &nodes);
            hang(&mut nodes, ends, joints);
            (is_placed[ends[1]], nodes[ends[1]].part.remarks.rank) = (true, rank);
        } else if let Some(node) = is_placed.iter().position(|is_placed| !is_placed) {
            let root = topmost(node, &edges);
            let motion =
                if is_world && nodes[root].is_massless { Motion::Fixed } else { Motion::Floating };
            let joint = Joint::new(nodes[root].part.name.clone(), motion);
            hang(&mut nodes, [WORLD, root], vec![joint]);
            is_placed[root] = true;
        } else {
            break;
        }
    }
    let loops = edges.into_iter().filter_map(|edge| edge.closing(&nodes, warnings)).collect();
    let parts = nodes.into_iter().map(|node| node.part).chain(markers).collect();
    let world = Description { parts, loops, is_world: true, ..Description::default() };
    if is_world { world } else { without_world(world) }
}

fn hang(nodes: &mut [Node], [parent, child]: [usize; 2], joints: Vec<Joint>) {
    let origin = nodes[parent].pose.inv_mul(&nodes[child].pose);
    let part = &mut nodes[child].part;
    (part.parent, part.origin, part.joints) = (Some(parent), origin, joints);
}

/// The first edge that leaves the tree: the right way round if any is, and a ball joint last, as
/// that closes a loop with the fewest constraints.
fn best_edge(edges: &[Edge], is_placed: &[bool]) -> Option<usize> {
    let leaving = (0..edges.len())
        .filter(|&index| is_placed[edges[index].ends[0]] != is_placed[edges[index].ends[1]]);
    leaving.min_by_key(|&index| {
        let Edge { ends, joints } = &edges[index];
        (is_placed[ends[1]], joints.iter().any(|joint| matches!(joint.motion, Motion::Ball(_))))
    })
}

/// Climbs from child to parent until there is none. On a ring, it stays where it started.
fn topmost(start: usize, edges: &[Edge]) -> usize {
    let parent =
        |&node: &usize| edges.iter().find(|edge| edge.ends[1] == node).map(|edge| edge.ends[0]);
    let climb: Vec<_> = std::iter::successors(Some(start), parent).take(edges.len() + 2).collect();
    climb.last().copied().filter(|_| climb.len() <= edges.len() + 1).unwrap_or(start)
}

impl Edge {
    /// Turns it round if its child is the end that is placed. Each axis is reversed too, so that a
    /// joint's value keeps its meaning.
    fn starting_from(self, is_placed: &[bool], nodes: &[Node]) -> Self {
        let [parent, child] = self.ends;
        if is_placed[parent] {
            return self;
        }
        let child_in_parent = nodes[parent].pose.inv_mul(&nodes[child].pose);
        let reversed =
            |joint: Joint| Joint { axis: -joint.axis, ..joint }.transformed(&child_in_parent);
        Self {
            ends: [child, parent],
            joints: self.joints.into_iter().rev().map(reversed).collect(),
        }
    }

    fn closing(mut self, nodes: &[Node], warnings: &mut Vec<String>) -> Option<Loop> {
        let joint = self.joints.pop()?;
        if !self.joints.is_empty() {
            warnings.push(format!(
                "joint {:?} closes a loop with two axes, and is left out",
                joint.name
            ));
            return None;
        }
        let [parent, child] = self.ends.map(|end| nodes[end].pose);
        let frame = Pose::new(joint.anchor, Quat::from_rotation_arc(Vec3::X, joint.axis));
        Some(Loop { parts: self.ends, frames: [parent.inv_mul(&child) * frame, frame], joint })
    }
}

fn without_world(mut description: Description) -> Description {
    let Description { parts, loops, .. } = &mut description;
    let tops: Vec<_> = (0..parts.len()).filter(|&part| parts[part].parent == Some(WORLD)).collect();
    let is_free = |top: usize| {
        parts[top].is_floating() && loops.iter().all(|closing| !closing.parts.contains(&WORLD))
    };
    let root = match tops[..] {
        [root] if is_free(root) => root,
        _ => return description,
    };
    // The root takes the world's place, and those after it move up.
    parts[WORLD] = Part { parent: None, joints: Vec::new(), ..parts.remove(root) };
    let renumber = |part: &mut usize| {
        *part = if *part == root { WORLD } else { *part - usize::from(*part > root) }
    };
    parts.iter_mut().filter_map(|part| part.parent.as_mut()).for_each(renumber);
    loops.iter_mut().flat_map(|closing| &mut closing.parts).for_each(renumber);
    Description { is_world: false, ..description }
}
