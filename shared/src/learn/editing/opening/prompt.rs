//! Reads one of Graphmoot's own prompts, or the graph's text from one.

use super::opened::{OpenError, Opened, OpenedGraph};
use super::prompt_graph::{GraphText, opens_graph};
use super::prompt_task::{prompting_of, with_task};

const TASK_UNREAD: &str = "Read only the graph, since the operations or the question are not in Graphmoot's words.";

/// `None` if no line opens a graph. Worked examples stand before the graph, and a response after the question.
pub fn read_prompt(text: &str) -> Option<Result<Opened, OpenError>> {
    // A graph file may have a prompt in a node's attributes.
    if text.trim_start().starts_with(['<', '{', '[']) {
        return None;
    }
    let mut lines: Vec<&str> =
        text.lines().map(|line| if line.starts_with("```") { "" } else { line.trim() }).collect();
    let question = lines.iter().rposition(|line| line.starts_with("Q: "));
    if let Some(question) = question {
        lines.truncate(question + 1);
    }
    let start = lines.iter().rposition(|line| opens_graph(line))?;
    Some(read_from(&lines, start, question.is_some()))
}

fn read_from(lines: &[&str], start: usize, has_question: bool) -> Result<Opened, OpenError> {
    let graph_text = GraphText::at(lines, start);
    let problem = graph_text.problem()?;
    let names = problem.has_names().then(|| (0..problem.graph.nodes).map(|node| problem.label(node)).collect());
    let first = OpenedGraph { graph: problem.graph.clone(), remarks: Vec::new() };
    let mut opened = Opened { first, names, ..Opened::default() };
    if has_question {
        opened.prompting = Some(prompting_of(lines));
        opened.problem = with_task(&problem, &lines[graph_text.end()..]);
        if opened.problem.is_none() {
            opened.first.remarks.push(TASK_UNREAD.to_owned());
        }
    }
    Ok(opened)
}
