//! `[[body]]` tables.

use instep::{Body, BodyId, BodyKind, Character, Collider, Heap, Locks, Mass, Scalar, World};
use instep_math::Real;
use instep_shapes::MassProperties;
use serde::Deserialize;

use super::character::CharacterSpec;
use super::collider::{ColliderSpec, thin_to_solid, with_surface};
use super::location::{Fault, Within};
use super::settings::PlaneMode;
use super::terrain::Palette;
use super::vehicle::{RunningGear, VehicleSpec, WheelSpec};
use crate::value::{Number, Rotation, Tuple, Vector, Whole, set};
use crate::{ShapeLoader, ShapeSpec};

with_surface! {
    #[serde(expecting = "a body's table")]
    struct BodySpec {
        pub(super) id: Option<Whole>,
        pub(super) name: Option<String>,
        kind: Option<Kind>,
        shape: Option<ShapeSpec>,
        /// An empty list says that the body is meant to have no shape.
        collider: Option<Vec<ColliderSpec>>,
        #[serde(default)]
        position: Vector,
        #[serde(default)]
        rotation: Rotation,
        #[serde(default)]
        velocity: Vector,
        #[serde(default)]
        angular_velocity: Vector,
        character: Option<Box<CharacterSpec>>,
        vehicle: Option<Box<VehicleSpec>>,
        four_wheels: Option<Box<WheelSpec>>,
        #[serde(default)]
        wheel: Vec<WheelSpec>,
        inertia: Option<Box<InertiaSpec>>,
        linear_damping: Option<Number>,
        angular_damping: Option<Number>,
        gravity_scale: Option<Number>,
        plane: Option<PlaneMode>,
        lock_position: Option<Tuple<bool, 3>>,
        lock_rotation: Option<Tuple<bool, 3>>,
        #[serde(default)]
        ccd: bool,
        #[serde(default)]
        drops_through: bool,
        #[serde(default)]
        never_sleep: bool,
        enabled: Option<bool>,
        #[serde(default)]
        tag: u64,
        /// How many steps pass before the body is added.
        pub(super) spawn_step: Option<Whole>,
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Dynamic,
    Static,
    Kinematic,
}

impl From<Kind> for BodyKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Dynamic => Self::Dynamic,
            Kind::Static => Self::Static,
            Kind::Kinematic => Self::Kinematic,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with radii of gyration")]
pub(super) struct InertiaSpec {
    radii: Vector,
    #[serde(default)]
    centre: Vector,
    #[serde(default)]
    rotation: Rotation,
}

/// A body whose shapes are built, ready for a world.
pub(super) struct Assembly<R: Real> {
    body: Body<R>,
    colliders: Vec<Collider<R>>,
    character: Option<Character<R>>,
    gear: Option<RunningGear<R>>,
    /// Each with the place of its table among the colliders, unless it is the body's own.
    palettes: Vec<(Option<usize>, Palette<R>)>,
}

impl BodySpec {
    fn colliders(&self) -> &[ColliderSpec] {
        self.collider.as_deref().unwrap_or_default()
    }

    /// Its own shape, and those of its colliders.
    pub(super) fn shapes(&self) -> impl Iterator<Item = &ShapeSpec> {
        self.shape.iter().chain(self.colliders().iter().map(|collider| &collider.shape))
    }

    #[inline(never)]
    pub(super) fn build<R: Real>(
        &self,
        id: u32,
        plane: Option<PlaneMode>,
        shapes: &mut ShapeLoader<R>,
    ) -> Result<Assembly<R>, Fault> {
        let character = self.character.as_ref().map(|spec| spec.over(Character::default()));
        if character.is_some() && !self.colliders().is_empty() {
            return Err(Fault::new("a character has one capsule, as its `shape`")).at("character");
        }
        let usual = if character.is_some() { BodyKind::Kinematic } else { BodyKind::Dynamic };
        let mut body = Body::new(self.kind.map_or(usual, Into::into)).with_index(id);
        if let Some(shape) = &self.shape {
            let collider = body.collider.insert(Collider::new(shapes.load(shape).at("shape")?));
            self.apply_surface(collider)?;
            thin_to_solid(collider, shape, shapes)?;
        } else if self.collider.is_none() {
            return Err(Fault::new("a body needs a `shape`, or `[[body.collider]]` tables"));
        }
        body.pose = self.rotation.at(self.position);
        (body.velocity, body.angular_velocity) = (self.velocity.get(), self.angular_velocity.get());
        (body.mass, body.locks) =
            (mass(self.mass, self.inertia.as_deref().copied())?, self.locks(plane));
        set(&mut body.linear_damping, self.linear_damping);
        set(&mut body.angular_damping, self.angular_damping);
        set(&mut body.gravity_scale, self.gravity_scale);
        (body.ccd, body.drops_through, body.tag) = (self.ccd, self.drops_through, self.tag);
        (body.enabled, body.never_sleep) = (self.enabled.unwrap_or(true), self.never_sleep);

        let colliders = self.colliders().iter().enumerate();
        let colliders = colliders
            .map(|(item, collider)| collider.build(Some(self), shapes).in_item("collider", item));
        let colliders: Vec<_> = colliders.collect::<Result<_, _>>()?;
        let mut palettes =
            Vec::from_iter(self.palette().build(body.collider.as_ref())?.map(|own| (None, own)));
        for (item, (spec, collider)) in self.colliders().iter().zip(&colliders).enumerate() {
            let palette = spec.palette().build(Some(collider)).in_item("collider", item)?;
            palettes.extend(palette.map(|palette| (Some(item), palette)));
        }
        let gear = RunningGear::build(
            self.vehicle.as_deref().copied(),
            self.four_wheels.as_deref().copied(),
            &self.wheel,
        )?;
        Ok(Assembly { body, character, gear, colliders, palettes })
    }

    fn locks(&self, plane: Option<PlaneMode>) -> Locks {
        let Locks { linear, angular } = self.plane.or(plane).map_or(Locks::NONE, PlaneMode::locks);
        let either = |own: [bool; 3], more: Option<Tuple<bool, 3>>| {
            [0, 1, 2].map(|axis| own[axis] || more.is_some_and(|more| more.0[axis]))
        };
        Locks {
            linear: either(linear, self.lock_position),
            angular: either(angular, self.lock_rotation),
        }
    }
}

pub(super) fn mass<R: Real>(
    total: Option<Number>,
    inertia: Option<InertiaSpec>,
) -> Result<Mass<R>, Fault> {
    match (total.map(Number::get), inertia) {
        (None, None) => Ok(Mass::FromColliders),
        (Some(mass), None) => Ok(Mass::Total(mass)),
        (Some(mass), Some(InertiaSpec { radii, centre, rotation })) => {
            Ok(Mass::Explicit(MassProperties {
                mass,
                centre: centre.get(),
                axes: rotation.get(),
                radii: radii.get(),
            }))
        }
        (None, Some(_)) => Err(Fault::new("`inertia` needs a `mass` beside it")).at("inertia"),
    }
}

impl<R: Scalar> Assembly<R> {
    #[inline(never)]
    pub(super) fn add_to(&self, world: &mut World<R, Heap>) -> Result<BodyId, Fault> {
        let (id, own) = (self.add_body(world)?, u32::from(self.body.collider.is_some()));
        self.gear.iter().try_for_each(|gear| gear.add_to(world, id))?;
        self.palettes.iter().try_for_each(|(item, palette)| match *item {
            Some(item) => {
                palette.apply(world, id.collider(own + item as u32)).in_item("collider", item)
            }
            None => palette.apply(world, id.collider(0)),
        })?;
        Ok(id)
    }

    fn add_body(&self, world: &mut World<R, Heap>) -> Result<BodyId, Fault> {
        if let Some(character) = self.character {
            return Ok(world.add_character(self.body.clone(), character)?);
        }
        let error = match world.add_with(self.body.clone(), &self.colliders) {
            Ok(id) => return Ok(id),
            Err(error) => error,
        };
        // A world does not say which collider it refused, so each is tried alone.
        let is_refused_alike = |collider: &Collider<R>| {
            World::<R, Heap>::new().add(Body::stationary(collider.clone())) == Err(error)
        };
        match self.colliders.iter().position(is_refused_alike) {
            Some(item) => Err(error).in_item("collider", item),
            None => Err(error.into()),
        }
    }
}
