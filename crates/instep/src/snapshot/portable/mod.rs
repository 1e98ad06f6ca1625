//! A world as bytes that mean the same on every target and in every storage.
//!
//! `docs/formats.md` gives the layout. Objects are stored by meaning, and decoding builds them as
//! the edits would. The solver's caches then go on top, unless another simulation version wrote them.

mod caches;
#[cfg(feature = "alloc")]
mod change;
mod container;
mod decode;
mod encode;
mod error;
mod geometry;
#[cfg(feature = "alloc")]
mod geometry_set;
mod inspect;
mod records;

use instep_shapes::Geometry;
use instep_solver::Scalar;

pub use self::container::{FORMAT_VERSION, Header};
pub use self::error::{DecodeError, Section};
pub use self::geometry::GeometrySource;
#[cfg(feature = "alloc")]
pub use self::geometry_set::GeometrySet;
pub use self::inspect::{Subject, Visitor, inspect};
use super::Snapshot;
use crate::capacity::Capacity;
use crate::storage::Storage;

/// Finds a hull, mesh, height field or compound by its fingerprint.
type Lookup<'a, R> = &'a dyn Fn(u64) -> Option<Geometry<R>>;

impl<R: Scalar, S: Storage> Snapshot<R, S> {
    /// Reads what [`World::encode`](crate::World::encode) wrote, on any target and from any storage.
    ///
    /// The bytes name hulls, meshes, height fields and compounds by fingerprint, and `geometry` must
    /// have them. Pass `&[]` if there are none.
    ///
    /// Bytes of another simulation version open without the solver's caches: every body is awake,
    /// and its contacts begin again. [`Header::simulation`] tells beforehand.
    ///
    /// ```
    /// use instep::fixed::{Body, Shape, Snapshot, World, real};
    ///
    /// let mut world = World::new();
    /// world.add(Body::dynamic(Shape::sphere(real!(0.5))))?;
    /// let mut buffer = [0; 1024];
    /// let bytes = world.encode(&mut buffer)?;
    ///
    /// let mut joiner = World::new();
    /// joiner.restore(&Snapshot::decode(bytes, &[])?)?;
    /// assert_eq!(joiner.hash(), world.hash());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Names what is wrong with the bytes. Whatever is accepted is safe to step.
    pub fn decode(
        bytes: &[u8],
        geometry: &(impl GeometrySource<R> + ?Sized),
    ) -> Result<Self, DecodeError> {
        Self::decode_within(bytes, geometry, Capacity::UNLIMITED)
    }

    /// As [`decode`](Self::decode), but refuses a world that needs more room than `ceiling`.
    ///
    /// Memory is only taken for records that have been read, but an unused id is a few bytes long
    /// and takes a body's room. So give a ceiling for bytes from a stranger.
    pub fn decode_within(
        bytes: &[u8],
        geometry: &(impl GeometrySource<R> + ?Sized),
        ceiling: Capacity,
    ) -> Result<Self, DecodeError> {
        let mut snapshot = Self::new();
        snapshot.world.read(bytes, &|fingerprint| geometry.find(fingerprint), &ceiling)?;
        Ok(snapshot)
    }
}
