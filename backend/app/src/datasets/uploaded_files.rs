//! An upload as a folder, which knows the uploaded file that each of its paths came from.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use graphmoot_core::api::UploadedFile;
use graphmoot_core::import::{Columns, FileRole, FileUse, Folder, ImportError, file_roles};

use super::folder::Files;
use crate::refusal::Refusal;

pub(super) struct UploadedFiles {
    files: Files,
    uploads: Vec<UploadedFile>,
    /// For each path, its file's position in `uploads`. A zip or a workbook may have several paths.
    origins: BTreeMap<String, usize>,
    read_paths: RefCell<BTreeSet<String>>,
}

impl UploadedFiles {
    pub fn open(title: &str, contents: Vec<(UploadedFile, Vec<u8>)>) -> Result<Self, Refusal> {
        let mut files = Files::in_memory(title, []);
        let mut uploads: Vec<UploadedFile> = Vec::new();
        let mut origins = BTreeMap::new();
        for (upload, bytes) in contents {
            let parts = Files::in_memory(title, [(upload.name.clone(), bytes)]);
            let paths = parts.paths();
            if upload.role.is_some() {
                check_role(&upload, paths.len(), &uploads)?;
            }
            origins.extend(paths.into_iter().map(|path| (path, uploads.len())));
            files.merge(parts);
            uploads.push(upload);
        }
        Ok(Self { files, uploads, origins, read_paths: RefCell::default() })
    }

    /// What each file is read as. Which files of a benchmark's layout are needed is known only if it `was_read`.
    pub fn uses(&self, columns: &Columns, was_read: bool) -> Vec<FileUse> {
        let mut roles = file_roles(self, columns);
        if was_read {
            roles.retain(|(path, _)| self.read_paths.borrow().contains(path));
        }
        let use_of = |(position, upload): (usize, &UploadedFile)| {
            let own_roles = roles.iter().filter(|(path, _)| self.origins.get(path) == Some(&position));
            let distinct: BTreeSet<FileRole> = own_roles.map(|&(_, role)| role).collect();
            let part_count = self.origins.values().filter(|&&origin| origin == position).count();
            FileUse { name: upload.name.clone(), roles: Vec::from_iter(distinct), has_several_parts: part_count > 1 }
        };
        self.uploads.iter().enumerate().map(use_of).collect()
    }
}

fn check_role(upload: &UploadedFile, part_count: usize, earlier: &[UploadedFile]) -> Result<(), Refusal> {
    let name = &upload.name;
    if part_count > 1 {
        return Err(Refusal::Invalid(format!("{name} has several parts, so their own names must give their roles")));
    }
    if upload.role == Some(FileRole::Layout) {
        return Err(Refusal::Invalid(format!("{name} cannot be given the role `layout`, which goes by a file's name")));
    }
    match earlier.iter().find(|other| other.role == upload.role) {
        Some(other) => Err(Refusal::Invalid(format!("{} and {name} cannot have the same role", other.name))),
        None => Ok(()),
    }
}

impl Folder for UploadedFiles {
    fn title(&self) -> String {
        self.files.title()
    }

    fn paths(&self) -> Vec<String> {
        self.files.paths()
    }

    fn notes(&self) -> Vec<String> {
        self.files.notes()
    }

    fn chosen_role(&self, path: &str) -> Option<FileRole> {
        self.uploads[*self.origins.get(path)?].role
    }

    fn read(&self, path: &str) -> Result<(String, Vec<u8>), ImportError> {
        self.read_paths.borrow_mut().insert(path.to_owned());
        self.files.read(path)
    }
}
