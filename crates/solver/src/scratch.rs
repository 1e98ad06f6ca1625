//! The memory that a step borrows, and the bodies as the lanes see them.

use core::marker::PhantomData;

use instep_math::{Vec3, lit};

use crate::algebra::bounded::clamp_abs;
use crate::body::Body;
use crate::contact::ContactScratch;
use crate::island::sum_doublings;
use crate::lanes::{Lanes, Single};
use crate::multibody::JointScratch;
use crate::scalar::{COEFFICIENT_BITS, Scalar, Word};
use crate::settings::Clock;

/// The memory that a step borrows. What it holds beforehand changes no result.
///
/// Each element type has an `EMPTY` and a `const fn needed` that gives the length of its slice.
#[derive(Debug)]
#[doc(alias("SolverScratch"))]
pub struct Scratch<'a, R: Scalar> {
    pub(crate) bodies: &'a mut [BodyScratch<R::Word>],
    pub(crate) contacts: &'a mut [ContactScratch<R::Word>],
    pub(crate) joints: &'a mut [JointScratch<R>],
}

impl<'a, R: Scalar> Scratch<'a, R> {
    /// Room for the awake bodies, and for no constraints.
    pub const fn new(bodies: &'a mut [BodyScratch<R::Word>]) -> Self {
        Self { bodies, contacts: &mut [], joints: &mut [] }
    }

    /// The same with room for the active contacts.
    #[must_use]
    pub const fn with_contacts(self, contacts: &'a mut [ContactScratch<R::Word>]) -> Self {
        Self { contacts, ..self }
    }

    /// The same with room for the active joints. The second slice may be empty.
    #[must_use]
    pub const fn with_joints(
        self,
        joints: &'a mut [JointScratch<R>],
        _: &'a mut [PivotScratch<R::Word>],
    ) -> Self {
        Self { joints, ..self }
    }
}

/// Takes no memory, and no step needs any. [`Scratch::with_joints`] accepts a slice of them.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(lanes, repr(C, align(32)))]
pub struct PivotScratch<W>(PhantomData<W>);

impl<W: Word> PivotScratch<W> {
    /// The only value.
    pub const EMPTY: Self = Self(PhantomData);

    /// None, for any number of joints.
    pub const fn needed(_joints: usize) -> usize {
        0
    }
}

impl<W: Word> Default for PivotScratch<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// A velocity and a spin as speeds, padded to fill a register where there are lanes.
pub(crate) type Velocity<W> = [W; if cfg!(lanes) { 8 } else { 6 }];

#[inline]
pub(crate) fn to_velocity<R: Scalar>(
    linear: Vec3<R>,
    spin: Vec3<R>,
    bits: u32,
) -> Velocity<R::Word> {
    let mut motion = BodyScratch::EMPTY.velocity;
    for (word, value) in
        motion.iter_mut().zip([linear.x, linear.y, linear.z, spin.x, spin.y, spin.z])
    {
        *word = value.to_word(bits);
    }
    motion
}

#[inline]
pub(crate) fn from_velocity<R: Scalar>(
    motion: &Velocity<R::Word>,
    bits: u32,
) -> (Vec3<R>, Vec3<R>) {
    let [x, y, z, p, q, r, ..] = *motion;
    let real = |word| R::from_word(word, bits);
    (Vec3::new(x, y, z).map(real), Vec3::new(p, q, r).map(real))
}

/// Room for one awake body during a step. `W` is [`Scalar::Word`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(lanes, repr(C, align(32)))]
pub struct BodyScratch<W> {
    pub(crate) velocity: Velocity<W>,
    /// The velocity at which it last moved, or began the step.
    pub(crate) substep_velocity: Velocity<W>,
    /// The velocity at the end of the last substep, plus what links have added since.
    pub(crate) previous: Velocity<W>,
    /// The sum of those over the substeps so far: its displacement over the length of a substep.
    pub(crate) travel: Velocity<W>,
    pub(crate) initial: Velocity<W>,
    pub(crate) links: Links,
}

/// A body's place among the constraints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Links {
    /// Its index in the caller's slice.
    pub(crate) body: u32,
    /// A slot no later than its own in the same island. Once islands are found, their first.
    pub(crate) parent: u32,
    /// If it is a link, its node among the multibodies. Until then, its first joint, plus one.
    pub(crate) node: u32,
    /// The colours of its contacts, as bits.
    pub(crate) colours: u16,
    /// Its [thinness](crate::Mass::thinness), or the most there is if it cannot be moved.
    pub(crate) size: i8,
    /// That of its island, once islands are found.
    pub(crate) refinement: u8,
    /// On an island's first slot: the refinement for its next step.
    pub(crate) wanted: u8,
    /// On an island's first slot: whether a load calls for at least the refinement that it has.
    pub(crate) is_loaded: bool,
    /// No speed that it brings to the lanes reaches two to this power.
    pub(crate) peak: i8,
    /// Fraction bits of its island's speeds.
    pub(crate) bits: u8,
    pub(crate) is_constrained: bool,
    /// Whether it moves as part of a multibody, and not in the lanes.
    pub(crate) is_link: bool,
    /// While trees are found, on the first slot of one: whether a joint holds it to a fixed base.
    pub(crate) is_grounded: bool,
    /// Whether a motor or a conveyor is moving it, however slowly.
    pub(crate) is_driven: bool,
    /// On an island's first slot: whether any of its bodies has yet to rest for long enough.
    pub(crate) is_restless: bool,
    /// On an island's first slot: whether it is about to drop its warm start.
    pub(crate) recoils: bool,
}

impl Links {
    /// Whether it moves in the lanes with the islands of this refinement.
    #[inline]
    pub(crate) fn is_in_lanes(&self, refinement: u8) -> bool {
        self.is_constrained && !self.is_link && self.refinement == refinement
    }
}

impl<W: Word> BodyScratch<W> {
    /// All zero bytes. A step does not care what its scratch holds.
    pub const EMPTY: Self = {
        let still = [W::ZERO; _];
        Self {
            velocity: still,
            substep_velocity: still,
            previous: still,
            travel: still,
            initial: still,
            links: Links {
                body: 0,
                parent: 0,
                node: 0,
                colours: 0,
                size: 0,
                refinement: 0,
                wanted: 0,
                is_loaded: false,
                peak: 0,
                bits: 0,
                is_constrained: false,
                is_link: false,
                is_grounded: false,
                is_driven: false,
                is_restless: false,
                recoils: false,
            },
        }
    };

    /// How many elements a step needs for this many awake bodies.
    pub const fn needed(awake: usize) -> usize {
        awake.saturating_add(1)
    }

    #[inline]
    pub(crate) fn bits(&self) -> u32 {
        self.links.bits.into()
    }

    /// Enters the first substep. Gravity and forces add `increment` to the velocity in each.
    #[inline]
    pub(crate) fn start(&mut self, velocity: Velocity<W>, increment: Velocity<W>) {
        (self.initial, self.previous, self.travel) = (velocity, velocity, Self::EMPTY.travel);
        (self.substep_velocity, self.velocity) = (velocity, combined(velocity, increment, W::plus));
    }

    /// Enters a later substep: `v += v - previous`. Gravity and the contacts' warm start together
    /// add just what the last substep added in all, since their Jacobians have not changed. That
    /// saves a pass over the contacts.
    #[inline]
    pub(crate) fn repeat_warm_start(&mut self) {
        let increment = combined(self.velocity, self.previous, W::minus);
        self.previous = self.velocity;
        self.velocity = combined(self.velocity, increment, W::plus);
    }

    /// Has the next substep add just an `increment`.
    #[inline]
    pub(crate) fn drop_warm_start(&mut self, increment: Velocity<W>) {
        self.previous = combined(self.velocity, increment, W::minus);
    }

    /// Adds a change of velocity and spin that is not to be repeated, because its rows will have changed.
    ///
    /// The speeds saturate at the [`speed_limit`]. The slot's body is among the `bodies`.
    #[inline(always)]
    pub(crate) fn add_unrepeated<R: Scalar<Word = W>>(
        &mut self,
        [linear, spin]: [Vec3<R>; 2],
        bodies: &[Body<R>],
        clock: &Clock<R>,
    ) {
        let (bits, limit) = (self.bits(), speed_limit(clock));
        let most = R::from_word(limit.plus(limit), bits);
        let fitted = |change: Vec3<R>| change.map(|part| clamp_abs(part, most));
        let change = to_velocity(fitted(linear), fitted(spin), bits);
        let touching = bodies.get(self.links.body as usize).filter(|_| self.links.colours != 0);
        let limits = match touching {
            // What the contacts have given it, it keeps.
            Some(body) if R::IS_FIXED => {
                let larger = |most, speed: W| Single(most).larger(speed.magnitude());
                combined(surface_limits(body, limit), self.velocity, larger)
            }
            _ => [limit; _],
        };
        let velocity = combined(combined(self.velocity, change, W::plus), limits, held);
        let change = combined(velocity, self.velocity, W::minus);
        (self.velocity, self.previous) = (velocity, combined(self.previous, change, W::plus));
    }

    /// `x += h v`, with positions in units of `h`. It moves no faster than the [`speed_limit`].
    #[inline]
    pub(crate) fn integrate_position(&mut self, limit: W) {
        let parts = self.substep_velocity.iter_mut().zip(&mut self.travel).zip(&self.velocity);
        for ((moved, travel), &speed) in parts {
            *moved = if W::WRAPS { held(speed, limit) } else { speed };
            *travel = travel.plus(*moved);
        }
    }

    /// What the constraints have done to its velocity, after some `substeps` that each added an
    /// `increment` besides.
    #[inline]
    pub(crate) fn constraint_change(&self, increment: Velocity<W>, substeps: u32) -> Velocity<W> {
        let free = (0..substeps).fold(self.initial, |sum, _| combined(sum, increment, W::plus));
        combined(self.velocity, free, W::minus)
    }
}

impl<W: Word> Default for BodyScratch<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// A speed whose sum over the substeps fits half a word.
///
/// It is at least eight times any with which the island began the step, but a motor, a lever or a wedge can
/// give a light body more. The next step then chooses a coarser scale.
#[inline]
pub(crate) fn speed_limit<R: Scalar>(clock: &Clock<R>) -> R::Word {
    R::Word::IMPULSE_LIMIT.rescaled(sum_doublings(clock.count), 0)
}

/// The most speed and spin of a body whose contacts are in the lanes, for a `limit` on other bodies'.
///
/// Those sum the speeds of two surfaces over three axes, which takes four times the room. A spin `ρ ω`
/// moves the surface at up to `ω` times the body's extent.
#[inline(never)]
fn surface_limits<R: Scalar>(body: &Body<R>, limit: R::Word) -> Velocity<R::Word> {
    let Some(basis) = body.basis_in_step() else { return [limit; _] };
    let (extent, quarter) = (body.mass().extent(), lit!(R, 0.25));
    let per_extent = quarter / extent;
    let spin = basis.radii.map(|radius| radius.min(extent) * per_extent);
    let shares = to_velocity(Vec3::splat(quarter), spin, COEFFICIENT_BITS);
    shares.map(|share| (Single(limit) * Single(share)).0)
}

#[inline(always)]
fn held<W: Word>(speed: W, limit: W) -> W {
    Single(speed).clamp_abs(Single(limit)).0
}

#[inline(always)]
fn combined<W: Word>(mut a: Velocity<W>, b: Velocity<W>, by: impl Fn(W, W) -> W) -> Velocity<W> {
    for (a, &b) in a.iter_mut().zip(&b) {
        *a = by(*a, b);
    }
    a
}
