//! The tab that sets this analysis beside another.

use std::sync::Arc;

use graphmoot_core::api::replay::Assembler;
use graphmoot_core::api::{DatasetView, Run, RunSpec};
use graphmoot_core::dataset::AnswerKey;
use graphmoot_core::gmagent::{AnalysisSpec, AnalysisState, ComparedAnalysis, Comparison, Report};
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
    let chosen_file = explorer.compared_file;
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
    let file_name = move || chosen_file.get().filter(|_| chosen_id.read().is_empty()).map(|file| file.name());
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
                    <span>{file_name}</span>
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
        for run in runs.get().and_then(Result::ok).unwrap_or_default() {
            if let RunSpec::Analysis(AnalysisSpec { dataset_name, model, settings, .. }) = &run.spec
                && run.id != explorer.run.read_untracked().id
            {
                let model = model.as_deref().unwrap_or("GNNs only");
                let details =
                    format!("{dataset_name}, {model}, {}, seed {} ({})", settings.preset, settings.seed, run.id);
                options.push((run.id.clone(), run.named(details)));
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

fn differences(explorer: Explorer, other: &Other) -> AnyView {
    let key = explorer.key.get_untracked();
    let state = explorer.state.read_untracked();
    let data = explorer.data.read_value();
    let own = ComparedAnalysis { dataset: &data.dataset, state: &state, key: &key };
    let other = ComparedAnalysis { dataset: &other.data.dataset, state: &other.state, key: &other.key };
    let comparison = match Comparison::of(own, other) {
        Ok(comparison) => comparison,
        Err(reason) => return empty_state(reason.to_string()),
    };
    let differing = &comparison.differing;
    let mut rows = vec![text_row(["Case", "This analysis", "The other", "True answer"])];
    for &(case, other_case) in differing.iter().take(MAX_LISTED) {
        let truth = key.answers.get(&case).and_then(|_| explorer.true_answer(case)).unwrap_or_default();
        rows.push(vec![explorer.title(case), own.final_answer(case), other.final_answer(other_case), truth]);
    }
    let mut sentences = comparison.sentences();
    if differing.len() > MAX_LISTED {
        sentences.push(format!("The first {MAX_LISTED} differences are listed."));
    }
    view! {
        <h2>{format!("They differ on {}", counted(differing.len(), "case"))}</h2>
        <p>{sentences.join(" ")}</p>
        {(!differing.is_empty()).then(|| view! { <Table rows /> })}
    }
    .into_any()
}
