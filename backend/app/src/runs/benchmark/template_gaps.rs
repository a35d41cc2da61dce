//! Refuses a template that leaves out a part of the items, unless its own words can stand for that part.

use std::collections::BTreeSet;

use graphmoot_core::modqa::generate::Item;
use graphmoot_core::modqa::{Problem, QuestionKind};
use serde_json::{Value, json};

use super::template::Template;
use crate::refusal::Refusal;

struct Part {
    name: &'static str,
    /// Any of them shows it.
    variables: &'static [&'static str],
    /// `None` where the answer does not depend on it.
    value: fn(&Problem) -> Option<Value>,
    /// No item can be answered without it.
    is_essential: bool,
}

const PARTS: &[Part] = &[
    Part {
        name: "the graph",
        variables: &["prompt", "graph", "bare_graph", "data.edges", "data.matrix"],
        value: |problem| Some(json!(problem.graph)),
        is_essential: true,
    },
    Part {
        name: "the question",
        variables: &["prompt", "question", "data.question"],
        value: |problem| Some(json!(problem.question)),
        is_essential: true,
    },
    Part {
        name: "the encoding",
        variables: &["prompt", "graph", "bare_graph", "encoding"],
        value: |problem| Some(json!(problem.encoding)),
        is_essential: false,
    },
    Part {
        name: "whether the graph is directed",
        variables: &["prompt", "graph", "bare_graph", "data.directed", "data.matrix"],
        value: |problem| Some(json!(problem.graph.directed)),
        is_essential: false,
    },
    Part {
        name: "the weights",
        variables: &["prompt", "graph", "bare_graph", "data.weights", "data.matrix"],
        value: weights,
        is_essential: false,
    },
    Part {
        name: "the nodes that have no edge",
        variables: &["prompt", "graph", "bare_graph", "data.nodes", "data.labels", "data.matrix"],
        value: isolated_nodes,
        is_essential: false,
    },
];
const SHOW_OPERATIONS: &[&str] = &["prompt", "operations", "data.operations"];

pub struct Gaps<'a> {
    template: &'a Template,
    /// Each part that is left out, with its value in the first item that has one.
    parts: Vec<(&'static Part, Option<Value>)>,
}

impl<'a> Gaps<'a> {
    pub fn of(template: &'a Template) -> Self {
        let left_out = PARTS.iter().filter(|part| !template.usage().has_any(part.variables));
        Self { template, parts: left_out.map(|part| (part, None)).collect() }
    }

    /// Call it for each item in turn.
    pub fn check(&mut self, Item { problem, .. }: &Item) -> Result<(), Refusal> {
        let template = self.template;
        let refuse = |what: &str, variables: &[&str], remedy: &str| {
            Err(Refusal::Invalid(format!("{}; add one of them{remedy}", template.would_ignore(what, variables))))
        };
        if !problem.operations.is_empty() && !template.usage().has_any(SHOW_OPERATIONS) {
            return refuse("the operations", SHOW_OPERATIONS, ", or ask only items without operations");
        }
        for (part, first) in &mut self.parts {
            if part.is_essential && !template.usage().has_words {
                return refuse(part.name, part.variables, "");
            }
            let Some(value) = (part.value)(problem) else { continue };
            if *first.get_or_insert_with(|| value.clone()) != value {
                return refuse(part.name, part.variables, ", or ask only items that do not differ in this");
            }
        }
        Ok(())
    }
}

fn weights(problem: &Problem) -> Option<Value> {
    use QuestionKind::{EdgeWeight, PrintGraph, ShortestPath};
    matches!(problem.question.kind(), EdgeWeight | PrintGraph | ShortestPath).then(|| json!(problem.graph.weights))
}

fn isolated_nodes(problem: &Problem) -> Option<Value> {
    use QuestionKind::{ComponentCount, NodeCount, PrintGraph};
    let joined: BTreeSet<&u32> = problem.graph.edges.iter().flatten().collect();
    let isolated: Vec<u32> = (0..problem.graph.nodes).filter(|node| !joined.contains(node)).collect();
    matches!(problem.question.kind(), ComponentCount | NodeCount | PrintGraph).then(|| json!(isolated))
}
