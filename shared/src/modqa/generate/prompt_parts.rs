//! The pieces of an item's standard prompt, from which a template writes another.

use serde::Serialize;

use super::examples::Examples;
use super::modification::Modification;
use crate::modqa::problem::{Problem, Trace};
use crate::modqa::prompt::Prompting;

/// None of them gives the answer away.
#[derive(Serialize)]
pub struct PromptParts {
    /// The worked examples of chain-of-thought prompting. Other promptings have none.
    pub examples: String,
    /// The graph, after the sentences that explain its notation.
    pub graph: String,
    pub bare_graph: String,
    /// A sentence for each.
    pub operations: Vec<String>,
    pub question: String,
    /// The sentence of modify-and-print prompting. Other promptings have none.
    pub instruction: &'static str,
}

impl Examples {
    pub fn parts(
        &mut self,
        problem: &Problem,
        trace: &Trace,
        modification: Option<Modification>,
        prompting: Prompting,
    ) -> PromptParts {
        PromptParts {
            examples: self.before(problem, modification, prompting).text.to_owned(),
            graph: problem.encoding.introduce(&trace.start, problem.labels()),
            bare_graph: problem.write_graph(&trace.start),
            operations: problem.operation_sentences(&trace.start),
            question: problem.question_text(),
            instruction: prompting.instruction(problem.encoding),
        }
    }
}
