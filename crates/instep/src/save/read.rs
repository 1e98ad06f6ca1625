//! Opens a snapshot of any format.

use instep_solver::Scalar;

use super::container::{Format, Reader, SNAPSHOT};
use super::error::DecodeError;
use super::geometry_source::GeometrySource;
use super::names::Names;
use super::objects::contacts::make_manifolds;
use super::objects::{Restorer, Sink};
use super::{format1, format2};
use crate::base::capacity::Capacity;
use crate::base::storage::Storage;
use crate::edit::editor::editor;
use crate::index::Index;
use crate::state::State;

/// Fills a new state and its index. After an error they are fit only to be dropped.
pub(crate) fn decode<R: Scalar, S: Storage>(
    bytes: &[u8],
    geometry: &dyn GeometrySource<R>,
    ceiling: &Capacity,
    (state, index): (&mut State<R, S>, &mut Index<R, S>),
) -> Result<(), DecodeError> {
    let reader = Reader::new::<R>(bytes, SNAPSHOT)?;
    let (names, has_caches) = (&Names::new(reader.format, geometry), reader.has_caches());
    read_snapshot(reader, &mut Restorer { state, index, names, ceiling })?;
    if !has_caches {
        make_manifolds(state, index);
    }
    for body in 0..state.objects.bodies.slots.len() as u32 {
        editor!(state, *index).reindex(body);
    }
    Ok(())
}

/// Hands every object of a snapshot to `sink`, and then the caches, if they are of use here.
#[inline(never)]
pub(super) fn read_snapshot<R: Scalar>(
    reader: Reader<'_>,
    sink: &mut impl Sink<R>,
) -> Result<(), DecodeError> {
    match reader.format {
        Format::One => format1::read_snapshot(reader, sink),
        Format::Two => format2::read_snapshot(reader, sink),
    }
}
