//! The JSON files that say what a corpus and an adapter were made from.

use std::path::Path;

use anyhow::{Context, bail};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::files::read_file;

pub const FORMAT: u32 = 1;
pub const CORPUS_RECORD: &str = "corpus.json";
pub const TUNING_RECORD: &str = "tuning.json";

/// `None` where there is no such file.
pub fn read_record<T: DeserializeOwned>(path: &Path) -> anyhow::Result<Option<T>> {
    if !path.is_file() {
        return Ok(None);
    }
    let named = || path.display().to_string();
    let record: Value = serde_json::from_slice(&read_file(path)?).with_context(named)?;
    if record["format"] != FORMAT {
        bail!("{} has format {}, and this Graphmoot reads {FORMAT}", named(), record["format"]);
    }
    serde_json::from_value(record).with_context(named)
}
