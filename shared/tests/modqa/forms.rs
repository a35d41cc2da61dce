//! In every form that the grader knows, and at any size, the right answer is graded right and a wrong one wrong.

use graphmoot_core::graph::{Edit, Matrix, NumberedGraph, Weight};
use graphmoot_core::modqa::{Encoding, GraphSpec, Outcome, Problem, Question, QuestionKind, write_matrix};
use proptest::prelude::*;
use serde_json::json;

use super::grading::verdict;

fn joined<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn pretty(value: serde_json::Value) -> String {
    serde_json::to_string_pretty(&value).unwrap()
}

fn matrix_forms(rows: &Matrix) -> Vec<String> {
    let lines = |line: &dyn Fn(usize, &[Weight]) -> String| {
        joined(rows.iter().enumerate().map(|(index, row)| line(index, row)), "\n")
    };
    let header = |separator| joined(0..rows.len(), separator);
    vec![
        write_matrix(rows),
        format!("{rows:?}"),
        pretty(json!({"matrix": rows})),
        lines(&|_, row| joined(row, " ")),
        lines(&|_, row| joined(row, "")),
        lines(&|index, row| format!("Row {index}: {}", joined(row, " "))),
        lines(&|index, row| format!("Row {}: {}", index + 1, joined(row, ""))),
        lines(&|index, row| format!("- **Node {index}**: {row:?}")),
        lines(&|index, row| format!("{index}: {}", joined(row, ", "))),
        lines(&|index, row| format!("{index} {row:?}")),
        lines(&|index, row| format!("{}. {row:?}", index + 1)),
        lines(&|index, row| format!("{index:3} {}", joined(row, " "))),
        lines(&|index, row| format!("{index} {}", joined(row, ""))),
        lines(&|index, row| format!("Node {index} {}", joined(row, " "))),
        lines(&|index, row| format!("{row:?}  # node {index}")),
        format!("   {}\n{}", header(" "), lines(&|index, row| format!("{index} | {}", joined(row, " ")))),
        format!(
            "| | {} |\n|-|\n{}",
            header(" | "),
            lines(&|index, row| format!("| {index} | {} |", joined(row, " | ")))
        ),
        format!(
            "| | Node {} |\n|-|\n{}",
            header(" | Node "),
            lines(&|index, row| format!("| Node {index} | {} |", joined(row, " | ")))
        ),
        format!("\\begin{{bmatrix}}\n{}\n\\end{{bmatrix}}", lines(&|_, row| joined(row, " & ") + r" \\")),
    ]
}

/// Writes answers about `state`, which need not be the problem's true graph.
struct Writer<'a> {
    problem: &'a Problem,
    state: &'a NumberedGraph,
}

impl Writer<'_> {
    fn name(&self, node: u32) -> String {
        self.problem.label(node)
    }

    fn in_prose(&self, node: u32) -> String {
        if self.problem.encoding.has_names() { self.name(node) } else { format!("node {node}") }
    }

    fn names(&self, nodes: &[u32]) -> Vec<String> {
        nodes.iter().map(|&node| self.name(node)).collect()
    }

    fn neighbours(&self, node: u32) -> Vec<String> {
        self.names(&self.state.neighbours(node).unwrap())
    }

    fn each_node(&self, line: impl Fn(u32) -> String) -> String {
        joined(self.state.numbers().into_iter().map(line), "\n")
    }

    fn forms(&self) -> Vec<String> {
        let graph = self.state.graph();
        match self.problem.question {
            Question::NodeCount => count_forms(graph.node_count(), "nodes", "V"),
            Question::EdgeCount => count_forms(graph.edge_count(), "edges", "E"),
            Question::NodeDegree { node } => self.degree_forms(node),
            Question::ConnectedNodes { node } => self.neighbour_forms(node),
            Question::PrintGraph if self.problem.encoding == Encoding::AdjacencyMatrix => {
                matrix_forms(&self.state.matrix())
            }
            Question::PrintGraph => self.graph_forms(),
            Question::EdgeExistence { u, v } => {
                let is_joined = self.state.has_edge(u, v).unwrap();
                let verb = if is_joined { "is" } else { "is not" };
                yes_no_forms(is_joined, format!("{} {verb} connected to {}.", self.in_prose(u), self.in_prose(v)))
            }
            Question::Cycle => {
                let article = if graph.has_cycle() { "a" } else { "no" };
                yes_no_forms(graph.has_cycle(), format!("The graph has {article} cycle."))
            }
            other => panic!("the paper has no {other:?}"),
        }
    }

    fn degree_forms(&self, asked: u32) -> Vec<String> {
        let degree = |node| self.neighbours(node).len();
        vec![
            degree(asked).to_string(),
            format!("The degree of {} is {}.", self.in_prose(asked), degree(asked)),
            format!("{} has {} neighbours.", self.in_prose(asked), degree(asked)),
            self.each_node(|node| format!(r"$\deg({}) = {}$", self.name(node), degree(node))),
            self.each_node(|node| format!("- {} has degree {}", self.in_prose(node), degree(node))),
            format!("Degrees:\n{}", self.each_node(|node| format!("{}: {}", self.in_prose(node), degree(node)))),
            format!(
                "| Node | Degree |\n|---|---|\n{}",
                self.each_node(|node| format!("| {} | {} |", self.name(node), degree(node)))
            ),
        ]
    }

    fn neighbour_forms(&self, asked: u32) -> Vec<String> {
        let neighbours = self.state.neighbours(asked).unwrap();
        let names = self.names(&neighbours);
        let subject = self.in_prose(asked);
        let list = names.join(", ");
        let mut forms = vec![
            format!("[{list}]"),
            format!(r"$N({}) = \{{{list}\}}$", self.name(asked)),
            pretty(json!({"neighbors": names})),
        ];
        let Some((last, others)) = names.split_last() else {
            forms.extend(["None.".to_owned(), format!("{subject} has no neighbours.")]);
            return forms;
        };
        let candidates: Vec<u32> = self.state.numbers().into_iter().filter(|&node| node != asked).collect();
        let tick =
            |node: &u32| format!("- {} {}", self.in_prose(*node), if neighbours.contains(node) { '✅' } else { '❌' });
        forms.extend([
            format!("{subject} is connected to {list}."),
            format!("The nodes connected to {subject} are:\n- {}", names.join("\n- ")),
            format!(r"They are $\boxed{{{}}}$.", names.join(r"}$, $\boxed{")),
            joined(candidates.iter().map(tick), "\n"),
        ]);
        if !others.is_empty() {
            forms.push(format!("{subject} is connected to {}. It is also connected to {last}.", others.join(", ")));
            forms.push(format!("{subject} is connected to {}, as well as {last}.", others.join(", ")));
        }
        let strangers: Vec<u32> = candidates.into_iter().filter(|node| !neighbours.contains(node)).collect();
        // "All" means the final graph's nodes.
        if !strangers.is_empty() && self.state.numbers() == self.problem.solve().unwrap().end.numbers() {
            forms.push(format!("{subject} is connected to all nodes except {}.", self.names(&strangers).join(", ")));
        }
        forms
    }

    fn graph_forms(&self) -> Vec<String> {
        let nodes = self.names(&self.state.numbers());
        let edges: Vec<Vec<String>> = self.state.edges().iter().map(|ends| self.names(ends)).collect();
        let pairs = |open: &str, joint: &str, close: &str, separator: &str| {
            joined(edges.iter().map(|ends| format!("{open}{}{close}", ends.join(joint))), separator)
        };
        let links: Vec<_> = edges.iter().map(|ends| json!({"source": ends[0], "target": ends[1]})).collect();
        let bullets = |node| joined(self.neighbours(node).iter().map(|name| format!("\n  - {name}")), "");
        vec![
            self.problem.write_graph(self.state),
            format!("Nodes: {}\nEdges: {}", nodes.join(", "), pairs("(", ", ", ")", ", ")),
            format!("Nodes: {}\n{}", nodes.join(", "), pairs("- ", " -- ", "", "\n")),
            pretty(json!({"edges": edges, "nodes": nodes})),
            pretty(json!({"links": links, "nodes": nodes})),
            self.each_node(|node| format!("{}: [{}]", self.name(node), self.neighbours(node).join(", "))),
            self.each_node(|node| format!(r"N({}) = \{{{}\}}", self.name(node), self.neighbours(node).join(", "))),
            self.each_node(|node| format!("- **{}**{}", self.in_prose(node), bullets(node))),
        ]
    }
}

fn count_forms(count: usize, noun: &str, letter: &str) -> Vec<String> {
    vec![
        count.to_string(),
        format!("The final graph has **{count}** {noun}."),
        format!("Number of {noun}: {count}"),
        format!(r"$|{letter}| = {count}$"),
        format!(r"So $\boxed{{{count}}}$."),
        format!("It had {} {noun} before, and now it has {count} {noun}.", count + 1),
        pretty(json!({"answer": count})),
    ]
}

fn yes_no_forms(is_yes: bool, statement: String) -> Vec<String> {
    let word = if is_yes { "Yes" } else { "No" };
    vec![format!("{word}."), format!("<answer>{word}</answer>"), pretty(json!({"answer": is_yes})), statement]
}

const WRAPPERS: [&str; 5] = [
    "ANSWER",
    "Here is the result.\n\n```\nANSWER\n```\nI hope that helps!",
    "<think>Is it 3? No.</think>\nANSWER",
    "[THINK]Yes, [[0 1] [1 0]].[/THINK]ANSWER",
    "analysisThe answer is 0.assistantfinalANSWER",
];

/// The wrong answers are those for the graph before the edit.
fn check_every_form(problem: &Problem, wrapper: &str) {
    let trace = problem.solve().unwrap();
    let mut states = vec![(&trace.end, Outcome::Correct)];
    if problem.question.answer(&trace.start).is_ok_and(|answer| answer != trace.answer) {
        states.push((&trace.start, Outcome::Wrong));
    }
    for (state, expected) in states {
        for form in (Writer { problem, state }).forms() {
            let text = wrapper.replace("ANSWER", &form);
            let found = verdict(problem, &text);
            assert_eq!(found.outcome, expected, "{:?} in {}:\n{text}\n{found:?}", problem.question, problem.encoding);
        }
    }
}

/// The graph has the edge 0-1, and others between the drawn ends.
fn graph_of(nodes: u32, ends: &[[u32; 2]]) -> GraphSpec {
    let mut edges = vec![[0, 1]];
    edges.extend(ends.iter().map(|ends| ends.map(|end| end % nodes)).filter(|[u, v]| u < v));
    edges.sort_unstable();
    edges.dedup();
    GraphSpec::plain(nodes, edges)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 40, ..ProptestConfig::default() })]

    #[test]
    fn each_form_is_graded_by_its_value(
        nodes in prop_oneof![4..14_u32, 4..40_u32],
        ends in prop::collection::vec(any::<[u32; 2]>(), 4..80),
        encoding in prop::sample::select(Encoding::PAPER),
        edit in prop::sample::select(&[Edit::AddNode, Edit::RemoveEdge { u: 0, v: 1 }, Edit::RemoveNode { node: 3 }][..]),
        asked in any::<u32>(),
        wrapper in prop::sample::select(&WRAPPERS[..]),
    ) {
        let mut problem = Problem { graph: graph_of(nodes, &ends), encoding, operations: vec![edit], question: Question::Cycle, names: None };
        let numbers = problem.solve().unwrap().end.numbers();
        let node = numbers[asked as usize % numbers.len()];
        let other = numbers[(asked as usize % numbers.len() + 1) % numbers.len()];
        for &kind in QuestionKind::PAPER {
            problem.question = Question::about(kind, node, other);
            check_every_form(&problem, wrapper);
        }
    }
}

/// A label such as 10 or 101 is made of a matrix's own digits.
#[test]
fn a_matrix_is_read_at_each_size_where_its_labels_gain_a_digit() {
    for nodes in [3, 4, 10, 11, 12, 13, 20, 100, 101, 102, 112] {
        let graph = graph_of(nodes, &[[1, 2], [2, nodes - 1], [0, nodes / 2]]);
        let operations = vec![Edit::RemoveEdge { u: 0, v: 1 }];
        let encoding = Encoding::AdjacencyMatrix;
        check_every_form(
            &Problem { graph, encoding, operations, question: Question::PrintGraph, names: None },
            "ANSWER",
        );
    }
}
