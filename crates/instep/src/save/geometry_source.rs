//! Geometry that has tables travels apart from snapshots, which name it by fingerprint.

use core::mem;

use instep_math::Real;
use instep_shapes::{Geometry, Shape, ShapeKind};
use instep_soft::SoftShape;

use crate::definitions::Collider;

/// Supplies the hulls, meshes, height fields, compounds and soft shapes that a snapshot names.
///
/// A slice or array of [`Geometry`] needs no heap, and is searched from its start for each
/// collider. For more than a few, use a `GeometrySet`. For soft bodies without a heap, pair a source with a
/// slice of [`SoftShape`].
pub trait GeometrySource<R: Real> {
    /// The geometry that has this [`fingerprint`](Geometry::fingerprint).
    fn find(&self, fingerprint: u64) -> Option<Geometry<R>>;

    /// Shows `visit` all the geometry that it has. Files of format 1 have other fingerprints for
    /// meshes, which the reader works out from these. By default it shows none.
    fn for_each(&self, _visit: &mut dyn FnMut(&Geometry<R>)) {}

    /// The soft shape that has this [`fingerprint`](SoftShape::fingerprint). By default there is none.
    fn find_soft(&self, _fingerprint: u64) -> Option<SoftShape<R>> {
        None
    }
}

impl<R: Real, G: GeometrySource<R> + ?Sized> GeometrySource<R> for (&G, &[SoftShape<R>]) {
    fn find(&self, fingerprint: u64) -> Option<Geometry<R>> {
        self.0.find(fingerprint)
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Geometry<R>)) {
        self.0.for_each(visit);
    }

    fn find_soft(&self, fingerprint: u64) -> Option<SoftShape<R>> {
        self.1.iter().find(|shape| shape.fingerprint() == fingerprint).cloned()
    }
}

impl<R: Real> GeometrySource<R> for [Geometry<R>] {
    fn find(&self, fingerprint: u64) -> Option<Geometry<R>> {
        self.iter().find(|geometry| geometry.fingerprint() == fingerprint).cloned()
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Geometry<R>)) {
        self.iter().for_each(visit);
    }
}

impl<R: Real, const N: usize> GeometrySource<R> for [Geometry<R>; N] {
    fn find(&self, fingerprint: u64) -> Option<Geometry<R>> {
        self.as_slice().find(fingerprint)
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Geometry<R>)) {
        self.iter().for_each(visit);
    }
}

/// Lets a source without a size, such as a slice, stand behind `dyn`.
pub(crate) struct Borrowed<'a, T: ?Sized>(pub(crate) &'a T);

impl<R: Real, T: GeometrySource<R> + ?Sized> GeometrySource<R> for Borrowed<'_, T> {
    fn find(&self, fingerprint: u64) -> Option<Geometry<R>> {
        self.0.find(fingerprint)
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Geometry<R>)) {
        self.0.for_each(visit);
    }

    fn find_soft(&self, fingerprint: u64) -> Option<SoftShape<R>> {
        self.0.find_soft(fingerprint)
    }
}

pub(super) fn has_tables<R: Real>(geometry: &Geometry<R>) -> bool {
    geometry.kind() == ShapeKind::Hull || geometry.kind().is_composite()
}

/// What a saved collider has in the place of geometry with tables.
pub(super) fn stand_in<R: Real>() -> Geometry<R> {
    Shape::sphere(R::ONE).into()
}

/// Takes a collider's geometry if it has tables, and leaves the [`stand_in`].
pub(super) fn detach<R: Real>(collider: &mut Collider<R>) -> Option<Geometry<R>> {
    has_tables(&collider.geometry).then(|| mem::replace(&mut collider.geometry, stand_in()))
}
