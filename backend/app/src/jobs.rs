//! The queue of runs, on apalis. The store says what is to be done; a job only tells a worker to look, so a second does no harm.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use apalis::prelude::*;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use graphmoot_core::api::{Run, RunStatus};
use serde::{Deserialize, Serialize};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode};
use sqlx::{PgPool, SqlitePool};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::app::{App, Refusal};
use crate::runs::{Order, new_id, work_from_queue};
use crate::store::{Location, QUEUE_HOLDER, lock_beside};

pub const RUNS_AT_ONCE: u16 = 4;
const MAX_QUEUED: usize = 100;
const POLL_INTERVAL: Duration = Duration::from_millis(250);
const HEARTBEAT: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct RunJob {
    run: String,
    retry_failed: bool,
}

#[derive(Clone)]
enum Queue {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

/// The two storages have the same methods, and share no trait that has them.
macro_rules! with_storage {
    ($queue:expr, $storage:ident => $body:expr) => {
        match $queue {
            Queue::Sqlite(pool) => with_storage!(SqliteStorage::new(pool), apalis_sqlite, $storage, $body),
            Queue::Postgres(pool) => with_storage!(PostgresStorage::new(pool), apalis_postgres, $storage, $body),
        }
    };
    ($new:expr, $library:ident, $storage:ident, $body:expr) => {{
        let config = $library::Config::default().queue("runs.v1").batch_size(1);
        let $storage = $new.with_config(config.heartbeat_interval(HEARTBEAT).missed_heartbeats(5));
        $body
    }};
}

#[derive(Clone)]
pub struct Jobs {
    app: Arc<App>,
    queue: Queue,
}

impl Jobs {
    pub async fn open(app: Arc<App>) -> anyhow::Result<Self> {
        let queue = async {
            anyhow::Ok(match &app.store.location {
                Location::Postgres(url) => {
                    let pool = PgPool::connect(url.as_str()).await?;
                    PostgresStorage::setup(&pool).await.map(|()| Queue::Postgres(pool))?
                }
                Location::Sqlite(_) => {
                    // A file of its own, since apalis turns `synchronous` off.
                    let path = app.home.join("jobs.db");
                    let _lock = lock_beside(&path)?;
                    let options = SqliteConnectOptions::new().filename(path);
                    let pool =
                        SqlitePool::connect_with(options.create_if_missing(true).journal_mode(SqliteJournalMode::Wal))
                            .await?;
                    SqliteStorage::setup(&pool).await.map(|()| Queue::Sqlite(pool))?
                }
            })
        };
        Ok(Self { queue: queue.await.context("cannot open the job queue")?, app })
    }

    pub async fn submit(&self, order: Order) -> anyhow::Result<Run> {
        let store = &self.app.store;
        let run = &order.run;
        if store.queued_runs().await?.len() >= MAX_QUEUED {
            Err(Refusal::TooMany(format!("{MAX_QUEUED} runs are waiting, which is the limit: resume {run} later")))?;
        }
        if !store.queue_run(run, &order.spec).await? {
            store.check_not_cancelled(run).await?;
            Err(Refusal::Conflict(format!("the run {run} is already going")))?;
        }
        self.push(run, order.retry_failed).await?;
        store.run(run).await
    }

    async fn push(&self, run: &str, retry_failed: bool) -> anyhow::Result<()> {
        let job = RunJob { run: run.to_owned(), retry_failed };
        with_storage!(&self.queue, storage => Ok({ storage }.push(job).await?))
    }

    /// Works through the queue, whatever befalls the database. At `shutdown` the runs in hand are let go, and this returns.
    pub async fn work(self, at_once: u16, shutdown: CancellationToken) {
        let name = new_id(QUEUE_HOLDER);
        let places = Arc::new(Semaphore::new(at_once.into()));
        while !shutdown.is_cancelled() {
            let ended = tokio::select! {
                ended = self.take_jobs(&name, at_once, &places, &shutdown) => ended,
                ended = self.reclaim(&name, &places) => ended,
            };
            if let Err(error) = ended {
                tracing::warn!("the queue cannot be read, and will be tried again: {error:#}");
                shutdown.run_until_cancelled(tokio::time::sleep(HEARTBEAT)).await;
            }
        }
        let _all_done = places.acquire_many(at_once.into()).await;
    }

    /// Also pushes a job for what waits while this worker has room: a process may have died before it pushed one.
    async fn reclaim(&self, name: &str, places: &Semaphore) -> anyhow::Result<()> {
        loop {
            let reclaimed = self.app.store.reclaim_runs(name).await?;
            self.app.metrics.takeovers.inc_by(reclaimed.len() as u64);
            let waiting = self.app.store.queued_runs().await?.into_iter().take(places.available_permits());
            for run in reclaimed.into_iter().chain(waiting).collect::<BTreeSet<_>>() {
                self.push(&run, false).await?;
            }
            tokio::time::sleep(HEARTBEAT).await;
        }
    }

    async fn take_jobs(
        &self,
        name: &str,
        at_once: u16,
        places: &Arc<Semaphore>,
        shutdown: &CancellationToken,
    ) -> anyhow::Result<()> {
        let shared = (self.clone(), name.to_owned(), places.clone(), shutdown.clone());
        let handle = move |job: RunJob| {
            let (jobs, name, places, stop) = shared.clone();
            // A task of its own outlasts a failure of the queue. How a run ended is in the store, so apalis never retries one.
            let task = tokio::spawn(async move {
                let _place = places.acquire().await;
                if let Err(error) = jobs.take(&job, &name, &stop).await {
                    tracing::error!(run = job.run, "{error:#}");
                }
            });
            async move { drop(task.await) }
        };
        let stop = shutdown.clone();
        let until = async move {
            stop.cancelled().await;
            Ok::<_, std::io::Error>(())
        };
        // A name is refused while an earlier worker that bore it still counts as alive.
        let worker = WorkerBuilder::new(new_id('w'));
        with_storage!(&self.queue, storage => {
            let queue = storage.poll_with_interval(POLL_INTERVAL);
            Ok(worker.backend(queue).concurrency(at_once.into()).build(handle).run_until(until).await?)
        })
    }

    async fn take(&self, job: &RunJob, name: &str, stop: &CancellationToken) -> anyhow::Result<()> {
        let Run { id, spec, .. } = self.app.store.run(&job.run).await?;
        if !stop.is_cancelled() {
            work_from_queue(&self.app, Order { run: id, spec, retry_failed: job.retry_failed }, name, stop).await?;
        }
        if stop.is_cancelled() && self.app.store.run(&job.run).await?.status == RunStatus::Queued {
            self.push(&job.run, job.retry_failed).await?;
        }
        Ok(())
    }
}
