//! A worker's way through a study, for real or as the lead's preview.

mod desk;
mod exhibit;
mod form;
mod picker;
mod sheet;

use std::time::Duration;

use graphmoot_core::study::{Ending, Guidelines, Scene, Screen, Step, Study};
use graphmoot_core::wording::counted;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::browser::{TaskSlot, sleep};
use crate::components::{Trouble, button, copy_button, primary_button};
use desk::Desk;
pub use exhibit::exhibit_view;
pub use form::answer_form;

const ASK_AGAIN_AFTER: Duration = Duration::from_secs(5);
const PROLIFIC_COMPLETION: &str = "https://app.prolific.com/submissions/complete?cc=";

pub fn work(invitation: &str) -> AnyView {
    screens(Desk::on_server(invitation))
}

/// The study's real rules, run in this browser. Nothing is stored.
pub fn preview(study: Study) -> AnyView {
    screens(Desk::in_preview(study))
}

pub fn guidelines_view(Guidelines { text, examples }: Guidelines) -> AnyView {
    let example = |it: graphmoot_core::study::Example| {
        view! {
            <p class="note words">
                <strong>"Example. "</strong>
                {it.case}
                " → "
                {it.label}
            </p>
        }
    };
    view! {
        <div class="stack prose">
            <p class="words">{text}</p>
            {examples.into_iter().map(example).collect_view()}
        </div>
    }
    .into_any()
}

fn screens(desk: Desk) -> AnyView {
    desk.send(Step::Look { position: None });
    let screen = Memo::new(move |_| desk.screen.get());
    let show = move || screen.get().map(|screen| untrack(|| screen_view(desk, screen)));
    let title = move || screen.read().as_ref().map_or("A study".to_owned(), |screen| screen.title.clone());
    view! {
        <div class="stack work" aria-busy=move || desk.is_busy.get().to_string()>
            <h1>{title}</h1>
            {show}
            <Show when=move || screen.read().is_none() && desk.trouble.read().is_none()>
                <p class="empty" role="status">
                    "Loading…"
                </p>
            </Show>
            <div class="alerts">
                <Trouble message=desk.trouble />
                <p class="note" id="connection" role="status">
                    {move || desk.delay.get()}
                </p>
            </div>
        </div>
    }
    .into_any()
}

fn screen_view(desk: Desk, Screen { labelled, previous, scene, .. }: Screen) -> AnyView {
    // What had the focus is gone, and a keyboard should go on from the top of the new screen.
    request_animation_frame(|| {
        let heading = document().get_element_by_id("scene").map(JsCast::unchecked_into::<web_sys::HtmlElement>);
        heading.map(|heading| heading.focus());
    });
    let back = previous.map(|position| button("Back", move || desk.send(Step::Look { position: Some(position) })));
    let saved = (labelled > 0)
        .then(|| view! { <p class="muted">{format!("We have your {}.", counted(labelled, "label"))}</p> });
    match scene {
        Scene::Item { sheet } => sheet::view(desk, *sheet, labelled, previous),
        Scene::Consent { text } => consent(desk, text),
        Scene::Wait { is_paused } => {
            TaskSlot::default().run(async move {
                loop {
                    sleep(ASK_AGAIN_AFTER).await;
                    desk.send(Step::Look { position: None });
                }
            });
            let why = if is_paused {
                "The study is paused."
            } else {
                "Others are labelling the last items. One may come free."
            };
            let finish = button("Finish now", move || desk.send(Step::Finish));
            card(
                "Please wait",
                view! {
                    <p>{why} " This page goes on by itself."</p>
                    {saved}
                    <div class="row">{back}{finish}</div>
                }
                .into_any(),
            )
        }
        Scene::Done { ending, code, worker } => {
            let is_turned_away = code.is_none() && labelled == 0;
            let code = code.map(|code| {
                let link = desk.is_from_prolific().then(|| {
                    view! {
                        <a class="button primary" href=format!("{PROLIFIC_COMPLETION}{code}")>
                            "Return to Prolific"
                        </a>
                    }
                });
                view! {
                    <p>"Your completion code is " <strong id="code">{code.clone()}</strong></p>
                    <div class="row">{link}{copy_button("Copy the code", code.into())}</div>
                }
            });
            let hint = return_hint(desk).filter(|_| is_turned_away && ending != Ending::TookPart);
            let number = worker.map(|worker| {
                view! {
                    <p class="muted small">
                        "Your worker number is " <code>{worker}</code>
                        ". Give it to the study's lead to have your data deleted."
                    </p>
                }
            });
            card(
                "You are done",
                view! {
                    <p>{ending.meaning()}</p>
                    {saved}
                    {code}
                    {hint}
                    {number}
                    <div class="row">{back}</div>
                }
                .into_any(),
            )
        }
    }
}

fn card(title: &'static str, body: AnyView) -> AnyView {
    view! {
        <section class="card prose">
            <h2 id="scene" tabindex="-1">
                {title}
            </h2>
            {body}
        </section>
    }
    .into_any()
}

fn return_hint(desk: Desk) -> Option<AnyView> {
    desk.is_from_prolific().then(|| view! { <p>"Please return your submission on Prolific."</p> }.into_any())
}

fn consent(desk: Desk, text: String) -> AnyView {
    let has_declined = RwSignal::new(false);
    let show = move || {
        if has_declined.get() {
            let again = button("Read it again", move || has_declined.set(false));
            card(
                "You are done",
                view! {
                    <p>"You have not joined, and nothing about you was stored."</p>
                    {return_hint(desk)}
                    <div class="row">{again}</div>
                }
                .into_any(),
            )
        } else {
            let buttons = [
                primary_button("I agree", move || desk.consent()),
                button("I do not agree", move || has_declined.set(true)),
            ];
            card(
                "Before you start",
                view! {
                    <p class="words">{text.clone()}</p>
                    <div class="row">{buttons}</div>
                }
                .into_any(),
            )
        }
    };
    show.into_any()
}

fn target_tag(event: &web_sys::KeyboardEvent) -> String {
    let element = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    element.map(|element| element.tag_name()).unwrap_or_default()
}
