//! Uploads the user's own graph, and has the server preview it.

use std::collections::VecDeque;

use graphmoot_core::api::{MAX_UPLOAD_BYTES, Preview, Upload, UploadId, UploadedFile};
use graphmoot_core::import::{Columns, FileRole, FileUse};
use leptos::prelude::*;
use web_sys::File;

use crate::browser::TaskSlot;
use crate::components::ErrorSlot;
use crate::io::{ServerError, ServerResult, as_sentence, server};

#[derive(Debug, thiserror::Error)]
enum UploadError {
    #[error("{name} is over {} MB. Give its path to graphmoot analyze instead.", MAX_UPLOAD_BYTES >> 20)]
    TooLarge { name: String },
    #[error("{name} was not uploaded. {cause}")]
    Server { name: String, cause: ServerError },
}

#[derive(Clone, Copy, Default)]
pub struct OwnData {
    pub upload: RwSignal<Upload>,
    pub preview: RwSignal<Option<Preview>>,
    /// Why the files cannot be read as a graph.
    pub error: ErrorSlot,
    /// Why some of the files that were chosen last are not among them.
    pub upload_error: ErrorSlot,
    /// Says that a mended copy has replaced a file.
    pub replacement: RwSignal<Option<String>>,
    /// What is being uploaded or read just now.
    pub activity: RwSignal<Option<String>>,
    /// The columns that the server last used. They stay on show while a choice makes the files unreadable.
    guessed_columns: RwSignal<Columns>,
    /// A file stays here until it is uploaded, since any other action starts the task anew.
    waiting_files: StoredValue<VecDeque<File>>,
    task: TaskSlot,
}

impl OwnData {
    pub fn is_ready(self) -> bool {
        let was_read = self.preview.read().as_ref().is_some_and(|preview| preview.summary.is_some());
        self.activity.read().is_none() && was_read
    }

    /// Uploads the files, and has the server read them together with the earlier ones.
    pub fn add_files(self, files: Vec<File>) {
        self.upload_error.clear();
        self.replacement.set(None);
        self.waiting_files.write_value().extend(files);
        self.refresh_preview();
    }

    pub fn remove_file(self, name: &str) {
        self.upload.write().files.retain(|file| file.name != name);
        self.replacement.set(None);
        self.refresh_preview();
    }

    pub fn choose_role(self, name: &str, role: Option<FileRole>) {
        self.upload.write().choose_role(name, role);
        self.refresh_preview();
    }

    pub fn chosen_role(self, name: &str) -> Option<FileRole> {
        self.upload.read().files.iter().find(|file| file.name == name)?.role
    }

    /// `None` until the server has read the file.
    pub fn use_of(self, name: &str) -> Option<FileUse> {
        self.preview.read().as_ref()?.files.iter().find(|file| file.name == name).cloned()
    }

    pub fn choose_columns(self, change: impl FnOnce(&mut Columns)) {
        self.upload.update(|upload| change(&mut upload.columns));
        self.refresh_preview();
    }

    /// The user's choice for one part of the columns, or else the server's.
    pub fn column<T>(self, part: impl Fn(Columns) -> Option<T>) -> Option<T> {
        part(self.upload.read().columns.clone()).or_else(|| part(self.guessed_columns.get()))
    }

    fn refresh_preview(self) {
        self.activity.set(Some("Reading…".to_owned()));
        self.task.run(async move {
            self.send_waiting_files().await;
            self.activity.set(Some("Reading…".to_owned()));
            let preview = self.error.report(self.fetch_fitting_preview().await).flatten();
            if let Some(problem) = preview.as_ref().and_then(|preview| preview.problem.as_ref()) {
                self.error.show(as_sentence(problem));
            }
            if let Some(summary) = preview.as_ref().and_then(|preview| preview.summary.as_ref()) {
                self.guessed_columns.set(summary.columns.clone());
            }
            self.preview.set(preview);
            self.activity.set(None);
        });
    }

    async fn send_waiting_files(self) {
        while let Some(file) = self.waiting_files.with_value(|files| files.front().cloned()) {
            if let Err(error) = self.send(file).await {
                let earlier = untrack(|| self.upload_error.message()).unwrap_or_default();
                self.upload_error.show(format!("{earlier} {error}").trim_start());
            }
            self.waiting_files.write_value().pop_front();
        }
    }

    async fn send(self, file: File) -> Result<(), UploadError> {
        let name = file.name();
        if file.size() > MAX_UPLOAD_BYTES as f64 {
            return Err(UploadError::TooLarge { name });
        }
        self.activity.set(Some(format!("Uploading {name}…")));
        let sent = server::post_file("api/uploads", file).await;
        let UploadId { id } = sent.map_err(|cause| UploadError::Server { name: name.clone(), cause })?;
        let file = UploadedFile { name: name.clone(), id, role: None };
        let replaced = self.upload.write().add(file, &self.tables_in_use());
        if let Some(replaced) = replaced {
            self.replacement.set(Some(format!("{name} has replaced the earlier {}.", replaced.name)));
        }
        Ok(())
    }

    /// None count until the graph has both of its tables, since "export (1).csv" may be the one that it lacks.
    fn tables_in_use(self) -> Vec<(String, FileRole)> {
        let Some(Preview { files, edges: Some(_), .. }) = self.preview.get_untracked() else { return Vec::new() };
        let tables = files.into_iter().filter(|file| !file.has_several_parts);
        tables.filter_map(|file| Some((file.name, *file.roles.first()?))).collect()
    }

    /// Columns that were chosen in earlier files are forgotten if the present files lack them.
    async fn fetch_fitting_preview(self) -> ServerResult<Option<Preview>> {
        let preview = self.fetch_preview().await?;
        let (nodes, edges) = match &preview {
            Some(Preview { nodes: None, .. }) => return Ok(preview),
            Some(Preview { nodes, edges, .. }) => (nodes.clone(), edges.clone()),
            None => (None, None),
        };
        let [nodes, edges] = [nodes, edges].map(Option::unwrap_or_default);
        self.guessed_columns.write().keep_those_in(&nodes, &edges);
        let mut columns = self.upload.read_untracked().columns.clone();
        columns.keep_those_in(&nodes, &edges);
        if columns == self.upload.read_untracked().columns {
            return Ok(preview);
        }
        self.upload.write().columns = columns;
        self.fetch_preview().await
    }

    async fn fetch_preview(self) -> ServerResult<Option<Preview>> {
        let upload = self.upload.get_untracked();
        if upload.files.is_empty() {
            return Ok(None);
        }
        server::post("api/uploads/preview", &upload).await
    }
}
