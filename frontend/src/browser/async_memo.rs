//! A derived value that takes long to compute.

use leptos::prelude::*;

use super::tasks::TaskSlot;

/// Like a memo, but computed by a future. A change of its inputs cancels the computation and starts another, whereas
/// Leptos's `LocalResource` lets the outdated one finish first.
pub struct AsyncMemo<T> {
    value: RwSignal<Option<T>>,
    is_pending: RwSignal<bool>,
}

impl<T> Clone for AsyncMemo<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for AsyncMemo<T> {}

impl<T: Clone + Send + Sync + 'static> AsyncMemo<T> {
    /// The inputs are the signals that `start` reads before it returns the future, which gives `None` for no value.
    pub fn new<F: Future<Output = Option<T>> + 'static>(start: impl Fn() -> F + 'static) -> Self {
        let memo = Self { value: RwSignal::new(None), is_pending: RwSignal::new(true) };
        let task = TaskSlot::default();
        Effect::new(move || {
            let computation = start();
            memo.is_pending.set(true);
            task.run(async move {
                let value = computation.await;
                if value.is_some() || memo.value.read_untracked().is_some() {
                    memo.value.set(value);
                }
                memo.is_pending.set(false);
            });
        });
        memo
    }

    /// The last value that was computed, even if its inputs have changed since.
    pub fn latest(self) -> Option<T> {
        self.value.get()
    }

    pub fn is_pending(self) -> bool {
        self.is_pending.get()
    }

    /// The value for the present inputs, or `None` while it is being computed.
    pub fn current(self) -> Option<T> {
        if self.is_pending.get() { None } else { self.latest() }
    }
}
