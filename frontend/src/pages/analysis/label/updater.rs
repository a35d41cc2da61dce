//! Starts an Update, waits for it, and opens it. The user can go on labelling meanwhile.

use std::time::Duration;

use graphmoot_core::api::{Run, RunStatus};
use leptos::prelude::*;

use super::queue::LabelQueue;
use crate::browser::{Route, TaskSlot, sleep, until_shown};
use crate::components::{ErrorSlot, progress_text};
use crate::io::{ServerError, as_sentence, server};

const POLL_INTERVAL: Duration = Duration::from_millis(150);

#[derive(Debug, thiserror::Error)]
enum UpdateError {
    #[error(transparent)]
    Server(#[from] ServerError),
    #[error("{}", as_sentence(.0))]
    Ended(String),
}

#[derive(Clone, Copy)]
pub struct Updater {
    queue: LabelQueue,
    pub pending: Memo<usize>,
    /// What the Update is doing, while there is one.
    pub activity: RwSignal<Option<String>>,
    pub error: ErrorSlot,
    task: TaskSlot,
}

/// The analysis's Label tab.
pub fn label_route(run: &str) -> Route {
    Route::Analysis(format!("{run}/tab=label"))
}

impl Updater {
    pub fn new(queue: LabelQueue) -> Self {
        let pending = Memo::new(move |_| queue.explorer.unlearnt_changes());
        Self { queue, pending, activity: RwSignal::new(None), error: ErrorSlot::default(), task: TaskSlot::default() }
    }

    pub fn can_start(self) -> bool {
        self.pending.get() > 0 && self.activity.read().is_none()
    }

    pub fn start(self) {
        if !untrack(|| self.can_start()) {
            return;
        }
        self.error.clear();
        self.activity.set(Some("Starting…".to_owned()));
        self.task.run(async move {
            match self.update().await {
                Ok(run) => self.open(&run),
                Err(error) => {
                    self.error.show(format!("The Update did not finish. {error} Your corrections are kept."));
                    self.activity.set(None);
                }
            }
        });
    }

    async fn update(self) -> Result<Run, UpdateError> {
        while self.queue.corrector.unsent_count.get_untracked() > 0 {
            self.activity.set(Some("Saving the corrections…".to_owned()));
            sleep(POLL_INTERVAL).await;
        }
        let mut run: Run = server::post(&self.queue.explorer.api_path("update"), &()).await?;
        while run.status.is_active() {
            self.activity.set(Some(progress_text(&run.progress)));
            sleep(POLL_INTERVAL).await;
            until_shown().await;
            run = server::get(&format!("api/runs/{}", run.id)).await?;
        }
        if run.status == RunStatus::Finished {
            return Ok(run);
        }
        Err(UpdateError::Ended(run.reason.unwrap_or_else(|| format!("it was {}", run.status))))
    }

    /// The node on show stays, or the user's next key would label one that they have not read.
    fn open(self, run: &Run) {
        if let Some(case) = self.queue.current.get_untracked() {
            self.queue.open(case);
        }
        label_route(&run.id).open();
    }
}
