//! Moves the characters, at the end of a step.
//!
//! Until then the solver has had a `proxy` of each. The `controller` finds each one's move, from its
//! `footing`, the `movers` that push it, and its `slide` along the `planes` of what `probe` finds around
//! its capsule. This file makes that move, and pushes what is in the way.

mod controller;
mod footing;
mod movers;
mod planes;
mod probe;
pub(super) mod proxy;
mod slide;

use instep_math::{Pose, Quat, Vec3};
use instep_solver::{Scalar, unlocked};
use instep_store::Buffer;

use self::controller::{Controller, Move};
use self::movers::Movers;
use self::probe::{Obstacle, Probe, Unseen};
use self::proxy::{Proxy, Shove};
use crate::base::error::reserved;
use crate::base::id::{BodyId, ColliderId};
use crate::base::storage::Storage;
use crate::base::tolerance::{CORE_GAP, PLANE_SLOP};
use crate::definitions::{CharacterState, Event};
use crate::edit::editor::Editor;
use crate::index::Index;
use crate::index::filter::pair_filter;
use crate::index::scene::scene;
use crate::state::Objects;

/// Moves each character through the world as the step has left it, and as those before it have.
#[inline(never)]
pub(super) fn move_characters<R: Scalar, S: Storage>(
    mut editor: Editor<'_, R, S>,
    mut proxies: &[Proxy<R>],
    events: &mut impl Buffer<Event<R>>,
) {
    let settings = editor.objects.rules.settings();
    let (step, furthest) =
        (settings.time_step(), Movers::survey(editor.objects, &editor.index.awake.bodies));
    for place in 0..editor.objects.characters.len() {
        let proxy = proxies.first().filter(|proxy| proxy.place as usize == place);
        proxies = proxies.get(usize::from(proxy.is_some())..).unwrap_or_default();
        let objects = &*editor.objects;
        let Some(mut character) = objects.characters.get(place).copied() else { continue };
        let (scene, filter) = (scene!(objects, editor.index), pair_filter!(objects));
        let (Some(body), Some(probe)) =
            (objects.solver_body(character.body), Probe::new(scene, &filter, character.body))
        else {
            continue;
        };
        let (up, centre) = (probe.capsule.up, probe.pose(Vec3::ZERO).position);
        let unseen = proxy.map_or(Unseen::NOTHING, Proxy::unseen);
        let probe = Probe { movers: Movers::new(objects, furthest), unseen, ..probe };
        let shove = proxy.map_or(Shove::NONE, |proxy| proxy.shove);
        let controller = Controller::new(
            probe,
            (&settings, step),
            body,
            character.controls,
            &objects.characters,
        );
        let moved = controller.step(&mut character, shove);
        // Another character that it is about to be thrown against must be awake to give way.
        let others =
            (matches!(shove, Shove::Carried(_)) || character.skid != Vec3::ZERO).then(|| {
                let is_character = |body| objects.character(body).is_ok();
                controller.probe.obstacles_of(
                    &is_character,
                    moved.end.shift,
                    character.skid.length() * step,
                )
            });
        character.is_crushed |=
            proxy.is_some_and(|proxy| proxy.squeeze > character.controls.crush_force);
        if character.is_crushed {
            // Asleep, it would no longer feel its load.
            editor.wake(character.body.index());
        }

        for obstacle in moved.end.obstacles.iter().filter(|obstacle| obstacle.is_dynamic) {
            push_obstacle(&mut editor, &character, obstacle, up);
        }
        others
            .iter()
            .flat_map(|others| others.iter())
            .for_each(|other| editor.wake(other.collider.body().index()));
        if moved.end.shift != Vec3::ZERO || moved.turn != R::ZERO {
            place_body(&mut editor, character.body, &moved, (centre, up), events);
        }
        if let Some(stored) = editor.objects.characters.get_mut(place) {
            *stored = character;
        }
    }
}

/// Brings a body in the way up to the character's pace, by at most `Δv = F h / m`.
fn push_obstacle<R: Scalar, S: Storage>(
    editor: &mut Editor<'_, R, S>,
    character: &CharacterState<R>,
    obstacle: &Obstacle<R>,
    up: Vec3<R>,
) -> Option<()> {
    let id = obstacle.collider.body();
    if character.ground.is_some_and(|ground| ground.collider.body() == id) {
        return None;
    }
    let away = -obstacle.normal.reject_from_normalized(up).try_normalize()?;
    let impulse = character.controls.push_force / editor.objects.rules.rate();
    let (_, body) = editor.body_mut(id).ok()?;
    let pace = character.controls.walk.dot(away);
    let lag = pace + character.drift.dot(away)
        - body.velocity_at(obstacle.point - body.pose().position).dot(away);
    let change = lag.min(impulse.saturating_div(body.mass().mass));
    (pace > R::of(PLANE_SLOP) && change > R::ZERO).then(|| body.add_velocity(away * change))?;
    let reaction = -away * change.saturating_mul(body.mass().mass).min(impulse);
    editor.wake(id.index());
    let (_, ground) = editor.body_mut(character.ground?.collider.body()).ok()?;
    ground.apply_impulse(reaction);
    Some(())
}

/// Moves a character's body, or disables it if that would take it out of bounds. It turns about the line
/// through the `centre` of its capsule.
fn place_body<R: Scalar, S: Storage>(
    editor: &mut Editor<'_, R, S>,
    id: BodyId,
    moved: &Move<R>,
    (centre, up): (Vec3<R>, Vec3<R>),
    events: &mut impl Buffer<Event<R>>,
) -> Option<()> {
    let (body, solver_body) = editor.body_mut(id).ok()?;
    let mut pose = body.pose;
    if moved.turn != R::ZERO {
        let free = unlocked(Vec3::splat(moved.turn), solver_body.locks().angular);
        let turn = Quat::from_scaled_axis(up.component_mul(free));
        pose = Pose::new(
            centre + turn * (pose.position - centre),
            (turn * pose.rotation).renormalize(),
        );
    }
    pose.position += moved.end.shift;
    if !editor.objects.rules.bounds().contains_point(pose.position) {
        reserved(events.push(Event::LeftBounds(id)));
        editor.set_enabled(id, false);
        return None;
    }
    // One that only rides a raft lets the raft come to rest.
    if (moved.end.shift - moved.ridden).abs().max_element() > R::of(PLANE_SLOP)
        || moved.ridden == Vec3::ZERO
    {
        editor.wake_with_neighbours(id);
    }
    let (body, solver_body) = editor.body_mut(id).ok()?;
    (body.pose, body.is_led) = (pose, true);
    solver_body.set_pose(body.centre());
    let body = editor.objects.bodies.get(id)?;
    let colliders = editor.objects.colliders.of(body);
    colliders.for_each(|(slot, record)| editor.index.follow_further(slot, record, &body.pose));
    Some(())
}

/// What would keep a character from growing to a `height` on the spot.
pub(crate) fn overhead<R: Scalar, S: Storage>(
    objects: &Objects<R, S>,
    index: &Index<R, S>,
    id: BodyId,
    height: R,
) -> Option<ColliderId> {
    let filter = pair_filter!(objects);
    let probe = Probe::new(scene!(objects, index), &filter, id)?;
    let growth = Some(height - probe.capsule.height()).filter(|&growth| growth > R::ZERO)?;
    probe.sweep(Vec3::ZERO, probe.capsule.up * growth, R::of(CORE_GAP)).map(|stop| stop.collider)
}
