//! The state of a contact between two bodies.

mod batch;
mod effective_mass;
mod graph;
pub(crate) mod impact;
pub(crate) mod kernel;
pub(crate) mod linked;
mod recoil;
mod refresh;
pub(crate) mod room;
mod rows;
mod solver;
mod strike;
#[cfg(shared_colours)]
pub(crate) mod threads;

use instep_math::{Hashed, Real, Vec3, Wide, hashed_as, hashed_fields, lit};

use crate::body::Body;
use crate::derived::Derived;
use crate::error::{Error, each_within, require, up_to, within};
use crate::scalar::{Scalar, Word, coefficient, from_coefficient};
use crate::tuning::{FINEST_BITS, MAX_FRICTION, MAX_LENGTH, MAX_SPEED};

pub(crate) use batch::ContactBatch;
pub(crate) use graph::{LINKED, Outcome};
pub use room::ContactScratch;
use rows::{Prepared, tangents};
pub(crate) use solver::ContactSolver;

/// The most points that a contact has.
pub const MAX_POINTS: usize = 4;

/// How two surfaces act on each other, once their materials are combined.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
#[non_exhaustive]
#[doc(alias("ContactMaterial"))]
pub struct Surface<R: Real> {
    /// The most sideways force per unit of normal force, from 0 to 15.
    pub friction: R,
    /// The fraction of its speed with which an impact rebounds, from 0 to 1.
    pub restitution: R,
    /// The most torque against rolling per unit of normal force, in m.
    pub rolling_friction: R,
    /// The most torque about the normal per unit of normal force, in m, besides what the spread
    /// of the points gives.
    pub spinning_friction: R,
    /// For conveyors: the velocity of the second body against the first at which friction rests,
    /// in m/s and world axes. The part along the normal is ignored.
    pub velocity: Vec3<R>,
}

impl<R: Real> Surface<R> {
    /// A still surface that does not resist rolling.
    pub const fn new(friction: R, restitution: R) -> Self {
        let (rolling_friction, spinning_friction) = (R::ZERO, R::ZERO);
        Self { friction, restitution, rolling_friction, spinning_friction, velocity: Vec3::ZERO }
    }

    /// Checks every field against its range. A contact holds them to those ranges itself.
    ///
    /// # Errors
    /// Names the first field that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        require(up_to(self.friction, MAX_FRICTION), "friction", "from 0 to 15")?;
        require((R::ZERO..=R::ONE).contains(&self.restitution), "restitution", "from 0 to 1")?;
        let lengths = "from 0 to 4,096 m";
        require(up_to(self.rolling_friction, MAX_LENGTH), "rolling_friction", lengths)?;
        require(up_to(self.spinning_friction, MAX_LENGTH), "spinning_friction", lengths)?;
        let speed_fits = each_within(self.velocity, R::of(MAX_SPEED));
        require(speed_fits, "surface velocity", "at most 1,000 m/s along each axis")
    }
}

/// One point of a contact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ContactPoint<R: Real> {
    /// From the first body's centre of mass, in world axes and m.
    pub offset: Vec3<R>,
    /// Along the normal, in m. Negative in an overlap.
    pub separation: R,
    /// Names the features that meet here, so that the point keeps its impulse between steps.
    pub feature: u32,
}

/// Up to four points at which two bodies touch or soon may, and the impulses found for them.
///
/// Each step, [`refresh`](Self::refresh) it from the shapes unless
/// [`can_recycle`](Self::can_recycle) says that the old points will do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
#[doc(alias("ContactConstraint"))]
// What every step reads comes first, in two cache lines.
#[repr(C)]
pub struct Contact<R: Scalar> {
    /// From the first centre of mass to the second when the points were found, in m.
    span: Vec3<R>,
    /// In m, kept up to date by the steps.
    separations: [R; MAX_POINTS],
    bodies: [u32; 2],
    /// Those of the bodies at that time.
    revisions: [u32; 2],
    flags: Flags,
    /// Friction and restitution, as coefficients.
    material: [R::Word; 2],
    /// The last substep's impulse at each point, as a speed: the next step's warm start.
    #[cfg_attr(feature = "serde", serde(rename = "pushes"))]
    normal_impulses: [R::Word; MAX_POINTS],
    /// The mean over the points of the whole step's impulse, as a speed.
    #[cfg_attr(feature = "serde", serde(rename = "pushed"))]
    total_normal: R::Word,
    /// A quarter of the whole step's friction along the tangents, as speeds. It is only a reading.
    #[cfg_attr(feature = "serde", serde(default = "no_slide::<R>"))]
    total_slide: [R::Word; 2],
    /// The last substep's friction: along two tangents, about the normal, and about the tangents.
    #[cfg_attr(feature = "serde", serde(rename = "grips"))]
    friction_impulses: [R::Word; 5],
    /// What only some surfaces have.
    extras: Option<Extras<R>>,
    #[cfg_attr(feature = "serde", serde(skip))]
    prepared: Derived<Prepared<R::Word>>,
    /// From the first body toward the second, as coefficients.
    normal: [R::Word; 3],
    /// From the centre of the smaller body, where they are most precise, in units of
    /// `2^arm_exponent` m as coefficients.
    arms: [[R::Word; 3]; MAX_POINTS],
    features: [u32; MAX_POINTS],
    /// How much each point counts toward where friction acts: less the farther it is from touching.
    weights: [u8; MAX_POINTS],
}

const fn no_slide<R: Scalar>() -> [R::Word; 2] {
    [R::Word::ZERO; 2]
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Flags {
    /// Of points.
    count: u8,
    /// False until the first refresh, and after `expire`.
    is_current: bool,
    arms_from_second: bool,
    arm_exponent: i8,
    /// Fraction bits of the impulses.
    bits: u8,
    /// The rows are halved this many times to fit coefficients, and the impulses doubled.
    halvings: u8,
    /// That of the substep which the impulses are for.
    #[cfg_attr(feature = "serde", serde(default))]
    refinement: u8,
    /// For how many more steps the points were found, from 0 to 3.
    #[cfg_attr(feature = "serde", serde(default))]
    reuses: u8,
}

impl Hashed for Flags {
    hashed_as!(|flags| {
        let Self { count, is_current, arms_from_second, arm_exponent, .. } = *flags;
        let Self { bits, halvings, refinement, reuses, .. } = *flags;
        let first =
            reuses << 5 | count << 2 | u8::from(is_current) << 1 | u8::from(arms_from_second);
        u32::from_le_bytes([first, arm_exponent as u8, bits, halvings | refinement << 5])
    });
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
struct Extras<R: Real> {
    /// In m.
    rolling: R,
    /// In m.
    spinning: R,
    /// A conveyor's velocity along the tangents, in m/s.
    drift: [R; 2],
}

impl<R: Real> Hashed for Extras<R> {
    hashed_fields!(rolling, spinning, drift);
}

impl<R: Scalar> Hashed for Contact<R> {
    hashed_fields!(
        bodies, revisions, span, flags, normal, arms, separations, features, weights, material,
        extras, normal_impulses, friction_impulses, total_normal; skip total_slide, prepared
    );
}

#[cfg(feature = "defmt")]
impl<R: Scalar> defmt::Format for Contact<R> {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        let (normal, count) = (self.normal(), self.flags.count);
        defmt::write!(formatter, "Contact({}, {} points along {})", self.bodies, count, normal);
    }
}

impl<R: Scalar> Contact<R> {
    /// A contact without points between the bodies at two different indices.
    pub fn new(first: u32, second: u32) -> Self {
        let zero = R::Word::ZERO;
        Self {
            bodies: [first, second],
            revisions: [0; 2],
            span: Vec3::ZERO,
            flags: Flags::default(),
            normal: [zero; 3],
            arms: [[zero; 3]; MAX_POINTS],
            separations: [R::ZERO; MAX_POINTS],
            features: [0; MAX_POINTS],
            weights: [0; MAX_POINTS],
            material: [zero; 2],
            extras: None,
            normal_impulses: [zero; MAX_POINTS],
            friction_impulses: [zero; 5],
            total_normal: zero,
            total_slide: no_slide::<R>(),
            prepared: Derived::default(),
        }
    }

    /// A guess at a contact between other bodies, for a snapshot to store the difference from.
    #[doc(hidden)]
    pub fn predict(&self, [first, second]: [u32; 2], bodies: [&Body<R>; 2]) -> Self {
        let [from, to] = bodies.map(|body| body.pose().position);
        // A difference of floats would depend on the rounding mode of the thread that reads it.
        let span = if R::IS_FIXED { to.zip_map(from, R::saturating_sub) } else { Vec3::ZERO };
        let revisions = bodies.map(Body::revision);
        let Self { flags, material, .. } = *self;
        Self { span, revisions, flags, material, ..Self::new(first, second) }
    }

    /// The indices of its bodies.
    pub fn bodies(&self) -> [u32; 2] {
        self.bodies
    }

    /// Gives its bodies other indices.
    #[doc(hidden)]
    #[inline]
    pub fn renumber(&mut self, index: impl Fn(u32) -> u32) {
        self.bodies = self.bodies.map(index);
    }

    /// From the first centre of mass to the second, when its points were found.
    #[doc(hidden)]
    pub fn span(&self) -> Vec3<R> {
        self.span
    }

    /// Has the next step add to the impulses that it reports, as if it were part of the last.
    #[doc(hidden)]
    pub fn carry_totals(&mut self) {
        self.prepared.0.is_carried = true;
    }

    /// Whether it was still pushing when the last step ended.
    #[doc(hidden)]
    #[inline]
    pub fn is_loaded(&self) -> bool {
        self.normal_impulses != [R::Word::ZERO; MAX_POINTS]
    }

    /// From the first body toward the second.
    pub fn normal(&self) -> Vec3<R> {
        Vec3::from_array(self.normal).map(from_coefficient)
    }

    /// How many points it has.
    pub fn point_count(&self) -> usize {
        usize::from(self.flags.count).min(MAX_POINTS)
    }

    /// Its points, with their offsets as of the last refresh and their separations as of now.
    pub fn points(&self) -> impl Iterator<Item = ContactPoint<R>> {
        let all = self.arms.iter().zip(self.separations).zip(self.features);
        all.take(self.point_count()).map(|((&arm, separation), feature)| {
            let [offset, _] = self.offsets(arm);
            ContactPoint { offset, separation, feature }
        })
    }

    /// The first of its points with the least separation.
    #[doc(hidden)]
    #[inline(never)]
    pub fn deepest(&self) -> Option<ContactPoint<R>> {
        self.points().reduce(|a, b| if b.separation < a.separation { b } else { a })
    }

    /// The least separation of its points, in m, if it has any.
    pub fn separation(&self) -> Option<R> {
        self.separations.into_iter().take(self.point_count()).reduce(R::min)
    }

    /// Whether it pushed the bodies apart in the last step.
    #[doc(alias("has_normal_impulse"))]
    pub fn has_pushed(&self) -> bool {
        self.total_normal > R::Word::ZERO
    }

    /// The impulse along the normal over the last step, in N·s. It saturates.
    #[doc(alias("normal_impulse"))]
    pub fn impulse(&self, first: &Body<R>, second: &Body<R>) -> R {
        self.in_newton_seconds(self.total_normal, [first, second])
    }

    /// The impulse of sliding friction on the second body over the last step, in N·s and world
    /// axes. It saturates.
    pub fn friction_impulse(&self, first: &Body<R>, second: &Body<R>) -> Vec3<R> {
        let [along, across] = tangents(self.normal());
        let [a, b] = self.total_slide.map(|total| self.in_newton_seconds(total, [first, second]));
        along.zip_map(across, |p, q| (p.wide_mul(a) + q.wide_mul(b)).saturating_narrow())
    }

    fn in_newton_seconds(&self, total: R::Word, bodies: [&Body<R>; 2]) -> R {
        let speed = R::from_word(total, self.flags.bits.into());
        let factor = R::ONE.scale_pow2(2 - i32::from(self.flags.halvings));
        speed.saturating_mul(factor).saturating_mul(linked::reduced_mass(bodies))
    }

    pub(crate) fn restitution(&self) -> R::Word {
        self.material[1]
    }

    /// Whether it bore on a surface that moves.
    #[inline]
    fn is_conveying(&self) -> bool {
        self.extras.is_some_and(|extras| extras.drift != [R::ZERO; 2])
            && self.has_pushed()
            && self.material[0] > R::Word::ZERO
    }

    /// Checks everything that a step relies on. Call it on a contact from a file or a network.
    ///
    /// # Errors
    /// Names the first value that no step could have produced.
    pub fn validate(&self) -> Result<(), Error> {
        let possible = |holds, quantity| require(holds, quantity, "one that a step can produce");
        let all_within = |words: &[R::Word], most: R::Word| {
            words.iter().all(|word| (R::Word::ZERO.minus(most)..=most).contains(word))
        };
        let Flags { count, arm_exponent, bits, halvings, refinement, reuses, .. } = self.flags;
        possible(self.bodies[0] != self.bodies[1], "a contact's pair of bodies")?;
        possible(usize::from(count) <= MAX_POINTS, "a contact's count of points")?;
        possible(reuses < 4, "a contact's count of steps")?;
        let scales_fit = u32::from(bits) <= FINEST_BITS && halvings < 32 && refinement < 8;
        possible(scales_fit && (-16..=14).contains(&arm_exponent), "a contact's scale")?;
        // A normal has been through several rotations, none of which is quite of unit length.
        let unit = coefficient(lit!(R, 1.01));
        let is_unit = || (self.normal().length_squared() - R::ONE).abs() <= lit!(0.02);
        possible(
            all_within(&self.normal, unit) && (count == 0 || is_unit()),
            "a contact's normal",
        )?;
        let length = R::of(MAX_LENGTH);
        let points_fit = all_within(self.arms.as_flattened(), unit)
            && each_within(self.span, if count == 0 { lit!(3e8) } else { length * lit!(4) })
            && self.separations.iter().all(|&separation| within(separation, length))
            && (count == 0 || self.weights.iter().take(count.into()).any(|&weight| weight > 0));
        possible(points_fit, "a contact's point")?;
        let limit = R::Word::IMPULSE_LIMIT.plus(R::Word::IMPULSE_LIMIT);
        let impulses_fit = all_within(&self.normal_impulses, limit)
            && all_within(&self.friction_impulses, limit)
            && all_within(&[self.total_normal], limit.plus(limit))
            && all_within(&self.total_slide, limit);
        possible(impulses_fit, "a contact's impulse")?;
        possible(all_within(&self.material, coefficient(R::of(MAX_FRICTION))), "friction")?;
        let [friction, restitution] = self.material.map(from_coefficient);
        let mut surface = Surface::<R>::new(friction, restitution);
        if let Some(Extras { rolling, spinning, drift: [x, y] }) = self.extras {
            (surface.rolling_friction, surface.spinning_friction) = (rolling, spinning);
            surface.velocity = Vec3::new(x, y, R::ZERO);
        }
        surface.validate()
    }

    /// From each body's centre of mass to the point with this arm, in m.
    #[inline]
    fn offsets(&self, arm: [R::Word; 3]) -> [Vec3<R>; 2] {
        let unit = R::ONE.scale_pow2(self.flags.arm_exponent.into());
        let arm = Vec3::from_array(arm).map(from_coefficient::<R>) * unit;
        if self.flags.arms_from_second { [arm + self.span, arm] } else { [arm, arm - self.span] }
    }
}
