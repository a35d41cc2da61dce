//! Data sets are stored whole, so that a run can be replayed after its files have moved or changed.

use graphmoot_core::dataset::{Dataset, FeatureRows};

use super::{Blob, FORMAT, Store, decode};
use crate::app::{Refusal, digest, fingerprint};

impl Store {
    pub async fn add_dataset(&self, dataset: &Dataset) -> anyhow::Result<String> {
        let features = dataset.features.as_ref().map(FeatureRows::to_bytes);
        let id = fingerprint(&(dataset, features.as_deref().map(digest)))?[..24].to_owned();
        if let Some(features) = features {
            self.add_blobs(Blob::Features, &[(&id, &features)]).await?;
        }
        sqlx::query("INSERT INTO datasets (id, format, body) VALUES ($1, $2, $3) ON CONFLICT (id) DO NOTHING")
            .bind(&id)
            .bind(FORMAT)
            .bind(serde_json::to_string(dataset)?)
            .execute(&self.pool)
            .await?;
        Ok(id)
    }

    /// Without its features, and with its layout once that has been made.
    pub async fn dataset(&self, id: &str) -> anyhow::Result<(Dataset, Option<Vec<[f32; 2]>>)> {
        let query = sqlx::query_as("SELECT format, body, layout FROM datasets WHERE id = $1").bind(id);
        let row: Option<(i64, String, Option<String>)> = query.fetch_optional(&self.pool).await?;
        let (format, body, layout) = row.ok_or_else(|| Refusal::NotFound(format!("there is no data set {id:?}")))?;
        Ok((decode(format, &body)?, layout.map(|layout| decode(format, &layout)).transpose()?))
    }

    pub async fn set_layout(&self, id: &str, layout: &[[f32; 2]]) -> anyhow::Result<()> {
        let query =
            sqlx::query("UPDATE datasets SET layout = $2 WHERE id = $1").bind(id).bind(serde_json::to_string(layout)?);
        Ok(query.execute(&self.pool).await.map(drop)?)
    }
}
