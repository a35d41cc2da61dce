//! Why a panel did not pass its check.

use serde::{Deserialize, Serialize};

use super::fold::AnalysisState;
use crate::gmagent::settings::Settings;
use crate::wording::counted;

/// A trial of fewer cases, which is half of the usual one, says more about its own length than about the panel.
const MIN_TELLING_TRIAL: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "reason", rename_all = "snake_case")]
pub enum CheckFailure {
    ShortTrial {
        cases: usize,
        limit: TrialLimit,
    },
    /// The panel fixed no more of the trial's cases than it broke.
    NoGain {
        fixed: usize,
        broken: usize,
    },
    /// It fixed more, but chance could explain that.
    WeakEvidence {
        fixed: usize,
        broken: usize,
    },
}

/// What kept a trial from being longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum TrialLimit {
    Minutes,
    /// A cap, or a number of minutes that has been raised since.
    Budget,
    /// `--trial`, or `--max-conflicts` in its place.
    Setting,
    KnownAnswers,
}

impl TrialLimit {
    fn clause(self) -> &'static str {
        match self {
            Self::Minutes => "its half of the minutes ran out (--max-minutes)",
            Self::Budget => "its half of the budget ran out",
            Self::Setting => "the settings allow no more (--trial, or else --max-conflicts)",
            Self::KnownAnswers => "the data has no more with a known answer to spare",
        }
    }
}

impl CheckFailure {
    /// The start of a sentence, to which the caller adds what follows from it.
    pub fn clause(self) -> &'static str {
        match self {
            Self::ShortTrial { .. } => "the trial was too short to show that the panel helps",
            Self::NoGain { .. } | Self::WeakEvidence { .. } => "the panel failed its check",
        }
    }

    pub fn explanation(self) -> String {
        let tally =
            |fixed, broken| format!("In the trial the panel fixed {} and broke {broken}", counted(fixed, "case"));
        match self {
            Self::ShortTrial { cases, limit } => {
                format!("The trial had only {}, because {}.", counted(cases, "case"), limit.clause())
            }
            Self::NoGain { fixed, broken } => format!("{}, which is no gain.", tally(fixed, broken)),
            Self::WeakEvidence { fixed, broken } => format!("{}, which could be chance.", tally(fixed, broken)),
        }
    }
}

impl AnalysisState {
    /// `None` unless the check is made, and the panel has not passed it.
    pub fn check_failure(&self, settings: &Settings) -> Option<CheckFailure> {
        let check = self.check.as_ref().filter(|check| !check.passed)?;
        let cases = check.vote_right.trials as usize;
        let (fixed, broken) = (check.fixed, check.broken);
        Some(if cases < MIN_TELLING_TRIAL {
            CheckFailure::ShortTrial { cases, limit: self.trial_limit(cases, settings) }
        } else if fixed > broken {
            CheckFailure::WeakEvidence { fixed, broken }
        } else {
            CheckFailure::NoGain { fixed, broken }
        })
    }

    fn trial_limit(&self, debated: usize, settings: &Settings) -> TrialLimit {
        let known_answers = self.question.cases().filter(|&case| self.question.is_for_validation(case)).count();
        if debated >= settings.trial_cases {
            TrialLimit::Setting
        } else if debated >= known_answers {
            TrialLimit::KnownAnswers
        } else if self.is_trial_out_of_time(settings) {
            TrialLimit::Minutes
        } else {
            TrialLimit::Budget
        }
    }
}

/// How a check came out, and what follows from that. A check that was passed has no `failure`.
pub fn check_sentence(failure: Option<CheckFailure>) -> String {
    let Some(failure) = failure else {
        return "The panel passed its check, so each expert counts as far as the trial showed it can be trusted."
            .to_owned();
    };
    format!(
        "The GNN vote stands, because {}. {} A few cases are still debated, so that you can read the debates.",
        failure.clause(),
        failure.explanation()
    )
}
