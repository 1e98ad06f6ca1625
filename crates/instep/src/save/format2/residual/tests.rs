use instep_math::Rng;
use serde::{Deserialize, Serialize};

use super::*;

fn coded<T: Serialize>(value: &T, prediction: &Prediction, check: impl FnOnce(&[u8])) {
    let mut buffer = [0xff; 1024];
    let mut writer = Writer::bare(&mut buffer);
    prediction.write(value, &mut writer);
    let length = writer.length();
    check(&buffer[..length]);
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Variant {
    Unit,
    Newtype(i8),
    Tuple(u32, bool),
    Struct { wide: i64, maybe: Option<u64> },
}

#[test]
fn the_bytes_are_flags_then_differences_and_whole_floats() {
    let prediction = Prediction::of(&([5_u8; 7], 0.0_f32, 1000_i32));
    let value = ([5_u8, 4, 5, 5, 5, 5, 5], -0.0_f32, 1064_i32, 0_u8);
    coded(&value, &prediction, |bytes| {
        assert_eq!(bytes, [0b1000_0010, 0b11, 0, 0, 0, 0x80, 0b01, 0b10, 2]);
    });
}

#[test]
fn any_value_comes_back_from_any_prediction_and_no_cut_of_it_does() {
    let mut rng = Rng::new(1);
    let mut variant = || {
        let edges = [0, 1, 1 << 63, u64::MAX >> 1, u64::MAX, rng.next_u64()];
        let bits = edges[rng.below(6) as usize];
        match rng.below(4) {
            0 => Variant::Unit,
            1 => Variant::Newtype(bits as i8),
            2 => Variant::Tuple(bits as u32, bits & 1 == 0),
            _ => Variant::Struct { wide: bits as i64, maybe: (bits != 1).then_some(bits) },
        }
    };
    for _ in 0..200 {
        // Of about 80 primitives, which is more than a prediction holds.
        let [value, other] = [(); 2].map(|()| [(); 32].map(|()| variant()));
        for prediction in [Prediction::ZEROS, Prediction::of(&other), Prediction::of(&value)] {
            coded(&value, &prediction, |bytes| {
                let read = |mut bytes| (prediction.read(&mut bytes).ok(), bytes.len());
                assert_eq!(read(bytes), (Some(value), 0));
                assert_eq!(read(&bytes[..bytes.len() - 1]).0, None);
            });
        }
    }
}

#[test]
fn a_varint_takes_a_byte_for_each_seven_bits_and_at_most_nine() {
    for shift in 0..64 {
        for number in [i64::MAX >> shift, i64::MIN >> shift] {
            let length = (64_usize - shift).div_ceil(7).min(9);
            // With room for a whole word after it, and with none.
            for room in [length, 20] {
                let mut buffer = [0xff; 20];
                let mut writer = Writer::bare(&mut buffer[..room]);
                varint::write(number, &mut writer);
                assert_eq!(writer.length(), length);
                let mut bytes = &buffer[..room];
                assert_eq!((varint::take(&mut bytes), bytes.len()), (Some(number), room - length));
                assert_eq!(varint::take(&mut &buffer[..length - 1]), None);
            }
        }
    }
}

#[test]
fn floats_keep_every_bit() {
    let floats = [0.0, -0.0, 1.0, -1.0, 1e-40, f64::from_bits(1), f64::MAX, f64::NEG_INFINITY];
    for (given, predicted) in floats.into_iter().flat_map(|a| floats.map(|b| (a, b))) {
        let prediction = Prediction::of(&(predicted, predicted as f32));
        coded(&(given, given as f32), &prediction, |mut bytes| {
            let (double, single): (f64, f32) = prediction.read(&mut bytes).unwrap();
            assert_eq!(double.to_bits(), given.to_bits());
            assert_eq!(single.to_bits(), (given as f32).to_bits());
        });
    }
}

#[test]
fn what_a_type_cannot_hold_is_refused() {
    fn is_read<T: DeserializeOwned>(predicted: u64, mut bytes: &[u8]) -> bool {
        Prediction::of(&predicted).read::<T>(&mut bytes).is_ok()
    }
    let [same, one_more, one_less, flag_past_the_end] = [&[0][..], &[1, 5], &[1, 3], &[2, 5]];
    assert!(is_read::<u8>(254, one_more) && !is_read::<u8>(255, one_more));
    assert!(is_read::<i8>(0, one_less) && !is_read::<u32>(0, one_less));
    assert!(is_read::<bool>(0, one_more) && !is_read::<bool>(1, one_more));
    assert!(is_read::<Option<u8>>(1, same) && !is_read::<Option<u8>>(2, same));
    assert!(is_read::<Variant>(3, same) && !is_read::<Variant>(4, same));
    assert!(is_read::<f32>(1, same) && !is_read::<f32>(1 << 32, same));
    assert!(!is_read::<u8>(0, flag_past_the_end));
}
