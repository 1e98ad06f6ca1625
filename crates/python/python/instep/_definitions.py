"""The parts that bodies, joints and vehicles are described with."""

from dataclasses import KW_ONLY, dataclass
from math import inf
from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

from instep import _native
from instep._ids import ALL_LAYERS, ORIGIN, UNTURNED, Scalar, VectorLike
from instep._shapes import Shape

Combine: TypeAlias = Literal["average", "geometric_mean", "min", "multiply", "max"]


@dataclass(frozen=True, kw_only=True)
class Material:
    """How a surface grips and bounces."""

    friction: float = 0.5
    restitution: float = 0.0
    rolling_friction: float = 0.0
    """In metres: the most torque for each newton of load."""
    spinning_friction: float = 0.0
    surface_velocity: VectorLike = ORIGIN
    """How the surface moves over its collider, as a conveyor's does."""
    friction_rule: Combine | None = None
    """How the frictions of two surfaces make one. By default, as the geometric mean."""
    restitution_rule: Combine | None = None
    """By default, the larger."""


@dataclass(frozen=True)
class Collider(Material):
    """A shape on a body, with its surface and the rules for what it meets."""

    shape: Shape | _native.Geometry
    _: KW_ONLY
    position: VectorLike = ORIGIN
    """On its body."""
    rotation: VectorLike = UNTURNED
    density: float = 1000.0
    mass: float | None = None
    """Takes the place of the density."""
    layers: int = 1
    """The bits of the layers that it is on. Two meet if each is on one in the other's mask."""
    mask: int = ALL_LAYERS
    sensor: bool = False
    """Whether it only reports what overlaps it."""
    one_way: bool = False
    """Whether it is solid only to what comes down on it from its own +Y side."""
    enabled: bool = True
    tag: int = 0
    """For your own use. Saved, but not hashed."""


@dataclass(frozen=True)
class MassProperties:
    """A mass and how it is spread, in its body's frame."""

    mass: float
    radii: VectorLike
    """Of gyration, about the principal axes: each moment of inertia is mass * radius**2."""
    centre: VectorLike = ORIGIN
    axes: VectorLike = UNTURNED
    """The rotation of the principal axes."""


@dataclass(frozen=True, kw_only=True)
class Motor:
    """Drives an axis to a position, at a velocity, or with an effort.

    With a stiffness or a damping it is a PD controller, which is stable at any gain. It then gives
    `stiffness * error in position + damping * error in velocity + effort`.
    """

    position: float | None = None
    velocity: float | None = None
    effort: float | None = None
    stiffness: float | None = None
    damping: float | None = None
    max_force: float = inf
    """In newtons or newton metres."""
    max_speed: float = inf
    """The fastest that it drives to a position."""


@dataclass(frozen=True)
class Spring:
    """Pulls an axis toward a position."""

    frequency: float
    """In hertz."""
    damping_ratio: float
    """1 is critical damping."""
    rest: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Freedom:
    """What governs one axis of a joint, in metres or radians. By default it is free."""

    limits: VectorLike | None = None
    """The least and the greatest position. Equal limits lock the axis."""
    spring: Spring | None = None
    motor: Motor | None = None
    damping: float = 0.0
    """Viscous friction, in N·s/m or N·m·s/rad."""
    friction: float = 0.0
    """Dry friction, in newtons or newton metres."""
    armature: float = 0.0
    """The inertia of a rotor times the square of its gearing."""


@dataclass(frozen=True)
class Coupling:
    """Holds a joint's position at `ratio * the leader's + offset`."""

    leader: int | str
    ratio: float = 1.0
    offset: float = 0.0
    slack: bool = False
    """Whether the position may also be less, as when a pulley's rope goes slack."""


@dataclass(frozen=True)
class Wheel:
    """A wheel, with its suspension and its tyre. What is None suits its radius and its load."""

    position: VectorLike
    """Its centre when it hangs free, in its body's frame."""
    radius: float
    _: KW_ONLY
    width: float | None = None
    inertia: float | None = None
    travel: float | None = None
    """How far it rises before it meets its bump stop."""
    frequency: float | None = None
    """Of the body's bounce on its spring, in hertz."""
    damping_ratio: float = 0.5
    anti_roll: float = 0.0
    """The stiffness of a bar to the wheel before it, as a multiple of its spring's."""
    steering: float = 0.0
    """The part of the vehicle's steering that it follows, from -1 to 1."""
    drive: float = 1.0
    """Its share of the engine's torque."""
    brake: float = 1.0
    handbrake: float = 1.0
    friction: float = 2.0
    rolling_resistance: float = 0.015
    longitudinal: ArrayLike | None = None
    """Three pairs of a slip ratio and a grip."""
    lateral: ArrayLike | None = None
    """Three pairs of a slip angle's tangent and a grip."""

    @staticmethod
    def four(front_left: VectorLike, radius: float, scalar: Scalar = "fixed") -> "list[Wheel]":
        """A car's wheels, mirrored in X and Z from the front left one, worked out in a scalar."""
        return _native.four_wheels(front_left, radius, scalar)
