//! Asks models under a budget. Benchmark runs, debates, TAPE, a corpus's teacher, an extractor and the playground
//! all go through [`ask`].

mod attempt;
mod cached;
mod cap_reached;
mod reasoning_record;
mod requests;
mod single;
mod spending;
mod thinking_room;
mod workload;

pub use cached::{Asking, Replies, ask_each, try_each};
pub use cap_reached::stop_reason;
pub use reasoning_record::expected_reasoning;
pub use requests::{DEFAULT_CONCURRENCY, ask};
pub use single::ask_one;
pub use spending::Spending;
pub use workload::{Request, Workload};
