//! Buffers and sorting, held against `Vec`.

use instep_store::{Buffer, Inline, sort_by_key};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const LIMIT: usize = 12;

/// Applies each operation to `buffer`, and to a `Vec` if the result fits.
fn acts_like_a_bounded_vec(mut buffer: impl Buffer<u8>, operations: &[(u8, u8)]) {
    let (mut model, mut most) = (Vec::new(), 0);
    for &(kind, value) in operations {
        let (mut wanted, len) = (model.clone(), usize::from(value));
        let outcome = match kind {
            0 => (wanted.push(value), buffer.push(value)).1,
            1 => (wanted.resize(len, value), buffer.resize(len, value)).1,
            2 => {
                wanted = (0..value).collect();
                buffer.assign(&wanted)
            }
            3 => {
                wanted.retain(|item| item % 3 != value % 3);
                buffer.retain(|item| *item % 3 != value % 3);
                Ok(())
            }
            _ => {
                assert_eq!(buffer.pop(), wanted.pop());
                Ok(())
            }
        };
        match outcome {
            Ok(()) => model = wanted,
            Err(full) => {
                assert!(wanted.len() > LIMIT);
                assert_eq!((full.needed, full.limit), (wanted.len(), LIMIT));
            }
        }
        most = most.max(model.len());
        assert!(most <= LIMIT);
        assert_eq!((&*buffer, buffer.high_water()), (&*model, most));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_buffer_acts_like_a_vec_and_refuses_what_does_not_fit(operations in vec((0..5u8, 0..16u8), 0..60)) {
        acts_like_a_bounded_vec(Inline::<u8, LIMIT>::EMPTY, &operations);
        #[cfg(feature = "alloc")]
        {
            let mut heap = instep_store::Heap::EMPTY;
            heap.set_ceiling(LIMIT);
            acts_like_a_bounded_vec(heap, &operations);
        }
    }

    #[test]
    fn sorting_and_merging_agree_with_the_standard_sort(mut a in vec(0..50u8, 0..100), mut b in vec(0..50u8, 0..100)) {
        let mut expected = [&a[..], &b[..]].concat();
        expected.sort();
        sort_by_key(&mut a, |item| *item);
        sort_by_key(&mut b, |item| *item);
        let mut merged = Inline::<u8, 200>::EMPTY;
        merged.assign(&a).unwrap();
        merged.merge(&b, |item| *item).unwrap();
        assert_eq!(*merged, expected);
    }
}
