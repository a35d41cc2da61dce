//! The lease by which one process at a time works on a run, and the queue's part in it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use graphmoot_core::api::{Progress, RunSpec, RunStatus};
use graphmoot_core::names::Named;
use sqlx::{Any, Transaction};

use super::Store;
use crate::app::now_ms;

/// A process that has been silent this long has lost its run.
pub const LEASE: Duration = Duration::from_secs(5);
/// A holder's name starts so if it took the run from the queue. A command's run is not taken over.
pub const QUEUE_HOLDER: char = 'q';
/// A run that exhausts the memory would otherwise kill one worker after another.
const MAX_DEATHS: i64 = 5;

/// By run, each ending that the database would not take, as when its disk is full: the holder, and the reason.
pub(super) type Unwritten = Arc<tokio::sync::Mutex<HashMap<String, (String, String, Progress)>>>;

#[derive(Debug, PartialEq, Eq)]
pub enum Standing {
    Held,
    AskedToStop,
    Lost,
}

fn lease_end_ms() -> i64 {
    now_ms() + LEASE.as_millis() as i64
}

impl Store {
    /// Hands the run to the job queue with this spec. Whether it was free to go.
    pub async fn queue_run(&self, id: &str, spec: &RunSpec) -> anyhow::Result<bool> {
        self.write_endings().await?;
        let query = sqlx::query(
            "UPDATE runs SET status = 'queued', reason = NULL, holder = NULL, stop_requested = 0, takeovers = 0, spec = $2
             WHERE id = $1 AND status NOT IN ('queued', 'cancelled') AND stop_requested <> 2 AND lease_until < $3",
        );
        Ok(query.bind(id).bind(serde_json::to_string(spec)?).bind(now_ms()).execute(&self.pool).await?.rows_affected()
            == 1)
    }

    pub async fn queued_runs(&self) -> anyhow::Result<Vec<String>> {
        Ok(sqlx::query_scalar("SELECT id FROM runs WHERE status = 'queued' ORDER BY created")
            .fetch_all(&self.pool)
            .await?)
    }

    /// Takes the run, to work on it with this spec. Whether it was free to take; for the queue, whether it was waiting.
    pub async fn claim_run(&self, id: &str, holder: &str, spec: &RunSpec) -> anyhow::Result<bool> {
        let query = sqlx::query(
            "UPDATE runs SET status = 'running', reason = NULL, stop_requested = 0, holder = $2, spec = $3, lease_until = $4
             WHERE id = $1 AND status <> 'cancelled' AND stop_requested <> 2 AND lease_until < $5 AND status LIKE $6",
        );
        let query = query.bind(id).bind(holder).bind(serde_json::to_string(spec)?).bind(lease_end_ms()).bind(now_ms());
        let status = if holder.starts_with(QUEUE_HOLDER) { "queued" } else { "%" };
        let is_claimed = query.bind(status).execute(&self.pool).await?.rows_affected() == 1;
        self.holders.lock().await.extend(is_claimed.then(|| (id.to_owned(), holder.to_owned())));
        Ok(is_claimed)
    }

    /// A transaction that has the run's row to itself. A process that stalled and lost the run is refused it.
    pub(super) async fn writing_to(&self, id: &str) -> anyhow::Result<Transaction<'static, Any>> {
        let holder = self.holders.lock().await.get(id).cloned();
        let mut transaction = self.pool.begin().await?;
        let lock = sqlx::query("UPDATE runs SET format = format WHERE id = $1 AND (holder = $2 OR $2 IS NULL)")
            .bind(id)
            .bind(holder);
        anyhow::ensure!(
            lock.execute(&mut *transaction).await?.rows_affected() == 1,
            "another process has taken over the run {id}"
        );
        Ok(transaction)
    }

    pub async fn renew_lease(&self, id: &str, holder: &str, progress: &Progress) -> anyhow::Result<Standing> {
        let query = sqlx::query_scalar(
            "UPDATE runs SET lease_until = $3, progress = $4 WHERE id = $1 AND holder = $2 RETURNING stop_requested",
        );
        let query = query.bind(id).bind(holder).bind(lease_end_ms()).bind(serde_json::to_string(progress)?);
        Ok(match query.fetch_all(&self.pool).await?[..] {
            [] => Standing::Lost,
            [0_i64] => Standing::Held,
            _ => Standing::AskedToStop,
        })
    }

    /// If this cannot be written, the run has failed: this process says so from memory until it can be.
    pub async fn release_run(
        &self,
        id: &str,
        holder: &str,
        status: RunStatus,
        reason: Option<String>,
        progress: Progress,
    ) {
        if let Err(error) = self.write_ending(id, holder, status, reason.as_deref(), &progress).await {
            let reason = reason.filter(|_| status == RunStatus::Failed).unwrap_or_else(|| format!("{error:#}"));
            self.unwritten.lock().await.insert(id.to_owned(), (holder.to_owned(), reason, progress));
        }
    }

    pub async fn write_ending(
        &self,
        id: &str,
        holder: &str,
        status: RunStatus,
        reason: Option<&str>,
        progress: &Progress,
    ) -> anyhow::Result<()> {
        let query = sqlx::query(
            "UPDATE runs SET reason = $4, progress = $5, holder = NULL, lease_until = 0,
             status = CASE WHEN stop_requested = 2 THEN 'cancelled' WHEN stop_requested = 1 AND $3 = 'queued' THEN 'stopped' ELSE $3 END
             WHERE id = $1 AND holder = $2",
        );
        self.holders.lock().await.retain(|run, own| run != id || own != holder);
        // PostgreSQL's text cannot hold a NUL, and a service's error can.
        let query =
            query.bind(id).bind(holder).bind(status.name()).bind(reason.map(|reason| reason.replace('\0', " ")));
        Ok(query.bind(serde_json::to_string(progress)?).execute(&self.pool).await.map(drop)?)
    }

    async fn write_endings(&self) -> anyhow::Result<()> {
        let endings = self.unwritten.lock().await.clone();
        for (id, (holder, reason, progress)) in endings {
            self.write_ending(&id, &holder, RunStatus::Failed, Some(&reason), &progress).await?;
            self.unwritten.lock().await.remove(&id);
        }
        Ok(())
    }

    /// Queues again the runs of other workers that have died, and returns them.
    pub async fn reclaim_runs(&self, own_name: &str) -> anyhow::Result<Vec<String>> {
        self.write_endings().await?;
        let query = sqlx::query_scalar(
            "UPDATE runs SET holder = NULL, takeovers = takeovers + 1,
             status = CASE WHEN takeovers + 1 < $4 THEN 'queued' ELSE 'failed' END,
             reason = CASE WHEN takeovers + 1 < $4 THEN NULL ELSE 'its worker died again and again, perhaps for lack of memory' END
             WHERE status = 'running' AND stop_requested = 0 AND lease_until < $1 AND holder LIKE $2 AND holder NOT LIKE $3 RETURNING id",
        );
        let query = query.bind(now_ms()).bind(format!("{QUEUE_HOLDER}%")).bind(format!("{own_name}%")).bind(MAX_DEATHS);
        Ok(query.fetch_all(&self.pool).await?)
    }

    pub async fn request_stop(&self, id: &str) -> anyhow::Result<()> {
        let query = sqlx::query(
            "UPDATE runs SET stop_requested = 1, status = CASE WHEN status = 'queued' THEN 'stopped' ELSE status END
             WHERE id = $1 AND stop_requested = 0",
        );
        Ok(query.bind(id).execute(&self.pool).await.map(drop)?)
    }

    /// A run that is being worked on is cancelled once its process lets go of it, which `stop_requested = 2` asks for.
    pub async fn request_cancel(&self, id: &str) -> anyhow::Result<()> {
        let query = sqlx::query(
            "UPDATE runs SET stop_requested = 2, status = CASE WHEN lease_until < $2 THEN 'cancelled' ELSE status END
             WHERE id = $1 AND status <> 'finished'",
        );
        Ok(query.bind(id).bind(now_ms()).execute(&self.pool).await.map(drop)?)
    }
}
