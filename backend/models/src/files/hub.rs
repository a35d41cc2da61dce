//! Downloads a model's files from the Hugging Face hub into its cache.

use std::path::PathBuf;
use std::sync::Arc;

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError};

use super::revision::split_revision;
use crate::error::{DownloadError, HubError};

const DEFAULT_REVISION: &str = "main";

/// Whether the user has forbidden downloads. The variables and their values are those of Hugging Face's own client.
pub fn is_offline() -> bool {
    let mut values = ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"].into_iter().filter_map(|name| std::env::var(name).ok());
    let value = values.find(|value| !value.is_empty()).unwrap_or_default();
    ["1", "ON", "YES", "TRUE"].contains(&value.to_uppercase().as_str())
}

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
    /// A commit, a tag or a branch.
    revision: Option<&'a str>,
}

fn is_valid_name_part(part: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    part.starts_with(char::is_alphanumeric) && part.chars().all(is_allowed)
}

impl<'a> Repository<'a> {
    /// `name` is `owner/model` or `owner/model@revision`.
    pub fn named(name: &'a str) -> Result<Self, HubError> {
        let (repository, revision) = split_revision(name);
        let (owner, model) = repository.split_once('/').unwrap_or_default();
        // A revision such as refs/pr/1 becomes a path in the cache.
        let revision_parts = revision.into_iter().flat_map(|revision| revision.split('/'));
        if ![owner, model].into_iter().chain(revision_parts).all(is_valid_name_part) {
            return Err(HubError::InvalidName { name: name.to_owned() });
        }
        let client = HFClient::new().map_err(|error| HubError::Client(Arc::new(error)))?;
        Ok(Self { client, owner, model, revision })
    }

    fn revision(&self) -> String {
        self.revision.unwrap_or(DEFAULT_REVISION).to_owned()
    }

    /// Where the cache has the file. It uses no network.
    pub async fn cached(&self, file: &str) -> Option<PathBuf> {
        let repository = self.client.model(self.owner, self.model);
        repository.download_file().filename(file).revision(self.revision()).local_files_only(true).send().await.ok()
    }

    /// The first file to be downloaded. Every model has it, so a failure to find it is put down to the revision.
    pub async fn download_first(&self, file: &str) -> Result<PathBuf, HubError> {
        if is_offline() {
            return Err(self.failure(DownloadError::Offline));
        }
        match self.download(file).await {
            Err(HubError::Download { cause: DownloadError::MissingFile(_), .. }) if self.revision.is_some() => {
                Err(self.failure(DownloadError::NoRevision))
            }
            result => result,
        }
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
        let request = repository.download_file().filename(file).revision(self.revision());
        request.progress(ProgressReporter(progress)).send().await
    }

    fn explain(&self, error: HFError) -> HubError {
        let cause = match error {
            HFError::RepoNotFound { .. } | HFError::AuthRequired { .. } | HFError::Forbidden { .. } => {
                DownloadError::Refused
            }
            HFError::EntryNotFound { .. } => DownloadError::MissingFile(Arc::new(error)),
            HFError::RevisionNotFound { .. } => DownloadError::NoRevision,
            HFError::Request { .. } => DownloadError::Unreachable,
            _ => DownloadError::Other(Arc::new(error)),
        };
        self.failure(cause)
    }

    fn failure(&self, cause: DownloadError) -> HubError {
        let pin = self.revision.map(|revision| format!("@{revision}")).unwrap_or_default();
        HubError::Download { model: format!("{}/{}{pin}", self.owner, self.model), cause }
    }
}
