//! Self-training: where labels are few, a network's most confident predictions serve as further labels.

use std::collections::{BTreeMap, HashSet};

use graphmoot_core::dataset::{Answer, CaseId, Question, Split};
use tch::{Device, Kind, Tensor};

use crate::error::ModelError;

/// Epochs between two choices of pseudo-labels.
pub(super) const INTERVAL: usize = 10;
/// The share is taken of each predicted class, so that large classes do not crowd out small ones.
const KEPT_PERCENT: usize = 70;

/// The most confident predictions among the nodes that are not `labelled`. `logits` has a row for each case.
pub(super) fn pseudo_labels(
    question: &Question,
    labelled: &[(CaseId, Answer)],
    logits: &Tensor,
) -> Result<Vec<(CaseId, Answer)>, ModelError> {
    let (confidences, classes) = logits.log_softmax(1, Kind::Double).to(Device::Cpu).max_dim(1, false);
    let confidences = Vec::<f64>::try_from(confidences)?;
    let classes = Vec::<i64>::try_from(classes)?;
    let labelled: HashSet<CaseId> = labelled.iter().map(|(case, _)| *case).collect();
    let is_unlabelled = |case: &CaseId| question.splits[case.index()] != Split::Context && !labelled.contains(case);
    let mut by_class: BTreeMap<usize, Vec<CaseId>> = BTreeMap::new();
    for case in question.cases().filter(is_unlabelled) {
        by_class.entry(classes[case.index()] as usize).or_default().push(case);
    }
    let mut kept = Vec::new();
    for (class, mut cases) in by_class {
        cases.sort_by(|a, b| confidences[b.index()].total_cmp(&confidences[a.index()]));
        cases.truncate(cases.len() * KEPT_PERCENT / 100);
        kept.extend(cases.into_iter().map(|case| (case, Answer::of([class]))));
    }
    Ok(kept)
}
