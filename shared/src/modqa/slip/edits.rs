//! What a slip makes of one operation.

use std::cmp::{max, min};
use std::ops::Add;

use super::kind::SlipKind;
use crate::graph::{Edit, NodeNumber, NumberedGraph, Weight};

type Ends = [NodeNumber; 2];

/// The edits that are made in the place of `edit`, or `None` if the slip cannot be made in this graph.
pub(super) fn edits_instead(slip: SlipKind, edit: Edit, state: &NumberedGraph) -> Option<Vec<Edit>> {
    match (slip, edit) {
        (SlipKind::Skipped, _) => Some(Vec::new()),
        (SlipKind::OnlyRemovedEdge, _) => Some(vec![cleared(edit.edge()?)]),
        (SlipKind::RemovedAnotherNode(node), Edit::RemoveNode { .. }) => Some(vec![Edit::RemoveNode { node }]),
        (SlipKind::KeptNode, Edit::RemoveNode { node }) => Some(edges_at(state, node).map(cleared).collect()),
        (_, Edit::AddEdge { u, v, weight }) => in_writing(slip, state, [u, v], weight.unwrap_or(Weight::ONE)),
        (_, Edit::SetWeight { u, v, weight }) => in_writing(slip, state, [u, v], weight),
        (SlipKind::WrongDirection, Edit::RemoveEdge { u, v }) => state.weight(v, u).map(|_| vec![cleared([v, u])]),
        (SlipKind::BothDirections, Edit::RemoveEdge { u, v }) => Some(vec![edit, cleared([v, u])]),
        (SlipKind::KeptOldEdge, Edit::ReverseEdge { u, v }) => Some(vec![written([v, u], state.weight(u, v)?)]),
        (SlipKind::WeightOne, Edit::ReverseEdge { u, v }) => Some(vec![edit, written([v, u], Weight::ONE)]),
        (_, Edit::SubdivideEdge { u, v }) => in_subdividing(slip, state, [u, v]),
        (_, Edit::ContractEdge { u, v }) => in_contracting(slip, state, [u, v]),
        _ => None,
    }
}

/// The replay writes such an edge over any that is there.
fn written([u, v]: Ends, weight: Weight) -> Edit {
    Edit::AddEdge { u, v, weight: Some(weight) }
}

fn cleared([u, v]: Ends) -> Edit {
    Edit::RemoveEdge { u, v }
}

fn edges_at(state: &NumberedGraph, node: NodeNumber) -> impl Iterator<Item = Ends> {
    state.edges().into_iter().filter(move |ends| ends.contains(&node))
}

fn in_writing(slip: SlipKind, state: &NumberedGraph, [u, v]: Ends, weight: Weight) -> Option<Vec<Edit>> {
    Some(match slip {
        SlipKind::WrongDirection => vec![written([v, u], weight)],
        SlipKind::BothDirections => vec![written([u, v], weight), written([v, u], weight)],
        SlipKind::WeightOne => vec![written([u, v], Weight::ONE)],
        SlipKind::AddedWeights => vec![written([u, v], state.weight(u, v)? + weight)],
        _ => return None,
    })
}

fn in_subdividing(slip: SlipKind, state: &NumberedGraph, [u, v]: Ends) -> Option<Vec<Edit>> {
    let middle = state.next_number();
    let weight = state.weight(u, v)?;
    let forwards = [[u, middle], [middle, v]];
    let backwards = [[middle, u], [v, middle]];
    let (edges, weight) = match slip {
        SlipKind::KeptOldEdge => ([&forwards[..], &[[u, v]]].concat(), weight),
        SlipKind::WrongDirection => (backwards.to_vec(), weight),
        SlipKind::BothDirections => ([forwards, backwards].concat(), weight),
        SlipKind::WeightOne => (forwards.to_vec(), Weight::ONE),
        SlipKind::HalvedWeight => (forwards.to_vec(), Weight::nearest(weight.to_f64() / 2.0)?),
        _ => return None,
    };
    let mut edits = vec![Edit::AddNode, cleared([u, v])];
    edits.extend(edges.into_iter().map(|ends| written(ends, weight)));
    Some(edits)
}

fn in_contracting(slip: SlipKind, state: &NumberedGraph, [u, v]: Ends) -> Option<Vec<Edit>> {
    state.weight(u, v)?;
    let [kept, gone] = if slip == SlipKind::MergedOtherWay { [v, u] } else { [u, v] };
    let combine: fn(Weight, Weight) -> Weight = match slip {
        SlipKind::AddedWeights => Add::add,
        SlipKind::KeptHeavier => max,
        _ => min,
    };
    let is_moved = |ends: &Ends| match slip {
        SlipKind::LostEdges => false,
        SlipKind::LostIncomingEdges => ends[0] == gone && ends[1] != kept,
        _ => !ends.contains(&kept),
    };
    let mut edits = Vec::new();
    for old in edges_at(state, gone).filter(is_moved) {
        let [from, to] = old.map(|end| if end == gone { kept } else { end });
        let moved = state.weight(old[0], old[1])?;
        edits.push(written([from, to], state.weight(from, to).map_or(moved, |present| combine(present, moved))));
    }
    if slip == SlipKind::KeptNode {
        edits.extend(edges_at(state, gone).map(cleared));
    } else {
        edits.push(Edit::RemoveNode { node: gone });
    }
    Some(edits)
}
