//! Keeps slow views out of an edit's own frame.

use std::time::Duration;

use leptos::prelude::*;

use crate::browser::{TaskSlot, sleep};

const DELAY: Duration = Duration::from_millis(80);

/// Follows `source` a moment late, once the edit has been painted.
pub fn debounced<T: Clone + Send + Sync + 'static>(source: Memo<T>) -> RwSignal<T> {
    let debounced = RwSignal::new(source.get_untracked());
    let task = TaskSlot::default();
    let catch_up = move |value: &T, _: Option<&T>, _| {
        let value = value.clone();
        task.run(async move {
            sleep(DELAY).await;
            debounced.set(value);
        });
    };
    Effect::watch(move || source.get(), catch_up, false);
    debounced
}
