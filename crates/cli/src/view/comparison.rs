//! Finds where two runs part, and which body is behind it.

use std::collections::BTreeSet;

use instep_interface::{BodyId, BodyState, Vector, View};
use instep_math::Vec3;

use super::recording::Parting;
use super::source::Run;
use super::world::{self, wide};

/// The most bodies that the text about a parting names.
const MOST_NAMED: usize = 3;
/// Bodies that differ by this share of the greatest difference lead together, as all do when gravity changes.
const TIE: f64 = 0.99;

#[derive(Default)]
pub(super) struct Comparison {
    /// The steps that both runs have had so far.
    pub(super) compared: u64,
    hashes_part: Option<u64>,
    /// This comes later if the first difference is one that bodies do not show, such as a setting.
    bodies_part: Option<Divergence>,
}

/// The first step at which bodies differ.
struct Divergence {
    step: u64,
    /// In order of id.
    bodies: Vec<BodyId>,
    /// Those of them that the difference comes from. Never empty.
    leaders: Vec<BodyId>,
}

impl Comparison {
    /// Compares two runs that are both at this step, and says whether their hashes first part here.
    pub(super) fn look(&mut self, runs: &[Run], step: u64) -> bool {
        let [a, b] = runs else { return false };
        if self.bodies_part.is_some() || a.step != step || b.step != step {
            return false;
        }
        self.compared += 1;
        if a.hash() == b.hash() {
            return false;
        }
        let worlds = [a.world(), b.world()];
        let [first, second] = worlds.map(world::digests);
        let all: BTreeSet<BodyId> = first.keys().chain(second.keys()).copied().collect();
        let bodies: Vec<BodyId> =
            all.into_iter().filter(|body| first.get(body) != second.get(body)).collect();
        if !bodies.is_empty() {
            self.bodies_part = Some(Divergence { step, leaders: leaders(worlds, &bodies), bodies });
        }
        *self.hashes_part.get_or_insert(step) == step
    }

    pub(super) fn parting(&self, runs: &[Run]) -> Option<Parting> {
        let step = self.hashes_part?;
        let Some(Divergence { step: later, bodies, leaders }) = &self.bodies_part else {
            let text = format!("The hashes part at step {step}, though every body moves alike.");
            return Some(Parting { step, bodies: Vec::new(), leaders: Vec::new(), text });
        };
        let mut names: Vec<String> =
            leaders.iter().take(MOST_NAMED).map(|&body| name(runs, body)).collect();
        if bodies.len() > names.len() {
            names.push(format!("and {} more", bodies.len() - names.len()));
        }
        let when =
            if *later == step { String::new() } else { format!(", and bodies at step {later}") };
        let indices = |bodies: &[BodyId]| bodies.iter().map(|body| body.index()).collect();
        Some(Parting {
            step,
            bodies: indices(bodies),
            leaders: indices(leaders),
            text: format!("The runs part at step {step}{when}: {}", names.join(", ")),
        })
    }
}

/// Only one of the runs may know it: the other may be a replay, or lack the body.
fn name(runs: &[Run], body: BodyId) -> String {
    runs.iter().find(|run| run.has_name(body)).unwrap_or(&runs[0]).name(body)
}

/// Of the bodies that differ, those that were set up differently, or else those pushed hardest.
fn leaders(worlds: [View<'_>; 2], bodies: &[BodyId]) -> Vec<BodyId> {
    let edited: Vec<_> = bodies.iter().copied().filter(|&id| !is_set_alike(worlds, id)).collect();
    let suspects = if edited.is_empty() { bodies } else { &edited };
    let impulses: Vec<f64> = suspects.iter().map(|&id| impulse_between(worlds, id)).collect();
    let least = TIE * impulses.iter().copied().fold(0.0, f64::max);
    let ranked = suspects.iter().zip(impulses);
    ranked.filter(|(_, impulse)| impulse.total_cmp(&least).is_ge()).map(|(&id, _)| id).collect()
}

/// Whether all is equal that a user sets on a body and no step changes.
fn is_set_alike(worlds: [View<'_>; 2], id: BodyId) -> bool {
    let [first, second] = worlds.map(|world| {
        let body = world.body(id).ok()?;
        Some((
            (body.kind, body.mass, body.locks, body.gravity_scale),
            (body.linear_damping, body.angular_damping),
            world.colliders(id).into_iter().map(|(_, collider)| collider).collect::<Vec<_>>(),
            world.character(id).ok().map(|character| character.controls),
            world.vehicle(id).ok().map(|vehicle| vehicle.definition),
            world.soft_body(id).ok().map(|soft| soft.properties),
        ))
    });
    first == second
}

/// Roughly the impulse, in N·s, that takes a body from its state in one world to that in the other within a step:
/// `m (|Δv| + |Δx| / h)`, with turning counted at the radius of gyration.
///
/// By momentum and not by speed, since a light body that a pushed one strikes flies off faster than it. The result is
/// infinite for a body that no impulse could have moved.
fn impulse_between(worlds: [View<'_>; 2], id: BodyId) -> f64 {
    let rate = f64::from(worlds[0].settings().rate);
    if let Ok(soft) = worlds[0].soft_body(id) {
        let speed = mean_gap(worlds.map(|world| world.particle_velocities(id).unwrap_or_default()));
        let shift = mean_gap(worlds.map(|world| world.particle_positions(id).unwrap_or_default()));
        return soft.mass.to_f64() * (speed + rate * shift);
    }
    let [Ok(a @ BodyState { mass: Some(mass), .. }), Ok(b)] = worlds.map(|world| world.body(id))
    else {
        return f64::INFINITY;
    };
    let (here, there) = (a.pose.to_f64(), b.pose.to_f64());
    let [x, y, z, _] = (here.rotation.conjugate() * there.rotation).to_array();
    // The vector part of a quaternion is the sine of half its angle.
    let angle = 2.0 * Vec3::new(x, y, z).length();
    let linear = gap(a.velocity, b.velocity) + rate * here.position.distance(there.position);
    let angular = gap(a.angular_velocity, b.angular_velocity) + rate * angle;
    mass.mass.to_f64() * (linear + wide(mass.radii).max_element() * angular)
}

fn gap(a: Vector, b: Vector) -> f64 {
    wide(a).distance(wide(b))
}

fn mean_gap([a, b]: [Vec<Vector>; 2]) -> f64 {
    a.iter().zip(&b).map(|(&a, &b)| gap(a, b)).sum::<f64>() / a.len().max(1) as f64
}
