//! Files on disk or in memory, as one folder in which zip archives, workbooks and gzipped files are already opened.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::Context;
use graphmoot_core::import::{Folder, ImportError};
use zip::ZipArchive;

use super::source::Source;
use super::workbook::Workbook;

/// OGB's splits lie this deep in its archive's folder.
const MAX_DEPTH: usize = 4;
/// A folder that is someone's whole disk is not walked to its end.
const MAX_ENTRIES: usize = 5000;

pub(super) struct Files {
    title: String,
    /// By path, each with the name that errors give it.
    entries: BTreeMap<String, (String, Source)>,
    notes: Vec<String>,
}

impl Files {
    pub fn in_memory(title: &str, contents: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let mut files = Self { title: title.to_owned(), entries: BTreeMap::new(), notes: Vec::new() };
        for (name, bytes) in contents {
            files.add(&name, &name, Source::Memory(bytes.into()), true);
        }
        files
    }

    /// Takes in the other's files, in place of any of its own with the same path.
    pub fn merge(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.notes.extend(other.notes);
    }

    /// Files, and what folders hold, the nearest first.
    pub fn at(title: &str, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut files = Self::in_memory(title, []);
        let start = |path: PathBuf| (if path.is_dir() { String::new() } else { name_of(&path) }, path);
        let mut waiting: VecDeque<(String, PathBuf)> = paths.into_iter().map(start).collect();
        for _ in 0..MAX_ENTRIES {
            let Some((inner, path)) = waiting.pop_front() else { break };
            let depth = inner.matches('/').count();
            if !path.is_dir() {
                files.add(&inner, &path.display().to_string(), Source::Disk(path), depth == 0);
            } else if depth < MAX_DEPTH {
                let members = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
                let visible = members.filter(|member| !name_of(member).starts_with('.'));
                for member in visible {
                    let member_path = format!("{inner}/{}", name_of(&member));
                    waiting.push_back((member_path.trim_start_matches('/').to_owned(), member));
                }
            }
        }
        files
    }

    fn add(&mut self, path: &str, shown: &str, source: Source, may_open: bool) {
        let opened = match path.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "zip" if may_open => self.add_archive(path, shown, &source),
            "xlsx" | "xlsm" if may_open => self.add_workbook(path, shown, &source),
            _ => {
                self.entries.insert(path.trim_end_matches(".gz").to_owned(), (shown.to_owned(), source));
                Ok(())
            }
        };
        if let Err(error) = opened {
            // As a table, so that it is still found where one is looked for.
            self.entries.insert(format!("{path}.csv"), (shown.to_owned(), Source::Unreadable(format!("{error:#}"))));
        }
    }

    fn add_archive(&mut self, path: &str, shown: &str, source: &Source) -> anyhow::Result<()> {
        let archive = ZipArchive::new(source.open()?).context("it cannot be unpacked")?;
        for name in archive.file_names().flatten().filter(|name| !name.ends_with('/')).take(MAX_ENTRIES) {
            let member = Source::InZip(Box::new(source.clone()), name.to_string());
            self.add(
                &format!("{path}/{name}"),
                &format!("{name} in {shown}"),
                member,
                name.to_lowercase().ends_with(".xlsx"),
            );
        }
        Ok(())
    }

    fn add_workbook(&mut self, path: &str, shown: &str, source: &Source) -> anyhow::Result<()> {
        let Workbook { sheets, hidden } = Workbook::read(source.open()?).context("it cannot be read as a workbook")?;
        self.notes.extend(hidden.iter().map(|sheet| format!("Left out the hidden sheet {sheet:?} of {shown}.")));
        let is_single = sheets.len() == 1;
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        for (sheet, text) in sheets {
            // A table is found by the start of its name.
            let path = if is_single {
                format!("{path}.csv")
            } else {
                format!("{folder}{}.{name}.csv", sheet.replace('/', " "))
            };
            self.entries.insert(path, (format!("{shown}, sheet {sheet:?}"), Source::Memory(text.into())));
        }
        Ok(())
    }
}

impl Folder for Files {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn paths(&self) -> Vec<String> {
        self.entries.keys().cloned().collect()
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn read(&self, path: &str) -> Result<(String, Vec<u8>), ImportError> {
        let failure = |file: &str, cause: String| ImportError { file: file.to_owned(), line: None, cause };
        let (shown, source) = self.entries.get(path).ok_or_else(|| failure(path, "it is missing".to_owned()))?;
        let bytes = source.bytes().map_err(|error| failure(shown, format!("{error:#}")))?;
        Ok((shown.clone(), bytes))
    }
}
