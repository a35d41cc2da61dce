//! Gold items: a real item's problem with a response that was written here, so that its mistake is known.

use super::responses::response_item;
use crate::graph::{Matrix, Weight};
use crate::modqa::run::{Answered, GradedItem};
use crate::modqa::{Problem, Question, ReadValue, Response, grade, write_matrix};
use crate::random::{Purpose, Stream};
use crate::study::setup::{CAUSE, Item, Mark, Origin, Plan, READING};

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    SkippedStep,
    /// The response corrects a first, wrong answer, and the grader is shown as having read that one.
    Misreading,
    StrayCell,
    ExtraNode,
    ShortRow,
}

/// An item with a known answer, for any role but a task.
///
/// Each `number` draws a kind of mistake anew. `None` where that kind does not fit the problem.
pub fn gold_item(origin: Origin, real: &GradedItem, number: u64, plan: &Plan) -> Option<Item> {
    let problem = &real.answered.item.problem;
    let asks_reading = plan.fields.iter().any(|field| [READING, CAUSE].contains(&field.id.as_str()));
    let flaws: &[Flaw] = if asks_reading {
        &[Flaw::SkippedStep, Flaw::None, Flaw::Misreading]
    } else if problem.asks_for_matrix() {
        &[Flaw::StrayCell, Flaw::None, Flaw::SkippedStep, Flaw::ExtraNode, Flaw::ShortRow]
    } else {
        &[Flaw::SkippedStep, Flaw::None]
    };
    let mut stream = Stream::new(plan.sample.seed, Purpose::Study, [1, number]);
    let flaw = stream.choose(flaws)?;
    let right = short_answer(problem)?;
    let answer = match flaw {
        Flaw::None => right.clone(),
        Flaw::SkippedStep | Flaw::Misreading => {
            skip_a_step(problem, flaw, &mut stream).filter(|text| *text != right)?
        }
        Flaw::StrayCell | Flaw::ExtraNode | Flaw::ShortRow => write_matrix(&spoilt_matrix(problem, flaw, &mut stream)?),
    };
    let mut graded = with_response(real, answer.clone()).filter(|graded| value_read(graded).is_some())?;
    // In the real response's own words a gold item looks like the others. But what those words say of the steps could
    // contradict the cause, so they are left out where the cause is asked for.
    if !asks_reading
        && problem.question == Question::PrintGraph
        && let Some(in_context) = with_answer_replaced(real, &answer)
        && value_read(&in_context) == value_read(&graded)
    {
        graded = in_context;
    }
    let origin = Origin { outcome: "planted".to_owned(), ..origin };
    let mut item = response_item(origin, &graded.answered, &graded.verdict)?;
    match flaw {
        Flaw::Misreading => {
            item.exhibit.text += &format!("\n\nWait, that misses an operation. My final answer:\n\n{right}");
            item.machine.clear();
            item.machine.insert(READING.to_owned(), Mark::choice("wrong"));
            item.machine.insert(CAUSE.to_owned(), Mark::choice("none"));
        }
        Flaw::None => {}
        Flaw::SkippedStep if item.machine.get(CAUSE) == Some(&Mark::choice("skipped_step")) => {}
        // Any cause that the grader found is not the real one, and no worker could tell which it was.
        Flaw::SkippedStep | Flaw::StrayCell | Flaw::ExtraNode | Flaw::ShortRow => {
            item.machine.remove(CAUSE);
        }
    }
    Some(item)
}

fn with_response(real: &GradedItem, text: String) -> Option<GradedItem> {
    let answered = Answered { response: Response::of(text), ..real.answered.clone() };
    let verdict = grade(&answered.item.problem, &answered.response).ok()?;
    Some(GradedItem { answered, verdict })
}

/// The real response, with `answer` in place of the part that the grader read.
fn with_answer_replaced(real: &GradedItem, answer: &str) -> Option<GradedItem> {
    let [start, end] = real.verdict.read.as_ref()?.span;
    let text = &real.answered.response.text;
    with_response(real, format!("{}{answer}{}", text.get(..start)?, text.get(end..)?))
}

fn value_read(graded: &GradedItem) -> Option<&ReadValue> {
    graded.verdict.read.as_ref().map(|read| &read.value)
}

fn short_answer(problem: &Problem) -> Option<String> {
    let trace = problem.solve().ok()?;
    Some(problem.short_answer(&trace))
}

/// `None` where leaving the drawn step out is impossible, or changes nothing.
fn skip_a_step(problem: &Problem, flaw: Flaw, stream: &mut Stream) -> Option<String> {
    if problem.operations.is_empty() {
        return None;
    }
    let mut shortened = problem.clone();
    shortened.operations.remove(stream.below(problem.operations.len()));
    let trace = shortened.solve().ok()?;
    if trace.answer == problem.solve().ok()?.answer {
        return None;
    }
    if problem.question == Question::PrintGraph || flaw == Flaw::Misreading {
        Some(shortened.short_answer(&trace))
    } else {
        // An answer that is not a graph has to show its steps, or the missing one could not be seen.
        Some(shortened.worked_answer(&trace))
    }
}

fn spoilt_matrix(problem: &Problem, flaw: Flaw, stream: &mut Stream) -> Option<Matrix> {
    let mut matrix = problem.solve().ok()?.end.matrix();
    let size = matrix.len();
    let row = stream.below(size);
    let column = stream.below(size);
    if row == column {
        return None;
    }
    match flaw {
        Flaw::ShortRow => {
            matrix[row].pop();
        }
        Flaw::ExtraNode => {
            for cells in &mut matrix {
                cells.push(Weight::ZERO);
            }
            matrix.push(vec![Weight::ZERO; size + 1]);
        }
        _ => {
            let flipped = Weight::from(u32::from(matrix[row][column].is_zero()));
            matrix[row][column] = flipped;
            matrix[column][row] = flipped;
        }
    }
    Some(matrix)
}
