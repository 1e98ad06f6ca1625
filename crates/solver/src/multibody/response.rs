//! How two bodies answer an impulse between them, when either may be a link of a tree.
//!
//! An impulse on one link changes the velocity of all the others, and it would take a pass over the
//! tree to tell them. So each tree has a *cursor*, and only the link there is sure to be up to date.
//! As the cursor goes up, it takes the impulses that were left below with it, and as it goes down,
//! it brings each link up to date from its parent. Rows are visited in the order of their links, so
//! a whole sweep walks each edge about twice.

use instep_math::{Real, Vec3};

use super::node::{NONE, Node, Nodes};
use crate::algebra::bounded::{self, add, component_mul, largest, mul, scaled, shifted_product};
use crate::algebra::{Spatial, SpatialMatrix};
use crate::body::{Body, unlocked};
use crate::context::StepContext;
use crate::island::links;
use crate::joint::Joint;
use crate::joint::geometry::Role;
use crate::scalar::Scalar;
use crate::scratch::{BodyScratch, Velocity, from_velocity};
use crate::tuning::{LEAST_LEVERAGE, TREE_MASS_EXPONENT};

/// One of the two bodies of a row.
#[derive(Clone, Copy, Debug)]
pub(super) enum End<T> {
    /// The link at a node.
    Link(u32),
    /// A body in the lanes, or in slot 0 one that stands still.
    Free { slot: u32, inverse_mass: T },
}

/// A point on two bodies. Velocities are of the second against the first, and impulses are on the
/// second. `T` is a scalar, or its bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<T> {
    pub(super) ends: [End<T>; 2],
    /// From each centre of mass to the point, in m.
    pub(crate) arms: [Vec3<T>; 2],
    /// Its unit of mass is two to this power, in kg: that of its lighter end.
    pub(crate) exponent: i32,
}

impl<T: Copy> Pair<T> {
    #[inline(always)]
    pub(crate) fn map<U>(&self, function: impl Fn(T) -> U + Copy) -> Pair<U> {
        let end = |end| match end {
            End::Link(node) => End::Link(node),
            End::Free { slot, inverse_mass } => {
                End::Free { slot, inverse_mass: function(inverse_mass) }
            }
        };
        Pair {
            ends: self.ends.map(end),
            arms: self.arms.map(|arm| arm.map(function)),
            exponent: self.exponent,
        }
    }

    /// The nodes of those of its ends that are links.
    #[inline]
    pub(super) fn links(&self) -> impl Iterator<Item = u32> + use<T> {
        self.ends
            .into_iter()
            .filter_map(|end| if let End::Link(node) = end { Some(node) } else { None })
    }
}

/// One over a body's mass, in a unit of two to the power `exponent`, or zero if it cannot be moved.
pub(crate) fn inverse_mass<R: Real>(body: &Body<R>, exponent: i32) -> R {
    if !body.is_movable_in_step() {
        return R::ZERO;
    }
    let (mass, power) = (body.mass().mass, body.mass().mass.exponent());
    shifted_product(mass.scale_pow2(-power).recip(), R::ONE, exponent - power, largest())
}

/// The mobility of a free body, at `arm` from its centre of mass.
pub(crate) fn free_mobility<R: Real>(
    body: &Body<R>,
    inverse_mass: R,
    arm: Vec3<R>,
) -> SpatialMatrix<R> {
    let Some(basis) = body.basis_in_step().filter(|_| inverse_mass > R::ZERO) else {
        return SpatialMatrix::ZERO;
    };
    let angular = component_mul(scaled(basis.inverse_radii, inverse_mass), basis.inverse_radii);
    let linear = unlocked(Vec3::splat(inverse_mass), body.locks().linear);
    SpatialMatrix::of_body(linear, &bounded::spectral(&basis.axes, angular)).mobility_at(arm)
}

/// The velocity of the centre of mass of the body in a slot, which `pick` chooses among the slot's.
#[inline]
pub(crate) fn free_velocity<R: Scalar>(
    slot: u32,
    context: &StepContext<'_, '_, R>,
    pick: fn(&BodyScratch<R::Word>) -> &Velocity<R::Word>,
) -> Option<Spatial<R>> {
    let slot = context.slots.get(slot as usize).filter(|_| slot != 0)?;
    let (linear, spin) = from_velocity(pick(slot), slot.bits());
    let angular =
        context.bodies.get(slot.links.body as usize)?.basis_in_step()?.angular_velocity(spin);
    Some(Spatial { linear, angular })
}

/// Gives the body in a slot an impulse about its centre of mass.
fn push_free<R: Scalar>(
    slot: u32,
    inverse_mass: R,
    impulse: Spatial<R>,
    context: &mut StepContext<'_, '_, R>,
) -> Option<()> {
    let slot = context.slots.get_mut(slot as usize).filter(|_| inverse_mass > R::ZERO)?;
    let body = context.bodies.get(slot.links.body as usize)?;
    let (basis, Spatial { linear, angular }) =
        (body.basis_in_step()?, impulse.scaled(inverse_mass));
    let spin = component_mul(
        bounded::combine(basis.axes.transpose().to_cols(), angular),
        basis.inverse_radii,
    );
    slot.add_unrepeated(
        [unlocked(linear, body.locks().linear), spin],
        context.bodies,
        &context.clock,
    );
    Some(())
}

/// Impulses on one link, one for each of `N` rows, about its origin.
pub(super) type Load<R, const N: usize> = Option<(u32, [Spatial<R>; N])>;

impl<R: Scalar> Nodes<'_, R> {
    /// Whether anything lets a point on a pair's bodies, at `arms`, move along a normal: a free body, or a joint between
    /// them that breaks or has an axis `s` with `n · s ≠ 0` there. Motors and limits are no part of this.
    pub(super) fn can_part(
        &self,
        pair: &Pair<R>,
        arms: [Vec3<R>; 2],
        normal: Vec3<R>,
        pool: &[Joint<R>],
    ) -> bool {
        // On each side: a link, and the way from its origin to the point.
        let mut ends = [None; 2];
        for side in 0..2 {
            match pair.ends[side] {
                End::Link(node) => ends[side] = Some((node, arms[side] - self[node].link.arm)),
                End::Free { inverse_mass, .. } if inverse_mass > R::ZERO => return true,
                End::Free { .. } => {}
            }
        }
        // A parent comes before its children, so the later link climbs, until the two meet.
        for _ in 0..self.links {
            let [first, second] = ends.map(|end| end.map(|(node, _)| node));
            let end = &mut ends[usize::from(first < second)];
            let Some((node, arm)) = end.filter(|_| first != second) else { break };
            let Node { joint, link, parent, .. } = &self[node];
            let moves = |axis: usize| {
                let motion = joint.motion(Spatial::unit(axis).to_array());
                let (velocity, least) = (motion.velocity_at(arm).linear, R::of(LEAST_LEVERAGE));
                // A point on the axis has only the speed that rounding gives it.
                let speed = velocity.abs().max_element().max(arm.abs().max_element() * least);
                bounded::dot(velocity, normal).abs() > speed * least
            };
            if (0..6).any(|axis| joint.chart.roles[axis] != Role::Locked && moves(axis))
                || pool.get(joint.index as usize).is_some_and(Joint::is_breakable)
            {
                return true;
            }
            *end = (*parent != NONE).then_some((*parent, arm + link.offset));
        }
        false
    }

    /// The pair of two bodies, at their centres of mass.
    pub(super) fn pair(&self, bodies: [&Body<R>; 2], context: &StepContext<'_, '_, R>) -> Pair<R> {
        let node = |body: &Body<R>| {
            Some(links(context.slots, body.slot.0))
                .filter(|links| links.is_link)
                .map(|links| links.node)
        };
        let exponent = |body: &Body<R>| match node(body) {
            Some(node) => self.tree(node).exponent,
            None if body.is_movable_in_step() => {
                let mass = body.mass();
                mass.mass.exponent() + 1 + 2 * (mass.radii.exponent() + 1).max(0)
                    - TREE_MASS_EXPONENT
            }
            None => i32::MAX,
        };
        let exponent = exponent(bodies[0]).min(exponent(bodies[1]));
        let free = |body: &Body<R>| End::Free {
            slot: body.slot.0,
            inverse_mass: inverse_mass(body, exponent),
        };
        Pair {
            ends: bodies.map(|body| node(body).map_or_else(|| free(body), End::Link)),
            arms: [Vec3::ZERO; 2],
            exponent,
        }
    }

    /// Whether a row on a pair ties a tree to something else that moves.
    pub(super) fn is_shared(&self, pair: &Pair<R>) -> bool {
        match pair.ends {
            [End::Link(a), End::Link(b)] => self[a].root != self[b].root,
            [End::Free { slot, .. }, _] | [_, End::Free { slot, .. }] => slot != 0,
        }
    }

    /// The pair of a joint's bodies, where it acts.
    pub(super) fn joint_pair(&self, index: u32, exponent: i32) -> Pair<R> {
        let joint = &self[index].joint;
        let end = |side: usize| match joint.ends[side] {
            NONE => End::Free { slot: joint.slots[side], inverse_mass: R::ZERO },
            node => End::Link(node),
        };
        Pair { ends: [end(0), end(1)], arms: joint.arms, exponent }
    }

    /// What turns an impulse in a unit of two to the power `exponent` into one in a link's.
    #[inline]
    fn scale(&self, node: u32, exponent: i32) -> Option<R> {
        let power = exponent - self.tree(node).exponent;
        (power < 0).then(|| R::ONE.scale_pow2(power))
    }

    /// Moves a tree's cursor to one of its links.
    #[inline]
    fn seek(&mut self, target: u32) {
        let tree = self.tree_mut(target);
        // Until it is pushed, every link is up to date.
        if tree.is_pushed && tree.cursor != target {
            self.walk(target);
        } else {
            tree.cursor = target;
        }
    }

    #[inline(never)]
    fn walk(&mut self, target: u32) {
        let mut at = core::mem::replace(&mut self.tree_mut(target).cursor, target);
        while !self.span(at).contains(&target) && self[at].parent != NONE {
            let (node, parent) = (at, self[at].parent);
            if self[node].factors.impulse != Spatial::ZERO {
                let impulse = self[node].pass_up();
                self.receive(parent, impulse);
            }
            at = parent;
        }
        // The way down is marked from below.
        let mut below = target;
        while below > at && self[below].parent != NONE {
            let parent = self[below].parent;
            (self[parent].mark, below) = (below, parent);
        }
        while at < target && self[at].mark > at {
            let (change, child) = (self[at].link.change, self[at].mark);
            self[child].descend(change, |drive, _, alone| drive.rate_in(drive.regime, alone));
            at = child;
        }
    }

    /// Gives the link at the cursor an impulse, which its ancestors have yet to feel.
    #[inline]
    fn receive(&mut self, index: u32, impulse: Spatial<R>) {
        let node = &mut self[index];
        node.link.change.accumulate(node.factors.matrix.times(impulse));
        node.factors.impulse.accumulate(impulse);
    }

    /// Passes every impulse that has been left in a tree up to its root's own axes.
    pub(super) fn gather(&mut self, root: u32) {
        self.seek(root);
        self[root].pass_up();
        self[root].tree.is_pushed = false;
    }

    #[inline]
    pub(super) fn velocity(
        &mut self,
        pair: &Pair<R>,
        context: &StepContext<'_, '_, R>,
    ) -> Spatial<R> {
        let mut of = |side: usize| match pair.ends[side] {
            End::Link(node) => {
                self.seek(node);
                self[node].link.velocity().velocity_at(pair.arms[side])
            }
            End::Free { slot, .. } => free_velocity(slot, context, |slot| &slot.velocity)
                .map_or(Spatial::ZERO, |free| free.velocity_at(pair.arms[side])),
        };
        let first = of(0);
        of(1) - first
    }

    /// The velocity at which the pair has moved in this substep.
    pub(super) fn moving_velocity(
        &self,
        pair: &Pair<R>,
        context: &StepContext<'_, '_, R>,
    ) -> Spatial<R> {
        let of = |side: usize| {
            match pair.ends[side] {
                End::Link(node) => self[node].link.moving,
                End::Free { slot, .. } => {
                    free_velocity(slot, context, |slot| &slot.substep_velocity)
                        .unwrap_or(Spatial::ZERO)
                }
            }
            .velocity_at(pair.arms[side])
        };
        of(1) - of(0)
    }

    /// Applies an impulse. Unless `is_felt`, its trees know of it only once they are factorised again.
    #[inline(never)]
    pub(super) fn push(
        &mut self,
        pair: &Pair<R>,
        impulse: Spatial<R>,
        is_felt: bool,
        context: &mut StepContext<'_, '_, R>,
    ) {
        // The cursor was left at the second end.
        let Pair { ends: [first, second], arms, .. } = *pair;
        for (end, arm, impulse) in [(second, arms[1], impulse), (first, arms[0], -impulse)] {
            match end {
                End::Free { slot, inverse_mass } => {
                    _ = push_free(slot, inverse_mass, impulse.impulse_from(arm), context)
                }
                End::Link(node) => {
                    let impulse = impulse.impulse_from(arm - self[node].link.arm);
                    let impulse = self
                        .scale(node, pair.exponent)
                        .map_or(impulse, |scale| impulse.scaled(scale));
                    self[node].link.external.accumulate(impulse);
                    if is_felt {
                        self.seek(node);
                        self.receive(node, impulse);
                    }
                    let tree = self.tree_mut(node);
                    *if is_felt { &mut tree.is_pushed } else { &mut tree.is_stale } = true;
                }
            }
        }
    }

    /// The change of a pair's velocity for each impulse.
    #[inline(never)]
    pub(super) fn mobility(
        &self,
        pair: &Pair<R>,
        context: &StepContext<'_, '_, R>,
    ) -> SpatialMatrix<R> {
        if let [End::Link(a), End::Link(b)] = pair.ends
            && self[a].root == self[b].root
        {
            let units = core::array::from_fn(Spatial::unit);
            return SpatialMatrix(self.mobility_of(&mut self.loads(pair, units), pair.exponent));
        }
        let of = |side: usize| match pair.ends[side] {
            End::Link(node) => {
                let mobility =
                    self[node].factors.matrix.mobility_at(pair.arms[side] - self[node].link.arm);
                Some(
                    self.scale(node, pair.exponent)
                        .map_or(mobility, |scale| mobility.scaled(scale)),
                )
            }
            End::Free { slot, inverse_mass } => {
                let body = context.bodies.get(links(context.slots, slot).body as usize);
                body.filter(|_| inverse_mass > R::ZERO)
                    .map(|body| free_mobility(body, inverse_mass, pair.arms[side]))
            }
        };
        match (of(0), of(1)) {
            (Some(mut sum), Some(second)) => {
                sum.accumulate(&second);
                sum
            }
            (first, second) => first.or(second).unwrap_or(SpatialMatrix::ZERO),
        }
    }

    /// What the impulses of `N` rows put on each of a pair's links.
    pub(super) fn loads<const N: usize>(
        &self,
        pair: &Pair<R>,
        impulses: [Spatial<R>; N],
    ) -> [Load<R, N>; 2] {
        let load = |end: End<R>, arm: Vec3<R>, impulses: [Spatial<R>; N]| {
            let End::Link(node) = end else { return None };
            let offset = arm - self[node].link.arm;
            Some((node, impulses.map(|impulse| impulse.impulse_from(offset))))
        };
        let Pair { ends: [first, second], arms, .. } = *pair;
        [load(first, arms[0], impulses.map(|impulse| -impulse)), load(second, arms[1], impulses)]
    }

    /// `J Φ Jᵀ` for `N` rows that load several links, which may move each other.
    ///
    /// The loads are passed up until they meet, and each axis on the way adds `σ u uᵀ / D` for the
    /// impulses `u` on it. Those that are left act on separate trees, and add `Fᵀ Φ F`.
    pub(super) fn mobility_of<const N: usize>(
        &self,
        loads: &mut [Load<R, N>],
        exponent: i32,
    ) -> [[R; N]; N] {
        let mut matrix = [[R::ZERO; N]; N];
        // The last of the links is below none of the others.
        while let Some(last) = loads
            .iter_mut()
            .filter(|load| load.is_some())
            .max_by_key(|load| load.map(|(node, _)| node))
            && let Some((index, mut impulses)) = last.take()
        {
            let (node, scale) = (&self[index], self.scale(index, exponent));
            let mut add_outer = |entry: &dyn Fn(usize, usize) -> R| {
                for (row, column) in
                    (0..N).flat_map(|row| (0..=row).map(move |column| (row, column)))
                {
                    let term = entry(row, column);
                    let sum =
                        add(matrix[row][column], scale.map_or(term, |scale| mul(term, scale)));
                    (matrix[row][column], matrix[column][row]) = (sum, sum);
                }
            };
            if let Some((_, others)) = loads.iter_mut().flatten().find(|(other, _)| *other == index)
            {
                others
                    .iter_mut()
                    .zip(impulses)
                    .for_each(|(other, impulse)| other.accumulate(impulse));
            } else if loads.iter().flatten().all(|&(other, _)| self[other].root != node.root) {
                let changes = impulses.map(|impulse| node.factors.matrix.times(impulse));
                add_outer(&|row, column| impulses[row].dot(changes[column]));
            } else {
                let mut on_axes = [[R::ZERO; N]; 6];
                for (row, impulse) in impulses.iter_mut().enumerate() {
                    *impulse = node
                        .transmit(*impulse, |axis, on_axis| on_axes[axis % 6][row] = on_axis)
                        .map(bounded::held);
                }
                for (on_axis, pivot) in on_axes
                    .iter()
                    .zip(&node.factors.pivots)
                    .filter(|(on_axis, _)| **on_axis != [R::ZERO; N])
                {
                    let mobility = pivot.mobility();
                    let rates = on_axis.map(|impulse| mul(impulse, mobility));
                    add_outer(&|row, column| mul(on_axis[row], rates[column]));
                }
                if let Some(vacant) = loads.iter_mut().find(|load| load.is_none()) {
                    *vacant = Some((node.parent, impulses));
                }
            }
        }
        matrix
    }
}
