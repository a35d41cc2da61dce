//! Answers in words: worked ones for chain-of-thought prompts, and short ones.

use super::encoding::Encoding;
use super::introduction::row_order;
use super::problem::{Problem, Trace};
use super::question::{Answer, Question};
use crate::wording::{counted, listed};

impl Problem {
    /// The problem with its reasoned answer, ready to stand before another prompt.
    pub(super) fn worked_example(&self, trace: &Trace) -> String {
        let request = match self.question {
            Question::PrintGraph if !self.operations.is_empty() => {
                format!(" Write out the entire final resulting {}.", self.printed_noun())
            }
            _ => String::new(),
        };
        let graph = self.encoding.introduce(&trace.start, self.labels());
        format!("{graph}{}{request}\n\nA: {}\n\n", self.task_text(&trace.start), self.worked_answer(trace))
    }

    /// A right answer in the style of the worked examples.
    pub fn worked_answer(&self, trace: &Trace) -> String {
        let opening = if self.operations.is_empty() {
            "The".to_owned()
        } else {
            format!("After {}, the resulting", listed(&self.steps_taken(trace)))
        };
        let rows = if self.encoding == Encoding::AdjacencyMatrix && self.has_names() {
            format!(", where the {}", row_order(&trace.end, self.final_labels()))
        } else {
            String::new()
        };
        let graph = self.write_graph(&trace.end);
        let shown = format!("{opening} {} is as defined below{rows}:\n\n{graph}", self.printed_noun());
        match self.conclusion(trace) {
            Some(conclusion) => format!("{shown}\n\n{conclusion}"),
            None => shown,
        }
    }

    /// A right answer without its steps.
    pub(crate) fn short_answer(&self, trace: &Trace) -> String {
        self.conclusion(trace).unwrap_or_else(|| self.write_graph(&trace.end))
    }

    /// Briefly, for a page. A long list is cut short.
    pub fn answer_in_words(&self, answer: &Answer) -> String {
        const MAX_LISTED: usize = 60;
        match answer {
            Answer::YesNo(true) => "yes".to_owned(),
            Answer::YesNo(false) => "no".to_owned(),
            Answer::Count(count) => count.to_string(),
            Answer::Decimal(number) => number.to_string(),
            Answer::NoPath if self.has_negative_weights() => "no shortest path".to_owned(),
            Answer::NoPath => "no path".to_owned(),
            Answer::Nodes(nodes) if nodes.is_empty() => "none".to_owned(),
            Answer::Nodes(nodes) => {
                let mut shown = self.final_labels().all(nodes.iter().copied().take(MAX_LISTED));
                if nodes.len() > MAX_LISTED {
                    shown.push("…".to_owned());
                }
                shown.join(", ")
            }
            Answer::Graph { nodes, edges, .. } => {
                format!("{} and {}", counted(nodes.len(), "node"), counted(edges.len(), "edge"))
            }
        }
    }
}
