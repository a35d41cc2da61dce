//! Finds and loads the files of a folder.

use super::error::{Fault, ImportError};
use super::file::File;
use super::file_role::FileRole;

/// A folder, an archive, a workbook or an upload.
pub trait Folder {
    /// How errors name it.
    fn title(&self) -> String;
    /// Paths with `/` between their parts.
    fn paths(&self) -> Vec<String>;
    /// The name to use in errors, and the contents.
    fn read(&self, path: &str) -> Result<(String, Vec<u8>), ImportError>;
    /// A sentence for each thing that it holds and `paths` leaves out, such as a hidden sheet.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
    /// The role that the user gave a file, which counts for more than its name.
    fn chosen_role(&self, _path: &str) -> Option<FileRole> {
        None
    }
}

pub(super) struct LoadedFile {
    name: String,
    bytes: Vec<u8>,
}

impl LoadedFile {
    pub fn file(&self) -> File<'_> {
        File { name: &self.name, bytes: &self.bytes }
    }

    pub fn parse<T>(&self, read: impl FnOnce(&str) -> Result<T, Fault>) -> Result<T, ImportError> {
        self.file().parse(read)
    }
}

/// The last part of a path, in lower case.
pub(super) fn base_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).to_lowercase()
}

/// A file's name without its extensions.
pub(super) fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

pub(super) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    base_name(path).rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

fn depth(path: &str) -> usize {
    path.matches('/').count()
}

#[derive(Clone)]
pub(super) struct Contents<'a> {
    folder: &'a dyn Folder,
    /// The shallowest first, without hidden files.
    paths: Vec<String>,
}

impl<'a> Contents<'a> {
    pub fn of(folder: &'a dyn Folder) -> Self {
        let mut paths = folder.paths();
        paths.retain(|path| !path.split('/').any(|part| part.starts_with(['.', '~']) || part == "__MACOSX"));
        paths.sort_by_cached_key(|path| (depth(path), path.clone()));
        Self { folder, paths }
    }

    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    pub fn without(&self, path: &str) -> Self {
        let mut rest = self.clone();
        rest.paths.retain(|other| other != path);
        rest
    }

    /// An error in the folder as a whole.
    pub fn error(&self, cause: impl Into<String>) -> ImportError {
        Fault::new(cause).in_file(&self.folder.title())
    }

    pub fn missing(&self, name: &str) -> ImportError {
        let path = format!("{}/{name}", self.folder.title().trim_end_matches('/'));
        Fault::new("it is missing").in_file(&path)
    }

    /// The shallowest path whose file name, in lower case, `matches`.
    pub fn find(&self, matches: impl Fn(&str) -> bool) -> Option<&str> {
        self.paths.iter().map(String::as_str).find(|path| matches(&base_name(path)))
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(|other| other == name).is_some()
    }

    /// The paths with one of the extensions, in the shallowest folders that have any.
    pub fn shallowest(&self, extensions: &[&str]) -> Vec<&str> {
        let mut paths: Vec<&str> = self.paths.iter().map(String::as_str).collect();
        paths.retain(|path| has_extension(path, extensions));
        let least_depth = paths.first().map(|path| depth(path));
        paths.retain(|path| Some(depth(path)) == least_depth);
        paths
    }

    pub fn chosen_role(&self, path: &str) -> Option<FileRole> {
        self.folder.chosen_role(path)
    }

    pub fn chosen_as(&self, role: FileRole) -> Option<&str> {
        self.paths.iter().map(String::as_str).find(|path| self.chosen_role(path) == Some(role))
    }

    /// Like [`Self::shallowest`], without the files that the user gave a role.
    pub fn without_role(&self, extensions: &[&str]) -> Vec<&str> {
        let mut paths = self.shallowest(extensions);
        paths.retain(|path| self.chosen_role(path).is_none());
        paths
    }

    pub fn load(&self, path: &str) -> Result<LoadedFile, ImportError> {
        let (name, bytes) = self.folder.read(path)?;
        Ok(LoadedFile { name, bytes })
    }

    pub fn optional(&self, name: &str) -> Result<Option<LoadedFile>, ImportError> {
        self.find(|other| other == name).map(|path| self.load(path)).transpose()
    }

    pub fn required(&self, name: &str) -> Result<LoadedFile, ImportError> {
        self.optional(name)?.ok_or_else(|| self.missing(name))
    }
}
