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
Floats: TypeAlias = NDArray[np.float64]

Scalar: TypeAlias = Literal["fixed", "f32", "f64", "fast-f32"]
BodyKind: TypeAlias = Literal["static", "kinematic", "dynamic"]
JointKind: TypeAlias = Literal["fixed", "ball", "hinge", "slider", "distance", "general"]

ORIGIN = (0.0, 0.0, 0.0)
UNTURNED = (0.0, 0.0, 0.0, 1.0)
ALL_LAYERS = 0xFFFF_FFFF


class Pose(NamedTuple):
    """A position, and a rotation as the quaternion (x, y, z, w)."""

    position: VectorLike = ORIGIN
    rotation: VectorLike = UNTURNED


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
