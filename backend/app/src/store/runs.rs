//! Runs.

use futures::future::{OptionFuture, try_join_all};
use graphmoot_core::api::{Progress, Run, RunSpec, RunStatus};
use graphmoot_core::chat::Usage;
use graphmoot_core::names::Named;
use jiff::Timestamp;

use super::{FORMAT, QUEUE_HOLDER, Store, decode};
use crate::app::{Refusal, now_ms};

#[derive(sqlx::FromRow)]
struct RunRow {
    id: String,
    created: String,
    format: i64,
    spec: String,
    status: String,
    reason: Option<String>,
    progress: String,
    holder: Option<String>,
    lease_until: i64,
    stop_requested: i64,
    published: i64,
}

impl Store {
    async fn run_of(&self, row: RunRow) -> anyhow::Result<Run> {
        let unwritten = self.unwritten.lock().await.get(&row.id).map(|(_, reason, _)| reason.clone());
        let is_from_queue = row.holder.is_some_and(|holder| holder.starts_with(QUEUE_HOLDER));
        let (status, reason) = match RunStatus::from_name(&row.status)? {
            RunStatus::Running if unwritten.is_some() => (RunStatus::Failed, unwritten),
            RunStatus::Running if row.lease_until < now_ms() => match row.stop_requested {
                0 if is_from_queue => (RunStatus::Queued, None),
                2 => (RunStatus::Cancelled, None),
                _ => (RunStatus::Stopped, Some("its process ended".to_owned())),
            },
            status => (status, row.reason),
        };
        let spec = decode(row.format, &row.spec)?;
        let progress = decode(row.format, &row.progress)?;
        // While it is at work again, its progress and its errors could tell of the server's endpoints and paths.
        let is_published = row.published == 1 && status == RunStatus::Finished;
        Ok(Run { id: row.id, created: row.created, spec, status, reason, progress, is_published })
    }

    /// Adds a run that nothing is working on yet, unless its id exists.
    pub async fn add_run(&self, id: &str, spec: &RunSpec, created: Timestamp) -> anyhow::Result<()> {
        sqlx::query(
            "INSERT INTO runs (id, created, format, spec, status, progress, committed)
             VALUES ($1, $2, $3, $4, 'stopped', $5, $6) ON CONFLICT (id) DO NOTHING",
        )
        .bind(id)
        .bind(format!("{created:.3}"))
        .bind(FORMAT)
        .bind(serde_json::to_string(spec)?)
        .bind(serde_json::to_string(&Progress::default())?)
        .bind(serde_json::to_string(&Usage::default())?)
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn find_run(&self, id: &str) -> anyhow::Result<Option<Run>> {
        let row: Option<RunRow> =
            sqlx::query_as("SELECT * FROM runs WHERE id = $1").bind(id).fetch_optional(&self.pool).await?;
        OptionFuture::from(row.map(|row| self.run_of(row))).await.transpose()
    }

    pub async fn run(&self, id: &str) -> anyhow::Result<Run> {
        Ok(self.find_run(id).await?.ok_or_else(|| Refusal::NotFound(format!("there is no run {id:?}")))?)
    }

    /// The newest first.
    pub async fn runs(&self) -> anyhow::Result<Vec<Run>> {
        let rows: Vec<RunRow> =
            sqlx::query_as("SELECT * FROM runs ORDER BY created DESC, id").fetch_all(&self.pool).await?;
        try_join_all(rows.into_iter().map(|row| self.run_of(row))).await
    }

    pub async fn set_published(&self, id: &str, is_published: bool) -> anyhow::Result<()> {
        let query = sqlx::query("UPDATE runs SET published = $2 WHERE id = $1").bind(id).bind(i64::from(is_published));
        Ok(query.execute(&self.pool).await.map(drop)?)
    }

    /// Why a run cannot be taken, if it is cancelled.
    pub async fn check_not_cancelled(&self, id: &str) -> anyhow::Result<()> {
        match self.run(id).await?.status {
            RunStatus::Cancelled => {
                Err(Refusal::Conflict(format!("the run {id} was cancelled, and cannot be resumed")).into())
            }
            _ => Ok(()),
        }
    }

    pub async fn committed(&self, id: &str) -> anyhow::Result<Usage> {
        let query = sqlx::query_as("SELECT format, committed FROM runs WHERE id = $1").bind(id);
        let (format, committed): (i64, String) = query.fetch_one(&self.pool).await?;
        decode(format, &committed)
    }

    pub async fn set_committed(&self, id: &str, committed: Usage) -> anyhow::Result<()> {
        let mut transaction = self.writing_to(id).await?;
        let query = sqlx::query("UPDATE runs SET committed = $2 WHERE id = $1").bind(id);
        query.bind(serde_json::to_string(&committed)?).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}
