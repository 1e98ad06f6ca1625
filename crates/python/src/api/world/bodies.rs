//! Adding, changing, pushing and reading bodies and their colliders.

use std::sync::Arc;

use instep_import::live::Label;
use instep_interface::{
    Body, BodyEdit, BodyId, BodyKind, Code, Collider, ColliderId, Error, Locks, MOTION_LENGTH,
    Mass, Number, Pose, Push, Vector,
};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::{Call, World};
use crate::api::convert::{Any, Expected, Map, Place, Write, array};
use crate::api::failure::{Failure, Result, refuse};

impl Call<'_, '_> {
    /// Adds a body of any sort, under a name that no other has.
    pub(super) fn add_named(
        &mut self,
        name: Option<String>,
        add: impl FnOnce(&mut instep_interface::World) -> std::result::Result<BodyId, Error>,
    ) -> Result<BodyId> {
        let Some(name) = name else { return Ok(add(self.world)?) };
        if self.names.body(&Label::Name(name.clone())).is_ok() {
            return refuse(Code::IndexTaken, format!("name: another body is named {name:?}"));
        }
        let id = add(self.world)?;
        Arc::make_mut(self.names).name_body(id, name);
        Ok(id)
    }

    fn edit(&mut self, body: BodyId, edit: BodyEdit) -> Result<()> {
        Ok(self.world.edit_body(body, &edit)?)
    }

    fn push(&mut self, body: BodyId, push: Push) -> Result<()> {
        Ok(self.world.push_body(body, &push)?)
    }

    /// A body's pose, with the parts that are given in place of its own.
    fn pose(
        &self,
        body: BodyId,
        place: Option<Place>,
        rotation: Option<[Number; 4]>,
    ) -> Result<Pose> {
        let own = self.view().body(body)?.pose;
        let (position, turn) = place.map_or((None, None), |Place(at, turn)| (Some(at), turn));
        if turn.and(rotation).is_some() {
            return Err(Failure::WrongType("give a whole pose or a rotation, not both".into()));
        }
        Ok(Pose {
            position: position.unwrap_or(own.position),
            rotation: rotation.or(turn).unwrap_or(own.rotation),
        })
    }
}

impl<'py> Call<'_, 'py> {
    /// Some columns of the motions of some bodies, or of all.
    fn motions(
        &self,
        bodies: Option<Vec<BodyId>>,
        columns: std::ops::Range<usize>,
    ) -> Result<Any<'py>> {
        let bodies = bodies.unwrap_or_else(|| self.view().body_ids());
        let mut rows = vec![[0.0; MOTION_LENGTH]; bodies.len()];
        self.view().read_motions(&bodies, &mut rows)?;
        let entries = rows.iter().flat_map(|row| &row[columns.clone()]).copied().collect();
        array(self.py, entries, &[bodies.len(), columns.len()])
    }
}

#[pymethods]
impl World {
    /// Adds a body with its colliders, each a `Collider` or just a shape. It is dynamic unless its
    /// `kind` is "static" or "kinematic".
    ///
    /// Its `mass` is in kilograms, or a `MassProperties`, and by default comes from its colliders.
    /// The other keywords are `index`, and the fields of `BodyState` that can be set.
    #[pyo3(signature = (*colliders, name = None, **fields))]
    fn add_body<'py>(
        &self,
        colliders: &Bound<'py, PyTuple>,
        name: Option<String>,
        fields: Option<&Bound<'py, PyDict>>,
    ) -> Result<Any<'py>> {
        self.with(colliders.py(), |call| {
            let colliders: Vec<Collider> = call.context().argument("colliders", colliders)?;
            let body = call.apply(Body::new(BodyKind::Dynamic), fields)?;
            Ok(call.add_named(name, |world| world.add_body(&body, &colliders))?.write(call.py)?)
        })
    }
}

methods! { |call|
    /// Removes a rigid or soft body, with its colliders, joints and name.
    fn remove_body(body: BodyId) => {
        call.world.remove_body(body)?;
        if call.names.body_name(body).is_some() {
            Arc::make_mut(call.names).forget_body(body);
        }
    };

    /// A body as it is now.
    fn body(body: BodyId) => call.view().body(body)?;
    /// The id of every body, rigid or soft, in order.
    fn body_ids() => call.view().body_ids();
    /// The ids of the bodies that the last step moved.
    fn moved_body_ids() => call.view().moved_body_ids();
    /// The id of each name, also of a body that its scene has yet to spawn.
    fn body_names() => {
        Map(call.names.body_names().map(|(id, name)| (name.to_owned(), id)).collect())
    };
    /// The name of a body, if it has one.
    fn body_name(body: Expected) => call.names.body_name(body.0).map(str::to_owned);
    /// The lowest and the highest corner of the box round a body's enabled colliders, if it has
    /// any.
    fn body_bounds(body: BodyId) => call.view().body_bounds(body)?;

    /// A row for each of some bodies, or of `body_ids`: 3 of position, 4 of rotation, 3 of velocity
    /// and 3 of angular velocity.
    fn motions(; bodies: Vec<BodyId>) => call.motions(bodies, 0..MOTION_LENGTH)?;
    /// The first 7 columns of `motions`: position and rotation.
    fn poses(; bodies: Vec<BodyId>) => call.motions(bodies, 0..7)?;
    /// The last 6 columns of `motions`: velocity and angular velocity.
    fn velocities(; bodies: Vec<BodyId>) => call.motions(bodies, 7..MOTION_LENGTH)?;

    /// Puts a body somewhere at once, meeting nothing on the way. What is not given stays as it is.
    /// A `Pose`, or a row of `poses`, may take the place of the position and the rotation.
    fn set_pose(body: BodyId; position: Place, rotation: [Number; 4]) => {
        call.edit(body, BodyEdit::Pose(call.pose(body, position, rotation)?))?
    };
    /// Has the next step carry a kinematic body somewhere, pushing what is in the way. It
    /// takes what `set_pose` takes.
    fn move_to(body: BodyId; position: Place, rotation: [Number; 4]) => {
        call.edit(body, BodyEdit::MoveTo(call.pose(body, position, rotation)?))?
    };
    /// Sets the velocity of a body's centre of mass.
    fn set_velocity(body: BodyId, velocity: Vector) => {
        call.edit(body, BodyEdit::Velocity(velocity))?
    };
    /// Sets a body's spin, about world axes.
    fn set_angular_velocity(body: BodyId, angular_velocity: Vector) => {
        call.edit(body, BodyEdit::AngularVelocity(angular_velocity))?
    };
    /// Makes a body "static", "kinematic" or "dynamic".
    fn set_kind(body: BodyId, kind: BodyKind) => call.edit(body, BodyEdit::Kind(kind))?;
    /// Gives a body a mass in kilograms, a `MassProperties`, or with None that of its colliders.
    fn set_mass(body: BodyId, mass: Mass) => call.edit(body, BodyEdit::Mass(mass))?;
    /// Sets the rates at which a body's velocity and spin decay, per second.
    fn set_damping(body: BodyId, linear: Number, angular: Number) => {
        call.edit(body, BodyEdit::Damping(linear, angular))?
    };
    /// Sets the multiple of gravity that a body feels.
    fn set_gravity_scale(body: BodyId, scale: Number) => {
        call.edit(body, BodyEdit::GravityScale(scale))?
    };
    /// Sets the world axes that a body may not move along, and those that it may not turn about.
    fn set_locks(body: BodyId, position: [bool; 3], rotation: [bool; 3]) => {
        call.edit(body, BodyEdit::Locks(Locks { linear: position, angular: rotation }))?
    };
    /// Sets whether a body is swept as closely as a bullet needs.
    fn set_ccd(body: BodyId, on: bool) => call.edit(body, BodyEdit::Ccd(on))?;
    /// Sets whether one-way platforms let a body fall through.
    fn set_drops_through(body: BodyId, on: bool) => call.edit(body, BodyEdit::DropsThrough(on))?;
    /// Sets whether a body stays awake however still it is.
    fn set_never_sleep(body: BodyId, on: bool) => call.edit(body, BodyEdit::NeverSleep(on))?;
    /// A disabled body stands still, meets nothing, and its joints do nothing.
    fn set_enabled(body: BodyId, on: bool) => call.edit(body, BodyEdit::Enabled(on))?;
    /// Sets a number for your own use, which is saved but not hashed.
    fn set_tag(body: BodyId, tag: u64) => call.edit(body, BodyEdit::Tag(tag))?;
    /// Wakes a body and its island.
    fn wake(body: BodyId) => call.edit(body, BodyEdit::Wake)?;
    /// Stops two bodies from colliding with, or sensing, each other; or lets them again.
    fn set_excluded(bodies: [BodyId; 2], on: bool) => call.world.set_excluded(bodies, on)?;

    /// Pushes a body through the next step, at its centre of mass or at a point in the world.
    fn apply_force(body: BodyId, force: Vector; point: Vector) => {
        call.push(body, point.map_or(Push::Force(force), |point| Push::ForceAt(force, point)))?
    };
    /// Turns a body through the next step.
    fn apply_torque(body: BodyId, torque: Vector) => call.push(body, Push::Torque(torque))?;
    /// Accelerates a body through the next step, whatever its mass.
    fn apply_acceleration(body: BodyId, acceleration: Vector) => {
        call.push(body, Push::Acceleration(acceleration))?
    };
    /// Strikes a body at once, at its centre of mass or at a point in the world.
    fn apply_impulse(body: BodyId, impulse: Vector; point: Vector) => {
        call.push(body, point.map_or(Push::Impulse(impulse), |at| Push::ImpulseAt(impulse, at)))?
    };
    /// Spins a body at once, in newton metre seconds.
    fn apply_angular_impulse(body: BodyId, impulse: Vector) => {
        call.push(body, Push::AngularImpulse(impulse))?
    };
    /// Adds to a body's velocity at once.
    fn add_velocity(body: BodyId, velocity: Vector) => call.push(body, Push::Velocity(velocity))?;

    /// Adds a collider, or just a shape, to a body, and works out the body's mass again.
    fn add_collider(body: BodyId, collider: Collider) => call.world.add_collider(body, &collider)?;
    /// Changes fields of a `Collider`.
    fn update_collider(collider: ColliderId; **changes) => {
        let changed = call.apply(call.view().collider(collider)?, changes)?;
        call.world.set_collider(collider, &changed)?
    };
    /// Removes a collider. A dynamic body must be left with some mass.
    fn remove_collider(collider: ColliderId) => call.world.remove_collider(collider)?;
    /// A collider as it is now. Its shape is a `Geometry`.
    fn collider(collider: ColliderId) => call.view().collider(collider)?;
    /// The ids of a body's colliders, in the order that they were added.
    fn collider_ids(body: BodyId) => {
        Vec::from_iter(call.view().colliders(body).into_iter().map(|(id, _)| id))
    };
}
