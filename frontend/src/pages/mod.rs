//! One module for each route.

mod analyses;
mod analysis;
mod benchmark;
mod benchmarks;
mod playground;
mod start;

pub use analyses::Analyses;
pub use analysis::Analysis;
pub use benchmark::Benchmark;
pub use benchmarks::Benchmarks;
pub use playground::Playground;
pub use start::Start;
