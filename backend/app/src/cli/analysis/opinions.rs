//! The flag `--opinions NAME=FILE`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use graphmoot_core::dataset::{Dataset, Opinions, Task};
use graphmoot_core::gmagent::OutsideAgent;

use crate::datasets::load_opinions;

/// Each takes as much memory as a GNN's predictions.
const MAX_FILES: usize = 16;

#[derive(Clone)]
pub struct OpinionsFile {
    pub name: String,
    pub path: PathBuf,
}

impl std::str::FromStr for OpinionsFile {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let parts = text.split_once('=').filter(|(_, path)| !path.is_empty());
        let (name, path) = parts.context("write a name for the model and its file, as in mine=predictions.csv")?;
        OutsideAgent::check_name(name)?;
        Ok(Self { name: name.to_owned(), path: path.into() })
    }
}

/// Each file's opinions. It adds to the `notes` how they were read.
pub fn read_all(
    files: &[OpinionsFile],
    dataset: &Dataset,
    task: Task,
    notes: &mut Vec<String>,
) -> anyhow::Result<Vec<Opinions>> {
    ensure!(files.len() <= MAX_FILES, "--opinions may be given at most {MAX_FILES} times");
    let mut all = Vec::new();
    for (position, OpinionsFile { name, path }) in files.iter().enumerate() {
        ensure!(task == Task::Node, "--opinions applies only where nodes are classified, and this run predicts links");
        let is_repeated = files[..position].iter().any(|earlier| earlier.name.to_lowercase() == name.to_lowercase());
        ensure!(!is_repeated, "--opinions gives the name {name:?} twice, and each file needs its own");
        let (opinions, own_notes) = load_opinions(path, dataset)?;
        notes.extend(own_notes);
        all.push(opinions);
    }
    Ok(all)
}
