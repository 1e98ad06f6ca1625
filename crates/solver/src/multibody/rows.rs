//! Sweeps the rows that act on trees from outside: loops, couplings and contacts.
//!
//! A sweep takes each tree in the regimes that it is in, so a foot stands on a leg whose motors
//! hold. If the sweep would take more than a motor has, it is kept only as far as the tree can bear,
//! the motor gives, and the rows are swept again. That is the ratio test of an active set method.
//! Keeping the whole sweep would leave a robot's impulse on a foot that now moves alone. This way
//! each round lowers the energy of what is left to solve, so it is safe to stop after any.

use instep_math::Real;

use super::Multibodies;
use super::node::{NONE, Nodes, Tree};
use crate::algebra::bounded::{add, held, mul};
use crate::context::StepContext;
use crate::scalar::Scalar;
use crate::tuning::{FIRST_CUT_EXPONENT, MAX_AUDITS, MAX_SWEEPS, SLOW_CORRECTION};

/// What a sweep solves for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    /// With errors corrected.
    Solve,
    /// Without.
    Relax,
    /// Brings what is struck to rest, which the substeps may have left unfinished.
    Compression,
    Restitution,
    /// Friction under the impulses of restitution. Solved with those, it could give energy.
    Skid,
}

/// What a sweep does to each row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visit {
    /// Applies its last impulse, before the trees are factorised.
    WarmStart,
    Solve(Pass),
    /// Solves it a second time in the same sweep.
    Repeat(Pass),
    /// Adds its work to its trees', and takes all of its impulse for that of the last sweep.
    Audit,
    /// Takes back the part of the last sweep that one of its trees could not bear.
    Retreat,
}

impl Visit {
    /// Whether the rows that follow must feel its impulses at once.
    pub(super) fn is_felt(self) -> bool {
        matches!(self, Self::Solve(_) | Self::Repeat(_))
    }

    /// A row's impulse and that before the last sweep, once it has gone from `old` to `new`.
    pub(super) fn impulses<T>(self, new: T, [old, before]: [T; 2]) -> [T; 2] {
        [new, if matches!(self, Self::Repeat(_)) { before } else { old }]
    }
}

impl<R: Scalar> Nodes<'_, R> {
    /// Unless a visit has nothing to do for a row on these links: the part of the last sweep that
    /// they can bear.
    #[inline]
    pub(super) fn admits(&self, visit: Visit, links: impl Iterator<Item = u32>) -> Option<R> {
        let (is_swept, bearable) =
            links.map(|link| self.tree(link)).fold((false, R::ONE), |(is_swept, least), tree| {
                (is_swept || tree.is_unsettled, Real::min(least, tree.bearable))
            });
        match visit {
            Visit::WarmStart => Some(bearable),
            Visit::Solve(_) | Visit::Repeat(_) | Visit::Audit => is_swept.then_some(bearable),
            Visit::Retreat => (is_swept && bearable < R::ONE).then_some(bearable),
        }
    }

    /// Adds a row's work to its trees'. Its `impulse` is in a unit of two to the power `exponent`.
    pub(super) fn audit(
        &mut self,
        links: impl Iterator<Item = u32>,
        exponent: i32,
        [work, impulse]: [R; 2],
    ) {
        let (work, mut last) = (held(work - mul(impulse.abs(), R::of(SLOW_CORRECTION))), NONE);
        for link in links {
            if core::mem::replace(&mut last, self[link].root) != self[link].root {
                let tree = self.tree_mut(link);
                tree.work = add(tree.work, work.scale_pow2((exponent - tree.exponent).min(0)));
            }
        }
    }
}

impl<R: Scalar> Multibodies<'_, R> {
    /// Joints have the last word, so what is left unsolved is a slight overlap and not a gap.
    pub(super) fn sweep(&mut self, visit: Visit, context: &mut StepContext<'_, '_, R>) {
        self.visit_joints(visit, context);
        self.visit_contacts(visit, context);
        if let Visit::Solve(pass) = visit {
            self.visit_joints(Visit::Repeat(pass), context);
        }
    }

    fn visit_joints(&mut self, visit: Visit, context: &mut StepContext<'_, '_, R>) {
        self.each_loop(|this, index| this.nodes.visit_loop(index, visit, context));
        self.each_coupling(&mut |this, index| this.nodes.visit_coupling(index, visit, context));
    }

    /// Marks every tree that has rows as unsettled, and returns whether there is one.
    fn unsettle(&mut self) -> bool {
        let mut has_rows = false;
        self.each_tree(|this, root| {
            let tree = &mut this.nodes[root].tree;
            (tree.is_unsettled, tree.work) = (tree.has_rows, R::ZERO);
            has_rows |= tree.has_rows;
        });
        has_rows
    }

    /// Solves the rows of every tree, and breaks the joints that cannot bear them.
    pub(super) fn solve_rows(&mut self, pass: Pass, context: &mut StepContext<'_, '_, R>) {
        if self.unsettle() {
            self.iterate(pass, context);
            if self.has_breakables {
                self.break_joints(pass, context);
            }
        }
    }

    /// Sweeps the rows of each unsettled tree until its regimes hold. An impact has no warm start
    /// and no second chance, so it goes on for as long as any row changes.
    #[inline(never)]
    pub(super) fn iterate(&mut self, pass: Pass, context: &mut StepContext<'_, '_, R>) {
        let mut is_unsettled = true;
        for sweep in 1..=MAX_SWEEPS {
            if !core::mem::take(&mut is_unsettled) {
                break;
            }
            self.sweep(Visit::Solve(pass), context);
            let mut retreats = false;
            self.each_tree(|Self { nodes, .. }, root| {
                let tree = &mut nodes[root].tree;
                (tree.bearable, tree.is_bouncing) = (
                    R::ONE,
                    tree.is_pushed && matches!(pass, Pass::Compression | Pass::Restitution),
                );
                if nodes[root].tree.is_pushed {
                    nodes.gather(root);
                    nodes.check_regimes(root);
                    retreats |= nodes[root].tree.bearable < R::ONE;
                }
            });
            if retreats {
                self.sweep(Visit::Retreat, context);
            }
            self.each_tree(|Self { nodes, .. }, root| {
                let Tree { is_stale, is_bouncing, bearable, .. } = nodes[root].tree;
                nodes[root].tree.is_unsettled = is_stale || is_bouncing;
                is_unsettled |= is_stale || is_bouncing;
                if is_stale {
                    // What gave must go on giving until the rows have had their say.
                    nodes.settle(
                        root,
                        (bearable < R::ONE && sweep < MAX_SWEEPS).then_some(bearable),
                    );
                    nodes.find_mobilities(root);
                }
            });
        }
    }

    /// Cuts back the rows of any tree to which they would give energy.
    ///
    /// A row that is solved does no work but to correct its error: `λ · (J v + b) ≤ 0`. Where the
    /// sweeps are slow, the impulse that stopped a fall lives on in the warm start, and would throw the
    /// tree back up.
    #[inline(never)]
    pub(super) fn make_passive(&mut self, context: &mut StepContext<'_, '_, R>) {
        let mut is_suspect = self.unsettle();
        for round in 0..MAX_AUDITS {
            if !core::mem::take(&mut is_suspect) {
                break;
            }
            self.sweep(Visit::Audit, context);
            self.each_tree(|this, root| {
                let tree = &mut this.nodes[root].tree;
                tree.is_unsettled &= core::mem::replace(&mut tree.work, R::ZERO) > R::ZERO;
                is_suspect |= tree.is_unsettled;
            });
            if is_suspect {
                let cut = R::ONE.scale_pow2((FIRST_CUT_EXPONENT + round).min(-1));
                self.cut_back(R::ONE - cut, context);
            }
        }
    }

    /// After an audit, leaves the rows of the unsettled trees with a part of their impulses.
    pub(super) fn cut_back(&mut self, part: R, context: &mut StepContext<'_, '_, R>) {
        self.each_tree(|this, root| {
            let tree = &mut this.nodes[root].tree;
            tree.bearable = if tree.is_unsettled { part } else { R::ONE };
        });
        self.sweep(Visit::Retreat, context);
        self.each_tree(|Self { nodes, .. }, root| {
            if nodes[root].tree.is_stale {
                nodes.settle(root, None);
                nodes.find_mobilities(root);
            }
        });
    }
}
