//! Reads the start of a run file: the run and its graph.

use super::error::ReplayError;
use super::lines::{FORMAT, Line};
use crate::api::analyses::DatasetView;
use crate::api::runs::{Run, RunSpec, RunUpdate};
use crate::gmagent::{AnalysisSpec, MAX_EXPERTS};
use crate::graph::NodeId;

const MAX_ROUNDS: usize = 16;

pub struct RunHeader {
    pub run: Run,
    pub spec: AnalysisSpec,
    pub view: DatasetView,
}

impl RunHeader {
    pub fn of(first_line: &[u8]) -> Result<Self, ReplayError> {
        // The format is read first and alone, because a newer one may have other fields.
        let json: serde_json::Value = serde_json::from_slice(first_line).map_err(|_| ReplayError::NotARunFile)?;
        let format = json["graphmoot_run"]["format"].as_u64().ok_or(ReplayError::NotARunFile)?;
        if format != u64::from(FORMAT) {
            return Err(ReplayError::NewerFormat);
        }
        let line = serde_json::from_slice(first_line).map_err(ReplayError::DamagedHeader)?;
        let Line::GraphmootRun { run, dataset, .. } = line else { return Err(ReplayError::NotARunFile) };
        let RunSpec::Analysis(spec) = run.spec.clone() else { return Err(ReplayError::NotARunFile) };
        if spec.settings.experts.len() > MAX_EXPERTS || spec.settings.max_reflections >= MAX_ROUNDS {
            return Err(ReplayError::NotARunFile);
        }
        Ok(Self { run: *run, spec, view: DatasetView { dataset: *dataset, layout: Vec::new() } })
    }

    /// Adds a line of the graph. An update is handed back, provided that the graph is complete.
    pub fn take(&mut self, line: Line) -> Result<Option<RunUpdate>, ReplayError> {
        let DatasetView { dataset, layout } = &mut self.view;
        let node_count = dataset.nodes.len();
        let join_known_nodes = |edges: &[[NodeId; 2]]| edges.iter().flatten().all(|end| end.index() < node_count);
        match line {
            Line::Nodes(nodes) => dataset.nodes.extend(nodes),
            Line::Edges(edges) if join_known_nodes(&edges) => dataset.edges.extend(edges),
            Line::Layout(points) => layout.extend(points),
            Line::Update(update) if layout.len() == node_count && join_known_nodes(&dataset.edges) => {
                return Ok(Some(update));
            }
            _ => return Err(ReplayError::InconsistentGraph),
        }
        Ok(None)
    }
}
