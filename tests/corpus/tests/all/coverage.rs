//! The corpus that this build would write leaves nothing of the format out.

use instep_corpus::files;

use crate::framing::{Bytes, blocks, list, sections, varint};
use crate::layout::Checklist;

/// When this fails, add what it names to the gallery or the script, and to the listing.
#[test]
fn the_next_corpus_uses_every_section_field_and_variant() {
    let mut checklist = Checklist::new();
    for (ending, bytes) in files::make::<f32>().unwrap() {
        match ending {
            "snapshot" => read_snapshot(&bytes, &mut checklist),
            "replay" | "dump" => read_blocks(&bytes, &mut checklist),
            _ => {}
        }
    }
    let unused = checklist.unused();
    assert!(unused.is_empty(), "no file has\n{}", unused.join("\n"));
}

fn read_snapshot(file: &[u8], checklist: &mut Checklist) {
    sections(file).for_each(|(tag, records)| checklist.section(tag, records));
}

fn read_blocks(file: &[u8], checklist: &mut Checklist) {
    for mut entries in blocks(file) {
        while !entries.is_empty() {
            read_entry(&mut entries, checklist);
        }
    }
}

/// The tags are those of `docs/formats.md`.
fn read_entry(bytes: Bytes<'_, '_>, checklist: &mut Checklist) {
    match varint(bytes) {
        0 => _ = list(bytes),
        1 => match (varint(bytes), list(bytes)) {
            (0, mut change) => {
                checklist.read("(Change, List<'a, Option<u64>>)", &mut change);
                assert!(change.is_empty());
            }
            (1, snapshot) => read_snapshot(snapshot, checklist),
            _ => {}
        },
        2 => checklist.read("(u64, u64, Option<u64>)", bytes),
        3 => read_snapshot(list(bytes), checklist),
        4 | 6 => checklist.read("u64", bytes),
        5 => {}
        tag => panic!("read entry {tag}"),
    }
}
