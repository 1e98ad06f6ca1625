//! How a body's colliders make up its mass properties and its size.

use instep_math::{Aabb, Pose, Real, Vec3};
use instep_shapes::{MassProperties, ShapeError, ShapeKind, Solid};
use instep_solver::{self as solver, BodyKind};

use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::storage::Storage;
use crate::definitions::{Collider, Mass};

/// A body's mass properties and bounding radius: all that the solver knows of its form.
#[derive(Clone, Copy)]
pub(crate) struct MassData<R> {
    /// In the body's frame. A body that is not dynamic only keeps what it was given.
    pub(crate) inertia: MassProperties<R>,
    /// No point of the body is further than this from its centre, in metres.
    pub(crate) reach: R,
}

/// A body's colliders as they would be after a change.
type Colliders<'a, 'b, R> = &'a mut dyn Iterator<Item = &'b Collider<R>>;

impl<R: Real> MassData<R> {
    /// Takes each collider into account, and refuses a body that is outside the envelope.
    pub(crate) fn of<'a, S: Storage>(
        kind: BodyKind,
        mass: &Mass<R>,
        colliders: impl Iterator<Item = &'a Collider<R>> + Clone,
    ) -> Result<Self, Error> {
        Self::of_few::<S>(kind, mass, colliders, true)
    }

    /// The same. Unless the colliders `may_be_several`, only the first has a mass. A program that never
    /// says that they may links no code to join masses, which is 3 KB in `Fixed`.
    pub(crate) fn of_few<'a, S: Storage>(
        kind: BodyKind,
        mass: &Mass<R>,
        colliders: impl Iterator<Item = &'a Collider<R>> + Clone,
        may_be_several: bool,
    ) -> Result<Self, Error> {
        if kind == BodyKind::Static {
            return Ok(Self { inertia: mass.stated(), reach: R::ZERO });
        }
        check_size::<R, S>(&mut colliders.clone())?;
        let inertia = match (kind, mass) {
            (BodyKind::Dynamic, Mass::FromColliders | Mass::Total(_)) => {
                let mut found = None;
                for sensors in [false, true] {
                    if found.is_none() {
                        let chosen = &mut colliders.clone().filter(|each| each.sensor == sensors);
                        found = inertia::<R, S>(mass, chosen, may_be_several)?;
                    }
                }
                found.ok_or(Error::NoMass)?
            }
            _ => mass.stated(),
        };
        let mass_data = Self { inertia, reach: reach::<R, S>(inertia.centre, &mut { colliders }) };
        mass_data.for_solver().validate(kind)?;
        Ok(mass_data)
    }

    /// The centre of mass and the principal axes, in the body's frame.
    pub(crate) fn frame(&self) -> Pose<R> {
        Pose::new(self.inertia.centre, self.inertia.axes)
    }

    pub(crate) fn for_solver(&self) -> solver::Mass<R> {
        solver::Mass { mass: self.inertia.mass, radii: self.inertia.radii, reach: self.reach }
    }
}

fn check_size<R: Real, S: Storage>(colliders: Colliders<'_, '_, R>) -> Result<(), Error> {
    let mut bounds = Aabb::EMPTY;
    for collider in colliders {
        if collider.geometry.kind() == ShapeKind::Plane {
            return Err(Error::MovingPlane);
        }
        bounds = bounds.union(&bounds_of::<R, S>(collider));
    }
    if bounds.is_valid() {
        Quantity::MovingSize.check_derived(bounds.size().max_element())
    } else {
        Ok(())
    }
}

/// `None` if no collider has a volume.
#[inline(always)]
fn inertia<R: Real, S: Storage>(
    mass: &Mass<R>,
    colliders: Colliders<'_, '_, R>,
    may_be_several: bool,
) -> Result<Option<MassProperties<R>>, Error> {
    let mut solids = colliders.filter_map(|collider| Some((collider, solid::<R, S>(collider)?)));
    let Some((collider, first)) = &solids.next() else { return Ok(None) };
    let sum = match *mass {
        Mass::Total(mass) if !may_be_several => first.with_mass(mass),
        Mass::Total(mass) => {
            solids.fold(*first, |whole, (_, solid)| whole.joined(&solid)).with_mass(mass)
        }
        _ if !may_be_several => filled(collider, first),
        _ => filled(collider, first).and_then(|first| {
            solids
                .try_fold(first, |sum, (collider, solid)| sum.combined(&filled(collider, &solid)?))
        }),
    };
    // With valid densities and masses, all that can go wrong is a sum past the scalar's range.
    let mut sum = sum.map_err(|_| Error::OutOfRange(Quantity::Mass))?;
    let (least, most) = Quantity::Mass.range();
    Quantity::Mass.check_derived(sum.mass)?;
    sum.mass = sum.mass.clamp(least, most);
    Ok(Some(sum))
}

/// In the body's frame.
#[inline(never)]
fn bounds_of<R: Real, S: Storage>(collider: &Collider<R>) -> Aabb<R> {
    collider.geometry.shape().among(S::SHAPES).bounds(&collider.unit_pose())
}

/// In the body's frame.
#[inline(never)]
fn solid<R: Real, S: Storage>(collider: &Collider<R>) -> Option<Solid<R>> {
    let solid = collider.geometry.shape().among(S::SHAPES).solid().ok()?;
    Some(if collider.pose == Pose::IDENTITY {
        solid
    } else {
        solid.transformed(&collider.unit_pose())
    })
}

fn filled<R: Real>(
    collider: &Collider<R>,
    solid: &Solid<R>,
) -> Result<MassProperties<R>, ShapeError> {
    collider.mass.map_or_else(|| solid.with_density(collider.density), |mass| solid.with_mass(mass))
}

fn reach<R: Real, S: Storage>(centre: Vec3<R>, colliders: Colliders<'_, '_, R>) -> R {
    colliders.fold(R::ZERO, |reach, collider| {
        let shape = collider.geometry.shape();
        let by_sphere = (collider.pose.position - centre).length() + shape.among(S::SHAPES).reach();
        // A hull may lie far from its own origin, and then its box is the tighter bound.
        let bounds = bounds_of::<R, S>(collider);
        let by_box = (bounds.max - centre).abs().max((bounds.min - centre).abs()).length();
        reach.max(by_sphere.min(by_box))
    })
}
