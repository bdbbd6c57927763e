//! Asks for memory before it is needed.

/// Starts loading `items[index]` into the cache. Any index will do.
#[inline]
pub fn prefetch<T>(items: &[T], index: usize) {
    let item = items.as_ptr().wrapping_add(index).cast::<i8>();
    // An item whose size is no power of two may straddle cache lines.
    for offset in (0..size_of::<T>()).step_by(64) {
        prefetch_line(item.wrapping_add(offset));
    }
    if !size_of::<T>().is_power_of_two() {
        prefetch_line(item.wrapping_add(size_of::<T>() - 1));
    }
}

#[inline]
fn prefetch_line(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: a prefetch cannot fault, whatever the address, and every x86-64 has SSE.
    // Large searches wait on cache misses, and overlapping them doubles their speed.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address);
    }
    let _ = address;
}
