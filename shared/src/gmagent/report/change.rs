//! Whether a debate fixed or broke the GNN vote.

use crate::dataset::{Answer, AnswerKey, CaseId};
use crate::gmagent::state::AnalysisState;

/// What the panel did to the GNN vote on a test case. With several labels, only the exact set is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Fixed,
    Broken,
    StillRight,
    StillWrong,
}

impl Change {
    pub fn of(before: &Answer, after: &Answer, truth: &Answer) -> Self {
        if before == truth {
            if after == truth { Self::StillRight } else { Self::Broken }
        } else if after == truth {
            Self::Fixed
        } else {
            Self::StillWrong
        }
    }

    /// `None` unless the case is a test case whose debate has ended.
    pub fn of_case(state: &AnalysisState, key: &AnswerKey, case: CaseId) -> Option<Self> {
        state.decision(case)?;
        let truth = key.answers.get(&case)?;
        Some(Self::of(&state.gnns.vote(case).answer, &state.prediction(case).opinion.answer, truth))
    }
}
