//! The data in the page. `viewer/src/recording.js` reads what this file writes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub(super) struct Recording {
    pub(super) title: String,
    /// A line about each run.
    pub(super) runs: Vec<String>,
    /// What was left out, and why.
    pub(super) notes: Vec<String>,
    /// Steps a second.
    pub(super) rate: u32,
    pub(super) up: [f64; 3],
    /// Positions are relative to this, so that 32-bit floats hold a distant scene.
    pub(super) origin: [f64; 3],
    pub(super) meshes: Vec<Mesh>,
    pub(super) visuals: Vec<Visual>,
    pub(super) frames: Vec<Frame>,
    pub(super) parting: Option<Parting>,
}

#[derive(Serialize)]
pub(super) struct Mesh {
    pub(super) points: Words,
    pub(super) triangles: Words,
    pub(super) ball: bool,
}

/// What seldom changes about a body.
#[derive(Serialize)]
pub(super) struct Visual {
    /// A body's index. A wheel adds one more than its number, times 2³².
    pub(super) id: u64,
    pub(super) name: String,
    pub(super) kind: &'static str,
    pub(super) mass: Option<f32>,
    pub(super) parts: Vec<Part>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) soft: Option<SoftMesh>,
}

/// What a soft body has in place of parts.
#[derive(Serialize)]
pub(super) struct SoftMesh {
    pub(super) kind: &'static str,
    pub(super) radius: f32,
    /// Its particles at rest, where its creases are found.
    pub(super) rest: Words,
    /// Three indices each, into the skin's vertices or else the particles. A rope repeats the second.
    pub(super) facets: Words,
    pub(super) skin: Option<Skin>,
}

/// The vertices of a fine surface that follows a solid.
#[derive(Default, Serialize)]
pub(super) struct Skin {
    /// The four particles of each one's tetrahedron.
    pub(super) corners: Words,
    /// Its barycentric coordinates for the last three of those.
    pub(super) weights: Words,
}

/// A soft body's particles and tears at one step.
#[derive(Default, Serialize)]
pub(super) struct Deformation {
    /// The lowest of the box round the particles that are drawn.
    pub(super) corner: [f32; 3],
    /// In metres.
    pub(super) unit: f32,
    /// For each particle, three 16-bit counts of the unit, from the corner.
    pub(super) points: Words,
    /// How many of its elements are.
    pub(super) torn: usize,
    /// The places of the facets of its mesh that it no longer has.
    pub(super) gone: Words,
    /// The facets that its mesh lacks, which a tear in a solid has laid bare.
    pub(super) exposed: Words,
}

/// A mesh, stretched and placed on its body.
#[derive(Serialize)]
pub(super) struct Part {
    pub(super) mesh: usize,
    pub(super) position: [f32; 3],
    pub(super) rotation: [f32; 4],
    pub(super) scale: [f32; 3],
    pub(super) sensor: bool,
    /// A plane, whose mesh says nothing of the size of the scene.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) endless: bool,
}

#[derive(Serialize)]
pub(super) struct Frame {
    pub(super) step: u64,
    /// One for each run; none where a run does not reach this step.
    pub(super) samples: Vec<Option<Sample>>,
}

/// One run at one step.
#[derive(Default, Serialize)]
pub(super) struct Sample {
    /// The state's hash, or what else there is to say.
    pub(super) caption: String,
    /// Each is a visual, an island, a sleep flag, a position, a rotation, a velocity and a spin.
    pub(super) bodies: Words,
    /// One for each of those that is soft, in their order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) soft: Vec<Deformation>,
    /// The bytes that those take in the page.
    #[serde(skip)]
    pub(super) soft_size: usize,
    /// Each is a point and a normal.
    pub(super) contacts: Words,
    /// Each is a body's centre, its anchor, the other's anchor and the other's centre.
    pub(super) joints: Words,
    /// Each is a lowest and a highest corner.
    pub(super) bounds: Words,
}

/// Where two runs first differ.
#[derive(Serialize)]
pub(super) struct Parting {
    pub(super) step: u64,
    /// All that differ at the first step at which any does.
    pub(super) bodies: Vec<u32>,
    /// Those of them that the difference comes from.
    pub(super) leaders: Vec<u32>,
    pub(super) text: String,
}

/// Little-endian 32-bit words, or their halves, written in base 64.
#[derive(Default)]
pub(super) struct Words(Vec<u8>);

impl Words {
    pub(super) fn add_reals(&mut self, values: &[f64]) {
        self.0.extend(values.iter().flat_map(|&value| (value as f32).to_le_bytes()));
    }

    pub(super) fn add_indices(&mut self, indices: &[u32]) {
        self.0.extend(indices.iter().flat_map(|index| index.to_le_bytes()));
    }

    pub(super) fn add_halves(&mut self, halves: &[u16]) {
        self.0.extend(halves.iter().flat_map(|half| half.to_le_bytes()));
    }

    /// Their length in the page.
    pub(super) fn size(&self) -> usize {
        self.0.len().div_ceil(3) * 4
    }
}

impl Serialize for Words {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(&self.0))
    }
}

/// JSON that is safe inside a `script` element, which only a `<` can end.
pub(super) fn script_json(value: &impl Serialize) -> String {
    // Only a map whose keys are not text can fail, and the page has none.
    serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c")
}

/// The length in the page of an item of a list.
pub(super) fn size_of(value: &impl Serialize) -> usize {
    script_json(value).len() + 1
}

/// A user's name, cut to a length that the page can show and the budget can ignore.
pub(super) fn shortened(text: &str) -> String {
    cut(text, 300)
}

pub(super) fn cut(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// "1 body" or "2 bodies".
pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
