//! Graphmoot's rules, written once for the server, the command line and the browser.
//!
//! The crate does no I/O and has no async runtime or tensors, so it builds natively and for wasm.
//!
//! A module imports only those before it in this order: `wording`, `names`, `random`, `stats`, `graph`, `chart`,
//! `chat`, `dataset`, `import`, `modqa`, `gmagent`, `tuning`, `study`, `learn`, `api`.

pub mod api;
pub mod chart;
pub mod chat;
pub mod dataset;
pub mod gmagent;
pub mod graph;
pub mod import;
pub mod learn;
pub mod modqa;
pub mod names;
pub mod random;
pub mod stats;
pub mod study;
pub mod tuning;
pub mod wording;
