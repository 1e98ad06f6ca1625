//! Readings of a world as JSON: the same in `instep run --json` and from `instep serve`.
//!
//! An `id` is an index plus a generation times 2^32, and so in a scene just the index.

mod exact;
mod riders;
mod rigid;
mod soft;

pub(crate) use self::exact::Exact;
pub(crate) use self::riders::{CharacterRow, VehicleRow};
pub(crate) use self::rigid::{BodyRow, ContactRow, JointRow, State};
pub(crate) use self::soft::{SoftLog, SoftRow};

/// The most bodies, and the most contacts, that a report for people lists.
pub(crate) const MOST_LISTED: usize = 12;

/// What people are told that a body is called.
pub(crate) fn label(id: u64, name: Option<&str>) -> String {
    name.map_or_else(|| format!("body {id}"), |name| format!("{name:?}"))
}

/// A state's hash as text, since many readers of JSON would round an integer of 64 bits.
pub(crate) fn hash(world: instep_interface::View<'_>) -> String {
    format!("{:016x}", world.hash())
}
