"""Arguments go by PyBullet's names, old and new."""

from specimens import URDFS, ball
from twin import IDENTITY, ZERO, layout

Z = (0, 0, 1)
STILL = [0.0] * 7
ARM = {"bodyUniqueId": 0}
OLD_ARM = {"bodyIndex": 0}
MOTOR = {"jointIndex": 1, "controlMode": 2, "targetPosition": 0.1, "targetVelocity": 0}
MOTORS = {"jointIndices": [1], "controlMode": 2, "positionGains": [0.1], "velocityGains": [1]}
MOTION = {"objPositions": STILL, "objVelocities": STILL, "objAccelerations": STILL}
TARGET = {"endEffectorLinkIndex": 6, "targetPosition": (0.3, 0, 1), "targetOrientation": IDENTITY}
CALLS = [
    ("setGravity", {"gravX": 0, "gravY": 0, "gravZ": -10}),
    ("setTimeStep", {"timeStep": 0.01}),
    ("setRealTimeSimulation", {"enableRealTimeSimulation": 0}),
    # After `loadMJCF`, PyBullet's broad phase has a box from uninitialised memory.
    ("getOverlappingObjects", {"aabbMin": (1.9, -0.1, -0.1), "aabbMax": (2.1, 0.1, 0.1)}),
    ("loadURDF", {"fileName": "cube.urdf", "basePosition": Z, "baseOrientation": IDENTITY}),
    ("loadSDF", {"sdfFileName": "kuka_iiwa/model.sdf", "globalScaling": 1}),
    ("loadMJCF", {"mjcfFileName": "mjcf/hopper.xml", "flags": 0}),
    ("getBodyUniqueId", {"serialIndex": 0}),
    ("getBodyInfo", ARM),
    ("getNumJoints", ARM),
    ("getBaseVelocity", ARM),
    ("getJointInfo", ARM | {"jointIndex": 0}),
    ("getJointState", ARM | {"jointIndex": 0}),
    ("getJointStates", ARM | {"jointIndices": [0, 1]}),
    ("resetJointState", ARM | {"jointIndex": 0, "targetValue": 1, "targetVelocity": 1}),
    ("enableJointForceTorqueSensor", ARM | {"jointIndex": 0, "enableSensor": True}),
    ("getLinkState", ARM | {"linkIndex": 0, "computeLinkVelocity": True}),
    ("getDynamicsInfo", ARM | {"linkIndex": 0}),
    ("changeDynamics", ARM | {"linkIndex": 0, "lateralFriction": 1, "spinningFriction": 0.001}),
    ("getAABB", ARM | {"linkIndex": 0}),
    ("setJointMotorControl2", ARM | MOTOR | {"positionGain": 0.1, "velocityGain": 1}),
    ("setJointMotorControl2", OLD_ARM | MOTOR),
    ("setJointMotorControlArray", ARM | MOTORS),
    ("setJointMotorControlArray", OLD_ARM | MOTORS),
    ("calculateInverseDynamics", ARM | MOTION),
    ("calculateInverseDynamics", OLD_ARM | MOTION),
    ("calculateInverseKinematics", ARM | TARGET | {"currentPositions": STILL}),
    ("calculateInverseKinematics", OLD_ARM | TARGET),
    ("calculateJacobian", ARM | MOTION | {"linkIndex": 6, "localPosition": ZERO}),
    ("calculateMassMatrix", ARM | {"objPositions": STILL}),
    ("getCollisionShapeData", {"objectUniqueId": 1, "linkIndex": -1}),
    ("getVisualShapeData", {"objectUniqueId": 0}),
    ("changeVisualShape", {"objectUniqueId": 1, "linkIndex": -1, "rgbaColor": (1, 0, 0, 1)}),
    (
        "setCollisionFilterGroupMask",
        ARM | {"linkIndexA": 0, "collisionFilterGroup": 1, "collisionFilterMask": 1},
    ),
    (
        "createConstraint",
        {"parentBodyUniqueId": 0, "parentLinkIndex": 6, "childBodyUniqueId": 1}
        | {"childLinkIndex": -1, "jointType": 4, "jointAxis": ZERO}
        | {"parentFramePosition": ZERO, "childFramePosition": ZERO}
        | {"parentFrameOrientation": IDENTITY, "childFrameOrientation": IDENTITY},
    ),
    ("changeConstraint", {"userConstraintUniqueId": 1, "jointChildPivot": Z}),
    ("getConstraintInfo", {"constraintUniqueId": 1}),
    ("removeConstraint", {"userConstraintUniqueId": 1}),
    ("rayTest", {"rayFromPosition": Z, "rayToPosition": ZERO}),
    ("rayTestBatch", {"rayFromPositions": [Z], "rayToPositions": [ZERO], "numThreads": 0}),
    ("getQuaternionFromEuler", {"eulerAngles": Z}),
    ("invertTransform", {"position": Z, "orientation": IDENTITY}),
    (
        "computeViewMatrix",
        {"cameraEyePosition": (1, 0, 0), "cameraTargetPosition": ZERO, "cameraUpVector": Z},
    ),
    ("computeProjectionMatrixFOV", {"fov": 60, "aspect": 1, "nearVal": 0.1, "farVal": 1000}),
    ("getCameraImage", {"width": 4, "height": 3, "shadow": 1, "renderer": 65536, "flags": 4}),
    ("removeBody", {"bodyUniqueId": 1}),
    ("resetSimulation", {"flags": 0}),
]


def test_calls_by_keyword_return_the_same_layouts(ours, real):
    for p in (ours, real):
        p.loadURDF(URDFS["kuka"], useFixedBase=True)
        ball(p, (2, 0, 0))
    for name, keywords in CALLS:
        got, expected = (layout(getattr(p, name)(**keywords)) for p in (ours, real))
        assert got == expected, name
