//! The analysis's files.

use graphmoot_core::dataset::{Dataset, Task};
use graphmoot_core::gmagent::{AnalysisState, LabelledGraph, UserLabels, missing_links_csv, predictions_csv};
use leptos::prelude::*;

use super::explorer::Explorer;
use crate::io::{FOR_SPREADSHEETS, save, save_csv};

#[derive(Clone, Copy)]
struct Download {
    name: &'static str,
    title: &'static str,
    /// The only task that has this file, if not every analysis does.
    task: Option<Task>,
    /// Makes the file in a replay. Without this, only a server offers it.
    make: Option<MakeFile>,
}

type MakeFile = fn(&AnalysisState, &Dataset, &UserLabels) -> Option<String>;

const DOWNLOADS: &[Download] = &[
    Download {
        name: "predictions.csv",
        title: "Predictions",
        task: None,
        make: Some(|state, dataset, labels| Some(predictions_csv(state, dataset, labels))),
    },
    Download {
        name: "labelled.graphml",
        title: "GraphML",
        task: Some(Task::Node),
        make: Some(|state, dataset, labels| Some(LabelledGraph::of(state, dataset, labels)?.graphml())),
    },
    Download {
        name: "labelled.gexf",
        title: "GEXF",
        task: Some(Task::Node),
        make: Some(|state, dataset, labels| Some(LabelledGraph::of(state, dataset, labels)?.gexf())),
    },
    Download {
        name: "missing_links.csv",
        title: "Missing links",
        task: Some(Task::Link),
        make: Some(|state, dataset, _| Some(missing_links_csv(&state.missing_links, dataset))),
    },
    Download { name: "report.json", title: "Report", task: None, make: None },
    Download { name: "run.jsonl", title: "Replay file", task: None, make: None },
    Download { name: "files.zip", title: "Everything", task: None, make: None },
];

pub fn downloads(explorer: Explorer) -> impl IntoView {
    view! { <div class="row">{move || explorer.is_trained.get().then(|| links(explorer))}</div> }
}

fn links(explorer: Explorer) -> AnyView {
    let task = explorer.spec.read_value().settings.task;
    let offered = DOWNLOADS.iter().filter(|download| download.task.is_none_or(|only| only == task));
    let link = if explorer.is_on_server { server_link } else { replay_button };
    let to_other_replay = view! {
        <a class="small" href="#/replay">
            "Open another analysis"
        </a>
    };
    view! {
        {(!explorer.is_on_server).then_some(to_other_replay)}
        <span class="muted small">"Download:"</span>
        {offered.filter_map(|&download| link(explorer, download)).collect_view()}
    }
    .into_any()
}

fn server_link(explorer: Explorer, Download { name, title, .. }: Download) -> Option<AnyView> {
    let link = view! {
        <a class="small" href=explorer.api_path(&format!("{name}?{FOR_SPREADSHEETS}")) download=name>
            {title}
        </a>
    };
    Some(link.into_any())
}

fn replay_button(explorer: Explorer, Download { name, title, make, .. }: Download) -> Option<AnyView> {
    let make = make?;
    let save_file = move |_| {
        let labels = explorer.user_labels.get();
        let Some(text) = make(&explorer.state.read(), &explorer.data.read_value().dataset, &labels) else { return };
        let _ = if name.ends_with(".csv") { save_csv(name, &text) } else { save(name, "application/xml", &text) };
    };
    let button = view! {
        <span class="small">
            <button type="button" class="link" on:click=save_file>
                {title}
            </button>
        </span>
    };
    Some(button.into_any())
}
