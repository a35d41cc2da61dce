//! This run beside another.

use graphmoot_core::api::{Run, RunSpec};
use graphmoot_core::dataset::{AnswerKey, CaseId};
use graphmoot_core::gmagent::Report;
use graphmoot_core::stats::paired_difference;
use graphmoot_core::wording::{counted, percent};
use leptos::prelude::*;

use super::loading::{self, Feed, SAMPLE, Source};
use super::overview::{card, costs};
use super::page::Page;
use crate::browser::TaskSlot;
use crate::components::{Select, Table, file_field, loaded};
use crate::server::{self, Fetched};

const MAX_LISTED: usize = 200;

fn side_by_side(page: Page, own: &Report, other: Feed, theirs: &Report) -> Vec<Vec<String>> {
    let specs = [page.spec.get_value(), other.spec.get_value()];
    let row = |name: &str, cells: [String; 2]| [name.to_owned()].into_iter().chain(cells).collect::<Vec<_>>();
    let mut rows = vec![
        row("What", ["This run", "The other"].map(str::to_owned)),
        row("Data", specs.each_ref().map(|spec| spec.dataset_name.clone())),
        row("Experts", specs.each_ref().map(|spec| spec.model.clone().unwrap_or("none".to_owned()))),
        row(
            "Preset and seed",
            specs.each_ref().map(|spec| format!("{}, {}", spec.settings.preset, spec.settings.seed)),
        ),
    ];
    let mut methods = Report::methods(&specs[0].settings);
    let only_theirs: Vec<_> =
        Report::methods(&specs[1].settings).into_iter().filter(|method| !methods.contains(method)).collect();
    methods.splice(..0, only_theirs);
    let metric = own.target.metrics()[0];
    for (name, title) in methods {
        let score = |report: &Report| {
            report
                .scores
                .get(&name)
                .and_then(|scores| scores.get(&metric))
                .map_or("–".to_owned(), |&score| percent(score))
        };
        rows.push(row(&format!("{title}, {}", metric.title()), [own, theirs].map(score)));
    }
    rows.extend(costs(own).into_iter().zip(costs(theirs)).map(|((name, own), (_, theirs))| row(name, [own, theirs])));
    rows
}

fn compared(page: Page, own: &Report, other: Feed) -> AnyView {
    let state = page.state.read_untracked();
    let theirs = other.state.read_untracked();
    let key = page.key.read_untracked();
    let data = page.data.get_value();
    let their_data = other.data.get_value();
    let spec = other.spec.get_value();
    if theirs.conflicts.is_none() {
        return view! { <p class="empty">"The other run has no predictions yet."</p> }.into_any();
    }
    let their_key = AnswerKey::of(&their_data.dataset, &theirs.question);
    let report = theirs.report(&their_data.dataset, &their_key, &spec.settings, spec.limits.price);
    let has_same_nodes =
        data.dataset.nodes.iter().zip(&their_data.dataset.nodes).all(|(own, theirs)| own.id == theirs.id);
    let differences =
        (has_same_nodes && state.question.target == theirs.question.target).then(|| state.differences(&theirs));
    let cases = differences.map(|differences| {
        let answers = |&(own, other): &(CaseId, CaseId)| {
            [
                state.question.words(&state.prediction(own).opinion.answer),
                theirs.question.words(&theirs.prediction(other).opinion.answer),
            ]
        };
        let right = |side: usize| {
            differences.iter().filter(|pair| key.words(pair.0).as_ref() == Some(&answers(pair)[side])).count()
        };
        let is_paired =
            key.answers.keys().eq(their_key.answers.keys()) && state.question.pairs == theirs.question.pairs;
        let lead = match paired_difference(right(0), right(1), key.answers.len()).filter(|_| is_paired) {
            Some(lead) => format!("On their test cases this run is ahead by {}.", lead.in_words()),
            None => "Their test cases differ, so their scores are not paired.".to_owned(),
        };
        let header = ["Case", "This run", "The other", "True"].map(str::to_owned).to_vec();
        let row = |pair: &(_, _)| {
            [page.title(pair.0)]
                .into_iter()
                .chain(answers(pair))
                .chain([key.words(pair.0).unwrap_or_default()])
                .collect()
        };
        view! {
            <h2>{format!("They differ on {}", counted(differences.len(), "case"))}</h2>
            <p>{lead}{(differences.len() > MAX_LISTED).then(|| format!(" The first {MAX_LISTED} are listed."))}</p>
            {(!differences.is_empty())
                .then(|| {
                    view! {
                        <Table rows=[header]
                            .into_iter()
                            .chain(differences.iter().take(MAX_LISTED).map(row))
                            .collect() />
                    }
                })}
        }
        .into_any()
    });
    let unlike = || {
        view! { <p class="empty">"They are of different graphs or tasks, so their cases cannot be compared."</p> }
            .into_any()
    };
    view! {
        <div class="columns">
            {card("Side by side", "sides", side_by_side(page, own, other, &report))}
            <section class="card" id="differences">
                {cases.unwrap_or_else(unlike)}
            </section>
        </div>
    }
    .into_any()
}

pub fn view(page: Page) -> AnyView {
    let chosen = page.place.compared_with;
    let task = TaskSlot::default();
    let owner = StoredValue::new(Owner::current());
    let other = RwSignal::new(None::<Fetched<Feed>>);
    let is_wanted = RwSignal::new(false);
    let load = move |source: Source| {
        other.set(None);
        is_wanted.set(true);
        task.run(async move {
            let reading = async {
                let opened = loading::open(source).await?;
                let feed = owner.get_value().unwrap_or_default().with(|| Feed::of(&opened));
                feed.read_rest(opened.rest).await.map(|()| feed)
            };
            other.set(Some(reading.await));
        });
    };
    Effect::new(move || match chosen.get() {
        name if name == SAMPLE => load(Source::Sample),
        id if !id.is_empty() && id.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-') => {
            load(Source::Server(id))
        }
        _ => {}
    });
    let runs = server::resource::<Vec<Run>>("api/runs".to_owned());
    let options = Signal::derive(move || {
        let option = |run: Run| {
            let RunSpec::Analysis(spec) = &run.spec else { return None };
            let model = spec.model.as_deref().unwrap_or("GNNs only");
            let settings = &spec.settings;
            let text =
                format!("{}, {model}, {}, seed {} ({})", spec.dataset_name, settings.preset, settings.seed, run.id);
            (run.id != page.run.read_untracked().id).then(|| (run.id.clone(), text))
        };
        let fixed = [("", "choose a run…"), (SAMPLE, "the recorded run")]
            .map(|(name, text)| (name.to_owned(), text.to_owned()));
        fixed
            .into_iter()
            .chain(runs.get().and_then(Result::ok).into_iter().flatten().filter_map(option))
            .collect::<Vec<_>>()
    });
    let take_file = Callback::new(move |mut files: Vec<web_sys::File>| {
        chosen.set(String::new());
        files.pop().map(Source::File).into_iter().for_each(load);
    });
    let result = move || match page.report.get().filter(|_| is_wanted.get()) {
        Some(own) => loaded(other.get(), |other| untrack(|| compared(page, &own, other))),
        None => view! { <p class="empty">"Choose a run to set beside this one."</p> }.into_any(),
    };
    page.once_trained(move || {
        view! {
            <section class="card">
                <div class="row fields">
                    <Select label="Compare with" value=chosen options />
                    {file_field("Or a run's file", false, take_file)}
                </div>
            </section>
            {result}
        }
        .into_any()
    })
}
