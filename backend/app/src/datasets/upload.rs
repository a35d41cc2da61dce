//! Reads a graph from files that a browser has uploaded.

use anyhow::{bail, ensure};
use graphmoot_core::api::{MAX_UPLOAD_BYTES, Preview, Upload};
use graphmoot_core::dataset::Dataset;
use graphmoot_core::import::{Columns, FileRole, FileUse, Folder, Sample, Summary, read_folder};
use graphmoot_core::wording::{clipped, listed};

use super::uploaded_files::UploadedFiles;
use crate::blocking::blocking;
use crate::refusal::Refusal;
use crate::store::{Blob, Store};

const MAX_FILES: usize = 100;
const MAX_TOTAL_BYTES: usize = 2 * MAX_UPLOAD_BYTES;

/// As much of the upload as can be shown, and the data set if all of it can be read.
pub async fn read_upload(store: &Store, upload: Upload) -> anyhow::Result<(Preview, Option<Dataset>)> {
    ensure!(!upload.files.is_empty(), Refusal::invalid("the upload has no files"));
    let mut contents = Vec::new();
    let mut total_bytes = 0;
    for file in &upload.files {
        let Some(bytes) = store.blob(Blob::Upload, &file.id).await? else {
            bail!(Refusal::Invalid(format!("{} is no longer here: upload it again", file.name)));
        };
        total_bytes += bytes.len();
        contents.push((file.clone(), bytes));
        if contents.len() > MAX_FILES || total_bytes > MAX_TOTAL_BYTES {
            let megabytes = MAX_TOTAL_BYTES >> 20;
            bail!(Refusal::Invalid(format!("a graph's upload may have {MAX_FILES} files, of {megabytes} MB in all")));
        }
    }
    let names: Vec<&String> = upload.files.iter().map(|file| &file.name).collect();
    let title = clipped(&listed(&names), 80);
    let files = blocking(move || UploadedFiles::open(&title, contents)).await??;
    blocking(move || preview_of(&files, &upload.columns)).await
}

fn preview_of(files: &UploadedFiles, columns: &Columns) -> (Preview, Option<Dataset>) {
    let mut preview = Preview::default();
    if let Some([nodes, edges]) = Sample::of_tables(files, columns) {
        preview.nodes = Some(nodes);
        preview.edges = Some(edges);
    }
    let dataset = read_into(&mut preview, files, columns);
    preview.files = files.uses(columns, dataset.is_ok());
    if let Err(error) = &dataset {
        preview.problem = Some(missing_table(&preview.files).unwrap_or_else(|| error.to_string()));
    }
    (preview, dataset.ok())
}

/// The readers ask for a file of a certain name. In an upload, any file can be given the role instead.
fn missing_table(files: &[FileUse]) -> Option<String> {
    let has = |role: FileRole| files.iter().any(|file| file.roles.contains(&role));
    if has(FileRole::Graph) || has(FileRole::Layout) || files.iter().any(|file| file.has_several_parts) {
        return None;
    }
    let missing = match (has(FileRole::Nodes), has(FileRole::Edges)) {
        (true, true) => return None,
        (true, false) => FileRole::Edges.title(),
        (false, true) => FileRole::Nodes.title(),
        (false, false) => "the nodes and the edges, or the whole graph",
    };
    Some(format!("no file is known to hold {missing}: add one, or choose what each file holds"))
}

/// Adds to the preview what it learns, also if it then fails.
fn read_into(preview: &mut Preview, files: &UploadedFiles, columns: &Columns) -> anyhow::Result<Dataset> {
    let imported = read_folder(files, columns)?;
    preview.nodes.get_or_insert_with(|| Sample::of_nodes(&imported));
    let (dataset, report, columns) = imported.into_dataset(&files.title(), columns)?;
    preview.summary = Some(Summary::of(&dataset, report, columns));
    Ok(dataset)
}
