//! Items as JSON Lines, written fast: what the promptings of one problem share is serialised once.

use std::io::{self, Write};
use std::ops::ControlFlow;

use serde::Serialize;

use super::examples::{Examples, json_escaped};
use super::graph_key::GraphKey;
use super::modification::Modification;
use super::problems::{ItemCounts, ItemGroup, for_each_problem};
use super::slice::Slice;
use crate::modqa::problem::Problem;
use crate::modqa::question::Answer;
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
    pub fn write_lines(&self, out: &mut impl Write) -> io::Result<ItemCounts> {
        let mut examples = Examples::new(self.seed);
        let slice = self.resolved();
        let flow =
            for_each_problem(&slice, GraphKey::all(&slice), |group| match write_group(group, &mut examples, out) {
                Ok(()) => ControlFlow::Continue(()),
                Err(error) => ControlFlow::Break(error),
            });
        match flow {
            ControlFlow::Continue(counts) => Ok(counts),
            ControlFlow::Break(error) => Err(error),
        }
    }
}

fn write_group(group: &ItemGroup, examples: &mut Examples, out: &mut impl Write) -> io::Result<()> {
    let ItemGroup { graph_id, modification, problem, answer, .. } = group;
    let object = serde_json::to_string(&SharedFields { graph_id, modification: *modification, problem, answer })?;
    let shared_fields = &object[1..object.len() - 1];
    let id_stem = group.id_stem();
    let graph = json_escaped(group.graph_text);
    let task = json_escaped(&group.task_text);
    for &prompting in group.promptings {
        let worked = examples.before(problem, *modification, prompting).json_escaped;
        let ending = json_escaped(prompting.ending(problem.encoding));
        write_all(out, &[r#"{"id":""#, &id_stem, "/", prompting.name(), r#"","#, shared_fields])?;
        write_all(out, &[r#","prompting":""#, prompting.name()])?;
        write_all(out, &[r#"","prompt":""#, worked, &graph, &task, &ending, "\"}\n"])?;
    }
    Ok(())
}

fn write_all(out: &mut impl Write, pieces: &[&str]) -> io::Result<()> {
    for piece in pieces {
        out.write_all(piece.as_bytes())?;
    }
    Ok(())
}
