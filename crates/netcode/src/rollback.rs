//! All that joins Instep to ggrs: saving, loading and advancing when it asks.

use std::net::SocketAddr;

use anyhow::{Context, Result};
use ggrs::{Config, GgrsRequest, PredictRepeatLast};
use instep::fixed::{History, World, vec3};
use instep::math::Digest;
use instep_replay::{note_game_hash, note_input};

use crate::game::{Buttons, Match};

/// The most frames that a peer runs ahead of what it knows.
pub(crate) const PREDICTION: usize = 8;

pub(crate) enum Netcode {}

impl Config for Netcode {
    type Input = Buttons;
    type InputPredictor = PredictRepeatLast;
    /// The world goes in a [`History`] instead, which reuses its memory.
    type State = Match;
    type Address = SocketAddr;
}

/// A game whose frame number is its world's step count.
pub(crate) struct Game {
    pub(crate) world: World,
    pub(crate) state: Match,
    /// Longer than rollback needs, so that it still holds the frame of a desync when word of it comes.
    pub(crate) history: Box<History<64>>,
    pub(crate) rollbacks: u32,
    pub(crate) frames_replayed: u64,
    /// A frame in which this peer alone pushes a crate, to show what a desync does.
    pub(crate) faulty_frame: Option<u64>,
}

impl Game {
    pub(crate) fn new() -> Result<Self> {
        let mut world = World::new();
        let state = Match::set_up(&mut world)?;
        let history = Box::default();
        Ok(Self { world, state, history, rollbacks: 0, frames_replayed: 0, faulty_frame: None })
    }

    pub(crate) fn handle(&mut self, request: GgrsRequest<Netcode>) -> Result<()> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                self.history.save(&self.world)?;
                // Without a checksum, ggrs has nothing to compare and never finds a desync.
                let checksum =
                    u128::from(self.world.hash()) << 64 | u128::from(Digest::of(&self.state));
                cell.save(frame, Some(self.state), Some(checksum));
            }
            GgrsRequest::LoadGameState { cell, frame } => {
                let step = u64::try_from(frame)?;
                self.rollbacks += 1;
                self.frames_replayed += self.world.step_count() - step;
                self.history.roll_back(&mut self.world, step)?;
                self.state = cell.load().context("the frame was saved without a state")?;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                let buttons = [inputs[0].0, inputs[1].0];
                note_input(&mut self.world, &postcard::to_allocvec(&buttons)?);
                if self.faulty_frame == Some(self.world.step_count()) {
                    push_a_crate(&mut self.world)?;
                }
                self.state.advance(&mut self.world, buttons)?;
                note_game_hash(&mut self.world, Digest::of(&self.state))?;
            }
        }
        Ok(())
    }
}

fn push_a_crate(world: &mut World) -> Result<()> {
    let body = world.bodies().find(|body| body.mass().is_some()).context("there is no crate")?.id();
    Ok(world.add_velocity(body, vec3!(1, 0, 0))?)
}

#[cfg(test)]
mod tests {
    use ggrs::{GgrsError, SessionBuilder};

    use super::*;

    /// In every frame ggrs goes back seven, plays them again, and compares the checksums.
    fn sync_test(mut meddle: impl FnMut(&mut Game)) -> Result<Game> {
        let mut session =
            SessionBuilder::<Netcode>::new().with_check_distance(7).start_synctest_session()?;
        let mut game = Game::new()?;
        for frame in 0..240 {
            for player in 0..2 {
                session.add_local_input(player, Buttons::of_bot(3, player, frame))?;
            }
            for request in session.advance_frame()? {
                game.handle(request)?;
                meddle(&mut game);
            }
        }
        Ok(game)
    }

    #[test]
    fn frames_that_are_played_again_have_the_same_checksums() {
        let game = sync_test(|_| {}).unwrap();
        assert!(game.rollbacks > 200);
        assert!(game.state.players.iter().all(|player| player.throws > 0));
    }

    #[test]
    fn a_push_that_is_not_played_again_is_caught() {
        let mut visits = 0;
        let outcome = sync_test(|game| {
            // A frame is rolled back once before it is first saved, so only the second visit counts.
            let is_there = game.world.step_count() == 50;
            visits += u32::from(is_there);
            if is_there && visits == 2 {
                let body = game.world.bodies().find(|body| body.mass().is_some()).unwrap().id();
                game.world.add_velocity(body, vec3!(0, 0.001, 0)).unwrap();
            }
        });
        let error = outcome.err().and_then(|error| error.downcast().ok());
        assert!(matches!(error, Some(GgrsError::MismatchedChecksum { .. })), "{error:?}");
    }
}
