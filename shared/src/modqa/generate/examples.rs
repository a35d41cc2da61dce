//! The worked examples that stand before a chain-of-thought prompt.

use std::collections::BTreeMap;

use super::edit_sequence::EditSequence;
use super::graph_key::GraphKey;
use super::modification::Modification;
use crate::graph::GraphKind;
use crate::graph::generate::with_kind;
use crate::modqa::encoding::Encoding;
use crate::modqa::graph_spec::GraphSpec;
use crate::modqa::problem::{Problem, Trace};
use crate::modqa::prompt::Prompting;
use crate::modqa::question::QuestionKind;
use crate::random::Purpose;

/// The graph of this attempt has more nodes than a problem may have operations.
const LAST_ATTEMPT: u32 = 32;

/// What an example has in common with the item that it precedes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    modification: Option<Modification>,
    k: usize,
    question: QuestionKind,
    encoding: Encoding,
    graph: GraphKind,
}

/// Examples depend on the seed and the item's shape, and not on its graph, so they are made once each.
pub struct Examples {
    seed: u64,
    /// By shape and number of examples: their text, as it is and escaped for JSON.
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
    ///
    /// ```
    /// use graphmoot_core::graph::Edit;
    /// use graphmoot_core::modqa::generate::Examples;
    /// use graphmoot_core::modqa::{Encoding, GraphSpec, Problem, Prompting, Question};
    ///
    /// let problem = Problem {
    ///     graph: GraphSpec::plain(3, vec![[0, 1]]),
    ///     encoding: Encoding::Friendship,
    ///     operations: vec![Edit::add_edge(1, 2)],
    ///     question: Question::EdgeCount,
    ///     names: None,
    /// };
    /// let prompt = Examples::new(0).prompt(&problem, &problem.solve()?, Prompting::ZeroShot);
    /// assert!(prompt.starts_with("G describes a friendship graph among James, Robert, and John."));
    /// assert!(prompt.contains("1: Add an edge between Robert and John."));
    /// assert!(prompt.ends_with("Q: How many edges are in the final resulting graph?\n\nA:"));
    /// # Ok::<(), graphmoot_core::modqa::ProblemError>(())
    /// ```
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
        let shape = Shape {
            modification,
            k: problem.operations.len(),
            question: problem.question.kind(),
            encoding: problem.encoding,
            graph: problem.kind(),
        };
        let (text, json_escaped) = self.made.entry((shape, count)).or_insert_with(|| {
            let text: String = (0..count as u32).filter_map(|position| example(seed, shape, position)).collect();
            let escaped = json_escaped(&text);
            (text, escaped)
        });
        Worked { text, json_escaped }
    }
}

fn example(seed: u64, shape: Shape, position: u32) -> Option<String> {
    (0..=LAST_ATTEMPT).find_map(|attempt| example_over(GraphKey::example(seed, position, attempt), shape))
}

/// `None` if the graph cannot take the edits and the question.
fn example_over(key: GraphKey, shape: Shape) -> Option<String> {
    let graph = with_kind(&key.draw_example(), shape.graph, &mut key.stream(Purpose::Graph, 1));
    let mut sequence = EditSequence::new(key, shape.modification, &graph);
    if !sequence.extend_to(shape.k) {
        return None;
    }
    let (question, _) = sequence.ask(shape.question, shape.encoding.numbering())?;
    let problem = Problem { question, ..sequence.problem(&GraphSpec::of(&graph), shape.encoding) };
    let trace = problem.solve().ok()?;
    Some(problem.worked_example(&trace))
}

/// The text as it stands between the quotes of a JSON string.
pub(super) fn json_escaped(text: &str) -> String {
    let mut quoted = serde_json::to_string(text).unwrap_or_default();
    quoted.pop();
    quoted.drain(..1);
    quoted
}
