//! Contexts for `robots.md` and `rigs.md`.

/// What `instep robot bake` prints for the manual's arm.
#[path = "../../../../../crates/firmware/src/arm/fixed.rs"]
#[allow(unreachable_pub, reason = "it is generated for any crate")]
mod arm;

use instep_ik::*;
use instep_math::{Fixed, Pose, Vec3, fixed};

use super::Outcome;

type Arm = Robot<'static, Fixed, { arm::LINK_COUNT }>;
type Joints = [Fixed; arm::JOINT_COUNT];

/// The page prints every import of these, so they get none from above.
mod from_a_file {
    use instep_math::{Fixed as Scalar, Pose as Place, Vec3 as Point};

    use super::{Joints, Outcome, arm};

    fn baked(
        read_encoders: fn() -> Joints,
        next_pose: fn() -> Place<Scalar>,
        send_and_wait: fn(&Joints, &Joints),
    ) -> Outcome {
        robots_from_a_urdf_file_to_a_control_loop!()
    }

    fn loaded(target: Point<Scalar>, angles: Joints) -> Outcome {
        robots_from_a_urdf_file_to_a_control_loop_2!();
        Ok(())
    }
}

fn joint_moves(
    robot: Arm,
    [mut angles, mut speeds, mut accelerations]: [Joints; 3],
    new_target: fn() -> Option<Joints>,
    send_and_wait: fn(&Joints, &Joints),
) -> Outcome {
    robots_in_the_joints!()
}

fn tool_moves(
    robot: Arm,
    tracker: Tracker<Fixed, { arm::LINK_COUNT }>,
    mut angles: Joints,
    (here, via, there): (Pose<Fixed>, Vec3<Fixed>, Pose<Fixed>),
    [linear_limits, angular_limits]: [RateLimits<Fixed>; 2],
) -> Outcome {
    robots_lines_and_arcs!();
    Ok(())
}

fn floating_base(
    robot: Robot<'_, Fixed, 17>,
    feet: [Tip<Fixed>; 4],
    trunk_pose: Pose<Fixed>,
    angles: [Fixed; 12],
    [speeds, accelerations, mut efforts]: [[Fixed; 18]; 3],
) -> Outcome {
    robots_a_floating_base_and_external_forces!();
    Ok(())
}

fn friction(
    robot: Arm,
    losses: [Losses<Fixed>; arm::LINK_COUNT],
    [angles, speeds, accelerations, mut torques]: [Joints; 4],
) -> Outcome {
    robots_friction_and_rotor_inertia!();
    Ok(())
}

fn rigs(
    model: instep_import::Model,
    mut world: instep::float64::World,
    angles: Vec<f64>,
) -> Outcome {
    rigs_driving!();
    Ok(())
}
