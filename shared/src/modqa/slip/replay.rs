//! Solves a problem with a slip made on purpose.

use super::edits::edits_instead;
use super::kind::{Slip, SlipKind};
use crate::graph::{Edit, Graph, Matrix, NodeId, NumberedGraph, Numbering, Weight};
use crate::modqa::problem::{Problem, Trace};
use crate::modqa::question::{Answer, Question};
use crate::modqa::read::{Read, ReadValue};

/// A problem as its reader takes it. A name stays with its node when rows move, so named nodes go by their ids here.
pub struct Replayer<'a> {
    pub(super) problem: &'a Problem,
    pub(super) operations: Vec<Edit>,
    trace: &'a Trace,
    question: Question,
    numbering: Numbering,
    /// The rows, and the cells that are not 0, of the matrix that a slip has to give.
    wanted_size: Option<[usize; 2]>,
}

impl<'a> Replayer<'a> {
    pub fn new(problem: &'a Problem, trace: &'a Trace) -> Self {
        let Problem { operations, question, encoding, .. } = problem;
        let mut replayer = Self {
            problem,
            operations: operations.clone(),
            trace,
            question: *question,
            numbering: encoding.numbering(),
            wanted_size: None,
        };
        if replayer.has_named_rows() {
            replayer.address_nodes_by_id();
        }
        replayer
    }

    /// Gives up on each slip whose graph is of another size than a matrix that was read. Writing out the graphs of
    /// hundreds of slips, only to find that they differ, would take most of the grader's time.
    pub fn aiming_at(self, read: &ReadValue) -> Self {
        let filled_cells = |rows: &Matrix| rows.iter().flatten().filter(|cell| !cell.is_zero()).count();
        Self { wanted_size: read.as_matrix().map(|rows| [rows.len(), filled_cells(rows)]), ..self }
    }

    fn has_wanted_size(&self, graph: &Graph) -> bool {
        let cells_per_edge = if graph.kind().directed { 1 } else { 2 };
        self.wanted_size.is_none_or(|wanted| wanted == [graph.node_count(), cells_per_edge * graph.edge_count()])
    }

    fn has_named_rows(&self) -> bool {
        self.problem.has_names() && self.problem.encoding.numbering() == Numbering::Contiguous
    }

    /// The problem has been solved, so each of its numbers has a node, and no edit can fail.
    fn address_nodes_by_id(&mut self) {
        let id_in = |state: &NumberedGraph, number| Some(state.id(number).ok()?.0);
        let mut state = self.trace.start.clone();
        for edit in &mut self.operations {
            let by_row = *edit;
            *edit = by_row.map_numbers(|number| id_in(&state, number)).unwrap_or(by_row);
            let _ = state.apply(by_row);
        }
        self.question = self.question.map_numbers(|number| id_in(&state, number)).unwrap_or(self.question);
        self.numbering = Numbering::Stable;
    }

    /// The graph and the answer that someone who made the slip would end with, unless the slip would stop them.
    pub fn replay(&self, slip: Slip) -> Option<(NumberedGraph, Answer)> {
        let shift = u32::from(slip.kind == SlipKind::CountedFromOne);
        let end = self.edited(slip, shift)?;
        let misread = misread(slip.kind, end.graph(), self.numbering);
        if !self.has_wanted_size(misread.as_ref().unwrap_or(&end).graph()) {
            return None;
        }
        let state = misread.unwrap_or_else(|| end.clone());
        let question = self.question.map_numbers(|number| state.number(end.id(number.checked_sub(shift)?).ok()?))?;
        let answer = match question.answer(&state).ok()? {
            Answer::Count(count) if slip.kind == SlipKind::CountedTwice => Answer::Count(2 * count),
            Answer::Nodes(ids) if self.has_named_rows() => Answer::Nodes(self.final_numbers(ids)),
            Answer::Nodes(nodes) => Answer::Nodes(nodes.into_iter().map(|node| node + shift).collect()),
            answer => answer,
        };
        Some((state, answer))
    }

    fn edited(&self, slip: Slip, shift: u32) -> Option<NumberedGraph> {
        let numbering = match slip.kind {
            SlipKind::DidNotRenumber => Numbering::Stable,
            SlipKind::Renumbered => Numbering::Contiguous,
            _ => self.numbering,
        };
        let mut state = NumberedGraph::new(self.trace.start.graph().clone(), numbering);
        for (step, edit) in (1..).zip(&self.operations) {
            let edit = edit.map_numbers(|number| number.checked_sub(shift))?;
            let slips_here = match slip.step {
                Some(slipped) => slipped == step,
                None => SlipKind::typical_of(edit, state.kind()).contains(&slip.kind),
            };
            let edits = if slips_here { edits_instead(slip.kind, edit, &state)? } else { vec![edit] };
            let new_node = state.next_number();
            for edit in edits {
                write(&mut state, edit)?;
            }
            // The operations call the nodes that are added later by their own labels, even if this one was not added.
            if numbering == Numbering::Stable && edit.adds_node() && state.next_number() == new_node {
                write(&mut state, Edit::AddNode)?;
                write(&mut state, Edit::RemoveNode { node: new_node })?;
            }
        }
        Some(state)
    }

    /// A node that has been removed has no row, so it gets a number that no row can have.
    fn final_number(&self, id: u32) -> u32 {
        self.trace.end.number(NodeId(id)).unwrap_or(self.problem.nodes_ever() + id)
    }

    fn final_numbers(&self, ids: Vec<u32>) -> Vec<u32> {
        let mut numbers: Vec<u32> = ids.into_iter().map(|id| self.final_number(id)).collect();
        numbers.sort_unstable();
        numbers
    }

    /// What a replay has to give to match the reading, or `None` if it has a name that no node ever had.
    pub(super) fn value_to_match(&self, read: &Read) -> Option<ReadValue> {
        let mut value = read.value.clone();
        for name in &read.unknown_names {
            let ReadValue::Answer(Answer::Nodes(numbers)) = &mut value else { return None };
            let id = self.problem.names.as_ref()?.iter().position(|known| known == name)?;
            numbers.push(self.final_number(id as u32));
            numbers.sort_unstable();
        }
        Some(value)
    }
}

/// Makes an edit as one does on paper: writing over a cell goes unnoticed, but a node that is not there would not.
fn write(state: &mut NumberedGraph, edit: Edit) -> Option<()> {
    let (u, v, weight) = match edit {
        Edit::AddEdge { u, v, weight } => (u, v, weight.unwrap_or(Weight::ONE)),
        Edit::SetWeight { u, v, weight } => (u, v, weight),
        Edit::RemoveEdge { u, v } => (u, v, Weight::ZERO),
        Edit::ReverseEdge { u, v } => {
            let weight = state.weight(u, v)?;
            state.apply(Edit::RemoveEdge { u, v }).ok()?;
            (v, u, weight)
        }
        _ => return state.apply(edit).ok(),
    };
    if state.has_edge(u, v).ok()? {
        state.apply(Edit::RemoveEdge { u, v }).ok()?;
    }
    if !weight.is_zero() {
        state.apply(Edit::AddEdge { u, v, weight: Some(weight) }).ok()?;
    }
    Some(())
}

/// The final graph as the slip takes it, or `None` if the slip is not one of reading.
fn misread(slip: SlipKind, graph: &Graph, numbering: Numbering) -> Option<NumberedGraph> {
    match slip {
        SlipKind::AnsweredInOldNumbers => return Some(NumberedGraph::new(graph.clone(), Numbering::Stable)),
        SlipKind::AnsweredInNewNumbers => return Some(NumberedGraph::new(graph.clone(), Numbering::Contiguous)),
        SlipKind::ReadBackwards | SlipKind::IgnoredDirections | SlipKind::IgnoredWeights => {}
        _ => return None,
    }
    let mut misread = Graph::of_kind(graph.kind(), graph.ids_issued());
    for id in (0..graph.ids_issued()).map(NodeId).filter(|&id| !graph.has_node(id)) {
        misread.remove_node(id);
    }
    for [u, v] in graph.edges() {
        let weight = graph.weight(u, v)?;
        if slip == SlipKind::IgnoredWeights {
            misread.add_edge(u, v);
        } else if slip == SlipKind::ReadBackwards {
            misread.add_weighted_edge(v, u, weight);
        } else {
            let lighter = graph.weight(v, u).map_or(weight, |opposite| opposite.min(weight));
            misread.add_weighted_edge(u, v, lighter);
            misread.add_weighted_edge(v, u, lighter);
        }
    }
    Some(NumberedGraph::new(misread, numbering))
}
