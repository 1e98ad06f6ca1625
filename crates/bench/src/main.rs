//! Times Instep beside its peers. `cargo xtask bench` builds and runs it.
//!
//! Arguments are parts of names: only benchmarks whose name holds one of them run. Each suite is
//! a module behind a feature, with one function `run` that takes the [`Bench`].

#[cfg(feature = "broad")]
mod broad;
mod frame;
mod host;
#[cfg(feature = "ik")]
mod ik;
#[cfg(feature = "limits")]
mod limits;
#[cfg(feature = "load")]
mod load;
#[cfg(feature = "narrow")]
mod narrow;
#[cfg(feature = "scale")]
mod scale;
#[cfg(feature = "server")]
mod server;
#[cfg(feature = "soft")]
mod soft;
#[cfg(feature = "sweeps")]
mod sweeps;
#[cfg(feature = "world")]
mod world;

use frame::Bench;

fn main() {
    let bench = Bench::new(host::arguments());
    // First, or its processes would load into memory that the other suites have freed.
    #[cfg(feature = "load")]
    load::run(&bench);
    #[cfg(feature = "threads")]
    world::threads::run(&bench);
    #[cfg(feature = "narrow")]
    narrow::run(&bench);
    #[cfg(feature = "world")]
    if !cfg!(feature = "threads") {
        world::run(&bench);
    }
    #[cfg(feature = "soft")]
    soft::run(&bench);
    #[cfg(feature = "ik")]
    ik::run(&bench);
    #[cfg(feature = "broad")]
    broad::run(&bench);
    #[cfg(feature = "sweeps")]
    sweeps::run(&bench);
    #[cfg(feature = "scale")]
    scale::run(&bench);
    #[cfg(feature = "limits")]
    limits::run(&bench);
    #[cfg(feature = "server")]
    server::run(&bench);
}
