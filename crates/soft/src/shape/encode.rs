//! Rest shapes as serde data. Whatever is read back is checked, because it may come from a network.
//!
//! Geometry files store shapes in these records, so they may gain a variant at the end, and must not
//! change otherwise.

use instep_math::Real;
use serde::{Deserialize, Serialize, Serializer};

use super::{Binding, Elements, Skin, SoftShape};

/// Each has its points first, and then its elements. A solid also has its skin's vertices and triangles.
#[derive(Serialize, Deserialize)]
#[serde(rename = "SoftShape", rename_all = "snake_case")]
enum Stored<P, E, C, T, V> {
    Rope(P, E),
    Cloth(P, C),
    Solid(P, T, V, C),
}

struct Vertices<'a, R>(&'a [Binding<R>]);

impl<R: Real> Serialize for Vertices<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|each| (each.element, each.weights)))
    }
}

impl<R: Real> Serialize for SoftShape<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shape = self.shape();
        let Skin { vertices, triangles } = shape.skin.unwrap_or(Skin::new(&[], &[]));
        match shape.elements {
            Elements::Edges(edges) => Stored::Rope(shape.points, edges),
            Elements::Triangles(triangles) => Stored::Cloth(shape.points, triangles),
            Elements::Tetrahedra(cells) => {
                Stored::Solid(shape.points, cells, Vertices(vertices), triangles)
            }
        }
        .serialize(serializer)
    }
}

#[cfg(feature = "alloc")]
impl<'de, R: Real> Deserialize<'de> for SoftShape<R> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use alloc::vec::Vec;

        match Stored::<Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>>::deserialize(deserializer)? {
            Stored::Rope(points, edges) => Self::new(&points, Elements::Edges(&edges)),
            Stored::Cloth(points, triangles) => Self::new(&points, Elements::Triangles(&triangles)),
            Stored::Solid(points, cells, vertices, triangles) => {
                let vertices =
                    vertices.into_iter().map(|(element, weights)| Binding { element, weights });
                let vertices: Vec<_> = vertices.collect();
                Self::skinned(
                    &points,
                    Elements::Tetrahedra(&cells),
                    Skin::new(&vertices, &triangles),
                )
            }
        }
        .map_err(serde::de::Error::custom)
    }
}
