//! Which nodes to label next: those on which the vote is close, that have many neighbours, and that are unlike each
//! other.

use super::outputs::GnnOutputs;
use crate::dataset::{Answer, CaseId, Question};
use crate::graph::NodeId;

/// A chosen node's label will also help the nodes that are like it, so their worth is multiplied by these.
const NEIGHBOUR_DISCOUNT: f64 = 0.3;
const TWO_STEP_DISCOUNT: f64 = 0.7;
const SAME_RIVALS_DISCOUNT: f64 = 0.8;
/// Keeps an order among the nodes of which the vote is sure.
const MIN_DOUBT: f64 = 1e-6;

struct Candidate {
    case: CaseId,
    worth: f64,
    /// The vote's answer and its runner-up, sorted.
    rivals: [Answer; 2],
}

/// Up to `count` of the `candidates`, with those whose labels would help most first.
pub fn label_queue(
    gnns: &GnnOutputs,
    question: &Question,
    edges: &[[NodeId; 2]],
    candidates: &[CaseId],
    count: usize,
) -> Vec<CaseId> {
    let neighbours = neighbour_lists(question.splits.len(), edges);
    let assess = |&case: &CaseId| Candidate::of(gnns, case, neighbours[case.index()].len());
    let mut waiting: Vec<Candidate> = candidates.iter().map(assess).collect();
    let mut queue = Vec::new();
    while queue.len() < count {
        let by_worth = |&a: &usize, &b: &usize| waiting[a].worth.total_cmp(&waiting[b].worth);
        let Some(best) = (0..waiting.len()).max_by(by_worth) else { break };
        let chosen = waiting.swap_remove(best);
        let discounts = discounts_around(chosen.case, &neighbours);
        for other in &mut waiting {
            other.worth *= discounts[other.case.index()];
            if other.rivals == chosen.rivals {
                other.worth *= SAME_RIVALS_DISCOUNT;
            }
        }
        queue.push(chosen.case);
    }
    queue
}

impl Candidate {
    fn of(gnns: &GnnOutputs, case: CaseId, degree: usize) -> Self {
        let probabilities = gnns.vote_probabilities(case);
        let mut rivals = [gnns.target.answer(&probabilities), gnns.target.runner_up(&probabilities)];
        rivals.sort();
        let doubt = (1.0 - gnns.margin(case)).max(MIN_DOUBT);
        let reach = (2.0 + degree as f64).ln();
        Self { case, worth: doubt * reach, rivals }
    }
}

fn neighbour_lists(node_count: usize, edges: &[[NodeId; 2]]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); node_count];
    for [u, v] in edges {
        neighbours[u.index()].push(v.index());
        neighbours[v.index()].push(u.index());
    }
    neighbours
}

/// For each node, the factor for lying near `chosen`.
fn discounts_around(chosen: CaseId, neighbours: &[Vec<usize>]) -> Vec<f64> {
    let mut discounts = vec![1.0; neighbours.len()];
    let nearest = &neighbours[chosen.index()];
    for &node in nearest.iter().flat_map(|&neighbour| &neighbours[neighbour]) {
        discounts[node] = TWO_STEP_DISCOUNT;
    }
    for &node in nearest {
        discounts[node] = NEIGHBOUR_DISCOUNT;
    }
    discounts
}
