//! A fine surface that follows a solid's tetrahedra, for drawing.

use instep_math::{Hashed, Real, Vec3, hashed_fields, lit};

use super::Elements;
use crate::error::Error;

/// Where a vertex of a [`Skin`] is, in a tetrahedron or near it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Binding<R> {
    /// The index of the tetrahedron.
    pub element: u32,
    /// How far it is along each edge from the first corner: its last three barycentric coordinates.
    pub weights: Vec3<R>,
}

impl<R> Binding<R> {
    /// A vertex at these [`weights`](Self::weights).
    pub const fn new(element: u32, weights: Vec3<R>) -> Self {
        Self { element, weights }
    }
}

/// A mesh whose vertices move with a solid. It plays no part in the simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Skin<'a, R> {
    /// Where each vertex is.
    pub vertices: &'a [Binding<R>],
    /// By the indices of their vertices.
    pub triangles: &'a [[u32; 3]],
}

impl<'a, R: Real> Skin<'a, R> {
    /// A mesh of these tables.
    pub const fn new(vertices: &'a [Binding<R>], triangles: &'a [[u32; 3]]) -> Self {
        Self { vertices, triangles }
    }

    pub(super) fn check(&self, elements: Elements<'_>) -> Result<(), Error> {
        let is_bound = |&Binding { element, weights }: &Binding<R>| {
            let is_near = |weight| (lit!(-4096)..=lit!(4096)).contains(weight);
            elements.get(element).len() == 4 && weights.to_array().iter().all(is_near)
        };
        let exists = |&vertex: &u32| (vertex as usize) < self.vertices.len();
        let fits =
            self.vertices.iter().all(is_bound) && self.triangles.as_flattened().iter().all(exists);
        if fits { Ok(()) } else { Err(Error::BadSkin) }
    }
}

impl<R: Real> Hashed for Binding<R> {
    hashed_fields!(element, weights);
}

impl<R: Real> Hashed for Skin<'_, R> {
    hashed_fields!(vertices, triangles);
}
