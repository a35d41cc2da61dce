//! An analysis's predictions as a file.

use super::class_probabilities::ClassProbabilities;
use super::final_labels::UserLabels;
use super::further_columns::{extend_header, extend_row};
use crate::dataset::{CaseId, Dataset, LABEL_SEPARATOR, Split, Target};
use crate::gmagent::gnn::Opinion;
use crate::gmagent::state::{AnalysisState, Prediction};
use crate::wording::csv_text;

/// `predictions.csv`: a row for every case, in the user's own ids and labels. Asked pairs come first.
pub fn predictions_csv(state: &AnalysisState, dataset: &Dataset, user_labels: &UserLabels) -> String {
    let question = &state.question;
    let id_columns: &[&str] = if question.target == Target::Link { &["source", "target"] } else { &["id"] };
    let columns = [id_columns, &["prediction", "confidence", "decided_by", "split", "gnn_vote"]].concat();
    let mut header: Vec<String> = columns.into_iter().map(str::to_owned).collect();
    header.extend(state.gnns.agents.iter().map(|trained| trained.agent.to_string()));
    header.extend(["label_source", "model_prediction"].map(str::to_owned));
    extend_header(&mut header, question);

    let labels = |opinion: &Opinion| question.joined(&opinion.answer, LABEL_SEPARATOR);
    let row = |case: CaseId| {
        let Prediction { opinion, decided_by } = state.prediction(case);
        let final_label = user_labels.final_label(state, dataset, case);
        let mut row: Vec<String> = question.ids(dataset, case).into_iter().map(str::to_owned).collect();
        row.extend([
            final_label.labels.join(LABEL_SEPARATOR),
            format!("{:.4}", final_label.confidence),
            decided_by.to_string(),
            state.split(case).to_string(),
            labels(&state.gnns.vote(case)),
        ]);
        row.extend(state.gnns.agents.iter().map(|trained| labels(&state.gnns.opinion_of(trained, case))));
        row.extend([final_label.source.to_string(), labels(&opinion)]);
        extend_row(&mut row, question, dataset, case, ClassProbabilities::of(state, case, &final_label, decided_by));
        row
    };
    let mut cases: Vec<CaseId> = question.cases().collect();
    if question.target == Target::Link {
        cases.sort_by_key(|&case| state.split(case) != Split::Unlabelled);
    }
    csv_text(std::iter::once(header).chain(cases.into_iter().map(row)))
}
