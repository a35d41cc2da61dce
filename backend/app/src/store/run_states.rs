//! Stores the transitions of a run's state. Processes meet only here, so any of them can stop or take over any run.

use anyhow::ensure;
use graphmoot_core::api::{Progress, RunSpec};
use sqlx::{Any, Transaction};

use super::database::{Store, UnsavedFailure, decode};
use super::run_row::{RunRow, StateColumns};
use crate::clock::now_ms;
use crate::lifecycle::{Ending, Holder, RunState, StopRequest, Transition};

/// What a user asks to have done. It is stored with the run, so a worker that takes the run over does the same.
#[derive(Clone)]
pub struct RunRequest {
    pub run: String,
    pub spec: RunSpec,
    /// Ask again the items that ended in a service error. A failed run does so whatever this says.
    pub retry_failed: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum LeaseStatus {
    Held,
    AskedToStop,
    Lost,
}

/// What is stored together with a transition.
#[derive(Clone, Copy, Default)]
struct Attached<'a> {
    request: Option<&'a RunRequest>,
    progress: Option<&'a Progress>,
}

impl<'a> Attached<'a> {
    fn request(request: &'a RunRequest) -> Self {
        Self { request: Some(request), progress: None }
    }

    fn progress(progress: &'a Progress) -> Self {
        Self { request: None, progress: Some(progress) }
    }
}

impl Store {
    /// Returns false if the run is already going, or is cancelled.
    pub async fn enqueue_run(&self, request: &RunRequest) -> anyhow::Result<bool> {
        self.save_failures().await?;
        let queued = self.transition(&request.run, Transition::Enqueue, Attached::request(request)).await?;
        Ok(queued.is_some())
    }

    /// The oldest first.
    pub async fn queued_runs(&self) -> anyhow::Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT id FROM runs WHERE status = 'queued' ORDER BY created");
        Ok(query.fetch_all(&self.pool).await?)
    }

    /// Returns what is to be done, or `None` if the run is not free for this holder.
    ///
    /// A command brings its own `request`. A worker does what was asked when the run was queued.
    pub async fn claim_run(
        &self,
        run: &str,
        holder: &Holder,
        request: Option<&RunRequest>,
    ) -> anyhow::Result<Option<RunRequest>> {
        let attached = Attached { request, progress: None };
        if self.transition(run, Transition::Claim(holder.clone()), attached).await?.is_none() {
            return Ok(None);
        }
        let RunRow { id, format, spec, retry_failed, .. } = self.run_row(run).await?;
        let request = RunRequest { run: id, spec: decode(format, &spec)?, retry_failed: retry_failed == 1 };
        self.holders.lock().await.insert(run.to_owned(), holder.clone());
        Ok(Some(request))
    }

    pub async fn renew_lease(&self, run: &str, holder: &Holder, progress: &Progress) -> anyhow::Result<LeaseStatus> {
        let renewed = self.transition(run, Transition::Renew(holder.clone()), Attached::progress(progress)).await?;
        Ok(match renewed.as_ref().and_then(RunState::lease) {
            None => LeaseStatus::Lost,
            Some(lease) if lease.stop_request.is_some() => LeaseStatus::AskedToStop,
            Some(_) => LeaseStatus::Held,
        })
    }

    pub async fn save_ending(
        &self,
        run: &str,
        holder: &Holder,
        ending: Ending,
        progress: &Progress,
    ) -> anyhow::Result<()> {
        self.holders.lock().await.retain(|_, own| own != holder);
        self.transition(run, Transition::Release(holder.clone(), ending), Attached::progress(progress)).await?;
        Ok(())
    }

    /// If the ending cannot be stored, the run has failed, and this process says so from memory until it can be.
    pub async fn release_run(&self, run: &str, holder: &Holder, ending: Ending, progress: Progress) {
        if let Err(error) = self.save_ending(run, holder, ending.clone(), &progress).await {
            let reason = match ending {
                Ending::Failed(reason) => reason,
                _ => format!("{error:#}"),
            };
            let failure = UnsavedFailure { holder: holder.clone(), reason, progress };
            self.unsaved_failures.lock().await.insert(run.to_owned(), failure);
        }
    }

    async fn save_failures(&self) -> anyhow::Result<()> {
        let failures = self.unsaved_failures.lock().await.clone();
        for (run, UnsavedFailure { holder, reason, progress }) in failures {
            self.save_ending(&run, &holder, Ending::Failed(reason), &progress).await?;
            self.unsaved_failures.lock().await.remove(&run);
        }
        Ok(())
    }

    /// Queues again the runs of workers that have died, and returns their ids.
    pub async fn take_over_runs(&self) -> anyhow::Result<Vec<String>> {
        self.save_failures().await?;
        let query = sqlx::query_as("SELECT id, holder FROM runs WHERE status = 'running' AND lease_until < $1");
        let expired: Vec<(String, String)> = query.bind(now_ms()).fetch_all(&self.pool).await?;
        let mut taken = Vec::new();
        for (run, holder) in expired {
            // This process is alive, even if the database was out of its reach for a while.
            let is_own = self.holders.lock().await.get(&run).is_some_and(|own| own.id == holder);
            if !is_own && self.transition(&run, Transition::TakeOver, Attached::default()).await?.is_some() {
                taken.push(run);
            }
        }
        Ok(taken)
    }

    pub async fn request_stop(&self, run: &str, request: StopRequest) -> anyhow::Result<()> {
        self.transition(run, Transition::RequestStop(request), Attached::default()).await?;
        Ok(())
    }

    /// Returns false if the run is queued or running.
    pub(super) async fn discard_run(&self, run: &str) -> anyhow::Result<bool> {
        self.save_failures().await?;
        Ok(self.transition(run, Transition::Discard, Attached::default()).await?.is_some())
    }

    /// A transaction that has the run's row to itself. A process that stalled and lost the run is refused it.
    pub(super) async fn writing_to(&self, run: &str) -> anyhow::Result<Transaction<'static, Any>> {
        let holder = self.holders.lock().await.get(run).map(|holder| holder.id.clone());
        let mut transaction = self.pool.begin().await?;
        let lock = sqlx::query(
            "UPDATE runs SET format = format WHERE id = $1 AND deleted = 0 AND (holder = $2 OR $2 IS NULL)",
        );
        let locked = lock.bind(run).bind(holder).execute(&mut *transaction).await?;
        ensure!(locked.rows_affected() == 1, "another process has taken over the run {run}, or deleted it");
        Ok(transaction)
    }

    /// Returns the new state, or `None` if the run's state does not allow the transition, or the run is gone.
    async fn transition(
        &self,
        run: &str,
        transition: Transition,
        attached: Attached<'_>,
    ) -> anyhow::Result<Option<RunState>> {
        // Compare and swap, since a process that stalled while it held a lock would block the takeover.
        loop {
            let Some(RunRow { state: before, .. }) = self.find_run_row(run).await? else { return Ok(None) };
            let Some(after) = before.state()?.after(&transition, now_ms()) else { return Ok(None) };
            if self.swap_state(run, &before, StateColumns::of(&after), attached).await? {
                return Ok(Some(after));
            }
        }
    }

    /// Returns false if another process changed the state first.
    async fn swap_state(
        &self,
        run: &str,
        before: &StateColumns,
        after: StateColumns,
        attached: Attached<'_>,
    ) -> anyhow::Result<bool> {
        let spec = attached.request.map(|request| serde_json::to_string(&request.spec)).transpose()?;
        let has_failed = matches!(before.state()?, RunState::Failed(_));
        let retry_failed = attached.request.map(|request| i64::from(request.retry_failed || has_failed));
        let progress = attached.progress.map(serde_json::to_string).transpose()?;
        let swapped = sqlx::query(
            "UPDATE runs SET status = $1, reason = $2, stop_cause = $3, holder = $4, held_by_worker = $5,
                 lease_until = $6, stop_requested = $7, takeovers = $8,
                 spec = COALESCE($9, spec), retry_failed = COALESCE($10, retry_failed), progress = COALESCE($11, progress)
             WHERE id = $12 AND status = $13 AND COALESCE(holder, '') = $14 AND lease_until = $15 AND stop_requested = $16",
        )
        .bind(after.status)
        .bind(after.reason)
        .bind(after.stop_cause)
        .bind(after.holder)
        .bind(after.held_by_worker)
        .bind(after.lease_until)
        .bind(after.stop_requested)
        .bind(after.takeovers)
        .bind(spec)
        .bind(retry_failed)
        .bind(progress)
        .bind(run)
        .bind(&before.status)
        .bind(before.holder.as_deref().unwrap_or_default())
        .bind(before.lease_until)
        .bind(before.stop_requested)
        .execute(&self.pool)
        .await?;
        Ok(swapped.rows_affected() == 1)
    }
}
