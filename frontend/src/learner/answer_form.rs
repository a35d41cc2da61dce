//! The fields for a learner's answer, and the feedback on it.

use graphmoot_core::learn::diagnose;
use graphmoot_core::modqa::{Encoding, Problem, Question};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::answer::Answer;
use super::answer_matrix::{matrix_editor, matrix_tools};
use super::matrix_draft::MatrixDraft;
use crate::components::{Binding, MatrixTable, Tone, badge, button_if, compared_matrices, joined, primary_button};

#[component]
pub fn AnswerForm(
    problem: Problem,
    /// `None` until the learner touches it.
    #[prop(into)]
    typed: Binding<Option<String>>,
    /// Told whether each checked answer was right. Without it, nothing can be checked.
    on_checked: Option<Callback<bool>>,
    /// A matrix has to be typed, and its table appears only once it is checked.
    #[prop(optional)]
    is_typed_only: bool,
) -> impl IntoView {
    let question = problem.question;
    let is_matrix = problem.encoding == Encoding::AdjacencyMatrix;
    let answer = Answer::new(problem, typed);
    let check = move || {
        if let Some(on_checked) = on_checked {
            on_checked.run(answer.check());
        }
    };
    let fields = match question {
        Question::PrintGraph if is_matrix && is_typed_only => typed_matrix_fields(answer),
        Question::PrintGraph if is_matrix => matrix_fields(answer),
        Question::PrintGraph => text_field(answer, "Change the text into your answer"),
        Question::ConnectedNodes { .. } => {
            line_field(answer, "Your answer: nodes with commas between them, or “none”", check)
        }
        Question::EdgeExistence { .. } | Question::Cycle => line_field(answer, "Your answer: yes or no", check),
        Question::ShortestPath { .. } => line_field(answer, "Your answer: the path’s length, or “no path”", check),
        _ => line_field(answer, "Your answer: a number", check),
    };
    let check_button = on_checked.map(|_| primary_button("Check", check));
    let reset_button = (question == Question::PrintGraph)
        .then(|| button_if("Start again", move || typed.get().is_some(), move || typed.set(None)));
    // A student who cannot check would otherwise hand in an unreadable answer without knowing it.
    let warning = Memo::new(move |_| if on_checked.is_none() { answer.form_warning() } else { None });
    view! {
        {fields}
        <div class="row">{check_button} {reset_button}</div>
        <div class="feedback stack" role="status">
            {move || feedback(answer)}
            {move || warning.get().map(|warning| view! { <p class="note">{warning}</p> })}
        </div>
    }
}

fn typed_matrix_fields(answer: Answer) -> AnyView {
    let table = move || {
        let verdict = answer.checked_verdict()?;
        let rows = verdict.read?.value.as_matrix()?.clone();
        let table = MatrixTable::unmarked(rows, "Your matrix").marked("wrong");
        Some(compared_matrices(vec![table], verdict.wrong_cells))
    };
    view! { <div class="answer-matrix">{text_field(answer, "Change the text into your answer")} {table}</div> }
        .into_any()
}

fn matrix_fields(answer: Answer) -> AnyView {
    let draft = MatrixDraft::new(answer);
    view! {
        <div class="answer-matrix">{matrix_editor(draft)} {text_field(answer, "Or type the matrix")}</div>
        {matrix_tools(draft)}
    }
    .into_any()
}

fn text_field(answer: Answer, label: &'static str) -> AnyView {
    let rows = move || answer.text.read().lines().count().clamp(3, 16);
    let write = move |event| answer.typed.set(Some(event_target_value(&event)));
    view! {
        <label class="field typed">
            <span>{label}</span>
            <textarea rows=rows spellcheck="false" autocapitalize="off" prop:value=answer.text on:input=write />
        </label>
    }
    .into_any()
}

fn line_field(answer: Answer, label: &'static str, on_enter: impl Fn() + 'static) -> AnyView {
    let write = move |event| answer.typed.set(Some(event_target_value(&event)));
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            on_enter();
        }
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <input class="wide" autocomplete="off" prop:value=answer.text on:input=write on:keydown=on_key />
        </label>
    }
    .into_any()
}

fn feedback(answer: Answer) -> Option<AnyView> {
    let verdict = answer.checked_verdict()?;
    let problem = answer.problem.read_value();
    let trace = problem.solve().ok()?;
    let findings = diagnose(&problem, &trace, &verdict, "You");
    let remark = problem.remark_on_headings(&trace, &verdict);
    if findings.is_empty() {
        return Some(view! { <p>{badge("✓ Right", Tone::Good)} " " {remark}</p> }.into_any());
    }
    let mistakes = joined(findings.into_iter().map(|finding| finding.sentence).chain(remark), " ");
    let feedback = view! {
        <p>{badge("✗ Not yet", Tone::Bad)} " " {mistakes}</p>
        <details>
            <summary>"Show the solution"</summary>
            <pre tabindex="0">{problem.worked_answer(&trace)}</pre>
        </details>
    };
    Some(feedback.into_any())
}
