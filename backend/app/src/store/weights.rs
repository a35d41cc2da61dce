//! Trained weights, and which of them each run's agents used.

use graphmoot_core::gmagent::Agent;

use super::blobs::{Blob, NAMELESS_WEIGHTS_FORMAT};
use super::database::Store;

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

    pub async fn has_nameless_weights(&self) -> anyhow::Result<bool> {
        let query = sqlx::query("SELECT 1 FROM blobs WHERE kind = 'weights' AND format = $1 LIMIT 1");
        Ok(query.bind(NAMELESS_WEIGHTS_FORMAT).fetch_optional(&self.pool).await?.is_some())
    }

    pub async fn nameless_weights(&self, id: &str) -> anyhow::Result<Option<Vec<u8>>> {
        self.blob_in_format(Blob::Weights, id, NAMELESS_WEIGHTS_FORMAT).await
    }

    pub async fn delete_nameless_weights(&self) -> anyhow::Result<()> {
        let query = sqlx::query("DELETE FROM blobs WHERE kind = 'weights' AND format = $1");
        query.bind(NAMELESS_WEIGHTS_FORMAT).execute(&self.pool).await?;
        Ok(())
    }
}
