//! A user's own graph files, and their preview.

use serde::{Deserialize, Serialize};

use crate::import::{Columns, Sample, Summary};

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
    pub id: String,
}

/// The files of one graph, and how to read them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Upload {
    pub files: Vec<UploadedFile>,
    pub columns: Columns,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Preview {
    pub nodes: Option<Sample>,
    /// Only tables have one.
    pub edges: Option<Sample>,
    /// There is this or a `problem`.
    pub summary: Option<Summary>,
    pub problem: Option<String>,
}
