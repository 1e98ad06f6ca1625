//! `blast` in a change.

use instep::{Blast, Falloff};
use instep_math::Real;
use serde::Deserialize;

use super::collider::LayerSet;
use crate::value::{Number, Vector};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a centre, a radius and an impulse")]
pub(super) struct BlastSpec {
    centre: Vector,
    radius: Number,
    impulse: Number,
    falloff: Option<FalloffSpec>,
    mask: Option<LayerSet>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum FalloffSpec {
    Constant,
    Linear,
    Quadratic,
}

impl BlastSpec {
    pub(super) fn build<R: Real>(self) -> Blast<R> {
        let mut blast = Blast::new(self.centre.get(), self.radius.get(), self.impulse.get());
        blast.mask = self.mask.map_or(blast.mask, |set| set.0);
        blast.falloff = self.falloff.map_or(blast.falloff, |falloff| match falloff {
            FalloffSpec::Constant => Falloff::Constant,
            FalloffSpec::Linear => Falloff::Linear,
            FalloffSpec::Quadratic => Falloff::Quadratic,
        });
        blast
    }
}
