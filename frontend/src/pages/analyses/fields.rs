//! The fields of a new analysis: its data, its agents and its panel.

use graphmoot_core::api::{ModelOffer, StudyListing};
use graphmoot_core::dataset::Task;
use graphmoot_core::gmagent::{Expert, FeatureSource, GnnKind, Preset};
use leptos::prelude::*;
use strum::VariantArray;

use super::form::AnalysisForm;
use super::roles::role_fields;
use crate::components::{Chips, Choice, LimitFields, ModelField, Number, SamplingFields, Select, Text, checkbox, hint};
use crate::io::server;

const TRIAL_LABEL: &str = "First try the panel on cases with known answers, and count its vote only if it helps";

pub fn data_fields(form: AnalysisForm, datasets: Vec<String>) -> AnyView {
    let mut datasets: Vec<_> = datasets.into_iter().map(|name| (Some(name.clone()), name)).collect();
    datasets.push((None, "My own files…".to_owned()));
    let tasks = vec![
        (None, "the data's default".to_owned()),
        (Some(Task::Node), "label nodes".to_owned()),
        (Some(Task::Link), "predict links".to_owned()),
    ];
    let feature_sources = vec![
        (None, "the data's default".to_owned()),
        (Some(FeatureSource::TfIdf), "TF-IDF".to_owned()),
        (Some(FeatureSource::MiniLm), "sentence embeddings".to_owned()),
    ];
    view! {
        <div class="row fields">
            <Select label="Data" value=form.dataset options=datasets />
            <Select label="Task" value=form.task options=tasks />
            <Select label="Features" value=form.features options=feature_sources />
            <Text label="Labels per class" value=form.labels_per_class placeholder="all" />
            <Number label="Seed" value=form.seed min=0 max=999_999 />
            {corrections_field(form)}
        </div>
    }
    .into_any()
}

/// It is shown only if there is a study of an analysis's debates.
fn corrections_field(form: AnalysisForm) -> impl IntoView {
    let studies = server::resource::<Vec<StudyListing>>("api/studies");
    let is_analysis_id = |id: &String| id.starts_with("a-");
    move || {
        let mut options = vec![(None, "none".to_owned())];
        for study in studies.get()?.ok()? {
            if study.runs.iter().any(is_analysis_id) {
                options.push((Some(study.id), study.title));
            }
        }
        (options.len() > 1).then(|| view! { <Select label="Label corrections" value=form.corrections options /> })
    }
}

fn agent_warning(form: AnalysisForm) -> Option<&'static str> {
    let agents = form.chosen_agents();
    if agents.contains(&GnnKind::Tape) {
        Some("TAPE first asks the model about every node. A local model on a CPU takes a few seconds for each.")
    } else if agents.contains(&GnnKind::GraphGpt) {
        Some("GraphGPT runs a small local language model on every node. On a CPU, 3,000 nodes take a few minutes.")
    } else if agents.len() == 1 && form.preset.get() == Preset::Paper {
        Some("The paper's preset debates only where GNNs disagree, so with one GNN nothing will be debated.")
    } else {
        None
    }
}

pub fn agent_fields(form: AnalysisForm) -> AnyView {
    view! {
        <div class="row fields">
            <Choice label="Preset" value=form.preset all=Preset::VARIANTS />
        </div>
        {checkbox("Choose the GNN agents myself", form.chooses_agents.into())}
        <Show when=move || form.chooses_agents.get()>
            <Chips label="GNN agents" chosen=form.agents all=GnnKind::VARIANTS />
        </Show>
        <p class="note" role="status">
            {move || agent_warning(form)}
        </p>
    }
    .into_any()
}

pub fn panel_fields(form: AnalysisForm, models: Vec<ModelOffer>) -> AnyView {
    let suggestions = models.iter().map(|offer| view! { <option value=offer.spec.clone() /> }).collect_view();
    let can_have_trial = move || form.preset.get() != Preset::Paper;
    view! {
        {checkbox("Have LLM experts debate", form.has_panel.into())}
        <div class="stack" hidden=move || !form.has_panel.get()>
            <div class="row models">
                <ModelField value=form.model offers=models is_for_debates=true />
                <label class="field">
                    <span>"Summary agent's model"</span>
                    <input class="wide" placeholder="the same" list="offered-models" bind:value=form.summary_model />
                    <datalist id="offered-models">{suggestions}</datalist>
                </label>
                <Number label="Experts" value=form.expert_count min=1 max=Expert::MAX_BUILT_IN />
            </div>
            <div class="row fields">
                <Text label="Reply tokens" value=form.reply_tokens placeholder="as needed" />
                <SamplingFields form=form.sampling />
            </div>
            <details>
                <summary>"The experts' roles"</summary>
                <div class="stack">{role_fields(form)}</div>
            </details>
            <div class="row fields">
                <LimitFields form=form.limits>
                    <Text label="Cases" value=form.max_cases placeholder="all in doubt" />
                    <Text label="Minutes" value=form.max_minutes placeholder="no limit" />
                </LimitFields>
            </div>
            {hint("The riskiest cases are debated first, until any part of the budget is used up.")}
            <Show when=can_have_trial>{checkbox(TRIAL_LABEL, form.has_trial.into())}</Show>
        </div>
    }
    .into_any()
}
