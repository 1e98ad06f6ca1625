"""Connecting, engine parameters, ids, saved states and running programs unchanged."""

import instep.pybullet
import pytest
from specimens import ball, busy_scene, inertial, link, state, urdf
from twin import Client, python

import pybullet


def test_constants_have_pybullets_values():
    families = ("JOINT_", "GEOM_", "URDF_", "COV_", "ER_", "IK_", "RESET_", "ACTIVATION_", "KEY_")
    names = [n for n in dir(pybullet) if n.startswith(families) or n.endswith("_CONTROL")]
    names += ["DIRECT", "GUI", "SHARED_MEMORY", "LINK_FRAME", "WORLD_FRAME"]
    names += ["STATE_LOGGING_VIDEO_MP4", "MAX_RAY_INTERSECTION_BATCH_SIZE"]
    got = {n: getattr(instep.pybullet, n, None) for n in names}
    assert got == {n: getattr(pybullet, n) for n in names}


def test_a_connection_reports_itself_until_it_is_closed(agree):
    def scenario(p):
        before = p.isConnected(), p.getConnectionInfo(), p.isNumpyEnabled(), p.stepSimulation()
        closed = p.disconnect()
        with pytest.raises(p.error, match="(?i)not connected"):
            p.getNumBodies()
        return before, closed, p.isConnected(), p.getConnectionInfo()

    agree(scenario)


def test_clients_share_nothing(ours):
    with Client(instep.pybullet) as other:
        assert other.id != ours.id
        assert ball(ours) == ball(other) == 0
        other.setGravity(0, 0, -10)
        ours.run(10)
        other.run(10)
        assert other.getBasePositionAndOrientation(0)[0][2] < 0
    assert ours.getBasePositionAndOrientation(0)[0] == (0, 0, 0)


def test_engine_parameters_read_back_and_a_reset_clears_only_gravity(agree):
    def scenario(p):
        seen = [p.getPhysicsEngineParameters()]
        seen += [p.setGravity(1, 2, -3), p.setTimeStep(0.01), p.setRealTimeSimulation(0)]
        seen.append(p.getPhysicsEngineParameters())
        p.setPhysicsEngineParameter(fixedTimeStep=0.002, numSolverIterations=80, numSubSteps=2)
        seen.append(p.getPhysicsEngineParameters())
        ball(p)
        seen += [p.resetSimulation(), p.getNumBodies(), p.loadURDF("plane.urdf")]
        after = p.getPhysicsEngineParameters()
        return seen, [after[k] for k in ("fixedTimeStep", "numSubSteps", "gravityAccelerationZ")]

    agree(scenario)


def test_files_are_found_on_the_search_path(agree, tmp_path):
    urdf(tmp_path, link("base", inertial(1)))

    def scenario(p):
        p.setAdditionalSearchPath(str(tmp_path / "elsewhere"))
        with pytest.raises(p.error):
            p.loadURDF("robot0.urdf")
        p.setAdditionalSearchPath(str(tmp_path))
        return p.getBodyInfo(p.loadURDF("robot0.urdf"))

    agree(scenario)


def test_removing_a_body_keeps_the_other_ids_and_frees_its_own(agree):
    def scenario(p):
        ids = [ball(p, (i, 0, 0)) for i in range(3)]
        p.removeBody(1)
        left = [p.getBodyUniqueId(i) for i in range(p.getNumBodies())]
        return ids, left, p.getBasePositionAndOrientation(2), ball(p)

    agree(scenario)


def test_cosmetic_calls_are_accepted_and_move_nothing(ours):
    p = ours
    busy_scene(p)
    before = state(p)
    p.configureDebugVisualizer(p.COV_ENABLE_RENDERING, 0)
    p.resetDebugVisualizerCamera(2, 30, -30, [0, 0, 0])
    line = p.addUserDebugLine([0, 0, 0], [1, 0, 0], lineColorRGB=[1, 0, 0], parentObjectUniqueId=2)
    assert isinstance(p.addUserDebugText("text", textPosition=[0, 0, 1], lifeTime=1), int)
    assert isinstance(p.addUserDebugParameter("gain", 0, 1, 0.5), int)
    p.removeUserDebugItem(line)
    p.removeAllUserDebugItems()
    p.changeVisualShape(2, -1, textureUniqueId=p.loadTexture("checker_blue.png"))
    assert (p.getKeyboardEvents(), p.getMouseEvents()) == ({}, ())
    assert len(p.getDebugVisualizerCamera()) == 12
    assert state(p) == before


def test_states_are_numbered_and_restored_as_in_pybullet(agree):
    def scenario(p):
        body = ball(p, (1, 2, 3))
        p.resetBaseVelocity(body, (1, 0, 0), (0, 2, 0))
        ids = [p.saveState(), p.saveState()]
        p.run(10)
        return ids, p.restoreState(stateId=1), state(p), p.removeState(0), p.saveState()

    agree(scenario)


def trace(p, steps):
    seen = []
    for _ in range(steps):
        p.run(1)
        seen.append((state(p), p.getContactPoints()))
    return repr(seen)  # Unlike ==, repr tells 0.0 from -0.0.


def test_a_restored_state_repeats_a_run_bit_for_bit(ours):
    busy_scene(ours)
    ours.run(120)
    assert ours.getContactPoints()
    saved, before = ours.saveState(), state(ours)
    first = trace(ours, 100)
    for _ in range(2):
        ours.resetBaseVelocity(3, (1, 2, 3))
        ours.run(7)
        ours.restoreState(saved)
        assert state(ours) == before
        assert trace(ours, 100) == first


def test_a_run_repeats_after_a_reset_and_in_another_client(ours):
    def run(p):
        p.resetSimulation()
        busy_scene(p)
        return trace(p, 150)

    with Client(instep.pybullet) as other:
        assert run(ours) == run(ours) == run(other)


def test_bullet_client_keeps_its_worlds_apart():
    script = """
import sys
import instep.pybullet as p
sys.modules["pybullet"] = p
from pybullet_utils.bullet_client import BulletClient

a, b = BulletClient(p.DIRECT), BulletClient(p.DIRECT)
b.createMultiBody(1, b.createCollisionShape(b.GEOM_SPHERE))
assert (a.getNumBodies(), b.getNumBodies()) == (0, 1)
assert b.getQuaternionFromEuler([0, 0, 0]) == (0, 0, 0, 1)
del a
assert not p.isConnected(0) and b.getNumBodies() == 1
"""
    python("-c", script)


def test_the_module_runs_a_script_that_imports_pybullet(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("""
import sys
import pybullet as p
import pybullet_data
import instep.pybullet

assert __name__ == "__main__" and sys.argv[1:] == ["--flag", "value"]
assert p.stepSimulation is instep.pybullet.stepSimulation
assert p.connect(p.DIRECT) == 0
p.setAdditionalSearchPath(pybullet_data.getDataPath())
p.setGravity(0, 0, -10)
p.loadURDF("plane.urdf")
cube = p.loadURDF("cube.urdf", [0, 0, 0.6])
for _ in range(240):
    p.stepSimulation()
print(f"height {p.getBasePositionAndOrientation(cube)[0][2]:.2f}")
p.disconnect()
""")
    assert "height 0.50" in python("-m", "instep.pybullet", script, "--flag", "value")
