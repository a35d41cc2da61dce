//! Starts a GMAgent run, and lists the earlier ones.

mod roles;
mod upload;

use std::time::Duration;

use graphmoot_core::api::{AnalysisQuote, Catalogue, StartAnalysis, StudyListing};
use graphmoot_core::dataset::Task;
use graphmoot_core::gmagent::{Agent, Expert, FeatureSource, GnnKind, Options, Preset};
use graphmoot_core::wording::listed;
use leptos::prelude::*;
use strum::VariantArray;

use crate::browser::{TaskSlot, sleep};
use crate::components::{Chips, Choice, ModelField, Number, RunList, Select, Starter, Text, Trouble, checkbox, loaded};
use crate::pages::limits::{LimitFields, LimitsForm, number};
use crate::route::Route;
use crate::server::{self, Fetched};
use roles::{RoleFields, roles};
use upload::{OwnData, OwnDataFields};

#[component]
pub fn Analyses() -> impl IntoView {
    let catalogue = server::catalogue();
    view! {
        <h1>"Debates"</h1>
        <p class="muted">
            "GMAgent trains GNNs to label a graph's nodes or predict its links, and has LLM experts debate the cases that are in doubt."
        </p>
        <section class="card">
            <h2>"A new run"</h2>
            {move || loaded(catalogue.get(), |catalogue| view! { <Form catalogue /> })}
        </section>
        <RunList section=Route::Analyses />
        <p>
            <a href="#/replay/sample">"Explore the recorded run"</a>
            ", or "
            <a href="#/replay">"replay a run from its file"</a>
            "."
        </p>
    }
}

fn options<T, const N: usize>(texts: [(T, &str); N]) -> Vec<(T, String)> {
    texts.into_iter().map(|(value, text)| (value, text.to_owned())).collect()
}

#[component]
fn Form(catalogue: Catalogue) -> impl IntoView {
    // No name stands for the user's own files.
    let dataset = RwSignal::new(catalogue.datasets.first().cloned());
    let model = RwSignal::new(String::new());
    let preset = RwSignal::new(Preset::Default);
    let seed = RwSignal::new(0_u64);
    let max_conflicts = RwSignal::default();
    let task = RwSignal::new(None);
    let features = RwSignal::new(None);
    let experts = RwSignal::new(4_usize);
    let agents = RwSignal::new(vec![GnnKind::Gcn, GnnKind::Gat]);
    let own = OwnData::new(move || dataset.set(None));
    let picks_agents = RwSignal::new(false);
    let is_checked = RwSignal::new(true);
    let labels_per_class = RwSignal::default();
    let named = catalogue.datasets.iter().map(|name| (Some(name.clone()), name.clone()));
    let datasets: Vec<_> = named.chain([(None, "My own files…".to_owned())]).collect();
    let tasks = options([
        (None, "as usual for the data"),
        (Some(Task::Node), "label nodes"),
        (Some(Task::Link), "predict links"),
    ]);
    let sources = options([
        (None, "the data's own, or TF-IDF"),
        (Some(FeatureSource::TfIdf), "TF-IDF"),
        (Some(FeatureSource::MiniLm), "sentence embeddings"),
    ]);
    let minutes = RwSignal::default();
    let summary_model = RwSignal::new(String::new());
    let has_model = RwSignal::new(true);
    let edited_roles = RwSignal::new(Vec::new());
    let limits = LimitsForm::of(&Default::default());
    let starter = Starter::default();
    let quote = RwSignal::new(None::<Fetched<AnalysisQuote>>);
    let quoting = TaskSlot::default();
    let real_task = RwSignal::new(Task::Node);
    let built_in = Signal::derive(move || Expert::built_in(preset.get(), real_task.get(), experts.get()));
    let corrections = RwSignal::new(None);
    let studies = server::resource::<Vec<StudyListing>>("api/studies".to_owned());
    let correcting = move || {
        // Only a GMAgent run's id starts so.
        let of_debates =
            studies.get()?.ok()?.into_iter().filter(|study| study.runs.iter().any(|run| run.starts_with("a-")));
        let options: Vec<_> =
            [(None, "none".to_owned())].into_iter().chain(of_debates.map(|it| (Some(it.id), it.title))).collect();
        (options.len() > 1).then(|| view! { <Select label="Label corrections" value=corrections options /> })
    };
    let request = Memo::new(move |_| {
        let picked =
            GnnKind::VARIANTS.iter().copied().filter(|kind| picks_agents.get() && agents.read().contains(kind));
        let options = Options {
            preset: Some(preset.get()),
            seed: seed.get(),
            task: task.get(),
            labels_per_class: number(labels_per_class, "the labels per class")?,
            agents: picked.map(Agent::plain).collect(),
            features: features.get(),
            experts: Some(experts.get()),
            roles: if edited_roles.read().is_empty() { Vec::new() } else { roles(edited_roles, built_in) },
            max_conflicts: number(max_conflicts, "the cases")?,
            max_minutes: number(minutes, "the minutes")?,
            trial: (!is_checked.get()).then_some(0),
            ..Options::default()
        };
        Fetched::Ok(StartAnalysis {
            dataset: dataset.get().unwrap_or_default(),
            upload: dataset.read().is_none().then(|| own.upload.get()),
            corrections: corrections.get(),
            model: Some(if has_model.get() { model.get() } else { "none".to_owned() }),
            summary_model: Some(summary_model.read().trim().to_owned())
                .filter(|model| has_model.get() && !model.is_empty()),
            tape_model: None,
            options,
            limits: limits.read()?,
        })
    });
    let has_data = Memo::new(move |_| dataset.read().is_some() || own.is_ready());
    let summary = RwSignal::new(None);
    Effect::new(move || {
        let request = request.get();
        let has_data = has_data.get();
        quote.set(None);
        quoting.run(async move {
            // Typing should not ask for an estimate with every key.
            sleep(Duration::from_millis(300)).await;
            if has_data {
                let quoted = async { server::post::<AnalysisQuote>("api/analyses/quote", &request?).await }.await;
                quoted.iter().for_each(|quoted| real_task.set(quoted.task));
                summary.set(quoted.as_ref().ok().and_then(|quoted| quoted.summary.clone()));
                quote.set(Some(quoted));
            }
        });
    });
    let estimate = move || match quote.get() {
        None if has_data.get() => {
            view! { <p class="muted">"Reading the data, after downloading it if need be…"</p> }.into_any()
        }
        None => ().into_any(),
        Some(Err(message)) => view! { <Trouble message=Some(message) /> }.into_any(),
        Some(Ok(quote)) => {
            let agents = listed(&quote.agents.iter().map(|agent| agent.title()).collect::<Vec<_>>());
            view! { <p>{format!("It trains {agents}. ")}{quote.forecast.map(|forecast| forecast.sentence(quote.price))}</p> }.into_any()
        }
    };
    let start =
        move |_| request.get().into_iter().for_each(|request| starter.start("api/analyses", request, Route::Analysis));
    let caution = move || match agents.read().as_slice() {
        _ if !picks_agents.get() => "",
        chosen if chosen.contains(&GnnKind::Tape) => {
            "TAPE asks the model about every node first, which takes a local model on a CPU a few seconds each."
        }
        [_] if preset.get() == Preset::Paper => "One GNN has none to conflict with, so nothing will be debated.",
        _ => "",
    };
    view! {
        <div class="row fields">
            <Select label="Data" value=dataset options=datasets />
            <Select label="Task" value=task options=tasks />
            <Select label="Features" value=features options=sources />
            <Text label="Labels per class" value=labels_per_class placeholder="all" />
            <Number label="Seed" value=seed min=0 max=999_999 />
            {correcting}
        </div>
        <Show when=move || dataset.read().is_none()>
            <OwnDataFields own />
        </Show>
        {move || summary.get().filter(|_| dataset.read().is_some()).map(upload::report)}
        <div class="row fields">
            <Choice label="Preset" value=preset all=Preset::VARIANTS />
        </div>
        {checkbox("Choose the GNN agents myself", picks_agents.into())}
        <Show when=move || picks_agents.get()>
            <Chips label="GNN agents" chosen=agents all=GnnKind::VARIANTS />
        </Show>
        <p class="note" role="status">
            {move || Some(caution()).filter(|text| !text.is_empty())}
        </p>
        {checkbox("Have LLM experts debate", has_model.into())}
        <div class="stack" hidden=move || !has_model.get()>
            <div class="row models">
                <ModelField value=model offers=catalogue.models is_for_debates=true />
                <label class="field">
                    <span>"Summary agent's model"</span>
                    <input class="wide" placeholder="the same" bind:value=summary_model />
                </label>
                <Number label="Experts" value=experts min=1 max=Expert::MAX_BUILT_IN />
            </div>
            <details>
                <summary>"The experts' roles"</summary>
                <div class="stack">
                    <RoleFields edited=edited_roles built_in />
                </div>
            </details>
            <fieldset>
                <legend>"The budget. The riskiest cases are debated first, until one of these is spent."</legend>
                <div class="row fields">
                    <Text label="Cases" value=max_conflicts placeholder="all in doubt" />
                    <Text label="Minutes" value=minutes placeholder="no limit" />
                    <LimitFields form=limits />
                </div>
            </fieldset>
            <Show when=move || {
                preset.get() != Preset::Paper
            }>
                {checkbox(
                    "Try the panel on cases with known answers first, and heed it only if it helps",
                    is_checked.into(),
                )}
            </Show>
        </div>
        <div id="estimate" role="status">
            {estimate}
        </div>
        <Trouble message=starter.trouble />
        <div class="row">
            <button
                class="primary"
                disabled=move || starter.is_busy.get() || !matches!(*quote.read(), Some(Ok(_)))
                on:click=start
            >
                "Start"
            </button>
        </div>
    }
}
