//! The owner's password and sessions. Only their hashes are stored.

use super::database::Store;
use crate::clock::now_seconds;

impl Store {
    pub async fn password_hash(&self) -> anyhow::Result<Option<String>> {
        Ok(sqlx::query_scalar("SELECT password_hash FROM owner").fetch_optional(&self.pool).await?)
    }

    /// Ends every session.
    pub async fn set_password_hash(&self, hash: &str) -> anyhow::Result<()> {
        let mut transaction = self.pool.begin().await?;
        let query =
            "INSERT INTO owner (id, password_hash) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET password_hash = $1";
        sqlx::query(query).bind(hash).execute(&mut *transaction).await?;
        sqlx::query("DELETE FROM sessions").execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Does nothing if the password has changed since it was checked.
    pub async fn add_session(&self, token_hash: &str, seconds: i64, password_hash: &str) -> anyhow::Result<()> {
        let query =
            sqlx::query("INSERT INTO sessions (token_hash, expires) SELECT $1, $2 FROM owner WHERE password_hash = $3");
        let query = query.bind(token_hash).bind(now_seconds() + seconds).bind(password_hash);
        query.execute(&self.pool).await?;
        Ok(())
    }

    /// Returns whether it was added, which it is only while the session `parent_hash` lasts.
    pub async fn add_session_from(&self, token_hash: &str, seconds: i64, parent_hash: &str) -> anyhow::Result<bool> {
        let query = sqlx::query(
            "INSERT INTO sessions (token_hash, expires) SELECT $1, $2 FROM sessions WHERE token_hash = $3 AND expires > $4",
        );
        let query = query.bind(token_hash).bind(now_seconds() + seconds).bind(parent_hash).bind(now_seconds());
        Ok(query.execute(&self.pool).await?.rows_affected() > 0)
    }

    /// It lasts until a password is next set.
    pub async fn add_lasting_session(&self, token_hash: &str) -> anyhow::Result<()> {
        let query = sqlx::query("INSERT INTO sessions (token_hash, expires) VALUES ($1, $2)");
        query.bind(token_hash).bind(i64::MAX).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn has_session(&self, token_hash: &str) -> anyhow::Result<bool> {
        let query = sqlx::query("SELECT 1 FROM sessions WHERE token_hash = $1 AND expires > $2");
        Ok(query.bind(token_hash).bind(now_seconds()).fetch_optional(&self.pool).await?.is_some())
    }

    pub async fn end_session(&self, token_hash: &str) -> anyhow::Result<()> {
        let query = sqlx::query("DELETE FROM sessions WHERE token_hash = $1 OR expires <= $2");
        query.bind(token_hash).bind(now_seconds()).execute(&self.pool).await?;
        Ok(())
    }
}
