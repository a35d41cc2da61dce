//! The user's own benchmark items, stored under a hash of their contents, so that a run no longer needs their file.

use anyhow::Context;
use graphmoot_core::modqa::generate::ItemFile;

use super::blobs::Blob;
use super::database::{DAMAGED, Store};
use crate::refusal::Refusal;

impl Store {
    pub async fn add_own_items(&self, file: &ItemFile, lines: &str) -> anyhow::Result<()> {
        if !self.has_blob(Blob::OwnItems, &file.items_id).await? {
            self.add_blobs(Blob::OwnItems, &[(&file.items_id, lines.as_bytes())]).await?;
        }
        Ok(())
    }

    /// One item on each line.
    pub async fn own_items(&self, file: &ItemFile) -> anyhow::Result<String> {
        let lines = self.blob(Blob::OwnItems, &file.items_id).await?.ok_or_else(|| {
            Refusal::NotFound(format!("the items of {} are not stored: give the file with --items", file.file_name))
        })?;
        String::from_utf8(lines).context(DAMAGED)
    }
}
