//! Reads the examples of a corpus.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use graphmoot_core::tuning::Example;

use super::origin::Origin;
use super::records::CORPUS_RECORD;
use crate::json_lines::{self, Line, NotUtf8};

/// `path` is a corpus's folder, or a file of JSON Lines.
pub fn read_corpus(path: &Path) -> anyhow::Result<(Vec<Example>, Option<Origin>)> {
    let file = if path.is_dir() { path.join(Example::FILE) } else { path.to_owned() };
    let mut examples = Vec::new();
    for line in json_lines::read(&file)? {
        let Line { number, text } = line?;
        examples.push(read_example(text).with_context(|| format!("{}, line {number}", file.display()))?);
    }
    if examples.is_empty() {
        bail!("{} has no examples", file.display());
    }
    let origin =
        if file.ends_with(Example::FILE) { Origin::in_record(&file.with_file_name(CORPUS_RECORD))? } else { None };
    Ok((examples, origin))
}

fn read_example(text: Result<String, NotUtf8>) -> anyhow::Result<Example> {
    let record = serde_json::from_str(&text?).map_err(|_| anyhow!("expected one JSON object on each line"))?;
    Ok(Example::from_record(&record)?)
}
