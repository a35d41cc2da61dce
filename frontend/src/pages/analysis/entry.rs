//! The ways into the explorer: an analysis on the server, the recorded sample, or a file.

use std::cell::RefCell;

use leptos::prelude::*;
use web_sys::File;

use super::layout::explorer_page;
use super::loading::{self, LoadError, SAMPLE, Source};
use super::modify::keep_drafts;
use super::view_state::ViewState;
use crate::browser::{Route, TaskSlot, kept_in_address};
use crate::components::{error_message, file_field, loading, on_dropped_files};

const FILE: &str = "file";
const FILE_LABEL: &str = "Drop or choose a run.jsonl. It is read in this browser, and sent nowhere.";
const ABOUT_THE_SAMPLE: &str = "Each node is a Debian package, and its class is its section. The GNNs saw only 3 \
    labels of each class, which is where a panel helps. With 60% of the nodes labelled, there is little left to gain.";

thread_local! {
    /// Carries the file from the page on which it was chosen to the explorer's.
    static CHOSEN_FILE: RefCell<Option<File>> = const { RefCell::new(None) };
}

/// Splits `NAME/VIEW-STATE`.
fn split_path(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

/// To a visitor, a published analysis is a replay.
pub fn on_server(path: &str, is_owner: bool) -> AnyView {
    let (id, _) = split_path(path);
    let view_state = kept_in_address(&Route::Analysis(id.to_owned()));
    open(Source::Server(id.to_owned()), view_state, is_owner)
}

pub fn replay(path: &str) -> AnyView {
    let (name, query) = split_path(path);
    let source = if name == SAMPLE { Some(Source::Sample) } else { CHOSEN_FILE.take().map(Source::File) };
    match source {
        Some(source) => open(source, kept_in_address(&Route::Replay(name.to_owned())), false),
        None => file_chooser(name, query),
    }
}

fn file_chooser(name: &str, query: &str) -> AnyView {
    // The address must change for the page to be built anew. A link's view state is kept for the file.
    let next_name = if name == FILE { "another" } else { FILE };
    let explorer = Route::Replay(format!("{next_name}/{query}"));
    let choose = Callback::new(move |mut files: Vec<File>| {
        CHOSEN_FILE.set(files.pop());
        explorer.open();
    });
    on_dropped_files(choose);
    let sample_link = view! { <a href="#/replay/sample">"Or explore the recorded analysis of the sample graph."</a> };
    view! {
        <h1>"Replay an analysis"</h1>
        <section class="card">{file_field(FILE_LABEL, false, choose)} <p>{sample_link}</p></section>
    }
    .into_any()
}

fn open(source: Source, view_state: RwSignal<ViewState>, is_on_server: bool) -> AnyView {
    let introduction = matches!(source, Source::Sample).then_some(ABOUT_THE_SAMPLE);
    keep_drafts();
    let opened = RwSignal::new_local(None);
    TaskSlot::default().run(async move { opened.set(Some(loading::open(source).await)) });
    let content = move || {
        // An open stream cannot be cloned, so it is taken out of the signal.
        opened.track();
        let outcome = opened.write_untracked().take();
        match outcome {
            None => loading("Reading the graph. The first time, a large one takes minutes to lay out."),
            Some(Err(error)) => failure(&error),
            Some(Ok(opened)) => untrack(|| explorer_page(opened, view_state, is_on_server, introduction)),
        }
    };
    content.into_any()
}

fn failure(error: &LoadError) -> AnyView {
    view! {
        <h1>"No analysis to show"</h1>
        {error_message(error)}
        <p>
            <a href="#/replay">"Open a replay file"</a>
        </p>
    }
    .into_any()
}
