//! A change as bytes. For `instep-replay`; not public API.

use alloc::vec::Vec;

use instep_shapes::Geometry;
use instep_solver::Scalar;

use super::container::{Format, Writer, to_vec};
use super::error::{DecodeError, Flaw, Section, require};
use super::geometry_set::GeometrySet;
use super::geometry_source::{GeometrySource, detach};
use super::layout::{List, Read, Write, take};
use super::names::Names;
use super::objects::admit;
use super::{format1, format2};
use crate::base::capacity::{Capacity, Resource};
use crate::definitions::Collider;
use crate::edit::{Change, ShapeName};

/// After a change comes, for each of its colliders, the fingerprint of any geometry that was taken out.
type Fingerprints<'a> = List<'a, Option<u64>>;

/// The tag of `Change::AddBody`, in every format.
const ADD_BODY: u32 = 0;

impl<R: Scalar> Change<'_, R> {
    /// Its bytes, and the geometry that they name by fingerprint.
    pub fn encode(&self) -> (Vec<u8>, GeometrySet<R>) {
        let mut change = self.clone();
        let tables: Vec<_> = change.colliders_mut().map(detach).collect();
        let fingerprints = tables.iter().map(|each| each.as_ref().map(Geometry::fingerprint));
        let saved = (change, fingerprints.collect());
        let bytes = to_vec(256, &|buffer| {
            let mut writer = Writer::bare(buffer);
            <(format2::changes::Change<'_>, Fingerprints<'_>)>::write(&saved, &mut writer);
            writer.length()
        });
        let mut named = GeometrySet::new();
        tables.iter().flatten().for_each(|geometry| _ = named.insert(geometry));
        if let Self::AddSoft(ShapeName { shape: Some(shape), .. }, _) = self {
            named.insert_soft(shape);
        }
        (bytes, named)
    }

    /// Reads a change from a replay of this format version. Its values are not checked: a world
    /// does that when it is given the change.
    pub fn decode(
        bytes: &[u8],
        format: u32,
        geometry: &dyn GeometrySource<R>,
        ceiling: &Capacity,
    ) -> Result<Self, DecodeError> {
        let format = Format::numbered(format)?;
        let names = Names::new(format, geometry);
        match format {
            Format::One => Self::read::<format1::changes::Change<'_>, format1::records::Body>(
                bytes, &names, ceiling,
            ),
            Format::Two => Self::read::<format2::changes::Change<'_>, format2::definitions::Body>(
                bytes, &names, ceiling,
            ),
        }
        .map_err(|flaw| flaw.at(Section::Changes, 0))
    }

    /// `L` is the layout of a change, and `B` that of a body.
    #[inline(never)]
    fn read<L, B>(mut bytes: &[u8], names: &Names<'_, R>, ceiling: &Capacity) -> Result<Self, Flaw>
    where
        L: Read<R, Value = Self>,
        B: Read<R>,
    {
        // A collider can be three bytes here and hundreds in memory, so a new body's are counted first.
        let mut ahead = bytes;
        if take::<u32>(&mut ahead)? == ADD_BODY
            && let (_, more @ 1..) = <(B, u32)>::read(&mut ahead)?
        {
            admit(ceiling, Some(Resource::Colliders), more - 1)?;
        }
        let mut change = L::read(&mut bytes)?;
        let count = change.colliders_mut().count();
        require(take::<u64>(&mut bytes)? == count as u64, "it does not list its colliders")?;
        for collider in change.colliders_mut() {
            names.attach(collider, take(&mut bytes)?)?;
        }
        if let Self::AddSoft(name, _) = &mut change {
            name.shape = Some(names.soft_shape(name.fingerprint)?);
        }
        require(bytes.is_empty(), "more follows it").map(|()| change)
    }

    /// A collider that is not listed here is still recorded, but with all its tables.
    fn colliders_mut(&mut self) -> impl Iterator<Item = &mut Collider<R>> {
        let (first, more): (_, &mut [_]) = match self {
            Self::AddBody(body, more) => (body.collider.as_mut(), more.to_mut()),
            Self::AddCharacter(body, _) => (body.collider.as_mut(), &mut []),
            Self::AddCollider(_, collider) | Self::SetCollider(_, collider) => {
                (Some(collider), &mut [])
            }
            _ => (None, &mut []),
        };
        first.into_iter().chain(more)
    }
}
