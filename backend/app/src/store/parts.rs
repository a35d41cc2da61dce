//! Large blobs, in compressed parts. SQLite and PostgreSQL each hold at most about 1 GB in one value.

use std::io::Read;

use anyhow::{Context, ensure};
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use futures::TryStreamExt;

use super::database::{DAMAGED, Store};
use crate::blocking::blocking;
use crate::clock::now_seconds;
use crate::ids::random_id;

/// Before compression.
pub(super) const PART_BYTES: usize = 1 << 20;
/// The fastest level that shortens floats, which repeat few byte strings.
const LEVEL: Compression = Compression::new(2);
/// Until then, parts that no blob refers to may belong to one that is still being written.
const UNUSED_SECONDS: i64 = 24 * 60 * 60;

fn compress(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut compressed = Vec::new();
    ZlibEncoder::new(bytes, LEVEL).read_to_end(&mut compressed)?;
    Ok(compressed)
}

fn decompress(compressed: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(PART_BYTES);
    ZlibDecoder::new(compressed).take(PART_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Store {
    /// Returns the parts' id. Each part is committed alone: SQLite has one writer at a time, and one long transaction
    /// would keep every run from renewing its lease.
    pub(super) async fn add_parts(&self, bytes: &[u8]) -> anyhow::Result<String> {
        self.delete_unused_parts().await?;
        let id = random_id();
        for (number, part) in (0_i64..).zip(bytes.chunks(PART_BYTES)) {
            let part = part.to_vec();
            let body = blocking(move || compress(&part)).await??;
            let query = sqlx::query("INSERT INTO parts (id, number, created, body) VALUES ($1, $2, $3, $4)");
            query.bind(&id).bind(number).bind(now_seconds()).bind(body).execute(&self.pool).await?;
        }
        Ok(id)
    }

    /// The bytes that [`Self::add_parts`] was given, of which there were `length`.
    pub(super) async fn join_parts(&self, id: &str, length: i64) -> anyhow::Result<Vec<u8>> {
        let length = usize::try_from(length).context(DAMAGED)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length).context("a stored value does not fit in memory")?;
        let query = sqlx::query_scalar::<_, Vec<u8>>("SELECT body FROM parts WHERE id = $1 ORDER BY number");
        let mut parts = query.bind(id).fetch(&self.pool);
        while let Some(body) = parts.try_next().await? {
            let part = blocking(move || decompress(&body)).await?.context(DAMAGED)?;
            bytes.extend_from_slice(&part);
        }
        ensure!(bytes.len() == length, DAMAGED);
        Ok(bytes)
    }

    /// One part a transaction, for the same reason as in [`Self::add_parts`].
    pub(super) async fn delete_parts(&self, ids: &[String]) -> anyhow::Result<()> {
        let statement = "DELETE FROM parts WHERE id = $1 AND number = (SELECT MAX(number) FROM parts WHERE id = $1)";
        for id in ids {
            while sqlx::query(statement).bind(id).execute(&self.pool).await?.rows_affected() > 0 {}
        }
        Ok(())
    }

    /// Those of blobs that were deleted or replaced, or whose writer was killed.
    pub(super) async fn delete_unused_parts(&self) -> anyhow::Result<()> {
        let query = sqlx::query(
            "DELETE FROM parts
             WHERE created < $1 AND id NOT IN (SELECT parts_id FROM blobs WHERE parts_id IS NOT NULL)",
        );
        query.bind(now_seconds() - UNUSED_SECONDS).execute(&self.pool).await?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use graphmoot_core::random::{Purpose, Stream};

    use super::*;
    use crate::store::{Blob, Location};

    async fn new_store() -> (tempfile::TempDir, Store) {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(Location::Sqlite(home.path().join("graphmoot.db"))).await.unwrap();
        (home, store)
    }

    fn noise(length: usize) -> Vec<u8> {
        let mut stream = Stream::new(length as u64, Purpose::Sample, [0, 0]);
        let period: Vec<u8> = (0..1009).map(|_| stream.below(256) as u8).collect();
        period.into_iter().cycle().take(length).collect()
    }

    async fn part_count(store: &Store) -> i64 {
        sqlx::query_scalar("SELECT COUNT(*) FROM parts").fetch_one(&store.pool).await.unwrap()
    }

    #[tokio::test]
    async fn a_blob_of_any_length_comes_back_whole_also_after_it_replaces_another() {
        let (_home, store) = new_store().await;
        for length in [PART_BYTES + 1, 0, 2 * PART_BYTES, PART_BYTES, 2 * PART_BYTES + 7, 1] {
            let bytes = noise(length);
            store.add_blobs(Blob::Weights, &[("id", &bytes)]).await.unwrap();
            assert!(store.blob(Blob::Weights, "id").await.unwrap() == Some(bytes), "{length}");
        }
        assert_eq!(part_count(&store).await, 2 + 2 + 3);
    }

    #[tokio::test]
    async fn a_missing_or_changed_part_is_noticed() {
        let (_home, store) = new_store().await;
        for damage in ["DELETE FROM parts WHERE number = 1", "UPDATE parts SET body = substr(body, 1, 500)"] {
            store.add_blobs(Blob::Features, &[("id", &noise(PART_BYTES + 9000))]).await.unwrap();
            sqlx::query(damage).execute(&store.pool).await.unwrap();
            assert_eq!(store.blob(Blob::Features, "id").await.unwrap_err().to_string(), DAMAGED);
        }
    }

    #[tokio::test]
    async fn after_a_day_the_parts_of_an_upload_and_of_a_killed_writer_are_deleted_and_no_others() {
        let (_home, store) = new_store().await;
        let bytes = noise(PART_BYTES + 1);
        store.add_parts(&bytes).await.unwrap();
        store.add_upload(&bytes).await.unwrap();
        store.add_blobs(Blob::Weights, &[("kept", &bytes)]).await.unwrap();
        assert_eq!(part_count(&store).await, 6);
        for ageing in ["UPDATE parts SET created = 0", "UPDATE blobs SET created = 0"] {
            sqlx::query(ageing).execute(&store.pool).await.unwrap();
        }
        store.add_upload(b"small").await.unwrap();
        assert_eq!(part_count(&store).await, 2);
        assert!(store.blob(Blob::Weights, "kept").await.unwrap() == Some(bytes));
    }
}
