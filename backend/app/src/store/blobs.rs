//! Bytes by id. Every stored value that grows with the graph is a blob, since a blob may have any size.

use std::collections::HashMap;

use sqlx::{AnyConnection, AssertSqlSafe};

use super::database::Store;
use super::parts::PART_BYTES;
use crate::clock::now_seconds;
use crate::ids::digest;

/// An upload is needed only until its run has started.
const UPLOAD_SECONDS: i64 = 24 * 60 * 60;
const IDS_A_QUERY: usize = 500;
const SAFETENSORS_FORMAT: i64 = 2;

#[derive(Clone, Copy, strum::AsRefStr)]
#[strum(serialize_all = "snake_case")]
pub enum Blob {
    Dataset,
    Features,
    Layout,
    EventLists,
    Weights,
    Embedding,
    Upload,
    Opinions,
    OwnItems,
    /// Where a run's models were asked, under the run's id.
    ServiceAddresses,
}

impl Blob {
    fn format(self) -> i64 {
        match self {
            Self::Weights => SAFETENSORS_FORMAT,
            Self::Dataset
            | Self::Features
            | Self::Layout
            | Self::EventLists
            | Self::Embedding
            | Self::Upload
            | Self::Opinions
            | Self::OwnItems
            | Self::ServiceAddresses => 1,
        }
    }
}

/// Returns whether the blob exists. Until the caller's transaction ends, no deletion of a run can free it.
pub(super) async fn lock_blob(connection: &mut AnyConnection, kind: Blob, id: &str) -> anyhow::Result<bool> {
    let query = sqlx::query("UPDATE blobs SET format = format WHERE kind = $1 AND id = $2");
    Ok(query.bind(kind.as_ref()).bind(id).execute(connection).await?.rows_affected() == 1)
}

impl Store {
    /// Each blob is its id and its bytes. All are stored, or none.
    pub async fn add_blobs(&self, kind: Blob, blobs: &[(&str, &[u8])]) -> anyhow::Result<()> {
        let mut queries = Vec::new();
        for &(id, bytes) in blobs {
            let query = sqlx::query(
                "INSERT INTO blobs (kind, id, format, created, body, parts_id, parts_bytes)
                 VALUES ($1, $2, $3, $4, $5, $6, $7)
                 ON CONFLICT (kind, id)
                 DO UPDATE SET format = $3, created = $4, body = $5, parts_id = $6, parts_bytes = $7",
            );
            let query = query.bind(kind.as_ref()).bind(id).bind(kind.format()).bind(now_seconds());
            queries.push(if bytes.len() > PART_BYTES {
                let parts_id = self.add_parts(bytes).await?;
                query.bind(Vec::<u8>::new()).bind(parts_id).bind(bytes.len() as i64)
            } else {
                query.bind(bytes).bind(None::<String>).bind(None::<i64>)
            });
        }
        let mut transaction = self.pool.begin().await?;
        for query in queries {
            query.execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// It waits for any deletion that is freeing the blob, so a blob that the caller already refers to will stay.
    pub async fn has_blob(&self, kind: Blob, id: &str) -> anyhow::Result<bool> {
        lock_blob(&mut *self.pool.acquire().await?, kind, id).await
    }

    pub async fn blob(&self, kind: Blob, id: &str) -> anyhow::Result<Option<Vec<u8>>> {
        self.blob_in_format(kind, id, kind.format()).await
    }

    /// Those of the blobs that exist, by id. It is for many small ones, and leaves out any that is kept in parts.
    pub async fn small_blobs(&self, kind: Blob, ids: &[String]) -> anyhow::Result<HashMap<String, Vec<u8>>> {
        let mut blobs = HashMap::new();
        for ids in ids.chunks(IDS_A_QUERY) {
            let places: Vec<String> = (3..).take(ids.len()).map(|place| format!("${place}")).collect();
            let statement = format!(
                "SELECT id, body FROM blobs WHERE kind = $1 AND format = $2 AND parts_id IS NULL AND id IN ({})",
                places.join(", ")
            );
            let query = sqlx::query_as::<_, (String, Vec<u8>)>(AssertSqlSafe(statement));
            let query =
                ids.iter().fold(query.bind(kind.as_ref()).bind(kind.format()), |query, id| query.bind(id.as_str()));
            blobs.extend(query.fetch_all(&self.pool).await?);
        }
        Ok(blobs)
    }

    pub(super) async fn blob_in_format(&self, kind: Blob, id: &str, format: i64) -> anyhow::Result<Option<Vec<u8>>> {
        let query =
            sqlx::query_as("SELECT body, parts_id, parts_bytes FROM blobs WHERE kind = $1 AND id = $2 AND format = $3");
        let row: Option<(Vec<u8>, Option<String>, Option<i64>)> =
            query.bind(kind.as_ref()).bind(id).bind(format).fetch_optional(&self.pool).await?;
        match row {
            Some((_, Some(parts_id), Some(length))) => Ok(Some(self.join_parts(&parts_id, length).await?)),
            Some((body, ..)) => Ok(Some(body)),
            None => Ok(None),
        }
    }

    /// Returns its id, and deletes the uploads of more than a day ago.
    pub async fn add_upload(&self, bytes: &[u8]) -> anyhow::Result<String> {
        let delete = sqlx::query("DELETE FROM blobs WHERE kind = $1 AND created < $2");
        delete.bind(Blob::Upload.as_ref()).bind(now_seconds() - UPLOAD_SECONDS).execute(&self.pool).await?;
        self.delete_unused_parts().await?;
        let id = digest(bytes);
        // A file that is uploaded again is meant for another run, so deleting an earlier one must not free it.
        sqlx::query("DELETE FROM run_uploads WHERE blob_id = $1").bind(&id).execute(&self.pool).await?;
        self.add_blobs(Blob::Upload, &[(&id, bytes)]).await?;
        Ok(id)
    }

    /// Records that the run was started from this upload, which deleting the run then frees.
    pub async fn add_run_upload(&self, run: &str, upload: &str) -> anyhow::Result<()> {
        let query = sqlx::query("INSERT INTO run_uploads (run_id, blob_id) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        query.bind(run).bind(upload).execute(&self.pool).await?;
        Ok(())
    }
}
