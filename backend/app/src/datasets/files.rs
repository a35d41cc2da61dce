//! Files on disk or in memory, as one folder in which zip archives, workbooks and gzipped files are already opened.

use std::collections::{BTreeMap, VecDeque};
use std::io::{Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use graphmoot_core::import::{Folder, ImportError};
use zip::ZipArchive;

use super::workbook;

/// For a file, and for what one unpacks to.
pub(super) const MAX_FILE_BYTES: u64 = 2 << 30;
/// OGB's splits lie this deep in its archive's folder.
const MAX_DEPTH: usize = 4;
/// A folder that is someone's whole disk is not walked to its end.
const MAX_ENTRIES: usize = 5000;

pub(super) trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

#[derive(Clone)]
enum Source {
    Disk(PathBuf),
    Memory(Arc<[u8]>),
    InZip(Box<Source>, String),
    /// It is an error only if it is needed.
    Unreadable(String),
}

pub(super) fn over_the_limit() -> String {
    format!("it is over {} GB, which is the limit", MAX_FILE_BYTES >> 30)
}

/// What a file claims may be a lie, so it is unpacked twice: first only to count, which takes no memory.
fn unpacked(claimed: u64, mut unpack: impl FnMut(&mut dyn Write) -> anyhow::Result<u64>) -> anyhow::Result<Vec<u8>> {
    let size = if claimed > MAX_FILE_BYTES { claimed } else { unpack(&mut std::io::sink())? };
    ensure!(size <= MAX_FILE_BYTES, over_the_limit());
    let mut bytes = Vec::with_capacity(size as usize);
    unpack(&mut bytes).map(|_| bytes)
}

/// Stops just past the limit.
fn copy(reader: impl Read, writer: &mut dyn Write) -> anyhow::Result<u64> {
    Ok(std::io::copy(&mut reader.take(MAX_FILE_BYTES + 1), writer)?)
}

pub fn read_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    Source::Disk(path.to_owned()).bytes().with_context(|| format!("cannot read {}", path.display()))
}

impl Source {
    fn open(&self) -> anyhow::Result<Box<dyn Seekable>> {
        Ok(match self {
            Self::Disk(path) => Box::new(std::io::BufReader::new(std::fs::File::open(path)?)),
            _ => Box::new(Cursor::new(self.bytes()?)),
        })
    }

    fn bytes(&self) -> anyhow::Result<Vec<u8>> {
        match self {
            Self::Disk(path) => {
                let file = std::fs::File::open(path)?;
                let mut bytes = Vec::new();
                ensure!(
                    file.metadata()?.len() <= MAX_FILE_BYTES && copy(file, &mut bytes)? <= MAX_FILE_BYTES,
                    over_the_limit()
                );
                Ok(bytes)
            }
            Self::Memory(bytes) => Ok(bytes.to_vec()),
            Self::Unreadable(cause) => bail!("{cause}"),
            Self::InZip(archive, name) => {
                let mut archive = ZipArchive::new(archive.open()?)?;
                let claimed = archive.by_name(name)?.size();
                unpacked(claimed, |writer| copy(archive.by_name(name)?, writer))
            }
        }
    }
}

fn gunzipped(packed: Vec<u8>) -> anyhow::Result<Vec<u8>> {
    const TAR_HEADER_BYTES: usize = 512;
    if !packed.starts_with(b"\x1f\x8b") {
        return Ok(packed);
    }
    let size = packed.last_chunk().map_or(0, |size| u32::from_le_bytes(*size));
    // A cut file ends in any four bytes, so the size that it claims is believed only if deflate could reach it.
    let believed = Some(u64::from(size)).filter(|&size| size / 1032 <= packed.len() as u64);
    let bytes = unpacked(believed.unwrap_or(0), |writer| copy(flate2::read::MultiGzDecoder::new(&packed[..]), writer))
        .context("it cannot be unpacked")?;
    // Some copies of OGB's titleabs.tsv.gz are a tar archive of the one file.
    let header = bytes.get(..TAR_HEADER_BYTES).filter(|header| header[257..].starts_with(b"ustar"));
    let length =
        header.and_then(|header| usize::from_str_radix(String::from_utf8_lossy(&header[124..135]).trim(), 8).ok());
    Ok(length.and_then(|length| Some(bytes.get(TAR_HEADER_BYTES..)?.get(..length)?.to_vec())).unwrap_or(bytes))
}

pub(super) struct Files {
    title: String,
    /// By path, each with the name that errors give it.
    entries: BTreeMap<String, (String, Source)>,
}

impl Files {
    pub fn in_memory(title: &str, contents: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let mut files = Self { title: title.to_owned(), entries: BTreeMap::new() };
        contents.into_iter().for_each(|(name, bytes)| files.add(&name, &name, Source::Memory(bytes.into()), true));
        files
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
                waiting.extend(visible.map(|member| {
                    (format!("{inner}/{}", name_of(&member)).trim_start_matches('/').to_owned(), member)
                }));
            }
        }
        files
    }

    fn add(&mut self, path: &str, shown: &str, source: Source, may_open: bool) {
        let opened = match path.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "zip" if may_open => self.add_archive(path, shown, &source),
            "xlsx" | "xlsm" if may_open => self.add_workbook(path, shown, &source),
            _ => return drop(self.entries.insert(path.trim_end_matches(".gz").to_owned(), (shown.to_owned(), source))),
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
        let sheets = workbook::sheets_as_csv(source.open()?).context("it cannot be read as a workbook")?;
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

    fn read(&self, path: &str) -> Result<(String, Vec<u8>), ImportError> {
        let failure = |file: &str, cause: String| ImportError { file: file.to_owned(), line: None, cause };
        let (shown, source) = self.entries.get(path).ok_or_else(|| failure(path, "it is missing".to_owned()))?;
        let bytes = source.bytes().and_then(gunzipped).map_err(|error| failure(shown, format!("{error:#}")))?;
        Ok((shown.clone(), bytes))
    }
}
