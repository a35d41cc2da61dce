//! Which cases are debated, and in what order.

use super::events::{Event, Routing};
use super::fold::AnalysisState;
use super::without_labels::budget_without_labels;
use crate::dataset::{Answer, CaseId, Split};
use crate::gmagent::settings::Settings;
use crate::random::{Purpose, Stream};

/// The share of the cases to be predicted that is debated, unless the user sets a number.
pub const DEFAULT_BUDGET_PERCENT: usize = 15;
/// A panel that failed its check changes no prediction, so it debates only a few cases, as examples to read.
const DEBATES_AFTER_FAILING: usize = 5;

pub fn default_budget(case_count: usize) -> usize {
    (case_count * DEFAULT_BUDGET_PERCENT).div_ceil(100)
}

impl AnalysisState {
    /// Orders the cases for debate. The result is the event to record once the last agent is trained.
    pub fn route(&self, settings: &Settings, validation: &[(CaseId, Answer)]) -> Event {
        let conflicts = self.gnns.conflicts(&self.question);
        let routing = settings.routes_by_risk.then(|| self.routing_by_risk(settings, validation));
        let mut queue = match &routing {
            Some(routing) => self.gnns.ranked(&routing.calibration, self.question.open_cases()),
            None if settings.single_llm => {
                self.question.cases().filter(|&case| self.split(case) == Split::Test).collect()
            }
            None => conflicts.clone(),
        };
        queue.retain(|&case| self.inherited_opinion(case).is_none());
        if settings.at_random {
            let pool_size = if routing.is_some() { default_budget(queue.len()) } else { queue.len() };
            Stream::new(settings.seed, Purpose::Sample, [0, 0]).shuffle(&mut queue[..pool_size]);
        }
        Event::Conflicts { cases: conflicts, queue, routing }
    }

    fn routing_by_risk(&self, settings: &Settings, validation: &[(CaseId, Answer)]) -> Routing {
        let calibration = self.gnns.calibrated_on(&self.question, validation);
        let riskiest = self.gnns.ranked(&calibration, validation.iter().map(|(case, _)| *case));
        let with_truth = |case: &CaseId| validation.iter().find(|(other, _)| other == case).cloned();
        let trial = riskiest.iter().take(settings.trial_cases).filter_map(with_truth).collect();
        let is_checked = settings.trial_cases > 0;
        Routing { calibration, trial, is_checked, teaches: settings.panel_teaches(), starts_from_names: false }
    }

    /// The first `count` cases in the queue, or the default number of them.
    fn first_in_queue(&self, count: Option<usize>) -> &[CaseId] {
        let default = match &self.routing {
            Some(routing) if routing.starts_from_names => budget_without_labels(&self.question),
            Some(_) => default_budget(self.queue.len()),
            None => self.queue.len(),
        };
        let count = count.unwrap_or(default).min(self.queue.len());
        &self.queue[..count]
    }

    /// The cases that the budget has room for.
    pub fn routed(&self, settings: &Settings) -> &[CaseId] {
        self.first_in_queue(settings.max_conflicts)
    }

    /// The cases to debate after the trial.
    pub fn agenda(&self, settings: &Settings) -> Vec<CaseId> {
        let mut cases = self.routed(settings).to_vec();
        let has_failed = self.check.as_ref().is_some_and(|check| !check.passed);
        // The paper debates every conflict. And until the check is made, the experts' weights are unknown.
        let keeps_all = self.check.is_none() && (self.routing.is_none() || self.is_checked());
        if has_failed {
            cases.truncate(DEBATES_AFTER_FAILING);
        } else if !keeps_all {
            cases.retain(|&case| self.debates.contains_key(&case) || self.case(case, settings).can_be_overturned());
        }
        cases
    }

    /// Whether `--max-minutes` lets no further debate begin.
    pub fn is_out_of_time(&self, settings: &Settings) -> bool {
        settings.max_minutes.is_some_and(|minutes| self.debate_seconds() >= 60.0 * minutes)
    }

    /// The trial leaves half of the time to the agenda.
    pub fn is_trial_out_of_time(&self, settings: &Settings) -> bool {
        let trial = self.planned_trial().iter().filter_map(|(case, _)| self.debates.get(case));
        let seconds: f64 = trial.map(|debate| debate.seconds).sum();
        settings.max_minutes.is_some_and(|minutes| seconds >= 60.0 * minutes / 2.0)
    }

    /// The uncertain cases, whether or not they are debated. For the single-LLM baseline they are those it is asked.
    pub fn cases_in_doubt(&self, settings: &Settings) -> &[CaseId] {
        let routed = self.routed(settings);
        let by_default = self.first_in_queue(None);
        if settings.single_llm || routed.len() > by_default.len() { routed } else { by_default }
    }

    /// The cases that a page lists: the trial's, then those in doubt.
    pub fn listed_cases(&self, settings: &Settings) -> Vec<CaseId> {
        let mut cases = if settings.max_conflicts == Some(0) { Vec::new() } else { self.trial() };
        cases.extend(self.cases_in_doubt(settings));
        cases
    }
}
