//! Ropes, cloth and soft solids, besides their shapes.

use instep::math::Real;
use instep::{BodyId, Layers, SoftRef};

use crate::mirror::{Erase, FromGeneric};
use crate::{Number, Pose, SoftShape, Vector};

mirror! {
    /// What a soft body is made of, and what surrounds it. See [`instep::SoftProperties`].
    #[derive(Copy)]
    struct SoftProperties of instep::SoftProperties<R>,
        starting from |_| instep::SoftProperties::new();
    /// Of a rope, in newtons, or of cloth, in newtons a metre.
    stretch_stiffness: Number,
    /// Of cloth, in newtons a metre. Without one, it is 3/8 of the stretch stiffness.
    shear_stiffness: Option<Number>,
    /// Of a rope, in N·m², or of cloth, in N·m.
    bending_stiffness: Number,
    /// Of cloth: the direction of one family of its threads at rest.
    warp: Vector,
    /// Of the gas in closed cloth at its rest volume, in pascals.
    pressure: Number,
    /// Of a solid, in pascals.
    youngs_modulus: Number,
    /// Of a solid: from 0 up to, but not, 0.5.
    poisson_ratio: Number,
    /// Its viscosity over its stiffness, in seconds.
    internal_damping: Number,
    /// The strain of an edge at which its element tears. Without one, nothing does.
    tear_strain: Option<Number>,
    /// The velocity of the air, in m/s. Without one, there is no air.
    wind: Option<Vector>,
    /// In kilograms a cubic metre.
    air_density: Number,
    /// The distance kept between it and other things, in metres.
    radius: Number,
    /// Coulomb's coefficient.
    friction: Number,
    /// Whether it collides with itself.
    self_contact: bool,
    /// The most substeps that it may ask for in a step.
    max_substeps: u32,
}

impl Default for SoftProperties {
    fn default() -> Self {
        instep::SoftProperties::<f64>::new().erase()
    }
}

mirror! {
    /// A soft body to add, besides its shape. See [`instep::SoftBody`].
    #[derive(Copy)]
    struct SoftBody of instep::SoftBody<R>, starting from |_| instep::SoftBody::new(R::ONE);
    /// The index of its id, or else the world chooses.
    index: Option<u32>,
    /// In kilograms. It is spread by length, area or volume.
    mass: Number,
    /// Takes the points of its shape into the world.
    pose: Pose,
    /// Of every particle, in m/s.
    velocity: Vector,
    /// Per second, as a body's linear damping.
    damping: Number,
    /// Its stiffness, its radius, its friction and the wind.
    properties: SoftProperties,
    /// What it collides with.
    layers: Layers,
}

impl SoftBody {
    /// One of `mass` kilograms, at rest where the points of its shape are.
    pub fn new(mass: Number) -> Self {
        Self { mass, ..instep::SoftBody::<f64>::new(1.0).erase() }
    }
}

mirror! {
    /// Holds one particle at a point of the world or of a rigid body.
    #[derive(Copy)]
    struct Pin of instep::Pin<R>;
    /// Its index in the soft body's shape.
    particle: u32,
    /// What it is pinned to, or `None` for the world.
    body: Option<BodyId>,
    /// In that body's frame, or in the world.
    anchor: Vector,
}

mirror! {
    /// Where a ray first meets a soft body.
    #[derive(Copy)]
    struct SoftHit of instep::SoftHit<R>;
    /// Which one.
    body: BodyId,
    /// In lengths of the ray's direction.
    time: Number,
    /// In the world.
    point: Vector,
    /// Of unit length, and against the ray.
    normal: Vector,
    /// The index of the edge, triangle or tetrahedron.
    element: u32,
    /// That of its particle which is nearest the point.
    particle: u32,
}

/// A soft body in a world, without its particles. Its [`BodyState`](crate::BodyState) has its centre of
/// mass, its velocity and its sleep.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoftState {
    /// Its id, which is also that of its body.
    pub id: BodyId,
    /// Its shape at rest.
    pub shape: SoftShape,
    /// In kilograms.
    pub mass: Number,
    /// Its stiffness, its radius, its friction and the wind.
    pub properties: SoftProperties,
    /// What it collides with.
    pub layers: Layers,
    /// The lowest and the highest corner of the box round it, with its radius.
    pub bounds: [Vector; 2],
    /// How many it took in its last step.
    pub substeps: u32,
    /// Whether it needed more than its `max_substeps` in that step, and so was softer than it says.
    pub softened: bool,
}

impl<R: Real> FromGeneric<SoftRef<'_, R>> for SoftState {
    #[inline(never)]
    fn from_generic(soft: &SoftRef<'_, R>) -> Self {
        Self {
            id: soft.id(),
            shape: soft.shape().erase(),
            mass: soft.mass().erase(),
            properties: soft.properties().erase(),
            layers: soft.layers(),
            bounds: soft.bounds().erase(),
            substeps: soft.substeps(),
            softened: soft.is_softened(),
        }
    }
}
