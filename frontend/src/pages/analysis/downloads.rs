//! The analysis's files.

use graphmoot_core::gmagent::predictions_csv;
use leptos::prelude::*;

use super::explorer::Explorer;
use crate::components::button;
use crate::io::{FOR_SPREADSHEETS, save_csv};

const FILES: [(&str, &str); 4] = [
    ("predictions.csv", "Predictions"),
    ("report.json", "Report"),
    ("run.jsonl", "Replay file"),
    ("files.zip", "Everything"),
];

pub fn downloads(explorer: Explorer) -> impl IntoView {
    let links = if explorer.is_on_server { server_links } else { replay_links };
    view! { <div class="row">{move || explorer.is_trained.get().then(|| links(explorer))}</div> }
}

fn server_links(explorer: Explorer) -> AnyView {
    let link = |(name, title): (&'static str, &'static str)| {
        view! {
            <a class="small" href=explorer.api_path(&format!("{name}?{FOR_SPREADSHEETS}")) download=name>
                {title}
            </a>
        }
    };
    view! {
        <span class="muted small">"Download:"</span>
        {FILES.map(link)}
    }
    .into_any()
}

fn replay_links(explorer: Explorer) -> AnyView {
    let save_predictions = move || {
        let state = explorer.state.read();
        let csv = predictions_csv(&state, &explorer.data.read_value().dataset, &explorer.user_labels.get());
        let _ = save_csv("predictions.csv", &csv);
    };
    view! {
        <a class="small" href="#/replay">
            "Open another analysis"
        </a>
        {button("Download the predictions", save_predictions)}
    }
    .into_any()
}
