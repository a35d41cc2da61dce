//! The whole database as JSON Lines: a head, a line for each row, and their count. Either kind of database reads it.

use std::io::{BufRead, Read, Write};

use anyhow::{Context, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures::TryStreamExt;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Column, Executor, Row};

use super::database::Store;

const FORMAT: u32 = 1;
const MAX_HEAD_BYTES: u64 = 1024;
/// How the id of each run that comes with Graphmoot starts.
const BUILT_IN_PREFIX: &str = "recorded-";
/// The migrations that fill new columns from old ones. The rows of an older backup need them too.
const DATA_MIGRATIONS: [(i64, &str); 1] = [(5, include_str!("../../migrations/0005_fill_run_state.sql"))];
/// Each after those that it refers to. Sessions and visitors' counters are not worth keeping.
const TABLES: [&str; 15] = [
    "owner",
    "datasets",
    "parts",
    "blobs",
    "runs",
    "run_names",
    "run_uploads",
    "run_weights",
    "corrections",
    "events",
    "grades",
    "cached_replies",
    "studies",
    "study_items",
    "study_entries",
];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    /// `schema` is the latest migration.
    GraphmootBackup {
        format: u32,
        schema: i64,
    },
    /// Bytes are `{"base64": …}`, and a null is left out.
    Row {
        table: String,
        values: Map<String, Value>,
    },
    End {
        rows: u64,
    },
}

fn schema() -> i64 {
    sqlx::migrate!().iter().map(|migration| migration.version).max().unwrap_or(0)
}

/// Whether the unpacked file has the first line of a backup, of any release.
pub fn starts_as_backup(file: impl Read) -> bool {
    let mut lines = serde_json::Deserializer::from_reader(file.take(MAX_HEAD_BYTES)).into_iter();
    matches!(lines.next(), Some(Ok(Line::GraphmootBackup { .. })))
}

/// Whether the unpacked backup has a study, or a run that is not built in.
pub fn backup_holds_work(file: impl BufRead) -> bool {
    let is_built_in = |values: &Map<String, Value>| {
        values.get("id").and_then(Value::as_str).is_some_and(|id| id.starts_with(BUILT_IN_PREFIX))
    };
    let mut lines = file.lines().map_while(Result::ok);
    lines.any(|line| match serde_json::from_str(&line) {
        Ok(Line::Row { table, values }) => table == "studies" || (table == "runs" && !is_built_in(&values)),
        _ => false,
    })
}

async fn holds_work(connection: &mut AnyConnection) -> anyhow::Result<bool> {
    let query = sqlx::query("SELECT id FROM runs WHERE id NOT LIKE $1 UNION ALL SELECT id FROM studies LIMIT 1");
    Ok(!query.bind(format!("{BUILT_IN_PREFIX}%")).fetch_all(connection).await?.is_empty())
}

fn values_of(row: &AnyRow) -> Map<String, Value> {
    let value = |at: usize| {
        let text = || row.try_get::<String, _>(at).ok().map(Value::from);
        let bytes = || row.try_get::<Vec<u8>, _>(at).ok().map(|bytes| json!({"base64": STANDARD.encode(bytes)}));
        row.try_get::<i64, _>(at).ok().map(Value::from).or_else(text).or_else(bytes)
    };
    row.columns().iter().filter_map(|column| Some((column.name().to_owned(), value(column.ordinal())?))).collect()
}

async fn insert(connection: &mut AnyConnection, table: &str, values: Map<String, Value>) -> anyhow::Result<()> {
    let is_name =
        |name: &String| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    ensure!(TABLES.contains(&table) && values.keys().all(is_name), "it names a table or a column that does not exist");
    let columns = values.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
    let places = (1..=values.len()).map(|place| format!("${place}")).collect::<Vec<_>>().join(", ");
    // A new server already has the recorded runs, and may have a password.
    let mut query =
        sqlx::query(AssertSqlSafe(format!("INSERT INTO {table} ({columns}) VALUES ({places}) ON CONFLICT DO NOTHING")));
    for (name, value) in values {
        query = match (value.as_i64(), value) {
            (Some(number), _) => query.bind(number),
            (_, Value::String(text)) => query.bind(text),
            (_, value) => {
                query.bind(STANDARD.decode(value["base64"].as_str().with_context(|| format!("{name} is damaged"))?)?)
            }
        };
    }
    query.execute(connection).await?;
    Ok(())
}

impl Store {
    /// Whether it has a study, or a run that is not built in.
    pub async fn holds_work(&self) -> anyhow::Result<bool> {
        holds_work(&mut *self.pool.acquire().await?).await
    }

    /// As of one moment, while others go on working. Returns the number of rows.
    pub async fn back_up(&self, file: &mut impl Write) -> anyhow::Result<u64> {
        let mut write = |line: Line| anyhow::Ok(writeln!(file, "{}", serde_json::to_string(&line)?)?);
        let mut snapshot = self.snapshot().await?;
        let mut rows = 0;
        write(Line::GraphmootBackup { format: FORMAT, schema: schema() })?;
        for table in TABLES {
            let mut found = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *snapshot);
            while let Some(row) = found.try_next().await? {
                write(Line::Row { table: table.to_owned(), values: values_of(&row) })?;
                rows += 1;
            }
        }
        write(Line::End { rows })?;
        Ok(rows)
    }

    /// Restores all of it or nothing, and only into a database that holds no work. Returns the number of rows.
    pub async fn restore(&self, file: impl BufRead) -> anyhow::Result<u64> {
        let mut lines = file.lines().map(|line| anyhow::Ok(serde_json::from_str::<Line>(&line?)?));
        let backup_schema = match lines.next() {
            Some(Ok(Line::GraphmootBackup { format: FORMAT, schema: own })) if own <= schema() => own,
            Some(Ok(Line::GraphmootBackup { .. })) => bail!("a newer Graphmoot wrote it"),
            _ => bail!("it is not a Graphmoot backup"),
        };
        let mut transaction = self.pool.begin().await?;
        if holds_work(&mut transaction).await? {
            bail!("the database {} has runs or studies: restore into a new GRAPHMOOT_HOME or database", self.location);
        }
        let rows = insert_rows(&mut transaction, lines).await?;
        for (version, statements) in DATA_MIGRATIONS {
            if backup_schema < version {
                transaction.execute(statements).await?;
            }
        }
        transaction.commit().await?;
        Ok(rows)
    }
}

async fn insert_rows(
    connection: &mut AnyConnection,
    mut lines: impl Iterator<Item = anyhow::Result<Line>>,
) -> anyhow::Result<u64> {
    let mut rows = 0;
    while let Some(line) = lines.next() {
        let place = move || format!("line {}", rows + 2);
        match line.with_context(place)? {
            Line::Row { table, values } => insert(connection, &table, values).await.with_context(place)?,
            // Reading past the end has gzip check its sum.
            Line::End { rows: promised } if promised == rows && lines.next().is_none() => return Ok(rows),
            _ => break,
        }
        rows += 1;
    }
    bail!("it is cut short or damaged, so nothing was restored")
}
