//! Shows a run's name, and lets the owner change it in place.

use graphmoot_core::api::{Rename, Run};
use leptos::prelude::*;
use web_sys::{KeyboardEvent, SubmitEvent};

use super::buttons::button;
use super::layout::muted;
use super::status::ErrorSlot;
use crate::browser::TaskSlot;
use crate::io::server;

/// A Rename button, and the form that it opens. The two can be in different places.
#[derive(Clone, Copy)]
pub(super) struct Renaming {
    run: Signal<Run>,
    is_open: RwSignal<bool>,
    opener: NodeRef<leptos::html::Button>,
    on_renamed: Callback<Run>,
}

impl Renaming {
    pub fn new(run: Signal<Run>, on_renamed: Callback<Run>) -> Self {
        Self { run, is_open: RwSignal::new(false), opener: NodeRef::new(), on_renamed }
    }

    pub fn button(self) -> AnyView {
        view! {
            <button
                type="button"
                class="rename"
                node_ref=self.opener
                aria-expanded=move || self.is_open.get().to_string()
                on:click=move |_| self.is_open.set(true)
            >
                "Rename"
            </button>
        }
        .into_any()
    }

    pub fn form(self) -> AnyView {
        (move || self.is_open.get().then(|| untrack(|| self.open_form()))).into_any()
    }

    fn close(self) {
        self.is_open.set(false);
        if let Some(opener) = self.opener.get_untracked() {
            let _ = opener.focus();
        }
    }

    fn open_form(self) -> AnyView {
        let name = RwSignal::new(self.run.read().name.clone().unwrap_or_default());
        let error = ErrorSlot::default();
        let task = TaskSlot::default();
        let field = NodeRef::<leptos::html::Input>::new();
        field.on_load(|field| {
            let _ = field.focus();
        });
        let save = move |event: SubmitEvent| {
            event.prevent_default();
            let path = format!("api/runs/{}/rename", self.run.read_untracked().id);
            let request = Rename { name: name.get_untracked() };
            task.run(async move {
                if let Some(run) = error.report(server::post(&path, &request).await) {
                    self.close();
                    self.on_renamed.run(run);
                }
            });
        };
        let close_on_escape = move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                self.close();
            }
        };
        view! {
            <form class="renaming" on:submit=save on:keydown=close_on_escape>
                <div class="row fields">
                    <label class="field grows">
                        <span>"Name"</span>
                        <input class="full" node_ref=field placeholder="no name" bind:value=name />
                    </label>
                    <button class="primary">"Save"</button>
                    {button("Discard", move || self.close())}
                </div>
                {error.view()}
            </form>
        }
        .into_any()
    }
}

/// The heading of a run's page: its name above its `description`, or with no name the description alone.
pub fn run_heading(run: &Run, description: String, can_rename: bool) -> AnyView {
    let run = RwSignal::new(run.clone());
    let renaming = Renaming::new(run.into(), Callback::new(move |renamed| run.set(renamed)));
    let description = StoredValue::new(description);
    view! {
        <div class="row run-heading">
            <h1>{move || run.read().name.clone().unwrap_or_else(|| description.get_value())}</h1>
            {can_rename.then(|| renaming.button())}
        </div>
        {renaming.form()}
        {move || run.read().name.is_some().then(|| muted(description.get_value()))}
    }
    .into_any()
}
