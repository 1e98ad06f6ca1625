"""For type checkers alone: what the arguments and keywords of `World` may be."""

from collections.abc import KeysView, Sequence, ValuesView
from typing import Any, Literal, SupportsIndex, TypeAlias, TypedDict

from numpy.typing import ArrayLike, NDArray

import instep as it
from instep._definitions import Combine
from instep._ids import BodyKind, PoseLike, VectorLike

Id: TypeAlias = SupportsIndex | str
Ids: TypeAlias = Sequence[Id] | KeysView[Id] | ValuesView[Id] | NDArray[Any]
Flags: TypeAlias = Sequence[bool] | NDArray[Any]
Indices: TypeAlias = Sequence[int] | NDArray[Any]
ShapeLike: TypeAlias = it.Shape | it.Geometry

class Settings(TypedDict, total=False):
    gravity: VectorLike
    rate: int
    substeps: int
    max_substeps: int
    bounce_speed: float
    sleep: bool
    sleep_speed: float
    sleep_time: float

class Placed(TypedDict, total=False):
    position: VectorLike
    rotation: VectorLike

class Body(Placed, total=False):
    index: int | None
    kind: BodyKind
    velocity: VectorLike
    angular_velocity: VectorLike
    mass: float | it.MassProperties | None
    linear_damping: float
    angular_damping: float
    gravity_scale: float
    lock_position: Flags
    lock_rotation: Flags
    ccd: bool
    drops_through: bool
    never_sleep: bool
    enabled: bool
    tag: int

class Collider(Placed, total=False):
    shape: ShapeLike
    density: float
    mass: float | None
    layers: int
    mask: int
    sensor: bool
    one_way: bool
    enabled: bool
    tag: int
    friction: float
    restitution: float
    rolling_friction: float
    spinning_friction: float
    surface_velocity: VectorLike
    friction_rule: Combine | None
    restitution_rule: Combine | None

class Joint(TypedDict, total=False):
    frames: tuple[PoseLike, PoseLike]
    angle: float | None
    break_force: float
    break_torque: float
    collide: bool
    coupling: it.Coupling | None
    tag: int
    limits: VectorLike | None
    spring: it.Spring | None
    motor: it.Motor | None
    damping: float
    friction: float
    armature: float
    swing: float | None
    twist: VectorLike | None
    freedoms: Sequence[it.Freedom]

class NewJoint(Joint, total=False):
    index: int | None

class Character(TypedDict, total=False):
    walk: VectorLike
    max_slope: float
    step_height: float
    snap_distance: float
    push_force: float
    grip: float
    crush_force: float
    turns_with_ground: bool

class CharacterBody(Character, Body): ...

class Vehicle(TypedDict, total=False):
    throttle: float
    brake: float
    handbrake: float
    steer: float
    forward: VectorLike
    up: VectorLike
    max_steer: float
    engine_torque: float | None
    brake_torque: float | None
    top_speed: float
    differential_lock: float

class Wheel(TypedDict, total=False):
    position: VectorLike
    radius: float
    width: float
    inertia: float | None
    travel: float
    frequency: float
    damping_ratio: float
    anti_roll: float
    steering: float
    drive: float
    brake: float
    handbrake: float
    friction: float
    rolling_resistance: float
    longitudinal: ArrayLike
    lateral: ArrayLike

class SoftProperties(TypedDict, total=False):
    stretch_stiffness: float
    shear_stiffness: float | None
    bending_stiffness: float
    warp: VectorLike
    pressure: float
    youngs_modulus: float
    poisson_ratio: float
    internal_damping: float
    tear_strain: float | None
    wind: VectorLike | None
    air_density: float
    radius: float
    friction: float
    self_contact: bool
    max_substeps: int

class SoftBody(SoftProperties, Placed, total=False):
    index: int | None
    velocity: VectorLike
    damping: float
    layers: int
    mask: int

class Water(TypedDict, total=False):
    density: float
    linear_drag: float
    angular_drag: float
    current: VectorLike
    mask: int

class Blast(TypedDict, total=False):
    falloff: Literal["constant", "linear", "quadratic"]
    mask: int

class Filter(TypedDict, total=False):
    mask: int | None
    sensors: bool
    without_body: Id | None
    without_kinds: Sequence[BodyKind]
