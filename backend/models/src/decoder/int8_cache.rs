//! A model's 8-bit matrices on disk, so that only its first start converts them.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::cpu::Int8Matrix;
use crate::files::StackedLayers;

/// Raise it with any change to the bytes of an [`Int8Matrix`].
const FORMAT: u32 = 1;
/// A smaller matrix is as quick to convert as to read, so it is not stored.
const MIN_BYTES: usize = 100_000;

pub(super) struct Int8Cache {
    /// `None` where the user has no cache folder.
    folder: Option<PathBuf>,
}

impl Int8Cache {
    pub fn for_weights(weights: &[PathBuf]) -> Self {
        Self::under(dirs::cache_dir().map(|cache| cache.join("graphmoot/int8")), weights)
    }

    fn under(root: Option<PathBuf>, weights: &[PathBuf]) -> Self {
        Self { folder: root.and_then(|root| Some(root.join(folder_name(weights)?))) }
    }

    fn path(&self, layers: &StackedLayers) -> Option<PathBuf> {
        let name = format!("{}-{}x{}", layers.first_name(), layers.output_count(), layers.inputs);
        Some(self.folder.as_ref()?.join(name))
    }

    pub fn read(&self, layers: &StackedLayers) -> Option<Int8Matrix> {
        let file = File::open(self.path(layers)?).ok()?;
        Int8Matrix::read(file, layers.output_count() as usize, layers.inputs as usize).ok()
    }

    /// A full or read-only disk costs only the conversion at the next start, so it is no error.
    pub fn write(&self, layers: &StackedLayers, matrix: &Int8Matrix) {
        if matrix.bytes().len() < MIN_BYTES {
            return;
        }
        if let Some(folder) = &self.folder
            && let Some(path) = self.path(layers)
        {
            let _ = write_through_temporary_file(folder, &path, matrix.bytes());
        }
    }
}

/// A hash of the files' paths, sizes and times, so that weights that are written anew get another folder.
fn folder_name(weights: &[PathBuf]) -> Option<String> {
    let mut versions = Vec::new();
    for path in weights {
        let file = path.metadata().ok()?;
        versions.push((path.canonicalize().ok()?, file.size(), file.mtime(), file.mtime_nsec()));
    }
    let hash = Sha256::digest(format!("{FORMAT} {versions:?}"));
    Some(format!("{hash:.16x}"))
}

/// The temporary file has a name of its own, since several processes may convert one model at once.
fn write_through_temporary_file(folder: &Path, path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut part = tempfile::NamedTempFile::new_in(folder)?;
    part.write_all(bytes)?;
    part.as_file().sync_all()?;
    part.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_is_kept_until_its_weights_change_or_its_file_is_cut_short() {
        let root = tempfile::tempdir().unwrap();
        let weights = [root.path().join("model.safetensors")];
        let cache = || Int8Cache::under(Some(root.path().to_owned()), &weights);
        let layers = StackedLayers::one("head", 400, 300);
        let matrix = Int8Matrix::from_floats(&tch::Tensor::arange(120_000, tch::kind::FLOAT_CPU).view([300, 400]));
        std::fs::write(&weights[0], "first").unwrap();
        assert!(cache().read(&layers).is_none());

        cache().write(&layers, &matrix);
        assert!(cache().read(&layers).unwrap().bytes() == matrix.bytes(), "the matrix was read back with other bytes");
        File::options().write(true).open(cache().path(&layers).unwrap()).unwrap().set_len(9000).unwrap();
        assert!(cache().read(&layers).is_none());

        cache().write(&layers, &matrix);
        std::fs::write(&weights[0], "tuned further").unwrap();
        assert!(cache().read(&layers).is_none());
    }
}
