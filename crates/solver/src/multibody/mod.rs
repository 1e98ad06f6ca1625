//! Jointed bodies: each tree of joints is solved at once, and all else iterates around the trees.
//!
//! The state stays that of free bodies, so joints can come and go between steps. Within a step the
//! joints are sorted into a [`forest`] and those that close [`loops`]. Then, in each substep:
//!
//! 1. The [`articulated`]-body algorithm finds the velocities that the trees' joints allow, with
//!    their limits, springs and motors. It damps what [`tension`] would make unstable.
//! 2. [`rows`] are swept: loops, [`couplings`] and [`contacts`]. Each feels the [`response`] of
//!    whole trees, and a contact also that of its [tie](ties). As for free bodies, one sweep
//!    corrects errors and a second relaxes. An audit then cuts back any rows that would give energy.
//!    A joint that a sweep overloads is [broken](breaking) at once.
//! 3. The links move by forward [`kinematics`], so that no joint of a tree opens.
//!
//! A tree that meets nothing else that moves takes all its substeps in one go, while it is in the
//! cache. That changes no result.

mod articulated;
mod breaking;
mod contacts;
mod couplings;
mod forest;
mod joint;
mod joint_rows;
mod kinematics;
mod link;
mod loops;
mod node;
mod patches;
mod response;
mod rows;
mod tension;
mod ties;

use crate::context::StepContext;
use crate::island::{self, edit, links};
use crate::joint::Joint;
use crate::refinement;
use crate::scalar::Scalar;
use crate::settings::Units;
use crate::stage::Stage;

pub use node::JointScratch;
use node::Nodes;
pub(crate) use response::{Pair, free_mobility, free_velocity, inverse_mass};
pub(crate) use rows::Pass;
use rows::Visit;

/// The joints and their bodies during a step.
pub(crate) struct Multibodies<'a, R: Scalar> {
    pool: &'a mut [Joint<R>],
    nodes: Nodes<'a, R>,
    /// The root of the one tree that is being stepped, if it is stepped alone.
    alone: Option<u32>,
    has_couplings: bool,
    has_breakables: bool,
}

impl<'a, R: Scalar> Multibodies<'a, R> {
    /// Finds the trees and the loops, and joins their islands. There must be a scratch for each
    /// active joint, and it gives `None` if there are none.
    pub(crate) fn new(
        pool: &'a mut [Joint<R>],
        active: &[u32],
        scratch: &'a mut [JointScratch<R>],
        context: &mut StepContext<'_, '_, R>,
    ) -> Option<Self> {
        let mut nodes = Nodes::new(scratch)?;
        forest::grow(&mut nodes, pool, active, context);
        for index in 0..nodes.links {
            let link = &nodes[index].link;
            let strain = link.spin_strain(&context.clock);
            edit(context.slots, link.slot, |links| {
                links.refinement = links.refinement.max(refinement::wanted(0, strain));
            });
        }
        if nodes.links < nodes.count {
            nodes.find_ties();
        }
        context.has_links = nodes.links > 0;
        let has_breakables =
            active.iter().filter_map(|&index| pool.get(index as usize)).any(Joint::is_breakable);
        let mut multibodies =
            Self { pool, nodes, alone: None, has_couplings: false, has_breakables };
        multibodies.find_leaders(context);
        Some(multibodies)
    }

    /// Does something for the root of each tree in the islands under way.
    #[inline]
    fn each_tree(&mut self, mut action: impl FnMut(&mut Self, u32)) {
        let mut rest = self.alone.map_or(0..self.nodes.links, |root| self.nodes.span(root));
        while let Some(root) = self.nodes.next_tree(&mut rest) {
            action(self, root);
        }
    }

    /// Does something for each joint that closes a loop in the islands under way.
    #[inline]
    fn each_loop(&mut self, mut action: impl FnMut(&mut Self, u32)) {
        for index in self.nodes.links..if self.alone.is_some() { 0 } else { self.nodes.count } {
            if self.nodes[index].tree.is_under_way {
                action(self, index);
            }
        }
    }

    /// Takes a tree that shares no row through the whole step.
    fn step_alone(&mut self, root: u32, context: &mut StepContext<'_, '_, R>) {
        self.alone = Some(root);
        for done in 0..context.clock.count {
            context.clock.done = done;
            self.warm_start(context);
            self.solve(context);
            self.relax(context);
        }
        self.finish(context);
        (self.alone, self.nodes[root].tree.is_under_way, context.clock.done) = (None, false, 0);
    }

    /// Writes a joint's outcome to the pool, and tells its island of it.
    fn finish_joint(&mut self, index: u32, context: &mut StepContext<'_, '_, R>) {
        let units = Units { exponent: self.nodes.tree(index).exponent, clock: &context.clock };
        let state = &self.nodes[index].joint;
        let Some(joint) = self.pool.get_mut(state.index as usize) else { return };
        state.leave(joint, &units);
        if state.is_working(joint.def()) {
            edit(context.slots, state.slot(), |links| links.is_driven = true);
        }
    }
}

/// The halves of a [`Stage`]'s methods, between which [supports](crate::support) have their turn.
impl<R: Scalar> Multibodies<'_, R> {
    pub(crate) fn prepare_rows(&mut self, context: &mut StepContext<'_, '_, R>) {
        for index in 0..self.nodes.count {
            let node = &mut self.nodes[index];
            let slot = if node.link.slot == 0 { node.joint.slot() } else { node.link.slot };
            node.tree.is_under_way =
                links(context.slots, slot).refinement == context.clock.refinement;
        }
        self.each_tree(|this, root| this.prepare_tree(root, context));
        self.each_loop(|this, index| this.prepare_loop(index, context));
        self.prepare_couplings(context);
        self.prepare_contacts(context);
    }

    pub(crate) fn step_lone_trees(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.each_tree(|this, root| {
            if !this.nodes[root].tree.is_shared {
                this.step_alone(root, context);
            }
        });
    }

    #[inline(never)]
    pub(crate) fn solve_joints(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.each_tree(|this, root| this.nodes.solve_under_tension(root, context));
    }

    #[inline(never)]
    pub(crate) fn solve_own_rows(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.solve_rows(Pass::Solve, context);
        self.each_tree(|this, root| this.nodes.record_motion(root));
    }

    #[inline(never)]
    pub(crate) fn relax_joints(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.each_tree(|this, root| this.nodes.relax(root));
        self.each_loop(|this, index| this.nodes[index].joint.relax());
        self.advance_contacts(context);
    }

    #[inline(never)]
    pub(crate) fn relax_own_rows(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.solve_rows(Pass::Relax, context);
        self.make_passive(context);
        self.count_contacts(context);
        self.each_loop(|this, index| this.count_loop(index, context));
        self.each_tree(|this, root| this.move_tree(root, context));
        self.each_loop(|this, index| this.move_loop(index, context));
    }
}

impl<R: Scalar> Stage<R> for Multibodies<'_, R> {
    fn prepare(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.prepare_rows(context);
        self.step_lone_trees(context);
    }

    #[inline(never)]
    fn warm_start(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.each_tree(|this, root| this.begin_substep(root, context));
        self.each_loop(|this, index| this.begin_joint(index, context));
        self.sweep(Visit::WarmStart, context);
    }

    fn solve(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.solve_joints(context);
        self.solve_own_rows(context);
    }

    fn relax(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.relax_joints(context);
        self.relax_own_rows(context);
    }

    #[inline(never)]
    fn finish(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.finish_contacts(context);
        self.finish_couplings(context);
        self.each_loop(|this, index| {
            this.report_loop(index, context);
            this.finish_joint(index, context);
        });
        self.each_tree(|this, root| {
            let mut strain = this.nodes[root].tree.strain;
            for index in this.nodes.span(root) {
                this.finish_joint(index, context);
                let link = &this.nodes[index].link;
                strain = strain.max(link.spin_strain(&context.clock));
                if let Some(body) = context.bodies.get_mut(link.body as usize) {
                    link.leave(body, context.settings, &context.clock);
                }
            }
            island::report_strain(context.slots, this.nodes[root].link.slot, strain);
        });
    }
}
