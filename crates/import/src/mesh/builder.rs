//! Numbering the vertices of a mesh in the order that its faces first use them.

use std::collections::HashMap;
use std::hash::Hash;

use super::{MeshData, polygon};

/// A mesh in the making, whose corners share a vertex if they have the same key.
#[derive(Default)]
pub(super) struct Builder<K> {
    mesh: MeshData,
    /// Only ever looked into, so its order, which differs from run to run, reaches no result.
    indices: HashMap<K, u32>,
}

/// Joins the corners whose positions have the same bits.
pub(super) type Welder = Builder<[u64; 3]>;

impl Welder {
    /// The index of the vertex at a position.
    pub(super) fn weld(&mut self, position: [f64; 3]) -> u32 {
        self.vertex(position.map(f64::to_bits), position)
    }

    /// The mesh without the vertices that ended in no triangle. Those would widen a hull, and
    /// the limit of triangles would not bound their copies.
    pub(super) fn finish_surface(self) -> MeshData {
        self.mesh.part(&self.mesh.triangles)
    }
}

impl<K: Hash + Eq> Builder<K> {
    /// The index of the vertex with this key, which is added if it is new.
    pub(super) fn vertex(&mut self, key: K, position: [f64; 3]) -> u32 {
        *self.indices.entry(key).or_insert_with(|| {
            self.mesh.vertices.push(position);
            self.mesh.vertices.len() as u32 - 1
        })
    }

    pub(super) fn triangle(&mut self, corners: [u32; 3]) {
        self.mesh.triangles.push(corners);
    }

    /// Adds a face. Its outline comes first in `corners`, and each hole begins at one of `holes`.
    pub(super) fn polygon(&mut self, corners: &[u32], holes: &[u32]) {
        polygon::triangulate(corners, holes, &self.mesh.vertices, &mut self.mesh.triangles);
    }

    /// Adds a triangle strip. Every other triangle is turned over, so that all face one way.
    pub(super) fn strip(&mut self, corners: &[u32]) {
        let wound = |(place, &[a, b, c]): (usize, &[u32; 3])| {
            if place % 2 == 0 { [a, b, c] } else { [b, a, c] }
        };
        // Strips are joined into one by repeating corners, which makes triangles that are no part
        // of the surface.
        let triangles = corners.array_windows().enumerate().map(wound);
        self.mesh.triangles.extend(triangles.filter(|[a, b, c]| a != b && b != c && c != a));
    }

    /// Adds a triangle fan about the first corner.
    pub(super) fn fan(&mut self, corners: &[u32]) {
        self.mesh.triangles.extend(polygon::fan(corners));
    }

    /// Makes the triangles that are added from now on another object.
    pub(super) fn begin_object(&mut self) {
        self.mesh.begin_object();
    }

    pub(super) fn triangle_count(&self) -> usize {
        self.mesh.triangles.len()
    }

    pub(super) fn finish(self) -> MeshData {
        self.mesh
    }
}
