//! Keeps geometry by fingerprint, and passes it between peers.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use instep_math::Real;
use instep_shapes::Geometry;
use instep_solver::Scalar;

use super::container::{Kind, Reader, SNAPSHOT, Writer, to_vec};
use super::error::{DecodeError, Section};
use super::geometry::{GeometrySource, has_tables};
use super::records::SavedCollider;
use crate::storage::Storage;
use crate::world::World;

const GEOMETRY: Kind = Kind(*b"INSTEPGE", "geometry");

/// Hulls, meshes, height fields and compounds by fingerprint, and the means to pass them on.
///
/// ```
/// use instep::fixed::{Body, Geometry, GeometrySet, Snapshot, World, vec3};
///
/// let mut host = World::new();
/// let corners = [vec3!(0, 0, 0), vec3!(1, 0, 0), vec3!(0, 1, 0), vec3!(0, 0, 1)];
/// host.add(Body::dynamic(Geometry::hull(&corners)?))?;
/// let bytes = host.to_bytes();
///
/// let mut known = GeometrySet::new();
/// let wanted = known.missing(&bytes)?;
/// known.import(&GeometrySet::of(&host).export(&wanted)?)?;
/// assert_eq!(Snapshot::decode(&bytes, &known)?.world().hash(), host.hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct GeometrySet<R: Real>(BTreeMap<u64, Geometry<R>>);

impl<R: Scalar> GeometrySet<R> {
    /// An empty set.
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// All that a snapshot of this world names.
    pub fn of<S: Storage>(world: &World<R, S>) -> Self {
        let mut set = Self::new();
        for (_, record) in world.state.colliders.iter() {
            set.insert(&record.collider.geometry);
        }
        set
    }

    /// Adds geometry, and returns whether it is new. Primitives are passed over: a snapshot
    /// holds them whole.
    pub fn insert(&mut self, geometry: &Geometry<R>) -> bool {
        has_tables(geometry) && self.0.insert(geometry.fingerprint(), geometry.clone()).is_none()
    }

    /// The members, in order of fingerprint.
    pub fn iter(&self) -> impl Iterator<Item = &Geometry<R>> {
        self.0.values()
    }

    /// The fingerprints that an encoded snapshot names and this set lacks, in order.
    ///
    /// # Errors
    /// If the bytes are not a snapshot in this scalar.
    pub fn missing(&self, snapshot: &[u8]) -> Result<Vec<u64>, DecodeError> {
        let mut reader = Reader::new::<R>(snapshot, SNAPSHOT)?;
        reader.skip(Section::Settings)?;
        reader.skip(Section::Bodies)?;
        let mut missing = BTreeSet::new();
        reader.section(Section::Colliders, |_, saved: SavedCollider<R>| {
            missing.extend(saved.fingerprint.filter(|named| !self.0.contains_key(named)));
            Ok(())
        })?;
        Ok(missing.into_iter().collect())
    }

    /// Portable bytes of the members with these fingerprints, each once.
    ///
    /// # Errors
    /// [`DecodeError::MissingGeometry`] if one is not in the set.
    pub fn export(&self, fingerprints: &[u64]) -> Result<Vec<u8>, DecodeError> {
        let find = |&wanted| self.0.get(&wanted).ok_or(DecodeError::MissingGeometry(wanted));
        let members: Vec<_> =
            BTreeSet::from_iter(fingerprints).into_iter().map(find).collect::<Result<_, _>>()?;
        Ok(to_vec(0, &|buffer| {
            let mut writer = Writer::new::<R>(buffer, GEOMETRY);
            writer.section(&members);
            writer.finish()
        }))
    }

    /// Adds what [`export`](Self::export) wrote. Each shape is checked, and its fingerprint is
    /// worked out here.
    ///
    /// # Errors
    /// Names what is wrong with the bytes. The set is then as it was.
    pub fn import(&mut self, bytes: &[u8]) -> Result<(), DecodeError> {
        let (mut reader, mut imported) = (Reader::new::<R>(bytes, GEOMETRY)?, Self::new());
        reader.section(Section::Geometry, |_, geometry| {
            imported.insert(&geometry);
            Ok(())
        })?;
        reader.finish(Section::Geometry)?;
        self.0.extend(imported.0);
        Ok(())
    }
}

impl<R: Scalar> Default for GeometrySet<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Real> GeometrySource<R> for GeometrySet<R> {
    fn find(&self, fingerprint: u64) -> Option<Geometry<R>> {
        self.0.get(&fingerprint).cloned()
    }
}
