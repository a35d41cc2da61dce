//! `graphmoot backup` and `graphmoot restore`.

use std::io::{BufReader, BufWriter};
use std::path::Path;

use anyhow::Context;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use graphmoot_core::wording::counted;

use super::exit::ExitStatus;
use super::terminal::note;
use crate::context::App;

/// The file appears only once it is whole, and only its owner can read it.
pub async fn back_up(path: &Path) -> anyhow::Result<ExitStatus> {
    let store = App::open().await?.store;
    let writing = async {
        let folder = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
        let mut packer = GzEncoder::new(BufWriter::new(tempfile::NamedTempFile::new_in(folder)?), Compression::fast());
        let rows = store.back_up(&mut packer).await?;
        let file = packer.finish()?.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(path).map_err(|error| error.error)?;
        anyhow::Ok(rows)
    };
    let rows = writing.await.with_context(|| format!("cannot write {}", path.display()))?;
    note(&format!("Wrote {} of {} to {}", counted(rows as usize, "row"), store.location, path.display()));
    Ok(ExitStatus::Success)
}

pub async fn restore(path: &Path) -> anyhow::Result<ExitStatus> {
    let cannot_restore = || format!("cannot restore {}", path.display());
    let file = BufReader::new(GzDecoder::new(std::fs::File::open(path).with_context(cannot_restore)?));
    let store = App::open().await?.store;
    let rows = store.restore(file).await.with_context(cannot_restore)?;
    note(&format!("Restored {} to {}", counted(rows as usize, "row"), store.location));
    Ok(ExitStatus::Success)
}
