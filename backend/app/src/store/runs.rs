//! Adding and reading runs, and what each has spent.

use anyhow::bail;
use graphmoot_core::api::{Progress, Run, RunSpec, RunStatus};
use graphmoot_core::chat::Usage;
use jiff::Timestamp;

use super::database::{FORMAT, Store, decode};
use super::run_row::RunRow;
use crate::clock::now_ms;
use crate::lifecycle::RunState;
use crate::refusal::Refusal;

fn no_such_run(id: &str) -> Refusal {
    Refusal::NotFound(format!("there is no run {id:?}"))
}

impl Store {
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

    async fn find_run_row(&self, id: &str) -> anyhow::Result<Option<RunRow>> {
        Ok(sqlx::query_as("SELECT * FROM runs WHERE id = $1").bind(id).fetch_optional(&self.pool).await?)
    }

    pub(super) async fn run_row(&self, id: &str) -> anyhow::Result<RunRow> {
        Ok(self.find_run_row(id).await?.ok_or_else(|| no_such_run(id))?)
    }

    async fn run_of(&self, row: RunRow) -> anyhow::Result<Run> {
        let stored = row.state.state()?;
        let state = match self.unsaved_failures.lock().await.get(&row.id) {
            Some(failure) if stored.lease().is_some() => RunState::Failed(failure.reason.clone()),
            _ => stored.at(now_ms()),
        };
        Ok(Run {
            spec: decode(row.format, &row.spec)?,
            progress: decode(row.format, &row.progress)?,
            status: state.status(),
            reason: state.reason(),
            stop_cause: state.stop_cause(),
            // While it is at work again, its progress and its errors could name the server's endpoints and paths.
            is_published: row.published == 1 && state == RunState::Finished,
            id: row.id,
            created: row.created,
        })
    }

    pub async fn find_run(&self, id: &str) -> anyhow::Result<Option<Run>> {
        match self.find_run_row(id).await? {
            Some(row) => Ok(Some(self.run_of(row).await?)),
            None => Ok(None),
        }
    }

    pub async fn run(&self, id: &str) -> anyhow::Result<Run> {
        self.run_of(self.run_row(id).await?).await
    }

    /// The newest first.
    pub async fn runs(&self) -> anyhow::Result<Vec<Run>> {
        let query = sqlx::query_as("SELECT * FROM runs ORDER BY created DESC, id");
        let mut runs = Vec::new();
        for row in query.fetch_all(&self.pool).await? {
            runs.push(self.run_of(row).await?);
        }
        Ok(runs)
    }

    pub async fn set_published(&self, id: &str, is_published: bool) -> anyhow::Result<()> {
        let query = sqlx::query("UPDATE runs SET published = $2 WHERE id = $1");
        query.bind(id).bind(i64::from(is_published)).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn check_not_cancelled(&self, id: &str) -> anyhow::Result<()> {
        if self.run(id).await?.status == RunStatus::Cancelled {
            bail!(Refusal::Conflict(format!("the run {id} was cancelled, and cannot be resumed")));
        }
        Ok(())
    }

    /// The tokens that count against the run's cap: those used, and the most that its unanswered requests can use.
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
