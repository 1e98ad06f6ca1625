"""The same bits as the command, whether a world is loaded, built by calls or pickled."""

import copy
import pickle
import shutil
import subprocess
import sys

import instep
import pytest
from instep import World
from support import ARM, SCALARS, SCENES, command

SCRIPTED = """
[[body]]
name = "floor"
kind = "static"
shape = { plane = { normal = [0, 1, 0] } }
[[body]]
name = "late"
spawn_step = 6
position = [2, 1, 0]
shape = { hull = { path = "meshes/pyramid.obj" } }
[[soft]]
name = "rope"
spawn_step = 9
points = [[3, 1, 0], [3.5, 1, 0], [4, 1, 0]]
edges = [[0, 1], [1, 2]]
mass = 1
[[robot]]
name = "arm"
file = "../robots/arm.urdf"
[[robot.pose]]
step = 4
joints = { shoulder = 0.1 }
[[robot.pose]]
step = 14
joints = { elbow = 0.3 }
[[change]]
step = 7
until = 12
body = "late"
force = [900, 0, 0]
"""


@pytest.fixture
def scripted(tmp_path):
    for folder in ("old/scene/meshes", "old/robots"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(ARM, tmp_path / "old/robots")
    corners = "v 0 0 0\nv .5 0 0\nv 0 .5 0\nv 0 0 .5\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
    (tmp_path / "old/scene/meshes/pyramid.obj").write_text(corners)
    (tmp_path / "old/scene/scene.toml").write_text(SCRIPTED)
    return tmp_path / "old/scene/scene.toml"


@pytest.mark.parametrize("scene", sorted(SCENES.glob("*.toml")), ids=lambda path: path.stem)
def test_a_scene_reaches_the_hash_of_the_command_also_through_a_pickle(scene):
    report, world = command("run", scene), World.load(scene)
    world.step(report["step"] // 3)
    twin = pickle.loads(pickle.dumps(world))
    instep.step_all([world, twin], report["step"] - world.step_count)
    assert world.hash() == twin.hash() == int(report["hash"], 16)
    assert twin.body_names() == world.body_names()


@pytest.mark.parametrize("scalar", SCALARS)
def test_calls_build_what_a_scene_builds_with_the_same_defaults(scalar, tmp_path):
    (tmp_path / "scene.toml").write_text(f"""
        [[body]]
        name = "floor"
        kind = "static"
        shape = {{ cuboid = {{ half_extents = [9, 0.5, 9] }} }}
        position = [0, -0.5, 0]
        [[body]]
        name = "ball"
        shape = {{ sphere = {{ radius = 0.25 }} }}
        position = [2, 1, 0]
        restitution = 0.5
        [[joint]]
        kind = "hinge"
        bodies = ["floor", "ball"]
        anchor = [3, 1, 0]
        axis = [0, 0, 1]
        motor = {{ velocity = 1, max_force = 5 }}
        [[robot]]
        name = "arm"
        file = '{ARM}'
        pose = [{{ step = 0, joints = {{ elbow = 1 }} }}]
    """)
    world = World(scalar)
    world.add_body(instep.Cuboid((9, 0.5, 9)), kind="static", position=(0, -0.5, 0))
    world.add_body(instep.Collider(instep.Sphere(0.25), restitution=0.5), position=(2, 1, 0))
    motor = instep.Motor(velocity=1, max_force=5)
    world.add_joint("hinge", (0, 1), anchor=(3, 1, 0), axis=(0, 0, 1), motor=motor)
    world.add_robot(ARM, joints={"elbow": 1})
    world.step(90)
    report = command("run", tmp_path / "scene.toml", "--steps", 90, "--scalar", scalar)
    assert world.hash() == int(report["hash"], 16)


def test_a_pickle_of_any_step_goes_on_in_another_process_without_its_files(scripted, tmp_path):
    expected = int(command("run", scripted, "--steps", 30)["hash"], 16)
    world, pickles = World.load(scripted), []
    for _ in range(17):
        pickles.append(pickle.dumps(world))
        world.step()
    shutil.rmtree(tmp_path / "old")
    program = """if True:
        import pickle, sys
        for data in pickle.load(sys.stdin.buffer):
            world = pickle.loads(pickle.dumps(pickle.loads(data)))
            world.step(30 - world.step_count)
            print(world.hash(), int(world.joint("arm/elbow").id))
    """
    done = subprocess.run(
        [sys.executable, "-c", program],
        input=pickle.dumps(pickles),
        capture_output=True,
        check=False,
    )
    line = f"{expected} {int(world.joint('arm/elbow').id)}"
    assert done.stdout.decode().splitlines() == [line] * 17, done.stderr
    assert b"<robot" in pickles[0] and b"<robot" not in pickles[-1]


def test_a_pickle_keeps_the_files_as_they_were_when_it_was_loaded(scripted):
    world = World.load(scripted)
    mesh = scripted.parent / "meshes/pyramid.obj"
    mesh.write_text(mesh.read_text().replace(".5", ".7"))
    twin = pickle.loads(pickle.dumps(world))
    instep.step_all([world, twin], 20)
    assert twin.hash() == world.hash()


def test_a_changed_file_with_an_absolute_path_is_refused(scripted):
    robot = scripted.parents[1] / "robots/arm.urdf"
    data = pickle.dumps(World.parse(f"[[robot]]\nname='a'\nfile='{robot}'\npose=[{{step=9}}]"))
    robot.write_text(robot.read_text().replace('effort="20"', 'effort="21"'))
    with pytest.raises(instep.Error, match="has changed"):
        pickle.loads(data)


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, World.from_snapshot])
def test_a_copy_takes_additions_as_its_original_does(scripted, clone):
    world = World.load(scripted)
    world.add_body(instep.Sphere(0.1), position=(-2, 1, 0), name="mine")
    twin = clone(world.snapshot() if clone == World.from_snapshot else world)
    for each in (world, twin):
        each.add_robot(ARM, name="other", position=(0, 0, 3))
        each.step(20)
    assert twin.hash() == world.hash()
    assert twin.body("late").id != twin.body("mine").id
    twin.remove_body("mine")
    assert "mine" in world.body_names() and "mine" not in twin.body_names()


def test_a_snapshot_restores_the_script_and_the_names(scripted):
    world = World.load(scripted)
    world.step(5)
    saved = world.snapshot()
    world.step(20)
    expected = world.hash()
    world.remove_body("floor")
    world.restore(saved)
    assert (world.step_count, world.hash()) == (5, saved.hash())
    world.step(20)
    assert (world.hash(), world.body("floor").kind) == (expected, "static")

    saved = world.snapshot()
    read = instep.Snapshot.from_bytes(saved.to_bytes(), saved.geometry_to_bytes())
    assert World.from_snapshot(read).hash() == expected


@pytest.mark.parametrize("run", [World.step, lambda world, n: instep.step_all([world], n)])
@pytest.mark.parametrize("spawn_step", [0, 2, 3, 9])
def test_a_body_that_the_script_removes_frees_its_name(run, spawn_step):
    ball = "[[body]]\nname = '{}'\nspawn_step = {}\nshape = {{ sphere = {{ radius = 1 }} }}\n"
    removal = "[[change]]\nstep = 2\nbody = 'arm/hand'\nremove = true\n"
    world = World.parse(ball.format("arm/hand", 0) + ball.format("late", spawn_step) + removal)
    gone, late = world.body_names().values()
    run(world, 3)
    assert world.body_names() == {"late": late} and world.body_name(late) == "late"
    world.render((0, 0, 9), (0, 0, 0), size=(1, 1), without_body=late, colours={late: (1, 0, 0)})
    with pytest.raises(instep.Error, match="NO_BODY"):
        world.body_name(gone)
    with pytest.raises(instep.Error, match="INDEX_TAKEN"):
        world.add_body(kind="static", name="late")
    world.remove_body(world.add_body(kind="static", name="arm/hand"))
    world.add_robot(ARM)
