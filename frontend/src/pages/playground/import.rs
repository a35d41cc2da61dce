//! Opens a graph or an item that the user pastes, drops or chooses.

use graphmoot_core::learn::SceneError;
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

async fn open(session: Session, name: &str, bytes: &[u8]) -> Result<(), OpenError> {
    let opened = open_graph(name, bytes).await?;
    let scene = opened.scene(&session.board.scene.get_untracked())?;
    if let Some(prompting) = opened.prompting {
        session.prompting.set(prompting);
    }
    let kind = scene.graph.kind().in_words();
    let mut sentences = vec![format!("Opened {name}: {kind} with {}.", scene.frame(0).size())];
    if opened.other.is_some() {
        let [assumed, action] = if scene.graph.directed { ["do", "untick"] } else { ["do not", "tick"] };
        sentences.push(format!(
            "It does not say whether its edges have directions, so Graphmoot assumed that they {assumed}. To change \
             that, {action} “Directed” above the drawing."
        ));
    }
    sentences.extend_from_slice(&opened.first.remarks);
    session.board.replace_scene(scene, Some(sentences.join(" ")));
    session.board.opened.set(opened);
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
            <div class="row fields tight">
                {button("Open the text", open_pasted)}
                {file_field("Or drop or choose a file", false, file_opener(session))}
            </div>
        </div>
    }
    .into_any()
}
