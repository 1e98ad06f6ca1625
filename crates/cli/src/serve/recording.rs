//! `start_recording` and `stop_recording`.
//!
//! A replay gathers in memory, so that no step can fail on a disk, and is written whole at the end.

use std::path::{Path, PathBuf};

use instep_import::live::Whole;
use instep_interface::{Code, Error, KEYFRAME_INTERVAL, World};
use serde::Deserialize;
use serde_json::{Value, json};

use super::failure::{Failure, Kind, within};
use super::folder::Folder;
use super::rpc::{Json, Outcome};
use super::saves::moment;
use super::session::Session;
use crate::console::Console;
use crate::inputs::Inputs;
use crate::output::Output;
use crate::reading::has_extension;
use crate::signals::Hold;

/// About what a push or a drive takes in a replay.
const CHANGE_BYTES: usize = 32;

pub(super) struct Recording {
    path: PathBuf,
    bytes: Vec<u8>,
    /// The steps from one keyframe to the next, or 0.
    interval: u64,
    /// About how many more wait in the world for the next step.
    waiting: usize,
    /// Why it takes no more steps, once it does not.
    ended: Option<String>,
    /// Ctrl-C waits until it is written.
    hold: Hold,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Start {
    path: PathBuf,
    keyframes: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stop {
    /// In place of the first, as when that can no longer be written.
    path: Option<PathBuf>,
}

pub(super) fn start(session: &mut Session, Start { path, keyframes }: Start) -> Outcome {
    if session.recording.is_some() {
        return Err(Failure::coded(Code::AlreadyRecording, "a recording has yet to be stopped"));
    }
    let path = writable(session, &path)?;
    let hold = Hold::new().map_err(|error| Kind::Internal.because(error))?;
    let interval = keyframes.map_or(KEYFRAME_INTERVAL, |steps| steps.0.into());
    session.world.start_recording(interval)?;
    session.recording =
        Some(Recording { path, bytes: Vec::new(), interval, waiting: 0, ended: None, hold });
    confirm(session, 0);
    moment(session)
}

pub(super) fn stop(session: &mut Session, Stop { path }: Stop) -> Outcome {
    let summary = write(session, path.as_deref())?;
    session.recording = None;
    Json::of(&summary)
}

/// Takes the steps so far out of the world. Changes of about `size` bytes have been made.
///
/// At its limit the recording ends and the world goes on, as other clients may be relying on it.
pub(super) fn confirm(session: &mut Session, size: usize) {
    let Session {
        recording: Some(recording @ Recording { ended: None, .. }), world, rules, ..
    } = session
    else {
        return;
    };
    if let Err(error) = recording.gather(world, size) {
        recording.end(world, error.to_string());
    } else if recording.bytes.len() + recording.waiting > rules.max_recording {
        recording.end(world, format!("it reached the limit of {} MiB", rules.max_recording >> 20));
    }
}

/// Refuses `steps`, each with so many `changes`, that alone would outgrow a recording. Its limit is otherwise
/// looked at only between requests.
pub(super) fn check_room(session: &Session, steps: u32, changes: usize) -> Result<(), Failure> {
    let Some(Recording { interval, ended: None, .. }) = session.recording else { return Ok(()) };
    let keyframes = match u64::from(steps).checked_div(interval) {
        Some(count @ 2..) => session.view().to_bytes().len().saturating_mul(count as usize),
        _ => 0,
    };
    let bytes = keyframes.saturating_add(steps as usize * changes * CHANGE_BYTES);
    within(bytes, session.rules.max_recording, "bytes recorded by one request")
}

pub(super) fn is_interrupted(session: &Session) -> bool {
    session.recording.as_ref().is_some_and(|recording| recording.hold.has_signal())
}

/// Writes any recording, as the server ends.
pub(super) fn close(session: &mut Session, console: &Console) -> anyhow::Result<()> {
    let Some(recording) = &session.recording else { return Ok(()) };
    if let Some(cause) = &recording.ended {
        console.warn(format_args!("the recording ended early: {cause}"));
    }
    let outcome = write(session, None).map(drop).map_err(anyhow::Error::from);
    // The signal will end the program before the error could be passed up.
    if let (Err(error), true) = (&outcome, is_interrupted(session)) {
        console.complain(error);
    }
    outcome
}

/// All that can be known is checked before the recording ends. If the disk fails even so, it is kept.
fn write(session: &mut Session, path: Option<&Path>) -> Result<Value, Failure> {
    let idle = || Failure::coded(Code::NotRecording, "the world is not being recorded");
    let first = &session.recording.as_ref().ok_or_else(idle)?.path;
    let path = writable(session, path.unwrap_or(first))?;
    let recording = session.recording.as_mut().ok_or_else(idle)?;
    let early_end = recording.ended.clone();
    recording.end(&mut session.world, "it could not be written".into());
    let written = Output::unchecked(&path).write_all(&recording.bytes);
    written.map_err(|error| Failure::coded(Code::Io, format_args!("{error:#}")))?;
    (recording.path, recording.ended) = (path, early_end);
    Ok(recording.summary(&session.rules.folder))
}

/// Where a client's path leads, if a replay may be written there and can be.
fn writable(session: &Session, given: &Path) -> Result<PathBuf, Failure> {
    let path = session.rules.folder.resolve(given)?;
    let target = path.canonicalize().unwrap_or_else(|_| path.clone());
    let inputs = Inputs::new(session.source.files.iter().cloned().collect());
    let refusal = if !has_extension(&target, "replay") {
        // So no client can replace a scene, a script or any other kind of file.
        Kind::Forbidden.because("a replay's name must end in .replay")
    } else if target.exists() && !target.is_file() {
        Kind::Forbidden.because("it is not a plain file")
    } else if !inputs.is_ok_and(|inputs| !inputs.include(&target)) {
        Kind::Forbidden.because("it is the same file as one that the world was made from")
    } else if let Err(error) = tempfile::tempfile_in(target.parent().unwrap_or(&target)) {
        Failure::coded(Code::Io, error)
    } else {
        return Ok(path);
    };
    Err(refusal.at(format_args!("cannot write {}", given.display())))
}

impl Recording {
    pub(super) fn summary(&self, folder: &Folder) -> Value {
        json!({ "path": folder.spell(&self.path), "bytes": self.bytes.len(), "ended": self.ended })
    }

    fn gather(&mut self, world: &mut World, size: usize) -> Result<(), Error> {
        let bytes = world.confirm_recording(u64::MAX)?;
        self.waiting = if bytes.is_empty() { self.waiting + size } else { 0 };
        self.bytes.extend(bytes);
        Ok(())
    }

    fn end(&mut self, world: &mut World, cause: String) {
        if self.ended.is_none() {
            // Without its last bytes a replay is cut short, and still verifies as far as it goes.
            self.bytes.extend(world.finish_recording().unwrap_or_default());
            self.ended = Some(cause);
        }
    }
}
