//! Timers and tasks.

use std::time::Duration;

use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;

pub async fn sleep(duration: Duration) {
    let (done, waiting) = futures::channel::oneshot::channel();
    set_timeout(move || _ = done.send(()), duration);
    let _ = waiting.await;
}

/// A place for one task of a component. The task ends when another replaces it, or when the component goes.
#[derive(Clone, Copy)]
pub struct TaskSlot(StoredValue<Option<AbortHandle>>);

impl TaskSlot {
    pub fn new() -> Self {
        let slot = Self(StoredValue::new(None));
        on_cleanup(move || slot.cancel());
        slot
    }

    pub fn run(self, task: impl Future<Output = ()> + 'static) {
        self.cancel();
        let (task, handle) = abortable(task);
        self.0.set_value(Some(handle));
        leptos::task::spawn_local(async move { _ = task.await });
    }

    pub fn cancel(self) {
        self.0.try_with_value(|handle| handle.as_ref().map(AbortHandle::abort));
    }
}
