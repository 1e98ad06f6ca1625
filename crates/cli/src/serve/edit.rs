//! `add` and `change`, which take a scene's tables.

use std::sync::Arc;

use instep_import::live::{Additions, Allowance, Change};
use instep_interface::command::serve;
use serde_json::json;

use super::failure::within;
use super::limits;
use super::rpc::{Json, Outcome};
use super::session::Session;

pub(super) fn add(session: &mut Session, additions: Additions) -> Outcome {
    let room = limits::ADDED_PARTS + session.source.parts;
    let parts = room as i64 - serve::part_count(session.view()) as i64;
    let allowance = Allowance { parts, deadline: session.deadline() };
    let (names, folder) = (Arc::make_mut(&mut session.annex.names), session.rules.folder.root());
    let added = serve::add(&mut session.world, names, &additions, (folder, allowance));
    let added = added.map_err(|error| session.check_time().err().unwrap_or(error.into()))?;
    let names = &session.annex.names;
    let parts = serve::part_count(session.world.view()).saturating_sub(session.source.parts);
    within(parts, limits::ADDED_PARTS, "added triangles and convex parts")?;
    let bodies =
        added.bodies.iter().map(|&id| json!({ "id": id.to_bits(), "name": names.body_name(id) }));
    let joints =
        added.joints.iter().map(|&id| json!({ "id": id.to_bits(), "name": names.joint_name(id) }));
    let colliders = added
        .colliders
        .iter()
        .map(|id| json!({ "body": id.body().to_bits(), "number": id.ordinal() }));
    let result = Json::of(&json!({
        "bodies": Vec::from_iter(bodies),
        "joints": Vec::from_iter(joints),
        "colliders": Vec::from_iter(colliders),
        "warnings": added.warnings,
    }))?;
    // A file has endless spellings, and is kept under one.
    session.source.files.extend(added.files.iter().flat_map(|file| file.canonicalize()));
    Ok(result)
}

pub(super) fn change(session: &mut Session, change: Change) -> Outcome {
    serve::change(&mut session.world, &mut session.annex.names, &change)?;
    Json::empty()
}
