//! Finds or downloads a language model that this decoder can run.

use super::config::Config;
use crate::error::ModelError;
use crate::files::{DownloadProgress, ModelFiles};

/// `name` is the folder of a model or of an adapter, or `owner/model` on the hub. A model that is whole in the cache
/// needs no network.
pub async fn fetch_decoder(name: &str, progress: DownloadProgress) -> Result<ModelFiles, ModelError> {
    ModelFiles::fetch_with_adapter(name, progress, Config::check).await
}
