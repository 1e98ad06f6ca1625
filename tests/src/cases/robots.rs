//! Inverse kinematics and dynamics of the arm that the firmware drives.

#[allow(unreachable_pub)]
#[path = "../../../crates/firmware/src/arm/mod.rs"]
mod arm;

use instep_ik::{Goal, Robot, Search};
use instep_math::{Rng, lit};

use self::arm::moves::{Draughtsman, RUN, Retargeter};
use self::arm::{Baked, Controller, LAP, Task};
use super::{Case, assert_near, cases};
use crate::Trace;

pub(super) const CASES: &[Case] =
    cases![arm_circle, five_joint_circle, arm_search, arm_retargets, arm_strokes];

fn arm_circle<R: Baked>(trace: &mut Trace) {
    circle::<R>(trace, Task::Pose);
}

fn five_joint_circle<R: Baked>(trace: &mut Trace) {
    circle::<R>(trace, Task::Position);
}

/// A step is a fiftieth of the lap.
fn circle<R: Baked>(trace: &mut Trace, task: Task) {
    let mut controller = Controller::<R>::new(task).unwrap();
    for tick in 1..=LAP {
        assert!(controller.tick().unwrap().solved);
        let command @ [_, torques] = controller.command();
        // Gravity has no moment about the first joint, which is upright.
        assert_near(torques[0], R::ZERO, lit!(1e-3));
        if tick % 10 == 0 { trace.step(&command) } else { trace.add(&command) }
    }
}

/// A step is one goal, solved from a singular seed, and then a push.
fn arm_search<R: Baked>(trace: &mut Trace) {
    let robot = Robot::<R, 8>::new(R::LINKS).unwrap();
    let mut rng = Rng::new(1);
    for _ in 0..12 {
        let [values, speeds, push] = [(); 3].map(|()| [(); 6].map(|()| rng.range(-R::TWO, R::TWO)));
        let target = robot.pose(robot.tool(), &values).unwrap();
        let mut search = Search::new(&robot, [Goal::pose(target)], &[R::ZERO; 6]).unwrap();
        let outcome = search.run(&robot, 500).unwrap();
        let reached = robot.pose(robot.tool(), search.joints()).unwrap();
        assert!(outcome.solved);
        assert_near(reached.position.distance(target.position), R::ZERO, lit!(1e-5));

        let [mut efforts, mut response] = [[R::ZERO; 6]; 2];
        robot.efforts(&values, &speeds, &push, &mut efforts).unwrap();
        robot.accelerations(&values, &speeds, &efforts, &mut response).unwrap();
        response.iter().zip(push).for_each(|(&found, given)| assert_near(found, given, lit!(0.05)));
        search.joints().iter().for_each(|value| trace.add(value));
        trace.step(&(outcome.iterations, efforts, response));
    }
}

/// A step is a fiftieth of the run.
fn arm_retargets<R: Baked>(trace: &mut Trace) {
    let (mut controller, mut rng) = (Retargeter::<R>::new().unwrap(), Rng::new(1));
    let mut history = [controller.command()[0]; 2];
    for tick in 1..=RUN {
        controller.tick(&controller.random_order(&mut rng)).unwrap();
        let command @ [angles, _] = controller.command();
        // No joint accelerates by more than 20 rad/s², give or take the rounding of `f32`.
        for ((&angle, last), older) in angles.iter().zip(history[1]).zip(history[0]) {
            assert_near(angle - last, last - older, lit!(21e-6));
        }
        history = [history[1], angles];
        if tick % 40 == 0 { trace.step(&command) } else { trace.add(&command) }
    }
}

/// Likewise.
fn arm_strokes<R: Baked>(trace: &mut Trace) {
    let mut controller = Draughtsman::<R>::new().unwrap();
    for tick in 1..=RUN {
        assert!(controller.tick().unwrap().solved);
        let command = controller.command();
        if tick % 40 == 0 { trace.step(&command) } else { trace.add(&command) }
    }
}
