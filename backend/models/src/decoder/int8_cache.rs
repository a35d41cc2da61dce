//! A model's 8-bit matrices on disk, so that only its first start converts them.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use crate::checkpoint::Layers;
use crate::cpu::int8::Int8Matrix;

/// Raise it with any change to the bytes of an [`Int8Matrix`].
const FORMAT: u32 = 1;
/// A smaller matrix is converted as soon as it is read.
const MIN_BYTES: usize = 100_000;

pub(super) struct Int8Cache {
    /// `None` where the user has no cache folder.
    folder: Option<PathBuf>,
}

impl Int8Cache {
    pub fn of(weights: &[PathBuf]) -> Self {
        Self::under(dirs::cache_dir().map(|cache| cache.join("graphmoot/int8")), weights)
    }

    /// Weights that are written anew get another folder.
    fn under(root: Option<PathBuf>, weights: &[PathBuf]) -> Self {
        let version = |path: &PathBuf| {
            let file = path.metadata().ok()?;
            Some((path.canonicalize().ok()?, file.size(), file.mtime(), file.mtime_nsec()))
        };
        let versions: Option<Vec<_>> = weights.iter().map(version).collect();
        let name = versions.map(|versions| format!("{:.16x}", Sha256::digest(format!("{FORMAT} {versions:?}"))));
        Self { folder: root.zip(name).map(|(root, name)| root.join(name)) }
    }

    fn path(&self, layers: &Layers) -> Option<PathBuf> {
        let name = format!("{}-{}x{}", layers.name(), layers.output_count(), layers.inputs);
        Some(self.folder.as_ref()?.join(name))
    }

    pub fn read(&self, layers: &Layers) -> Option<Int8Matrix> {
        let file = File::open(self.path(layers)?).ok()?;
        Int8Matrix::read(file, layers.output_count() as usize, layers.inputs as usize).ok()
    }

    /// A full or read-only disk costs only the conversion at the next start, so it is no error.
    pub fn write(&self, layers: &Layers, matrix: &Int8Matrix) {
        let Some((folder, path)) = self.folder.as_ref().zip(self.path(layers)) else { return };
        let write = || -> std::io::Result<File> {
            std::fs::create_dir_all(folder)?;
            let mut part = tempfile::NamedTempFile::new_in(folder)?;
            part.write_all(matrix.bytes())?;
            part.as_file().sync_all()?;
            Ok(part.persist(path)?)
        };
        if matrix.bytes().len() >= MIN_BYTES {
            let _ = write();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_is_kept_until_its_weights_change_or_its_file_is_cut_short() {
        let root = tempfile::tempdir().unwrap();
        let weights = [root.path().join("model.safetensors")];
        let cache = || Int8Cache::under(Some(root.path().to_owned()), &weights);
        let layers = Layers::one("head", 400, 300);
        let matrix = Int8Matrix::of(&tch::Tensor::arange(120_000, tch::kind::FLOAT_CPU).view([300, 400]));
        std::fs::write(&weights[0], "first").unwrap();
        assert!(cache().read(&layers).is_none());

        cache().write(&layers, &matrix);
        assert!(cache().read(&layers).unwrap().bytes() == matrix.bytes());
        File::options().write(true).open(cache().path(&layers).unwrap()).unwrap().set_len(9000).unwrap();
        assert!(cache().read(&layers).is_none());

        cache().write(&layers, &matrix);
        std::fs::write(&weights[0], "tuned further").unwrap();
        assert!(cache().read(&layers).is_none());
    }
}
