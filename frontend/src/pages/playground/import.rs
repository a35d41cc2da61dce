//! Opens a graph or an item that the user pastes, drops or chooses.

use graphmoot_core::learn::{Opened, OpenedGraph, Scene, SceneError};
use leptos::prelude::*;
use web_sys::File;

use super::session::Session;
use crate::browser::scoped_spawner;
use crate::components::{button, file_field};
use crate::io::{FileError, bytes_of, open_graph};

const EXAMPLES: &str = "Anna - Ben\nA -> B: 2.5\n0: 1 2";

#[derive(Debug, thiserror::Error)]
enum OpenError {
    #[error("Open one file at a time.")]
    SeveralFiles,
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Scene(#[from] SceneError),
}

/// "a directed graph with 3 nodes and 2 edges".
fn in_words(scene: &Scene) -> String {
    format!("{} with {}", scene.graph.kind().in_words(), scene.frame(0).size())
}

async fn open(session: Session, name: &str, bytes: &[u8]) -> Result<(), OpenError> {
    let opened = open_graph(name, bytes).await?;
    let scene = opened.scene(&session.board.scene.get_untracked())?;
    if let Some(prompting) = opened.prompting {
        session.prompting.set(prompting);
    }
    let mut sentences = vec![format!("Opened {name}: {}.", in_words(&scene))];
    if let Some(other) = &opened.other {
        let assumed = if scene.graph.directed { "that they do" } else { "that they do not" };
        sentences.push(format!(
            "It does not say whether its edges have directions, so Graphmoot assumed {assumed}. To change that, press “{}”.",
            switch_label(other)
        ));
    }
    sentences.extend_from_slice(&opened.first.remarks);
    session.board.replace_scene(scene, Some(sentences.join(" ")));
    session.opened.set(opened);
    Ok(())
}

async fn open_files(session: Session, files: &[File]) -> Result<(), OpenError> {
    match files {
        [] => Ok(()),
        [file] => open(session, &file.name(), &bytes_of(file).await?).await,
        _ => Err(OpenError::SeveralFiles),
    }
}

pub fn file_opener(session: Session) -> Callback<Vec<File>> {
    let spawn = scoped_spawner();
    Callback::new(move |files: Vec<File>| {
        spawn(Box::pin(async move {
            if let Err(error) = open_files(session, &files).await {
                session.board.show_error(error);
            }
        }));
    })
}

fn switch_label(other: &OpenedGraph) -> &'static str {
    if other.graph.directed { "Read as directed" } else { "Read as undirected" }
}

/// Takes each edge's direction from the text again, so that switching to and fro loses nothing.
fn switch_direction(session: Session) {
    let mut scene = session.board.scene.get_untracked();
    let Some(other) = session.opened.with_untracked(|opened: &Opened| opened.alternative_to(&scene).cloned()) else {
        return;
    };
    let dropped = scene.replace_graph(other.graph);
    let mut sentences = vec![format!("It is now {}.", in_words(&scene))];
    sentences.extend(other.remarks.into_iter().chain(dropped));
    session.board.replace_scene(scene, Some(sentences.join(" ")));
}

/// Shown while the board starts from a graph whose text did not say whether it is directed.
fn direction_switch(session: Session) -> impl IntoView {
    let label = Memo::new(move |_| session.opened.read().alternative_to(&session.board.scene.read()).map(switch_label));
    let is_offered = Memo::new(move |_| label.read().is_some());
    // One button with a changing label keeps the keyboard's focus.
    let switch = move || {
        view! {
            <button type="button" on:click=move |_| switch_direction(session)>
                {label}
            </button>
        }
    };
    move || is_offered.get().then(switch)
}

pub fn import_panel(session: Session) -> AnyView {
    let pasted = RwSignal::new(String::new());
    let spawn = scoped_spawner();
    let open_pasted = move || {
        let text = pasted.get_untracked();
        spawn(Box::pin(async move {
            if let Err(error) = open(session, "the pasted text", text.as_bytes()).await {
                session.board.show_error(error);
            }
        }));
    };
    view! {
        <div class="stack">
            <h2>"Open"</h2>
            <label class="field">
                <span>"Paste edges, a list, a matrix, a prompt or a file"</span>
                <textarea rows="3" spellcheck="false" autocapitalize="off" placeholder=EXAMPLES bind:value=pasted />
            </label>
            <div class="row tight">{button("Open the text", open_pasted)} {direction_switch(session)}</div>
            {file_field("Or drop or choose a file", false, file_opener(session))}
        </div>
    }
    .into_any()
}
