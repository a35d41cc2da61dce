//! Trained weights, and which of them each run's agents used.

use graphmoot_core::gmagent::Agent;

use super::blobs::Blob;
use super::database::Store;

/// Floats with no names or shapes, which `weights::migrate` converts.
const NAMELESS_FORMAT: i64 = 1;
/// The same, once that migration has tried them. They are converted when an analysis needs them.
const DEFERRED_FORMAT: i64 = 0;

impl Store {
    pub async fn set_run_weights(&self, run: &str, agent: Agent, blob_id: &str) -> anyhow::Result<()> {
        let query = sqlx::query(
            "INSERT INTO run_weights (run_id, agent, blob_id) VALUES ($1, $2, $3)
             ON CONFLICT (run_id, agent) DO UPDATE SET blob_id = $3",
        );
        query.bind(run).bind(agent.to_string()).bind(blob_id).execute(&self.pool).await?;
        Ok(())
    }

    /// The weights that the agent predicted with in this run, as safetensors.
    pub async fn run_weights(&self, run: &str, agent: Agent) -> anyhow::Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT blob_id FROM run_weights WHERE run_id = $1 AND agent = $2");
        let blob_id: Option<String> = query.bind(run).bind(agent.to_string()).fetch_optional(&self.pool).await?;
        match blob_id {
            Some(blob_id) => self.blob(Blob::Weights, &blob_id).await,
            None => Ok(None),
        }
    }

    /// The ids of the nameless weights that the migration has not yet tried.
    pub async fn nameless_weight_ids(&self) -> anyhow::Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT id FROM blobs WHERE kind = 'weights' AND format = $1");
        Ok(query.bind(NAMELESS_FORMAT).fetch_all(&self.pool).await?)
    }

    pub async fn nameless_weights(&self, id: &str) -> anyhow::Result<Option<Vec<u8>>> {
        self.blob_in_format(Blob::Weights, id, NAMELESS_FORMAT).await
    }

    pub async fn defer_nameless_weights(&self) -> anyhow::Result<()> {
        let query = sqlx::query("UPDATE blobs SET format = $1 WHERE kind = 'weights' AND format = $2");
        query.bind(DEFERRED_FORMAT).bind(NAMELESS_FORMAT).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn deferred_weights(&self, id: &str) -> anyhow::Result<Option<Vec<u8>>> {
        self.blob_in_format(Blob::Weights, id, DEFERRED_FORMAT).await
    }
}
