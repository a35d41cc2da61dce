//! Which version of a model's files is in use.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Revision {
    /// Of a model from the hub.
    Commit(String),
    /// Of a model in a folder: a hash of its files' sizes and times.
    Files(String),
}

impl Revision {
    pub fn of_files(paths: &[PathBuf]) -> Self {
        let version = |path: &PathBuf| path.metadata().ok().map(|file| (file.size(), file.mtime(), file.mtime_nsec()));
        let versions: Vec<_> = paths.iter().map(version).collect();
        let hash = Sha256::digest(format!("{versions:?}"));
        Self::Files(format!("files-{hash:.16x}"))
    }

    pub fn commit(&self) -> Option<&str> {
        match self {
            Self::Commit(commit) => Some(commit),
            Self::Files(_) => None,
        }
    }

    pub fn as_str(&self) -> &str {
        let (Self::Commit(text) | Self::Files(text)) = self;
        text
    }
}

/// Splits `owner/model@revision`.
pub(crate) fn split_revision(name: &str) -> (&str, Option<&str>) {
    name.split_once('@').map_or((name, None), |(model, revision)| (model, Some(revision)))
}
