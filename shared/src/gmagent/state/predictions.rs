//! An analysis's final answer for each case.

use serde::{Deserialize, Serialize};

use super::fold::AnalysisState;
use crate::dataset::{CaseId, Target};
use crate::gmagent::debate::{StopReason, WeightedAnswer, checked_vote};
use crate::gmagent::gnn::{GnnOutputs, Opinion};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DecidedBy {
    Agreement,
    GnnVote,
    Panel,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub opinion: Opinion,
    pub decided_by: DecidedBy,
}

impl AnalysisState {
    /// The panel's answer, or else the GNN vote. The vote stands if there was no debate, if all experts abstained, or
    /// if the panel needs a check and has not passed it. Where there was no debate, it is the taught agents' vote.
    pub fn prediction(&self, case: CaseId) -> Prediction {
        if let Some(opinion) = self.panel_opinion(case).or_else(|| self.inherited_opinion(case)) {
            return Prediction { opinion, decided_by: DecidedBy::Panel };
        }
        let gnns = self.deciding_gnns(case);
        let opinion = calibrated_vote_of(gnns, case);
        let is_unanimous = !gnns.disagree_on(case) && gnns.has_agent_for(case, &opinion.answer);
        let decided_by = if is_unanimous { DecidedBy::Agreement } else { DecidedBy::GnnVote };
        Prediction { opinion, decided_by }
    }

    /// The GNN vote, with a calibrated confidence if the analysis has a calibration.
    pub fn calibrated_vote(&self, case: CaseId) -> Opinion {
        calibrated_vote_of(&self.gnns, case)
    }

    pub(super) fn panel_opinion(&self, case: CaseId) -> Option<Opinion> {
        let decision = self.decision(case).filter(|decision| decision.stop_reason != StopReason::AllAbstained)?;
        if self.starts_from_names() && self.doubt_without_labels(self.agreed_class(case).is_some()).is_some() {
            return None;
        }
        if !self.is_checked() {
            return Some(Opinion { answer: decision.answer.clone(), confidence: decision.confidence });
        }
        let winner = self.checked_vote(case)?.into_iter().next()?;
        Some(Opinion { answer: winner.answer, confidence: winner.probability })
    }

    /// The checked vote's answers, with the winner first. `None` for a case of the trial, and unless the panel passed.
    pub fn checked_vote(&self, case: CaseId) -> Option<Vec<WeightedAnswer>> {
        if self.question.is_for_validation(case) {
            return None;
        }
        Some(checked_vote(&self.gnns, case, &self.last_votes(case)?, self.trust()?))
    }
}

fn calibrated_vote_of(gnns: &GnnOutputs, case: CaseId) -> Opinion {
    let mut vote = gnns.vote(case);
    if gnns.calibration.is_some() {
        // Under one half, "linked" would come with odds against a link.
        let lowest = if gnns.target == Target::Link { 0.5 } else { 0.0 };
        vote.confidence = (1.0 - gnns.risk(case)).max(lowest);
    }
    vote
}
