//! Downloads a model's files from the Hugging Face hub into its cache.

use std::path::PathBuf;
use std::sync::Arc;

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError};

use crate::error::{DownloadError, HubError};

/// Is told how many bytes of the weights have been downloaded, and how many there are.
pub type DownloadProgress = Arc<dyn Fn(u64, u64) + Send + Sync>;

struct ProgressReporter(DownloadProgress);

impl ProgressHandler for ProgressReporter {
    fn on_progress(&self, event: &ProgressEvent) {
        let Self(report) = self;
        match event {
            ProgressEvent::Download(DownloadEvent::Progress { files }) => {
                for file in files {
                    report(file.bytes_completed, file.total_bytes);
                }
            }
            ProgressEvent::Download(DownloadEvent::AggregateProgress { bytes_completed, total_bytes, .. }) => {
                report(*bytes_completed, *total_bytes);
            }
            _ => {}
        }
    }
}

/// One model on the hub.
pub(super) struct Repository<'a> {
    client: HFClient,
    owner: &'a str,
    model: &'a str,
}

fn is_valid_name_part(part: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    part.starts_with(char::is_alphanumeric) && part.chars().all(is_allowed)
}

impl<'a> Repository<'a> {
    /// `name` is `owner/model`.
    pub fn named(name: &'a str) -> Result<Self, HubError> {
        let (owner, model) = name.split_once('/').unwrap_or_default();
        if !is_valid_name_part(owner) || !is_valid_name_part(model) {
            return Err(HubError::InvalidName { name: name.to_owned() });
        }
        let client = HFClient::new().map_err(|error| HubError::Client(Arc::new(error)))?;
        Ok(Self { client, owner, model })
    }

    /// Where the cache has the file. It uses no network.
    pub async fn cached(&self, file: &str) -> Option<PathBuf> {
        let repository = self.client.model(self.owner, self.model);
        repository.download_file().filename(file).local_files_only(true).send().await.ok()
    }

    pub async fn download(&self, file: &str) -> Result<PathBuf, HubError> {
        self.request(file, Arc::new(|_, _| ())).await.map_err(|error| self.explain(error))
    }

    pub async fn download_if_present(&self, file: &str) -> Result<(), HubError> {
        match self.request(file, Arc::new(|_, _| ())).await {
            Ok(_) | Err(HFError::EntryNotFound { .. } | HFError::Forbidden { .. }) => Ok(()),
            Err(error) => Err(self.explain(error)),
        }
    }

    /// Reports on all the files as on one. `listed_bytes` is their total size, or 0 where that is not known.
    pub async fn download_all(
        &self,
        files: &[String],
        listed_bytes: u64,
        progress: DownloadProgress,
    ) -> Result<(), HubError> {
        let mut earlier_bytes = 0;
        for file in files {
            let progress = progress.clone();
            let on_bytes = move |done, total| progress(earlier_bytes + done, listed_bytes.max(earlier_bytes + total));
            let path = self.request(file, Arc::new(on_bytes)).await.map_err(|error| self.explain(error))?;
            earlier_bytes += path.metadata().map_or(0, |file| file.len());
        }
        Ok(())
    }

    async fn request(&self, file: &str, progress: DownloadProgress) -> Result<PathBuf, HFError> {
        let repository = self.client.model(self.owner, self.model);
        repository.download_file().filename(file).progress(ProgressReporter(progress)).send().await
    }

    fn explain(&self, error: HFError) -> HubError {
        let cause = match error {
            HFError::RepoNotFound { .. } | HFError::AuthRequired { .. } | HFError::Forbidden { .. } => {
                DownloadError::Refused
            }
            HFError::EntryNotFound { .. } => DownloadError::MissingFile(Arc::new(error)),
            HFError::Request { .. } => DownloadError::Unreachable,
            _ => DownloadError::Other(Arc::new(error)),
        };
        HubError::Download { model: format!("{}/{}", self.owner, self.model), cause }
    }
}
