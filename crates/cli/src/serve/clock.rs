//! `run` and `pause`: stepping in real time.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::failure::{Failure, Kind};
use super::rpc::{Json, Outcome};
use super::saves::moment;
use super::session::Session;
use super::values::Nothing;
use crate::console::Console;

/// Simulated seconds to a real one.
const SPEEDS: RangeInclusive<f64> = 0.001..=1000.0;

/// How far behind the world may fall and still catch up. Any more is given up, so that a long
/// request is not followed by a rush of steps.
const MAX_LAG: Duration = Duration::from_millis(100);

pub(super) struct Clock {
    /// When the next step is due, unless it is paused.
    due: Option<Instant>,
    speed: f64,
    /// The step count at which it pauses.
    until: Option<u64>,
    /// The refused step that paused it.
    fault: Option<Failure>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    speed: Option<f64>,
    until: Option<u64>,
}

pub(super) fn run(session: &mut Session, Run { speed, until }: Run) -> Outcome {
    let speed = speed.unwrap_or(1.0);
    if !SPEEDS.contains(&speed) {
        let (least, most) = SPEEDS.into_inner();
        return Err(Kind::InvalidParams.because(format_args!("`speed` must be {least} to {most}")));
    }
    let first = Instant::now() + period(session, speed);
    // So a client that keeps calling this does not keep the step from coming.
    let due = session.clock.due.map_or(first, |due| due.min(first));
    session.clock = Clock { due: Some(due), speed, until, fault: None };
    moment(session)
}

pub(super) fn pause(session: &mut Session, Nothing {}: Nothing) -> Outcome {
    session.clock.due = None;
    moment(session)
}

/// Takes a step if one is due. Returns the time until the next, unless it is paused.
pub(super) fn tick(session: &mut Session, console: &Console) -> Option<Duration> {
    let (due, now) = (session.clock.due?, Instant::now());
    if session.clock.until.is_some_and(|until| session.view().step_count() >= until) {
        session.clock.due = None;
        return None;
    }
    if now < due {
        return Some(due - now);
    }
    let outcome = session.atomically(0, |session| {
        session.advance()?;
        Json::empty()
    });
    session.events.settle(outcome.is_ok());
    if let Err(failure) = outcome {
        console.warn(format_args!("paused: {failure}"));
        (session.clock.due, session.clock.fault) = (None, Some(failure));
        return None;
    }
    let next = now - (now - due).min(MAX_LAG) + period(session, session.clock.speed);
    session.clock.due = Some(next);
    Some(next.saturating_duration_since(Instant::now()))
}

fn period(session: &Session, speed: f64) -> Duration {
    Duration::from_secs_f64(1.0 / (f64::from(session.view().settings().rate) * speed))
}

impl Clock {
    pub(super) fn due(&self) -> Option<Instant> {
        self.due
    }

    pub(super) fn is_running(&self) -> bool {
        self.due.is_some()
    }

    pub(super) fn speed(&self) -> f64 {
        self.speed
    }

    /// For when the world has left the state in which it was refused.
    pub(super) fn forget_fault(&mut self) {
        self.fault = None;
    }

    pub(super) fn fault(&self) -> Option<&Failure> {
        self.fault.as_ref()
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self { due: None, speed: 1.0, until: None, fault: None }
    }
}
