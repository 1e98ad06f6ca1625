//! A joint through the substeps, whether it is in a tree or closes a loop.

use instep_math::{Real, Vec3, lit};

use super::couplings::Gear;
use super::joint_rows::JointRows;
use super::link::Motion;
use super::node::NONE;
use crate::algebra::bounded::{cross, dot, held, mul, scaled};
use crate::algebra::{Spatial, SpatialMatrix, Subset, bounded};
use crate::body::Body;
use crate::joint::geometry::{Anchors, Attitude, Axis, Chart, Role, TWIST, Travel, Turn};
use crate::joint::law::{Drive, Law, Regime, Situation};
use crate::joint::{Joint, JointDef, Memory, Motor, Pd, Target, correction};
use crate::scalar::Scalar;
use crate::settings::{Clock, Units};
use crate::tuning::{
    JOINT_BIAS_SPEED, MAX_LINK_TURN, SETTLING_RATE, SLOW_CORRECTION, SMOOTH_HALF_COSINE,
    WORKING_RATE,
};

/// One of a joint's six axes.
///
/// Bodies that coast through a substep change its rate, as a stone leaves a sling. A rate that is
/// right at the start of the substep would therefore be wrong over the whole, and cutting it back
/// in every substep would bleed energy. So all rates here are those of the middle of the substep,
/// as in SHAKE, with the last substep's `defect` standing in for the next one's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Coordinate<R> {
    /// In a tree, its motion is that of the child against the parent.
    pub(super) axis: Axis<R>,
    /// Its position when the step began.
    start: R,
    /// Half of what coasting took from its rate in the last substep.
    pub(super) defect: R,
    /// If nothing touched the bodies in this substep.
    pub(super) coasting: R,
    /// As the substep has it so far.
    pub(super) rate: R,
    /// That at which it moves in this substep.
    pub(super) moving: R,
    /// Where it is locked. If it has a spring instead, the inertia by which that is tuned.
    datum: R,
    /// If it closes a loop: its impulse in this substep, and that before the last sweep.
    pub(super) impulses: [R; 2],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct JointState<R: Real> {
    /// In the pool, or [`NONE`] for that of a floating root.
    pub(super) index: u32,
    /// The nodes of its bodies, or [`NONE`] for a fixed base.
    pub(super) ends: [u32; 2],
    pub(super) slots: [u32; 2],
    /// Which of its bodies is the child. For a loop, the second.
    pub(super) child: u8,
    /// Whether it has broken in this step, and so holds nothing.
    pub(super) is_broken: bool,
    /// Whether it leads or follows a coupling.
    pub(super) is_geared: bool,
    pub(super) chart: Chart,
    /// The axis whose position users read.
    pub(super) main: usize,
    /// From the first centre of mass to the second when the step began, in m.
    span: Vec3<R>,
    /// From each centre of mass to the point at which it acts, in m.
    pub(super) arms: [Vec3<R>; 2],
    /// From the first anchor to the second, in m.
    pub(super) gap: Vec3<R>,
    /// The fastest that it corrects an error of travel, and one of angle.
    pub(super) max_bias: [R; 2],
    /// The sum over the substeps of its impulse on the second body, and of its motor's.
    pub(super) reaction: Spatial<R>,
    pub(super) effort: R,
    /// What the rate of its main axis lost in the second half of the last substep.
    lag: R,
    pub(super) coordinates: [Coordinate<R>; 6],
    pub(super) drives: [Drive<R>; 6],
    /// That of the body which is not a link, if one is not.
    pub(super) base: Motion<R>,
    pub(super) gear: Gear<R>,
}

impl<R: Real> JointState<R> {
    pub(super) const EMPTY: Self = Self {
        index: 0,
        ends: [0; 2],
        slots: [0; 2],
        child: 0,
        is_broken: false,
        is_geared: false,
        chart: Chart::FLOATING,
        main: 0,
        span: Vec3::ZERO,
        arms: [Vec3::ZERO; 2],
        gap: Vec3::ZERO,
        max_bias: [R::ZERO; 2],
        reaction: Spatial::ZERO,
        effort: R::ZERO,
        lag: R::ZERO,
        coordinates: [Coordinate {
            axis: Axis::square(Vec3::ZERO, R::ZERO),
            start: R::ZERO,
            defect: R::ZERO,
            coasting: R::ZERO,
            rate: R::ZERO,
            moving: R::ZERO,
            datum: R::ZERO,
            impulses: [R::ZERO; 2],
        }; 6],
        drives: [Drive::NONE; 6],
        base: Motion::EMPTY,
        gear: Gear::EMPTY,
    };
}

impl<R: Scalar> JointState<R> {
    /// Becomes the joint of a floating root: six free axes at its centre of mass.
    pub(super) fn float(&mut self) {
        (self.chart, self.child, self.arms) = (Chart::FLOATING, 1, [Vec3::ZERO; 2]);
        self.reaction = Spatial::ZERO;
        for (index, coordinate) in self.coordinates.iter_mut().enumerate() {
            *coordinate = Coordinate { axis: Axis::WORLD[index % 3], ..Self::EMPTY.coordinates[0] };
        }
    }

    /// Breaks under a `reaction`. Its bodies would have these velocities if nothing touched them.
    pub(super) fn come_apart(&mut self, reaction: Spatial<R>, velocities: [Spatial<R>; 2]) {
        let impulses = self.row_impulse().to_array();
        (self.chart, self.reaction, self.is_broken) = (Chart::FLOATING, reaction, true);
        let (rates, is_reversed) = (self.rates(velocities), self.child == 0);
        for (index, coordinate) in self.coordinates.iter_mut().enumerate() {
            let axis = Axis::WORLD[index % 3];
            coordinate.axis =
                if is_reversed { Axis { motion: -axis.motion, ..axis } } else { axis };
            (coordinate.coasting, coordinate.defect, coordinate.moving) =
                (rates[index], R::ZERO, R::ZERO);
            coordinate.impulses[0] = impulses[index];
        }
    }

    /// Takes up a joint as the step finds it.
    pub(super) fn enter(
        &mut self,
        joint: &Joint<R>,
        bodies @ [a, b]: [&Body<R>; 2],
        clock: &Clock<R>,
    ) {
        let def = joint.def();
        (self.chart, self.span) = (Chart::of(&def.kind), b.pose().position - a.pose().position);
        (self.main, self.reaction, self.effort) = (def.kind.main_axis(), Spatial::ZERO, R::ZERO);
        let motions = bodies.map(Motion::of);
        self.base = motions[usize::from(self.ends[0] != NONE)];
        let extent = |side: usize| {
            if self.ends[side] == NONE { R::ZERO } else { bodies[side].mass().extent() }
        };
        let speed = R::of(JOINT_BIAS_SPEED);
        self.max_bias = [
            speed,
            (speed / extent(0).max(extent(1))).min(R::of(MAX_LINK_TURN) * clock.substep_rate),
        ];
        // The count starts again before it could overflow.
        self.coordinates[TWIST].axis.position =
            if joint.twist.abs() < lit!(R, 1e9) { joint.twist } else { R::ZERO };
        self.measure(def, self.anchors(def, motions.each_ref()), motions.each_ref(), true);
        let rates = self.rates(motions.map(|motion| motion.velocity));
        for (axis, coordinate) in self.coordinates.iter_mut().enumerate() {
            self.drives[axis].regime = Regime::from_code(joint.memory.regimes[axis]);
            coordinate.start = coordinate.axis.position;
            coordinate.defect = mul(joint.memory.curvatures[axis], clock.substep * R::HALF);
            coordinate.coasting = rates[axis] - coordinate.defect;
            coordinate.rate = rates[axis] + coordinate.defect;
            if def.kind.welds(axis) {
                coordinate.datum = R::ZERO;
            } else if self.chart.roles[axis] == Role::Locked {
                coordinate.datum = def.kind.freedom(axis).limits.map_or(R::ZERO, |[at, _]| at);
            }
        }
    }

    /// Finds the inertia that each spring acts on, if its two bodies were alone.
    pub(super) fn tune_springs(
        &mut self,
        def: &JointDef<R>,
        mobility: impl Fn(&Self) -> SpatialMatrix<R>,
    ) {
        for axis in self.driven() {
            if def.kind.freedom(axis).spring.is_some() {
                let (_, mobility) = JointRows::new(self, &mobility(self), R::ZERO).driven(axis);
                self.coordinates[axis].datum = held(mobility.recip());
            }
        }
    }

    /// Writes what outlasts the step.
    pub(super) fn leave(&self, joint: &mut Joint<R>, units: &Units<'_, R>) {
        let Clock { step_rate: rate, substep_rate, .. } = *units.clock;
        joint.memory = Memory {
            curvatures: self
                .coordinates
                .each_ref()
                .map(|each| normal(held(mul(each.defect, substep_rate * R::TWO)))),
            regimes: self.drives.each_ref().map(|drive| drive.regime.to_code()),
            loads: self
                .coordinates
                .each_ref()
                .map(|each| normal(units.force(each.impulses[0], substep_rate))),
            effort: units.force(self.effort, rate),
            lag: normal(self.lag),
            ..joint.memory
        };
        if self.chart.counts_turns {
            joint.twist = self.coordinates[TWIST].axis.position;
        }
        joint.record_reaction(self.reaction.map(|impulse| units.force(impulse, rate)));
    }

    /// A slot in its island.
    pub(super) fn slot(&self) -> u32 {
        self.slots[usize::from(self.ends[1] != NONE)]
    }

    #[inline]
    pub(super) fn child(&self) -> usize {
        usize::from(self.child != 0)
    }

    /// The axes that have a [`Law`].
    #[inline]
    pub(super) fn driven(&self) -> Subset<6> {
        Subset::matching(self.chart.roles, |role| role == Role::Driven)
    }

    #[inline]
    pub(super) fn anchors(&self, def: &JointDef<R>, [a, b]: [&Motion<R>; 2]) -> Anchors<R> {
        Anchors::new(def, [a.rotation, b.rotation], self.span + (b.travel - a.travel))
    }

    /// Finds its axes as the bodies lie now. The twist's position must be near the truth already,
    /// and stays as it is unless `recounts`.
    #[inline]
    fn measure(
        &mut self,
        def: &JointDef<R>,
        anchors: Anchors<R>,
        [a, b]: [&Motion<R>; 2],
        recounts: bool,
    ) {
        // A far anchor would cost the child's inertia its precision, and a distance has no need.
        let side = if self.chart.travel == Travel::Distance { self.child() } else { 1 };
        (self.arms, self.gap) = (anchors.arms_to(side), anchors.gap);
        let [x, y, z] = self.chart.linear_axes(anchors.gap, || a.rotation * def.frames[0].rotation);
        let mut turning = Axis::WORLD;
        if self.chart.turn != Turn::Free {
            let (attitude, expected) = (
                Attitude::new(def, [a.rotation, b.rotation]),
                self.coordinates[TWIST].axis.position,
            );
            turning = self.chart.angular_axes(&attitude);
            if self.chart.counts_turns {
                turning[0].position =
                    if recounts { self.chart.twist(&attitude, expected) } else { expected };
            }
        }
        let [twist, first, second] = turning;
        let [a, b, c, d, e, f] = &mut self.coordinates;
        (a.axis, b.axis, c.axis, d.axis, e.axis, f.axis) = (x, y, z, twist, first, second);
        if self.child == 0 {
            self.coordinates.iter_mut().for_each(|each| each.axis.motion = -each.axis.motion);
        }
    }

    /// The rate of each axis, for these velocities of the bodies' centres of mass.
    #[inline]
    pub(super) fn rates(&self, [a, b]: [Spatial<R>; 2]) -> [R; 6] {
        let relative = b.velocity_at(self.arms[1]) - a.velocity_at(self.arms[0]);
        let along = |part: Vec3<R>, first: usize| {
            let rate = |axis: usize| dot(part, self.coordinates[first + axis].axis.direction);
            Vec3::new(rate(0), rate(1), rate(2))
        };
        let Spatial { linear, angular } = relative;
        Spatial {
            linear: if self.chart.travel == Travel::Point { linear } else { along(linear, 0) },
            angular: if self.chart.turn == Turn::Free { angular } else { along(angular, TWIST) },
        }
        .to_array()
    }

    /// Follows its bodies through a substep in which it has `twisted` about so far, and learns the
    /// defects. They say nothing of the next substep if its axes have turned by a radian or more.
    #[inline]
    pub(super) fn follow(
        &mut self,
        def: &JointDef<R>,
        anchors: Anchors<R>,
        motions: [&Motion<R>; 2],
        (twisted, recounts): (R, bool),
    ) {
        let before = self.coordinates[0].axis.direction;
        self.coordinates[TWIST].axis.position += bounded::clamp_abs(twisted, lit!(1e5));
        self.measure(def, anchors, motions, recounts);
        let (rates, main) = (self.rates(motions.map(|motion| motion.velocity)), self.main % 6);
        let is_smooth = motions.iter().all(|motion| motion.turn.w > R::of(SMOOTH_HALF_COSINE))
            && before.dot(self.coordinates[0].axis.direction) > R::HALF;
        self.lag = held(self.coordinates[main].rate - rates[main]);
        let ahead = self.turn_of_defects(motions).to_array();
        for ((coordinate, rate), ahead) in self.coordinates.iter_mut().zip(rates).zip(ahead) {
            let lost = held(coordinate.rate + coordinate.defect - rate);
            coordinate.defect = if is_smooth { held(mul(lost, R::HALF) + ahead) } else { R::ZERO };
            (coordinate.coasting, coordinate.rate) =
                (rate - coordinate.defect, rate + coordinate.defect);
        }
    }

    /// What a defect along the world's axes gains by turning with its body for another substep:
    /// `θ × d = θ² / 2 (ω × r)`, where `θ² / 2 = 4 (1 - cos(θ / 2))`. With this, a circle is exact.
    #[inline]
    fn turn_of_defects(&self, motions: [&Motion<R>; 2]) -> Spatial<R> {
        let of = |side: usize| {
            let Motion { turn, velocity, .. } = motions[side];
            cross(scaled(velocity.angular, (R::ONE - turn.w) * lit!(4)), self.arms[side])
        };
        match self.chart.travel {
            Travel::Point => Spatial::on_axis(0, of(1) - of(0)),
            _ => Spatial::ZERO,
        }
    }

    /// How far a locked axis is from its place.
    #[inline]
    pub(super) fn error(&self, axis: usize) -> R {
        let Coordinate { axis: Axis { position, .. }, datum, .. } = self.coordinates[axis % 6];
        held(position - datum)
    }

    /// Sets its laws for a substep.
    #[inline]
    pub(super) fn set_laws(&mut self, def: &JointDef<R>, units: &Units<'_, R>) {
        for axis in self.driven() {
            let Coordinate { axis: Axis { position, .. }, start, rate, datum, .. } =
                self.coordinates[axis];
            let now = Situation {
                position,
                start,
                rate,
                sprung_inertia: datum,
                max_bias: self.max_bias[axis / 3],
            };
            let drive = &mut self.drives[axis];
            drive.law = Law::new(&def.kind.freedom(axis), &now, units);
            if !drive.law.has(drive.regime) {
                drive.regime = Regime::PLAIN;
            }
        }
    }

    /// Sets the rates at which a tree's joint corrects errors, and returns whether any must be relaxed.
    ///
    /// A slow one only moves the child, unless a lock may be in its way.
    #[inline]
    pub(super) fn set_corrections(&mut self, has_locks: bool, clock: &Clock<R>) -> bool {
        let slow = R::of(SLOW_CORRECTION);
        let mut is_biased = false;
        for axis in self.driven() {
            let law = &mut self.drives[axis].law;
            self.coordinates[axis].moving = law.bias();
            if law.bias().abs() >= slow { is_biased = true } else { law.relax() }
        }
        for axis in Subset::matching(self.chart.roles, |role| role == Role::Locked) {
            let rate =
                correction(mul(-self.error(axis), clock.substep_rate), self.max_bias[axis / 3]);
            let (coordinate, is_fast) = (&mut self.coordinates[axis], rate.abs() >= slow);
            (coordinate.moving, coordinate.rate) =
                (rate, if is_fast || has_locks { rate } else { R::ZERO });
            is_biased |= is_fast;
        }
        is_biased
    }

    /// From now on it corrects no error.
    pub(super) fn relax(&mut self) {
        for ((role, coordinate), drive) in
            self.chart.roles.iter().zip(&mut self.coordinates).zip(&mut self.drives)
        {
            match role {
                Role::Locked => coordinate.rate = R::ZERO,
                Role::Driven => drive.law.relax(),
                Role::Free => {}
            }
        }
    }

    /// `Σ weight × motion`, over the axes of travel and over those of turning.
    #[inline]
    pub(super) fn motion(&self, weights: [R; 6]) -> Spatial<R> {
        self.combined(weights, self.child == 0, |axis| axis.motion)
    }

    /// `Σ impulse × direction`: the impulse on the second body.
    #[inline]
    pub(super) fn impulse(&self, impulses: [R; 6]) -> Spatial<R> {
        self.combined(impulses, false, |axis| axis.direction)
    }

    /// If it closes a loop: its impulse on the second body in this substep.
    pub(super) fn row_impulse(&self) -> Spatial<R> {
        self.impulse(self.coordinates.each_ref().map(|each| each.impulses[0]))
    }

    /// Adds a substep's impulse on the second body to the step's.
    #[inline]
    pub(super) fn count_reaction(&mut self, impulse: Spatial<R>) {
        if !self.is_broken {
            self.reaction.accumulate(impulse);
        }
    }

    /// Axes that are the world's, or are those `reversed`, need no product.
    #[inline(always)]
    fn combined(
        &self,
        weights: [R; 6],
        reversed: bool,
        vector: impl Fn(&Axis<R>) -> Vec3<R>,
    ) -> Spatial<R> {
        let part = |weights: Vec3<R>, first: usize, is_worlds: bool| {
            let vector = |axis: usize| vector(&self.coordinates[first + axis].axis);
            match is_worlds {
                true if reversed => -weights,
                true => weights,
                false => bounded::combine([vector(0), vector(1), vector(2)], weights),
            }
        };
        let Spatial { linear, angular } = Spatial::from_array(weights);
        Spatial {
            linear: part(linear, 0, self.chart.travel == Travel::Point),
            angular: part(angular, TWIST, self.chart.turn == Turn::Free),
        }
    }

    /// Adds the substep's impulse of the motor on its main axis, which would `alone` have had a rate.
    #[inline]
    pub(super) fn count_effort(&mut self, alone: R) {
        if self.chart.roles[self.main % 6] == Role::Driven {
            self.effort =
                bounded::add(self.effort, self.drives[self.main % 6].motor_impulse(alone));
        }
    }

    /// Whether a motor is moving it, which must keep its island awake however slow that is.
    pub(super) fn is_working(&self, def: &JointDef<R>) -> bool {
        self.driven().any(|axis| {
            let rate = self.coordinates[axis % 6].moving;
            def.kind.freedom(axis).motor.is_some_and(|Motor { target, max_speed, .. }| {
                let (asked, least) = match target {
                    Target::Position(_) => (max_speed, SETTLING_RATE),
                    Target::Pd(Pd { velocity, .. }) if velocity == R::ZERO => {
                        (R::ZERO, SETTLING_RATE)
                    }
                    Target::Velocity(speed) => (speed.abs(), WORKING_RATE),
                    _ => (R::ZERO, WORKING_RATE),
                };
                rate.abs() > R::of(least) || rate != R::ZERO && rate.abs() == asked
            })
        })
    }
}

/// Floats would otherwise decay into subnormal numbers, which some processors are slow at.
#[inline]
fn normal<R: Real>(value: R) -> R {
    if !R::IS_FIXED && value.abs() < lit!(1e-18) { R::ZERO } else { value }
}
