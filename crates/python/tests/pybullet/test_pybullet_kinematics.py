"""Link states, Jacobians, mass matrices, inverse dynamics and inverse kinematics."""

import numpy as np
import pytest
from specimens import POSE, TREES, URDFS, movable, robot, rotation, scatter
from twin import G, near, same

# These have diagonal inertia in their files, so that their inertial frames are unambiguous.
MODELS = ["panda", "kuka", "r2d2", "cartpole", *TREES]
FLOATING = ["panda", "r2d2", *TREES]
CASES = [(n, True) for n in MODELS] + [(n, False) for n in FLOATING]
NEUTRAL = [0.0, 0.41, 0.0, -1.85, 0.0, 2.26, 0.79]
ARMS = [("panda", 11), ("kuka", 6)]


def states(p, body):
    rng = np.random.default_rng(7)
    for _ in range(4):
        yield rng, *scatter(p, body, rng)


# PyBullet does not normalise an axis of MJCF, so the ant's ankles turn faster than their joints say.
@pytest.mark.parametrize("fixed", [True, False])
@pytest.mark.parametrize("name", [*URDFS, *TREES, "sdf", "mjcf/walker2d", "mjcf/hopper"])
def test_links_have_the_same_poses_and_velocities(agree, name, fixed):
    def scenario(p):
        if name in URDFS:
            body = p.loadURDF(URDFS[name], *POSE, useFixedBase=fixed)
        else:
            body = robot(p, name, fixed)
        links = range(p.getNumJoints(body))
        seen = []
        for rng, _, _ in states(p, body):
            p.resetBasePositionAndOrientation(body, rng.uniform(-1, 1, 3), rotation(rng))
            if p.getDynamicsInfo(body, -1)[0] > 0:
                p.resetBaseVelocity(body, rng.uniform(-1, 1, 3), rng.uniform(-1, 1, 3))
            seen += [p.getBasePositionAndOrientation(body), p.getBaseVelocity(body)]
            seen += [p.getJointStates(body, links), p.getLinkStates(body, links, 1, 1)]
            seen += [p.getLinkState(body, links[-1], computeForwardKinematics=True)]
        return seen

    agree(scenario)


def test_spherical_joints_take_quaternions(agree):
    def scenario(p):
        body = p.loadURDF("humanoid/humanoid.urdf", *POSE, globalScaling=0.25)
        rng = np.random.default_rng(0)
        links = range(p.getNumJoints(body))
        for j in movable(p, body):
            if p.getJointInfo(body, j)[2] == p.JOINT_SPHERICAL:
                p.resetJointStateMultiDof(body, j, rotation(rng), rng.uniform(-1, 1, 3))
            else:
                p.resetJointStateMultiDof(body, j, [0.0], [rng.uniform(-1, 1)])
        return [p.getJointStateMultiDof(body, j) for j in links], p.getLinkStates(body, links, 1, 1)

    agree(scenario)


def test_resetting_a_pose_normalises_it_and_stops_the_base(agree):
    def scenario(p):
        body = robot(p, "tree0", fixed=False)
        p.resetBaseVelocity(body, (1, 2, 3), (4, 5, 6))
        p.resetBaseVelocity(objectUniqueId=body, angularVelocity=(0, 1, 0))
        moving = p.getBaseVelocity(body)
        p.resetBasePositionAndOrientation(bodyUniqueId=body, posObj=(1, 0, 0), ornObj=(0, 0, 3, 4))
        return moving, p.getBaseVelocity(body), p.getBasePositionAndOrientation(body)

    agree(scenario)


@pytest.mark.parametrize(("name", "fixed"), [*CASES, ("sdf", True)])
def test_jacobians_agree(agree, name, fixed):
    def scenario(p):
        body = robot(p, name, fixed)
        return [
            p.calculateJacobian(body, j, rng.uniform(-0.2, 0.2, 3).tolist(), q, qd, [0] * len(q))
            for rng, q, qd in states(p, body)
            for j in range(p.getNumJoints(body))
        ]

    agree(scenario)


@pytest.mark.parametrize(("name", "fixed"), [*CASES, ("a1", True), ("laikago", True)])
def test_mass_matrices_agree(agree, name, fixed):
    def scenario(p):
        body = robot(p, name, fixed)
        return [p.calculateMassMatrix(body, q) for _, q, _ in states(p, body)]

    agree(scenario)


@pytest.mark.parametrize("name", [*MODELS, "a1", "laikago"])
def test_inverse_dynamics_agree_on_a_fixed_base(agree, name):
    def scenario(p):
        p.setGravity(1, -2, -G)
        body = robot(p, name)
        # PyBullet takes gravity in the base's axes, which is right only for an upright base.
        p.resetBasePositionAndOrientation(body, (0, 0, 0), (0, 0, 0, 1))
        return [
            p.calculateInverseDynamics(body, q, qd, rng.uniform(-2, 2, len(q)).tolist())
            for rng, q, qd in states(p, body)
        ]

    agree(scenario)


@pytest.mark.parametrize("name", FLOATING)
def test_inverse_dynamics_agree_on_a_floating_base(agree, name):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = robot(p, name, fixed=False)
        return [
            p.calculateInverseDynamics(
                body,
                [0, 0, 0, 0, 0, 0, 1, *q],
                [0] * 6 + qd,
                rng.uniform(-2, 2, 6 + len(q)).tolist(),
            )
            for rng, q, qd in states(p, body)
        ]

    agree(scenario)


def test_calculations_leave_the_robot_where_it_is(ours):
    body = robot(ours, "kuka")
    before = ours.getJointStates(body, range(7)), ours.getLinkStates(body, range(7), 1, 1)
    q = [0.5] * 7
    ours.calculateJacobian(body, 6, (0, 0, 0), q, q, q)
    ours.calculateMassMatrix(body, q)
    ours.calculateInverseDynamics(body, q, q, q)
    ours.calculateInverseKinematics(body, 6, (0.4, 0, 0.5))
    assert (ours.getJointStates(body, range(7)), ours.getLinkStates(body, range(7), 1, 1)) == before


def reach(p, body, tip, q):
    for j, angle in zip(movable(p, body), q, strict=False):
        p.resetJointState(body, j, angle)
    return p.getLinkState(body, tip, computeForwardKinematics=True)[4:6]


def misses(p, name, tip, oriented, **options):
    """How far IK ends from reachable targets near the start: (metres, radians, joint travel)."""
    body = robot(p, name)
    rng = np.random.default_rng(3)
    seen = []
    for _ in range(10):
        position, orientation = reach(p, body, tip, NEUTRAL + rng.uniform(-0.2, 0.2, 7))
        reach(p, body, tip, NEUTRAL)
        target = (position, orientation) if oriented else (position,)
        q = p.calculateInverseKinematics(body, tip, *target, **options)
        same(q, (0.0,) * len(movable(p, body)), np.inf)
        at, facing = reach(p, body, tip, q)
        turn = 2 * np.arccos(min(1, abs(np.dot(facing, orientation)))) if oriented else 0
        travel = np.linalg.norm(np.subtract(q[:7], NEUTRAL))
        seen.append((np.linalg.norm(np.subtract(at, position)), turn, travel))
    return np.max(seen, axis=0)


@pytest.mark.parametrize("oriented", [False, True])
@pytest.mark.parametrize("options", [{}, {"maxNumIterations": 200, "residualThreshold": 1e-6}])
@pytest.mark.parametrize(("name", "tip"), ARMS)
def test_inverse_kinematics_comes_as_close_as_pybullets(both, name, tip, oriented, options):
    got, expected = both(lambda p: misses(p, name, tip, oriented, **options))
    # Either may stop anywhere within the residual. Orientations are read in single precision,
    # which an arc cosine turns into 1e-3. A solution lies within 0.2 of the start on each joint,
    # so one twice as far away is on another branch.
    assert got[0] <= expected[0] + options.get("residualThreshold", 1e-4) + 1e-6
    assert got[1] <= expected[1] + 1e-3
    assert got[2] <= 2 * 0.2 * np.sqrt(7)


def test_inverse_kinematics_takes_null_space_lists_and_damping(both):
    options = {
        "lowerLimits": [-2.9, -2, -2.9, -2.09, -2.9, -2.5, -3],
        "upperLimits": [2.9, 2, 2.9, 2.09, 2.9, 2.5, 3],
        "jointRanges": [5.8, 4, 5.8, 4.18, 5.8, 5, 6],
        "restPoses": NEUTRAL,
        "jointDamping": [0.1] * 7,
        "maxNumIterations": 100,
    }
    got, expected = both(lambda p: misses(p, "kuka", 6, False, **options))
    assert got[0] <= expected[0] + 1e-4 + 1e-6


def test_inverse_kinematics_stretches_towards_a_target_out_of_reach(both):
    def scenario(p):
        body = p.loadURDF(URDFS["kuka"], useFixedBase=True)
        reach(p, body, 6, NEUTRAL)
        q = p.calculateInverseKinematics(body, 6, (1.2, 0, 0.36), maxNumIterations=100)
        return reach(p, body, 6, q)[0]

    # Damped steps hunt about the singular, straight arm: allow a tenth of its 0.9 m.
    for position in both(scenario):
        near(position, (0.9, 0, 0.36), 0.09)
