//! Walks over sorted lists.

/// Visits the items of `items` whose key is not in `others`. Both are sorted by that key, and
/// neither has one twice.
pub(super) fn for_each_missing<T, K: Ord>(
    items: &[T],
    mut others: &[T],
    key: impl Fn(&T) -> K,
    mut visit: impl FnMut(&T),
) {
    for item in items {
        if let [first, rest @ ..] = others
            && key(first) == key(item)
        {
            others = rest;
            continue;
        }
        take_while(&mut others, |other| key(other) < key(item));
        if others.first().is_none_or(|other| key(other) != key(item)) {
            visit(item);
        }
    }
}

/// Splits off the leading items that pass a test.
#[inline]
pub(super) fn take_while<'a, T>(items: &mut &'a [T], test: impl Fn(&T) -> bool) -> &'a [T] {
    let count = items.iter().take_while(|item| test(item)).count();
    items.split_off(..count).unwrap_or_default()
}
