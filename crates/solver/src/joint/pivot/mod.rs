//! Pivots: joints that allow no travel and have no spring or motor, in lanes.
//!
//! Chains and ragdolls are made of thousands of these. Each has three rows along the world's axes
//! and, if anything stops its turning, three about its own. A pivot enters the lanes once a step.
//! From there they turn its bodies, follow its gap and angles, and make its rows for each substep.

pub(crate) mod aim;
mod fit;
pub(crate) mod kernel;

use instep_math::{Quat, Vec3, lit};

use super::Joint;
use super::geometry::{Anchors, TWIST};
use super::row::held;
use super::work::{Link, speed_limit};
use crate::body::{Basis, Body};
use crate::colour;
use crate::lanes::{Column, LANES, Levers, spread};
use crate::scalar::{COEFFICIENT_BITS, Scalar, Word, coefficient, from_coefficient};
use crate::settings::Clock;
use crate::tuning::MAX_JOINT_IMPULSE;

pub(super) use fit::{Bending, Gauge};
use fit::{Hold, Stops};

type Vector<W> = [Column<W>; 3];

/// The rows of travel come first, then the two of swing, and the twist last, so that a row with
/// limits never comes before a locked one.
const AXES: [usize; 6] = [0, 1, 2, TWIST + 1, TWIST + 2, TWIST];
/// The rows of travel.
const LINEAR: usize = 3;

/// Room for a few joints during a step: eight, or one on a target without vector registers.
/// `W` is [`Scalar::Word`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(lanes, repr(C, align(32)))]
pub struct PivotScratch<W> {
    slots: [Column<u32>; 2],
    shares: [Column<W>; 2],
    sides: [Side<W>; 2],
    /// From the first anchor to the second, over a substep.
    gap: Vector<W>,
    /// An eighth of the fastest that an error is corrected.
    push: Column<W>,
    /// See [`speed_limit`].
    fastest: Column<W>,
    rows: [Row<W>; 6],
    bend: Bend<W>,
    pub(crate) lanes: u8,
    /// Whether any lane has rows of turning. In the other lanes they change nothing.
    is_bent: bool,
}

/// One body of a pivot. Its unit of length is its least radius of gyration.
#[derive(Clone, Copy, Debug)]
struct Side<W> {
    /// Its principal axes, each over its radius of gyration.
    basis: [Vector<W>; 3],
    /// To the anchor. The first body's is negated.
    arm: Vector<W>,
    /// The speed of one unit in a substep.
    pace: Column<W>,
    /// The inverse of that, as a power of two and a coefficient.
    per_pace: [Column<W>; 2],
    /// In the last substep, as an axis times an angle.
    turn: Vector<W>,
    /// Since the step began.
    rotation: [Column<W>; 4],
}

#[derive(Clone, Copy, Debug)]
struct Row<W> {
    levers: Levers<Column<W>>,
    impulse: Column<W>,
    /// The sum of the impulses over the substeps so far.
    total: Column<W>,
    /// An eighth of the least and of the greatest speed that it allows: equal if it is locked.
    bounds: [Column<W>; 2],
    /// The impulse with which it answers a speed of eight, while the locked rows before it hold.
    gain: Column<W>,
    /// The same if it is locked itself, and otherwise zero.
    recoil: Column<W>,
    /// An eighth of the speed that an impulse on each earlier row then gives it.
    couplings: [Column<W>; 5],
}

/// What only the rows of turning need. Each measures an angular velocity times a [`Gauge`].
#[derive(Clone, Copy, Debug)]
struct Bend<W> {
    /// The joint's frames when the step began.
    frames: [[Column<W>; 4]; 2],
    /// The gauge, in each body's unit. The first is negated.
    weights: [Column<W>; 2],
    /// An eighth of the speed of two radians in a substep.
    pace: Column<W>,
    /// The sine and cosine of half the widest swing, the lowest twist and the highest.
    stops: [[Column<W>; 2]; 3],
    /// For each row, 1 or 0: whether it does anything, and whether it is locked.
    acts: Vector<W>,
    locks: Vector<W>,
    /// A spring gives only part of the impulse on every row. A limit that has yet to be reached is
    /// rigid, so it asks for this share more, and the locked rows then bear that too.
    surplus: Vector<W>,
    directions: [Vector<W>; 3],
    /// An eighth of the twist since the step began, roughly.
    twisted: Column<W>,
}

impl<W: Word> PivotScratch<W> {
    /// All zero bytes. A step does not care what its scratch holds.
    pub const EMPTY: Self = {
        let zero = [W::ZERO; LANES];
        let (pair, vector) = ([zero; 2], [zero; 3]);
        let side = Side {
            basis: [vector; 3],
            arm: vector,
            pace: zero,
            per_pace: pair,
            turn: vector,
            rotation: [zero; 4],
        };
        let row = Row {
            levers: [vector; 2],
            impulse: zero,
            total: zero,
            bounds: pair,
            gain: zero,
            recoil: zero,
            couplings: [zero; 5],
        };
        let bend = Bend {
            frames: [[zero; 4]; 2],
            weights: pair,
            pace: zero,
            stops: [pair; 3],
            acts: vector,
            locks: vector,
            surplus: vector,
            directions: [vector; 3],
            twisted: zero,
        };
        Self {
            slots: [[0; LANES]; 2],
            shares: pair,
            sides: [side; 2],
            gap: vector,
            push: zero,
            fastest: zero,
            rows: [row; 6],
            bend,
            lanes: 0,
            is_bent: false,
        }
    };

    /// How many elements a step needs for this many active joints.
    pub const fn needed(joints: usize) -> usize {
        colour::batches_for(joints)
    }

    /// Readies a batch whose first `lanes` joints are about to be written.
    pub(super) fn open(&mut self, lanes: usize) {
        *self = Self::EMPTY;
        self.lanes = lanes as u8;
    }

    /// Writes a joint's lane, with speeds of `bits` fraction bits.
    pub(super) fn enter<R: Scalar<Word = W>>(
        &mut self,
        (link, joint): (&Link<R>, &Joint<R>),
        bodies: [&Body<R>; 2],
        bits: u32,
        clock: &Clock<R>,
    ) {
        let lane = link.place.1 & (LANES - 1);
        spread(&mut self.slots, lane, &link.slots);
        spread(&mut self.shares, lane, &link.shares.each.map(coefficient));
        let Anchors { arms: [first, second], gap } = Anchors::new(&joint.def, bodies, Vec3::ZERO);
        for ((side, body), arm) in self.sides.iter_mut().zip(bodies).zip([-first, second]) {
            if let Some(basis) = body.basis_in_step() {
                side.enter(lane, basis, arm, bits, clock);
            }
        }
        // A wider gap would be closed no faster.
        let widest = R::from_word(W::IMPULSE_LIMIT, bits) * R::TWO;
        let speed = |length: R| held(held(length, lit!(4096)) * clock.substep_rate, widest);
        spread(&mut self.gap, lane, &gap.map(|length| speed(length).to_word(bits)).to_array());
        self.fastest[lane] = speed_limit(bits, clock).to_word(bits);
        self.push[lane] = (link.push * lit!(0.125)).to_word(bits);
        for (row, impulse) in self.rows.iter_mut().zip(joint.pivot_impulses(link.gauge)) {
            row.impulse[lane] = impulse.to_word(bits);
        }
        if let Some(stops) = joint.bending.0.stops() {
            self.is_bent = true;
            self.bend.enter(lane, stops, link.gauge, joint, bodies);
            self.bend.pace[lane] =
                (link.gauge.length * clock.substep_rate * lit!(0.25)).to_word(bits);
        }
    }

    /// Keeps a joint's last impulses. Returns the step's impulse on the second body, and its
    /// angular impulse about the anchor, over the reduced mass.
    pub(super) fn leave<R: Scalar<Word = W>>(
        &self,
        link: &Link<R>,
        joint: &mut Joint<R>,
        bits: u32,
    ) -> [Vec3<R>; 2] {
        let (lane, length) = (link.place.1 & (LANES - 1), link.gauge.length);
        let read = |column: &Column<W>| R::from_word(column[lane], bits);
        let own = |column| held(read(column).saturating_mul(length), R::of(MAX_JOINT_IMPULSE));
        let [x, y, z, turning @ ..] = &self.rows;
        joint.impulses = [[R::ZERO; 3]; 6];
        for ([kept, ..], row) in joint.impulses.iter_mut().zip([x, y, z]) {
            *kept = read(&row.impulse);
        }
        let mut twist = Vec3::ZERO;
        if joint.bending.0.stops().is_some() {
            let axes = turning.iter().zip(&self.bend.directions).zip(&AXES[LINEAR..]);
            for ((row, direction), axis) in axes {
                joint.impulses[axis % 6][0] = own(&row.impulse);
                let direction = Vec3::from_array(direction.each_ref());
                twist += direction.map(|column| from_coefficient(column[lane])) * own(&row.total);
            }
        }
        [Vec3::new(x, y, z).map(|row| read(&row.total)), twist]
    }

    /// How far the step has turned one of a lane's bodies.
    pub(super) fn rotation<R: Scalar<Word = W>>(&self, lane: usize, side: usize) -> Quat<R> {
        Quat::from_array(self.sides[side & 1].rotation.each_ref())
            .map(|column| from_coefficient(column[lane & (LANES - 1)]))
    }

    /// Roughly how far the step has twisted a lane's joint, in rad.
    pub(super) fn twisted<R: Scalar<Word = W>>(&self, lane: usize) -> R {
        from_coefficient::<R>(self.bend.twisted[lane & (LANES - 1)]) * lit!(8)
    }

    fn row_count(&self) -> usize {
        if self.is_bent { 6 } else { LINEAR }
    }
}

impl<W: Word> Default for PivotScratch<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<W: Word> Side<W> {
    #[inline]
    fn enter<R: Scalar<Word = W>>(
        &mut self,
        lane: usize,
        basis: &Basis<R>,
        arm: Vec3<R>,
        bits: u32,
        clock: &Clock<R>,
    ) {
        let (unit, per_unit) = (basis.radii.min_element(), basis.inverse_radii.max_element());
        let weights = (basis.inverse_radii * unit).to_array();
        for ((columns, axis), weight) in
            self.basis.iter_mut().zip(basis.axes.to_cols()).zip(weights)
        {
            spread(columns, lane, &(axis * weight).map(coefficient).to_array());
        }
        spread(&mut self.arm, lane, &(arm * per_unit).map(coefficient).to_array());
        self.pace[lane & (LANES - 1)] = (unit * clock.substep_rate).to_word(bits);
        // An integer speed must also gain the fraction bits of a coefficient.
        let per_pace = per_unit * clock.share * clock.step;
        let (power, gained) = if R::IS_FIXED {
            let gained = (COEFFICIENT_BITS - bits) as i32;
            ((per_pace.exponent() + gained).max(0), gained)
        } else {
            (0, 0)
        };
        let whole = R::ONE.scale_pow2(power.min(COEFFICIENT_BITS as i32)).to_word(0);
        spread(
            &mut self.per_pace,
            lane,
            &[whole, coefficient(per_pace.scale_pow2(gained - power))],
        );
    }
}

impl<W: Word> Bend<W> {
    #[inline]
    fn enter<R: Scalar<Word = W>>(
        &mut self,
        lane: usize,
        stops: &Stops<R>,
        gauge: Gauge<R>,
        joint: &Joint<R>,
        bodies: [&Body<R>; 2],
    ) {
        for ((columns, body), frame) in self.frames.iter_mut().zip(bodies).zip(&joint.def.frames) {
            let frame = body.pose().rotation * frame.rotation;
            spread(columns, lane, &frame.map(coefficient).to_array());
        }
        let [first, second] = gauge.weights(bodies);
        spread(&mut self.weights, lane, &[coefficient(-first), coefficient(second)]);
        for (columns, [sine, cosine]) in self.stops.iter_mut().zip(stops.half_angles) {
            spread(columns, lane, &[coefficient(sine), coefficient(cosine)]);
        }
        let flag = |is_set| if is_set { coefficient(R::ONE) } else { W::ZERO };
        spread(&mut self.acts, lane, &stops.holds.map(|hold| flag(hold != Hold::Free)));
        spread(&mut self.locks, lane, &stops.holds.map(|hold| flag(hold == Hold::Locked)));
    }
}
