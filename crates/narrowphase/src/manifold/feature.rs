//! The face or line that a convex shape turns toward a direction.

use instep_math::{Real, Vec3, lit};
use instep_shapes::{Cone, Cylinder, Hull, Shape};

use super::cuboids::face_id;
use crate::tolerance::{DISC_TILT_SINE, FACING_COSINE};

/// A flat or straight piece of a shape's surface, in the shape's frame.
pub(super) struct Feature<'a, R> {
    pub(super) outline: Outline<'a, R>,
    /// Outward, of unit length.
    pub(super) normal: Vec3<R>,
    /// Tells the shape's features apart.
    pub(super) id: u8,
}

/// The edge of a feature. Faces run anticlockwise when seen from outside.
pub(super) enum Outline<'a, R> {
    /// A whole plane, through this point.
    Unbounded(Vec3<R>),
    /// The side of a capsule, a cylinder or a cone.
    Line([Vec3<R>; 2]),
    Triangle([Vec3<R>; 3]),
    Rectangle([Vec3<R>; 4]),
    Ring(&'a Hull<'a, R>, &'a [u16]),
    /// Its corners are those of the octagon that has one at `centre + spoke`.
    Disc {
        centre: Vec3<R>,
        spoke: Vec3<R>,
        radius: R,
    },
}

impl<'a, R: Real> Feature<'a, R> {
    /// The feature that holds the shape's furthest point along a unit `direction`, and faces that
    /// way most squarely. `None` for a sphere or a composite.
    pub(super) fn facing(shape: &'a Shape<'a, R>, direction: Vec3<R>) -> Option<Self> {
        Some(match shape {
            Shape::Cuboid(cuboid) => Self::of_cuboid(cuboid.half_extents, direction),
            Shape::Hull(hull) => Self::of_hull(hull, direction)?,
            Shape::Cylinder(cylinder) => Self::of_cylinder(cylinder, direction),
            Shape::Cone(cone) => Self::of_cone(cone, direction),
            Shape::Capsule(capsule) => {
                let end = |y: R| (direction * capsule.radius) + Vec3::new(R::ZERO, y, R::ZERO);
                let ends = [end(-capsule.half_height), end(capsule.half_height)];
                Self { outline: Outline::Line(ends), normal: radial(direction), id: 0 }
            }
            Shape::Triangle(triangle) => {
                let (front, [a, b, c]) = (triangle.normal()?, triangle.points);
                match front.dot(direction) < R::ZERO {
                    false => Self { outline: Outline::Triangle([a, b, c]), normal: front, id: 0 },
                    true => Self { outline: Outline::Triangle([a, c, b]), normal: -front, id: 1 },
                }
            }
            Shape::Plane(plane) => {
                let outline = Outline::Unbounded(plane.normal * plane.offset);
                Self { outline, normal: plane.normal, id: 0 }
            }
            _ => return None,
        })
    }

    fn of_cuboid(half_extents: Vec3<R>, direction: Vec3<R>) -> Self {
        let axis = direction.abs().max_position();
        let sign = direction.get(axis).signum();
        let half_edge = |turn: usize| {
            let axis = (axis + turn) % 3;
            Vec3::ZERO.with(axis, half_extents.get(axis))
        };
        let (centre, u, v) = (half_edge(0) * sign, half_edge(1) * sign, half_edge(2));
        Self {
            outline: Outline::Rectangle(
                [u + v, v - u, -u - v, u - v].map(|offset| centre + offset),
            ),
            normal: Vec3::ZERO.with(axis, sign),
            id: face_id(axis, sign < R::ZERO),
        }
    }

    fn of_hull(hull: &'a Hull<'a, R>, direction: Vec3<R>) -> Option<Self> {
        let corner = hull.support_index(direction);
        let (mut index, mut best) = (0, R::MIN);
        // Each face round the corner is the first or the second face of an edge that leaves it.
        for edge in hull.edges() {
            let face = match edge.vertices {
                [start, _] if start == corner => edge.faces[0],
                [_, end] if end == corner => edge.faces[1],
                _ => continue,
            };
            let alignment = hull.plane(face).normal.dot(direction);
            if alignment > best {
                (index, best) = (face, alignment);
            }
        }
        let face = hull.faces().get(usize::from(index))?;
        let outline = Outline::Ring(hull, hull.ring(face));
        Some(Self { outline, normal: face.plane.normal, id: index as u8 })
    }

    fn of_cylinder(&Cylinder { half_height, radius }: &Cylinder<R>, direction: Vec3<R>) -> Self {
        let normal = radial(direction);
        if direction.y.abs() > normal.dot(direction) {
            return Self::cap(half_height.copysign(direction.y), radius, direction);
        }
        let ends = [-half_height, half_height].map(|y| (normal * radius).with(1, y));
        Self { outline: Outline::Line(ends), normal, id: 0 }
    }

    fn of_cone(&Cone { half_height, radius }: &Cone<R>, direction: Vec3<R>) -> Self {
        let spoke = radial(direction);
        let normal = (spoke * (half_height + half_height)).with(1, radius).normalize_or(spoke);
        if -direction.y > normal.dot(direction) {
            return Self::cap(-half_height, radius, direction);
        }
        let ends = [(spoke * radius).with(1, -half_height), Vec3::ZERO.with(1, half_height)];
        Self { outline: Outline::Line(ends), normal, id: 0 }
    }

    /// A level disc keeps its corners, so that it stands still. A tilted one has a corner at its
    /// lowest point, so that it rolls on its rim.
    fn cap(height: R, radius: R, direction: Vec3<R>) -> Self {
        let is_tilted = direction.x.abs().max(direction.z.abs()) > R::of(DISC_TILT_SINE);
        let spoke = if is_tilted { radial(direction) } else { Vec3::X } * radius;
        Self {
            outline: Outline::Disc { centre: Vec3::ZERO.with(1, height), spoke, radius },
            normal: Vec3::ZERO.with(1, height.signum()),
            id: 1 + u8::from(height < R::ZERO),
        }
    }

    /// The cosine between the feature's normal and `direction`, if it is a face that points can be
    /// slid on to along that direction.
    pub(super) fn squareness(&self, direction: Vec3<R>) -> Option<R> {
        let cosine = self.normal.dot(direction);
        (!self.is_line() && cosine > R::of(FACING_COSINE)).then_some(cosine)
    }

    pub(super) fn is_line(&self) -> bool {
        matches!(self.outline, Outline::Line(_))
    }

    /// A point of the feature.
    pub(super) fn anchor(&self) -> Vec3<R> {
        match self.outline {
            Outline::Unbounded(point) => point,
            _ => self.corner(0).unwrap_or(Vec3::ZERO),
        }
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = Vec3<R>> {
        (0..usize::from(u16::MAX)).map_while(|index| self.corner(index))
    }

    /// The start and the end of each edge of a face.
    pub(super) fn edges(&self) -> impl Iterator<Item = (Vec3<R>, Vec3<R>)> {
        self.corners().zip(self.corners().skip(1).chain(self.corner(0)))
    }

    fn corner(&self, index: usize) -> Option<Vec3<R>> {
        match &self.outline {
            Outline::Unbounded(_) => None,
            Outline::Line(corners) => corners.get(index).copied(),
            Outline::Triangle(corners) => corners.get(index).copied(),
            Outline::Rectangle(corners) => corners.get(index).copied(),
            Outline::Ring(hull, ring) => Some(hull.vertex(*ring.get(index)?)),
            Outline::Disc { centre, spoke, .. } => {
                let diagonal: R = lit!(core::f64::consts::FRAC_1_SQRT_2);
                let half_turn = [R::ONE, diagonal, R::ZERO, -diagonal];
                let cosine = |eighths: usize| {
                    let value = half_turn[eighths % 4];
                    if eighths % 8 < 4 { value } else { -value }
                };
                let across = self.normal.cross(*spoke);
                (index < 8).then(|| *centre + *spoke * cosine(index) + across * cosine(index + 6))
            }
        }
    }
}

/// The unit direction away from the Y axis that is nearest `direction`.
fn radial<R: Real>(direction: Vec3<R>) -> Vec3<R> {
    direction.with(1, R::ZERO).normalize_or(Vec3::X)
}
