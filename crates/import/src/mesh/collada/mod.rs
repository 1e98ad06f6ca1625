//! COLLADA 1.4 and 1.5: the scene, its nodes and their transforms.
//!
//! `mesh-loader` keeps positions and transforms in `f32`, turns them with the host's `sin` and
//! `cos`, and merges what must stay apart here, so the file is read with [`crate::xml`].
//!
//! `<up_axis>` is not applied. RViz and the loaders that descend from it undo the turn that Assimp
//! gives it, so a robot's meshes are drawn up in the frame of their link, whatever they declare.

mod geometry;
mod text;

use std::collections::HashMap;
use std::path::Path;
use std::ptr;

use self::text::{Ids, numbers};
use super::affine::Affine;
use super::graph::{Graph, MAX_DEPTH, Node};
use super::{MAX_MESH_MIB, MeshData, text_of};
use crate::xml::Element;
use crate::{ImportError, file};

/// The deepest that elements nest: enough that nodes meet their own limit first.
const MAX_NESTING: usize = 2 * MAX_DEPTH;

pub(super) fn load(path: &Path) -> Result<MeshData, ImportError> {
    let root = Element::parse(&text_of(&file::read(path, MAX_MESH_MIB)?), None, MAX_NESTING)?;
    if root.tag != "COLLADA" {
        return Err(root.error("not a COLLADA file: its first element must be <COLLADA>"));
    }
    let mut scene = Scene { ids: Ids::within(&root, MAX_NESTING), ..Scene::default() };
    let graph = scene.graph(&root)?;
    let instances =
        graph.count_instances().map_err(|fault| scene.elements[fault.node].error(fault.cause))?;

    let (mut meshes, mut placed) = (Vec::new(), 0);
    for (geometry, &copies) in scene.geometries.iter().zip(&instances.counts) {
        meshes.push(geometry::read(geometry, copies, &mut placed)?);
    }
    instances.flatten(Affine::from_scale([metres_per_unit(&root)?; 3]), &meshes)
}

fn metres_per_unit(root: &Element) -> Result<f64, ImportError> {
    let Some(unit) = root.child("asset").and_then(|asset| asset.child("unit")) else {
        return Ok(1.0);
    };
    let text = unit.attribute("meter")?.unwrap_or("1");
    let metres =
        text.trim().parse().ok().filter(|metres: &f64| metres.is_finite() && *metres > 0.0);
    metres
        .ok_or_else(|| unit.error(format!("`meter` must be a number above 0, not \"{text:.64}\"")))
}

/// What the scene reaches. Each `<node>`, `<controller>` and `<geometry>` is a node of the graph.
#[derive(Default)]
struct Scene<'a> {
    ids: Ids<'a>,
    /// The element of each node, in the order that they were met.
    elements: Vec<&'a Element>,
    /// The index in `elements` of each, by its address.
    indices: HashMap<*const Element, usize>,
    /// The element of each mesh.
    geometries: Vec<&'a Element>,
}

impl<'a> Scene<'a> {
    fn graph(&mut self, root: &'a Element) -> Result<Graph, ImportError> {
        let library = |name, tag| root.all(name).flat_map(move |library| library.all(tag));
        let chosen = root.child("scene").and_then(|scene| scene.child("instance_visual_scene"));
        let scene = match chosen {
            Some(instance) => Some(self.ids.follow(instance, "url", &["visual_scene"])?),
            None => library("library_visual_scenes", "visual_scene").next(),
        };
        let roots = match scene {
            Some(scene) => self.group(scene)?.children,
            None => {
                library("library_geometries", "geometry").map(|each| self.index(each)).collect()
            }
        };
        // Reading a node may bring more to light.
        let mut nodes = Vec::new();
        while let Some(&element) = self.elements.get(nodes.len()) {
            nodes.push(match element.tag.as_str() {
                "geometry" => {
                    self.geometries.push(element);
                    Node { mesh: Some(self.geometries.len() - 1), ..Node::default() }
                }
                "controller" => self.controller(element)?,
                _ => self.group(element)?,
            });
        }
        Ok(Graph { nodes, roots, mesh_count: self.geometries.len() })
    }

    fn index(&mut self, element: &'a Element) -> usize {
        *self.indices.entry(ptr::from_ref(element)).or_insert_with(|| {
            self.elements.push(element);
            self.elements.len() - 1
        })
    }

    /// A `<node>` or a `<visual_scene>`.
    fn group(&mut self, element: &'a Element) -> Result<Node, ImportError> {
        let mut node = Node::default();
        for child in &element.children {
            let target = match child.tag.as_str() {
                "node" => child,
                "instance_node" => self.ids.follow(child, "url", &["node", "visual_scene"])?,
                "instance_geometry" => self.ids.follow(child, "url", &["geometry"])?,
                "instance_controller" => self.ids.follow(child, "url", &["controller"])?,
                _ => {
                    if let Some(inner) = transform(child)? {
                        node.transform = node.transform * inner;
                    }
                    continue;
                }
            };
            node.children.push(self.index(target));
        }
        Ok(node)
    }

    /// A skin in its bind shape, or a morph in its base shape.
    fn controller(&mut self, element: &'a Element) -> Result<Node, ImportError> {
        let control = element.child("skin").or_else(|| element.child("morph"));
        let control =
            control.ok_or_else(|| element.error("<controller> needs <skin> or <morph>"))?;
        let source = self.ids.follow(control, "source", &["geometry", "controller"])?;
        let transform = control.child("bind_shape_matrix").map(matrix).transpose()?;
        let children = vec![self.index(source)];
        Ok(Node { transform: transform.unwrap_or_default(), children, ..Node::default() })
    }
}

/// What a child of a node does to its frame, if it is a transform.
fn transform(element: &Element) -> Result<Option<Affine>, ImportError> {
    Ok(Some(match element.tag.as_str() {
        "matrix" => matrix(element)?,
        "translate" => Affine::from_translation(numbers(element)?),
        "scale" => Affine::from_scale(numbers(element)?),
        "rotate" => {
            let [x, y, z, degrees] = numbers(element)?;
            Affine::from_axis_degrees([x, y, z], degrees)
        }
        "lookat" => {
            let numbers = numbers::<9>(element)?;
            let points = numbers.as_chunks().0;
            Affine::looking_at(points[0], points[1], points[2])
        }
        "skew" if numbers::<7>(element)?[0] != 0.0 => {
            return Err(element.error("<skew> is not supported: export transforms as matrices"));
        }
        _ => return Ok(None),
    }))
}

fn matrix(element: &Element) -> Result<Affine, ImportError> {
    let rows = numbers::<16>(element)?;
    Ok(Affine::from_matrix(|row, column| rows[4 * row + column]))
}
