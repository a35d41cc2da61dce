//! Finds a language model's files: in a folder, in the Hugging Face cache, or by downloading them into it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError};

use crate::ModelError;

const WEIGHTS: &str = "model.safetensors";
const WEIGHTS_INDEX: &str = "model.safetensors.index.json";
pub(crate) const ADAPTER_CONFIG: &str = "adapter_config.json";
pub(crate) const ADAPTER_WEIGHTS: &str = "adapter_model.safetensors";

/// Is told how many bytes of the weights have been downloaded, and how many there are.
pub type DownloadProgress = Arc<dyn Fn(u64, u64) + Send + Sync>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelFiles {
    pub(crate) folder: PathBuf,
    pub(crate) weights: Vec<PathBuf>,
    pub(crate) adapter: Option<AdapterFiles>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AdapterFiles {
    pub folder: PathBuf,
    /// Tells an adapter that was tuned further from the one that is loaded.
    written: SystemTime,
}

impl AdapterFiles {
    pub fn at(folder: &Path) -> Result<Self, ModelError> {
        let weights = folder.join(ADAPTER_WEIGHTS);
        let written = weights.metadata().and_then(|file| file.modified());
        let written = written.map_err(|error| ModelError::Unusable(format!("{}: {error}", weights.display())))?;
        Ok(Self { folder: folder.to_owned(), written })
    }
}

/// The name of the model that has the weights, and the adapter if `name` is an adapter's folder.
fn base_and_adapter(name: &str) -> Result<(String, Option<AdapterFiles>), ModelError> {
    let path = Path::new(name).join(ADAPTER_CONFIG);
    if !path.is_file() {
        return Ok((name.to_owned(), None));
    }
    let settings: serde_json::Value = read_json(&path)?;
    let base = (settings["base_model_name_or_path"].as_str())
        .ok_or_else(|| ModelError::Unusable(format!("{} has no base_model_name_or_path", path.display())))?;
    Ok((base.to_owned(), Some(AdapterFiles::at(Path::new(name))?)))
}

/// When the adapter in the folder `name` was last written, if it is one.
pub fn adapter_version(name: &str) -> Option<SystemTime> {
    Some(AdapterFiles::at(Path::new(name)).ok()?.written)
}

impl ModelFiles {
    /// `name` is the folder of a model or of an adapter, or `owner/model` on the hub. A model that is whole in the
    /// cache needs no network.
    pub async fn fetch(name: &str, progress: DownloadProgress) -> Result<Self, ModelError> {
        let (base, adapter) = base_and_adapter(name)?;
        Ok(Self { adapter, ..Self::fetch_if(&base, progress, crate::decoder::check_config).await? })
    }

    pub async fn fetch_encoder(name: &str, progress: DownloadProgress) -> Result<Self, ModelError> {
        Self::fetch_if(name, progress, crate::encoder::check_config).await
    }

    async fn fetch_if(
        name: &str,
        progress: DownloadProgress,
        can_run: fn(&Path) -> Result<(), ModelError>,
    ) -> Result<Self, ModelError> {
        if Path::new(name).is_dir() {
            return Self::in_folder(Path::new(name));
        }
        if let Some(files) = Self::cached(name).await {
            return Ok(files);
        }
        let hub = Hub::of(name)?;
        let download = async |file: &str| hub.file(file, Some(Arc::new(|_, _| ()))).await;
        let config = download("config.json").await.map_err(|error| hub.explain(&error))?;
        let folder = config.parent().unwrap_or(Path::new(""));
        // Before gigabytes are fetched for a model that cannot run.
        can_run(folder)?;
        for optional in ["generation_config.json", "chat_template.jinja", WEIGHTS_INDEX] {
            match download(optional).await {
                Ok(_) | Err(HFError::EntryNotFound { .. } | HFError::Forbidden { .. }) => {}
                Err(error) => return Err(hub.explain(&error)),
            }
        }
        for file in ["tokenizer.json", "tokenizer_config.json"] {
            download(file).await.map_err(|error| hub.explain(&error))?;
        }
        hub.weights(folder, progress).await?;
        Self::in_folder(folder)
    }

    /// The files, if nothing has to be downloaded.
    pub async fn cached(name: &str) -> Option<Self> {
        let (base, adapter) = base_and_adapter(name).ok()?;
        let folder = if Path::new(&base).is_dir() {
            PathBuf::from(base)
        } else {
            Hub::of(&base).ok()?.file("config.json", None).await.ok()?.parent()?.to_owned()
        };
        Some(Self { adapter, ..Self::in_folder(&folder).ok()? })
    }

    fn in_folder(folder: &Path) -> Result<Self, ModelError> {
        let weights: Vec<PathBuf> = weight_names(folder)?.iter().map(|name| folder.join(name)).collect();
        let others = ["config.json", "tokenizer.json", "tokenizer_config.json"].map(|name| folder.join(name));
        match others.iter().chain(&weights).find(|path| !path.is_file()) {
            Some(missing) => Err(ModelError::Unusable(format!("{} is missing", missing.display()))),
            None => Ok(Self { folder: folder.to_owned(), weights, adapter: None }),
        }
    }
}

fn weight_names(folder: &Path) -> Result<BTreeSet<String>, ModelError> {
    if !folder.join(WEIGHTS_INDEX).is_file() {
        return Ok([WEIGHTS.to_owned()].into());
    }
    let index: serde_json::Value = read_json(&folder.join(WEIGHTS_INDEX))?;
    let shards = index["weight_map"].as_object().into_iter().flatten().filter_map(|(_, shard)| shard.as_str());
    Ok(shards.filter(|shard| !shard.contains(['/', '\\'])).map(str::to_owned).collect())
}

pub(crate) fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, ModelError> {
    let unusable = |cause: &dyn std::fmt::Display| ModelError::Unusable(format!("{}: {cause}", path.display()));
    serde_json::from_slice(&std::fs::read(path).map_err(|error| unusable(&error))?).map_err(|error| unusable(&error))
}

struct Hub<'a> {
    client: HFClient,
    owner: &'a str,
    model: &'a str,
}

struct Reporter(DownloadProgress);

impl ProgressHandler for Reporter {
    fn on_progress(&self, event: &ProgressEvent) {
        match event {
            ProgressEvent::Download(DownloadEvent::Progress { files }) => {
                files.iter().for_each(|file| self.0(file.bytes_completed, file.total_bytes));
            }
            ProgressEvent::Download(DownloadEvent::AggregateProgress { bytes_completed, total_bytes, .. }) => {
                self.0(*bytes_completed, *total_bytes);
            }
            _ => {}
        }
    }
}

impl<'a> Hub<'a> {
    fn of(name: &'a str) -> Result<Self, ModelError> {
        let is_part = |part: &str| {
            part.starts_with(char::is_alphanumeric)
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        let (owner, model) = (name.split_once('/').filter(|(owner, model)| is_part(owner) && is_part(model)))
            .ok_or_else(|| {
                ModelError::Unusable(format!("{name:?} is neither a folder nor a hub name such as owner/model"))
            })?;
        let client =
            HFClient::new().map_err(|error| ModelError::Unusable(format!("the hub client cannot start: {error}")))?;
        Ok(Self { client, owner, model })
    }

    /// Without `progress`, looks in the cache only.
    async fn file(&self, name: &str, progress: Option<DownloadProgress>) -> Result<PathBuf, HFError> {
        let repository = self.client.model(self.owner, self.model);
        match progress {
            Some(progress) => repository.download_file().filename(name).progress(Reporter(progress)).send().await,
            None => repository.download_file().filename(name).local_files_only(true).send().await,
        }
    }

    /// Reports on all shards as on one file.
    async fn weights(&self, folder: &Path, progress: DownloadProgress) -> Result<(), ModelError> {
        let index: serde_json::Value = read_json(&folder.join(WEIGHTS_INDEX)).unwrap_or_default();
        let listed_total = index["metadata"]["total_size"].as_u64().unwrap_or(0);
        let mut before = 0;
        for shard in weight_names(folder)? {
            let progress = progress.clone();
            let on_bytes = Arc::new(move |done, total| progress(before + done, listed_total.max(before + total)));
            let path = self.file(&shard, Some(on_bytes)).await.map_err(|error| self.explain(&error))?;
            before += path.metadata().map_or(0, |file| file.len());
        }
        Ok(())
    }

    fn explain(&self, error: &HFError) -> ModelError {
        let cause = match error {
            HFError::RepoNotFound { .. } | HFError::AuthRequired { .. } | HFError::Forbidden { .. } => {
                "the hub has no such model, or refuses it; a gated one needs HF_TOKEN".to_owned()
            }
            HFError::EntryNotFound { .. } => format!("{error}; a model needs safetensors weights and a tokenizer.json"),
            HFError::Request { .. } => "the hub cannot be reached".to_owned(),
            other => other.to_string(),
        };
        ModelError::Unusable(format!("cannot download {}/{}: {cause}", self.owner, self.model))
    }
}
