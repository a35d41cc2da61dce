//! The folder that `--out` names. Writing to it replaces no input, and leaves no result of an earlier run among the new.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use crate::cli::terminal::note;
use crate::files::{check_output_folder, create_folder, read_text, write_file};
use crate::runs::analysis::OutputFile;

pub struct OutputFolder {
    path: PathBuf,
    /// Its `corrections.csv` if the command reads that, which then stays as it is.
    kept: Option<OutputFile>,
}

/// Whether both paths lead to one file, through whatever links.
fn is_same_file(first: &Path, second: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()));
    identity(first).is_some_and(|own| Some(own) == identity(second))
}

impl OutputFolder {
    /// Makes sure that every file could be written, and that none of them is among the command's `inputs`.
    pub fn checked(path: &Path, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        check_output_folder(path, OutputFile::ALL.iter().map(|file| file.name()))?;
        let is_input = |file: &OutputFile| inputs.iter().any(|input| is_same_file(input, &path.join(file.name())));
        let mut read = OutputFile::ALL.iter().copied().filter(is_input);
        if let Some(file) = read.find(|&file| file != OutputFile::Corrections) {
            bail!(
                "{} is an input, and the results would replace it: choose another folder (--out), or rename it",
                path.join(file.name()).display()
            );
        }
        Ok(Self { path: path.to_owned(), kept: Some(OutputFile::Corrections).filter(is_input) })
    }

    /// Writes each file that has a text, one at a time since they can be large. Returns their names.
    pub fn write(
        &self,
        text_of: impl Fn(OutputFile) -> anyhow::Result<Option<String>>,
    ) -> anyhow::Result<Vec<&'static str>> {
        create_folder(&self.path)?;
        let has_earlier_results = self.path.join(OutputFile::Predictions.name()).is_file();
        let mut written = Vec::new();
        for &file in OutputFile::ALL.iter().filter(|&&file| Some(file) != self.kept) {
            let path = self.path.join(file.name());
            if let Some(text) = text_of(file)? {
                if file == OutputFile::Corrections && has_other_lines(&path, &text) {
                    set_aside(&path)?;
                }
                write_file(&path, &text)?;
                written.push(file.name());
            } else if has_earlier_results && path.is_file() {
                set_aside(&path)?;
            }
        }
        Ok(written)
    }
}

/// Whether replacing the file with `text` would lose a line.
fn has_other_lines(path: &Path, text: &str) -> bool {
    let lines: HashSet<&str> = text.lines().collect();
    path.is_file() && !read_text(path).is_ok_and(|earlier| earlier.lines().all(|line| lines.contains(line)))
}

/// Renames the file, and does not delete it, since the user may have worked on it.
fn set_aside(path: &Path) -> anyhow::Result<()> {
    let numbered = (2..).map(|number: u32| format!("old{number}"));
    let mut new_paths = std::iter::once("old".to_owned()).chain(numbered).map(|suffix| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".{suffix}"));
        PathBuf::from(name)
    });
    let new_path = new_paths.find(|new_path| new_path.symlink_metadata().is_err()).unwrap_or_default();
    std::fs::rename(path, &new_path).with_context(|| format!("cannot rename {}", path.display()))?;
    note(&format!("Renamed {} to {}, because it is of earlier results.", path.display(), new_path.display()));
    Ok(())
}
