"""Height fields, moved constraints, solids, scalars, the live view and the manual."""

import itertools
import json
import re
import time
import urllib.request
from pathlib import Path

import instep.pybullet
import numpy as np
import pytest
from specimens import ball, box, busy_scene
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
