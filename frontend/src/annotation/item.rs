//! The screen on which a worker labels one item.

use std::sync::Arc;

use graphmoot_core::study::{Answers, Exhibit, Field, Guidelines, Sheet, Stage, Step, Submission};
use js_sys::Date;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::exhibit::exhibit_view;
use super::form::answer_form;
use super::guidelines::guidelines_view;
use super::step_sender::{LOOK, StepSender};
use crate::browser::{on_window, random_id, target_tag};
use crate::components::{Tone, badge, button, confirm_button, primary_button};

/// What a worker can do with the item on the screen.
#[derive(Clone, Copy)]
struct ItemActions {
    sender: StepSender,
    position: usize,
    previous: Option<usize>,
    guidelines_version: usize,
    shown_at_ms: f64,
    /// It is neither practice nor qualification.
    is_main: bool,
    was_answered: bool,
    has_feedback: bool,
    required_fields: StoredValue<Vec<Field>>,
    answers: RwSignal<Answers>,
}

impl ItemActions {
    /// Submits the answers, or goes on to the next item once the feedback on them is shown.
    fn proceed(self) {
        if self.has_feedback {
            return self.sender.send(LOOK);
        }
        let answers = self.answers.get_untracked();
        if let Some(field) = self.required_fields.read_value().iter().find(|field| !answers.contains_key(&field.id)) {
            return self.sender.error.show(format!("This needs an answer: {}", field.prompt));
        }
        let label = Submission {
            key: random_id(),
            position: self.position,
            answers,
            seconds: (Date::now() - self.shown_at_ms) / 1000.0,
            guidelines_version: self.guidelines_version,
        };
        self.sender.send(Step::Submit { label });
    }

    fn go_back(self) {
        if let Some(position) = self.previous {
            self.sender.go_back_to(position);
        }
    }

    fn skip(self) {
        self.sender.send(if self.was_answered { LOOK } else { Step::Skip { position: self.position } });
    }

    fn on_key(self, event: KeyboardEvent) {
        if event.repeat() {
            return;
        }
        let tag = target_tag(&event);
        let is_typing = tag == "TEXTAREA";
        let target_uses_enter = is_typing || ["BUTTON", "A", "SUMMARY"].contains(&tag.as_str());
        match event.key().as_str() {
            "Enter" if event.ctrl_key() || event.meta_key() || !target_uses_enter => self.proceed(),
            "[" if !is_typing => self.go_back(),
            "]" if !is_typing && self.is_main => self.skip(),
            _ => return,
        }
        event.prevent_default();
    }
}

pub fn item_screen(sender: StepSender, sheet: Sheet, labelled: usize, previous: Option<usize>) -> AnyView {
    let Sheet { position, stage, fields, guidelines, guidelines_version, exhibit, answers, feedback } = sheet;
    let required_fields =
        fields.iter().filter(|field| !field.optional && field.applies_to(&exhibit)).cloned().collect();
    let actions = ItemActions {
        sender,
        position,
        previous,
        guidelines_version,
        shown_at_ms: Date::now(),
        is_main: matches!(stage, Stage::Main { .. }),
        was_answered: answers.is_some(),
        has_feedback: feedback.is_some(),
        required_fields: StoredValue::new(required_fields),
        answers: RwSignal::new(answers.unwrap_or_default()),
    };
    on_window(leptos::ev::keydown, move |event| actions.on_key(event));
    // A reminder that an answer is missing goes once one is given.
    Effect::watch(move || actions.answers.track(), move |(), _, _| sender.error.clear(), false);

    let feedback = feedback.map(|right| feedback_view(&fields, &right, &actions.answers.read_untracked(), &exhibit));
    let is_locked = Signal::derive(move || actions.has_feedback || sender.is_busy.get());
    let exhibit = Arc::new(exhibit);
    let form = answer_form(fields, exhibit.clone(), actions.answers, is_locked);
    view! {
        {heading(actions, stage, labelled)}
        {guidelines_card(actions, guidelines)}
        <div class="labelling">
            <section class="card">{exhibit_view(&exhibit)}</section>
            <section class="card">{form} {feedback} {buttons(actions)}</section>
        </div>
    }
    .into_any()
}

fn heading(actions: ItemActions, stage: Stage, labelled: usize) -> impl IntoView {
    let (title, subtitle) = match stage {
        Stage::Practice { number, of } => {
            (format!("Practice {number} of {of}"), "You are shown the answer after each.".to_owned())
        }
        Stage::Qualification { number, of, to_pass, attempt, attempts } => {
            let failure = if attempt > 1 { "The last attempt did not pass. " } else { "" };
            let subtitle = format!("{failure}Attempt {attempt} of {attempts}: {to_pass} must be right.");
            (format!("Qualification {number} of {of}"), subtitle)
        }
        Stage::Main { .. } if actions.was_answered => {
            ("An earlier item".to_owned(), "You may change your label.".to_owned())
        }
        Stage::Main { quota } => (format!("Item {}", labelled + 1), format!("You may label up to {quota}.")),
    };
    let finish = move || actions.sender.send(Step::Finish);
    view! {
        <div class="row spread">
            <div class="row">
                <h2 id="scene" tabindex="-1">
                    {title}
                </h2>
                <span class="muted">{subtitle}</span>
            </div>
            {actions.is_main.then(|| confirm_button("Finish early", "Finish for good", finish))}
        </div>
    }
}

fn guidelines_card(actions: ItemActions, guidelines: Guidelines) -> impl IntoView {
    let version = actions.guidelines_version;
    let has_changed = actions.sender.record_guidelines(version).is_some_and(|seen| seen < version);
    let is_first_item = actions.position == 0 && !actions.was_answered;
    let is_open = has_changed || is_first_item;
    let title = if has_changed { "The guidelines have changed" } else { "The guidelines" };
    view! {
        <details class="card" id="guidelines" open=is_open>
            <summary>{format!("{title}, version {version}")}</summary>
            {guidelines_view(guidelines)}
        </details>
    }
}

fn feedback_view(fields: &[Field], right: &Answers, given: &Answers, exhibit: &Exhibit) -> AnyView {
    let line = |field: &Field| {
        if right.get(&field.id) == given.get(&field.id) {
            return view! { <p>{badge("✓ right", Tone::Good)} " " {field.prompt.clone()}</p> }.into_any();
        }
        view! {
            <p>
                {badge("✗ wrong", Tone::Bad)} " " {field.prompt.clone()} " The answer is: "
                <strong>{field.words(right, exhibit)}</strong>
            </p>
        }
        .into_any()
    };
    let lines = fields.iter().filter(|field| right.contains_key(&field.id)).map(line).collect_view();
    view! {
        <div class="note stack" id="feedback" role="status">
            {lines}
        </div>
    }
    .into_any()
}

fn buttons(actions: ItemActions) -> impl IntoView {
    let proceed_text = if actions.has_feedback { "Next" } else { "Submit" };
    let skip_text = if actions.was_answered { "Keep my label" } else { "Skip" };
    let key = |key: &'static str| view! { <kbd>{key}</kbd> };
    let main_shortcuts = actions.is_main.then(|| (", ", key("["), " goes back, ", key("]"), " skips"));
    view! {
        <div class="row">
            {primary_button(proceed_text, move || actions.proceed())}
            {actions.previous.map(|_| button("Back", move || actions.go_back()))}
            {actions.is_main.then(|| button(skip_text, move || actions.skip()))}
            <span class="muted small keys">{key("Enter")} " continues" {main_shortcuts}</span>
        </div>
    }
}
