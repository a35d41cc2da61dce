//! Starts an Update, waits for it, and opens it. The user can go on labelling meanwhile.

use std::time::Duration;

use graphmoot_core::api::{Run, RunStatus};
use leptos::prelude::*;

use super::queue::LabelQueue;
use super::type_ahead;
use crate::browser::{Route, TaskSlot, sleep, until_shown};
use crate::components::{ErrorSlot, progress_text};
use crate::io::{ServerError, ServerResult, as_sentence, server};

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
    /// Whether the user has begun to choose a label, which opening the Update would wipe.
    pub is_user_choosing: StoredValue<bool>,
    task: TaskSlot,
}

impl Updater {
    pub fn new(queue: LabelQueue) -> Self {
        let pending = Memo::new(move |_| queue.explorer.unlearnt_changes());
        Self {
            queue,
            pending,
            activity: RwSignal::new(None),
            error: ErrorSlot::default(),
            is_user_choosing: StoredValue::new(false),
            task: TaskSlot::default(),
        }
    }

    pub fn can_start(self) -> bool {
        self.pending.get() > 0 && self.activity.read().is_none()
    }

    pub fn start(self) {
        if untrack(|| self.can_start()) {
            self.open_when_finished("Starting…", self.request());
        }
    }

    /// Goes on to an Update that was started before the tab was opened, and may still be running.
    pub fn follow(self, id: String) {
        if self.activity.read_untracked().is_none() {
            let run = async move { server::get(&format!("api/runs/{id}")).await };
            self.open_when_finished("Going to the latest Update…", run);
        }
    }

    fn open_when_finished(self, activity: &str, run: impl Future<Output = ServerResult<Run>> + 'static) {
        self.error.clear();
        self.activity.set(Some(activity.to_owned()));
        self.task.run(async move {
            match self.wait_for(run).await {
                Ok(run) => self.open(&run).await,
                Err(error) => {
                    self.error.show(format!("The Update did not finish. {error} Your corrections are kept."));
                    self.activity.set(None);
                }
            }
        });
    }

    async fn request(self) -> ServerResult<Run> {
        while self.queue.corrector.unsent_count.get_untracked() > 0 {
            self.activity.set(Some("Saving the corrections…".to_owned()));
            sleep(POLL_INTERVAL).await;
        }
        server::post(&self.queue.explorer.api_path("update"), &()).await
    }

    async fn wait_for(self, run: impl Future<Output = ServerResult<Run>>) -> Result<Run, UpdateError> {
        let mut run = run.await?;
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

    async fn open(self, run: &Run) {
        if self.is_user_choosing.get_value() {
            self.activity.set(Some("The Update is ready, and opens after this node.".to_owned()));
        }
        while self.is_user_choosing.get_value() {
            sleep(POLL_INTERVAL).await;
        }
        // The node on show stays, or the user's next key would label one that they have not read.
        if let Some(case) = self.queue.current.get_untracked() {
            self.queue.open(case);
        }
        let label_tab = Route::Analysis(format!("{}/tab=label", run.id));
        type_ahead::start(label_tab.clone());
        label_tab.redirect();
    }
}
