//! Asks for memory before it is needed. A search of a large tree otherwise spends half of its time
//! waiting for nodes. Nothing here can change a result.

use core::hint::black_box;

use instep_math::Real;

use crate::node::Node;

/// Starts to load `count` items from `first` on, if the processor has an instruction for that which
/// safe code can reach. It neither waits nor faults, so the items need not exist.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], first: usize, count: usize) {
    use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    /// In bytes.
    const CACHE_LINE: usize = 64;

    fearless_simd::kernel!(
        #[inline(always)]
        fn prefetch_line(sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );

    let Some(sse2) = const { fearless_simd::Level::baseline() }.as_sse2() else { return };
    let (start, bytes) = (items.as_ptr().wrapping_add(first).cast::<i8>(), count * size_of::<T>());
    for line in 0..bytes.div_ceil(CACHE_LINE) {
        prefetch_line(sse2, start.wrapping_add(line * CACHE_LINE));
    }
    // Items that start in the middle of a line may reach one more.
    prefetch_line(sse2, start.wrapping_add(bytes).wrapping_sub(1));
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub(crate) fn prefetch<T>(_items: &[T], _first: usize, _count: usize) {}

/// Whether to [`touch`] nodes: where [`prefetch`] does nothing, and there is likely to be a cache.
pub(crate) const TOUCHES: bool = !cfg!(any(target_arch = "x86_64", target_os = "none"));

/// Loads both ends of a pair of nodes, and uses neither. Later instructions cannot retire until the
/// loads do, so this pays only for nodes that are likely to be read.
#[inline(always)]
pub(crate) fn touch<R: Real>(nodes: &[Node<R>]) {
    if let [first, second] = nodes {
        black_box(first.bounds.min.x);
        black_box(second.count);
    }
}
