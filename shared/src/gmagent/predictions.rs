//! An analysis's final answers.

use serde::{Deserialize, Serialize};

use super::{AnalysisState, Opinion, StopReason, Weighed};
use crate::dataset::{CaseId, Dataset, LABEL_SEPARATOR, Target};
use crate::wording::csv_text;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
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
    /// The GNN vote stands where there was no debate, all abstained, or the panel has not passed a check that it must.
    pub fn prediction(&self, case: CaseId) -> Prediction {
        match self.panels_opinion(case) {
            Some(opinion) => Prediction { opinion, decided_by: DecidedBy::Panel },
            None => Prediction {
                opinion: self.standing_opinion(case),
                decided_by: if self.gnns.disagree_on(case) { DecidedBy::GnnVote } else { DecidedBy::Agreement },
            },
        }
    }

    /// The GNN vote, with its confidence calibrated where the run does that.
    pub(super) fn standing_opinion(&self, case: CaseId) -> Opinion {
        let vote = self.gnns.vote(case);
        // Each agent's probability of a link is calibrated already, and AUC must rank by their mean.
        let is_calibrated = self.gnns.calibration.is_some() && self.question.target != Target::Link;
        Opinion { confidence: if is_calibrated { 1.0 - self.gnns.risk(case) } else { vote.confidence }, ..vote }
    }

    fn panels_opinion(&self, case: CaseId) -> Option<Opinion> {
        let decision = self.decision(case).filter(|decision| decision.stop_reason != StopReason::AllAbstained)?;
        if !self.is_checked() {
            return Some(Opinion { answer: decision.answer.clone(), confidence: decision.confidence });
        }
        let winner = self.checked_vote(case)?.into_iter().next()?;
        Some(Opinion { answer: winner.answer, confidence: winner.probability })
    }

    /// `None` for a case of the trial, and unless the panel passed.
    pub fn checked_vote(&self, case: CaseId) -> Option<Vec<Weighed>> {
        let voices = self.last_voices(case).filter(|_| !self.question.is_for_validation(case))?;
        Some(self.gnns.weigh(case, &voices, self.trust()?))
    }

    pub fn predictions_csv(&self, dataset: &Dataset) -> String {
        let question = &self.question;
        let id_columns: &[&str] = if question.target == Target::Link { &["source", "target"] } else { &["id"] };
        let header = [id_columns, &["prediction", "confidence", "decided_by", "split", "gnn_vote"]].concat();
        let agents = self.gnns.agents.iter().map(|trained| trained.agent.to_string());
        let names = |opinion: &Opinion| question.joined(&opinion.answer, LABEL_SEPARATOR);
        let row = |case: CaseId| {
            let Prediction { opinion, decided_by } = self.prediction(case);
            let cells = [
                names(&opinion),
                format!("{:.4}", opinion.confidence),
                decided_by.to_string(),
                question.splits[case.index()].to_string(),
                names(&self.gnns.vote(case)),
            ];
            let opinions = self.gnns.opinions(case).into_iter().map(|(_, opinion)| names(&opinion));
            question.ids(dataset, case).into_iter().map(str::to_owned).chain(cells).chain(opinions).collect()
        };
        let header = header.into_iter().map(str::to_owned).chain(agents).collect();
        csv_text([header].into_iter().chain(question.cases().map(row)))
    }
}
