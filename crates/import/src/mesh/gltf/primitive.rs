//! The triangles of a glTF mesh.

use super::accessor::{Accessor, Accessors};
use super::json::Json;
use crate::ImportError;
use crate::mesh::builder::Welder;
use crate::mesh::check_finite;

#[derive(Clone, Copy)]
enum Mode {
    Triangles,
    Strip,
    Fan,
}

/// A part of a mesh that has a surface.
pub(super) struct Primitive<'a> {
    json: Json<'a>,
    mode: Mode,
    positions: &'a Accessor<'a>,
    /// `None` if the positions are the corners, in order.
    indices: Option<&'a Accessor<'a>>,
}

impl<'a> Primitive<'a> {
    /// `None` for points and lines, and for a primitive without positions, which viewers skip.
    pub(super) fn parse(
        json: Json<'a>,
        accessors: &'a Accessors<'_>,
    ) -> Result<Option<Self>, ImportError> {
        let object = json.object()?;
        let mode = match object.optional("mode", Json::whole)? {
            Some(0..=3) => return Ok(None),
            Some(4) | None => Mode::Triangles,
            Some(5) => Mode::Strip,
            Some(6) => Mode::Fan,
            Some(mode) => return Err(json.error(format!("`mode` must be from 0 to 6, not {mode}"))),
        };
        let attributes = object.required("attributes")?.object()?;
        let positions = attributes.optional("POSITION", |index| accessors.get(index))?;
        let indices = object.optional("indices", |index| accessors.get(index))?;
        Ok(positions.map(|positions| Self { json, mode, positions, indices }))
    }

    fn corner_count(&self) -> usize {
        self.indices.unwrap_or(self.positions).count
    }

    /// The most triangles that it can make, known before any buffer is read.
    pub(super) fn triangle_count(&self) -> usize {
        match self.mode {
            Mode::Triangles => self.corner_count() / 3,
            Mode::Strip | Mode::Fan => self.corner_count().saturating_sub(2),
        }
    }

    pub(super) fn add(
        &self,
        accessors: &Accessors<'_>,
        mesh: &mut Welder,
    ) -> Result<(), ImportError> {
        let positions = accessors.positions(self.positions)?;
        let indices = self.indices.map(|indices| accessors.indices(indices)).transpose()?;
        let corner = |place: usize| {
            let index = indices.as_ref().map_or(place, |indices| indices.get(place)[0] as usize);
            let count = self.positions.count;
            if index >= count {
                return Err(format!("there is no vertex {index}: the primitive has {count}"));
            }
            let position = positions.get(index);
            check_finite(&position).map_err(|error| error.to_string())?;
            Ok(mesh.weld(position))
        };
        let corners: Result<Vec<u32>, String> = (0..self.corner_count()).map(corner).collect();
        let corners = corners.map_err(|cause| self.json.error(cause))?;
        match (self.mode, corners.as_chunks()) {
            (Mode::Triangles, (triangles, [])) => {
                triangles.iter().for_each(|each| mesh.triangle(*each))
            }
            (Mode::Triangles, _) => {
                let count = corners.len();
                return Err(self
                    .json
                    .error(format!("{count} corners do not make whole triangles")));
            }
            (Mode::Strip, _) => mesh.strip(&corners),
            (Mode::Fan, _) => mesh.fan(&corners),
        }
        Ok(())
    }
}
