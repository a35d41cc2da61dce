//! The form's file of timestamped edges. It may be large, so the form does not keep it over a reload.

use std::sync::Arc;

use graphmoot_core::import::{EdgeLog, ImportError};
use graphmoot_core::modqa::generate::Family;
use leptos::prelude::*;

use crate::browser::TaskSlot;
use crate::components::{file_field, hint};
use crate::io::{FileError, text_of};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LogError {
    #[error("Choose a file of timestamped edges.")]
    NoFile,
    #[error("{0} is not UTF-8 text. Unpack it, or save it as CSV in UTF-8.")]
    NotText(String),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{0}.")]
    Import(#[from] ImportError),
}

#[derive(PartialEq)]
pub struct ReadLog {
    pub file_name: String,
    pub edges: EdgeLog,
    notes: Vec<String>,
}

#[derive(Clone)]
struct ChosenFile {
    name: String,
    text: Arc<str>,
}

#[derive(Clone, Copy)]
pub struct LogFile {
    chosen: RwSignal<Result<ChosenFile, LogError>>,
    /// It is read again when the family changes, which decides whether the edges are directed.
    log: Memo<Result<Arc<ReadLog>, LogError>>,
    reading: TaskSlot,
}

impl LogFile {
    pub fn new(family: RwSignal<Family>) -> Self {
        let chosen = RwSignal::new(Err(LogError::NoFile));
        let log = Memo::new(move |_| {
            let family = Some(family.get()).filter(|family| family.is_temporal()).ok_or(LogError::NoFile)?;
            let ChosenFile { name, text } = chosen.get()?;
            let (edges, notes) = EdgeLog::read(&name, &text, family.kind().directed)?;
            Ok(Arc::new(ReadLog { file_name: name, edges, notes }))
        });
        Self { chosen, log, reading: TaskSlot::default() }
    }

    pub fn read(self) -> Result<Arc<ReadLog>, LogError> {
        self.log.get()
    }

    pub fn field(self) -> impl IntoView {
        let choose = Callback::new(move |mut files: Vec<web_sys::File>| {
            let Some(file) = files.pop() else { return };
            self.reading.run(async move { self.chosen.set(load(file).await) });
        });
        file_field("Timestamped edges: a source, a target and a time on each line", false, choose)
    }

    /// How the file was read, if one is in use.
    pub fn notes(self) -> Option<impl IntoView> {
        Some(hint(self.read().ok()?.notes.join(" ")))
    }
}

async fn load(file: web_sys::File) -> Result<ChosenFile, LogError> {
    let text = text_of(&file).await?;
    // The browser puts U+FFFD for each byte that it cannot decode, which could make two ids one.
    if text.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        return Err(LogError::NotText(file.name()));
    }
    Ok(ChosenFile { name: file.name(), text: text.replace("\r\n", "\n").replace('\r', "\n").into() })
}
