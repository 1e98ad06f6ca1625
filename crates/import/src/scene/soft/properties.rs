//! The keys of a soft body's properties, which its table shares with `soft` in a change.

use instep::soft::RestShape;
use instep::{BodyId, Heap, Scalar, SoftProperties, World};
use instep_math::Real;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::scene::location::{Fault, Within};
use crate::value::{Number, Vector, Whole};

/// A value, or `false` for none.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value", bound = "T: DeserializeOwned")]
pub(super) struct OrOff<T>(pub(super) Option<T>);

impl<T: DeserializeOwned> TryFrom<toml::Value> for OrOff<T> {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        if value.as_bool() == Some(false) {
            return Ok(Self(None));
        }
        let given = value.try_into().map_err(|error: toml::de::Error| error.message().to_owned());
        given.map(|given| Self(Some(given)))
    }
}

/// The kinds of soft body that read a key.
#[derive(Clone, Copy)]
pub(super) enum Readers {
    All,
    RopeAndCloth,
    Cloth,
    Solids,
}

impl Readers {
    /// Refuses a key that the shape would ignore.
    pub(super) fn check<R: Real>(
        self,
        key: &'static str,
        shape: &RestShape<'_, R>,
    ) -> Result<(), Fault> {
        let corners = shape.elements().corners();
        let readers = match (self, corners) {
            (Self::RopeAndCloth, 4) => "rope and cloth",
            (Self::Cloth, 2 | 4) => "cloth",
            (Self::Solids, 2 | 3) => "solids",
            _ => return Ok(()),
        };
        let kind = match corners {
            2 => "a rope",
            3 => "cloth",
            _ => "a solid",
        };
        Err(Fault::new(format!("`{key}` is for {readers}, and this is {kind}"))).at(key)
    }
}

/// Validates after each key, from properties that were valid, so that a refusal is that key's.
pub(super) fn validate<R: Real>(
    key: &'static str,
    properties: &SoftProperties<R>,
    shape: &RestShape<'_, R>,
) -> Result<(), Fault> {
    properties.validate(shape).map_err(Fault::new).at(key)
}

/// Declares a table with its own keys, the keys of the properties and the layers, and a method
/// `apply_properties` that applies those. Serde cannot both flatten a struct and refuse unknown keys.
macro_rules! with_properties {
    ($(#[$attribute:meta])* struct $name:ident { $($own:tt)* }) => {
        with_properties! {
            @keys [$(#[$attribute])*] $name { $($own)* } |given|
            stretch_stiffness: Number, RopeAndCloth, given.get();
            shear_stiffness: OrOff<Number>, Cloth, given.0.map(Number::get);
            bending_stiffness: Number, RopeAndCloth, given.get();
            warp: Vector, Cloth, given.get();
            pressure: Number, Cloth, given.get();
            youngs_modulus: Number, Solids, given.get();
            poisson_ratio: Number, Solids, given.get();
            internal_damping: Number, All, given.get();
            tear_strain: OrOff<Number>, All, given.0.map(Number::get);
            wind: OrOff<Vector>, All, given.0.map(Vector::get);
            air_density: Number, All, given.get();
            radius: Number, All, given.get();
            friction: Number, All, given.get();
            self_contact: bool, All, given;
            max_substeps: Whole, All, given.0;
        }
    };
    (
        @keys [$($attribute:tt)*] $name:ident { $($own:tt)* } |$given:ident|
        $($key:ident: $type:ty, $readers:ident, $value:expr;)*
    ) => {
        #[derive(Debug, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        $($attribute)*
        pub(in crate::scene) struct $name {
            $($own)*
            $($key: Option<$type>,)*
            layers: Option<crate::scene::collider::LayerSet>,
            mask: Option<crate::scene::collider::LayerSet>,
        }

        impl $name {
            #[inline(never)]
            fn apply_properties<R: Real>(
                &self,
                shape: &instep::soft::RestShape<'_, R>,
                properties: &mut instep::SoftProperties<R>,
                layers: &mut instep::Layers,
            ) -> Result<(), Fault> {
                use crate::scene::soft::properties::{Readers, validate};
                $(if let Some($given) = self.$key {
                    Readers::$readers.check(stringify!($key), shape)?;
                    properties.$key = $value;
                    validate(stringify!($key), properties, shape)?;
                })*
                layers.member = self.layers.map_or(layers.member, |set| set.0);
                layers.mask = self.mask.map_or(layers.mask, |set| set.0);
                Ok(())
            }
        }
    };
}
pub(super) use with_properties;

with_properties! {
    #[serde(expecting = "a table of a soft body's properties")]
    struct SoftChange {}
}

impl SoftChange {
    /// It keeps what it does not name.
    pub(in crate::scene) fn apply<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        id: BodyId,
    ) -> Result<(), Fault> {
        let soft = world.soft_body(id)?;
        let (mut properties, mut layers) = (*soft.properties(), soft.layers());
        self.apply_properties(&soft.shape().shape(), &mut properties, &mut layers)?;
        let are_layers_new = layers != soft.layers();
        world.update_soft(id, |old| *old = properties)?;
        if are_layers_new {
            world.set_soft_layers(id, layers)?;
        }
        Ok(())
    }
}
