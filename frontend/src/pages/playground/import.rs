//! Opens a graph or an item that the user pastes, drops or chooses.

use graphmoot_core::learn::{PasteError, Scene, SceneError, read_pasted};
use leptos::prelude::*;
use web_sys::File;

use super::session::Session;
use crate::browser::scoped_spawner;
use crate::components::{button, file_field};
use crate::io::{FileError, ImportedGraph, bytes_of, import_graph, text_of};

const NUMBERING_NOTE: &str = "Nodes are numbered in the order in which they are first named.";

#[derive(Debug, thiserror::Error)]
enum OpenError {
    #[error("Open one file at a time.")]
    SeveralFiles,
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Pasted(#[from] PasteError),
    #[error(transparent)]
    Scene(#[from] SceneError),
}

/// The playground reads its own formats from `text`, and leaves any other to the importer, which gets the `bytes`.
async fn open(session: Session, name: &str, text: &str, bytes: &[u8]) -> Result<(), OpenError> {
    let board = session.board;
    let show = |scene: Scene, remarks: &[String]| {
        let note = format!("Opened {name}: {}. {}", scene.frame(0).size(), remarks.join(" "));
        board.replace_scene(scene, Some(note));
    };
    if let Some(pasted) = read_pasted(text, &board.scene.get_untracked()) {
        let (scene, prompting) = pasted?;
        if let Some(prompting) = prompting {
            session.prompting.set(prompting);
        }
        show(scene, &[]);
    } else {
        let ImportedGraph { graph, mut remarks } = import_graph(name, bytes).await?;
        let scene = board.scene.get_untracked().with_graph(graph)?;
        remarks.insert(0, NUMBERING_NOTE.to_owned());
        show(scene, &remarks);
    }
    Ok(())
}

async fn open_files(session: Session, files: &[File]) -> Result<(), OpenError> {
    match files {
        [] => Ok(()),
        [file] => {
            let text = text_of(file).await?;
            let bytes = bytes_of(file).await?;
            open(session, &file.name(), &text, &bytes).await
        }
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

pub fn import_panel(session: Session) -> AnyView {
    let pasted = RwSignal::new(String::new());
    let spawn = scoped_spawner();
    let open_pasted = move || {
        let text = pasted.get_untracked();
        spawn(Box::pin(async move {
            if let Err(error) = open(session, "the pasted text", &text, text.as_bytes()).await {
                session.board.show_error(error);
            }
        }));
    };
    view! {
        <div class="stack">
            <h2>"Open"</h2>
            <label class="field">
                <span>"Paste a matrix, edges, an item or a graph file"</span>
                <textarea rows="2" spellcheck="false" bind:value=pasted />
            </label>
            <div class="row fields tight">
                {button("Open the text", open_pasted)}
                {file_field("Or drop or choose a file", false, file_opener(session))}
            </div>
        </div>
    }
    .into_any()
}
