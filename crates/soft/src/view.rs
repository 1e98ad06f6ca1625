//! A soft body between steps: its surface, rays at it, and tearing.

use instep_math::bounded::combine;
use instep_math::{Aabb, Hashed, Pose, Quat, Ray, Real, Vec3, Wide, hashed_fields};
use instep_narrowphase::cast_ray;
use instep_shapes::Shape;

use crate::magnitude::Magnitude;
use crate::properties::Properties;
use crate::shape::{Binding, Elements, RestShape, Side};

/// The state of one particle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Particle<R> {
    /// From its body's origin, in world axes. Far from the world's, a float could not tell a strain.
    pub offset: Vec3<R>,
    pub velocity: Vec3<R>,
}

impl<R: Real> Hashed for Particle<R> {
    hashed_fields!(offset, velocity);
}

/// A piece of a soft body's surface: an edge of a rope, a triangle of cloth, or an outer face of a solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Facet {
    pub element: u32,
    /// An edge has its second corner twice. A solid's are anticlockwise from outside.
    corners: [u32; 3],
}

impl Facet {
    #[inline]
    pub fn corners(&self) -> &[u32] {
        match &self.corners {
            [edge @ .., last] if edge[1] == *last => edge,
            triangle => triangle,
        }
    }

    #[inline]
    pub fn padded(&self) -> [u32; 3] {
        self.corners
    }

    /// Its shape and pose if its corners are at these points, and the radius that is left to add to that.
    pub(crate) fn shape<R: Real>(
        &self,
        [a, b, c]: [Vec3<R>; 3],
        radius: R,
    ) -> Option<(Shape<'static, R>, Pose<R>, R)> {
        if self.corners().len() == 2 {
            let (along, length) = (b - a).try_normalize_and_length()?;
            let pose = Pose::new(a.midpoint(b), Quat::from_rotation_arc(Vec3::Y, along));
            return Some((Shape::capsule(length * R::HALF, radius), pose, R::ZERO));
        }
        let middle = a + ((b - a) + (c - a)) / R::from_int(3);
        (b - a).try_unit_cross(c - a)?;
        Some((
            Shape::triangle(a - middle, b - middle, c - middle),
            Pose::from_position(middle),
            radius,
        ))
    }
}

/// Where a ray first meets a soft body.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct RayHit<R> {
    pub time: R,
    pub normal: Vec3<R>,
    pub element: u32,
    /// The nearest corner of the facet.
    pub particle: u32,
}

/// All of one soft body, borrowed.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct View<'a, R: Real> {
    pub shape: RestShape<'a, R>,
    pub properties: &'a Properties<R>,
    /// In kg.
    pub mass: R,
    pub origin: Vec3<R>,
    pub particles: &'a [Particle<R>],
    /// For each element. It may be empty if none is.
    pub torn: &'a [bool],
}

impl<'a, R: Real> View<'a, R> {
    #[inline]
    pub(crate) fn offset(&self, particle: u32) -> Vec3<R> {
        self.particles.get(particle as usize).map_or(Vec3::ZERO, |particle| particle.offset)
    }

    #[inline]
    pub fn is_torn(&self, element: u32) -> bool {
        self.torn.get(element as usize) == Some(&true)
    }

    /// That of its centre of mass.
    pub fn velocity(&self) -> Vec3<R> {
        let measures = self.shape.simplices().map(|simplex| simplex.measure());
        let largest = measures.clone().fold(Magnitude::ZERO, Magnitude::max);
        let (mut total, mut sum) = (R::ZERO, Vec3::ZERO);
        for (corners, measure) in self.shape.elements().iter().zip(measures) {
            let share = (measure / largest).value().scale_pow2(-2);
            for particle in corners.iter().filter_map(|&corner| self.particles.get(corner as usize))
            {
                (total, sum) = (total + share, sum + particle.velocity * share);
            }
        }
        sum / total
    }

    /// Its surface, without what is torn and with what that has laid bare.
    pub fn facets(&self) -> impl Iterator<Item = Facet> + use<'a, R> {
        let (view, elements) = (*self, self.shape.elements());
        let is_solid = matches!(elements, Elements::Tetrahedra(_));
        let thin =
            (0..if is_solid { 0 } else { elements.count() as u32 }).filter_map(move |element| {
                let &[first, ref rest @ ..] = elements.get(element) else { return None };
                (!view.is_torn(element))
                    .then_some(Facet { element, corners: [first, *rest.first()?, *rest.last()?] })
            });
        let groups = self.shape.side_groups().take(if is_solid { usize::MAX } else { 0 });
        thin.chain(groups.filter_map(move |group| view.outer_face(group)))
    }

    /// The face that a group of sides is, if it has a tetrahedron on one side only.
    #[inline]
    fn outer_face(&self, group: &[u32]) -> Option<Facet> {
        let mut whole =
            group.iter().map(|&side| Side(side)).filter(|side| !self.is_torn(side.element()));
        let (Some(side), None) = (whole.next(), whole.next()) else { return None };
        let corners @ [_, a, b, c] = side.corners(self.shape.elements());
        let [inner, p, q, r] = corners.map(|corner| self.shape.point(corner));
        let faces_out = Vec3::from_wide_direction((q - p).cross_wide(r - p)).dot_wide(p - inner)
            > R::Wide::ZERO;
        Some(Facet {
            element: side.element(),
            corners: if faces_out { [a, b, c] } else { [a, c, b] },
        })
    }

    /// Where a vertex of its skin is, in the world.
    pub fn skin_vertex(&self, &Binding { element, weights }: &Binding<R>) -> Vec3<R> {
        let &[first, a, b, c] = self.shape.elements().get(element) else { return self.origin };
        let start = self.offset(first);
        self.origin + start + combine([a, b, c].map(|corner| self.offset(corner) - start), weights)
    }

    /// Cloth and solids are met at their facets, and a rope at its radius. The ray has been checked.
    pub fn cast_ray(&self, ray: &Ray<R>, mut max_time: R) -> Option<RayHit<R>> {
        let (ray, radius, mut first) =
            (Ray::new(ray.origin - self.origin, ray.direction), self.properties.radius, None);
        for facet in self.facets() {
            let points = facet.padded().map(|corner| self.offset(corner));
            if Aabb::from_points(points).expanded(radius).clip_ray(&ray, max_time).is_some()
                && let Some((shape, pose, _)) = facet.shape(points, radius)
                && let Ok(Some(hit)) = cast_ray(&shape, &pose, &ray, max_time)
                && (first.is_none() || hit.time < max_time)
            {
                (first, max_time) = (Some((facet, hit.normal)), hit.time);
            }
        }
        let ((facet, normal), point) = (first?, ray.origin + ray.direction * max_time);
        let particle = facet
            .corners()
            .iter()
            .min_by_key(|&&corner| self.offset(corner).distance(point).order_key())?;
        Some(RayHit { time: max_time, normal, element: facet.element, particle: *particle })
    }
}

/// Tears the element that is stretched furthest past a `strain`, and any that are past twice that. Returns
/// the first, and how many there were.
///
/// The first tear unloads its neighbours. All at once, a rope under an even tension would turn to dust.
pub fn tear<R: Real>(
    shape: &RestShape<'_, R>,
    strain: R,
    particles: &[Particle<R>],
    torn: &mut [bool],
) -> Option<(u32, u32)> {
    let offset =
        |corner: u32| particles.get(corner as usize).map_or(Vec3::ZERO, |particle| particle.offset);
    let [limit, certain] =
        [R::ONE + strain, R::ONE + strain + strain].map(|stretch| stretch * stretch);
    let (mut worst, mut count) = ((limit, None), 0);
    for ((corners, is_torn), element) in shape.elements().iter().zip(torn.iter_mut()).zip(0..) {
        let (mut square, mut rest) = (R::ZERO, if *is_torn { &[] } else { corners });
        while let [a, others @ ..] = rest {
            for &b in others {
                let (now, then) = (
                    offset(*a).distance_squared_wide(offset(b)),
                    shape.point(*a).distance_squared_wide(shape.point(b)),
                );
                if now > then.times(limit) {
                    square = square.max(now.ratio(then));
                }
            }
            rest = others;
        }
        if square > certain {
            (*is_torn, count) = (true, count + 1);
        }
        if square > worst.0 {
            worst = (square, Some(element));
        }
    }
    let element = worst.1?;
    *torn.get_mut(element as usize)? = true;
    Some((element, count.max(1)))
}
