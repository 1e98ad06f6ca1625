"""What a step reports."""

from dataclasses import dataclass

from instep._ids import BodyId, ColliderId, JointId, Vector


@dataclass(frozen=True)
class Contact:
    """Where and how hard two convex parts touch."""

    colliders: tuple[ColliderId, ColliderId]
    """The lower id first."""
    parts: tuple[int, int]
    point: Vector
    normal: Vector
    """From the first collider to the second."""
    impulse: float
    """Along the normal over the last step, in newton seconds."""


@dataclass(frozen=True)
class Overlap:
    """A sensor, and a collider that overlaps it."""

    sensor: ColliderId
    other: ColliderId


class Event:
    """Something that happened in a step, or through a change just before it."""


class ContactBegan(Contact, Event):
    """Two parts began to touch."""


class ContactEnded(Contact, Event):
    """They stopped touching, or one of them went."""


class CollisionBegan(Contact, Event):
    """Two colliders began to touch, while collision events were on."""


@dataclass(frozen=True)
class CollisionEnded(Event):
    """None of their parts touches any more, or one of them went."""

    colliders: tuple[ColliderId, ColliderId]


class SensorEntered(Overlap, Event):
    """A collider began to overlap a sensor."""


class SensorLeft(Overlap, Event):
    """It stopped overlapping, or one of them went."""


@dataclass(frozen=True)
class JointBroke(Event):
    """A joint bore more than its threshold, and was removed."""

    joint: JointId


@dataclass(frozen=True)
class Slept(Event):
    """A dynamic body fell asleep."""

    body: BodyId


@dataclass(frozen=True)
class Woke(Event):
    """A dynamic body woke."""

    body: BodyId


@dataclass(frozen=True)
class LeftBounds(Event):
    """A body left the world's bounds, and was disabled."""

    body: BodyId


@dataclass(frozen=True)
class Tore(Event):
    """So many elements of a soft body tore, of which one was stretched furthest."""

    body: BodyId
    element: int
    count: int
