//! Names for the kinds of shape, and sets of them.

use core::fmt;

/// Which variant of [`Shape`](crate::Shape) a value is.
///
/// The order is fixed: fingerprints hash it, and pairs of shapes are sorted by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u8)]
pub enum ShapeKind {
    /// A [`Sphere`](crate::Sphere).
    Sphere,
    /// A [`Capsule`](crate::Capsule).
    Capsule,
    /// A [`Cuboid`](crate::Cuboid).
    Cuboid,
    /// A [`Hull`](crate::Hull).
    Hull,
    /// A [`Cylinder`](crate::Cylinder).
    Cylinder,
    /// A [`Cone`](crate::Cone).
    Cone,
    /// A [`Triangle`](crate::Triangle).
    Triangle,
    /// A [`Plane`](crate::Plane).
    Plane,
    /// A [`Mesh`](crate::Mesh).
    Mesh,
    /// A [`HeightField`](crate::HeightField).
    HeightField,
    /// A [`Compound`](crate::Compound).
    Compound,
}

impl ShapeKind {
    /// The kind's name in lower case, for messages.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sphere => "sphere",
            Self::Capsule => "capsule",
            Self::Cuboid => "cuboid",
            Self::Hull => "hull",
            Self::Cylinder => "cylinder",
            Self::Cone => "cone",
            Self::Triangle => "triangle",
            Self::Plane => "plane",
            Self::Mesh => "mesh",
            Self::HeightField => "height field",
            Self::Compound => "compound",
        }
    }

    /// Whether shapes of this kind are convex and bounded, and so have a support map.
    pub const fn is_convex(self) -> bool {
        ShapeKinds::CONVEX.contains(self)
    }

    /// Whether shapes of this kind are made of many parts.
    pub const fn is_composite(self) -> bool {
        ShapeKinds::COMPOSITE.contains(self)
    }
}

impl fmt::Display for ShapeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of [`ShapeKind`]s.
///
/// Firmware names the kinds it uses in a constant, and the code for all others is left out of the
/// program: see [`Shape::among`](crate::Shape::among).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ShapeKinds(u16);

impl ShapeKinds {
    /// No kind.
    pub const NONE: Self = Self(0);
    /// Every kind.
    pub const ALL: Self = Self::CONVEX.union(Self::COMPOSITE).with(ShapeKind::Plane);
    /// The kinds that have a support map.
    pub const CONVEX: Self = Self((2 << ShapeKind::Triangle as u16) - 1);
    /// The kinds that are made of many parts.
    pub const COMPOSITE: Self =
        Self::of(&[ShapeKind::Mesh, ShapeKind::HeightField, ShapeKind::Compound]);

    /// The set of the listed kinds.
    pub const fn of(mut kinds: &[ShapeKind]) -> Self {
        let mut set = Self::NONE;
        while let [first, rest @ ..] = kinds {
            set = set.with(*first);
            kinds = rest;
        }
        set
    }

    /// This set and one more kind.
    #[must_use]
    #[inline(always)]
    pub const fn with(self, kind: ShapeKind) -> Self {
        Self(self.0 | 1 << kind as u16)
    }

    /// The kinds in either set.
    #[must_use]
    #[inline(always)]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether `kind` is in the set.
    #[inline(always)]
    pub const fn contains(self, kind: ShapeKind) -> bool {
        self.0 & 1 << kind as u16 != 0
    }

    /// Whether the sets share a kind.
    #[inline(always)]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// This set and the kinds that its parts can have: triangles for meshes and height fields,
    /// and every convex kind for compounds.
    #[must_use]
    #[inline(always)]
    #[doc(hidden)]
    pub const fn with_parts(self) -> Self {
        if self.contains(ShapeKind::Compound) {
            self.union(Self::CONVEX)
        } else if self.intersects(Self::COMPOSITE) {
            self.with(ShapeKind::Triangle)
        } else {
            self
        }
    }
}
