//! Carries a replay over to this simulation version.

use std::io::Write;

use instep::{BodyId, Heap, Scalar, World};

use crate::error::Error;
use crate::files::Recorder;
use crate::log::note_game_hash;
use crate::player::Player;
use crate::replay::Replay;

/// How far a new recording is from the old one, judged at the old one's keyframes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drift {
    /// How many keyframes there were to compare, besides the start.
    pub keyframes: u64,
    /// The furthest that a body is from where it was, in metres.
    pub distance: f64,
    /// That body and the step count, unless none has moved.
    pub furthest: Option<(BodyId, u64)>,
    /// The most that a body is turned from how it was, in radians.
    pub angle: f64,
    /// How many changes were left out because the world refused them, such as edits of a joint
    /// that now breaks sooner.
    pub refused: u64,
}

/// Plays a replay's changes from its start under this simulation version, and records that.
/// Inputs are carried over, and so is the game hash of any step whose own hash is the same.
/// `progress` is called after each step.
///
/// # Errors
/// If this is not a replay in the scalar `R`, or writing fails.
#[inline(never)]
pub fn rerecord<R: Scalar>(
    old: &Replay,
    writer: &mut dyn Write,
    progress: &mut dyn FnMut(),
) -> Result<Drift, Error> {
    old.require_playable()?;
    let (mut player, mut drift) = (Player::<R>::new(old)?, Drift::default());
    let mut recorder = Recorder::start(&mut player.world, writer)?;
    for frame in old.frames().iter().skip(1) {
        player.play(frame)?;
        if let Some(hash) = frame.game_hash().filter(|_| frame.hash() == player.world.hash()) {
            note_game_hash(&mut player.world, hash)?;
        }
        recorder.confirm_all(&mut player.world)?;
        if let Some(keyframe) = player.keyframe(frame)? {
            drift.measure(keyframe.world(), &player.world);
        }
        progress();
    }
    recorder.finish(&mut player.world)?;
    Ok(Drift { refused: player.refused, ..drift })
}

impl Drift {
    fn measure<R: Scalar>(&mut self, old: &World<R, Heap>, new: &World<R, Heap>) {
        self.keyframes += 1;
        for (old, now) in old.bodies().filter_map(|body| Some((body, new.body(body.id()).ok()?))) {
            let distance = (now.position() - old.position()).length().to_f64();
            if distance > self.distance {
                (self.distance, self.furthest) = (distance, Some((now.id(), new.step_count())));
            }
            if now.rotation() != old.rotation() {
                let turn = (now.rotation() * old.rotation().inverse()).to_scaled_axis();
                self.angle = self.angle.max(turn.length().to_f64());
            }
        }
    }
}
