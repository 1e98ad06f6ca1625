//! Finds the geometry that a file means by a fingerprint.

use instep_math::Real;
use instep_shapes::Geometry;
use instep_soft::SoftShape;

use super::container::Format;
use super::error::Flaw;
use super::format1::fingerprint;
use super::geometry_source::GeometrySource;
use crate::definitions::Collider;

/// A source of geometry, under the names that one format has for it.
pub(super) struct Names<'a, R: Real> {
    format: Format,
    source: &'a dyn GeometrySource<R>,
    /// Each mesh by its names in format 1. These take long to work out, so it is done once, and
    /// only when a name is not found otherwise.
    #[cfg(feature = "alloc")]
    meshes: core::cell::OnceCell<alloc::collections::BTreeMap<u64, Geometry<R>>>,
}

impl<'a, R: Real> Names<'a, R> {
    pub(super) fn new(format: Format, source: &'a dyn GeometrySource<R>) -> Self {
        Self {
            format,
            source,
            #[cfg(feature = "alloc")]
            meshes: Default::default(),
        }
    }

    pub(super) fn find(&self, name: u64) -> Option<Geometry<R>> {
        self.source.find(name).or_else(|| match self.format {
            Format::One => self.find_mesh(name),
            Format::Two => None,
        })
    }

    pub(super) fn soft_shape(&self, name: u64) -> Result<SoftShape<R>, Flaw> {
        self.source.find_soft(name).ok_or(Flaw::MissingGeometry(name))
    }

    /// Gives a collider back the geometry that was taken out of it, if any was.
    pub(super) fn attach(&self, collider: &mut Collider<R>, name: Option<u64>) -> Result<(), Flaw> {
        if let Some(name) = name {
            collider.geometry = self.find(name).ok_or(Flaw::MissingGeometry(name))?;
        }
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn find_mesh(&self, name: u64) -> Option<Geometry<R>> {
        let meshes = self.meshes.get_or_init(|| {
            let mut meshes = alloc::collections::BTreeMap::new();
            self.source.for_each(&mut |each| {
                let names = [fingerprint::of_tables(each), fingerprint::of_triangles(each)];
                meshes.extend(names.into_iter().flatten().map(|name| (name, each.clone())));
            });
            meshes
        });
        meshes.get(&name).cloned()
    }

    #[cfg(not(feature = "alloc"))]
    fn find_mesh(&self, name: u64) -> Option<Geometry<R>> {
        let mut found = None;
        self.source.for_each(&mut |each| {
            if fingerprint::of_tables(each) == Some(name) {
                found = Some(each.clone());
            }
        });
        found
    }
}
