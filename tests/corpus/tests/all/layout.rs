//! Reads files in `f32` by `layout.txt` alone, and ticks off each line of it that they use.

use std::collections::{BTreeMap, BTreeSet};

use instep::shapes::Geometry;
use postcard::take_from_bytes;

use crate::framing::{Bytes, skip, varint};

const LAYOUT: &str = include_str!("../../../../crates/instep/src/save/format2/layout.txt");

pub(crate) struct Checklist {
    /// What follows the number, for each field of a record, variant of an enum and section.
    members: BTreeMap<&'static str, BTreeMap<u64, &'static str>>,
    aliases: BTreeMap<&'static str, &'static str>,
    ticked: BTreeSet<(String, u64)>,
}

impl Checklist {
    pub(crate) fn new() -> Self {
        let (mut members, mut aliases) = (BTreeMap::<_, BTreeMap<_, _>>::new(), BTreeMap::new());
        for line in LAYOUT.lines() {
            let [name, word, rest] = Vec::from_iter(line.splitn(3, ' '))[..] else { continue };
            if let Ok(number) = word.parse() {
                members.entry(name).or_default().insert(number, rest);
            } else if word == "is" {
                aliases.insert(name, rest);
            }
        }
        Self { members, aliases, ticked: BTreeSet::new() }
    }

    /// The lines that nothing has used. A field is used only where it is not its default.
    pub(crate) fn unused(&self) -> Vec<String> {
        let lines = self.members.iter().flat_map(|(&name, members)| {
            let is_unused = move |&(&number, _): &_| !self.ticked.contains(&(name.into(), number));
            members.iter().filter(is_unused).map(move |(_, rest)| format!("{name}: {rest}"))
        });
        lines.collect()
    }

    /// Reads all the records of a section. The caches have no layout there, and are passed over.
    pub(crate) fn section(&mut self, tag: u64, mut bytes: &[u8]) {
        let Some(layout) = self.members["section"].get(&tag).copied() else { return };
        while !bytes.is_empty() {
            self.ticked.insert(("section".into(), tag));
            self.read(layout, &mut bytes);
        }
    }

    /// Reads one value of a layout, such as `Option<[Number; 2]>`.
    pub(crate) fn read(&mut self, layout: &str, bytes: Bytes<'_, '_>) {
        let layout = layout.trim();
        let inside = |start: &str| layout.strip_prefix(start).map(|rest| &rest[..rest.len() - 1]);
        if let Some(item) = inside("Option<").or(inside("Option <")).or(inside("List<'a,")) {
            (0..varint(bytes)).for_each(|_| self.read(item, bytes));
        } else if let Some((item, count)) = inside("[").and_then(|array| array.rsplit_once("; ")) {
            (0..count.parse().unwrap()).for_each(|_: u32| self.read(item, bytes));
        } else if let Some(items) = inside("(").or(inside("{")) {
            split(items).for_each(|item| self.read(item, bytes));
        } else if let Some((_, unqualified)) = layout.split_once(": ") {
            self.read(unqualified, bytes);
        } else {
            self.read_named(layout, bytes);
        }
    }

    fn read_named(&mut self, name: &str, bytes: Bytes<'_, '_>) {
        match name {
            "bool" | "u8" => _ = skip(bytes, 1),
            "u32" | "u64" => _ = varint(bytes),
            "Number" => _ = skip(bytes, 4),
            "Shape" => *bytes = take_from_bytes::<Geometry<f32>>(bytes).unwrap().1,
            "Materials<'a>" => self.read("List<'a, Material>", bytes),
            "Pose as Residual" => (0..skip(bytes, 1)[0].count_ones()).for_each(|_| {
                self.read("Number", bytes);
            }),
            _ => match self.aliases.get(name) {
                Some(layout) => self.read(layout, bytes),
                None => self.read_members(name, bytes),
            },
        }
    }

    /// A record starts with a bit for each field that is present, and an enum with its tag.
    fn read_members(&mut self, name: &str, bytes: Bytes<'_, '_>) {
        let head = varint(bytes);
        for (number, member) in self.members[name].clone() {
            let layout = match member.starts_with(char::is_lowercase) {
                true if head & 1 << number != 0 => member.split(" = ").next(),
                false if head == number => member.split_once(' ').map(|(_, contents)| contents),
                _ => continue,
            };
            self.ticked.insert((name.into(), number));
            layout.into_iter().for_each(|layout| self.read(layout, bytes));
        }
    }
}

/// Splits at the commas that are in no brackets.
fn split(items: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    items.split(move |letter| {
        depth += i32::from("([<".contains(letter)) - i32::from(")]>".contains(letter));
        letter == ',' && depth == 0
    })
}
