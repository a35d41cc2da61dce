//! Trained weights, and which of them each run's agents used.

use graphmoot_core::dataset::{Answer, CaseId};
use graphmoot_core::gmagent::Agent;

use super::blobs::Blob;
use super::database::Store;
use crate::ids::fingerprint;

/// Floats with no names or shapes, which `weights::migrate` converts.
const NAMELESS_FORMAT: i64 = 1;
/// The same, once that migration has tried them. They are converted when an analysis needs them.
const DEFERRED_FORMAT: i64 = 0;

/// An agent has a row for each teaching, so that none is lost while the next is under way, and all are freed.
fn row_name(agent: Agent, model_labels: &[(CaseId, Answer)]) -> anyhow::Result<String> {
    if model_labels.is_empty() {
        return Ok(agent.to_string());
    }
    Ok(format!("{agent} taught {}", fingerprint(&model_labels)?))
}

impl Store {
    pub async fn set_run_weights(&self, run: &str, agent: Agent, blob_id: &str) -> anyhow::Result<()> {
        self.set_taught_weights(run, agent, &[], blob_id).await
    }

    pub async fn set_taught_weights(
        &self,
        run: &str,
        agent: Agent,
        model_labels: &[(CaseId, Answer)],
        blob_id: &str,
    ) -> anyhow::Result<()> {
        let query = sqlx::query(
            "INSERT INTO run_weights (run_id, agent, blob_id) VALUES ($1, $2, $3)
             ON CONFLICT (run_id, agent) DO UPDATE SET blob_id = $3",
        );
        query.bind(run).bind(row_name(agent, model_labels)?).bind(blob_id).execute(&self.pool).await?;
        Ok(())
    }

    /// The weights that the agent predicted with in this run, as safetensors.
    pub async fn run_weights(&self, run: &str, agent: Agent) -> anyhow::Result<Option<Vec<u8>>> {
        self.taught_weights(run, agent, &[]).await
    }

    /// The agent's weights after it had also learnt from the `model_labels`. With none, those of its first training.
    pub async fn taught_weights(
        &self,
        run: &str,
        agent: Agent,
        model_labels: &[(CaseId, Answer)],
    ) -> anyhow::Result<Option<Vec<u8>>> {
        let name = row_name(agent, model_labels)?;
        let query = sqlx::query_scalar("SELECT blob_id FROM run_weights WHERE run_id = $1 AND agent = $2");
        let blob_id: Option<String> = query.bind(run).bind(name).fetch_optional(&self.pool).await?;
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
