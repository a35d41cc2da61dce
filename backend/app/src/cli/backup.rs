//! `graphmoot backup` and `graphmoot restore`.

use std::io::{BufRead, BufReader, BufWriter};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use graphmoot_core::wording::counted;

use super::exit::ExitStatus;
use super::terminal::note;
use crate::context::App;
use crate::files::create_private;
use crate::store::{Store, backup_holds_work, starts_as_backup};

/// The file appears only once it is whole, and only its owner can read it.
pub async fn back_up(path: &Path) -> anyhow::Result<ExitStatus> {
    let store = App::open().await?.store;
    let writing = async {
        check_replaceable(path, &store).await?;
        let mut packer = GzEncoder::new(BufWriter::new(create_private(path)?), Compression::fast());
        let rows = store.back_up(&mut packer).await?;
        let file = packer.finish()?.into_inner()?;
        file.commit()?;
        anyhow::Ok(rows)
    };
    let rows = writing.await.with_context(|| format!("cannot write {}", path.display()))?;
    note(&format!("Wrote {} of {} to {}", counted(rows as usize, "row"), store.location, path.display()));
    Ok(ExitStatus::Success)
}

async fn check_replaceable(path: &Path, store: &Store) -> anyhow::Result<()> {
    if !path.try_exists()? {
        return Ok(());
    }
    // A pipe or a device is not opened, since that could wait for ever.
    let is_backup = path.is_file() && starts_as_backup(unpacked(path)?);
    ensure!(is_backup, "it exists, and is not a Graphmoot backup: choose another name");
    // A mistyped GRAPHMOOT_HOME makes a new database, whose backup must not replace the real one's.
    if !store.holds_work().await? && backup_holds_work(unpacked(path)?) {
        bail!(
            "it has runs or studies, and the database {} has none: check GRAPHMOOT_HOME, or choose another name",
            store.location
        );
    }
    Ok(())
}

fn unpacked(path: &Path) -> std::io::Result<impl BufRead + use<>> {
    Ok(BufReader::new(GzDecoder::new(std::fs::File::open(path)?)))
}

pub async fn restore(path: &Path) -> anyhow::Result<ExitStatus> {
    let cannot_restore = || format!("cannot restore {}", path.display());
    let file = unpacked(path).with_context(cannot_restore)?;
    let store = App::open().await?.store;
    let rows = store.restore(file).await.with_context(cannot_restore)?;
    note(&format!("Restored {} to {}", counted(rows as usize, "row"), store.location));
    Ok(ExitStatus::Success)
}
