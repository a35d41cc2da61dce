//! Data sets are stored whole, so that a run can be replayed after its files have moved or changed.

use graphmoot_core::dataset::{Dataset, FeatureRows, Supervision};
use graphmoot_core::gmagent::AnalysisSpec;

use super::blobs::Blob;
use super::database::{FORMAT, Store, decode};
use crate::ids::{digest, fingerprint};
use crate::refusal::Refusal;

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

    /// Without its features.
    pub async fn dataset(&self, id: &str) -> anyhow::Result<Dataset> {
        let (dataset, _) = self.dataset_with_layout(id).await?;
        Ok(dataset)
    }

    /// The data set as a run with these settings sees it, and the labels that the run may use.
    pub async fn supervised_dataset(&self, spec: &AnalysisSpec) -> anyhow::Result<(Dataset, Supervision)> {
        let settings = &spec.settings;
        let mut dataset = self.dataset(&spec.dataset_id).await?;
        if let Some(fold) = settings.fold {
            dataset = dataset.in_fold(fold, settings.seed);
        }
        let supervision = settings.supervision(&dataset)?;
        Ok((dataset, supervision))
    }

    /// The layout is `None` until it has been made.
    pub async fn dataset_with_layout(&self, id: &str) -> anyhow::Result<(Dataset, Option<Vec<[f32; 2]>>)> {
        let query = sqlx::query_as("SELECT format, body, layout FROM datasets WHERE id = $1").bind(id);
        let row: Option<(i64, String, Option<String>)> = query.fetch_optional(&self.pool).await?;
        let (format, body, layout) = row.ok_or_else(|| Refusal::NotFound(format!("there is no data set {id:?}")))?;
        Ok((decode(format, &body)?, layout.map(|layout| decode(format, &layout)).transpose()?))
    }

    pub async fn set_layout(&self, id: &str, layout: &[[f32; 2]]) -> anyhow::Result<()> {
        let query =
            sqlx::query("UPDATE datasets SET layout = $2 WHERE id = $1").bind(id).bind(serde_json::to_string(layout)?);
        query.execute(&self.pool).await?;
        Ok(())
    }
}
