//! Moves contacts into the lanes and back.

use instep_math::Vec3;

use super::rows::{FrictionRows, Pair, Rows, tangents};
use super::{Contact, LINKED, MAX_POINTS, Outcome};
use crate::body::{Body, MassRatios};
use crate::lanes::{Column, LANES, Lanes, Single, spread};
use crate::scalar::{Scalar, Word, coefficient, from_coefficient};
use crate::settings::{Clock, Settings};
use crate::softness::fraction;
use crate::tuning::{CONTACT_SOFTNESS, MAX_CONTACT_BIAS, MAX_LENGTH};

/// A contact in each lane.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(lanes, repr(C, align(32)))]
pub(crate) struct ContactBatch<W> {
    pub(crate) slots: [Column<u32>; 2],
    pub(crate) rows: Rows<Column<W>>,
    /// Each point's separation over the length of a substep, `C / h`.
    pub(crate) gaps: [Column<W>; MAX_POINTS],
    /// Each point's impulse in this substep.
    pub(crate) normal_impulses: [Column<W>; MAX_POINTS],
    /// The sum of those over the substeps so far.
    pub(crate) total_normal: [Column<W>; MAX_POINTS],
    /// Impulses of friction in this substep, in the order of [`Contact`]'s.
    pub(crate) friction_impulses: [Column<W>; 5],
    pub(crate) total_friction: [Column<W>; 5],
    pub(crate) drift: [Column<W>; 2],
    /// The speed at which an overlap is pushed apart at most, negated.
    pub(crate) min_bias: Column<W>,
    /// The speed above which an impact bounces, negated.
    pub(crate) bounce_threshold: Column<W>,
    pub(crate) restitution: Column<W>,
    /// The [recoil](super::recoil) that the last pass saw.
    pub(crate) recoil: Column<W>,
    pub(crate) roll: FrictionRows<Column<W>, 2>,
    pub(crate) contacts: Column<u32>,
    pub(crate) outcomes: Column<Outcome>,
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
    /// A body's mass ratio is too small for the rows, so it takes its impulse after the lanes.
    pub(crate) deferred: bool,
    /// One body is so much the heavier that it may recoil.
    pub(crate) lopsided: bool,
}

impl Needs {
    const NONE: Self = Self {
        lanes: 0,
        points: 0,
        twist: false,
        roll: false,
        bounce: false,
        deferred: false,
        lopsided: false,
    };
}

impl<W: Word> ContactBatch<W> {
    pub(super) const EMPTY: Self = {
        let zero = [W::ZERO; LANES];
        Self {
            slots: [[0; LANES]; 2],
            rows: Rows::filled(zero),
            gaps: [zero; MAX_POINTS],
            normal_impulses: [zero; MAX_POINTS],
            total_normal: [zero; MAX_POINTS],
            friction_impulses: [zero; 5],
            total_friction: [zero; 5],
            drift: [zero; 2],
            min_bias: zero,
            bounce_threshold: zero,
            restitution: zero,
            recoil: zero,
            roll: FrictionRows::filled(zero),
            contacts: [0; LANES],
            outcomes: [Outcome::EMPTY; LANES],
            needs: Needs::NONE,
        }
    };

    /// Each lane that is in use, the index of its contact, and the slots of that one's bodies.
    #[inline(always)]
    pub(crate) fn lanes(&self) -> impl Iterator<Item = (usize, u32, [u32; 2])> + use<W> {
        let (contacts, [first, second]) = (self.contacts, self.slots);
        (0..usize::from(self.needs.lanes)).map(move |lane| {
            let lane = lane & (LANES - 1);
            (lane, contacts[lane], [first[lane], second[lane]])
        })
    }

    /// Readies a batch whose first `lanes` contacts are about to be written.
    pub(crate) fn open(&mut self, lanes: usize) {
        self.needs = Needs { lanes: lanes as u8, ..Needs::NONE };
    }

    #[inline]
    pub(super) fn clear_totals(&mut self) {
        (self.total_normal, self.total_friction) = ([[W::ZERO; _]; _], [[W::ZERO; _]; _]);
    }
}

impl<W: Word, const N: usize> FrictionRows<Column<W>, N> {
    #[inline(always)]
    fn write(&mut self, lane: usize, rows: &FrictionRows<W, N>) {
        let angular = self.angular.as_flattened_mut().as_flattened_mut();
        spread(angular, lane, rows.angular.as_flattened().as_flattened());
        self.effective_mass[lane & (LANES - 1)] = rows.effective_mass;
        self.limit[lane & (LANES - 1)] = rows.limit;
    }
}

impl<W: Word> Rows<Column<W>> {
    #[inline(always)]
    pub(super) fn write(&mut self, lane: usize, rows: &Rows<W>, points: usize) {
        spread(self.directions.as_flattened_mut(), lane, rows.directions.as_flattened());
        spread(self.linear_ratios.as_flattened_mut(), lane, rows.linear_ratios.as_flattened());
        spread(&mut self.spin_ratios, lane, &rows.spin_ratios);
        for (column, row) in self.points.iter_mut().zip(&rows.points).take(points) {
            spread(column.angular.as_flattened_mut(), lane, row.angular.as_flattened());
            column.effective_mass[lane & (LANES - 1)] = row.effective_mass;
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
        self.prepared.0.is_carried &= group < LINKED;
    }

    /// No speed that it brings to the lanes reaches two to this power.
    #[cfg_attr(lanes, inline(always))]
    pub(crate) fn peak_exponent(&self, clock: &Clock<R>) -> i32 {
        let larger = |most: R::Word, word: &R::Word| Single(most).larger(word.magnitude());
        let impulse =
            self.normal_impulses.iter().chain(&self.friction_impulses).fold(R::Word::ZERO, larger);
        let struck = if self.prepared.0.is_carried { &self.total_normal } else { &impulse };
        let impulse = R::from_word(larger(impulse, struck), self.flags.bits.into());
        let distance = self.separations.iter().fold(R::ZERO, |most, gap| most.max(gap.abs()));
        // A gap is only ever added to, so it may take a quarter of the range.
        let gap = distance * (clock.substep_rate * instep_math::lit!(1.0 / 16.0));
        let drift =
            self.extras.map_or(R::ZERO, |extras| extras.drift[0].abs() + extras.drift[1].abs());
        // The warm start doubles if its island halves its substeps.
        impulse.max(gap).max(drift).exponent() + 1 + i32::from(self.flags.refinement)
    }

    /// Writes a lane of `batch`, with speeds of `bits` fraction bits.
    #[cfg_attr(lanes, inline(always))]
    pub(crate) fn enter_lanes(
        &mut self,
        bodies: [&Body<R>; 2],
        (batch, lane): (&mut ContactBatch<R::Word>, usize),
        bits: u32,
        (settings, clock): (&Settings<R>, &Clock<R>),
    ) {
        let (lane, zero) = (lane & (LANES - 1), R::Word::ZERO);
        if self.flags.refinement != clock.refinement {
            self.refine(clock);
        }
        // Lanes are written in order, and none has more points than the first.
        batch.needs.points = batch.needs.points.max(self.flags.count);
        let count = batch.needs.points.into();
        self.write_rows(bodies, (&mut batch.rows, lane), count);
        spread(&mut batch.slots, lane, &[bodies[0].slot.0, bodies[1].slot.0]);
        let is_left_out = |side: usize| {
            batch.rows.spin_ratios[side][lane] == zero && bodies[side].is_movable_in_step()
        };
        batch.needs.deferred |= is_left_out(0) || is_left_out(1);
        let [first, second] = &batch.rows.spin_ratios;
        batch.needs.lopsided |= super::recoil::is_lopsided([first[lane], second[lane]]);

        let scale = self.row_scale();
        let speed =
            |value: R| if self.flags.halvings == 0 { value } else { value * scale }.to_word(bits);
        let rescaled = |word: R::Word| word.rescaled(self.flags.bits.into(), bits);
        let sources = self.separations.into_iter().zip(self.normal_impulses);
        for ((gap, impulse), (separation, warm)) in
            batch.gaps.iter_mut().zip(&mut batch.normal_impulses).zip(sources).take(count)
        {
            (gap[lane], impulse[lane]) = (speed(separation * clock.substep_rate), rescaled(warm));
        }

        let mut friction_impulses = self.friction_impulses.map(rescaled);
        if batch.rows.twist.limit[lane] > zero {
            batch.needs.twist = true;
        } else {
            friction_impulses[2] = zero;
        }
        match self.roll_rows(bodies) {
            Some(roll) => {
                if !core::mem::replace(&mut batch.needs.roll, true) {
                    batch.roll = const { ContactBatch::EMPTY.roll };
                }
                batch.roll.write(lane, &roll);
            }
            None => (friction_impulses[3], friction_impulses[4]) = (zero, zero),
        }
        spread(&mut batch.friction_impulses, lane, &friction_impulses);
        spread(
            &mut batch.drift,
            lane,
            &self.extras.map_or([zero; 2], |extras| extras.drift.map(speed)),
        );
        batch.min_bias[lane] = speed(-R::of(MAX_CONTACT_BIAS));
        batch.restitution[lane] = self.material[1];
        if self.material[1] > zero {
            batch.needs.bounce = true;
            let most = R::from_word(R::Word::IMPULSE_LIMIT, bits);
            batch.bounce_threshold[lane] = speed(-settings.bounce_speed.min(most));
        }
    }

    /// How many more times the substeps are doubled than when its impulses were found.
    pub(super) fn refined_by(&self, clock: &Clock<R>) -> i32 {
        i32::from(clock.refinement) - i32::from(self.flags.refinement)
    }

    /// Scales the warm start to a substep of another length.
    #[cold]
    fn refine(&mut self, clock: &Clock<R>) {
        let power = -self.refined_by(clock);
        for impulse in self.normal_impulses.iter_mut().chain(&mut self.friction_impulses) {
            *impulse = impulse.doubled(power);
        }
        self.flags.refinement = clock.refinement;
    }

    /// The overlap that the last step's mean load would cause, over the length of a substep.
    pub(super) fn sag(&self, clock: &Clock<R>) -> R {
        let mean = R::from_word(self.total_normal, self.flags.bits.into()) * clock.substep_fraction;
        mean * (fraction::<R>(CONTACT_SOFTNESS.sag) * instep_math::lit!(4))
    }

    /// Few contacts resist rolling, so these rows are made each step rather than kept.
    #[cfg_attr(lanes, inline(always))]
    fn roll_rows(&self, bodies: [&Body<R>; 2]) -> Option<FrictionRows<R::Word, 2>> {
        let rolling =
            self.extras.map(|extras| extras.rolling).filter(|&length| length > R::ZERO)?;
        Some(Pair::new(bodies).turning_rows(tangents(self.normal()), rolling, self.row_scale()))
    }

    /// Keeps the impulses and separations that the lanes arrived at.
    #[cfg_attr(lanes, inline(always))]
    pub(crate) fn leave_lanes(
        &mut self,
        (batch, lane): (&ContactBatch<R::Word>, usize),
        bits: u32,
        clock: &Clock<R>,
    ) {
        let (lane, count) = (lane & (LANES - 1), self.point_count());
        let (quarter, farthest) = (Single(coefficient(R::HALF * R::HALF)), R::of(MAX_LENGTH));
        let is_carried = core::mem::take(&mut self.prepared.0.is_carried);
        let mut total_normal = Single(R::Word::ZERO);
        let sources = batch.gaps.iter().zip(&batch.normal_impulses).zip(&batch.total_normal);
        let targets = self.separations.iter_mut().zip(&mut self.normal_impulses);
        for ((separation, warm), ((gap, impulse), total)) in targets.zip(sources).take(count) {
            *separation = R::from_word(gap[lane], bits) * clock.substep_fraction * clock.step;
            if self.flags.halvings > 0 {
                let unit = R::ONE.scale_pow2(self.flags.halvings.min(30).into());
                *separation = separation.saturating_mul(unit);
            }
            *separation = separation.clamp(-farthest, farthest);
            *warm = impulse[lane].settled();
            total_normal = total_normal + Single(total[lane]) * quarter;
        }
        for (warm, friction) in self.friction_impulses.iter_mut().zip(&batch.friction_impulses) {
            *warm = friction[lane].settled();
        }
        let earlier = (self.total_normal, self.total_slide, self.flags.bits);
        for (kept, total) in self.total_slide.iter_mut().zip(&batch.total_friction) {
            *kept = (Single(total[lane]) * quarter).0.settled();
        }
        (self.total_normal, self.flags.bits) = (total_normal.0.settled(), bits as u8);
        if is_carried {
            self.add_totals(earlier);
        }
    }

    /// Adds the impulses of an earlier part of the step, which have their own fraction bits.
    #[cold]
    fn add_totals(&mut self, (normal, slide, bits): (R::Word, [R::Word; 2], u8)) {
        let (own_bits, limit) = (self.flags.bits.into(), Single(R::Word::IMPULSE_LIMIT));
        let sum = |own: R::Word, earlier: R::Word, most| {
            (Single(own) + Single(earlier.rescaled(bits.into(), own_bits)))
                .clamp_abs(most)
                .0
                .settled()
        };
        let twice = limit + limit;
        self.total_normal = sum(self.total_normal, normal, twice + twice);
        for (own, earlier) in self.total_slide.iter_mut().zip(slide) {
            *own = sum(*own, earlier, twice);
        }
    }

    /// The body whose mass ratio was too small for the lanes, if either's was, and the change of
    /// velocity and of angular velocity that it is owed.
    #[cold]
    pub(crate) fn deferred_change(
        &self,
        bodies: [&Body<R>; 2],
        (batch, lane): (&ContactBatch<R::Word>, usize),
        bits: u32,
    ) -> Option<(u32, [Vec3<R>; 2])> {
        let (rows, mass_ratios) = (&batch.rows, MassRatios::in_step(bodies).each);
        let side = usize::from(mass_ratios[0] > mass_ratios[1]);
        let mass_ratio =
            Some(mass_ratios[side]).filter(|&mass_ratio| MassRatios::is_deferred(mass_ratio))?;
        let along = |columns: &[Column<R::Word>; 3], impulse: &Column<R::Word>| {
            let direction = columns.map(|column| from_coefficient::<R>(column[lane & (LANES - 1)]));
            Vec3::from_array(direction) * R::from_word(impulse[lane & (LANES - 1)], bits)
        };
        let [normal, first, second] = &rows.directions;
        let mut impulse =
            along(first, &batch.total_friction[0]) + along(second, &batch.total_friction[1]);
        let mut spin = Vec3::ZERO;
        for (row, total_normal) in
            rows.points.iter().zip(&batch.total_normal).take(self.point_count())
        {
            impulse += along(normal, total_normal);
            spin += along(&row.angular[side], total_normal);
        }
        let friction_impulses =
            rows.slide.angular.iter().chain(&rows.twist.angular).chain(&batch.roll.angular);
        for (angular, total_friction) in friction_impulses.zip(&batch.total_friction) {
            spin += along(&angular[side], total_friction);
        }
        let impulse = if side == 0 { -impulse } else { impulse } * mass_ratio;
        Some((
            self.bodies[side],
            [impulse, bodies[side].basis().angular_velocity(spin * mass_ratio)],
        ))
    }
}
