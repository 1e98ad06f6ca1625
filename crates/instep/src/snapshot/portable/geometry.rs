//! Geometry that has tables travels apart from snapshots, which name it by fingerprint.

use core::mem;

use instep_math::Real;
use instep_shapes::{Geometry, Shape, ShapeKind};

use super::Lookup;
use super::error::Flaw;
use crate::collider::Collider;

/// Supplies the hulls, meshes, height fields and compounds that a snapshot names.
///
/// A slice or array of [`Geometry`] needs no heap, and is searched from its start for each
/// collider. For more than a few, use a `GeometrySet`.
pub trait GeometrySource<R: Real> {
    /// The geometry that has this [`fingerprint`](Geometry::fingerprint).
    fn find(&self, fingerprint: u64) -> Option<Geometry<R>>;
}

impl<R: Real> GeometrySource<R> for [Geometry<R>] {
    fn find(&self, fingerprint: u64) -> Option<Geometry<R>> {
        self.iter().find(|geometry| geometry.fingerprint() == fingerprint).cloned()
    }
}

impl<R: Real, const N: usize> GeometrySource<R> for [Geometry<R>; N] {
    fn find(&self, fingerprint: u64) -> Option<Geometry<R>> {
        self.as_slice().find(fingerprint)
    }
}

pub(super) fn has_tables<R: Real>(geometry: &Geometry<R>) -> bool {
    geometry.kind() == ShapeKind::Hull || geometry.kind().is_composite()
}

/// Takes a collider's geometry if it has tables, and leaves a sphere of 1 m in its place.
pub(super) fn detach<R: Real>(collider: &mut Collider<R>) -> Option<Geometry<R>> {
    has_tables(&collider.geometry)
        .then(|| mem::replace(&mut collider.geometry, Shape::sphere(R::ONE).into()))
}

/// Undoes [`detach`].
pub(super) fn attach<R: Real>(
    collider: &mut Collider<R>,
    fingerprint: Option<u64>,
    find: Lookup<'_, R>,
) -> Result<(), Flaw> {
    if let Some(fingerprint) = fingerprint {
        collider.geometry = find(fingerprint).ok_or(Flaw::MissingGeometry(fingerprint))?;
    }
    Ok(())
}
