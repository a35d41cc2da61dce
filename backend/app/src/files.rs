//! Reading and writing whole files, with errors that name the file.

use std::io::{Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt as _};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use atomic_write_file::AtomicWriteFile;
use atomic_write_file::unix::OpenOptionsExt as _;

/// For a file, and for what it unpacks to.
pub const MAX_FILE_BYTES: u64 = 2 << 30;

#[derive(Debug, thiserror::Error)]
#[error("it is over {} GB, which is the limit", MAX_FILE_BYTES >> 30)]
pub struct TooLarge;

/// Where the database and the downloaded data sets live.
pub fn home() -> anyhow::Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("GRAPHMOOT_HOME").filter(|home| !home.is_empty()) {
        return Ok(chosen.into());
    }
    let data_folder = dirs::data_dir().context("there is no data folder here: set GRAPHMOOT_HOME")?;
    Ok(data_folder.join("graphmoot"))
}

/// Returns the number of bytes. It stops just past the limit, since a pipe or an archive may have no end.
pub fn copy_within_limit(reader: impl Read, writer: &mut dyn Write) -> anyhow::Result<u64> {
    let size = std::io::copy(&mut reader.take(MAX_FILE_BYTES + 1), writer)?;
    ensure!(size <= MAX_FILE_BYTES, TooLarge);
    Ok(size)
}

/// As [`read_file`], for a caller that names the file in its own errors.
pub fn read_within_limit(path: &Path) -> anyhow::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    ensure!(file.metadata()?.len() <= MAX_FILE_BYTES, TooLarge);
    let mut bytes = Vec::new();
    copy_within_limit(file, &mut bytes)?;
    Ok(bytes)
}

pub fn read_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    read_within_limit(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = read_file(path)?;
    graphmoot_core::import::decode(&bytes).with_context(|| path.display().to_string())
}

/// A new one is closed to other accounts, since it holds private runs.
pub fn create_home(path: &Path) -> anyhow::Result<()> {
    let created = std::fs::DirBuilder::new().recursive(true).mode(0o700).create(path);
    created.with_context(|| format!("cannot create {}", path.display()))
}

pub fn create_folder(path: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))
}

/// Makes sure that the folder, and these files in it, could be written. It leaves nothing behind, so a command can
/// call it before it has read its input.
pub fn check_output_folder<'a>(folder: &Path, names: impl IntoIterator<Item = &'a str>) -> anyhow::Result<()> {
    check_can_create_in(folder).with_context(|| format!("cannot write to the folder {}", folder.display()))?;
    for name in names {
        let path = folder.join(name);
        // Opening a pipe would wait for its reader.
        if path.is_file() || path.is_dir() {
            let opened = std::fs::File::options().append(true).open(&path);
            opened.with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(())
}

/// Tries to make a file in the folder, or in the nearest one above it that exists.
fn check_can_create_in(folder: &Path) -> std::io::Result<()> {
    for ancestor in std::path::absolute(folder)?.ancestors() {
        match ancestor.symlink_metadata() {
            Ok(_) => return tempfile::tempfile_in(ancestor)?.write_all(b"\n"),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

pub fn write_file(path: &Path, text: &str) -> anyhow::Result<()> {
    std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// A file that only this account can read. It has no name until it is committed, so a killed process leaves nothing.
pub fn create_private(path: &Path) -> std::io::Result<AtomicWriteFile> {
    AtomicWriteFile::options().preserve_mode(false).preserve_owner(false).mode(0o600).open(path)
}

pub fn write_private(path: &Path, text: &str) -> anyhow::Result<()> {
    let write = || {
        let mut file = create_private(path)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Waits for a lock file beside `path`. Dropping the result unlocks it.
pub fn lock_beside(path: &Path) -> std::io::Result<std::fs::File> {
    let lock = std::fs::File::create(path.with_extension("lock"))?;
    lock.lock()?;
    Ok(lock)
}
