//! Compares the answer that a user's item states with the true one.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use crate::graph::{GraphKind, Matrix, NodeNumber, Weight};
use crate::modqa::problem::Trace;
use crate::modqa::question::Answer;

/// Nodes and edges may be in any order, and a whole graph may be given as its matrix.
pub(super) fn is_true_answer(stated: &Value, trace: &Trace) -> bool {
    let kind = trace.end.kind();
    match (Answer::deserialize(stated), &trace.answer) {
        (Ok(Answer::Nodes(stated)), Answer::Nodes(nodes)) => sorted(stated) == *nodes,
        (
            Ok(Answer::Graph { nodes: stated_nodes, edges: stated_edges, weights: stated_weights }),
            Answer::Graph { nodes, edges, weights },
        ) => {
            sorted(stated_nodes) == *nodes
                && weighted_edges(kind, &stated_edges, stated_weights.as_deref())
                    == weighted_edges(kind, edges, weights.as_deref())
        }
        (_, Answer::Graph { .. }) => Matrix::deserialize(stated).is_ok_and(|matrix| matrix == trace.end.matrix()),
        (Ok(Answer::Decimal(number)), truth) => Answer::number(number) == *truth,
        (Ok(stated), truth) => stated == *truth,
        (Err(_), _) => false,
    }
}

fn sorted(mut nodes: Vec<NodeNumber>) -> Vec<NodeNumber> {
    nodes.sort_unstable();
    nodes
}

fn weighted_edges(
    kind: GraphKind,
    edges: &[[NodeNumber; 2]],
    weights: Option<&[Weight]>,
) -> BTreeSet<([NodeNumber; 2], Option<Weight>)> {
    let weight_of = |index: usize| weights.and_then(|weights| weights.get(index)).copied();
    edges.iter().enumerate().map(|(index, &edge)| (kind.edge(edge), weight_of(index))).collect()
}
