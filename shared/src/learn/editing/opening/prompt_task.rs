//! Reads a prompt's operations and its question. Each is found as the one for which a prompt has the same words.

use strum::VariantArray;

use crate::graph::{Edit, NodeNumber, NumberedGraph, Weight};
use crate::learn::editing::labels::is_word_end;
use crate::learn::editing::scene_error::MAX_CHANGES;
use crate::modqa::{Problem, Prompting, Question, QuestionKind};

/// A sentence names three nodes at most, but an operation's number or a weight may look like one.
const MAX_MENTIONED: usize = 12;

/// The problem with the task in these lines, of which the last is the question. `None` if one has other words.
pub fn with_task(problem: &Problem, lines: &[&str]) -> Option<Problem> {
    let (question, operations) = lines.split_last()?;
    let mut problem = problem.clone();
    let start = NumberedGraph::new(problem.graph.build().ok()?, problem.encoding.numbering());
    let mut state = start.clone();
    let operations = operations.iter().filter(|line| !line.is_empty() && !line.starts_with("Perform the following"));
    for (step, line) in (1..).zip(operations) {
        let sentence = line.strip_prefix(&format!("{step}: ")).filter(|_| step <= MAX_CHANGES)?;
        name_added_node(&mut problem, sentence);
        let candidates = candidate_edits(&mentioned(&problem, &state, sentence), sentence);
        let edit = candidates.into_iter().find(|&edit| {
            problem.operations.push(edit);
            let written = problem.operation_sentences(&start).pop();
            problem.operations.pop();
            written.is_some_and(|written| written == sentence)
        })?;
        state.apply(edit).ok()?;
        problem.operations.push(edit);
    }
    let question = question.strip_prefix("Q: ")?;
    let pairs = pairs_of(&mentioned(&problem, &state, question));
    let mut questions =
        QuestionKind::VARIANTS.iter().flat_map(|&kind| pairs.iter().map(move |&[u, v]| Question::about(kind, u, v)));
    questions.find(|&candidate| {
        problem.question = candidate;
        question.starts_with(&problem.question_text())
    })?;
    Some(problem)
}

/// Chain of thought has a question for each of its examples.
pub fn prompting_of(lines: &[&str]) -> Prompting {
    match lines.iter().filter(|line| line.starts_with("Q: ")).count() {
        _ if lines.last().is_some_and(|question| question.contains("For each operation, write out")) => Prompting::Map,
        2 => Prompting::Cot1,
        3 => Prompting::Cot2,
        4 => Prompting::Cot3,
        _ => Prompting::ZeroShot,
    }
}

/// Records the name of the node that the sentence adds, unless the encoding gives it that name anyway.
fn name_added_node(problem: &mut Problem, sentence: &str) {
    let added = sentence.strip_prefix("Add a node ").and_then(|rest| rest.rsplit_once(" to the "));
    let subdividing = || sentence.split_once(": add a new node ")?.1.split_once(", and replace ");
    let Some((name, _)) = added.or_else(subdividing) else { return };
    let count = problem.nodes_ever();
    if problem.names.is_some() || problem.has_names() && name != problem.label(count) {
        let earlier = (0..count).map(|node| problem.label(node));
        problem.names = Some(earlier.chain([name.to_owned()]).collect());
    }
}

fn mentioned(problem: &Problem, state: &NumberedGraph, sentence: &str) -> Vec<NodeNumber> {
    let is_mentioned = |&number: &NodeNumber| {
        let label = format!(" {}", problem.label_in(state, number));
        let last = label.chars().next_back().unwrap_or(' ');
        sentence.match_indices(&label).any(|(offset, _)| is_word_end(last, &sentence[offset + label.len()..]))
    };
    state.numbers().into_iter().filter(is_mentioned).take(MAX_MENTIONED).collect()
}

/// With one pair even if there are no nodes, for what names none.
fn pairs_of(nodes: &[NodeNumber]) -> Vec<[NodeNumber; 2]> {
    nodes.iter().flat_map(|&u| nodes.iter().map(move |&v| [u, v])).chain([[0, 0]]).collect()
}

fn candidate_edits(nodes: &[NodeNumber], sentence: &str) -> Vec<Edit> {
    // A new edge's weight is its sentence's first number, and a weight that is set is the last.
    let numbers: Vec<Weight> = sentence.split(' ').filter_map(|word| word.trim_end_matches('.').parse().ok()).collect();
    let mut edits = vec![Edit::AddNode];
    edits.extend(nodes.iter().map(|&node| Edit::RemoveNode { node }));
    for [u, v] in pairs_of(nodes).into_iter().filter(|[u, v]| u != v) {
        let weight = numbers.first().copied().filter(|_| sentence.starts_with("Add an edge of weight"));
        edits.extend([Edit::AddEdge { u, v, weight }, Edit::RemoveEdge { u, v }]);
        edits.extend([Edit::ContractEdge { u, v }, Edit::SubdivideEdge { u, v }, Edit::ReverseEdge { u, v }]);
        edits.extend(numbers.last().map(|&weight| Edit::SetWeight { u, v, weight }));
    }
    edits
}
