//! Starts the coupled contacts of an island from the impulses `λ` of the substep before.
//!
//! Sweeps take an impulse back only as fast as the lightest particle allows. So the blow that stopped a crate on a
//! rug, if it were given again, would throw the crate up. The contacts minimise `λᵀ A λ / 2 + λᵀ r`, where `r` is
//! their error of velocity, and so they start from the multiple `α λ` at which that is least:
//!
//! ```text
//! α = -λᵀ r / λᵀ A λ        within 0 to 1
//! ```

use instep_math::bounded::{cross, dot, held, mul, scaled};
use instep_math::spatial::Spatial;
use instep_math::{Real, Vec3, Wide};

use super::Contact;
use crate::member::Node;
use crate::port::Port;

impl<R: Real> Contact<R> {
    /// Marks the nodes of those that are coupled.
    pub(crate) fn mark_coupled(contacts: &[Self], nodes: &mut [Node<R>]) {
        for node in contacts.iter().filter(|each| each.is_coupled).flat_map(|each| each.nodes) {
            nodes.get_mut(node as usize).into_iter().for_each(|node| node.marks = 1);
        }
    }

    /// Couples every contact of a marked node, and returns how many there are up to the last that is coupled.
    pub(crate) fn couple_marked(contacts: &mut [Self], nodes: &[Node<R>]) -> usize {
        for contact in contacts.iter_mut() {
            let first = nodes.get(contact.nodes[0] as usize);
            contact.is_coupled |= first.is_some_and(|node| node.marks != 0);
        }
        contacts.iter().rposition(|each| each.is_coupled).map_or(0, |last| last + 1)
    }

    #[inline(always)]
    fn is_loaded(&self) -> bool {
        self.pressure != R::ZERO || self.is_pin
    }

    #[inline(always)]
    fn impulse(&self) -> Vec3<R> {
        scaled(self.normal, self.pressure) + self.traction
    }

    /// `λᵀ r`, with `λ` in a `unit` of their own.
    #[inline(never)]
    pub(crate) fn slope(
        contacts: &[Self],
        nodes: &[Node<R>],
        ports: &[Port<R>],
        [reduction, unit]: [R; 2],
    ) -> R::Wide {
        let term = |contact: &Self| {
            let port = ports.get(contact.port as usize);
            let velocity =
                contact.relative(nodes, |node| node.velocity, port.map(|port| port.velocity));
            let travel = contact.relative(nodes, |node| node.travel, port.map(|port| port.travel));
            let error = travel - contact.anchor - velocity;
            let gap = dot(error, contact.normal);
            let bias = match (contact.is_pin, gap > R::ZERO) {
                (true, _) => scaled(error, reduction),
                (false, true) => scaled(contact.normal, gap),
                (false, false) => scaled(contact.normal, mul(gap, reduction)),
            };
            scaled(contact.impulse(), unit).dot_wide((velocity - contact.belt + bias).map(held))
        };
        contacts
            .iter()
            .filter(|each| each.is_loaded())
            .fold(R::Wide::ZERO, |sum, each| sum + term(each))
    }

    /// Gives each this `factor` of its impulse, and leaves it with the part that is `kept`.
    #[inline(never)]
    pub(crate) fn repeat(
        contacts: &mut [Self],
        nodes: &mut [Node<R>],
        ports: &mut [Port<R>],
        [factor, kept]: [R; 2],
    ) {
        for contact in contacts.iter_mut().filter(|each| each.is_loaded()) {
            let before = contact.impulse();
            (contact.pressure, contact.traction) =
                (mul(contact.pressure, kept), scaled(contact.traction, kept));
            contact.apply(scaled(before, factor), nodes, ports.get_mut(contact.port as usize));
        }
    }

    /// Returns whether any could roll.
    pub(crate) fn damp_all_rolling(
        contacts: &[Self],
        nodes: &mut [Node<R>],
        ports: &mut [Port<R>],
    ) -> bool {
        let mut has_any = false;
        for contact in contacts.iter().filter(|each| each.is_loaded() && each.rolling > R::ZERO) {
            contact.damp_rolling(nodes, ports.get_mut(contact.port as usize));
            has_any = true;
        }
        has_any
    }

    /// A facet that rocks on a curve of radius `R` under a load `N` has the restoring torque `N R θ`, because
    /// its point of contact moves. Here that point lags by half a step, which would drive the rocking. So each
    /// edge is damped, by implicit Euler, with twice what the lag takes away: `τ = -N R Δt θ'`.
    #[inline(never)]
    fn damp_rolling(&self, nodes: &mut [Node<R>], mut port: Option<&mut Port<R>>) {
        let ([a, b, c, _], viscosity) = (self.nodes, mul(self.pressure, self.rolling));
        for ends in [[a, b], [b, c], [c, a]] {
            let Ok([from, to]) = nodes.get_disjoint_mut(ends.map(|end| end as usize)) else {
                continue;
            };
            let lever = cross(to.position - from.position, self.normal);
            let (square, mut speed) =
                (dot(lever, lever), dot(to.velocity - from.velocity, self.normal));
            let mut mobility = from.inverse_mass + to.inverse_mass;
            if let Some(port) = &port {
                speed -= dot(port.velocity.angular, lever);
                mobility += mul(mul(port.mobility.traces()[1], square), self.to_port);
            }
            let impulse =
                -mul(speed, held(viscosity.saturating_div(square + mul(viscosity, mobility))));
            for (node, impulse) in [(from, -impulse), (to, impulse)] {
                node.kick(scaled(self.normal, mul(impulse, node.inverse_mass)));
            }
            if let Some(port) = &mut port {
                port.push(Spatial {
                    linear: Vec3::ZERO,
                    angular: scaled(lever, -mul(impulse, self.to_port)),
                });
            }
        }
    }
}
