//! Finds a prompt that Graphmoot wrote for an item whose other fields were edited afterwards.
//!
//! Only the exact standard words for something else count. Any other wording is the user's, and is sent as it is.

use super::examples::Examples;
use super::items::Item;
use super::standard_graph::ends_with_standard_graph;
use super::standard_task::{is_standard_operation, is_standard_question};
use crate::modqa::encoding::Encoding;
use crate::modqa::problem::{Problem, Trace};
use crate::modqa::prompt::Prompting;

const BEFORE_OPERATIONS: &str = "\n\nPerform the following operations on the graph:\n\n";
const BEFORE_QUESTION: &str = "\n\nQ: ";
const BEFORE_ANSWER: &str = "\n\nA:";
const IN_WORKED_ANSWER: &str = " is as defined below";

/// What the prompt has that the item does not, such as "another question".
pub(super) fn stale_part(item: &Item, trace: &Trace, examples: &mut Examples) -> Option<&'static str> {
    let Item { problem, prompt, .. } = item;
    let graph = problem.encoding.introduce(&trace.start, problem.labels());
    let statement = graph.clone() + &problem.task_text(&trace.start);
    if let Some((before, after)) = prompt.rsplit_once(&statement) {
        return has_other_prompting(item, before, after, examples).then_some("another prompting");
    }
    let in_layout = Sections::of(prompt).and_then(|sections| sections.stale_part(problem, trace, &graph));
    in_layout.or_else(|| shows_item_of_its_id(item, trace).then_some("the generated item with this `id`"))
}

/// `before` and `after` are what the prompt has around the item's own problem.
fn has_other_prompting(item: &Item, before: &str, after: &str, examples: &mut Examples) -> bool {
    let Item { problem, prompting, modification, .. } = item;
    let count = before.matches(IN_WORKED_ANSWER).count();
    let first_graph = before.split(BEFORE_QUESTION).next().and_then(|text| text.split(BEFORE_OPERATIONS).next());
    let has_standard_examples = (1..=3).contains(&count)
        && before.starts_with(&problem.encoding.opening_words(problem.kind()))
        && before.matches(BEFORE_QUESTION).count() == count
        && first_graph.is_some_and(ends_with_standard_graph);
    let is_standard = if before.is_empty() {
        [Prompting::ZeroShot, Prompting::Map].iter().any(|other| other.ending(problem.encoding) == after)
    } else {
        has_standard_examples && after == BEFORE_ANSWER
    };
    // The examples themselves depend on a seed, which the line need not name.
    let mut expected_count =
        || examples.before(problem, *modification, *prompting).text.matches(IN_WORKED_ANSWER).count();
    is_standard && (after != prompting.ending(problem.encoding) || count != expected_count())
}

/// The last problem of a prompt that has the standard layout.
struct Sections<'a> {
    up_to_graph: &'a str,
    operations: Vec<&'a str>,
    question: &'a str,
}

impl<'a> Sections<'a> {
    fn of(prompt: &'a str) -> Option<Self> {
        let (before, rest) = prompt.rsplit_once(BEFORE_QUESTION)?;
        let (question, answer) = rest.split_once(BEFORE_ANSWER)?;
        // This one is a worked example, and the item follows in another layout.
        if answer.trim().contains('\n') {
            return None;
        }
        let instructions = [Encoding::AdjacencyMatrix, Encoding::Incident].map(|it| Prompting::Map.instruction(it));
        let question = instructions.iter().find_map(|it| question.strip_suffix(it)).unwrap_or(question).trim_end();
        let listed = before.rsplit_once(BEFORE_OPERATIONS).filter(|(_, list)| !list.contains(BEFORE_QUESTION));
        let (up_to_graph, list) = listed.unwrap_or((before, ""));
        let sentence = |(step, line): (usize, &'a str)| line.strip_prefix(&format!("{step}: "));
        let operations = (1..).zip(list.lines()).map(sentence).collect::<Option<_>>()?;
        Some(Self { up_to_graph, operations, question })
    }

    fn stale_part(&self, problem: &Problem, trace: &Trace, graph: &str) -> Option<&'static str> {
        if !self.up_to_graph.ends_with(graph) && ends_with_standard_graph(self.up_to_graph) {
            return Some("another graph, encoding or names");
        }
        let sentences = problem.operation_sentences(&trace.start);
        if self.operations == sentences {
            let is_other = self.question != problem.question_text() && is_standard_question(self.question, problem);
            return is_other.then_some("another question");
        }
        let done = self.operations.iter().zip(&sentences).take_while(|(shown, own)| **shown == own.as_str()).count();
        let are_other = match self.operations.get(done) {
            Some(sentence) => is_standard_operation(sentence, problem, &trace.start, done),
            // The user may have put the further operations in the graph's text, or in the question.
            None => {
                let shorter = Problem { operations: problem.operations[..done].to_vec(), ..problem.clone() };
                self.up_to_graph.ends_with(graph) && is_standard_question(self.question, &shorter)
            }
        };
        are_other.then_some("other operations")
    }
}

/// A template has a layout of its own. But a generated id tells which parts it was given.
fn shows_item_of_its_id(item: &Item, trace: &Trace) -> bool {
    let Some(Item { problem: original, .. }) = Item::with_id(&item.id, None) else { return false };
    let Ok(original_trace) = original.solve() else { return false };
    let original_parts = parts_of(&original, &original_trace);
    let parts = parts_of(&item.problem, trace);
    let shows = |parts: &[String]| parts.iter().all(|part| item.prompt.contains(part));
    shows(&original_parts) && (!shows(&parts) || parts.len() < original_parts.len())
}

fn parts_of(problem: &Problem, trace: &Trace) -> Vec<String> {
    let mut parts = problem.operation_sentences(&trace.start);
    parts.extend([problem.write_graph(&trace.start), problem.question_text()]);
    parts
}
