//! A verdict, with what was read beside what is true.

use graphmoot_core::learn::diagnose;
use graphmoot_core::modqa::{Outcome, Problem, ReadValue, Response, Trace, Verdict};
use graphmoot_core::names::Named;
use leptos::prelude::*;

use super::{MatrixTable, Table, badge};

#[component]
pub fn VerdictView(
    problem: Problem,
    response: Response,
    verdict: Verdict,
    /// For a narrow column: the true matrix is left out.
    #[prop(optional)]
    is_brief: bool,
) -> impl IntoView {
    view! {
        <div class="stack verdict">
            {verdict_headline(&problem, &response, &verdict)} {verdict_details(&problem, &response, &verdict, is_brief)}
        </div>
    }
}

/// The outcome, and the mistake in words.
pub fn verdict_headline(problem: &Problem, response: &Response, verdict: &Verdict) -> Option<AnyView> {
    let trace = problem.solve().ok()?;
    let outcome = match verdict.outcome {
        Outcome::Correct => badge("✓ correct", "good"),
        other => badge(format!("✗ {other}"), "bad"),
    };
    let bad_step = verdict
        .first_bad_step
        .map(|step| format!("The first graph that went wrong is the one after operation {step}."));
    let findings = diagnose(problem, &trace, verdict, "It").into_iter().map(|found| found.sentence);
    let findings: Vec<String> = findings.chain(bad_step).chain(response.error.clone()).collect();
    let class = verdict.error_class.map(|class| {
        view! {
            <span class="badge" title=class.meaning()>
                {class.name().replace('_', " ")}
            </span>
        }
    });
    Some(
        view! {
            <div class="row">{outcome} {class}</div>
            <p>{findings.join(" ")}</p>
        }
        .into_any(),
    )
}

/// What was read beside what is true, and the response itself.
pub fn verdict_details(problem: &Problem, response: &Response, verdict: &Verdict, is_brief: bool) -> Option<AnyView> {
    let [start, end] = verdict.read.as_ref().map_or([0, 0], |read| read.span);
    let part = |range: std::ops::Range<usize>| response.text.get(range).unwrap_or_default().to_owned();
    let marked = (!response.text.trim().is_empty()).then(|| {
        view! {
            <details open=true>
                <summary>
                    {if start < end { "The response, with the part that was read" } else { "The response" }}
                </summary>
                <pre tabindex="0">
                    {part(0..start)} <mark>{part(start..end)}</mark> {part(end..response.text.len())}
                </pre>
            </details>
        }
    });
    Some(
        view! {
            {comparison(problem, &problem.solve().ok()?, verdict, is_brief)}
            {marked}
        }
        .into_any(),
    )
}

fn comparison(problem: &Problem, trace: &Trace, verdict: &Verdict, is_brief: bool) -> AnyView {
    let marks = |class| (verdict.wrong_cells.clone(), class);
    let line = |name: &str, text: String| vec![name.to_owned(), text];
    let truth = line("True answer", problem.answer_in_words(&trace.answer));
    let rows = match verdict.read.as_ref().map(|read| &read.value) {
        Some(ReadValue::Matrix(rows)) => {
            return view! {
                <div class="row matrices">
                    <MatrixTable rows=rows.clone() caption="Read from the response" marks=marks("wrong") />
                    {(!is_brief)
                        .then(|| {
                            view! {
                                <MatrixTable rows=trace.end.matrix() caption="The true answer" marks=marks("missed") />
                            }
                        })}
                </div>
            }
            .into_any();
        }
        Some(ReadValue::Answer(read)) => vec![line("Read", problem.answer_in_words(read)), truth],
        None => vec![truth],
    };
    view! { <Table rows=[Vec::new()].into_iter().chain(rows).collect() /> }.into_any()
}
