//! A user's own graph files, and their preview.

use serde::{Deserialize, Serialize};

use crate::import::{Columns, FileRole, FileUse, Sample, Summary};

pub const MAX_UPLOAD_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct UploadId {
    pub id: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct UploadedFile {
    /// Tells what the file is. It is never used as a path.
    pub name: String,
    /// What `/api/uploads` returned for it.
    pub id: String,
    /// What to read it as, whatever its name. A zip or a workbook with several parts can have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<FileRole>,
}

/// The files of one graph, and how to read them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Upload {
    pub files: Vec<UploadedFile>,
    pub columns: Columns,
}

impl Upload {
    /// Adds the file, and returns the earlier one that it replaces: the one of its name, or else the one table that it
    /// is a copy of, as "nodes (1).csv" is of "nodes.csv". `tables` has the name and role of each table in use.
    pub fn add(&mut self, mut file: UploadedFile, tables: &[(String, FileRole)]) -> Option<UploadedFile> {
        let position_of = |name: &str| self.files.iter().position(|earlier| earlier.name == name);
        let originals: Vec<_> =
            tables.iter().filter(|(name, _)| original_name(name) == original_name(&file.name)).collect();
        let replaced = match (position_of(&file.name), &originals[..]) {
            (Some(namesake), _) => Some((namesake, self.files[namesake].role)),
            (None, [(name, role)]) => position_of(name).map(|original| (original, Some(*role))),
            (None, _) => None,
        };
        let Some((position, role)) = replaced else {
            self.files.push(file);
            return None;
        };
        file.role = role;
        Some(std::mem::replace(&mut self.files[position], file))
    }

    /// A role belongs to one file at a time.
    pub fn choose_role(&mut self, name: &str, role: Option<FileRole>) {
        for file in &mut self.files {
            if file.name == name {
                file.role = role;
            } else if file.role == role {
                file.role = None;
            }
        }
    }
}

/// The name without its extension, and without what a browser or a file manager adds to the name of a copy.
fn original_name(name: &str) -> String {
    let name = name.to_lowercase();
    let mut stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    if let Some((start, number)) = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('))
        && number.parse::<u32>().is_ok()
    {
        stem = start.trim_end();
    }
    stem.trim_end_matches(" - copy").trim_end_matches(" copy").to_owned()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Preview {
    /// One for each file of the upload.
    pub files: Vec<FileUse>,
    pub nodes: Option<Sample>,
    /// Only tables have one.
    pub edges: Option<Sample>,
    /// There is this or a `problem`.
    pub summary: Option<Summary>,
    pub problem: Option<String>,
}
