//! Sorting for code that must not panic.

/// Sorts by a key, in place and in `O(n log n)` time.
///
/// Unlike the sorts of `core`, this one has no path to a panic, does not recurse, takes little
/// flash, and leaves equal keys in an order that is the same on every target and compiler.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    if items.is_sorted_by_key(&key) {
        return;
    }
    // Heapsort: first build a heap with the largest key on top, then move the top to the end.
    for root in (0..items.len() / 2).rev() {
        sift_down(items, root, &key);
    }
    for len in (2..=items.len()).rev() {
        if let Some([top, .., last]) = items.get_mut(..len) {
            core::mem::swap(top, last);
        }
        if let Some(heap) = items.get_mut(..len - 1) {
            sift_down(heap, 0, &key);
        }
    }
}

/// [`sort_by_key`] for keys that all differ, so that every sort gives one order. With `std` it is `core`'s,
/// which is several times as quick.
#[doc(hidden)]
#[inline]
pub fn sort_by_unique_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    cfg_select! {
        feature = "std" => items.sort_unstable_by_key(key),
        _ => sort_by_key(items, key),
    }
}

fn sift_down<T, K: Ord>(heap: &mut [T], mut parent: usize, key: &impl Fn(&T) -> K) {
    while let Some(left) = heap.get(2 * parent + 1) {
        let right_is_larger = heap.get(2 * parent + 2).is_some_and(|right| key(right) > key(left));
        let child = 2 * parent + 1 + usize::from(right_is_larger);
        match heap.get_disjoint_mut([parent, child]) {
            Ok([above, below]) if key(below) > key(above) => core::mem::swap(above, below),
            _ => return,
        }
        parent = child;
    }
}
