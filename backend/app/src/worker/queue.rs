//! The queue that tells worker processes which run to start, on apalis.
//!
//! A job holds only a run's id, and is done once a worker has tried to claim that run. From then on the run's lease
//! does the rest, so apalis has no long job to watch, and a duplicate job does no harm.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail};
use apalis::prelude::*;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use graphmoot_core::api::Run;
use serde::{Deserialize, Serialize};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode};
use sqlx::{PgPool, SqlitePool};
use tokio_util::sync::CancellationToken;

use crate::context::App;
use crate::files::lock_beside;
use crate::ids::short_id;
use crate::refusal::Refusal;
use crate::store::{Location, RunRequest, Store};

const NAME: &str = "runs.v1";
const MAX_QUEUED: usize = 100;
const POLL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Job {
    run: String,
}

#[derive(Clone)]
enum JobDatabase {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

/// apalis's two storages have the same methods, and share no trait that has them.
macro_rules! with_storage {
    ($database:expr, $storage:ident => $body:expr) => {
        match $database {
            JobDatabase::Sqlite(pool) => {
                let config = apalis_sqlite::Config::default().queue(NAME).batch_size(1);
                let $storage = SqliteStorage::new(pool).with_config(config);
                $body
            }
            JobDatabase::Postgres(pool) => {
                let config = apalis_postgres::Config::default().queue(NAME).batch_size(1);
                let $storage = PostgresStorage::new(pool).with_config(config);
                $body
            }
        }
    };
}

#[derive(Clone)]
pub struct Queue {
    store: Store,
    jobs: JobDatabase,
}

impl Queue {
    pub async fn open(app: &App) -> anyhow::Result<Self> {
        let jobs = match &app.store.location {
            Location::Postgres(url) => open_postgres(url.as_str()).await,
            // A file of its own, since apalis turns `synchronous` off.
            Location::Sqlite(_) => open_sqlite(&app.home.join("jobs.db")).await,
        };
        Ok(Self { store: app.store.clone(), jobs: jobs.context("cannot open the job queue")? })
    }

    pub async fn submit(&self, request: RunRequest) -> anyhow::Result<Run> {
        let run = &request.run;
        if self.store.queued_runs().await?.len() >= MAX_QUEUED {
            bail!(Refusal::TooMany(format!("{MAX_QUEUED} runs are waiting, which is the limit: resume {run} later")));
        }
        if !self.store.enqueue_run(&request).await? {
            self.store.check_not_cancelled(run).await?;
            bail!(Refusal::Conflict(format!("the run {run} is already going")));
        }
        self.push(run).await?;
        self.store.run(run).await
    }

    pub(super) async fn push(&self, run: &str) -> anyhow::Result<()> {
        let job = Job { run: run.to_owned() };
        with_storage!(&self.jobs, storage => {
            let mut storage = storage;
            Ok(storage.push(job).await?)
        })
    }

    /// Calls `start` with each job's run, one at a time, until `shutdown`.
    pub(super) async fn consume<Starting: Future<Output = ()> + Send + 'static>(
        &self,
        start: impl Fn(String) -> Starting + Clone + Send + Sync + 'static,
        shutdown: CancellationToken,
    ) -> anyhow::Result<()> {
        let handle = move |job: Job| start(job.run);
        let until = async move {
            shutdown.cancelled().await;
            Ok::<_, std::io::Error>(())
        };
        // apalis refuses a name while an earlier worker of that name still counts as alive.
        let worker = WorkerBuilder::new(short_id('w'));
        with_storage!(&self.jobs, storage => {
            let backend = storage.poll_with_interval(POLL_INTERVAL);
            Ok(worker.backend(backend).concurrency(1).build(handle).run_until(until).await?)
        })
    }
}

async fn open_postgres(url: &str) -> anyhow::Result<JobDatabase> {
    let pool = PgPool::connect(url).await?;
    PostgresStorage::setup(&pool).await?;
    Ok(JobDatabase::Postgres(pool))
}

async fn open_sqlite(path: &Path) -> anyhow::Result<JobDatabase> {
    let _lock = lock_beside(path)?;
    let options =
        SqliteConnectOptions::new().filename(path).create_if_missing(true).journal_mode(SqliteJournalMode::Wal);
    let pool = SqlitePool::connect_with(options).await?;
    SqliteStorage::setup(&pool).await?;
    Ok(JobDatabase::Sqlite(pool))
}
