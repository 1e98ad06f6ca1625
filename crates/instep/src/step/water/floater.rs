//! The water's impulse on one body, by an implicit (backward Euler) step.
//!
//! Buoyancy is a spring, and under a light body a stiff one: `ω² = g / draught`. So it is taken where the
//! step will end, which cannot feed the motion at any rate. That depends on three coordinates, the heave
//! and two tilts. For each unit of the body's mass, with `u` their speeds:
//!
//! ```text
//! M Δu = b(x + Δt (u + w Δu)) - p - D (u + Δu - current)
//! ```
//!
//! `b` is the impulse of buoyancy, `p` the one that would hold the body's speeds as they are, `D` the drag
//! and `w` the share of a step's change of velocity that its substeps move the body by. What rests on
//! the body is part of `M` and `p`. At rest this leaves `b = p`, which is Archimedes' principle whatever
//! `Δt` is.

use instep_math::{Mat3, Pose, Quat, Real, Vec3, Wide};
use instep_solver::{self as solver, Scalar, Settings, unlocked};

use super::loads::{Load, Source};
use super::search::{Search, held, held_dot, plus_scaled, times};
use crate::base::storage::Storage;
use crate::query::immersion::Immersion;

/// A body is carried by a current once it has two to the minus this of the current's speed.
const CARRIED_BITS: i32 = 4;

/// No point of a body moves further than this in a step, unless something strikes it.
pub(super) fn travel<R: Scalar>(body: &solver::Body<R>, settings: &Settings<R>, step: R) -> R {
    let size = |vector: Vec3<R>| vector.map(held).abs().element_sum();
    let gain = size((settings.gravity * body.gravity_scale() + body.acceleration()) * step);
    (size(body.velocity()) + gain + size(body.angular_velocity() * body.mass().reach)) * step
}

/// The coordinates: the heave, and the tilts about two level axes times a length of the body, so that
/// all three are in metres.
#[derive(Clone, Copy)]
struct Axes<R> {
    up: Vec3<R>,
    level: [Vec3<R>; 2],
    length: R,
}

impl<R: Real> Axes<R> {
    /// What an upward impulse of 1 at `arm` from the centre of mass is in each coordinate.
    fn jacobian(&self, arm: Vec3<R>) -> Vec3<R> {
        let [y, z] =
            self.level.map(|axis| held(arm.cross(self.up).dot(axis).saturating_div(self.length)));
        Vec3::new(R::ONE, y, z)
    }
}

/// The drag of all a body's colliders. Each rate is times the step and the displaced share of the mass.
struct Drag<R> {
    linear: R,
    angular: R,
    /// The mean of their currents.
    current: Vec3<R>,
}

/// A dynamic body in water. Impulses are for each unit of its mass, and so in m/s.
pub(super) struct Floater<'a, R: Scalar, S: Storage> {
    immersion: Immersion<'a, R, S>,
    body: &'a solver::Body<R>,
    axes: Axes<R>,
    /// `g Δt`, down the normal of the surface.
    weight: R,
    /// What gravity and forces add to its velocity in the step.
    gain: Vec3<R>,
    /// `Δt` and `w Δt`.
    times: [R; 2],
    drag: Drag<R>,
    /// Each level axis in the body's principal axes, times the length over the radii of gyration.
    levers: [Vec3<R>; 2],
    /// `(M + D)⁻¹`.
    mobility: Mat3<R>,
    /// The row of `M` for the heave.
    heave_mass: Vec3<R>,
    /// `p`.
    holding: Vec3<R>,
    /// What other dynamic bodies hold it up by.
    support: R,
}

impl<'a, R: Scalar, S: Storage> Floater<'a, R, S> {
    pub(super) fn new(
        immersion: Immersion<'a, R, S>,
        body: &'a solver::Body<R>,
        settings: &Settings<R>,
        step: R,
    ) -> Self {
        let (up, radii, locks) = (immersion.up, body.mass().radii, body.locks());
        let level = [Vec3::new(up.z, up.x, up.y), Vec3::new(up.y, up.z, up.x)];
        // Midway in ratio, which keeps the mobility of a needle within range about either axis.
        let length = radii.min_element().sqrt() * radii.max_element().sqrt();
        let levers = level.map(|axis| {
            let own = body.pose().inverse_transform_vector(unlocked(axis, locks.angular));
            own.zip_map(radii, |part, radius| part * length.saturating_div(radius))
        });
        let gravity = settings.gravity * body.gravity_scale() * step;
        let gain = unlocked((gravity + body.acceleration() * step).map(held), locks.linear);
        // As in the solver, `w = (n + 1) / (2 n)` for `n` substeps.
        let substeps = R::from_int(
            settings.substeps.saturating_mul(2_u32.saturating_pow(body.refinement())).clamp(1, 128)
                as i32,
        );
        let mut floater = Self {
            immersion,
            body,
            axes: Axes { up, level, length },
            weight: held(-gravity.dot(up)).max(R::ZERO),
            gain,
            times: [step, (step + step / substeps) * R::HALF],
            drag: Drag { linear: R::ZERO, angular: R::ZERO, current: Vec3::ZERO },
            levers,
            mobility: Mat3::IDENTITY,
            heave_mass: Vec3::X,
            holding: Vec3::X * -gain.dot(up),
            support: R::ZERO,
        };
        floater.drag = floater.find_drag();
        let heave = unlocked(up, locks.linear).dot(up) / (R::ONE + floater.drag.linear);
        let [y, z] = levers.map(|a| Vec3::new(R::ZERO, a.dot(levers[0]), a.dot(levers[1])));
        floater.mobility = Mat3::from_cols(Vec3::X * heave, y, z);
        floater
    }

    /// Where the body would coast to.
    fn find_drag(&self) -> Drag<R> {
        let mut drag = Drag { linear: R::ZERO, angular: R::ZERO, current: Vec3::ZERO };
        for (submerged, water) in
            self.immersion.displaced(self.body.pose().position, self.moved(Vec3::ZERO))
        {
            let ratio = submerged.mass_ratio(water.density, self.body.mass().mass);
            let [linear, angular] = [water.linear_drag, water.angular_drag]
                .map(|rate| held(ratio.saturating_mul(rate * self.times[0])));
            (drag.linear, drag.angular) =
                (held(drag.linear + linear), held(drag.angular + angular));
            if linear > R::ZERO {
                drag.current = drag.current.lerp(water.current, linear / drag.linear);
            }
        }
        drag
    }

    /// Takes what presses down as a point mass that rides on the body, and what holds it up from the
    /// ground as a force. Another floating body that holds it up has it for a load instead, and would
    /// feed on that force: only the drag is told of it, so as not to resist a fall that will not come.
    pub(super) fn bear(&mut self, load: &Load<R>) {
        let impulse: R = load.impulse.dot_wide(-self.axes.up).saturating_narrow();
        let down = held(impulse.saturating_div(self.body.mass().mass));
        let jacobian = self.axes.jacobian(load.arm);
        if let (Source::Spring(mass), true) = (load.source, down > R::ZERO) {
            return self.carry(jacobian, held(mass.saturating_div(self.body.mass().mass)), down);
        }
        if down <= R::ZERO || self.weight == R::ZERO {
            // Any more than its weight was an impact, which will not come again.
            let lasting = down.clamp(-self.weight, R::ZERO);
            match load.source {
                Source::Anchor | Source::Spring(_) => {
                    self.holding = plus_scaled(self.holding, jacobian, lasting)
                }
                Source::Mass => self.support = (self.support - lasting).min(self.weight),
            }
            return;
        }
        // It pressed by `m (g + a)`, and only `m g` of that lasts. Beyond a factor of two, `a` was a blow.
        let lifted = self.last_change_at(load.arm).clamp(-self.weight * R::HALF, self.weight);
        let mass = held(down.saturating_div(self.weight + lifted));
        self.carry(jacobian, mass, held(mass.saturating_mul(self.weight)));
    }

    /// Adds a point `mass` that presses `down`.
    fn carry(&mut self, jacobian: Vec3<R>, mass: R, down: R) {
        self.holding = plus_scaled(self.holding, jacobian, down);
        self.heave_mass = plus_scaled(self.heave_mass, jacobian, mass);
        // Sherman-Morrison: `W' = W - W j (W j)ᵀ / (1 / m + jᵀ W j)`.
        let response = times(&self.mobility, jacobian);
        let divisor = R::ONE.saturating_div(mass).saturating_add(held_dot(jacobian, response));
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let factor = held(response.get(axis).saturating_div(divisor));
            self.mobility
                .col(axis)
                .zip_map(response, |old, part| old.saturating_sub(part.saturating_mul(factor)))
        });
        self.mobility = Mat3::from_cols(x, y, z);
    }

    /// What the last step added to the upward speed of the point at `arm`, from how far that moved:
    /// `Δx = Δt (v - (1 - w) Δv)`. A step of one substep does not tell.
    fn last_change_at(&self, arm: Vec3<R>) -> R {
        let (record, [step, late]) = (self.immersion.body, self.times);
        if late >= step {
            return R::ZERO;
        }
        let (then, now) = (record.centre_at(&record.previous), record.centre());
        let turn = (now.rotation * then.rotation.inverse()).to_scaled_axis();
        let travel = now.position - then.position + turn.cross(arm);
        (self.body.velocity_at(arm) * step - travel).dot(self.axes.up).saturating_div(step - late)
    }

    /// Of its spin, by the drag. Like the linear drag it is implicit, `Δv = -D v / (1 + D)`, and sees what
    /// is applied about the vertical, which buoyancy cannot balance.
    fn spin_drag(&self) -> Vec3<R> {
        let yaw = (self.body.angular_acceleration() * self.times[0])
            .project_onto_normalized(self.axes.up);
        (self.body.angular_velocity() + yaw) * -implicit(self.drag.angular)
    }

    /// How the step moves it about its centre of mass, given the `change` in the speeds of the coordinates.
    fn moved(&self, change: Vec3<R>) -> Pose<R> {
        let (Axes { up, level, length }, [step, late]) = (&self.axes, self.times);
        let rise = self.body.velocity().dot(*up) * step + change.x * late;
        let known = self.body.angular_acceleration() * step + self.spin_drag();
        let tilt = (level[0] * change.y + level[1] * change.z) * late;
        let turn =
            self.body.angular_velocity() * step + unlocked(known, self.body.locks().angular) * late;
        let turn = plus_scaled(turn.map(held), tilt, R::ONE.saturating_div(*length));
        Pose::new(*up * rise, Quat::from_scaled_axis(turn))
    }

    /// `b`, after that move.
    fn buoyancy(&self, change: Vec3<R>) -> Vec3<R> {
        let displaced = self.immersion.displaced(self.body.pose().position, self.moved(change));
        displaced.fold(Vec3::ZERO, |sum, (submerged, water)| {
            let lift = submerged
                .mass_ratio(water.density, self.body.mass().mass)
                .saturating_mul(self.weight);
            plus_scaled(sum, self.axes.jacobian(submerged.centroid()), held(lift))
        })
    }

    /// What the water adds to its velocity and to its spin in the step.
    pub(super) fn changes(&self) -> [Vec3<R>; 2] {
        let (Axes { up, length, .. }, late) = (self.axes, self.times[1]);
        let through = self.body.velocity() - self.drag.current;
        let opposed =
            plus_scaled(self.holding, Vec3::X * (through.dot(up) + self.support), self.drag.linear);
        let force = |change| self.buoyancy(change) - opposed;
        // A turn of over a radian could pass a second balance.
        let (radian, reach) = (length / late, self.body.mass().reach);
        let search = Search {
            mobility: &self.mobility,
            force: &force,
            furthest: Vec3::new(R::MAX, radian, radian),
            resolution: (R::EPSILON + R::EPSILON * reach) / late,
        };
        let excess = search.solve(force(Vec3::ZERO).map(held));

        let heave = self.holding.x + held_dot(self.heave_mass, times(&self.mobility, excess));
        let drift = (through + self.gain).reject_from_normalized(up) * -implicit(self.drag.linear);
        let tilts = self.holding + excess;
        let own =
            plus_scaled(plus_scaled(Vec3::ZERO, self.levers[0], tilts.y), self.levers[1], tilts.z);
        let spin = self
            .unaliased(own)
            .zip_map(self.body.mass().radii, |part, radius| held(part.saturating_div(radius)));
        [up * heave + drift, self.body.pose().transform_vector(spin) + self.spin_drag()]
    }

    /// A body that turns by over a radian in a step may end each where the water speeds it on, so
    /// there buoyancy may only slow or steer it. `change` is to its spin times its radii, in its own axes.
    fn unaliased(&self, change: Vec3<R>) -> Vec3<R> {
        let spin = self.body.pose().inverse_transform_vector(self.body.angular_velocity());
        if spin.length() * self.times[0] <= R::ONE {
            return change;
        }
        let along = spin.component_mul(self.body.mass().radii).normalize_or_zero();
        change - along * change.dot(along).max(R::ZERO)
    }

    /// Whether a current is moving it, and so must keep it awake however slow it is.
    pub(super) fn is_carried(&self) -> bool {
        let (direction, speed) =
            self.drag.current.try_normalize_and_length().unwrap_or((Vec3::ZERO, R::ZERO));
        self.body.velocity().dot(direction) > speed.scale_pow2(-CARRIED_BITS)
    }
}

fn implicit<R: Real>(drag: R) -> R {
    drag / (R::ONE + drag)
}
