"""Rigid and soft shapes, in metres and in no scalar yet. Round ones stand along Y."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike

from numpy.typing import ArrayLike

from instep import _native
from instep._ids import ORIGIN, PoseLike, VectorLike


class Shape:
    """The form of a collider. It is checked when it enters a world or a `Geometry`."""


@dataclass(frozen=True)
class Sphere(Shape):
    """A ball."""

    radius: float


@dataclass(frozen=True)
class Cuboid(Shape):
    """A box, by half of its size along each axis."""

    half_extents: VectorLike


@dataclass(frozen=True)
class Capsule(Shape):
    """A cylinder with round ends. The height is of the straight part."""

    half_height: float
    radius: float


@dataclass(frozen=True)
class Cylinder(Shape):
    """A cylinder with flat ends."""

    half_height: float
    radius: float


@dataclass(frozen=True)
class Cone(Shape):
    """A cone with its tip upward."""

    half_height: float
    radius: float


@dataclass(frozen=True)
class Triangle(Shape):
    """A triangle with these three corners."""

    points: ArrayLike


@dataclass(frozen=True)
class Plane(Shape):
    """All that lies behind a plane, on a static body. The normal is of unit length."""

    normal: VectorLike = (0.0, 1.0, 0.0)
    offset: float = 0.0


@dataclass(frozen=True)
class Hull(Shape):
    """The convex hull of points, of shape (n, 3)."""

    points: ArrayLike


@dataclass(frozen=True)
class Mesh(Shape):
    """A surface of triangles, each of which is three indices into the vertices."""

    vertices: ArrayLike
    triangles: ArrayLike

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Mesh":
        """Reads an OBJ, STL, COLLADA or glTF file."""
        return cls(*_native.read_mesh(path))


@dataclass(frozen=True)
class Decomposed(Shape):
    """A concave mesh, cut into convex pieces. That takes seconds, so build a `Geometry` once."""

    vertices: ArrayLike
    triangles: ArrayLike


@dataclass(frozen=True)
class HeightField(Shape):
    """A grid of heights about its origin, with its columns along X and its rows along Z."""

    heights: ArrayLike
    spacing: VectorLike
    """Between neighbours, along X and along Z."""


@dataclass(frozen=True)
class Compound(Shape):
    """Convex shapes that move as one, each with its pose or its position."""

    children: Sequence[tuple[Shape | _native.Geometry, PoseLike]]


class SoftShape:
    """A soft body at rest."""


@dataclass(frozen=True)
class Rope(SoftShape):
    """A rope along a parabola, whose particles are numbered from its start."""

    start: VectorLike
    end: VectorLike
    segments: int
    sag: VectorLike = ORIGIN
    """From the middle of the straight rope to that of this one."""


@dataclass(frozen=True)
class Sheet(SoftShape):
    """A parallelogram of cloth: the two sides that leave a corner, and the cells along each."""

    corner: VectorLike
    sides: ArrayLike
    cells: Sequence[int]


@dataclass(frozen=True)
class Balloon(SoftShape):
    """A closed sphere of cloth: an icosahedron whose triangles are split in four so many times."""

    radius: float
    splits: int = 2


@dataclass(frozen=True)
class Block(SoftShape):
    """A solid box about the origin. Each cell is five tetrahedra."""

    half_extents: VectorLike
    cells: Sequence[int]


@dataclass(frozen=True)
class Filled(SoftShape):
    """A solid in the shape of a closed mesh, which becomes its skin."""

    vertices: ArrayLike
    triangles: ArrayLike
    spacing: float
    """Roughly how far apart its particles are."""


@dataclass(frozen=True)
class SoftMesh(SoftShape):
    """A particle at each point, joined as a rope, as cloth or as a solid."""

    points: ArrayLike
    _: KW_ONLY
    edges: ArrayLike | None = None
    triangles: ArrayLike | None = None
    tetrahedra: ArrayLike | None = None
