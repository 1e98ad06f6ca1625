//! `drag` and `release`: a client pulls a point of a body toward a target, as a mouse does.
//!
//! A drag is no part of the world. Round each step it makes ordinary calls, which a replay holds,
//! and between steps it leaves nothing behind: so a saved state has no trace of one.

mod spring;

use std::collections::BTreeMap;

use instep_import::live::Label;
use instep_interface::{BodyId, BodyKind, Code, Error, Number, Vector, View, World};
use instep_math::Vec3;
use serde::Deserialize;

use super::failure::{Failure, Kind};
use super::rpc::{Json, Outcome};
use super::session::{ClientId, Session};
use super::values::Nothing;
use crate::rows::Exact;

/// How fast a particle is carried, in m/s. A pin is rigid, so this is all that makes it gentle.
const PARTICLE_SPEED: f64 = 5.0;

/// How far from the origin a point or a target may be on each axis, in metres, as for a body.
const MAX_COORDINATE: f64 = 1e6;

/// How far from a body's centre of mass it may be held, in metres: the size of the largest that moves.
const MAX_ARM: f64 = 250.0;

#[derive(Clone, Default)]
pub(super) struct Drags(BTreeMap<ClientId, Drag>);

#[derive(Clone, Copy)]
struct Drag {
    body: BodyId,
    grip: Grip,
    target: Vec3<f64>,
}

#[derive(Clone, Copy)]
enum Grip {
    /// In the body's own frame.
    Point(Vec3<f64>),
    Particle(u32),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pull {
    /// Takes hold of it. Without one, the client's drag gets a new target.
    body: Option<Label>,
    /// Where to take hold, in the world. By default, the centre of mass.
    point: Option<[Exact; 3]>,
    target: [Exact; 3],
}

pub(super) fn drag(session: &mut Session, Pull { body, point, target }: Pull) -> Outcome {
    let (point, target) = (point.map(place).transpose()?, place(target)?);
    let held = session.drags.0.get(&session.caller);
    let drag = match (body, point, held) {
        (Some(label), ..) => {
            let body = session.body(&label)?;
            Drag { body, grip: Grip::take(session.view(), body, point)?, target }
        }
        (None, Some(_), _) => return Err(Kind::InvalidParams.because("`point` needs a `body`")),
        (None, None, Some(&held)) => Drag { target, ..held },
        (None, None, None) => return Err(Kind::NotFound.because("nothing is being dragged")),
    };
    session.drags.0.insert(session.caller, drag);
    Json::empty()
}

pub(super) fn release(session: &mut Session, Nothing {}: Nothing) -> Outcome {
    session.drags.release(session.caller);
    Json::empty()
}

impl Drags {
    pub(super) fn release(&mut self, client: ClientId) {
        self.0.remove(&client);
    }

    /// Takes a step with every drag pulling. One that the world refuses, as when its body is gone, ends.
    pub(super) fn pull_through(
        &mut self,
        world: &mut World,
        step: impl FnOnce(&mut World) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut pins = Vec::new();
        self.0.retain(|_, drag| drag.pull(world, &mut pins).is_ok());
        let stepped = step(world);
        for (body, particle) in pins {
            // The scene may have removed the body just now.
            _ = world.release(body, particle);
        }
        stepped
    }
}

impl Drag {
    /// Adds any pin that it makes to `pins`.
    fn pull(&self, world: &mut World, pins: &mut Vec<(BodyId, u32)>) -> Result<(), Error> {
        let (view, settings) = (world.view(), world.view().settings());
        match self.grip {
            Grip::Point(local) => {
                let pushes = spring::pull(&view.body(self.body)?, local, self.target, &settings);
                pushes.iter().flatten().try_for_each(|push| world.push_body(self.body, push))
            }
            Grip::Particle(particle) => {
                // A pin that is not its own must be neither moved nor let go.
                if view.pins(self.body)?.iter().any(|pin| pin.particle == particle) {
                    return Ok(());
                }
                let now = vector(view.particle_positions(self.body)?[particle as usize]);
                let stride = PARTICLE_SPEED / f64::from(settings.rate);
                let next = now + (self.target - now).clamp_length_max(stride);
                world.pin_at(self.body, particle, None, &numbers(next))?;
                pins.push((self.body, particle));
                Ok(())
            }
        }
    }
}

impl Grip {
    fn take(world: View<'_>, id: BodyId, point: Option<Vec3<f64>>) -> Result<Self, Failure> {
        let body = world.body(id)?;
        let centre = vector(body.centre_of_mass);
        let point = point.unwrap_or(centre);
        if let Ok(positions) = world.particle_positions(id) {
            let pins = world.pins(id)?;
            let is_free =
                |&particle: &u32| pins.binary_search_by_key(&particle, |it| it.particle).is_err();
            let distance = |&particle: &u32| vector(positions[particle as usize]).distance(point);
            let free = (0..positions.len() as u32).filter(is_free);
            let nearest = free.min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let refusal = || Failure::coded(Code::NoParticle, "all its particles are pinned");
            nearest.map(Self::Particle).ok_or_else(refusal)
        } else if body.kind != BodyKind::Dynamic {
            Err(Failure::coded(Code::WrongBodyKind, "only a dynamic body can be dragged"))
        } else if point.distance(centre) > MAX_ARM {
            let cause = format_args!("the `point` must be within {MAX_ARM} m of the body's centre");
            Err(Failure::coded(Code::OutOfRange, cause))
        } else {
            Ok(Self::Point(body.pose.to_f64().inverse_transform_point(point)))
        }
    }
}

fn place(given: [Exact; 3]) -> Result<Vec3<f64>, Failure> {
    let place = Vec3::from_array(given.map(Exact::to_f64));
    if place.abs().max_element() > MAX_COORDINATE {
        let cause = format_args!("a place must be within {MAX_COORDINATE} m on each axis");
        return Err(Failure::coded(Code::OutOfRange, cause));
    }
    Ok(place)
}

fn vector(numbers: Vector) -> Vec3<f64> {
    Vec3::from_array(numbers.map(Number::to_f64))
}

fn numbers(vector: Vec3<f64>) -> Vector {
    vector.to_array().map(Number::from)
}
