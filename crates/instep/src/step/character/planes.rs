//! The nearest move to a wanted one that stays on the right side of a few planes.
//!
//! The answer is exact rather than iterated, which is why a character comes to a dead stop in a
//! corner of any angle.

use instep_math::{Real, Vec3};

use crate::base::tolerance::{PARALLEL_PLANES, PLANE_SLOP};

/// A move `m` is allowed if `normal · m >= least`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Limit<R> {
    /// Of unit length.
    pub(super) normal: Vec3<R>,
    /// In metres: negative where there is room to spare.
    pub(super) least: R,
}

impl<R: Real> Limit<R> {
    pub(super) fn shortfall(&self, motion: Vec3<R>) -> R {
        self.least - self.normal.dot(motion)
    }
}

/// `None` if the limits leave no room at all.
///
/// The nearest point of a polyhedron is on a face, an edge or a corner, so this tries each.
pub(super) fn nearest_allowed<R: Real>(wanted: Vec3<R>, limits: &[Limit<R>]) -> Option<Vec3<R>> {
    let allows =
        |motion: Vec3<R>| limits.iter().all(|limit| limit.shortfall(motion) <= R::of(PLANE_SLOP));
    if allows(wanted) {
        return Some(wanted);
    }
    let blocking = limits.iter().filter(|limit| limit.shortfall(wanted) > R::ZERO);
    let on_a_face = blocking
        .map(|limit| wanted + limit.normal * limit.shortfall(wanted))
        .find(|&motion| allows(motion));
    if on_a_face.is_some() {
        return on_a_face;
    }
    let mut best: Option<Vec3<R>> = None;
    let mut consider = |motion: Vec3<R>| {
        if allows(motion)
            && best.is_none_or(|best| {
                motion.distance_squared_wide(wanted) < best.distance_squared_wide(wanted)
            })
        {
            best = Some(motion);
        }
    };
    for (index, a) in limits.iter().enumerate() {
        for (offset, b) in limits.iter().enumerate().skip(index + 1) {
            let Some((on_edge, along)) = onto_edge(wanted, a, b) else { continue };
            consider(on_edge);
            for c in limits.iter().skip(offset + 1) {
                let slope = c.normal.dot(along);
                if slope.abs() > R::of(PARALLEL_PLANES) {
                    consider(on_edge + along * (c.shortfall(on_edge) / slope));
                }
            }
        }
    }
    best
}

/// The nearest point on the line where two planes meet, and that line's direction.
fn onto_edge<R: Real>(wanted: Vec3<R>, a: &Limit<R>, b: &Limit<R>) -> Option<(Vec3<R>, Vec3<R>)> {
    let (across, sine) = b.normal.reject_from_normalized(a.normal).try_normalize_and_length()?;
    let on_a = wanted + a.normal * a.shortfall(wanted);
    (sine > R::of(PARALLEL_PLANES))
        .then(|| (on_a + across * (b.shortfall(on_a) / sine), a.normal.cross(across)))
}

#[cfg(test)]
mod tests {
    use instep_math::Rng;

    use super::*;

    /// Hildreth's method: slow to converge, but another algorithm for the same projection.
    fn by_iteration(wanted: Vec3<f64>, limits: &[Limit<f64>; 5]) -> Vec3<f64> {
        let (mut motion, mut pushes) = (wanted, [0.0; 5]);
        for _ in 0..20_000 {
            for (limit, push) in limits.iter().zip(&mut pushes) {
                let change = limit.shortfall(motion).max(-*push);
                (*push, motion) = (*push + change, motion + limit.normal * change);
            }
        }
        motion
    }

    #[test]
    fn the_nearest_allowed_move_is_the_one_that_iteration_converges_to() {
        let mut rng = Rng::new(5);
        for _ in 0..200 {
            let limits =
                [(); 5].map(|()| Limit { normal: rng.direction(), least: rng.range(-0.2, 0.0) });
            let wanted = rng.in_cube(1.0);
            let exact = nearest_allowed(wanted, &limits).unwrap();
            assert!(
                exact.abs_diff_eq(by_iteration(wanted, &limits), 1e-3),
                "{wanted} against {limits:?}"
            );
        }
    }
}
