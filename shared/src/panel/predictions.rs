//! An analysis's final answers.

use super::{AnalysisState, Opinion, StopReason};
use crate::dataset::{CaseId, Dataset, LABEL_SEPARATOR, Target};
use crate::wording::{csv_text, named_enum};

named_enum! {
    DecidedBy {
        Agreement = "agreement",
        GnnVote = "gnn_vote",
        Panel = "panel",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub opinion: Opinion,
    pub decided_by: DecidedBy,
}

impl AnalysisState {
    /// A conflict that has not been debated, or on which all abstained, is decided by the GNN vote.
    pub fn prediction(&self, case: CaseId) -> Prediction {
        match self.decision(case).filter(|decision| decision.stop_reason != StopReason::AllAbstained) {
            Some(decision) => Prediction {
                opinion: Opinion { answer: decision.answer.clone(), confidence: decision.confidence },
                decided_by: DecidedBy::Panel,
            },
            None => Prediction {
                opinion: self.gnns.vote(case),
                decided_by: if self.gnns.disagree_on(case) { DecidedBy::GnnVote } else { DecidedBy::Agreement },
            },
        }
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
