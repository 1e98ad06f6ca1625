//! `[[soft.pin]]` tables, and `pin` and `release` in a change.

use instep::{BodyId, Heap, Scalar, SoftRef, World};
use instep_math::{Aabb, Real, Vec3};
use serde::Deserialize;

use crate::scene::location::{Fault, Within, check_rules};
use crate::scene::names::{Directory, Label};
use crate::value::{Tuple, Vector, Whole};

/// How far outside a box a particle still counts as within it, in metres: half of the shortest edge. One
/// that was placed on a face of the box may have been rounded to either side.
const BOX_MARGIN: f64 = 5e-5;

/// Some particles of a soft body, and what to pin them to.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `particles`, `within`, `nearest` or `all`")]
pub(in crate::scene) struct PinSpec {
    particles: Option<Vec<Whole>>,
    within: Option<Tuple<Vector, 2>>,
    nearest: Option<Vector>,
    #[serde(default)]
    all: bool,
    to: Option<Label>,
    anchor: Option<Vector>,
}

impl PinSpec {
    /// Finds what can be found without a world.
    pub(in crate::scene) fn check(&self, names: &Directory) -> Result<(), Fault> {
        let ways =
            [self.particles.is_some(), self.within.is_some(), self.nearest.is_some(), self.all];
        let is_single = self.nearest.is_some() || matches!(self.particles.as_deref(), Some([_]));
        let is_reversed =
            self.region().is_some_and(|region| region.min.min(region.max) != region.min);
        self.holder(names)?;
        check_rules(&[
            (
                "particles",
                ways.into_iter().filter(|&is_given| is_given).count() != 1,
                "give one of `particles`, `within`, `nearest` and `all = true`",
            ),
            ("within", is_reversed, "`within` takes the lowest corner first, and then the highest"),
            ("anchor", self.anchor.is_some() && !is_single, "an `anchor` is for one particle"),
        ])
    }

    /// The same, for particles to let go.
    pub(in crate::scene) fn check_release(&self, names: &Directory) -> Result<(), Fault> {
        check_rules(&[
            ("to", self.to.is_some(), "`release` takes no `to`"),
            ("anchor", self.anchor.is_some(), "`release` takes no `anchor`"),
        ])?;
        self.check(names)
    }

    #[inline(never)]
    pub(in crate::scene) fn pin<R: Scalar>(
        &self,
        names: &Directory,
        world: &mut World<R, Heap>,
        id: BodyId,
    ) -> Result<(), Fault> {
        let (soft, to) = (world.soft_body(id)?, self.holder(names)?);
        to.map(|body| world.body(body)).transpose().at("to")?;
        let count = soft.positions().len() as u32;
        for particle in self.choose(soft, (0..count).collect(), "particle")? {
            match self.anchor {
                Some(anchor) => world.pin_at(id, particle, to, anchor.get())?,
                None => world.pin(id, particle, to)?,
            }
        }
        Ok(())
    }

    /// It chooses among the particles that are pinned.
    #[inline(never)]
    pub(in crate::scene) fn release<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        id: BodyId,
    ) -> Result<(), Fault> {
        let soft = world.soft_body(id)?;
        let pinned = soft.pins().map(|pin| pin.particle).collect();
        for particle in self.choose(soft, pinned, "pinned particle")? {
            world.release(id, particle)?;
        }
        Ok(())
    }

    fn holder(&self, names: &Directory) -> Result<Option<BodyId>, Fault> {
        self.to.as_ref().map(|label| names.body_id(label)).transpose().at("to")
    }

    fn region(&self) -> Option<Aabb<f64>> {
        self.within.map(|Tuple([min, max])| Aabb::new(min.get(), max.get()))
    }

    /// The particles that are meant, by where they now are in the world. `noun` says what a candidate is.
    fn choose<R: Real>(
        &self,
        soft: SoftRef<'_, R>,
        mut candidates: Vec<u32>,
        noun: &str,
    ) -> Result<Vec<u32>, Fault> {
        let place = |particle: u32| soft.position(particle).unwrap_or(Vec3::ZERO).map(R::to_f64);
        if let Some(particles) = &self.particles {
            let count = soft.positions().len();
            if let Some(item) = particles.iter().position(|particle| particle.0 as usize >= count) {
                let (Whole(particle), last) = (particles[item], count - 1);
                let refusal = format!("there is no particle {particle}: they run from 0 to {last}");
                return Err(Fault::new(refusal)).in_item("particles", item);
            }
            candidates = particles.iter().map(|particle| particle.0).collect();
        } else if let Some(Aabb { min, max }) = self.region() {
            let (min, max) = (min - Vec3::splat(BOX_MARGIN), max + Vec3::splat(BOX_MARGIN));
            candidates.retain(|&particle| place(particle).clamp(min, max) == place(particle));
            if candidates.is_empty() {
                return Err(Fault::new(format!("no {noun} is within this box"))).at("within");
            }
        } else if let Some(point) = self.nearest.map(Vector::get::<f64, Vec3<f64>>) {
            let distance = |particle: &u32| (place(*particle) - point).length_squared();
            let nearest = candidates.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            candidates = nearest.into_iter().collect();
        }
        Ok(candidates)
    }
}
