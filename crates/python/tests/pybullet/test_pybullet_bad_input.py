"""Bad input raises an error that names its cause, and changes nothing. These run on ours alone."""

import math

import instep.pybullet
import pytest
from specimens import ball, busy_scene, state
from twin import IDENTITY, ZERO, Client

NAN = math.nan
ARM, BALL, GONE = 1, 2, 8
Z = (0, 0, 1)
POSITION, TORQUE = instep.pybullet.POSITION_CONTROL, instep.pybullet.TORQUE_CONTROL
FIXED, WORLD = instep.pybullet.JOINT_FIXED, instep.pybullet.WORLD_FRAME

# Each case is what the message must name, the function, its arguments and perhaps its keywords.
# Where it can, a good argument comes before the bad one, to catch a call that is half done.
WRONG_LENGTH = [
    ("ornObj", "resetBasePositionAndOrientation", (BALL, (5, 5, 5), (0, 0, 1))),
    ("angularVelocity", "resetBaseVelocity", (BALL, (1, 1, 1), (1, 1))),
    ("basePosition", "loadURDF", ("r2d2.urdf", (0, 0))),
    ("forces", "setJointMotorControlArray", (ARM, [0, 1], POSITION, [1, 1]), {"forces": [9]}),
    ("posObj", "applyExternalForce", (BALL, -1, (9, 9, 9), (0, 0), WORLD)),
    ("objPositions", "calculateMassMatrix", (ARM, [0] * 6)),
    ("objVelocities", "calculateInverseDynamics", (ARM, [0] * 7, [0] * 8, [0] * 7)),
    ("targetPosition", "calculateInverseKinematics", (ARM, 6, (0, 0))),
    ("rayToPositions", "rayTestBatch", ([ZERO, ZERO], [Z])),
    ("viewMatrix", "getCameraImage", (4, 4, [1.0] * 15, [1.0] * 16)),
    ("link", "createMultiBody", (1,), {"linkMasses": [1]}),
    ("quaternion", "getEulerFromQuaternion", ((0, 0, 1),)),
]
BAD_NUMBER = [
    ("gravZ", "setGravity", (1, 1, NAN)),
    ("timeStep", "setTimeStep", (NAN,)),
    ("timeStep", "setTimeStep", (-0.01,)),
    ("posObj", "resetBasePositionAndOrientation", (BALL, (0, math.inf, 0), IDENTITY)),
    ("ornObj", "resetBasePositionAndOrientation", (BALL, (5, 5, 5), (0, 0, 0, 0))),
    ("angularVelocity", "resetBaseVelocity", (BALL, (1, 1, 1), (NAN, 0, 0))),
    ("targetVelocity", "resetJointState", (ARM, 0, 1, NAN)),
    ("force", "setJointMotorControl2", (ARM, 0, TORQUE), {"force": NAN}),
    ("targetPositions", "setJointMotorControlArray", (ARM, [0, 1], POSITION, [-1, NAN])),
    ("forceObj", "applyExternalForce", (BALL, -1, (NAN, 0, 0), ZERO, WORLD)),
    ("torqueObj", "applyExternalTorque", (BALL, -1, (NAN, 0, 0), WORLD)),
    ("lateralFriction", "changeDynamics", (BALL, -1), {"mass": 9, "lateralFriction": NAN}),
    ("radius", "createCollisionShape", (instep.pybullet.GEOM_SPHERE, -1)),
    ("baseMass", "createMultiBody", (NAN,)),
    ("childFramePosition", "createConstraint", (BALL, -1, -1, -1, FIXED, Z, Z, (NAN, 0, 0))),
    ("rayToPosition", "rayTest", (ZERO, (NAN, 0, 0))),
    ("targetPosition", "calculateInverseKinematics", (ARM, 6, (NAN, 0, 0))),
]
STALE = [
    (GONE, "getBasePositionAndOrientation", (GONE,)),
    (GONE, "resetBaseVelocity", (GONE, Z)),
    (GONE, "changeDynamics", (GONE, -1), {"mass": 1}),
    (GONE, "applyExternalForce", (GONE, -1, Z, ZERO, WORLD)),
    (GONE, "createConstraint", (BALL, -1, GONE, -1, FIXED, Z, Z, Z)),
    (77, "getJointInfo", (ARM, 77)),
    (77, "getLinkState", (ARM, 77)),
    (77, "setJointMotorControlArray", (ARM, [0, 77], POSITION, [-1, -1])),
    (77, "createMultiBody", (1, 77)),
    (77, "changeConstraint", (77,), {"maxForce": 1}),
    (77, "restoreState", (77,)),
    ("absent.urdf", "loadURDF", ("absent.urdf",)),
    ("absent.sdf", "loadSDF", ("absent.sdf",)),
    ("absent.xml", "loadMJCF", ("absent.xml",)),
]
UNSUPPORTED = [
    (
        "anisotropicFriction",
        "changeDynamics",
        (BALL, -1),
        {"mass": 9, "anisotropicFriction": (1, 0.1, 1)},
    ),
    ("contactStiffness", "changeDynamics", (BALL, -1), {"mass": 9, "contactStiffness": 100}),
    ("globalCFM", "setPhysicsEngineParameter", (0.01,), {"globalCFM": 0.1}),
    ("MERGE_FIXED", "loadURDF", ("r2d2.urdf",), {"flags": instep.pybullet.URDF_MERGE_FIXED_LINKS}),
    ("saveBullet", "saveBullet", ("world.bullet",)),
    ("controlMode", "setJointMotorControl2", (ARM, 0, 9)),
    (
        "JOINT_PLANAR|jointType",
        "createConstraint",
        (BALL, -1, -1, -1, instep.pybullet.JOINT_PLANAR, Z, Z, Z),
    ),
]


def prepare(p):
    busy_scene(p)
    assert ball(p, (9, 9, 9)) == GONE
    p.removeBody(GONE)
    p.run(5)


def future(p):
    """The state now and a little later, which shows a changed motor, force or parameter."""
    now = state(p), p.getNumConstraints(), p.getDynamicsInfo(BALL, -1)
    p.run(5)
    return now, state(p), p.getPhysicsEngineParameters()


@pytest.fixture(scope="module")
def undisturbed():
    with Client(instep.pybullet) as p:
        prepare(p)
        return future(p)


@pytest.mark.parametrize(
    "case", WRONG_LENGTH + BAD_NUMBER + STALE + UNSUPPORTED, ids=lambda c: f"{c[1]}-{c[0]}"
)
def test_bad_input_is_named_and_changes_nothing(ours, undisturbed, case):
    cause, function, arguments, keywords = (*case, {})[:4]
    prepare(ours)
    with pytest.raises(ours.error, match=str(cause)):
        getattr(ours, function)(*arguments, **keywords)
    assert future(ours) == undisturbed


def test_an_unknown_keyword_is_named_and_changes_nothing(ours, undisturbed):
    prepare(ours)
    with pytest.raises((TypeError, ours.error), match="stickiness"):
        ours.changeDynamics(BALL, -1, mass=9, stickiness=1)
    assert future(ours) == undisturbed


def test_a_broken_file_adds_no_body(ours, undisturbed, tmp_path):
    path = tmp_path / "broken.urdf"
    path.write_text('<robot name="broken"><link name="a"/><joint name="j" type="fixed">')
    prepare(ours)
    with pytest.raises(ours.error, match="broken.urdf"):
        ours.loadURDF(str(path))
    assert future(ours) == undisturbed


def test_a_removed_state_cannot_be_restored(ours):
    saved = ours.saveState()
    ours.removeState(saved)
    with pytest.raises(ours.error):
        ours.restoreState(saved)
