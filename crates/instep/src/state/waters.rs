//! The volumes of water.

use instep_math::{Hashed, Real, hashed_fields};

use crate::definitions::Water;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct NumberedWater<R> {
    pub(crate) number: u32,
    pub(crate) water: Water<R>,
}

impl<R: Real> Hashed for NumberedWater<R> {
    hashed_fields!(number, water);
}
