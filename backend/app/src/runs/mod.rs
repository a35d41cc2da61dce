//! Works on a run: takes its lease, keeps it alive, and records how it ended.

pub mod analysis;
pub mod asking;
pub mod benchmark;
pub mod importing;
pub mod recordings;
pub mod report_page;
pub mod results;
pub mod spending;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use graphmoot_core::api::{Progress, Run, RunSpec, RunStatus};
use graphmoot_core::gmagent::{AnalysisState, Event};
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::app::{App, Refusal};
use crate::models::OnProgress;
use crate::store::{LEASE, QUEUE_HOLDER, Standing, Store};

const HEARTBEAT: Duration = Duration::from_millis(400);
const DEFAULT_CONCURRENCY: usize = 4;
const ASKED_TO_STOP: &str = "it was asked to stop";

/// Whoever watches a run from inside its process. Others read the store.
pub trait Observer: Send + Sync {
    fn progress(&self, _progress: &Progress) {}

    /// Called once the event is stored and applied.
    fn event(&self, _event: &Event, _state: &AnalysisState) {}
}

pub struct Unobserved;

impl Observer for Unobserved {}

#[derive(Clone)]
pub struct Order {
    pub run: String,
    pub spec: RunSpec,
    pub retry_failed: bool,
}

enum Ending {
    Finished,
    Stopped(String),
}

/// A run that this process holds.
struct Work<'a> {
    app: &'a App,
    run: &'a str,
    stop: CancellationToken,
    report: OnProgress,
    observer: &'a dyn Observer,
}

pub fn new_id(prefix: char) -> String {
    format!("{prefix}-{}", &crate::app::random_id()[..10])
}

/// Returns the run as it stands afterwards. That it failed is in its status, and is no error of this function.
pub async fn work_on(
    app: &App,
    order: Order,
    stop: &CancellationToken,
    observer: Arc<dyn Observer>,
) -> anyhow::Result<Run> {
    let holder = new_id('p');
    // A process that was killed a moment ago still seems to hold the run.
    let patience = Instant::now() + LEASE + HEARTBEAT;
    while !app.store.claim_run(&order.run, &holder, &order.spec).await? {
        app.store.check_not_cancelled(&order.run).await?;
        if Instant::now() > patience {
            return Err(Refusal::Conflict(format!("another process is working on the run {}", order.run)).into());
        }
        tokio::time::sleep(HEARTBEAT / 4).await;
    }
    hold(app, &order, &holder, stop, observer).await
}

/// Does nothing unless the run is still waiting. `worker` is the start of the holder's name.
pub async fn work_from_queue(app: &App, order: Order, worker: &str, stop: &CancellationToken) -> anyhow::Result<()> {
    let holder = worker.to_owned() + &new_id('-');
    if app.store.claim_run(&order.run, &holder, &order.spec).await? {
        tracing::info!(run = order.run, "run started");
        let Run { id, status, reason, .. } = hold(app, &order, &holder, stop, Arc::new(Unobserved)).await?;
        tracing::info!(run = id, %status, reason, "run ended");
        app.metrics.runs_ended.get_or_create(&vec![("status", status.to_string())]).inc();
    }
    Ok(())
}

async fn hold(
    app: &App,
    order: &Order,
    holder: &str,
    stop: &CancellationToken,
    observer: Arc<dyn Observer>,
) -> anyhow::Result<Run> {
    let (progress, latest) =
        watch::channel(app.store.run(&order.run).await.map(|run| run.progress).unwrap_or_default());
    let watcher = observer.clone();
    let report = Arc::new(move |update: Progress| {
        watcher.progress(&update);
        progress.send_replace(update);
    });
    let work = Work { app, run: &order.run, stop: stop.child_token(), report, observer: &*observer };
    let mut heartbeat = tokio::spawn(keep_lease(
        app.store.clone(),
        order.run.clone(),
        holder.to_owned(),
        latest.clone(),
        work.stop.clone(),
    ));
    let working = async {
        match &order.spec {
            RunSpec::Analysis(spec) => analysis::work_on(&work, spec).await,
            RunSpec::Benchmark(spec) => benchmark::work_on(&work, spec, order.retry_failed).await,
            RunSpec::Imported { .. } => Ok(Ending::Finished),
        }
    };
    let ending = tokio::select! {
        // A run whose task has ended must not keep its lease.
        ending = AssertUnwindSafe(working).catch_unwind() => ending.unwrap_or_else(|_| Err(anyhow::anyhow!("Graphmoot has a bug, and its log has the place"))),
        _ = &mut heartbeat => return Err(Refusal::Conflict(format!("another process has taken over the run {}", order.run)).into()),
    };
    heartbeat.abort();
    let (status, reason) = match ending {
        Ok(Ending::Finished) => (RunStatus::Finished, None),
        // A worker that is shut down leaves its runs to the others.
        Ok(Ending::Stopped(_)) if stop.is_cancelled() && holder.starts_with(QUEUE_HOLDER) && app.store.is_shared() => {
            (RunStatus::Queued, None)
        }
        Ok(Ending::Stopped(reason)) => (RunStatus::Stopped, Some(reason)),
        Err(error) => (RunStatus::Failed, Some(format!("{error:#}"))),
    };
    let progress = Progress { seconds_left: None, ..latest.borrow().clone() };
    app.store.release_run(&order.run, holder, status, reason, progress).await;
    app.store.run(&order.run).await
}

/// Ends only if the lease is lost.
async fn keep_lease(
    store: Store,
    run: String,
    holder: String,
    latest: watch::Receiver<Progress>,
    stop: CancellationToken,
) {
    loop {
        tokio::time::sleep(HEARTBEAT).await;
        let progress = latest.borrow().clone();
        match store.renew_lease(&run, &holder, &progress).await {
            Ok(Standing::Held) => {}
            Ok(Standing::AskedToStop) => stop.cancel(),
            Ok(Standing::Lost) => return,
            Err(error) => tracing::warn!("cannot renew the lease on {run}: {error:#}"),
        }
    }
}
