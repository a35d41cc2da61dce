//! `graphmoot modqa run`.

use std::sync::{Arc, Mutex};

use graphmoot_core::api::{BenchmarkSpec, DEFAULT_MAX_TOKENS, Progress, RunStatus};
use graphmoot_core::chat::Limits;
use graphmoot_core::modqa::Outcome;
use graphmoot_core::modqa::report::Filter;
use graphmoot_core::wording::counted;

use super::flags::SliceFlags;
use crate::cli::exit::ExitStatus;
use crate::cli::limit_flags::LimitFlags;
use crate::cli::runs::{exit_status, note_dropped_caps, stop_signal};
use crate::cli::sampling_flags::SamplingFlags;
use crate::cli::terminal::{Meter, note, say};
use crate::context::App;
use crate::models::download_notice;
use crate::runs::Observer;
use crate::runs::benchmark::{self, results};
use crate::worker::execute_in_foreground;

#[derive(clap::Args)]
pub struct Args {
    /// The model to ask, as provider/model, such as openai/gpt-4o or local/HuggingFaceTB/SmolLM3-3B
    #[arg(long, value_name = "SPEC")]
    model: String,
    /// Print the estimated tokens and cost, without calling the model
    #[arg(long)]
    estimate: bool,
    /// The most tokens that a reply may have, including reasoning
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TOKENS)]
    max_tokens: u32,
    /// Retry the items that ended in a service error
    #[arg(long)]
    retry_failed: bool,
    /// Repeat a run: each index makes a separate run, which asks the same items again
    #[arg(long, value_name = "INDEX", default_value_t = 0)]
    repeat: u32,
    #[command(flatten)]
    slice: SliceFlags,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let limits = args.limits.over(&Limits::default());
    let items = Arc::new(args.slice.into_items()?);
    let spec = BenchmarkSpec {
        model: args.model,
        slice: items.slice().clone(),
        max_tokens: args.max_tokens,
        sampling: args.sampling.params(),
        repeat: args.repeat,
        limits,
    };
    let app = App::open().await?;
    let spec = benchmark::complete(&app, spec)?;
    let quote = benchmark::quote_items(&app, &spec, items.clone()).await?;
    let estimate = quote.forecast.sentence(quote.price);
    if args.estimate {
        say(&estimate)?;
        return Ok(ExitStatus::Success);
    }
    if let Some(notice) = download_notice(&spec.model).await {
        note(&notice);
    }
    let request = benchmark::find_or_create(&app, spec, args.retry_failed).await?;
    items.save(&app.store).await?;
    // The run reads its own items back from the store, and they may be large.
    drop(items);
    note_dropped_caps(&app, &request).await?;
    let stop = stop_signal()?;
    let watcher = Arc::new(Watcher { meter: Meter::new(), estimate: Mutex::new(Some(estimate)) });
    let mut run = app.store.run(&request.run).await?;
    if run.status == RunStatus::Finished && !args.retry_failed {
        note(&format!(
            "Run {} has finished already. To ask every item anew, add --repeat 1, or a higher number.",
            run.id
        ));
    } else {
        run = execute_in_foreground(&app, request, &stop, watcher).await?;
    }
    let rows = app.store.rows(&run.id).await?;
    let count = |outcome| rows.iter().filter(|row| row.outcome == outcome).count();
    let correct = count(Outcome::Correct);
    let failed = count(Outcome::ServiceError);
    if rows.len() > failed {
        note(&format!(
            "{correct} of {} correct. For tables and figures: graphmoot modqa report {}",
            counted(rows.len() - failed, "graded item"),
            run.id
        ));
    }
    let cut = count(Outcome::Truncated);
    if cut > 0 {
        note(&format!("{} cut off. A higher --max-tokens gives the model more room.", counted(cut, "response")));
    }
    let refused = count(Outcome::Refused);
    if refused > 0 {
        note(&format!("{} refused by the model or its service.", counted(refused, "item")));
    }
    let empty = count(Outcome::Empty);
    if empty > 0 {
        note(&format!("{} came back empty.", counted(empty, "response")));
    }
    let failures = Filter { outcome: Some(Outcome::ServiceError), ..Filter::default() };
    if let Some(first) = results::item_page(&app, &run.id, &failures, 0, 1).await?.items.pop() {
        let cause = first.answered.response.error.unwrap_or_default();
        note(&format!("{} failed; --retry-failed asks again. The first: {cause}", counted(failed, "request")));
    }
    let code = exit_status(&run, &stop, "The same command resumes it.");
    say(&run.id)?;
    if failed > 0 && failed == rows.len() { code.map(|_| ExitStatus::Failure) } else { code }
}

struct Watcher {
    meter: Meter,
    /// Shown with the first progress, which is before any request and after the service has been reached.
    estimate: Mutex<Option<String>>,
}

impl Observer for Watcher {
    fn progress(&self, progress: &Progress) {
        if let Some(estimate) = self.estimate.lock().ok().and_then(|mut estimate| estimate.take()) {
            self.meter.note(&estimate);
        }
        self.meter.show(progress);
    }
}
