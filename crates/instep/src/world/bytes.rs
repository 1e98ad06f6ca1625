//! A world to bytes, and back.

use instep_solver::Scalar;
use instep_store::Full;

use super::World;
use super::snapshot::Snapshot;
use crate::base::capacity::Capacity;
use crate::base::storage::Storage;
#[cfg(feature = "alloc")]
use crate::save::geometry_set::GeometrySet;
use crate::save::geometry_source::Borrowed;
use crate::save::{self, DecodeError, GeometrySource};

/// # Portable bytes
impl<R: Scalar, S: Storage> World<R, S> {
    /// Writes a snapshot at the start of `buffer`, for [`Snapshot::decode`](crate::Snapshot::decode)
    /// on any machine, and returns that part.
    ///
    /// # Errors
    /// If the buffer is too short. The error gives the exact length that is needed.
    pub fn encode<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Full> {
        let length = save::write_snapshot(&self.state, buffer);
        buffer.get(..length).ok_or(Full::new(length, buffer.len()))
    }

    /// As [`encode`](Self::encode), into a new vector.
    #[cfg(feature = "alloc")]
    pub fn to_bytes(&self) -> alloc::vec::Vec<u8> {
        let (objects, contacts) = (&self.state.objects, self.state.contacts.pool.contacts.len());
        let guess =
            512 * (1 + objects.solver_bodies.len() + objects.solver_joints.len()) + 256 * contacts;
        save::to_vec(guess, &|buffer| save::write_snapshot(&self.state, buffer))
    }
}

impl<R: Scalar, S: Storage> Snapshot<R, S> {
    /// Reads what [`World::encode`](crate::World::encode) wrote, on any target and from any storage.
    ///
    /// The bytes name hulls, meshes, height fields and compounds by fingerprint, and `geometry` must
    /// have them. Pass `&[]` if there are none.
    ///
    /// Bytes of every earlier release open. Those of another simulation version keep every object,
    /// with its sleep, its whole turns and its contacts, but not the solver's caches, so they do not
    /// continue bit for bit. [`Header::simulation`](crate::Header::simulation) tells beforehand.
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
    /// Memory is only taken for records that have been read, but an unused id is one byte long
    /// and takes a body's room. So give a ceiling for bytes from a stranger.
    pub fn decode_within(
        bytes: &[u8],
        geometry: &(impl GeometrySource<R> + ?Sized),
        ceiling: Capacity,
    ) -> Result<Self, DecodeError> {
        let mut snapshot = Self::new();
        let World { state, index, .. } = &mut snapshot.world;
        save::decode(bytes, &Borrowed(geometry), &ceiling, (state, index))?;
        Ok(snapshot)
    }
}

#[cfg(feature = "alloc")]
impl<R: Scalar> GeometrySet<R> {
    /// All that a snapshot of this world names.
    pub fn of<S: Storage>(world: &World<R, S>) -> Self {
        let mut set = Self::new();
        for (_, record) in world.state.objects.colliders.pool.iter() {
            set.insert(&record.collider.geometry);
        }
        world.soft_bodies().for_each(|soft| _ = set.insert_soft(soft.shape()));
        set
    }
}
