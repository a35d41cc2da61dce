//! What each kind of run does. `worker` decides when and where.

pub mod analysis;
pub mod benchmark;
mod context;
pub mod managing;
pub mod service_addresses;
pub mod shared_cap;

pub use context::{Observer, RunContext, Unobserved};
