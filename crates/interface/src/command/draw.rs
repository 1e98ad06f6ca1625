//! Worlds and shapes as a renderer wants them: in `f64`, and cut into a few kinds of part.

use std::ops::Mul;

use instep::math::{Aabb, Pose, Real, Vec3};
use instep::shapes::Shape;
use instep::{BodyId, Heap, Scalar, SoftRef};

use crate::mirror::ToGeneric;
use crate::{Error, Geometry, View};

/// Half the side of the square that stands for a plane, in metres.
const PLANE_REACH: f64 = 1000.0;

/// As [`instep::Mark`], in the world's frame.
pub enum Mark {
    /// An enabled body.
    Body {
        id: BodyId,
        island: Option<u32>,
    },
    /// The box round a soft body, or a collider that is not a plane.
    Bounds(Aabb<f64>),
    Contact {
        point: Vec3<f64>,
        normal: Vec3<f64>,
    },
    /// Also a pin, with its particle as the first anchor.
    Joint {
        anchors: [Vec3<f64>; 2],
        centres: [Vec3<f64>; 2],
    },
    /// The pose's own X is its axle.
    Wheel {
        body: BodyId,
        number: u32,
        pose: Pose<f64>,
        radius: f64,
        width: f64,
    },
}

/// Visits all that there is to draw in a world.
pub fn marks(view: View<'_>, visit: &mut dyn FnMut(Mark)) {
    let mut scratch = vec![0; view.body_ids().last().map_or(0, |id| id.index() as usize + 1)];
    dispatch!(view.0, |world| marks_of(world, &mut scratch, visit));
}

#[inline(never)]
fn marks_of<R: Scalar>(
    world: &instep::World<R, Heap>,
    scratch: &mut [u32],
    visit: &mut dyn FnMut(Mark),
) {
    world.draw(scratch, &mut |mark| match mark {
        instep::Mark::Body { body, island, .. } => visit(Mark::Body { id: body, island }),
        instep::Mark::Collider { bounds, shape, .. } if !matches!(shape, Shape::Plane(_)) => {
            visit(Mark::Bounds(Aabb::new(wide(bounds.min), wide(bounds.max))));
        }
        instep::Mark::Contact { point, normal, .. } => {
            visit(Mark::Contact { point: wide(point), normal: wide(normal) });
        }
        instep::Mark::Joint { anchors, centres, .. } => {
            visit(Mark::Joint { anchors: anchors.map(wide), centres: centres.map(wide) });
        }
        instep::Mark::Wheel { body, number, pose, radius, width, .. } => {
            let pose = Pose::new(wide(pose.position), pose.rotation.map(R::to_f64));
            visit(Mark::Wheel {
                body,
                number,
                pose,
                radius: radius.to_f64(),
                width: width.to_f64(),
            });
        }
        instep::Mark::Soft { soft, .. } => soft_marks(world, soft, visit),
        _ => {}
    });
}

#[inline(never)]
fn soft_marks<R: Scalar>(
    world: &instep::World<R, Heap>,
    soft: SoftRef<'_, R>,
    visit: &mut dyn FnMut(Mark),
) {
    visit(Mark::Bounds(Aabb::new(wide(soft.bounds().min), wide(soft.bounds().max))));
    for pin in soft.pins() {
        let particle = wide(soft.position(pin.particle).unwrap_or(Vec3::ZERO));
        let holder = pin.body.and_then(|id| world.body(id).ok());
        let [anchor, centre] = holder.map_or([pin.anchor; 2], |body| {
            [body.pose().transform_point(pin.anchor), body.centre_of_mass()]
        });
        visit(Mark::Joint { anchors: [particle, wide(anchor)], centres: [particle, wide(centre)] });
    }
}

/// A shape of half extents 1, which a [`Transform`] stretches to size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Cube,
    Ball,
    Cylinder,
    Cone,
}

/// Stretches a mesh along its own axes, and then places it.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    pub pose: Pose<f64>,
    pub scale: Vec3<f64>,
}

/// What one part of a shape is drawn with.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    Unit(Unit),
    Surface(&'a dyn Surface),
}

/// A shape with a mesh of its own. Listing its triangles is costly, so that waits to be asked for.
pub trait Surface {
    fn fingerprint(&self) -> u64;
    fn triangles(&self) -> Vec<[Vec3<f64>; 3]>;
    /// What makes the unit cube into the box round it.
    fn bounding_box(&self) -> Transform;
}

/// Visits the parts that draw a shape at a pose.
pub fn parts(
    geometry: &Geometry,
    pose: &crate::Pose,
    visit: &mut dyn FnMut(Form<'_>, Transform),
) -> Result<(), Error> {
    dispatch!(&geometry.0, |geometry| {
        let (shape, pose) = (geometry.shape(), pose.to_generic()?);
        match shape {
            Shape::Compound(compound) => {
                for (place, shape) in compound.children() {
                    Placed { shape, pose: Pose::mul(pose, place) }.parts(visit);
                }
            }
            _ => Placed { shape, pose }.parts(visit),
        }
    });
    Ok(())
}

/// The box round a shape at a pose.
pub fn bounds(geometry: &Geometry, pose: &crate::Pose) -> Result<Aabb<f64>, Error> {
    dispatch!(&geometry.0, |geometry| {
        let Aabb { min, max } = geometry.shape().bounds(&pose.to_generic()?);
        Ok(Aabb::new(wide(min), wide(max)))
    })
}

/// A square's two triangles.
pub fn halves([a, b, c, d]: [Vec3<f64>; 4]) -> [[Vec3<f64>; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// Any shape but a compound.
struct Placed<'a, R: Real> {
    shape: Shape<'a, R>,
    pose: Pose<R>,
}

impl<R: Real> Placed<'_, R> {
    #[inline(never)]
    fn parts(&self, visit: &mut dyn FnMut(Form<'_>, Transform)) {
        let mut unit = |unit, centre, scale| visit(Form::Unit(unit), self.transform(centre, scale));
        let round = |radius, half_height| Vec3::new(radius, half_height, radius);
        match self.shape {
            Shape::Sphere(ball) => unit(Unit::Ball, Vec3::ZERO, Vec3::splat(ball.radius)),
            Shape::Cuboid(cuboid) => unit(Unit::Cube, Vec3::ZERO, cuboid.half_extents),
            Shape::Cone(cone) => unit(Unit::Cone, Vec3::ZERO, round(cone.radius, cone.half_height)),
            Shape::Cylinder(drum) => {
                unit(Unit::Cylinder, Vec3::ZERO, round(drum.radius, drum.half_height));
            }
            Shape::Capsule(capsule) => {
                unit(Unit::Cylinder, Vec3::ZERO, round(capsule.radius, capsule.half_height));
                for end in [capsule.half_height, -capsule.half_height] {
                    unit(Unit::Ball, Vec3::Y * end, Vec3::splat(capsule.radius));
                }
            }
            _ => visit(Form::Surface(self), self.transform(Vec3::ZERO, Vec3::ONE)),
        }
    }

    #[inline(never)]
    fn transform(&self, centre: Vec3<R>, scale: Vec3<R>) -> Transform {
        let position = wide(self.pose.transform_point(centre));
        Transform {
            pose: Pose::new(position, self.pose.rotation.map(R::to_f64)),
            scale: wide(scale),
        }
    }
}

impl<R: Real> Surface for Placed<'_, R> {
    fn fingerprint(&self) -> u64 {
        self.shape.fingerprint()
    }

    fn triangles(&self) -> Vec<[Vec3<f64>; 3]> {
        let mut triangles = Vec::new();
        match &self.shape {
            Shape::Plane(plane) => return square(wide(plane.normal), plane.offset.to_f64()).into(),
            Shape::Hull(hull) => {
                for corners in hull.triangles() {
                    triangles.push(corners.map(|corner| wide(hull.vertex(corner))));
                }
            }
            shape => {
                for part in (0..shape.part_count()).filter_map(|index| shape.part(index)) {
                    if let Shape::Triangle(triangle) = part.shape {
                        triangles.push(triangle.points.map(wide));
                    }
                }
            }
        }
        triangles
    }

    fn bounding_box(&self) -> Transform {
        let bounds = self.shape.bounds(&Pose::IDENTITY);
        self.transform(bounds.centre(), bounds.half_extents())
    }
}

/// What stands for a plane.
fn square(normal: Vec3<f64>, offset: f64) -> [[Vec3<f64>; 3]; 2] {
    let (centre, u) = (normal * offset, normal.any_orthonormal_vector() * PLANE_REACH);
    let v = normal.cross(u);
    halves([centre - u - v, centre + u - v, centre + u + v, centre - u + v])
}

fn wide<R: Real>(vector: Vec3<R>) -> Vec3<f64> {
    vector.map(R::to_f64)
}
