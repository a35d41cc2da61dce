//! Where one file's bytes come from, and how they are unpacked within the size limit.

use std::io::{Cursor, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use crate::files::{MAX_FILE_BYTES, TooLarge, copy_within_limit, read_within_limit};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const MAX_DEFLATE_RATIO: u64 = 1032;

pub(super) trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

#[derive(Clone)]
pub(super) enum Source {
    Disk(PathBuf),
    Memory(Arc<[u8]>),
    InZip(Box<Source>, String),
    /// It is an error only if it is needed.
    Unreadable(String),
}

impl Source {
    pub fn open(&self) -> anyhow::Result<Box<dyn Seekable>> {
        Ok(match self {
            Self::Disk(path) => Box::new(std::io::BufReader::new(std::fs::File::open(path)?)),
            _ => Box::new(Cursor::new(self.raw_bytes()?)),
        })
    }

    /// Unpacked, if the file is gzipped.
    pub fn bytes(&self) -> anyhow::Result<Vec<u8>> {
        let bytes = self.raw_bytes()?;
        if !bytes.starts_with(GZIP_MAGIC) {
            return Ok(bytes);
        }
        let unpacked = gunzip(&bytes).context("it cannot be unpacked")?;
        // Some copies of OGB's titleabs.tsv.gz are a tar archive of the one file.
        Ok(first_file_in_tar(&unpacked).unwrap_or(unpacked))
    }

    fn raw_bytes(&self) -> anyhow::Result<Vec<u8>> {
        match self {
            Self::Disk(path) => read_within_limit(path),
            Self::Memory(bytes) => Ok(bytes.to_vec()),
            Self::Unreadable(cause) => bail!("{cause}"),
            Self::InZip(archive, name) => {
                let mut archive = ZipArchive::new(archive.open()?)?;
                let claimed_size = archive.by_name(name)?.size();
                unpack_within_limit(claimed_size, |writer| copy_within_limit(archive.by_name(name)?, writer))
            }
        }
    }
}

/// The size that a file claims may be a lie, so it is unpacked twice: first only to count, which takes no memory.
fn unpack_within_limit(
    claimed_size: u64,
    mut unpack: impl FnMut(&mut dyn Write) -> anyhow::Result<u64>,
) -> anyhow::Result<Vec<u8>> {
    ensure!(claimed_size <= MAX_FILE_BYTES, TooLarge);
    let size = unpack(&mut std::io::sink())?;
    let mut bytes = Vec::with_capacity(size as usize);
    unpack(&mut bytes)?;
    Ok(bytes)
}

fn gunzip(packed: &[u8]) -> anyhow::Result<Vec<u8>> {
    let trailer = packed.last_chunk().map_or(0, |size| u64::from(u32::from_le_bytes(*size)));
    // A cut file ends in any four bytes, so the size that they claim is believed only if deflate could reach it.
    let is_possible = trailer / MAX_DEFLATE_RATIO <= packed.len() as u64;
    let claimed_size = if is_possible { trailer } else { 0 };
    unpack_within_limit(claimed_size, |writer| copy_within_limit(MultiGzDecoder::new(packed), writer))
}

/// `None` unless the bytes are a tar archive.
fn first_file_in_tar(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut archive = tar::Archive::new(bytes);
    let mut entry = archive.entries().ok()?.next()?.ok()?;
    let mut contents = Vec::new();
    entry.read_to_end(&mut contents).ok()?;
    (contents.len() as u64 == entry.size()).then_some(contents)
}
