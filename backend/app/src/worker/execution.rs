//! Executes one run: claims it, keeps its lease alive, and records how it ended.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use anyhow::{anyhow, bail};
use futures::FutureExt;
use graphmoot_core::api::{Progress, Run, RunSpec, StopCause};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::asking::stop_reason;
use crate::context::App;
use crate::lifecycle::{Ending, HEARTBEAT, Holder, HolderKind, LEASE, Stop};
use crate::refusal::Refusal;
use crate::runs::{Observer, RunContext, analysis, benchmark, service_addresses};
use crate::store::{LeaseStatus, RunRequest, Store};

/// Returns the run as it stands afterwards. That it failed is in its status, and is no error of this function.
pub async fn execute_in_foreground(
    app: &App,
    request: RunRequest,
    stop: &CancellationToken,
    observer: Arc<dyn Observer>,
) -> anyhow::Result<Run> {
    service_addresses::check_resumable(app, &request.run).await?;
    let holder = Holder::new(HolderKind::Command);
    // A process that was killed a moment ago holds the run until its lease expires.
    let deadline = Instant::now() + LEASE + HEARTBEAT;
    while app.store.claim_run(&request.run, &holder, Some(&request)).await?.is_none() {
        app.store.check_not_cancelled(&request.run).await?;
        if Instant::now() > deadline {
            bail!(Refusal::Conflict(format!("another process is working on the run {}", request.run)));
        }
        tokio::time::sleep(HEARTBEAT / 4).await;
    }
    execute(app, &request, &holder, stop, observer).await
}

/// Executes a run that `holder` has claimed. `shutdown` is the whole process's signal to stop.
pub(super) async fn execute(
    app: &App,
    request: &RunRequest,
    holder: &Holder,
    shutdown: &CancellationToken,
    observer: Arc<dyn Observer>,
) -> anyhow::Result<Run> {
    let run = request.run.as_str();
    let earlier_progress = app.store.run(run).await.map(|run| run.progress).unwrap_or_default();
    let (progress_sender, progress) = watch::channel(earlier_progress);
    let progress_observer = observer.clone();
    let on_progress = Arc::new(move |update: Progress| {
        progress_observer.progress(&update);
        progress_sender.send_replace(update);
    });
    let context = RunContext { app, run, stop: shutdown.child_token(), on_progress, observer: &*observer };

    // In a task of its own, so that long computation in the run does not delay it.
    let mut heartbeat = JoinSet::new();
    heartbeat.spawn(keep_lease(
        app.store.clone(),
        run.to_owned(),
        holder.clone(),
        progress.clone(),
        context.stop.clone(),
    ));
    let result = tokio::select! {
        result = work(&context, request) => result,
        _ = heartbeat.join_next() => {
            bail!(Refusal::Conflict(format!("another process has taken over the run {run}")))
        }
    };
    heartbeat.abort_all();

    let others_can_go_on = holder.kind == HolderKind::Worker && app.store.is_shared();
    let ending = match ending_of(result) {
        Ending::Stopped(_) if shutdown.is_cancelled() && others_can_go_on => Ending::HandedBack,
        ending => ending,
    };
    let last_progress = Progress { seconds_left: None, ..progress.borrow().clone() };
    app.store.release_run(run, holder, ending, last_progress).await;
    app.store.run(run).await
}

/// A panic fails the run, which would otherwise be taken for a dead worker's and tried again.
async fn work(context: &RunContext<'_>, request: &RunRequest) -> anyhow::Result<()> {
    let working = async {
        service_addresses::record(context.app, context.run, &request.spec).await?;
        match &request.spec {
            RunSpec::Analysis(spec) => analysis::execute(context, spec).await,
            RunSpec::Benchmark(spec) => benchmark::execute(context, spec, request.retry_failed).await,
            RunSpec::Imported { .. } => Ok(()),
        }
    };
    let result = AssertUnwindSafe(working).catch_unwind().await;
    result.unwrap_or_else(|_| Err(anyhow!("Graphmoot has a bug, and its log has the place")))
}

fn ending_of(result: anyhow::Result<()>) -> Ending {
    let Err(error) = result else { return Ending::Finished };
    match error.downcast_ref::<StopCause>().zip(stop_reason(&error)) {
        Some((&cause, reason)) => {
            if cause == StopCause::ServiceLimit {
                // The run keeps only the cause, and the service's words may say when its limit ends.
                tracing::warn!("{error}");
            }
            Ending::Stopped(Stop { cause, reason })
        }
        None => Ending::Failed(format!("{error:#}")),
    }
}

/// The heartbeat. It stores the latest progress, passes on a request to stop, and ends only if the lease is lost.
async fn keep_lease(
    store: Store,
    run: String,
    holder: Holder,
    progress: watch::Receiver<Progress>,
    stop: CancellationToken,
) {
    loop {
        tokio::time::sleep(HEARTBEAT).await;
        let latest = progress.borrow().clone();
        match store.renew_lease(&run, &holder, &latest).await {
            Ok(LeaseStatus::Held) => {}
            Ok(LeaseStatus::AskedToStop) => stop.cancel(),
            Ok(LeaseStatus::Lost) => return,
            Err(error) => tracing::warn!("cannot renew the lease on {run}: {error:#}"),
        }
    }
}
