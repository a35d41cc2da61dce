//! Shows an analysis on the terminal as it goes.

use std::sync::{Arc, Once};

use graphmoot_core::api::{Progress, TrainingEstimate};
use graphmoot_core::dataset::{CaseId, Dataset};
use graphmoot_core::gmagent::{AnalysisState, Decision, Event, Settings, Speaker};
use graphmoot_core::wording::{counted, duration};

use crate::cli::terminal::Meter;
use crate::runs::Observer;

pub struct Watcher {
    meter: Meter,
    settings: Settings,
    dataset: Arc<Dataset>,
    /// Names the run. It waits for the first sign of work, so that a wrong model or address gives only its error.
    opening: String,
    opened: Once,
}

impl Watcher {
    pub fn new(settings: &Settings, dataset: Arc<Dataset>, opening: String) -> Arc<Self> {
        Arc::new(Self { meter: Meter::new(), settings: settings.clone(), dataset, opening, opened: Once::new() })
    }

    fn note_decision(&self, state: &AnalysisState, case: CaseId, decision: &Decision, seconds: f64) {
        let question = &state.question;
        let stage = if question.is_for_validation(case) { "Trial, " } else { "" };
        let title = question.title(&self.dataset, case);
        let gnn_vote = question.words(&state.gnns.vote(case).answer);
        let speaker = if self.settings.single_llm { "model" } else { "panel" };
        let checked_vote = state.checked_vote(case).unwrap_or_default();
        let answer = question.words(checked_vote.first().map_or(&decision.answer, |best| &best.answer));
        let rounds = counted(decision.entropies.len(), "round");
        let time = duration(seconds);
        let cut_note = match state.debates.get(&case).map_or(0, |debate| debate.cut_replies()) {
            0 => String::new(),
            count => format!("; the limit on tokens cut off {count} of the replies"),
        };
        self.meter.note(&format!(
            "{stage}{title}: the GNN vote was {gnn_vote}; the {speaker} says {answer} after {rounds} ({time}){cut_note}"
        ));
    }
}

impl Observer for Watcher {
    fn started(&self) {
        self.opened.call_once(|| self.meter.note(&self.opening));
    }

    fn estimate(&self, estimate: &TrainingEstimate) {
        self.meter.note(&estimate.sentence());
    }

    fn progress(&self, progress: &Progress) {
        self.started();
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
            Event::Decided { case, decision, seconds } => self.note_decision(state, *case, decision, *seconds),
            Event::Checked { check } => self.meter.note(check.sentence()),
            _ => {}
        }
    }
}
