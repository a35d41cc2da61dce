//! Where the database is.

use std::path::{Path, PathBuf};

use anyhow::Context;

#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    /// Its password must not be shown.
    Postgres(reqwest::Url),
}

impl Location {
    pub fn find(home: &Path) -> anyhow::Result<Self> {
        let Some(address) = std::env::var("DATABASE_URL").ok().filter(|address| !address.trim().is_empty()) else {
            return Ok(Self::Sqlite(home.join("graphmoot.db")));
        };
        let url =
            reqwest::Url::parse(address.trim()).ok().filter(|url| ["postgres", "postgresql"].contains(&url.scheme()));
        url.map(Self::Postgres).context(
            "DATABASE_URL is not of the form postgres://USER:PASSWORD@HOST/NAME: correct it, or unset it to use SQLite",
        )
    }

    pub(super) fn url(&self) -> String {
        match self {
            Self::Postgres(url) => url.to_string(),
            Self::Sqlite(path) => {
                let escaped = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}"));
                format!("sqlite:{}?mode=rwc", escaped.collect::<String>())
            }
        }
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Sqlite(path) => write!(formatter, "{} (SQLite)", path.display()),
            Self::Postgres(url) => {
                write!(formatter, "{}{} (PostgreSQL)", url.host_str().unwrap_or_default(), url.path())
            }
        }
    }
}
