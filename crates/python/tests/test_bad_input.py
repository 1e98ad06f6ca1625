"""A bad argument raises an exception that names it, and changes nothing."""

import dataclasses
import inspect
import pickle
import random
import re
from collections import UserDict
from math import inf, nan

import instep
import numpy as np
import pytest
from instep import Code, Collider, Sphere, World
from support import ARM, KEYWORDS, ROOT, SCALARS, STUBS, refused, yard

HUGE = np.broadcast_to(np.zeros(3), (10**6, 10**6, 3))
SIGHT = (0, 9, 1), (0, -1, 0)


def recorded(world):
    world.start_recording()
    return instep.Replay(world.finish_recording())


CASES = [
    (lambda w: w.set_velocity("ball", (1, 2)), Code.WRONG_LENGTH, "velocity: expected 3 items"),
    (lambda w: w.apply_force("ball", (inf, 0, 0)), Code.NOT_FINITE, "force: inf"),
    (lambda w: w.add_body(Sphere(nan), name="new"), Code.NOT_FINITE, "radius: NaN"),
    (lambda w: w.add_body(Sphere(-1), name="new"), Code.INVALID_SHAPE, "colliders"),
    (lambda w: w.add_body(Collider(Sphere(1), friction=nan)), Code.NOT_FINITE, "friction"),
    (lambda w: w.add_body(Sphere(1), position=(1e300, 0, 0)), Code.OUT_OF_RANGE, "range"),
    (lambda w: w.add_body(Sphere(1), rotation=(0, 0, 0, 0)), Code.NO_DIRECTION, "rotation"),
    (lambda w: w.add_body(Sphere(1), kind="still"), Code.OUT_OF_RANGE, "kinematic"),
    (lambda w: w.add_body(Sphere(1), name="ball"), Code.INDEX_TAKEN, "ball"),
    (lambda w: w.add_body(Sphere(1), postion=(0, 0, 0)), TypeError, "postion"),
    (lambda w: w.add_body(instep.Geometry(Sphere(1), "f32")), Code.OTHER_SCALAR, "f32"),
    (lambda w: w.add_body(instep.Hull(np.ones((4, 2)))), Code.WRONG_LENGTH, r"\[4, 2\]"),
    (lambda w: w.add_body(instep.Hull([[1, 2, 3], [1]])), Code.WRONG_LENGTH, "points"),
    (lambda w: w.add_body(instep.Mesh(np.eye(3), [(0, 1, -1)])), Code.OUT_OF_RANGE, "index"),
    (lambda w: w.add_body(instep.Mesh(np.eye(3), [(0, 1, 9)])), Code.INVALID_SHAPE, "colliders"),
    (lambda w: w.add_body(instep.Hull(HUGE)), Code.TOO_LARGE, "limit"),
    (lambda w: w.body(5), Code.NO_BODY, "body 5"),
    (lambda w: w.motions([1, 5]), Code.NO_BODY, "body 5"),
    (lambda w: w.motions(range(10**12)), Code.TOO_LARGE, "limit"),
    (lambda w: w.motions({"ball", "car"}), TypeError, "not set"),
    (lambda w: w.body("bal"), Code.NO_BODY, "bal"),
    (lambda w: w.body(-1), Code.OUT_OF_RANGE, "body"),
    (lambda w: w.body(w.joint("axle").id), TypeError, "JointId"),
    (lambda w: w.update_settings(gravity=(0, 0, 0), rate=0), Code.OUT_OF_RANGE, "rate"),
    (lambda w: w.update_joint("socket", collide=True, limits=(0, 1)), TypeError, "limits"),
    (lambda w: w.drive_joints(["axle", "socket"], effort=1), Code.WRONG_JOINT_KIND, "joint 1"),
    (lambda w: w.drive_joints(["axle"], effort=[1, 2]), Code.WRONG_LENGTH, "effort"),
    (lambda w: w.drive_joints(["axle"], effort=1, velocity=1), TypeError, "one of"),
    (lambda w: w.add_robot(ARM, joints={"elbow": 9}), Code.IMPORT, "elbow"),
    (lambda w: w.add_robot("missing.urdf"), Code.IMPORT, "missing.urdf"),
    (lambda w: w.add_soft(instep.Balloon(1, 2**31), 1), Code.INVALID_SHAPE, "shape"),
    (lambda w: w.pin("rope", 99), Code.NO_PARTICLE, "99"),
    (lambda w: w.cast_rays(np.ones((2, 3)), np.ones((3, 3))), Code.WRONG_LENGTH, "directions"),
    (lambda w: w.render((1, 1, 1), (0, 0, 0), size=(2**40, 2**40)), Code.OUT_OF_RANGE, "size"),
    (lambda w: w.restore(World("f64").snapshot()), Code.OTHER_SCALAR, "f64"),
    (lambda w: w.step(-1), Code.OUT_OF_RANGE, "steps"),
    (lambda w: instep.step_all([w, w]), Code.OTHER, "twice"),
    (lambda w: instep.step_all([w, None]), TypeError, "NoneType"),
    (lambda w: w.finish_recording(), Code.NOT_RECORDING, "record"),
    (lambda w: World("f16"), Code.OUT_OF_RANGE, "fast-f32"),
    (lambda w: World.load("missing.toml"), Code.IMPORT, "missing.toml"),
    (lambda w: instep.Replay.load("missing.replay"), Code.IO, "missing.replay"),
    (lambda w: instep.Snapshot.from_bytes(w.snapshot().to_bytes()[:-1]), Code.DAMAGED, "."),
    (lambda w: instep.Robot.load(ARM).pose([0, 0]), Code.WRONG_LENGTH, "values: expected 6"),
    (lambda w: w.set_velocity("ball", {1: 0, 2: 0, 3: 0}), TypeError, "not dict"),
    (lambda w: w.set_velocity("ball", {1: 0, 2: 0, 3: 0}.keys()), TypeError, "not dict_keys"),
    (lambda w: w.set_velocity("ball", UserDict({1: 0, 2: 0, 3: 0})), TypeError, "not UserDict"),
    (lambda w: w.set_velocity("ball", bytearray(3)), TypeError, "not bytearray"),
    (lambda w: w.set_pose("ball", memoryview(b"abc")), TypeError, "not memoryview"),
    (lambda w: w.cast_rays(bytearray(3), (0, 1, 0)), TypeError, "not bytearray"),
    (lambda w: w.cast_rays(UserDict({1: 0, 2: 0, 3: 0}), (0, 1, 0)), TypeError, "not UserDict"),
    (lambda w: w.set_pose("ball", instep.Pose(), (0, 0, 0, 1)), TypeError, "not both"),
    (lambda w: w.set_pose("ball", (1, 2)), Code.WRONG_LENGTH, "expected 3"),
    (lambda w: w.render(*SIGHT, colours={"ball": (255, 0, 0)}), Code.OUT_OF_RANGE, "colours"),
    (lambda w: w.render(*SIGHT, colours={5: (1, 0, 0)}), Code.NO_BODY, "colours"),
    (lambda w: w.render(*SIGHT, up=(0, 0, 0)), Code.NO_DIRECTION, "up"),
    (lambda w: w.cast_ray(*SIGHT, without_body=5), Code.NO_BODY, "without_body"),
    (lambda w: w.cast_ray(*SIGHT, -1), Code.OUT_OF_RANGE, "max_time"),
    (lambda w: w.cast_ray_soft(*SIGHT, -1), Code.OUT_OF_RANGE, "max_time"),
    (lambda w: w.cast_rays(*SIGHT, -1), Code.OUT_OF_RANGE, "max_time"),
    (lambda w: w.cast_shape(Sphere(1), *SIGHT, -1), Code.OUT_OF_RANGE, "max_time"),
    (lambda w: w.update_joint("axle", index=7), TypeError, "index"),
    (lambda w: w.update_joint("axle", limits=(inf, inf)), Code.NOT_FINITE, "limits"),
    (lambda w: w.update_joint("axle", limits=(nan, inf)), Code.NOT_FINITE, "limits"),
    (lambda w: w.show(70000), Code.OUT_OF_RANGE, "port"),
    (lambda w: recorded(w).world_at(-1), Code.OUT_OF_RANGE, "step"),
]


@pytest.mark.parametrize(("call", "code", "match"), CASES)
def test_a_refusal_names_its_cause_and_changes_nothing(call, code, match):
    world = yard()
    with refused(world, code, match):
        call(world)


def test_every_call_names_a_stale_id_as_the_cause():
    world, count = yard(), 0
    world.remove_joint(joint := world.joint("axle").id)
    stale = {"body": (5, Code.NO_BODY), "joint": (joint, Code.NO_JOINT)}
    for method in filter(callable, [getattr(world, it) for it in dir(world) if it[0] != "_"]):
        parameters = inspect.signature(method).parameters.values()
        needed = [
            it.name for it in parameters if it.default is it.empty and it.kind != it.VAR_KEYWORD
        ]
        if needed and needed[0] in stale:
            (bits, code), count = stale[needed[0]], count + 1
            with refused(world, code, needed[0]):
                method(bits, *[None] * len(needed[1:]))
    assert count > 50


def test_a_robot_that_is_refused_half_way_leaves_nothing_even_in_a_recording():
    world = yard()
    world.add_body(Sphere(1), position=(0, 1, -9), name="arm/hand")
    world.start_recording()
    world.step()
    with refused(world, Code.IMPORT, "arm/hand"):
        world.add_robot(ARM)
    world.step()
    assert instep.Replay(world.finish_recording()).verify().steps == 2


def test_errors_pickle_and_have_every_code_of_the_interface():
    error = pickle.loads(pickle.dumps(instep.Error("no such body", 200)))
    assert (error.code, str(error)) == (Code.NO_BODY, "no such body [NO_BODY, code 200]")
    source = (ROOT / "crates/interface/src/code.rs").read_text(encoding="utf-8")
    codes = {(name.upper(), int(n)) for name, n in re.findall(r"(\w+) = (\d+),", source)}
    codes = {(name, number) for name, number in codes if number < 600}  # The rest are for C.
    assert {(code.name.replace("_", ""), code.value) for code in Code} == codes


NUMBERS = [0, 1, 2, 3, 4, -1, 0.5, 1e-9, 1e9, 1e300, nan, inf, 2**31, 2**32 - 1, 2**64 - 1, 10**400]
ODDITIES = [None, True, "", "hinge", "\ud800", b"x", [], {}, HUGE, range(10**12), 1j, ARM]
PARTS = [*instep.Shape.__subclasses__(), *instep.SoftShape.__subclasses__(), Collider]
PARTS += [instep.Wheel, instep.Spring, instep.Coupling, instep.MassProperties]
FIELDS_OF = dict(re.findall(r"def (\w+)\([^)]*kw\.(\w+)", (STUBS / "_native.pyi").read_text()))
NAMES = ["ball", "rope", "hero", "car", "axle", "socket", "floor"]


def guess(rng, name, depth=0):
    """Mostly of the right form for its name, so that calls get past their first argument."""

    def numbers(count):
        return [rng.choice(NUMBERS[:5] if rng.random() < 0.7 else NUMBERS) for _ in range(count)]

    if rng.random() < 0.05:
        return rng.choice(ODDITIES)
    if name in ("body", "joint", "to"):
        return rng.choice(NAMES)
    if name in ("bodies", "joints"):
        return rng.sample(NAMES, 2)
    if name in ("shape", "capsule", "collider", "colliders", "spring") and depth < 2:
        part = rng.choice(PARTS)
        needed = [it.name for it in dataclasses.fields(part) if it.default is dataclasses.MISSING]
        return part(*(guess(rng, each, depth + 1) for each in needed))
    if name in ("points", "vertices", "triangles", "heights", "bounds", "sides", "origins"):
        return [numbers(3) for _ in range(rng.choice([2, 3, 4]))]
    if name == "pose":
        return numbers(3), numbers(4)
    return rng.choice(
        [numbers(1)[0], numbers(3), numbers(3), numbers(1)[0], numbers(2), numbers(4)]
    )


@pytest.mark.parametrize("scalar", SCALARS)
def test_no_random_call_panics_or_half_succeeds(scalar):
    rng, world = random.Random(scalar), yard(scalar)
    start, outcomes = world.snapshot(), {True: 0, False: 0}
    # These would open a port, or take as many steps as they are told.
    skipped = ("show", "step")
    methods = [getattr(world, it) for it in dir(world) if it[0] != "_" and it not in skipped]
    signatures = [(it, inspect.signature(it).parameters) for it in methods if callable(it)]
    for _ in range(4000):
        (method, parameters), arguments, keywords = rng.choice(signatures), [], {}
        for name, it in parameters.items():
            if it.kind == it.VAR_KEYWORD:
                field = rng.choice(KEYWORDS[FIELDS_OF[method.__name__]])
                keywords[field] = guess(rng, field)
            elif it.default is it.empty:
                arguments.append(guess(rng, name))
            elif rng.random() < 0.4:
                keywords[name] = guess(rng, name)
        try:
            method(*arguments, **keywords)
        except (ValueError, TypeError):
            outcomes[False] += 1
            assert world.hash() == start.hash(), (method, arguments, keywords)
        else:
            outcomes[True] += 1
            world.step()
            world.restore(start)
    assert min(outcomes.values()) > 500
