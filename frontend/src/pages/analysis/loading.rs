//! Reads a run from the server or from a file, a little at a time, and follows it while it goes on.

use std::sync::Arc;
use std::time::Duration;

use graphmoot_core::api::{AnalysisSpec, DatasetView, Run, RunUpdate};
use graphmoot_core::gmagent::AnalysisState;
use graphmoot_core::gmagent::replay::{Assembler, Line, Opening};
use leptos::prelude::*;

use crate::browser::{breathe, sleep};
use crate::server::{Fetched, Messages, message_in};

pub const SAMPLE: &str = "sample";
const CUT_SHORT: &str = "it ends too early";

#[derive(Clone)]
pub enum Source {
    Server(String),
    Sample,
    File(web_sys::File),
}

fn unreadable(cause: impl std::fmt::Display) -> String {
    format!("The run cannot be opened: {cause}.")
}

/// A run whose graph has been read, with its events still to come.
pub struct Opened {
    pub run: Run,
    pub spec: AnalysisSpec,
    pub data: Arc<DatasetView>,
    pub rest: Messages,
}

fn parsed(line: &[u8]) -> Result<Line, String> {
    serde_json::from_slice(line.trim_ascii_end())
        .map_err(|error| if error.is_eof() { CUT_SHORT.to_owned() } else { format!("a line is damaged ({error})") })
}

pub async fn open(source: Source) -> Fetched<Opened> {
    let mut lines = match source {
        Source::Server(id) => Messages::get(&format!("api/analyses/{id}/run.jsonl")).await?,
        Source::Sample => Messages::of_asset("sample-run.jsonl").await?,
        Source::File(file) => Messages::of_stream(&file.stream()),
    };
    let mut opening: Option<Opening> = None;
    while lines.wait().await {
        while let Some(line) = lines.line() {
            opening = Some(match opening {
                None => Opening::of(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)).map_err(unreadable)?,
                Some(mut opening) => match parsed(line).and_then(|line| opening.take(line)).map_err(unreadable)? {
                    Some(_) => {
                        return Ok(Opened {
                            run: opening.run,
                            spec: opening.spec,
                            data: Arc::new(opening.view),
                            rest: lines,
                        });
                    }
                    None => opening,
                },
            });
            breathe().await;
        }
    }
    Err(unreadable(CUT_SHORT))
}

/// Folds a run's events into its state. Those who watch the state are told only when a batch is whole.
#[derive(Clone, Copy)]
pub struct Feed {
    pub spec: StoredValue<AnalysisSpec>,
    pub data: StoredValue<Arc<DatasetView>>,
    pub state: RwSignal<AnalysisState>,
    pub run: RwSignal<Run>,
    assembler: StoredValue<Assembler>,
}

impl Feed {
    pub fn of(opened: &Opened) -> Self {
        Self {
            spec: StoredValue::new(opened.spec.clone()),
            data: StoredValue::new(opened.data.clone()),
            state: RwSignal::default(),
            run: RwSignal::new(opened.run.clone()),
            assembler: StoredValue::default(),
        }
    }

    fn take(self, update: RunUpdate) -> Fetched<Option<Run>> {
        let spec = self.spec.read_value();
        let nodes = self.data.read_value().layout.len();
        self.assembler
            .write_value()
            .take(update, &mut self.state.write_untracked(), &spec.settings, nodes)
            .map_err(unreadable)
    }

    async fn announce(self) {
        while self.state.read_untracked().conflicts.is_some() && self.state.write_untracked().gnns.digest_more(100) {
            breathe().await;
        }
        self.state.notify();
    }

    /// The events that came with the graph.
    pub async fn read_rest(self, mut lines: Messages) -> Fetched<()> {
        let reading = async {
            loop {
                while let Some(line) = lines.line() {
                    let Line::Update(update) = parsed(line).map_err(unreadable)? else {
                        return Err(unreadable("its lines are out of order"));
                    };
                    if self.take(update)?.is_some() {
                        return Ok(());
                    }
                    breathe().await;
                }
                if !lines.wait().await {
                    return Err(unreadable(CUT_SHORT));
                }
            }
        };
        let result = reading.await;
        self.announce().await;
        result
    }

    /// Reads on from the last event, and reconnects until the run has ended.
    pub async fn follow(self, trouble: RwSignal<Option<String>>) -> Fetched<()> {
        loop {
            self.assembler.write_value().forget_pieces();
            let id = self.run.read_untracked().id.clone();
            let after = self.assembler.read_value().last_event;
            let mut messages = Messages::get(&format!("api/analyses/{id}/updates?in_pieces=true&after={after}")).await;
            trouble.set(messages.as_ref().err().map(|cause| format!("{cause} Trying again…")));
            while let Ok(messages) = &mut messages
                && messages.wait().await
            {
                let mut latest = None;
                while let Some(update) = messages.line().map(message_in) {
                    latest = update.map_or(Ok(None), |update| self.take(update))?.or(latest);
                    breathe().await;
                }
                self.announce().await;
                if let Some(run) = latest {
                    let has_ended = !run.status.is_active();
                    self.run.set(run);
                    if has_ended {
                        return Ok(());
                    }
                }
            }
            sleep(Duration::from_secs(1)).await;
        }
    }
}
