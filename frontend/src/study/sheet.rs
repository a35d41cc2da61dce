//! One item before a worker.

use std::sync::Arc;

use graphmoot_core::study::{Answers, Exhibit, Field, Sheet, Stage, Step, Submission};
use leptos::prelude::*;

use super::desk::Desk;
use super::{answer_form, exhibit_view, guidelines_view};
use crate::components::{badge, button, primary_button, sure_button};
use crate::files::random_id;

fn heading(stage: Stage, labelled: usize, is_answered: bool) -> (String, String) {
    match stage {
        Stage::Practice { number, of } => {
            (format!("Practice {number} of {of}"), "You are shown the answer after each.".to_owned())
        }
        Stage::Qualification { number, of, to_pass, attempt, attempts } => {
            let again = if attempt > 1 { "The last attempt did not pass. " } else { "" };
            (
                format!("Qualification {number} of {of}"),
                format!("{again}Attempt {attempt} of {attempts}: {to_pass} must be right."),
            )
        }
        Stage::Main { .. } if is_answered => ("An earlier item".to_owned(), "You may change your label.".to_owned()),
        Stage::Main { quota } => (format!("Item {}", labelled + 1), format!("Of at most {quota}.")),
    }
}

fn feedback_view(fields: &[Field], right: &Answers, given: &Answers, exhibit: &Exhibit) -> AnyView {
    let line = |field: &Field| {
        if right.get(&field.id) == given.get(&field.id) {
            view! { <p>{badge("✓ right", "good")} " " {field.prompt.clone()}</p> }.into_any()
        } else {
            view! {
                <p>
                    {badge("✗ not this time", "bad")} " " {field.prompt.clone()} " The answer is: "
                    <strong>{field.words(right, exhibit)}</strong>
                </p>
            }
            .into_any()
        }
    };
    let lines = fields.iter().filter(|field| right.contains_key(&field.id)).map(line).collect_view();
    view! {
        <div class="note stack" id="feedback" role="status">
            {lines}
        </div>
    }
    .into_any()
}

pub fn view(desk: Desk, sheet: Sheet, labelled: usize, previous: Option<usize>) -> AnyView {
    let Sheet { position, stage, fields, guidelines, guidelines_version, exhibit, answers, feedback } = sheet;
    let exhibit = Arc::new(exhibit);
    let shown_at = js_sys::Date::now();
    let is_answered = answers.is_some();
    let has_feedback = feedback.is_some();
    let (title, hint) = heading(stage, labelled, is_answered);
    let seen = desk.note_guidelines(guidelines_version);
    let answers = RwSignal::new(answers.unwrap_or_default());
    let feedback = feedback.map(|right| feedback_view(&fields, &right, &answers.read_untracked(), &exhibit));
    let asked = fields.clone();
    let of_item = exhibit.clone();
    let go_on = Callback::new(move |()| {
        let answers = answers.get_untracked();
        let seconds = (js_sys::Date::now() - shown_at) / 1000.0;
        match asked.iter().find(|it| !it.optional && it.applies_to(&of_item) && !answers.contains_key(&it.id)) {
            _ if has_feedback => desk.send(Step::Look { position: None }),
            Some(field) => desk.trouble.set(Some(format!("This needs an answer: {}", field.prompt))),
            None => desk.send(Step::Submit {
                label: Submission { key: random_id(), position, answers, seconds, guidelines_version },
            }),
        }
    });
    // A reminder that an answer is missing goes once one is given.
    Effect::watch(move || answers.track(), move |(), _, _| desk.trouble.set(None), false);
    let is_main = matches!(stage, Stage::Main { .. });
    let back = move || previous.into_iter().for_each(|position| desk.send(Step::Look { position: Some(position) }));
    let skip = move || desk.send(if is_answered { Step::Look { position: None } } else { Step::Skip { position } });
    let keys = window_event_listener(leptos::ev::keydown, move |event| {
        let tag = super::target_tag(&event);
        match event.key().as_str() {
            _ if event.repeat() => return,
            "Enter"
                if event.ctrl_key()
                    || event.meta_key()
                    || !["TEXTAREA", "BUTTON", "A", "SUMMARY"].contains(&tag.as_str()) =>
            {
                go_on.run(())
            }
            "[" if tag != "TEXTAREA" => back(),
            "]" if tag != "TEXTAREA" && is_main => skip(),
            _ => return,
        }
        event.prevent_default();
    });
    on_cleanup(move || keys.remove());
    let has_changed = (1..guidelines_version).contains(&seen);
    view! {
        <div class="row spread">
            <div class="row">
                <h2 id="scene" tabindex="-1">
                    {title}
                </h2>
                <span class="muted">{hint}</span>
            </div>
            {is_main.then(|| sure_button("Finish early", "Finish for good", move || desk.send(Step::Finish)))}
        </div>
        <details class="card" id="guidelines" open={has_changed || position == 0 && !is_answered}>
            <summary>
                {format!(
                    "The guidelines{}, version {guidelines_version}",
                    if has_changed { " have changed" } else { "" },
                )}
            </summary>
            {guidelines_view(guidelines)}
        </details>
        <div class="labelling">
            <section class="card">{exhibit_view(&exhibit)}</section>
            <section class="card">
                {answer_form(
                    fields,
                    exhibit.clone(),
                    answers,
                    Signal::derive(move || has_feedback || desk.is_busy.get()),
                )} {feedback}
                <div class="row">
                    {primary_button(if has_feedback { "Next" } else { "Submit" }, move || go_on.run(()))}
                    {previous.map(|_| button("Back", back))}
                    {is_main.then(|| button(if is_answered { "Leave it as it was" } else { "Skip" }, skip))}
                    <span class="muted small keys">
                        <kbd>"Enter"</kbd>
                        " goes on"
                        {is_main
                            .then(|| {
                                view! {
                                    ", "
                                    <kbd>"["</kbd>
                                    " back, "
                                    <kbd>"]"</kbd>
                                    " skips"
                                }
                            })}
                    </span>
                </div>
            </section>
        </div>
    }
    .into_any()
}
