//! Scene graphs, as COLLADA and glTF have them, and their flattening into one mesh.
//!
//! A node may be the child of many, so a file of a kilobyte can describe a billion copies of a
//! mesh, or endlessly many. A reader therefore [counts](Graph::count_instances) first, which takes
//! no memory for a copy, and reads meshes only if the copies are within the limits.

use super::MeshData;
use super::affine::Affine;
use crate::ImportError;

/// The most nodes on the way down from the root.
pub(super) const MAX_DEPTH: usize = 256;
/// The most nodes in a scene, with each counted as often as it is used.
const MAX_NODES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Node {
    /// From its frame to its parent's.
    pub(super) transform: Affine,
    pub(super) children: Vec<usize>,
    pub(super) mesh: Option<usize>,
    /// Whether the mesh is in the frame of the scene already, whatever the node's.
    pub(super) is_skinned: bool,
}

/// The reader has checked that each index is in range.
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) roots: Vec<usize>,
    pub(super) mesh_count: usize,
}

/// Why a graph was refused, and the index of the node where that was found.
pub(super) struct Fault {
    pub(super) node: usize,
    pub(super) cause: String,
}

/// A graph that is known to be finite and within the limits.
pub(super) struct Instances<'a> {
    graph: &'a Graph,
    /// How often each mesh is placed.
    pub(super) counts: Vec<usize>,
}

impl Graph {
    pub(super) fn count_instances(&self) -> Result<Instances<'_>, Fault> {
        let mut counts = vec![0; self.mesh_count];
        let (mut path, mut is_on_path) = (Vec::new(), vec![false; self.nodes.len()]);
        for (visited, (depth, node)) in self.walk().enumerate() {
            path.drain(depth..).for_each(|left: usize| is_on_path[left] = false);
            let refuse = |cause| Err(Fault { node, cause });
            if is_on_path[node] {
                return refuse("this node contains itself: the nodes form a cycle".into());
            } else if depth == MAX_DEPTH {
                return refuse(format!("nodes nest deeper than the limit of {MAX_DEPTH}"));
            } else if visited == MAX_NODES {
                return refuse(format!(
                    "the scene has more than the limit of {MAX_NODES} nodes, counting each instance"
                ));
            }
            path.push(node);
            is_on_path[node] = true;
            if let Some(mesh) = self.nodes[node].mesh {
                counts[mesh] += 1;
            }
        }
        Ok(Instances { graph: self, counts })
    }

    /// The depth and the index of each instance of a node, parents first. A cycle never ends.
    fn walk(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut stack = vec![self.roots.iter()];
        std::iter::from_fn(move || {
            loop {
                if let Some(&node) = stack.last_mut()?.next() {
                    stack.push(self.nodes[node].children.iter());
                    return Some((stack.len() - 2, node));
                }
                stack.pop();
            }
        })
    }
}

impl Instances<'_> {
    /// Places each instance as an object, under `root`. `meshes` has an entry for each count, and
    /// the reader has checked that their copies are within the limit of triangles.
    pub(super) fn flatten(
        &self,
        root: Affine,
        meshes: &[MeshData],
    ) -> Result<MeshData, ImportError> {
        let (mut whole, mut frames) = (MeshData::default(), vec![root]);
        for (depth, node) in self.graph.walk() {
            let node = &self.graph.nodes[node];
            frames.truncate(depth + 1);
            let frame = frames[depth] * node.transform;
            frames.push(frame);
            if let Some(mesh) = node.mesh {
                place(&meshes[mesh], if node.is_skinned { &root } else { &frame }, &mut whole);
            }
        }
        if whole.triangles.is_empty() {
            return Err(ImportError::new("the scene has no triangles"));
        }
        Ok(whole)
    }
}

fn place(mesh: &MeshData, frame: &Affine, whole: &mut MeshData) {
    let first = whole.vertices.len() as u32;
    let winding = if frame.is_mirror() { [0, 2, 1] } else { [0, 1, 2] };
    whole.begin_object();
    whole.vertices.extend(mesh.vertices.iter().map(|vertex| frame.apply(*vertex)));
    let triangles = mesh.triangles.iter();
    whole
        .triangles
        .extend(triangles.map(|triangle| winding.map(|corner| first + triangle[corner])));
}
