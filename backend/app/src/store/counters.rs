//! Counters that expire. A limit on one holds however many servers add to it.

use super::database::Store;
use crate::clock::now_seconds;

fn storable(value: u64) -> i64 {
    value.try_into().unwrap_or(i64::MAX)
}

impl Store {
    /// Returns false, and adds nothing, if the sum would pass the limit. The counter is deleted after `seconds`.
    pub async fn try_add_to_counter(
        &self,
        counter: &str,
        amount: i64,
        limit: i64,
        seconds: i64,
    ) -> anyhow::Result<bool> {
        let now = now_seconds();
        sqlx::query("DELETE FROM allowances WHERE expires < $1").bind(now).execute(&self.pool).await?;
        let query = sqlx::query(
            "INSERT INTO allowances (id, used, expires) VALUES ($1, $2, $4)
             ON CONFLICT (id) DO UPDATE SET used = allowances.used + $2 WHERE allowances.used + $2 <= $3",
        );
        let query = query.bind(counter).bind(amount).bind(limit).bind(now + seconds);
        Ok(amount <= limit && query.execute(&self.pool).await?.rows_affected() == 1)
    }

    pub async fn counter(&self, counter: &str) -> anyhow::Result<Option<u64>> {
        let query = sqlx::query_scalar("SELECT used FROM allowances WHERE id = $1 AND expires >= $2");
        let value: Option<i64> = query.bind(counter).bind(now_seconds()).fetch_optional(&self.pool).await?;
        Ok(value.and_then(|value| value.try_into().ok()))
    }

    pub async fn set_counter(&self, counter: &str, value: u64, seconds: i64) -> anyhow::Result<()> {
        let query = sqlx::query(
            "INSERT INTO allowances (id, used, expires) VALUES ($1, $2, $3)
             ON CONFLICT (id) DO UPDATE SET used = $2, expires = $3",
        );
        query.bind(counter).bind(storable(value)).bind(now_seconds() + seconds).execute(&self.pool).await?;
        Ok(())
    }

    /// Sets the counter, unless it is higher already.
    pub async fn raise_counter(&self, counter: &str, value: u64, seconds: i64) -> anyhow::Result<()> {
        let now = now_seconds();
        let query = sqlx::query(
            "INSERT INTO allowances (id, used, expires) VALUES ($1, $2, $3)
             ON CONFLICT (id) DO UPDATE SET used = $2, expires = $3 WHERE allowances.used < $2 OR allowances.expires < $4",
        );
        query.bind(counter).bind(storable(value)).bind(now + seconds).bind(now).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn subtract_from_counter(&self, counter: &str, amount: i64) -> anyhow::Result<()> {
        let query = sqlx::query("UPDATE allowances SET used = used - $2 WHERE id = $1").bind(counter).bind(amount);
        query.execute(&self.pool).await?;
        Ok(())
    }
}
