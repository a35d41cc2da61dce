//! Asynchronous tasks that end with their component, and ways for them to wait.

use std::cell::Cell;
use std::time::Duration;

use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use futures::future::{AbortHandle, LocalBoxFuture, abortable};
pub use gloo_timers::future::sleep;
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::{spawn_local, spawn_local_scoped_with_cancellation};

/// How long tasks may work before the browser gets to handle input and paint.
const TIME_SLICE_MS: f64 = 30.0;

thread_local! {
    /// When the current time slice began. All tasks share it, since they share one thread.
    static SLICE_START_MS: Cell<Option<f64>> = const { Cell::new(None) };
}

/// Holds one task of a component. The task is cancelled when another replaces it, or when the component is removed.
#[derive(Clone, Copy)]
pub struct TaskSlot(StoredValue<Option<AbortHandle>>);

impl Default for TaskSlot {
    fn default() -> Self {
        let slot = Self(StoredValue::new(None));
        on_cleanup(move || slot.cancel());
        slot
    }
}

impl TaskSlot {
    pub fn run(self, task: impl Future<Output = ()> + 'static) {
        self.cancel();
        let (task, handle) = abortable(task);
        self.0.set_value(Some(handle));
        spawn_local(async move {
            let _ = task.await;
        });
    }

    pub fn cancel(self) {
        if let Some(handle) = self.0.try_get_value().flatten() {
            handle.abort();
        }
    }
}

/// Returns a function that starts tasks from event handlers. They run side by side, and end with the calling component.
pub fn scoped_spawner() -> impl Fn(LocalBoxFuture<'static, ()>) + Send + Sync {
    let owner = Owner::current().unwrap_or_default();
    move |task| owner.with(|| spawn_local_scoped_with_cancellation(task))
}

/// Waits for a pause in typing. A task that starts with this, and is replaced at each key, sends only one request.
pub async fn debounce() {
    sleep(Duration::from_millis(300)).await;
}

/// Waits for as long as the tab is hidden. A page that follows the server calls this before each request.
pub async fn until_shown() {
    if !document().hidden() {
        return;
    }
    let (sender, mut changes) = mpsc::unbounded();
    let listener = window_event_listener(leptos::ev::visibilitychange, move |_| {
        let _ = sender.unbounded_send(());
    });
    while document().hidden() {
        changes.next().await;
    }
    listener.remove();
}

pub async fn next_frame() {
    let (sender, receiver) = oneshot::channel();
    request_animation_frame(move || {
        let _ = sender.send(());
    });
    let _ = receiver.await;
}

/// Keeps the page responsive during long work. It waits only once the time slice is used up, so call it often.
pub async fn yield_to_browser() {
    let Some(start_ms) = SLICE_START_MS.get() else {
        SLICE_START_MS.set(Some(Date::now()));
        set_timeout(|| SLICE_START_MS.set(None), Duration::ZERO);
        return;
    };
    if Date::now() - start_ms > TIME_SLICE_MS {
        sleep(Duration::ZERO).await;
    }
}
