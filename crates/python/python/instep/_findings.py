"""What queries, cameras, searches and replays find.

A `part` is a collider's triangle or child. A convex shape is part 0.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from instep._ids import BodyId, ColliderId, Floats, Vector


@dataclass(frozen=True)
class Hit:
    """The first collider that a ray or a moving shape meets."""

    collider: ColliderId
    part: int
    time: float
    """In lengths of the direction."""
    point: Vector
    normal: Vector

    @property
    def body(self) -> BodyId:
        """The body that carries the collider."""
        return self.collider.body


@dataclass(frozen=True)
class SoftHit:
    """Where a ray first meets a soft body, with the nearest particle of the element there."""

    body: BodyId
    time: float
    point: Vector
    normal: Vector
    element: int
    particle: int


class Hits(NamedTuple):
    """A row for each ray. One that meets nothing has the body -1, an infinite time, and NaN."""

    bodies: NDArray[np.int64]
    times: Floats
    points: Floats
    normals: Floats


class Picture(NamedTuple):
    """Rows of pixels from the top left. One that shows nothing has the body -1 and no depth."""

    colour: NDArray[np.uint8]
    """Red, green and blue."""
    depth: NDArray[np.float32]
    """Along the camera's axis, in metres, or infinite."""
    bodies: NDArray[np.int64]


@dataclass(frozen=True)
class Closest:
    """The point of a collider's surface that is nearest to another point."""

    collider: ColliderId
    part: int
    distance: float
    """Negative inside a solid."""
    point: Vector
    normal: Vector


@dataclass(frozen=True)
class Separation:
    """Where two shapes are closest or, if they overlap, the shortest move that parts them."""

    distance: float
    """Negative for an overlap."""
    normal: Vector
    """From the first shape to the second."""
    point_a: Vector
    point_b: Vector


@dataclass(frozen=True)
class ContactPoint:
    """A point at which two colliders touch, or are within 20 mm."""

    colliders: tuple[ColliderId, ColliderId]
    parts: tuple[int, int]
    point: Vector
    normal: Vector
    """From the first collider to the second."""
    separation: float


@dataclass(frozen=True)
class BodyContact:
    """A contact, seen from one body. Forces are on that body, and means over the last step."""

    collider: ColliderId
    other: ColliderId
    parts: tuple[int, int]
    points: list[Vector]
    normal: Vector
    """Toward the body."""
    normal_force: float
    friction_force: Vector


class Limits(NamedTuple):
    """What each of a robot's joints can do."""

    lower: Floats
    upper: Floats
    speed: Floats
    effort: Floats


@dataclass(frozen=True)
class Solution:
    """The best values that inverse kinematics found, with their errors in metres and radians."""

    solved: bool
    values: Floats
    iterations: int
    position_error: float
    rotation_error: float

    def __bool__(self) -> bool:
        return self.solved


@dataclass(frozen=True)
class Verdict:
    """What came of simulating a replay again. It is true only if the outcome is "verified"."""

    outcome: Literal["verified", "cut_short", "desync", "other_libm", "other_version"]
    steps: int | None
    """How many steps there are, if each gave its recorded hash."""
    step: int | None
    """The step count after the first that did not."""
    message: str

    def __bool__(self) -> bool:
        return self.outcome == "verified"

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Difference:
    """A field, such as "velocity.y", of an object, such as "body 3", and its value in two runs."""

    object: str
    field: str
    values: tuple[str, str]


@dataclass(frozen=True)
class Parting:
    """Where two runs first differ, and why."""

    step: int
    cause: Literal["start", "inputs", "simulation", "game", "unknown", "libm"]
    changes: list[Difference]
    """How the first unequal change before this step differs."""
    reproduces: tuple[bool | None, bool | None]
    """For each run, whether simulating it here gives the hash that it recorded."""
    fields_step: int | None
    """The step that `fields` are of, which is later if a run cannot be reproduced here."""
    fields: list[Difference]


@dataclass(frozen=True)
class Comparison:
    """How two runs compare over the steps that both have. It is true if they part."""

    common: tuple[int, int]
    """The first and the last of those steps."""
    first_other_input: int | None
    parting: Parting | None
    """None if the runs are equal throughout."""

    def __bool__(self) -> bool:
        return self.parting is not None
