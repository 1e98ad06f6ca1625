//! Which colliders a query may find.

use core::fmt;

use instep_solver::{BodyKind, Scalar};

use crate::base::id::{BodyId, ColliderId};
use crate::base::storage::Storage;
use crate::definitions::Layers;
use crate::index::scene::{Placed, Scene};

/// Which colliders a query may find. The default finds all but sensors.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    mask: u32,
    sensors: bool,
    /// A bit for each [`BodyKind`] that is left out.
    skipped_kinds: u8,
    skipped_body: Option<BodyId>,
    test: Option<&'a (dyn Fn(ColliderId) -> bool + Sync)>,
}

impl<'a> Filter<'a> {
    /// Every collider but sensors.
    pub const SOLIDS: Self =
        Self { mask: u32::MAX, sensors: false, skipped_kinds: 0, skipped_body: None, test: None };

    /// Finds only colliders that are on one of these layers.
    #[must_use]
    pub const fn on_layers(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Finds sensors too.
    #[must_use]
    pub const fn with_sensors(self) -> Self {
        Self { sensors: true, ..self }
    }

    /// Leaves out bodies of this kind, besides any kinds left out before.
    #[must_use]
    pub const fn without_kind(self, kind: BodyKind) -> Self {
        Self { skipped_kinds: self.skipped_kinds | 1 << kind as u8, ..self }
    }

    /// Leaves out one body, such as the one that asks.
    #[must_use]
    pub const fn without_body(self, body: BodyId) -> Self {
        Self { skipped_body: Some(body), ..self }
    }

    /// Finds only colliders that pass a test. Which colliders it is asked about, and in what order,
    /// can differ between equal worlds, so it must have no side effects.
    #[must_use]
    pub const fn such_that(self, test: &'a (dyn Fn(ColliderId) -> bool + Sync)) -> Self {
        Self { test: Some(test), ..self }
    }

    /// Whether the query may find a soft body, which is dynamic and has no collider to test.
    pub(super) fn admits_soft(&self, body: BodyId, layers: Layers) -> bool {
        layers.is_chosen_by(self.mask)
            && self.skipped_kinds & 1 << BodyKind::Dynamic as u8 == 0
            && self.skipped_body != Some(body)
    }

    /// The collider in a pool slot, if the query may find it.
    pub(super) fn admit<'s, R: Scalar, S: Storage>(
        &self,
        scene: Scene<'s, R, S>,
        slot: u32,
    ) -> Option<Placed<'s, R>> {
        scene.placed(slot).filter(|Placed { collider, placement }| {
            let body = placement.id.body();
            let kind = scene.bodies.get(body).map_or(BodyKind::Static, |body| body.kind);
            collider.layers.is_chosen_by(self.mask)
                && (self.sensors || !collider.sensor)
                && self.skipped_kinds & 1 << kind as u8 == 0
                && self.skipped_body != Some(body)
                && self.test.is_none_or(|test| test(placement.id))
        })
    }
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self::SOLIDS
    }
}

impl fmt::Debug for Filter<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Filter");
        fields.field("mask", &self.mask).field("sensors", &self.sensors);
        fields.field("skipped_body", &self.skipped_body).finish_non_exhaustive()
    }
}
