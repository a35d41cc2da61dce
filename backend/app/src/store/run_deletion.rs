//! Deletes a run's rows, and the blobs that no other run uses.
//!
//! It works in short transactions, since SQLite has one writer at a time and other runs must renew their leases. The
//! run is hidden first and its row goes last, so the next deletion finishes one that was interrupted.
//!
//! A blob is freed under its row's lock. Whoever starts to use a blob stores the reference and takes the same lock, and
//! writes the blob again if it is gone. So no run is left without a blob that it was about to use.

use graphmoot_core::api::RunSpec;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::blobs::{Blob, lock_blob};
use super::database::{Store, decode};

const ROWS_A_TRANSACTION: i64 = 500;
/// The tables whose rows give a run's id and the id of a blob that it uses.
const REFERENCES: [(Blob, &str); 3] =
    [(Blob::EventLists, "events"), (Blob::Weights, "run_weights"), (Blob::Upload, "run_uploads")];

impl Store {
    /// Returns false, and deletes nothing, if the run is queued or running.
    pub async fn delete_run(&self, id: &str) -> anyhow::Result<bool> {
        if !self.discard_run(id).await? {
            return Ok(false);
        }
        sqlx::query("UPDATE runs SET deleted = 1 WHERE id = $1").bind(id).execute(&self.pool).await?;
        let query = sqlx::query_as("SELECT id, format, spec FROM runs WHERE deleted = 1");
        let hidden: Vec<(String, i64, String)> = query.fetch_all(&self.pool).await?;
        for (run, format, spec) in hidden {
            let spec = decode(format, &spec)?;
            if let RunSpec::Benchmark(spec) = &spec
                && let Some(file) = &spec.slice.own_items
            {
                self.free_named_in_spec(Blob::OwnItems, "items_id", &file.items_id).await?;
            }
            if let RunSpec::Analysis(spec) = spec {
                self.free_blobs_of(&run).await?;
                self.free_dataset(&spec.dataset_id).await?;
                for agent in &spec.settings.outside_agents {
                    self.free_named_in_spec(Blob::Opinions, "opinions_id", &agent.opinions_id).await?;
                }
                self.free_embeddings().await?;
                self.free_corrections(spec.first_run(&run)).await?;
            }
            self.delete_rows_of(&run).await?;
        }
        Ok(true)
    }

    async fn free_blobs_of(&self, run: &str) -> anyhow::Result<()> {
        for (kind, table) in REFERENCES {
            let used = format!("SELECT DISTINCT blob_id FROM {table} WHERE run_id = $1 AND blob_id IS NOT NULL");
            let ids: Vec<String> = sqlx::query_scalar(AssertSqlSafe(used)).bind(run).fetch_all(&self.pool).await?;
            for id in ids {
                self.free_blob(kind, &id, table).await?;
            }
        }
        Ok(())
    }

    /// Does nothing if `table` has a run that still uses it.
    async fn free_blob(&self, kind: Blob, id: &str, table: &'static str) -> anyhow::Result<()> {
        let mut transaction = self.pool.begin().await?;
        lock_blob(&mut transaction, kind, id).await?;
        let users = format!("SELECT id FROM {table} JOIN runs ON id = run_id WHERE blob_id = $1 AND deleted = 0");
        if !sqlx::query(AssertSqlSafe(users)).bind(id).fetch_all(&mut *transaction).await?.is_empty() {
            return Ok(transaction.rollback().await?);
        }
        let parts_ids = delete_blobs(&mut transaction, &[kind], id).await?;
        transaction.commit().await?;
        self.delete_parts(&parts_ids).await
    }

    /// With its features and its layout. Does nothing if an analysis still uses it.
    pub(super) async fn free_dataset(&self, id: &str) -> anyhow::Result<()> {
        let mut transaction = self.pool.begin().await?;
        for kind in [Blob::Features, Blob::Dataset] {
            lock_blob(&mut transaction, kind, id).await?;
        }
        let users = sqlx::query("SELECT id FROM runs WHERE deleted = 0 AND spec LIKE $1");
        if !users.bind(format!(r#"%"dataset_id":"{id}"%"#)).fetch_all(&mut *transaction).await?.is_empty() {
            return Ok(transaction.rollback().await?);
        }
        sqlx::query("DELETE FROM datasets WHERE id = $1").bind(id).execute(&mut *transaction).await?;
        let parts_ids = delete_blobs(&mut transaction, &[Blob::Dataset, Blob::Features, Blob::Layout], id).await?;
        transaction.commit().await?;
        self.delete_parts(&parts_ids).await
    }

    /// Does nothing if a run's specification still has the blob's id in that field.
    async fn free_named_in_spec(&self, kind: Blob, field: &str, id: &str) -> anyhow::Result<()> {
        let mut transaction = self.pool.begin().await?;
        lock_blob(&mut transaction, kind, id).await?;
        let users = sqlx::query("SELECT id FROM runs WHERE deleted = 0 AND spec LIKE $1");
        if !users.bind(format!(r#"%"{field}":"{id}"%"#)).fetch_all(&mut *transaction).await?.is_empty() {
            return Ok(transaction.rollback().await?);
        }
        let parts_ids = delete_blobs(&mut transaction, &[kind], id).await?;
        transaction.commit().await?;
        self.delete_parts(&parts_ids).await
    }

    /// Embeddings are a cache by text that all analyses share, so they go with the last analysis.
    async fn free_embeddings(&self) -> anyhow::Result<()> {
        loop {
            let query = sqlx::query(
                r#"DELETE FROM blobs WHERE kind = $1 AND id IN (SELECT id FROM blobs WHERE kind = $1 LIMIT $2)
                   AND NOT EXISTS (SELECT 1 FROM runs WHERE deleted = 0 AND spec LIKE '%"dataset_id":%')"#,
            );
            let deleted = query.bind(Blob::Embedding.as_ref()).bind(ROWS_A_TRANSACTION).execute(&self.pool).await?;
            if deleted.rows_affected() == 0 {
                return Ok(());
            }
        }
    }

    async fn delete_rows_of(&self, run: &str) -> anyhow::Result<()> {
        for (table, key) in [("grades", "item_id"), ("events", "sequence")] {
            while self.delete_some_rows(run, table, key).await? > 0 {}
        }
        let mut transaction = self.pool.begin().await?;
        delete_blobs(&mut transaction, &[Blob::ServiceAddresses], run).await?;
        for statement in [
            "DELETE FROM run_weights WHERE run_id = $1",
            "DELETE FROM run_uploads WHERE run_id = $1",
            "DELETE FROM run_names WHERE run_id = $1",
            "DELETE FROM runs WHERE id = $1",
        ] {
            sqlx::query(statement).bind(run).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Returns how many it deleted. `key` tells a run's rows in the table apart.
    async fn delete_some_rows(&self, run: &str, table: &'static str, key: &'static str) -> anyhow::Result<u64> {
        let statement = format!(
            "DELETE FROM {table} WHERE run_id = $1 AND {key} IN (SELECT {key} FROM {table} WHERE run_id = $1 LIMIT $2)"
        );
        let query = sqlx::query(AssertSqlSafe(statement)).bind(run).bind(ROWS_A_TRANSACTION);
        Ok(query.execute(&self.pool).await?.rows_affected())
    }
}

/// Returns the ids of their parts.
async fn delete_blobs(connection: &mut AnyConnection, kinds: &[Blob], id: &str) -> anyhow::Result<Vec<String>> {
    let mut parts_ids = Vec::new();
    for kind in kinds {
        let query = sqlx::query_scalar("DELETE FROM blobs WHERE kind = $1 AND id = $2 RETURNING parts_id");
        let deleted: Vec<Option<String>> = query.bind(kind.as_ref()).bind(id).fetch_all(&mut *connection).await?;
        parts_ids.extend(deleted.into_iter().flatten());
    }
    Ok(parts_ids)
}
