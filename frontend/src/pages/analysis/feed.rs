//! Applies an analysis's events to its state, and follows it while it runs. Nothing else writes that state.

use std::sync::Arc;
use std::time::Duration;

use graphmoot_core::api::replay::{Assembler, ReplayError};
use graphmoot_core::api::{DatasetView, Run, RunUpdate};
use graphmoot_core::gmagent::{AnalysisSpec, AnalysisState};
use leptos::prelude::*;

use super::loading::{LoadError, Opened, cache_more_votes, read_events};
use crate::browser::{TaskSlot, sleep, yield_to_browser};
use crate::components::ErrorSlot;
use crate::io::{Messages, server};

const RECONNECT_DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Feed {
    pub spec: StoredValue<AnalysisSpec>,
    pub data: StoredValue<Arc<DatasetView>>,
    pub error: ErrorSlot,
    state: RwSignal<AnalysisState>,
    run: RwSignal<Run>,
    has_read_stored_events: RwSignal<bool>,
    assembler: StoredValue<Assembler>,
    task: TaskSlot,
}

impl Feed {
    /// Reads the events that came with the graph. With `can_follow`, it then asks the server for later ones.
    pub fn start(Opened { run, spec, data, events }: Opened, can_follow: bool) -> Self {
        let feed = Self {
            spec: StoredValue::new(spec),
            data: StoredValue::new(data),
            error: ErrorSlot::default(),
            state: RwSignal::default(),
            run: RwSignal::new(run),
            has_read_stored_events: RwSignal::new(false),
            assembler: StoredValue::default(),
            task: TaskSlot::default(),
        };
        feed.task.run(async move {
            let mut result = read_events(events, |update| feed.apply(update)).await;
            feed.publish().await;
            feed.has_read_stored_events.set(true);
            if can_follow && (result.is_err() || feed.run.read_untracked().status.is_active()) {
                result = feed.follow().await;
            }
            feed.error.report(result);
        });
        feed
    }

    /// For an analysis that was resumed or cancelled.
    pub fn follow_again(self) {
        self.task.run(async move {
            self.error.report(self.follow().await);
        });
    }

    pub fn state(self) -> ReadSignal<AnalysisState> {
        self.state.read_only()
    }

    pub fn run(self) -> ReadSignal<Run> {
        self.run.read_only()
    }

    pub fn has_read_stored_events(self) -> bool {
        self.has_read_stored_events.get()
    }

    /// Changes the state without notifying the views. Returns the run's status, if that is what the update is.
    fn apply(self, update: RunUpdate) -> Result<Option<Run>, ReplayError> {
        let spec = self.spec.read_value();
        let node_count = self.data.read_value().layout.len();
        let mut state = self.state.write_untracked();
        self.assembler.write_value().take(update, &mut state, &spec.settings, node_count)
    }

    /// Notifies the views, once for a whole batch of updates.
    async fn publish(self) {
        while cache_more_votes(&mut self.state.write_untracked()) {
            yield_to_browser().await;
        }
        self.state.notify();
    }

    /// Reads on from the last event, and reconnects until the analysis has ended.
    async fn follow(self) -> Result<(), LoadError> {
        loop {
            self.assembler.write_value().forget_pieces();
            let id = self.run.read_untracked().id.clone();
            let after = self.assembler.read_value().last_event;
            match server::get_messages(&format!("api/analyses/{id}/updates?in_pieces=true&after={after}")).await {
                Ok(messages) => {
                    self.error.clear();
                    let has_ended = self.read_messages(messages).await?;
                    if has_ended {
                        return Ok(());
                    }
                }
                Err(error) => self.error.show(format!("{error} Trying again…")),
            }
            sleep(RECONNECT_DELAY).await;
        }
    }

    /// Returns true once the analysis has ended, and false if the connection breaks first.
    async fn read_messages(self, mut messages: Messages) -> Result<bool, LoadError> {
        while let Some(updates) = messages.next_batch().await {
            let mut latest_run = None;
            for update in updates {
                if let Some(run) = self.apply(update)? {
                    latest_run = Some(run);
                }
                yield_to_browser().await;
            }
            self.publish().await;
            if let Some(run) = latest_run {
                let has_ended = !run.status.is_active();
                self.run.set(run);
                if has_ended {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
