//! Asks a student who they are.

use graphmoot_core::learn::Student;
use js_sys::JsString;
use leptos::prelude::*;

const INTRODUCTION: &str =
    "Your answers stay on this device until you hand them in. Your name picks your variant of the exercises.";
const NOT_BLANK: &str = r".*\S.*";

/// One device types "ë" as one character, and another as "e" and a mark. NFKC makes them the same.
fn normalised(typed: &str) -> String {
    let composed = String::from(JsString::from(typed).normalize("NFKC"));
    composed.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn student_form(on_begin: Callback<Student>) -> AnyView {
    let name = RwSignal::new(String::new());
    let id = RwSignal::new(String::new());
    let begin = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        on_begin.run(Student { name: normalised(&name.get()), id: normalised(&id.get()) });
    };
    view! {
        <form class="card" on:submit=begin>
            <p>{INTRODUCTION}</p>
            <div class="row fields">
                <label class="field">
                    <span>"Your name"</span>
                    <input
                        class="wide"
                        required
                        pattern=NOT_BLANK
                        maxlength="100"
                        autocomplete="name"
                        bind:value=name
                    />
                </label>
                <label class="field">
                    <span>"Student ID, if you have one"</span>
                    <input class="name" maxlength="50" autocomplete="off" bind:value=id />
                </label>
                <button class="primary">"Begin"</button>
            </div>
        </form>
    }
    .into_any()
}
