//! glTF and GLB.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use instep_import::MeshData;
use serde_json::{Value, json};

use super::{SQUARE, assert_refused, corners, edited, encodings, load, square};

/// An asset of one mesh in one node, and the bytes of its one buffer.
#[derive(Clone)]
pub(super) struct Asset {
    pub(super) json: Value,
    data: Vec<u8>,
}

impl Asset {
    pub(super) fn new(points: &[[f64; 3]], indices: &[u8]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": points.len(), "type": "VEC3"},
                {"bufferView": 1, "componentType": 5121, "count": indices.len(), "type": "SCALAR"},
            ],
            "bufferViews": [],
            "buffers": [{}],
        });
        let floats = points.as_flattened().iter().flat_map(|number| (*number as f32).to_le_bytes());
        Self { json, data: Vec::new() }.view(&floats.collect::<Vec<_>>()).view(indices)
    }

    pub(super) fn square() -> Self {
        Self::new(&[[0., 0., 0.], [1., 0., 0.], [1., 1., 0.], [0., 1., 0.]], &[0, 1, 2, 0, 2, 3])
    }

    fn view(mut self, bytes: &[u8]) -> Self {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.json["bufferViews"].as_array_mut().unwrap().push(view);
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.data.len().into();
        self
    }

    /// Sets some members of the object at a JSON pointer.
    pub(super) fn with(mut self, pointer: &str, members: Value) -> Self {
        let object = self.json.pointer_mut(pointer).unwrap().as_object_mut().unwrap();
        object.extend(members.as_object().unwrap().clone());
        self
    }

    pub(super) fn text(&self) -> String {
        let uri = format!("data:application/gltf-buffer;base64,{}", STANDARD.encode(&self.data));
        format!("{:#}", self.clone().with("/buffers/0", json!({"uri": uri})).json)
    }

    pub(super) fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let chunk = |kind: &[u8], bytes: &[u8]| [&word(bytes.len()), kind, bytes].concat();
        let chunks = [chunk(b"JSON", &json), chunk(b"BIN\0", &self.data)].concat();
        [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
    }
}

const PRIMITIVE: &str = "/meshes/0/primitives/0";

/// The square with its third corner wrong, and a sparse accessor that replaces one.
pub(super) fn sparse(replaced: u8) -> Asset {
    let asset =
        Asset::new(&[[0., 0., 0.], [1., 0., 0.], [9.; 3], [0., 1., 0.]], &[0, 1, 2, 0, 2, 3]);
    let indices = json!({"bufferView": 2, "componentType": 5121});
    let sparse = json!({"count": 1, "indices": indices, "values": {"bufferView": 3}});
    let corner = [1.0_f32, 1.0, 0.0].map(f32::to_le_bytes);
    asset
        .view(&[replaced])
        .view(corner.as_flattened())
        .with("/accessors/0", json!({"sparse": sparse}))
}

#[test]
fn every_layout_gives_one_square() {
    let plain = Asset::square;
    let quantised = [9, 0, 0, 0, 9, 32767, 0, 0, 9, 32767, 32767, 0, 9, 0, 32767, 0];
    let shorts =
        json!({"bufferView": 2, "byteOffset": 2, "componentType": 5122, "normalized": true});
    let wide = [0, 1, 2, 0, 2, 3].map(u32::to_le_bytes);
    let lines = json!({"attributes": {"POSITION": 0}, "mode": 1});
    let fan = json!({"attributes": {"POSITION": 0}, "mode": 6});
    for asset in [
        plain(),
        plain().with("/meshes/0", json!({"primitives": [lines, fan]})),
        plain().with("", json!({"scenes": [{}, {"nodes": [0]}], "scene": 1.0})),
        plain().with("", json!({"scenes": [], "nodes": [{"mesh": 0}, {"children": [0]}]})),
        plain().with("", json!({"scenes": null, "nodes": null})),
        plain().with("/nodes/0", json!({"skin": 0, "scale": [2, 2, 2]})),
        plain()
            .view(wide.as_flattened())
            .with("/accessors/1", json!({"bufferView": 2, "componentType": 5125})),
        plain()
            .view(quantised.map(i16::to_le_bytes).as_flattened())
            .with("/bufferViews/2", json!({"byteStride": 8}))
            .with("/accessors/0", shorts)
            .with("", json!({"extensionsRequired": ["KHR_mesh_quantization", "EXT_texture_webp"]})),
        Asset::new(SQUARE.as_flattened(), &[]).with(PRIMITIVE, json!({"indices": null})),
        Asset::new(SQUARE.as_flattened(), &[0, 1, 2, 2, 2, 0, 0, 2, 5])
            .with(PRIMITIVE, json!({"mode": 5})),
        sparse(2),
    ] {
        assert_eq!(corners(&load("a.gltf", asset.text()).unwrap()), SQUARE, "{}", asset.json);
        assert_eq!(corners(&load("a.GLB", asset.glb()).unwrap()), SQUARE, "{}", asset.json);
    }
    for bytes in encodings(&plain().text()) {
        assert_eq!(corners(&load("a.gltf", bytes).unwrap()), SQUARE);
    }
}

#[test]
fn each_node_is_an_object_and_keeps_the_precision_of_its_transform() {
    let nodes = json!([
        {"mesh": 0, "translation": [5_000_000.001, 0, 0], "children": [1]},
        {"mesh": 0, "rotation": [0, 0, 1, 0], "scale": [2, 3, 1]},
    ]);
    let mesh = load("a.glb", Asset::square().with("", json!({"nodes": nodes})).glb()).unwrap();
    let expected = [
        square(|[x, y, z]| [5_000_000.001 + x, y, z]),
        square(|[x, y, z]| [5_000_000.001 - 2.0 * x, -3.0 * y, z]),
    ];
    assert_eq!(mesh.objects().iter().map(corners).collect::<Vec<_>>(), expected);
}

#[test]
fn a_buffer_is_read_only_from_a_relative_path() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a b.bin"), Asset::square().data).unwrap();
    let from = |uri: &str| {
        let buffers = json!({"buffers": [{"uri": uri}, {"uri": "unused.bin"}]});
        let path = folder.path().join("a.gltf");
        std::fs::write(&path, Asset::square().with("", buffers).json.to_string()).unwrap();
        MeshData::load(path).map_err(|error| error.to_string())
    };
    assert_eq!(corners(&from("a%20b.bin").unwrap()), SQUARE);
    assert_eq!(corners(&from("./a b.bin").unwrap()), SQUARE);
    assert!(from("gone.bin").unwrap_err().contains("gone.bin: cannot read the file"));
    assert!(from(".").unwrap_err().contains("is not a plain file"));
    let absolute = folder.path().join("a b.bin").display().to_string();
    for uri in [&absolute, &format!("file://{absolute}"), &absolute.replace('/', "%2F")] {
        assert!(from(uri).unwrap_err().contains("expected a relative path or a data URI"), "{uri}");
    }
    let huge = std::fs::File::create(folder.path().join("huge.bin")).unwrap();
    huge.set_len((instep_import::MAX_MESH_MIB << 20) + 1).unwrap();
    assert!(
        from("huge.bin").unwrap_err().contains("buffers are larger than the limit of 1024 MiB")
    );
}

/// `levels` of nodes, each with `copies` of the next, and then a mesh.
fn tower(levels: usize, copies: usize) -> Asset {
    let nodes = (1..=levels).map(|next| json!({"children": vec![next; copies]}));
    Asset::square().with("", json!({"nodes": nodes.chain([json!({"mesh": 0})]).collect::<Value>()}))
}

#[test]
fn bombs_are_refused_by_the_name_of_their_limit() {
    let zeros = |count: u32| json!({"bufferView": null, "count": count});
    let sparse = sparse(2).with("/accessors/0/sparse", json!({"count": 20_000_000}));
    for (asset, expected) in [
        (tower(1, 1).with("/nodes/1", json!({"children": [0]})), "this node contains itself"),
        (tower(300, 1), "nodes nest deeper than the limit of 256"),
        (tower(12, 10), "the limit of 1048576 nodes"),
        (tower(4, 10).with("/accessors/1", zeros(3000)), "the limit of 4194304 triangles"),
        (tower(0, 0).with("/accessors/1", zeros(u32::MAX)), "the limit of 4194304 triangles"),
        (sparse, "the limit of 16777216 elements"),
    ] {
        assert_refused("a.gltf", asset.text(), expected);
    }
    let buffers = |count: usize| format!("{{\"buffers\": [{}0]}}", "0,".repeat(count));
    assert_refused(
        "a.gltf",
        buffers(1 << 20),
        "`buffers` has more than the limit of 1048576 items",
    );
    assert_refused("a.gltf", buffers(1 << 24), "the limit of 8388608 values");
}

#[test]
fn json_may_nest_to_any_depth() {
    let extras = format!("{{\"extras\": {}{},", "[".repeat(100_000), "]".repeat(100_000));
    let mesh = load("a.gltf", edited(&Asset::square().text(), "{", &extras)).unwrap();
    assert_eq!(corners(&mesh), SQUARE);
}

#[test]
fn broken_assets_are_refused_with_their_cause() {
    let draco = json!({"extensionsRequired": ["KHR_draco_mesh_compression"]});
    for (pointer, members, expected) in [
        ("", draco, "the extension KHR_draco_mesh_compression is required"),
        ("/asset", json!({"version": "1.0"}), "this is glTF 1.0"),
        ("/nodes/0", json!({"mesh": 1}), "`mesh` names entry 1 of `meshes`, which has 1"),
        ("/nodes/0", json!({"scale": [1, 2]}), "expected 3 numbers for `scale`"),
        ("/nodes/0", json!({"rotation": [0, 0, 0, 0]}), "expected a unit quaternion"),
        ("/accessors/0", json!({"count": null}), "`count` is missing from `accessors`"),
        ("/accessors/0", json!({"count": 3}), "there is no vertex 3: the primitive has 3"),
        ("/accessors/0", json!({"count": 5}), "this accessor runs past its view of 48 bytes"),
        ("/accessors/0", json!({"type": "VEC2"}), "must have the type VEC3"),
        ("/accessors/1", json!({"count": 5}), "5 corners do not make whole triangles"),
        ("/accessors/1", json!({"componentType": 5120}), "must hold unsigned scalars"),
        ("/bufferViews/0", json!({"byteOffset": 12}), "this view runs past its buffer of 56 bytes"),
        ("/bufferViews/0", json!({"byteStride": 8}), "less than an element's 12 bytes"),
        (PRIMITIVE, json!({"mode": 0}), "the scene has no triangles"),
    ] {
        assert_refused("a.gltf", Asset::square().with(pointer, members).text(), expected);
    }
    assert_refused(
        "a.gltf",
        sparse(4).text(),
        "sparse indices must ascend, and stay below `count`",
    );
}

#[test]
fn broken_files_are_named_with_their_line() {
    let (text, glb) = (Asset::square().text(), Asset::square().glb());
    let line = 1 + text.lines().position(|line| line.contains("5121")).unwrap();
    for (to, expected) in [
        ("\"byte\"", "expected a whole number from 0 to 4294967295 for `componentType`"),
        ("byte", "this is not JSON, from column 24\n    \"componentType\": byte"),
    ] {
        assert_refused("a.gltf", edited(&text, "5121", to), &format!("line {line}: {expected}"));
    }
    assert_refused("a.gltf", &text[..100], "the JSON is cut short");
    assert_refused("a.gltf", edited(&text, "base64,", "base64,!"), "is not base64");
    assert_refused("a.glb", &glb[..glb.len() - 1], "the GLB file is cut short");
    assert_refused("a.glb", "solid", "not a glTF file");
}
