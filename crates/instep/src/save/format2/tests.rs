//! Holds the format to `layout.txt`, and to every field of the types that it saves.

extern crate std;

use std::string::{String, ToString};
use std::vec::Vec;
use std::{format, fs};

use instep_math::{Fixed, Real, Vec3};
use instep_shapes::Shape;
use instep_solver::{Coupling, Freedom, Motor, Pd, Settings, Spring, Target};
use serde_json::json;

use super::{
    BodyId, Write, changes, definitions, for_each_section, objects, soft, terrain, vehicles, water,
};
use crate::save::layout::{Lines, numbered};
use crate::{Body, Change, FORMAT_VERSION};

const LAYOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/save/format2/layout.txt");

/// A line for each section, field and variant, and the bytes of a change to pin how they are packed.
fn layout() -> String {
    let mut lines = Lines::new();
    macro_rules! describe_sections {
        ($($tag:literal => $record:ty,)*) => {$(
            lines.insert(numbered("section", $tag, stringify!($record)));
            <$record as Write<Fixed>>::describe(&mut lines);
        )*};
    }
    for_each_section!(describe_sections);
    <changes::Change<'_> as Write<Fixed>>::describe(&mut lines);

    let ball = Body::dynamic(Shape::sphere(Fixed::TWO)).at(Vec3::Y).with_tag(300);
    let (bytes, _) = Change::AddBody(ball, (&[]).into()).encode();
    lines.insert(format!("a ball is added by {bytes:02x?}"));

    let lines = lines.iter().map(|line| Vec::from_iter(line.split_whitespace()).join(" ") + "\n");
    format!("format version {FORMAT_VERSION}\n{}", String::from_iter(lines))
}

#[test]
#[ignore = "rewrites layout.txt"]
fn bless() {
    fs::write(LAYOUT, layout()).unwrap();
}

#[test]
fn the_layout_is_the_one_that_was_blessed() {
    let blessed = fs::read_to_string(LAYOUT).unwrap();
    assert!(layout().lines().eq(blessed.lines()), "the layout has changed: `cargo xtask bless`");
}

/// The compiler sees to the types of this crate.
#[test]
fn every_field_of_the_solvers_definitions_is_saved() {
    let (layout, one) = (layout(), Fixed::ONE);
    for (record, value) in [
        ("Settings", json!(Settings::<Fixed>::default())),
        ("Freedom", json!(Freedom::<Fixed>::FREE)),
        ("Spring", json!(Spring::new(one, one, one))),
        ("Motor", json!(Motor::new(Target::Velocity(one), one))),
        ("SoftProperties", json!(crate::SoftProperties::<Fixed>::new())),
        ("Pd", json!(Pd::new(one, one, one))),
        ("Coupling", json!(Coupling::new(0, one, one))),
    ] {
        let words = layout.lines().map(|line| Vec::from_iter(line.split([' ', ':'])));
        let mut saved = Vec::from_iter(
            words.filter(|words| words[0] == record).map(|words| words[2].to_string()),
        );
        saved.sort();
        assert_eq!(saved, Vec::from_iter(value.as_object().unwrap().keys().cloned()), "{record}");
    }
}
