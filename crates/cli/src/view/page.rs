//! Puts the style, the script and a recording into one HTML file.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::recording::{Recording, script_json};

macro_rules! modules {
    ($($name:literal),*) => {
        [$((concat!("viewer/", $name, ".js"), include_str!(concat!("../../viewer/src/", $name, ".js")))),*]
    };
}

const MODULES: &[(&str, &str)] = &modules![
    "action",
    "address",
    "bounds",
    "camera",
    "controls",
    "dom",
    "dragging",
    "follower",
    "gestures",
    "gl",
    "keys",
    "link",
    "live",
    "main",
    "maths",
    "palette",
    "panel",
    "playback",
    "player",
    "recording",
    "renderer",
    "scene",
    "shaders",
    "soft",
    "stage",
    "surface"
];

/// The page without a recording. An import map of `data:` addresses lets the modules stay modules, with no bundler.
pub(super) fn template() -> String {
    let address = |source| format!("data:text/javascript;base64,{}", STANDARD.encode(source));
    let imports: BTreeMap<_, _> =
        MODULES.iter().map(|&(name, source)| (name, address(source))).collect();
    include_str!("../../viewer/page.html")
        .replace("/*MODULES*/", &script_json(&json!({ "imports": imports })))
        .replace("/*STYLE*/", include_str!("../../viewer/style.css"))
}

/// The recording goes in last, so that nothing in it is taken for a placeholder.
pub(super) fn html(recording: &Recording) -> String {
    template().replace("/*RECORDING*/", &script_json(recording))
}

/// The page without a recording, which asks the server that it came from for frames.
pub(crate) fn live_html() -> String {
    template()
        .replace("default-src 'none';", "default-src 'none'; connect-src 'self';")
        .replace("/*RECORDING*/", "null")
}
