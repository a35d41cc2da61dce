//! `graphmoot modqa grade`.

use std::io::Write;
use std::path::Path;

use graphmoot_core::modqa::{Verdict, grade_line};
use graphmoot_core::wording::counted;
use serde::Serialize;

use crate::cli::exit::ExitStatus;
use crate::cli::terminal::{buffered_stdout, note};
use crate::json_lines::{self, Line};

#[derive(Serialize)]
#[serde(untagged)]
enum OutputLine {
    Graded {
        id: serde_json::Value,
        #[serde(flatten)]
        verdict: Box<Verdict>,
    },
    Bad {
        line: usize,
        error: String,
    },
}

pub fn grade_file(path: &Path) -> anyhow::Result<ExitStatus> {
    let mut out = buffered_stdout()?;
    let mut first_bad = None;
    let mut bad_count = 0;
    let mut count = 0;
    for line in json_lines::read(path)? {
        let Line { number: line, text } = line?;
        count += 1;
        let graded = text.map_err(anyhow::Error::from).and_then(|text| Ok(grade_line(&text)?));
        let output = match graded {
            Ok((id, verdict)) => OutputLine::Graded { id, verdict: Box::new(verdict) },
            Err(error) => {
                bad_count += 1;
                first_bad.get_or_insert_with(|| format!("{}, line {line}: {error}", path.display()));
                OutputLine::Bad { line, error: error.to_string() }
            }
        };
        writeln!(out, "{}", serde_json::to_string(&output)?)?;
    }
    out.flush()?;
    if count == 0 {
        note(&format!("{} has no lines to grade.", path.display()));
    }
    match first_bad {
        None => Ok(ExitStatus::Success),
        Some(first) => anyhow::bail!("{first} ({bad_count} of {} could not be graded)", counted(count, "line")),
    }
}
