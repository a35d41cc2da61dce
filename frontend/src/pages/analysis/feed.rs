//! Applies an analysis's events to its state, and follows it while it runs. Nothing else writes that state.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{Either, select};
use graphmoot_core::api::replay::{Assembler, ReplayError};
use graphmoot_core::api::{DatasetView, Run, RunUpdate};
use graphmoot_core::gmagent::{AnalysisSpec, AnalysisState};
use leptos::prelude::*;

use super::loading::{LoadError, Opened, cache_more_votes, read_events};
use crate::browser::{TaskSlot, sleep, until_shown, yield_to_browser};
use crate::components::ErrorSlot;
use crate::io::{Messages, server};

const RECONNECT_DELAY: Duration = Duration::from_secs(1);
/// A browser has six HTTP/1 connections to a server for all its tabs, and Pause needs one. So a page gives up its stream
/// this long after it has caught up, and asks again only while it is shown.
const HOLDING_TIME: Duration = Duration::from_secs(2);

/// Why a page stopped reading from a stream.
#[derive(PartialEq)]
enum Interruption {
    /// A status has come, which follows all the events before it.
    CaughtUp,
    RunEnded,
    ConnectionBroke,
}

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

    /// For an analysis whose status the user has just changed.
    pub fn follow_again(self) {
        self.task.run(async move {
            // This may have replaced the task that was reading them.
            self.has_read_stored_events.set(true);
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
            until_shown().await;
            self.assembler.write_value().forget_pieces();
            let id = self.run.read_untracked().id.clone();
            let after = self.assembler.read_value().last_event;
            match server::get_messages(&format!("api/analyses/{id}/updates?in_pieces=true&after={after}")).await {
                Ok(messages) => {
                    self.error.clear();
                    match self.read_for_a_while(messages).await? {
                        Interruption::CaughtUp => {}
                        Interruption::RunEnded => return Ok(()),
                        Interruption::ConnectionBroke => sleep(RECONNECT_DELAY).await,
                    }
                }
                Err(error) => {
                    self.error.show(format!("{error} Trying again…"));
                    sleep(RECONNECT_DELAY).await;
                }
            }
        }
    }

    /// Catching up has no time limit, since a large agent's pieces would otherwise never arrive whole.
    async fn read_for_a_while(self, mut messages: Messages) -> Result<Interruption, LoadError> {
        let mut interruption = self.read_to_next_status(&mut messages).await?;
        let mut holding = pin!(sleep(HOLDING_TIME));
        while interruption == Interruption::CaughtUp {
            match select(pin!(self.read_to_next_status(&mut messages)), &mut holding).await {
                Either::Left((next, _)) => interruption = next?,
                Either::Right(_) => break,
            }
        }
        Ok(interruption)
    }

    async fn read_to_next_status(self, messages: &mut Messages) -> Result<Interruption, LoadError> {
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
                let is_active = run.status.is_active();
                self.run.set(run);
                return Ok(if is_active { Interruption::CaughtUp } else { Interruption::RunEnded });
            }
        }
        Ok(Interruption::ConnectionBroke)
    }
}
