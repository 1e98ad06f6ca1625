//! Moves contacts into the lanes and back.

use instep_math::Vec3;

use super::rows::{GripRows, Pair, Rows, tangents};
use super::{Contact, MAX_POINTS};
use crate::body::{Body, Shares};
use crate::colour;
use crate::lanes::{Column, LANES, Single, spread};
use crate::scalar::{Scalar, Word, coefficient, from_coefficient};
use crate::settings::{Clock, Settings};
use crate::tuning::{MAX_LENGTH, MAX_PUSH_SPEED};

/// Room for a few contacts during a step: eight, or one on a target without vector registers.
/// `W` is [`Scalar::Word`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(lanes, repr(C, align(32)))]
pub struct ContactScratch<W> {
    pub(crate) slots: [Column<u32>; 2],
    pub(crate) rows: Rows<Column<W>>,
    /// Each point's separation over a substep.
    pub(crate) gaps: [Column<W>; MAX_POINTS],
    /// Each point's impulse in this substep.
    pub(crate) pushes: [Column<W>; MAX_POINTS],
    /// The sum of those over the substeps so far.
    pub(crate) pushed: [Column<W>; MAX_POINTS],
    /// Impulses of friction in this substep, in the order of [`Contact`]'s.
    pub(crate) grips: [Column<W>; 5],
    pub(crate) gripped: [Column<W>; 5],
    pub(crate) drift: [Column<W>; 2],
    /// The speed at which an overlap is pushed apart at most, negated.
    pub(crate) push_floor: Column<W>,
    /// The speed above which an impact bounces, negated.
    pub(crate) bounce_floor: Column<W>,
    pub(crate) restitution: Column<W>,
    pub(crate) roll: GripRows<Column<W>, 2>,
    pub(crate) contacts: Column<u32>,
    pub(crate) needs: Needs,
}

/// The work that some lane of a batch needs. In the other lanes it changes nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Needs {
    pub(crate) lanes: u8,
    pub(crate) points: u8,
    pub(crate) twist: bool,
    pub(crate) roll: bool,
    pub(crate) bounce: bool,
    /// A body's share is left out of the rows, to be given after the lanes.
    pub(crate) faint: bool,
}

impl<W: Word> ContactScratch<W> {
    /// All zero bytes. A step does not care what its scratch holds.
    pub const EMPTY: Self = {
        let zero = [W::ZERO; LANES];
        Self {
            slots: [[0; LANES]; 2],
            rows: Rows::filled(zero),
            gaps: [zero; MAX_POINTS],
            pushes: [zero; MAX_POINTS],
            pushed: [zero; MAX_POINTS],
            grips: [zero; 5],
            gripped: [zero; 5],
            drift: [zero; 2],
            push_floor: zero,
            bounce_floor: zero,
            restitution: zero,
            roll: GripRows::filled(zero),
            contacts: [0; LANES],
            needs: Needs {
                lanes: 0,
                points: 0,
                twist: false,
                roll: false,
                bounce: false,
                faint: false,
            },
        }
    };

    /// How many elements a step needs for this many active contacts.
    pub const fn needed(contacts: usize) -> usize {
        colour::batches_for(contacts)
    }

    /// Readies a batch whose first `lanes` contacts are about to be written.
    pub(crate) fn open(&mut self, lanes: usize) {
        if lanes < LANES {
            *self = Self::EMPTY;
        }
        self.needs = Needs { lanes: lanes as u8, ..Self::EMPTY.needs };
        (self.pushed, self.gripped) = (Self::EMPTY.pushed, Self::EMPTY.gripped);
    }
}

impl<W: Word> Default for ContactScratch<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<W: Word, const N: usize> GripRows<Column<W>, N> {
    #[inline(always)]
    fn write(&mut self, lane: usize, rows: &GripRows<W, N>) {
        let levers = self.levers.as_flattened_mut().as_flattened_mut();
        spread(levers, lane, rows.levers.as_flattened().as_flattened());
        self.gain[lane & (LANES - 1)] = rows.gain;
        self.limit[lane & (LANES - 1)] = rows.limit;
    }
}

impl<W: Word> Rows<Column<W>> {
    #[inline(always)]
    pub(super) fn write(&mut self, lane: usize, rows: &Rows<W>, points: usize) {
        spread(self.directions.as_flattened_mut(), lane, rows.directions.as_flattened());
        spread(self.linear_shares.as_flattened_mut(), lane, rows.linear_shares.as_flattened());
        spread(&mut self.spin_shares, lane, &rows.spin_shares);
        for (column, row) in self.points.iter_mut().zip(&rows.points).take(points) {
            spread(column.levers.as_flattened_mut(), lane, row.levers.as_flattened());
            column.gain[lane & (LANES - 1)] = row.gain;
            column.blend[lane & (LANES - 1)] = row.blend;
        }
        self.slide.write(lane, &rows.slide);
        self.twist.write(lane, &rows.twist);
    }
}

impl<R: Scalar> Contact<R> {
    pub(crate) fn group(&self) -> u8 {
        self.prepared.0.group
    }

    pub(crate) fn set_group(&mut self, group: u8) {
        self.prepared.0.group = group;
    }

    /// No speed that it brings to the lanes reaches two to this power.
    #[inline]
    pub(crate) fn peak_exponent(&self, clock: &Clock<R>) -> i32 {
        let larger = |most: R::Word, word: &R::Word| Single(most).larger(word.magnitude());
        let impulse = self.pushes.iter().chain(&self.grips).fold(R::Word::ZERO, larger);
        let impulse = R::from_word(impulse, self.flags.bits.into());
        let distance = self.separations.iter().fold(R::ZERO, |most, gap| most.max(gap.abs()));
        // A gap is only ever added to, so it may take a quarter of the range.
        let gap = distance * (clock.substep_rate * instep_math::lit!(1.0 / 16.0));
        let drift =
            self.extras.map_or(R::ZERO, |extras| extras.drift[0].abs() + extras.drift[1].abs());
        impulse.max(gap).max(drift).exponent() + 1
    }

    /// Writes a lane of `batch`, with speeds of `bits` fraction bits.
    #[inline]
    pub(crate) fn enter_lanes(
        &mut self,
        bodies: [&Body<R>; 2],
        (batch, lane): (&mut ContactScratch<R::Word>, usize),
        bits: u32,
        (settings, clock): (&Settings<R>, &Clock<R>),
    ) {
        let (lane, zero) = (lane & (LANES - 1), R::Word::ZERO);
        // Lanes are written in order, and none has more points than the first.
        batch.needs.points = batch.needs.points.max(self.flags.count);
        let count = batch.needs.points.into();
        self.write_rows(bodies, (&mut batch.rows, lane), count);
        spread(&mut batch.slots, lane, &[bodies[0].slot.0, bodies[1].slot.0]);
        let is_left_out = |side: usize| {
            batch.rows.spin_shares[side][lane] == zero && bodies[side].yields_in_step()
        };
        batch.needs.faint |= is_left_out(0) || is_left_out(1);

        let scale = self.row_scale();
        let speed =
            |value: R| if self.flags.halvings == 0 { value } else { value * scale }.to_word(bits);
        let rescaled = |word: R::Word| word.rescaled(self.flags.bits.into(), bits);
        let sources = self.separations.into_iter().zip(self.pushes);
        for ((gap, push), (separation, warm)) in
            batch.gaps.iter_mut().zip(&mut batch.pushes).zip(sources).take(count)
        {
            (gap[lane], push[lane]) = (speed(separation * clock.substep_rate), rescaled(warm));
        }

        let mut grips = self.grips.map(rescaled);
        if batch.rows.twist.limit[lane] > zero {
            batch.needs.twist = true;
        } else {
            grips[2] = zero;
        }
        match self.roll_rows(bodies) {
            Some(roll) => {
                if !core::mem::replace(&mut batch.needs.roll, true) {
                    batch.roll = ContactScratch::EMPTY.roll;
                }
                batch.roll.write(lane, &roll);
            }
            None => (grips[3], grips[4]) = (zero, zero),
        }
        spread(&mut batch.grips, lane, &grips);
        spread(
            &mut batch.drift,
            lane,
            &self.extras.map_or([zero; 2], |extras| extras.drift.map(speed)),
        );
        batch.push_floor[lane] = speed(-R::of(MAX_PUSH_SPEED));
        batch.restitution[lane] = self.material[1];
        if self.material[1] > zero {
            batch.needs.bounce = true;
            let most = R::from_word(R::Word::IMPULSE_LIMIT, bits);
            batch.bounce_floor[lane] = speed(-settings.bounce_speed.min(most));
        }
    }

    /// Few contacts resist rolling, so these rows are made each step rather than kept.
    #[inline]
    fn roll_rows(&self, bodies: [&Body<R>; 2]) -> Option<GripRows<R::Word, 2>> {
        let rolling =
            self.extras.map(|extras| extras.rolling).filter(|&length| length > R::ZERO)?;
        Some(Pair::new(bodies).turning_rows(tangents(self.normal()), rolling, self.row_scale()))
    }

    /// Keeps the impulses and separations that the lanes arrived at.
    #[inline]
    pub(crate) fn leave_lanes(
        &mut self,
        (batch, lane): (&ContactScratch<R::Word>, usize),
        bits: u32,
        clock: &Clock<R>,
    ) {
        let (lane, count) = (lane & (LANES - 1), self.point_count());
        let (quarter, farthest) = (Single(coefficient(R::HALF * R::HALF)), R::of(MAX_LENGTH));
        let mut pushed = Single(R::Word::ZERO);
        let sources = batch.gaps.iter().zip(&batch.pushes).zip(&batch.pushed);
        let targets = self.separations.iter_mut().zip(&mut self.pushes);
        for ((separation, warm), ((gap, push), total)) in targets.zip(sources).take(count) {
            *separation = R::from_word(gap[lane], bits) * clock.share * clock.step;
            if self.flags.halvings > 0 {
                let unit = R::ONE.scale_pow2(self.flags.halvings.min(30).into());
                *separation = separation.saturating_mul(unit);
            }
            *separation = separation.clamp(-farthest, farthest);
            *warm = push[lane].settled();
            pushed = pushed + Single(total[lane]) * quarter;
        }
        for (warm, grip) in self.grips.iter_mut().zip(&batch.grips) {
            *warm = grip[lane].settled();
        }
        (self.pushed, self.flags.bits) = (pushed.0.settled(), bits as u8);
    }

    /// The body whose share was too small for the lanes, if either's was, and the change of
    /// velocity and of angular velocity that it is owed.
    #[cold]
    pub(crate) fn faint_change(
        &self,
        bodies: [&Body<R>; 2],
        (batch, lane): (&ContactScratch<R::Word>, usize),
        bits: u32,
    ) -> Option<(u32, [Vec3<R>; 2])> {
        let (rows, shares) = (&batch.rows, Shares::in_step(bodies).each);
        let side = usize::from(shares[0] > shares[1]);
        let share = Some(shares[side]).filter(|&share| Shares::is_faint(share))?;
        let along = |columns: &[Column<R::Word>; 3], impulse: &Column<R::Word>| {
            let direction = columns.map(|column| from_coefficient::<R>(column[lane & (LANES - 1)]));
            Vec3::from_array(direction) * R::from_word(impulse[lane & (LANES - 1)], bits)
        };
        let [normal, first, second] = &rows.directions;
        let mut push = along(first, &batch.gripped[0]) + along(second, &batch.gripped[1]);
        let mut spin = Vec3::ZERO;
        for (row, pushed) in rows.points.iter().zip(&batch.pushed).take(self.point_count()) {
            push += along(normal, pushed);
            spin += along(&row.levers[side], pushed);
        }
        let grips = rows.slide.levers.iter().chain(&rows.twist.levers).chain(&batch.roll.levers);
        for (levers, gripped) in grips.zip(&batch.gripped) {
            spin += along(&levers[side], gripped);
        }
        let push = if side == 0 { -push } else { push } * share;
        Some((self.bodies[side], [push, bodies[side].basis().angular_velocity(spin * share)]))
    }
}
