//! Arms with the dimensions and joint ranges that their makers publish.

use core::f64::consts::{FRAC_PI_2, PI, TAU};

use instep_ik::{Dh, DhRow, Link, Robot, Tip};
use instep_math::{Real, Vec3};

/// A chain and its flange.
pub(crate) struct Arm<R> {
    pub(crate) links: Vec<Link<R>>,
    pub(crate) flange: Tip<R>,
}

impl<R: Real> Arm<R> {
    /// Each row is `a`, `alpha`, `d` and the joint's range.
    fn new<const ROWS: usize>(convention: Dh, table: [[f64; 5]; ROWS]) -> Self {
        let rows = table.map(|row| {
            let [a, alpha, d, lower, upper] = row.map(R::saturating_from_f64);
            let link = Link::revolute(Vec3::Z, lower, upper).with_max_speed(R::TWO);
            DhRow { a, alpha, d, theta: R::ZERO, link }
        });
        let (links, flange) = convention.chain(&rows);
        Self { links: links.to_vec(), flange }
    }

    pub(crate) fn ur5() -> Self {
        let table = [
            [0.0, FRAC_PI_2, 0.089159, -TAU, TAU],
            [-0.425, 0.0, 0.0, -TAU, TAU],
            [-0.39225, 0.0, 0.0, -PI, PI],
            [0.0, FRAC_PI_2, 0.10915, -TAU, TAU],
            [0.0, -FRAC_PI_2, 0.09465, -TAU, TAU],
            [0.0, 0.0, 0.0823, -TAU, TAU],
        ];
        Self::new(Dh::Standard, table)
    }

    pub(crate) fn panda() -> Self {
        let table = [
            [0.0, 0.0, 0.333, -2.8973, 2.8973],
            [0.0, -FRAC_PI_2, 0.0, -1.7628, 1.7628],
            [0.0, FRAC_PI_2, 0.316, -2.8973, 2.8973],
            [0.0825, FRAC_PI_2, 0.0, -3.0718, -0.0698],
            [-0.0825, -FRAC_PI_2, 0.384, -2.8973, 2.8973],
            [0.0, FRAC_PI_2, 0.0, -0.0175, 3.7525],
            [0.088, FRAC_PI_2, 0.107, -2.8973, 2.8973],
        ];
        Self::new(Dh::Modified, table)
    }

    pub(crate) fn iiwa() -> Self {
        let table = [
            [0.0, -FRAC_PI_2, 0.36, -2.967, 2.967],
            [0.0, FRAC_PI_2, 0.0, -2.094, 2.094],
            [0.0, FRAC_PI_2, 0.42, -2.967, 2.967],
            [0.0, -FRAC_PI_2, 0.0, -2.094, 2.094],
            [0.0, -FRAC_PI_2, 0.4, -2.967, 2.967],
            [0.0, FRAC_PI_2, 0.0, -2.094, 2.094],
            [0.0, 0.0, 0.081, -3.054, 3.054],
        ];
        Self::new(Dh::Standard, table)
    }

    pub(crate) fn robot(&self) -> Robot<'_, R, 8> {
        let mut robot = Robot::new(&self.links).expect("the table is valid");
        robot.set_tool(self.flange).expect("the flange is on the last link");
        robot
    }
}
