//! Gold items: a real item's problem with a response whose mistake was planted, and so is known.

use super::ready::{CAUSE, READING};
use super::{Item, Mark, Origin, Plan, response_item};
use crate::graph::Matrix;
use crate::modqa::run::{Answered, GradedItem};
use crate::modqa::{Encoding, Problem, Question, Response, Verdict, grade, write_matrix};
use crate::random::{Purpose, Stream};

#[derive(Clone, Copy, PartialEq)]
enum Plant {
    Nothing,
    SkippedStep,
    /// The response mends a first, wrong answer, and the grader is shown as having read that one.
    Misreading,
    StrayCell,
    ExtraNode,
    ShortRow,
}

/// Each `number` gives another kind of mistake. `None` where that kind does not fit the problem.
pub fn plant(origin: Origin, real: &GradedItem, number: u64, plan: &Plan) -> Option<Item> {
    let GradedItem { answered: real, verdict } = real;
    let seed = plan.sample.seed;
    let asks_reading = plan.fields.iter().any(|field| [READING, CAUSE].contains(&field.id.as_str()));
    let problem = &real.item.problem;
    let mut stream = Stream::new(seed, Purpose::Study, [1, number]);
    let kinds: &[Plant] =
        match problem.question == Question::PrintGraph && problem.encoding == Encoding::AdjacencyMatrix {
            _ if asks_reading => &[Plant::SkippedStep, Plant::Nothing, Plant::Misreading],
            true => &[Plant::StrayCell, Plant::Nothing, Plant::SkippedStep, Plant::ExtraNode, Plant::ShortRow],
            false => &[Plant::SkippedStep, Plant::Nothing],
        };
    let kind = stream.choose(kinds)?;
    let right = answer_to(problem)?;
    let mut matrix = problem.solve().ok()?.end.matrix();
    let answer = match kind {
        Plant::Nothing => right.clone(),
        Plant::SkippedStep | Plant::Misreading => {
            with_a_step_left_out(problem, kind, &mut stream).filter(|it| *it != right)?
        }
        Plant::StrayCell | Plant::ExtraNode | Plant::ShortRow => {
            spoil(&mut matrix, kind, &mut stream)?;
            write_matrix(&matrix)
        }
    };
    let graded = |text: String| {
        let answered = Answered { response: Response::of(text), ..real.clone() };
        let verdict = grade(problem, &answered.response).ok()?;
        Some((answered, verdict))
    };
    let (bare, bare_verdict) = graded(answer.clone())?;
    let value = |verdict: &Verdict| verdict.read.as_ref().map(|read| read.value.clone());
    value(&bare_verdict)?;
    // In the real response's own words a gold item looks like the others. Words about steps would belie the cause.
    let span = verdict
        .read
        .as_ref()
        .map(|read| read.span)
        .filter(|_| !asks_reading && problem.question == Question::PrintGraph);
    let text = &real.response.text;
    let spliced = span.and_then(|[start, end]| graded(format!("{}{answer}{}", text.get(..start)?, text.get(end..)?)));
    let (answered, verdict) =
        spliced.filter(|(_, own)| value(own) == value(&bare_verdict)).unwrap_or((bare, bare_verdict));
    let mut item = response_item(Origin { outcome: "planted".to_owned(), ..origin }, &answered, &verdict)?;
    match kind {
        Plant::Misreading => {
            item.exhibit.text += &format!("\n\nWait, that misses an operation. My final answer:\n\n{right}");
            item.machine =
                [(READING, "wrong"), (CAUSE, "none")].map(|(id, it)| (id.to_owned(), Mark::choice(it))).into();
        }
        // Where another slip gives the same answer, nobody could tell which it was.
        Plant::SkippedStep if item.machine.get(CAUSE) != Some(&Mark::choice("skipped_step")) => {
            drop(item.machine.remove(CAUSE))
        }
        Plant::StrayCell | Plant::ExtraNode | Plant::ShortRow => drop(item.machine.remove(CAUSE)),
        Plant::Nothing | Plant::SkippedStep => {}
    }
    Some(item)
}

fn answer_to(problem: &Problem) -> Option<String> {
    let trace = problem.solve().ok()?;
    Some(problem.conclusion(&trace).unwrap_or_else(|| problem.write_graph(&trace.end)))
}

/// An answer that is no graph shows its steps, or the missing one could not be seen.
fn with_a_step_left_out(problem: &Problem, kind: Plant, stream: &mut Stream) -> Option<String> {
    let mut done = problem.clone();
    let step = stream.below(done.operations.len());
    (step < done.operations.len()).then(|| done.operations.remove(step))?;
    let trace = done.solve().ok().filter(|trace| problem.solve().is_ok_and(|truth| truth.answer != trace.answer))?;
    if problem.question == Question::PrintGraph || kind == Plant::Misreading {
        answer_to(&done)
    } else {
        Some(done.worked_answer(&trace))
    }
}

fn spoil(matrix: &mut Matrix, kind: Plant, stream: &mut Stream) -> Option<()> {
    let size = matrix.len();
    let row = stream.below(size);
    let column = stream.below(size);
    match kind {
        _ if row == column => return None,
        Plant::ShortRow => drop(matrix[row].pop()),
        Plant::ExtraNode => {
            matrix.push(Vec::new());
            matrix.iter_mut().for_each(|cells| cells.resize(size + 1, 0));
        }
        _ => [(row, column), (column, row)].into_iter().for_each(|(u, v)| matrix[u][v] ^= 1),
    }
    Some(())
}
