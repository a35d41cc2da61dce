//! The run's files.

use leptos::prelude::*;

use super::page::Page;
use crate::components::button;
use crate::files::save;

const FILES: [(&str, &str); 4] = [
    ("predictions.csv", "Predictions"),
    ("report.json", "Report"),
    ("run.jsonl", "The run, to replay"),
    ("files.zip", "Everything"),
];

pub fn view(page: Page) -> impl IntoView {
    let link = move |(name, title): (&'static str, &'static str)| {
        view! {
            <a class="small" href=page.api(name) download=name>
                {title}
            </a>
        }
    };
    let predictions = move || {
        drop(save("predictions.csv", "text/csv", &page.state.read().predictions_csv(&page.data.read_value().dataset)))
    };
    let files = move || {
        if page.is_on_server {
            view! {
                <span class="muted small">"Download:"</span>
                {FILES.map(link)}
            }
            .into_any()
        } else {
            view! {
                <a class="small" href="#/replay">
                    "Open another run"
                </a>
                {button("Download the predictions", predictions)}
            }
            .into_any()
        }
    };
    view! { <div class="row">{move || page.is_trained.get().then(files)}</div> }
}
