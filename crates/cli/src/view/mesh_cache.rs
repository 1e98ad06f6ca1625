//! The meshes and visuals of a page, each made once and all within their share of the budget.

use std::collections::HashMap;

use instep_interface::command::draw::{self, Form, Surface, Transform, Unit};
use instep_interface::{Geometry, Pose, ShapeKind};

use super::model::Model;
use super::recording::{Mesh, Part, Visual, size_of};

#[derive(Default)]
pub(super) struct MeshCache {
    pub(super) meshes: Vec<Mesh>,
    pub(super) visuals: Vec<Visual>,
    /// Whether a mesh lost detail.
    pub(super) simplified: bool,
    units: HashMap<Unit, usize>,
    /// By the shape's fingerprint. None if there was no room.
    models: HashMap<u64, Option<usize>>,
    /// By a digest of all that makes the visual. None if there was no room.
    known: HashMap<u64, Option<usize>>,
    mesh_size: usize,
    visual_size: usize,
    /// The most bytes for meshes, and again for visuals.
    room: usize,
}

impl MeshCache {
    pub(super) fn new(room: usize) -> Self {
        Self { room: room / 2, ..Self::default() }
    }

    /// The bytes that it takes in the page.
    pub(super) fn size(&self) -> usize {
        self.mesh_size + self.visual_size
    }

    /// The index of the visual with this key, which is made if it is new. None if there is no room for it.
    pub(super) fn visual(
        &mut self,
        key: u64,
        make: impl FnOnce(&mut Self) -> Visual,
    ) -> Option<usize> {
        if let Some(&index) = self.known.get(&key) {
            return index;
        }
        let visual = make(self);
        let size = self.visual_size + size_of(&visual);
        let index = (size <= self.room).then(|| {
            self.visual_size = size;
            self.visuals.push(visual);
            self.visuals.len() - 1
        });
        self.known.insert(key, index);
        index
    }

    /// Adds the parts that draw a shape at a pose on its body.
    pub(super) fn add_parts(
        &mut self,
        geometry: &Geometry,
        pose: &Pose,
        sensor: bool,
        parts: &mut Vec<Part>,
    ) {
        let endless = geometry.kind() == ShapeKind::Plane;
        // The pose came out of the geometry's own scalar, so it cannot be refused.
        _ = draw::parts(geometry, pose, &mut |form, transform| {
            parts.push(Part { endless, ..self.part(form, transform, sensor) });
        });
    }

    pub(super) fn part(&mut self, form: Form<'_>, transform: Transform, sensor: bool) -> Part {
        let (mesh, Transform { pose, scale }) = match form {
            Form::Unit(unit) => (self.unit(unit), transform),
            Form::Surface(surface) => match self.model(surface) {
                Some(mesh) => (mesh, transform),
                None => (self.unit(Unit::Cube), surface.bounding_box()),
            },
        };
        Part {
            mesh,
            position: pose.position.to_f32(),
            rotation: pose.rotation.to_array().map(|value| value as f32),
            scale: scale.to_f32(),
            sensor,
            endless: false,
        }
    }

    fn unit(&mut self, unit: Unit) -> usize {
        if let Some(&index) = self.units.get(&unit) {
            return index;
        }
        let index = self.keep(Model::unit(unit).into_mesh());
        *self.units.entry(unit).or_insert(index)
    }

    /// No one mesh takes more than three quarters of the room that is left.
    fn model(&mut self, surface: &dyn Surface) -> Option<usize> {
        let key = surface.fingerprint();
        if let Some(&index) = self.models.get(&key) {
            return index;
        }
        let (mesh, simplified) = Model::new(surface.triangles())
            .within(self.room.saturating_sub(self.mesh_size) / 4 * 3);
        self.simplified |= simplified;
        let index = mesh.map(|mesh| self.keep(mesh));
        *self.models.entry(key).or_insert(index)
    }

    fn keep(&mut self, mesh: Mesh) -> usize {
        self.mesh_size += size_of(&mesh);
        self.meshes.push(mesh);
        self.meshes.len() - 1
    }
}
