//! Hints to the kernel, the allocator and the CPU about memory. None changes its contents.

use std::mem::MaybeUninit;

/// libtorch maps a tensor of this size afresh, and without huge pages would fault on every 4 KB of it.
const HUGE_PAGE: usize = 2 << 20;
pub(super) const CACHE_LINE: usize = 64;

/// Asks for huge pages behind memory that has not been touched yet. The request may be refused.
pub(super) fn ask_for_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let whole_pages = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE;
    if whole_pages > 0 {
        // SAFETY: the range lies within `memory`, and the advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), whole_pages * HUGE_PAGE, libc::MADV_HUGEPAGE) };
    }
}

pub(super) fn zeroed_in_huge_pages<T: bytemuck::Zeroable + Clone>(count: usize) -> Vec<T> {
    let mut values = Vec::with_capacity(count);
    ask_for_huge_pages(values.spare_capacity_mut());
    values.resize(count, T::zeroed());
    values
}

/// Gives freed memory back to the system. glibc seldom reuses an aligned block once small ones have settled around it.
pub(crate) fn release_freed_memory() {
    // SAFETY: it touches only memory that is free, under the allocator's own locks.
    unsafe { libc::malloc_trim(0) };
}

#[inline(always)]
pub(super) fn prefetch<T>(values: &[T]) {
    for offset in (0..size_of_val(values)).step_by(CACHE_LINE) {
        prefetch_at(values.as_ptr().wrapping_byte_add(offset));
    }
}

#[inline(always)]
pub(super) fn prefetch_at<T>(address: *const T) {
    // SAFETY: it is only a hint, which faults at no address, and every x86-64 has the instruction.
    unsafe { std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast()) };
}
