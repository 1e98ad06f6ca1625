//! One soft body during a step, which it takes by symplectic Euler:
//!
//! ```text
//! v = v / (1 + c h) + h (g + f(x) / m)       in each substep h, and then the impulses of contacts and pins
//! x = x + h v
//! ```
//!
//! The damping `c` acts in every substep. Once a step, it would miss a vibration that is at rest whenever a step
//! begins.
//!
//! Velocities and positions stay at full precision. Only `f` is found in the lanes.

use core::ops::Range;

use instep_math::bounded::{add, clamp_abs, scaled};
use instep_math::{Aabb, Digest, Real, Vec3, Wide};
use instep_solver::lanes::{COEFFICIENT_BITS, Triple, Word};
use instep_solver::{LaneWidth, Scalar, Settings};

use crate::air::Drag;
use crate::element::{Batch, Forces, Rows, Viscosity};
use crate::magnitude::Magnitude;
use crate::model::{Model, batch_count};
use crate::tuning::{
    CONTACT_MARGIN, ERROR_REDUCTION, LEAST_DAMPING, MAX_CLOSING, MAX_DAMPING, MAX_OFFSET,
    MAX_PARTING, MAX_SPEED, PER_FULL_SIZE, SLEEP_FRACTION,
};
use crate::view::{Particle, View};

/// Stands for no index.
pub const NONE: u32 = u32::MAX;

/// A particle during a step.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[doc(hidden)]
pub struct Node<R> {
    pub(crate) velocity: Vec3<R>,
    /// The sum of its velocities over the substeps, with the one under way: how far it goes, over `h`.
    pub(crate) travel: Vec3<R>,
    /// Zero while it is held, and so moves only as its pin does.
    pub(crate) inverse_mass: R,
    /// In its model's unit. It lasts from step to step, with the model.
    pub(crate) mass: R,
    /// As the step begins, from its body's origin.
    pub(crate) position: Vec3<R>,
    /// While contacts are found, the normal of the nearest plane of an obstacle. Then for the gas.
    pub(crate) spare: Vec3<R>,
    /// Its height over that plane.
    pub(crate) height: R,
    /// The part of the obstacle that the plane is of, or [`NONE`].
    pub(crate) part: u32,
    /// The body that it is pinned to, or [`NONE`].
    pub(crate) pinned_to: u32,
    /// Bits for whichever search is under way.
    pub(crate) marks: u8,
    pub(crate) drag: Drag<R>,
}

impl<R: Real> Node<R> {
    pub const EMPTY: Self = Self {
        velocity: Vec3::ZERO,
        travel: Vec3::ZERO,
        inverse_mass: R::ZERO,
        mass: R::ZERO,
        position: Vec3::ZERO,
        spare: Vec3::ZERO,
        height: R::ZERO,
        part: NONE,
        pinned_to: NONE,
        marks: 0,
        drag: Drag::NONE,
    };

    /// Changes its velocity in the substep under way.
    #[inline(always)]
    pub(crate) fn kick(&mut self, change: Vec3<R>) {
        self.velocity = self.velocity.zip_map(change, add);
        self.travel = self.travel.zip_map(change, add);
    }
}

/// Where a body's share of each common buffer is.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Spot {
    pub nodes: Range<usize>,
    pub batches: Range<usize>,
}

/// What a step came to.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Outcome<R> {
    /// In the world.
    pub origin: Vec3<R>,
    /// Its centre of mass, in the world.
    pub centre: Vec3<R>,
    /// That of its centre of mass.
    pub velocity: Vec3<R>,
    pub substeps: u32,
    pub is_softened: bool,
}

/// A soft body during a step. Its model lasts for as long as all that it was made from is the same.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Member<R: Scalar> {
    /// A hash of what the model was made from and where it is kept, or zero if there is none.
    key: u64,
    /// The hash that it should have.
    wanted_key: u64,
    pub(crate) model: Model<R>,
    pub spot: Spot,
    pub contacts: Range<usize>,
    /// The start of those, up to the last that is coupled.
    pub(crate) coupled: Range<usize>,
    /// Whether any of them follows something round.
    pub(crate) has_round: bool,
    /// The rigid body that stands for it in the islands.
    pub host: u32,
    /// Whether it is ready for this step.
    pub is_planned: bool,
    /// Whether it has taken this step.
    pub is_stepped: bool,
    /// In the world: all that it is foreseen to reach, with its margin.
    pub bounds: Aabb<R>,
    /// How far a particle may stray from its foreseen path and still meet what is there, in m.
    pub margin: R,
    pub(crate) origin: Vec3<R>,
    pub(crate) radius: R,
    /// The mean of its particles' velocities as the step begins.
    pub(crate) drift: Vec3<R>,
    /// `Δt`, in s.
    pub(crate) step: R,
    /// `c`, in 1/s.
    damping: R,
    wind: Option<Vec3<R>>,
    has_gas: bool,
    /// What gravity and forces add to its velocity in the step.
    pub(crate) increment: Vec3<R>,
    pub(crate) clock: Clock<R>,
    /// The next body of its island, and if it is the first, the first port. Either may be [`NONE`].
    pub(crate) next: u32,
    pub(crate) first_port: u32,
    /// While it is under way, that of the rigid solver. Otherwise [`NONE`].
    pub(crate) island: u32,
    pub(crate) leads: bool,
}

/// What follows from the number of substeps, which is its island's to choose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock<R: Scalar> {
    pub(crate) count: u32,
    /// `1 / h`.
    pub(crate) rate: R,
    /// `h`, in s.
    pub(crate) substep: R,
    /// The part of a contact's error that a substep corrects.
    pub(crate) reduction: R,
    gravity: Vec3<R>,
    /// The part of a velocity that damping takes in a substep.
    loss: R,
    /// From a velocity to its motion in the lanes.
    to_motion: R,
    /// From each group's force in the lanes to the change of velocity of a unit mass.
    kicks: [R; 2],
    viscosity: Viscosity<R::Word>,
    width: LaneWidth,
}

impl<R: Scalar> Member<R> {
    pub const EMPTY: Self = Self {
        key: 0,
        wanted_key: 0,
        model: Model::EMPTY,
        spot: Spot { nodes: 0..0, batches: 0..0 },
        contacts: 0..0,
        coupled: 0..0,
        has_round: false,
        host: NONE,
        is_planned: false,
        is_stepped: false,
        bounds: Aabb::ZERO,
        margin: R::ZERO,
        origin: Vec3::ZERO,
        radius: R::ZERO,
        drift: Vec3::ZERO,
        step: R::ZERO,
        damping: R::ZERO,
        wind: None,
        has_gas: false,
        increment: Vec3::ZERO,
        clock: Clock {
            count: 0,
            rate: R::ZERO,
            substep: R::ZERO,
            reduction: R::ZERO,
            gravity: Vec3::ZERO,
            loss: R::ZERO,
            to_motion: R::ZERO,
            kicks: [R::ZERO; 2],
            viscosity: Viscosity::NONE,
            width: LaneWidth::Widest,
        },
        next: NONE,
        first_port: NONE,
        island: NONE,
        leads: false,
    };

    /// Takes the room that comes `after` another's, for a body whose shape has this `fingerprint`. Every body
    /// must do so in every step, asleep or not, or it could miss that its room was written over.
    pub fn lay_out(
        &mut self,
        view: &View<'_, R>,
        fingerprint: u64,
        settings: &Settings<R>,
        after: &Spot,
    ) {
        let (node, batch) = (after.nodes.end, after.batches.end);
        let body = [fingerprint, view.properties.elastic_checksum(), Digest::checksum(&view.mass)];
        let place = [settings.rate, settings.substeps, node as u32, batch as u32];
        self.wanted_key =
            Digest::checksum(&[Digest::checksum(&body), Digest::checksum(&place)]) | 1;
        if self.key != self.wanted_key {
            self.key = 0;
            self.spot = Spot {
                nodes: node..node + view.particles.len(),
                batches: batch..batch + batch_count(view),
            };
        }
        (self.is_planned, self.is_stepped, self.contacts, self.island) = (false, false, 0..0, NONE);
        self.leads = false;
    }

    #[inline]
    pub(crate) fn own<'n>(&self, nodes: &'n mut [Node<R>]) -> &'n mut [Node<R>] {
        nodes.get_mut(self.spot.nodes.clone()).unwrap_or_default()
    }

    /// Reads the body's state. Its `damping` is in 1/s.
    #[inline(never)]
    pub fn begin(
        &mut self,
        view: &View<'_, R>,
        damping: R,
        settings: &Settings<R>,
        nodes: &mut [Node<R>],
        batches: &mut [Batch<R::Word>],
    ) {
        let (nodes, batches) =
            (self.own(nodes), batches.get_mut(self.spot.batches.clone()).unwrap_or_default());
        if self.key != self.wanted_key {
            (self.key, self.model) = (self.wanted_key, Model::new(view, settings, nodes, batches));
        }
        (self.is_planned, self.origin, self.step) = (true, view.origin, settings.time_step());
        (self.wind, self.clock.width) = (view.properties.wind, settings.lane_width);
        self.has_gas = self.model.gas.is_some() && !view.torn.contains(&true);
        (self.damping, self.radius) = (damping, view.properties.radius);
        for (node, particle) in nodes.iter_mut().zip(view.particles) {
            (node.position, node.velocity) = (particle.offset, particle.velocity);
            (node.travel, node.inverse_mass, node.pinned_to) =
                (Vec3::ZERO, node.mass.recip(), NONE);
        }
        batches.iter_mut().for_each(|batch| batch.load(nodes, view.torn, self.model.unit));
        if let Some(wind) = self.wind {
            Drag::find(view, wind, self.model.mass, nodes);
        }
    }

    /// The most of an error that a pin or a contact takes on, in m: what it would correct at its speed limit.
    #[inline]
    pub(crate) fn greatest_error(&self, is_pin: bool) -> R {
        self.step * R::of(if is_pin { MAX_CLOSING } else { MAX_PARTING }) / R::of(ERROR_REDUCTION)
    }

    /// Keeps a particle at a `point` in the world that goes a `way` in the step, whatever pulls on it. If it is
    /// elsewhere it closes as a pin does. It will not collide with the `body` that the point is on.
    pub fn hold(
        &self,
        nodes: &mut [Node<R>],
        particle: u32,
        [point, way]: [Vec3<R>; 2],
        body: u32,
    ) {
        if let Some(node) = self.own(nodes).get_mut(particle as usize) {
            let error = point - self.origin - node.position;
            let way = way + error.clamp_length_max(R::of(MAX_CLOSING) * self.step);
            let velocity = way.clamp_length_max(R::of(MAX_SPEED) * self.step) / self.step;
            (node.velocity, node.inverse_mass, node.pinned_to) = (velocity, R::ZERO, body);
        }
    }

    /// Finds its bounds and its margin, once its particles are held.
    #[inline(never)]
    pub fn survey(&mut self, nodes: &mut [Node<R>], acceleration: Vec3<R>) {
        let nodes = self.own(nodes);
        let speeds = Aabb::from_points(nodes.iter().map(|node| node.velocity));
        let ends = nodes
            .iter()
            .flat_map(|node| [node.position, node.position + node.velocity * self.step]);
        // A particle may be jerked to the velocity of any other.
        let stirring =
            speeds.half_extents().max_element() + acceleration.abs().max_element() * self.step;
        (self.drift, self.margin) = (speeds.centre(), R::of(CONTACT_MARGIN) + stirring * self.step);
        self.bounds =
            Aabb::from_points(ends).expanded(self.radius + self.margin).translated(self.origin);
    }

    /// Widens its margin for something at this `velocity` that may strike it and carry it along.
    pub fn expect_blow(&mut self, velocity: Vec3<R>) {
        self.allow_for((velocity - self.drift).abs().max_element() * self.step);
    }

    /// Widens its margin for this much unforeseen `travel`, in m.
    pub fn allow_for(&mut self, travel: R) {
        let extra = R::of(CONTACT_MARGIN) + travel - self.margin;
        if extra > R::ZERO {
            (self.margin, self.bounds) = (self.margin + extra, self.bounds.expanded(extra));
        }
    }

    /// Gets ready for `count` substeps at this `rate` of steps.
    #[inline(never)]
    pub(crate) fn start(
        &mut self,
        count: u32,
        rate: u32,
        nodes: &mut [Node<R>],
        rows: &mut [Rows<R::Word>],
        batches: &mut [Batch<R::Word>],
    ) {
        let rate = R::from_int(count.wrapping_mul(rate) as i32);
        let substep = Magnitude::ONE / Magnitude::of(rate);
        let damping =
            (self.model.retardation * rate).clamp(R::of(LEAST_DAMPING), R::of(MAX_DAMPING));
        self.clock = Clock {
            count,
            rate,
            substep: substep.value(),
            reduction: R::of(ERROR_REDUCTION) / R::from_int(count as i32),
            gravity: self.increment / R::from_int(count as i32),
            loss: self.damping / (self.damping + rate),
            to_motion: substep.doubled(-self.model.unit).value(),
            kicks: self.model.accelerations.map(|each| (each * substep).value()),
            viscosity: Viscosity::new(damping),
            width: self.clock.width,
        };
        let nodes = self.own(nodes);
        if self.wind.is_some() {
            nodes.iter_mut().for_each(|node| node.drag.start(substep.value()));
        }
        // Damping compares each strain with that of the substep before, so the elements take one back.
        self.find_forces(-self.clock.to_motion, nodes, rows, batches);
    }

    /// Moves the elements by the nodes' velocities times a `factor`, and returns the forces of each group.
    #[inline]
    fn find_forces<'r>(
        &self,
        factor: R,
        nodes: &[Node<R>],
        rows: &'r mut [Rows<R::Word>],
        batches: &mut [Batch<R::Word>],
    ) -> [&'r [Triple<R::Word>]; 2] {
        let rows = rows.get_mut(self.spot.nodes.clone()).unwrap_or_default().as_flattened_mut();
        let (motion, forces) = rows.split_at_mut_checked(nodes.len()).unwrap_or_default();
        for (row, node) in motion.iter_mut().zip(nodes) {
            for (word, part) in row.iter_mut().zip(node.velocity.to_array()) {
                *word = clamp_abs(part * factor, R::TWO).to_word(COEFFICIENT_BITS);
            }
        }
        let (stretch, bend) = forces.split_at_mut_checked(nodes.len()).unwrap_or_default();
        let bend = if self.model.accelerations[1].is_zero() { &mut [] } else { bend };
        stretch.fill([R::Word::ZERO; _]);
        bend.fill([R::Word::ZERO; _]);
        let batches = batches.get_mut(self.spot.batches.clone()).unwrap_or_default();
        Forces { batches, motion, stretch, bend, viscosity: self.clock.viscosity }
            .run(self.clock.width);
        [stretch, bend]
    }

    /// Takes a substep, but for its contacts.
    #[inline(never)]
    pub(crate) fn advance(
        &self,
        nodes: &mut [Node<R>],
        rows: &mut [Rows<R::Word>],
        batches: &mut [Batch<R::Word>],
    ) {
        let (nodes, Clock { gravity, loss, kicks, .. }) = (self.own(nodes), self.clock);
        let [stretch, bend] = self.find_forces(self.clock.to_motion, nodes, rows, batches);
        if loss > R::ZERO {
            for node in nodes.iter_mut().filter(|node| node.inverse_mass > R::ZERO) {
                node.velocity -= scaled(node.velocity, loss);
            }
        }
        if let Some(gas) = self.model.gas.as_ref().filter(|_| self.has_gas) {
            gas.push(
                batches.get(self.spot.batches.clone()).unwrap_or_default(),
                nodes,
                self.clock.rate.recip(),
            );
        }
        let kick = |&[x, y, z, ..]: &Triple<R::Word>, factor| {
            scaled(Vec3::new(x, y, z).map(|word| R::from_word(word, COEFFICIENT_BITS)), factor)
        };
        for (node, force) in nodes.iter_mut().zip(bend) {
            node.velocity += scaled(kick(force, kicks[1]), node.inverse_mass);
        }
        for (node, force) in nodes.iter_mut().zip(stretch) {
            if node.inverse_mass > R::ZERO {
                let mut velocity =
                    node.velocity + gravity + scaled(kick(force, kicks[0]), node.inverse_mass);
                if let Some(wind) = self.wind {
                    velocity -= node.drag.loss(velocity - wind);
                }
                node.velocity = velocity.map(|part| clamp_abs(part, R::of(MAX_SPEED)));
            }
            node.travel += node.velocity;
        }
    }

    /// Whether it has been slow enough to sleep, on average over the step.
    pub(crate) fn rests(&self, nodes: &mut [Node<R>], settings: &Settings<R>) -> bool {
        let smallness = (self.model.size * R::HALF * R::of(PER_FULL_SIZE)).min(R::ONE);
        let limit = settings.sleep_speed
            * R::of(SLEEP_FRACTION)
            * smallness
            * R::from_int(self.clock.count as i32);
        self.own(nodes).iter().all(|node| node.travel.abs().max_element() <= limit)
    }

    /// Where a node has come to, from the origin.
    #[inline]
    pub(crate) fn end_of(&self, node: &Node<R>) -> Vec3<R> {
        node.position + node.travel / self.clock.rate
    }

    /// Writes the body's state. Its origin stays near the first particle that is pinned, or else its centre.
    #[inline(never)]
    pub fn end(&self, nodes: &mut [Node<R>], particles: &mut [Particle<R>]) -> Outcome<R> {
        let (nodes, mut total, mut sums) = (self.own(nodes), R::ZERO, [[R::Wide::ZERO; 3]; 2]);
        let settled = |vector: Vec3<R>| if vector.exponent() < -60 { Vec3::ZERO } else { vector };
        for (node, particle) in nodes.iter().zip(particles.iter_mut()) {
            *particle = Particle {
                offset: self.end_of(node),
                velocity: settled(node.velocity).clamp_length_max(R::of(MAX_SPEED)),
            };
            for (sums, vector) in sums.iter_mut().zip([particle.offset, particle.velocity]) {
                sums.iter_mut()
                    .zip(vector.to_array())
                    .for_each(|(sum, part)| *sum += part.wide_mul(node.mass));
            }
            total += node.mass;
        }
        let [centre, velocity] =
            sums.map(|sums| Vec3::from_array(sums.map(|sum| sum.ratio(total.widen()))));
        let held = nodes.iter().find(|node| node.inverse_mass == R::ZERO || node.pinned_to != NONE);
        let anchor = held.map_or(centre, |node| self.end_of(node));
        let origin = if anchor.abs().max_element() > self.model.size {
            self.origin + anchor
        } else {
            self.origin
        };
        for Particle { offset, velocity } in particles {
            let moved = *offset - (origin - self.origin);
            *offset = moved.map(|part| clamp_abs(part, R::of(MAX_OFFSET)));
            *velocity = if *offset == moved { *velocity } else { Vec3::ZERO };
        }
        let Model { is_softened, .. } = self.model;
        Outcome {
            origin,
            centre: self.origin + centre,
            velocity,
            substeps: self.clock.count,
            is_softened,
        }
    }
}
