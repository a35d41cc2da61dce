//! Loads a data set by its name or its path.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use graphmoot_core::dataset::Dataset;
use graphmoot_core::import::{Columns, Imported, Summary, file_roles, read_folder};

use super::folder::Files;
use super::named::{self, NamedDataset};
use crate::blocking::blocking;
use crate::progress::{OnProgress, ignore_progress};
use crate::refusal::Refusal;

/// The names that can be loaded without the user's help.
pub fn available_names() -> Vec<String> {
    named::ALL.iter().filter(|named| named.is_obtainable()).map(|named| named.name.to_owned()).collect()
}

/// A name wins over a path of the same spelling, if its data is here; `./debian` is the path.
fn find_named(data: &str) -> Option<&'static NamedDataset> {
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

/// The user's own files that [`import`] would read, but for those inside a folder's archives.
pub fn files_read(data: &str, columns: &Columns) -> Vec<PathBuf> {
    let path = Path::new(data);
    if find_named(data).is_some() {
        return Vec::new();
    }
    if !path.is_dir() {
        return [path.to_owned()].into_iter().chain(edges_beside(path)).collect();
    }
    let roles = file_roles(&Files::at(data, [path.to_owned()]), columns);
    roles.into_iter().map(|(name, _)| path.join(name)).collect()
}

/// For `x-nodes.csv`, an `x-edges.csv` in the same folder, in any letter case: Gephi exports a graph as such a pair.
fn edges_beside(nodes: &Path) -> Option<PathBuf> {
    let lower_case_name = |path: &Path| Some(path.file_name()?.to_str()?.to_lowercase());
    let name = lower_case_name(nodes)?;
    let is_table = [".csv", ".tsv", ".xlsx", ".jsonl"].iter().any(|extension| name.ends_with(extension));
    if !is_table || !name.contains("node") {
        return None;
    }
    let wanted = Some(name.replace("node", "edge"));
    let folder = nodes.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let siblings = folder.read_dir().ok()?.flatten().map(|entry| nodes.with_file_name(entry.file_name()));
    siblings.filter(|path| lower_case_name(path) == wanted && path.is_file()).min()
}

pub fn interpret(data: &str, imported: Imported, columns: &Columns) -> anyhow::Result<(Dataset, Summary)> {
    let full_path = std::path::absolute(data).unwrap_or_default();
    let name = full_path.file_name().map_or(data.into(), |name| name.to_string_lossy());
    let (mut dataset, mut report, columns) =
        imported.into_dataset(&name, columns).map_err(|cause| anyhow!("{data}: {cause}"))?;
    if let Some(named) = find_named(data) {
        dataset = (named.as_in_the_paper)(dataset, &mut report);
        named.describe_classes(&mut dataset)?;
    }
    let summary = Summary::of(&dataset, report, columns);
    Ok((dataset, summary))
}

/// Reads the data with the columns that gave `earlier`, as far as it has them and the user has not `chosen` others.
pub fn read_as_before(
    data: &str,
    chosen: &Columns,
    before: Option<&Columns>,
    earlier: &Dataset,
) -> anyhow::Result<(Dataset, Summary)> {
    let with_same_ids = before.and_then(|before| import(data, &chosen.with_ids_as(before)).ok());
    let mut imported = with_same_ids.map_or_else(|| import(data, chosen), Ok)?;
    let (columns, notes) = imported.columns_as_before(chosen, before, earlier);
    imported.report.notes.extend(notes);
    interpret(data, imported, &columns)
}

pub async fn load(data: &str, columns: &Columns, on_progress: &OnProgress) -> anyhow::Result<(Dataset, Summary)> {
    fetch(data, on_progress).await?;
    let data = data.to_owned();
    let columns = columns.clone();
    blocking(move || interpret(&data, import(&data, &columns)?, &columns)).await?
}

/// For a request, which must never be read as a path.
pub async fn load_named(name: &str) -> anyhow::Result<(Dataset, Summary)> {
    let silent = ignore_progress();
    let named =
        named::ALL.iter().find(|named| named.name == name).ok_or_else(|| anyhow!("no data set is called {name:?}"))?;
    let loading = async {
        // Once its data is here, the name wins over any path.
        named.fetch(&silent).await?;
        load(named.name, &Columns::default(), &silent).await
    };
    Ok(loading.await.map_err(|error| Refusal::Invalid(format!("{error:#}")))?)
}
