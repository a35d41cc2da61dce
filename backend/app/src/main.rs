//! The `graphmoot` binary. The command line and the routes are thin callers of the same services.

mod allowance;
mod app;
mod cli;
mod config;
mod datasets;
mod http;
mod jobs;
mod json_lines;
mod metrics;
mod models;
mod owner;
mod runs;
mod store;
mod studies;
mod tuning;

fn main() {
    cli::main()
}
