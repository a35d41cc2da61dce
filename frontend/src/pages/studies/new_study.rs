//! The form for a new study, with a draft of its sample and a preview as a worker.

use graphmoot_core::api::{Draft, Run};
use graphmoot_core::study::{Guidelines, Plan, ReadyScheme};
use leptos::prelude::*;
use strum::VariantArray;

use super::plan_file::plan_file_field;
use super::run_choice::run_choice;
use super::settings::{qualification_fields, sample_fields, worker_fields};
use crate::annotation::{guidelines_editor, preview, preview_banner, questions_editor};
use crate::browser::{AsyncMemo, Route, debounce};
use crate::components::{
    Binding, ErrorSlot, FormMemory, Select, Starter, bind_field, button, button_if, folded, loaded, muted,
    primary_button, shown_or_error, text_area, text_line,
};
use crate::io::{ServerResult, save, server};

const MEMORY: FormMemory = FormMemory("study");

/// `None` until a run is chosen.
async fn fetch_draft(mut plan: Plan) -> Option<ServerResult<Draft>> {
    debounce().await;
    if plan.runs.is_empty() {
        return None;
    }
    if plan.title.trim().is_empty() {
        plan.title = "Untitled".to_owned();
    }
    Some(server::post("api/studies/drafts", &plan).await)
}

pub fn new_study(runs: Vec<Run>) -> AnyView {
    let plan = RwSignal::new(Plan::default().completed(ReadyScheme::ErrorClasses));
    MEMORY.keep("plan", plan);
    // A run may have been deleted since the form was last shown.
    plan.write().runs.retain(|id| runs.iter().any(|run| run.id == *id));
    let runs = StoredValue::new(runs);
    let file_error = ErrorSlot::default();
    let starter = Starter::default();
    let draft = AsyncMemo::new(move || fetch_draft(plan.get()));
    let remarks = move || match draft.latest() {
        None => muted("Choose a run to see what the sample holds."),
        Some(draft) => shown_or_error(draft, |draft| view! { <p class="note">{draft.remarks.join(" ")}</p> }),
    };

    let is_previewing = RwSignal::new(false);
    // It waits for the draft of what was typed last.
    let preview_view = move || {
        let study = move || loaded(draft.current(), |draft| untrack(|| preview(draft.study)));
        (preview_banner(move || is_previewing.set(false)), study)
    };
    let create = move || {
        if !starter.is_busy.get_untracked() {
            starter.start("api/studies", plan.get_untracked(), Route::Study);
        }
    };
    let save_plan = move || {
        let text = serde_json::to_string_pretty(&plan.get_untracked()).unwrap_or_default();
        file_error.report(save("study.json", "application/json", &text));
    };
    let has_draft = move || {
        let may_come = draft.is_pending() && !plan.read().runs.is_empty();
        may_come || matches!(draft.current(), Some(Ok(_)))
    };
    let buttons = [
        primary_button("Make the study", create),
        button_if("Preview as a worker", has_draft, move || is_previewing.set(true)),
        button("Save as a file", save_plan),
        MEMORY.reset_button(),
    ];
    view! {
        {move || is_previewing.get().then(|| untrack(preview_view))}
        <section class="card" hidden=move || is_previewing.get()>
            <h2>"A new study"</h2>
            {plan_file_field(plan, runs, file_error)}
            {file_error.view()}
            <div class="row fields">{text_line("Title", bind_field!(plan.title))} {scheme_field(plan)}</div>
            {run_choice(plan, runs)}
            {sample_fields(plan)}
            {folded("The questions", questions_editor(bind_field!(plan.fields)))}
            {folded("The guidelines", guidelines_editor(bind_field!(plan.guidelines)))}
            {folded("The consent form", consent_field(plan))}
            {folded("Practice, qualification and gold items", qualification_fields(plan))}
            {folded("Workers, pay and Prolific", worker_fields(plan))}
            <div id="remarks" role="status">
                {remarks}
            </div>
            {starter.error.view()}
            <div class="row">{buttons}</div>
        </section>
    }
    .into_any()
}

fn consent_field(plan: RwSignal<Plan>) -> AnyView {
    view! { <div class="stack">{text_area("Consent", 8, bind_field!(plan.consent))}</div> }.into_any()
}

/// The plan with the scheme's own questions and guidelines.
fn with_scheme(mut plan: Plan, scheme: Option<ReadyScheme>) -> Plan {
    // Debates come from other runs than responses do, and have other outcomes.
    if scheme == Some(ReadyScheme::Debate) || plan.scheme == Some(ReadyScheme::Debate) {
        plan.runs.clear();
        plan.sample.operations.clear();
        plan.sample.outcomes.clear();
    }
    plan.scheme = scheme;
    plan.fields.clear();
    plan.guidelines = Guidelines::default();
    plan.sample.matrices_only = None;
    plan.completed(ReadyScheme::ErrorClasses)
}

fn scheme_field(plan: RwSignal<Plan>) -> impl IntoView {
    let value = Binding::new(move || plan.read().scheme, move |scheme| plan.set(with_scheme(plan.get(), scheme)));
    let options: Vec<_> =
        ReadyScheme::VARIANTS.iter().map(|&scheme| (Some(scheme), scheme.title().to_owned())).collect();
    view! { <Select label="Scheme" value options /> }
}
