//! Runs work on libtorch's OpenMP threads. A second pool would compete with them, since they spin after each call.

use std::ffi::{c_uint, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

#[link(name = "gomp")]
unsafe extern "C" {
    fn GOMP_parallel(work: unsafe extern "C" fn(*mut c_void), data: *mut c_void, threads: c_uint, flags: c_uint);
}

pub(super) fn thread_count() -> usize {
    tch::get_num_threads().max(1) as usize
}

/// Each thread takes the next item until there are none. A panic in `work` is resumed on the calling thread.
pub(super) fn in_parallel<T>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let (_, max_items) = items.size_hint();
    let threads = max_items.unwrap_or(usize::MAX).clamp(1, thread_count());
    let items = Mutex::new(items);
    let next_item = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    let take_items = || {
        while let Some(item) = next_item() {
            work(item);
        }
    };
    let failure = Mutex::new(None);
    on_threads(threads, &|| {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(take_items)) {
            *failure.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
        }
    });
    if let Some(panic) = failure.into_inner().unwrap_or_else(PoisonError::into_inner) {
        resume_unwind(panic);
    }
}

/// Calls `work` once on each of up to `count` threads, and waits for them. A panic in it aborts the process.
fn on_threads(count: usize, mut work: &(dyn Fn() + Sync)) {
    unsafe extern "C" fn call(data: *mut c_void) {
        // SAFETY: `data` points to `work` below, which is `Sync` and is only read.
        let work = unsafe { *data.cast::<&(dyn Fn() + Sync)>() };
        work();
    }
    // SAFETY: the call returns only once every thread has left `call`, so `work` outlives its uses.
    unsafe { GOMP_parallel(call, (&raw mut work).cast(), count as c_uint, 0) };
}
