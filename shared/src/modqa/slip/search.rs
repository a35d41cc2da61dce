//! Tries every slip that a problem allows.

use super::kind::{Slip, SlipKind};
use super::replay::Replayer;
use crate::graph::{Edit, GraphKind, Numbering};
use crate::modqa::problem::{Problem, Trace};
use crate::modqa::question::QuestionKind;
use crate::modqa::read::{Read, ReadValue};

/// Bounds the search on very large problems, in nodes and edges copied, edits replayed and edges followed.
const MAX_WORK: usize = 20_000_000;

/// How many slips may be tried.
pub fn search_limit(problem: &Problem) -> usize {
    MAX_WORK / ((problem.graph.nodes as usize).pow(2) + problem.operations.len() + answering_work(problem) + 1)
}

/// With negative weights, the search for a shortest path may follow every edge once for each node.
fn answering_work(problem: &Problem) -> usize {
    if problem.question.kind() != QuestionKind::ShortestPath || !problem.has_negative_weights() {
        return 0;
    }
    let directions = if problem.kind().directed { 1 } else { 2 };
    let arcs = directions * (problem.graph.edges.len() + problem.operations.len());
    arcs.saturating_mul(problem.nodes_ever() as usize).min(MAX_WORK)
}

/// The slips that give exactly the wrong answer that was read.
pub fn fitting_slips(problem: &Problem, trace: &Trace, read: &Read) -> Vec<Slip> {
    let replayer = Replayer::new(problem, trace);
    let Some(read) = replayer.value_to_match(read) else { return Vec::new() };
    let replayer = replayer.aiming_at(&read);
    let mut fitting: Vec<Slip> = Vec::new();
    for slip in possible_slips(&replayer).take(search_limit(problem)) {
        // A slip in all the operations says nothing more than the same slip in one of them.
        if slip.step.is_none() && fitting.iter().any(|other| other.kind == slip.kind) {
            continue;
        }
        let Some((state, answer)) = replayer.replay(slip) else { continue };
        let fits = match &read {
            ReadValue::Matrix(rows) => rows.len() == state.graph().node_count() && *rows == state.matrix(),
            ReadValue::Answer(read) => *read == answer,
        };
        if fits {
            fitting.push(slip);
        }
    }
    fitting
}

/// Removals of other nodes come last, since there may be too many to try.
pub fn possible_slips(replayer: &Replayer) -> impl Iterator<Item = Slip> {
    let problem = replayer.problem;
    let steps = (1..).zip(replayer.operations.clone());
    let in_step = |step, kind| Slip { kind, step: Some(step) };
    let mut slips: Vec<Slip> = slips_outside_operations(problem).map(|kind| Slip { kind, step: None }).collect();
    slips.extend(steps.clone().map(|(step, _)| in_step(step, SlipKind::Skipped)));
    let mut seen = Vec::new();
    let mut repeated = Vec::new();
    for (step, edit) in steps.clone() {
        for kind in SlipKind::typical_of(edit, problem.kind()) {
            slips.push(in_step(step, kind));
            if !seen.contains(&kind) {
                seen.push(kind);
            } else if !repeated.contains(&kind) {
                repeated.push(kind);
            }
        }
    }
    slips.extend(repeated.into_iter().map(|kind| Slip { kind, step: None }));
    let node_count = problem.nodes_ever();
    let other_removals = steps
        .filter(|(_, edit)| matches!(edit, Edit::RemoveNode { .. }))
        .flat_map(move |(step, _)| (0..node_count).map(move |node| in_step(step, SlipKind::RemovedAnotherNode(node))));
    slips.into_iter().chain(other_removals)
}

fn slips_outside_operations(problem: &Problem) -> impl Iterator<Item = SlipKind> + use<> {
    use QuestionKind::{ConnectedNodes, EdgeCount, EdgeWeight, InDegree, OutDegree, PrintGraph, ShortestPath};

    let GraphKind { directed, weighted } = problem.kind();
    let question = problem.question.kind();
    let numbering = (!problem.has_names()).then_some(problem.encoding.numbering());
    let has_row_numbers = numbering == Some(Numbering::Contiguous);
    let has_stable_numbers = numbering == Some(Numbering::Stable);
    let follows_arrows =
        directed && matches!(question, ConnectedNodes | InDegree | OutDegree | EdgeWeight | ShortestPath | PrintGraph);
    let slips = [
        (has_row_numbers && question == ConnectedNodes, SlipKind::AnsweredInOldNumbers),
        (has_row_numbers, SlipKind::DidNotRenumber),
        (has_row_numbers, SlipKind::CountedFromOne),
        (has_stable_numbers, SlipKind::Renumbered),
        (has_stable_numbers, SlipKind::AnsweredInNewNumbers),
        (!directed && question == EdgeCount, SlipKind::CountedTwice),
        (follows_arrows, SlipKind::ReadBackwards),
        (follows_arrows, SlipKind::IgnoredDirections),
        (weighted && matches!(question, ShortestPath | PrintGraph), SlipKind::IgnoredWeights),
    ];
    slips.into_iter().filter_map(|(is_possible, kind)| is_possible.then_some(kind))
}
