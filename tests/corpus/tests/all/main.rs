//! Opens every file that a release has written, and holds each object against that release's listing.

mod coverage;
mod framing;
mod geometry;
mod layout;
mod release;
mod replays;
mod snapshots;

/// Makes a test for each scalar of each function that takes a [`release::Release`].
macro_rules! for_every_release {
    ($($check:ident),* $(,)?) => {$(
        mod $check {
            $crate::for_every_release!(@tests $check: fixed Fixed, float32 f32, float64 f64, fast_float32 FastF32);
        }
    )*};
    (@tests $check:ident: $($name:ident $scalar:ident),*) => {
        use instep::math::{FastF32, Fixed};
        $(
            #[test]
            fn $name() {
                $crate::release::all::<$scalar>().iter().for_each(super::$check);
            }
        )*
    };
}
use for_every_release;
