//! Builds an arm from a DH table, finds joint values for a goal, and moves there.

use instep_ik::{Dh, DhRow, Error, Goal, Inertia, Link, Move, Robot, Search};
use instep_math::{Fixed, Real, Vec3, fixed};

fn main() -> Result<(), Error> {
    let zero = Fixed::ZERO;
    let link = Link::revolute(Vec3::Z, fixed!(-2.8), fixed!(2.8)).with_max_speed(fixed!(1.5));
    let (links, flange) = Dh::Standard.chain(&[
        DhRow { a: zero, alpha: Fixed::FRAC_PI_2, d: fixed!(0.1), theta: zero, link },
        DhRow { a: fixed!(0.3), alpha: zero, d: zero, theta: zero, link },
        DhRow { a: fixed!(0.25), alpha: zero, d: zero, theta: zero, link },
    ]);
    let mut robot = Robot::<Fixed, 3>::new(&links)?;
    robot.set_tool(flange)?;
    robot.set_payload(Inertia::point(fixed!(0.5), Vec3::ZERO))?;

    let start = [zero, fixed!(1), fixed!(-1)];
    let goal = Goal::position(Vec3::new(fixed!(0.1), fixed!(0.3), fixed!(0.05)));
    let mut search = Search::new(&robot, [goal], &start)?;
    let outcome = search.run(&robot, 100)?;
    println!("solved: {} in {} iterations", outcome.solved, outcome.iterations);

    let plan = Move::new(&robot, &start, search.joints(), &[fixed!(4); 3])?;
    let [mut values, mut speeds, mut accelerations, mut torques] = [[zero; 3]; 4];
    for tenth in 0..=10 {
        let time = plan.duration() * Fixed::from_int(tenth) / fixed!(10);
        plan.sample(time, &mut values, &mut speeds, &mut accelerations)?;
        robot.efforts(&values, &speeds, &accelerations, &mut torques)?;
        println!("{time:.2} s  {:.3} rad  {:.3} N m", Vec3::from(values), Vec3::from(torques));
    }
    Ok(())
}
