//! What it costs to step through the C library that `INSTEP_LIBRARY` names, beside `instep` itself.

#![allow(unsafe_code, reason = "there is no other way to call C")]

use std::{env, ptr};

use instep::fixed::{Number, Snapshot};
use libloading::Library;

use super::ours::Instep;
use super::scenes;
use crate::frame::{Bench, print_row, time};

/// Each step's time is the least of this many, since the difference to be seen is below 1%.
const ROUNDS: usize = 7;

/// An `InstepWorldId` or an `InstepSnapshotId`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Id(u64);

/// Room for an `InstepSettings`.
#[repr(C)]
struct Settings([u64; 16]);

pub fn run(bench: &Bench) {
    if bench.wants("c/pile") {
        let path = env::var_os("INSTEP_LIBRARY").expect("`cargo xtask bench` builds the library");
        // SAFETY: it is Instep's own, and `compare` gives each function the type that the header does.
        unsafe { Library::new(path).and_then(|library| compare(&library)) }
            .expect("the library loads");
    }
}

unsafe fn compare(library: &Library) -> Result<(), libloading::Error> {
    macro_rules! function {
        ($name:ident($($parameter:ty),*) -> $result:ty) => {
            unsafe { library.get::<extern "C" fn($($parameter),*) -> $result>(stringify!($name)) }?
        };
    }
    let settings = function!(instep_default_settings() -> Settings);
    let create = function!(instep_world_create(&Settings, &mut Id) -> u32);
    let decode = function!(
        instep_snapshot_from_bytes(Id, *const u8, usize, *const u8, usize, &mut Id) -> u32
    );
    let restore = function!(instep_world_restore(Id, Id) -> u32);
    let step = function!(instep_world_step(Id) -> u32);
    let hash = function!(instep_world_hash(Id, &mut u64) -> u32);

    let scene = scenes::pile();
    let mut in_rust = Instep::<Number>::load(&scene).world;
    // Both start from the same bytes, and so with trees of the same shape.
    let bytes = in_rust.to_bytes();
    let start = Snapshot::decode(&bytes, &[]).expect("the bytes are sound");
    let (mut in_c, mut start_in_c, mut hash_in_c) = Default::default();
    assert_eq!(create(&settings(), &mut in_c), 0);
    assert_eq!(decode(in_c, bytes.as_ptr(), bytes.len(), ptr::null(), 0, &mut start_in_c), 0);

    let mut least = vec![[f64::MAX; 2]; scene.steps.iter().sum()];
    for _ in 0..ROUNDS {
        in_rust.restore(&start).expect("a heap world grows");
        assert_eq!(restore(in_c, start_in_c), 0);
        for [rust, c] in &mut least {
            *rust = rust.min(time(|| in_rust.step()).as_secs_f64());
            *c = c.min(time(|| step(in_c)).as_secs_f64());
        }
        assert_eq!((hash(in_c, &mut hash_in_c), hash_in_c), (0, in_rust.hash()));
    }
    let [rust, c] =
        [0, 1].map(|side| least.iter().map(|both| both[side]).sum::<f64>() / least.len() as f64);
    print_row("c/pile", "from Rust", rust, Some(1.0), "");
    print_row(
        "c/pile",
        "through C",
        c,
        Some(c / rust),
        &format!("{:+.1}%", (c / rust - 1.0) * 100.0),
    );
    Ok(())
}
