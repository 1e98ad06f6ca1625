"""What is read of a world's objects. Each is a copy, in world axes unless it says otherwise."""

from dataclasses import dataclass

from instep._definitions import Coupling, Freedom, MassProperties, Wheel
from instep._ids import BodyId, BodyKind, ColliderId, JointId, JointKind, Pose, Quaternion, Vector


@dataclass(frozen=True)
class Settings:
    """What holds for a whole world."""

    gravity: Vector
    rate: int
    """Steps a second."""
    substeps: int
    """The fewest parts that the solver cuts a step into."""
    max_substeps: int
    """An island that needs a finer step doubles its substeps, as long as they stay within this."""
    bounce_speed: float
    """Slower impacts do not bounce."""
    sleep: bool
    sleep_speed: float
    sleep_time: float


@dataclass(frozen=True)
class BodyState:
    """A body as it is now."""

    id: BodyId
    kind: BodyKind
    position: Vector
    """Of its origin."""
    rotation: Quaternion
    centre_of_mass: Vector
    velocity: Vector
    """Of its centre of mass."""
    angular_velocity: Vector
    mass_properties: MassProperties | None
    """None unless it is dynamic."""
    linear_damping: float
    """Per second."""
    angular_damping: float
    gravity_scale: float
    lock_position: tuple[bool, bool, bool]
    lock_rotation: tuple[bool, bool, bool]
    ccd: bool
    """Whether it is swept as closely as a bullet needs."""
    drops_through: bool
    """Whether one-way platforms let it fall through."""
    never_sleep: bool
    enabled: bool
    asleep: bool
    substeps: int
    """How many its island took in its last step."""
    softened: bool
    """Whether its island needed more than `max_substeps`, and so gave way."""
    tag: int

    @property
    def pose(self) -> Pose:
        """Its position and rotation."""
        return Pose(self.position, self.rotation)

    @property
    def mass(self) -> float | None:
        """In kilograms, if it is dynamic."""
        return self.mass_properties.mass if self.mass_properties else None


@dataclass(frozen=True)
class JointState:
    """A joint as it is now. Positions and forces are of its second body against its first."""

    id: JointId
    kind: JointKind
    bodies: tuple[BodyId, BodyId]
    position: float
    """A slider's travel, a distance joint's length, or else the twist, with whole turns."""
    speed: float
    effort: float
    """The mean force or torque of its motor in the last step."""
    force: Vector
    torque: Vector
    frames: tuple[Pose, Pose]
    """On each body. Its axis is their X."""
    freedoms: list[Freedom]
    """One for a hinge, a slider or a distance joint, and six for a general one."""
    swing: float | None
    twist: tuple[float, float] | None
    coupling: Coupling | None
    break_force: float
    break_torque: float
    collide: bool
    """Whether its two bodies still collide with each other."""
    tag: int


@dataclass(frozen=True)
class Rig:
    """The bodies and joints that a robot became, by the names in its file.

    Links on fixed joints are one body, named after the first of them.
    """

    name: str
    bodies: dict[str, BodyId]
    joints: dict[str, JointId]


@dataclass(frozen=True)
class ImuReading:
    """What an `Imu` measures."""

    orientation: Quaternion
    angular_velocity: Vector
    """About its own axes."""
    specific_force: Vector
    """Its mean acceleration since the reading before, less gravity, in its own axes."""


@dataclass(frozen=True)
class Ground:
    """What a character or a wheel stands on, or a character has hit."""

    collider: ColliderId
    part: int
    point: Vector
    normal: Vector


@dataclass(frozen=True)
class Character:
    """How a character moves."""

    walk: Vector
    """The velocity that it tries to keep over the ground."""
    max_slope: float
    step_height: float
    snap_distance: float
    """The furthest that it drops in one step to stay on the ground."""
    push_force: float
    grip: float
    """How hard its feet resist a skid, in m/s²."""
    crush_force: float
    turns_with_ground: bool


@dataclass(frozen=True)
class CharacterState:
    """A character as it is now. Its body has its pose."""

    body: BodyId
    controls: Character
    ground: Ground | None
    velocity: Vector
    """How it really moved in the last step."""
    drift: Vector
    """The part of that which is not its walk."""
    is_crushed: bool


@dataclass(frozen=True)
class Vehicle:
    """A vehicle's controls, and what its wheels share."""

    throttle: float
    brake: float
    handbrake: float
    steer: float
    forward: Vector
    """In its body's frame."""
    up: Vector
    max_steer: float
    engine_torque: float | None
    """Over all driven wheels. None suits the body's mass."""
    brake_torque: float | None
    top_speed: float
    differential_lock: float
    """From 0 for an open differential to 1 for one that locks under power."""


@dataclass(frozen=True)
class WheelState:
    """A wheel as the last step left it."""

    definition: Wheel
    pose: Pose
    """For drawing. Its own X is its axle."""
    compression: float
    spin: float
    angle: float
    steering: float
    ground: Ground | None
    load: float
    longitudinal_force: float
    lateral_force: float
    slip_ratio: float
    slip_angle: float
    is_skidding: bool


@dataclass(frozen=True)
class VehicleState:
    """A vehicle as it is now."""

    body: BodyId
    definition: Vehicle
    forward: Vector
    speed: float
    wheels: list[WheelState]


@dataclass(frozen=True)
class SoftProperties:
    """What a soft body is made of, and what surrounds it."""

    stretch_stiffness: float
    """Of a rope, in newtons, or of cloth, in newtons a metre."""
    shear_stiffness: float | None
    bending_stiffness: float
    """Of a rope, in N·m², or of cloth, in N·m."""
    warp: Vector
    """The direction of one family of cloth's threads at rest."""
    pressure: float
    """Of the gas in closed cloth at its rest volume, in pascals."""
    youngs_modulus: float
    poisson_ratio: float
    internal_damping: float
    """Its viscosity over its stiffness, in seconds."""
    tear_strain: float | None
    wind: Vector | None
    """Without one, there is no air."""
    air_density: float
    radius: float
    """The distance kept between it and other things."""
    friction: float
    self_contact: bool
    max_substeps: int


@dataclass(frozen=True)
class SoftState:
    """A soft body, without its particles. Its `BodyState` has its centre of mass."""

    id: BodyId
    mass: float
    properties: SoftProperties
    layers: int
    mask: int
    bounds: tuple[Vector, Vector]
    substeps: int
    softened: bool
    """Whether it needed more than its `max_substeps`, and so was softer than it says."""


@dataclass(frozen=True)
class Pin:
    """Holds a particle at an anchor in a rigid body's frame, or without a body in the world."""

    particle: int
    body: BodyId | None
    anchor: Vector


@dataclass(frozen=True)
class Water:
    """A box of water, in which dynamic bodies float or sink."""

    bounds: tuple[Vector, Vector]
    density: float
    linear_drag: float
    """The rate at which a floating body loses its speed through the water, per second."""
    angular_drag: float
    current: Vector
    mask: int


@dataclass(frozen=True)
class Submerged:
    """What a body has under water."""

    volume: float
    centroid: Vector
