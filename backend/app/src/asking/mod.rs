//! Asks models under a budget. Benchmark runs, debates, TAPE and a corpus's teacher all go through [`ask`].

mod cached;
mod requests;
mod spending;

pub use cached::{Replies, ask_each};
pub use requests::{DEFAULT_CONCURRENCY, Request, Workload, ask};
pub use spending::Spending;
