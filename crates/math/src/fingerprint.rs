//! Tells apart builds whose `libm` rounds differently.

use crate::{Real, Rng, ScalarKind};

/// Arguments for each function. A fault on one argument in 20 then escapes once in 700 times.
const SAMPLES: usize = 128;

// Arguments are `±m 2^e`, with a random `m` from 1 to 2 and each of these `e` in turn.
/// Reaches the short cut for tiny angles, the first turns, and both ways to reduce a large angle.
const ANY_SIZE: &[i8] = &[-30, -10, -5, -3, -2, -1, -1, 0, 0, 1, 2, 3, 6, 12, 24, 60];
/// Half are beyond 1/2, where the inverse sine and cosine change their method.
const BELOW_ONE: &[i8] = &[-14, -6, -3, -2, -1, -1, -1, -1];
/// `e^±64` is a normal `f32`.
const BELOW_64: &[i8] = &[-12, -4, -2, -1, 0, 1, 3, 5];

/// A digest of what the linked `libm` gives for the inexact functions that `R` takes from it.
///
/// IEEE 754 does not fix the last bit of a sine or a logarithm, and each program's lockfile picks
/// its own version of `libm`. Two builds with different fingerprints may drift apart. Equal ones
/// are good evidence and no proof, as this samples 128 arguments of each function, which takes
/// some tens of microseconds. The target and the optimisation level do not matter.
///
/// | Scalar | Functions |
/// |---|---|
/// | `f32`, `f64` | `sin`, `cos`, `tan`, `asin`, `acos`, `atan2`, `exp`, `ln` |
/// | [`FastF32`](crate::FastF32) | `exp`, `ln` |
/// | [`Fixed`](crate::Fixed) | None, so the fingerprint is 0 |
///
/// [`powf`](Real::powf) and [`powi`](Real::powi), which no simulation calls, are not sampled.
///
/// ```
/// use instep_math::{Fixed, libm_fingerprint};
///
/// assert_eq!(libm_fingerprint::<Fixed>(), 0);
/// assert_ne!(libm_fingerprint::<f32>(), libm_fingerprint::<f64>());
/// ```
pub fn libm_fingerprint<R: Real>() -> u64 {
    if R::IS_FIXED { 0 } else { digest_results::<R>(|_, result| result) }
}

/// A round of XXH64 on each word. It is this file's own, because files store what it gives.
fn mix(digest: u64, word: u64) -> u64 {
    const PRIMES: [u64; 2] = [0x9e37_79b1_85eb_ca87, 0xc2b2_ae3d_27d4_eb4f];
    let round = |seed: u64, word: u64| {
        seed.wrapping_add(word.wrapping_mul(PRIMES[1])).rotate_left(31).wrapping_mul(PRIMES[0])
    };
    round(PRIMES[0], digest) ^ round(PRIMES[1], word).rotate_left(32)
}

/// Each result passes through `observe` with its function's name, so that a test can spoil it.
///
/// Files store the digest, so the arguments and their order must never change. The arguments are
/// made by exact operations, and no result is NaN or subnormal.
fn digest_results<R: Real>(observe: impl Fn(&str, R) -> R) -> u64 {
    let (mut rng, mut digest) = (Rng::new(0), 0);
    let mut add = |name, result| digest = mix(digest, observe(name, result).to_bits64());
    for sample in 0..SAMPLES {
        let mut draw = |exponents| argument::<R>(&mut rng, exponents, sample);
        add("exp", draw(BELOW_64).exp());
        add("ln", draw(ANY_SIZE).abs().ln());
        if const { !matches!(R::KIND, ScalarKind::FastF32) } {
            let (sine, cosine) = draw(ANY_SIZE).sin_cos();
            add("sin", sine);
            add("cos", cosine);
            add("tan", draw(ANY_SIZE).tan());
            add("asin", draw(BELOW_ONE).asin());
            add("acos", draw(BELOW_ONE).acos());
            add("atan2", draw(ANY_SIZE).atan2(draw(&[0])));
        }
    }
    digest
}

fn argument<R: Real>(rng: &mut Rng, exponents: &[i8], sample: usize) -> R {
    let exponent = sample.checked_rem(exponents.len()).and_then(|index| exponents.get(index));
    let sign_and_fraction =
        if R::KIND == ScalarKind::F64 { 0x800f_ffff_ffff_ffff } else { 0x807f_ffff };
    let mantissa = R::from_bits64(rng.next_u64() & sign_and_fraction | R::ONE.to_bits64());
    mantissa.scale_pow2(exponent.map_or(0, |&exponent| exponent.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Digest, FastF32, Fixed};

    const FUNCTIONS: [&str; 8] = ["exp", "ln", "sin", "cos", "tan", "asin", "acos", "atan2"];

    /// If this fails after an update of `libm`, that version changes float results.
    #[test]
    fn fingerprints_are_those_of_libm_0_2_16() {
        assert_eq!(libm_fingerprint::<Fixed>(), 0);
        assert_eq!(
            [libm_fingerprint::<f32>(), libm_fingerprint::<f64>(), libm_fingerprint::<FastF32>()],
            [0x48a8_4f53_8d9a_97cf, 0x74dc_aafa_e74c_5e6b, 0xba84_b70b_a208_42ba]
        );
    }

    #[test]
    fn one_ulp_on_a_sixteenth_of_any_functions_results_changes_the_fingerprint() {
        fn check<R: Real>(used: &[&str]) {
            for function in FUNCTIONS {
                let spoiled = digest_results::<R>(|name, result| {
                    let is_off = name == function && Digest::of(&result).is_multiple_of(16);
                    R::from_bits64(result.to_bits64() + u64::from(is_off))
                });
                let is_noticed = spoiled != libm_fingerprint::<R>();
                assert_eq!(is_noticed, used.contains(&function), "{} {function}", R::NAME);
            }
        }
        check::<f32>(&FUNCTIONS);
        check::<f64>(&FUNCTIONS);
        check::<FastF32>(&["exp", "ln"]);
    }

    /// Targets differ in the payloads of NaNs, and some flush subnormal numbers to zero.
    #[test]
    fn every_sampled_result_is_a_normal_number() {
        fn check<R: Real>() {
            digest_results::<R>(|name, result| {
                assert!(result.to_f32().is_normal(), "{} {name}: {result}", R::NAME);
                result
            });
        }
        check::<f32>();
        check::<f64>();
        check::<FastF32>();
    }
}
