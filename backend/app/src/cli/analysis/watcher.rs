//! Shows an analysis on the terminal as it goes.

use std::sync::Arc;

use graphmoot_core::api::Progress;
use graphmoot_core::dataset::Dataset;
use graphmoot_core::gmagent::{AnalysisState, Event, Settings, Speaker};
use graphmoot_core::wording::{counted, duration};

use crate::cli::terminal::Meter;
use crate::runs::Observer;

pub struct Watcher {
    meter: Meter,
    settings: Settings,
    dataset: Arc<Dataset>,
}

impl Watcher {
    pub fn new(settings: &Settings, dataset: Arc<Dataset>) -> Arc<Self> {
        Arc::new(Self { meter: Meter::new(), settings: settings.clone(), dataset })
    }
}

impl Observer for Watcher {
    fn progress(&self, progress: &Progress) {
        self.meter.show(progress);
    }

    fn event(&self, event: &Event, state: &AnalysisState) {
        match event {
            Event::Trained { agent } if agent.record.was_reused => {
                self.meter.note(&format!("{} has the weights that an earlier run trained.", agent.agent.title()));
            }
            Event::Spoke { case, round, speaker, .. } => {
                let Some(round) = state.debates.get(case).and_then(|debate| debate.rounds.get(*round)) else { return };
                let (name, turn) = match *speaker {
                    Speaker::Expert(expert) => (self.settings.experts[expert].name.as_str(), &round.experts[expert]),
                    Speaker::Summary => ("Summary", &round.summary),
                };
                self.meter.show_words(name, turn.attempts.last().map_or("", |attempt| &attempt.text));
            }
            Event::Decided { case, decision, seconds } => self.meter.note(&format!(
                "{}{}: the GNN vote was {}; the {} says {} after {} ({})",
                if state.question.is_for_validation(*case) { "Trial, " } else { "" },
                state.question.title(&self.dataset, *case),
                state.question.words(&state.gnns.vote(*case).answer),
                if self.settings.single_llm { "model" } else { "panel" },
                state.question.words(
                    &state.checked_vote(*case).map_or(decision.answer.clone(), |mut rows| rows.swap_remove(0).answer)
                ),
                counted(decision.entropies.len(), "round"),
                duration(*seconds),
            )),
            Event::Checked { check } => self.meter.note(check.sentence()),
            _ => {}
        }
    }
}
