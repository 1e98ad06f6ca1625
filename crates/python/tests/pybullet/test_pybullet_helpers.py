"""Quaternion, transform and camera helpers."""

import math

import numpy as np
import pytest
from specimens import rotation


def point(rng):
    return rng.uniform(-1, 1, 3)


def direction(rng):
    v = rng.normal(size=3)
    return v / np.linalg.norm(v)


DOUBLE = {
    "getQuaternionFromEuler": lambda r: [r.uniform(-4, 4, 3)],
    "getEulerFromQuaternion": lambda r: [rotation(r)],
    "getMatrixFromQuaternion": lambda r: [rotation(r) * r.uniform(0.5, 2)],
    "getQuaternionFromAxisAngle": lambda r: [direction(r), r.uniform(-3, 3)],
    "getAxisAngleFromQuaternion": lambda r: [rotation(r)],
    "getDifferenceQuaternion": lambda r: [rotation(r), rotation(r)],
    "getQuaternionSlerp": lambda r: [rotation(r), rotation(r), r.uniform()],
    "rotateVector": lambda r: [rotation(r), point(r)],
}
SINGLE = {
    "multiplyTransforms": lambda r: [point(r), rotation(r), point(r), rotation(r)],
    "invertTransform": lambda r: [point(r), rotation(r)],
    "computeViewMatrix": lambda r: [point(r) + (3, 0, 0), point(r), (0, 0.1, 1)],
    "computeViewMatrixFromYawPitchRoll": lambda r: [
        point(r),
        r.uniform(1, 3),
        *r.uniform(-80, 80, 3),
        int(r.integers(1, 3)),
    ],
    "computeProjectionMatrixFOV": lambda r: [r.uniform(40, 100), r.uniform(1, 2), 0.1, 50],
    "computeProjectionMatrix": lambda r: [*r.uniform(0.1, 1, 4) * (-1, 1, -1, 1), 0.2, 30],
}


def sample(name, arguments):
    def scenario(p):
        rng = np.random.default_rng(0)
        return [getattr(p, name)(*arguments(rng)) for _ in range(100)]

    return scenario


@pytest.mark.parametrize("name", DOUBLE)
def test_rotation_helpers_agree_even_in_sign(agree, name):
    agree(sample(name, DOUBLE[name]), signed=True)


@pytest.mark.parametrize("name", SINGLE)
def test_single_precision_helpers_agree(agree, name):
    # PyBullet computes these in single precision, so 1e-6 is relative to entries of up to 5.
    agree(sample(name, SINGLE[name]), 5e-6)


@pytest.mark.parametrize("pitch", [math.pi / 2, -math.pi / 2])
def test_euler_angles_at_the_poles_put_the_turn_in_yaw(agree, pitch):
    agree(lambda p: p.getEulerFromQuaternion(p.getQuaternionFromEuler([0.3, pitch, 0.5])))


def test_the_identity_has_an_axis(agree):
    agree(lambda p: p.getAxisAngleFromQuaternion([0, 0, 0, 1]))
