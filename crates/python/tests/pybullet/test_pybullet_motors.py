"""Joint motors, limits, damping and force sensors."""

import numpy as np
import pytest
from specimens import URDFS, movable, one_joint, release, robot, scatter, undamped
from twin import STEP, G, drift, layout, near, same

# A position motor closes a share k of its error in each step. With substeps, or taken implicitly,
# the rate of decay changes by a share of at most k, and two such decays are never further apart
# than k / e of the first error: under 4% for the default k of 0.1.
TRANSIENT = 0.04


def path(p, body, steps, before=lambda: None):
    """The joint's position, velocity and motor force after each step."""
    seen = []
    for _ in range(steps):
        before()
        p.run(1)
        q, qd, _, force = p.getJointState(body, 0)
        seen.append((q, qd, force))
    return np.array(seen)


@pytest.mark.parametrize("step", [STEP, 0.01])
def test_the_default_motor_brakes_with_an_impulse_of_one_in_each_step(both, tmp_path, step):
    def scenario(p):
        p.setTimeStep(step)
        body = one_joint(p, tmp_path)
        p.resetJointState(body, 0, 0, 5)
        return path(p, body, 15)

    got, expected = both(scenario)
    # A saturated motor is a constant force, which changes velocity alike in any method.
    near(got[:8, 1], expected[:8, 1], 1e-3)
    near(got[:8, 2] * step, expected[:8, 2] * step, 1e-3)
    near(got[:, 0], expected[:, 0], drift(0.5 / step, 10, step) + 1e-4)
    near(got[-1, 1], 0, 1e-3)


def test_default_motors_hold_an_arm_against_gravity(agree):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = robot(p, "kuka")
        p.run(240)
        return [s[0] for s in p.getJointStates(body, range(7))]

    agree(scenario, 5e-3)  # Held is held: only an unconverged solver lets a joint creep.


@pytest.mark.parametrize("kind", ["prismatic", "revolute"])
@pytest.mark.parametrize("gains", [{}, {"positionGain": 0.03}, {"targetVelocity": 0.5}])
def test_a_position_motor_closes_a_share_of_its_error_in_each_step(both, tmp_path, kind, gains):
    def scenario(p):
        body = one_joint(p, tmp_path, kind)
        p.setJointMotorControl2(body, 0, p.POSITION_CONTROL, targetPosition=0.5, **gains)
        return path(p, body, 400)[:, 0]

    got, expected = both(scenario)
    near(got, expected, TRANSIENT * 0.5)
    near(got[-1], expected[-1], 1e-4)  # The fixed point of the law is the same.


def test_a_position_motor_keeps_to_its_greatest_velocity(both, tmp_path):
    def scenario(p):
        body = one_joint(p, tmp_path)
        p.setJointMotorControl2(body, 0, p.POSITION_CONTROL, targetPosition=1, maxVelocity=0.3)
        return path(p, body, 100)[1:, :2]

    near(*both(scenario), 0.3 * STEP)  # It may take the first step to get up to speed.


@pytest.mark.parametrize("mode", ["POSITION_CONTROL", "VELOCITY_CONTROL"])
def test_a_weak_motor_gives_way_to_its_load(both, tmp_path, mode):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = one_joint(p, tmp_path, axis="0 0 1")
        p.setJointMotorControl2(body, 0, getattr(p, mode), 1, 1, force=12)
        return path(p, body, 60)

    got, expected = both(scenario)
    near(got[:, 1:], expected[:, 1:], 1e-3)  # Constant forces: 12 N against 20 N.
    near(got[:, 0], expected[:, 0], drift(4, 60))


def test_a_velocity_motor_reports_the_load_it_lifts(agree, tmp_path):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = one_joint(p, tmp_path, axis="0 0 1")
        p.setJointMotorControl2(
            bodyIndex=body, jointIndex=0, controlMode=p.VELOCITY_CONTROL, targetVelocity=0.4
        )
        return path(p, body, 30)[-1, 1:].tolist()

    near(agree(scenario, 1e-3), (0.4, 2 * G), 1e-3)  # A steady state, set by statics.


def test_pd_control_is_a_spring_and_a_damper(both, tmp_path):
    def scenario(p):
        body = release(p, one_joint(p, tmp_path))
        p.setJointMotorControl2(
            body, 0, p.PD_CONTROL, targetPosition=0.5, force=500, positionGain=200, velocityGain=20
        )
        return path(p, body, 240)[:, 0]

    got, expected = both(scenario)
    near(got, expected, 0.5 * 10 * STEP)  # A step's travel: 0.5 m at 10 rad/s.
    assert got.max() > 0.55  # At half of critical damping it overshoots by 16%.


def test_torques_add_up_and_last_one_step(both, tmp_path):
    def scenario(p):
        body = release(p, one_joint(p, tmp_path, "revolute"))
        p.setJointMotorControl2(body, 0, p.TORQUE_CONTROL, force=10)
        p.setJointMotorControlArray(body, [0], p.TORQUE_CONTROL, forces=[20])
        return path(p, body, 5)[:, 1:]

    near(*both(scenario), 1e-6)  # An impulse, the same in any method.


def test_a_torque_works_against_the_default_motor(agree, tmp_path):
    def scenario(p):
        body = one_joint(p, tmp_path)
        seen = path(
            p, body, 20, lambda: p.setJointMotorControl2(body, 0, p.TORQUE_CONTROL, force=100)
        )
        return float(seen[-1, 1])

    near(agree(scenario, 1e-3), 0, 1e-3)  # 100 N is within the motor's 240 N.


def test_substeps_shorten_the_motors_step(both, tmp_path):
    def scenario(p):
        p.setPhysicsEngineParameter(numSubSteps=4)
        body = one_joint(p, tmp_path)
        p.setJointMotorControl2(body, 0, p.POSITION_CONTROL, targetPosition=0.1)
        return path(p, body, 20)[:, 0]

    near(*both(scenario), TRANSIENT * 0.1)


@pytest.mark.parametrize("source", ["file", "call"])
def test_joint_damping_slows_a_joint_and_joint_friction_is_ignored(both, tmp_path, source):
    def scenario(p):
        extra = '<dynamics damping="3" friction="5"/>' if source == "file" else ""
        body = release(p, one_joint(p, tmp_path, extra=extra))
        if source == "call":
            p.changeDynamics(body, 0, jointDamping=3)
        p.resetJointState(body, 0, 0, 1)
        return path(p, body, 240)[:, 1]

    near(*both(scenario), 1.5 * STEP / np.e + 1e-4)  # As TRANSIENT, with k = 1.5 / s * STEP.


def test_a_limit_stops_a_falling_slider(agree, tmp_path):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = release(p, one_joint(p, tmp_path, axis="0 0 1", limit=0.05))
        return float(path(p, body, 240)[-1, 0])

    # Bullet keeps what a joint overshoots in the step that meets the limit: up to 1 m/s * STEP.
    agree(scenario, STEP)


def test_a_pendulum_swings_alike(both, tmp_path):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = release(p, one_joint(p, tmp_path, "revolute", "0 1 0", centre="0 0 -0.5"))
        p.resetJointState(body, 0, 1)
        return path(p, body, 480)[:, 0]

    # Symplectic Euler runs half a step ahead, at up to 3.1 rad/s, and does not drift at first
    # order. A whole step leaves room for the second order.
    near(*both(scenario), 3.1 * STEP)


@pytest.mark.parametrize(
    ("name", "fixed"), [("cartpole", True), ("tree1", True), ("tree2", False), ("tree5", False)]
)
def test_a_free_mechanism_moves_as_on_pybullet(ours, real, name, fixed):
    def run(p, split):
        p.resetSimulation()
        p.setTimeStep(STEP / split)
        p.setGravity(0, 0, -G)
        body = release(p, robot(p, name, fixed))
        scatter(p, body, np.random.default_rng(2))
        p.run(48 * split)
        q = [s[0] for s in p.getJointStates(body, movable(p, body))]
        return np.array([*q, *p.getBasePositionAndOrientation(body)[0]])

    # PyBullet with 32 substeps shows what an error of first order amounts to here. Another
    # method of first order may err as much, and to the other side.
    coarse, fine = run(real, 1), run(real, 32)
    near(run(ours, 1), coarse, 2 * np.abs(coarse - fine).max() + 1e-5)


def test_inverse_dynamics_holds_an_arm_still_under_torque_control(both):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = undamped(p, release(p, p.loadURDF(URDFS["kuka"], useFixedBase=True)))
        q, still = [0.3, 0.6, -0.2, -1.0, 0.4, 0.5, 0.1], [0.0] * 7
        for j in range(7):
            p.resetJointState(body, j, q[j])
        torques = p.calculateInverseDynamics(body, q, still, still)
        for _ in range(24):
            p.setJointMotorControlArray(body, range(7), p.TORQUE_CONTROL, forces=torques)
            p.run(1)
        return [s[0] for s in p.getJointStates(body, range(7))]

    near(*both(scenario), 1e-4)  # An equilibrium, left only by rounding.


def test_an_arm_settles_on_its_targets_and_reports_the_same_torques(both):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = p.loadURDF(URDFS["panda"], useFixedBase=True)
        targets = np.array([0.2, 0.41, -0.1, -1.85, 0.3, 2.26, 0.79, 0.02, 0.03])
        joints = np.array(movable(p, body))
        p.setJointMotorControlArray(
            body, joints, p.POSITION_CONTROL, targetPositions=targets, forces=np.full(9, 150.0)
        )
        p.run(480)
        return p.getJointStates(body, joints)

    got, expected = both(scenario)
    assert layout(got) == layout(expected)
    near([s[0] for s in got], [s[0] for s in expected], 1e-3)
    near([s[3] for s in got], [s[3] for s in expected], 0.4)  # Statics, to 1% of about 40 N m.


def test_a_spherical_motor_turns_to_its_target(agree):
    def scenario(p):
        body = p.loadURDF("humanoid/humanoid.urdf", useFixedBase=True, globalScaling=0.25)
        target = p.getQuaternionFromEuler((0.2, -0.3, 0.1))
        p.setJointMotorControlMultiDof(body, 2, p.POSITION_CONTROL, target, force=[200] * 3)
        p.run(960)
        same(p.getJointStateMultiDof(body, 2)[0], target, 1e-3)
        return p.getJointStateMultiDof(body, 2)[0]

    agree(scenario, 1e-3)  # The fixed point is the target.


@pytest.mark.parametrize("name", ["tree3", "kuka"])
def test_a_force_sensor_reads_the_load_in_the_childs_inertial_frame(both, name):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = robot(p, name)
        held = movable(p, body)
        p.setJointMotorControlArray(body, held, p.POSITION_CONTROL, [0.0] * len(held))
        p.run(2)
        assert p.getJointState(body, 0)[2] == (0.0,) * 6
        links = range(p.getNumJoints(body))
        for j in links:
            p.enableJointForceTorqueSensor(body, j)
        p.run(120)
        return [s[2] for s in p.getJointStates(body, links)]

    got, expected = both(scenario)
    same(got, expected, 0.01 * np.abs(expected).max())  # Statics, to what Bullet's solver leaves.


@pytest.mark.parametrize("seed", range(8))
def test_a_force_sensor_on_a_hinge_or_a_weld_reads_the_weight_beyond_it(ours, seed):
    """Statics is the judge. On the first of these trees, PyBullet is 5% short of it."""
    ours.setGravity(0, 0, -G)
    body = robot(ours, f"tree{seed}")
    links, held = range(ours.getNumJoints(body)), movable(ours, body)
    ours.setJointMotorControlArray(body, held, ours.POSITION_CONTROL, [0.0] * len(held))
    for j in links:
        ours.enableJointForceTorqueSensor(body, j)
    ours.run(10)
    beyond = [ours.getDynamicsInfo(body, j)[0] for j in links] + [0]
    for j in reversed(links):
        info = ours.getJointInfo(body, j)
        beyond[info[16]] += beyond[j]
        if info[2] != ours.JOINT_PRISMATIC:
            force = ours.getJointState(body, j)[2][:3]
            same(ours.rotateVector(ours.getLinkState(body, j)[1], force), (0.0, 0.0, G * beyond[j]))
