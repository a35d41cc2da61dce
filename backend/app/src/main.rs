//! The `graphmoot` binary. The command line and the routes are thin callers of the same services.
//!
//! `layers.toml` at the top of the repository says which of these modules may import which.

mod access;
mod asking;
mod blocking;
mod cli;
mod clock;
mod config;
mod context;
mod datasets;
mod drafting;
mod erasure;
mod files;
mod html;
mod http;
mod ids;
mod json_lines;
mod ledgers;
mod lifecycle;
mod memory;
mod metrics;
mod models;
mod progress;
mod refusal;
mod reproduction;
mod runs;
mod store;
mod studies;
mod tuning;
mod weights;
mod worker;

fn main() {
    cli::main()
}
