//! `graphmoot tune`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use graphmoot_core::api::Progress;
use graphmoot_core::tuning::{Recipe, TuningState, loss_csv, loss_plot};
use graphmoot_core::wording::counted;

use crate::cli::exit::{ExitStatus, with_recovery};
use crate::cli::runs::stop_signal;
use crate::cli::terminal::{Meter, note, say};
use crate::context::App;
use crate::files::{check_output_folder, create_folder, write_file};
use crate::ids::fingerprint;
use crate::models::{AdapterJob, built_in};
use crate::tuning::{FORMAT, TUNING_RECORD, TuningRecord, read_corpus, read_record};

const CURVE_INTERVAL: Duration = Duration::from_secs(10);
/// The loss that is shown is the mean of this many steps.
const SMOOTHING: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The examples to train on: a folder from `graphmoot corpus`, or JSON Lines of chat messages, Alpaca records or
    /// GraphModQA items
    corpus: PathBuf,
    /// The folder for the adapter, its checkpoint and its loss curve. Repeat the command to resume
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The local model to adapt
    #[arg(long, value_name = "SPEC", default_value = built_in::SMALLEST)]
    model: String,
    /// How many passes to make over the corpus
    #[arg(long, value_name = "N", default_value_t = Recipe::default().epochs)]
    epochs: usize,
    /// How many examples each training step uses
    #[arg(long, value_name = "N", default_value_t = Recipe::default().batch_size)]
    batch_size: usize,
    /// The peak learning rate
    #[arg(long, value_name = "RATE", default_value_t = Recipe::default().learning_rate)]
    learning_rate: f64,
    /// The rank of the LoRA adapter's matrices
    #[arg(long, value_name = "N", default_value_t = Recipe::default().rank)]
    rank: usize,
    /// LoRA's alpha: the adapter's update is scaled by alpha / rank [default: twice the rank]
    #[arg(long, value_name = "N")]
    alpha: Option<usize>,
    /// Leave out examples that are longer than this many tokens
    #[arg(long, value_name = "N", default_value_t = Recipe::default().max_tokens)]
    max_tokens: usize,
    /// The random seed for the adapter's initial weights and the order of the examples
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let Args { out, epochs, batch_size, learning_rate, rank, max_tokens, seed, .. } = args;
    let alpha = args.alpha.unwrap_or(rank.saturating_mul(2));
    let recipe = Recipe { rank, alpha, learning_rate, epochs, batch_size, max_tokens, seed };
    recipe.check()?;
    check_output_folder(&out, [TUNING_RECORD, "loss.csv", "loss.svg"])?;
    let (examples, origin) = read_corpus(&args.corpus)?;
    let app = App::open().await?;
    let model = args.model;
    let name =
        model.strip_prefix("local/").with_context(|| format!("{model}: only a local/… model can be tuned here"))?;
    // The adapter must find its base from any working folder.
    let base = std::fs::canonicalize(name).map_or(name.to_owned(), |folder| folder.display().to_string());
    let record = TuningRecord { format: FORMAT, base, recipe, corpus: fingerprint(&examples)?, origin };
    let _claim = claim(&out, &record)?;

    let meter = Arc::new(Meter::new());
    let stop = stop_signal()?;
    let loading = meter.clone();
    let folder = out.clone();
    let mut started = None;
    let mut drawn = Instant::now();
    let should_continue = move |state: &TuningState| {
        let done = state.losses.len();
        let seconds = started.get_or_insert_with(Instant::now).elapsed().as_secs_f64();
        meter.show(&Progress::timed("Tuning", done, state.steps, seconds / (done - state.resumed_at) as f64));
        if drawn.elapsed() > CURVE_INTERVAL && done > 0 {
            drawn = Instant::now();
            meter.show_words("Loss", &format!("{:.3}", mean(&state.losses[done.saturating_sub(SMOOTHING)..])));
            // A fault is told by the last writing, and must not end the training.
            let _ = write_curve(&folder, &state.losses);
        }
        !stop.is_cancelled()
    };
    let job = AdapterJob { base: record.base, examples, recipe: record.recipe, folder: out.clone() };
    let tuning = app.models.torch.tune(job, Arc::new(move |progress| loading.show(&progress)), should_continue);
    let tuned = tuning.await.and_then(|state| write_curve(&out, &state.losses).map(|()| state));
    let state = match tuned {
        Err(error) if has_weights(&out).unwrap_or(false) => {
            return Err(with_recovery(error, "The same command resumes from the last checkpoint."));
        }
        tuned => tuned?,
    };
    if state.too_long > 0 {
        note(&format!(
            "Left out {} longer than --max-tokens or the model's window.",
            counted(state.too_long, "example")
        ));
    }
    if state.losses.len() < state.steps {
        note(&format!(
            "Stopped after {} of {}. The same command resumes.",
            state.losses.len(),
            counted(state.steps, "step")
        ));
        return Ok(ExitStatus::Interrupted);
    }
    let width = SMOOTHING.min(state.steps.div_ceil(2));
    let [first, last] = [&state.losses[..width], &state.losses[state.losses.len() - width..]].map(mean);
    say(&format!(
        "In {} the loss went from {first:.3} to {last:.3}; loss.svg has its curve.",
        counted(state.steps, "step")
    ))?;
    say(&format!("To use the adapter: --model local/{}", out.display()))?;
    Ok(ExitStatus::Success)
}

fn mean(losses: &[f64]) -> f64 {
    graphmoot_core::stats::mean_and_deviation(losses).0
}

/// Makes sure that the folder holds nothing but this tuning, and that no other process writes to it.
fn claim(folder: &Path, record: &TuningRecord) -> anyhow::Result<std::fs::File> {
    create_folder(folder)?;
    let path = folder.join(TUNING_RECORD);
    let name = folder.display();
    let lock = std::fs::File::open(folder).with_context(|| format!("cannot open {name}"))?;
    if let Err(std::fs::TryLockError::WouldBlock) = lock.try_lock() {
        bail!("another process is tuning in {name}");
    }
    if !has_weights(folder)? {
        write_file(&path, &(serde_json::to_string_pretty(record)? + "\n"))?;
        return Ok(lock);
    }
    match read_record::<TuningRecord>(&path)? {
        Some(earlier) if earlier == *record => Ok(lock),
        Some(_) => bail!(
            "{name} holds an adapter with another corpus, model or settings (see its {TUNING_RECORD}): choose another \
             --out"
        ),
        None => bail!("{name} holds weights that `tune` did not write: choose another --out"),
    }
}

fn has_weights(folder: &Path) -> std::io::Result<bool> {
    let is_weights = |entry: std::fs::DirEntry| entry.path().extension().is_some_and(|kind| kind == "safetensors");
    Ok(std::fs::read_dir(folder)?.flatten().any(is_weights))
}

fn write_curve(folder: &Path, losses: &[f64]) -> anyhow::Result<()> {
    write_file(&folder.join("loss.csv"), &loss_csv(losses))?;
    write_file(&folder.join("loss.svg"), &loss_plot(losses).svg())
}
