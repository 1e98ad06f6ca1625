//! Contacts and pins: one point of some particles, held against a plane or a point.
//!
//! They are found once a step, along the paths that the velocities foretell, and solved in every substep by
//! sequential impulses. A particle that touches only what stands still is solved exactly by a single impulse. All
//! other contacts are *coupled*, and each substep has a [`warm_start`] from the impulses of the one before.
//! A contact keeps its plane for the step, unless it is with something [`round`].

mod plane;
pub(crate) mod rigid;
mod round;
pub(crate) mod soft;
pub(crate) mod warm_start;

use instep_math::bounded::{add, cross, dot, mul, scaled};
use instep_math::spatial::Spatial;
use instep_math::{Real, Vec3, Wide};
use instep_solver::Scalar;

use self::round::Core;
use crate::member::{Member, NONE, Node};
use crate::port::Port;
use crate::tuning::LEAST_MOBILITY;

/// A weighted sum of up to four particles, against a rigid body or nothing. Between two soft bodies the
/// weights of one are negative. Impulses are in the unit of mass of its member.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[doc(hidden)]
pub struct Contact<R> {
    /// How many nodes it has.
    count: u8,
    pub(crate) is_pin: bool,
    is_coupled: bool,
    /// Whether it is with a polyhedron, whose corners and faces turn with it.
    is_faceted: bool,
    /// Whether it follows its `core`.
    pub(crate) is_round: bool,
    /// Whether friction held it in the last substep.
    is_stuck: bool,
    /// The place of its body's port, if that moves in this step. While contacts are found, their order.
    port: u32,
    /// Among those of all bodies.
    nodes: [u32; 4],
    /// Out of what it is against.
    pub(crate) normal: Vec3<R>,
    /// The travel at which it has no error: where it touches, and has not slipped. In metres until it starts.
    anchor: Vec3<R>,
    /// How fast that moves, in m/s: with a conveyor, or for a pin toward its body's axis of spin.
    belt: Vec3<R>,
    /// The effective mass along the normal, and across it.
    masses: [R; 2],
    /// One over the first of those.
    mobility: R,
    friction: R,
    /// Of a facet: the radius of what it may roll on, times the step, in m·s.
    rolling: R,
    /// What it has given so far in this substep, along the normal and across it, if it is coupled.
    pressure: R,
    traction: Vec3<R>,
    /// For each node, its weight times its inverse mass.
    shares: [R; 4],
    weights: [R; 4],
    /// The rigid body, or the host of the other soft body, or [`NONE`].
    pub(crate) body: u32,
    /// From the rigid body's centre of mass, in m.
    arm: Vec3<R>,
    /// The slip that a unit of normal impulse causes, by turning that body.
    coupling: Vec3<R>,
    /// Its unit of mass in the port's.
    to_port: R,
    core: Core<R>,
}

/// The part of a vector that is across a unit `normal`.
#[inline(always)]
fn across<R: Real>(vector: Vec3<R>, normal: Vec3<R>) -> Vec3<R> {
    vector - scaled(normal, dot(vector, normal))
}

fn inverse<R: Real>(mobility: R) -> R {
    if mobility >= R::of(LEAST_MOBILITY) { mobility.recip() } else { R::ZERO }
}

impl<R: Real> Contact<R> {
    /// Gives its `body` and each `node` another index, and finds any port that it has among other `ports`.
    pub fn renumber(
        &mut self,
        body: &dyn Fn(u32) -> u32,
        ports: &[Port<R>],
        node: &dyn Fn(u32) -> u32,
    ) {
        self.body = body(self.body);
        self.nodes.iter_mut().take(self.count.into()).for_each(|each| *each = node(*each));
        if self.port != NONE {
            let place = ports.binary_search_by_key(&self.body, |port| port.body);
            self.port = place.map_or(NONE, |place| place as u32);
        }
    }

    /// One that is `gap` metres from touching, with a node, a weight and an inverse mass for each particle.
    fn new(
        particles: impl IntoIterator<Item = (u32, R, R)>,
        normal: Vec3<R>,
        gap: R,
        friction: R,
    ) -> Self {
        let mut contact = Self {
            count: 0,
            is_pin: false,
            is_coupled: false,
            is_faceted: false,
            is_round: false,
            is_stuck: false,
            port: NONE,
            nodes: [NONE; 4],
            normal,
            anchor: normal * -gap,
            belt: Vec3::ZERO,
            masses: [R::ZERO; 2],
            mobility: R::ZERO,
            friction,
            rolling: R::ZERO,
            pressure: R::ZERO,
            traction: Vec3::ZERO,
            shares: [R::ZERO; 4],
            weights: [R::ZERO; 4],
            body: NONE,
            arm: Vec3::ZERO,
            coupling: Vec3::ZERO,
            to_port: R::ZERO,
            core: Core::NONE,
        };
        let places = contact.nodes.iter_mut().zip(&mut contact.weights).zip(&mut contact.shares);
        for (((node, weight, inverse_mass), place), count) in
            particles.into_iter().zip(places).zip(1..)
        {
            (*place.0.0, *place.0.1, *place.1, contact.count) =
                (node, weight, mul(weight, inverse_mass), count);
        }
        contact
    }

    /// Until it starts, in metres.
    fn gap(&self) -> R {
        -self.anchor.dot(self.normal)
    }

    /// The particles' part of its inverse effective mass.
    fn own_mobility(&self) -> R {
        instep_math::bounded::sum_of_products(self.weights, self.shares)
    }

    /// `Σ wᵢ xᵢ` of its nodes, less the same of its point on the rigid body.
    #[inline(always)]
    fn relative(
        &self,
        nodes: &[Node<R>],
        of: impl Fn(&Node<R>) -> Vec3<R>,
        rigid: Option<Spatial<R>>,
    ) -> Vec3<R> {
        let of = |&node: &u32| nodes.get(node as usize).map_or(Vec3::ZERO, &of);
        let own = match self.count {
            1 => of(&self.nodes[0]),
            count => (self.nodes.iter().zip(self.weights).take(count.into()))
                .fold(Vec3::ZERO, |sum, (node, weight)| sum + scaled(of(node), weight)),
        };
        rigid.map_or(own, |rigid| own - rigid.velocity_at(self.arm).linear)
    }

    /// Solves each once, and returns the most that it changed a speed by. Their anchors move on if it `is_first`
    /// of the substep's sweeps.
    #[inline(never)]
    pub(crate) fn sweep(
        contacts: &mut [Self],
        nodes: &mut [Node<R>],
        ports: &mut [Port<R>],
        reduction: R,
        is_first: bool,
    ) -> R {
        let mut most = R::ZERO;
        for contact in contacts {
            if is_first {
                contact.anchor += contact.belt;
            }
            most = most.max(contact.solve(nodes, ports.get_mut(contact.port as usize), reduction));
        }
        most
    }

    /// The normal impulse is the least that keeps it from closing more than its gap. Friction is the impulse
    /// that stops its slip, scaled back to Coulomb's cone if it is outside.
    #[inline(always)]
    fn solve(&mut self, nodes: &mut [Node<R>], port: Option<&mut Port<R>>, reduction: R) -> R {
        let normal = self.normal;
        let error = self.relative(nodes, |node| node.travel, port.as_ref().map(|port| port.travel))
            - self.anchor;
        let was_stuck = core::mem::replace(&mut self.is_stuck, self.is_pin);
        let is_idle = self.pressure == R::ZERO && !self.is_pin;
        if is_idle && dot(error, normal) >= R::ZERO {
            return R::ZERO;
        }
        let velocity =
            self.relative(nodes, |node| node.velocity, port.as_ref().map(|port| port.velocity))
                - self.belt;
        let (gap, speed) = (dot(error - velocity, normal), dot(velocity, normal));
        let excess = -speed - if gap > R::ZERO && !self.is_pin { gap } else { mul(gap, reduction) };
        if is_idle && excess <= R::ZERO {
            return R::ZERO;
        }
        let pressure = add(self.pressure, mul(excess, self.masses[0]));
        let pressure = if self.is_pin { pressure } else { pressure.max(R::ZERO) };
        let push = pressure - self.pressure;

        let (creep, mut slip) =
            (error - velocity - scaled(normal, gap), velocity - scaled(normal, speed));
        match was_stuck {
            true => slip += scaled(creep, reduction),
            false => self.anchor = self.anchor.zip_map(creep, add),
        }
        if port.is_some() {
            slip += scaled(self.coupling, push);
        }
        let mut traction = self.traction.zip_map(scaled(slip, -self.masses[1]), add);
        let (square, limit) = (traction.length_squared_wide(), mul(pressure, self.friction));
        self.is_stuck = self.is_pin || square <= limit.wide_mul(limit);
        if !self.is_stuck {
            traction = scaled(traction, limit.saturating_div(square.sqrt()));
        }

        let impulse = scaled(normal, push) + (traction - self.traction);
        self.apply(impulse, nodes, port);
        if !self.is_coupled {
            return R::ZERO;
        }
        (self.pressure, self.traction) = (pressure, traction);
        mul(impulse.abs().max_element(), self.mobility)
    }

    #[inline(always)]
    fn apply(&self, impulse: Vec3<R>, nodes: &mut [Node<R>], port: Option<&mut Port<R>>) {
        for (&node, share) in self.nodes.iter().zip(self.shares).take(self.count.into()) {
            if let Some(node) = nodes.get_mut(node as usize) {
                node.kick(scaled(impulse, share));
            }
        }
        if let Some(port) = port {
            let linear = scaled(impulse, -self.to_port);
            port.push(Spatial { linear, angular: Vec3::ZERO }.impulse_from(self.arm));
        }
    }

    /// Before the substeps that share one of the rigid solver's. The port's mobility may be `new`.
    ///
    /// The arm of a pin or of a polyhedron's corner turns with its body for a `time`, as a lagging one would not keep
    /// angular momentum. Any other turns only about its normal, since what rolls touches at ever new points.
    #[inline]
    pub(crate) fn follow_port(
        &mut self,
        (nodes, ports): (&[Node<R>], &[Port<R>]),
        [time, half_substep]: [R; 2],
        [is_first, is_new]: [bool; 2],
    ) {
        let Some(port) = ports.get(self.port as usize) else { return };
        let spin = port.velocity.angular;
        let is_material = self.is_pin || self.is_faceted;
        let spin = if is_material { spin } else { scaled(self.normal, dot(spin, self.normal)) };
        if !self.is_round {
            let turn = scaled(spin, time).clamp_length_max(R::ONE);
            let swing_of = |arm| cross(turn, arm + scaled(cross(turn, arm), R::HALF));
            let mut swing = swing_of(self.arm);
            if self.is_faceted && self.count == 1 {
                // A particle slides on a face, which turns.
                let error =
                    self.relative(nodes, |node| node.travel, Some(port.travel)) - self.anchor;
                let slip = self.relative(nodes, |node| node.velocity, Some(port.velocity));
                let normal = (self.normal + swing_of(self.normal)).normalize_or(self.normal);
                self.anchor -= swing_of(error);
                (self.normal, self.traction) = (normal, across(self.traction, normal));
                swing += scaled(across(slip, normal), time);
            }
            self.arm += swing;
            self.anchor = self.anchor.zip_map(-cross(port.travel.angular, swing), add);
            // Its point curves away from the tangent that a substep follows, as in SHAKE.
            let inward =
                cross(scaled(spin, half_substep).clamp_length_max(R::HALF), cross(spin, self.arm));
            match self.is_pin {
                true => self.belt = inward,
                false if is_first => self.belt += inward,
                false => {}
            }
        }
        if is_new || is_material {
            self.weigh(Some(port));
        }
    }

    /// Finds its effective masses.
    #[inline(never)]
    fn weigh(&mut self, port: Option<&Port<R>>) {
        let own = self.own_mobility();
        let Some(port) = port else {
            (self.mobility, self.masses) = (own, [inverse(own); 2]);
            return;
        };
        let (normal, (first, second)) = (self.normal, self.normal.any_orthonormal_pair());
        let [along, p, q] = [normal, first, second].map(|linear| {
            let impulse = Spatial { linear, angular: Vec3::ZERO }.impulse_from(self.arm);
            scaled(port.mobility.times(impulse).velocity_at(self.arm).linear, self.to_port)
        });
        // The two tangents share an effective mass, by Gershgorin's bound.
        let tangent = dot(p, first).max(dot(q, second)) + dot(p, second).abs();
        self.masses = [dot(along, normal), tangent].map(|rigid| inverse(own + rigid));
        (self.mobility, self.coupling) = (own + dot(along, normal), across(along, normal));
    }
}

impl<R: Scalar> Contact<R> {
    /// Gets ready for its member's substeps.
    pub(crate) fn start(&mut self, member: &Member<R>, ports: &[Port<R>]) {
        if self.is_pin || self.gap() < R::ZERO {
            self.anchor = self.anchor.clamp_length_max(member.greatest_error(self.is_pin));
        }
        self.anchor = scaled(self.anchor, member.clock.rate);
        self.weigh(None);
        self.port = NONE;
        if let Ok(place) = ports.binary_search_by_key(&self.body, |port| port.body)
            && let Some(port) = ports.get(place).filter(|port| port.handle.is_some())
        {
            (self.port, self.to_port) =
                (place as u32, member.model.mass.doubled(-port.exponent).value());
        }
        self.is_coupled = self.count != 1 || self.port != NONE;
    }

    /// How far it is from touching as the step ends, in m.
    pub(crate) fn last_gap(&self, member: &Member<R>, nodes: &[Node<R>], ports: &[Port<R>]) -> R {
        if !member.is_stepped {
            return self.gap();
        }
        let rigid = ports.get(self.port as usize).map(|port| port.travel);
        let error = self.relative(nodes, |node| node.travel, rigid) - self.anchor;
        mul(dot(error, self.normal), member.clock.substep)
    }

    /// Ties a particle to a point on a dynamic `body`, which is at an `arm` from its `centre` of mass.
    pub fn pin(
        member: &Member<R>,
        nodes: &mut [Node<R>],
        particle: u32,
        body: u32,
        [centre, arm]: [Vec3<R>; 2],
    ) -> Option<Self> {
        let node = member.own(nodes).get_mut(particle as usize)?;
        node.pinned_to = body;
        let particle = (member.spot.nodes.start as u32 + particle, R::ONE, node.inverse_mass);
        // A pull along the arm does not turn the body, so that is the direction most unlike the other two.
        let free = Self::new([particle], arm.normalize_or(Vec3::Y), R::ZERO, R::ZERO);
        Some(Self {
            is_pin: true,
            is_stuck: true,
            anchor: centre - member.origin + arm - node.position,
            body,
            arm,
            ..free
        })
    }
}
