//! Compares records field by field.
//!
//! Each record becomes a tree of names and values through `serde`, so a field that is saved is
//! compared, with no list of them here to keep up.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use instep::{Change, DecodeError, Scalar, Subject, Visitor, inspect};
use serde::Serialize;
use serde_json::{Value, json};

use crate::error::Error;
use crate::format::{Action, chain};
use crate::replay::{Frame, Replay};

/// The most characters of a value that are shown.
const MAX_SHOWN: usize = 200;

/// Names that only say how a record is nested.
const WRAPPERS: [&str; 4] = ["item", "definition", "solver_body", "contact"];

/// One field that differs between two runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// What it belongs to, such as `body 3`, `soft body 4`, `character 7` or `the cache of joint 0`.
    pub object: String,
    /// Its path, such as `velocity.y`. Empty if only one run has the object.
    pub field: String,
    /// Its value in each run, with enough digits to tell them apart, or `none`.
    pub values: [String; 2],
}

/// The records of a snapshot.
struct Records(BTreeMap<Subject, Value>);

impl Records {
    #[inline(never)]
    fn insert(&mut self, subject: Subject, record: Value) {
        self.0.insert(subject, record);
    }
}

impl Visitor for Records {
    #[inline(never)]
    fn record(&mut self, subject: Subject, record: &impl Serialize) {
        self.insert(subject, json!(record));
    }
}

pub(super) fn of_snapshots<R: Scalar>(
    runs: [&Replay; 2],
    step: u64,
    snapshots: [&[u8]; 2],
) -> Result<Vec<Difference>, Error> {
    // A snapshot alone has no geometry, and the other file may have the meshes that it names.
    let mut geometry = runs[0].geometry::<R>()?;
    runs[1].import_geometry(&mut geometry)?;
    let read = |side: usize| {
        let mut records = Records(BTreeMap::new());
        match inspect::<R>(snapshots[side], &geometry, &runs[side].ceiling, &mut records) {
            Err(DecodeError::Refused { reason, .. }) => Err(Error::Refused { step, reason }),
            outcome => Ok(outcome.map(|()| records)?),
        }
    };
    Ok(of_records(read(0)?, read(1)?))
}

fn of_records(Records(first): Records, Records(second): Records) -> Vec<Difference> {
    let subjects: BTreeSet<_> = first.keys().chain(second.keys()).collect();
    let names: HashSet<_> = subjects.iter().map(ToString::to_string).collect();
    let differences = subjects.into_iter().flat_map(|subject| {
        // A soft body's centre is in the record of a body of the same index, which goes by its name.
        let as_soft = names.get(&format!("soft {subject}")).cloned();
        compare(
            &as_soft.unwrap_or_else(|| subject.to_string()),
            [&first, &second].map(|side| side.get(subject).unwrap_or(&Value::Null)),
        )
    });
    differences.collect()
}

/// How the first unequal change of two frames differs.
pub(super) fn of_changes<R: Scalar>(
    runs: [&Replay; 2],
    frames: [&Frame; 2],
) -> Result<Vec<Difference>, Error> {
    let [first, second] = frames
        .map(|frame| frame.actions.iter().filter(|action| !matches!(action, Action::Input(_))));
    let place = first.clone().zip(second.clone()).take_while(|(a, b)| a == b).count();
    let describe = |run: &Replay, action: Option<&Action>| -> Result<Value, Error> {
        Ok(match action {
            Some(Action::Change(bytes)) => {
                json!(Change::<R>::decode(
                    bytes,
                    run.format(),
                    &run.geometry::<R>()?,
                    &run.ceiling
                )?)
            }
            Some(Action::Restore(bytes)) => {
                json!({ "Restore": format!("{:016x}", chain(0, bytes)) })
            }
            _ => Value::Null,
        })
    };
    let (a, b) =
        (describe(runs[0], { first }.nth(place))?, describe(runs[1], { second }.nth(place))?);
    Ok(compare(&format!("change {place}"), [&a, &b]))
}

pub(super) fn of_game_hashes(hashes: [u64; 2]) -> Difference {
    Difference {
        object: "the game".into(),
        field: "hash".into(),
        values: hashes.map(|hash| format!("{hash:016x}")),
    }
}

fn compare(object: &str, values: [&Value; 2]) -> Vec<Difference> {
    let (mut differences, mut stack) = (Vec::new(), Vec::from([(String::new(), values)]));
    while let Some((path, values)) = stack.pop() {
        match values {
            [Value::Object(a), Value::Object(b)] if a.keys().eq(b.keys()) => {
                let fields = a.iter().zip(b.values()).rev();
                stack.extend(fields.map(|((name, a), b)| (join(&path, name), [a, b])));
            }
            [Value::Array(a), Value::Array(b)] if a.len() == b.len() => {
                let items = a.iter().zip(b).enumerate().rev();
                stack.extend(items.map(|(place, (a, b))| (format!("{path}[{place}]"), [a, b])));
            }
            // As text, because 0 and -0 are equal numbers that hash apart.
            _ => match values.map(Value::to_string) {
                [a, b] if a == b => {}
                texts => differences.push(Difference {
                    object: object.into(),
                    field: path,
                    values: texts.map(shown),
                }),
            },
        }
    }
    differences
}

fn join(path: &str, name: &str) -> String {
    match path {
        "" if WRAPPERS.contains(&name) => String::new(),
        "" => name.into(),
        _ => format!("{path}.{name}"),
    }
}

fn shown(json: String) -> String {
    let text = json.replace('"', "").replace("null", "none");
    match text.char_indices().nth(MAX_SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
