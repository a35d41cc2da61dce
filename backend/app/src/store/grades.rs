//! A benchmark run's answers with their verdicts, and the cache of replies.

use futures::TryStreamExt;
use graphmoot_core::chat::Reply;
use graphmoot_core::modqa::report::Row;
use graphmoot_core::modqa::run::{Answered, Event, GradedItem};
use graphmoot_core::modqa::{Verdict, grade_restated};
use sqlx::AnyConnection;

use super::database::{FORMAT, Store, decode};
use super::events;

pub struct Grade {
    pub row: Row,
    verdict: Verdict,
}

impl Grade {
    pub fn of(answered: &Answered) -> anyhow::Result<Self> {
        let verdict = grade_restated(&answered.item.problem, &answered.response, answered.restated.as_ref())?;
        Ok(Self { row: Row::of(answered, &verdict), verdict })
    }

    async fn save(&self, connection: &mut AnyConnection, run: &str, sequence: i64) -> anyhow::Result<()> {
        let query = sqlx::query(
            "INSERT INTO grades (run_id, item_id, sequence, format, summary, verdict) VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (run_id, item_id) DO UPDATE SET sequence = $3, format = $4, summary = $5, verdict = $6",
        );
        let query = query.bind(run).bind(&self.row.item).bind(sequence).bind(FORMAT);
        query
            .bind(serde_json::to_string(&self.row)?)
            .bind(serde_json::to_string(&self.verdict)?)
            .execute(connection)
            .await?;
        Ok(())
    }
}

/// It replaces any earlier reply, which was then from another revision of the model, or cut off.
async fn cache(connection: &mut AnyConnection, request_hash: &str, reply: &Reply) -> anyhow::Result<()> {
    let query = sqlx::query(
        "INSERT INTO cached_replies (request_hash, format, body) VALUES ($1, $2, $3)
         ON CONFLICT (request_hash) DO UPDATE SET format = $2, body = $3",
    );
    query.bind(request_hash).bind(FORMAT).bind(serde_json::to_string(reply)?).execute(connection).await?;
    Ok(())
}

impl Store {
    /// Stores answers with their grades, and any reply that is new to the cache, all or none.
    pub async fn add_answers(
        &self,
        run: &str,
        answers: Vec<(Answered, Grade)>,
        to_cache: Option<(&str, &Reply)>,
    ) -> anyhow::Result<()> {
        let mut transaction = self.writing_to(run).await?;
        for (answered, grade) in answers {
            let sequence = events::append(&mut transaction, run, &Event::Answered(Box::new(answered))).await?;
            grade.save(&mut transaction, run, sequence).await?;
        }
        if let Some((request_hash, reply)) = to_cache {
            cache(&mut transaction, request_hash, reply).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Each grade is given with the sequence number of its answer.
    pub async fn replace_grades(&self, run: &str, grades: &[(u64, Grade)]) -> anyhow::Result<()> {
        let mut transaction = self.pool.begin().await?;
        for (sequence, grade) in grades {
            grade.save(&mut transaction, run, *sequence as i64).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Derives an older row again from its answer and its stored verdict, and stores it.
    pub async fn complete_row(&self, run: &str, item: &str) -> anyhow::Result<Row> {
        let (sequence, GradedItem { answered, verdict }) = self.graded_item(run, item).await?;
        let row = Row::of(&answered, &verdict);
        // The sequence number keeps this from overwriting a newer answer's row.
        let query = sqlx::query("UPDATE grades SET summary = $1 WHERE run_id = $2 AND item_id = $3 AND sequence = $4");
        query.bind(serde_json::to_string(&row)?).bind(run).bind(item).bind(sequence as i64).execute(&self.pool).await?;
        Ok(row)
    }

    pub async fn cache_reply(&self, request_hash: &str, reply: &Reply) -> anyhow::Result<()> {
        cache(&mut *self.pool.acquire().await?, request_hash, reply).await
    }

    pub async fn cached_reply(&self, request_hash: &str) -> anyhow::Result<Option<Reply>> {
        let query =
            sqlx::query_as("SELECT format, body FROM cached_replies WHERE request_hash = $1").bind(request_hash);
        let row: Option<(i64, String)> = query.fetch_optional(&self.pool).await?;
        row.map(|(format, body)| decode(format, &body)).transpose()
    }

    /// In the order of the items' ids, which does not depend on when replies came.
    pub async fn rows(&self, run: &str) -> anyhow::Result<Vec<Row>> {
        let query = sqlx::query_as::<_, (i64, String)>("SELECT format, summary FROM grades WHERE run_id = $1");
        let rows = query.bind(run).fetch(&self.pool).map_err(anyhow::Error::from);
        let mut rows: Vec<Row> =
            rows.and_then(async |(format, summary)| decode(format, &summary)).try_collect().await?;
        // Here, since PostgreSQL would sort by its locale.
        rows.sort_unstable_by(|a, b| a.item.cmp(&b.item));
        Ok(rows)
    }

    /// With the sequence number of its answer.
    pub async fn graded_item(&self, run: &str, item: &str) -> anyhow::Result<(u64, GradedItem)> {
        let query = sqlx::query_as(
            "SELECT events.sequence, events.format, events.body, grades.format, grades.verdict
             FROM grades JOIN events USING (run_id, sequence) WHERE run_id = $1 AND item_id = $2",
        );
        let (sequence, event_format, event, format, verdict): (i64, i64, String, i64, String) =
            query.bind(run).bind(item).fetch_one(&self.pool).await?;
        let Event::Answered(answered) = decode(event_format, &event)?;
        Ok((sequence as u64, GradedItem { answered: *answered, verdict: decode(format, &verdict)? }))
    }
}
