//! Edit a graph, see the prompt, and grade a response. Only asking a model needs the server.

mod answering;
mod editor;
mod exercise;

use graphmoot_core::modqa::generate::Examples;
use graphmoot_core::modqa::{Encoding, Prompting, QuestionKind};
use leptos::prelude::*;

use crate::components::{Choice, Select};
use answering::Answering;
use editor::Editor;
use exercise::Exercise;

#[component]
pub fn Playground() -> impl IntoView {
    let exercise = Exercise::new();
    let prompt = Memo::new(move |_| {
        let problem = exercise.problem.read();
        problem
            .solve()
            .map(|trace| Examples::new(0).prompt(&problem, &trace, exercise.prompting.get()))
            .unwrap_or_else(|error| error.to_string())
    });
    let asks = move |kinds: &[QuestionKind]| kinds.contains(&exercise.question.get());
    let copy = move |_| drop(window().navigator().clipboard().write_text(&prompt.read()));
    view! {
        <h1>"Playground"</h1>
        <p class="muted">"Edit a graph, read the prompt that this makes, and grade an answer: a model's, or your own."</p>
        <div class="columns even">
            <Editor exercise />
            <section class="card">
                <div class="row spread">
                    <h2>"2. The prompt"</h2>
                    // Browsers offer the clipboard to secure pages only.
                    {window().is_secure_context().then(|| view! { <button on:click=copy>"Copy"</button> })}
                </div>
                <div class="row fields">
                    <Choice label="Encoding" value=exercise.encoding all=Encoding::ALL />
                    <Choice label="Prompting" value=exercise.prompting all=Prompting::ALL />
                    <Choice label="Question" value=exercise.question all=QuestionKind::ALL />
                    <Show when=move || asks(&[QuestionKind::NodeDegree, QuestionKind::ConnectedNodes, QuestionKind::EdgeExistence])>
                        <Select label="About node" value=exercise.asked[0] options=exercise.node_options() />
                    </Show>
                    <Show when=move || asks(&[QuestionKind::EdgeExistence])>
                        <Select label="and node" value=exercise.asked[1] options=exercise.node_options() />
                    </Show>
                </div>
                <pre id="prompt" tabindex="0">{prompt}</pre>
            </section>
        </div>
        <Answering exercise />
    }
}
