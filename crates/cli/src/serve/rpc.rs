//! The envelopes of JSON-RPC 2.0: requests, notifications, batches and replies.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::value::RawValue;

use super::failure::{Failure, Kind, within};
use super::{limits, screen};

/// What a method gives.
pub(crate) type Outcome = Result<Json, Failure>;

/// A result, already written out.
pub(crate) struct Json(Vec<u8>);

/// A request without its envelope.
pub(super) struct Call {
    pub(super) method: String,
    /// A JSON object, which has passed the [`screen`].
    pub(super) params: String,
}

type Members<'a> = BTreeMap<String, &'a RawValue>;

/// Has `run` make each call of a message, in order. Returns the reply, which is one line with its
/// end, unless there were only notifications.
pub(super) fn answer(message: &[u8], run: &mut dyn FnMut(Call) -> Outcome) -> Option<Vec<u8>> {
    let mut reply = Vec::new();
    match parse(message) {
        Err(failure) => return Some(refusal(failure)),
        Ok(Message::Single(request)) => answer_one(request, run, &mut reply),
        Ok(Message::Batch(requests)) => answer_batch(&requests, run, &mut reply),
    }
    (!reply.is_empty()).then(|| ended(reply))
}

/// The reply to a message whose id is unknown.
pub(super) fn refusal(failure: Failure) -> Vec<u8> {
    let mut reply = Vec::new();
    write_reply(RawValue::NULL, Err(failure), &mut reply);
    ended(reply)
}

pub(super) fn oversized() -> Failure {
    Kind::Limit.because(format_args!("a request may have up to {} bytes", limits::REQUEST_BYTES))
}

fn ended(mut line: Vec<u8>) -> Vec<u8> {
    line.push(b'\n');
    line
}

enum Message<'a> {
    Single(&'a RawValue),
    Batch(Vec<&'a RawValue>),
}

fn parse(message: &[u8]) -> Result<Message<'_>, Failure> {
    if message.len() > limits::REQUEST_BYTES {
        return Err(oversized());
    }
    let malformed = |error| {
        Kind::Parse.because(format_args!("expected one whole JSON value on each line: {error}"))
    };
    if !message.trim_ascii_start().starts_with(b"[") {
        return serde_json::from_slice(message).map(Message::Single).map_err(malformed);
    }
    let requests: Vec<_> = serde_json::from_slice(message).map_err(malformed)?;
    within(requests.len(), limits::BATCH, "requests in a batch")?;
    if requests.is_empty() {
        return Err(Kind::InvalidRequest.because("the batch is empty"));
    }
    Ok(Message::Batch(requests))
}

fn answer_batch(requests: &[&RawValue], run: &mut dyn FnMut(Call) -> Outcome, out: &mut Vec<u8>) {
    for request in requests {
        let start = out.len();
        let has_room = || within(start, limits::REPLY_BYTES, "bytes of replies to a batch");
        answer_one(request, &mut |call| has_room().and_then(|()| run(call)), out);
        if out.len() > start {
            out.insert(start, if start == 0 { b'[' } else { b',' });
        }
    }
    if !out.is_empty() {
        out.push(b']');
    }
}

fn answer_one(request: &RawValue, run: &mut dyn FnMut(Call) -> Outcome, out: &mut Vec<u8>) {
    let invalid = |cause| Err(Kind::InvalidRequest.because(cause));
    let Ok(mut members) = serde_json::from_str::<Members<'_>>(request.get()) else {
        return write_reply(RawValue::NULL, invalid("a request must be an object"), out);
    };
    let id = members.remove("id");
    if id.is_some_and(|id| id.get().starts_with(['{', '[', 't', 'f'])) {
        return write_reply(RawValue::NULL, invalid("an `id` is a string, a number or null"), out);
    }
    match open(members) {
        // What is not a request is not a notification either.
        Err(failure) => write_reply(id.unwrap_or(RawValue::NULL), Err(failure), out),
        Ok((method, params)) => {
            let outcome = screen::params(params).and_then(|params| run(Call { method, params }));
            if let Some(id) = id {
                write_reply(id, outcome, out);
            }
        }
    }
}

/// The method's name, and the text of its parameters.
fn open(mut members: Members<'_>) -> Result<(String, &str), Failure> {
    let mut text = |key| serde_json::from_str::<String>(members.remove(key)?.get()).ok();
    let (version, method) = (text("jsonrpc"), text("method"));
    let params = members.remove("params").map_or("null", RawValue::get);
    let cause = match (method, members.keys().next()) {
        _ if version.as_deref() != Some("2.0") => r#"a request needs "jsonrpc": "2.0""#.into(),
        (_, Some(key)) => format!("unknown member `{key}`, expected `id`, `method` or `params`"),
        (None, _) => "a request needs a `method`, which is a string".into(),
        (Some(method), _) if params.starts_with(['{', '[', 'n']) => return Ok((method, params)),
        _ => "`params` must be an object".into(),
    };
    Err(Kind::InvalidRequest.because(cause))
}

fn write_reply(id: &RawValue, outcome: Outcome, out: &mut Vec<u8>) {
    let (key, value) = match outcome {
        Ok(Json(result)) => ("result", result),
        Err(failure) => ("error", serde_json::to_vec(&failure).unwrap_or_default()),
    };
    out.extend(format!(r#"{{"jsonrpc":"2.0","id":{},"{key}":"#, id.get()).as_bytes());
    out.extend(value);
    out.push(b'}');
}

impl Json {
    /// Refuses a value that is too long, before all of it is written.
    pub(crate) fn of(value: &impl Serialize) -> Outcome {
        let mut json = Self(Vec::with_capacity(512));
        let written = serde_json::to_writer(&mut json, value);
        written.map(|()| json).map_err(|error| Kind::Limit.because(error))
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    /// The result of a method that has nothing to tell.
    pub(super) fn empty() -> Outcome {
        Ok(Self(b"{}".into()))
    }
}

impl Write for Json {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > limits::REPLY_BYTES {
            let limit = limits::REPLY_BYTES;
            return Err(io::Error::other(format!("a result may have up to {limit} bytes")));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_and_the_replies_to_a_batch_stop_at_their_limit() {
        let mebibyte = serde_json::value::to_raw_value(&"x".repeat(1 << 20)).unwrap();
        assert!(Json::of(&vec![&mebibyte; 63]).is_ok());
        assert!(Json::of(&vec![&mebibyte; 64]).is_err());

        let batch = format!("[{}]", [r#"{"jsonrpc":"2.0","id":1,"method":"m"}"#; 70].join(","));
        let mut calls = 0;
        let reply = answer(batch.as_bytes(), &mut |_| {
            calls += 1;
            Json::of(&mebibyte)
        });
        let reply = String::from_utf8(reply.unwrap()).unwrap();
        assert_eq!((calls, reply[64 << 20..].matches(r#""code":-32002"#).count()), (64, 6));
    }
}
