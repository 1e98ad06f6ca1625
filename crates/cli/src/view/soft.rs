//! Soft bodies, as the page sees them: a mesh that is written once, and its particles in each frame.

use std::collections::BTreeSet;

use instep_interface::{BodyId, Elements, Error, SoftShape, SoftState, View};
use instep_math::{Aabb, Digest, Vec3};

use super::recording::{Deformation, Skin, SoftMesh, Words};
use super::world::wide;

/// A soft body at one step.
pub(super) struct Soft {
    state: SoftState,
    points: Vec<Vec3<f64>>,
    has_skin: bool,
    /// Those of its skin, or else of its particles.
    pub(super) facets: Vec<[u32; 3]>,
    torn: usize,
}

impl Soft {
    /// A skin cannot tear, so a torn solid shows its tetrahedra. So does one whose skin takes more than
    /// `skin_room` bytes.
    pub(super) fn of(world: View<'_>, id: BodyId, skin_room: usize) -> Result<Self, Error> {
        let (state, torn) = (world.soft_body(id)?, world.torn(id)?.len());
        let has_skin = torn == 0 && (1..=skin_room).contains(&skin_size(&state.shape));
        let facets =
            if has_skin { state.shape.skin_triangles().into() } else { world.facets(id)? };
        let points = world.particle_positions(id)?.into_iter().map(wide).collect();
        Ok(Self { state, points, has_skin, facets, torn })
    }

    /// Whether it is whole, and yet is drawn without the skin that it has.
    pub(super) fn is_simplified(&self) -> bool {
        self.torn == 0 && !self.has_skin && skin_size(&self.state.shape) > 0
    }

    /// A digest of all that its mesh depends on, but for tears.
    pub(super) fn key(&self) -> u64 {
        let (shape, radius) = (self.state.shape.fingerprint(), self.radius());
        Digest::new().add(&shape).add(&radius).add(&self.has_skin).finish()
    }

    fn radius(&self) -> f64 {
        self.state.properties.radius.to_f64()
    }

    /// `first` is the facets that it had when the page first met it.
    pub(super) fn mesh(&self, first: &[[u32; 3]]) -> SoftMesh {
        let shape = &self.state.shape;
        let (mut rest, mut facets) = (Words::default(), Words::default());
        shape.points().into_iter().for_each(|point| rest.add_reals(&wide(point).to_array()));
        facets.add_indices(first.as_flattened());
        let kind = match shape.elements() {
            Elements::Edges(_) => "rope",
            Elements::Triangles(_) => "cloth",
            _ => "solid",
        };
        let skin = self.has_skin.then(|| skin_of(shape));
        SoftMesh { kind, radius: self.radius() as f32, rest, facets, skin }
    }

    /// `first` is as for its mesh. Positions are written relative to `origin`.
    pub(super) fn deformation(&self, first: &[[u32; 3]], origin: Vec3<f64>) -> Deformation {
        // A particle that has been torn loose is not drawn, and may fall far. The cast below clamps it.
        let bounds = if self.torn > 0 && !self.facets.is_empty() {
            Aabb::from_points(self.facets.as_flattened().iter().map(|&at| self.points[at as usize]))
        } else {
            Aabb::from_points(self.points.iter().copied())
        };
        let unit = bounds.size().max_element().max(f64::MIN_POSITIVE) / f64::from(u16::MAX);
        let mut deformation = Deformation {
            corner: (bounds.min - origin).to_f32(),
            unit: unit as f32,
            torn: self.torn,
            ..Deformation::default()
        };
        for point in &self.points {
            let place = (*point - bounds.min).to_array().map(|part| (part / unit).round() as u16);
            deformation.points.add_halves(&place);
        }
        if first != self.facets {
            let [then, now] = [first, &self.facets].map(BTreeSet::from_iter);
            for (_, place) in first.iter().zip(0..).filter(|(facet, _)| !now.contains(facet)) {
                deformation.gone.add_indices(&[place]);
            }
            now.difference(&then).for_each(|facet| deformation.exposed.add_indices(*facet));
        }
        deformation
    }
}

/// Adds all that moves or tears in a soft body.
pub(super) fn add_to_digest(world: View<'_>, id: BodyId, digest: &mut Digest) -> Result<(), Error> {
    for vector in world.particle_positions(id)?.into_iter().chain(world.particle_velocities(id)?) {
        digest.add(&wide(vector));
    }
    for element in world.torn(id)? {
        digest.add(&element);
    }
    Ok(())
}

/// About the bytes that its skin takes in the page: a closed mesh has a vertex, of seven words, for every
/// two triangles, of three.
fn skin_size(shape: &SoftShape) -> usize {
    shape.skin_triangles().len() * 35
}

fn skin_of(shape: &SoftShape) -> Skin {
    let mut skin = Skin::default();
    for (element, weights) in shape.skin_vertices() {
        skin.corners.add_indices(shape.elements().get(element));
        skin.weights.add_reals(&wide(weights).to_array());
    }
    skin
}
