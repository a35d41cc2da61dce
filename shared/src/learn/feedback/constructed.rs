//! Responses that no model wrote: what each prompting asks for, done right or with a slip that models often make.

use crate::graph::Edit;
use crate::modqa::{Problem, Prompting, Trace};

/// With `slips`, `None` where no slip in the operations would change the answer.
pub fn constructed_response(problem: &Problem, prompting: Prompting, slips: bool) -> Option<String> {
    let truth = problem.solve().ok()?;
    let (done, trace) = if slips { with_a_slip(problem, &truth)? } else { (problem.clone(), truth) };
    Some(match prompting {
        Prompting::Cot1 | Prompting::Cot2 | Prompting::Cot3 => done.worked_answer(&trace),
        Prompting::Map if !done.operations.is_empty() => step_by_step(&done, &trace),
        Prompting::ZeroShot | Prompting::Map => done.short_answer(&trace),
    })
}

fn step_by_step(problem: &Problem, trace: &Trace) -> String {
    let mut state = trace.start.clone();
    let mut paragraphs = Vec::new();
    for (step, &edit) in (1..).zip(&problem.operations) {
        // The problem has been solved, so no edit can fail.
        let _ = state.apply(edit);
        paragraphs.push(format!("After operation {step}:\n{}", problem.write_graph(&state)));
    }
    if let Some(conclusion) = problem.conclusion(trace) {
        paragraphs.push(conclusion);
    }
    paragraphs.join("\n\n")
}

/// The problem with one operation aimed at the next node along, or failing that with one left out.
fn with_a_slip(problem: &Problem, truth: &Trace) -> Option<(Problem, Trace)> {
    let if_answer_differs = |slipped: Problem| {
        let trace = slipped.solve().ok()?;
        (trace.answer != truth.answer).then_some((slipped, trace))
    };
    for (step, &edit) in problem.operations.iter().enumerate() {
        for near_miss in near_misses(edit) {
            let mut slipped = problem.clone();
            slipped.operations[step] = near_miss;
            if let Some(found) = if_answer_differs(slipped) {
                return Some(found);
            }
        }
    }
    (0..problem.operations.len()).rev().find_map(|step| {
        let mut slipped = problem.clone();
        slipped.operations.remove(step);
        if_answer_differs(slipped)
    })
}

/// The edit with one of its node numbers off by one.
fn near_misses(edit: Edit) -> Vec<Edit> {
    let mut misses = Vec::new();
    for shift in [1, -1] {
        let shifted = |number: u32| number.checked_add_signed(shift);
        match edit {
            Edit::AddEdge { u, v, weight } => {
                misses.push(shifted(v).map(|v| Edit::AddEdge { u, v, weight }));
                misses.push(shifted(u).map(|u| Edit::AddEdge { u, v, weight }));
            }
            Edit::RemoveEdge { u, v } => {
                misses.push(shifted(v).map(|v| Edit::RemoveEdge { u, v }));
                misses.push(shifted(u).map(|u| Edit::RemoveEdge { u, v }));
            }
            Edit::RemoveNode { node } => misses.push(shifted(node).map(|node| Edit::RemoveNode { node })),
            _ => {}
        }
    }
    misses.into_iter().flatten().collect()
}
