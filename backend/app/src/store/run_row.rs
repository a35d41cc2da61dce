//! How a [`RunState`] is laid out in the columns of the table `runs`.

use graphmoot_core::api::{RunStatus, StopCause};
use graphmoot_core::names::Named;

use crate::lifecycle::{Holder, HolderKind, Lease, RunState, Stop, StopRequest};

/// The values of the column `stop_requested`.
const STOP_REQUESTS: [(i64, StopRequest); 2] = [(1, StopRequest::Stop), (2, StopRequest::Cancel)];

#[derive(sqlx::FromRow)]
pub(super) struct RunRow {
    pub id: String,
    pub created: String,
    pub format: i64,
    pub spec: String,
    pub retry_failed: i64,
    pub progress: String,
    pub committed: String,
    pub published: i64,
    #[sqlx(flatten)]
    pub state: StateColumns,
}

/// With what other tables add to it.
#[derive(sqlx::FromRow)]
pub(super) struct ListedRow {
    #[sqlx(flatten)]
    pub run: RunRow,
    pub name: Option<String>,
    pub failed_requests: i64,
}

#[derive(Default, sqlx::FromRow)]
pub(super) struct StateColumns {
    pub status: String,
    pub reason: Option<String>,
    pub stop_cause: Option<String>,
    pub holder: Option<String>,
    pub held_by_worker: i64,
    pub lease_until: i64,
    pub stop_requested: i64,
    pub takeovers: i64,
}

impl StateColumns {
    pub fn of(state: &RunState) -> Self {
        let mut columns = Self {
            status: state.status().name().to_owned(),
            // PostgreSQL's text cannot hold a NUL, and a service's error can.
            reason: state.reason().map(|reason| reason.replace('\0', " ")),
            stop_cause: state.stop_cause().map(|cause| cause.name().to_owned()),
            ..Self::default()
        };
        match state {
            RunState::Queued { deaths } => columns.takeovers = *deaths,
            RunState::Running(lease) => {
                let request = STOP_REQUESTS.iter().find(|(_, request)| Some(*request) == lease.stop_request);
                columns.holder = Some(lease.holder.id.clone());
                columns.held_by_worker = i64::from(lease.holder.kind == HolderKind::Worker);
                columns.lease_until = lease.until_ms;
                columns.stop_requested = request.map_or(0, |(number, _)| *number);
                columns.takeovers = lease.deaths;
            }
            _ => {}
        }
        columns
    }

    pub fn state(&self) -> anyhow::Result<RunState> {
        Ok(match RunStatus::from_name(&self.status)? {
            RunStatus::Queued => RunState::Queued { deaths: self.takeovers },
            RunStatus::Running => RunState::Running(self.lease()),
            RunStatus::Stopped => RunState::Stopped(self.stop()?),
            RunStatus::Failed => RunState::Failed(self.reason.clone().unwrap_or_default()),
            RunStatus::Finished => RunState::Finished,
            RunStatus::Cancelled => RunState::Cancelled,
        })
    }

    fn stop(&self) -> anyhow::Result<Option<Stop>> {
        let cause = self.stop_cause.as_deref().map(StopCause::from_name).transpose()?;
        Ok(cause.map(|cause| Stop { cause, reason: self.reason.clone().unwrap_or_else(|| cause.to_string()) }))
    }

    fn lease(&self) -> Lease {
        let kind = if self.held_by_worker == 1 { HolderKind::Worker } else { HolderKind::Command };
        let request = STOP_REQUESTS.iter().find(|(number, _)| *number == self.stop_requested);
        Lease {
            holder: Holder { id: self.holder.clone().unwrap_or_default(), kind },
            until_ms: self.lease_until,
            stop_request: request.map(|(_, request)| *request),
            deaths: self.takeovers,
        }
    }
}
