//! Keeps geometry by fingerprint, and passes it between peers.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use instep_math::Real;
use instep_shapes::Geometry;
use instep_soft::SoftShape;
use instep_solver::Scalar;

use super::container::{Format, Kind, Reader, SNAPSHOT, Writer, to_vec};
use super::error::{DecodeError, Flaw, Section};
use super::format1;
use super::geometry_source::{GeometrySource, has_tables};
use super::layout::{self, Read, Shape, Write};
use super::names::Names;
use super::objects::{Object, Sink};
use super::read::read_snapshot;

const GEOMETRY: Kind = Kind(*b"INSTEPGE", "geometry");

/// In format 2, the tags of a geometry file's sections.
const SHAPES: u32 = 0;
const SOFT_SHAPES: u32 = 1;

/// Hulls, meshes, height fields, compounds and soft shapes by fingerprint, and the means to pass them on.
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
pub struct GeometrySet<R: Real> {
    members: BTreeMap<u64, Geometry<R>>,
    soft: BTreeMap<u64, SoftShape<R>>,
    /// The fingerprints of meshes that came from files of format 1, by their names there.
    renamed: BTreeMap<u64, u64>,
}

impl<R: Scalar> GeometrySet<R> {
    /// An empty set.
    pub const fn new() -> Self {
        Self { members: BTreeMap::new(), soft: BTreeMap::new(), renamed: BTreeMap::new() }
    }

    /// Adds geometry, and returns whether it is new. Primitives are passed over: a snapshot
    /// holds them whole.
    pub fn insert(&mut self, geometry: &Geometry<R>) -> bool {
        has_tables(geometry)
            && self.members.insert(geometry.fingerprint(), geometry.clone()).is_none()
    }

    /// Adds the shape of a soft body, and returns whether it is new.
    pub fn insert_soft(&mut self, shape: &SoftShape<R>) -> bool {
        self.soft.insert(shape.fingerprint(), shape.clone()).is_none()
    }

    /// Those of all its members, soft shapes included.
    pub fn fingerprints(&self) -> impl Iterator<Item = u64> {
        self.members.keys().chain(self.soft.keys()).copied()
    }

    /// The members but for soft shapes, in order of fingerprint.
    pub fn iter(&self) -> impl Iterator<Item = &Geometry<R>> {
        self.members.values()
    }

    /// The fingerprints that an encoded snapshot names and this set lacks, in order.
    ///
    /// # Errors
    /// If the bytes are not a snapshot in this scalar.
    pub fn missing(&self, snapshot: &[u8]) -> Result<Vec<u64>, DecodeError> {
        let (reader, mut named) = (Reader::new::<R>(snapshot, SNAPSHOT)?, Named(BTreeSet::new()));
        let names = Names::new(reader.format, self);
        read_snapshot::<R>(reader, &mut named)?;
        let is_missing =
            |&named: &u64| !self.soft.contains_key(&named) && names.find(named).is_none();
        Ok(named.0.into_iter().filter(is_missing).collect())
    }

    /// Portable bytes of the members with these fingerprints, each once.
    ///
    /// # Errors
    /// [`DecodeError::MissingGeometry`] if one is not in the set.
    pub fn export(&self, fingerprints: &[u64]) -> Result<Vec<u8>, DecodeError> {
        // The asker may have the names from a snapshot of any format.
        let (names, mut members) = (Names::new(Format::One, self), BTreeMap::new());
        let mut wanted = fingerprints.to_vec();
        wanted.sort_unstable();
        wanted.dedup();
        for &wanted in wanted.iter().filter(|wanted| !self.soft.contains_key(wanted)) {
            let member = names.find(wanted).ok_or(DecodeError::MissingGeometry(wanted))?;
            members.insert(member.fingerprint(), member);
        }
        Ok(to_vec(0, &|buffer| {
            let mut writer = Writer::new::<R>(buffer, GEOMETRY);
            writer.section(SHAPES, &mut |writer| {
                members.values().for_each(|member| Shape::write(member, writer))
            });
            writer.section(SOFT_SHAPES, &mut |writer| {
                let shapes = wanted.iter().filter_map(|wanted| self.soft.get(wanted));
                shapes.for_each(|shape| layout::SoftShape::write(shape, writer));
            });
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
        let (records, is_format_1) = match reader.format {
            Format::One => (reader.next(Section::Geometry)?, true),
            Format::Two => (reader.tagged(SHAPES, Section::Geometry)?, false),
        };
        records.for_each(&mut |_, bytes| {
            let geometry = Shape::read(bytes)?;
            if is_format_1 && let Some(name) = format1::fingerprint::of_triangles(&geometry) {
                imported.renamed.insert(name, geometry.fingerprint());
            }
            imported.insert(&geometry);
            Ok(())
        })?;
        if !is_format_1 {
            reader.tagged(SOFT_SHAPES, Section::Geometry)?.for_each(&mut |_, bytes| {
                imported.insert_soft(&layout::SoftShape::read(bytes)?);
                Ok(())
            })?;
        }
        reader.finish(Section::Geometry)?;
        self.soft.extend(imported.soft);
        self.members.extend(imported.members);
        self.renamed.extend(imported.renamed);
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
        self.members.get(self.renamed.get(&fingerprint).unwrap_or(&fingerprint)).cloned()
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Geometry<R>)) {
        self.members.values().for_each(visit);
    }

    fn find_soft(&self, fingerprint: u64) -> Option<SoftShape<R>> {
        self.soft.get(&fingerprint).cloned()
    }
}

/// The fingerprints in a snapshot.
struct Named(BTreeSet<u64>);

impl<R: Scalar> Sink<R> for Named {
    fn accept<T: Object<R>>(&mut self, _: u32, mut object: T) -> Result<(), Flaw> {
        self.0.extend(object.fingerprint_mut().copied());
        Ok(())
    }
}
