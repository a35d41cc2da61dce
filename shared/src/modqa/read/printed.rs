//! The graphs that a response writes out, and which of them is its answer.

use super::sentence::is_one_of;
use super::value::Read;

/// A graph that a response writes out, as its answer or on the way there.
pub struct Printed {
    pub read: Read,
    /// Whether a graph in words lists its nodes, and not only its edges.
    pub lists_nodes: bool,
    pub is_abbreviated: bool,
    pub lead_in: LeadIn,
}

/// What the words before a printed graph say that it is.
#[derive(Clone, Copy, Default)]
pub struct LeadIn {
    pub step: Option<usize>,
    pub is_input: bool,
    is_final: bool,
    is_aside: bool,
}

impl LeadIn {
    /// Goes by the last sentence of `text`, which ends where the graph starts.
    pub(super) fn of(text: &str) -> Self {
        let line = text.lines().rev().find(|line| line.chars().any(char::is_alphanumeric) && !is_markup(line));
        let sentence = line.and_then(|line| line.trim_end_matches(['.', ' ']).rsplit(". ").next()).unwrap_or("");
        let words = || sentence.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let has = |list: &str| words().any(|word| is_one_of(word, list));
        let is_final = has("final finally answer");
        let is_result = is_final
            || has("result resulting after updated modified corrected same unchanged becomes gives get now applying");
        let after_step_word = words().skip_while(|word| !is_one_of(word, "operation step op")).nth(1);
        Self {
            step: after_step_word.and_then(|number| number.parse().ok()),
            // "Corresponds" is from the prompt's own opening, which small models repeat after their answer.
            is_input: !is_result
                && has("original originally initial initially input given start started starting before corresponds"),
            is_final,
            is_aside: !is_result && has("changes changed removed added differences difference intermediate"),
        }
    }
}

fn is_markup(line: &str) -> bool {
    line.trim_start().starts_with(['`', '\\', '$'])
}

/// The last printed graph, skipping any that the response itself calls the input, an aside or an earlier step.
/// `None` if that graph is abbreviated.
pub fn final_graph(printed: &[Printed], step_count: usize) -> Option<&Printed> {
    let has_final = printed.iter().any(|graph| graph.lead_in.is_final);
    let is_answer = |graph: &&Printed| {
        let LeadIn { step, is_input, is_final, is_aside } = graph.lead_in;
        let is_earlier_step = has_final && step.is_some_and(|step| step < step_count);
        is_final || !(is_input || is_aside || is_earlier_step)
    };
    let graph = printed.iter().rev().find(is_answer).or(printed.last())?;
    (!graph.is_abbreviated).then_some(graph)
}
