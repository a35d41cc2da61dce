//! A run's events, numbered from 1. Only the process that holds the run appends to them.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::AnyConnection;

use super::database::{FORMAT, Store, decode};

/// Returns the event's sequence number.
pub(super) async fn append(connection: &mut AnyConnection, run: &str, event: &impl Serialize) -> anyhow::Result<i64> {
    let query = sqlx::query_scalar(
        "INSERT INTO events (run_id, sequence, format, body)
         SELECT $1, COALESCE(MAX(sequence), 0) + 1, $2, $3 FROM events WHERE run_id = $1 RETURNING sequence",
    );
    Ok(query.bind(run).bind(FORMAT).bind(serde_json::to_string(event)?).fetch_one(connection).await?)
}

impl Store {
    /// All of the events are stored, or none.
    pub async fn append_events(&self, run: &str, events: &[impl Serialize + Sync]) -> anyhow::Result<()> {
        let mut transaction = self.writing_to(run).await?;
        for event in events {
            append(&mut transaction, run, event).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Up to `limit` events that follow the one numbered `after`, each with its number.
    pub async fn events<E: DeserializeOwned>(
        &self,
        run: &str,
        after: u64,
        limit: u32,
    ) -> anyhow::Result<Vec<(u64, E)>> {
        let query = sqlx::query_as(
            "SELECT sequence, format, body FROM events WHERE run_id = $1 AND sequence > $2 ORDER BY sequence LIMIT $3",
        );
        let after = i64::try_from(after).unwrap_or(i64::MAX);
        let rows: Vec<(i64, i64, String)> =
            query.bind(run).bind(after).bind(i64::from(limit)).fetch_all(&self.pool).await?;
        rows.into_iter().map(|(sequence, format, body)| Ok((sequence as u64, decode(format, &body)?))).collect()
    }
}
