//! Makes a slip on purpose, on a plain table of cells. It shares no code with the product's own replay.

use std::collections::BTreeMap;

use graphmoot_core::graph::{Edit, Graph, NodeId, NumberedGraph, Numbering, Weight};
use graphmoot_core::modqa::{Answer, Problem, Slip, SlipKind as S};

/// A graph as a learner has it on paper. An undirected edge has both its cells.
#[derive(Clone)]
struct Paper {
    ids: Vec<u32>,
    cells: BTreeMap<[u32; 2], Weight>,
    next_id: u32,
    is_directed: bool,
}

impl Paper {
    fn of(problem: &Problem) -> Self {
        let graph = &problem.graph;
        let ids = (0..graph.nodes).collect();
        let mut paper = Self { ids, cells: BTreeMap::new(), next_id: graph.nodes, is_directed: graph.directed };
        for (index, &[u, v]) in graph.edges.iter().enumerate() {
            paper.set(u, v, graph.weights.as_ref().map_or(Weight::ONE, |weights| weights[index]));
        }
        paper
    }

    fn get(&self, u: u32, v: u32) -> Option<Weight> {
        self.cells.get(&[u, v]).copied()
    }

    fn set(&mut self, u: u32, v: u32, weight: Weight) {
        self.cells.insert([u, v], weight);
        if !self.is_directed {
            self.cells.insert([v, u], weight);
        }
        self.cells.retain(|[u, v], weight| u != v && !weight.is_zero());
    }

    fn remove(&mut self, node: u32, keeps_row: bool) {
        self.cells.retain(|ends, _| !ends.contains(&node));
        self.ids.retain(|&id| keeps_row || id != node);
    }

    /// The edit's nodes are ids.
    fn edit(&mut self, edit: Edit, slip: Option<S>) -> Option<()> {
        let is = |kind| slip == Some(kind);
        let new = self.next_id;
        self.next_id += u32::from(edit.adds_node());
        let [u, v] = edit.edge().unwrap_or_default();
        let old = self.get(u, v);
        let edges = |edges: &[[u32; 2]]| {
            let backwards =
                edges.iter().map(|&[u, v]| [v, u]).filter(|_| is(S::WrongDirection) || is(S::BothDirections));
            backwards.chain(edges.iter().copied().filter(|_| !is(S::WrongDirection))).collect::<Vec<_>>()
        };
        let (cells, weight) = match edit {
            _ if is(S::Skipped) => return Some(()),
            _ if is(S::OnlyRemovedEdge) => (vec![[u, v]], Weight::ZERO),
            Edit::AddNode => (Vec::new(), Weight::ZERO),
            Edit::RemoveNode { node } => {
                self.remove(node, is(S::KeptNode));
                return Some(());
            }
            Edit::ContractEdge { .. } => {
                old?;
                if is(S::MergedOtherWay) {
                    self.merge(v, u, slip)
                } else {
                    self.merge(u, v, slip)
                };
                return Some(());
            }
            Edit::AddEdge { weight, .. } => (edges(&[[u, v]]), weight.unwrap_or(Weight::ONE)),
            Edit::RemoveEdge { .. } => (edges(&[[u, v]]), Weight::ZERO),
            Edit::SetWeight { weight, .. } if is(S::AddedWeights) => (vec![[u, v]], old? + weight),
            Edit::SetWeight { weight, .. } => (edges(&[[u, v]]), weight),
            Edit::ReverseEdge { .. } => (vec![[v, u]], old?),
            Edit::SubdivideEdge { .. } => {
                let share = if is(S::HalvedWeight) { 0.5 } else { 1.0 };
                (edges(&[[u, new], [new, v]]), Weight::nearest(share * old?.to_f64())?)
            }
        };
        if edit.adds_node() && !is(S::OnlyRemovedEdge) {
            self.ids.push(new);
        }
        if matches!(edit, Edit::ReverseEdge { .. } | Edit::SubdivideEdge { .. }) && !is(S::KeptOldEdge) {
            self.set(u, v, Weight::ZERO);
        }
        for [u, v] in cells {
            self.set(u, v, if is(S::WeightOne) { Weight::ONE } else { weight });
        }
        Some(())
    }

    fn merge(&mut self, kept: u32, gone: u32, slip: Option<S>) {
        let before = self.clone();
        for &other in before.ids.iter().filter(|_| slip != Some(S::LostEdges)) {
            let row = ([gone, other], [kept, other]);
            let column = ([other, gone], [other, kept]);
            let moves = if slip == Some(S::LostIncomingEdges) { vec![row] } else { vec![row, column] };
            for ([old_u, old_v], [u, v]) in moves {
                let weights = before.get(old_u, old_v).into_iter().chain(before.get(u, v));
                let weight = match slip {
                    Some(S::AddedWeights) => Some(weights.sum()),
                    Some(S::KeptHeavier) => weights.max(),
                    _ => weights.min(),
                };
                self.set(u, v, weight.unwrap_or_default());
            }
        }
        self.remove(gone, slip == Some(S::KeptNode));
    }

    fn misread(&mut self, slip: S) {
        let before = self.clone();
        if slip == S::ReadBackwards {
            self.cells.clear();
        }
        for (&[u, v], &weight) in &before.cells {
            match slip {
                S::ReadBackwards => self.set(v, u, weight),
                S::IgnoredWeights => self.set(u, v, Weight::ONE),
                S::IgnoredDirections => self.set(v, u, before.get(v, u).map_or(weight, |other| other.min(weight))),
                _ => {}
            }
        }
    }

    fn numbered(&self, problem: &Problem, numbering: Numbering) -> NumberedGraph {
        let mut graph = Graph::of_kind(problem.kind(), self.next_id);
        for id in (0..self.next_id).filter(|id| !self.ids.contains(id)) {
            graph.remove_node(NodeId(id));
        }
        for (&[u, v], &weight) in &self.cells {
            graph.add_weighted_edge(NodeId(u), NodeId(v), weight);
        }
        NumberedGraph::new(graph, numbering)
    }
}

/// Whether a slip that is made wherever it can be is made in this edit.
fn can_be_made_in(slip: S, edit: Edit) -> bool {
    use Edit::{AddEdge, ContractEdge, RemoveEdge, ReverseEdge, SetWeight, SubdivideEdge};

    match slip {
        S::KeptNode => edit.removed_node().is_some(),
        S::WrongDirection | S::BothDirections => {
            matches!(edit, AddEdge { .. } | RemoveEdge { .. } | SetWeight { .. } | SubdivideEdge { .. })
        }
        S::WeightOne => matches!(edit, AddEdge { .. } | SetWeight { .. } | ReverseEdge { .. } | SubdivideEdge { .. }),
        S::AddedWeights => matches!(edit, SetWeight { .. } | ContractEdge { .. }),
        S::HalvedWeight => matches!(edit, SubdivideEdge { .. }),
        S::KeptOldEdge => matches!(edit, ReverseEdge { .. } | SubdivideEdge { .. }),
        S::OnlyRemovedEdge => matches!(edit, ReverseEdge { .. } | SubdivideEdge { .. } | ContractEdge { .. }),
        S::KeptHeavier | S::MergedOtherWay | S::LostEdges | S::LostIncomingEdges => matches!(edit, ContractEdge { .. }),
        _ => false,
    }
}

/// What a learner who makes the slip would type, unless they would meet a node or an edge that is not there.
pub fn answer_with(problem: &Problem, slip: Slip) -> Option<String> {
    let true_numbering = problem.encoding.numbering();
    let numbering = match slip.kind {
        S::DidNotRenumber => Numbering::Stable,
        S::Renumbered => Numbering::Contiguous,
        _ => true_numbering,
    };
    let shift = u32::from(slip.kind == S::CountedFromOne);
    let mut paper = Paper::of(problem);
    let mut truth = problem.solve().unwrap().start;
    let id_of = |paper: &Paper, truth: &NumberedGraph, number: u32| {
        let id = match numbering {
            _ if problem.has_names() => truth.id(number).unwrap().0,
            Numbering::Contiguous => *paper.ids.get(number.checked_sub(shift)? as usize)?,
            Numbering::Stable => number,
        };
        paper.ids.contains(&id).then_some(id)
    };
    for (step, &edit) in (1..).zip(&problem.operations) {
        let is_made = slip.step.map_or(can_be_made_in(slip.kind, edit), |slipped| slipped == step);
        let made = is_made.then_some(slip.kind);
        let by_id = match made {
            Some(S::Skipped) => edit,
            Some(S::RemovedAnotherNode(node)) if problem.has_names() => {
                Edit::RemoveNode { node: paper.ids.contains(&node).then_some(node)? }
            }
            Some(S::RemovedAnotherNode(node)) => Edit::RemoveNode { node: id_of(&paper, &truth, node)? },
            _ => edit.map_numbers(|number| id_of(&paper, &truth, number))?,
        };
        paper.edit(by_id, made)?;
        truth.apply(edit).unwrap();
    }
    paper.misread(slip.kind);
    let end = paper.numbered(
        problem,
        match slip.kind {
            S::AnsweredInOldNumbers => Numbering::Stable,
            S::AnsweredInNewNumbers => Numbering::Contiguous,
            _ => numbering,
        },
    );
    let question = problem.question.map_numbers(|number| end.number(NodeId(id_of(&paper, &truth, number)?)))?;
    Some(match question.answer(&end).ok()? {
        Answer::Graph { .. } => problem.write_graph(&end),
        Answer::Count(count) if slip.kind == S::CountedTwice => (2 * count).to_string(),
        Answer::Nodes(nodes) if !nodes.is_empty() => {
            let mut labels: Vec<String> = nodes.iter().map(|node| problem.label_in(&end, node + shift)).collect();
            labels.sort();
            labels.join(", ")
        }
        answer => problem.answer_in_words(&answer),
    })
}
