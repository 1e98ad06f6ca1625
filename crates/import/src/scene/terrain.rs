//! The keys that give single parts their materials, and those that edit height fields.

use instep::{BodyId, Collider, ColliderId, Heap, Material, Scalar, World};
use instep_math::Real;
use instep_shapes::Shape;
use serde::Deserialize;

use super::collider::Rule;
use super::location::{Fault, Within};
use crate::value::{Number, Vector, Whole, set};

/// One of `materials`. What it leaves out, it takes from its collider.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a material's table")]
pub(super) struct MaterialSpec {
    pub(super) friction: Option<Number>,
    pub(super) restitution: Option<Number>,
    pub(super) rolling_friction: Option<Number>,
    pub(super) spinning_friction: Option<Number>,
    pub(super) friction_rule: Option<Rule>,
    pub(super) restitution_rule: Option<Rule>,
    pub(super) surface_velocity: Option<Vector>,
}

impl MaterialSpec {
    pub(super) fn over<R: Real>(&self, mut material: Material<R>) -> Material<R> {
        set(&mut material.friction, self.friction);
        set(&mut material.restitution, self.restitution);
        set(&mut material.rolling_friction, self.rolling_friction);
        set(&mut material.spinning_friction, self.spinning_friction);
        material.friction_rule = self.friction_rule.map(Into::into).or(material.friction_rule);
        material.restitution_rule =
            self.restitution_rule.map(Into::into).or(material.restitution_rule);
        material.surface_velocity =
            self.surface_velocity.map_or(material.surface_velocity, Vector::get);
        material
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Whole")]
pub(super) struct MaterialNumber(u8);

impl TryFrom<Whole> for MaterialNumber {
    type Error = String;

    fn try_from(Whole(number): Whole) -> Result<Self, String> {
        let refusal = |_| format!("there is no material {number}: they run from 0 to 255");
        u8::try_from(number).map(Self).map_err(refusal)
    }
}

/// The keys of a body or a collider that give its parts their materials.
pub(super) struct PaletteSpec<'a> {
    pub(super) materials: &'a [MaterialSpec],
    pub(super) parts: Option<&'a [MaterialNumber]>,
    pub(super) cells: Option<&'a [Vec<MaterialNumber>]>,
}

/// A collider's materials, and the number of each part's.
pub(super) struct Palette<R> {
    materials: Vec<Material<R>>,
    numbers: Vec<u8>,
    /// The key that gave the numbers.
    key: &'static str,
}

impl PaletteSpec<'_> {
    /// `None` if no key is given.
    pub(super) fn build<R: Real>(
        &self,
        collider: Option<&Collider<R>>,
    ) -> Result<Option<Palette<R>>, Fault> {
        let key = match (self.parts, self.cells) {
            (Some(_), Some(_)) => {
                let fault = Fault::new("give `part_materials` or `cell_materials`, and not both");
                return Err(fault).at("cell_materials");
            }
            (Some(_), None) => "part_materials",
            (None, Some(_)) => "cell_materials",
            (None, None) if self.materials.is_empty() => return Ok(None),
            (None, None) => "materials",
        };
        let collider = collider
            .ok_or_else(|| Fault::new(format!("`{key}` needs a `shape` beside it")))
            .at(key)?;
        let numbers = self.numbers(&collider.geometry.shape()).at(key)?;
        let materials = self.materials.iter().map(|spec| spec.over(collider.material)).collect();
        Ok(Some(Palette { materials, numbers, key }))
    }

    fn numbers<R: Real>(&self, shape: &Shape<'_, R>) -> Result<Vec<u8>, Fault> {
        if let Some(cells) = self.cells {
            let Shape::HeightField(field) = shape else {
                return Err(Fault::new("only a height field has cells"));
            };
            let [wide, deep] = [field.columns(), field.rows()].map(|points| points as usize - 1);
            if cells.len() != deep || cells.iter().any(|row| row.len() != wide) {
                return Err(Fault::new(format!("the field has {deep} rows of {wide} cells")));
            }
            return Ok(cells.iter().flatten().flat_map(|number| [number.0; 2]).collect());
        }
        match (self.parts, shape.part_count()) {
            (Some(parts), count) if parts.len() != count as usize => {
                Err(Fault::new(format!("the shape has {count} parts, not {}", parts.len())))
            }
            (parts, _) => Ok(parts.into_iter().flatten().map(|number| number.0).collect()),
        }
    }
}

impl<R: Scalar> Palette<R> {
    pub(super) fn apply(&self, world: &mut World<R, Heap>, id: ColliderId) -> Result<(), Fault> {
        world.set_materials(id, &self.materials).at("materials")?;
        world.set_part_materials(id, 0, &self.numbers).at(self.key)
    }
}

/// `part_materials` in a change.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `numbers`")]
pub(super) struct PartsSpec {
    collider: Option<Whole>,
    first: Option<Whole>,
    numbers: Vec<MaterialNumber>,
}

impl PartsSpec {
    pub(super) fn apply<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        body: BodyId,
    ) -> Result<(), Fault> {
        let numbers = Vec::from_iter(self.numbers.iter().map(|number| number.0));
        let id = body.collider(or_zero(self.collider));
        Ok(world.set_part_materials(id, or_zero(self.first), &numbers)?)
    }
}

/// `heights` in a change.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `rows` of heights")]
pub(super) struct HeightsSpec {
    collider: Option<Whole>,
    column: Option<Whole>,
    row: Option<Whole>,
    rows: Vec<Vec<Number>>,
}

impl HeightsSpec {
    pub(super) fn apply<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        body: BodyId,
    ) -> Result<(), Fault> {
        let columns = self.rows.first().map_or(0, Vec::len);
        if self.rows.iter().any(|row| row.len() != columns) {
            return Err(Fault::new("every row must have as many heights as the first"));
        }
        let heights = Vec::from_iter(self.rows.iter().flatten().map(|height| height.get()));
        let (id, first) =
            (body.collider(or_zero(self.collider)), [self.column, self.row].map(or_zero));
        Ok(world.set_heights(id, first, columns as u32, &heights)?)
    }
}

fn or_zero(given: Option<Whole>) -> u32 {
    given.map_or(0, |whole| whole.0)
}
