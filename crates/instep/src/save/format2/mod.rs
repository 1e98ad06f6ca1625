//! Format 2, which can grow: a new field, variant or kind of object is one more line in it.
//!
//! A line that a release has had must never change or go. `layout.txt` lists them all, and
//! `cargo xtask bless` holds it to that.

mod caches;
#[cfg(feature = "alloc")]
pub(super) mod changes;
pub(super) mod definitions;
mod macros;
mod objects;
mod residual;
mod soft;
mod terrain;
#[cfg(all(test, feature = "std"))]
mod tests;
mod vehicles;
mod water;

use instep_solver::Scalar;

use super::container::{Reader, SNAPSHOT, Writer};
use super::error::{DecodeError, Section};
use super::layout::{BodyId, Read, Write};
use super::objects::{Object, Sink};
use crate::base::storage::Storage;
use crate::state::{Objects, State};

/// Sections from this tag on are the solver's caches, and belong to the simulation version.
const FIRST_CACHE: u32 = 1000;

/// Hands the tag and the record of each section of objects to another macro. They come in this
/// order, and a section without records is left out.
macro_rules! for_each_section {
    ($callback:ident) => {
        $callback! {
            0 => objects::SavedWorld,
            1 => objects::BodySlot,
            2 => objects::SavedCollider,
            3 => objects::JointSlot,
            4 => definitions::CharacterState,
            5 => [BodyId; 2],
            6 => definitions::Overlap,
            7 => definitions::Event,
            8 => objects::SavedContactPair,
            9 => vehicles::SavedVehicle,
            10 => vehicles::SavedWheel,
            13 => terrain::ListedMaterial,
            14 => terrain::MaterialBlock,
            15 => terrain::SavedTile,
            16 => Option<[definitions::ColliderId; 2]>,
            17 => water::NumberedWater,
            18 => soft::SavedSoft,
            19 => soft::SavedParticle,
            20 => soft::SavedTear,
            21 => soft::SavedPin,
        }
    };
}
#[cfg(all(test, feature = "std"))]
use for_each_section;

/// Writes what fits of a snapshot, and returns the length of all of it.
pub(crate) fn write_snapshot<R: Scalar, S: Storage>(
    state: &State<R, S>,
    buffer: &mut [u8],
) -> usize {
    // Taken apart by name, so that a new table does not compile until it has a section.
    let State { step: _, objects, contacts: _, overlaps: _, events: _ } = state;
    let Objects {
        rules: _,
        bodies: _,
        solver_bodies: _,
        colliders: _,
        joints: _,
        solver_joints: _,
        characters: _,
        vehicles: _,
        wheels: _,
        exclusions: _,
        collisions: _,
        waters: _,
        soft: _,
    } = objects;

    let mut writer = Writer::new::<R>(buffer, SNAPSHOT);
    macro_rules! write_sections {
        ($($tag:literal => $record:ty,)*) => {$(
            write_section::<R, S, $record>($tag, state, &mut writer);
        )*};
    }
    for_each_section!(write_sections);
    caches::write(state, &mut writer);
    writer.finish()
}

fn write_section<R: Scalar, S: Storage, L>(tag: u32, state: &State<R, S>, writer: &mut Writer<'_>)
where
    L: Write<R, Value: Object<R>>,
{
    writer.section(tag, &mut |writer| {
        L::Value::all(state).for_each(|object| L::write(&object, writer))
    });
}

pub(super) fn read_snapshot<R: Scalar>(
    mut reader: Reader<'_>,
    sink: &mut impl Sink<R>,
) -> Result<(), DecodeError> {
    let mut owners = caches::Owners::default();
    macro_rules! read_sections {
        ($($tag:literal => $record:ty,)*) => {$(
            read_section::<R, $record>($tag, &mut reader, &mut owners, sink)?;
        )*};
    }
    for_each_section!(read_sections);
    reader.refuse_before(FIRST_CACHE)?;
    let wants_caches = reader.has_caches() && sink.solver_bodies().is_some();
    if wants_caches { caches::read(reader, owners, sink) } else { Ok(()) }
}

fn read_section<'a, R: Scalar, L>(
    tag: u32,
    reader: &mut Reader<'a>,
    owners: &mut caches::Owners<'a>,
    sink: &mut impl Sink<R>,
) -> Result<(), DecodeError>
where
    L: Read<R, Value: Object<R>>,
{
    let records = reader.known(tag, L::Value::SECTION)?;
    match records.section {
        Section::Bodies => owners.bodies = records.bytes,
        Section::ContactPairs => owners.pairs = records.bytes,
        _ => {}
    }
    sink.accept_all::<L>(records)
}
