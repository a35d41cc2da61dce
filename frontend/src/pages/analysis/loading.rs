//! Reads an analysis from the server or from a file, a line at a time.

use std::sync::Arc;

use graphmoot_core::api::replay::{Line, ReplayError, RunHeader};
use graphmoot_core::api::{DatasetView, Run, RunUpdate};
use graphmoot_core::gmagent::{AnalysisSpec, AnalysisState};

use crate::browser::yield_to_browser;
use crate::io::{AssetError, Lines, ServerError, asset_lines, server};

/// The recorded analysis's name in an address.
pub const SAMPLE: &str = "sample";
const CASES_PER_PIECE: usize = 100;

#[derive(Clone, PartialEq)]
pub enum Source {
    Server(String),
    Sample,
    File(web_sys::File),
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Server(#[from] ServerError),
    #[error(transparent)]
    Asset(#[from] AssetError),
    #[error("The analysis cannot be opened: it ends too early.")]
    CutShort,
    #[error("The analysis cannot be opened: a line is damaged ({0}).")]
    DamagedLine(serde_json::Error),
    #[error("The analysis cannot be opened: its lines are out of order.")]
    OutOfOrder,
    #[error("The analysis cannot be opened: {0}.")]
    Invalid(#[from] ReplayError),
}

/// An analysis whose graph has been read, with its events still to come.
pub struct Opened {
    pub run: Run,
    pub spec: AnalysisSpec,
    pub data: Arc<DatasetView>,
    pub events: Lines,
}

async fn next_line(lines: &mut Lines) -> Result<Line, LoadError> {
    yield_to_browser().await;
    let line = lines.next().await.ok_or(LoadError::CutShort)?;
    match serde_json::from_slice(line.trim_ascii_end()) {
        Ok(line) => Ok(line),
        Err(error) if error.is_eof() => Err(LoadError::CutShort),
        Err(error) => Err(LoadError::DamagedLine(error)),
    }
}

pub async fn open(source: Source) -> Result<Opened, LoadError> {
    let mut lines = match source {
        Source::Server(id) => server::get_lines(&format!("api/analyses/{id}/run.jsonl")).await?,
        Source::Sample => asset_lines("sample-run.jsonl").await?,
        Source::File(file) => Lines::new(file.stream()),
    };
    let first_line = lines.next().await.ok_or(LoadError::CutShort)?;
    let first_line = first_line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&first_line);
    let mut header = RunHeader::of(first_line)?;
    loop {
        let line = next_line(&mut lines).await?;
        // The first update only repeats the run's status, and shows that the graph is whole.
        let first_update = header.take(line)?;
        if first_update.is_some() {
            return Ok(Opened { run: header.run, spec: header.spec, data: Arc::new(header.view), events: lines });
        }
    }
}

/// Passes each update to `apply`, until that returns the run's status, which is the last line.
pub async fn read_events(
    mut lines: Lines,
    mut apply: impl FnMut(RunUpdate) -> Result<Option<Run>, ReplayError>,
) -> Result<(), LoadError> {
    loop {
        let Line::Update(update) = next_line(&mut lines).await? else { return Err(LoadError::OutOfOrder) };
        if apply(update)?.is_some() {
            return Ok(());
        }
    }
}

/// Works out the GNN vote of some more cases, so that no view has to for all at once. Returns whether any are left.
pub fn cache_more_votes(state: &mut AnalysisState) -> bool {
    let mut votes = std::iter::once(&mut state.gnns).chain(state.taught.as_mut().map(|taught| &mut taught.gnns));
    state.conflicts.is_some() && votes.any(|gnns| gnns.cache_more(CASES_PER_PIECE))
}
