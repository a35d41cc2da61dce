//! The list of studies, above the form for a new one.

use graphmoot_core::api::{Run, StudyListing};
use leptos::prelude::*;

use super::new_study::new_study;
use crate::browser::Route;
use crate::components::{card, loaded, muted};
use crate::io::server;

const INTRODUCTION: &str = "In a study, workers (annotators) label the mistakes of a benchmark run or an analysis. \
    Graphmoot shows them where each answer differs from the true one, and tests them on items with known answers.";

pub fn page() -> AnyView {
    let studies = server::resource::<Vec<StudyListing>>("api/studies");
    let runs = server::resource::<Vec<Run>>("api/runs");
    view! {
        <h1>"Studies"</h1>
        {muted(INTRODUCTION)}
        {card("Your studies", move || loaded(studies.get(), list))}
        {move || loaded(runs.get(), |runs| untrack(|| new_study(runs)))}
    }
    .into_any()
}

fn list(studies: Vec<StudyListing>) -> AnyView {
    if studies.is_empty() {
        return muted("There are none yet.");
    }
    let entry = |study: StudyListing| {
        let date: String = study.created.chars().take("2000-01-01".len()).collect();
        view! {
            <li>
                <a href=Route::Study(study.id).href()>{study.title}</a>
                " "
                <span class="muted small">{date}</span>
            </li>
        }
    };
    view! {
        <ul class="steps" id="studies">
            {studies.into_iter().map(entry).collect_view()}
        </ul>
    }
    .into_any()
}
