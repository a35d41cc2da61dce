//! Why a case has no debate.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::check_failure::CheckFailure;
use super::fold::AnalysisState;
use crate::dataset::{CaseId, Split};
use crate::gmagent::settings::AnalysisSpec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum NotDebated {
    NoModel,
    NotToBePredicted,
    NotInDoubt,
    /// The panel of the analysis that this one follows has answered it.
    AnsweredEarlier,
    /// The analysis is one debate on a changed graph.
    NotChosen,
    CaseLimit,
    TrialEndedEarly,
    ShortTrial,
    FailedCheck,
    CannotBeOverturned,
    MinutesRanOut,
    /// Its turn is still to come, or the analysis was stopped first.
    NotReached,
}

impl NotDebated {
    /// It follows "because", and suits one case as well as many.
    pub fn clause(self) -> &'static str {
        match self {
            Self::NoModel => "the analysis has no panel",
            Self::NotToBePredicted => "only test and unlabelled cases are debated, apart from the trial",
            Self::NotInDoubt => "only the cases in doubt are debated",
            Self::AnsweredEarlier => "the panel of an earlier analysis has given the answer",
            Self::NotChosen => "this analysis debates only the case that was chosen in the Modify tab",
            Self::CaseLimit => "the budget of cases went to others (--max-conflicts)",
            Self::TrialEndedEarly => "the trial had used its half of the budget",
            Self::ShortTrial => "the trial was too short to show that the panel helps, and only a few are then debated",
            Self::FailedCheck => "the panel failed its check, and only a few are then debated",
            Self::CannotBeOverturned => "all the experts together could not have overturned the GNN vote",
            Self::MinutesRanOut => "the minutes for debates ran out (--max-minutes)",
            Self::NotReached => "the analysis has not come that far",
        }
    }
}

/// Which cases an analysis means to debate. It is slow to make for a large graph, and quick to ask.
pub struct DebatePlan<'a> {
    state: &'a AnalysisState,
    spec: &'a AnalysisSpec,
    in_doubt: HashSet<CaseId>,
    within_case_limit: HashSet<CaseId>,
    /// Made only when it is needed, since it takes a vote on each case.
    agenda: OnceCell<HashSet<CaseId>>,
    check_failure: Option<CheckFailure>,
    is_out_of_time: bool,
}

impl<'a> DebatePlan<'a> {
    pub fn of(state: &'a AnalysisState, spec: &'a AnalysisSpec) -> Self {
        let settings = &spec.settings;
        Self {
            state,
            spec,
            in_doubt: state.cases_in_doubt(settings).iter().copied().collect(),
            within_case_limit: state.routed(settings).iter().copied().collect(),
            agenda: OnceCell::new(),
            check_failure: state.check_failure(settings),
            is_out_of_time: state.is_out_of_time(settings),
        }
    }

    /// `None` once the case's debate has begun.
    pub fn why_not_debated(&self, case: CaseId) -> Option<NotDebated> {
        if self.state.debates.contains_key(&case) {
            return None;
        }
        Some(if self.state.inherited_opinion(case).is_some() {
            NotDebated::AnsweredEarlier
        } else if self.spec.model.is_none() {
            NotDebated::NoModel
        } else if self.spec.revision_of.is_some() {
            NotDebated::NotChosen
        } else if self.state.trial_answer(case).is_some() {
            self.reason_in_trial()
        } else if !matches!(self.state.split(case), Split::Test | Split::Unlabelled) {
            NotDebated::NotToBePredicted
        } else if self.within_case_limit.contains(&case) {
            self.reason_within_case_limit(case)
        } else if self.in_doubt.contains(&case) || self.spec.settings.single_llm {
            NotDebated::CaseLimit
        } else {
            NotDebated::NotInDoubt
        })
    }

    /// The cases in doubt whose debates have not begun, by reason.
    pub fn cases_by_reason(&self) -> BTreeMap<NotDebated, Vec<CaseId>> {
        let mut cases: BTreeMap<NotDebated, Vec<CaseId>> = BTreeMap::new();
        for &case in self.state.cases_in_doubt(&self.spec.settings) {
            if let Some(reason) = self.why_not_debated(case) {
                cases.entry(reason).or_default().push(case);
            }
        }
        cases
    }

    fn reason_in_trial(&self) -> NotDebated {
        if self.within_case_limit.is_empty() {
            NotDebated::CaseLimit
        } else if self.state.is_trial_out_of_time(&self.spec.settings) {
            NotDebated::MinutesRanOut
        } else if self.state.check.is_some() {
            NotDebated::TrialEndedEarly
        } else {
            NotDebated::NotReached
        }
    }

    fn reason_within_case_limit(&self, case: CaseId) -> NotDebated {
        let agenda = self.agenda.get_or_init(|| self.state.agenda(&self.spec.settings).into_iter().collect());
        match (agenda.contains(&case), self.check_failure) {
            (true, _) if self.is_out_of_time => NotDebated::MinutesRanOut,
            (true, _) => NotDebated::NotReached,
            (false, Some(CheckFailure::ShortTrial { .. })) => NotDebated::ShortTrial,
            (false, Some(_)) => NotDebated::FailedCheck,
            (false, None) => NotDebated::CannotBeOverturned,
        }
    }
}
