//! Uploads the user's own graph, and has the server preview it.

use graphmoot_core::api::{MAX_UPLOAD_BYTES, Preview, Upload, UploadId, UploadedFile};
use graphmoot_core::import::Columns;
use leptos::prelude::*;
use web_sys::File;

use crate::browser::TaskSlot;
use crate::components::ErrorSlot;
use crate::io::{ServerError, ServerResult, as_sentence, server};

#[derive(Debug, thiserror::Error)]
enum UploadError {
    #[error("{name} is over {} MB. Give its path to graphmoot analyze instead.", MAX_UPLOAD_BYTES >> 20)]
    TooLarge { name: String },
    #[error(transparent)]
    Server(#[from] ServerError),
}

#[derive(Clone, Copy, Default)]
pub struct OwnData {
    pub upload: RwSignal<Upload>,
    pub preview: RwSignal<Option<Preview>>,
    pub error: ErrorSlot,
    /// What is being uploaded or read just now.
    pub activity: RwSignal<Option<String>>,
    task: TaskSlot,
}

impl OwnData {
    pub fn is_ready(self) -> bool {
        let was_read = self.preview.read().as_ref().is_some_and(|preview| preview.summary.is_some());
        self.activity.read().is_none() && was_read
    }

    /// Uploads the files, and has the server read them together with the earlier ones.
    pub fn add_files(self, files: Vec<File>) {
        self.task.run(async move {
            let mut errors = Vec::new();
            for file in files {
                if let Err(error) = self.send(file).await {
                    errors.push(error);
                }
            }
            self.activity.set(Some("Reading…".to_owned()));
            let preview = self.error.report(self.fetch_preview().await).flatten();
            if let Some(error) = errors.first() {
                self.error.show(error);
            } else if let Some(problem) = preview.as_ref().and_then(|preview| preview.problem.as_ref()) {
                self.error.show(as_sentence(problem));
            }
            self.preview.set(preview);
            self.activity.set(None);
        });
    }

    pub fn remove_files(self) {
        self.upload.set(Upload::default());
        self.refresh_preview();
    }

    pub fn choose_columns(self, change: impl FnOnce(&mut Columns)) {
        self.upload.update(|upload| change(&mut upload.columns));
        self.refresh_preview();
    }

    /// The user's choice for one part of the columns, or else the server's.
    pub fn column<T>(self, part: impl Fn(Columns) -> Option<T>) -> Option<T> {
        let guessed = || Some(self.preview.read().as_ref()?.summary.as_ref()?.columns.clone());
        part(self.upload.read().columns.clone()).or_else(|| part(guessed()?))
    }

    fn refresh_preview(self) {
        self.add_files(Vec::new());
    }

    async fn send(self, file: File) -> Result<(), UploadError> {
        let name = file.name();
        if file.size() > MAX_UPLOAD_BYTES as f64 {
            return Err(UploadError::TooLarge { name });
        }
        self.activity.set(Some(format!("Uploading {name}…")));
        let UploadId { id } = server::post_file("api/uploads", file).await?;
        // A corrected file replaces the earlier one of its name.
        self.upload.update(|upload| {
            upload.files.retain(|earlier| earlier.name != name);
            upload.files.push(UploadedFile { name, id });
        });
        Ok(())
    }

    async fn fetch_preview(self) -> ServerResult<Option<Preview>> {
        let upload = self.upload.get_untracked();
        if upload.files.is_empty() {
            return Ok(None);
        }
        server::post("api/uploads/preview", &upload).await
    }
}
