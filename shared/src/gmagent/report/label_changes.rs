//! The predictions that an Update changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dataset::CaseId;
use crate::gmagent::state::AnalysisState;

/// The nodes whose prediction went from one label, or set of labels, to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct LabelChange {
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub cases: Vec<CaseId>,
}

/// Among `cases`, in two analyses of one graph. The commonest change comes first.
pub fn label_changes(
    before: &AnalysisState,
    after: &AnalysisState,
    cases: impl Iterator<Item = CaseId>,
) -> Vec<LabelChange> {
    let labels = |state: &AnalysisState, case| state.question.names(&state.prediction(case).opinion.answer);
    let mut groups: BTreeMap<_, Vec<CaseId>> = BTreeMap::new();
    for case in cases {
        let (from, to) = (labels(before, case), labels(after, case));
        if from != to {
            groups.entry((from, to)).or_default().push(case);
        }
    }
    let mut changes = Vec::from_iter(groups.into_iter().map(|((from, to), cases)| LabelChange { from, to, cases }));
    changes.sort_by_key(|change| std::cmp::Reverse(change.cases.len()));
    changes
}
