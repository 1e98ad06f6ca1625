//! `[[body.collider]]` tables, `collider` in a change, and the keys that they share with their body.

use instep::{BodyId, Collider, ColliderId, Combine, Heap, Scalar, World};
use instep_math::Real;
use serde::Deserialize;

use super::body::BodySpec;
use super::location::{Fault, Within};
use super::names::{Directory, Label};
use crate::value::{Number, Rotation, Vector, Whole};
use crate::{ShapeLoader, ShapeSpec};

/// Declares a table with its own keys, the keys of a surface, and a method `apply_surface` that applies
/// those. Serde cannot both flatten a struct into another and refuse unknown keys.
macro_rules! with_surface {
    ($(#[$attribute:meta])* struct $name:ident { $($own:tt)* }) => {
        #[derive(Debug, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        $(#[$attribute])*
        pub(super) struct $name {
            $($own)*
            mass: Option<Number>,
            density: Option<Number>,
            friction: Option<Number>,
            restitution: Option<Number>,
            rolling_friction: Option<Number>,
            spinning_friction: Option<Number>,
            friction_rule: Option<super::collider::Rule>,
            restitution_rule: Option<super::collider::Rule>,
            surface_velocity: Option<Vector>,
            layers: Option<super::collider::LayerSet>,
            mask: Option<super::collider::LayerSet>,
            sensor: Option<bool>,
            one_way: Option<bool>,
            #[serde(default)]
            materials: Vec<super::terrain::MaterialSpec>,
            part_materials: Option<Vec<super::terrain::MaterialNumber>>,
            cell_materials: Option<Vec<Vec<super::terrain::MaterialNumber>>>,
        }

        impl $name {
            /// These keys belong to one shape, so a collider does not take them from its body.
            pub(super) fn palette(&self) -> super::terrain::PaletteSpec<'_> {
                let (parts, cells) = (self.part_materials.as_deref(), self.cell_materials.as_deref());
                super::terrain::PaletteSpec { materials: &self.materials, parts, cells }
            }

            pub(super) fn apply_surface<R: Real>(&self, collider: &mut Collider<R>) -> Result<(), Fault> {
                use crate::value::set;
                if self.mass.is_some() && self.density.is_some() {
                    return Err(Fault::new("give a mass or a density, and not both")).at("density");
                }
                let Collider { material, layers, .. } = collider;
                let Self { friction, restitution, rolling_friction, spinning_friction, .. } = *self;
                let Self { friction_rule, restitution_rule, surface_velocity, .. } = *self;
                let given = super::terrain::MaterialSpec {
                    friction, restitution, rolling_friction, spinning_friction,
                    friction_rule, restitution_rule, surface_velocity,
                };
                *material = given.over(*material);
                layers.member = self.layers.map_or(layers.member, |set| set.0);
                layers.mask = self.mask.map_or(layers.mask, |set| set.0);
                set(&mut collider.density, self.density);
                collider.sensor = self.sensor.unwrap_or(collider.sensor);
                collider.one_way = self.one_way.unwrap_or(collider.one_way);
                Ok(())
            }
        }
    };
}
pub(super) use with_surface;

with_surface! {
    #[serde(expecting = "a collider's table")]
    struct ColliderSpec {
        pub(super) shape: ShapeSpec,
        /// Only for one that is added to a running world.
        body: Option<Label>,
        #[serde(default)]
        position: Vector,
        #[serde(default)]
        rotation: Rotation,
        enabled: Option<bool>,
        #[serde(default)]
        tag: u64,
    }
}

impl ColliderSpec {
    /// What the collider leaves out, it takes from its body's table.
    #[inline(never)]
    pub(super) fn build<R: Real>(
        &self,
        body: Option<&BodySpec>,
        shapes: &mut ShapeLoader<R>,
    ) -> Result<Collider<R>, Fault> {
        if body.is_some() && self.body.is_some() {
            return Err(Fault::new("a collider in a body's table takes no `body`")).at("body");
        }
        let mut collider = Collider::new(shapes.load(&self.shape).at("shape")?).with_tag(self.tag);
        body.map_or(Ok(()), |body| body.apply_surface(&mut collider))?;
        self.apply_surface(&mut collider)?;
        thin_to_solid(&mut collider, &self.shape, shapes)?;
        collider.pose = self.rotation.at(self.position);
        collider.mass = self.mass.map(Number::get);
        collider.enabled = self.enabled.unwrap_or(true);
        Ok(collider)
    }

    /// Adds it to the body that it names.
    #[inline(never)]
    pub(super) fn attach<R: Scalar>(
        &self,
        names: &Directory,
        world: &mut World<R, Heap>,
        shapes: &mut ShapeLoader<R>,
    ) -> Result<ColliderId, Fault> {
        let body = self.body.as_ref().ok_or_else(|| Fault::new("a collider needs a `body`"))?;
        let (body, collider) = (names.body_id(body).at("body")?, self.build(None, shapes)?);
        let palette = self.palette().build(Some(&collider))?;
        let id = world.add_collider(body, collider)?;
        palette.map_or(Ok(()), |palette| palette.apply(world, id))?;
        Ok(id)
    }
}

with_surface! {
    #[serde(expecting = "a table of what to change in a collider")]
    struct ColliderChange {
        /// Its ordinal. Without one, all of the body's colliders change.
        number: Option<Whole>,
        position: Option<Vector>,
        rotation: Option<Rotation>,
        enabled: Option<bool>,
        #[serde(default)]
        remove: bool,
    }
}

impl ColliderChange {
    /// Keeps what it does not name.
    #[inline(never)]
    pub(super) fn apply<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        body: BodyId,
    ) -> Result<(), Fault> {
        let ids: Vec<_> = match self.number {
            Some(number) => vec![body.collider(number.0)],
            None => world.colliders(body).map(|(id, _)| id).collect(),
        };
        for id in ids {
            if self.remove {
                world.remove_collider(id)?;
                continue;
            }
            let mut collider = world.collider(id)?.clone();
            self.apply_surface(&mut collider)?;
            collider.pose.position = self.position.map_or(collider.pose.position, Vector::get);
            collider.pose.rotation = self.rotation.map_or(collider.pose.rotation, Rotation::get);
            collider.enabled = self.enabled.unwrap_or(collider.enabled);
            if self.mass.or(self.density).is_some() {
                collider.mass = self.mass.map(Number::get);
            }
            let palette = self.palette().build(Some(&collider))?;
            world.update_collider(id, |old| *old = collider)?;
            palette.map_or(Ok(()), |palette| palette.apply(world, id))?;
        }
        Ok(())
    }
}

/// The pieces of a decomposed shape overfill its solid, so they get less than its density.
pub(super) fn thin_to_solid<R: Real>(
    collider: &mut Collider<R>,
    shape: &ShapeSpec,
    shapes: &mut ShapeLoader<R>,
) -> Result<(), Fault> {
    collider.density = collider.density.saturating_div(shapes.volume_ratio(shape).at("shape")?);
    Ok(())
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Rule {
    Average,
    GeometricMean,
    Min,
    Multiply,
    Max,
}

impl From<Rule> for Combine {
    fn from(rule: Rule) -> Self {
        match rule {
            Rule::Average => Self::Average,
            Rule::GeometricMean => Self::GeometricMean,
            Rule::Min => Self::Min,
            Rule::Multiply => Self::Multiply,
            Rule::Max => Self::Max,
        }
    }
}

/// A list of layer numbers, as a bit for each.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<Whole>")]
pub(super) struct LayerSet(pub(super) u32);

impl TryFrom<Vec<Whole>> for LayerSet {
    type Error = String;

    fn try_from(layers: Vec<Whole>) -> Result<Self, String> {
        layers.into_iter().try_fold(Self(0), |set, Whole(layer)| match 1_u32.checked_shl(layer) {
            Some(bit) => Ok(Self(set.0 | bit)),
            None => Err(format!("there is no layer {layer}: they run from 0 to 31")),
        })
    }
}
