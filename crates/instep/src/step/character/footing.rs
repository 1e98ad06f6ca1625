//! What a character can stand on, and how it walks over that and up steps.

use instep_math::Vec3;
use instep_solver::Scalar;

use super::controller::Controller;
use super::planes::nearest_allowed;
use super::probe::Obstacle;
use super::slide::{SlideMode, Stance};
use crate::base::storage::Storage;
use crate::base::tolerance::{GRAZING_COSINE, PLANE_SLOP, SEAM_HEIGHT, SKIN};
use crate::definitions::Ground;

impl<R: Scalar, S: Storage> Controller<'_, R, S> {
    #[inline]
    pub(super) fn is_gentle(&self, normal: Vec3<R>) -> bool {
        normal.dot(self.up) >= self.least_cosine
    }

    /// Walks along the ground at full pace, and over a step if that gets it nearer to where it is going.
    pub(super) fn walk_on(
        &self,
        start: Stance<R>,
        wanted: Vec3<R>,
        ground: &Ground<R>,
    ) -> Stance<R> {
        let level = wanted.reject_from_normalized(self.up).component_mul(self.freedom);
        let Some((heading, length)) = level.try_normalize_and_length() else { return start };
        let slope = heading - self.up * (heading.dot(ground.normal) / self.up.dot(ground.normal));
        let wanted = slope.normalize_or(heading) * length;
        let plain = self.slide(start.clone(), wanted, SlideMode::Walking);

        let left = (wanted - (plain.shift - start.shift)).reject_from_normalized(self.up);
        match left.try_normalize_and_length() {
            Some(blocked)
                if blocked.1 > R::of(PLANE_SLOP) && self.controls.step_height > R::ZERO =>
            {
                self.step_up(&start, level, blocked, ground).unwrap_or(plain)
            }
            _ => plain,
        }
    }

    /// Goes up, across and down. A plain walk would fall `short` by so much, in the direction `inward`.
    fn step_up(
        &self,
        start: &Stance<R>,
        level: Vec3<R>,
        (inward, short): (Vec3<R>, R),
        ground: &Ground<R>,
    ) -> Option<Stance<R>> {
        // A rim that is `d` under the side of a ball bears on it at a cosine of `sqrt(2 d / r)`. The first
        // move onto one goes far enough for twice the least cosine: about a millimetre.
        let cosine = R::of(GRAZING_COSINE) * R::TWO;
        let entry = cosine * cosine * R::HALF * (self.probe.capsule.radius + R::of(SKIN));
        let is_on_rim = start.touching().any(|each| {
            (each.collider, each.part) == (ground.collider, ground.part)
                && !self.is_gentle(each.normal)
        });
        let further = if is_on_rim { R::ZERO } else { (entry - short).max(R::ZERO) };

        let raised =
            self.slide(start.clone(), self.up * self.controls.step_height, SlideMode::Free);
        let lift = (raised.shift - start.shift).dot(self.up);
        let across = self.slide(raised, level + inward * further, SlideMode::Walking);
        let gain = (across.shift - start.shift - level).dot(inward) + short;
        let (stepped, top) = (gain > R::of(PLANE_SLOP) * R::HALF)
            .then(|| self.settle(&across, lift + R::of(SKIN)))??;
        let rise = (top.point - ground.point).dot(self.up);
        (rise <= self.controls.step_height + R::of(SEAM_HEIGHT)).then_some(stepped)
    }

    /// Lowers the character onto ground within `depth`, if there is any.
    pub(super) fn settle(&self, stance: &Stance<R>, depth: R) -> Option<(Stance<R>, Ground<R>)> {
        if let Some(ground) = self.best_ground(stance.shift, stance.touching()) {
            return Some((stance.clone(), ground));
        }
        // A thinner core would slip past a rim that the character is only just over.
        let drop = (self.up * -(depth + R::of(SKIN))).component_mul(self.freedom);
        let stop =
            self.probe.sweep(stance.shift, drop, R::of(SKIN) - R::of(SEAM_HEIGHT) * R::HALF)?;
        let lowered = self.perch(self.stance(stance.shift + drop * stop.fraction));
        self.ground(&lowered).map(|ground| (lowered, ground))
    }

    /// Lifts the character until it has its whole skin under it. To back out along the normal would
    /// push it off a rim faster than it might walk on.
    fn perch(&self, stance: Stance<R>) -> Stance<R> {
        let lifts = stance.obstacles.iter().filter(|each| !each.is_dynamic).filter_map(|each| {
            let (rise, depth) = (each.normal.dot(self.up), R::of(SKIN) - each.distance);
            (rise > R::of(GRAZING_COSINE) && depth > R::of(PLANE_SLOP) * R::HALF)
                .then(|| depth.min(R::of(SEAM_HEIGHT)) / rise)
        });
        match lifts.reduce(R::max) {
            Some(lift) => self.slide(stance, self.up * lift, SlideMode::Free),
            None => stance,
        }
    }

    pub(super) fn ground(&self, stance: &Stance<R>) -> Option<Ground<R>> {
        self.best_ground(stance.shift, stance.obstacles.iter())
    }

    /// The most level of the obstacles that can be stood on: gentle slopes, and the rims of steps.
    /// Failing those, a crease.
    pub(super) fn best_ground<'o>(
        &self,
        shift: Vec3<R>,
        obstacles: impl Iterator<Item = &'o Obstacle<R>> + Clone,
    ) -> Option<Ground<R>> {
        let is_gentle = |normal: &Vec3<R>| self.is_gentle(*normal);
        let grounds = obstacles.clone().filter_map(|obstacle| {
            let rise = obstacle.normal.dot(self.up);
            let height = (obstacle.point - self.probe.capsule.foot - shift).dot(self.up);
            let is_step = height <= self.controls.step_height && rise > R::of(GRAZING_COSINE);
            let top = is_step.then(|| self.probe.top_of(obstacle, self.up)).flatten();
            let normal = top.filter(is_gentle).or(Some(obstacle.normal).filter(is_gentle))?;
            Some((rise, Ground { normal, ..obstacle.hit() }))
        });
        let best = grounds.max_by_key(|(rise, _)| rise.order_key());
        best.map(|(_, ground)| ground).or_else(|| self.crease(obstacles))
    }

    /// Slopes that are each too steep are ground if they hold the character up together. Their normal
    /// is then the direction of all that they give against its weight.
    fn crease<'o>(
        &self,
        obstacles: impl Iterator<Item = &'o Obstacle<R>> + Clone,
    ) -> Option<Ground<R>> {
        obstacles.clone().nth(1)?;
        let limits = self.limits(obstacles.clone(), SlideMode::Free, |_| R::ZERO);
        let (normal, bearing) =
            (nearest_allowed(-self.up, &limits)? + self.up).try_normalize_and_length()?;
        let lowest = obstacles.max_by_key(|each| each.normal.dot(self.up).order_key())?;
        (bearing >= self.least_cosine).then(|| Ground { normal, ..lowest.hit() })
    }
}
