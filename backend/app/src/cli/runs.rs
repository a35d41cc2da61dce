//! Working on a run in the foreground, and exporting it.

use std::io::Write;

use graphmoot_core::api::{Run, RunSpec, RunStatus, StopCause};
use graphmoot_core::chat::Limits;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use super::exit::{ExitStatus, exit, with_recovery};
use super::terminal::note;
use crate::context::App;
use crate::runs::analysis::export;
use crate::store::RunRequest;

/// For an error in writing the results of several runs.
pub const RECOVERY: &str = "The finished runs are stored, so the same command, with any --out, does not repeat them.";

/// Is cancelled by Ctrl-C or SIGTERM. A second signal ends the process at once.
pub fn stop_signal() -> anyhow::Result<CancellationToken> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let stop = CancellationToken::new();
    let to_cancel = stop.clone();
    tokio::spawn(async move {
        loop {
            tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
            if to_cancel.is_cancelled() {
                exit(ExitStatus::Interrupted);
            }
            to_cancel.cancel();
        }
    });
    Ok(stop)
}

/// A command's caps replace those of the run that it resumes, so this says if it leaves one out.
pub async fn note_dropped_caps(app: &App, request: &RunRequest) -> anyhow::Result<()> {
    let stored = app.store.run(&request.run).await?;
    if stored.status == RunStatus::Finished && !request.retry_failed {
        return Ok(());
    }
    let Some((earlier, now)) = limits_of(&stored.spec).zip(limits_of(&request.spec)) else { return Ok(()) };
    let tokens = earlier.token_cap.filter(|_| now.token_cap.is_none()).map(|cap| format!("--cap-tokens {cap}"));
    let money = earlier.money_cap.filter(|_| now.money_cap.is_none()).map(|cap| format!("--cap-money {cap}"));
    for flag in [tokens, money].into_iter().flatten() {
        note(&format!("This run had {flag}. The command does not give that cap, so the run goes on without it."));
    }
    Ok(())
}

fn limits_of(spec: &RunSpec) -> Option<&Limits> {
    match spec {
        RunSpec::Analysis(spec) => Some(&spec.limits),
        RunSpec::Benchmark(spec) => Some(&spec.limits),
        RunSpec::Imported { .. } => None,
    }
}

/// A failed run becomes the command's error, and a stopped one gets a note. Both say how to go on.
pub fn exit_status(run: &Run, stop: &CancellationToken, how_to_resume: &str) -> anyhow::Result<ExitStatus> {
    let reason = run.reason.clone().unwrap_or_default();
    match run.status {
        RunStatus::Finished => Ok(ExitStatus::Success),
        RunStatus::Cancelled => Err(anyhow::anyhow!("the run {} was cancelled", run.id)),
        RunStatus::Failed if run.progress.done == 0 && run.progress.total == 0 => Err(anyhow::anyhow!(reason)),
        RunStatus::Failed => Err(with_recovery(reason, &format!("The work so far is stored. {how_to_resume}"))),
        _ => {
            let condition = match run.stop_cause {
                Some(StopCause::Cap) => " It needs a higher cap to go on.",
                Some(StopCause::ServiceLimit) => " It can go on once that limit has ended or been raised.",
                _ => "",
            };
            if let Some(progress) = run.unfinished_progress() {
                note(&progress);
            }
            note(&format!("The run stopped because {reason}.{condition} {how_to_resume}"));
            Ok(if stop.is_cancelled() { ExitStatus::Interrupted } else { ExitStatus::Paused })
        }
    }
}

pub async fn export(run: &str) -> anyhow::Result<ExitStatus> {
    let write =
        |line: String| std::future::ready(std::io::stdout().write_all(line.as_bytes()).map_err(anyhow::Error::from));
    let app = App::open().await?;
    export::write_lines(&app, run, write).await?;
    Ok(ExitStatus::Success)
}
