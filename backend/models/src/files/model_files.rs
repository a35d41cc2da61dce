//! Finds a model's files: in a folder, in the Hugging Face cache, or by downloading them into it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::Value;

use super::hub::{DownloadProgress, Repository};
use super::io::{read_json, unreadable};
use super::revision::Revision;
use crate::error::{FileError, ModelError};

const CONFIG: &str = "config.json";
const TOKENIZER_FILES: [&str; 2] = ["tokenizer.json", "tokenizer_config.json"];
const WEIGHTS: &str = "model.safetensors";
/// Lists the shards, where the weights are in several files.
const WEIGHTS_INDEX: &str = "model.safetensors.index.json";
const OPTIONAL_FILES: [&str; 3] = ["generation_config.json", "chat_template.jinja", WEIGHTS_INDEX];
pub(crate) const ADAPTER_CONFIG: &str = "adapter_config.json";
pub(crate) const ADAPTER_WEIGHTS: &str = "adapter_model.safetensors";

/// Says whether the model whose `config.json` is in this folder can run.
type ConfigCheck = fn(&Path) -> Result<(), ModelError>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelFiles {
    pub(crate) folder: PathBuf,
    pub(crate) weights: Vec<PathBuf>,
    pub(crate) adapter: Option<AdapterFiles>,
    /// The base model's, where there is an adapter.
    pub(crate) revision: Revision,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AdapterFiles {
    pub folder: PathBuf,
    /// Tells an adapter that was tuned further from the one that is loaded.
    modified: SystemTime,
}

impl AdapterFiles {
    pub fn in_folder(folder: &Path) -> Result<Self, FileError> {
        let weights = folder.join(ADAPTER_WEIGHTS);
        let modified = weights.metadata().and_then(|file| file.modified());
        let modified = modified.map_err(|error| unreadable(&weights, error))?;
        Ok(Self { folder: folder.to_owned(), modified })
    }
}

/// When the adapter in the folder `name` was last written, if it is one.
pub fn adapter_version(name: &str) -> Option<SystemTime> {
    let adapter = AdapterFiles::in_folder(Path::new(name)).ok()?;
    Some(adapter.modified)
}

/// The name of the model that has the weights, and the adapter if `name` is an adapter's folder.
fn base_and_adapter(name: &str) -> Result<(String, Option<AdapterFiles>), FileError> {
    let path = Path::new(name).join(ADAPTER_CONFIG);
    if !path.is_file() {
        return Ok((name.to_owned(), None));
    }
    let settings: Value = read_json(&path)?;
    let base = settings["base_model_name_or_path"].as_str().ok_or(FileError::NoBaseModel { path })?;
    let adapter = AdapterFiles::in_folder(Path::new(name))?;
    let pinned_base = match settings["revision"].as_str() {
        Some(revision) if !Path::new(base).is_dir() => format!("{base}@{revision}"),
        _ => base.to_owned(),
    };
    Ok((pinned_base, Some(adapter)))
}

impl ModelFiles {
    /// The files, if nothing has to be downloaded.
    pub async fn cached(name: &str) -> Option<Self> {
        let (base, adapter) = base_and_adapter(name).ok()?;
        let files = if Path::new(&base).is_dir() {
            Self::in_folder(Path::new(&base))
        } else {
            let config = Repository::named(&base).ok()?.cached(CONFIG).await?;
            Self::in_snapshot(config.parent()?)
        };
        Some(Self { adapter, ..files.ok()? })
    }

    /// The commit of a model from the hub, or for a folder `files-` and a hash that changes when its files do.
    pub fn revision(&self) -> &str {
        self.revision.as_str()
    }

    /// As [`Self::fetch`], where `name` may also be an adapter's folder.
    pub(crate) async fn fetch_with_adapter(
        name: &str,
        progress: DownloadProgress,
        check_config: ConfigCheck,
    ) -> Result<Self, ModelError> {
        let (base, adapter) = base_and_adapter(name)?;
        let files = Self::fetch(&base, progress, check_config).await?;
        Ok(Self { adapter, ..files })
    }

    /// `name` is a folder, or `owner/model[@revision]` on the hub. A model that is whole in the cache needs no network.
    pub(crate) async fn fetch(
        name: &str,
        progress: DownloadProgress,
        check_config: ConfigCheck,
    ) -> Result<Self, ModelError> {
        if Path::new(name).is_dir() {
            return Ok(Self::in_folder(Path::new(name))?);
        }
        if let Some(files) = Self::cached(name).await {
            return Ok(files);
        }
        let repository = Repository::named(name)?;
        let config = repository.download_first(CONFIG).await?;
        let folder = config.parent().unwrap_or(Path::new(""));
        // Before gigabytes are fetched for a model that cannot run.
        check_config(folder)?;
        for file in OPTIONAL_FILES {
            repository.download_if_present(file).await?;
        }
        for file in TOKENIZER_FILES {
            repository.download(file).await?;
        }
        let shards = Shards::in_folder(folder)?;
        repository.download_all(&shards.names, shards.listed_bytes, progress).await?;
        Ok(Self::in_snapshot(folder)?)
    }

    /// The cache keeps the files of each commit in a folder that is named after it.
    fn in_snapshot(folder: &Path) -> Result<Self, FileError> {
        let commit = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { revision: Revision::Commit(commit), ..Self::in_folder(folder)? })
    }

    pub(crate) fn in_folder(folder: &Path) -> Result<Self, FileError> {
        let shards = Shards::in_folder(folder)?;
        let shard_names = shards.names.iter().map(String::as_str);
        for name in [CONFIG].into_iter().chain(TOKENIZER_FILES).chain(shard_names) {
            let path = folder.join(name);
            if !path.is_file() {
                return Err(FileError::Missing { path });
            }
        }
        let weights: Vec<PathBuf> = shards.names.iter().map(|name| folder.join(name)).collect();
        let other_files = [CONFIG].into_iter().chain(TOKENIZER_FILES).chain(OPTIONAL_FILES);
        let all_files: Vec<PathBuf> = other_files.map(|name| folder.join(name)).chain(weights.clone()).collect();
        Ok(Self { folder: folder.to_owned(), weights, adapter: None, revision: Revision::of_files(&all_files) })
    }
}

/// The files that hold a model's weights.
struct Shards {
    names: Vec<String>,
    /// Their total size, or 0 where no index gives it.
    listed_bytes: u64,
}

impl Shards {
    fn in_folder(folder: &Path) -> Result<Self, FileError> {
        let index_path = folder.join(WEIGHTS_INDEX);
        if !index_path.is_file() {
            return Ok(Self { names: vec![WEIGHTS.to_owned()], listed_bytes: 0 });
        }
        let index: Value = read_json(&index_path)?;
        let listed = index["weight_map"].as_object().into_iter().flatten().filter_map(|(_, shard)| shard.as_str());
        // An index must not name a file outside its folder.
        let names: BTreeSet<&str> = listed.filter(|shard| !shard.contains(['/', '\\'])).collect();
        Ok(Self {
            names: names.into_iter().map(str::to_owned).collect(),
            listed_bytes: index["metadata"]["total_size"].as_u64().unwrap_or(0),
        })
    }
}
