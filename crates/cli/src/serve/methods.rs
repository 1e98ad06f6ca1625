//! The table of methods.

use std::time::Instant;

use serde::de::DeserializeOwned;

use super::failure::{Failure, Kind};
use super::rpc::{Call, Outcome};
use super::session::{ClientId, Session};
use super::{clock, drag, edit, folder, imu, load, read, recording, saves, status, step};

/// How many bytes of faulty parameters an error repeats.
const EXCERPT: usize = 48;

type Method = fn(&mut Session, &str) -> Outcome;

/// A `simple` method checks all before it changes anything. A `compound` one is rolled back.
const METHODS: &[(&str, Method)] = &[
    ("step", |session, params| compound(session, params, step::step)),
    ("read", |session, params| simple(session, params, read::read)),
    ("change", |session, params| compound(session, params, edit::change)),
    ("add", |session, params| compound(session, params, edit::add)),
    ("load", |session, params| simple(session, params, load::load)),
    ("scenes", |session, params| simple(session, params, folder::scenes)),
    ("status", |session, params| simple(session, params, status::status)),
    ("mount_imu", |session, params| simple(session, params, imu::mount)),
    ("unmount_imu", |session, params| simple(session, params, imu::unmount)),
    ("save", |session, params| simple(session, params, saves::save)),
    ("restore", |session, params| simple(session, params, saves::restore)),
    ("forget", |session, params| simple(session, params, saves::forget)),
    ("reset", |session, params| simple(session, params, saves::reset)),
    ("start_recording", |session, params| simple(session, params, recording::start)),
    ("stop_recording", |session, params| simple(session, params, recording::stop)),
    ("run", |session, params| simple(session, params, clock::run)),
    ("pause", |session, params| simple(session, params, clock::pause)),
    ("drag", |session, params| simple(session, params, drag::drag)),
    ("release", |session, params| simple(session, params, drag::release)),
];

/// All that may be asked of an embedded server. Its program keeps time, ids and files to itself.
const EMBEDDED: [&str; 5] = ["read", "scenes", "status", "drag", "release"];

/// The time limit runs from when the call's message `began`.
pub(super) fn call(
    session: &mut Session,
    client: ClientId,
    call: &Call,
    began: Instant,
) -> Outcome {
    let Some((_, method)) = METHODS.iter().find(|(name, _)| *name == call.method) else {
        let names = Vec::from_iter(METHODS.iter().map(|(name, _)| *name)).join(", ");
        let cause = format_args!("unknown method `{}`, expected one of {names}", call.method);
        return Err(Kind::NoMethod.because(cause));
    };
    if session.rules.is_embedded && !EMBEDDED.contains(&&*call.method) {
        let cause = format_args!("only the program that shows this world can `{}`", call.method);
        return Err(Kind::Forbidden.because(cause));
    }
    (session.caller, session.began) = (client, began);
    let outcome = method(session, &call.params);
    session.events.settle(outcome.is_ok());
    outcome
}

fn simple<P: DeserializeOwned>(
    session: &mut Session,
    params: &str,
    method: fn(&mut Session, P) -> Outcome,
) -> Outcome {
    method(session, parse(params)?)
}

fn compound<P: DeserializeOwned>(
    session: &mut Session,
    params: &str,
    method: fn(&mut Session, P) -> Outcome,
) -> Outcome {
    let parsed = parse(params)?;
    session.atomically(params.len(), |session| method(session, parsed))
}

fn parse<P: DeserializeOwned>(params: &str) -> Result<P, Failure> {
    serde_json::from_str(params).map_err(|error| {
        // A place in the text of the parameters means little to a program that never saw that text.
        let (message, place) = (error.to_string(), error.column().min(params.len()));
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let excerpt = params.as_bytes()[place.saturating_sub(EXCERPT)..place].trim_ascii();
        let excerpt = String::from_utf8_lossy(excerpt);
        Kind::InvalidParams.because(format_args!("{cause}, at the end of `{excerpt}`"))
    })
}
