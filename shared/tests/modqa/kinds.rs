//! Directed, weighted and named graphs, the edits and questions that the paper lacks, and their prompts.

use graphmoot_core::graph::generate::{erdos_renyi, random_edit, with_kind};
use graphmoot_core::graph::{Edit, EditKind, GraphKind, NumberedGraph, Weight};
use graphmoot_core::modqa::generate::{Examples, Slice};
use graphmoot_core::modqa::{Answer, Encoding, GraphSpec, Outcome, Problem, Prompting, Question, QuestionKind};
use graphmoot_core::random::{Purpose, Stream};
use serde_json::json;
use strum::VariantArray;

use super::asserts::assert_contains;
use super::grading::verdict;

pub const GRAPH_KINDS: [GraphKind; 4] = [
    GraphKind::PLAIN,
    GraphKind { directed: true, weighted: false },
    GraphKind { directed: false, weighted: true },
    GraphKind { directed: true, weighted: true },
];
const WEIGHTS: [&str; 9] = ["1", "2", "3", "10", "101", "0.5", "2.25", "-1", "-0.75"];
const NAMES: [[&str; 9]; 5] = [
    ["Anna", "Ben", "Cy", "Dora", "Élodie", "Finn", "Gus", "Hana", "Ivo"],
    ["s", "a", "b", "c", "t", "u", "v", "w", "x"],
    ["New York", "York", "St. Louis", "O'Hare", "Room 101", "v1", "東京", "#tag", "Winston-Salem"],
    ["10", "1", "7", "2", "30", "4", "5", "0", "8"],
    ["G", "A", "I", "3", "B", "1", "N7", "C", "D"],
];

pub fn weight(text: &str) -> Weight {
    text.parse().unwrap()
}

/// The path 0→1→2→3 with the chord 0→2, and the weights 2.5, 4, 1 and 3 as far as `kind` has them.
pub fn kite(kind: GraphKind, encoding: Encoding, operations: &[Edit], question: Question) -> Problem {
    let weights = kind.weighted.then(|| ["2.5", "4", "1", "3"].map(weight).to_vec());
    let graph = GraphSpec { nodes: 4, edges: vec![[0, 1], [0, 2], [1, 2], [2, 3]], directed: kind.directed, weights };
    Problem { graph, encoding, operations: operations.to_vec(), question, names: None }
}

pub fn named(problem: Problem) -> Problem {
    Problem { names: Some(NAMES[0].map(str::to_owned).to_vec()), ..problem }
}

/// A problem whose last operation is of the given kind, or `None` if the drawn graph cannot take one.
fn drawn(kind: GraphKind, encoding: Encoding, last_edit: EditKind, stream: &mut Stream) -> Option<Problem> {
    let plain = erdos_renyi(2 + stream.below(5) as u32, 0.6, stream);
    let mut graph = GraphSpec::of(&with_kind(&plain, kind, stream));
    let weights = &WEIGHTS[..if stream.below(3) == 0 { 9 } else { 7 }];
    for drawn in graph.weights.iter_mut().flatten() {
        *drawn = weight(stream.choose(weights)?);
    }
    let mut state = NumberedGraph::new(graph.build().unwrap(), encoding.numbering());
    let mut operations = Vec::new();
    for kinds in [EditKind::VARIANTS, EditKind::VARIANTS, &[last_edit]].into_iter().skip(stream.below(3)) {
        operations.push(random_edit(&state, kinds, stream)?);
        state.apply(operations[operations.len() - 1]).unwrap();
    }
    let names = NAMES.get(stream.below(NAMES.len() + 3)).map(|names| names.map(str::to_owned).to_vec());
    Some(Problem { graph, encoding, operations, question: Question::PrintGraph, names })
}

/// Each operation in the prompt's words, followed by the graph after it.
fn step_by_step(problem: &Problem, start: &NumberedGraph) -> String {
    let mut state = start.clone();
    let mut text = String::new();
    for (sentence, &edit) in problem.operation_sentences(start).iter().zip(&problem.operations) {
        state.apply(edit).unwrap();
        text += &format!("{sentence}\n{}\n\n", problem.write_graph(&state));
    }
    text
}

/// What the grader gets wrong among the problem's right answers, and those for a graph with one more edit.
fn misgraded(problem: &Problem, stream: &mut Stream) -> Vec<String> {
    let trace = problem.solve().unwrap();
    let mut texts = vec![(problem.worked_answer(&trace), true)];
    texts.push(match problem.question {
        Question::PrintGraph => (problem.write_graph(&trace.end), true),
        _ => (problem.answer_in_words(&trace.answer), true),
    });
    if problem.question == Question::PrintGraph {
        texts.push((step_by_step(problem, &trace.start), true));
    }
    let keeps_numbers = [EditKind::AddEdge, EditKind::RemoveEdge, EditKind::ReverseEdge, EditKind::SetWeight];
    let mut changed = problem.clone();
    changed.operations.extend(random_edit(&trace.end, &keeps_numbers, stream));
    let changed_trace = changed.solve().unwrap();
    texts.push((changed.worked_answer(&changed_trace), changed_trace.answer == trace.answer));
    let mistake = |(text, is_right): (String, bool)| {
        let found = verdict(problem, &text);
        let expected = if is_right { Outcome::Correct } else { Outcome::Wrong };
        (found.outcome != expected || is_right && found.first_bad_step.is_some())
            .then(|| format!("{}\n{text}\n{}\n", json!(problem), json!(found)))
    };
    texts.into_iter().filter_map(mistake).collect()
}

#[test]
fn the_right_answer_is_correct_and_a_changed_one_is_wrong_for_every_kind_encoding_edit_and_question() {
    let mut stream = Stream::new(18, Purpose::Edits, [0, 0]);
    let mut mistakes = Vec::new();
    for kind in GRAPH_KINDS {
        for &encoding in Encoding::VARIANTS {
            for &edit in EditKind::VARIANTS.iter().filter(|edit| edit.suits(kind)) {
                for &question in QuestionKind::VARIANTS {
                    let mut problem =
                        std::iter::repeat_with(|| drawn(kind, encoding, edit, &mut stream)).flatten().next().unwrap();
                    let mut nodes = problem.solve().unwrap().end.numbers();
                    stream.shuffle(&mut nodes);
                    problem.question = Question::about(question, nodes[0], nodes[nodes.len() - 1]);
                    mistakes.extend(misgraded(&problem, &mut stream));
                }
            }
        }
    }
    mistakes.sort_by_key(String::len);
    assert!(
        mistakes.is_empty(),
        "{} mistakes, such as\n{}",
        mistakes.len(),
        mistakes[..mistakes.len().min(10)].join("\n")
    );
}

fn after(kind: GraphKind, edits: &[Edit]) -> Result<serde_json::Value, String> {
    let problem = kite(kind, Encoding::AdjacencyMatrix, edits, Question::PrintGraph);
    problem.solve().map(|trace| json!(trace.end.matrix())).map_err(|error| error.to_string())
}

#[test]
fn each_edit_keeps_its_convention() {
    let [plain, directed, weighted, both] = GRAPH_KINDS;
    let contract = Edit::ContractEdge { u: 1, v: 2 };
    assert_eq!(after(plain, &[contract]), Ok(json!([[0, 1, 0], [1, 0, 1], [0, 1, 0]])));
    assert_eq!(after(both, &[contract]), Ok(json!([[0, 2.5, 0], [0, 0, 3], [0, 0, 0]])));
    assert_eq!(after(weighted, &[Edit::ContractEdge { u: 2, v: 1 }]), Ok(json!([[0, 2.5, 0], [2.5, 0, 3], [0, 3, 0]])));
    assert_eq!(after(directed, &[Edit::ContractEdge { u: 0, v: 2 }]), Ok(json!([[0, 1, 1], [1, 0, 0], [0, 0, 0]])));
    assert_eq!(
        after(both, &[Edit::RemoveNode { node: 3 }, Edit::SubdivideEdge { u: 0, v: 2 }]),
        Ok(json!([[0, 2.5, 0, 4], [0, 0, 1, 0], [0, 0, 0, 0], [0, 0, 4, 0]]))
    );
    assert_eq!(
        after(both, &[Edit::ReverseEdge { u: 0, v: 1 }, Edit::SetWeight { u: 2, v: 3, weight: weight("-0.1") }]),
        Ok(json!([[0, 0, 4, 0], [2.5, 0, 1, 0], [0, 0, 0, -0.1], [0, 0, 0, 0]]))
    );
}

#[test]
fn an_impossible_edit_or_graph_is_refused_with_its_cause() {
    let [plain, directed, weighted, _] = GRAPH_KINDS;
    let reverse = Edit::ReverseEdge { u: 0, v: 1 };
    let set = |text| Edit::SetWeight { u: 0, v: 1, weight: weight(text) };
    for (kind, edits, cause) in [
        (plain, vec![reverse], "the graph is undirected"),
        (directed, vec![Edit::add_edge(1, 0), reverse], "there is already an edge from node 1 to node 0"),
        (directed, vec![Edit::RemoveEdge { u: 1, v: 0 }], "there is no edge from node 1 to node 0"),
        (directed, vec![set("2")], "the graph is unweighted"),
        (weighted, vec![set("0")], "0 in a matrix means that there is no edge"),
        (weighted, vec![set("-1000000000.5")], "outside the limits"),
        (weighted, vec![Edit::ContractEdge { u: 0, v: 3 }], "there is no edge between nodes 0 and 3"),
    ] {
        assert_contains(after(kind, &edits).unwrap_err(), cause);
    }
    let built = |weights| {
        let graph = json!({"nodes": 2, "edges": [[0, 1], [1, 0]], "weights": weights});
        let spec = serde_json::from_value::<GraphSpec>(graph).map_err(|error| error.to_string())?;
        spec.build().map(|graph| graph.edge_count()).map_err(|error| error.to_string())
    };
    assert_eq!(built(json!([2, 2.0])), Ok(1));
    assert_contains(built(json!([2, 3])).unwrap_err(), "listed twice, with different weights");
    assert_contains(built(json!([2])).unwrap_err(), "one entry for each edge");
    assert_contains(built(json!([2, 0.123_456_7])).unwrap_err(), "more than 6 decimal places");
    assert_contains(built(json!([2, 1e300])).unwrap_err(), "too large");
}

#[test]
fn a_weight_is_exact_in_text_and_in_json() {
    for (typed, written) in [("2.50", "2.5"), ("−.25", "-0.25"), ("+3.", "3"), ("999999999.999999", "999999999.999999")]
    {
        assert_eq!(weight(typed).to_string(), written);
        assert_eq!(json!(weight(typed)).to_string(), written);
        assert_eq!(serde_json::from_str::<Weight>(written).unwrap(), weight(typed));
    }
    for text in ["", "-", ".", "1e3", "1,5", "--1", "NaN"] {
        assert_contains(text.parse::<Weight>().unwrap_err(), "is not a number");
    }
    for answer in [Answer::number(weight("2.5")), Answer::number(weight("-2")), Answer::NoPath] {
        assert_eq!(serde_json::from_value::<Answer>(json!(answer)).unwrap(), answer);
    }
}

#[test]
fn a_named_row_keeps_its_name_when_it_moves() {
    let edits = [Edit::RemoveNode { node: 1 }, Edit::AddNode, Edit::add_edge(3, 1)];
    let problem =
        named(kite(GraphKind::PLAIN, Encoding::AdjacencyMatrix, &edits, Question::ConnectedNodes { node: 1 }));
    let trace = problem.solve().unwrap();
    assert_eq!(
        problem.operation_sentences(&trace.start)[2],
        "Add an edge between Élodie and Cy in the resulting graph of operation 2."
    );
    assert_eq!(problem.answer_in_words(&trace.answer), "Anna, Dora, Élodie");
    assert_eq!([1, 4].map(|row| problem.label_in(&trace.end, row)), ["Cy", "Finn"]);
    assert_eq!(verdict(&problem, "Anna, Ben, Dora, Élodie").read.unwrap().unknown_names, ["Ben"]);
}

#[test]
fn the_generator_makes_every_question_and_encoding_that_it_offers() {
    let slice = Slice {
        graphs: Some(1),
        max_nodes: Some(7),
        ks: vec![1],
        questions: QuestionKind::VARIANTS.to_vec(),
        encodings: vec![Encoding::NeighbourLists],
        promptings: vec![Prompting::Cot1],
        ..Slice::default()
    };
    let items = slice.items();
    assert_eq!(items.len() as u64, slice.most_items());
    assert!(items.iter().all(|item| item.prompt.matches("\nQ: ").count() == 2));
}

#[test]
fn prompts_read_as_intended() {
    let [plain, directed, weighted, both] = GRAPH_KINDS;
    let prompt = |problem: Problem, prompting| Examples::new(0).prompt(&problem, &problem.solve().unwrap(), prompting);
    let mut parts = Vec::new();
    for &encoding in Encoding::VARIANTS
        .iter()
        .filter(|encoding| !matches!(encoding, Encoding::Got | Encoding::SouthPark | Encoding::Politician))
    {
        for kind in [directed, weighted, both] {
            parts.push(
                prompt(kite(kind, encoding, &[], Question::NodeCount), Prompting::ZeroShot)
                    .replace("\n\nQ: How many nodes are in this graph?\n\nA:", ""),
            );
        }
    }
    let edits = [
        Edit::SubdivideEdge { u: 2, v: 3 },
        Edit::ContractEdge { u: 0, v: 1 },
        Edit::AddEdge { u: 3, v: 0, weight: Some(weight("-1.5")) },
        Edit::ReverseEdge { u: 3, v: 0 },
        Edit::SetWeight { u: 0, v: 3, weight: weight("7") },
    ];
    for problem in [
        kite(both, Encoding::AdjacencyMatrix, &edits, Question::ShortestPath { u: 0, v: 2 }),
        named(kite(both, Encoding::AdjacencyMatrix, &edits, Question::InDegree { node: 2 })),
        named(kite(plain, Encoding::NeighbourLists, &edits[..2], Question::PrintGraph)),
    ] {
        let answer = problem.worked_answer(&problem.solve().unwrap());
        parts.push(format!("{} {answer}", prompt(problem, Prompting::ZeroShot)));
    }
    let question = |&kind| kite(both, Encoding::Incident, &[], Question::about(kind, 0, 2)).question_text();
    parts.push(QuestionKind::VARIANTS.iter().map(question).collect::<Vec<_>>().join("\n"));
    insta::assert_snapshot!(parts.join("\n\n--------\n"));

    let with_example = prompt(kite(both, Encoding::Incident, &edits[..1], Question::EdgeCount), Prompting::Cot1);
    assert_eq!(with_example.matches("G describes a weighted directed graph").count(), 3, "{with_example}");
}
