"""Ids, and the small values that everything else is made of."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from instep import _native

Vector: TypeAlias = tuple[float, float, float]
Quaternion: TypeAlias = tuple[float, float, float, float]
"""In the order x, y, z, w."""
VectorLike: TypeAlias = Sequence[float] | NDArray[Any]
PoseLike: TypeAlias = tuple[VectorLike, VectorLike] | VectorLike
"""A position and a rotation, the same as a row of seven numbers, or just a position."""
Floats: TypeAlias = NDArray[np.float64]

Scalar: TypeAlias = Literal["fixed", "f32", "f64", "fast-f32"]
BodyKind: TypeAlias = Literal["static", "kinematic", "dynamic"]
JointKind: TypeAlias = Literal["fixed", "ball", "hinge", "slider", "distance", "general"]

ORIGIN = (0.0, 0.0, 0.0)
UNTURNED = (0.0, 0.0, 0.0, 1.0)
ALL_LAYERS = 0xFFFF_FFFF


class Pose(NamedTuple):
    """A position, and a rotation as the quaternion (x, y, z, w).

    If `b` is a pose in the frame of `a`, then `a @ b` is the same in the frame that `a` is in.
    """

    position: VectorLike = ORIGIN
    rotation: VectorLike = UNTURNED

    def transform_vector(self, vector: VectorLike) -> Vector:
        """Turns a direction from its own frame into the one that it is in."""
        x, y, z, w = map(float, self.rotation)
        a, b, c = map(float, vector)
        scale = 2 / (x * x + y * y + z * z + w * w)
        p, q, r = scale * (y * c - z * b), scale * (z * a - x * c), scale * (x * b - y * a)
        return a + w * p + y * r - z * q, b + w * q + z * p - x * r, c + w * r + x * q - y * p

    def transform_point(self, point: VectorLike) -> Vector:
        """Takes a point from its own frame into the one that it is in."""
        x, y, z = map(float, self.position)
        a, b, c = self.transform_vector(point)
        return x + a, y + b, z + c

    def inverse(self) -> "Pose":
        """The pose that undoes it."""
        x, y, z, w = map(float, self.rotation)
        back = (-x, -y, -z, w)
        return Pose(Pose(ORIGIN, back).transform_vector([-it for it in self.position]), back)

    def __matmul__(self, other: "Pose") -> "Pose":
        if not isinstance(other, Pose):
            return NotImplemented
        x, y, z, w = map(float, self.rotation)
        a, b, c, d = map(float, other.rotation)
        rotation = (
            w * a + x * d + y * c - z * b,
            w * b + y * d + z * a - x * c,
            w * c + z * d + x * b - y * a,
            w * d - x * a - y * b - z * c,
        )
        return Pose(self.transform_point(other.position), rotation)


class _Id(int):
    """An integer, so that it can be compared with an array of ids, but never false."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"{type(self).__name__}({int(self)})"


class BodyId(_Id):
    """A body's index, plus its generation times 2**32. It stays stale once the body is removed."""

    __slots__ = ()


class JointId(_Id):
    """A joint's index, plus its generation times 2**32."""

    __slots__ = ()


class ColliderId(_Id):
    """A body, and an ordinal among its colliders."""

    __slots__ = ()

    @property
    def body(self) -> BodyId:
        """The body that carries the collider."""
        return BodyId(_native.collider_parts(self)[0])

    @property
    def ordinal(self) -> int:
        """How many colliders were added to the body before this one."""
        return _native.collider_parts(self)[1]

    def __repr__(self) -> str:
        return f"<collider {self.ordinal} of {self.body!r}>"
