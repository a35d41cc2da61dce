//! Lists the studies, and makes a new one.

pub mod editors;
mod settings;

use std::time::Duration;

use graphmoot_core::api::{Draft, Run, RunSpec, Session, StudyListing, UploadId};
use graphmoot_core::study::{Guidelines, Plan, ReadyScheme};
use leptos::prelude::*;
use strum::VariantArray;

use crate::browser::{TaskSlot, sleep};
use crate::components::{
    Bound, Select, Starter, Trouble, button, button_if, file_field, loaded, primary_button, take_dropped_files,
};
use crate::files::{bytes_of, save, text_in};
use crate::route::Route;
use crate::server::{self, Fetched, as_sentence};
use crate::study;
use editors::{fields_editor, guidelines_editor, part, text_area, text_line};

pub fn page() -> AnyView {
    let studies = server::resource::<Vec<StudyListing>>("api/studies".to_owned());
    let runs = server::resource::<Vec<Run>>("api/runs".to_owned());
    let line = |study: StudyListing| {
        view! {
            <li>
                <a href=Route::Study(study.id).href()>{study.title}</a>
                " "
                <span class="muted small">{study.created.chars().take(10).collect::<String>()}</span>
            </li>
        }
    };
    let list = move |studies: Vec<StudyListing>| {
        if studies.is_empty() {
            view! { <p class="muted">"There are none yet."</p> }.into_any()
        } else {
            view! {
                <ul class="steps" id="studies">
                    {studies.into_iter().map(line).collect_view()}
                </ul>
            }
            .into_any()
        }
    };
    let sign_out = || {
        leptos::task::spawn_local(async {
            let _ = server::post::<Session>("api/sign-out", &()).await;
            let _ = window().location().reload();
        });
    };
    view! {
        <div class="row spread">
            <h1>"Studies"</h1>
            {button("Sign out", sign_out)}
        </div>
        <p class="muted">
            "A study has a crowd label a run's mistakes. The machine draws each difference and makes the gold items; people judge the rest."
        </p>
        <section class="card">
            <h2>"Your studies"</h2>
            {move || loaded(studies.get(), list)}
        </section>
        {move || loaded(runs.get(), |runs| untrack(|| new_study(runs)))}
    }
    .into_any()
}

fn is_debate(run: &Run) -> bool {
    matches!(run.spec, RunSpec::Analysis(_))
}

fn run_choices(plan: RwSignal<Plan>, runs: StoredValue<Vec<Run>>) -> impl IntoView {
    let wants_debates = Memo::new(move |_| plan.read().scheme == Some(ReadyScheme::Debate));
    let choice = move |run: Run| {
        let id = StoredValue::new(run.id.clone());
        let text = format!("{} · {} · {}", run.spec.model().unwrap_or_default(), run.date(), run.id);
        let toggle = move |event| {
            plan.write().runs.retain(|other| *other != id.get_value());
            plan.write().runs.extend(event_target_checked(&event).then(|| id.get_value()));
        };
        view! {
            <label class="check">
                <input
                    type="checkbox"
                    prop:checked=move || plan.read().runs.contains(&id.get_value())
                    on:change=toggle
                />
                <span class="breaks">{text}</span>
            </label>
        }
    };
    move || {
        let fits = |run: &Run| is_debate(run) == wants_debates.get() && run.spec.model().is_some();
        let hint = if wants_debates.get() {
            view! {
                "Runs with experts are listed here. "
                <a href="#/analyses">"Start one."</a>
            }
            .into_any()
        } else {
            view! {
                "Responses from elsewhere are listed here after "
                <code>"graphmoot modqa import FILE"</code>
                "."
            }
            .into_any()
        };
        view! {
            <fieldset id="runs">
                <legend>"Runs to sample from"</legend>
                {runs.get_value().into_iter().filter(fits).map(choice).collect_view()}
                <p class="muted small">{hint}</p>
            </fieldset>
        }
    }
}

fn new_study(runs: Vec<Run>) -> AnyView {
    let plan = RwSignal::new(Plan::default().completed(ReadyScheme::ErrorClasses));
    let runs = StoredValue::new(runs);
    let starter = Starter::default();
    let reading = TaskSlot::default();
    let drafting = TaskSlot::default();
    let draft = RwSignal::new(None::<Fetched<Draft>>);
    let is_previewing = RwSignal::new(false);
    let file_trouble = RwSignal::new(None);
    Effect::new(move || {
        let mut plan = plan.get();
        plan.title.extend(plan.title.trim().is_empty().then_some("Untitled"));
        drafting.run(async move {
            sleep(Duration::from_millis(300)).await;
            draft.set(if plan.runs.is_empty() { None } else { Some(server::post("api/studies/drafts", &plan).await) });
        });
    });
    let read = async move |file: web_sys::File| {
        if file.name().ends_with(".jsonl") {
            return server::post_file("api/studies/imports", file).await.map(|UploadId { id }| Route::Study(id).open());
        }
        let read = Plan::from_json(&text_in(&bytes_of(&file).await?))
            .map_err(|cause| as_sentence(&format!("{}: {cause}", file.name())))?;
        let has_debates = runs.read_value().iter().any(|run| is_debate(run) && read.runs.contains(&run.id));
        plan.set(read.completed(if has_debates { ReadyScheme::Debate } else { ReadyScheme::ErrorClasses }));
        Ok(())
    };
    let take_file = Callback::new(move |mut files: Vec<web_sys::File>| {
        files.pop().into_iter().for_each(|file| reading.run(async move { file_trouble.set(read(file).await.err()) }));
    });
    take_dropped_files(take_file);
    let choose_scheme = move |scheme: Option<ReadyScheme>| {
        let mut new = Plan { scheme, fields: Vec::new(), guidelines: Guidelines::default(), ..plan.get_untracked() };
        if [scheme, plan.read_untracked().scheme].contains(&Some(ReadyScheme::Debate)) {
            (new.runs, new.sample.operations, new.sample.outcomes) = Default::default();
        }
        new.sample.matrices_only = None;
        plan.set(new.completed(ReadyScheme::ErrorClasses));
    };
    let schemes: Vec<_> =
        ReadyScheme::VARIANTS.iter().map(|&scheme| (Some(scheme), scheme.title().to_owned())).collect();
    let remarks = move || match draft.get() {
        None => view! { <p class="muted">"Choose a run to see what the sample holds."</p> }.into_any(),
        drafted => loaded(drafted, |draft| view! { <p class="note">{draft.remarks.join(" ")}</p> }),
    };
    let save_plan = move || {
        let text = serde_json::to_string_pretty(&plan.get_untracked()).unwrap_or_default();
        file_trouble.set(save("study.json", "application/json", &text).err());
    };
    let preview = move || {
        let study = is_previewing.get().then(|| draft.get_untracked()?.ok()).flatten()?.study;
        Some(untrack(|| editors::previewing(study::preview(study), move || is_previewing.set(false))))
    };
    view! {
        {preview}
        <section class="card" hidden=move || is_previewing.get()>
            <h2>"A new study"</h2>
            {file_field("Start from a study file, or restore an exported study.jsonl", false, take_file)}
            <Trouble message=file_trouble />
            <div class="row fields">
                {text_line("Title", part!(plan.title))}
                <Select label="Scheme" value=Bound::new(move || plan.read().scheme, choose_scheme) options=schemes />
            </div>
            {run_choices(plan, runs)}
            {settings::sample(plan)}
            <details>
                <summary>"The questions"</summary>
                {fields_editor(part!(plan.fields))}
            </details>
            <details>
                <summary>"The guidelines"</summary>
                {guidelines_editor(part!(plan.guidelines))}
            </details>
            <details>
                <summary>"The consent form"</summary>
                <div class="stack">{text_area("Consent", 8, part!(plan.consent))}</div>
            </details>
            {settings::workers(plan)}
            <div id="remarks" role="status">
                {remarks}
            </div>
            <Trouble message=starter.trouble />
            <div class="row">
                {primary_button(
                    "Make the study",
                    move || {
                        if !starter.is_busy.get_untracked() {
                            starter.start("api/studies", plan.get_untracked(), Route::Study)
                        }
                    },
                )}
                {button_if(
                    "Preview as a worker",
                    move || matches!(*draft.read(), Some(Ok(_))),
                    move || is_previewing.set(true),
                )} {button("Save as a file", save_plan)}
            </div>
        </section>
    }
    .into_any()
}
