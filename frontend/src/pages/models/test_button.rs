//! A button that tests a service or a model, and what the test found.

use leptos::prelude::*;

use crate::browser::TaskSlot;
use crate::components::{ErrorSlot, button_if};
use crate::io::server::ServerResult;

#[derive(Clone, Copy, Default)]
pub struct TestButton {
    is_testing: RwSignal<bool>,
    finding: RwSignal<String>,
    error: ErrorSlot,
    task: TaskSlot,
}

impl TestButton {
    /// `test` gives the sentence to show if all is well.
    pub fn button<Testing: Future<Output = ServerResult<String>> + 'static>(
        self,
        text: &'static str,
        test: impl Fn() -> Testing + Send + Sync + 'static,
    ) -> AnyView {
        let start = move || {
            self.clear();
            self.is_testing.set(true);
            let testing = test();
            self.task.run(async move {
                let finding = self.error.report(testing.await);
                self.finding.set(finding.unwrap_or_default());
                self.is_testing.set(false);
            });
        };
        button_if(text, move || !self.is_testing.get(), start)
    }

    pub fn clear(self) {
        self.task.cancel();
        self.is_testing.set(false);
        self.finding.set(String::new());
        self.error.clear();
    }

    pub fn outcome(self) -> AnyView {
        let text = move || if self.is_testing.get() { "Testing…".to_owned() } else { self.finding.get() };
        view! {
            <p class="note" role="status">
                {move || Some(text()).filter(|text| !text.is_empty())}
            </p>
            {self.error.view()}
        }
        .into_any()
    }
}
