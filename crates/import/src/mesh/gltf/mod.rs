//! glTF 2.0, as text and as GLB: the scene, its nodes and their transforms.
//!
//! The `gltf` crate rounds transforms to `f32`, reads no quantised positions, and panics on some
//! malformed accessors. So the few tables that geometry needs are read here, with `serde_json`.

mod accessor;
mod container;
mod json;
mod primitive;

use std::path::{Path, PathBuf};

use self::accessor::Accessors;
use self::container::Buffers;
use self::json::{Json, Object};
use self::primitive::Primitive;
use super::affine::Affine;
use super::builder::Welder;
use super::graph::{Graph, Node};
use super::{MAX_MESH_MIB, MeshData, check_triangle_count, text_of};
use crate::{ImportError, file};

/// How the names begin of the extensions that a file may require: one that is read, and those that
/// change only how a surface looks.
const KNOWN_EXTENSIONS: [&str; 8] = [
    "KHR_mesh_quantization",
    "KHR_materials_",
    "KHR_texture_",
    "KHR_techniques_",
    "KHR_lights_",
    "EXT_texture_",
    "EXT_lights_",
    "MSFT_texture_",
];

pub(super) fn load(path: &Path) -> Result<MeshData, ImportError> {
    open(path, |root, buffers| {
        check_readable(root)?;
        read(root, &Accessors::new(root, buffers)?)
    })
}

pub(super) fn side_files(path: &Path) -> Result<Vec<PathBuf>, ImportError> {
    open(path, |_, buffers| Ok(buffers.files()))
}

fn open<T>(
    path: &Path,
    then: impl for<'a> FnOnce(&Object<'a>, Buffers<'a>) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    let bytes = file::read(path, MAX_MESH_MIB)?;
    let (json, chunk) = container::split(&bytes)?;
    let text = text_of(json);
    let root = Json::parse(&text)?;
    then(&root, Buffers::new(&root, chunk, path)?)
}

fn check_readable(root: &Object<'_>) -> Result<(), ImportError> {
    let json = root.required("asset")?.object()?.required("version")?;
    let version = json.string()?;
    if version.split('.').next() != Some("2") {
        return Err(json.error(format!("this is glTF {version:.16}: only version 2 is read")));
    }
    for json in root.list("extensionsRequired", Ok)? {
        let name = json.string()?;
        if !KNOWN_EXTENSIONS.iter().any(|known| name.starts_with(known)) {
            return Err(json.error(format!(
                "the extension {name:.64} is required, and is not supported: export without it"
            )));
        }
    }
    Ok(())
}

fn read(root: &Object<'_>, accessors: &Accessors<'_>) -> Result<MeshData, ImportError> {
    let (nodes, meshes) = (root.list("nodes", Ok)?, root.list("meshes", Ok)?);
    let graph = graph(root, &nodes, meshes.len())?;
    let instances = graph.count_instances().map_err(|fault| match nodes.get(fault.node) {
        Some(node) => node.error(fault.cause),
        None => ImportError::new(fault.cause),
    })?;

    let (mut parts, mut placed) = (Vec::new(), 0_usize);
    for (mesh, &copies) in meshes.iter().zip(&instances.counts) {
        let primitives = match copies {
            0 => Vec::new(),
            _ => mesh.object()?.list("primitives", |json| Primitive::parse(json, accessors))?,
        };
        for primitive in primitives.iter().flatten() {
            placed = placed.saturating_add(primitive.triangle_count().saturating_mul(copies));
        }
        check_triangle_count(placed)?;
        parts.push(primitives);
    }
    let weld = |primitives: &Vec<Option<Primitive<'_>>>| {
        let mut mesh = Welder::default();
        primitives
            .iter()
            .flatten()
            .try_for_each(|primitive| primitive.add(accessors, &mut mesh))?;
        Ok(mesh.finish_surface())
    };
    let meshes: Vec<MeshData> = parts.iter().map(weld).collect::<Result<_, ImportError>>()?;
    instances.flatten(Affine::default(), &meshes)
}

/// The scene that the file names, or else its first. With no scene, it is every node that has no
/// parent, and with no nodes, every mesh.
fn graph(root: &Object<'_>, nodes: &[Json<'_>], mesh_count: usize) -> Result<Graph, ImportError> {
    let count = nodes.len();
    let nodes = nodes.iter().map(|json| node(*json, count, mesh_count));
    let mut nodes: Vec<Node> = nodes.collect::<Result<_, _>>()?;
    let scenes = root.list("scenes", Ok)?;
    let chosen = root.optional("scene", |json| json.index("scenes", scenes.len()))?;
    let roots = if let Some(scene) = scenes.get(chosen.unwrap_or(0)) {
        scene.object()?.list("nodes", |json| json.index("nodes", count))?
    } else {
        if nodes.is_empty() {
            nodes.extend((0..mesh_count).map(|mesh| Node { mesh: Some(mesh), ..Node::default() }));
        }
        let mut is_root = vec![true; nodes.len()];
        nodes.iter().flat_map(|node| &node.children).for_each(|child| is_root[*child] = false);
        (0..nodes.len()).filter(|node| is_root[*node]).collect()
    };
    Ok(Graph { nodes, roots, mesh_count })
}

fn node(json: Json<'_>, node_count: usize, mesh_count: usize) -> Result<Node, ImportError> {
    let node = json.object()?;
    Ok(Node {
        transform: transform(&node)?,
        children: node.list("children", |json| json.index("nodes", node_count))?,
        mesh: node.optional("mesh", |json| json.index("meshes", mesh_count))?,
        is_skinned: node.get("skin").is_some(),
    })
}

fn transform(node: &Object<'_>) -> Result<Affine, ImportError> {
    if let Some(columns) = node.optional("matrix", Json::numbers::<16>)? {
        return Ok(Affine::from_matrix(|row, column| columns[4 * column + row]));
    }
    let translation = node.optional("translation", Json::numbers)?.map(Affine::from_translation);
    let rotation = node.optional("rotation", |json| {
        Affine::from_quaternion(json.numbers()?).ok_or_else(|| json.expected("a unit quaternion"))
    })?;
    let scale = node.optional("scale", Json::numbers)?.map(Affine::from_scale);
    Ok([translation, rotation, scale].into_iter().flatten().fold(Affine::default(), |a, b| a * b))
}
