//! The tab that sets this analysis beside another.

use std::sync::Arc;

use graphmoot_core::api::replay::Assembler;
use graphmoot_core::api::{DatasetView, Run, RunSpec};
use graphmoot_core::dataset::{AnswerKey, CaseId};
use graphmoot_core::gmagent::{AnalysisSpec, AnalysisState, Report, differing_predictions};
use graphmoot_core::stats::paired_difference;
use graphmoot_core::wording::{counted, percent};
use leptos::prelude::*;
use web_sys::File;

use super::explorer::{Explorer, report_in_pieces};
use super::loading::{self, LoadError, Opened, SAMPLE, Source, cache_more_votes, read_events};
use super::results::costs;
use super::widgets::table_card;
use crate::browser::{AsyncMemo, is_id, yield_to_browser};
use crate::components::{Binding, Select, Table, empty_state, file_field, loaded, text_row};
use crate::io::server;

const MAX_LISTED: usize = 200;

/// The other analysis as it was when it was read. It is not followed.
struct Other {
    spec: AnalysisSpec,
    data: Arc<DatasetView>,
    state: AnalysisState,
    key: AnswerKey,
    report: Report,
}

/// `None` if its GNNs are not trained yet.
async fn load(source: Source) -> Result<Option<Arc<Other>>, LoadError> {
    let Opened { spec, data, events, .. } = loading::open(source).await?;
    let mut state = AnalysisState::default();
    let mut assembler = Assembler::default();
    read_events(events, |update| assembler.take(update, &mut state, &spec.settings, data.layout.len())).await?;
    if state.conflicts.is_none() {
        return Ok(None);
    }
    while cache_more_votes(&mut state) {
        yield_to_browser().await;
    }
    let key = AnswerKey::of(&data.dataset, &state.question);
    let report = report_in_pieces(|| &state, &data.dataset, &key, &spec).await;
    Ok(Some(Arc::new(Other { spec, data, state, key, report })))
}

pub fn compare_tab(explorer: Explorer) -> AnyView {
    let chosen_id = explorer.select(|view_state| view_state.compared_with.clone());
    let chosen_file = RwSignal::new(None::<File>);
    let source = Memo::new(move |_| match chosen_id.get() {
        id if id.is_empty() => chosen_file.get().map(Source::File),
        id if id == SAMPLE => Some(Source::Sample),
        id => is_id(&id).then_some(Source::Server(id)),
    });
    let other = AsyncMemo::new(move || {
        let source = source.get();
        async move { Some(load(source?).await.map_err(Arc::new)) }
    });
    let id_binding = Binding::new(move || chosen_id.get(), move |id| explorer.view_state.write().compared_with = id);
    let choose_file = Callback::new(move |mut files: Vec<File>| {
        id_binding.set(String::new());
        chosen_file.set(files.pop());
    });
    let options = options(explorer);
    let result = move || match explorer.report.latest() {
        Some(report) if source.read().is_some() => loaded(other.current(), |other| match other {
            Some(other) => comparison(explorer, &report, &other),
            None => empty_state("The other analysis has no predictions yet."),
        }),
        _ => empty_state("Choose an analysis to compare with this one."),
    };
    explorer.once_trained(move || {
        view! {
            <section class="card">
                <div class="row fields">
                    <Select label="Compare with" value=id_binding options />
                    {file_field("Or a replay file", false, choose_file)}
                </div>
            </section>
            {result}
        }
        .into_any()
    })
}

/// The analyses on offer, by id.
fn options(explorer: Explorer) -> Signal<Vec<(String, String)>> {
    let runs = server::resource::<Vec<Run>>("api/runs");
    Signal::derive(move || {
        let mut options = vec![
            (String::new(), "choose an analysis…".to_owned()),
            (SAMPLE.to_owned(), "the recorded analysis".to_owned()),
        ];
        for Run { id, spec, .. } in runs.get().and_then(Result::ok).unwrap_or_default() {
            if let RunSpec::Analysis(AnalysisSpec { dataset_name, model, settings, .. }) = spec
                && id != explorer.run.read_untracked().id
            {
                let model = model.as_deref().unwrap_or("GNNs only");
                let text = format!("{dataset_name}, {model}, {}, seed {} ({id})", settings.preset, settings.seed);
                options.push((id, text));
            }
        }
        options
    })
}

fn comparison(explorer: Explorer, report: &Report, other: &Other) -> AnyView {
    let rows = side_by_side(&explorer.spec.read_value(), report, other);
    let differences = view! {
        <section class="card" id="differences">
            {differences(explorer, other)}
        </section>
    };
    view! { <div class="columns">{table_card("Side by side", "sides", rows)} {differences}</div> }.into_any()
}

fn side_by_side(spec: &AnalysisSpec, report: &Report, other: &Other) -> Vec<Vec<String>> {
    let spec_row = |name: &str, text: fn(&AnalysisSpec) -> String| vec![name.to_owned(), text(spec), text(&other.spec)];
    let mut rows = vec![
        text_row(["Measure", "This analysis", "The other"]),
        spec_row("Data", |spec| spec.dataset_name.clone()),
        spec_row("Experts", |spec| spec.model.clone().unwrap_or("none".to_owned())),
        spec_row("Preset and seed", |spec| format!("{}, {}", spec.settings.preset, spec.settings.seed)),
    ];
    let own_methods = Report::methods(&spec.settings);
    let mut methods = Report::methods(&other.spec.settings);
    methods.retain(|method| !own_methods.contains(method));
    methods.extend(own_methods);
    let metric = report.target.metrics()[0];
    for (name, title) in methods {
        let score = |report: &Report| {
            let score = report.scores.get(&name).and_then(|scores| scores.get(&metric));
            score.map_or("–".to_owned(), |&score| percent(score))
        };
        rows.push(vec![format!("{title}, {}", metric.title()), score(report), score(&other.report)]);
    }
    for ((name, own_cost), (_, other_cost)) in costs(report).into_iter().zip(costs(&other.report)) {
        rows.push(vec![name.to_owned(), own_cost, other_cost]);
    }
    rows
}

fn final_answer(state: &AnalysisState, case: CaseId) -> String {
    state.question.words(&state.prediction(case).opinion.answer)
}

fn differences(explorer: Explorer, other: &Other) -> AnyView {
    let key = explorer.key.get_untracked();
    let state = explorer.state.read_untracked();
    let data = explorer.data.read_value();
    let has_same_nodes = data.dataset.nodes.iter().zip(&other.data.dataset.nodes).all(|(a, b)| a.id == b.id);
    if !has_same_nodes || state.question.target != other.state.question.target {
        return empty_state("The two are of different graphs or tasks, so their cases cannot be compared.");
    }
    let differing = differing_predictions(&state, &other.state);
    let mut rows = vec![text_row(["Case", "This analysis", "The other", "True answer"])];
    let mut own_right = 0;
    let mut other_right = 0;
    for (index, &(case, other_case)) in differing.iter().enumerate() {
        let own_answer = final_answer(&state, case);
        let other_answer = final_answer(&other.state, other_case);
        let truth = key.words(case);
        if truth.as_ref() == Some(&own_answer) {
            own_right += 1;
        }
        if truth.as_ref() == Some(&other_answer) {
            other_right += 1;
        }
        if index < MAX_LISTED {
            rows.push(vec![explorer.title(case), own_answer, other_answer, truth.unwrap_or_default()]);
        }
    }
    let is_paired =
        key.answers.keys().eq(other.key.answers.keys()) && state.question.pairs == other.state.question.pairs;
    let mut summary = match paired_difference(own_right, other_right, key.answers.len()) {
        Some(difference) if is_paired => {
            format!("On their test cases this analysis is ahead by {}.", difference.in_words())
        }
        _ => "Their test cases differ, so their scores are not paired.".to_owned(),
    };
    if differing.len() > MAX_LISTED {
        summary += &format!(" The first {MAX_LISTED} are listed.");
    }
    view! {
        <h2>{format!("They differ on {}", counted(differing.len(), "case"))}</h2>
        <p>{summary}</p>
        {(!differing.is_empty()).then(|| view! { <Table rows /> })}
    }
    .into_any()
}
