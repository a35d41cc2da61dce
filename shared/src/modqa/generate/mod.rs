//! The benchmark's items. Each depends on the seed and its own coordinates alone, so any slice is made without the rest.

mod draw;
mod examples;
mod lines;
mod slice;

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

pub use examples::Examples;
pub use slice::{Family, Modification, Slice};

use super::{Answer, Encoding, GraphSpec, Problem, Prompting, Question, QuestionKind};
use crate::graph::{NumberedGraph, Numbering};
use crate::names::Named;
use draw::{EditSequence, GraphKey};

/// One line of the benchmark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Item {
    pub id: String,
    pub graph_id: String,
    /// Null for an item with no operations.
    pub modification: Option<Modification>,
    #[serde(flatten)]
    pub problem: Problem,
    pub answer: Answer,
    pub prompting: Prompting,
    pub prompt: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub items: u64,
    /// Items left out because their graph cannot take the operations, such as adding an edge to a complete graph.
    pub skipped: u64,
}

/// What the items of one problem share, whatever their prompting.
struct Posed<'a> {
    graph_id: &'a str,
    modification: Option<Modification>,
    problem: &'a Problem,
    answer: Answer,
    graph_text: &'a str,
    task_text: String,
}

impl Posed<'_> {
    fn id_stem(&self) -> String {
        let Problem { operations, question, encoding, .. } = self.problem;
        let modification = self.modification.map_or("none", Modification::name);
        format!("{}/{modification}/k{}/{}/{encoding}", self.graph_id, operations.len(), question.kind())
    }
}

impl Item {
    /// Makes an item again from its id, which holds its coordinates. One over the user's own graph needs that graph.
    pub fn with_id(id: &str, own_graph: Option<&GraphSpec>) -> Option<Self> {
        let [graph, modification, k, question, encoding, prompting] = id.split('/').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (key, family, seed) = GraphKey::parse(graph)?;
        let slice = Slice {
            seed,
            families: vec![family],
            graphs: None,
            max_nodes: None,
            graph: own_graph.filter(|_| family == Family::Own).cloned(),
            modifications: Vec::from_iter(Modification::from_name(modification).ok()),
            ks: vec![k.strip_prefix('k')?.parse().ok()?],
            questions: vec![QuestionKind::from_name(question).ok()?],
            encodings: vec![Encoding::from_name(encoding).ok()?],
            promptings: vec![Prompting::from_name(prompting).ok()?],
        };
        slice.check().ok()?;
        slice.for_each_item_of([key].into_iter(), ControlFlow::Break).break_value().filter(|item| item.id == id)
    }
}

impl Slice {
    /// Passes each item to `visit`, one at a time, until that breaks.
    pub fn for_each_item<B>(&self, visit: impl FnMut(Item) -> ControlFlow<B>) -> ControlFlow<B, Tally> {
        self.for_each_item_of(GraphKey::all(&self.resolved()), visit)
    }

    fn for_each_item_of<B>(
        &self,
        graphs: impl Iterator<Item = GraphKey>,
        mut visit: impl FnMut(Item) -> ControlFlow<B>,
    ) -> ControlFlow<B, Tally> {
        let mut examples = Examples::new(self.seed);
        self.for_each_problem(graphs, |posed, promptings| {
            for &prompting in promptings {
                let worked = examples.before(posed.problem, posed.modification, prompting);
                let ending = prompting.ending(posed.problem.encoding);
                visit(Item {
                    id: format!("{}/{prompting}", posed.id_stem()),
                    graph_id: posed.graph_id.to_owned(),
                    modification: posed.modification,
                    problem: posed.problem.clone(),
                    answer: posed.answer.clone(),
                    prompting,
                    prompt: [worked.text, posed.graph_text, &posed.task_text, ending].concat(),
                })?;
            }
            ControlFlow::Continue(())
        })
    }

    /// All items at once, for a slice that is known to be small.
    pub fn items(&self) -> Vec<Item> {
        let mut items = Vec::new();
        let _ = self.for_each_item(|item| {
            items.push(item);
            ControlFlow::<()>::Continue(())
        });
        items
    }

    fn for_each_problem<B>(
        &self,
        graphs: impl Iterator<Item = GraphKey>,
        mut visit: impl FnMut(&Posed, &[Prompting]) -> ControlFlow<B>,
    ) -> ControlFlow<B, Tally> {
        let slice = self.resolved();
        let mut tally = Tally::default();
        for key in graphs {
            let graph_id = key.id();
            let graph = key.draw(slice.graph.as_ref());
            let spec = GraphSpec::of(&graph);
            let starts = [Numbering::Contiguous, Numbering::Stable].map(|way| NumberedGraph::new(graph.clone(), way));
            let start_for = |numbering| &starts[usize::from(numbering == Numbering::Stable)];
            let graph_texts: Vec<String> = (slice.encodings.iter())
                .map(|&encoding| {
                    encoding.introduce(start_for(encoding.numbering()), super::names::Labels::new(encoding, None))
                })
                .collect();
            for (modification, lengths) in slice.sequences() {
                let mut sequence = EditSequence::new(key, modification, &graph);
                for length in lengths {
                    let promptings = slice.promptings_for(length);
                    let is_feasible = sequence.extend_to(length);
                    let mut problems: Vec<Problem> =
                        slice.encodings.iter().map(|&encoding| sequence.problem(&spec, encoding)).collect();
                    for &kind in &slice.questions {
                        for (problem, graph_text) in problems.iter_mut().zip(&graph_texts) {
                            let numbering = problem.encoding.numbering();
                            let asked: Option<(Question, Answer)> =
                                sequence.ask(kind, numbering).filter(|_| is_feasible);
                            let Some((question, answer)) = asked else {
                                tally.skipped += promptings.len() as u64;
                                continue;
                            };
                            problem.question = question;
                            let task_text = problem.task_text(start_for(numbering));
                            tally.items += promptings.len() as u64;
                            let posed =
                                Posed { graph_id: &graph_id, modification, problem, answer, graph_text, task_text };
                            visit(&posed, &promptings)?;
                        }
                    }
                }
            }
        }
        ControlFlow::Continue(tally)
    }
}
