//! Finds the first wrong step in a response that prints the graph after each operation.
//!
//! A response may also print the input, repeat a step or leave one out, so a step is blamed only where it is certain.

use super::problem::{Problem, Trace};
use super::read::Printed;
use crate::graph::NumberedGraph;

/// Steps count from 1.
pub(super) fn first_bad_step(problem: &Problem, trace: &Trace, printed: &[Printed]) -> Option<usize> {
    let step_count = problem.operations.len();
    let graphs = without_input(printed, &trace.start);
    if step_count == 1 && matches!(graphs, [only_the_answer] if only_the_answer.lead_in.step.is_none()) {
        return None;
    }
    // With a graph for each step their order is enough, and labels such as "of operation 1" mislead.
    let goes_by_order = graphs.len() >= step_count;
    let mut unused = graphs;
    let mut state = trace.start.clone();
    for (step, &edit) in (1..).zip(&problem.operations) {
        state.apply(edit).ok()?;
        let is_right = |graph: &Printed| graph.is_abbreviated || graph.shows(&state);
        let suspect = if !goes_by_order {
            graphs.iter().find(|graph| graph.lead_in.step == Some(step)).filter(|graph| !is_right(graph))
        } else if let Some(position) = unused.iter().position(is_right) {
            unused = &unused[position + 1..];
            None
        } else {
            // With too few graphs left, there is no telling which step each is.
            Some(unused.first().filter(|_| unused.len() > step_count - step)?)
        };
        let Some(suspect) = suspect else { continue };
        let is_right_elsewhere = graphs.iter().any(|graph| graph.shows(&state));
        let is_passed_over = step < step_count && unused.iter().any(|graph| graph.shows(&trace.end));
        let is_the_next_step =
            problem.operations.get(step).is_some_and(|&next| state.apply(next).is_ok() && suspect.shows(&state));
        let is_an_extra = is_passed_over && suspect.lead_in.step.is_none();
        return (!is_right_elsewhere && !is_the_next_step && !is_an_extra).then_some(step);
    }
    None
}

/// Drops the first graphs, as long as they only repeat the input. If all do, they are steps that changed nothing.
fn without_input<'p>(printed: &'p [Printed], start: &NumberedGraph) -> &'p [Printed] {
    let repeats_input = |graph: &Printed| graph.shows(start) && graph.lead_in.step != Some(1);
    let called_input = usize::from(printed.first().is_some_and(|first| first.lead_in.is_input));
    let rest = &printed[called_input..];
    &rest[rest.iter().position(|graph| !repeats_input(graph)).unwrap_or(0)..]
}
