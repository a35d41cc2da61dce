//! The worked examples that stand before a chain-of-thought prompt.

use std::collections::BTreeMap;

use super::Modification;
use super::draw::{EditSequence, GraphKey};
use super::lines::json_escaped;
use crate::modqa::{Encoding, GraphSpec, Problem, Prompting, QuestionKind, Trace};

/// An example has the same kind of edits, number of them, question and encoding as the item that it precedes.
type Shape = (Option<Modification>, usize, QuestionKind, Encoding);

/// Examples depend on the seed and the item's shape, and not on its graph, so they are made once each.
pub struct Examples {
    seed: u64,
    made: BTreeMap<(Shape, usize), (String, String)>,
}

#[derive(Default)]
pub(super) struct Worked<'a> {
    pub text: &'a str,
    pub json_escaped: &'a str,
}

impl Examples {
    pub fn new(seed: u64) -> Self {
        Self { seed, made: BTreeMap::new() }
    }

    /// The whole prompt for any problem, whether or not the benchmark holds it.
    pub fn prompt(&mut self, problem: &Problem, trace: &Trace, prompting: Prompting) -> String {
        let modification = Modification::of(&problem.operations);
        let graph = problem.encoding.introduce(&trace.start, problem.labels());
        let worked = self.before(problem, modification, prompting);
        [worked.text, &graph, &problem.task_text(&trace.start), prompting.ending(problem.encoding)].concat()
    }

    pub(super) fn before(
        &mut self,
        problem: &Problem,
        modification: Option<Modification>,
        prompting: Prompting,
    ) -> Worked<'_> {
        let seed = self.seed;
        let count = prompting.example_count();
        if count == 0 {
            return Worked::default();
        }
        let shape = (modification, problem.operations.len(), problem.question.kind(), problem.encoding);
        let (text, json_escaped) = self.made.entry((shape, count)).or_insert_with(|| {
            let text: String = (0..count as u32).filter_map(|position| example(seed, shape, position)).collect();
            let escaped = json_escaped(&text);
            (text, escaped)
        });
        Worked { text, json_escaped }
    }
}

fn example(seed: u64, (modification, k, kind, encoding): Shape, position: u32) -> Option<String> {
    // The last attempt has more nodes than a problem may have operations.
    (0..=32).find_map(|attempt| {
        let key = GraphKey::example(seed, position, attempt);
        let graph = key.draw(None);
        let mut sequence = EditSequence::new(key, modification, &graph);
        sequence.extend_to(k).then_some(())?;
        let question = sequence.ask(kind, encoding.numbering())?.0;
        let problem = Problem { question, ..sequence.problem(&GraphSpec::of(&graph), encoding) };
        Some(problem.worked_example(&problem.solve().ok()?))
    })
}
