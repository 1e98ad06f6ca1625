"""Runs the same calls on two engines and compares what comes back.

Tolerances on motion rest on these differences between the methods, never on a measured gap:

- Both integrate to first order, but Instep may split a step into as many as 32 substeps.
- Instep's contacts are stiff springs that sink well under 1 mm. Bullet's are rigid.
- Bullet grows hulls by a margin of 1 mm. Instep has no margins, and cuts hulls to 64 vertices.
- Instep solves a tree's joints exactly. Bullet iterates on motors and limits.
- Instep finds one normal force for a contact patch and shares it among the patch's points.
"""

import functools
import math
import os
import subprocess
import sys

import numpy as np
import pybullet_data

DATA = pybullet_data.getDataPath()
STEP = 1 / 240
G = 10.0
SINK = 1e-3
MARGIN = 1e-3
ZERO = (0.0, 0.0, 0.0)
IDENTITY = (0.0, 0.0, 0.0, 1.0)


def drift(acceleration, steps, step=STEP):
    """Bounds how far substeps move a position: Euler's whole error, a t h / 2, and rounding."""
    return acceleration * steps * step * step / 2 + 1e-6


class Client:
    """One connection to an engine, with PyBullet's data on its search path."""

    def __init__(self, module):
        self.module = module
        self.id = module.connect(module.DIRECT)
        self.setAdditionalSearchPath(DATA)

    def __getattr__(self, name):
        value = getattr(self.module, name)
        if callable(value) and not isinstance(value, type):
            return functools.partial(value, physicsClientId=self.id)
        return value

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.isConnected():
            self.disconnect()

    def run(self, steps):
        for _ in range(steps):
            self.stepSimulation()


def _is_rotation(value):
    return (
        len(value) == 4
        and all(isinstance(x, float) for x in value)
        and abs(math.hypot(*value) - 1) < 1e-5
    )


def same(got, expected, tolerance=1e-6, *, signed=False, where="result"):
    """Asserts equal types, lengths, integers and names, and floats within `tolerance`.

    A unit quaternion matches its negation, which is the same rotation, unless `signed`.
    """
    assert type(got) is type(expected), f"{where}: {got!r}, but PyBullet gives {expected!r}"
    if isinstance(expected, dict):
        assert got.keys() == expected.keys(), where
        for key in expected:
            same(got[key], expected[key], tolerance, signed=signed, where=f"{where}[{key!r}]")
    elif isinstance(expected, (tuple, list)):
        assert len(got) == len(expected), f"{where}: {got!r}, but PyBullet gives {expected!r}"
        if not signed and _is_rotation(expected) and np.dot(got, expected) < 0:
            got = [-x for x in got]
        for i, (a, b) in enumerate(zip(got, expected, strict=True)):
            same(a, b, tolerance, signed=signed, where=f"{where}[{i}]")
    elif isinstance(expected, float):
        assert abs(got - expected) <= tolerance, f"{where}: {got}, but PyBullet gives {expected}"
    else:
        assert got == expected, f"{where}: {got!r}, but PyBullet gives {expected!r}"


def layout(value):
    """The types and lengths of a result, without its values."""
    if isinstance(value, (tuple, list)):
        return type(value)(layout(x) for x in value)
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape
    return type(value)


def near(got, expected, tolerance):
    np.testing.assert_allclose(got, expected, rtol=0, atol=tolerance)


def python(*arguments):
    """Runs another interpreter and returns what it printed."""
    command = [sys.executable, *map(os.fspath, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
