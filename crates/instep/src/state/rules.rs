//! What holds for the whole world.

use instep_math::{Aabb, Real, Vec3};
use instep_solver::Settings;
use instep_store::{Buffer, Inline};

use crate::base::envelope::Quantity;
use crate::base::error::reserved;
use crate::base::table::table;

table! {
    /// Empty stands for the default, which keeps a new world all zero bytes.
    struct Rules<R: Real> {
        settings: Inline<Settings<R>, 1>,
        bounds: Inline<Aabb<R>, 1>,
    }
}

impl<R: Real> Rules<R> {
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn settings(&self) -> Settings<R> {
        self.settings.first().copied().unwrap_or_default()
    }

    /// Steps a second.
    pub(crate) fn rate(&self) -> R {
        R::from_int(self.settings().rate as i32)
    }

    /// By default, the whole envelope.
    pub(crate) fn bounds(&self) -> Aabb<R> {
        let (low, high) = Quantity::Position.range();
        self.bounds.first().copied().unwrap_or(Aabb::new(Vec3::splat(low), Vec3::splat(high)))
    }

    pub(crate) fn set_settings(&mut self, settings: &Settings<R>) {
        self.settings.clear();
        reserved(self.settings.push(*settings));
    }

    pub(crate) fn set_bounds(&mut self, bounds: &Aabb<R>) {
        self.bounds.clear();
        reserved(self.bounds.push(*bounds));
    }
}
