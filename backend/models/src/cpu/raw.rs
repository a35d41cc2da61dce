//! Unsafe code behind safe functions: a tensor's memory as a slice, hints on memory, and work on libtorch's own threads.

#![allow(unsafe_code, reason = "tch gives a tensor's memory only as a pointer, and does not bind OpenMP")]

use std::ffi::{c_uint, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

use tch::{Device, Kind, Tensor};

use super::lanes::{LANES, Lanes};

/// The size of a huge page. libtorch maps a tensor this large afresh, and would fault on every 4 KB of it.
const HUGE_PAGE: usize = 2 << 20;
pub(crate) const CACHE_LINE: usize = 64;

// A pool of our own would have to share the cores with OpenMP's threads, which spin after each of libtorch's calls.
#[link(name = "gomp")]
unsafe extern "C" {
    fn GOMP_parallel(work: extern "C" fn(*mut c_void), data: *mut c_void, threads: c_uint, flags: c_uint);
}

fn start<T>(tensor: &Tensor, kind: Kind) -> *mut T {
    assert_eq!(tensor.device(), Device::Cpu, "{tensor:?}");
    assert_eq!(tensor.kind(), kind, "{tensor:?}");
    assert!(tensor.is_contiguous(), "{tensor:?}");
    if tensor.numel() == 0 { std::ptr::dangling_mut() } else { tensor.data_ptr().cast() }
}

pub(crate) fn indices(tensor: &Tensor) -> &[u32] {
    // SAFETY: `start` has checked the layout, and the borrow keeps the storage alive.
    unsafe { std::slice::from_raw_parts(start(tensor, Kind::Int), tensor.numel()) }
}

pub(crate) fn floats(tensor: &Tensor) -> &[f32] {
    // SAFETY: as in `indices`.
    unsafe { std::slice::from_raw_parts(start(tensor, Kind::Float), tensor.numel()) }
}

pub(crate) fn lanes(tensor: &Tensor) -> &[Lanes] {
    assert_eq!(tensor.numel() % LANES, 0, "{tensor:?}");
    // SAFETY: as in `indices`. `Lanes` is an array of floats, with a float's alignment.
    unsafe { std::slice::from_raw_parts(start(tensor, Kind::Float), tensor.numel() / LANES) }
}

/// Tensors can share storage, so a kernel must not also read this one under another name.
pub(crate) fn lanes_mut(tensor: &mut Tensor) -> &mut [Lanes] {
    assert_eq!(tensor.numel() % LANES, 0, "{tensor:?}");
    // SAFETY: as in `lanes`. Models live on one thread, and kernels write only their outputs and the optimiser's state.
    unsafe { std::slice::from_raw_parts_mut(start(tensor, Kind::Float), tensor.numel() / LANES) }
}

/// A matrix that a kernel will write in full.
pub(crate) fn unwritten(shape: &[i64]) -> Tensor {
    let tensor = Tensor::empty(shape, tch::kind::FLOAT_CPU);
    ask_for_huge_pages(start(&tensor, Kind::Float), tensor.numel() * size_of::<f32>());
    tensor
}

pub(crate) fn zeroed_in_huge_pages<T: bytemuck::Zeroable + Clone>(count: usize) -> Vec<T> {
    let mut values = Vec::<T>::with_capacity(count);
    ask_for_huge_pages(values.as_mut_ptr().cast(), count * size_of::<T>());
    values.resize(count, T::zeroed());
    values
}

fn ask_for_huge_pages(first: *mut u8, bytes: usize) {
    let skipped = first.align_offset(HUGE_PAGE);
    let length = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the advice changes no contents, whatever the range. It may be refused.
        unsafe { libc::madvise(first.wrapping_add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

/// Gives freed memory back to the system. glibc seldom reuses an aligned block once small ones have settled around it.
pub(crate) fn release_freed_memory() {
    // SAFETY: it touches only memory that is free.
    unsafe { libc::malloc_trim(0) };
}

#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    for offset in (0..size_of_val(values)).step_by(CACHE_LINE) {
        prefetch_at(values.as_ptr().wrapping_byte_add(offset));
    }
}

#[inline(always)]
pub(crate) fn prefetch_at<T>(address: *const T) {
    // SAFETY: it is only a hint, which faults at no address, and every x86-64 has the instruction.
    unsafe { std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast()) };
}

pub(crate) fn thread_count() -> usize {
    tch::get_num_threads().max(1) as usize
}

/// Each thread takes the next item until there are none.
pub(crate) fn in_parallel<T>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    extern "C" fn call(data: *mut c_void) {
        // SAFETY: `data` is the reference below, which outlives the call to OpenMP.
        let take_items = unsafe { *data.cast::<&(dyn Fn() + Sync)>() };
        take_items();
    }
    let threads = thread_count().min(items.size_hint().1.unwrap_or(usize::MAX)).max(1);
    let items = Mutex::new(items);
    let failure = Mutex::new(None);
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    // A panic must not unwind through OpenMP.
    let mut take_items: &(dyn Fn() + Sync) = &|| {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| std::iter::from_fn(next).for_each(&work))) {
            *failure.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
        }
    };
    // SAFETY: the call returns once every thread has left `call`.
    unsafe { GOMP_parallel(call, (&raw mut take_items).cast(), threads as c_uint, 0) };
    if let Some(panic) = failure.into_inner().unwrap_or_else(PoisonError::into_inner) {
        resume_unwind(panic);
    }
}
