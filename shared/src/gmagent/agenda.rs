//! Which cases are debated, and in what order.

use serde::{Deserialize, Serialize};

use super::{AnalysisState, Calibration, Debate, Event, Settings};
use crate::dataset::{Answer, CaseId, Split};
use crate::random::{Purpose, Stream};

/// Of the cases to be predicted, where the user sets no number.
pub(super) const USUAL_BUDGET_PERCENT: usize = 15;
/// A panel that failed its check changes nothing, so it debates only enough cases to be read.
const DEBATES_AFTER_FAILING: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Routing {
    pub calibration: Calibration,
    /// The riskiest validation cases, with their true answers.
    pub trial: Vec<(CaseId, Answer)>,
    /// Whether the panel counts only if it passes its check.
    pub is_checked: bool,
}

pub(super) fn usual_budget(cases: usize) -> usize {
    (cases * USUAL_BUDGET_PERCENT).div_ceil(100)
}

impl AnalysisState {
    /// The event that follows the training of the last agent.
    pub fn route(&self, settings: &Settings, validation: &[(CaseId, Answer)]) -> Event {
        let cases = self.gnns.conflicts(&self.question);
        let routing = settings.routes_by_risk.then(|| {
            let calibration = self.gnns.calibrated_on(validation);
            let riskiest = self.gnns.ranked(&calibration, validation.iter().map(|(case, _)| *case));
            let with_truth = |case: &CaseId| validation.iter().find(|(own, _)| own == case).cloned();
            let trial = riskiest.iter().take(settings.trial_cases).filter_map(with_truth).collect();
            Routing { calibration, trial, is_checked: settings.trial_cases > 0 }
        });
        let mut queue = match &routing {
            Some(routing) => self.gnns.ranked(&routing.calibration, self.question.open_cases()),
            None if settings.single_llm => {
                self.question.cases().filter(|&case| self.split(case) == Split::Test).collect()
            }
            None => cases.clone(),
        };
        if settings.at_random {
            let drawn_from = if routing.is_some() { usual_budget(queue.len()) } else { queue.len() };
            Stream::new(settings.seed, Purpose::Sample, [0, 0]).shuffle(&mut queue[..drawn_from]);
        }
        Event::Conflicts { cases, queue, routing }
    }

    pub fn split(&self, case: CaseId) -> Split {
        self.question.splits.get(case.index()).copied().unwrap_or(Split::Context)
    }

    pub fn is_checked(&self) -> bool {
        self.routing.as_ref().is_some_and(|routing| routing.is_checked)
    }

    /// The validation cases that are debated first. Once the check is made, those that it was made on.
    pub fn trial(&self) -> Vec<CaseId> {
        let cases = self.routing.iter().flat_map(|routing| &routing.trial).map(|(case, _)| *case);
        cases.filter(|case| self.check.is_none() || self.debates.contains_key(case)).collect()
    }

    pub fn trial_answer(&self, case: CaseId) -> Option<&Answer> {
        self.routing.as_ref()?.trial.iter().find(|(own, _)| *own == case).map(|(_, truth)| truth)
    }

    /// The first `count` cases in the queue, or without one the usual number.
    fn first_in_queue(&self, count: Option<usize>) -> &[CaseId] {
        let usual = if self.routing.is_some() { usual_budget(self.queue.len()) } else { self.queue.len() };
        &self.queue[..self.queue.len().min(count.unwrap_or(usual))]
    }

    /// The cases that the budget has room for.
    pub fn routed(&self, settings: &Settings) -> &[CaseId] {
        self.first_in_queue(settings.max_conflicts)
    }

    /// The cases that the run sets out to debate after its trial.
    pub fn agenda(&self, settings: &Settings) -> Vec<CaseId> {
        let routed = self.routed(settings).iter().copied();
        match &self.check {
            Some(check) if !check.passed => routed.take(DEBATES_AFTER_FAILING).collect(),
            None if self.routing.is_none() || self.is_checked() => routed.collect(),
            _ => routed
                .filter(|&case| self.debates.contains_key(&case) || self.case(case, settings).can_be_overturned())
                .collect(),
        }
    }

    /// The trial, then the cases in doubt whether or not they are debated. The single LLM's are only those it is asked.
    pub fn listed_cases(&self, settings: &Settings) -> Vec<CaseId> {
        let routed = self.routed(settings);
        let usual = self.first_in_queue(None);
        let trial = if settings.max_conflicts == Some(0) { Vec::new() } else { self.trial() };
        [trial.as_slice(), if settings.single_llm || routed.len() > usual.len() { routed } else { usual }].concat()
    }

    /// With those of the trial.
    pub fn decided(&self) -> impl Iterator<Item = &Debate> {
        self.debates.values().filter(|debate| debate.decision.is_some())
    }

    pub fn debate_seconds(&self) -> f64 {
        self.decided().fold(0.0, |sum, debate| sum + debate.seconds)
    }
}
