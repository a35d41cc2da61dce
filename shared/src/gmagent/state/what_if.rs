//! Changes that a user can try on the votes of finished debates. No model is asked again.

use std::collections::{BTreeMap, BTreeSet};

use super::fold::AnalysisState;
use crate::dataset::CaseId;
use crate::gmagent::debate::ExpertVote;
use crate::gmagent::settings::VoteRule;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WhatIf {
    /// Experts who are left out of every vote. Their influence on the other experts' answers remains.
    pub dropped: BTreeSet<usize>,
    /// Replaces the last round's confidences, by case and expert.
    pub confidences: BTreeMap<(CaseId, usize), u8>,
    /// A rule that decides without a check, in place of the analysis's own vote.
    pub rule: Option<VoteRule>,
}

impl WhatIf {
    /// The last round's votes with these changes made. `None` until the debate has ended.
    pub fn votes(&self, state: &AnalysisState, case: CaseId, expert_count: usize) -> Option<Vec<Option<ExpertVote>>> {
        let debate = state.debates.get(&case).filter(|debate| debate.decision.is_some())?;
        self.votes_in_round(state, case, debate.rounds.len().checked_sub(1)?, expert_count)
    }

    /// The votes of any round that has begun, with these changes made.
    pub(in crate::gmagent) fn votes_in_round(
        &self,
        state: &AnalysisState,
        case: CaseId,
        round: usize,
        expert_count: usize,
    ) -> Option<Vec<Option<ExpertVote>>> {
        let rounds = &state.debates.get(&case)?.rounds;
        let actual = rounds.get(round)?.votes();
        let is_last_round = round + 1 == rounds.len();
        let changed = |expert: usize| {
            if self.dropped.contains(&expert) {
                return None;
            }
            let mut vote = actual.get(expert)?.clone()?;
            if is_last_round && let Some(&confidence) = self.confidences.get(&(case, expert)) {
                vote.confidence = confidence;
            }
            Some(vote)
        };
        Some((0..expert_count).map(changed).collect())
    }
}
