//! Finds DATA: a data set's name, a graph file, a folder, an archive or a workbook.

mod files;
mod named;
mod workbook;

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use graphmoot_core::api::{MAX_UPLOAD_BYTES, Preview, Upload};
use graphmoot_core::dataset::{Dataset, Summary};
use graphmoot_core::import::{Columns, Folder, Imported, Sample, read_folder};
use graphmoot_core::wording::{clipped, listed};

use files::Files;
pub use files::read_file;
use named::Named;

use crate::app::{Refusal, blocking};
use crate::models::OnProgress;
use crate::store::{Blob, Store};

const MAX_UPLOAD_FILES: usize = 100;

/// The names that can be loaded without the user's help.
pub fn available_names() -> Vec<String> {
    named::ALL.iter().filter(|named| named.is_obtainable()).map(|named| named.name.to_owned()).collect()
}

/// A name wins over a path of the same spelling, if its data is here; `./debian` is the path.
fn find_named(data: &str) -> Option<&'static Named> {
    named::ALL.iter().find(|named| named.name == data).filter(|named| named.is_here() || !Path::new(data).exists())
}

/// Downloads a named data set that is not here yet.
pub async fn fetch(data: &str, on_progress: &OnProgress) -> anyhow::Result<()> {
    match find_named(data) {
        Some(named) => named.fetch(on_progress).await,
        None => Ok(()),
    }
}

pub fn import(data: &str, columns: &Columns) -> anyhow::Result<Imported> {
    let path = Path::new(data);
    let (files, note) = match find_named(data) {
        Some(named) => named.files()?,
        None if path.exists() => (Files::at(data, [path.to_owned()].into_iter().chain(edges_beside(path))), None),
        None => {
            let names: Vec<&str> = named::ALL.iter().map(|named| named.name).collect();
            bail!("{data}: there is no such file or folder, and no data set of that name ({})", names.join(", "))
        }
    };
    let mut imported = read_folder(&files, columns)?;
    imported.report.notes.extend(note.map(str::to_owned));
    Ok(imported)
}

/// For `x-nodes.csv`, an `x-edges.csv` in the same folder: Gephi exports a graph as such a pair.
fn edges_beside(nodes: &Path) -> Option<PathBuf> {
    let name = nodes
        .file_name()?
        .to_str()
        .filter(|name| [".csv", ".tsv", ".xlsx", ".jsonl"].iter().any(|end| name.ends_with(end)))?;
    Some(nodes.with_file_name(name.replace("node", "edge").replace("Node", "Edge")))
        .filter(|edges| edges != nodes && edges.is_file())
}

pub fn interpret(data: &str, imported: Imported, columns: &Columns) -> anyhow::Result<(Dataset, Summary)> {
    let full_path = std::path::absolute(data).unwrap_or_default();
    let name = full_path.file_name().map_or(data.into(), |name| name.to_string_lossy());
    let mut report = imported.report.clone();
    let (mut dataset, columns) =
        Dataset::from_imported(&name, imported, columns).map_err(|cause| anyhow!("{data}: {cause}"))?;
    if let Some(named) = find_named(data) {
        dataset = (named.as_in_the_paper)(dataset, &mut report);
        named.describe_classes(&mut dataset)?;
    }
    let summary = Summary::of(&dataset, report, columns);
    Ok((dataset, summary))
}

pub async fn load(data: &str, columns: &Columns, on_progress: &OnProgress) -> anyhow::Result<(Dataset, Summary)> {
    fetch(data, on_progress).await?;
    let data = data.to_owned();
    let columns = columns.clone();
    blocking(move || interpret(&data, import(&data, &columns)?, &columns)).await?
}

/// For a request, which must never be read as a path.
pub async fn load_named(name: &str) -> anyhow::Result<(Dataset, Summary)> {
    let silent: OnProgress = std::sync::Arc::new(|_| ());
    let named =
        named::ALL.iter().find(|named| named.name == name).ok_or_else(|| anyhow!("no data set is called {name:?}"))?;
    let loading = async {
        // Once its data is here, the name wins over any path.
        named.fetch(&silent).await?;
        load(named.name, &Columns::default(), &silent).await
    };
    Ok(loading.await.map_err(|error| Refusal::Invalid(format!("{error:#}")))?)
}

/// As much of the upload as can be shown, and the data set if all of it can be read.
pub async fn read_upload(store: &Store, upload: Upload) -> anyhow::Result<(Preview, Option<Dataset>)> {
    let mut contents = Vec::new();
    for file in &upload.files {
        let expired = || Refusal::Invalid(format!("{} is no longer here: upload it again", file.name));
        contents.push((file.name.clone(), store.blob(Blob::Upload, &file.id).await?.ok_or_else(expired)?));
        if contents.len() > MAX_UPLOAD_FILES
            || contents.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > 2 * MAX_UPLOAD_BYTES
        {
            let megabytes = (2 * MAX_UPLOAD_BYTES) >> 20;
            Err(Refusal::Invalid(format!(
                "a graph's upload may have {MAX_UPLOAD_FILES} files, of {megabytes} MB in all"
            )))?;
        }
    }
    if contents.is_empty() {
        return Err(Refusal::Invalid("the upload has no files".to_owned()).into());
    }
    let name = clipped(&listed(&contents.iter().map(|(name, _)| name).collect::<Vec<_>>()), 80);
    blocking(move || {
        let files = Files::in_memory(&name, contents);
        let columns = &upload.columns;
        let [nodes, edges] = Sample::of_tables(&files, columns).map_or([None, None], |samples| samples.map(Some));
        let mut preview = Preview { nodes, edges, summary: None, problem: None };
        let read = read_folder(&files, columns).map_err(|error| error.to_string()).and_then(|imported| {
            preview.nodes.get_or_insert_with(|| Sample::of_nodes(&imported));
            let report = imported.report.clone();
            let (dataset, columns) = Dataset::from_imported(&files.title(), imported, columns)?;
            preview.summary = Some(Summary::of(&dataset, report, columns));
            Ok(dataset)
        });
        preview.problem = read.as_ref().err().cloned();
        (preview, read.ok())
    })
    .await
}
