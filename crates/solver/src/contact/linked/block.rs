//! Solves all the rows of one contact at once: its points as a complementarity problem, with friction
//! eliminated from that for as long as it sticks.

use core::array::from_fn;

use instep_math::Vec2;

use super::{LinkContact, drift, lengths, sum};
use crate::algebra::bounded::{Divisor, clamp_abs, held, mul, sum_of_products};
use crate::algebra::{Ldl, Spatial, SpatialMatrix, Subset, projected, regularisation, within_disc};
use crate::contact::{Contact, MAX_POINTS};
use crate::multibody::{Pair, Pass};
use crate::scalar::{Scalar, from_coefficient};
use crate::softness::fraction;
use crate::tuning::{CONTACT_SOFTNESS, MAX_LINK_IMPULSE, MAX_POINT_PIVOTS};

/// The axes of sliding, of twisting and of rolling.
const SLIDE: usize = 1;
const TWIST: usize = 3;
const ROLL: usize = 4;

impl<R: Scalar> LinkContact<R> {
    /// Solves its rows at a relative `velocity`, and returns the change of impulse if there is one.
    pub(crate) fn solve(
        &mut self,
        contact: &Contact<R>,
        (pass, biases): (Pass, [R; MAX_POINTS]),
        velocity: Spatial<R>,
        mobility: impl FnOnce(&Pair<R>) -> SpatialMatrix<R>,
    ) -> Option<Spatial<R>> {
        self.before = self.impulses;
        let (count, speeds) = (contact.point_count(), self.local(velocity));
        let is_clear = |point: usize| self.point_speed(point, speeds) + biases[point] >= R::ZERO;
        if self.impulses == self.impulses.map(|_| R::ZERO) && (0..count).all(is_clear) {
            self.pressure = R::ZERO;
            return None;
        }
        let [_, _, twists, rolls, _] =
            lengths(contact, self.twist_length).map(|length| length > R::ZERO);
        // Friction that was left as it was would fling a light foot once its load had gone.
        let (rubs, tilts) = (pass != Pass::Restitution, count > 1 || rolls);
        let [normal, along, across] = self.directions;
        let whole = mobility(&self.pair);
        let matrix = projected(
            &whole,
            &[normal, along, across, normal, along, across],
            [true, rubs, rubs, rubs && twists, tilts, tilts],
        );
        let is_soft =
            pass == Pass::Solve && contact.separation().is_some_and(|least| least <= R::ZERO);
        let rows = Rows {
            matrix,
            floors: whole.traces().map(regularisation),
            speeds: Spatial::from_array(speeds),
            loaded: self.on_axes(&self.before),
            points: Points { count, biases, is_soft },
        };
        if pass == Pass::Compression {
            self.absorbed = R::ZERO;
        }
        if !rubs {
            self.rebound(&rows, contact);
        } else if pass == Pass::Skid {
            let so_far = core::mem::replace(&mut self.impulses.friction, [R::ZERO; 5]);
            self.solve_friction(&Rows { loaded: self.on_axes(&self.impulses), ..rows }, contact);
            self.impulses
                .friction
                .iter_mut()
                .zip(so_far)
                .for_each(|(impulse, old)| *impulse += old);
        } else if !self.stick(&rows, contact) {
            self.impulses = self.before;
            self.solve_points(&rows);
            self.solve_friction(&rows, contact);
            self.solve_points(&rows);
        }
        match pass {
            Pass::Relax => self.pressure = mul(sum(self.impulses.normal), matrix.0[0][0]),
            Pass::Compression => self.absorbed = sum(self.impulses.normal),
            _ => {}
        }
        self.since(&self.before)
    }

    /// Newton's restitution. Between two bodies that move it is held to Poisson's, `e` times the impulse
    /// that stops the points, or one that a wall has braced would throw the other off too fast.
    fn rebound(&mut self, rows: &Rows<R>, contact: &Contact<R>) {
        if self.most == R::ZERO {
            let mobility = Divisor::new(rows.matrix.0[0][0].max(R::ZERO) + rows.floors[0]);
            let stop =
                sum(self.impulses.normal) + mobility.divide(-rows.speeds.linear.x).max(R::ZERO);
            self.most = mul(stop, R::ONE + from_coefficient(contact.restitution()));
        }
        self.solve_points(rows);
        let total = sum(self.impulses.normal);
        if total > self.most && rows.points.biases.iter().any(|&bias| bias < R::ZERO) {
            let part = Divisor::new(total).divide(self.most);
            self.impulses.normal = self.impulses.normal.map(|impulse| mul(impulse, part));
        }
    }

    /// Solves the points and friction together, on the guess that nothing slips, and returns whether
    /// that was right. In turn they would take many sweeps, where friction tips a light foot.
    fn stick(&mut self, rows: &Rows<R>, contact: &Contact<R>) -> bool {
        let [.., twist_length, rolling, _] = lengths(contact, self.twist_length);
        if rolling > R::ZERO {
            return false;
        }
        let ([linear, angular], mut matrix) = (rows.floors, rows.matrix);
        let rubbing = |[_, along, across, twist, ..]: [R; 6]| [along, across, twist];
        matrix.add_to_diagonal(rows.floors);
        let is_held = [true, true, twist_length > R::ZERO];
        let held = Ldl::new(
            [matrix.0[SLIDE], matrix.0[SLIDE + 1], matrix.0[TWIST]].map(rubbing),
            is_held,
            [linear, linear, angular],
        );

        // The Schur complement: the points' axes as they are once friction has answered.
        let tilts = rows.points.count > 1;
        let pressing = Subset::new([true, false, false, false, tilts, tilts]);
        let slip =
            held.solve(rubbing((rows.speeds - Spatial::from_array(drift(contact))).to_array()));
        let (mut reduced, mut speeds, mut answers) =
            (*rows, rows.speeds.to_array(), [[R::ZERO; 3]; 6]);
        for axis in pressing.clone() {
            let row = rubbing(matrix.0[axis]);
            (answers[axis], speeds[axis]) =
                (held.solve(row), speeds[axis] - sum_of_products(row, slip));
            for other in pressing.up_to(axis) {
                reduced.matrix.set(
                    axis,
                    other,
                    rows.matrix.0[axis][other] - sum_of_products(row, answers[other]),
                );
            }
        }
        reduced.speeds = Spatial::from_array(speeds);
        self.solve_points(&reduced);

        let [normal, .., roll, pitch] = (self.on_axes(&self.impulses) - rows.loaded).to_array();
        for row in 0..3 {
            let answer = [answers[0][row], answers[ROLL][row], answers[ROLL + 1][row]];
            self.impulses.friction[row] -=
                slip[row] + sum_of_products(answer, [normal, roll, pitch]);
        }
        let [along, across, twist, ..] = self.impulses.friction;
        let limit = self.limit(from_coefficient(contact.material[0]));
        Vec2::new(along, across).length_squared_wide() <= limit.wide_mul(limit)
            && twist.abs() <= self.limit(twist_length)
    }

    /// The most impulse of a friction with this coefficient or length.
    #[inline]
    fn limit(&self, friction: R) -> R {
        mul((sum(self.impulses.normal) - self.absorbed).max(R::ZERO), friction)
            .min(R::of(MAX_LINK_IMPULSE))
    }

    /// The velocity on each axis, under the impulses as they are now.
    #[inline]
    fn speeds(&self, rows: &Rows<R>) -> [R; 6] {
        let mut speeds = rows.speeds;
        let changes = (self.on_axes(&self.impulses) - rows.loaded).to_array();
        for (&row, change) in rows.matrix.0.iter().zip(changes) {
            if change != R::ZERO {
                speeds = speeds + Spatial::from_array(row).scaled(change);
            }
        }
        speeds.to_array()
    }

    fn solve_points(&mut self, rows: &Rows<R>) {
        let impulses = self.rigid_impulses(rows);
        let scale =
            if rows.points.is_soft { fraction(CONTACT_SOFTNESS.mass_scale) } else { R::ONE };
        self.impulses.normal =
            impulses.map(|impulse| mul(R::of(MAX_LINK_IMPULSE).min(impulse), scale));
    }

    /// Finds `λ ≥ 0` with `A λ + q ≥ 0` and `λ · (A λ + q) = 0`, by Murty's principal pivoting.
    ///
    /// Four points have only three ways to move. A little is added to the diagonal of `A`, which
    /// picks the solution nearest to the last.
    fn rigid_impulses(&self, rows: &Rows<R>) -> [R; MAX_POINTS] {
        let (speeds, old, Points { count, biases, .. }) =
            (self.speeds(rows), self.impulses.normal, rows.points);
        if count == 1 {
            let [[mobility, ..], ..] = rows.matrix.0;
            let mobility = Divisor::new(mobility.max(R::ZERO) + rows.floors[0]);
            let impulse = old[0] - mobility.divide(speeds[0] + biases[0]);
            return [impulse.max(R::ZERO), R::ZERO, R::ZERO, R::ZERO];
        }
        let mut matrix = [[R::ZERO; MAX_POINTS]; MAX_POINTS];
        let (mut floors, mut excess, mut pushes) = (matrix[0], matrix[0], [false; MAX_POINTS]);
        for point in (0..MAX_POINTS).take(count) {
            let ([roll, pitch], [first, .., fifth, sixth]) = (self.levers[point], rows.matrix.0);
            let entry = |axis: usize| {
                first[axis] + sum_of_products([fifth[axis], sixth[axis]], [roll, pitch])
            };
            let response = [entry(0), R::ZERO, R::ZERO, R::ZERO, entry(ROLL), entry(ROLL + 1)];
            matrix[point] = from_fn(|other| held(self.point_speed(other, response)));
            floors[point] = regularisation(matrix[point][point]).max(rows.floors[0]);
            matrix[point][point] += floors[point];
            excess[point] = self.point_speed(point, speeds) + biases[point];
            pushes[point] = old[point] > R::ZERO || excess[point] < R::ZERO;
        }
        // It solves for the change, so that rounding cannot shift a steady load among the points.
        let speed = |point: usize, impulses: [R; MAX_POINTS]| {
            let point = point % MAX_POINTS;
            excess[point] + sum_of_products(matrix[point], from_fn(|at| impulses[at] - old[at]))
        };
        let mut dropped = None;
        for _ in 0..MAX_POINT_PIVOTS {
            let kept = from_fn(|point| if pushes[point] { old[point] } else { R::ZERO });
            let cuts = Ldl::new(matrix, pushes, floors).solve(from_fn(|point| speed(point, kept)));
            let impulses = from_fn(|point| kept[point] - cuts[point]);
            let is_wrong = |&point: &usize| match pushes[point] {
                true => impulses[point] < R::ZERO,
                // Only rounding can call back the point that has just been dropped.
                false => dropped != Some(point) && speed(point, impulses) < R::ZERO,
            };
            match (0..MAX_POINTS).take(count).find(is_wrong) {
                Some(point) => {
                    (dropped, pushes[point]) = (pushes[point].then_some(point), !pushes[point])
                }
                None => return impulses,
            }
        }
        old
    }

    /// About the normal, against rolling, and then along the tangents.
    fn solve_friction(&mut self, rows: &Rows<R>, contact: &Contact<R>) {
        let [_, _, twist_length, rolling, _] = lengths(contact, self.twist_length);
        if twist_length > R::ZERO {
            let mobility = Divisor::new(rows.matrix.0[TWIST][TWIST].max(R::ZERO) + rows.floors[1]);
            let free =
                self.impulses.friction[TWIST - 1] - mobility.divide(self.speeds(rows)[TWIST]);
            self.impulses.friction[TWIST - 1] = clamp_abs(free, self.limit(twist_length));
        }
        if rolling > R::ZERO {
            self.solve_disc::<ROLL>(rows, [R::ZERO; 2], self.limit(rolling));
        }
        let drift = contact.extras.map_or([R::ZERO; 2], |extras| extras.drift);
        self.solve_disc::<SLIDE>(rows, drift, self.limit(from_coefficient(contact.material[0])));
    }

    /// Friction on two axes: the impulse within a disc that leaves the least energy.
    fn solve_disc<const AXIS: usize>(&mut self, rows: &Rows<R>, drift: [R; 2], limit: R) {
        let (speeds, matrix, floor) = (self.speeds(rows), &rows.matrix.0, rows.floors[AXIS / 3]);
        let diagonal = [AXIS, AXIS + 1].map(|axis| matrix[axis][axis].max(R::ZERO) + floor);
        // Over its trace, the matrix is of pure numbers and a slip is an impulse.
        let trace = Divisor::new(diagonal[0] + diagonal[1]);
        let [p, q, r] =
            [diagonal[0], matrix[AXIS][AXIS + 1], diagonal[1]].map(|entry| trace.divide(entry));
        let slip =
            [speeds[AXIS] - drift[0], speeds[AXIS + 1] - drift[1]].map(|slip| trace.divide(slip));
        let old = [self.impulses.friction[AXIS - 1], self.impulses.friction[AXIS]];
        let wanted = Vec2::new(
            sum_of_products([p, q], old) - slip[0],
            sum_of_products([q, r], old) - slip[1],
        );
        let impulse = within_disc([p, q, r], wanted, limit);
        (self.impulses.friction[AXIS - 1], self.impulses.friction[AXIS]) = (impulse.x, impulse.y);
    }
}

/// The six axes during one visit.
#[derive(Clone, Copy)]
struct Rows<R> {
    /// The change of velocity on each, for an impulse on each.
    matrix: SpatialMatrix<R>,
    /// What to add to its diagonal, along and about the axes.
    floors: [R; 2],
    /// The velocity on each, under the impulses `loaded`.
    speeds: Spatial<R>,
    loaded: Spatial<R>,
    points: Points<R>,
}

#[derive(Clone, Copy)]
struct Points<R> {
    count: usize,
    /// What to add to each one's speed.
    biases: [R; MAX_POINTS],
    /// Whether they are a spring, and not rigid.
    is_soft: bool,
}
