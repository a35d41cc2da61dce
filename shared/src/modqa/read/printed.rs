//! The graphs that a response writes out, and which of them is its answer.

use super::cues::{CORRECTION, PROGRESS};
use super::sentence::is_one_of;
use super::value::{Read, ReadValue, Unreadable};
use crate::graph::{NodeId, NumberedGraph};
use crate::modqa::question::Answer;

const INPUT: &str = "original originally initial initially input given start started starting before corresponds";

/// A graph that a response writes out, as its answer or on the way there.
pub struct Printed {
    pub read: Read,
    /// Whether a graph in words lists its nodes, and not only its edges.
    pub lists_nodes: bool,
    pub is_abbreviated: bool,
    /// Each `[u, v]` for which u lists v as its neighbour, and v's list leaves u out.
    pub one_sided_edges: Vec<[u32; 2]>,
    /// Whether it gives one edge two different weights.
    pub has_two_weights: bool,
    /// The nodes whose names head a matrix, if any do, sorted as its rows now are.
    pub named_rows: Vec<NodeId>,
    /// The numbers that head a matrix's rows, if it has any.
    pub headings: Vec<String>,
    pub lead_in: LeadIn,
}

impl Printed {
    /// Whether it is this graph. One that lists no nodes is compared on its edges.
    pub fn shows(&self, state: &NumberedGraph) -> bool {
        match &self.read.value {
            ReadValue::Matrix(rows) => {
                let has_right_nodes = rows.len() == state.graph().node_count() && self.rows_not_in(state).count() == 0;
                has_right_nodes && *rows == state.matrix()
            }
            ReadValue::Answer(Answer::Graph { nodes, edges, weights }) => {
                let has_right_nodes = if self.lists_nodes {
                    *nodes == state.numbers()
                } else {
                    nodes.iter().all(|&node| state.id(node).is_ok())
                };
                let is_sound =
                    self.read.unknown_names.is_empty() && self.one_sided_edges.is_empty() && !self.has_two_weights;
                has_right_nodes && is_sound && *edges == state.edges() && *weights == state.graph().weights()
            }
            ReadValue::Answer(_) => false,
        }
    }

    /// The nodes whose names head the matrix, and that the graph does not have.
    pub fn rows_not_in(&self, state: &NumberedGraph) -> impl Iterator<Item = NodeId> {
        self.named_rows.iter().copied().filter(|&node| !state.graph().has_node(node))
    }

    /// Whether it is a whole graph in the same way as the other, so that a difference between them is a real one.
    fn is_like(&self, other: &Self) -> bool {
        !self.is_abbreviated && self.lists_nodes == other.lists_nodes
    }
}

/// What the words before a printed graph say that it is.
#[derive(Clone, Copy, Default)]
pub struct LeadIn {
    pub step: Option<usize>,
    pub is_input: bool,
    is_final: bool,
    is_aside: bool,
    /// "The answer is", or a box.
    is_marked: bool,
    /// "If the graph were directed".
    is_supposed: bool,
    /// "Or", or "alternatively".
    is_alternative: bool,
    /// Whether the words since the graph before tell of an edit, a later step or a correction.
    follows_on: bool,
    is_wordless: bool,
}

impl LeadIn {
    /// Goes by the last sentence of `text`, which ends where the graph starts.
    pub(super) fn of(text: &str) -> Self {
        let line = text.lines().rev().find(|line| line.chars().any(char::is_alphanumeric) && !is_markup(line));
        let sentence = line.and_then(|line| line.trim_end_matches(['.', ' ']).rsplit(". ").next()).unwrap_or("");
        let words = || words_of(sentence);
        let has = |list: &str| words().any(|word| is_one_of(word, list));
        let is_final = has("final finally answer");
        let is_result = is_final
            || has("result resulting after updated modified corrected same unchanged becomes gives get now applying");
        let after_step_word = words().skip_while(|word| !is_one_of(word, "operation step op")).nth(1);
        Self {
            step: after_step_word.and_then(|number| number.parse().ok()),
            // "Corresponds" is from the prompt's own opening, which small models repeat after their answer.
            is_input: !is_result && (has(INPUT) || words().last() == Some("was")),
            is_final,
            is_marked: has("answer") || text.contains("\\boxed") || text.contains("<answer>"),
            is_supposed: has("if") && has("were had wanted meant instead directed"),
            is_alternative: words().next().is_some_and(|word| is_one_of(word, "or"))
                || has("alternatively alternative option possibility"),
            follows_on: is_only_a_step_sign(text)
                || words_of(text).any(|word| is_one_of(word, PROGRESS) || is_one_of(word, CORRECTION)),
            // "A' =" names the graph.
            is_wordless: line.is_none() && !text.contains('='),
            is_aside: !is_result
                && has("changes changed removed added differences difference intermediate compare reference"),
        }
    }

    /// Whether its graph is offered beside the earlier one, and not as what became of it.
    ///
    /// Graphs with no words between them are steps, unless there are more of them than operations.
    fn competes_with(self, earlier: Self, has_too_many: bool) -> bool {
        let is_marked_alone = self.is_marked && !earlier.is_marked;
        let is_unexplained = !self.follows_on && (earlier.is_final || self.is_wordless && has_too_many);
        !is_marked_alone && (self.is_alternative || is_unexplained)
    }
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether it is only the "=" or the arrow that leads from one graph to the next.
fn is_only_a_step_sign(text: &str) -> bool {
    let is_arrow = |word: &str| word.ends_with("rightarrow") || is_one_of(word, "Rightarrow Longrightarrow implies to");
    let has_sign = text.contains(['=', '→', '⇒', '⟶']) || text.contains("->") || words_of(text).any(is_arrow);
    has_sign && words_of(text).all(|word| is_arrow(word) || is_one_of(word, "quad qquad left right"))
}

fn is_markup(line: &str) -> bool {
    line.trim_start().starts_with(['`', '\\', '$'])
}

/// The graph that the response ends with, skipping any that it calls the input, an aside or an earlier step.
///
/// `is_start` says whether a graph is the one that the problem gives.
pub fn final_graph(
    printed: &[Printed],
    step_count: usize,
    is_start: impl Fn(&Printed) -> bool,
) -> Result<&Printed, Unreadable> {
    let has_final = printed.iter().any(|graph| graph.lead_in.is_final);
    let is_answer = |graph: &&Printed| {
        let LeadIn { step, is_input, is_final, is_aside, is_supposed, .. } = graph.lead_in;
        let is_earlier_step = has_final && step.is_some_and(|step| step < step_count);
        !is_supposed && (is_final || !(is_input || is_aside || is_earlier_step))
    };
    let answers: Vec<&Printed> = printed.iter().filter(is_answer).collect();
    let graph = answers.last().copied().or(printed.last()).ok_or(Unreadable::NoAnswer)?;
    if graph.is_abbreviated {
        return Err(Unreadable::Abbreviated);
    }
    if let [.., earlier, _] = answers[..]
        && earlier.read.value != graph.read.value
        && earlier.is_like(graph)
    {
        let has_too_many = answers.iter().filter(|graph| !is_start(graph)).nth(step_count.max(1)).is_some();
        if graph.lead_in.competes_with(earlier.lead_in, has_too_many) {
            return Err(Unreadable::Conflicting { readings: vec![earlier.read.clone(), graph.read.clone()] });
        }
    }
    Ok(graph)
}
