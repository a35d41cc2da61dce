//! Counters with a limit, which holds however many servers add to them.

use super::database::Store;
use crate::clock::now_seconds;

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

    pub async fn subtract_from_counter(&self, counter: &str, amount: i64) -> anyhow::Result<()> {
        let query = sqlx::query("UPDATE allowances SET used = used - $2 WHERE id = $1").bind(counter).bind(amount);
        query.execute(&self.pool).await?;
        Ok(())
    }
}
