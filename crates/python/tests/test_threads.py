"""The GIL, Ctrl-C, and threads that share a world."""

import copy
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import instep
import pytest
from instep import World
from support import ARM, SCENES, floored, refused, yard

FOR_EVER = 10**15


@pytest.fixture(autouse=True)
def ctrl_c_interrupts():
    """A shell starts a background job with Ctrl-C ignored, and a long step would then never end."""
    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, former)


def busy_world():
    world = floored(sleep=False)
    for level in range(8):
        world.add_body(instep.Cuboid((0.5, 0.5, 0.5)), position=(0, level + 0.5, 0))
    return world


@pytest.mark.parametrize("threads", [None, 1, 2, 10**9])
def test_many_worlds_step_as_each_would_alone(threads):
    worlds = [World.load(SCENES / "ragdoll.toml") for _ in range(5)]
    for count, world in enumerate(worlds):
        world.step(count)
    judges = copy.deepcopy(worlds)
    instep.step_all(worlds, 20, threads=threads)
    for judge in judges:
        judge.step(20)
    assert [world.hash() for world in worlds] == [judge.hash() for judge in judges]


# Enough to be worth sharing among threads.
BALLS = (
    "[[body]]\nkind = 'static'\nshape = { cuboid = { half_extents = [99, 0.5, 99] } }\n"
    + "".join(
        f"[[body]]\nshape = {{ sphere = {{ radius = 0.5 }} }}\nposition = [{place % 30}, 1, {place // 30}]\n"
        for place in range(600)
    )
)


def test_one_world_on_several_threads_steps_as_it_would_on_one():
    world, judge = (World.parse(BALLS) for _ in range(2))
    world.threads = 3
    for each in (world, judge):
        each.step(20)
    assert (world.threads, judge.threads, world.hash()) == (3, 1, judge.hash())
    for count in (0, 257):
        with refused(world, instep.Code.OUT_OF_RANGE, "from 1 to 256"):
            world.threads = count
    assert world.threads == 3


@pytest.mark.skipif(sys.platform == "win32", reason="it has no fork")
def test_a_child_of_fork_starts_threads_of_its_own():
    program = """
import os, sys, instep
world = instep.World.parse(sys.stdin.read())
world.threads = 2
world.step(5)
child = os.fork()
world.step(5)
os.write(1, b"%d\\n" % world.hash())
os.waitpid(child, 0) if child else os._exit(0)
"""
    output = subprocess.run(
        [sys.executable, "-c", program],
        input=BALLS.encode(),
        capture_output=True,
        timeout=60,
        check=True,
    )
    first, second = output.stdout.split()
    assert first == second


def test_a_world_that_refuses_is_named_and_the_others_go_on():
    ball = "[[body]]\nname = 'a'\nshape = { sphere = { radius = 1 } }\n"
    removal = "[[change]]\nstep = {}\nbody = 'a'\nremove = true\n"
    worlds = [World(), World.parse(ball + removal.format(2) + removal.format(3)), World()]
    with pytest.raises(instep.Error, match=r"worlds\[1\]"):
        instep.step_all(worlds, 5)
    assert [world.step_count for world in worlds] == [5, 3, 5]


@pytest.mark.parametrize(
    "run", [lambda world: world.step(FOR_EVER), lambda world: instep.step_all([world], FOR_EVER)]
)
def test_another_thread_runs_during_a_long_step_and_ctrl_c_ends_it(run):
    world, judge = busy_world(), busy_world()

    def interrupt():
        while world.step_count == 0:
            time.sleep(0.001)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        run(world)
    judge.step(world.step_count)
    assert world.hash() == judge.hash()


def test_ctrl_c_ends_verifying():
    world = busy_world()
    world.start_recording()
    start = time.process_time()
    while time.process_time() < start + 0.4:
        world.step(100)
    replay = instep.Replay(world.finish_recording())
    threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        replay.verify()
    assert time.process_time() < start + 0.25


def test_threads_that_share_worlds_take_turns():
    first, second, judge = busy_world(), busy_world(), busy_world()
    hashes = {}
    for _ in range(240):
        judge.step()
        hashes[judge.step_count] = judge.hash()

    def work(order):
        for _ in range(20):
            instep.step_all(order, 2)
            first.step()
            saved = first.snapshot()
            assert saved.hash() == hashes[saved.step_count]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [[first, second], [second, first]] * 2))
    assert (first.hash(), second.hash()) == (hashes[240], hashes[160])


@pytest.mark.parametrize("run", [World.step, lambda world: instep.step_all([World(), world])])
def test_a_call_within_a_call_is_refused(run):
    world = busy_world()

    class Meddler:
        def __float__(self):
            return run(world)

    with refused(world, RuntimeError, "already within a call"):
        world.set_gravity_scale(1, Meddler())


def test_little_work_stays_on_the_callers_thread():
    worlds = [World(), World()]
    instep.step_all(worlds)
    whole, own = time.process_time(), time.thread_time()
    for _ in range(2000):
        instep.step_all(worlds)
    own = time.thread_time() - own
    assert time.process_time() - whole < 1.2 * own


def test_no_python_code_runs_while_a_reading_or_an_error_is_made():
    world, ran = yard(), []
    world.add_robot(ARM, position=(0, 0, -9))
    world.step(20)
    calls = [
        (world.body, "ball"),
        (world.body, "nobody"),
        (world.joint, "axle"),
        (world.vehicle, "car"),
        (world.rig, "arm"),
        (world.events,),
        (world.cast_ray, (0, 9, 0), (0, -1, 0)),
        (world.cast_rays, (0, 9, 0), (0, -1, 0)),
    ]
    # The first round may import.
    for profile in (None, lambda frame, event, _: event == "call" and ran.append(frame)):
        sys.setprofile(profile)
        for method, *arguments in calls:
            try:
                method(*arguments)
            except instep.Error:
                pass
        sys.setprofile(None)
    assert ran == []


EXITING = """
import atexit, sys, threading, time, types
stop = threading.Event()
@atexit.register
def join():
    if sys.argv[2] == "joined":
        stop.set()
        thread.join()

import instep, instep.pybullet as p, numpy as np
p.connect(p.DIRECT)
world = instep.World()
ball = world.add_body(instep.Sphere(1))
rays = np.ones((2000, 3))
class Slow:
    def __float__(self):
        time.sleep(0.01)
        return 1.0
    def __fspath__(self):
        return str(float(self))
call = eval("lambda: " + sys.argv[1])
def loop():
    while not stop.is_set():
        call()
thread = threading.Thread(target=loop, daemon=True)
thread.start()
time.sleep(0.1)

class Owner:
    def __del__(self, world=world, sleep=time.sleep, out=sys.stdout):
        sleep(0.1)
        world.step()
        world.hide()
        out.write("closed")
# The thread keeps this module's own names alive.
sys.modules["owner"] = types.ModuleType("owner")
sys.modules["owner"].owner = Owner()
"""


@pytest.mark.parametrize(
    ("call", "ending"),
    [
        ("world.body(ball)", "left"),
        ("world.body(ball)", "joined"),
        ("world.cast_ray((0, 9, 0), (0, -1, 0))", "left"),
        ("world.cast_rays(rays, rays)", "left"),
        ("world.render((0, 0, 9), (0, 0, 0), size=(32, 32))", "left"),
        ("world.step(10**15)", "left"),
        ("instep.step_all([world], 10**15)", "left"),
        ("world.set_gravity_scale(ball, Slow())", "left"),
        ("instep.Geometry(instep.Sphere(Slow()))", "left"),
        ("p.setGravity(0, 0, Slow())", "left"),
        ("p.setAdditionalSearchPath(Slow())", "left"),
        ("p.stepSimulation()", "left"),
    ],
)
def test_python_exits_cleanly_while_a_daemon_thread_uses_a_world(call, ending):
    arguments = [sys.executable, "-c", EXITING, call, ending]
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=60, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "closed", "")
