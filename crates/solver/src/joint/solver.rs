//! The joints during a step.

use core::marker::PhantomData;

use instep_math::Quat;

use super::Joint;
use crate::scalar::Scalar;
use crate::scratch::BodyScratch;
use crate::step::Stage;

/// Room for joints during a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct JointScratch<R: Scalar>(PhantomData<R>);

impl<R: Scalar> JointScratch<R> {
    /// A step does not care what its scratch holds.
    pub const EMPTY: Self = Self(PhantomData);

    /// How many elements a step needs for this many active joints.
    pub const fn needed(joints: usize) -> usize {
        joints
    }
}

pub(crate) struct JointSolver<'a, R: Scalar>(PhantomData<&'a R>);

impl<'a, R: Scalar> JointSolver<'a, R> {
    pub(crate) fn new(_: &'a mut [Joint<R>], _: &'a [u32], _: &'a mut [JointScratch<R>]) -> Self {
        Self(PhantomData)
    }
    pub(crate) fn link(&mut self, _: &mut Stage<'_, '_, R>) {}
    pub(crate) fn enter_lanes(&mut self, _: &mut Stage<'_, '_, R>) {}
    pub(crate) fn solve(&mut self, _: &mut Stage<'_, '_, R>) {}
    pub(crate) fn relax(&mut self, _: &mut Stage<'_, '_, R>) {}
    pub(crate) fn leave_lanes(&mut self, _: &mut Stage<'_, '_, R>) {}
    pub(crate) fn turned(&self, _: &BodyScratch<R::Word>) -> Option<Quat<R>> {
        None
    }
}
