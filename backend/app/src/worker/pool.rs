//! A worker process: executes several queued runs at once, and takes over those of workers that have died.

use std::sync::Arc;
use std::time::Duration;

use graphmoot_core::api::{Run, RunStatus};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;

use super::execution::execute;
use super::queue::Queue;
use crate::context::App;
use crate::lifecycle::{Holder, HolderKind};
use crate::runs::Unobserved;

pub const RUNS_AT_ONCE: u16 = 4;
const SWEEP_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone)]
struct Pool {
    app: Arc<App>,
    queue: Queue,
    /// One permit for each run that this process may still start.
    slots: Arc<Semaphore>,
    shutdown: CancellationToken,
}

/// Keeps going through faults of the database. At `shutdown` it stops its runs, and returns once they have stopped.
pub async fn work_on_queue(app: Arc<App>, queue: Queue, runs_at_once: u16, shutdown: CancellationToken) {
    let slots = Arc::new(Semaphore::new(runs_at_once.into()));
    let pool = Pool { app, queue, slots, shutdown };
    while !pool.shutdown.is_cancelled() {
        let starter = pool.clone();
        let start = move |run| starter.clone().start(run);
        let result = tokio::select! {
            result = pool.queue.consume(start, pool.shutdown.clone()) => result,
            result = pool.sweep() => result,
        };
        if let Err(error) = result {
            tracing::warn!("the queue cannot be read, and will be tried again: {error:#}");
            pool.shutdown.run_until_cancelled(tokio::time::sleep(SWEEP_INTERVAL)).await;
        }
    }
    let _all_slots = pool.slots.acquire_many(runs_at_once.into()).await;
}

impl Pool {
    /// Queues the runs of dead workers again. While there is room it also pushes a job for each waiting run, since the
    /// first job may have been lost with a process, or may wait at a worker that is full.
    async fn sweep(&self) -> anyhow::Result<()> {
        loop {
            let taken_over = self.app.store.take_over_runs().await?;
            self.app.metrics.takeovers.inc_by(taken_over.len() as u64);
            let waiting = self.app.store.queued_runs().await?;
            for run in waiting.iter().take(self.slots.available_permits()) {
                self.queue.push(run).await?;
            }
            tokio::time::sleep(SWEEP_INTERVAL).await;
        }
    }

    /// Waits for a free slot. The run gets a task of its own, which outlasts a fault of the queue.
    async fn start(self, run: String) {
        let free_slot = self.slots.clone().acquire_owned();
        let Some(Ok(slot)) = self.shutdown.run_until_cancelled(free_slot).await else { return };
        tokio::spawn(async move {
            if let Err(error) = self.claim_and_execute(&run, slot).await {
                tracing::error!(run, "{error:#}");
            }
        });
    }

    async fn claim_and_execute(&self, run: &str, _slot: OwnedSemaphorePermit) -> anyhow::Result<()> {
        let holder = Holder::new(HolderKind::Worker);
        let Some(request) = self.app.store.claim_run(run, &holder, None).await? else { return Ok(()) };
        tracing::info!(run, "run started");
        let Run { status, reason, .. } =
            execute(&self.app, &request, &holder, &self.shutdown, Arc::new(Unobserved)).await?;
        tracing::info!(run, %status, reason, "run ended");
        self.app.metrics.runs_ended.get_or_create(&vec![("status", status.to_string())]).inc();
        if status == RunStatus::Queued {
            self.queue.push(run).await?;
        }
        Ok(())
    }
}
