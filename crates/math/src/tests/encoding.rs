//! Digests, serde and mint.

use twox_hash::XxHash64;

use crate::{Digest, Rng};

#[test]
fn a_digest_is_xxh64_of_little_endian_bytes_wherever_its_buffer_fills() {
    let (mut rng, mut digest, mut bytes) = (Rng::new(9), Digest::new(), Vec::new());
    for _ in 0..2000 {
        let word = rng.next_u64();
        let length = match rng.below(100) {
            0 => (digest.add_bytes(&word.to_le_bytes()[..3]), 3).1,
            1..30 => (digest.add(&(word as u8)), 1).1,
            30..60 => (digest.add(&(word as u32)), 4).1,
            _ => (digest.add(&word), 8).1,
        };
        bytes.extend(&word.to_le_bytes()[..length]);
        assert_eq!(digest.finish(), XxHash64::oneshot(0, &bytes));
    }
}

#[test]
fn lengths_keep_neighbouring_slices_apart() {
    assert_ne!(Digest::of(&("ab", "c")), Digest::of(&("a", "bc")));
    assert_ne!(Digest::of(&(None::<u8>, Some(0_u8))), Digest::of(&(Some(0_u8), None::<u8>)));
}

#[test]
#[cfg(feature = "serde")]
fn fixed_is_decimal_in_text_and_raw_in_binary() {
    use crate::{Fixed, Real, fixed};

    assert_eq!(serde_json::to_string(&Fixed::MAX).unwrap(), r#""2147483647.9999999998""#);
    let read: [Fixed; 4] = serde_json::from_str(r#"["0.1", 0.1, 3, -3]"#).unwrap();
    assert_eq!(read, [fixed!(0.1), fixed!(0.1), fixed!(3), fixed!(-3)]);
    assert!(serde_json::from_str::<Fixed>("3000000000").is_err());

    let mut buffer = [0; 10];
    let bytes = postcard::to_slice(&fixed!(-1.5), &mut buffer).unwrap();
    assert_eq!(postcard::from_bytes(bytes), Ok(-3_i64 << 31));
    assert_eq!(postcard::from_bytes(bytes), Ok(fixed!(-1.5)));
}

#[test]
#[cfg(feature = "mint")]
fn mint_keeps_each_component_in_its_place() {
    use crate::{Mat3, Quat, Vec3};

    let quaternion = mint::Quaternion::from([1, 2, 3, 4]);
    assert_eq!(Quat::from(quaternion), Quat::new(1, 2, 3, 4));
    assert_eq!(quaternion, Quat::new(1, 2, 3, 4).into());
    let columns = mint::ColumnMatrix3::from([[1, 2, 3], [4, 5, 6], [7, 8, 9]]);
    assert_eq!(Mat3::from(columns).y_axis, Vec3::new(4, 5, 6));
    assert_eq!(columns, Mat3::from(columns).into());
}
