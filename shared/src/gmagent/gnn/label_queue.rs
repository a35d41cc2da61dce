//! Which nodes to label next.

use super::outputs::{GnnOutputs, riskiest_first};
use crate::dataset::{CaseId, Question};
use crate::graph::NodeId;

/// Up to `count` of the `candidates`, with those whose labels would help most first. No two are neighbours.
pub fn label_queue(
    gnns: &GnnOutputs,
    question: &Question,
    edges: &[[NodeId; 2]],
    candidates: &[CaseId],
    count: usize,
) -> Vec<CaseId> {
    let mut neighbours = vec![Vec::new(); question.splits.len()];
    for [u, v] in edges {
        neighbours[u.index()].push(v.index());
        neighbours[v.index()].push(u.index());
    }
    let mut is_covered = vec![false; neighbours.len()];
    let mut queue = Vec::new();
    let mut covered = Vec::new();
    for case in riskiest_first(candidates.iter().copied(), |case| gnns.risk(case)) {
        if is_covered[case.index()] {
            covered.push(case);
            continue;
        }
        queue.push(case);
        for &neighbour in &neighbours[case.index()] {
            is_covered[neighbour] = true;
        }
    }
    queue.into_iter().chain(covered).take(count).collect()
}
