"""Free motion, external forces, constraints and a quadrotor."""

import numpy as np
import pytest
from specimens import POSE, ball, box, collision, inertial, joint, link, release, undamped, urdf
from twin import IDENTITY, STEP, ZERO, G, drift, layout, near, same

Z = (0, 0, 1)
TURNED = (0.0, 0.0, 0.6, 0.8)
# A constraint at rest has closed its error in Bullet, and is at least as stiff as a contact in
# Instep, so that it yields under 1 mm, or 1e-3 of a quaternion.
HELD = 1e-3


def test_a_thrown_body_falls_with_the_default_damping(both):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = ball(p)
        p.resetBaseVelocity(body, (3, 4, 0), (0, 0, 5))
        p.run(240)
        return p.getBasePositionAndOrientation(body)[0], p.getBaseVelocity(body)

    got, expected = both(scenario)
    same(got[0], expected[0], drift(G + 1, 240))
    # Damping, 0.04 v (1 + |v|), grows to under 5 m/s^2, and may be sampled a step apart.
    same(got[1], expected[1], 5 * STEP)


def test_a_tumbling_box_precesses_alike(both):
    def scenario(p):
        body = undamped(p, box(p, half=(0.1, 0.2, 0.3)))
        p.resetBaseVelocity(body, ZERO, (1, 0.5, 2))
        p.run(240)
        return p.getBasePositionAndOrientation(body)[1], p.getBaseVelocity(body)[1]

    # The gyroscopic term turns w at under |w|, so w'' < |w|^3 = 12. Taken explicitly or
    # implicitly it errs by w'' t h / 2, to either side.
    same(*both(scenario), 12 * STEP)


@pytest.mark.parametrize("index", [-1, 0])
@pytest.mark.parametrize("frame", ["LINK_FRAME", "WORLD_FRAME"])
def test_external_forces_act_in_the_inertial_or_the_world_frame_for_one_step(
    both, tmp_path, index, frame
):
    path = urdf(
        tmp_path,
        link("base", inertial(2, (1, 1.5, 2), "0.1 0.2 0", "0.3 0 1")),
        link("arm", inertial(1, (1, 1, 1), "0 0.1 0.3", "0 1 0.5")),
        joint("weld", "fixed", "base", "arm", '<origin xyz="0.5 0 0" rpy="1 0 0"/>'),
    )

    def scenario(p):
        body = undamped(p, p.loadURDF(path, *POSE, flags=p.URDF_USE_INERTIA_FROM_FILE))
        flags = getattr(p, frame)
        p.applyExternalForce(body, index, (10, 0, 20), (0.1, 0.3, 0), flags)
        p.applyExternalForce(body, index, forceObj=(0, 30, 0), posObj=ZERO, flags=flags)
        p.applyExternalTorque(body, index, torqueObj=(5, -10, 0), flags=flags)
        p.run(3)
        return p.getBaseVelocity(body)

    # Speeds are under 0.1, and frames turn under 1e-3 rad in these steps.
    same(*both(scenario), 1e-4)


def test_a_fixed_constraint_holds_inertial_frames_together_and_reports_its_load(both):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = box(p, (0, 0, 0.9), baseInertialFramePosition=(0, 0, 0.05))
        held = p.createConstraint(body, -1, -1, -1, p.JOINT_FIXED, Z, (0.1, 0, 0), (0, 0, 1))
        info = held, p.getNumConstraints(), p.getConstraintUniqueId(0), p.getConstraintInfo(held)
        p.run(240)
        first, load = p.getBasePositionAndOrientation(body), p.getConstraintState(held)
        p.changeConstraint(held, (0.2, 0, 1), jointChildFrameOrientation=TURNED, maxForce=300)
        p.run(480)
        return info, p.getConstraintInfo(held), first, p.getBasePositionAndOrientation(body), load

    got, expected = both(scenario)
    same(got[:2], expected[:2])
    same(got[2:4], expected[2:4], HELD)
    same(got[4], expected[4], 0.2)  # Statics, to 1% of the weight.


def test_a_constraint_slips_at_its_greatest_force_and_frees_its_body_when_removed(both):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = undamped(p, ball(p))
        held = p.createConstraint(body, -1, -1, -1, p.JOINT_FIXED, Z, ZERO, ZERO)
        p.changeConstraint(held, maxForce=12)
        p.run(24)
        slipping = p.getBaseVelocity(body)
        p.removeConstraint(held)
        p.run(24)
        return slipping, p.getBaseVelocity(body), p.getNumConstraints()

    same(*both(scenario), G * STEP)  # Constant forces, but for the step that takes up the load.


def test_a_point_constraint_makes_a_pendulum(both):
    def scenario(p):
        p.setGravity(0, 0, -G)
        anchor, bob = ball(p, (0, 0, 1), mass=0), ball(p, (0.3, 0, 0.2))
        p.createConstraint(anchor, -1, bob, -1, p.JOINT_POINT2POINT, Z, ZERO, (-0.3, 0, 0.8))
        seen = []
        for _ in range(10):
            p.run(24)
            seen.append(p.getBasePositionAndOrientation(bob)[0])
        return seen

    # A step's travel at 1.1 m/s, and the swing that projecting velocities loses in a second:
    # a share w^2 h / 2 = 0.4% of 0.3 m.
    same(*both(scenario), 1.1 * STEP + 1.2e-3 + HELD)


def test_a_prismatic_constraint_lets_a_body_slide_along_its_axis_only(both):
    def scenario(p):
        p.setGravity(2, 3, -G)
        rail, slider = box(p, (0, 0, 1), mass=0), undamped(p, box(p))
        p.createConstraint(rail, -1, slider, -1, p.JOINT_PRISMATIC, (1, 0, 0), (0, 0, -1), ZERO)
        p.run(120)
        return p.getBasePositionAndOrientation(slider)

    got, expected = both(scenario)
    same(got, expected, drift(2, 120) + HELD)
    assert got[0][0] > 0.2


def test_a_gear_ties_the_speeds_of_two_joints(agree, tmp_path):
    axis = '<axis xyz="0 0 1"/>'
    path = urdf(
        tmp_path,
        *(link(name, inertial(1)) for name in ("base", "a", "b")),
        *(joint(name, "continuous", "base", name, axis) for name in "ab"),
    )

    def scenario(p):
        body = release(p, p.loadURDF(path, useFixedBase=True, flags=p.URDF_USE_INERTIA_FROM_FILE))
        gear = p.createConstraint(body, 0, body, 1, p.JOINT_GEAR, Z, ZERO, ZERO)
        p.changeConstraint(gear, gearRatio=2, maxForce=1000)
        p.setJointMotorControl2(body, 0, p.VELOCITY_CONTROL, targetVelocity=1, force=50)
        p.run(120)
        return [s[1] for s in p.getJointStates(body, [0, 1])], p.getConstraintInfo(gear)

    near(agree(scenario, 1e-3)[0], (1, -0.5), 1e-3)  # A steady state.


def test_removing_a_body_removes_its_constraints(agree):
    def scenario(p):
        a, b = ball(p), ball(p, (1, 0, 0))
        p.createConstraint(a, -1, b, -1, p.JOINT_FIXED, Z, (1, 0, 0), ZERO, IDENTITY, IDENTITY)
        p.removeBody(a)
        p.run(2)
        return p.getNumConstraints(), p.getBaseVelocity(b)

    agree(scenario)


def test_a_quadrotor_flies_to_a_waypoint(both, tmp_path):
    """Makes the calls of gym-pybullet-drones: thrust on massless links, and a yaw torque."""
    mass, inertia, arm = 0.03, np.array([1.5e-5, 1.5e-5, 2.5e-5]), 0.03
    rotors = [(arm, -arm), (-arm, -arm), (-arm, arm), (arm, arm)]
    parts = [
        link("frame", inertial(mass, inertia) + collision('<cylinder radius=".06" length=".02"/>'))
    ]
    for i, (x, y) in enumerate([*rotors, (0, 0)]):
        parts += [
            link(f"part{i}", inertial(0, ZERO, f"{x} {y} 0")),
            joint(f"mount{i}", "fixed", "frame", f"part{i}"),
        ]
    path = urdf(tmp_path, *parts)
    mixer = np.linalg.pinv([[1] * 4, [y for _, y in rotors], [-x for x, _ in rotors]])
    goal = np.array([0.3, -0.2, 0.8])

    def scenario(p):
        p.resetSimulation()
        p.setGravity(0, 0, -G)
        p.setRealTimeSimulation(0)
        p.setTimeStep(STEP)
        p.loadURDF("plane.urdf")
        start = np.array([0, 0, 0.1]), p.getQuaternionFromEuler(np.array([0, 0, 0.3]))
        drone = np.int64(p.loadURDF(path, *start, flags=p.URDF_USE_INERTIA_FROM_FILE))
        seen = []
        for _ in range(1200):
            position, orientation = p.getBasePositionAndOrientation(drone)
            velocity, spin = np.array(p.getBaseVelocity(drone))
            axes = np.reshape(p.getMatrixFromQuaternion(orientation), (3, 3))
            yaw = p.getEulerFromQuaternion(orientation)[2]
            wanted = 4 * (goal - position) - 4 * velocity + (0, 0, G)
            tilt = np.cross(Z, axes.T @ wanted / np.linalg.norm(wanted)) - (0, 0, yaw)
            torque = inertia * (200 * tilt - 28 * axes.T @ spin)
            for i, thrust in enumerate(mixer @ (mass * wanted @ axes[:, 2], *torque[:2])):
                p.applyExternalForce(
                    drone, i, forceObj=[0, 0, thrust], posObj=[0, 0, 0], flags=p.LINK_FRAME
                )
            p.applyExternalTorque(drone, 4, torqueObj=[0, 0, torque[2]], flags=p.LINK_FRAME)
            p.stepSimulation()
            seen.append((*position, yaw))
        links = p.getLinkStates(
            drone, linkIndices=[0, 1, 2, 3, 4], computeLinkVelocity=1, computeForwardKinematics=1
        )
        return np.array(seen), links

    (got, our_links), (expected, their_links) = both(scenario)
    # The loop is stable, so the methods stay within a step's travel: under 1 m/s and 2 rad/s.
    near(got[:, :3], expected[:, :3], STEP)
    near(got[:, 3], expected[:, 3], 2 * STEP)
    near(got[-1], (*goal, 0), 5e-3)
    assert layout(our_links) == layout(their_links)
