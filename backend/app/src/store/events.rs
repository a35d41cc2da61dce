//! A run's events, numbered from 1. Only the process that holds the run appends to them.

use anyhow::Context;
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use graphmoot_core::gmagent::Event;
use graphmoot_core::modqa::run::Event as BenchmarkEvent;
use serde::Serialize;
use sqlx::AnyConnection;

use super::blobs::{Blob, lock_blob};
use super::database::{DAMAGED, FORMAT, Store, decode};
use super::event_lists;
use crate::ids::digest;

const ROWS_A_QUERY: usize = 200;

#[derive(sqlx::FromRow)]
struct EventRow {
    sequence: i64,
    format: i64,
    body: String,
    blob_id: Option<String>,
}

/// Returns the event's sequence number.
pub(super) async fn append(connection: &mut AnyConnection, run: &str, event: &impl Serialize) -> anyhow::Result<i64> {
    insert(connection, run, serde_json::to_string(event)?, None).await
}

async fn insert(
    connection: &mut AnyConnection,
    run: &str,
    body: String,
    blob_id: Option<String>,
) -> anyhow::Result<i64> {
    let query = sqlx::query_scalar(
        "INSERT INTO events (run_id, sequence, format, body, blob_id)
         SELECT $1, COALESCE(MAX(sequence), 0) + 1, $2, $3, $4 FROM events WHERE run_id = $1 RETURNING sequence",
    );
    Ok(query.bind(run).bind(FORMAT).bind(body).bind(blob_id).fetch_one(connection).await?)
}

impl Store {
    /// All of the analysis's events are stored, or none.
    pub async fn append_events(&self, run: &str, events: &[Event]) -> anyhow::Result<()> {
        while !self.try_append_events(run, events).await? {}
        Ok(())
    }

    /// Returns false, and stores no event, if deleting another run has just freed a blob that they share with it.
    async fn try_append_events(&self, run: &str, events: &[Event]) -> anyhow::Result<bool> {
        // The blobs go first, so that the run's row is not locked while they are written.
        let mut rows = Vec::new();
        for event in events {
            rows.push(self.store_lists(event).await?);
        }
        let mut transaction = self.writing_to(run).await?;
        for (body, blob_id) in rows {
            if let Some(id) = &blob_id
                && !lock_blob(&mut transaction, Blob::EventLists, id).await?
            {
                return Ok(false);
            }
            insert(&mut transaction, run, body, blob_id).await?;
        }
        transaction.commit().await?;
        Ok(true)
    }

    /// Returns the JSON of the rest of the event, and its blob's id. Runs with the same lists share the blob.
    async fn store_lists(&self, event: &Event) -> anyhow::Result<(String, Option<String>)> {
        let Some((rest, lists)) = event_lists::split(event)? else {
            return Ok((serde_json::to_string(event)?, None));
        };
        let id = digest(&lists);
        if !self.has_blob(Blob::EventLists, &id).await? {
            self.add_blobs(Blob::EventLists, &[(&id, &lists)]).await?;
        }
        Ok((serde_json::to_string(&rest)?, Some(id)))
    }

    /// The analysis's events that follow the one numbered `after`, each with its number. An event's lists are read
    /// only when its turn comes.
    pub fn events<'a>(&'a self, run: &'a str, after: u64) -> BoxStream<'a, anyhow::Result<(u64, Event)>> {
        self.event_rows(run, after).and_then(move |row| self.event_of(row)).boxed()
    }

    pub fn benchmark_events<'a>(&'a self, run: &'a str) -> BoxStream<'a, anyhow::Result<BenchmarkEvent>> {
        self.event_rows(run, 0).map(|row| row.and_then(|row| decode(row.format, &row.body))).boxed()
    }

    /// It holds no connection between two pages, so a slow reader keeps nobody waiting.
    fn event_rows<'a>(&'a self, run: &'a str, after: u64) -> BoxStream<'a, anyhow::Result<EventRow>> {
        let first = i64::try_from(after).unwrap_or(i64::MAX);
        let pages = stream::try_unfold(Some(first), move |after| async move {
            let Some(after) = after else { return anyhow::Ok(None) };
            let rows = self.page_of_events(run, after).await?;
            let last_of_full_page = rows.get(ROWS_A_QUERY - 1).map(|row| row.sequence);
            Ok(Some((stream::iter(rows).map(anyhow::Ok), last_of_full_page)))
        });
        pages.try_flatten().boxed()
    }

    async fn page_of_events(&self, run: &str, after: i64) -> anyhow::Result<Vec<EventRow>> {
        let query = sqlx::query_as(
            "SELECT sequence, format, body, blob_id FROM events
             WHERE run_id = $1 AND sequence > $2 ORDER BY sequence LIMIT $3",
        );
        Ok(query.bind(run).bind(after).bind(ROWS_A_QUERY as i64).fetch_all(&self.pool).await?)
    }

    async fn event_of(&self, row: EventRow) -> anyhow::Result<(u64, Event)> {
        let mut event = decode(row.format, &row.body)?;
        if let Some(id) = &row.blob_id {
            let lists = self.blob(Blob::EventLists, id).await?.context(DAMAGED)?;
            event_lists::join(&mut event, &lists)?;
        }
        Ok((row.sequence as u64, event))
    }
}

#[cfg(test)]
mod tests {
    use graphmoot_core::gmagent::ExplanationCost;
    use sqlx::Executor;

    use super::*;
    use crate::store::Location;

    #[tokio::test]
    async fn the_stream_has_each_later_event_once_wherever_its_pages_end() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(Location::Sqlite(home.path().join("graphmoot.db"))).await.unwrap();
        let add_run = "INSERT INTO runs (id, created, format, spec, status, progress, committed)
                       VALUES ('run', '', 1, '', 'stopped', '', '')";
        store.pool.execute(add_run).await.unwrap();
        let numbered = |llm_calls| Event::Explained { explaining: ExplanationCost { llm_calls, ..Default::default() } };
        let count = 2 * ROWS_A_QUERY;
        store.append_events("run", &Vec::from_iter((1..=count).map(numbered))).await.unwrap();
        for after in [0, 1, ROWS_A_QUERY - 1, ROWS_A_QUERY, count] {
            let found: Vec<_> = store.events("run", after as u64).try_collect().await.unwrap();
            let expected: Vec<_> = (after + 1..=count).map(|number| (number as u64, numbered(number))).collect();
            assert!(found == expected, "after {after}");
        }
    }
}
