//! Responses that no model wrote: what each prompting asks for, done right or with a slip that models often make.

use crate::graph::Edit;
use crate::modqa::{Problem, Prompting, Trace};

/// With `slips`, `None` where no slip in the operations would change the answer.
pub fn constructed_response(problem: &Problem, prompting: Prompting, slips: bool) -> Option<String> {
    let trace = problem.solve().ok()?;
    let (done, trace) = if slips { slipped(problem, &trace)? } else { (problem.clone(), trace) };
    let conclusion = done.conclusion(&trace);
    Some(match prompting {
        Prompting::Cot1 | Prompting::Cot2 | Prompting::Cot3 => done.worked_answer(&trace),
        Prompting::Map if !done.operations.is_empty() => {
            let mut state = trace.start.clone();
            let printed = (1..).zip(&done.operations).map(|(step, &edit)| {
                let _ = state.apply(edit);
                format!("After operation {step}:\n{}", done.write_graph(&state))
            });
            printed.chain(conclusion).collect::<Vec<_>>().join("\n\n")
        }
        Prompting::ZeroShot | Prompting::Map => conclusion.unwrap_or_else(|| done.write_graph(&trace.end)),
    })
}

/// The problem with one operation aimed at the next node along, or else with a node not added.
fn slipped(problem: &Problem, truth: &Trace) -> Option<(Problem, Trace)> {
    let beside = |edit: Edit| {
        [1, -1].into_iter().flat_map(move |shift: i32| {
            let next = move |number: u32| number.checked_add_signed(shift);
            let with_either_end = |u: u32, v: u32| [next(v).map(|v| (u, v)), next(u).map(|u| (u, v))];
            match edit {
                Edit::AddEdge { u, v } => with_either_end(u, v).map(|ends| ends.map(|(u, v)| Edit::AddEdge { u, v })),
                Edit::RemoveEdge { u, v } => {
                    with_either_end(u, v).map(|ends| ends.map(|(u, v)| Edit::RemoveEdge { u, v }))
                }
                Edit::RemoveNode { node } => [next(node).map(|node| Edit::RemoveNode { node }), None],
                Edit::AddNode => [None, None],
            }
        })
    };
    let steps = || problem.operations.iter().copied().enumerate();
    let misaimed = steps().flat_map(|(step, edit)| beside(edit).flatten().map(move |other| (step, Some(other))));
    misaimed.chain(steps().rev().map(|(step, _)| (step, None))).find_map(|(step, instead)| {
        let mut done = problem.clone();
        done.operations.splice(step..=step, instead);
        let trace = done.solve().ok().filter(|trace| trace.answer != truth.answer)?;
        Some((done, trace))
    })
}
