"""Height fields, moved constraints, solids, scalars, the live view and the manual."""

import itertools
import json
import math
import re
import time
import urllib.request
from pathlib import Path

import instep.pybullet
import numpy as np
import pytest
from beside_pybullet import standing_minitaur
from specimens import ball, box, busy_scene, inertial, link, movable, one_joint, release, urdf
from twin import ZERO, Client, near

G = 10


def test_a_height_field_has_the_same_triangles(agree):
    def scenario(p):
        rng = np.random.default_rng(0)
        field = p.createCollisionShape(
            p.GEOM_HEIGHTFIELD,
            meshScale=(0.5, 0.7, 2),
            heightfieldData=rng.uniform(0, 1, 20).tolist(),
            numHeightfieldRows=5,
            numHeightfieldColumns=4,
        )
        p.createMultiBody(0, field, basePosition=(0, 0, 1))
        return [p.rayTest((x, y, 9), (x, y, -9))[0][3] for x, y in rng.uniform(-1, 1, (50, 2))]

    agree(scenario)


def test_a_moved_constraint_carries_what_its_force_can_lift(agree):
    def scenario(p):
        p.setGravity(0, 0, -G)
        body = box(p, (0, 0, 1), mass=2)
        hold = p.createConstraint(body, -1, -1, -1, p.JOINT_FIXED, ZERO, ZERO, (0, 0, 1))
        p.changeConstraint(hold, (0.2, 0, 1.2), p.getQuaternionFromEuler((0, 0, 1)), maxForce=50)
        p.run(480)
        lifted = p.getBasePositionAndOrientation(body)
        p.changeConstraint(hold, maxForce=10)
        p.run(24)
        near(p.getBaseVelocity(body)[0][2], -0.5, 0.01)  # Half of g, less the damping.
        return lifted

    agree(scenario, 1e-4)  # The fixed point is the target.


def test_a_constraint_that_is_moved_carries_a_tray_with_its_load(agree):
    def scenario(p):
        p.setGravity(0, 0, -G)
        tray, load = box(p, half=(0.3, 0.3, 0.02)), box(p, (0, 0, 0.07), 0.2, (0.05, 0.05, 0.05))
        hold = p.createConstraint(tray, -1, -1, -1, p.JOINT_FIXED, ZERO, ZERO, ZERO)
        for step in range(480):
            p.changeConstraint(hold, (step / 960, 0, 0))
            p.stepSimulation()
        return p.getBaseVelocity(tray)[0], p.getBasePositionAndOrientation(load)[0]

    agree(scenario, 0.013)  # All that the load slips as it starts: v^2 / 2 mu g.


def test_a_robot_stands_on_legs_that_constraints_close(agree):
    """The two halves of each leg overlap at the toe, along the axes of their hinges."""

    def scenario(p):
        p.setGravity(0, 0, -G)
        p.loadURDF("plane.urdf")
        body = standing_minitaur(p)
        p.run(480)
        position, rotation = p.getBasePositionAndOrientation(body)
        return position[2], rotation, p.getBaseVelocity(body)[0]

    agree(scenario, 0.01)  # The radius of a toe.


def test_what_has_no_inertia_does_not_turn(agree):
    def scenario(p):
        p.setGravity(0, 0, -G)
        p.loadURDF("plane.urdf")
        post = box(p, (0, 0, 0.5), half=(0.05, 0.05, 0.5))
        p.changeDynamics(post, -1, localInertiaDiagonal=ZERO)
        p.resetBaseVelocity(post, (2, 0, 0))
        p.run(240)
        return p.getBasePositionAndOrientation(post)[1]

    agree(scenario, 1e-4)


@pytest.mark.parametrize("maximal", [False, True])
def test_one_moment_of_zero_stops_one_axis_only_in_maximal_coordinates(agree, tmp_path, maximal):
    def scenario(p):
        path = urdf(tmp_path, link("rod", inertial(1, (0, 1, 1))))
        rod = p.loadURDF(path, useMaximalCoordinates=maximal, flags=p.URDF_USE_INERTIA_FROM_FILE)
        p.applyExternalTorque(rod, -1, (2.4, 2.4, 2.4), p.WORLD_FRAME)
        p.run(1)
        return p.getBaseVelocity(rod)[1]

    agree(scenario, 1e-5)  # A thousandth of the spin about a free axis.


def test_an_mjcf_that_is_no_multibody_has_no_damping(agree, tmp_path):
    path = tmp_path / "ball.xml"
    path.write_text('<mujoco><worldbody><body><geom size="0.1"/></body></worldbody></mujoco>')

    def scenario(p):
        (body,) = p.loadMJCF(str(path), useMultiBody=False)
        p.resetBaseVelocity(body, (1, 0, 0))
        p.run(240)
        return p.getBaseVelocity(body)

    agree(scenario)


@pytest.mark.parametrize("mode", ["PD_CONTROL", "VELOCITY_CONTROL"])
def test_a_hinge_turns_further_than_any_slider_goes(ours, tmp_path, mode):
    wheel = one_joint(ours, tmp_path, "revolute", limit=1e9)
    ours.resetJointState(wheel, 0, 5000)
    gains = {"positionGain": 50, "velocityGain": 10} if mode == "PD_CONTROL" else {}
    speed = 0 if gains else 0.5
    ours.setJointMotorControl2(wheel, 0, getattr(ours, mode), 5001, speed, 100, **gains)
    ours.run(480)
    near(ours.getJointState(wheel, 0)[0], 5001, 0.01)


@pytest.mark.parametrize(("start", "speed"), [(1.02, 0), (1.5, 0), (1.5, 1), (1.5, -1)])
def test_a_joint_beyond_its_limit_goes_back_only_from_near_it(agree, tmp_path, start, speed):
    def scenario(p):
        body = one_joint(p, tmp_path, limit=1)
        p.resetJointState(body, 0, start)
        p.setJointMotorControl2(body, 0, p.VELOCITY_CONTROL, targetVelocity=speed, force=100)
        p.run(240)
        p.setJointMotorControl2(body, 0, p.VELOCITY_CONTROL, targetVelocity=1, force=100)
        p.run(240)
        return p.getJointState(body, 0)[0]

    agree(scenario, 1 / 240)  # A step's travel.


def test_a_limit_of_speed_is_only_for_position_control(agree, tmp_path):
    def scenario(p):
        body = one_joint(p, tmp_path)
        p.setJointMotorControl2(body, 0, p.POSITION_CONTROL, 9, maxVelocity=0.3)
        p.run(10)
        limited = p.getJointState(body, 0)[1]
        p.setJointMotorControl2(body, 0, p.VELOCITY_CONTROL, targetVelocity=2)
        p.run(10)
        return limited, p.getJointState(body, 0)[1]

    agree(scenario)


def test_a_pose_may_be_given_as_bare_numbers(ours):
    """PyBullet takes this older form only without a `physicsClientId`."""
    for numbers in [(1.0, 2.0, 3.0), (4.0, 5.0, 6.0, 0.0, 0.6, 0.0, 0.8)]:
        pose = ours.getBasePositionAndOrientation(ours.loadURDF("cube.urdf", *numbers))
        near(pose[0] + pose[1], (*numbers, 0, 0, 0, 1)[:7], 1e-12)


def test_rarer_ways_to_load(agree):
    def scenario(p):
        p.setGravity(0, 0, -G)
        cube = p.loadURDF("cube.urdf", (9, 9, 9), useMaximalCoordinates=True)
        human = p.loadURDF("humanoid/humanoid.urdf", (-9, 0, 0), flags=p.URDF_MAINTAIN_LINK_ORDER)
        joints = [p.getJointInfo(human, j) for j in range(p.getNumJoints(human))]
        p.run(60)
        return p.getBaseVelocity(cube), [joint[:3] + joint[16:] for joint in joints]

    agree(scenario)


def test_many_substeps_reach_the_same_target(agree, tmp_path):
    def scenario(p):
        p.setPhysicsEngineParameter(numSubSteps=50)
        body = one_joint(p, tmp_path)
        p.setJointMotorControl2(body, 0, p.POSITION_CONTROL, 0.01, positionGain=0.9)
        p.run(10)
        return p.getJointState(body, 0)[:2]

    agree(scenario)


def test_calls_on_one_body_leave_the_forces_on_another(ours):
    ours.setGravity(0, 0, -G)
    ours.loadURDF("plane.urdf")
    resting, other = box(ours, (0, 0, 0.1)), ball(ours, (5, 5, 5))
    ours.run(60)
    ours.setCollisionFilterGroupMask(other, -1, 0, 0)
    ours.changeDynamics(resting, -1, lateralFriction=1)
    near(sum(point[9] for point in ours.getContactPoints(resting)), 2 * G, 0.2)


def test_a_body_that_is_reset_forgets_its_forces(ours):
    ours.setGravity(0, 0, -G)
    ours.loadURDF("plane.urdf")
    moved, left = box(ours, (0, 0, 0.1)), box(ours, (5, 0, 0.1))
    ours.run(60)
    ours.resetBasePositionAndOrientation(moved, (0, 0, 0.1), (0, 0, 0, 1))
    assert [point[9] for point in ours.getContactPoints(moved)] == [0] * 4
    near(sum(point[9] for point in ours.getContactPoints(left)), 2 * G, 0.2)
    ours.run(60)
    near(sum(point[9] for point in ours.getContactPoints(moved)), 2 * G, 0.2)


def test_no_accepted_call_stops_the_world(ours):
    cart = release(ours, ours.loadURDF("cartpole.urdf"))
    human = ours.loadURDF("humanoid/humanoid.urdf", (50, 0, 0))
    with pytest.raises(ours.error, match="angle"):
        ours.resetJointState(cart, 1, 2e6)
    ours.setJointMotorControl2(cart, 0, ours.PD_CONTROL, 1e9, 1e9, math.inf, 1e9, 1e9)
    ours.setJointMotorControlMultiDof(
        human, movable(ours, human)[0], ours.PD_CONTROL, (1, 0, 0, 0), (3e5, 0, 0)
    )
    ours.run(5)
    assert abs(ours.getJointState(cart, 0)[0]) <= 15.04


def write_block(path, line_end="\n", mark=""):
    """A cube of 0.2 m in six tetrahedra, which share the diagonal from corner 0 to corner 7."""
    corners = [f"{x} {y} {z}" for z in (0, 0.2) for y in (0, 0.2) for x in (0, 0.2)]
    cells = [f"4 0 {a} {a + b} 7" for a, b in itertools.permutations((1, 2, 4), 2)]
    head = ["# vtk DataFile Version 2.0", "block", "ASCII", "DATASET UNSTRUCTURED_GRID"]
    lines = [*head, "POINTS 8 double", *corners, "", "CELLS 6 30", *cells, "", "CELL_TYPES 6"]
    path.write_bytes((mark + line_end.join([*lines, *["10"] * 6, ""])).encode())
    return str(path)


@pytest.mark.parametrize(("name", "habits"), [("a.vtk", ()), ("A.VTK", ("\r\n", "\ufeff"))])
def test_a_hanging_solid_stretches_as_its_modulus_says(ours, tmp_path, name, habits):
    ours.setGravity(0, 0, -G)
    material = {"NeoHookeanMu": 5000, "NeoHookeanLambda": 0, "NeoHookeanDamping": 0.02}
    path = write_block(tmp_path / name, *habits)
    solid = ours.loadSoftBody(path, mass=1, useNeoHookean=1, collisionMargin=0.005, **material)
    for top in range(4, 8):
        ours.createSoftBodyAnchor(solid, top)
    ours.run(480)
    sag = -np.mean([z for _, _, z in ours.getMeshData(solid)[1][:4]])
    near(sag, 1 * G * 0.2 / (2 * 10_000 * 0.04), 0.15 * 0.0025)  # m g L / 2 E A, as for any solid.


@pytest.mark.parametrize("scalar", ["fixed", "f32", "f64"])
def test_each_scalar_restores_exactly_and_ends_where_the_others_do(scalar):
    p = instep.pybullet
    client = {"physicsClientId": p.connect(p.DIRECT, options=f"--scalar={scalar}")}
    p.setGravity(0, 0, -G, **client)
    p.createMultiBody(0, p.createCollisionShape(p.GEOM_PLANE, **client), **client)
    shape = p.createCollisionShape(p.GEOM_BOX, halfExtents=(0.1, 0.2, 0.3), **client)
    body = p.createMultiBody(1, shape, basePosition=(0, 0, 1), **client)
    saved, hashes = p.saveState(**client), []
    for steps in (240, 239, 240):
        p.restoreState(saved, **client)
        for _ in range(steps):
            p.stepSimulation(**client)
        hashes.append(p.getStateHash(**client))
    near(p.getBasePositionAndOrientation(body, **client)[0], (0, 0, 0.3), 1e-3)
    p.disconnect(**client)
    assert hashes[0] == hashes[2] != hashes[1]


def test_gui_opens_the_live_view_and_can_run_in_real_time(monkeypatch):
    links, p = [], instep.pybullet
    monkeypatch.setattr("webbrowser.open", links.append)
    client = {"physicsClientId": p.connect(p.GUI)}
    address, token = links[0].split("#token=")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(method, **params):
        message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        headers = {"Authorization": f"Bearer {token}"}
        request = urllib.request.Request(f"{address}rpc?1", message.encode(), headers)
        return json.load(opener.open(request))

    p.createMultiBody(1, p.createCollisionShape(p.GEOM_SPHERE, **client), -1, (1, 2, 3), **client)
    assert call("read", bodies=True)["result"]["bodies"][-1]["position"] == [1, 2, 3]
    assert "only the program" in call("step")["error"]["message"]
    p.setRealTimeSimulation(1, **client)
    deadline = time.monotonic() + 30
    while call("status")["result"]["step"] < 3:
        assert time.monotonic() < deadline
    p.disconnect(**client)


def test_a_clone_of_the_calls_reaches_the_same_hash_and_another_push_does_not():
    hashes = []
    for push in (0, 0, 1e-9):
        with Client(instep.pybullet) as p:
            busy_scene(p)
            p.applyExternalForce(ball(p, (5, 5, 5)), -1, (push, 0, 0), ZERO, p.LINK_FRAME)
            p.run(60)
            hashes.append(p.getStateHash())
    assert hashes[0] == hashes[1] != hashes[2]


def test_the_manual_runs_and_names_only_what_exists():
    text = (Path(__file__).parents[4] / "docs/pybullet.md").read_text(encoding="utf-8")
    scope = {}
    exec(re.findall(r"```python\n(.*?)```", text, re.DOTALL)[0], scope)  # noqa: S102
    instep.pybullet.disconnect()
    table = text[text.index("## What it has") : text.index("## What it keeps")]
    names = re.findall(r"`(\w+)`", table)
    assert len(names) > 60 and [it for it in names if it not in vars(instep.pybullet)] == []
