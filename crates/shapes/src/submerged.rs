//! The part of a solid that lies behind a plane: what it displaces of a liquid with that surface.
//!
//! Each shape is stretched to fill the cube from -1 to 1 before it is cut. That keeps planes flat and
//! centroids in place, and gives fixed point the same precision on a needle as on a barge.

use instep_math::{Aabb, Pose, Real, Vec3, lit};

use crate::inertia::Surface;
use crate::revolution::Profile;
use crate::scaled::Scaled;
use crate::{Among, Capsule, Cone, Cylinder, Plane, Shape, ShapeKind, ShapeKinds};

/// The part of a solid under a surface. Made by [`Shape::submerged`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Submerged<R> {
    volume: Scaled<R>,
    centroid: Vec3<R>,
}

impl<R: Real> Submerged<R> {
    /// In cubic metres. Saturates.
    pub fn volume(&self) -> R {
        self.mass_ratio(R::ONE, R::ONE)
    }

    /// The centre of buoyancy.
    pub fn centroid(&self) -> Vec3<R> {
        self.centroid
    }

    /// The mass of this much liquid of a `density`, over a positive `mass`. It is right even where the
    /// volume would not fit the scalar, and saturates.
    pub fn mass_ratio(&self, density: R, mass: R) -> R {
        let (liquid, mass) = (self.volume.times(density), Scaled::new(mass, 0));
        let quotient = liquid.mantissa.saturating_div(mass.mantissa);
        let ratio = Scaled::new(quotient, liquid.exponent - mass.exponent);
        ratio.to_real().unwrap_or(if ratio.exponent > 0 && quotient > R::ZERO {
            R::MAX
        } else {
            R::ZERO
        })
    }

    /// The same, moved by `pose`.
    #[must_use]
    pub fn transformed(&self, pose: &Pose<R>) -> Self {
        Self { centroid: pose.transform_point(self.centroid), ..*self }
    }

    /// Two as one. Where they overlap, the volume counts twice.
    #[must_use]
    pub fn joined(&self, other: &Self) -> Self {
        let volume = self.volume.plus(other.volume);
        Self { volume, centroid: self.centroid.lerp(other.centroid, other.volume.share_of(volume)) }
    }
}

impl<R: Real> Shape<'_, R> {
    /// The volume and the centroid of what lies behind a `surface`, which is given in the shape's
    /// frame. `None` if nothing does, and for a shape that is no [`solid`](Self::solid).
    pub fn submerged(&self, surface: &Plane<R>) -> Option<Submerged<R>> {
        self.among(ShapeKinds::ALL).submerged(surface)
    }
}

impl<R: Real> Among<'_, '_, R> {
    /// As [`Shape::submerged`].
    #[inline(always)]
    pub fn submerged(self, surface: &Plane<R>) -> Option<Submerged<R>> {
        let Shape::Compound(compound) = self.shape else { return self.submerged_alone(surface) };
        let children = self.kinds.contains(ShapeKind::Compound).then(|| compound.children())?;
        all_of(children.map(|(pose, child)| {
            let normal = pose.inverse_transform_vector(surface.normal);
            let surface = Plane { normal, offset: -surface.height_of(pose.position) };
            Some(child.among(self.kinds.with_parts()).submerged_alone(&surface)?.transformed(&pose))
        }))
    }

    #[inline(always)]
    fn submerged_alone(self, surface: &Plane<R>) -> Option<Submerged<R>> {
        let has = |kind| self.kinds.contains(kind);
        let round = |profile: Profile, height: R, half_height: R, radius: R| {
            let half = Vec3::new(radius, half_height, radius);
            stretched(Vec3::Y * height, half, surface, &|plane| profile.behind(plane))
        };
        let faceted = |triangles: Surface<'_, R>| {
            let bounds: Aabb<R> = self.bounds(&Pose::IDENTITY);
            let (centre, half) = (bounds.centre(), bounds.half_extents());
            stretched(centre, half, surface, &|plane| {
                let mut cut = Cut::new(plane);
                triangles(&mut |corners| {
                    cut.add(
                        corners.map(|corner| (corner - centre).zip_map(half, R::saturating_div)),
                    )
                });
                cut.finish()
            })
        };
        match *self.shape {
            Shape::Sphere(sphere) if has(ShapeKind::Sphere) => {
                stretched(Vec3::ZERO, Vec3::splat(sphere.radius), surface, &cap)
            }
            Shape::Capsule(Capsule { half_height, radius }) if has(ShapeKind::Capsule) => all_of([
                round(Profile::LowerHemisphere, -half_height, radius, radius),
                round(Profile::Cylinder, R::ZERO, half_height, radius),
                round(Profile::UpperHemisphere, half_height, radius, radius),
            ]),
            Shape::Cylinder(Cylinder { half_height, radius }) if has(ShapeKind::Cylinder) => {
                round(Profile::Cylinder, R::ZERO, half_height, radius)
            }
            Shape::Cone(Cone { half_height, radius }) if has(ShapeKind::Cone) => {
                round(Profile::Cone, R::ZERO, half_height, radius)
            }
            Shape::Cuboid(cuboid) if has(ShapeKind::Cuboid) => {
                stretched(Vec3::ZERO, cuboid.half_extents, surface, &cube)
            }
            Shape::Hull(hull) if has(ShapeKind::Hull) => faceted(&|visit| {
                hull.triangles().for_each(|corners| visit(corners.map(|index| hull.vertex(index))));
            }),
            Shape::Mesh(mesh) if has(ShapeKind::Mesh) && mesh.is_closed() => faceted(&|visit| {
                let triangles = (0..mesh.part_count()).filter_map(|index| mesh.triangle(index));
                triangles.for_each(|triangle| visit(triangle.points));
            }),
            _ => None,
        }
    }
}

fn all_of<R: Real>(pieces: impl IntoIterator<Item = Option<Submerged<R>>>) -> Option<Submerged<R>> {
    pieces.into_iter().flatten().reduce(|all, next| all.joined(&next))
}

/// A volume within the cube from -1 to 1, and its first moment.
pub(crate) type Moments<R> = (R, Vec3<R>);

/// Cuts a solid that fills a box, given how to cut it when that is the cube from -1 to 1.
fn stretched<R: Real>(
    centre: Vec3<R>,
    half: Vec3<R>,
    surface: &Plane<R>,
    cut: &dyn Fn(&Plane<R>) -> Moments<R>,
) -> Option<Submerged<R>> {
    let (normal, length) = surface.normal.component_mul(half).try_normalize_and_length()?;
    // No point of the cube is further along the normal than this.
    let reach = normal.abs().element_sum();
    let offset = (-surface.height_of(centre)).saturating_div(length).min(reach);
    let (volume, moment) = (offset > -reach).then(|| cut(&Plane { normal, offset }))?;
    (volume.min(half.min_element()) > R::ZERO).then(|| {
        let within = moment.map(|part| part.saturating_div(volume).clamp(R::NEG_ONE, R::ONE));
        let volume = Scaled::product(&[volume, half.x, half.y, half.z]);
        Submerged { volume, centroid: centre + within.component_mul(half) }
    })
}

/// A cap of the unit ball, of height `h`: `V = π h² (3 - h) / 3`, with the moment `-π h² (2 - h)² / 4`.
fn cap<R: Real>(plane: &Plane<R>) -> Moments<R> {
    let height = (plane.offset + R::ONE).clamp(R::ZERO, R::TWO);
    let (disc, dry) = (R::PI * height * height, R::TWO - height);
    (disc * (R::ONE + dry) / lit!(3), plane.normal * -(disc * dry * dry).scale_pow2(-2))
}

fn cube<R: Real>(plane: &Plane<R>) -> Moments<R> {
    let mut cut = Cut::new(plane);
    for [out, along, across] in
        [[Vec3::X, Vec3::Y, Vec3::Z], [Vec3::Y, Vec3::Z, Vec3::X], [Vec3::Z, Vec3::X, Vec3::Y]]
    {
        for (out, along) in [(out, along), (-out, -along)] {
            cut.add([out - along - across, out + along - across, out + along + across]);
            cut.add([out - along - across, out + along + across, out - along + across]);
        }
    }
    cut.finish()
}

/// Sums what a closed surface has behind a plane, as tetrahedra that meet on the plane. Those on the
/// face of the cut are flat, so that face need not be found.
struct Cut<R> {
    normal: Vec3<R>,
    apex: Vec3<R>,
    /// Six times the volume.
    volume: R,
    /// 24 times the moment about the apex.
    moment: Vec3<R>,
}

impl<R: Real> Cut<R> {
    fn new(&Plane { normal, offset }: &Plane<R>) -> Self {
        Self { normal, apex: normal * offset, volume: R::ZERO, moment: Vec3::ZERO }
    }

    fn add(&mut self, corners: [Vec3<R>; 3]) {
        let [a, b, c] =
            corners.map(|corner| (corner - self.apex, self.normal.dot(corner - self.apex)));
        let is_wet = |(_, height): (Vec3<R>, R)| height < R::ZERO;
        // Turned so that the first corner is alone on its side, if any is.
        let [lone, b, c] = match [a, b, c].map(is_wet) {
            [false, false, false] => return,
            [true, true, true] => return self.add_tetrahedron([a.0, b.0, c.0]),
            [_, second, third] if second == third => [a, b, c],
            [first, _, third] if first == third => [b, c, a],
            _ => [c, a, b],
        };
        let [p, q] = [b, c].map(|(point, height)| lone.0.lerp(point, lone.1 / (lone.1 - height)));
        if is_wet(lone) {
            self.add_tetrahedron([lone.0, p, q]);
        } else {
            self.add_tetrahedron([p, b.0, c.0]);
            self.add_tetrahedron([p, c.0, q]);
        }
    }

    fn add_tetrahedron(&mut self, [a, b, c]: [Vec3<R>; 3]) {
        let volume = (b - a).cross(c - a).dot(a);
        self.volume += volume;
        self.moment += (a + b + c) * volume;
    }

    /// The surface may be wound either way.
    fn finish(self) -> Moments<R> {
        let sixth = lit!(R, 1.0 / 6.0).copysign(self.volume);
        let volume = self.volume * sixth;
        (volume, self.apex * volume + (self.moment * sixth).scale_pow2(-2))
    }
}
