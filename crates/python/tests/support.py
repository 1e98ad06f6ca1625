"""What the tests of `import instep` share."""

import ast
import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import instep
import pytest

ROOT = Path(__file__).resolve().parents[3]
SCENES = ROOT / "tests/scenes"
ARM = ROOT / "robots/arm.urdf"
SCALARS = ["fixed", "f32", "f64", "fast-f32"]
STUBS = Path(instep.__file__).parent
G = 9.81


def read_keywords():
    """The keys of each `TypedDict` in the stubs."""
    found = {"TypedDict": []}
    for node in ast.parse((STUBS / "_keywords.pyi").read_text()).body:
        if isinstance(node, ast.ClassDef):
            own = [item.target.id for item in node.body if isinstance(item, ast.AnnAssign)]
            found[node.name] = own + [key for base in node.bases for key in found[base.id]]
    return found


KEYWORDS = read_keywords()


def command(*arguments):
    """The last line of JSON from the `instep` command, whose path is in INSTEP."""
    done = subprocess.run(
        [os.environ["INSTEP"], *map(str, arguments), "--json"], capture_output=True, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])


def floored(scalar="fixed", **settings):
    world = instep.World(scalar, **settings)
    world.add_body(instep.Plane(), kind="static", name="floor")
    return world


def yard(scalar="fixed"):
    """One of each kind of object. Body 5 is a stale id, whose index is in use again."""
    world = floored(scalar)
    world.add_body(instep.Sphere(0.5), position=(0, 1, 0), name="ball")
    world.add_joint("hinge", ("floor", "ball"), name="axle")
    world.add_joint("ball", ("floor", "ball"), name="socket")
    world.add_soft(instep.Rope((0, 4, 0), (1, 4, 0), 3), 1, name="rope")
    world.add_character(instep.Capsule(0.5, 0.3), position=(3, 1, 0), name="hero")
    world.add_body(instep.Cuboid((1, 0.3, 2)), position=(-4, 1, 0), name="car")
    world.add_vehicle("car", instep.Wheel.four((0.8, -0.4, 1.3), 0.35, scalar))
    world.remove_body(world.add_body(instep.Sphere(1)))
    world.add_body(instep.Sphere(1), position=(0, 1, 9))
    return world


@contextmanager
def refused(world, code, match):
    """Expects an error with a code, or of a class, after which the world is as it was."""

    def state():
        return world.snapshot().to_bytes(), world.body_names(), world.joint_names()

    before, has_code = state(), isinstance(code, instep.Code)
    with pytest.raises(instep.Error if has_code else code, match=match) as caught:
        yield
    assert not has_code or caught.value.code == code
    assert state() == before
