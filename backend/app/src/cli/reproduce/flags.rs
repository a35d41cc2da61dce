//! The flags that both papers take.

use std::path::PathBuf;

use crate::cli::limit_flags::LimitFlags;
use crate::cli::sampling_flags::SamplingFlags;
use crate::cli::terminal::{note, say_lines};
use crate::files::check_output_folder;
use crate::models::download_notice;
use crate::reproduction::REPORT_FILE;

#[derive(clap::Args)]
pub struct ReproduceFlags {
    /// The model to ask, as provider/model, such as openai/gpt-4o or local/HuggingFaceTB/SmolLM3-3B
    #[arg(long, value_name = "SPEC")]
    pub model: String,
    /// The folder for report.html, the tables as CSV and LaTeX, and the figures
    #[arg(long, value_name = "DIR", required_unless_present = "estimate")]
    out: Option<PathBuf>,
    /// Run a small version, to try the model and see the report
    #[arg(long)]
    pub quick: bool,
    /// Print the estimated tokens and cost, without calling the model
    #[arg(long)]
    estimate: bool,
    #[command(flatten)]
    pub sampling: SamplingFlags,
    #[command(flatten)]
    pub limits: LimitFlags,
}

impl ReproduceFlags {
    /// Makes sure that the report could be written there. `None` if only the estimate is wanted.
    pub fn checked_folder(&self) -> anyhow::Result<Option<&PathBuf>> {
        let Some(folder) = self.out.as_ref().filter(|_| !self.estimate) else { return Ok(None) };
        check_output_folder(folder, [REPORT_FILE])?;
        Ok(Some(folder))
    }

    /// The estimate is the command's result under `--estimate`, and otherwise a note.
    pub async fn show_estimate(&self, sentences: &[String]) -> std::io::Result<()> {
        if self.estimate {
            return say_lines(sentences);
        }
        for sentence in sentences.iter().chain(&download_notice(&self.model).await) {
            note(sentence);
        }
        Ok(())
    }
}
