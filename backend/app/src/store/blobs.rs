//! Bytes by id: a data set's features, trained weights, embeddings and uploads.

use super::database::Store;
use crate::clock::now_seconds;
use crate::ids::digest;

/// An upload is needed only until its run has started.
const UPLOAD_SECONDS: i64 = 24 * 60 * 60;
const SAFETENSORS_FORMAT: i64 = 2;

#[derive(Clone, Copy, strum::AsRefStr)]
#[strum(serialize_all = "snake_case")]
pub enum Blob {
    Features,
    Weights,
    Embedding,
    Upload,
}

impl Blob {
    fn format(self) -> i64 {
        match self {
            Self::Weights => SAFETENSORS_FORMAT,
            Self::Features | Self::Embedding | Self::Upload => 1,
        }
    }
}

impl Store {
    /// Each blob is its id and its bytes.
    pub async fn add_blobs(&self, kind: Blob, blobs: &[(&str, &[u8])]) -> anyhow::Result<()> {
        let mut transaction = self.pool.begin().await?;
        for (id, body) in blobs {
            let query = sqlx::query(
                "INSERT INTO blobs (kind, id, format, created, body) VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT (kind, id) DO UPDATE SET format = $3, created = $4, body = $5",
            );
            let query = query.bind(kind.as_ref()).bind(*id).bind(kind.format()).bind(now_seconds()).bind(*body);
            query.execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn blob(&self, kind: Blob, id: &str) -> anyhow::Result<Option<Vec<u8>>> {
        self.blob_in_format(kind, id, kind.format()).await
    }

    pub(super) async fn blob_in_format(&self, kind: Blob, id: &str, format: i64) -> anyhow::Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT body FROM blobs WHERE kind = $1 AND id = $2 AND format = $3");
        Ok(query.bind(kind.as_ref()).bind(id).bind(format).fetch_optional(&self.pool).await?)
    }

    /// Returns its id, and deletes the uploads of more than a day ago.
    pub async fn add_upload(&self, bytes: &[u8]) -> anyhow::Result<String> {
        let delete = sqlx::query("DELETE FROM blobs WHERE kind = $1 AND created < $2");
        delete.bind(Blob::Upload.as_ref()).bind(now_seconds() - UPLOAD_SECONDS).execute(&self.pool).await?;
        let id = digest(bytes);
        self.add_blobs(Blob::Upload, &[(&id, bytes)]).await?;
        Ok(id)
    }
}
