//! Problems over every kind of graph, edit, encoding and question, and the slips to make in them.

use graphmoot_core::graph::{Edit, EditKind, GraphKind, NumberedGraph, Weight};
use graphmoot_core::modqa::{Encoding, GraphSpec, Problem, Question, QuestionKind, Slip, SlipKind as S};
use graphmoot_core::random::{Purpose, Stream};
use strum::VariantArray;

use crate::modqa::kinds::GRAPH_KINDS;

const NAMES: [&str; 9] = ["Anna", "Ben", "Cleo", "Dev", "Eli", "Finn", "Gus", "Hana", "Ivo"];
const OUTSIDE_OPERATIONS: [S; 9] = [
    S::DidNotRenumber,
    S::AnsweredInOldNumbers,
    S::Renumbered,
    S::AnsweredInNewNumbers,
    S::CountedFromOne,
    S::CountedTwice,
    S::ReadBackwards,
    S::IgnoredDirections,
    S::IgnoredWeights,
];

fn random_weight(random: &mut Stream) -> Weight {
    random.choose(&["1", "2", "3", "4", "7", "12", "2.5"]).unwrap().parse().unwrap()
}

fn random_edit(state: &NumberedGraph, random: &mut Stream) -> Edit {
    let [u, v] = random.choose(&state.edges()).unwrap_or_default();
    let [node, other] = [(); 2].map(|()| random.choose(&state.numbers()).unwrap());
    let weight = random_weight(random);
    match random.choose(EditKind::VARIANTS).unwrap() {
        EditKind::AddEdge => Edit::AddEdge { u: node, v: other, weight: state.kind().weighted.then_some(weight) },
        EditKind::RemoveEdge => Edit::RemoveEdge { u, v },
        EditKind::AddNode => Edit::AddNode,
        EditKind::RemoveNode => Edit::RemoveNode { node },
        EditKind::ContractEdge => Edit::ContractEdge { u, v },
        EditKind::SubdivideEdge => Edit::SubdivideEdge { u, v },
        EditKind::ReverseEdge => Edit::ReverseEdge { u, v },
        EditKind::SetWeight => Edit::SetWeight { u, v, weight },
    }
}

/// Half of the problems are matrices, and half ask for the whole graph.
fn random_problem(random: &mut Stream) -> Problem {
    let kind = random.choose(&GRAPH_KINDS).unwrap();
    let nodes = 5 + random.below(2) as u32;
    let pairs = (0..nodes).flat_map(|u| (0..nodes).map(move |v| [u, v]));
    let edges: Vec<_> = pairs.filter(|[u, v]| (u < v || kind.directed && u > v) && random.unit() < 0.4).collect();
    let weights = kind.weighted.then(|| edges.iter().map(|_| random_weight(random)).collect());
    let encodings = [Encoding::AdjacencyMatrix, random.choose(Encoding::VARIANTS).unwrap()];
    let mut problem = Problem {
        graph: GraphSpec { nodes, edges, directed: kind.directed, weights },
        encoding: random.choose(&encodings).unwrap(),
        operations: Vec::new(),
        question: Question::PrintGraph,
        names: (random.below(3) == 0).then(|| NAMES.map(str::to_owned).to_vec()),
    };
    let mut state = problem.solve().unwrap().start;
    let count = 1 + random.below(3);
    while problem.operations.len() < count {
        let edit = random_edit(&state, random);
        if state.apply(edit).is_ok() {
            problem.operations.push(edit);
        }
    }
    let mut asked = state.numbers();
    random.shuffle(&mut asked);
    let questions = [QuestionKind::PrintGraph, random.choose(QuestionKind::VARIANTS).unwrap()];
    problem.question = Question::about(random.choose(&questions).unwrap(), asked[0], asked[1]);
    problem
}

/// Every slip that makes sense in the problem's operations, and all the others whether they do or not.
pub fn slips_to_make(problem: &Problem) -> Vec<Slip> {
    let GraphKind { directed, weighted } = problem.kind();
    let mut slips = OUTSIDE_OPERATIONS.map(|kind| Slip { kind, step: None }).to_vec();
    for (step, edit) in (1..).zip(&problem.operations) {
        let is = |kinds: &[EditKind]| kinds.contains(&edit.kind());
        let [contracts, subdivides, reverses, sets] =
            [EditKind::ContractEdge, EditKind::SubdivideEdge, EditKind::ReverseEdge, EditKind::SetWeight]
                .map(|kind| is(&[kind]));
        let writes = sets || subdivides || is(&[EditKind::AddEdge]);
        let possible = [
            (true, S::Skipped),
            (is(&[EditKind::RemoveNode]), S::RemovedAnotherNode(1)),
            (edit.removed_node().is_some(), S::KeptNode),
            (directed && writes, S::WrongDirection),
            (directed && (writes || is(&[EditKind::RemoveEdge])), S::BothDirections),
            (weighted && (writes || reverses), S::WeightOne),
            (weighted && (sets || contracts), S::AddedWeights),
            (weighted && contracts, S::KeptHeavier),
            (weighted && subdivides, S::HalvedWeight),
            (contracts, S::MergedOtherWay),
            (contracts, S::LostEdges),
            (directed && contracts, S::LostIncomingEdges),
            (contracts || subdivides || reverses, S::OnlyRemovedEdge),
            (subdivides || reverses, S::KeptOldEdge),
        ];
        for (_, kind) in possible.into_iter().filter(|(is_possible, _)| *is_possible) {
            slips.extend([Some(step), None].map(|step| Slip { kind, step }));
        }
    }
    slips
}

/// Each comes with the stream that made it, for further choices.
pub fn random_problems(count: u64) -> impl Iterator<Item = (Problem, Stream)> {
    (0..count).map(|index| {
        let mut random = Stream::new(18, Purpose::Exercise, [index, 0]);
        (random_problem(&mut random), random)
    })
}
