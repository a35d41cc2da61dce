//! Data sets are stored whole, so that a run can be replayed after its files have moved or changed.
//!
//! A data set, its features and its layout are three blobs with one id. The table `datasets` gets no new rows: it has the
//! data sets and layouts of databases from before migration 6.

use anyhow::Context;
use graphmoot_core::dataset::{Dataset, Supervision};
use graphmoot_core::gmagent::AnalysisSpec;

use super::blobs::Blob;
use super::database::{DAMAGED, Store, decode};
use super::floats;
use crate::ids::{digest, fingerprint};
use crate::refusal::Refusal;

impl Store {
    /// Returns its id, which is a hash of its contents.
    pub async fn add_dataset(&self, dataset: &Dataset) -> anyhow::Result<String> {
        let features_digest = dataset.features.as_ref().map(|features| digest(&features.to_bytes()));
        let id = fingerprint(&(dataset, features_digest))?[..24].to_owned();
        self.keep_dataset(&id, dataset).await?;
        Ok(id)
    }

    /// Stores what is missing of the data set that has this id.
    pub async fn keep_dataset(&self, id: &str, dataset: &Dataset) -> anyhow::Result<()> {
        // The features go first, so that a stored data set always has them.
        if let Some(features) = &dataset.features
            && !self.has_blob(Blob::Features, id).await?
        {
            self.add_blobs(Blob::Features, &[(id, &features.to_bytes())]).await?;
        }
        if !self.has_blob(Blob::Dataset, id).await? {
            self.add_blobs(Blob::Dataset, &[(id, &serde_json::to_vec(dataset)?)]).await?;
        }
        Ok(())
    }

    /// Without its features.
    pub async fn dataset(&self, id: &str) -> anyhow::Result<Dataset> {
        if let Some(json) = self.blob(Blob::Dataset, id).await? {
            return serde_json::from_slice(&json).context(DAMAGED);
        }
        let query = sqlx::query_as("SELECT format, body FROM datasets WHERE id = $1").bind(id);
        let row: Option<(i64, String)> = query.fetch_optional(&self.pool).await?;
        let (format, body) = row.ok_or_else(|| Refusal::NotFound(format!("there is no data set {id:?}")))?;
        decode(format, &body)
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

    /// `None` until it has been made.
    pub async fn layout(&self, id: &str) -> anyhow::Result<Option<Vec<[f32; 2]>>> {
        if let Some(bytes) = self.blob(Blob::Layout, id).await? {
            return Ok(Some(floats::read_pairs(&bytes)));
        }
        let query = sqlx::query_as("SELECT format, layout FROM datasets WHERE id = $1 AND layout IS NOT NULL");
        let row: Option<(i64, String)> = query.bind(id).fetch_optional(&self.pool).await?;
        row.map(|(format, layout)| decode(format, &layout)).transpose()
    }

    pub async fn set_layout(&self, id: &str, layout: &[[f32; 2]]) -> anyhow::Result<()> {
        let mut bytes = Vec::new();
        floats::append(&mut bytes, layout.as_flattened());
        self.add_blobs(Blob::Layout, &[(id, &bytes)]).await?;
        // A large graph's layout takes minutes, in which its last analysis may have been deleted.
        self.free_dataset(id).await
    }
}
