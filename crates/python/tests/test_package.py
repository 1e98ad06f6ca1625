"""The stubs, the docstrings, the manual and the examples."""

import copy
import dataclasses
import doctest
import http.server
import os
import pickle
import re
import subprocess
import sys
import threading

import cartpole_env
import gymnasium
import instep
import numpy as np
import pytest
import ray_rollouts
from gymnasium.utils.env_checker import check_env
from support import ARM, KEYWORDS, ROOT, SCENES, yard

KINDS = {"swing": "ball", "twist": "ball", "freedoms": "general"}


def test_the_stub_matches_the_module(tmp_path):
    (tmp_path / "allowed").write_text(r"instep\._native\.(__all__|_pybullet)")
    arguments = ["instep._native", "--allowlist", "allowed", "--ignore-unused-allowlist"]
    done = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", *arguments],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("keywords", "call"),
    [
        ("Settings", lambda w, k: w.update_settings(**k)),
        ("CharacterBody", lambda w, k: w.add_character(instep.Capsule(1, 1), **k)),
        ("Collider", lambda w, k: w.update_collider(0, **k)),
        ("Vehicle", lambda w, k: w.update_vehicle("car", **k)),
        ("Wheel", lambda w, k: w.update_wheel("car", 0, **k)),
        ("SoftBody", lambda w, k: w.add_soft(instep.Balloon(1, 0), 1, **k)),
        ("Water", lambda w, k: w.set_water(0, [(0, 0, 0), (1, 1, 1)], **k)),
        ("Blast", lambda w, k: w.apply_blast((0, 0, 0), 1, 1, **k)),
        ("Filter", lambda w, k: w.closest_point((0, 0, 0), **k)),
        ("NewJoint", lambda w, k: w.add_joint(KINDS.get(*k, "hinge"), (0, 1), **k)),
    ],
)
def test_each_keyword_in_the_stubs_is_read(keywords, call):
    world = yard()
    for name in KEYWORDS[keywords]:
        with pytest.raises(TypeError, match=f"^{name}: "):
            call(world, {name: object()})


def test_the_stubs_take_what_the_module_takes(tmp_path):
    program = """
import instep, numpy as np
def build(scalar: instep.Scalar, kind: instep.BodyKind, at: instep.VectorLike) -> instep.World:
    world = instep.World(scalar)
    shape = instep.Compound([(instep.Sphere(1), ((0, 0, 0), (0, 0, 0, 1)))])
    world.add_body(shape, kind=kind, position=at, name="a")
    return world
world = build("f64", "dynamic", np.zeros(3))
world.set_locks("a", np.array([True] * 3), (True,) * 3)
world.set_pose("a", world.body("a").pose)
world.start_recording()
world.poses(world.body_names().keys())
instep.Replay(bytearray(world.finish_recording())).motions(np.array([0]))
"""
    exec(program, {})  # noqa: S102
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "-c", program],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout


def test_no_private_module_shows():
    public = [getattr(instep, name) for name in instep.__all__]
    assert [it for it in public if "instep._" in getattr(it, "__module__", "")] == []
    world = yard()
    values = [world, world.body("ball"), world.joint("axle"), instep.Error("no", 200)]
    assert b"instep._" not in pickle.dumps([*values, instep.Code.IO, instep.step_all])


def test_what_cannot_change_is_its_own_copy():
    world = yard()
    world.start_recording()
    replay, geometry = instep.Replay(world.finish_recording()), instep.Geometry(instep.Sphere(1))
    for each in (replay, geometry, world.snapshot(), instep.Robot.load(ARM)):
        assert copy.copy(each) is each is copy.deepcopy(each)


@pytest.mark.parametrize(
    "make",
    [
        lambda x: instep.Hull(x * np.eye(3)),
        lambda x: instep.Collider(instep.Sphere(1), position=np.full(3, x)),
        lambda x: instep.Compound([(instep.Sphere(1), instep.Pose(np.full(3, x)))]),
        lambda x: instep.SoftMesh(np.eye(3), edges=np.array([[0, 1]]) if x == 1 else None),
        lambda x: instep.Robot.load(ARM).search((0.2 * x, 0.2, 0.15)),
        lambda x: yard().cast_rays((0, 9 * x, 0), [(0, 1, 0), (0, -1, 0)]),
        lambda x: yard().render((0, 3 * x, 8), (0, 0, 0), size=(4, 4)),
    ],
)
def test_values_that_hold_arrays_compare_as_wholes(make):
    first, same, other = make(1), make(1), make(2)
    assert (first == same, first != same) == (True, False)
    assert (first == other, first != other, first == 1) == (False, True, False)


def test_every_reading_has_just_the_fields_of_its_class():
    world, seen = yard(), set()
    world.set_collision_events(True)
    world.set_water(0, [(-9, -9, -9), (9, 1, 9)])
    world.pin("rope", 0)
    world.update_joint("axle", motor=instep.Motor(effort=0), spring=instep.Spring(1, 1))
    world.add_joint(
        "hinge", (0, world.add_body(instep.Sphere(1), position=(9, 5, 0))), break_force=0
    )
    world.add_body(instep.Collider(instep.Sphere(1), sensor=True), kind="static")
    rig = world.add_robot(ARM, position=(0, 0, -9))

    def check(value):
        if dataclasses.is_dataclass(value):
            assert vars(value).keys() == {it.name for it in dataclasses.fields(value)}, type(value)
            seen.add(type(value))
            value = list(vars(value).values())
        for item in value if isinstance(value, (list, tuple)) else ():
            check(item)

    world.start_recording()
    for _ in range(30):
        world.step()
        check(world.events())
    replay, ball = instep.Replay(world.finish_recording()), instep.Geometry(instep.Sphere(1))
    check([rig, world.settings, world.body("car"), world.joint("axle"), world.collider(0)])
    check([world.character("hero"), world.vehicle("car"), world.soft_body("rope")])
    check([world.pins("rope"), world.waters()[0], world.submerged("ball"), world.contacts()])
    check([world.contacts_of("floor"), world.find_contacts(), world.closest_point((0, 9, 0))])
    check([world.cast_ray((0, 9, 0), (0, -1, 0)), world.overlaps(), world.material_at(0, 0)])
    check([replay.verify(), replay.diff(replay), ball.separation((0, 0, 0), ball, (3, 0, 0))])
    check([instep.Imu(world, "ball").read(world), instep.Robot.load(ARM).search((0.4, 0, 0.2))])
    assert len(seen) > 30


def test_all_that_is_public_has_a_docstring():
    public = [getattr(instep, name) for name in instep.__all__]
    classes = [it for it in public if isinstance(it, type)]
    members = [getattr(it, name) for it in classes for name in vars(it) if name[0] != "_"]
    methods = [it for it in members if callable(it) or hasattr(it, "__get__")]
    assert len(methods) > 150 and [it for it in classes + methods if not it.__doc__] == []
    assert doctest.testmod(instep) == (0, 5)


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_manual_runs(tmp_path, monkeypatch, page):
    for folder in ("robots", "tests"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    text, scope = (ROOT / page).read_text(encoding="utf-8"), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), scope)  # noqa: S102
    assert scope.get("verdict", True) and scope["twin"].hash() == scope["world"].hash()
    if page == "docs/python.md":
        assert scope["tool"].position == pytest.approx((-2.6, 0.3, 0.1), abs=5e-3)


def test_the_environment_passes_check_env_and_can_be_solved():
    env = gymnasium.make("InstepCartPole-v0").unwrapped
    check_env(env)
    seen, _ = env.reset(seed=1)
    idle, outcomes = copy.deepcopy(env), []
    for _ in range(cartpole_env.MAX_STEPS):
        seen, _, has_failed, is_cut_off, _ = env.step(cartpole_env.balance(seen))
        outcomes.append((has_failed, is_cut_off))
    assert outcomes[-2:] == [(False, False), (False, True)] and abs(seen[1]) < 0.01
    assert any(idle.step([0])[2] for _ in range(cartpole_env.MAX_STEPS))


def test_ray_workers_reach_the_hashes_of_this_process_and_ask_nothing_of_the_network(tmp_path):
    asked = []

    class Proxy(http.server.BaseHTTPRequestHandler):
        def parse_request(self):
            asked.append(self.raw_requestline)
            return False

    (tmp_path / "junk.replay").write_bytes(b"not a replay at all")
    scene = SCENES / "quadruped.toml"
    arguments = [ray_rollouts.__file__, scene, tmp_path, "--rollouts", "3"]
    with http.server.HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{proxy.server_port}"
        proxies = {"http_proxy": address, "https_proxy": address, "no_proxy": "127.0.0.1,localhost"}
        done = subprocess.run(
            [sys.executable, *arguments],
            env=os.environ | proxies,
            capture_output=True,
            text=True,
            check=False,
        )
        proxy.shutdown()
    world = instep.World.load(scene)
    world.step(30)
    hashes = [ray_rollouts.rollout(world, seed, 120)[0] for seed in range(3)]
    expected = [f"seed {seed}: {each:016x}" for seed, each in enumerate(hashes)]
    expected += [f"{seed}.replay: verified, 120 steps" for seed in range(3)]
    *lines, junk = [
        it for it in done.stdout.splitlines() if it.startswith("seed") or ".replay" in it
    ]
    assert lines == expected, done.stderr
    assert "WRONG_FILE_KIND" in junk and done.returncode == 1
    assert len(set(hashes)) == 3 and asked == []
