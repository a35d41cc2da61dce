//! The labels that a user gives to nodes. An analysis and its Updates keep them under the id of the first of them.

use graphmoot_core::dataset::Corrections;

use super::database::{FORMAT, Store, decode};
use crate::ids::digest;

impl Store {
    /// Each node's latest change, withdrawals included.
    pub async fn correction_changes(&self, first_run: &str) -> anyhow::Result<Corrections> {
        let query = sqlx::query_as("SELECT format, body FROM corrections WHERE first_run_id = $1").bind(first_run);
        let rows: Vec<(i64, String)> = query.fetch_all(&self.pool).await?;
        rows.iter().map(|(format, body)| decode(*format, body)).collect()
    }

    /// Stores all of the changes or none. Each node has its own row, so changes to other nodes cannot undo them.
    pub async fn add_correction_changes(&self, first_run: &str, changes: &Corrections) -> anyhow::Result<()> {
        let mut transaction = self.pool.begin().await?;
        for (id, labels) in changes.iter() {
            sqlx::query(
                "INSERT INTO corrections (first_run_id, node_key, format, body) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (first_run_id, node_key) DO UPDATE SET format = $3, body = $4",
            )
            .bind(first_run)
            .bind(digest(id.as_bytes()))
            .bind(FORMAT)
            .bind(serde_json::to_string(&(id, labels))?)
            .execute(&mut *transaction)
            .await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Does nothing while that run, or an Update that descends from it, is stored.
    pub(super) async fn free_corrections(&self, first_run: &str) -> anyhow::Result<()> {
        let query = sqlx::query(
            "DELETE FROM corrections WHERE first_run_id = $1
             AND NOT EXISTS (SELECT 1 FROM runs WHERE deleted = 0 AND (id = $1 OR spec LIKE $2))",
        );
        query.bind(first_run).bind(format!(r#"%"first_run":"{first_run}"%"#)).execute(&self.pool).await?;
        Ok(())
    }
}
