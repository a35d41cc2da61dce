//! A response's grade, with what the grader read beside the true answer.

use graphmoot_core::chat::{reasoning_trace, without_reasoning};
use graphmoot_core::learn::diagnose;
use graphmoot_core::modqa::{Outcome, Problem, ReadValue, Response, Trace, Verdict};
use graphmoot_core::wording::spaced;
use leptos::prelude::*;

use super::layout::marked_text;
use super::matrix::{MatrixTable, compared_matrices};
use super::reasoning::reasoning_view;
use super::status::{Tone, badge};
use super::tables::{Table, text_row};

#[component]
pub fn VerdictView(
    problem: Problem,
    response: Response,
    verdict: Verdict,
    /// Leaves out the true matrix, to fit a narrow column.
    #[prop(optional)]
    is_brief: bool,
) -> impl IntoView {
    let headline = verdict_headline(&problem, &response, &verdict);
    let details = verdict_details(&problem, &response, &verdict, is_brief);
    view! { <div class="stack verdict">{headline} {details}</div> }
}

/// The outcome, and the mistake in words.
pub fn verdict_headline(problem: &Problem, response: &Response, verdict: &Verdict) -> Option<AnyView> {
    let trace = problem.solve().ok()?;
    let outcome = match verdict.outcome {
        Outcome::Correct => badge("✓ correct", Tone::Good),
        other => badge(format!("✗ {}", spaced(other)), Tone::Bad),
    };
    let error_class = verdict.error_class.map(|class| {
        view! {
            <span class="badge" title=class.meaning()>
                {spaced(class)}
            </span>
        }
    });
    let findings = diagnose(problem, &trace, verdict, "It");
    let mut sentences: Vec<String> = findings.into_iter().map(|finding| finding.sentence).collect();
    sentences.extend(problem.remark_on_headings(&trace, verdict));
    if let Some(step) = verdict.first_bad_step {
        sentences.push(format!("The first graph that went wrong is the one after operation {step}."));
    }
    if let Some(model) = &verdict.restated_by {
        sentences.push(format!("The grader could not read the response, so {model} restated its answer."));
    }
    let restated = verdict.restated_by.is_some().then(|| badge("restated", Tone::Plain));
    if let Some(error) = &response.error {
        sentences.push(error.clone());
    }
    let headline = view! {
        <div class="row">{outcome} {error_class} {restated}</div>
        <p>{sentences.join(" ")}</p>
    };
    Some(headline.into_any())
}

/// What was read beside the true answer, and the response itself.
pub fn verdict_details(problem: &Problem, response: &Response, verdict: &Verdict, is_brief: bool) -> Option<AnyView> {
    let trace = problem.solve().ok()?;
    let details = view! {
        {comparison(problem, &trace, verdict, is_brief)}
        {reasoning_view(reasoning_trace(&response.reasoning, &response.text))}
        {response_text(response, verdict)}
    };
    Some(details.into_any())
}

/// Without any reasoning, which is shown apart.
fn response_text(response: &Response, verdict: &Verdict) -> Option<AnyView> {
    let blanked = without_reasoning(&response.text)?;
    let text = blanked.trim_start_matches('\n');
    if text.trim().is_empty() {
        return None;
    }
    let skipped_bytes = blanked.len() - text.len();
    let span = verdict.read.as_ref().map_or([0, 0], |read| read.span);
    let [start, end] = span.map(|offset| offset.saturating_sub(skipped_bytes));
    let title = if start < end { "The response, with the part that the grader read" } else { "The response" };
    let details = view! {
        <details open=true>
            <summary>{title}</summary>
            {marked_text(text, [start, end])}
        </details>
    };
    Some(details.into_any())
}

fn comparison(problem: &Problem, trace: &Trace, verdict: &Verdict, is_brief: bool) -> AnyView {
    // The table has no header.
    let mut rows = vec![Vec::new()];
    match verdict.read.as_ref().map(|read| &read.value) {
        Some(ReadValue::Matrix(read)) => {
            let labels = problem.row_labels(&trace.end);
            let table = |rows, caption| MatrixTable::unmarked(rows, caption).labelled(&labels);
            let mut matrices = vec![table(read.clone(), "Read from the response").marked("wrong")];
            if !is_brief {
                matrices.push(table(trace.end.matrix(), "The true answer").marked("missed"));
            }
            return compared_matrices(matrices, verdict.wrong_cells.clone());
        }
        Some(ReadValue::Answer(read)) => rows.push(text_row(["Read", &problem.answer_in_words(read)])),
        None => {}
    }
    rows.push(text_row(["True answer", &problem.answer_in_words(&trace.answer)]));
    view! { <Table rows /> }.into_any()
}
