use instep_math::{Pose, Quat, Real, Vec3};
use instep_solver::{Body, Locks, Scalar};

use crate::rig::{CUBE, Form, G, Rig, assert_near, real, vector};

in_every_scalar!(
    free_fall_follows_the_substeps,
    slow_spin_damps_to_rest,
    tumbling_keeps_energy_and_momentum,
    torque_meets_the_inertia_that_locks_leave,
    pushes_saturate_at_the_speed_limit,
);

fn free_fall_follows_the_substeps<R: Scalar>() {
    let mut rig = Rig::<R>::new();
    let body = rig.add(CUBE, 2.0, [0.0; 3]);
    rig.bodies[body].set_gravity_scale(R::HALF);
    rig.bodies[body].apply_force(vector(120.0, 0.0, 0.0));
    rig.run(120);
    assert_near(rig.position(body)[1], -G * 481.0 / 480.0, 1e-4);
    assert_near(rig.velocity(body)[0], 1.0, 1e-6);
}

fn slow_spin_damps_to_rest<R: Scalar>() {
    let mut rig = Rig::<R>::weightless();
    let giant = rig.add(Form::Block([125.0; 3]), 1e9, [0.0; 3]);
    rig.bodies[giant].set_angular_velocity(vector(0.0, -1e-3, 0.0));
    rig.bodies[giant].set_damping(R::ZERO, R::HALF);
    rig.run(240);
    assert_near(rig.spin(giant)[1] * 1e3, -(-2_f64).exp(), 0.002);
    rig.run(5000);
    assert_eq!(rig.spin(giant), [0.0; 3]);
}

/// Twice the kinetic energy and the angular momentum, per unit mass, and the spin in body axes.
fn invariants<R: Real>(body: &Body<R>) -> (f64, Vec3<f64>, Vec3<f64>) {
    let (rotation, radii) = (body.pose().rotation.map(R::to_f64), body.mass().radii.map(R::to_f64));
    let spin = rotation.inverse_mul_vec3(body.angular_velocity().map(R::to_f64));
    let momentum = spin.component_mul(radii).component_mul(radii);
    (momentum.dot(spin), rotation * momentum, spin)
}

fn tumbling_keeps_energy_and_momentum<R: Scalar>() {
    for scale in [0.02, 1.0, 100.0] {
        let mut rig = Rig::<R>::weightless();
        let body = rig.add(Form::Block([0.1, 0.3, 0.5].map(|half| half * scale)), 1.0, [0.0; 3]);
        rig.bodies[body].set_angular_velocity(vector(0.05, 8.0, 0.05));
        let (energy, momentum, _) = invariants(&rig.bodies[body]);
        let mut has_flipped = false;
        for _ in 0..600 {
            rig.run(1);
            let (new_energy, new_momentum, spin) = invariants(&rig.bodies[body]);
            assert_near(new_energy / energy, 1.0, 1e-3);
            assert_near(new_momentum.length() / momentum.length(), 1.0, 1e-3);
            assert_near(new_momentum.angle_between(momentum), 0.0, 0.02);
            has_flipped |= spin.y < -7.0;
        }
        assert!(has_flipped);
    }
}

fn torque_meets_the_inertia_that_locks_leave<R: Scalar>() {
    for angular in [[false; 3], [true, false, false], [false, false, true], [true, false, true]] {
        let mut rig = Rig::<R>::weightless();
        let body = rig.add(Form::Block([0.1, 0.3, 2.0]), 5.0, [0.0; 3]);
        let body = &mut rig.bodies[body];
        body.set_pose(Pose::from_rotation(Quat::from_scaled_axis(vector(0.3, 0.9, -0.5))));
        body.set_locks(Locks { angular, ..Locks::NONE });
        body.apply_angular_impulse(vector(1.0, 2.0, 3.0));
        // The locks supply the momentum about their own axes, and no other.
        let momentum = invariants(body).1 * 5.0;
        for (axis, is_locked) in angular.into_iter().enumerate() {
            if is_locked {
                assert_eq!(body.angular_velocity().get(axis), R::ZERO);
            } else {
                assert_near(momentum.get(axis), axis as f64 + 1.0, 1e-3);
            }
        }
    }
}

fn pushes_saturate_at_the_speed_limit<R: Scalar>() {
    for (half_extents, mass) in [([0.005, 0.0005, 0.0005], 1e-4), ([125.0, 0.0005, 0.0005], 1.0)] {
        let mut rig = Rig::<R>::weightless();
        let body = rig.add(Form::Block(half_extents), mass, [0.0; 3]);
        let (huge, offset) = (Vec3::new(R::MAX, -R::MAX, R::ZERO), vector(4000.0, 9.0, -4000.0));
        for _ in 0..3 {
            rig.bodies[body].apply_force_at(huge, offset);
            rig.bodies[body].apply_torque(huge);
            rig.bodies[body].apply_impulse_at(huge, offset);
            rig.run(1);
        }
        let body = &rig.bodies[body];
        assert!(body.velocity().abs_diff_eq(vector(707.107, -707.107, 0.0), real(0.01)));
        assert!((body.angular_velocity().length() * body.mass().reach).to_f64() < 1000.01);
    }
}
