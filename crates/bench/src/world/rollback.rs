//! What rollback costs on the settled pile, beside cloning Rapier's world.

use std::hint::black_box;
use std::time::Duration;

use instep::fixed::{History, Number, Snapshot};

use super::ours::Instep;
use super::rapier::Rapier;
use super::{Engine, scenes};
use crate::frame::{Bench, print_row, time};

/// Each time is the median of this many rounds.
const ROUNDS: usize = 101;

const ROWS: [(&str, &str); 9] = [
    ("snapshot/copy", "rapier clone"),
    ("snapshot/copy", "save"),
    ("snapshot/copy", "restore"),
    ("snapshot/copy", "save in ring of 8"),
    ("snapshot/step", "step"),
    ("snapshot/step", "after restore"),
    ("snapshot/step", "hash"),
    ("snapshot/bytes", "encode"),
    ("snapshot/bytes", "decode"),
];

pub fn run(bench: &Bench) {
    if !ROWS.iter().any(|(name, _)| bench.wants(name)) {
        return;
    }
    let scene = scenes::pile();
    let (mut rapier, mut instep) = (Rapier::load(&scene), Instep::<Number>::load(&scene));
    for _ in 0..scene.steps.iter().sum() {
        rapier.step();
        instep.step();
    }
    let (mut world, mut history) = (instep.world, History::<8>::new());
    let (mut snapshot, mut buffer) = (world.snapshot(), vec![0; 4 << 20]);
    let size = world.to_bytes().len();

    // Each is timed in the place that it has in a game's frame, with the caches as that leaves them.
    let mut round = |_| {
        rapier.step();
        let clone = time(|| rapier.clone_state());
        world.step().expect("a heap world grows");
        let ring = time(|| history.save(&world));
        world.step().expect("a heap world grows");
        let save = time(|| world.save(&mut snapshot));
        let step = time(|| world.step());
        let restore = time(|| world.restore(&snapshot));
        let again = time(|| world.step());
        let hash = time(|| black_box(&world).hash());
        let encode = time(|| world.encode(&mut buffer).map(<[u8]>::len));
        let bytes = world.to_bytes();
        let decode = time(|| Snapshot::decode(&bytes, &[]).expect("the bytes are sound"));
        [clone, save, restore, ring, step, again, hash, encode, decode]
    };
    let rounds: Vec<_> = (0..ROUNDS).map(&mut round).collect();
    let median = |row: usize| {
        let mut times: Vec<Duration> = rounds.iter().map(|round| round[row]).collect();
        times.select_nth_unstable(ROUNDS / 2).1.as_secs_f64()
    };
    for (row, (name, what)) in ROWS.into_iter().enumerate() {
        let first = ROWS.iter().take_while(|(other, _)| *other != name).count();
        let note = match what {
            "encode" => format!("{} KB, {} contacts", size / 1000, world.contacts().count()),
            _ => String::new(),
        };
        print_row(name, what, median(row), Some(median(row) / median(first)), &note);
    }
}
