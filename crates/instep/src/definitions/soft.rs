//! What a soft body is made from, besides its shape, and what holds it.

use instep_math::{Hashed, Pose, Quat, Real, Vec3, hashed_fields};
use instep_soft::Properties;

use crate::base::id::BodyId;
use crate::base::macros::builders;
use crate::definitions::Layers;

/// A rope, some cloth or a soft solid, for [`World::add_soft`](crate::World::add_soft).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
#[non_exhaustive]
#[doc(alias("Rope", "Cloth", "Deformable"))]
pub struct SoftBody<R: Real> {
    /// The index of its id, as for any [`Body`](crate::Body::index).
    pub index: Option<u32>,
    /// In kilograms. It is spread by length, area or volume.
    pub mass: R,
    /// Takes the points of its shape into the world.
    pub pose: Pose<R>,
    /// Of every particle, in m/s.
    pub velocity: Vec3<R>,
    /// Per second, as a body's linear damping. Default 0.
    pub damping: R,
    /// Its stiffness, its radius, its friction and the wind.
    pub properties: Properties<R>,
    /// What it collides with.
    pub layers: Layers,
}

impl<R: Real> SoftBody<R> {
    /// One of `mass` kilograms, at rest where the points of its shape are.
    pub fn new(mass: R) -> Self {
        Self {
            index: None,
            mass,
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            damping: R::ZERO,
            properties: Properties::new(),
            layers: Layers::DEFAULT,
        }
    }

    builders! {
        /// Sets the [`index`](Self::index).
        fn with_index(index: u32) => index;
        /// Moves its shape by so much.
        fn at(position: Vec3<R>) => pose.position;
        /// Turns its shape about that shape's origin.
        fn rotated(rotation: Quat<R>) => pose.rotation;
        /// Sets the [`velocity`](Self::velocity).
        fn with_velocity(velocity: Vec3<R>) => velocity;
        /// Sets the [`damping`](Self::damping).
        fn with_damping(damping: R) => damping;
        /// Sets the [`layers`](Self::layers).
        fn with_layers(layers: Layers) => layers;
        /// Sets [`Properties::stretch_stiffness`].
        fn with_stretch_stiffness(stiffness: R) => properties.stretch_stiffness;
        /// Sets [`Properties::shear_stiffness`].
        fn with_shear_stiffness(stiffness: R) => properties.shear_stiffness;
        /// Sets [`Properties::bending_stiffness`].
        fn with_bending_stiffness(stiffness: R) => properties.bending_stiffness;
        /// Sets [`Properties::pressure`].
        fn with_pressure(pressure: R) => properties.pressure;
        /// Sets [`Properties::youngs_modulus`].
        fn with_youngs_modulus(modulus: R) => properties.youngs_modulus;
        /// Sets [`Properties::poisson_ratio`].
        fn with_poisson_ratio(ratio: R) => properties.poisson_ratio;
        /// Sets [`Properties::internal_damping`].
        fn with_internal_damping(seconds: R) => properties.internal_damping;
        /// Sets [`Properties::tear_strain`].
        fn with_tear_strain(strain: R) => properties.tear_strain;
        /// Sets [`Properties::wind`].
        fn with_wind(velocity: Vec3<R>) => properties.wind;
        /// Sets [`Properties::radius`].
        fn with_radius(radius: R) => properties.radius;
        /// Sets [`Properties::friction`].
        fn with_friction(friction: R) => properties.friction;
        /// Sets [`Properties::self_contact`].
        fn with_self_contact(collides: bool) => properties.self_contact;
        /// Sets [`Properties::max_substeps`].
        fn with_max_substeps(substeps: u32) => properties.max_substeps;
    }
}

/// Holds one particle of a soft body at a point of the world or of a rigid body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias("Anchor", "Attachment"))]
pub struct Pin<R> {
    /// Its index in the soft body's shape.
    pub particle: u32,
    /// What it is pinned to, or `None` for the world.
    pub body: Option<BodyId>,
    /// In that body's frame, or in the world.
    pub anchor: Vec3<R>,
}

impl<R: Real> Hashed for Pin<R> {
    hashed_fields!(particle, body, anchor);
}
