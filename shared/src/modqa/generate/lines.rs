//! Items as JSON Lines, written fast: what the promptings of one problem share is serialised once.

use std::io::{self, Write};
use std::ops::ControlFlow;

use serde::Serialize;

use super::{Examples, GraphKey, Modification, Posed, Slice, Tally};
use crate::modqa::{Answer, Problem, Prompting};
use crate::names::Named;

#[derive(Serialize)]
struct SharedFields<'a> {
    graph_id: &'a str,
    modification: Option<Modification>,
    #[serde(flatten)]
    problem: &'a Problem,
    answer: &'a Answer,
}

impl Slice {
    /// Writes the bytes that serialising each [`super::Item`] would give. Memory does not grow with the graph count.
    pub fn write_lines(&self, out: &mut impl Write) -> io::Result<Tally> {
        let mut examples = Examples::new(self.seed);
        let slice = self.resolved();
        let flow = self.for_each_problem(GraphKey::all(&slice), |posed, promptings| {
            match write_problem(posed, promptings, &mut examples, out) {
                Ok(()) => ControlFlow::Continue(()),
                Err(error) => ControlFlow::Break(error),
            }
        });
        match flow {
            ControlFlow::Continue(tally) => Ok(tally),
            ControlFlow::Break(error) => Err(error),
        }
    }
}

fn write_problem(
    posed: &Posed,
    promptings: &[Prompting],
    examples: &mut Examples,
    out: &mut impl Write,
) -> io::Result<()> {
    let Posed { graph_id, modification, problem, answer, .. } = posed;
    let object = serde_json::to_string(&SharedFields { graph_id, modification: *modification, problem, answer })?;
    let fields = &object[1..object.len() - 1];
    let id_stem = posed.id_stem();
    let graph = json_escaped(posed.graph_text);
    let task = json_escaped(&posed.task_text);
    for &prompting in promptings {
        let worked = examples.before(problem, *modification, prompting).json_escaped;
        let ending = json_escaped(prompting.ending(problem.encoding));
        let head =
            ["{\"id\":\"", &id_stem, "/", prompting.name(), "\",", fields, ",\"prompting\":\"", prompting.name()];
        for piece in head.into_iter().chain(["\",\"prompt\":\"", worked, &graph, &task, &ending, "\"}\n"]) {
            out.write_all(piece.as_bytes())?;
        }
    }
    Ok(())
}

/// The text as it stands between the quotes of a JSON string.
pub(super) fn json_escaped(text: &str) -> String {
    let mut quoted = serde_json::to_string(text).unwrap_or_default();
    quoted.pop();
    quoted.drain(..1);
    quoted
}
