//! What a world keeps of a body, beside the solver's own record of it.

use instep_math::{Hashed, Pose, Real, Vec3, hashed_as};
use instep_shapes::MassProperties;
use instep_solver::{self as solver, BodyKind};

use super::slots::{NONE, Slot, Slots};
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::base::tolerance::CHARACTER_MASS;
use crate::definitions::{Body, Mass};

pub(crate) type Bodies<R, S> =
    Slots<BodyId, BodyRecord<R>, <S as Storage>::Bodies<Slot<BodyRecord<R>>>>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyRecord<R> {
    pub(crate) kind: BodyKind,
    /// Of the body's origin. After a step it follows from the solver body and the frame.
    pub(crate) pose: Pose<R>,
    /// The pose before the last step.
    pub(crate) previous: Pose<R>,
    /// The centre of mass and the principal axes, in the body's own frame.
    pub(crate) frame: Pose<R>,
    /// Where a kinematic body is to be after the next step.
    pub(crate) target: Option<Pose<R>>,
    pub(crate) mass_rule: MassRule,
    pub(crate) enabled: bool,
    pub(crate) ccd: bool,
    pub(crate) drops_through: bool,
    pub(crate) never_sleep: bool,
    /// Whether it was struck on its way from `previous`, and has entered the sensors on that way.
    pub(crate) is_traced: bool,
    /// Whether `move_to` or a controller brought it from `previous`, and not a velocity of its own.
    pub(crate) is_led: bool,
    pub(crate) asleep: bool,
    /// What the last event about it said, or that it is awake.
    pub(crate) reported_asleep: bool,
    /// While asleep, the index of the next body in a ring through its island.
    pub(crate) next_asleep: u32,
    pub(crate) next_ordinal: u32,
    pub(crate) tag: u64,
    /// The pool slots of its first and last colliders, which are linked in order of ordinal.
    pub(crate) colliders: [u32; 2],
    /// The index of one of its joints, which are linked in no particular order.
    pub(crate) first_joint: u32,
}

impl<R: Real> Hashed for BodyRecord<R> {
    hashed_as!(|body| {
        #[rustfmt::skip]
        let Self {
            kind, ref pose, ref previous, ref frame, ref target, mass_rule, enabled, ccd, drops_through,
            never_sleep, is_traced, asleep, reported_asleep, next_asleep, next_ordinal,
            tag: _, is_led: _, colliders: _, first_joint: _,
        } = *body;
        let flags = [enabled, ccd, drops_through, never_sleep, is_traced, asleep, reported_asleep];
        let flags = flags.iter().fold(0, |bits, &flag| bits << 1 | u8::from(flag));
        (
            [pose, previous, frame],
            target,
            ([kind as u8, mass_rule as u8, flags], [next_asleep, next_ordinal]),
        )
    });
}

impl<R: Real> BodyRecord<R> {
    pub(crate) fn new(body: &Body<R>, pose: Pose<R>, mass: Mass<R>, frame: Pose<R>) -> Self {
        let Body { kind, enabled, ccd, drops_through, never_sleep, tag, .. } = *body;
        Self {
            kind,
            pose,
            previous: pose,
            frame,
            target: None,
            mass_rule: MassRule::of(&mass),
            enabled,
            ccd,
            drops_through,
            never_sleep,
            is_traced: false,
            is_led: false,
            asleep: false,
            reported_asleep: false,
            next_asleep: NONE,
            next_ordinal: 0,
            tag,
            colliders: [NONE; 2],
            first_joint: NONE,
        }
    }

    /// The solver's record of the same body, at rest.
    #[inline(always)]
    pub(crate) fn solver_body(&self, body: &Body<R>, mass: solver::Mass<R>) -> solver::Body<R> {
        let mut solver_body = solver::Body::new(body.kind, self.centre(), mass);
        solver_body.set_locks(body.locks);
        solver_body.set_damping(body.linear_damping, body.angular_damping);
        solver_body.set_gravity_scale(body.gravity_scale);
        solver_body
    }

    /// Whether the next step moves it.
    pub(crate) fn is_awake(&self) -> bool {
        self.enabled && self.kind != BodyKind::Static && !self.asleep
    }

    /// Where the centre of mass and the principal axes are.
    pub(crate) fn centre(&self) -> Pose<R> {
        self.centre_at(&self.pose)
    }

    /// Where they are when the body's origin is at `origin`.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn centre_at(&self, origin: &Pose<R>) -> Pose<R> {
        if self.frame == Pose::IDENTITY { *origin } else { *origin * self.frame }
    }

    /// The pose of the body's origin when its centre of mass and principal axes are at `centre`.
    #[inline]
    pub(crate) fn origin_at(&self, centre: &Pose<R>) -> Pose<R> {
        if self.frame == Pose::IDENTITY {
            return *centre;
        }
        let rotation = centre.rotation * self.frame.rotation.inverse();
        Pose::new(centre.position - rotation * self.frame.position, rotation)
    }

    /// The mass, centre and inertia that the solver has.
    pub(crate) fn inertia(&self, solver_body: &solver::Body<R>) -> MassProperties<R> {
        let solver::Mass { mass, radii, .. } = solver_body.mass();
        MassProperties { mass, centre: self.frame.position, axes: self.frame.rotation, radii }
    }

    /// The mass that it has as a character, in kilograms.
    pub(crate) fn character_mass(&self, solver_body: &solver::Body<R>) -> R {
        match self.mass_rule {
            MassRule::FromColliders => R::of(CHARACTER_MASS),
            MassRule::Total | MassRule::Explicit => solver_body.mass().mass,
        }
    }

    /// The mass that the body was given.
    pub(crate) fn mass(&self, solver_body: &solver::Body<R>) -> Mass<R> {
        match self.mass_rule {
            MassRule::FromColliders => Mass::FromColliders,
            MassRule::Total => Mass::Total(solver_body.mass().mass),
            MassRule::Explicit => Mass::Explicit(self.inertia(solver_body)),
        }
    }
}

/// Which kind of [`Mass`] a body has. The numbers are those of its solver body and its frame.
#[derive(Clone, Copy, Debug)]
pub(crate) enum MassRule {
    FromColliders,
    Total,
    Explicit,
}

impl MassRule {
    pub(crate) fn of<R>(mass: &Mass<R>) -> Self {
        match mass {
            Mass::FromColliders => Self::FromColliders,
            Mass::Total(_) => Self::Total,
            Mass::Explicit(_) => Self::Explicit,
        }
    }
}

/// What stands at the index of no body.
pub(crate) const fn vacant<R: Real>() -> solver::Body<R> {
    solver::Body::new(BodyKind::Static, Pose::IDENTITY, solver::Mass::ZERO)
}

/// The velocity and spin that go from one pose to another in a step, at `rate` steps a second.
#[inline(never)]
pub(crate) fn velocities_between<R: Real>(from: &Pose<R>, to: &Pose<R>, rate: R) -> [Vec3<R>; 2] {
    let turn = if from.rotation == to.rotation {
        Vec3::ZERO
    } else {
        (to.rotation * from.rotation.inverse()).to_scaled_axis()
    };
    [(to.position - from.position).map(|way| way.saturating_mul(rate)), turn * rate]
}
