//! Shows an analysis on the terminal as it goes.

use std::sync::{Arc, Once};

use graphmoot_core::api::{Progress, TrainingEstimate};
use graphmoot_core::chat::Price;
use graphmoot_core::dataset::{CaseId, Dataset};
use graphmoot_core::gmagent::{
    AnalysisState, Debate, DebateForecast, Decision, Event, OutsideRecord, Settings, Speaker, check_sentence,
};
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
        let title = question.caption(&self.dataset, case);
        let gnn_vote = question.phrase(&state.gnns.vote(case).answer);
        let checked_vote = state.checked_vote(case).unwrap_or_default();
        let answer = question.phrase(checked_vote.first().map_or(&decision.answer, |best| &best.answer));
        let rounds = counted(decision.entropies.len(), "round");
        let time = duration(seconds);
        let Some(debate) = state.debates.get(&case) else { return };
        let outcome = match (debate.has_answer(), self.settings.single_llm) {
            (true, true) => format!("the model says {answer}"),
            (true, false) => format!("the panel says {answer}"),
            (false, true) => "the model gave no answer".to_owned(),
            (false, false) => "no expert gave an answer".to_owned(),
        };
        let mishaps = mishaps(debate);
        self.meter
            .note(&format!("{stage}{title}: the GNN vote was {gnn_vote}; {outcome} after {rounds} ({time}){mishaps}"));
    }
}

/// A clause for each kind of reply that could hold no answer.
fn mishaps(debate: &Debate) -> String {
    let counts = [
        ("the limit on tokens cut off", debate.cut_replies()),
        ("the model or its service refused", debate.refused_replies()),
        ("there was no text in", debate.empty_replies()),
    ];
    let clause = |(words, count): (&str, usize)| (count > 0).then(|| format!("; {words} {count} of the replies"));
    counts.into_iter().filter_map(clause).collect()
}

impl Observer for Watcher {
    fn started(&self) {
        self.opened.call_once(|| self.meter.note(&self.opening));
    }

    fn estimate(&self, estimate: &TrainingEstimate) {
        self.meter.note(&estimate.sentence());
    }

    fn forecast(&self, forecast: &DebateForecast, price: Option<Price>) {
        self.meter.note(&forecast.sentence(price));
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
            Event::Conflicts { .. } => {
                for warning in OutsideRecord::all(state, &self.dataset).iter().filter_map(OutsideRecord::warning) {
                    self.meter.note(&warning);
                }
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
            Event::Teaching { labels } if !labels.is_empty() => {
                self.meter.note(&format!("Teaching the GNNs {}.", counted(labels.len(), "model-labelled node")));
            }
            Event::Checked { .. } => self.meter.note(&check_sentence(state.check_failure(&self.settings))),
            _ => {}
        }
    }
}
