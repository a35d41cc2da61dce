//! Why a run file cannot be read. The messages follow "cannot be read:", so "it" is the file.

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("it is not a Graphmoot run file")]
    NotARunFile,
    #[error("a newer Graphmoot wrote it")]
    NewerFormat,
    #[error(transparent)]
    DamagedHeader(serde_json::Error),
    #[error("its nodes, edges and layout do not fit together")]
    InconsistentGraph,
    #[error("its event {sequence} does not fit the run")]
    InconsistentEvent { sequence: u64 },
}
