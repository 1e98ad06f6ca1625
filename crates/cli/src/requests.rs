//! Streams of requests, one JSON object a line.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;
use serde::Serialize;
use serde_json::{Value, json};

use crate::console::{Console, Verdict};
use crate::inputs::Inputs;
use crate::lines::{Line, Lines};

/// The longest request, in mebibytes: room for a cloud of a million points.
const MAX_REQUEST_MIB: usize = 64;

/// Answers each line of JSON in a file (`-` for standard input) on a line of its own.
///
/// `answer` gets the request without its `id`, and returns an object. The reply repeats the `id`.
/// A request that fails gets an `error`, and the rest go on.
pub(crate) fn answer_requests(
    path: &Path,
    console: &mut Console,
    answer: &mut dyn FnMut(Value) -> anyhow::Result<Value>,
) -> anyhow::Result<Verdict> {
    let failed = || format!("cannot read {}", path.display());
    let source: Box<dyn Read> = if path == "-" {
        Inputs::standard()?;
        Box::new(io::stdin())
    } else {
        Inputs::new(vec![path.into()])?;
        Box::new(File::open(path).with_context(failed)?)
    };
    let mut lines = Lines::new(source, MAX_REQUEST_MIB << 20);
    while let Some(line) = lines.read().with_context(failed)? {
        console.json_line(&Reply::to(line, answer))?;
    }
    Ok(Verdict::Done)
}

#[derive(Serialize)]
struct Reply {
    id: Value,
    #[serde(flatten)]
    body: Value,
}

impl Reply {
    fn to(
        Line { number, text }: Line,
        answer: &mut dyn FnMut(Value) -> anyhow::Result<Value>,
    ) -> Self {
        let mut id = Value::Null;
        let request = text
            .with_context(|| format!("it is longer than the limit of {MAX_REQUEST_MIB} MiB"))
            .and_then(|text| {
                serde_json::from_slice::<serde_json::Map<_, _>>(&text)
                    .context("expected one whole JSON object on each line")
            });
        let outcome = request.and_then(|mut request| {
            id = request.remove("id").unwrap_or_default();
            answer(request.into())
        });
        let body =
            outcome.unwrap_or_else(|error| json!({ "error": format!("line {number}: {error:#}") }));
        Self { id, body }
    }
}
