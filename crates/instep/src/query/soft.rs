//! A read-only view of a soft body, and rays at soft bodies.

use core::fmt;

use instep_math::{Aabb, Ray, Real, Vec3};
use instep_soft::parts::View;
use instep_soft::{Properties, SoftShape};
use instep_solver::Scalar;

use super::Filter;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::{Layers, Pin};
use crate::state::Objects;
use crate::state::soft::{PinRecord, SoftRecord};

/// A soft body in a world. Its [`BodyRef`](crate::BodyRef) has its centre of mass, its velocity and its sleep.
#[derive(Clone, Copy)]
pub struct SoftRef<'a, R: Real> {
    record: &'a SoftRecord<R>,
    view: View<'a, R>,
    pins: &'a [PinRecord<R>],
}

/// Where a ray first meets a soft body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct SoftHit<R> {
    /// Which one.
    pub body: BodyId,
    /// In lengths of the ray's direction.
    pub time: R,
    /// In the world.
    pub point: Vec3<R>,
    /// Of unit length, and against the ray.
    pub normal: Vec3<R>,
    /// The index of the edge, triangle or tetrahedron.
    pub element: u32,
    /// That of its particle which is nearest the point: the one to pin, to drag the body by it.
    pub particle: u32,
}

impl<'a, R: Scalar> SoftRef<'a, R> {
    pub(crate) fn new<S: Storage>(objects: &'a Objects<R, S>, record: &'a SoftRecord<R>) -> Self {
        let soft = &objects.soft;
        Self {
            record,
            view: soft.view(record, &objects.solver_bodies),
            pins: soft.pins_of(record.body),
        }
    }
}

impl<'a, R: Real> SoftRef<'a, R> {
    /// Its id, which is also that of its body.
    pub fn id(&self) -> BodyId {
        self.record.body
    }

    /// Its shape at rest.
    pub fn shape(&self) -> &'a SoftShape<R> {
        &self.record.shape
    }

    /// In kilograms. [`RestShape::masses`](instep_soft::RestShape::masses) shares it among the particles.
    pub fn mass(&self) -> R {
        self.view.mass
    }

    /// Its stiffness, its radius, its friction and the wind.
    pub fn properties(&self) -> &'a Properties<R> {
        &self.record.properties
    }

    /// What it collides with.
    pub fn layers(&self) -> Layers {
        self.record.layers
    }

    /// The box around it, with its radius.
    pub fn bounds(&self) -> Aabb<R> {
        self.record.bounds
    }

    /// Where each particle is in the world, in the order of its shape's points.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3<R>> + Clone + use<'a, R> {
        let origin = self.view.origin;
        self.view.particles.iter().map(move |particle| origin + particle.offset)
    }

    /// Where one is, if it has one of this index.
    pub fn position(&self, particle: u32) -> Option<Vec3<R>> {
        Some(self.view.origin + self.view.particles.get(particle as usize)?.offset)
    }

    /// How fast each moves, in m/s.
    pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vec3<R>> + Clone + use<'a, R> {
        self.view.particles.iter().map(|particle| particle.velocity)
    }

    /// The particles of each piece of its surface that is not torn: a triangle of cloth, an outer face of a
    /// solid (anticlockwise from outside), or an edge of a rope, which has its second particle twice.
    pub fn facets(&self) -> impl Iterator<Item = [u32; 3]> + use<'a, R> {
        self.view.facets().map(|facet| facet.padded())
    }

    /// Where each vertex of its shape's [skin](instep_soft::Skin) is in the world. Most shapes have none.
    pub fn skin(&self) -> impl ExactSizeIterator<Item = Vec3<R>> + use<'a, R> {
        let view = self.view;
        view.shape
            .skin()
            .map_or(&[][..], |skin| skin.vertices)
            .iter()
            .map(move |vertex| view.skin_vertex(vertex))
    }

    /// The indices of the elements that are torn, in order.
    pub fn torn(&self) -> impl Iterator<Item = u32> + use<'a, R> {
        self.view.torn.iter().zip(0..).filter_map(|(is_torn, element)| is_torn.then_some(element))
    }

    /// Its pins, in order of particle.
    pub fn pins(&self) -> impl ExactSizeIterator<Item = Pin<R>> + use<'a, R> {
        self.pins.iter().map(|each| each.pin)
    }

    /// How many substeps it took in its last step.
    pub fn substeps(&self) -> u32 {
        self.record.substeps
    }

    /// Whether its stiffness needed more than its [`max_substeps`](Properties::max_substeps) in that step, so
    /// that it was softer than its properties say.
    pub fn is_softened(&self) -> bool {
        self.record.is_softened
    }
}

impl<R: Real> fmt::Debug for SoftRef<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("SoftRef");
        fields
            .field("id", &self.id())
            .field("particles", &self.view.particles.len())
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl<R: Real> defmt::Format for SoftRef<'_, R> {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        self.id().format(formatter);
    }
}

/// The ray has been checked. Of two bodies that are met at once, it gives the first.
pub(crate) fn cast_ray<R: Scalar, S: Storage>(
    objects: &Objects<R, S>,
    ray: &Ray<R>,
    max_time: R,
    filter: Filter<'_>,
) -> Option<SoftHit<R>> {
    let mut first = None::<SoftHit<R>>;
    for record in
        objects.soft.records.iter().filter(|record| filter.admits_soft(record.body, record.layers))
    {
        let limit = first.map_or(max_time, |hit| hit.time);
        if objects.bodies.get(record.body).is_some_and(|host| host.enabled)
            && record.bounds.clip_ray(ray, limit).is_some()
            && let Some(hit) =
                objects.soft.view(record, &objects.solver_bodies).cast_ray(ray, limit)
            && (first.is_none() || hit.time < limit)
        {
            let instep_soft::parts::RayHit { time, normal, element, particle } = hit;
            let point = ray.origin + ray.direction * time;
            first = Some(SoftHit { body: record.body, time, point, normal, element, particle });
        }
    }
    first
}
